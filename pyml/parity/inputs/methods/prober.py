"""Probes of a class, which are run as ordinary sequences of calls.

A probe has made-up values for every argument of the constructor and of some methods. A sequence
shows only what its last call gave. So a probe is run as one sequence for each method, and is
accepted if every method answers. A prelude is the calls that come before that method.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.errors import Stalled
from pyml.parity.core.model import Case, Form, Outcome
from pyml.parity.core.spec import parse_outputs, repeats
from pyml.parity.core.values import Construction, Invocation, Value, cell, fingerprint
from pyml.parity.core.values.forms import of_call, of_sequence
from pyml.parity.inputs.infer.probe import ProbeAnswer, Prober
from pyml.parity.inputs.methods.callees import Callee
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request


class PlayedSequence(NamedTuple):
    case: Case
    outcome: Outcome


class MethodProber(Prober):
    def __init__(
        self,
        original: LiveReference,
        loaded: Loaded,
        constructor: Callee,
        methods: Sequence[Callee],
    ) -> None:
        super().__init__(original, loaded, Request((), *parse_outputs("result")))
        self._constructor, self._methods = constructor, methods
        self._changing = [method.name for method in methods if method.may_change_object]
        # Most probes differ in one argument, and so share the sequences that do not pass it.
        self._known: dict[Hashable, Outcome] = {}

    @property
    def case_names(self) -> Sequence[str]:
        options = [option.name for option in self._constructor.options]
        return [*self._constructor.drawn, *options, repeats.CALLS]

    def outcomes(self, probes: Sequence[Case]) -> list[Outcome]:
        """Returns for each probe the first refusal, or else the numbers that the methods gave."""
        return [
            played[-1].outcome if played[-1].outcome.error else Outcome(tuple(_numbers(played)))
            for played in self._play(probes)
        ]

    def cases_run(self, answer: ProbeAnswer) -> list[Case]:
        (played,) = self._play([answer.case])
        return [case._replace(draws=outcome.draws) for case, outcome in played]

    def _play(self, probes: Sequence[Case]) -> list[list[PlayedSequence]]:
        """Returns for each probe a sequence of no calls, then one per method until a refusal."""
        everyone = range(len(probes))
        played = [[made] for made in self._run_sequences(probes, everyone, [])]
        for method in self._methods:
            waiting = [place for place in everyone if not played[place][-1].outcome.error]
            for tries, prelude in enumerate(self._preludes(method)):
                results = self._run_sequences(probes, waiting, [*prelude, method])
                for place, result in zip(waiting, results, strict=True):
                    if not tries:
                        played[place].append(result)
                    elif not result.outcome.error:
                        played[place][-1] = result
                waiting = [place for place in waiting if played[place][-1].outcome.error]
        return played

    def _preludes(self, method: Callee) -> Iterator[list[Callee]]:
        """Yields the lists of calls to try before a method, until it answers after one of them.

        First come the methods above it in the file that may change the object. Then come all such
        methods, and then each alone: `pop` needs a `push` first, and no `clear` in between.
        """
        place = [each.name for each in self._methods].index(method.name)
        above = [m for m in self._methods[:place] if m.name in self._changing]
        below = [m for m in self._methods[place + 1 :] if m.name in self._changing]
        yield above
        yield above + below
        yield from ([other] for other in above + below)

    def _run_sequences(
        self, probes: Sequence[Case], places: Sequence[int], calls: Sequence[Callee]
    ) -> list[PlayedSequence]:
        """Returns these calls as played with the values of each probe at these places."""
        cases = [self._sequence(probes[place], calls) for place in places]
        watched = tuple(channel.name for channel in self.request.channels)
        keys = [(watched, case.stream, fingerprint(case.values)) for case in cases]
        new = {key: at for at, key in enumerate(keys) if key not in self._known}
        try:
            outcomes = self.original.run([cases[at] for at in new.values()], self.request)
        except Stalled as stall:
            raise Stalled(places[keys.index([*new][stall.place])]) from None
        self._known.update(zip(new, outcomes, strict=True))
        return [
            PlayedSequence(case, self._known[key]) for case, key in zip(cases, keys, strict=True)
        ]

    def _sequence(self, probe: Case, calls: Sequence[Callee]) -> Case:
        """Returns the case that makes an object and then these calls, with a probe's values."""
        values, forms = self._arguments(probe, self._constructor)
        steps, step_forms = [], []
        for method in calls:
            given, given_forms = self._arguments(probe, method)
            steps.append(Invocation((method.name, *(form.keyword for form in given_forms)), given))
            step_forms.append((method.name, of_call(given_forms)))
        return Case((*values, cell(steps)), (*forms, of_sequence(step_forms)), probe.stream)

    def _arguments(self, probe: Case, callee: Callee) -> tuple[tuple[Value, ...], tuple[Form, ...]]:
        """Returns the values and the forms that a probe passes to the constructor or a method."""
        drawn = dict(
            zip(self.request.names, zip(probe.values, probe.forms, strict=True), strict=True)
        )
        given = [
            self._another_object(probe) if own in callee.objects else drawn[slot]
            for own, slot in callee.slots.items()
        ]
        given += [drawn[option.name] for option in callee.options]
        return tuple(value for value, _ in given), tuple(form for _, form in given)

    def _another_object(self, probe: Case) -> tuple[Value, Form]:
        """Returns an object to pass to a method, made just as the probe's own is, and its form."""
        values, forms = self._arguments(probe, self._constructor)
        name = self.original.target.code
        made = Construction((name, *(form.keyword for form in forms)), values)
        return made, Form("object", parts=((name, of_call(forms)),))


def _numbers(played: Sequence[PlayedSequence]) -> Iterator[Value]:
    """Yields the numeric arrays that the last call of each sequence gave, if they are not empty."""
    for _, outcome in played:
        for value in outcome.values[0].contents["values"].flat:
            if isinstance(value, np.ndarray) and value.dtype.kind in "fciu" and value.size:
                yield value
