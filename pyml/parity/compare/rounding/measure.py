"""Run a side on inputs near a case, and keep its answers. What they show is for the rule to say."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.closeness import finite, ulp
from pyml.parity.compare.rounding.nudges import DOUBLE, Line, Nudger, is_whole
from pyml.parity.compare.values import Leaf, match
from pyml.parity.core.errors import ParityError, Stalled, log_tolerated
from pyml.parity.core.model import Case, Outcome
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array, Value
from pyml.parity.sides.arithmetic import Directed, OctavePi, PortPi
from pyml.parity.sides.side import Channel

_NEAR, _WIDE = (2**9, 2**13), (2**14, 2**18)  # the second step shows whether the first was a jump
UNEVEN = np.array([1, 1.93, 3.11, 3.89, 5.17, 6.07, 6.83, 8])  # no pattern keeps step with these
_FACTORS = tuple(
    2.0 ** (way * power) for way in (-1, 1) for power in (0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
)

# Each look is taken only at the cases that those before it leave in doubt. A line's first word
# says what it is for.
LOOKS = (
    [Line("cast 1", "free", (0,), cast=True)],
    [
        Line("slope 1", "free", _NEAR, "arrays"),
        Line("normwise 1", "normwise", _WIDE, "arrays"),
        Line("smaller 1", "scale", (0.9, 0.7, 0.5, 0.2, 0.05, 0.01)),
        *(Line(f"directed {way}", "free", (0,), part=way) for way in (-1, 1)),
    ],
    [
        Line("slope 2", "free", _NEAR),
        Line("slope 2 back", "free", tuple(-step for step in _NEAR)),
        *(Line(f"slope whole {k}", "free", _NEAR, "one", k) for k in range(6)),
        *(Line(f"normwise {k}", "normwise", _WIDE) for k in (2, 3)),
        Line("blank 1", "blank", _WIDE, "arrays"),
        Line("cast whole", "free", (0,), "all", cast=True),
        Line("single 1", "free", (4,), "arrays", cast=True),
        Line("single 2", "free", (4,), cast=True),
        Line("single 3", "free", (4,), "arrays", cast=True),
        Line("pi 1", "free", _NEAR, pi=True),
        Line("cast pi", "free", (0,), cast=True, pi=True),
    ],
    [Line(f"rough {k}", "free", tuple(2**k * UNEVEN)) for k in (7, 20, 30, 39)],
    [
        *(Line(f"rough-whole {k}", "free", tuple(2**k * UNEVEN), "all") for k in (7, 30, 39)),
        Line("far 1", "scale", _FACTORS),
        Line("far-cast 1", "scale", _FACTORS, cast=True),
        *(Line(f"edge {k}", "long", (-3 * k, 3 * k)) for k in range(1, 9)),
        *(Line(f"flicker {k}", "ties", tuple(2**k * UNEVEN)) for k in (5, 8, 11, 14)),
        *(Line(f"loose {k}", "equal", tuple(2**k * UNEVEN)) for k in (8, 14)),
        *(Line(f"half {k}", "half", (-16, 16), part=k) for k in range(8)),
    ],
)


NARROW = 3  # so many of the looks take few calls, and show whether the others are needed
OF_THE_PORT = ("slope", "cast", "directed", "pi", "rough", "rough-whole", "smaller", "flicker")


@functools.cache
def use_of(name: str) -> str:
    return name.partition(" ")[0]


class Track(NamedTuple):
    steps: Sequence[float]
    numbers: Array  # a row for each step
    altered: Sequence[Sequence[int]]  # for each point, outputs whose shape or exact values changed


# By line. None where it changed nothing, or the side refused it; absent where it was not run.
Tracks = dict[str, Track | None]


class Baseline:
    """A case, and the layout of the floating-point numbers in the original's answer to it."""

    def __init__(self, case: Case, values: tuple[Value, ...], outputs: Sequence[Output]) -> None:
        self.case, self.values, self.outputs = case, values, outputs
        self.leaves = match(outputs, values, values, ported=False).leaves
        self._sizes = [len(leaf.original) for leaf in self.leaves]
        self.numbers = _joined([leaf.original for leaf in self.leaves])
        self.eps = self.each([float(np.finfo(leaf.original.dtype).eps) for leaf in self.leaves])
        self.ulp = ulp(self.numbers, self.eps)
        own = [outputs[leaf.output] for leaf in self.leaves]
        rtol, atol = self.each([o.rtol for o in own]), self.each([o.atol for o in own])
        self.declared = rtol * finite(abs(self.numbers)) + atol  # the user's own tolerance
        self.nudger = Nudger(case, any(leaf.original.dtype.char in "fF" for leaf in self.leaves))

    def each(self, per_leaf: Sequence[float] | Array) -> Array:
        return np.asarray(per_leaf).repeat(self._sizes) if self._sizes else np.zeros(0)

    def largest_in_leaf(self, magnitudes: Array) -> Array:
        starts = np.cumsum([0, *self._sizes])[:-1]
        return self.each(np.maximum.reduceat(finite(magnitudes), starts))

    def median_in_leaf(self, magnitudes: Array) -> Array:
        parts = np.split(finite(magnitudes), np.cumsum(self._sizes)[:-1])
        return self.each([np.sort(part)[(len(part) - 1) // 2] for part in parts if len(part)])

    def laid_out(self, leaves: Sequence[Leaf], missing: Array | float = np.nan) -> Array:
        """Another answer's numbers in this layout."""
        if [len(leaf.other) for leaf in leaves] == self._sizes:
            return _joined([leaf.other for leaf in leaves])
        found = {(*leaf[:2], len(leaf.other)): leaf.other for leaf in leaves}
        others = [found.get((*leaf[:2], len(leaf.original))) for leaf in self.leaves]
        pairs = zip(others, self.leaves, strict=True)
        numbers = _joined([leaf.original if other is None else other for other, leaf in pairs])
        return np.where(self.each([other is None for other in others]), missing, numbers)


class Gauge:
    """Observes the side that `run` runs. `ported` says that this is the port."""

    def __init__(self, run: Callable[..., list[Outcome]], ported: bool) -> None:
        self._run, self._ported = run, ported
        self._unsafe: set[object] = set()

    def observe(self, baselines: Sequence[Baseline], lines: Sequence[Line]) -> list[Tracks]:
        seen: list[Tracks] = [dict.fromkeys(line.name for line in lines) for _ in baselines]
        for owner, line, outcomes in self.outcomes(baselines, lines):
            seen[owner][line.name] = self._track(baselines[owner], line, outcomes)
        return seen

    def outcomes(
        self, baselines: Sequence[Baseline], lines: Sequence[Line]
    ) -> Iterator[tuple[int, Line, list[Outcome]]]:
        """For each line that moves a case: the case's place, the line, and the answers along it."""
        for _, alike in itertools.groupby(sorted(lines, key=_setting), _setting):
            group = list(alike)
            probes = [
                (owner, line, points)
                for owner, baseline in enumerate(baselines)
                for line in group
                if (points := self._points(baseline, line))
            ]
            for (owner, line, _), outcomes in self._answers(probes, baselines):
                yield owner, line, outcomes

    def _points(self, baseline: Baseline, line: Line) -> list[Case]:
        use, nudger = use_of(line.name), baseline.nudger
        if use == "directed":
            return [baseline.case] * self._ported
        if use == "smaller" and not is_whole(nudger.numbers).all():
            return []
        # In single precision, the run in double tells all that these would.
        is_spare = nudger.eps > DOUBLE and (use in ("single", "far-cast") or line.steps[-1] > 2**20)
        return [] if is_spare or (self._ported and line.pi and line.cast) else nudger.along(line)

    def _answers(
        self, probes: list[tuple[int, Line, list[Case]]], baselines: Sequence[Baseline]
    ) -> list[tuple[tuple[int, Line, list[Case]], list[Outcome]]]:
        while probes := [probe for probe in probes if _hazard(probe[1]) not in self._unsafe]:
            line, channels = probes[0][1], list[Channel]()
            if line.pi:
                nudgers = [baselines[owner].nudger for owner, *_ in probes]
                steps = [nudger.eps * np.array(nudger.steps(line)) for nudger in nudgers]
                pis = np.pi * (1 + 0.35 * np.concatenate(steps))
                channels = [PortPi(pis), OctavePi(pis.astype(np.float32) if line.cast else pis)]
            elif use_of(line.name) == "directed":
                channels = [Directed(upward=line.part > 0)]
            try:
                outcomes = iter(
                    self._run([case for *_, cases in probes for case in cases], *channels)
                )
                return [(probe, [next(outcomes) for _ in probe[2]]) for probe in probes]
            except Stalled as stalled:
                # A loop that waits for 1e-12, or for a whole number, may never end on a probe.
                self._unsafe.add(_hazard([p[1] for p in probes for _ in p[2]][stalled.place]))
        return []

    def _track(self, baseline: Baseline, line: Line, outcomes: list[Outcome]) -> Track | None:
        """A point that was refused counts as one at which nothing moved."""
        refused = [bool(outcome.error) for outcome in outcomes]
        if all(refused) or (any(refused) and line.kind not in ("scale", "long", "half")):
            return None
        try:
            matchings = [
                match(baseline.outputs, baseline.values, baseline.values, False)
                if outcome.error
                else match(baseline.outputs, baseline.values, outcome.values, self._ported)
                for outcome in outcomes
            ]
        except ParityError:
            log_tolerated()
            return None
        numbers = np.array([baseline.laid_out(matching.leaves) for matching in matchings])
        altered = [[d.output for d in matching.differences] for matching in matchings]
        return Track(baseline.nudger.steps(line), numbers, altered)


def _setting(line: Line) -> str:
    """Lines that change the arithmetic itself run in a batch of their own."""
    return line.name if line.pi or use_of(line.name) == "directed" else ""


def _hazard(line: Line) -> object:
    is_whole = line.wholes in ("one", "all")
    return "cast" if line.cast else "wholes" if is_whole else (use_of(line.name), line.wholes)


def _joined(arrays: Sequence[Array]) -> Array:
    joined = np.concatenate(arrays) if arrays else np.zeros(0)
    return joined.astype(complex if joined.dtype.kind == "c" else float, copy=False)
