"""Which searches are worth running on one side, given what has been reached, and in what order."""

import enum
import functools
import itertools
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyml.parity.core.coverage import BranchTrace, Need, slots
from pyml.parity.core.model import Sample
from pyml.parity.core.values import count_elements, flatten
from pyml.parity.engine.coverage.branch_map import RARE, BranchMap, TracedCase, cost
from pyml.parity.inputs.steer import searches
from pyml.parity.inputs.steer.batches import Search
from pyml.parity.inputs.steer.gaps import gap

_MANY = 100  # cases, none of which moved a residual: then no knob will
_ATTEMPTS = 5
_VARIED = 0.75  # of the usual number of different values, below which a case is degenerate
_LOOKED_AT = 200  # elements of an array
_DEAR = 20  # the cost of a case from which a search is slow
_MOST_COMBINED = 6  # slots


class Stage(enum.IntEnum):
    REACH = 0
    REACH_AGAIN = 1
    SPREAD = 2
    BOUNDARY = 3
    COMBINE = 4
    PERSIST = 5


class Task(NamedTuple):
    stage: Stage
    slot: int
    attempt: int
    start: TracedCase
    search: Callable[[searches.Start], Search[list[Sample]]]


class Plan:
    """Each task is offered until it is `done`."""

    def __init__(self, branch_map: BranchMap, can_edit: Callable[[TracedCase], bool]) -> None:
        self.branch_map = branch_map
        self._can_edit = can_edit
        self._checked: set[int] = set()  # slots that varied cases have taken
        self._attempts: dict[tuple[object, int], int] = {}

    def done(self, task: Task) -> None:
        self._attempts[_kind(task.stage), task.slot] = task.attempt + 1

    def tasks(self, stage: Stage) -> Iterator[Task]:
        if stage is Stage.BOUNDARY:
            return self._boundaries()
        if stage is Stage.COMBINE:
            return self._combinations()
        return self._spreads() if stage is Stage.SPREAD else self._goals(stage)

    def _branches(self) -> Iterator[tuple[int, tuple[Need, ...]]]:
        """Slots whose test has been met, with what each needs. A plain block follows its test."""
        branch_map = self.branch_map
        for number, site in enumerate(branch_map.sites):
            for slot in (
                slots(number, site) if any(site.needs) or number in branch_map.cases_at else ()
            ):
                needs = site.needs[slot % 2]
                if len(needs) < 2 and all(need.how == "some" for need in needs):
                    needs = () if needs or site.kind == "block" else (Need(slot),)
                if needs and needs[0].slot // 2 in branch_map.cases_at:
                    yield slot, needs

    def _goals(self, stage: Stage) -> Iterator[Task]:
        for slot, needs in self._branches():
            attempt = self._attempts.get((Stage.REACH, slot), 0)
            due = (Stage.REACH, Stage.REACH_AGAIN)[attempt] if attempt < 2 else Stage.PERSIST
            if due is not stage or attempt >= _ATTEMPTS:
                continue
            if slot in self.branch_map.reached:
                if attempt == 0 and (start := self._start_for_variety(slot)):
                    yield Task(stage, slot, 0, start, functools.partial(searches.into, needs=needs))
                continue
            cases_at = self._visitors(needs[0].slot)
            gaps = [gap(traced.trace, needs[0]) or () for traced in cases_at]
            is_flat = len(needs) == 1 and len(set(gaps)) < 2
            if cases_at and not (is_flat and (len(cases_at) >= _MANY or attempt > 1)):
                nearest = sorted(range(len(gaps)), key=gaps.__getitem__)
                start = _start([cases_at[place] for place in nearest], cases_at, attempt)
                if attempt % 2:
                    needs = tuple(Need(n.slot, "total") if n.how == "every" else n for n in needs)
                search = functools.partial(searches.into, needs=needs)
                yield Task(stage, slot, attempt, start, search)

    def _start_for_variety(self, slot: int) -> TracedCase | None:
        """If only zeros, ties and the like took a branch, which would hide most of its faults."""
        if slot in self._checked:
            return None
        cases_at = self.branch_map.cases_at.get(slot // 2, [])
        inside = [traced for traced in cases_at if slot in traced.trace.visits]
        outside = [v for v in cases_at[:20] if slot not in v.trace.visits and self._can_edit(v)]
        if outside and 4 * len(inside) < len(cases_at):
            start = _ordinary(outside)
            enough = _VARIED * _variety(start)
            if all(_variety(traced) < enough for traced in inside):
                return start
        self._checked.add(slot)
        return None

    def _spreads(self) -> Iterator[Task]:
        # The innermost first, since its cases take the branches around it too.
        for slot, needs in reversed(list(self._branches())):
            is_rare = slot in self.branch_map.reached and self.branch_map.unrelated[slot] < RARE
            if is_rare and (Stage.SPREAD, slot) not in self._attempts:
                inside = [v for v in self._visitors(slot) if slot in v.trace.visits]
                search = functools.partial(searches.within, slot=slot, needs=needs)
                for start in inside[-1:]:
                    yield Task(Stage.SPREAD, slot, 0, start, search)

    def _combinations(self) -> Iterator[Task]:
        """A rare branch and then an uncommon one, since what the first did may show only there."""
        branch_map = self.branch_map
        common = max(branch_map.generated.values(), default=0) / 10
        uncommon = [
            (slot, needs)
            for slot, needs in self._branches()
            if slot in branch_map.reached and branch_map.generated[slot] < common
        ]
        rare = [branch for branch in uncommon if branch_map.generated[branch[0]] < RARE]
        pairs = itertools.product(rare[-_MOST_COMBINED:], uncommon[-_MOST_COMBINED:])
        for (first, kept), (second, needs) in pairs:
            both = 2 * len(branch_map.sites) * first + second
            if first // 2 == second // 2 or (Stage.COMBINE, both) in self._attempts:
                continue
            inside = [v for v in self._visitors(needs[0].slot) if first in v.trace.visits]
            starts = [v for v in inside if _comes_after(v.trace, first, needs[0].slot)]
            if starts and not any(second in v.trace.visits for v in inside):
                search = functools.partial(searches.into, needs=(*kept, *needs))
                yield Task(Stage.COMBINE, both, 0, _ordinary(starts), search)

    def _boundaries(self) -> Iterator[Task]:
        for number in sorted(self.branch_map.cases_at):
            slot, site = 2 * number, self.branch_map.sites[number]
            attempt = self._attempts.get((Stage.BOUNDARY, slot), 0)
            if site.kind != "comparison" or attempt > 2:
                continue
            cases_at, rare = self._visitors(slot), self._rare_beyond(number)
            attempt = attempt if attempt or _lacks_boundary(cases_at, slot) else 1
            if attempt == 0:
                search = functools.partial(searches.along, slot=slot)
                yield Task(Stage.BOUNDARY, slot, 0, _ordinary(cases_at), search)
            elif attempt <= len(rare):
                search = functools.partial(searches.along, slot=slot, beyond=rare[-attempt])
                if inside := [v for v in cases_at if rare[-attempt] in v.trace.visits]:
                    yield Task(Stage.BOUNDARY, slot, attempt, _ordinary(inside), search)

    def _rare_beyond(self, number: int) -> list[int]:
        """The slots that few cases took, of the later tests in the same condition."""
        branch_map, site = self.branch_map, self.branch_map.sites[number]
        later = itertools.takewhile(
            lambda other: (
                branch_map.sites[other].kind != "block" and branch_map.sites[other][:2] == site[:2]
            ),
            range(number + 1, len(branch_map.sites)),
        )
        return [
            slot
            for other in later
            for slot in (2 * other, 2 * other + 1)
            if slot in branch_map.reached and branch_map.generated[slot] < RARE
        ]

    def _visitors(self, slot: int) -> list[TracedCase]:
        return list(filter(self._can_edit, self.branch_map.cases_at.get(slot // 2, ())))


def _kind(stage: Stage) -> Stage:
    return stage if stage in (Stage.SPREAD, Stage.BOUNDARY, Stage.COMBINE) else Stage.REACH


def _comes_after(trace: BranchTrace, first: int, second: int) -> bool:
    """Whether the test of the second slot is first met after the first slot."""
    return next(s for s in trace.visits if s == first or s // 2 == second // 2) == first


def _size(traced: TracedCase) -> int:
    return count_elements(traced.case.values)


def _ordinary(cases_at: Sequence[TracedCase]) -> TracedCase:
    """A small case with few repeated values: one of the run's first, or one just steered."""
    some = [*cases_at[:6], *(v for v in cases_at[6:][-2:] if v.origin != "generated")]
    shares = [_variety(traced) / max(_size(traced), 1) for traced in some]
    varied = [v for v, share in zip(some, shares, strict=True) if share >= _VARIED * max(shares)]
    return min(varied, key=_size)


def _variety(traced: TracedCase) -> int:
    """How many different numbers a case holds."""
    arrays = flatten(traced.case.values).arrays
    return len({number for array in arrays for number in array.ravel()[:_LOOKED_AT].tolist()})


def _start(
    nearest: Sequence[TracedCase], cases_at: Sequence[TracedCase], attempt: int
) -> TracedCase:
    """The nearest case may be a dead end, such as all zeros, so later attempts start elsewhere."""
    if attempt == 0:
        return next((v for v in nearest if cost(v.case, v.trace) < _DEAR), nearest[0])
    if attempt == 1:
        return _ordinary(cases_at)
    if attempt == 2:
        return min(nearest[1:] or nearest, key=_size)
    if attempt == 3 and cost(nearest[0].case, nearest[0].trace) >= _DEAR:
        return nearest[0]
    return nearest[len(nearest) * (attempt - 2) // _ATTEMPTS]


def _lacks_boundary(cases_at: Sequence[TracedCase], slot: int) -> bool:
    """Whether a residual varies, and has not been both 0 and as near to 0 as it can be."""
    found = [(gap(v.trace, Need(slot, "boundary")), v.origin) for v in cases_at]
    seen = [(g.distance, origin) for g, origin in found if g and math.isfinite(g.distance)]
    distances = [distance for distance, _ in seen if distance]
    if len({distance for distance, _ in seen}) < 2:
        return False
    zeros = sum(RARE if origin == "steered" else 1 for distance, origin in seen if not distance)
    is_whole = all(distance % 1 == 0 for distance in distances)
    near = 1 if is_whole else 1e-5 * statistics.median(distances)
    return zeros < RARE or min(distances) > near
