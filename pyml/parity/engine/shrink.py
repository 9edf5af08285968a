"""Shrinking a witness: each round runs many simpler samples, and keeps the simplest
that differs.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core import steps
from pyml.parity.core.effort import Effort
from pyml.parity.core.model import SUBTLE, Difference, Sample
from pyml.parity.core.values import count_elements, fingerprint
from pyml.parity.inputs import mutate
from pyml.parity.inputs.feeds import generator
from pyml.parity.inputs.mutate import Domain

STEP = "shrinking the witness"
_ROUNDS = 30
_CANDIDATES = 160  # in one round
_FRESH = 40  # small samples that are drawn anew, as other starts
_MOST_CONFIRMED = 12  # candidates of one round whose noise is measured
_ROUND_ELEMENTS = 4_000_000
_READABLE = 120  # elements: past this, no single one is worth simplifying
_WORK, _ROUND_WORK = 6_000_000, 600_000  # operations of the original: in all, and in one round
_SECONDS = 45  # after which it is aborted, for code that is slow in a way that no count sees
_PROBES = 250  # calls of the original that it may take to confirm a gap
_FALL = 20  # the factor by which a relative gap may shrink and still be the same bug


@dataclass(frozen=True)
class Symptom:
    """What makes two differences the same bug, as far as can be told without probing."""

    first: Difference

    @property
    def traits(self) -> tuple[object, ...]:
        """What two differences must share to be alike: kind, output, error type, finiteness and
        subtlety.
        """
        return _traits(self.first)

    @property
    def is_subtle(self) -> bool:
        return _is_subtle(self.first)

    def shown_in(self, differences: Iterable[Difference]) -> Difference | None:
        """Returns the first of these differences that is like this one."""
        return next((difference for difference in differences if self._is_like(difference)), None)

    def kept_in(self, differences: Iterable[Difference]) -> Difference | None:
        """Returns the first that is like this one and about as large.

        Otherwise a missing factor would be shrunk to inputs near 1, where it hardly shows.
        """
        return self.shown_in(filter(self._is_as_large, differences))

    def _is_as_large(self, other: Difference) -> bool:
        """Returns whether another gap is not far smaller than the first.

        Shrinking must not trade a plain difference for one that could be rounding.
        """
        first = self.first
        if not (first.gap and other.gap and math.isfinite(first.gap + other.gap)):
            return True
        # Beside an answer of 0, noise is large in proportion. So the gap itself must not fall far
        # below what the first would be among numbers near 1.
        share = _relative(first)
        return _relative(other) >= share / _FALL and other.gap >= min(first.gap, share) / _FALL**2

    def _is_like(self, other: Difference) -> bool:
        """Whether it has the same traits, and a gap that is not far nearer to rounding."""
        first = self.first
        if _traits(first) != _traits(other):
            return False
        if first.gap is None or other.gap is None or math.isinf(first.gap):
            return True
        # A gap far nearer to rounding than the first is more likely noise than the same bug.
        return _relative(other) > min(_relative(first) / 100, 1e-7) and other.gap > min(
            first.gap / 100, 1e-13
        )


def _relative(difference: Difference) -> float:
    """Returns the gap as a share of the larger of the two answers."""
    return (difference.gap or 0) / float(
        max(abs(difference.original), abs(difference.port), 1e-300)
    )


def _traits(difference: Difference) -> tuple[object, ...]:
    """Returns what a difference must keep while its input shrinks, to count as the same failure."""
    traits: tuple[object, ...] = (difference.kind, difference.output)
    if difference.kind in ("raised", "mutated"):
        return *traits, difference.detail.partition(":")[0]
    if difference.gap is None:
        return traits
    finite = (bool(np.isfinite(difference.original)), bool(np.isfinite(difference.port)))
    return *traits, finite, _is_subtle(difference)


def _is_subtle(difference: Difference) -> bool:
    """Whether the gap is so small that only a measurement of noise can tell it from rounding."""
    gap = math.inf if difference.gap is None else difference.gap
    return bool(math.isfinite(gap) and gap <= SUBTLE * max(abs(difference.original), 1))


def shrink(
    judge: Judge, domain: Domain, found: Ruling, others: Sequence[Ruling], effort: Effort
) -> Ruling:
    """Returns the simplest case found that has the same symptom.

    `others` are cases already run, some of which may be a better start than `found`.
    """
    symptom = Symptom(found.differences[0])
    if symptom.first.kind == "value" and effort.affordable(_WORK) < _PROBES:
        return found
    # Probing every step is slow and seldom needed: do it only if the quick result is just noise.
    for confirm in (False, True):
        descent = _Descent(judge, domain, symptom, found, confirm, effort)
        # Another fault, on a smaller input, must not hide this one.
        with steps.attempt(STEP, share=0.6, seconds=_SECONDS):
            descent.run(others)
        with steps.attempt(STEP):
            if descent.confirmed(descent.best):
                return descent.best
    return found


@dataclass
class _Descent:
    """One greedy search.

    With `confirm`, each step's gap is measured against noise before it is taken.
    """

    judge: Judge
    domain: Domain
    symptom: Symptom
    best: Ruling
    confirm: bool
    effort: Effort

    def __post_init__(self) -> None:
        self._tried: set[int] = set()
        self._rounds = self._cases_run = 0
        self._stream = self.best.trial.case.stream
        self._sample = self._sample_of(self.best)

    def _sample_of(self, ruling: Ruling) -> Sample:
        sample = self.domain.sample(ruling.trial.case)
        assert sample is not None
        return sample

    def run(self, others: Sequence[Ruling]) -> None:
        """Improves `best` until no round finds a simpler case, starting from the smallest of
        `others`.
        """
        size = count_elements(self._sample.arrays)
        if not self.judge.bench.reference.draws:
            seen = [(r, s) for r in others if (s := self.domain.sample(r.trial.case))]
            ranked = [(count_elements(s.arrays), r) for r, s in seen if self._empties_nothing(s)]
            self._adopt(r for count, r in sorted(ranked, key=lambda pair: pair[0]) if count < size)
            self._stream = self.best.trial.case.stream
        extra = self.domain.fresh(self._sample, generator(0), _FRESH)
        while self._may_go_on():
            before = self._sample
            with np.errstate(all="ignore"):
                cuts = itertools.islice(mutate.smaller(self.domain, before), _CANDIDATES // 2)
                size = count_elements(before.arrays)
                # Zeros in place of real data would only make a large witness less convincing.
                may_flatten = size <= _READABLE or self.best.trial.case.source == "generated"
                plainer = mutate.plainer(self.domain, before) if may_flatten else ()
                self._round(itertools.chain(cuts, extra, plainer))
                extra = []
                if count_elements(self._sample.arrays) == size <= _READABLE:
                    self._edit()
            if self._sample is before:
                return

    def confirmed(self, ruling: Ruling) -> bool:
        """Whether the case really differs with this symptom, which is then put first among its
        differences.
        """
        found = self.judge.settle([ruling])
        shown = found and self.symptom.kept_in(found.differences)
        if shown:
            ruling.differences = [shown, *(d for d in ruling.differences if d is not shown)]
        return bool(shown)

    def _may_go_on(self) -> bool:
        return self._rounds < _ROUNDS and self._cases_run < self.effort.affordable(_WORK)

    def _edit(self) -> None:
        """Tries a simpler value for each element alone, and then the edits that worked all
        together.
        """
        start = self._sample
        edits = list(itertools.islice(mutate.edits(self.domain, start), _CANDIDATES))
        samples = [mutate.edited(self.domain, start, [edit]) for edit in edits[: self._room()]]
        worked = {_key(self._sample_of(ruling)) for ruling in self._round(samples)}
        best: dict[tuple[int, int], mutate.Edit] = {}
        for edit, sample in zip(edits, samples, strict=False):
            if _key(sample) in worked:
                best.setdefault(edit[:2], edit)
        good = list(best.values())
        if len(good) > 1:
            piles = [good[:end] for end in range(len(good), 1, -1)]
            piles += [good[:skip] + good[skip + 1 :] for skip in range(len(good))]
            self._round(mutate.edited(self.domain, start, pile) for pile in piles)

    def _room(self) -> int:
        """Returns how many candidates one round may run."""
        by_size = _ROUND_ELEMENTS // (count_elements(self._sample.arrays) + 1)
        return max(min(_CANDIDATES, by_size, self.effort.affordable(_ROUND_WORK)), 4)

    def _round(self, candidates: Iterable[Sample]) -> list[Ruling]:
        """Runs the candidates that are new and simpler, adopts the best, and returns all that
        differ alike.
        """
        bar = mutate.complexity(self.domain, self._sample)
        room = self._room()
        chosen: list[tuple[tuple[int, float], Sample]] = []
        for proposal in candidates:
            if (key := _key(proposal)) in self._tried:
                continue
            sample = self.domain.admitted(proposal)
            if not sample or (sample is not proposal and _key(sample) in self._tried):
                continue
            if (cost := mutate.complexity(self.domain, sample)) < bar and self._empties_nothing(
                sample
            ):
                self._tried |= {key, _key(sample)}
                chosen.append((cost, sample))
                if len(chosen) == room:
                    break
        if not chosen:
            return []
        self._rounds += 1
        self._cases_run += len(chosen)
        samples = [sample for _, sample in sorted(chosen, key=lambda pair: pair[0])]
        cases = self.domain.cases(samples, [self._stream] * len(samples))
        showing = list(filter(self._shows, self.judge.screen(cases)))
        self._adopt(showing)
        return showing

    def _empties_nothing(self, sample: Sample) -> bool:
        """Whether no array has become empty.

        A difference on an empty array is usually another bug.
        """
        pairs = zip(sample.arrays, self._sample.arrays, strict=True)
        return all(new.size or not old.size for new, old in pairs)

    def _shows(self, ruling: Ruling) -> bool:
        return self.symptom.kept_in(self.judge.apparent(ruling)) is not None

    def _adopt(self, ranked: Iterable[Ruling]) -> None:
        """Makes the first of these that shows the symptom the best so far."""
        for ruling in itertools.islice(filter(self._shows, ranked), _MOST_CONFIRMED):
            if not self.confirm or self.confirmed(ruling):
                self.best, self._sample = ruling, self._sample_of(ruling)
                return


def _key(sample: Sample) -> int:
    return hash((*sample.sizes.values(), fingerprint(sample.arrays)))
