"""Simple questions about one array: whether it holds numbers, whole ones, and in what shape."""

from typing import Any

import numpy as np

from pyml.parity.core.values import Array, Value, is_sparse


def is_numbers(value: Value) -> bool:
    """Returns whether it is a numeric or logical array, dense or sparse."""
    return (isinstance(value, np.ndarray) and value.dtype.kind in "biufc") or is_sparse(value)


def is_whole(array: Any) -> bool:
    """Returns whether it holds only whole numbers, each of which a double holds exactly."""
    numbers = array.data if is_sparse(array) else array
    if numbers.dtype.kind != "f":
        return bool(numbers.dtype.kind != "c")
    return bool(((numbers == np.rint(numbers)) & (abs(numbers) <= 2**53)).all())


def is_vector(shape: tuple[int, ...]) -> bool:
    """Returns whether this is the shape of a row, a column or a single number."""
    return len(shape) == 2 and 1 in shape


def is_square(array: Array) -> bool:
    return array.ndim == 2 and array.shape[0] == array.shape[1]
