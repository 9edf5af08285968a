"""How far apart two arrays of numbers are, from the numbers alone and without probing."""

import numpy as np

from pyml.parity.core.values import Array

_DOUBLE = np.finfo(float).eps


def gaps(original: Array, port: Array) -> Array:
    """Returns the absolute differences: 0 for NaN or Inf against its like, else Inf for those."""
    with np.errstate(all="ignore"):
        gap = np.asarray(abs(original - port))
    if np.isfinite(gap).all():
        return gap
    same = (original == port) | (np.isnan(original) & np.isnan(port))
    return np.where(same, 0, np.where(np.isnan(gap), np.inf, gap))


def finite(numbers: Array) -> Array:
    """Returns the numbers with zero in the place of NaN and Inf."""
    return np.where(np.isfinite(numbers), numbers, 0)


def magnitude(*arrays: Array) -> float:
    """Returns the largest absolute value among the finite elements, or 0 if there are none."""
    return max(float(abs(array[np.isfinite(array)]).max(initial=0)) for array in arrays)


def ulp(numbers: Array, eps: Array | float) -> Array:
    """Returns one unit in the last place of each number, or the smallest normal number if more."""
    tiny = np.where(eps > _DOUBLE, np.finfo(np.float32).tiny, np.finfo(float).tiny)
    size = np.maximum(finite(abs(numbers)), tiny)
    return np.asarray(np.maximum(np.ldexp(eps, np.frexp(size)[1] - 1), tiny))


def close(original: Array, other: Array, ulps: float, normwise: bool = False) -> Array:
    """Returns which numbers are within so many ulps of the original's.

    If `normwise`, the ulp is that of the original's largest element, and otherwise each number's
    own.
    """
    original = np.asarray(original)
    eps = np.finfo(original.dtype).eps if original.dtype.kind in "fc" else _DOUBLE
    original = original.astype(np.result_type(original, float), copy=False)
    size = finite(abs(original)).max(initial=0) if normwise else original
    return np.asarray(gaps(original, other) <= ulps * ulp(size, float(eps)))
