"""What only a whole run can show: a small gap in most cases, or an output never compared."""

import collections
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyml.parity.compare.doubt import Doubt
from pyml.parity.compare.judge import Judge, Ruling, Status
from pyml.parity.compare.rounding.measure import LOOKS, NARROW
from pyml.parity.compare.rounding.rule import MOST_CASES
from pyml.parity.compare.steps import Steps
from pyml.parity.compare.values import Leaf
from pyml.parity.core.values import Array

_SAMPLE = 40  # cases: enough that a run of unlucky ones is no majority
_FEWEST = 5  # distinct answers at a place, for "most" to mean anything
_PLACES = 64  # the first so many of each array are watched, which bounds the cost
_CONFIRMED = 8  # if the costly looks clear none of so many, the rest are spared them
_NEARLY_ALWAYS = 0.9

_Place = tuple[str, int]


class Tally:
    """The search adds each ruling in order, and asks at the end."""

    def __init__(self, judge: Judge) -> None:
        self.excused = 0  # elements
        self._judge = judge
        self._cases = self._sampled = 0
        self._mostly_excused: collections.Counter[str] = collections.Counter()
        self._answers: dict[_Place, set[complex]] = collections.defaultdict(set)
        self._past: list[Ruling] = []  # those of the sample with a gap past the sharper limit
        self._steps = Steps()

    def add(self, ruling: Ruling) -> None:
        self._cases += ruling.status in (Status.AGREES, Status.ILL_CONDITIONED)
        if ruling.steps:
            self._steps.add(ruling.steps)
        for path, elements, total in ruling.excused:
            self.excused += elements
            self._mostly_excused[path] += 2 * elements >= total
        if self._sampled < _SAMPLE and ruling.status is Status.AGREES and ruling.leaves:
            self._sampled += 1
            for leaf in ruling.leaves:
                for place, number in enumerate(leaf.original[:_PLACES].tolist()):
                    if number == number:
                        self._answers[leaf.path, place].add(number)
            if ruling.gap:
                sharper = replace(ruling, status=Status.SUSPECT, has_gaps=True, limit=MOST_CASES)
                if np.greater(*self._judge.with_limit(MOST_CASES).gaps(ruling.leaves)).any():
                    self._past.append(sharper)

    def omission(self) -> str:
        """Says so, if a part of the answer was ill-conditioned in nearly every case."""
        for path, count in self._mostly_excused.most_common(1):
            if count >= _NEARLY_ALWAYS * self._cases:
                return (
                    f"{path} was ill-conditioned in {count} of {self._cases} cases, so it was not "
                    "compared. Narrow the inputs, or leave it out of the outputs"
                )
        return ""

    def difference(self) -> Ruling | None:
        """A case of a gap that is too small to prove anything alone, but that most cases show."""
        return self._stepped() or self._past_the_sharper_limit()

    def _stepped(self) -> Ruling | None:
        """A step in a last digit is an accident only if it is rare: a few, in many cases."""
        if not (witness := self._steps.witness(min(_FEWEST, max(self._cases // 10, 1)))):
            return None
        ruling, difference = witness
        return replace(ruling, status=Status.DIFFERS, differences=[difference], limit=MOST_CASES)

    def _past_the_sharper_limit(self) -> Ruling | None:
        if len(self._past) < _FEWEST:
            return None
        judge = self._judge.with_limit(MOST_CASES)
        past = [np.greater(*judge.gaps(ruling.leaves)) for ruling in self._past]
        rulings = self._typical(self._past, past)
        doubts = [Doubt(ruling, judge.outputs, MOST_CASES) for ruling in rulings]
        for look in range(len(LOOKS)):
            if look == NARROW and _all_differ(judge, doubts[:_CONFIRMED]):
                break
            judge.look_at(doubts, look)
            doubts = [d for d in doubts if d.ruling.status in (Status.SUSPECT, Status.DIFFERS)]
            rulings = self._typical([d.ruling for d in doubts], [d.wrong for d in doubts])
            doubts = [doubt for doubt in doubts if any(doubt.ruling is r for r in rulings)]
        return next(iter(rulings), None)

    def _typical(self, rulings: Sequence[Ruling], wrong: Sequence[Array]) -> list[Ruling]:
        """Those that are wrong at a place where most distinct answers are."""
        found = [_wrong_answers(r.leaves, marks) for r, marks in zip(rulings, wrong, strict=True)]
        counts = collections.Counter(place for place, _ in set().union(*found))
        places = {
            place
            for place, count in counts.items()
            if count >= _FEWEST and 2 * count > max(len(self._answers[place]), self._sampled / 2)
        }
        pairs = zip(rulings, found, strict=True)
        return [ruling for ruling, own in pairs if any(place in places for place, _ in own)]


def _all_differ(judge: Judge, doubts: Sequence[Doubt]) -> bool:
    for look in range(NARROW, len(LOOKS)):
        judge.look_at(doubts, look)
    return all(doubt.ruling.status is Status.DIFFERS for doubt in doubts)


def _wrong_answers(leaves: Sequence[Leaf], wrong: Array) -> set[tuple[_Place, complex]]:
    found, start = set(), 0
    for leaf in leaves:
        own = wrong[start : (start := start + len(leaf.original))][:_PLACES]
        found |= {((leaf.path, k), leaf.original[k].item()) for k in np.flatnonzero(own).tolist()}
    return found
