"""The inputs that are as valid as one real call is, judging by what it shares with the others."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from pyml.parity.core.model import Case, Sample
from pyml.parity.core.values import (
    Array,
    Value,
    is_sparse,
    paths,
)
from pyml.parity.inputs.calls import extents, leaves, ranges, structure
from pyml.parity.inputs.calls.parts import (
    Context,
    Part,
    extents_of,
    is_editable,
    orders_among,
    parts_of,
    relate_to_extents,
    sharing_positions,
)
from pyml.parity.inputs.mutate import Limits

_MOST_PARTS = 60
_LONGEST = 10_000


class Cut(dict[str, int]):
    """A sample's sizes, with the places of the real call that it holds along each."""

    def __init__(self, domain: "CallDomain", places: Mapping[str, Sequence[int]]) -> None:
        super().__init__({name: len(kept) for name, kept in places.items()})
        self.domain, self.places = domain, places


class CallDomain:
    def __init__(self, call: Case, others: Sequence[Case], context: Context) -> None:
        """`others` are the calls of the same build, this one included."""
        self.call = call
        self._context = context
        self._own = next(n for n, other in enumerate(others) if other is call)
        self._parts, frozen = parts_of(others, self._own, context)
        found = [extents_of(part.seen, part.array) for part in self._parts]
        self.sizes, ties = extents.tied([e for each in found for e in each], self._own, frozen)
        for part, own in zip(self._parts, found, strict=True):
            part.ties = [ties.get(extent) for extent in own]
            relate_to_extents(part, ties)
        shared = {id(part) for part in sharing_positions(self._parts) if not part.declared}
        editable = [p for p in self._parts if is_editable(p, len(others)) and id(p) not in shared]
        self.parts = editable[:_MOST_PARTS]
        kept = {id(part) for part in self.parts}
        self._followers = [
            part for part in self._parts if id(part) not in kept and (part.equals or any(part.ties))
        ]
        # A sparse matrix is a network, which falls apart when it is cut. So do its lists of nodes.
        whole = [part for part in self._parts if is_sparse(part.value) or id(part) in shared]
        networks = {tie.size for part in whole for tie in part.ties if tie}
        self._uncut = {t.size for p in self._parts if id(p) in shared for t in p.ties if t}
        # Each column of a table has its own meaning, so none may go.
        self._uncut |= {t.size for p in self._parts if p.is_table for t in p.ties[1:] if t}
        self.varying = {name for name, size in self.sizes.items() if size.varies} - networks
        self._orders = orders_among(self.parts)
        self.start = Sample(
            Cut(self, {name: range(size.own) for name, size in self.sizes.items()}),
            tuple(part.array for part in self.parts),
        )

    def sample(self, case: Case) -> Sample | None:
        if case.sample and getattr(case.sample.sizes, "domain", None) is self:
            return case.sample
        return self.start if case.values is self.call.values else None

    def limits(self, sample: Sample) -> list[Limits]:
        return [
            Limits(
                float(part.range.floor.min()),
                min(float(part.range.ceiling.max()), part.most(sample.sizes)),
                whole=bool(part.range.whole.all()),
                is_text=part.is_text,
                symmetric=array.shape == array.T.shape and np.array_equal(part.array, part.array.T),
            )
            for part, array in zip(self.parts, sample.arrays, strict=True)
        ]

    def size_limits(self, sample: Sample) -> dict[str, tuple[float, float]]:
        limits = {}
        for name, size in self.sizes.items():
            # Like a value, a length goes far past those seen only to pass a number in the code.
            axes = max(sum(bool(t and t.size == name) for t in p.ties) for p in self._parts)
            marks = self._context.thresholds if self._context.is_cheap and axes == 1 else ()
            most = 2.0 * max(*size.seen, 0, *(n for n in marks if n % 1 == 0 and n <= _LONGEST))
            limits[name] = (size.least, most) if name in self.varying else (sample.sizes[name],) * 2
        return dict(limits)

    def redrawn(self, sizes: Mapping[str, int], rng: np.random.Generator) -> Sample | None:
        """The real call, repeated or cut to these sizes."""
        kept = {name: [p % self.sizes[name].own for p in range(n)] for name, n in sizes.items()}
        resized = self.resized(self.start, kept)
        return resized and self.admitted(resized)

    def resized(self, sample: Sample, kept: Mapping[str, Sequence[int]]) -> Sample | None:
        kept = {n: places for n, places in kept.items() if len(places) and n not in self._uncut}
        for name, places in kept.items():
            size = self.sizes[name]
            length = next(filter(size.admits, range(len(places), len(places) + size.step + 2)), 0)
            if not length:
                return None
            spare = (place for place in range(sample.sizes[name]) if place not in places)
            kept[name] = [*places, *itertools.islice(spare, length - len(places))]
        if not all(self.sizes[name].admits(len(places)) for name, places in kept.items()):
            return None
        before = _cut(sample).places
        cut = Cut(self, {**before, **{n: [before[n][p] for p in kept[n]] for n in kept}})
        arrays = [p.taken(kept, array) for p, array in zip(self.parts, sample.arrays, strict=True)]
        found = tuple(array for array in arrays if array is not None)
        return Sample(cut, found) if len(found) == len(arrays) else None

    def admitted(self, sample: Sample) -> Sample | None:
        """An element that is not allowed goes back to what it was in the real call."""
        cut = _cut(sample)
        for (first, a), (second, b) in itertools.permutations(self.sizes.items(), 2):
            if cut[first] > cut[second] and all(map(int.__le__, a.seen, b.seen)):
                return None
        arrays = []
        with np.errstate(all="ignore"):
            for part, array in zip(self.parts, sample.arrays, strict=True):
                valid = (
                    array if array is part.array and not part.within else _valid(part, array, cut)
                )
                if valid is None:
                    return None
                arrays.append(valid)
        if not all(compare(arrays[a], arrays[b]).all() for a, b, compare in self._orders):
            return None
        return Sample(cut, tuple(arrays))

    def fresh(self, sample: Sample, rng: np.random.Generator, count: int) -> list[Sample]:
        return []

    def cases(self, samples: Sequence[Sample], streams: Sequence[int]) -> list[Case]:
        return self._context.screen(list(filter(None, map(self.case, samples, streams))))

    def case(self, sample: Sample, stream: int) -> Case | None:
        """Whether or not the original accepts it."""
        cut = _cut(sample)
        changes = {
            part.path: part.as_value(array)
            for part, array in zip(self.parts, sample.arrays, strict=True)
            if array is not part.array
        }
        for part in self._followers if cut is not self.start.sizes else ():
            array = part.taken(cut.places, part.array)
            if array is None:
                return None
            if part.equals:
                array = np.full_like(array, part.equals.length(cut))
            changes[part.path] = part.as_value(array)
        values = paths.replaced(self.call.values, changes)
        return self.call._replace(
            values=values, stream=stream, sample=sample, draws=None, source="varied"
        )


def origin_of(case: Case) -> int:
    """Equal for a real call and its variations, which are not independent evidence."""
    cut = case.sample and case.sample.sizes
    return id(cut.domain.call.values if isinstance(cut, Cut) else case.values)


def builds_of(calls: Sequence[Case]) -> list[object]:
    """Equal for calls that hold the same kinds of value in the same places.

    Where single numbers are all whole and arrays are not, as with a node or weights for the
    nodes, those are two kinds.
    """
    walks = [list(paths.walk(call.values)) for call in calls]
    numbers = [(p, v) for walk in walks for p, v in walk if len(p) == 1 and leaves.is_numbers(v)]
    fractional = {(path, value.size == 1) for path, value in numbers if not leaves.is_whole(value)}
    split = {path for path, _ in fractional if (path, True) not in fractional}
    return [
        tuple((path, _kind(value), path in split and np.size(value) == 1) for path, value in walk)
        for walk in walks
    ]


def _kind(value: Value) -> object:
    if not isinstance(value, np.ndarray):
        return type(value)
    return value.dtype, value.ndim, ranges.has_unlike_columns(value) and value.shape[1]


def _cut(sample: Sample) -> Cut:
    assert isinstance(sample.sizes, Cut)
    return sample.sizes


def _valid(part: Part, array: Array, cut: Cut) -> Array | None:
    real = part.taken(cut.places, part.array)
    if real is None:
        return None
    array = np.where(part.range.allows(array) & ~part.range.fixed, array, real)
    if (order := part.column_order(real)) is not None:
        crossed = order & (array[:, :, None] > array[:, None, :])
        array = np.where(np.reshape(crossed.any(axis=(1, 2)), (-1, 1)), real, array)
    if part.within:
        if part.most(cut) < part.range.floor.max():
            return None
        array = np.minimum(array, part.most(cut), dtype=float)
    return structure.with_properties(array.astype(real.dtype), part.properties, part.model)
