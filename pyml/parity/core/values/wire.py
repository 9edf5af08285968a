"""Octave's values as bytes, many at a time. `pyml_read.m` and `pyml_write.m` are the other end.

A run of values is written in groups of one kind and rank, so that Octave handles a group with a
few vector operations instead of a loop. All counts are little-endian doubles.

    run     := count, number of groups, group...
    group   := kind, rank, members, their places in the run (from 1), their shapes, payload
    payload := numbers or chars: the elements of every member, each by column
               complex: every real part, then every imaginary part
               cell: one run of all the members' items
               struct: a run of cells of field names, a run of cells of values (field fastest)
               sparse: runs of row indices, of column indices, of entries
               opaque: a run of descriptions
               repeat: for each member, the place of the earlier value that it is (its rank is 0)

Cases share many of their structs, and structs their field names, so those are written only once.

A handle, a map, a table or an object travels as a struct of its kind, a label and its contents,
which `pyml_packed.m` makes and `pyml_revived.m` undoes.
"""

import collections
import functools
import itertools
import math
import operator
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from pyml.parity.core.values import (
    DTYPES,
    KINDS,
    Array,
    Composite,
    Construction,
    Dictionary,
    Invocation,
    Opaque,
    StructArray,
    Value,
    are_plain,
    cell,
    coordinates,
    cut,
    is_sparse,
    text_of,
    within,
)
from pyml.parity.core.values.forms import char_array, char_codes

Buffer = bytes | memoryview

_DENSE = [*DTYPES.values(), np.dtype("S1"), np.dtype("complex128"), np.dtype("complex64")]
_CELL, _STRUCT, _SPARSE, _OPAQUE, _REPEAT = range(len(_DENSE) + 1, len(_DENSE) + 6)
_PACKED = ("pyml_kind", "label", "contents")
_KINDS = {dtype: kind for kind, dtype in enumerate(_DENSE, 1)} | {np.dtype(object): _CELL}


def encode(value: Value) -> list[Buffer]:
    return list(_run([value]))


def decode(data: bytes | Array) -> Value:
    return _WireReader(data).run()[0]


def _doubles(numbers: Iterable[float]) -> bytes:
    return np.fromiter(numbers, "<f8").tobytes()


def _run(values: Sequence[Value]) -> Iterator[Buffer]:
    keys: list[Any]
    if are_plain(values):
        keys, repeats = list(map(operator.attrgetter("dtype", "ndim"), values)), {}
    else:
        repeats = _repeats(values)
        values = [
            value if type(value) is np.ndarray or place in repeats else _as_array(value)
            for place, value in enumerate(values)
        ]
        keys = [(v.dtype, v.ndim) if type(v) is np.ndarray else _key(v) for v in values]
    groups = _places_by_key(keys, repeats)
    yield _doubles([len(values), len(groups) + bool(repeats)])
    for (kind, rank), places in groups.items():
        kind = _KINDS.get(kind, kind)
        members = values if len(places) == len(values) else [values[place] for place in places]
        arrays = [member.items for member in members] if kind == _STRUCT else members
        yield _doubles([kind, rank, len(members)])
        yield (np.array(places, "<f8") + 1).tobytes()
        yield _doubles(itertools.chain.from_iterable([array.shape for array in arrays]))
        yield from _payload(kind, members)
    if repeats:
        yield _doubles([_REPEAT, 0, len(repeats)])
        yield _doubles(place + 1 for place in (*repeats, *repeats.values()))


def _places_by_key(keys: Sequence[Any], left_out: Collection[int]) -> dict[Any, Sequence[int]]:
    if len(set(keys)) == 1 and not left_out:
        return {keys[0]: range(len(keys))}
    places: dict[Any, Any] = collections.defaultdict(list)
    for place, key in enumerate(keys):
        if place not in left_out:
            places[key].append(place)
    return places


def _repeats(values: Sequence[Value]) -> dict[int, int]:
    """Returns, by the place of each container that came before, the place where it first did.

    One that holds a map does not count, since in Octave a call could change it for the others.
    """
    first: dict[int, int] = {}
    earlier = {
        place: first[id(value)]
        for place, value in enumerate(values)
        if (value.dtype.hasobject if type(value) is np.ndarray else type(value) is not str)
        and first.setdefault(id(value), place) != place
    }
    unshared = {
        place
        for place in set(earlier.values())
        if any(isinstance(part, Dictionary) for part in within([values[place]]))
    }
    return {place: source for place, source in earlier.items() if source not in unshared}


@functools.lru_cache(maxsize=1024)
def _names(fields: tuple[str, ...]) -> Array:
    """Returns field names as a column, and the same object each time, so that it is a repeat."""
    return cell(fields).T


def _field_values(struct: StructArray) -> Array:
    return cell([item[name] for item in struct.items.ravel("F") for name in struct.fields]).T


def _as_array(value: Value) -> Value:
    if isinstance(value, str):
        return char_codes(value)
    if isinstance(value, dict):
        return StructArray(tuple(value), cell([value]))
    if isinstance(value, Opaque):
        return _Described(value)
    if type(value) is Invocation:  # there are many, and Octave reads cells faster than structs
        return cell([value.name, *value.passed()])
    if isinstance(value, Composite) and not isinstance(value, StructArray):
        parts = list(vars(value).values())
        if isinstance(value, Construction):
            parts = [value.name, cell(value.passed())]
        return _as_array(dict(zip(_PACKED, (type(value).__name__.lower(), *parts), strict=True)))
    return value


class _Described:
    shape = (1, 1)

    def __init__(self, value: Opaque) -> None:
        self.kind = value.kind


def _key(value: Value) -> tuple[int, int]:
    if isinstance(value, StructArray):
        return _STRUCT, value.items.ndim
    return _SPARSE if is_sparse(value) else _OPAQUE, 2


def _payload(kind: int, members: Sequence[Value]) -> Iterator[Buffer]:
    if kind == _CELL:
        yield from _run([item for member in members for item in member.ravel("F").tolist()])
    elif kind == _STRUCT:
        yield from _run([_names(member.fields) for member in members])
        yield from _run([_field_values(member) for member in members])
    elif kind == _SPARSE:
        entries = [member.tocoo() for member in members]
        for axis in (0, 1):
            yield from _run([coordinates(entry)[axis][:, None] + 1.0 for entry in entries])
        yield from _run([entry.data[:, None] for entry in entries])
    elif kind == _OPAQUE:
        yield from _run([member.kind for member in members])
    else:
        data: Buffer
        if len(members) == 1:  # it may be large, and NumPy allocates that faster than bytes do
            data = members[0].ravel("F").view(np.uint8).data
        else:
            data = b"".join([member.tobytes("F") for member in members])
        if _DENSE[kind - 1].kind == "c":
            numbers = np.frombuffer(data, _DENSE[kind - 1])
            data = numbers.real.tobytes() + numbers.imag.tobytes()
        yield data


class _WireReader:
    def __init__(self, data: bytes | Array) -> None:
        self._data = data
        self._at = 0

    def _take(self, dtype: Any, count: int) -> Array:
        taken: Array = np.frombuffer(self._data, dtype, count, self._at)
        self._at += taken.nbytes
        return taken if taken.flags.aligned else taken.copy()

    def _counts(self, count: int) -> Array:
        return self._take("<f8", count).astype(int)

    def run(self) -> list[Value]:
        count, groups = self._counts(2).tolist()
        values: dict[int, Value] = {}
        for _ in range(groups):
            kind, rank, size = self._counts(3).tolist()
            places, shapes = self._counts(size), self._counts(size * rank).reshape(size, rank)
            if kind == _REPEAT:
                members = [values[source] for source in self._counts(size).tolist()]
            else:
                members = self._members(kind, shapes)
            if groups == 1 and size == count:
                return members
            values.update(zip(places.tolist(), members, strict=True))
        if len(values) != count:
            raise ValueError("a run of values is incomplete")
        return [values[place] for place in range(1, count + 1)]

    def _members(self, kind: int, shapes: Array) -> list[Value]:
        if kind == _STRUCT:
            return list(map(_struct, self.run(), self.run(), shapes.tolist()))
        if kind == _SPARSE:
            return list(map(_sparse, self.run(), self.run(), self.run(), shapes.tolist()))
        if kind == _OPAQUE:
            return list(map(Opaque, self.run()))
        ends = np.cumsum(shapes.prod(axis=1)).tolist()
        flat = cell(self.run())[0] if kind == _CELL else self._numbers(_DENSE[kind - 1], ends[-1])
        if kind == _CELL:
            spans = zip([0, *ends], ends, shapes.tolist(), strict=False)
            return [flat[start:end].reshape(shape, order="F") for start, end, shape in spans]
        if flat.dtype.kind != "S":
            return cut(flat, shapes, "F")
        if shapes.shape[1] == 2 and (shapes[:, 0] == 1).all() and shapes.all():  # as names are
            data = flat.tobytes()
            return [text_of(data[start:end]) for start, end in itertools.pairwise([0, *ends])]
        return list(map(char_array, cut(flat, shapes, "F")))

    def _numbers(self, dtype: np.dtype[Any], count: int) -> Array:
        if dtype.kind != "c":
            return self._take(dtype, count)
        parts = self._take(np.finfo(dtype).dtype, 2 * count).reshape(2, count)
        return parts.T.copy().view(dtype)[:, 0]


def _struct(names: Array, values: Array, shape: list[int]) -> Value:
    fields = tuple(names.flat)
    rest = iter(values.ravel("F").tolist())
    if fields == _PACKED and shape == [1, 1]:
        kind, label, contents = rest
        return contents if isinstance(contents, Opaque) else KINDS[kind](label, contents)
    items = [dict(zip(fields, rest, strict=False)) for _ in range(math.prod(shape))]
    return items[0] if shape == [1, 1] else StructArray(fields, cell(items, shape))


def _sparse(rows: Array, columns: Array, entries: Array, shape: list[int]) -> Value:
    from scipy.sparse import csc_array

    places = (rows.ravel().astype(int) - 1, columns.ravel().astype(int) - 1)
    return csc_array((entries.ravel(), places), shape=(shape[0], shape[1]))
