"""Traced values as bare numbers, alike if they differ only in layout or in counting from 0."""

import collections
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from pyml.parity.compare.closeness import close
from pyml.parity.core.values import Array, bytes_of, is_sparse

_LARGEST_DENSIFIED = 1_000_000
_SINGLE_ULPS = 2.0**36  # of a double: a hundred or so of a single
T = TypeVar("T")


class Numbers:
    """A traced value, as an array with no dimension of 1."""

    def __init__(self, array: Array, is_single: bool = False) -> None:
        self.array = array
        self.is_single = is_single

    @cached_property
    def key(self) -> Hashable:
        return self.array.shape, hash(self.array.tobytes())

    @cached_property
    def sums(self) -> tuple[float, float]:
        """The sum of the finite elements and that of their magnitudes, which no layout changes."""
        finite = self.array[np.isfinite(self.array)]
        total = finite.sum()
        return float(total.real + total.imag), float(abs(finite).sum())

    @cached_property
    def is_distinctive(self) -> bool:
        """Whether two calculations are unlikely to give it by chance.

        0.7391 and [3 8 1 5] are distinctive; 1, 0.5 and 1:10 are not.
        """
        flat = self.array[np.isfinite(self.array)]
        if (flat.real * 16 % 1).any() or (flat.imag * 16 % 1).any():
            return True
        is_ramp = len(np.unique(abs(np.diff(flat)))) == 1
        return len(np.unique(flat)) > 3 and not is_ramp

    @property
    def is_constant(self) -> bool:
        return len(np.unique(self.array)) <= 1

    def layouts(self, shape: tuple[int, ...]) -> Iterator[Array]:
        """Yields it in this shape, in each way that a port may have it: as is, transposed or
        reshaped.
        """
        array = self.array
        if array.shape == shape:
            yield array
        if array.ndim > 1 and array.shape == shape[::-1]:
            yield array.T
        if array.size == np.prod(shape) and array.ndim != len(shape):
            yield array.reshape(shape, order="F")
            yield array.reshape(shape)


def numbers_of(raw: Any) -> Numbers | None:
    """Returns a traced value as numbers, with text as its codes; None if it is not numeric."""
    if isinstance(raw, str):
        raw = [*bytes_of(raw)]
    elif is_sparse(raw):
        raw = raw.toarray() if np.prod(raw.shape) <= _LARGEST_DENSIFIED else raw.tocsc().data
    try:
        array = np.asarray(raw)
        if array.dtype == object and array.ndim:  # a cell of numbers
            array = np.array(array.tolist())
    except ValueError:  # rows of several lengths
        return None
    if array.dtype.kind not in "biufc":
        return None
    is_single = array.dtype.char in "fF"
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    return Numbers(np.atleast_1d(array.squeeze()) if array.size else array.ravel(), is_single)


def joined(values: Iterable[Numbers]) -> Numbers:
    """Returns what a statement gave in all the passes of a loop, as vectorised code
    would hold it.
    """
    return Numbers(np.concatenate([value.array.ravel() for value in values]))


def alike(original: Numbers, port: Numbers, ulps: float) -> bool:
    """Whether the values are within `ulps` of each other in some layout, or one apart
    as positions.
    """
    if original.key == port.key:
        return True
    if original.is_single:
        ulps = max(ulps, _SINGLE_ULPS)
    return any(_alike(array, port.array, ulps) for array in original.layouts(port.array.shape))


def same(original: Numbers, port: Numbers, ulps: float) -> bool:
    """Whether the values are within `ulps` of each other as they stand."""
    if original.array.shape != port.array.shape:
        return False
    ulps = max(ulps, _SINGLE_ULPS * original.is_single)
    return bool(close(original.array, port.array, ulps, normwise=True).all())


def _alike(original: Array, port: Array, ulps: float) -> bool:
    """Whether arrays of one shape are close, or the original's is the port's plus one."""
    is_close = close(original, port, ulps, normwise=True)
    if is_close.all():
        return True
    is_index = (original == port + 1) & (port.real % 1 == 0) & (port.real >= -1)
    if (is_index | ((original == 0) & (port == 0))).all():  # with places not yet filled
        return True
    # A table may hold positions in some of its columns.
    axes = (None, 0, 1) if port.ndim == 2 else (None,)
    return any(np.all(is_index.all(axis) | is_close.all(axis)) for axis in axes)


class ValueIndex(Generic[T]):
    """One side's values, to be searched for one of the other's."""

    def __init__(self, items: Iterable[tuple[Numbers, T]], is_original: bool, ulps: float) -> None:
        # A loop gives the same value many times over, which is compared once.
        self._held: dict[Hashable, list[T]] = collections.defaultdict(list)
        self._by_size: dict[int, list[Numbers]] = collections.defaultdict(list)
        self._sums: dict[int, Array] = {}
        self._found: dict[Hashable, list[T]] = {}
        self._is_original, self._ulps = is_original, ulps
        for value, item in items:
            if value.key not in self._held:
                self._by_size[value.array.size].append(value)
            self._held[value.key].append(item)

    def find(self, value: Numbers) -> list[T]:
        """Returns the items whose values are alike to this one."""
        if value.key not in self._found:
            equals = self._equals(value)
            self._found[value.key] = [item for other in equals for item in self._held[other.key]]
        return self._found[value.key]

    def _equals(self, value: Numbers) -> Iterator[Numbers]:
        """Yields the held values that are alike to this one. Their sums rule most out at once."""
        size = value.array.size
        held = self._by_size[size]
        if size not in self._sums:
            self._sums[size] = np.array([other.sums[0] for other in held])
        total, scale = value.sums
        excess = (self._sums[size] - total) * (1 if self._is_original else -1)
        shift = np.clip(np.rint(excess), 0, size)
        # Positions fill a whole array, or whole rows or columns.
        extents = value.array.shape if value.array.ndim == 2 else (size or 1,)
        is_shift = (shift % extents[0] == 0) | (shift % extents[-1] == 0)
        is_single = value.is_single or any(other.is_single for other in held[:20])
        allowed = max(self._ulps, _SINGLE_ULPS * is_single) * 2.0**-51 * scale * size
        for place in np.flatnonzero(abs(excess - shift * is_shift) <= allowed):
            other = held[place]
            if alike(*((other, value) if self._is_original else (value, other)), self._ulps):
                yield other
