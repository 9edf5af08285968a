"""What steering looks for. Each search starts from a case and gives samples worth comparing."""

import math
import string
from dataclasses import dataclass

import numpy as np

from pyml.parity.core.coverage import BranchTrace, Need
from pyml.parity.core.model import Sample
from pyml.parity.inputs.mutate import Domain, edited
from pyml.parity.inputs.steer.batches import Search, together
from pyml.parity.inputs.steer.climb import Aim, Climber, Point, on_path
from pyml.parity.inputs.steer.gaps import gap, meets
from pyml.parity.inputs.steer.knobs import Knobs
from pyml.parity.inputs.steer.steps import with_bits

_TURNS = 24
_RESTARTS = 12
_BOUNDARY_TURNS = 6
_BESIDE = 1e-7  # far past rounding, and within any slip in a threshold's digits that matters
_VARIATIONS = 12
_PLAIN_BITS = 8
_SEPARATORS = f" {string.punctuation}".encode()


@dataclass(frozen=True)
class Start:
    domain: Domain
    sample: Sample
    trace: BranchTrace
    rng: np.random.Generator

    def climber(self, point: Point | None = None) -> tuple[Climber, Point, tuple[int, ...]]:
        """With its first point, and all its knobs."""
        sample, trace = (point.sample, point.trace) if point else (self.sample, self.trace)
        knobs = Knobs(self.domain, sample, self.rng)
        return Climber(knobs, self.rng), Point(knobs.start, sample, trace), (*range(len(knobs)),)


def into(start: Start, needs: tuple[Need, ...]) -> Search[list[Sample]]:
    """A sample that meets all the needs, with room to spare."""
    point = None
    for place, need in enumerate(needs):
        for _ in range(_RESTARTS):
            climber, first, free = start.climber(point)
            aim = Aim(need, needs[:place], free)
            point = yield from climber.climb(first, aim, _TURNS, jumps=True)
            if meets(point.trace, need):
                break
            if not climber.knobs.is_outdated(point.at):
                stuck, point = point, (yield from _with_more_text(start.domain, point, aim))
                if point is stuck:
                    break
        if point is None or not meets(point.trace, need):
            return []
    assert point is not None
    moved = np.flatnonzero((point.at != first.at) & ~climber.knobs.is_size)[:2].tolist()
    near = [at for power in range(-9, -1) for at in climber.nudged(point, moved, 10.0**power)]
    inside = [
        other
        for other in (yield from climber.visit([*near, *(2 * point.at - at for at in near)]))
        if other and all(meets(other.trace, need) for need in needs)
    ]
    return [max([point, *inside], key=lambda other: gap(other.trace, need) or ()).sample]


def _with_more_text(domain: Domain, point: Point, aim: Aim) -> Search[Point]:
    """The best of the point and those whose text has one more field, which no knob would add."""
    sample, longer = point.sample, []
    for name, size in sample.sizes.items():
        for places, mark in (([*range(size), 0, 0], size), ([0, 0, *range(size)], 1)):
            grown = domain.resized(sample, {name: places}) if size else None
            for number, limits in enumerate(domain.limits(grown) if grown else ()):
                if grown and limits.is_text and grown.arrays[number].size == size + 2:
                    longer += [edited(domain, grown, [(number, mark, c)]) for c in _SEPARATORS]
    samples = [admitted for other in longer if (admitted := domain.admitted(other))]
    traces = (yield samples) if samples else []
    others = [Point(point.at, s, trace) for s, trace in zip(samples, traces, strict=True) if trace]
    return min([point, *on_path(others, aim)], key=lambda other: gap(other.trace, aim.need) or ())


def within(start: Start, slot: int, needs: tuple[Need, ...]) -> Search[list[Sample]]:
    """Other samples that take the same rare branch, since one may hide what is wrong there."""
    climber, point, free = start.climber()
    knobs, rng = climber.knobs, start.rng
    # Moves of a whole array mostly flatten it against its limits.
    shares = np.linspace(0.3, 1, _VARIATIONS)[:, None] * (knobs.is_element + 0.1 * knobs.is_size)
    jumps = (knobs.jumped(point.at, chosen) for chosen in rng.random(shares.shape) < shares)
    aim = Aim(needs[-1], needs, free)
    moved = yield from climber.visit(jumps)
    points = yield from together([climber.repaired(other, point.trace, aim) for other in moved])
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


def along(start: Start, slot: int, beyond: int | None = None) -> Search[list[Sample]]:
    """Samples on the boundary of a comparison, and just to each side of it.

    A boundary may matter only where a later test passes too, so they keep to the slot `beyond`.
    """
    climber, point, free = start.climber()
    knobs, need = climber.knobs, Need(slot, "boundary")
    first = yield from _plain(climber, point, need)
    point = yield from climber.climb(first, Aim(need, (), free, depth=1), _BOUNDARY_TURNS)
    moved = np.flatnonzero(point.at != first.at)[:2].tolist() or free[:4]
    if others := tuple(knob for knob in free if _is_short(point.at[knob])):
        # A knob that needs many digits is on the boundary only by rounding. Another may be exact.
        again = (yield from _plain(climber, point, need)) if len(others) < len(free) else point
        again = yield from climber.climb(again, Aim(need, (), others, depth=1), _BOUNDARY_TURNS)
        if meets(again.trace, need) and all(map(_is_short, again.at)):
            point = again
    near = climber.nudged(point, moved, _BESIDE)
    beside = yield from climber.visit([*near, *(2 * point.at - at for at in near)])
    is_on = meets(point.trace, need) or knobs.whole[list(moved)].all()
    points = [point] * bool(is_on) + beside
    if beyond is not None:
        aim = Aim(Need(beyond), (Need(beyond),), tuple(k for k in free if k not in moved))
        points = yield from together([climber.repaired(p, start.trace, aim) for p in points])
    return [other.sample for other in points if other]


def _plain(climber: Climber, point: Point, need: Need) -> Search[Point]:
    """Sums and products of numbers with few bits are exact, so both sides have one boundary."""
    rounded = with_bits(point.at, _PLAIN_BITS)
    (plain,) = yield from climber.visit([np.where(climber.knobs.whole, point.at, rounded)])
    return plain if plain and gap(plain.trace, need) else point


def _is_short(number: float) -> bool:
    return math.frexp(number)[0] * 2**24 % 1 == 0 or float(f"{number:.7g}") == number
