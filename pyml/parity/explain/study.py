"""What an explanation has to go on: a bounded sample of failing and passing cases."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pyml.parity.core.effort import Effort
from pyml.parity.core.location import Place
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import Case, Difference, Outcome, Trial
from pyml.parity.core.spec import Inputs, Output
from pyml.parity.core.values import count_elements, fingerprint
from pyml.parity.explain.answers import Answers, Distance, answers_of, distance
from pyml.parity.explain.arguments import Argument, arguments_of
from pyml.parity.explain.causes import Finding, Strength, tally
from pyml.parity.explain.sandbox import Change, Sandbox
from pyml.parity.sides.bench import Bench

_SAMPLE = 16
_LARGEST_CASE = 200_000  # numbers, in and out
_ALL_CASES = 400_000


class Aim(NamedTuple):
    """A statement of the port at which edits are tried."""

    place: Place
    is_near: bool  # the traces point at it
    counterpart: str = ""  # the original's statement


@dataclass
class Study:
    witness: Trial  # the smallest confirmed difference
    failing: Sequence[Trial]  # those with the same symptom, the witness first
    passing: Sequence[Trial]
    inputs: Inputs | None
    original: Source  # with the user's files that it calls
    # Runs both sides; a trial's difference is set if it shows the symptom. Nothing in a replay.
    try_cases: Callable[[Sequence[Case]], list[Trial]]
    passes: Callable[..., bool]  # whether a whole run agrees, given other `inputs` or `outputs`
    bench: Bench
    files: Sequence[Parsed] = ()  # the original's, if it can be traced
    effort: Effort = Effort()  # noqa: RUF009  (it is a tuple)
    findings: list[Finding] = field(default_factory=list, init=False)
    aims: Sequence[Aim] = field(default=(), init=False)  # likeliest first; none if not traced
    edited: list[tuple[str, int]] = field(default_factory=list, init=False)  # lines that cure it
    cure: Change | None = field(default=None, init=False)  # the best of those edits

    def __post_init__(self) -> None:
        distinct: dict[object, Trial] = {}
        for trial in _affordable(self.failing) if _affordable([self.witness]) else ():
            key = fingerprint(trial.case.values), bool(trial.original.draws) and trial.case.stream
            distinct.setdefault(key, trial)
        self.failing, self.passing = list(distinct.values()), _affordable(self.passing)
        self.sample = self.failing[:_SAMPLE]  # what experiments use
        assert self.witness.difference
        self.difference: Difference = self.witness.difference
        self._arguments: dict[int, list[Argument]] = {}

    @cached_property
    def outputs(self) -> Sequence[Output]:
        """The output that differs, or all of them where the port gave none."""
        if self.difference.kind in ("value", "shape", "type"):
            return [self.bench.outputs[self.difference.output]]
        return self.bench.outputs

    @cached_property
    def answers(self) -> list[Answers]:
        """Of the sample, the witness first; none unless the witness's numbers differ."""
        if self.difference.kind != "value" or not self.sample:
            return []
        found = [answers_of(self.outputs[0], t, self.arguments(t)) for t in self.sample]
        return [answers for answers in found if answers] if found[0] else []

    @cached_property
    def distances(self) -> list[Distance]:
        return [distance(self.outputs, trial, trial.port) for trial in self.sample]

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox(self.bench)

    @property
    def can_compare(self) -> bool:
        """Whether another answer of the port's can be judged here, and at a small cost."""
        judged = self.difference.kind in ("value", "shape", "type", "raised")
        plots = any(output.is_figure for output in self.bench.outputs)
        return judged and bool(self.sample) and not (plots or self.bench.reference.plots)

    def has(self, strength: Strength) -> bool:
        """An edit that names no known mistake leaves the weaker experiments their turn."""
        strengths = {found.strength for found in self.findings}
        return strength in strengths or any(s > strength for s in strengths - {Strength.EDIT})

    def original_calls(self, *names: str) -> str:
        """The first of these words that the original uses."""
        return next((name for name in names if name in self.original.words), "")

    def port_has(self, pattern: str) -> bool:
        return (
            re.search(pattern, self.bench.port.loaded.source or self.bench.port.loaded.label)
            is not None
        )

    def arguments(self, trial: Trial) -> list[Argument]:
        """Of a trial that the study holds."""
        if id(trial) not in self._arguments:
            self._arguments[id(trial)] = arguments_of(self.bench.names, trial.case)
        return self._arguments[id(trial)]

    def holds(self, test: Callable[[Answers], object], fewest: int = 1) -> str:
        """'all 12 failing cases' if a test passes on the witness and nearly all others, else ''."""
        if len(self.answers) < fewest or not test(self.answers[0]):
            return ""
        return tally(list(map(test, self.answers)))

    def cured(self, outcomes: Sequence[Outcome]) -> list[bool]:
        """Whether each of these, as the answer to a case of the sample, removes its difference."""
        return [
            distance(self.outputs, trial, outcome).cures(before)
            for trial, outcome, before in zip(self.sample, outcomes, self.distances, strict=False)
        ]

    def is_cured(self, trial: Trial) -> bool:
        """Whether the edit that cures the witness leaves no difference at all in another case."""
        if self.cure is None or trial.original.error:
            return False
        (outcome,) = self.sandbox.run([(self.cure, trial)])
        return distance(self.bench.outputs, trial, outcome).keeps(Distance(0.0))

    def keeps(self, trial: Trial, outcome: Outcome) -> bool:
        """Whether a passing case would still pass with this answer."""
        before, after = (distance(self.bench.outputs, trial, o) for o in (trial.port, outcome))
        return not after.gap or after.keeps(before)

    def agrees(self, trial: Trial) -> bool:
        """For a new trial, which may differ in another way than the symptom."""
        if trial.difference or trial.original.error or trial.port.changed is not None:
            return False
        if self.difference.kind == "custom":
            return not trial.port.error
        return distance(self.bench.outputs, trial, trial.port).keeps(Distance(0.0))


def size_of(trial: Trial) -> int:
    return count_elements((*trial.case.values, *trial.original.values))


def _affordable(trials: Sequence[Trial]) -> list[Trial]:
    kept, room = [], _ALL_CASES
    for trial in trials:
        if (size := size_of(trial)) <= min(room, _LARGEST_CASE):
            kept.append(trial)
            room -= size
    return kept
