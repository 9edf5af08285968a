"""A rough distance between two answers, for experiments that cannot afford the judge's probes.

It tells a change that cures a difference from one that does not, by half the digits of the class.
It never gives a verdict.
"""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.closeness import gaps, magnitude
from pyml.parity.compare.values import is_of_class, match
from pyml.parity.core.model import Outcome, Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array

_SHRINKS_IF_CURED = 30  # how many times smaller a gap must become
_GROWS_IF_BROKEN = 100  # how many times larger the gap of a case that agreed may become
_SMALLEST_SCALE = 1e-4  # an answer that is nearer to zero may be all rounding


class Distance(NamedTuple):
    """The largest gap between two answers, with what is needed to say whether it is small."""

    gap: float  # infinite for another shape, type or exact value, or an error
    scale: float = 0.0  # the largest magnitude in the original's answer
    tolerance: float = 0.0  # relative to the scale

    def cures(self, before: "Distance") -> bool:
        """Returns whether the gap is now negligible, and far smaller than it was before."""
        scale = max(self.scale, before.gap if before.gap < math.inf else 0)
        allowed = min(before.gap / _SHRINKS_IF_CURED, self.tolerance * scale)
        return self.gap < math.inf and self.gap <= allowed

    def keeps(self, before: "Distance") -> bool:
        """Returns whether a case that agreed, at the distance `before`, still does."""
        negligible = self.tolerance * max(self.scale, _SMALLEST_SCALE)
        return self.gap <= negligible + _GROWS_IF_BROKEN * before.gap

    @property
    def is_negligible(self) -> bool:
        """Whether the two answers are roughly equal: to half the digits of their class."""
        return self.keeps(Distance(0.0))

    @property
    def relative_gap(self) -> float:
        return self.gap / (self.scale or math.ulp(0))


def between(original: Array, other: Array) -> Distance:
    """Returns the distance between two floating-point arrays of one size."""
    gap = float(gaps(original.ravel(), other.ravel()).max())
    return Distance(gap, magnitude(original), float(np.finfo(original.dtype).eps) ** 0.5)


def distance(
    outputs: Sequence[Output], trial: Trial, outcome: Outcome, strict: bool = False
) -> Distance:
    """Returns how far an outcome of the port is from the original's in a trial, on these outputs.

    Gaps within a declared tolerance count as none. Unless `strict`, the class of a value, such as
    uint8, counts only where that is the trial's difference.
    """
    if not (strict or is_of_class(trial.difference)):
        outputs = [dataclasses.replace(output, any_class=True) for output in outputs]
    if outcome.error or outcome.misdrawn or trial.original.error:
        return Distance(math.inf)
    paired = match(outputs, trial.original.values, outcome.values)
    parts = [Distance(math.inf if paired.differences else 0.0)]
    for leaf in paired.leaves:
        output, other = outputs[leaf.output], leaf.other
        if output.rtol or output.atol:
            allowed = output.rtol * abs(leaf.original) + output.atol
            other = np.where(gaps(leaf.original, other) <= allowed, leaf.original, other)
        parts.append(between(leaf.original, other))
    return Distance(*map(max, zip(*parts, strict=True)))
