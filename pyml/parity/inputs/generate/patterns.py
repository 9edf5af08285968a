"""Patterns across rows and columns, which independent random elements almost never show.

Each pattern returns an array of the same shape, and may change the one that it is given.
"""

from collections.abc import Callable

import numpy as np

from pyml.parity.core.values import Array, mirrored
from pyml.parity.inputs.arrays import is_square

Pattern = Callable[[Array, np.random.Generator], Array]


def _below(count: int, rng: np.random.Generator) -> int:
    """Returns a random whole number from 0 to `count - 1`, much faster than `rng.integers` does."""
    return int(rng.random() * count)


def repeated_rows(array: Array, rng: np.random.Generator) -> Array:
    """Returns rows picked at random from the array, so that some occur twice."""
    return array.take((rng.random(len(array)) * len(array)).astype(int), axis=0)


def constant_column(array: Array, rng: np.random.Generator) -> Array:
    """Returns the array with one column made constant."""
    column = _below(array.shape[1], rng)
    array[:, column] = array[0, column]
    return array


def palindrome(array: Array, rng: np.random.Generator) -> Array:
    """Returns the array with its last rows made the mirror image of its first."""
    half = len(array) // 2
    array[len(array) - half :] = array[:half][::-1]
    return array


def symmetric(array: Array, rng: np.random.Generator) -> Array:
    """Returns a square matrix made symmetric, and any other array as it is."""
    return mirrored(array) if is_square(array) else array


def zero_block(array: Array, rng: np.random.Generator) -> Array:
    """Returns the array with its leading or its trailing rows set to zero."""
    cut = 1 + _below(len(array) - 1, rng)
    array[slice(cut, None) if rng.random() < 0.6 else slice(cut)] = 0
    return array


def zero_padded(array: Array, rng: np.random.Generator) -> Array:
    """Returns the array with each column ending in zeros, after a length of its own."""
    lengths = 1 + rng.random(array.shape[1:]) * (len(array) - 1) // 1
    array[np.greater_equal.outer(np.arange(len(array)), lengths)] = 0
    return array


def zero_row(array: Array, rng: np.random.Generator) -> Array:
    """Returns the array with one row set to zero."""
    array[_below(len(array), rng)] = 0
    return array


def triangular(array: Array, rng: np.random.Generator) -> Array:
    """Returns the upper triangle of a matrix, with or without its diagonal."""
    return np.triu(array, _below(2, rng)) if array.ndim == 2 else array


# These only move values about, so they suit any range. The others need 0 to be allowed.
COPYING: tuple[Pattern, ...] = (
    repeated_rows,
    repeated_rows,
    constant_column,
    palindrome,
    symmetric,
)
ZEROING: tuple[Pattern, ...] = (zero_padded, zero_block, zero_row, triangular)


def patterned(array: Array, options: tuple[Pattern, ...], rng: np.random.Generator) -> Array:
    """Returns a copy with one of the patterns, along either its rows or its columns."""
    if array.size < 2:
        return array
    pattern = options[_below(len(options), rng)]
    across = array.shape[0] == 1 or (array.shape[1] > 1 and rng.random() < 0.5)
    if not across:
        return pattern(array.copy(), rng)
    return pattern(array.swapaxes(0, 1).copy(), rng).swapaxes(0, 1)
