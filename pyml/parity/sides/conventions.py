"""A project's conventions at work: on what the port is given, and on what each side returns."""

import functools
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from pyml.parity.core.conventions import DRAWS, SPARSE, Conventions, Rule, is_word
from pyml.parity.core.model import Draw, Form, Outcome
from pyml.parity.core.values import (
    OMITTED,
    Array,
    SavedObject,
    StructArray,
    Table,
    Unplayable,
    Value,
    cell,
    fields_of,
    forms,
    is_data_frame,
    is_sparse,
    saved_objects,
)
from pyml.parity.core.values.typed import as_text
from pyml.parity.sides.side import Request

NOTHING = np.zeros((0, 0))  # on both sides, for an output that a call does not compare
_DEEPEST = 40
_NO_RULE = Rule()


class Keywords(dict[str, Any]):
    """An argument that the port takes as keywords: a struct's fields, a flag word, or itself."""


class Maker(Protocol):
    """Makes the port's objects for saved ones."""

    def make(self, saved: SavedObject, path: str, values: Mapping[str, Any]) -> Any:
        """Returns the object, given its properties as the port takes them."""

    def adapted(self, saved: SavedObject, argument: Any) -> None:
        """Notes that the port gets this in the object's place."""


class Handing:
    """Turns Octave's values into a port's arguments."""

    def __init__(
        self,
        conventions: Conventions,
        sparse: str,
        load: Callable[[str], Callable[[Any], Any]],
        maker: Maker,
    ) -> None:
        """`sparse` is the class where no line names one; `load` finds what a `through` names."""
        self._conventions = conventions
        self._sparse = conventions.rule(SPARSE).sparse or sparse
        self._load = load
        self._maker = maker

    def argument(self, name: str, form: Form, default: Any, value: Value) -> Any:
        """Returns what `handed` does for a whole argument, routed to the port's parameter.

        `default` is that of the parameter in its place.
        """
        is_flag = isinstance(word := as_text(value), str) and is_word(word) and not form.keyword
        if is_flag and (flag := self._conventions.rule(word).flag):
            return Keywords([flag])
        argument, rule = self.handed(name, form, value), self._conventions.rule(name)
        if rule.default_if_empty and isinstance(value, np.ndarray) and not value.size:
            return OMITTED if rule.keyword or form.keyword else default
        is_routed = rule.keyword and argument is not OMITTED and not form.keyword
        return Keywords({rule.keyword: argument}) if is_routed else argument

    def handed(self, path: str, form: Form, value: Value) -> Any:
        rule = self._conventions.rule(path)
        if not rule.passed:
            return OMITTED
        argument = self._converted(path, rule, form, value)
        if not rule.through:
            return argument
        try:
            argument = self._load(rule.through)(argument)
        except Exception as problem:
            what = f"{type(problem).__name__}: {problem}"
            raise Unplayable(f"in [conventions], 'through' fails for {path}: {what}") from None
        if isinstance(value, SavedObject):
            self._maker.adapted(value, argument)
        return argument

    def _converted(self, path: str, rule: Rule, form: Form, value: Value) -> Any:
        is_numbers = type(value) is np.ndarray and value.dtype.kind in "fb"
        if type(value) is str or (is_numbers and rule == _NO_RULE and form.role != "index"):
            return forms.to_python(value, form)  # as most of a large struct is
        if isinstance(value, SavedObject):
            return self._object(path, rule, form, value)
        if isinstance(value, dict):
            struct = self._struct(path, rule, form, value)
            return [struct] if rule.listed else struct
        if is_sparse(value):
            import scipy.sparse

            kind = rule.sparse or self._sparse
            return value.toarray() if kind == "dense" else getattr(scipy.sparse, kind)(value.copy())
        items = value.items if isinstance(value, StructArray) else value
        if not isinstance(items, np.ndarray) or items.dtype.kind == "S":
            return forms.to_python(value, form)
        if rule.none_if_empty and not items.size:
            return None
        if items.dtype == object:
            is_plain = form.layout == "natural" and len(form.parts) < 2 and min(items.shape) < 2
            if not (is_plain or saved_objects([items])):
                return forms.to_python(value, form)
            inner = form.parts[0][1] if form.parts else forms.NATURAL
            own = rule._replace(listed=False) if isinstance(value, StructArray) else rule
            listed = [self._converted(path, own, inner, item) for item in items.flat]
            return listed if min(items.shape) < 2 else cell(listed).reshape(items.shape).tolist()
        said: dict[str, Any] = {
            "layout": rule.layout or form.layout,
            "role": rule.role or form.role,
        }
        if columns := _columns(rule, value):
            value, said["layout"] = value.copy(), rule.layout or "array"
            value[:, columns] -= 1
        # A mask or weights, where other calls give positions.
        if said["role"] == "index" and (value.dtype == bool or (value != np.round(value)).any()):
            said["role"] = "fixed"
        if rule.stacked and value.ndim > 2:
            value = np.moveaxis(value, -1, 0)
        if rule.is_complex:
            value = value.astype(np.result_type(value, np.complex64))
        argument = forms.to_python(value.T if rule.transposed else value, form._replace(**said))
        return argument.tolist() if rule.listed and hasattr(argument, "tolist") else argument

    def _object(self, path: str, rule: Rule, form: Form, saved: SavedObject) -> Any:
        if rule.struct == "keywords":
            return self._struct(path, rule, form, saved.public)
        parts = dict(form.parts)
        values = {
            name: self.handed(f"{path}.{name}", parts.get(name, forms.NATURAL), value)
            for name, value in saved.values.items()
        }
        return self._maker.make(saved, path, values)

    def _struct(self, path: str, rule: Rule, form: Form, struct: dict[str, Value]) -> Any:
        parts, fields = dict(form.parts), {}
        for name, value in struct.items():
            inner = f"{path}.{name}"
            argument = self.handed(inner, parts.get(name, forms.NATURAL), value)
            if argument is not OMITTED:
                fields[self._conventions.rule(inner).name or name] = argument
        if rule.struct == "attributes":
            return types.SimpleNamespace(**fields)
        return Keywords(fields) if rule.struct == "keywords" else fields


def as_dealt(conventions: Conventions, draws: tuple[Draw, ...]) -> tuple[Draw, ...]:
    """Returns the draws as the port gets them.

    A port that asks for each matrix with its sizes reversed does so for a square one too, though
    that does not show.
    """
    if not (draws and conventions and conventions.rule(DRAWS).transposed):
        return draws
    return tuple(d._replace(values=d.values.T) if is_square(d.values) else d for d in draws)


def is_square(values: Array) -> bool:
    return values.ndim > 1 and values.size > 1 and values.shape == values.shape[::-1]


def as_asked(returned: Any, asked: int | None, count: int) -> Any:
    """What a port returned, as `count` outputs of which this call compares the first `asked`."""
    if asked is None or count < 2:
        return returned
    if isinstance(returned, list | Mapping) and asked > 1 and len(returned) == count:
        return returned
    parts = returned if isinstance(returned, tuple) else (returned,)
    return tuple([*[*parts, *[None] * asked][:asked], *[NOTHING] * count][:count])


def from_port(request: Request, parts: Sequence[Any]) -> list[Any]:
    """The port's outputs in the original's order, names and numbering."""
    conventions, names = request.conventions, request.roots
    if not conventions:
        return list(parts)
    # The comparison itself allows for a position that `outputs` declares.
    if declared := [(output.name, "integer") for output in request.outputs if output.index]:
        conventions = conventions.extended(declared)
    places = zip(names, conventions.places(names), strict=True)
    return [_from_port(conventions, name, parts[place], 0) for name, place in places]


def value_from_port(conventions: Conventions, path: str, value: Any) -> Any:
    """Returns one of the port's values in the original's names and numbering."""
    return _from_port(conventions, path, value, 0) if conventions else value


def compared_of(conventions: Conventions, names: Sequence[str], outcome: Outcome) -> Outcome:
    """The original's answer, without what is ignored."""
    values = map(functools.partial(_compared, conventions), names, outcome.values)
    return outcome._replace(values=(*values, *outcome.values[len(names) :]))


def _compared(conventions: Conventions, path: str, value: Value) -> Value:
    if not conventions.rule(path).compared:
        return NOTHING
    if isinstance(value, dict):
        kept = (name for name in value if conventions.rule(f"{path}.{name}").compared)
        return {name: _compared(conventions, f"{path}.{name}", value[name]) for name in kept}
    if isinstance(value, Table):
        return Table(value.header, _compared(conventions, path, value.contents))
    if isinstance(value, StructArray):
        fields = tuple(f for f in value.fields if conventions.rule(f"{path}.{f}").compared)
        return StructArray(fields, _compared(conventions, path, value.items))
    if isinstance(value, np.ndarray) and value.dtype == object:
        return cell([_compared(conventions, path, item) for item in value.ravel("F")], value.shape)
    return value


def _is_ruled(conventions: Conventions, path: str, column: str) -> bool:
    """Returns whether a convention renames or changes this column of the port's DataFrame."""
    is_renamed = conventions.field_named(path, column) != column
    return is_renamed or conventions.rule(f"{path}.{column}") != _NO_RULE


def _from_port(conventions: Conventions, path: str, value: Any, depth: int) -> Any:
    rule = conventions.rule(path)
    if not rule.compared or (value is None and rule.none_if_empty):
        return NOTHING
    if depth > _DEEPEST or value is NOTHING:
        return value
    if is_data_frame(value) and not any(_is_ruled(conventions, path, str(c)) for c in value):
        return value  # whole, with its index and the order of its columns
    if (fields := fields_of(value, rule.struct == "attributes")) is not None:
        named = {conventions.field_named(path, str(key)): item for key, item in fields.items()}
        return {
            name: _from_port(conventions, f"{path}.{name}", item, depth + 1)
            for name, item in named.items()
            if conventions.rule(f"{path}.{name}").compared
        }
    if isinstance(value, list | tuple):
        if rule.columns and value and all(isinstance(row, list | tuple) for row in value):
            value = np.array(value, object if len(set(map(len, value))) > 1 else None)
        else:
            return [_from_port(conventions, path, item, depth + 1) for item in value]
    is_numbers = isinstance(value, int | float | np.number | np.ndarray)
    if isinstance(value, np.ndarray):
        value = value.T if rule.transposed else value
        value = np.moveaxis(value, 0, -1) if rule.stacked and value.ndim > 2 else value
    if not is_numbers or np.asarray(value).dtype.kind not in "iuf":
        return value
    if rule.role == "index":
        return np.asarray(value, float) + 1
    if columns := _columns(rule, value):
        value = np.array(value, float)
        value[:, columns] += 1
    return value


def _columns(rule: Rule, value: Any) -> list[int]:
    if not rule.columns or np.ndim(value) != 2 or value.shape[1] < 2 or value.dtype == bool:
        return []
    return [column for column in rule.columns if column < value.shape[1]]
