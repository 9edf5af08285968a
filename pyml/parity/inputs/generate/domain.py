"""Which arrays a spec's variable admits, and how drawn numbers are brought inside that domain."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pyml.parity.core.spec import Variable
from pyml.parity.core.values import Array
from pyml.parity.inputs.limits import Limits
from pyml.parity.inputs.properties import DISTINCT, SORTED, SYMMETRIC, positive_definite

SMALLEST_VALUE = 1e-6
_TINY_RANGE = 100 * SMALLEST_VALUE  # for a range that ends below this, the floor is relative
_SPD_CONDITION = 50  # the condition number that drawing aims at; edits may double it
_PROPERTIES_BY_WORD = {
    "unique": (DISTINCT,),
    "sorted": (SORTED,),
    "symmetric": (SYMMETRIC,),
    "spd": (SYMMETRIC, positive_definite(2 * _SPD_CONDITION)),
}
STRUCTURE = frozenset(_PROPERTIES_BY_WORD)  # the words that speak of a whole array


def smallest_magnitude(low: Any, high: Any) -> Any:
    """Returns the least non-zero magnitude to draw: 1e-6, unless the range asks for less.

    Smaller values would be unlike the user's data, and would show underflow in place of mistakes.
    """
    low, high = np.abs(1.0 * low), np.abs(1.0 * high)
    top = np.maximum(low, high)
    ends = np.minimum(np.where(low > 0, low, np.inf), np.where(high > 0, high, np.inf))
    return np.minimum(ends, np.where(top < _TINY_RANGE, top, 1) * SMALLEST_VALUE)


def allowed(variable: Variable, values: Array, low: Any, high: Any) -> Array:
    """Returns which of these real numbers the variable may hold, given its bounds."""
    inside = Limits(low, high, variable.whole).contains(values)
    if not variable.whole:
        inside &= (values == 0) | (abs(values) >= smallest_magnitude(low, high))
    if "nonzero" in variable.words and "complex" not in variable.words:
        inside &= values != 0
    return np.asarray(inside)


def cast(variable: Variable, values: Array, low: Any, high: Any) -> Array:
    """Returns doubles in the variable's class, kept in range where that class rounds them."""
    if variable.dtype.kind in "iu" and variable.dtype.itemsize == 8:
        top = values >= 1.0 * high
        result = np.where(top, 0, values).astype(variable.dtype)
        # Doubles skip the odd numbers past 2^53, which are the ones that a careless port loses.
        result |= (abs(values) > 2.0**53) & (values > 1.0 * low) & (result % 3 == 0)
        ends = [np.asarray(end).astype(variable.dtype) for end in (low, high)]
        return np.asarray(np.where(top, ends[1], np.clip(result, *ends)))
    if variable.octave_class == "single" and not variable.choices:
        result = values.astype(np.float32)
        floor = smallest_magnitude(low, high)
        wide, up = result.astype(float), np.float32(np.inf)
        under = (wide < low) | ((wide > 0) & (wide < floor))
        over = (wide > high) | ((wide < 0) & (wide > -floor))
        step = np.where(under, up, -up)
        return np.where((under | over) & np.isfinite(wide), np.nextafter(result, step), result)
    return values if "complex" in variable.words else values.astype(variable.dtype, copy=False)


def arrange(
    variable: Variable, array: Array, sizes: Mapping[str, int], rng: np.random.Generator
) -> Array | None:
    """Returns the array made unique, symmetric, definite or sorted, as the variable asks.

    It is None where that cannot be done, as for ten distinct whole numbers in 1..5.
    """
    words = variable.words
    if variable.repeats:
        single, items = _items(variable, array)
        done = [a for item in items if (a := arrange(single, item, sizes, rng)) is not None]
        if len(done) < len(items):
            return None
        return np.stack(done, -1) if done else array
    if "unique" in words:
        array = _without_repeats(variable, array, sizes, rng)
    if words & {"symmetric", "spd"}:
        array = SYMMETRIC.restored(array, array)
    if "spd" in words and array.size:
        array = _positive_definite(variable, array, sizes)
    if "sorted" in words:
        array = SORTED.restored(array, array)
    return array if words.isdisjoint({"unique", "spd"}) or admits(variable, array, sizes) else None


def admits(variable: Variable, array: Array, sizes: Mapping[str, int]) -> bool:
    """Returns whether the array has values and properties that the variable allows."""
    words = variable.words
    if variable.repeats and words & STRUCTURE:
        single, items = _items(variable, array)
        return all(admits(single, item, sizes) for item in items)
    low, high = variable.bounds(sizes)
    for part in (array.real, array.imag) if array.dtype.kind == "c" else (array,):
        inside = allowed(variable, part.view(np.uint8) if part.dtype == bool else part, low, high)
        if "sparse" in words:  # a range is that of the stored entries
            inside |= part == 0
        if "nan" in words:
            inside |= np.isnan(part)
        if "inf" in words:
            inside |= np.isinf(part)
        if not inside.all():
            return False
    if "nonzero" in words and not array.all():
        return False
    return all(own.holds(array) for word in words & STRUCTURE for own in _PROPERTIES_BY_WORD[word])


def _items(variable: Variable, array: Array) -> tuple[Variable, list[Array]]:
    """Returns the variable for one item of a cell or struct array, and each item's array."""
    return replace(variable, repeats=variable.repeats[:-1]), list(np.moveaxis(array, -1, 0))


def shape_at(variable: Variable, sizes: Mapping[str, int]) -> tuple[int, ...] | None:
    """Returns the variable's shape at these sizes; None if an extent is negative or not whole."""
    extents = [float(extent(sizes)) for extent in variable.dimensions]
    whole = all(extent >= 0 and extent.is_integer() for extent in extents)
    return tuple(map(int, extents)) if whole else None


def _without_repeats(
    variable: Variable, array: Array, sizes: Mapping[str, int], rng: np.random.Generator
) -> Array:
    """Returns the array with repeated values replaced by new ones, as far as the range has any."""
    if DISTINCT.holds(array):
        return array
    flat = array.ravel().tolist()
    low, high = variable.bounds(sizes)
    near, far = float(low), float(high)
    if not variable.bounded:
        near, far = max(near, min(far, 0) - 2 * len(flat)), min(far, max(near, 0) + 2 * len(flat))
    if variable.whole:
        span = int(min(far - near + 1, 2**62))
        spare = near + rng.choice(span, min(span, 2 * len(flat) + 1), replace=False)
    else:
        spare = rng.uniform(near, far, 2 * len(flat))
    spare = cast(variable, spare[allowed(variable, spare, low, high)], low, high)
    taken = set(flat)
    spares = (value for value in spare.tolist() if value not in taken)
    seen = set()
    for place, value in enumerate(flat):
        if value in seen:
            flat[place] = next(spares, value)
        seen.add(value)
    return np.array(flat, array.dtype).reshape(array.shape)


def _positive_definite(variable: Variable, array: Array, sizes: Mapping[str, int]) -> Array:
    """Returns a symmetric matrix with its diagonal raised until it is well conditioned.

    It is then scaled down into the variable's range, if it has left that.
    """
    matrix = array.astype(float)
    least, *_, greatest = np.repeat(np.linalg.eigvalsh(matrix), 2)
    floor = max(abs(least), abs(greatest), greatest - least) / _SPD_CONDITION or 1.0
    if least < floor:
        lift = floor * (1 + 20 * (abs(matrix[0, -1]) * 1e3 % 1)) - least
        matrix += (math.ceil(lift) if variable.whole else lift) * np.eye(len(matrix))
    high = float(variable.bounds(sizes)[1])
    if matrix.max() > high > 0:
        matrix *= high / matrix.max()
    return (np.trunc(matrix) if variable.whole else matrix).astype(array.dtype)
