"""Turning one variable's drawn array into Octave's value, and into the form that the port gets."""

import functools
from collections.abc import Sequence

import numpy as np

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Form, Sample
from pyml.parity.core.spec import Variable
from pyml.parity.core.spec.syntax import Code
from pyml.parity.core.values import (
    DTYPES,
    Array,
    Handle,
    Value,
    forms,
    is_sparse,
)


def size_values(sample: Sample) -> dict[str, Value]:
    """Returns a sample's sizes as Octave's scalars, for `let`, `where` and handles to use."""
    return {name: np.full((1, 1), float(size)) for name, size in sample.sizes.items()}


def put(named: dict[str, Value], name: str, value: Value) -> None:
    """Stores a value under a name such as `opts.tol`, making the structs on the way to it."""
    *structs, field = name.split(".")
    for struct in structs:
        named = named.setdefault(struct, {})
    named[field] = value


def without(holder: Value, path: Sequence[str]) -> Value:
    """Returns a struct without the field at this path, and leaves the given one as it is."""
    if not isinstance(holder, dict) or path[0] not in holder:
        return holder
    if path[1:]:
        return holder | {path[0]: without(holder[path[0]], path[1:])}
    return {name: value for name, value in holder.items() if name != path[0]}


def closed_over(value: Value, named: dict[str, Value]) -> Value:
    """Returns a handle with the named values that its code uses; any other value as it is."""
    if not isinstance(value, Handle):
        return value
    used = {name: named[name] for name in _free_names(value.code) if name in named}
    return Handle(value.code, value.captured | used)


@functools.lru_cache(maxsize=256)
def _free_names(code: str) -> list[str]:
    """Returns the names in an anonymous function that are not its own parameters."""
    source = Source(code)
    return sorted(source.words - set(source.parameters)) if code.startswith("@(") else []


def after_let(declared: Form, seen: Form) -> Form:
    """Returns the form of an argument that `let` replaced: as declared, but widened to fit.

    A declared scalar that `let` turns into a vector is passed as a vector.
    """
    order = ["scalar", "vector", "array"]
    if declared.layout not in order or seen.layout not in order:
        is_kept = declared.layout in ("dict", "list") and seen == forms.NATURAL
        return declared if is_kept else seen
    layout = max(declared.layout, seen.layout, key=order.index)
    return Form(layout, declared.role)


def value_of(variable: Variable, array: Array) -> Value:
    """Returns Octave's value for a drawn array, which may stand for choices or for text."""
    if variable.choices:
        if not variable.shape and isinstance(text := variable.choices[int(array.item())], str):
            return text
        chosen = [variable.choices[int(place)] for place in array.flat]
        truths = all(isinstance(choice, bool) for choice in chosen)
        dtype = bool if truths else DTYPES[variable.octave_class]
        return np.array(chosen, dtype).reshape(array.shape)
    if "char" in variable.words:
        return forms.char_array(array)
    if "sparse" in variable.words and not is_sparse(array):
        from scipy.sparse import csc_array

        return csc_array(array)
    return array


def form_of(variable: Variable) -> Form:
    """Returns how the port gets a variable, and how rounding checks may nudge it."""
    form = Form(("scalar", "vector", "array")[min(len(variable.shape), 2)])
    if variable.choices and isinstance(variable.choices[0], Code):
        return Form(role="fixed")
    if "index" in variable.words:
        return form._replace(role="index")
    if variable.choices:
        ints = tuple(float(choice) for choice in variable.choices if type(choice) is int)
        whole = len(ints) == len(variable.choices)
        return form._replace(role="count" if whole else "fixed", ints=ints)
    if variable.whole:
        return form._replace(role="count" if variable.is_size else "integer")
    form = form._replace(role="real", ascending="sorted" in variable.words)
    if variable.interval and not any(end.names for end in variable.interval):
        return form._replace(low=float(variable.interval.low({})), high=variable.interval.high({}))
    return form
