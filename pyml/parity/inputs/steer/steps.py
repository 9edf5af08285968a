"""Working out, from measured slopes, the settings that should bring a residual to 0.

A *residual* is the left side of a comparison minus its right side. A *setting*, called `at`, gives
a value to each *knob*: a number of the sample that may be changed (knobs.py).
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.values import Array
from pyml.parity.inputs.steer.knobs import Knobs

ALL_KNOBS = -1  # as the knob of a step in which they all turn

_STRIDES = (1, 1.001, 2, 0.5, 0.1)  # of a Newton step: on, just past, far past, and short of it
_PLANES_MET = (1, 2, 4, 8)  # how many of the latest planes a step tries to satisfy at once


class Secant(NamedTuple):
    """A small move from a point, led by one knob, and how much it changed the residual."""

    knob: int
    move: Array
    change: float


class Step(NamedTuple):
    """A setting to try next."""

    at: Array
    knob: int  # that leads it


def along_secants(
    knobs: Knobs, at: Array, residual: float, secants: Sequence[Secant], most: int
) -> Iterator[Step]:
    """Yields Newton steps of several lengths along the `most` secants that promise best."""

    def left_over(secant: Secant) -> float:
        """Returns the share of the residual that would remain, given the knob's range and steps."""
        knob, move, change = secant
        turned = knobs.valid(at - residual / change * move)[knob] - at[knob]
        return round(abs(1 + turned / move[knob] * change / residual), 3) if residual else 0

    for knob, move, change in sorted(secants, key=left_over)[:most]:
        newton = -residual / change * move
        yield Step(_with_few_digits(at + newton, newton != 0), knob)
        yield Step(np.where(newton != 0, with_bits(at + newton, 20), at), knob)
        yield from (Step(at + stride * newton, knob) for stride in _STRIDES)
        if knobs.whole[knob] or not residual:
            unit = move / abs(move[knob]) if knobs.whole[knob] else move
            yield from (Step(at + newton + sign * unit, knob) for sign in (1, -1))


class Planes:
    """The last few tangent planes of a residual.

    Where it has corners, as a maximum of several terms has, its root is where those planes meet.
    """

    def __init__(self, knobs: Knobs) -> None:
        self._knobs = knobs
        self._slopes: list[Array] = []
        self._levels: list[float] = []

    def steps(self, at: Array, residual: float, secants: Sequence[Secant]) -> Iterator[Step]:
        """Adds the plane at this point, and yields steps in which all elements turn at once."""
        slope = np.zeros(len(at))
        for knob, move, change in secants:
            if np.count_nonzero(move) == 1 and self._knobs.is_element[knob]:
                slope[knob] = change / move[knob]
        level = float(slope @ at) - residual
        if np.count_nonzero(slope) < 2 or not math.isfinite(level):
            return
        self._slopes.append(slope)
        self._levels.append(level)
        for count in sorted({min(count, len(self._levels)) for count in _PLANES_MET}):
            move = self._meeting(at, count) - at
            strides = _STRIDES[:3] if count == 1 else _STRIDES[1:2]
            yield from (Step(at + stride * move, ALL_KNOBS) for stride in strides)
        yield from (Step(to, ALL_KNOBS) for to in _whole_pairs(at, residual, slope, self._knobs))

    def _meeting(self, at: Array, count: int) -> Array:
        """Returns a setting in range and near `at`, where the last `count` planes are 0."""
        knobs = self._knobs
        slopes, levels = np.array(self._slopes[-count:]), np.array(self._levels[-count:])
        scale = np.minimum(knobs.high - knobs.low, 10 + 10 * np.abs(at))
        for _ in range(3):  # a knob that runs out of room leaves the rest to the others
            scaled, wanted = slopes * scale, levels - slopes @ at
            if not (np.isfinite(scaled).all() and np.isfinite(wanted).all()):
                break
            wish = at + scale * np.linalg.lstsq(scaled, wanted)[0]
            at = np.clip(wish, knobs.low, knobs.high)
            scale = np.where(at == wish, scale, 0)
        return at


def curved(tangents: Sequence[Secant], chords: Sequence[Secant], residual: float) -> list[Secant]:
    """Returns secants that lead to the root of a hyperbola through each tangent and wider chord.

    Near a pole, as of `1 / x`, a step along the tangent overshoots.
    """
    slopes = {secant.knob: secant.change / secant.move[secant.knob] for secant in tangents}
    secants = []
    for knob, move, change in chords:
        if knob in slopes:
            bend = (1 - slopes[knob] * move[knob] / change) / move[knob]
            secants.append(Secant(knob, move, (slopes[knob] - bend * residual) * move[knob]))
    return [secant for secant in secants if secant.change and math.isfinite(secant.change)]


def with_bits(at: Array, bits: int) -> Array:
    """Returns the numbers rounded to this many significant bits."""
    fractions, powers = np.frexp(at)
    return np.asarray(np.ldexp(np.rint(np.ldexp(fractions, bits)), powers - bits))


def _with_few_digits(at: Array, moved: Array) -> Array:
    """Returns the setting with the moved knobs rounded to 7 digits.

    A threshold is most often a short decimal, which a measured slope misses by a little.
    """
    at = at.copy()
    at[moved] = [float(f"{value:.7g}") for value in at[moved]]
    return at


def _whole_pairs(at: Array, residual: float, slope: Array, knobs: Knobs) -> Iterator[Array]:
    """Yields a setting in which two whole numbers cancel a residual that neither can alone.

    An example is `7 * a + 11 * b == 100`.
    """
    whole = np.flatnonzero(knobs.whole & (slope != 0))[:4]
    turns = np.arange(1, 200) // 2 * (-1) ** np.arange(1, 200)
    for first, second in itertools.permutations(whole, 2) if residual % 1 == 0 else ():
        ones = at[first] + turns
        others = at[second] - (residual + turns * slope[first]) / slope[second]
        fits = (others % 1 == 0) & (others >= knobs.low[second]) & (others <= knobs.high[second])
        fits &= (ones >= knobs.low[first]) & (ones <= knobs.high[first])
        if fits.any():
            setting = at.copy()
            setting[[first, second]] = ones[fits][0], others[fits][0]
            yield setting
            return
