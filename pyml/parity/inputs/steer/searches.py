"""The three searches of steering: `into` a branch, `within` it, and `along` its boundary.

Each starts from one case and returns samples on which the sides are worth comparing. A search is a
generator (batches.py) that turns *knobs*, the numbers of a sample (knobs.py). A *slot* is one
outcome of a test, and a `Need` asks that a call take it.
"""

import math
import string
from dataclasses import dataclass

import numpy as np

from pyml.parity.core.coverage import BranchTrace, Need
from pyml.parity.core.model import Sample
from pyml.parity.inputs.mutate import Domain, edited
from pyml.parity.inputs.steer.batches import Search, together
from pyml.parity.inputs.steer.climb import Climber, ClimbPoint, Goal, on_path
from pyml.parity.inputs.steer.gaps import gap, meets
from pyml.parity.inputs.steer.knobs import Knobs
from pyml.parity.inputs.steer.steps import with_bits

_TURNS_OF_A_CLIMB = 24
_RESTARTS = 12
_BOUNDARY_TURNS = 6
# How far to step off a threshold, as a share of a knob's value. It is far more than rounding, and
# less than any mistake in the threshold's digits that matters.
_BESIDE = 1e-7
_VARIATIONS = 12  # samples that are sought within a rare branch
_PLAIN_BITS = 8  # significant bits of the numbers from which a boundary is sought
_SEPARATORS = f" {string.punctuation}".encode()


@dataclass(frozen=True)
class SearchStart:
    """The sample that a search starts from, with its domain and the branches that it took."""

    domain: Domain
    sample: Sample
    trace: BranchTrace
    rng: np.random.Generator

    def climber(
        self, point: ClimbPoint | None = None
    ) -> tuple[Climber, ClimbPoint, tuple[int, ...]]:
        """Returns a climber from this point or the start, its first point, and its knobs."""
        sample, trace = (point.sample, point.trace) if point else (self.sample, self.trace)
        knobs = Knobs(self.domain, sample, self.rng)
        return (
            Climber(knobs, self.rng),
            ClimbPoint(knobs.start, sample, trace),
            (*range(len(knobs)),),
        )


def into(start: SearchStart, needs: tuple[Need, ...]) -> Search[list[Sample]]:
    """Returns one sample that meets all the needs, with room to spare; none if the search fails."""
    point = None
    for place, need in enumerate(needs):
        for _ in range(_RESTARTS):
            climber, first, free = start.climber(point)
            goal = Goal(need, needs[:place], free)
            point = yield from climber.climb(first, goal, _TURNS_OF_A_CLIMB, jumps=True)
            if meets(point.trace, need):
                break
            if not climber.knobs.is_outdated(point.at):
                stuck, point = point, (yield from _with_more_text(start.domain, point, goal))
                if point is stuck:
                    break
        if point is None or not meets(point.trace, need):
            return []
    assert point is not None
    # The climb ends just inside the branch. Look on both sides of it for a point further in.
    moved = np.flatnonzero((point.at != first.at) & ~climber.knobs.is_size)[:2].tolist()
    near = [at for power in range(-9, -1) for at in climber.nudged(point, moved, 10.0**power)]
    inside = [
        other
        for other in (yield from climber.visit([*near, *(2 * point.at - at for at in near)]))
        if other and all(meets(other.trace, need) for need in needs)
    ]
    return [max([point, *inside], key=lambda other: gap(other.trace, need) or ()).sample]


def _with_more_text(domain: Domain, point: ClimbPoint, goal: Goal) -> Search[ClimbPoint]:
    """Returns the best of the point and of those whose text has one more field.

    A field is a separator and a character, added at either end: "a" becomes "a,a". No single knob
    could make that change.
    """
    sample, longer = point.sample, []
    for name, size in sample.sizes.items():
        for places, mark in (([*range(size), 0, 0], size), ([0, 0, *range(size)], 1)):
            grown = domain.resized(sample, {name: places}) if size else None
            for number, limits in enumerate(domain.limits(grown) if grown else ()):
                if grown and limits.is_text and grown.arrays[number].size == size + 2:
                    longer += [edited(domain, grown, [(number, mark, c)]) for c in _SEPARATORS]
    samples = [admitted for other in longer if (admitted := domain.admitted(other))]
    traces = (yield samples) if samples else []
    others = [
        ClimbPoint(point.at, s, trace) for s, trace in zip(samples, traces, strict=True) if trace
    ]
    return min([point, *on_path(others, goal)], key=lambda other: gap(other.trace, goal.need) or ())


def within(start: SearchStart, slot: int, needs: tuple[Need, ...]) -> Search[list[Sample]]:
    """Returns more samples that take the same rare branch, as one alone may hide a fault."""
    climber, point, free = start.climber()
    knobs, rng = climber.knobs, start.rng
    # Moves of a whole array mostly flatten it against its limits.
    shares = np.linspace(0.3, 1, _VARIATIONS)[:, None] * (knobs.is_element + 0.1 * knobs.is_size)
    jumps = (knobs.jumped(point.at, chosen) for chosen in rng.random(shares.shape) < shares)
    goal = Goal(needs[-1], needs, free)
    moved = yield from climber.visit(jumps)
    points = yield from together([climber.repaired(other, point.trace, goal) for other in moved])
    found = [other.sample for other in points if other and slot in other.trace.visits]
    if len(found) < _VARIATIONS / 2:
        singles = (knobs.jumped(point.at, chosen) for chosen in np.eye(len(free), dtype=bool))
        points = yield from climber.visit([*singles, *climber.nudged(point, free, 1e-3)])
        found += [other.sample for other in points if other and slot in other.trace.visits]
    redrawn = [s for _ in range(3) if (s := start.domain.redrawn(start.sample.sizes, rng))]
    traces = (yield redrawn) if redrawn else []
    fitting = [
        s for s, trace in zip(redrawn, traces, strict=True) if trace and slot in trace.visits
    ]
    return fitting + found[:_VARIATIONS]


def along(start: SearchStart, slot: int, beyond: int | None = None) -> Search[list[Sample]]:
    """Returns samples on the boundary of a comparison, and just to each side of it.

    A boundary may matter only where a later test passes too. If `beyond` is that test's slot, the
    samples take it.
    """
    climber, point, free = start.climber()
    knobs, need = climber.knobs, Need(slot, "boundary")
    first = yield from _with_few_bits(climber, point, need)
    point = yield from climber.climb(first, Goal(need, (), free, depth=1), _BOUNDARY_TURNS)
    moved = np.flatnonzero(point.at != first.at)[:2].tolist() or free[:4]
    if others := tuple(knob for knob in free if _is_short(point.at[knob])):
        # A knob that needs many digits is on the boundary only by rounding. Another may be exact.
        again = (
            (yield from _with_few_bits(climber, point, need)) if len(others) < len(free) else point
        )
        again = yield from climber.climb(again, Goal(need, (), others, depth=1), _BOUNDARY_TURNS)
        if meets(again.trace, need) and all(map(_is_short, again.at)):
            point = again
    near = climber.nudged(point, moved, _BESIDE)
    beside = yield from climber.visit([*near, *(2 * point.at - at for at in near)])
    is_on = meets(point.trace, need) or knobs.whole[list(moved)].all()
    points = [point] * bool(is_on) + beside
    if beyond is not None:
        goal = Goal(Need(beyond), (Need(beyond),), tuple(k for k in free if k not in moved))
        points = yield from together([climber.repaired(p, start.trace, goal) for p in points])
    return [other.sample for other in points if other]


def _with_few_bits(climber: Climber, point: ClimbPoint, need: Need) -> Search[ClimbPoint]:
    """Returns the point rounded to few bits, if it then still comes to the test; else as it is.

    Sums and products of such numbers are exact, so both sides agree on where the boundary is.
    """
    rounded = with_bits(point.at, _PLAIN_BITS)
    (plain,) = yield from climber.visit([np.where(climber.knobs.whole, point.at, rounded)])
    return plain if plain and gap(plain.trace, need) else point


def _is_short(number: float) -> bool:
    """Returns whether a number has at most 24 significant bits, or 7 significant digits."""
    return math.frexp(number)[0] * 2**24 % 1 == 0 or float(f"{number:.7g}") == number
