"""Walk the original's value and another beside it, pairing up their floating-point numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare import composites, freedoms
from pyml.parity.compare.figures.leaves import leaves
from pyml.parity.compare.files import file_parts
from pyml.parity.compare.printed import Texts, printed_parts
from pyml.parity.compare.reading import as_cell, as_numbers, class_clash, rows_of, shapes_match
from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.model import Difference
from pyml.parity.core.spec import Output
from pyml.parity.core.values import (
    CLASSES,
    Array,
    Dictionary,
    Handle,
    Instance,
    Opaque,
    Returned,
    StructArray,
    Tabulated,
    Value,
    fields_of,
    is_sparse,
)
from pyml.parity.core.values.literals import brief
from pyml.parity.sides.port.call import matching_name
from pyml.parity.sides.port.objects import MISSING

_LARGEST_DENSIFIED = 1_000_000
_PARTS: dict[str, Callable[[Output, Any, Any], Iterable[tuple[str, Any, Any]]]] = {
    "figure": lambda _, original, other: leaves(original, other),
    "printed": printed_parts,
    "files": file_parts,
}
_FLOATS = (float, np.float64)


class Leaf(NamedTuple):
    """Floating-point numbers of both sides, flat and in the same order."""

    output: int
    path: str
    shape: tuple[int, ...]
    original: Array
    other: Array


class Matching:
    """`differences` has the first structural or exact difference of each output that has one."""

    __slots__ = (
        "_number",
        "_shift",
        "differences",
        "exact",
        "leaves",
        "opaque",
        "output",
        "ported",
        "printed",
    )

    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        self.differences: list[Difference] = []
        self.printed: list[Texts] = []
        self.opaque = ""
        self.exact = 0  # elements compared exactly

    def add(self, number: int, output: Output, original: Value, other: Any, ported: bool) -> None:
        self._number, self.output, self._shift = number, output, int(ported and output.index)
        self.ported = ported and output.channel not in _PARTS
        if output.channel in _PARTS:
            for label, part, beside in _PARTS[output.channel](output, original, other):
                if isinstance(part, Texts):
                    part.output = number
                    self.printed.append(part)
                    continue
                is_whole = isinstance(part, str | dict | Opaque)
                self.compare(label, part if is_whole else np.atleast_2d(part), beside)
                if self.differences and self.differences[-1].output == number:
                    return None
            return None
        if isinstance(original, Returned):
            return composites.match_returned(self, original, other)
        path = output.root
        for name in output.fields:
            fields = original.properties if isinstance(original, Instance) else original
            if not isinstance(fields, dict) or name not in fields:
                hint = suggestion(name, fields) if isinstance(fields, dict) else ""
                raise ParityError(f"the original's {path} has no field '{name}'.{hint}")
            part = composites.member(other, name)
            if part is MISSING:
                return self.differ("type", path, f"the port's has no field '{name}'")
            path, original, other = f"{path}.{name}", fields[name], part
        self.compare(path, original, other)

    def differ(self, kind: Any, where: str, detail: str = "", *rest: Any, **more: Any) -> None:
        if not (self.differences and self.differences[-1].output == self._number):
            self.differences.append(Difference(kind, self._number, where, detail, *rest, **more))

    def mistyped(self, path: str, kind: str, other: Any) -> None:
        self.differ("type", path, f"Octave gives {kind}, Python {_kind_of(other)}")

    def _misclassed(self, path: str, original: Array, beside: Array) -> None:
        detail = (
            f"Octave gives {CLASSES[original.dtype]}, Python {beside.dtype}. "
            f'To compare the values alone, write "{self.output.name} any class" in outputs'
        )
        self.differ("type", path, detail)

    def _misshapen(self, path: str, shape: tuple[int, ...], beside: tuple[int, ...]) -> None:
        detail = f"Octave gives size {'x'.join(map(str, shape))}, Python shape {beside}"
        self.differ("shape", path, detail, shape, beside)

    def compare(self, path: str, original: Value, other: Any) -> None:
        if isinstance(original, Opaque) or isinstance(other, Opaque):
            kind = (original if isinstance(original, Opaque) else other).kind
            self.opaque = self.opaque or f"{path} is a {kind}, which cannot be compared"
        elif isinstance(original, str) or (
            isinstance(original, np.ndarray) and original.dtype.kind == "S"
        ):
            self._text(path, original, other)
        elif isinstance(original, dict):
            self._struct(path, original, other)
        elif isinstance(original, StructArray):
            self._items(path, original.items, other, "()")
        elif is_sparse(original):
            self._sparse(path, original, other)
        elif isinstance(original, Instance):
            composites.match_object(self, path, original, other)
        elif isinstance(original, Dictionary):
            composites.match_dictionary(self, path, original, other)
        elif isinstance(original, Tabulated | Handle):
            composites.match_function(self, path, original, other)
        elif original.dtype == object:
            self._items(path, original, other, "{}")
        else:
            self._numbers(path, original, other)

    def _text(self, path: str, original: Value, other: Any) -> None:
        expected, beside = rows_of(original) or [], rows_of(other)
        if beside is None:
            return self.mistyped(path, "text", other)
        self.exact += sum(map(len, expected))
        if self.output.unordered:
            expected, beside = (sorted(r[0] if len(r) == 1 else r) for r in (expected, beside))
        if expected != beside and (any(expected) or any(beside)):
            self.differ("value", path, "", original, other, count=1, total=1)

    def _struct(self, path: str, original: dict[str, Value], other: Any) -> None:
        if type(other) is list and len(other) == 1:  # a struct array that happens to hold one
            other = other[0]
        beside = fields_of(other)
        if beside is None:
            return self.mistyped(path, "a struct", other)
        if not isinstance(other, Mapping):  # attributes and columns follow Python's spelling
            beside = {matching_name(name, original) or name: beside[name] for name in beside}
        for name, value in original.items():
            if f"{path}.{name}" in self.output.apart:
                continue
            if name in beside:
                self.compare(f"{path}.{name}", value, beside[name])
            else:
                self.differ("type", path, f"the port's has no field '{name}'")
        for name in beside:
            if name not in original:
                self.differ("type", path, f"only the port's has a field {name!r}")

    def _items(self, path: str, original: Array, other: Any, brackets: str) -> None:
        if isinstance(other, set | frozenset) and self.output.unordered:
            other = list(other)
        beside = as_cell(other, original.shape)
        if beside is None:
            return self.mistyped(path, "a cell" if brackets == "{}" else "a struct array", other)
        if not shapes_match(original.shape, beside.shape):
            return self._misshapen(path, original.shape, beside.shape)
        expected, items = original.ravel("F"), beside.ravel("F").tolist()
        if self.output.unordered:
            items.sort(key=freedoms.sort_key)
            ranked = sorted(
                range(len(expected)), key=lambda place: freedoms.sort_key(expected[place])
            )
            items = [items[rank] for rank in np.argsort(ranked)]
        for place, item in enumerate(items):
            index = _subscripts(original.shape, place, "F")
            self.compare(f"{path}{brackets[0]}{index}{brackets[1]}", expected[place], item)

    def _sparse(self, path: str, original: Any, other: Any) -> None:
        if not is_sparse(other) or np.prod(original.shape) <= _LARGEST_DENSIFIED:
            if np.prod(original.shape) <= _LARGEST_DENSIFIED or np.shape(other) == original.shape:
                return self._numbers(path, original.toarray(), other)
            return self._misshapen(path, original.shape, np.shape(other))
        if other.shape != original.shape:
            return self._misshapen(path, original.shape, other.shape)
        rows, columns = original.nonzero()
        rest = type(original)(other)
        shared = rest[rows, columns]
        rest = rest - rest.multiply(original != 0)
        self._numbers(f"nonzeros({path})", original[rows, columns][:, None], shared)
        self._numbers(
            f"the largest of {path} where Octave has 0", np.zeros((1, 1)), abs(rest).max()
        )

    def _numbers(self, path: str, original: Array, other: Any) -> None:
        output = self.output
        if isinstance(other, set | frozenset) and output.unordered:
            other = list(other)
        beside = as_numbers(other)
        if beside is None:
            return self.mistyped(path, f"{CLASSES[original.dtype]} values", other)
        if not shapes_match(original.shape, beside.shape):
            return self._misshapen(path, original.shape, beside.shape)
        if not original.size:
            return None
        is_free = output.any_class or output.index or output.labels or not self.ported
        # Values that differ too say more, so those are left to be reported.
        clashes = not is_free and class_clash(original, beside, other)
        if clashes and (output.unordered or np.allclose(original, beside.reshape(original.shape))):
            return self._misclassed(path, original, beside)
        one_vector = beside.ndim < 2
        beside = beside.reshape(original.shape)
        if self._shift:
            beside = beside.astype(np.int64 if beside.dtype.kind in "biu" else beside.dtype) + 1
        if output.labels:
            original, beside = map(freedoms.as_partition, (original, beside))
        if output.unordered:
            beside = freedoms.ordered_like(original, beside, output.signless)
        if output.signless:
            beside = freedoms.signed_like(original, beside, one_vector)
        if output.index or (original.dtype.kind in "biu" and not (output.rtol or output.atol)):
            return self._exactly(path, original, beside)
        flat = original.ravel() if original.dtype.kind in "fc" else original.astype(float).ravel()
        self.leaves.append(Leaf(self._number, path, original.shape, flat, beside.ravel()))
        return None

    def _exactly(self, path: str, original: Array, beside: Array) -> None:
        self.exact += original.size
        if original.dtype.itemsize == 8 and original.dtype.kind != beside.dtype.kind:
            # NumPy would compare these as doubles, losing what lies past 2^53.
            unequal = original.astype(object) != beside.astype(object)
        else:
            unequal = original != beside
        if not unequal.any():
            return
        places = np.flatnonzero(unequal & ((original == original) | (beside == beside)))
        if len(places):
            first = int(places[0])
            expected, other = original.flat[first], beside.flat[first]
            self.differ(
                "value",
                element_name(path, original.shape, first),
                "an index: 1-based in Octave, 0-based in Python" if self._shift else "",
                expected,
                other - 1 if self._shift else other,
                count=len(places),
                total=original.size,
            )


def match(
    outputs: Sequence[Output], original: Sequence[Value], other: Sequence[Any], ported: bool = True
) -> Matching:
    """`other` is the port's answer, or Octave's own on a nearby input when not `ported`."""
    matching = Matching()
    if leaves := plain_leaves(outputs, original, other):
        matching.leaves = leaves
        return matching
    is_class = original and type(original[0]) is Returned
    if is_class and composites.parted_earlier(original[0], other[0]):
        return matching
    with np.errstate(all="ignore"):
        for number, output in enumerate(outputs):
            matching.add(number, output, original[output.slot], other[output.slot], ported)
    return matching


def plain_leaves(
    outputs: Sequence[Output], original: Sequence[Value], other: Sequence[Any]
) -> list[Leaf]:
    """Empty unless all are floats of the same shape. Most are, and this is the innermost loop."""
    found: list[Leaf] = []
    for output in outputs:
        expected, beside = original[output.slot], other[output.slot]
        if not (output.is_plain and type(expected) is np.ndarray and expected.dtype.kind == "f"):
            return []
        shape = expected.shape
        if type(beside) in _FLOATS and shape == (1, 1):
            beside = np.array((beside,))
        elif type(beside) is np.ndarray and beside.dtype.kind == "f" and expected.size:
            if not shapes_match(shape, beside.shape):
                return []
            beside = beside.ravel()
        else:
            return []
        found.append(Leaf(len(found), output.name, shape, expected.ravel(), beside))
    return found


def element_name(path: str, shape: tuple[int, ...], place: int) -> str:
    return path if np.prod(shape) == 1 else f"{path}({_subscripts(shape, place, 'C')})"


def _subscripts(shape: tuple[int, ...], place: int, order: Any) -> str:
    if len(shape) == 2 and 1 in shape:
        return str(place + 1)
    return ",".join(str(index + 1) for index in np.unravel_index(place, shape, order=order))


def _kind_of(value: Any) -> str:
    if value is None or isinstance(value, str | int | float):
        return brief(value, 2, python=True)
    dtype = f" of {value.dtype}" if isinstance(value, np.ndarray) else ""
    return f"a {type(value).__name__}{dtype}"
