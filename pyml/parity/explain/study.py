"""What an explanation has to go on: a bounded number of failing and passing cases.

The witness is the smallest case that shows the difference, and the symptom is the way in which it
differs. The sample is the first few failing cases, on which experiments are run.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pyml.parity.compare.rough import Distance, distance
from pyml.parity.core.effort import Effort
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


class Rechecked(NamedTuple):
    """On how many cases an edited port was judged again, and held up."""

    failing: int  # that showed the difference
    others: int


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
    # Judges the port with a change on the check's cases and on new ones; None if it is no mend.
    recheck: Callable[[Sandbox, Change], Rechecked | None]
    bench: Bench
    files: Sequence[Parsed] = ()  # the original's, if it can be traced
    effort: Effort = Effort()  # noqa: RUF009  (it is a tuple)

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
        self._distances: dict[int, Distance] = {}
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
    def variety(self) -> int:
        """How many different answers Octave gave among those. Anything fits a single one."""
        return len({answers.original.tobytes() for answers in self.answers})

    @cached_property
    def sandbox(self) -> Sandbox:
        """Runs the port with edits, which are undone afterwards."""
        return Sandbox(self.bench)

    @property
    def can_compare(self) -> bool:
        """Whether a changed answer of the port can be compared here, and at a small cost."""
        return self.can_edit and self.difference.kind not in ("mutated", "unraised")

    @property
    def can_edit(self) -> bool:
        """Whether an edit can be seen to remove the difference, at a small cost."""
        plots = any(output.is_figure for output in self.bench.outputs) or self.bench.reference.plots
        return bool(self.sample) and not plots and self.difference.kind not in ("draws", "custom")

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

        The witness and nearly all others must pass, and there must be `fewest` different answers.
        """
        if self.variety < fewest or not test(self.answers[0]):
            return ""
        return tally(list(map(test, self.answers)))

    def is_gone(self, trial: Trial, outcome: Outcome) -> bool:
        """Returns whether, roughly, a new outcome of the port no longer shows the difference."""
        if self.difference.kind == "mutated":
            return outcome.changed is None and not outcome.error
        if self.difference.kind == "unraised":
            return outcome.deliberate
        if id(trial) not in self._distances:
            self._distances[id(trial)] = distance(self.outputs, trial, trial.port)
        return distance(self.outputs, trial, outcome).cures(self._distances[id(trial)])

    def cured(self, outcomes: Sequence[Outcome]) -> list[bool]:
        """Returns, for a new outcome of each case of the sample, whether its difference is gone."""
        return list(map(self.is_gone, self.sample, outcomes))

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
