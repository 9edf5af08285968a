"""Printed numbers that are one step off in their last place.

Two right programs print other last digits only for a value on a half-way point. So each step is
traced to such a point, by running the port again, and a column whose steps mostly are not is wrong.
"""

import collections
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from pyml.parity.compare.printed import Texts
from pyml.parity.compare.rounding.measure import Baseline, Gauge
from pyml.parity.compare.rounding.nudges import Line
from pyml.parity.compare.rounding.observed import CLEARLY
from pyml.parity.compare.rounding.rule import ANY_CASE
from pyml.parity.compare.ruling import Ruling
from pyml.parity.compare.values import match
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Difference
from pyml.parity.sides.bench import Bench

FEWEST = 5  # steps that are no accident, however many numbers are right
# Whole inputs stay, since a port may cut off their fractions, which is a step of its own.
_LINES = (
    *(Line(f"directed {way}", "free", (0,), part=way) for way in (-1, 1)),
    Line("slope 1", "free", (-ANY_CASE, ANY_CASE)),
    Line("normwise 1", "normwise", (-ANY_CASE, ANY_CASE)),
)


@dataclass
class Column:
    """The numbers at one place of the lines that are worded alike."""

    steps: int = 0  # those for which no half-way point was found
    stepped: set[float] = field(default_factory=set)  # the original's numbers there
    ties: set[float] = field(default_factory=set)  # and where one was found
    expected: float = 0.0  # how many steps the declared tolerance accounts for
    witness: tuple[Ruling, Difference] | None = None

    def is_wrong(self, fewest: int) -> bool:
        """The probes miss a half-way point now and then, but find most of a column's."""
        is_common = self.steps >= max(fewest, CLEARLY * self.expected)
        return is_common and len(self.stepped) > len(self.ties)


class Steps:
    """The steps of one case, or of a whole run."""

    def __init__(self) -> None:
        self.columns: dict[Hashable, Column] = collections.defaultdict(Column)

    def add(self, other: "Steps") -> None:
        for key, more in other.columns.items():
            column = self.columns[key]
            column.steps += more.steps
            column.stepped |= more.stepped
            column.ties |= more.ties
            column.expected += more.expected
            column.witness = column.witness or more.witness

    def witness(self, fewest: int) -> tuple[Ruling, Difference] | None:
        """The first step of a wrong column that has at least so many."""
        return next((c.witness for c in self.columns.values() if c.is_wrong(fewest)), None)


class StepFinder:
    """Runs only the port, so that a replay judges steps as a live check does."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._gauge = Gauge(bench.probe_port, ported=True)

    def steps_of(self, ruling: Ruling, printed: Sequence[Texts]) -> Steps:
        found = Steps()
        probes = list(self._probed(ruling)) if any(t.is_step.any() for t in printed) else []
        for texts in printed:
            for place in np.flatnonzero(texts.chance).tolist():
                found.columns[texts.columns[place]].expected += texts.chance[place]
            if not texts.is_step.any():
                continue
            original, port = texts.original.numbers, texts.other.numbers
            is_tie = np.zeros(len(original), bool)
            for line, probe in probes:
                if probe.name == texts.name:
                    moved = (probe.other.numbers - port) / texts.original.units
                    is_tie |= texts.is_step & (moved * np.sign(original - port) > 0.5)
                    is_tie |= ~texts.is_step & (abs(moved) > 0.5) & line.name.startswith("directed")
            for place in np.flatnonzero(is_tie | texts.is_step).tolist():
                column = found.columns[texts.columns[place]]
                if is_tie[place] or self._is_exact_tie(texts, place):
                    column.ties.add(original[place])
                else:
                    column.steps += 1
                    column.stepped.add(original[place])
                    column.witness = column.witness or (ruling, _difference(texts, place))
        return found

    def _probed(self, ruling: Ruling) -> Iterator[tuple[Line, Texts]]:
        """What the port prints when it rounds otherwise, where that has the same words."""
        trial, outputs = ruling.trial, self._bench.outputs
        baseline = Baseline(trial.case, trial.original.values, outputs)
        for _, line, outcomes in self._gauge.outcomes([baseline], _LINES):
            for outcome in (outcome for outcome in outcomes if not outcome.error):
                try:
                    printed = match(outputs, baseline.values, outcome.values).printed
                except ParityError:  # the port answers this probe in another form
                    continue
                yield from ((line, texts) for texts in printed)

    def _is_exact_tie(self, texts: Texts, place: int) -> bool:
        """Whether the half-way point is a number that no probe could move.

        That is one that the port's code has as a literal, or one like 0.125 that a double holds
        exactly. There the two ways to break a tie part only if the nearer to zero is even.
        """
        unit = Fraction(str(texts.original.units[place]))
        both = texts.original.numbers[place], texts.other.numbers[place]
        nearer = min(round(Fraction(abs(number)) / unit) for number in both)
        half = (nearer + Fraction(1, 2)) * unit
        if half == float(half):
            return nearer % 2 == 0
        return not {float(half), -float(half)}.isdisjoint(self._bench.port.loaded.constants)


def _difference(texts: Texts, place: int) -> Difference:
    where, original, port = texts.lines_at_number(place)
    return Difference("value", texts.output, where, "", original, port, count=1, total=1)
