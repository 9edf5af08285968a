"""The arrays and texts of a real call, each with what stood in its place in the other calls."""

import functools
import itertools
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyml.parity.core.model import Case
from pyml.parity.core.values import (
    Array,
    StructArray,
    Value,
    bytes_of,
    fingerprint,
    is_sparse,
    paths,
    text_of,
)
from pyml.parity.core.values.paths import Path
from pyml.parity.inputs.calls import leaves, ranges, structure
from pyml.parity.inputs.calls.extents import Seen, Tie

_LARGEST_SPARSE = 250_000  # elements, zeros included, of one that is edited
_FEWEST_TEXTS = 4
_MOST_RELATED = 40
_PRINTABLE = np.arange(32, 127, dtype=np.uint8)

Bounds = tuple[float, float, bool]  # as `[arguments]` declares them: low, high, and whether whole


@dataclass(frozen=True)
class Context:
    """What the domains of one pair's calls have in common."""

    screen: Callable[[list[Case]], list[Case]]  # keeps those that the original accepts
    is_free_text: Callable[[str], bool] = lambda text: False
    declared: Mapping[Path, Bounds] = field(default_factory=dict)
    thresholds: Sequence[float] = ()
    tested_for_zero: Collection[Path] = ()  # arguments, by their own names
    is_cheap: bool = False  # enough to run on far longer inputs than any real one


@dataclass
class Part:
    """One array or text of a call. `seen` is what stood in its place in each call."""

    path: Path
    value: Value
    array: Array
    seen: list[Array]
    ties: list[Tie | None] = field(default_factory=list)
    equals: Tie | None = None  # a number that is an extent
    # Each extent that its whole numbers never passed, and whether they kept to half of it.
    within: dict[Tie, float] = field(default_factory=dict)
    declared: Bounds | None = None
    thresholds: Sequence[float] = ()

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @functools.cached_property
    def is_table(self) -> bool:
        return not self.declared and ranges.is_table(self.filled)

    @functools.cached_property
    def filled(self) -> list[Array]:
        return [array for array in self.seen if array.size]

    @property
    def model(self) -> Array:
        """A single number does not show whether it is a matrix of some kind."""
        return self.array if self.array.size > 1 else max(self.seen, key=np.size)

    @functools.cached_property
    def choices(self) -> Array | None:
        """What a number has been, if it keeps coming back to a few values."""
        if any(array.size != 1 for array in self.seen) or self.declared:
            return None
        values = np.unique(self.seen)
        return values if len(values) <= 2 * len(self.seen) / 3 else None

    @functools.cached_property
    def range(self) -> ranges.Range:
        found = ranges.range_of(self.filled, self.is_table, self.thresholds)
        return found.declared(*self.declared) if self.declared else found

    @functools.cached_property
    def properties(self) -> list[structure.Property]:
        if self.is_text:
            return [structure.Property(self._is_like_the_texts)]
        return structure.properties_of(self.model, self.seen)

    def column_order(self, real: Array) -> Array | None:
        """Which columns of a table must not rise above which, in each of these real rows."""
        if not self.is_table or self.array.shape[1] > _MOST_RELATED or self.array.dtype.kind == "c":
            return None
        # Where a table has codes, they may give each row a meaning of its own.
        return _order_in(real) if self.range.fixed.any() else self._shared_order

    @functools.cached_property
    def _shared_order(self) -> Array:
        return np.asarray(_order_in(np.concatenate(self.filled)).all(axis=0))

    @functools.cached_property
    def alphabet(self) -> Array:
        seen = np.unique(np.concatenate(self.filled, axis=None))
        return np.union1d(seen, _PRINTABLE) if len(seen) > len(_PRINTABLE) / 2 else seen

    @functools.cached_property
    def _neighbours(self) -> set[str]:
        return set().union(*(structure.neighbours_in(text_of(a.tobytes())) for a in self.seen))

    def _is_like_the_texts(self, codes: Array) -> bool:
        is_any_text = len(self.alphabet) >= len(_PRINTABLE)
        fits = is_any_text or structure.neighbours_in(text_of(codes.tobytes())) <= self._neighbours
        return fits and bool(np.isin(codes, self.alphabet).all())

    def most(self, sizes: Mapping[str, int]) -> float:
        tops = (math.floor(share * tie.length(sizes)) for tie, share in self.within.items())
        return min(tops, default=math.inf)

    def taken(self, places: Mapping[str, Sequence[int]], array: Array) -> Array | None:
        for axis, tie in enumerate(self.ties):
            if tie and tie.size in places:
                kept = tie.places(places[tie.size], array.shape[axis])
                if kept is None:
                    return None
                array = array.take(kept, axis)
        return array

    def as_value(self, array: Array) -> Value:
        if self.is_text:
            return text_of(array.tobytes())
        return type(self.value)(array) if is_sparse(self.value) else array


def parts_of(calls: Sequence[Case], own: int, context: Context) -> tuple[list[Part], list[Seen]]:
    """What may be edited or cut, and the extents of what may not."""
    parts, frozen = [], []
    for found in zip(*(paths.walk(call.values) for call in calls), strict=True):
        path, value = found[own]
        values = [item for _, item in found]
        if isinstance(value, str):
            is_free = len(set(values)) >= _FEWEST_TEXTS and all(map(context.is_free_text, values))
            seen = [np.frombuffer(bytes_of(text), np.uint8)[None] for text in values]
            if is_free and value:
                parts.append(Part(path, value, seen[own], seen))
            elif len(set(map(len, values))) > 1:
                frozen.append(tuple(map(len, values)))
        elif leaves.is_numbers(value) and all(map(_is_small, values)) and 0 not in value.shape:
            seen = [item.toarray() if is_sparse(item) else item for item in values]
            # A count or a position is not made 0 because something else is tested for that.
            may_vanish = path in context.tested_for_zero or not all(map(leaves.is_whole, seen))
            limits = [threshold for threshold in context.thresholds if threshold or may_vanish]
            declared = context.declared.get(path)
            parts.append(Part(path, value, seen[own], seen, declared=declared, thresholds=limits))
        elif isinstance(value, StructArray) or hasattr(value, "shape"):
            shaped = [item.items if isinstance(item, StructArray) else item for item in values]
            frozen += extents_of(shaped, shaped[own])
    return parts, frozen


def _is_small(value: Value) -> bool:
    return not is_sparse(value) or int(value.shape[0]) * int(value.shape[1]) <= _LARGEST_SPARSE


def extents_of(seen: Sequence[Any], own: Any) -> list[Seen]:
    """For each axis. A row in one call and a column in the next have one length."""
    if all(leaves.is_vector(array.shape) for array in seen):
        lengths, ones = tuple(int(a.shape[0] * a.shape[1]) for a in seen), (1,) * len(seen)
        is_row = next((array.shape[0] == 1 for array in (own, *seen) if array.size > 1), False)
        return [ones, lengths] if is_row else [lengths, ones]
    return [tuple(int(array.shape[axis]) for array in seen) for axis in range(own.ndim)]


def relate_to_extents(part: Part, ties: Mapping[Seen, Tie]) -> None:
    if part.is_text or part.array.dtype == bool or not all(map(leaves.is_whole, part.seen)):
        return
    tops = tuple(int(array.max(initial=0)) for array in part.seen)
    if all(array.size == 1 for array in part.seen) and tops in ties:
        part.equals = ties[tops]
    elif min(array.min(initial=0) for array in part.seen) >= 0 and max(tops) > 1:
        for seen, tie in ties.items():
            share = max(top / max(extent, 1) for top, extent in zip(tops, seen, strict=True))
            if share <= 1:
                part.within[tie] = 1.0 if share > 0.5 else 0.5


def is_editable(part: Part, calls: int) -> bool:
    if part.declared:
        return True
    is_constant = calls > 1 and len(set(map(fingerprint, part.seen))) == 1
    return not (part.equals or is_constant or part.range.fixed.all())


def sharing_positions(parts: Sequence[Part]) -> list[Part]:
    """Arrays that divide 1 to n among them in every call, as the kinds of node in a network do."""

    def is_set(array: Array) -> bool:
        return leaves.is_whole(array) and array.min() >= 1 and structure.is_distinct(array)

    sets = [p for p in parts[:_MOST_RELATED] if not p.is_text and all(map(is_set, p.filled))]
    sets.sort(key=lambda part: -part.array.size)
    found: list[Part] = []
    for first in sets:
        group, held = [first], first.seen
        for part in sets:
            joined = [np.append(*pair) for pair in zip(held, part.seen, strict=True)]
            if all(map(structure.is_distinct, joined)) and not (_fill(held) and not _fill(joined)):
                group, held = [*group, part], joined
        found += group if len(group) > 1 and _fill(held) else []
    return found


def _fill(sets: Sequence[Array]) -> bool:
    return all(each.size >= max(5, 0.75 * each.max(initial=0)) for each in sets)


def orders_among(parts: Sequence[Part]) -> list[tuple[int, int, Any]]:
    """Which arrays were below which in every call, where their ranges do not see to that."""
    found = []
    real = [(n, p) for n, p in enumerate(parts) if p.array.dtype.kind in "iuf" and not p.is_text]
    for (a, lower), (b, upper) in itertools.permutations(real[:_MOST_RELATED], 2):
        pairs = list(zip(lower.seen, upper.seen, strict=True))
        alike = lower.ties == upper.ties and all(x.shape == y.shape for x, y in pairs)
        if alike and lower.range.high.max() * 2 >= upper.range.low.min():
            holding = (c for c in (np.less, np.less_equal) if all(c(x, y).all() for x, y in pairs))
            found += [(a, b, compare) for compare in itertools.islice(holding, 1)]
    return found


def _order_in(rows: Array) -> Array:
    return np.asarray(rows[:, :, None] <= rows[:, None, :])
