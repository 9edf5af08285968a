"""The values that one array of a real call may take, judging by what it held in all the calls.

A *table* is a matrix whose columns mean different things, so that each has a range of its own.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.values import Array
from pyml.parity.inputs.arrays import is_whole
from pyml.parity.inputs.limits import Limits

_FARTHEST_FACTOR = 1e4  # by which a number may pass the largest or smallest that was seen
_WIDE = 6  # columns, and distinct values, that a wide table has more than
_NUMBER = r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"


class Range(NamedTuple):
    """The limits of an argument, with what real calls show of it besides.

    Each array has an entry for each column of a table, and otherwise a single entry.
    """

    limits: Limits  # how far its numbers may go
    least_seen: Array
    most_seen: Array
    fixed: Array  # whether it never changes: a constant, or the ids and codes in a table
    may_be_zero: Array  # which is decided apart from the limits
    had_zero: bool
    specials: Array  # NaN, Inf and -Inf, if they were seen

    @property
    def is_all_whole(self) -> bool:
        """Whether every column holds whole numbers, so that a variation must hold them too."""
        return bool(self.limits.whole.all())

    def allows(self, array: Array) -> Array:
        """Returns which elements of an array a variation may hold."""
        if array.dtype.kind == "c":
            parts = self.allows(array.real) & self.allows(array.imag)
            return np.asarray(parts & ((array != 0) | self.had_zero))
        inside = self.limits.contains(array)
        for special in self.specials if array.dtype.kind == "f" else ():
            inside |= np.isnan(array) if np.isnan(special) else array == special
        return np.asarray(np.where(array == 0, self.may_be_zero, inside))

    def as_declared(self, declared: Limits) -> "Range":
        """Returns the range that `[arguments]` declares, as if the calls had filled all of it."""
        low, high = np.array([declared.low]), np.array([declared.high])
        holds_zero = bool(declared.low <= 0 <= declared.high)
        return self._replace(
            limits=Limits(low, high, np.array([declared.whole])),
            least_seen=low,
            most_seen=high,
            fixed=np.array([False]),
            may_be_zero=np.array([holds_zero]),
            had_zero=holds_zero,
        )


def is_table(arrays: Sequence[Array]) -> bool:
    """Returns whether these arrays seem to be a table: several columns, always as many.

    Arrays that were always square, or a single row, are not.
    """
    shapes = {array.shape for array in arrays}
    if any(len(shape) > 2 for shape in shapes) or len({shape[1] for shape in shapes}) > 1:
        return False
    columns = arrays[0].shape[1]
    return columns > 1 and not all(shape[0] in (1, columns) for shape in shapes)


def has_unlike_columns(array: Array) -> bool:
    """Returns whether it is plainly a wide table: some columns are constant, and others vary."""
    if array.dtype.kind != "f" or array.ndim != 2 or not 2 < len(array) != array.shape[1] > _WIDE:
        return False
    is_constant = (array == array[0]).all(axis=0)
    return bool(2 <= is_constant.sum() < len(is_constant) and len(np.unique(array)) > _WIDE)


def range_of(arrays: Sequence[Array], by_column: bool, thresholds: Sequence[float]) -> Range:
    """Returns the range of an argument that held these arrays.

    Its numbers may come nearer to zero than any that was seen, keeping their sign. They go further
    from it only to pass one of the `thresholds`, which the code compares with.
    """
    columns = arrays[0].shape[1] if by_column else 1
    numbers = np.concatenate([array.reshape(-1, columns) for array in arrays])
    if numbers.dtype.kind == "c":
        numbers = np.concatenate([numbers.real, numbers.imag])
    numbers = numbers.astype(float)
    finite = np.isfinite(numbers)
    low = numbers.min(axis=0, where=finite, initial=np.inf)
    high = numbers.max(axis=0, where=finite, initial=-np.inf)
    low, high = (np.where(finite.any(axis=0), end, 0) for end in (low, high))
    whole = np.array([is_whole(column) for column in np.where(finite, numbers, 0).T])
    fixed = ((low == high) & (whole | (len(numbers) > 1))) | (whole & ~whole.all())
    if len(numbers) == 1 and not whole.all():  # a lone number may move by a fifth
        low, high = np.sort([0.8 * low, np.where(abs(low) < 1, low, 1.2 * low)], axis=0)

    dtype, is_array = arrays[0].dtype, arrays[0].size > 1
    far = _largest_magnitude(np.maximum(abs(low), abs(high)), dtype, thresholds)
    least = abs(numbers).min(axis=0, where=finite & (numbers != 0), initial=np.inf)
    near = np.where(whole, 1, np.minimum(least, 1) / _FARTHEST_FACTOR)
    near = np.where((numbers == 0).any(axis=0), 0, near)
    floor = np.where(low < 0, np.minimum(low, -far), near)
    ceiling = np.where(high > 0, np.maximum(high, far - (dtype.kind in "iu")), -near)
    if dtype.kind == "u" and is_array:  # as in an image, where any pixel may be black
        floor = 0 * floor
    # Zero is tried if the code tests for it and the numbers come near it, but not among whole
    # numbers in an array: those may be labels or positions, for which 0 means nothing.
    is_zero_tested = (0 in thresholds) & (least <= high - low) & ~(whole & is_array)
    return Range(
        Limits(floor, ceiling, whole),
        low,
        high,
        fixed,
        may_be_zero=((floor <= 0) & (ceiling >= 0)) | is_zero_tested,
        had_zero=not all(array.all() for array in arrays),
        specials=np.unique(numbers[~finite]),
    )


def _largest_magnitude(seen: Array, dtype: np.dtype[Any], thresholds: Sequence[float]) -> Array:
    """Returns how large the numbers of each column may grow, if that is beyond those `seen`.

    With `x > 50` in the code, they may reach 100. Numbers that never passed 1 may be shares, and do
    not grow. Those that fill half of an integer class may fill all of it.
    """
    farthest = _FARTHEST_FACTOR * max(seen.max(), 1)
    beyond = [abs(threshold) for threshold in thresholds if seen.max() < abs(threshold) <= farthest]
    far = np.where(seen <= 1, 0, np.ceil(2 * max(beyond, default=0)))
    if dtype.kind not in "iu":
        return far
    span = min(np.iinfo(dtype).max + 1.0, 2.0**53)
    return np.where(2 * seen >= span, span, np.minimum(far, span))


def thresholds_in(code: str) -> list[float]:
    """Returns the numbers that MATLAB or Python code compares with or clips to.

    A name that is set to a number counts as that number. 0 is included only if tested for equality.
    """
    named = dict(re.findall(rf"(?m)^[ \t]*(\w+)[ \t]*=[ \t]*({_NUMBER})[ \t]*(?:[;#%]|$)", code))
    item = rf"({_NUMBER}|[A-Za-z_]\w*)"
    patterns = (
        rf"[<>]=?\s*{item}",
        rf"{item}\s*[<>]",
        rf"\b(?:min|max|clip)\w*\([^\n]*,\s*{item}\)",
    )
    found = (named.get(text, text) for pattern in patterns for text in re.findall(pattern, code))
    numbers = {float(text) for text in found if re.fullmatch(_NUMBER, text)} - {0.0}
    return sorted(numbers) + [0.0] * bool(re.search(r"[=~!]=\s*0(?![.\d])", code))
