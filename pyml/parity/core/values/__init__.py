"""Octave's values as Python holds them, with class, shape and bits intact.

| Octave                   | Here                                             |
|--------------------------|--------------------------------------------------|
| numeric or logical array | ndarray of the matching dtype, at least 2-D      |
| char row, or ''          | str (bytes that are not UTF-8 are escaped)       |
| any other char array     | ndarray of dtype S1                              |
| cell                     | ndarray of dtype object, at least 2-D            |
| 1x1 struct               | dict                                             |
| any other struct array   | StructArray                                      |
| sparse                   | scipy.sparse.csc_array                           |
| function handle          | Handle; as a result, Tabulated                   |
| containers.Map           | Dictionary                                       |
| object                   | Instance; as an argument, Construction, or in a  |
|                          | real call SavedObject                            |
| table, timetable         | Table                                            |
| datetime, duration,      | Typed                                            |
| categorical, string      |                                                  |
| anything else            | Opaque                                           |
"""

import dataclasses
import enum
import itertools
import operator
import sys
import types
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyml.parity.core.errors import ParityError

Array = NDArray[Any]
Value = Any

DTYPES: dict[str, np.dtype[Any]] = {
    "double": np.dtype("float64"),
    "single": np.dtype("float32"),
    "logical": np.dtype("bool"),
    **{
        f"{sign}int{bits}": np.dtype(f"{sign}int{bits}")
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
}
CLASSES = {dtype: name for name, dtype in DTYPES.items()} | {
    np.dtype("complex128"): "double",
    np.dtype("complex64"): "single",
    np.dtype("S1"): "char",
}
MAX_ELEMENTS = 20_000_000
MAX_NESTING = 32
_FEW = 8
_NEVER_SPARSE = frozenset({np.ndarray, str, float, int, bool, dict})  # SciPy is slower to say so
SEQUENCE = "pyml_calls"  # the keyword of the argument that holds a sequence of calls


class Unplayable(ParityError):
    """Raised within a port's call, when it cannot be given a value. That is no difference."""


@dataclass(frozen=True)
class Opaque:
    """Something that cannot be compared, such as a Java object."""

    kind: str


class Omitted(enum.Enum):
    """An argument that a case leaves out, on both sides."""

    OMITTED = enum.auto()


OMITTED = Omitted.OMITTED


class Composite:
    """A dataclass of two fields: a label, and contents that are themselves a value."""


@dataclass(frozen=True)
class StructArray(Composite):
    """`items` is an object array of dicts; `fields` survives even when it is empty."""

    fields: tuple[str, ...]
    items: Array


@dataclass(frozen=True)
class Handle(Composite):
    code: str  # as `func2str` writes it, with its @
    captured: dict[str, Value]


@dataclass(frozen=True)
class Tabulated(Composite):
    """A handle that was returned. Each table has a row for each call: its arguments, its value."""

    code: str
    tables: Array


@dataclass(frozen=True)
class Dictionary(Composite):
    header: Array  # a cell of its KeyType, its ValueType and then its keys
    values: Array

    def items(self) -> dict[Any, Value]:
        keys = [key if isinstance(key, str) else key.item() for key in self.header.flat[2:]]
        keys = [int(key) if isinstance(key, float) and key.is_integer() else key for key in keys]
        return dict(zip(keys, self.values.flat, strict=True))


@dataclass(frozen=True)
class Instance(Composite):
    name: str  # of its class
    properties: dict[str, Value]  # the public ones


@dataclass(frozen=True)
class SavedObject(Composite):
    """An object that a real call held, with all that is needed to restore it.

    No path leads into it, since editing one property alone could leave it inconsistent.
    """

    header: Array  # a cell of its class, 'value', 'handle' or 'old', and its public properties
    contents: dict[str, dict[str, Value]]  # "state", private too; "derived", constant or computed

    @property
    def name(self) -> str:
        return str(self.header.flat[0])

    @property
    def is_handle(self) -> bool:
        return bool(self.header.flat[1] == "handle")

    @property
    def values(self) -> dict[str, Value]:
        """Every property, as reading it would give it."""
        return self.contents["state"] | self.contents["derived"]

    @property
    def public(self) -> dict[str, Value]:
        return {name: value for name, value in self.values.items() if name in self.header.flat[2:]}


@dataclass(frozen=True)
class Invocation(Composite):
    """A call that is part of a case. Its arguments are a case's: any may be OMITTED."""

    signature: tuple[str, ...]  # what is called, then each argument's keyword or ""
    arguments: tuple[Value, ...]

    @property
    def name(self) -> str:
        return self.signature[0]

    def passed(self) -> list[Value]:
        return passed(self.arguments, self.signature[1:])


class Construction(Invocation):
    """An object, as the call that makes it anew on either side."""


@dataclass(frozen=True)
class Returned(Composite):
    """What the last call of a sequence gave, other than the object itself."""

    method: str
    contents: dict[str, Value]  # "values", a cell; "raised", the places of earlier calls that did


@dataclass(frozen=True)
class Typed(Composite):
    """An array of dates, durations, categories or strings, as a double for each element.

    It is a leaf: its numbers are codes or counts, which must not be nudged or edited as data.

    | kind        | note                  | names         | data; NaN where missing |
    |-------------|-----------------------|---------------|-------------------------|
    | datetime    | its time zone         | its format    | microseconds since 1970 |
    | duration    |                       | its format    | microseconds            |
    | categorical | Ordinal or Protected  | categories    | places in names, from 1 |
    | string      |                       | texts         | the same                |
    | cellstr     | (only within a table) | texts         | the same                |
    """

    header: Array  # a cell of its kind, its note and then its names
    data: Array

    @property
    def kind(self) -> str:
        return str(self.header.flat[0])

    @property
    def note(self) -> str:
        return str(self.header.flat[1])

    @property
    def names(self) -> list[str]:
        return list(self.header.flat[2:])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    @property
    def is_time(self) -> bool:
        return self.kind in ("datetime", "duration")


@dataclass(frozen=True)
class Table(Composite):
    """A table or a timetable, without its units, descriptions and user data."""

    header: Array  # a cell of its class and the names of its two dimensions
    contents: dict[str, Value]  # its variables, and its row names or times under the first name

    @property
    def kind(self) -> str:
        return str(self.header.flat[0])

    @property
    def row_dimension(self) -> str:
        return str(self.header.flat[1])

    @property
    def rows(self) -> Value | None:
        """Its row names or row times, if it has any."""
        return self.contents.get(self.row_dimension)

    @property
    def variables(self) -> dict[str, Value]:
        return {name: item for name, item in self.contents.items() if name != self.row_dimension}


class Shared(dict[Any, Any]):
    """A containers.Map as the port gets it. It may be changed, as the original's may."""


# What wire.py and json.py carry as a label and contents, under these names.
KINDS: dict[str, Any] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Handle, Tabulated, Dictionary, Instance, SavedObject),
        *(Invocation, Construction, Returned, Typed, Table),
    )
}


def passed(arguments: Sequence[Value], keywords: Iterable[str]) -> list[Value]:
    """The arguments as Octave gets them, with each option's name before its value."""
    listed: list[Value] = []
    for value, keyword in zip(arguments, keywords, strict=True):
        if value is not OMITTED:
            listed += [keyword, value] if keyword else [value]
    return listed


def is_sparse(value: object) -> bool:
    # SciPy is slow to import, and a sparse value cannot exist before it is.
    sparse = None if type(value) in _NEVER_SPARSE else sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def is_data_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def cell(items: Sequence[Value], shape: Sequence[int] | None = None) -> Array:
    """A cell array filled by column; one row unless a shape is given."""
    flat = np.fromiter(items, dtype=object, count=len(items))
    return flat.reshape((1, len(items)) if shape is None else shape, order="F")


def cut(flat: Array, shapes: Array, order: Literal["C", "F"]) -> list[Array]:
    """A run of numbers as arrays, one for each row of `shapes`. They share its memory."""
    if len(shapes) and (shapes == shapes[0]).all():
        if order == "C":
            return list(flat.reshape(len(shapes), *shapes[0]))
        stacked = flat.reshape(len(shapes), *shapes[0, ::-1])
        return list(stacked.transpose(0, *range(stacked.ndim - 1, 0, -1)))
    flat, sizes = np.ascontiguousarray(flat), shapes.prod(axis=1)
    offsets = ((np.cumsum(sizes) - sizes) * flat.itemsize).tolist()
    same = (itertools.repeat(each) for each in (flat.dtype, flat, None, order))
    dtype, buffer, strides, orders = same
    view: Callable[..., Array] = np.ndarray
    return list(map(view, shapes.tolist(), dtype, buffer, offsets, strides, orders))


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def parts_of(value: Any) -> tuple[Sequence[Any], Callable[[list[Any]], Any]] | None:
    """What a container holds, and how to make one like it from other parts. None for a leaf."""
    if isinstance(value, np.ndarray):
        if not value.dtype.hasobject:
            return None
        return value.ravel("F").tolist(), lambda parts: cell(parts, value.shape)
    if isinstance(value, str):
        return None
    if isinstance(value, dict):
        return list(value.values()), lambda parts: dict(zip(value, parts, strict=True))
    if isinstance(value, list | tuple):
        return value, getattr(value, "_make", type(value))
    if isinstance(value, Composite) and not isinstance(value, Typed):
        label, contents = vars(value).values()
        kind: Any = type(value)
        return [contents], lambda parts: kind(label, *parts)
    return None


def leaves_of(value: Any) -> list[Any]:
    """Everything in a value that holds nothing else, at any depth."""
    leaves: list[Any] = []
    _add_leaves([value], leaves)
    return leaves


def _add_leaves(values: Iterable[Any], leaves: list[Any]) -> None:
    for value in values:
        if split := parts_of(value):
            _add_leaves(split[0], leaves)
        else:
            leaves.append(value)


def within(values: Iterable[Value]) -> Iterator[Value]:
    """The values and all that they hold, containers too."""
    for value in values:
        yield value
        if split := parts_of(value):
            yield from within(split[0])


def saved_objects(values: Iterable[Value]) -> list[SavedObject]:
    """Returns the saved objects in these values, at any depth."""
    return [value for value in within(values) if isinstance(value, SavedObject)]


class Flat(NamedTuple):
    arrays: list[Array]
    rebuild: Callable[[Iterable[Array]], Value]  # a copy of the value, with these in their places


def flatten(value: Value) -> Flat:
    """Every numeric array in a value or a tuple of values. A sparse one gives its entries."""
    arrays = [array for array in map(_numbers_of, leaves_of(value)) if array is not None]
    return Flat(arrays, lambda others: _rebuilt(value, iter(others)))


def _numbers_of(leaf: Any) -> Array | None:
    if isinstance(leaf, np.ndarray):
        return None if leaf.dtype.kind == "S" else leaf
    return leaf.data[:, None] if is_sparse(leaf) else None


def _rebuilt(value: Value, arrays: Iterator[Array]) -> Value:
    if split := parts_of(value):
        parts, join = split
        return join([_rebuilt(part, arrays) for part in parts])
    if is_sparse(value):
        changed = value.copy()
        changed.data = next(arrays)[:, 0].astype(value.dtype)
        return changed
    return value if _numbers_of(value) is None else next(arrays)


def count_elements(value: Value) -> int:
    """The size of a value or a tuple of values: its numbers and characters, at any depth."""
    return sum(map(_count, leaves_of(value)))


def _count(leaf: Any) -> int:
    if isinstance(leaf, str):
        return len(leaf)
    if isinstance(leaf, Typed):
        return int(leaf.data.size)
    return int(leaf.size) if isinstance(leaf, np.ndarray | np.generic) or is_sparse(leaf) else 0


def fingerprint(value: Any) -> Hashable:
    """Equal exactly when two values hold the same bits in the same shapes and classes."""
    if isinstance(value, np.ndarray):
        contents = fingerprints(value.flat) if value.dtype.hasobject else value.tobytes()
        return value.shape, value.dtype, contents
    if type(value) is float:
        return value.hex()
    if isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return () if type(value) is Shared else (tuple(value), fingerprints(value.values()))
    if isinstance(value, list | tuple):
        return fingerprints(value)
    if isinstance(value, Composite):
        return fingerprints(vars(value).values())
    if is_sparse(value):
        entries = value.tocoo()
        kept = entries.data != 0
        return (
            value.shape,
            *(i[kept].tobytes() for i in coordinates(entries)),
            fingerprint(entries.data[kept]),
        )
    if is_data_frame(value):
        return fingerprints([value.columns, value.index, *(item for _, item in value.items())])
    if type(value).__module__.startswith("pandas") and hasattr(value, "__array__"):
        return repr(value.dtype), fingerprint(np.asarray(value))  # its repr leaves rows out
    return repr(value)


def coordinates(entries: Any) -> Sequence[Array]:
    """Returns the positions of a COO array's entries on each axis. SciPy 1.11 has no `coords`."""
    return (entries.row, entries.col) if entries.ndim == 2 else entries.coords


def fingerprints(values: Iterable[Any]) -> tuple[Hashable, ...]:
    """Of each value. Many plain arrays, as in one argument of a batch, are spared a call each."""
    values = list(values)
    if len(values) > _FEW and set(map(type, values)) <= {float}:
        return tuple(map(float.hex, values))
    if len(values) > _FEW and are_plain(values):
        shapes, dtypes = (map(operator.attrgetter(name), values) for name in ("shape", "dtype"))
        return tuple(zip(shapes, dtypes, map(np.ndarray.tobytes, values), strict=True))
    return tuple(map(fingerprint, values))


def are_plain(values: Sequence[Any]) -> bool:
    """Whether all are arrays of numbers."""
    if set(map(type, values)) != {np.ndarray}:
        return False
    return all(dtype.kind in "biufc" for dtype in set(map(operator.attrgetter("dtype"), values)))


def mirrored(array: Array) -> Array:
    return np.where(np.tri(len(array), dtype=bool), array.T, array)


def ascending(array: Array) -> Array:
    return np.sort(array, axis=1 if array.shape[0] == 1 else 0)


def fields_of(value: Any, any_object: bool = False) -> Mapping[str, Any] | None:
    """The named parts of a dict, dataclass, named tuple, namespace, DataFrame or record array."""
    if isinstance(value, Mapping):
        return value
    if is_data_frame(value):
        table = value.reset_index() if all(value.index.names) else value
        return {str(name): column.to_numpy() for name, column in table.items()}
    if isinstance(value, np.ndarray | np.void) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, types.SimpleNamespace) or (any_object and hasattr(value, "__dict__")):
        return dict(vars(value))
    return None
