"""Questions about one array within an argument."""

from typing import Any

import numpy as np

from pyml.parity.core.values import Value, is_sparse


def is_numbers(value: Value) -> bool:
    return (isinstance(value, np.ndarray) and value.dtype.kind in "biufc") or is_sparse(value)


def is_whole(array: Any) -> bool:
    """Whether it holds only whole numbers, each of which a double holds exactly."""
    numbers = array.data if is_sparse(array) else array
    if numbers.dtype.kind != "f":
        return bool(numbers.dtype.kind != "c")
    return bool(((numbers == np.rint(numbers)) & (abs(numbers) <= 2**53)).all())


def is_vector(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and 1 in shape
