"""Changing a sample until a test in the code goes the other way, by Newton steps.

A *knob* is one number of the sample that may be turned (knobs.py). The *residual* of a comparison
is its left side minus its right side. A *probe* turns one knob a little, to measure the slope of
the residual. A point is *on the path* if its call still comes to the test.

A step may leave the path, because an earlier test now goes the other way. That test is then
*repaired* in the same manner with the other knobs, which is how several conditions come to hold at
once. Methods that return a `Search` are generators: see batches.py.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyml.parity.core.coverage import BranchTrace, Need
from pyml.parity.core.model import Sample
from pyml.parity.core.values import Array
from pyml.parity.inputs.steer.batches import Search, together
from pyml.parity.inputs.steer.gaps import Gap, gap, meets
from pyml.parity.inputs.steer.knobs import Knobs
from pyml.parity.inputs.steer.steps import Planes, Secant, Step, along_secants, curved

_REPAIR_DEPTH = 2  # how deep repairs may nest
_FINE_PROBE, _COARSE_PROBE = 1e-6, 0.05  # probes for a slope, as shares of a knob's value
_JUMPS_IN_A_TURN = 64
_SECANTS_FOLLOWED = 3  # in one step
_TESTS_REPAIRED = 4  # the most that may stand between a point and the path
_REPAIR_TURNS = 6
_REPAIR_KNOBS = 6


class ClimbPoint(NamedTuple):
    """A setting of the knobs, with its sample and the branches that its call took."""

    at: Array  # the value of each knob
    sample: Sample
    trace: BranchTrace


class Goal(NamedTuple):
    """What a climb is to bring about, and what it may change to do so."""

    need: Need
    kept: tuple[Need, ...]  # which are met, and must stay so
    free: tuple[int, ...]  # the knobs that may turn
    depth: int = _REPAIR_DEPTH  # how many more levels of repair are allowed


@dataclass
class _Climb:
    """What one turn of a climb leaves for the next."""

    planes: Planes
    active: tuple[int, ...]  # the knobs that had a slope
    stalls: int = 0  # turns in a row with no gain
    fine: float = _FINE_PROBE  # the size of the next probe
    repairs: bool = False  # whether slopes are to be had only by repairing the probes


class Climber:
    """Climbs with one set of knobs, and remembers every point that it has run."""

    def __init__(self, knobs: Knobs, rng: np.random.Generator) -> None:
        self.knobs = knobs
        self._rng = rng
        self._points: dict[bytes, ClimbPoint | None] = {}
        # For each probe so far: the knob that was turned, and the traces before and after.
        self._probes: list[tuple[int, BranchTrace, BranchTrace]] = []

    def visit(self, settings: Iterable[Array]) -> Search[list[ClimbPoint | None]]:
        """Returns the point at each setting, or None if it is invalid. New ones are run."""
        with np.errstate(all="ignore"):
            valid = list(map(self.knobs.valid, settings))
            new = {at.tobytes(): at for at in valid if at.tobytes() not in self._points}
            samples = {key: sample for key, at in new.items() if (sample := self.knobs.sample(at))}
        traces = (yield list(samples.values())) if samples else []
        self._points |= dict.fromkeys(new.keys() - self._points.keys())
        for (key, sample), trace in zip(samples.items(), traces, strict=True):
            self._points[key] = trace and ClimbPoint(new[key], sample, trace)
        return [self._points[at.tobytes()] for at in valid]

    def climb(
        self, point: ClimbPoint, goal: Goal, turns: int, jumps: bool = False
    ) -> Search[ClimbPoint]:
        """Returns the point nearest to the goal that is found in this many turns.

        After a turn with no gain it probes more widely, and after another it gives up. With `jumps`
        it tries far random moves before that, and also stops once a size or a whole array has
        changed, so that the caller can make new knobs.
        """
        state = _Climb(Planes(self.knobs), goal.free)
        while turns > 0 and state.stalls < (3 if jumps else 2) and _gap(point, goal).unmet:
            before = _gap(point, goal)
            if state.stalls < 2:
                best, gained = yield from self._turn(point, goal, state)
            else:
                found = yield from self.visit(self._jumps(point, goal))
                best = _best([point, *on_path(found, goal)], goal, before)
                gained, state.active = _gap(best, goal) < before, goal.free
            state.stalls = 0 if gained else state.stalls + 1
            # The next probe is shorter than this step, or it might jump over a narrow window.
            moved = np.abs(best.at - point.at) / np.maximum(np.abs(best.at), 1e-300)
            state.fine = (
                np.clip(0.01 * moved.max(initial=0), 1e-12, _FINE_PROBE) if gained else _FINE_PROBE
            )
            point = best
            if _gap(point, goal).mismatches == before.mismatches:
                turns -= 1
            else:  # the next mismatch is a new task
                state.active = goal.free
            if jumps and self.knobs.is_outdated(point.at):
                break
        return point

    def _turn(
        self, point: ClimbPoint, goal: Goal, state: _Climb
    ) -> Search[tuple[ClimbPoint, bool]]:
        """Probes and steps once, and returns the best point and whether it is a gain."""
        before = _gap(point, goal)
        if state.stalls:
            probes, secants = yield from self._probe(point, goal, _COARSE_PROBE, repairs=True)
            if goal.depth == _REPAIR_DEPTH:
                _, tangents = yield from self._probe(point, goal, state.fine, state.repairs)
                secants += curved(tangents, secants, before.residual)
        else:
            narrow = goal._replace(free=state.active)
            probes, secants = yield from self._probe(point, narrow, state.fine, state.repairs)
        state.repairs |= any(np.count_nonzero(secant.move) > 1 for secant in secants)
        state.active = tuple(dict.fromkeys(secant.knob for secant in secants)) or goal.free
        found = on_path(probes, goal)
        if secants and all(_gap(other, goal).unmet for other in found):
            steps = on_path((yield from self._step(point, goal, secants, state.planes)), goal)
            if steps and goal.need.how == "total":
                # A sum of many residuals has corners, out of which only a step for the worse leads.
                state.active = goal.free
                return _best(steps, goal, before), True
            found += steps
        best = _best([point, *found], goal, before)
        after = _gap(best, goal)
        return best, after[:2] < before[:2] or after.distance < 0.98 * before.distance

    def repaired(
        self, point: ClimbPoint | None, origin: BranchTrace, goal: Goal
    ) -> Search[ClimbPoint | None]:
        """Returns the point brought back onto the path to the goal's test; None if that fails.

        `origin` is the trace of a call that was on the path.
        """
        for _ in range(_TESTS_REPAIRED):
            if point is None or _is_on_path(point, goal):
                return point
            blocker = _blocker(point.trace, origin, goal)
            if blocker is None or not goal.depth:
                return None
            kept = tuple(need for need in goal.kept if meets(point.trace, need))
            # Of two texts, only the first mismatch shows which knob bears on it.
            is_plain = not _gap(point, goal._replace(need=blocker)).mismatches
            free = self._bearing_on(blocker, goal.free) if is_plain else goal.free
            inner = Goal(blocker, kept, free, goal.depth - 1)
            point = yield from self.climb(point, inner, _REPAIR_TURNS)
            if not meets(point.trace, blocker):
                return None
        return point if point and _is_on_path(point, goal) else None

    def nudged(self, point: ClimbPoint, knobs: Sequence[int], relative: float) -> list[Array]:
        """Returns one setting for each of these knobs, turned a little in a direction with room."""
        at, steps = point.at, self.knobs.steps(point.at, relative)
        signs = np.where(self._rng.random(len(at)) < 0.5, 1.0, -1.0)
        signs = np.where(at - steps < self.knobs.low, 1.0, signs)
        signs = np.where(at + steps > self.knobs.high, -1.0, signs)
        return list(at + np.diag(signs * steps)[list(knobs)])

    def _probe(
        self, point: ClimbPoint, goal: Goal, relative: float, repairs: bool
    ) -> Search[tuple[list[ClimbPoint | None], list[Secant]]]:
        """Returns the points with each free knob nudged, and the secants that they show.

        Probes that leave the path are repaired if `repairs` is set, or if no other shows a slope.
        """
        found = yield from self.visit(self.nudged(point, goal.free, relative))
        self._probes += [
            (k, point.trace, p.trace) for k, p in zip(goal.free, found, strict=True) if p
        ]
        secants = _secants(point, found, goal)
        if goal.depth and (repairs or not secants):
            lost = [at for at, other in enumerate(found) if other and not _is_on_path(other, goal)]
            lost = self._rng.permutation(lost)[:_REPAIR_KNOBS].tolist()
            searches = [
                self.repaired(found[at], point.trace, _without(goal, [goal.free[at]]))
                for at in lost
            ]
            for at, other in zip(lost, (yield from together(searches)), strict=True):
                found[at] = other
            secants = _secants(point, found, goal)
        return found, secants

    def _step(
        self, point: ClimbPoint, goal: Goal, secants: list[Secant], planes: Planes
    ) -> Search[list[ClimbPoint | None]]:
        """Returns the points that Newton steps along the secants lead to.

        Unless one is much nearer to the goal, some that left the path are repaired and added.
        """
        before = _gap(point, goal)
        shuffled = [secants[place] for place in self._rng.permutation(len(secants))]
        most = _SECANTS_FOLLOWED if goal.depth else _SECANTS_FOLLOWED - 1
        with np.errstate(all="ignore"):
            steps: list[Step] = []
            if goal.need.how != "total" or len(secants) == 1:
                steps += along_secants(self.knobs, point.at, before.residual, shuffled, most)
            if goal.need.how != "boundary":  # where one knob keeps the numbers short
                steps += planes.steps(point.at, before.residual, secants)
        found = yield from self.visit(at for at, _ in steps)
        best = min((_gap(other, goal) for other in on_path(found, goal)), default=before)
        if best[:2] < before[:2] or best.distance < 0.1 * before.distance or not goal.depth:
            return found
        # For each knob, the boldest step that left the path and one of the others.
        lost: dict[int, list[ClimbPoint]] = {}
        for (_, knob), other in zip(steps, found, strict=True):
            if other and not _is_on_path(other, goal):
                lost.setdefault(knob, []).append(other)
        repairs = [
            self.repaired(other, point.trace, _without(goal, [knob]))
            for knob, others in lost.items()
            for other in others[:: max(len(others) - 1, 1)]
        ]
        return found + (yield from together(repairs))

    def _jumps(self, point: ClimbPoint, goal: Goal) -> Iterator[Array]:
        """Yields settings far from the point, for a residual that has no slope.

        They spare the knobs whose probes have left the path.
        """
        holding = {k for k, _, after in self._probes if gap(after, goal.need) is None}
        free = [knob for knob in goal.free if knob not in holding] or goal.free
        for turn in range(_JUMPS_IN_A_TURN if free else 0):
            chosen = np.zeros(len(point.at), bool)
            chosen[self._rng.choice(free, 1 if turn % 3 else len(free))] = True
            yield self.knobs.jumped(point.at, chosen)

    def _bearing_on(self, need: Need, free: tuple[int, ...]) -> tuple[int, ...]:
        """Returns a few of the free knobs that probes have shown to move a test.

        If the probes have shown too little, it returns all the free knobs.
        """
        probed = {knob for knob, _, _ in self._probes}
        seen = {k for k, before, after in self._probes if gap(before, need) != gap(after, need)}
        bearing = [knob for knob in free if knob in seen]
        if bearing or (seen and len(probed) > len(free) / 2):
            return tuple(self._rng.permutation(bearing)[:_REPAIR_KNOBS].tolist())
        return free


def _gap(point: ClimbPoint, goal: Goal) -> Gap:
    """Returns how far a point is from the goal; infinitely far if it never came to the test."""
    return gap(point.trace, goal.need) or Gap(True, math.inf, math.inf, math.inf)


def _is_on_path(point: ClimbPoint, goal: Goal) -> bool:
    """Returns whether a point's call came to the goal's test, and met all that must be kept."""
    trace = point.trace
    return gap(trace, goal.need) is not None and all(meets(trace, need) for need in goal.kept)


def on_path(points: Iterable[ClimbPoint | None], goal: Goal) -> list[ClimbPoint]:
    """Returns those of the points that are on the path to the goal."""
    return [point for point in points if point and _is_on_path(point, goal)]


def _without(goal: Goal, knobs: Sequence[int]) -> Goal:
    """Returns the goal with these knobs no longer free to turn."""
    return goal._replace(free=tuple(knob for knob in goal.free if knob not in knobs))


def _best(points: Sequence[ClimbPoint], goal: Goal, before: Gap) -> ClimbPoint:
    """Returns the point nearest to the goal.

    Of those that meet it, one that does so by more than rounding is preferred.
    """

    def rank(point: ClimbPoint) -> tuple[object, ...]:
        found = _gap(point, goal)
        is_edge = not found.unmet and 0 < found.distance < 1e-5 * before.distance < math.inf
        # On a boundary, short numbers are there by exact arithmetic and long ones by rounding.
        digits = len(str(point.at.tolist())) if goal.need.how == "boundary" else 0
        return *found[:2], is_edge, found.distance, digits

    return min(points, key=rank)


def _secants(point: ClimbPoint, probes: Sequence[ClimbPoint | None], goal: Goal) -> list[Secant]:
    """Returns a secant for each probe that stayed on the path and changed the residual."""
    before, secants = _gap(point, goal), []
    for knob, probe in zip(goal.free, probes, strict=True):
        if probe and _is_on_path(probe, goal) and probe.at[knob] != point.at[knob]:
            after = _gap(probe, goal)
            change = after.residual - before.residual
            if change and math.isfinite(change) and after.mismatches == before.mismatches:
                secants.append(Secant(knob, probe.at - point.at, change))
    return secants


def _blocker(trace: BranchTrace, origin: BranchTrace, goal: Goal) -> Need | None:
    """Returns the need that must be met to bring a call back onto the path; None if none is clear.

    That is a kept need that it fails, or else the last test before the goal's at which it went the
    other way than `origin` did.
    """
    for need in goal.kept:
        if (found := gap(trace, need)) and found.unmet:
            return need
    way = itertools.takewhile(lambda slot: slot | 1 != goal.need.slot | 1, origin.visits)
    for slot in reversed(list(way)):
        opposite = None if slot in trace.visits else trace.visits.get(slot ^ 1)
        if opposite and math.isfinite(opposite.residual):
            return Need(slot)
    return None
