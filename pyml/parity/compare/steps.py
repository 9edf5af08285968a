"""Judges steps: printed numbers that are off by one in their last digit, as 0.13 is for 0.12.

Two right programs print other last digits only for a tie, which is a value on a half-way point. So
the port is run again to see which steps are ties, and a column whose steps mostly are not is wrong.
"""

import collections
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from pyml.parity.compare.printed import Texts
from pyml.parity.compare.rounding import probes
from pyml.parity.compare.rounding.measure import Baseline, ProbeRunner
from pyml.parity.compare.rounding.probes import NoiseProbe, Purpose
from pyml.parity.compare.rounding.rule import ANY_CASE
from pyml.parity.compare.rounding.sensitivity import CLEARLY
from pyml.parity.compare.signature import part_of
from pyml.parity.compare.values import match
from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.model import Difference, Trial
from pyml.parity.sides.bench import Bench

FEWEST_STEPS = 5  # steps that are no accident, however many numbers are right
# Whole inputs stay, since a port may cut off their fractions, which is a step of its own.
_PROBES = (
    *probes.DIRECTED,
    probes.SLOPE._replace(steps=(-ANY_CASE, ANY_CASE), wholes="none"),
    probes.NORMWISE._replace(steps=(-ANY_CASE, ANY_CASE), wholes="none"),
)


@dataclass
class Column:
    """The numbers at one place of the lines that are worded alike."""

    steps: int = 0  # those for which no half-way point was found
    stepped: set[float] = field(default_factory=set)  # the original's numbers there
    ties: set[float] = field(default_factory=set)  # and where one was found
    expected: float = 0.0  # how many steps the declared tolerance accounts for
    first_step: Difference | None = None

    def is_wrong(self, fewest: int) -> bool:
        """Returns whether the column has at least so many steps, and more of them than ties.

        The probes miss a tie now and then, but they find most of a column's.
        """
        is_common = self.steps >= max(fewest, CLEARLY * self.expected)
        return is_common and len(self.stepped) > len(self.ties)


class Steps:
    """The steps of one case, or of a whole run."""

    def __init__(self) -> None:
        self.columns: dict[Hashable, Column] = collections.defaultdict(Column)

    def add(self, other: "Steps") -> None:
        """Adds the counts from another case, since a column is judged over all the cases."""
        for key, more in other.columns.items():
            column = self.columns[key]
            column.steps += more.steps
            column.stepped |= more.stepped
            column.ties |= more.ties
            column.expected += more.expected
            column.first_step = column.first_step or more.first_step

    def wrong_column(self, fewest: int) -> tuple[Hashable, Difference] | None:
        """Returns the key and the first step of a wrong column with at least so many steps."""
        for key, column in self.columns.items():
            if column.first_step and column.is_wrong(fewest):
                return key, column.first_step
        return None


class StepFinder:
    """Tells steps from ties. It runs only the port, so that a replay judges them alike."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._runner = ProbeRunner(bench.probe_port, ported=True)

    def steps_of(self, trial: Trial, printed: Sequence[Texts]) -> Steps:
        """Returns the steps and the ties in what a trial printed, by column.

        A step is a tie if the port prints the original's digit when it rounds otherwise.
        """
        found = Steps()
        reprinted = list(self._reprinted(trial)) if any(t.is_step.any() for t in printed) else []
        for texts in printed:
            for place in np.flatnonzero(texts.chance).tolist():
                found.columns[texts.columns[place]].expected += texts.chance[place]
            if not texts.is_step.any():
                continue
            original, port = texts.original.numbers, texts.other.numbers
            is_tie = np.zeros(len(original), bool)
            for probe, again in reprinted:
                if again.name == texts.name:
                    moved = (again.other.numbers - port) / texts.original.units
                    is_tie |= texts.is_step & (moved * np.sign(original - port) > 0.5)
                    if probe.purpose is Purpose.DIRECTED:  # a tie that both sides broke alike
                        is_tie |= ~texts.is_step & (abs(moved) > 0.5)
            for place in np.flatnonzero(is_tie | texts.is_step).tolist():
                column = found.columns[texts.columns[place]]
                if is_tie[place] or self._is_exact_tie(texts, place):
                    column.ties.add(original[place])
                else:
                    column.steps += 1
                    column.stepped.add(original[place])
                    column.first_step = column.first_step or self._difference(texts, place)
        return found

    def _reprinted(self, trial: Trial) -> Iterator[tuple[NoiseProbe, Texts]]:
        """Yields each probe with what the port prints under it, if that has the same words."""
        outputs = self._bench.outputs
        baseline = Baseline(trial.case, trial.original.values, outputs)
        for _, probe, outcomes in self._runner.outcomes([baseline], _PROBES):
            for outcome in (outcome for outcome in outcomes if not outcome.error):
                try:
                    printed = match(outputs, baseline.values, outcome.values).printed
                except ParityError:  # the port answers this probe in another form
                    log_tolerated()
                    continue
                yield from ((probe, texts) for texts in printed)

    def _is_exact_tie(self, texts: Texts, place: int) -> bool:
        """Returns whether a step is a tie on a half-way point that no probe could move.

        That is a literal in the port's code, or a number like 0.125 that a double holds exactly.
        For the latter, rounding to even and rounding away from zero differ only if the lower digit
        is even.
        """
        unit = Fraction(str(texts.original.units[place]))
        both = texts.original.numbers[place], texts.other.numbers[place]
        nearer = min(round(Fraction(abs(number)) / unit) for number in both)
        half = (nearer + Fraction(1, 2)) * unit
        if half == float(half):
            return nearer % 2 == 0
        return not {float(half), -float(half)}.isdisjoint(self._bench.port.loaded.constants)

    def _difference(self, texts: Texts, place: int) -> Difference:
        """Returns a step as a difference that quotes the line of each side."""
        where, original, port = texts.lines_at_number(place)
        part = part_of(self._bench.outputs[texts.output], where)
        return Difference(
            "value", texts.output, where, "", original, port, count=1, total=1, part=part
        )
