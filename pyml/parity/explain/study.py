"""What an explanation has to go on: a bounded number of failing and passing cases.

The witness is the smallest case that shows the difference, and the symptom is the way in which it
differs. The sample is the first few failing cases, on which experiments are run.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pyml.parity.compare.rough import Distance, distance
from pyml.parity.core.effort import Effort
from pyml.parity.core.location import Place
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import Case, Difference, Outcome, Trial
from pyml.parity.core.spec import Inputs, Output
from pyml.parity.core.values import count_elements, fingerprint
from pyml.parity.explain.answers import Answers, answers_of
from pyml.parity.explain.arguments import Argument, arguments_of
from pyml.parity.explain.causes import tally
from pyml.parity.explain.sandbox import Change, Sandbox
from pyml.parity.sides.bench import Bench

_SAMPLED_CASES = 16
_LARGEST_CASE = 200_000  # numbers, in and out
_ALL_CASES = 400_000  # numbers, in all the failing cases, or all the passing ones


class Aim(NamedTuple):
    """A statement of the port at which edits are tried."""

    place: Place
    is_near: bool  # the traces point at it
    counterpart: str = ""  # the original's statement


@dataclass
class Study:
    """The cases around one difference, and the means to experiment on them."""

    witness: Trial  # the smallest confirmed difference
    failing: Sequence[Trial]  # those with the same symptom, the witness first
    passing: Sequence[Trial]
    inputs: Inputs | None
    original: Source  # with the user's files that it calls
    # Runs both sides; a trial's difference is set if it shows the symptom. Nothing in a replay.
    try_cases: Callable[[Sequence[Case]], list[Trial]]
    passes: Callable[..., bool]  # whether it goes in a whole run with other `inputs` or `outputs`
    bench: Bench
    files: Sequence[Parsed] = ()  # the original's, if it can be traced
    effort: Effort = Effort()  # noqa: RUF009  (it is a tuple)

    # Only these three change once a study is made, and `diagnose` fixes the order.
    # The statements at which to try edits, likeliest first; none if the port was not traced.
    # `diagnose` sets them from the locator, before the search for a repair reads them.
    aims: Sequence[Aim] = field(default=(), init=False)
    # The file and line of each edit that removes the difference, best first. `repair.small_edit`
    # adds them, and the locator and `diagnose` then read them to settle the location.
    edited: list[tuple[str, int]] = field(default_factory=list, init=False)
    # The best of those edits, also set by `repair.small_edit`. The locator and `is_cured` read it.
    cure: Change | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        """Drops the cases that are too large or are repeats, and takes the sample."""
        distinct: dict[object, Trial] = {}
        for trial in _affordable(self.failing) if _affordable([self.witness]) else ():
            key = fingerprint(trial.case.values), bool(trial.original.draws) and trial.case.stream
            distinct.setdefault(key, trial)
        self.failing, self.passing = list(distinct.values()), _affordable(self.passing)
        self.sample = self.failing[:_SAMPLED_CASES]  # what experiments use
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
        """The sample's answers as arrays, the witness's first; none unless its numbers differ."""
        if self.difference.kind != "value" or not self.sample:
            return []
        found = [answers_of(self.outputs[0], t, self.arguments(t)) for t in self.sample]
        return [answers for answers in found if answers] if found[0] else []

    @cached_property
    def distances(self) -> list[Distance]:
        """How far the port is from the original on each case of the sample."""
        return [distance(self.outputs, trial, trial.port) for trial in self.sample]

    @cached_property
    def sandbox(self) -> Sandbox:
        """Runs the port with edits, which are undone afterwards."""
        return Sandbox(self.bench)

    @property
    def can_compare(self) -> bool:
        """Whether a changed answer of the port can be compared here, and at a small cost."""
        judged = self.difference.kind in ("value", "shape", "type", "raised")
        plots = any(output.is_figure for output in self.bench.outputs)
        return judged and bool(self.sample) and not (plots or self.bench.reference.plots)

    def original_calls(self, *names: str) -> str:
        """Returns the first of these words that the original's code uses, or ""."""
        return next((name for name in names if name in self.original.words), "")

    def port_has(self, pattern: str) -> bool:
        """Returns whether this regular expression occurs in the port's source, or else its name."""
        return (
            re.search(pattern, self.bench.port.loaded.source or self.bench.port.loaded.label)
            is not None
        )

    def arguments(self, trial: Trial) -> list[Argument]:
        """Returns the arrays and texts in the case of a trial that the study holds."""
        if id(trial) not in self._arguments:
            self._arguments[id(trial)] = arguments_of(self.bench.names, trial.case)
        return self._arguments[id(trial)]

    def holds(self, test: Callable[[Answers], object], fewest: int = 1) -> str:
        """Returns in words how many of the sample's answers pass a test, or "" if too few do.

        The witness and nearly all others must pass, and there must be at least `fewest` answers.
        """
        if len(self.answers) < fewest or not test(self.answers[0]):
            return ""
        return tally(list(map(test, self.answers)))

    def cured(self, outcomes: Sequence[Outcome]) -> list[bool]:
        """Returns, for a new outcome of each case of the sample, whether its difference is gone."""
        return [
            distance(self.outputs, trial, outcome).cures(before)
            for trial, outcome, before in zip(self.sample, outcomes, self.distances, strict=False)
        ]

    def is_cured(self, trial: Trial) -> bool:
        """Returns whether the edit that cures the witness leaves no difference in another case."""
        if self.cure is None or trial.original.error:
            return False
        (outcome,) = self.sandbox.run([(self.cure, trial)])
        return distance(self.bench.outputs, trial, outcome).is_negligible

    def keeps(self, trial: Trial, outcome: Outcome) -> bool:
        """Returns whether a passing case would still pass with this outcome of the port."""
        before, after = (distance(self.bench.outputs, trial, o) for o in (trial.port, outcome))
        return not after.gap or after.keeps(before)

    def agrees(self, trial: Trial) -> bool:
        """Returns whether a new trial shows neither the symptom nor any other difference.

        Only such a trial is evidence that an experiment has removed the cause.
        """
        changed_an_argument = trial.port.changed is not None
        if trial.difference or trial.original.error or changed_an_argument:
            return False
        if self.difference.kind == "custom":  # the user's own `compare` has passed it
            return not trial.port.error
        return distance(self.bench.outputs, trial, trial.port).is_negligible


def size_of(trial: Trial) -> int:
    """Returns how many numbers a trial has, in its inputs and the original's answer."""
    return count_elements((*trial.case.values, *trial.original.values))


def _affordable(trials: Sequence[Trial]) -> list[Trial]:
    """Returns the trials that fit the limits on numbers, taken in order."""
    kept, room = [], _ALL_CASES
    for trial in trials:
        if (size := size_of(trial)) <= min(room, _LARGEST_CASE):
            kept.append(trial)
            room -= size
    return kept
