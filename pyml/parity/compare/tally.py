"""What only a whole run can show: a small gap in most cases, or an output never compared.

Rounding is occasional, but a short constant errs in every case. So a gap that most cases show at
one place, which is one element of one array, is held to a sharper limit.
"""

import collections
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling, Status
from pyml.parity.compare.rounding.probes import SCATTER_STAGE, STAGES
from pyml.parity.compare.rounding.rule import MOST_CASES
from pyml.parity.compare.steps import FEWEST_STEPS, Steps
from pyml.parity.compare.suspect import Suspect
from pyml.parity.compare.values import Leaf
from pyml.parity.core.values import Array

_SAMPLED_CASES = 40  # enough that a run of unlucky ones is no majority
_FEWEST_ANSWERS = 5  # distinct ones at a place, for "most" to mean anything
_WATCHED_PLACES = 64  # the first of each array, which bounds the cost
_CONFIRMING_CASES = 8  # if the wide probes excuse none of these, the rest are spared them
_NEARLY_ALWAYS = 0.9  # as a share of the cases
_CASES_PER_STRAY_STEP = 10

_Place = tuple[str, int]


class Tally:
    """Adds up the rulings of a search, which asks for `difference` and `omission` at the end."""

    def __init__(self, judge: Judge) -> None:
        self.excused = 0  # elements
        self._judge = judge
        self._cases = self._sampled = 0
        self._mostly_excused: collections.Counter[str] = collections.Counter()
        self._answers: dict[_Place, set[complex]] = collections.defaultdict(set)
        self._over_limit: list[Ruling] = []  # of the sample, with a gap past the sharper limit
        self._steps = Steps()
        self._first_with_step: dict[Hashable, Ruling] = {}  # for each printed column

    def add(self, ruling: Ruling) -> None:
        """Counts a ruling, and keeps the numbers of the first few that agree as a sample."""
        self._cases += ruling.status in (Status.AGREES, Status.ILL_CONDITIONED)
        if ruling.steps:
            self._steps.add(ruling.steps)
            for key, column in ruling.steps.columns.items():
                if column.first_step:
                    self._first_with_step.setdefault(key, ruling)
        for path, elements, total in ruling.excused:
            self.excused += elements
            self._mostly_excused[path] += 2 * elements >= total
        if self._sampled < _SAMPLED_CASES and ruling.status is Status.AGREES and ruling.leaves:
            self._sampled += 1
            for leaf in ruling.leaves:
                for place, number in enumerate(leaf.original[:_WATCHED_PLACES].tolist()):
                    if number == number:  # it is not NaN
                        self._answers[leaf.path, place].add(number)
            if ruling.gap:
                sharper = replace(ruling, status=Status.SUSPECT, has_gaps=True, limit=MOST_CASES)
                if np.greater(*self._judge.with_limit(MOST_CASES).gaps(ruling.leaves)).any():
                    self._over_limit.append(sharper)

    def omission(self) -> str:
        """Returns a message if a part of the answer was nearly always ill-conditioned, else ""."""
        for path, count in self._mostly_excused.most_common(1):
            if count >= _NEARLY_ALWAYS * self._cases:
                return (
                    f"{path} was ill-conditioned in {count} of {self._cases} cases, so it was not "
                    "compared. Narrow the inputs, or leave it out of the outputs"
                )
        return ""

    def difference(self) -> Ruling | None:
        """Returns a case whose gap is too small to prove anything alone, but that most show."""
        return self._wrong_printed_column() or self._gap_in_most_cases()

    def _wrong_printed_column(self) -> Ruling | None:
        """Returns a case that prints a wrong last digit, if that is too common to be chance."""
        fewest = min(FEWEST_STEPS, max(self._cases // _CASES_PER_STRAY_STEP, 1))
        if not (wrong := self._steps.wrong_column(fewest)):
            return None
        key, difference = wrong
        ruling = self._first_with_step[key]
        return replace(ruling, status=Status.DIFFERS, differences=[difference], limit=MOST_CASES)

    def _gap_in_most_cases(self) -> Ruling | None:
        """Returns a case of the sample that, like most, fails the sharper limit when probed."""
        if len(self._over_limit) < _FEWEST_ANSWERS:
            return None
        judge = self._judge.with_limit(MOST_CASES)
        over_limit = [np.greater(*judge.gaps(ruling.leaves)) for ruling in self._over_limit]
        rulings = self._wrong_where_most_are(self._over_limit, over_limit)
        suspects = [Suspect(ruling, judge.outputs, MOST_CASES) for ruling in rulings]
        for stage in range(len(STAGES)):
            if stage == SCATTER_STAGE and _all_differ(judge, suspects[:_CONFIRMING_CASES]):
                break
            judge.run_stage(suspects, stage)
            suspects = [d for d in suspects if d.ruling.status in (Status.SUSPECT, Status.DIFFERS)]
            rulings = self._wrong_where_most_are(
                [d.ruling for d in suspects], [d.wrong for d in suspects]
            )
            suspects = [
                suspect for suspect in suspects if any(suspect.ruling is r for r in rulings)
            ]
        return next(iter(rulings), None)

    def _wrong_where_most_are(
        self, rulings: Sequence[Ruling], wrong: Sequence[Array]
    ) -> list[Ruling]:
        """Returns the rulings that are wrong at a place where most distinct answers are wrong."""
        found = [_wrong_answers(r.leaves, marks) for r, marks in zip(rulings, wrong, strict=True)]
        counts = collections.Counter(place for place, _ in set().union(*found))
        places = {
            place
            for place, count in counts.items()
            if count >= _FEWEST_ANSWERS
            and 2 * count > max(len(self._answers[place]), self._sampled / 2)
        }
        pairs = zip(rulings, found, strict=True)
        return [ruling for ruling, own in pairs if any(place in places for place, _ in own)]


def _all_differ(judge: Judge, suspects: Sequence[Suspect]) -> bool:
    """Runs the wide probes on these suspects, and returns whether all of them then differ."""
    for stage in range(SCATTER_STAGE, len(STAGES)):
        judge.run_stage(suspects, stage)
    return all(suspect.ruling.status is Status.DIFFERS for suspect in suspects)


def _wrong_answers(leaves: Sequence[Leaf], wrong: Array) -> set[tuple[_Place, complex]]:
    """Returns the place and the original's value of each watched number that is wrong."""
    found, start = set(), 0
    for leaf in leaves:
        own = wrong[start : (start := start + len(leaf.original))][:_WATCHED_PLACES]
        found |= {((leaf.path, k), leaf.original[k].item()) for k in np.flatnonzero(own).tolist()}
    return found
