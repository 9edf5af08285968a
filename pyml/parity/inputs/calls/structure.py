"""Finding the properties that a real call's array does not have by chance, and keeping them.

The properties themselves are in `inputs/properties.py`.
"""

import re
from collections.abc import Sequence

import numpy as np

from pyml.parity.core.values import Array
from pyml.parity.inputs import properties
from pyml.parity.inputs.arrays import is_square, is_vector, is_whole
from pyml.parity.inputs.properties import DISTINCT, ArrayProperty

_ELEMENTS_BEYOND_CHANCE = 6  # fewer may be sorted, say, by chance


def properties_of(array: Array, others: Sequence[Array]) -> list[ArrayProperty]:
    """Returns the properties that variations of the array must keep.

    `others` stood in its place in all the calls. A small array's property counts only if they have
    it too: `[1 2 5]` is not taken to be sorted if another call passed `[4 1 3]`.
    """
    if array.size < 2:
        return []
    alike = [other for other in others if other.size > 1]
    if is_square(array):
        alike = list(filter(is_square, alike))
    is_large = array.size >= _ELEMENTS_BEYOND_CHANCE
    with np.errstate(all="ignore"):
        found = [
            own
            for own in _possible_properties(array)
            if own.holds(array) and (is_large or all(map(own.holds, alike)))
        ]
        if all(is_whole(other) and DISTINCT.holds(other) for other in alike) and _crowded(alike):
            found.append(DISTINCT)
    return found


def with_properties(array: Array, kept: Sequence[ArrayProperty], model: Array) -> Array | None:
    """Returns an edited array with the model's properties restored; None if they cannot all be."""
    if kept and is_square(model) and not is_square(array):
        return None
    for own in kept:
        if own.restore and not own.holds(array):
            array = own.restored(array, model)
    return array if all(own.holds(array) for own in kept) else None


def neighbours_in(text: str) -> set[str]:
    """Returns which kinds of character follow which: "Ab1" gives "^A", "Aa", "a0" and "0$".

    The kinds are digits, small letters, capitals, spaces and all others.
    """
    kinds = text
    for pattern, kind in (("[0-9]", "0"), ("[a-z]", "a"), ("[A-Z]", "A"), ("[^0aA ]", ".")):
        kinds = re.sub(pattern, kind, kinds)
    return {first + second for first, second in zip(f"^{kinds}", f"{kinds}$", strict=True)}


def _possible_properties(array: Array) -> tuple[ArrayProperty, ...]:
    """Returns those that are worth testing in an array of this shape and class."""
    if is_vector(array.shape):
        can_be_ordered = array.dtype.kind != "c" and not np.isnan(array).any()
        orders = properties.ORDERS if can_be_ordered else ()
        return (*orders, properties.EVENLY_SPACED, *properties.TOTALS)
    if is_square(array):
        return (*properties.OF_SQUARE_MATRICES, *properties.TOTALS)
    if array.ndim == 3 and is_square(array[:, :, 0]):
        return (*map(properties.of_each_page, properties.OF_SQUARE_MATRICES), *properties.TOTALS)
    return properties.TOTALS


def _crowded(arrays: Sequence[Array]) -> bool:
    """Returns whether so many random whole numbers in so small a range would likely repeat.

    If so, and they never did, they are distinct on purpose, as a permutation is.
    """
    span = max(float(a.max()) for a in arrays) - min(float(a.min()) for a in arrays) + 1
    return sum(array.size * (array.size - 1) / 2 for array in arrays) >= span
