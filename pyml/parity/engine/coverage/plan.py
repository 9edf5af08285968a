"""Which searches steering should run on one side, given what has been reached, and in what order.

`STAGES` lists the kinds of search. A *site* is a test or a block, and a *slot* is one way in which
it can go: `slot // 2` is its site (see core/coverage.py). A *residual* is the left side of a
comparison minus its right side. A *need* is a slot that a case must take on the way to a branch.
"""

import functools
import itertools
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyml.parity.core.coverage import BranchTrace, Need, slots
from pyml.parity.core.model import Sample
from pyml.parity.core.values import count_elements, flatten
from pyml.parity.engine.coverage.branch_map import RARE, BranchMap, Provenance, TracedCase, cost
from pyml.parity.inputs.steer import searches
from pyml.parity.inputs.steer.batches import Search
from pyml.parity.inputs.steer.gaps import gap

_CASES_TO_CALL_CONSTANT = 100  # a residual that was the same in so many cases cannot be moved
_ATTEMPTS_AT_A_BRANCH = 5
_ATTEMPTS_AT_A_BOUNDARY = 3
_LEAST_VARIETY = 0.75  # share of the usual number of different values; below it a case is too plain
_ELEMENTS_FOR_VARIETY = 200  # how many of each array are looked at
_COSTLY_CASE = 20  # the cost of a case from which a search is slow
_MOST_COMBINED_SLOTS = 6


class Task(NamedTuple):
    """One search to run, and the case that it starts from."""

    goal: tuple[str, int]  # what is wanted, and at which slot; a pair of slots is one number
    attempt: int  # how many searches have had this goal before
    start: TracedCase
    search: Callable[[searches.SearchStart], Search[list[Sample]]]


class SteeringPlan:
    """The searches that are still worth running on one side. Each is offered until it is `done`."""

    def __init__(self, branch_map: BranchMap, can_edit: Callable[[TracedCase], bool]) -> None:
        self.branch_map = branch_map
        self._can_edit = can_edit
        self._varied_enough: set[int] = set()  # slots that need no search for less plain cases
        self._attempts: dict[tuple[str, int], int] = {}  # for each goal

    def done(self, task: Task) -> None:
        """Notes that a task has been run, so that the next for its goal is another attempt."""
        self._attempts[task.goal] = task.attempt + 1

    def first_attempts(self) -> Iterator[Task]:
        """Yields a search into each branch that no case has taken, or only very plain ones."""
        for slot, needs in self._branches():
            goal = "reach", slot
            if goal in self._attempts:
                continue
            if slot in self.branch_map.reached:
                start = self._start_for_variety(slot)
            else:
                start = self._start_for_missed(needs, attempt=0)
            if start:
                yield Task(goal, 0, start, functools.partial(searches.into, needs=needs))

    def retries(self) -> Iterator[Task]:
        """Yields another search, from another case, into each branch that is still missed."""
        for slot, needs in self._branches():
            goal = "reach", slot
            attempt = self._attempts.get(goal, 0)
            if slot in self.branch_map.reached or not 0 < attempt < _ATTEMPTS_AT_A_BRANCH:
                continue
            start = self._start_for_missed(needs, attempt)
            if attempt % 2:  # every other attempt moves all the elements of a mask at once
                needs = tuple(Need(n.slot, "total") if n.how == "every" else n for n in needs)
            if start:
                yield Task(goal, attempt, start, functools.partial(searches.into, needs=needs))

    def within_rare_branches(self) -> Iterator[Task]:
        """Yields a search for more cases inside each branch that few unrelated cases have taken."""
        # The innermost first, since its cases take the branches around it too.
        for slot, needs in reversed(list(self._branches())):
            goal = "spread", slot
            is_rare = slot in self.branch_map.reached and self.branch_map.unrelated[slot] < RARE
            if not is_rare or goal in self._attempts:
                continue
            if inside := _taking(slot, self._editable_at(slot)):
                search = functools.partial(searches.within, slot=slot, needs=needs)
                yield Task(goal, 0, inside[-1], search)

    def along_boundaries(self) -> Iterator[Task]:
        """Yields a search for cases on and beside the threshold of each comparison.

        In `a > 6 && b`, that threshold matters only where `b` holds. So later attempts also keep
        to a rare outcome of the tests that follow in the same condition.
        """
        for number in sorted(self.branch_map.cases_at):
            slot, site = 2 * number, self.branch_map.sites[number]
            goal = "boundary", slot
            attempt = self._attempts.get(goal, 0)
            if site.kind != "comparison" or attempt >= _ATTEMPTS_AT_A_BOUNDARY:
                continue
            cases, rare = self._editable_at(slot), self._rare_slots_after(number)
            attempt = attempt if attempt or _lacks_boundary(cases, slot) else 1
            if attempt == 0:
                yield Task(goal, 0, _ordinary(cases), functools.partial(searches.along, slot=slot))
            elif attempt <= len(rare) and (inside := _taking(rare[-attempt], cases)):
                search = functools.partial(searches.along, slot=slot, beyond=rare[-attempt])
                yield Task(goal, attempt, _ordinary(inside), search)

    def into_pairs_of_branches(self) -> Iterator[Task]:
        """Yields searches for a case that takes a rare branch and then an uncommon one.

        What the first did wrong may show only in the second.
        """
        branch_map = self.branch_map
        common = max(branch_map.generated.values(), default=0) / 10
        uncommon = [
            (slot, needs)
            for slot, needs in self._branches()
            if slot in branch_map.reached and branch_map.generated[slot] < common
        ]
        rare = [branch for branch in uncommon if branch_map.generated[branch[0]] < RARE]
        pairs = itertools.product(rare[-_MOST_COMBINED_SLOTS:], uncommon[-_MOST_COMBINED_SLOTS:])
        for (first, kept), (second, needs) in pairs:
            goal = "pair", 2 * len(branch_map.sites) * first + second
            if first // 2 == second // 2 or goal in self._attempts:
                continue
            inside = _taking(first, self._editable_at(needs[0].slot))
            starts = [case for case in inside if _comes_after(case.trace, first, needs[0].slot)]
            if starts and not _taking(second, inside):
                search = functools.partial(searches.into, needs=(*kept, *needs))
                yield Task(goal, 0, _ordinary(starts), search)

    def _branches(self) -> Iterator[tuple[int, tuple[Need, ...]]]:
        """Yields each slot whose test some case has come to, with what is needed to take it.

        A block that follows from one plain test is left out, since that test's slot stands for it.
        """
        visited_sites = self.branch_map.cases_at
        for number, site in enumerate(self.branch_map.sites):
            if not (any(site.needs) or number in visited_sites):
                continue
            for slot in slots(number, site):
                needs = site.needs[slot % 2]
                if len(needs) < 2 and all(need.how == "some" for need in needs):
                    needs = () if needs or site.kind == "block" else (Need(slot),)
                if needs and needs[0].slot // 2 in visited_sites:
                    yield slot, needs

    def _start_for_missed(self, needs: Sequence[Need], attempt: int) -> TracedCase | None:
        """Returns the case to start from; None if the branch seems to have no distance to follow.

        The nearest case may be a dead end, such as all zeros, so each attempt starts elsewhere.
        """
        cases = self._editable_at(needs[0].slot)
        gaps = [gap(case.trace, needs[0]) or () for case in cases]
        is_constant = len(needs) == 1 and len(set(gaps)) < 2
        if not cases or (is_constant and (len(cases) >= _CASES_TO_CALL_CONSTANT or attempt > 1)):
            return None
        nearest = [cases[place] for place in sorted(range(len(gaps)), key=gaps.__getitem__)]
        if attempt == 0:
            return next(itertools.filterfalse(_is_costly, nearest), nearest[0])
        if attempt == 1:
            return _ordinary(cases)
        if attempt == 2:
            return min(nearest[1:] or nearest, key=_size)
        if attempt == 3 and _is_costly(nearest[0]):  # the first attempt passed it over
            return nearest[0]
        return nearest[len(nearest) * (attempt - 2) // _ATTEMPTS_AT_A_BRANCH]

    def _start_for_variety(self, slot: int) -> TracedCase | None:
        """Returns an ordinary case to steer into a branch that only very plain cases have taken.

        If only all-zero inputs met `det(A) == 0`, most faults in that branch would not show.
        """
        if slot in self._varied_enough:
            return None
        cases = self.branch_map.cases_at.get(slot // 2, [])
        inside = _taking(slot, cases)
        outside = [c for c in cases[:20] if slot not in c.trace.visits and self._can_edit(c)]
        if outside and 4 * len(inside) < len(cases):
            start = _ordinary(outside)
            enough = _LEAST_VARIETY * _variety(start)
            if all(_variety(case) < enough for case in inside):
                return start
        self._varied_enough.add(slot)
        return None

    def _rare_slots_after(self, number: int) -> list[int]:
        """Returns the slots that few cases took, among the later tests of a site's condition."""
        branch_map, site = self.branch_map, self.branch_map.sites[number]
        found = []
        for later in range(number + 1, len(branch_map.sites)):
            other = branch_map.sites[later]
            if other.kind == "block" or (other.file, other.function) != (site.file, site.function):
                break
            reached = (slot for slot in slots(later, other) if slot in branch_map.reached)
            found += [slot for slot in reached if branch_map.generated[slot] < RARE]
        return found

    def _editable_at(self, slot: int) -> list[TracedCase]:
        """Returns the cases that came to a slot's test, either way, and that can be edited."""
        return list(filter(self._can_edit, self.branch_map.cases_at.get(slot // 2, ())))


class Stage(NamedTuple):
    """A kind of search. Steering always runs the first stage that has a task and budget left."""

    name: str
    example: str  # a wrong port in benchmarks/rare_branches.py that may pass without this stage
    tasks: Callable[[SteeringPlan], Iterator[Task]]
    until: float  # the share of the whole budget at which it stops, so that the next get a turn
    seed: int  # which gives its searches random numbers of their own
    at_once: int = 8  # how many searches share each batch of calls
    origin: Provenance = "steered"  # how the cases that it finds are counted


STAGES = [
    Stage("reach a missed branch", "added table", SteeringPlan.first_attempts, until=0.55, seed=0),
    Stage(
        "spread within a rare branch",
        "header bytes",
        SteeringPlan.within_rare_branches,
        until=0.8,
        seed=2,
        at_once=2,
        origin="spread",
    ),
    Stage("land on a threshold", "strict bound", SteeringPlan.along_boundaries, until=0.9, seed=3),
    Stage(
        "combine two branches", "two flags", SteeringPlan.into_pairs_of_branches, until=0.95, seed=4
    ),
    Stage("retry from other cases", "every element", SteeringPlan.retries, until=1.0, seed=5),
]


def _taking(slot: int, cases: Sequence[TracedCase]) -> list[TracedCase]:
    """Returns those of the cases that took a slot."""
    return [case for case in cases if slot in case.trace.visits]


def _comes_after(trace: BranchTrace, first: int, second: int) -> bool:
    """Returns whether a call took the first slot before it ever came to the second slot's test."""
    return next(s for s in trace.visits if s == first or s // 2 == second // 2) == first


def _size(traced: TracedCase) -> int:
    return count_elements(traced.case.values)


def _is_costly(traced: TracedCase) -> bool:
    return cost(traced.case, traced.trace) >= _COSTLY_CASE


def _ordinary(cases: Sequence[TracedCase]) -> TracedCase:
    """Returns a small case with few repeated values: one of the first, or one just steered."""
    some = [*cases[:6], *(case for case in cases[6:][-2:] if case.origin != "generated")]
    shares = [_variety(case) / max(_size(case), 1) for case in some]
    enough = _LEAST_VARIETY * max(shares)
    return min((c for c, share in zip(some, shares, strict=True) if share >= enough), key=_size)


def _variety(traced: TracedCase) -> int:
    """Returns how many different numbers a case holds."""
    starts = (array.ravel()[:_ELEMENTS_FOR_VARIETY] for array in flatten(traced.case.values).arrays)
    return len({number for start in starts for number in start.tolist()})


def _lacks_boundary(cases: Sequence[TracedCase], slot: int) -> bool:
    """Returns whether a comparison has yet to be tried both on its threshold and just beside it.

    One steered case on the threshold is enough, but it takes several that got there by chance.
    A residual that never changes has no threshold to find.
    """
    found = [(gap(case.trace, Need(slot, "boundary")), case.origin) for case in cases]
    seen = [(g.distance, origin) for g, origin in found if g and math.isfinite(g.distance)]
    distances = [distance for distance, _ in seen if distance]
    if len({distance for distance, _ in seen}) < 2:
        return False
    zeros = sum(RARE if origin == "steered" else 1 for distance, origin in seen if not distance)
    moves_in_units = all(distance % 1 == 0 for distance in distances)
    beside = 1 if moves_in_units else 1e-5 * statistics.median(distances)
    return zeros < RARE or min(distances) > beside
