"""A ruling on each trial: screen a whole batch at once, then probe what is left in doubt."""

import copy
from collections.abc import Callable, Collection, Sequence

import numpy as np

from pyml.parity.compare.closeness import finite, gaps, ulp
from pyml.parity.compare.custom import OwnComparison
from pyml.parity.compare.doubt import Doubt
from pyml.parity.compare.printed import Texts
from pyml.parity.compare.rounding import rule
from pyml.parity.compare.rounding.measure import (
    LOOKS,
    NARROW,
    OF_THE_PORT,
    Baseline,
    Gauge,
    Tracks,
    use_of,
)
from pyml.parity.compare.rounding.nudges import Line, is_whole
from pyml.parity.compare.ruling import Ruling, Status, merged, worst
from pyml.parity.compare.steps import FEWEST, StepFinder
from pyml.parity.compare.values import Leaf, match, plain_leaves
from pyml.parity.core.model import Case, Difference, Trial
from pyml.parity.core.values import Array, count_elements
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.side import Channel

__all__ = ["Judge", "Observer", "Ruling", "Status"]

_EPS = {dtype: float(np.finfo(dtype).eps) for dtype in map(np.dtype, "fdFD")}
_FIRST_CHUNK, _LARGEST_CHUNK = 2, 512  # suspects probed together
_CHUNK_ELEMENTS = 200_000
_CHEAP_LOOKS = 2

# What the original does along these lines from each case. A recording may lack some of them.
Observer = Callable[[Sequence[Baseline], Sequence[Line]], Sequence[Tracks]]


class Judge:
    def __init__(
        self,
        bench: Bench,
        comparison: OwnComparison | None = None,
        observe: Observer | None = None,
        errors_count_on: Collection[str] = (),
    ) -> None:
        """`observe` stands in for probing the original, which a recording cannot do.

        On the sources in `errors_count_on`, the port must raise where the original means to.
        """
        self._errors_count_on = errors_count_on
        self.bench = bench
        self.observe: Observer = observe or Gauge(bench.probe_original, ported=False).observe
        self._observe_port = Gauge(bench.probe_port, ported=True).observe
        self._step_finder = StepFinder(bench)
        self.is_replay = observe is not None
        self.undecided = 0  # of all the cases that it has probed, in whichever phase
        self.outputs = bench.outputs
        self.limit: float = rule.ANY_CASE
        self.comparison = comparison
        self._chunk = _FIRST_CHUNK

    def with_limit(self, limit: float) -> "Judge":
        """Returns a judge that holds every case to this limit, in units of noise."""
        judge = copy.copy(self)
        judge.limit = limit
        return judge

    def screen(self, cases: Sequence[Case], *channels: Channel) -> list[Ruling]:
        """Run cases and rule on all that need no probing. The rest are SUSPECT."""
        rulings = list(map(self._inspect, self.bench.run(cases, *channels)))
        if with_numbers := [ruling for ruling in rulings if ruling.leaves]:
            self._screen_numbers(with_numbers)
        return rulings

    def settle(self, rulings: Sequence[Ruling]) -> Ruling | None:
        """Decide suspects in order, as far as the first that differs, which is returned."""
        suspects = []
        for ruling in rulings:
            if ruling.status is Status.DIFFERS:
                break
            if ruling.status is Status.SUSPECT:
                suspects.append(ruling)
        start, most = 0, self._chunk
        while start < len(suspects):
            elements = np.cumsum([_elements(r) for r in suspects[start : start + most]])
            chunk = suspects[start : start + 1 + int((elements[1:] < _CHUNK_ELEMENTS).sum())]
            self._probe(chunk)
            self.undecided += sum(ruling.status is Status.UNDECIDED for ruling in chunk)
            if any(ruling.status is Status.DIFFERS for ruling in chunk):
                self._chunk = _FIRST_CHUNK
                break
            start += len(chunk)
            most = self._chunk = min(16 * most, _LARGEST_CHUNK)
        return next((ruling for ruling in rulings if ruling.status is Status.DIFFERS), None)

    def apparent(self, ruling: Ruling) -> list[Difference]:
        """The differences of a trial if no gap were put down to noise."""
        if ruling.status is not Status.SUSPECT or not ruling.has_gaps:
            return list(ruling.differences)
        if ruling.worst is None:
            gap, plain = self.gaps(ruling.leaves)
            ruling.worst = worst(ruling.leaves, gap, plain, gap > plain)
        return merged(ruling.differences, ruling.worst)

    def _inspect(self, trial: Trial) -> Ruling:
        original, port = trial.original, trial.port
        if original.deliberate and trial.case.source in self._errors_count_on:
            if port.error:
                return Ruling(trial, Status.BOTH_RAISED)
            return Ruling(trial, Status.DIFFERS, [Difference("unraised", detail=original.error)])
        if original.error:
            return Ruling(trial, Status.REJECTED)
        if port.error or port.misdrawn or port.changed is not None:
            return Ruling(trial, Status.DIFFERS, [self._misconduct(trial)])
        if self.comparison:
            found = self.comparison(trial)
            return Ruling(trial, Status.DIFFERS, [found]) if found else Ruling(trial, Status.AGREES)
        if leaves := plain_leaves(self.outputs, original.values, port.values):
            return Ruling(trial, Status.EMPTY, (), leaves)
        matching = match(self.outputs, original.values, port.values)
        status = Status.AGREES if matching.exact else Status.EMPTY
        if matching.opaque or matching.differences:
            status = Status.SUSPECT if matching.differences else Status.OPAQUE
        ruling = Ruling(trial, status, matching.differences, matching.leaves)
        ruling.opaque = matching.opaque
        if matching.printed and not matching.differences:
            self._judge_steps(ruling, matching.printed)
        return ruling

    def _judge_steps(self, ruling: Ruling, printed: Sequence[Texts]) -> None:
        """One case may show enough steps alone. The tally adds up those that do not."""
        ruling.steps = self._step_finder.steps_of(ruling, printed)
        if witness := ruling.steps.witness(FEWEST if self.limit == rule.ANY_CASE else 1):
            ruling.status, ruling.differences = Status.DIFFERS, [witness[1]]
            ruling.limit, ruling.leaves = rule.MOST_CASES, ()

    def _misconduct(self, trial: Trial) -> Difference:
        port = trial.port
        if port.misdrawn:
            return Difference("draws", detail=port.misdrawn)
        if port.changed is None:
            return Difference("raised", detail=port.error)
        name = self.bench.names[port.changed]
        return Difference("mutated", where=name, detail=f"the port changes its argument {name}")

    @np.errstate(all="ignore")
    def gaps(self, leaves: Sequence[Leaf], places: Array | None = None) -> tuple[Array, Array]:
        """Each number's gap, and what is allowed without probing; all, or those at `places`."""
        original, other = _end_to_end(leaves)
        places = np.arange(len(original)) if places is None else places
        ends = np.cumsum([len(leaf.original) for leaf in leaves])
        owners = np.searchsorted(ends, places, side="right")
        eps = np.array([_EPS[leaf.original.dtype] for leaf in leaves])[owners]
        original = original[places].astype(np.result_type(original, float), copy=False)
        other, last = other[places], ulp(original, eps)
        may_be_exact = is_whole(original) & is_whole(1.0 * other) & (last <= 1)
        plain = last * np.where(may_be_exact, 0.5, self.limit)
        tolerances = np.array([(output.rtol, output.atol) for output in self.outputs])
        rtol, atol = tolerances[[leaf.output for leaf in leaves]][owners].T
        return gaps(original, other), plain + rtol * finite(abs(original)) + atol

    def _screen_numbers(self, rulings: list[Ruling]) -> None:
        leaves = [leaf for ruling in rulings for leaf in ruling.leaves]
        original, other = _end_to_end(leaves)
        ends = np.cumsum([len(leaf.original) for leaf in leaves])
        ends = ends[np.cumsum([len(ruling.leaves) for ruling in rulings]) - 1]
        has_finite = np.logical_or.reduceat(np.isfinite(original), np.r_[0, ends[:-1]])
        for ruling, any_finite in zip(rulings, has_finite.tolist(), strict=True):
            if ruling.status is Status.EMPTY:
                ruling.status = Status.AGREES if any_finite else Status.NONFINITE
        places = np.flatnonzero(original != other)
        if not len(places):
            return
        gap, plain = self.gaps(leaves, places)
        with np.errstate(over="ignore"):
            ratio = gap / plain
        owners = np.searchsorted(ends, places, side="right")
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        most = np.repeat(np.maximum.reduceat(ratio, starts), np.diff(starts, append=len(ratio)))
        at = np.flatnonzero(ratio == most)
        at = at[np.searchsorted(at, starts)]
        columns = (column[at].tolist() for column in (owners, gap, plain))
        for owner, largest, allowed in zip(*columns, strict=True):
            ruling = rulings[owner]
            ruling.gap, ruling.allowed = largest, allowed
            if largest > allowed:
                ruling.status, ruling.has_gaps = Status.SUSPECT, True

    def _probe(self, rulings: list[Ruling]) -> None:
        doubts = [Doubt(ruling, self.outputs, self.limit) for ruling in rulings]
        for look in range(_CHEAP_LOOKS):
            self.look_at(doubts, look)
        doubts = [doubt for doubt in doubts if doubt.is_open]
        start, most = 0, 1
        while chunk := doubts[start : start + most]:
            for look in range(_CHEAP_LOOKS, len(LOOKS)):
                self.look_at(chunk, look)
            if any(doubt.ruling.status is Status.DIFFERS for doubt in chunk):
                return
            start, most = start + most, min(4 * most, 32)

    def look_at(self, doubts: Sequence[Doubt], look: int) -> None:
        """Observe the original and, where that leaves doubt, the port. The last look decides."""
        # Steps and scatter do not bear on a difference of shape or exact values.
        doubts = [d for d in doubts if d.is_open and (d.ruling.has_gaps or look != NARROW)]
        seen = self.observe([doubt.case for doubt in doubts], LOOKS[look]) if doubts else []
        for doubt, tracks in zip(doubts, seen, strict=True):
            doubt.original.tracks |= tracks
            doubt.review(look, with_port=False)
        doubts = [doubt for doubt in doubts if doubt.is_open]
        if not look or not doubts:
            return
        lines = [
            line
            for line in LOOKS[look]
            if use_of(line.name) in OF_THE_PORT
            or any(line.name not in doubt.original.tracks for doubt in doubts)
        ]
        seen = self._observe_port([doubt.case for doubt in doubts], lines)
        for doubt, tracks in zip(doubts, seen, strict=True):
            doubt.port.tracks |= tracks
            doubt.review(look, with_port=True)


def _end_to_end(leaves: Sequence[Leaf]) -> tuple[Array, Array]:
    if len(leaves) == 1:
        return leaves[0].original, leaves[0].other
    _, _, _, originals, others = zip(*leaves, strict=True)
    return np.concatenate(originals), np.concatenate(others)


def _elements(ruling: Ruling) -> int:
    outputs = sum(len(leaf.original) for leaf in ruling.leaves)
    return count_elements(ruling.trial.case.values) + outputs
