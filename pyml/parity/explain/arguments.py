"""Lists the arrays and texts in a case's arguments by name, and changes some of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.model import Case, Form
from pyml.parity.core.values import (
    Array,
    Dictionary,
    SavedObject,
    StructArray,
    Value,
    bytes_of,
    flatten,
    is_sparse,
    text_of,
)
from pyml.parity.core.values.forms import forms_of
from pyml.parity.core.values.paths import Path, replaced, walk

_TEXT = Form("vector", "fixed")


class Argument(NamedTuple):
    """One numeric array or text that a case passes, as an argument or within one."""

    name: str  # as Octave would index it: x, opts.rate, c{2}, s(2).x or m('key')
    array: Array  # of a text, its character codes
    form: Form
    path: Path  # within the case's values
    is_text: bool = False

    @property
    def is_matrix(self) -> bool:
        """Whether it is declared as a matrix, even if it has only one row or column this time."""
        return self.array.ndim == 2 and self.form.layout not in ("scalar", "vector")

    @property
    def is_data(self) -> bool:
        """Whether it holds measurements, as opposed to positions, sizes, choices or truths."""
        return self.form.role in ("real", "integer", "unknown") and self.array.dtype != bool

    @property
    def is_item(self) -> bool:
        """Whether it lies within a cell, struct array or map, where another case may lack it."""
        return any(isinstance(step, int) for step in self.path[1:])


def arguments_of(names: Sequence[str], case: Case) -> list[Argument]:
    """Returns every array and text in the case. Items come last, since there may be many."""
    named = enumerate(zip(names, case.values, case.forms, strict=True))
    found = [each for place, argument in named for each in _within(place, *argument)]
    return sorted(found, key=lambda argument: argument.is_item)


def changed(case: Case, arguments: Sequence[Argument], arrays: Mapping[str, Array]) -> Case:
    """Returns the case with these arrays in the place of those of its arguments that they name."""
    changes = {
        a.path: text_of(arrays[a.name].astype(np.uint8).tobytes()) if a.is_text else arrays[a.name]
        for a in arguments
        if a.name in arrays
    }
    return case._replace(values=replaced(case.values, changes))


def _within(place: int, name: str, argument: Value, form: Form) -> Iterator[Argument]:
    """Yields the arrays and texts in the argument at this place of a case."""
    forms = iter(forms_of(argument, form))  # one for each numeric array, in the order of a walk
    if isinstance(argument, dict) and form.layout == "list":  # a struct array that holds one
        name += "(1)"
    names: dict[Path, str] = {(place,): name}
    for path, value in walk(argument, (place,)):
        is_full = isinstance(value, np.ndarray) and value.dtype.kind not in "OS"
        own_form = next(forms) if is_full or is_sparse(value) else _TEXT
        for _ in flatten(value).arrays if isinstance(value, SavedObject) else ():
            next(forms)
        if path not in names:  # it belongs to a function handle or an object
            continue
        if is_full:
            yield Argument(names[path], value, own_form, path)
        elif isinstance(value, str):
            codes = np.array([[*bytes_of(value)]], int)
            yield Argument(names[path], codes, own_form, path, is_text=True)
        else:
            names |= {(*path, step): names[path] + index for step, index in _indices(value)}


def _indices(value: Value) -> Sequence[tuple[int | str, str]]:
    """Returns each step into a struct, cell, struct array or map, with how Octave writes it."""
    if isinstance(value, dict):
        return [(field, f".{field}") for field in value]
    if isinstance(value, StructArray):
        return [(place, f"({place + 1})") for place in range(value.items.size)]
    if isinstance(value, Dictionary):
        return [(place, f"({key!r})") for place, key in enumerate(value.items())]
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [(place, f"{{{place + 1}}}") for place in range(value.size)]
    return []
