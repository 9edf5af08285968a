"""Turning knobs until a test goes the other way, by Newton steps on its residual.

A step may leave the path that led to the test. The test that turned it away is then put right in
the same manner with the other knobs, which is how several conditions come to hold at once.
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
from pyml.parity.inputs.steer.steps import Line, Planes, Step, along_lines, curved

DEPTH = 2  # of repairs within repairs
_FINE, _COARSE = 1e-6, 0.05  # probes for a slope, as shares of a knob's value
_JUMPS = 64
_LINES = 3
_REPAIRS = 4
_REPAIR_TURNS = 6
_REPAIR_KNOBS = 6


class Point(NamedTuple):
    at: Array
    sample: Sample
    trace: BranchTrace


class Aim(NamedTuple):
    need: Need
    kept: tuple[Need, ...]  # which are met, and must stay so
    free: tuple[int, ...]  # the knobs that may turn
    depth: int = DEPTH


@dataclass
class _Climb:
    """What one turn of a climb leaves for the next."""

    planes: Planes
    active: tuple[int, ...]  # the knobs that had a slope
    stalls: int = 0
    fine: float = _FINE
    repairs: bool = False  # whether slopes are to be had only by repairing the probes


class Climber:
    def __init__(self, knobs: Knobs, rng: np.random.Generator) -> None:
        self.knobs = knobs
        self._rng = rng
        self._points: dict[bytes, Point | None] = {}
        self._probes: list[
            tuple[int, BranchTrace, BranchTrace]
        ] = []  # a knob, and before and after its turn

    def visit(self, settings: Iterable[Array]) -> Search[list[Point | None]]:
        """None for a setting that is outside the domain."""
        with np.errstate(all="ignore"):
            valid = list(map(self.knobs.valid, settings))
            new = {at.tobytes(): at for at in valid if at.tobytes() not in self._points}
            samples = {key: sample for key, at in new.items() if (sample := self.knobs.sample(at))}
        traces = (yield list(samples.values())) if samples else []
        self._points |= dict.fromkeys(new.keys() - self._points.keys())
        for (key, sample), trace in zip(samples.items(), traces, strict=True):
            self._points[key] = trace and Point(new[key], sample, trace)
        return [self._points[at.tobytes()] for at in valid]

    def climb(self, point: Point, aim: Aim, turns: int, jumps: bool = False) -> Search[Point]:
        """The best point found. Each time it stalls it looks further, and then it gives up.

        With `jumps` it looks furthest, and ends early once its knobs are out of date.
        """
        state = _Climb(Planes(self.knobs), aim.free)
        while turns > 0 and state.stalls < (3 if jumps else 2) and _gap(point, aim).unmet:
            before = _gap(point, aim)
            if state.stalls < 2:
                best, gained = yield from self._turn(point, aim, state)
            else:
                found = yield from self.visit(self._jumps(point, aim))
                best = _best([point, *on_path(found, aim)], aim, before)
                gained, state.active = _gap(best, aim) < before, aim.free
            state.stalls = 0 if gained else state.stalls + 1
            # A slope is measured over less than the last step, or it may span the window.
            moved = np.abs(best.at - point.at) / np.maximum(np.abs(best.at), 1e-300)
            state.fine = np.clip(0.01 * moved.max(initial=0), 1e-12, _FINE) if gained else _FINE
            point = best
            if _gap(point, aim).mismatches == before.mismatches:
                turns -= 1
            else:  # the next mismatch is a new task
                state.active = aim.free
            if jumps and self.knobs.is_outdated(point.at):
                break
        return point

    def _turn(self, point: Point, aim: Aim, state: _Climb) -> Search[tuple[Point, bool]]:
        """Measure slopes and step along them. Gives the best point, and whether it is a gain."""
        before = _gap(point, aim)
        if state.stalls:
            probes, lines = yield from self._probe(point, aim, _COARSE, repairs=True)
            if aim.depth == DEPTH:
                _, tangents = yield from self._probe(point, aim, state.fine, state.repairs)
                lines += curved(tangents, lines, before.residual)
        else:
            narrow = aim._replace(free=state.active)
            probes, lines = yield from self._probe(point, narrow, state.fine, state.repairs)
        state.repairs |= any(np.count_nonzero(line.move) > 1 for line in lines)
        state.active = tuple(dict.fromkeys(line.knob for line in lines)) or aim.free
        found = on_path(probes, aim)
        if lines and all(_gap(other, aim).unmet for other in found):
            steps = on_path((yield from self._step(point, aim, lines, state.planes)), aim)
            if steps and aim.need.how == "total":
                # A sum of many residuals has corners, out of which only a step for the worse leads.
                state.active = aim.free
                return _best(steps, aim, before), True
            found += steps
        best = _best([point, *found], aim, before)
        after = _gap(best, aim)
        return best, after[:2] < before[:2] or after.distance < 0.98 * before.distance

    def repaired(self, point: Point | None, origin: BranchTrace, aim: Aim) -> Search[Point | None]:
        """Brought back to the test of `aim`, which `origin` came to."""
        for _ in range(_REPAIRS):
            if point is None or _is_on_path(point, aim):
                return point
            blocker = _blocker(point.trace, origin, aim)
            if blocker is None or not aim.depth:
                return None
            kept = tuple(need for need in aim.kept if meets(point.trace, need))
            # Of two texts, only the first mismatch shows which knob bears on it.
            is_plain = not _gap(point, aim._replace(need=blocker)).mismatches
            free = self._bearing_on(blocker, aim.free) if is_plain else aim.free
            inner = Aim(blocker, kept, free, aim.depth - 1)
            point = yield from self.climb(point, inner, _REPAIR_TURNS)
            if not meets(point.trace, blocker):
                return None
        return point if point and _is_on_path(point, aim) else None

    def nudged(self, point: Point, knobs: Sequence[int], relative: float) -> list[Array]:
        """One setting for each knob, turned a little in a direction that has room."""
        at, steps = point.at, self.knobs.steps(point.at, relative)
        signs = np.where(self._rng.random(len(at)) < 0.5, 1.0, -1.0)
        signs = np.where(at - steps < self.knobs.low, 1.0, signs)
        signs = np.where(at + steps > self.knobs.high, -1.0, signs)
        return list(at + np.diag(signs * steps)[list(knobs)])

    def _probe(
        self, point: Point, aim: Aim, relative: float, repairs: bool
    ) -> Search[tuple[list[Point | None], list[Line]]]:
        found = yield from self.visit(self.nudged(point, aim.free, relative))
        self._probes += [
            (k, point.trace, p.trace) for k, p in zip(aim.free, found, strict=True) if p
        ]
        lines = _lines(point, found, aim)
        if aim.depth and (repairs or not lines):
            lost = [at for at, other in enumerate(found) if other and not _is_on_path(other, aim)]
            lost = self._rng.permutation(lost)[:_REPAIR_KNOBS].tolist()
            searches = [
                self.repaired(found[at], point.trace, _without(aim, [aim.free[at]])) for at in lost
            ]
            for at, other in zip(lost, (yield from together(searches)), strict=True):
                found[at] = other
            lines = _lines(point, found, aim)
        return found, lines

    def _step(
        self, point: Point, aim: Aim, lines: list[Line], planes: Planes
    ) -> Search[list[Point | None]]:
        before = _gap(point, aim)
        shuffled = [lines[place] for place in self._rng.permutation(len(lines))]
        most = _LINES if aim.depth else _LINES - 1
        with np.errstate(all="ignore"):
            steps: list[Step] = []
            if aim.need.how != "total" or len(lines) == 1:
                steps += along_lines(self.knobs, point.at, before.residual, shuffled, most)
            if aim.need.how != "boundary":  # where one knob keeps the numbers short
                steps += planes.steps(point.at, before.residual, lines)
        found = yield from self.visit(at for at, _ in steps)
        best = min((_gap(other, aim) for other in on_path(found, aim)), default=before)
        if best[:2] < before[:2] or best.distance < 0.1 * before.distance or not aim.depth:
            return found
        # For each knob, the boldest step that left the path and one of the others.
        lost: dict[int, list[Point]] = {}
        for (_, knob), other in zip(steps, found, strict=True):
            if other and not _is_on_path(other, aim):
                lost.setdefault(knob, []).append(other)
        repairs = [
            self.repaired(other, point.trace, _without(aim, [knob]))
            for knob, others in lost.items()
            for other in others[:: max(len(others) - 1, 1)]
        ]
        return found + (yield from together(repairs))

    def _jumps(self, point: Point, aim: Aim) -> Iterator[Array]:
        """Far moves, for a residual with no slope. They spare the knobs that hold the path."""
        holding = {k for k, _, after in self._probes if gap(after, aim.need) is None}
        free = [knob for knob in aim.free if knob not in holding] or aim.free
        for turn in range(_JUMPS if free else 0):
            chosen = np.zeros(len(point.at), bool)
            chosen[self._rng.choice(free, 1 if turn % 3 else len(free))] = True
            yield self.knobs.jumped(point.at, chosen)

    def _bearing_on(self, need: Need, free: tuple[int, ...]) -> tuple[int, ...]:
        """A few of the knobs that have been seen to move a test, or else any."""
        probed = {knob for knob, _, _ in self._probes}
        seen = {k for k, before, after in self._probes if gap(before, need) != gap(after, need)}
        bearing = [knob for knob in free if knob in seen]
        if bearing or (seen and len(probed) > len(free) / 2):
            return tuple(self._rng.permutation(bearing)[:_REPAIR_KNOBS].tolist())
        return free


def _gap(point: Point, aim: Aim) -> Gap:
    return gap(point.trace, aim.need) or Gap(True, math.inf, math.inf, math.inf)


def _is_on_path(point: Point, aim: Aim) -> bool:
    trace = point.trace
    return gap(trace, aim.need) is not None and all(meets(trace, need) for need in aim.kept)


def on_path(points: Iterable[Point | None], aim: Aim) -> list[Point]:
    return [point for point in points if point and _is_on_path(point, aim)]


def _without(aim: Aim, knobs: Sequence[int]) -> Aim:
    return aim._replace(free=tuple(knob for knob in aim.free if knob not in knobs))


def _best(points: Sequence[Point], aim: Aim, before: Gap) -> Point:
    """Of those that meet the need, the nearest that is not within rounding of failing it."""

    def rank(point: Point) -> tuple[object, ...]:
        found = _gap(point, aim)
        is_edge = not found.unmet and 0 < found.distance < 1e-5 * before.distance < math.inf
        # On a boundary, short numbers are there by exact arithmetic and long ones by rounding.
        digits = len(str(point.at.tolist())) if aim.need.how == "boundary" else 0
        return *found[:2], is_edge, found.distance, digits

    return min(points, key=rank)


def _lines(point: Point, probes: Sequence[Point | None], aim: Aim) -> list[Line]:
    before, lines = _gap(point, aim), []
    for knob, probe in zip(aim.free, probes, strict=True):
        if probe and _is_on_path(probe, aim) and probe.at[knob] != point.at[knob]:
            after = _gap(probe, aim)
            change = after.residual - before.residual
            if change and math.isfinite(change) and after.mismatches == before.mismatches:
                lines.append(Line(knob, probe.at - point.at, change))
    return lines


def _blocker(trace: BranchTrace, origin: BranchTrace, aim: Aim) -> Need | None:
    """The last test on the way to the aim that now goes the other way."""
    for need in aim.kept:
        if (found := gap(trace, need)) and found.unmet:
            return need
    way = itertools.takewhile(lambda slot: slot | 1 != aim.need.slot | 1, origin.visits)
    for slot in reversed(list(way)):
        opposite = None if slot in trace.visits else trace.visits.get(slot ^ 1)
        if opposite and math.isfinite(opposite.residual):
            return Need(slot)
    return None
