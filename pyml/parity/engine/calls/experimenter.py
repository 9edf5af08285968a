"""Running real calls under conventions that are on trial, asking Octave only once about each.

A convention changes how the port is called and how its answer is read, but not the original's
answer.
"""

from collections.abc import Sequence
from dataclasses import replace

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.errors import Stalled, tolerated
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.core.spec import parse_outputs
from pyml.parity.engine.calls.scores import Experiment
from pyml.parity.engine.subjects.base import ChosenOutputs
from pyml.parity.engine.subjects.function import FunctionSubject
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.port import Port
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request


class Experimenter:
    """Runs experiments on one pair. `text` is its declared outputs, or None if it has none."""

    def __init__(
        self,
        text: str | None,
        names: Sequence[str],
        original: LiveReference,
        port: Port,
        declared: Conventions,
    ) -> None:
        self._text, self._names = text, names
        self._original, self._port = original, port
        self._declared = declared
        self._subject = FunctionSubject(original.target)
        self._answers: dict[tuple[int, str], Outcome] = {}  # by case and outputs
        self._counts: dict[tuple[Conventions, int], int] = {}

    def run(self, conventions: Conventions, cases: Sequence[Case]) -> list[Experiment]:
        """Returns what both sides did with each of these calls, under these conventions."""
        plain = Request(self._names, plots=self._original.plots, conventions=conventions)
        returned = self._port.run(cases, plain)
        counts = list(map(self._count, returned))
        self._counts |= {(conventions, _call_of(c)): n for c, n in zip(cases, counts, strict=True)}
        text = self._text
        if text is None:
            text = "; ".join(self._subject.output_names(max(counts)))
        wanted, asked = parse_outputs(text)
        wanted = tuple(output for output in wanted if not output.channel)
        request = replace(plain, outputs=wanted, asked=asked)
        # All that the port gives is compared, or all that is declared.
        asking = [
            case._replace(asked=max(case.asked or 0, count) if self._text is None else None)
            for case, count in zip(cases, counts, strict=True)
        ]
        if asked == len(request.roots):  # a call that cannot give so many keeps its own number
            answers = self._answered(asking, text, request)
            asking = [
                self._as_called(real, asked) if answer.error else case
                for real, case, answer in zip(cases, asking, answers, strict=True)
            ]
        cases = asking
        ports = Bench(self._original, self._port, request).split(cases, returned, None)
        trials = map(Trial, cases, self._answered(cases, text, request), ports)
        return [Experiment(trial, wanted) for trial in trials]

    def _as_called(self, real: Case, asked: int) -> Case:
        """Returns a real call with its own number of outputs, but no more than are declared."""
        own = real.asked or min(asked, 1)
        return real._replace(asked=own if self._text is None else min(own, asked))

    def probe(self, case: Case) -> Outcome:
        """Returns what the original does with a case; an empty outcome if it hangs."""
        request = Request(self._names, asked=case.asked or 0)
        with tolerated(Stalled):
            return Bench(self._original, self._port, request).probe_original([case])[0]
        return Outcome()

    def bench(
        self, conventions: Conventions, trials: Sequence[Trial]
    ) -> tuple[Bench, ChosenOutputs]:
        """Returns the bench for a check under these conventions, and the outputs that it compares.

        The outputs are chosen on the call to which the port returned the most.
        """

        def count(case: Case) -> int:
            return self._counts.get((conventions, _call_of(case)), 0)

        cases = [trial.case for trial in trials if not (trial.original.error or trial.port.error)]
        fullest = sorted(cases or [trials[0].case], key=count)[-1:]
        original, port = self._original, self._port
        chosen = self._subject.choose_outputs(
            self._text, self._names, original, port, fullest, conventions
        )
        return Bench(original, port, chosen.request), chosen

    def _count(self, outcome: Outcome) -> int:
        """Returns how many of the original's outputs the port has returned."""
        gives, returned = self._original.gives, outcome.values[0] if outcome.values else None
        count = self._subject.count_returned(returned, gives)
        return min(count, gives) if gives >= 0 else count

    def _answered(self, cases: Sequence[Case], text: str, request: Request) -> list[Outcome]:
        """Returns the original's outcome for each case, running only those that are new."""
        keys = [(case.key, text) for case in cases]
        new = {key: case for key, case in zip(keys, cases, strict=True) if key not in self._answers}
        answers = self._original.run([*new.values()], replace(request, conventions=self._declared))
        self._answers.update(zip(new, answers, strict=True))
        return [self._answers[key] for key in keys]


def _call_of(case: Case) -> int:
    """Returns a key of a real call that stays the same when it is asked for more outputs."""
    return case._replace(asked=None).key


def under(bench: Bench, conventions: Conventions) -> Bench:
    """Returns the bench with these conventions in place of its own."""
    return replace(bench, request=replace(bench.request, conventions=conventions))


def observed(bench: Bench, conventions: Conventions, cases: Sequence[Case]) -> list[Experiment]:
    """Returns the original's answers beside the port's, when it is called under these
    conventions.
    """
    bench = under(bench, conventions)
    answers = bench.reference.run(cases, bench.request)
    drawn = [c._replace(draws=a.draws or None) for c, a in zip(cases, answers, strict=True)]
    outputs = [output for output in bench.outputs if not output.channel]
    trials = map(Trial, cases, answers, bench.run_port(drawn))
    return [Experiment(trial, outputs) for trial in trials]
