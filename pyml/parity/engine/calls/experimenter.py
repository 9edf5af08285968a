"""Running real calls under trial conventions, asking Octave only once about each."""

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
        self._answers: dict[tuple[int, str, int | None], Outcome] = {}
        self._counts: dict[tuple[Conventions, int], int] = {}

    def observe(self, conventions: Conventions, cases: Sequence[Case]) -> list[Experiment]:
        plain = Request(self._names, plots=self._original.plots, conventions=conventions)
        returned = self._port.run(cases, plain)
        counts = list(map(self._count, returned))
        self._counts |= {(conventions, id(c.values)): n for c, n in zip(cases, counts, strict=True)}
        text = self._text
        if text is None:
            text = "; ".join(self._subject.output_names(max(counts)))
        wanted, asked = parse_outputs(text)
        wanted = tuple(output for output in wanted if not output.channel)
        request = replace(plain, outputs=wanted, asked=asked)
        if self._text is None:  # all that the port gives is compared, if Octave will give it too
            asking = [c._replace(asked=max(c.asked or 0, n)) for c, n in zip(cases, counts)]  # noqa: B905
            answers = self._answered(asking, text, request)
            cases = [
                real._replace(asked=real.asked or min(asked, 1)) if answer.error else case
                for real, case, answer in zip(cases, asking, answers, strict=True)
            ]
        else:
            cases = [case._replace(asked=None) for case in cases]
        ports = Bench(self._original, self._port, request).split(cases, returned, None)
        trials = map(Trial, cases, self._answered(cases, text, request), ports)
        return [Experiment(trial, wanted) for trial in trials]

    def probe(self, case: Case) -> Outcome:
        request = Request(self._names, asked=case.asked or 0)
        with tolerated(Stalled):
            return Bench(self._original, self._port, request).probe_original([case])[0]
        return Outcome()

    def bench(
        self, conventions: Conventions, trials: Sequence[Trial]
    ) -> tuple[Bench, ChosenOutputs]:
        def count(case: Case) -> int:
            return self._counts.get((conventions, id(case.values)), 0)

        cases = [trial.case for trial in trials if not (trial.original.error or trial.port.error)]
        fullest = sorted(cases or [trials[0].case], key=count)[-1:]
        original, port = self._original, self._port
        chosen = self._subject.choose_outputs(
            self._text, self._names, original, port, fullest, conventions
        )
        return Bench(original, port, chosen.request), chosen

    def _count(self, outcome: Outcome) -> int:
        """How many of the original's outputs the port has returned."""
        gives, returned = self._original.gives, outcome.values[0] if outcome.values else None
        count = self._subject.count_returned(returned, gives)
        return min(count, gives) if gives >= 0 else count

    def _answered(self, cases: Sequence[Case], text: str, request: Request) -> list[Outcome]:
        keys = [(id(case.values), text, case.asked) for case in cases]
        new = {key: case for key, case in zip(keys, cases, strict=True) if key not in self._answers}
        answers = self._original.run([*new.values()], replace(request, conventions=self._declared))
        self._answers.update(zip(new, answers, strict=True))
        return [self._answers[key] for key in keys]
