"""Matching of objects, maps, function handles and what a method gives."""

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pyml.parity.compare.reading import as_numbers, shapes_match
from pyml.parity.core.errors import tolerated
from pyml.parity.core.model import Form
from pyml.parity.core.values import (
    OMITTED,
    Array,
    Dictionary,
    Handle,
    Instance,
    Returned,
    Tabulated,
    Value,
)
from pyml.parity.core.values.forms import NATURAL, to_python
from pyml.parity.core.values.literals import brief
from pyml.parity.sides.port.loading import describe
from pyml.parity.sides.port.objects import MISSING, attribute

if TYPE_CHECKING:
    from pyml.parity.compare.values import Matching


def match_object(matching: "Matching", path: str, original: Instance, other: Any) -> None:
    if other is None or isinstance(other, str | float | int | list | np.ndarray):
        return matching.mistyped(path, f"an object of {original.name}", other)
    matching.exact += 1
    for name, value in original.properties.items():
        part = OMITTED if f"{path}.{name}" in matching.output.apart else member(other, name)
        if part is MISSING:
            kept = [own for own in original.properties if member(other, own) is not MISSING]
            listed = "; ".join(f"{path}.{own}" for own in kept)
            advice = f'. To compare only the others, write outputs = "{listed}"'
            matching.opaque = matching.opaque or (
                f"the port has nothing for the property {path}.{name}"
                + advice * bool(kept and path == matching.output.root)
            )
        elif part is not OMITTED and not _both_unset(value, part):
            matching.compare(f"{path}.{name}", value, part)


def match_dictionary(matching: "Matching", path: str, original: Dictionary, other: Any) -> None:
    items, beside = original.items(), other.items() if isinstance(other, Dictionary) else other
    if not isinstance(beside, Mapping):
        return matching.mistyped(path, "a containers.Map", other)
    matching.exact += 1
    for key, value in items.items():
        if key in beside:
            matching.compare(f"{path}({key!r})", value, beside[key])
        else:
            matching.differ("type", path, f"the port's has no key {key!r}")
    for key in beside:
        if key not in items:
            matching.differ("type", path, f"only the port's has a key {brief(key, python=True)}")


def match_function(
    matching: "Matching", path: str, original: Tabulated | Handle, other: Any
) -> None:
    if isinstance(other, Tabulated) and isinstance(original, Tabulated):
        nearby = other.tables.flat
        for table, near in zip(original.tables.flat, nearby, strict=False):
            for row, ((given, value), (_, own)) in enumerate(zip(table, near, strict=False)):
                matching.compare(_called(path, given, row), value, own)
    elif not (callable(other) or isinstance(other, Handle)):
        matching.mistyped(path, "a function handle", other)
    elif isinstance(original, Tabulated) and original.tables.size:
        _tables(matching, path, original, other)
    elif getattr(getattr(other, "handle", other), "code", None) != original.code:
        problem = f"{path} is a function handle that answers none of the arguments tried"
        matching.opaque = matching.opaque or problem


def _tables(matching: "Matching", path: str, original: Tabulated, function: Any) -> None:
    """On the first table whose arguments the port's function takes, or else on the last."""
    for table in original.tables.flat:
        answers = _answers(function, table[:, 0])
        if all(isinstance(answer, Exception) for answer in answers):
            # A single number may be a vector of one, as for `A @ x` where A has one column.
            again = _answers(function, table[:, 0], Form("vector"))
            answers = again if all(map(_may_match, table[:, 1], again)) else answers
        if all(map(_may_match, table[:, 1], answers)):
            break
    for row, ((given, value), answer) in enumerate(zip(table, answers, strict=True)):
        if isinstance(answer, Exception):
            matching.differ("type", _called(path, given, row), f"Python raises {describe(answer)}")
        else:
            matching.compare(_called(path, given, row), value, answer)


def match_returned(matching: "Matching", original: Returned, other: Returned) -> None:
    """What the last call of a sequence gave. `result.pop` is the output for that of `pop`."""
    output, path = matching.output, f"{matching.output.root}.{original.method}"
    if path in output.apart or output.fields not in ([], [original.method]):
        return
    values, beside = (list(side.contents["values"].flat) for side in (original, other))
    if matching.ported and len(values) > 1:
        beside = list(beside[0]) if isinstance(beside[0], tuple) else beside
        if len(beside) < len(values):
            returns = f"returns {len(beside)} of its {len(values)} outputs"
            matching.opaque = matching.opaque or f"the port's {original.method} {returns}"
    matching.exact += 1
    for place, (value, own) in enumerate(zip(values, beside, strict=False), 1):
        if not _both_unset(value, own):
            matching.compare(f"{path}{{{place}}}" if len(values) > 1 else path, value, own)


def parted_earlier(original: Returned, other: Returned) -> bool:
    """Whether only one side raised at an earlier call, which a shorter sequence judges."""
    return list(original.contents["raised"].flat) != list(other.contents["raised"].flat)


def _both_unset(value: Value, other: Any) -> bool:
    """None stands for [], {} or '' in a property or a method's result."""
    return other is None and (value == "" if isinstance(value, str) else np.shape(value) == (0, 0))


def member(holder: Any, name: str) -> Any:
    if isinstance(holder, Instance):
        return holder.properties.get(name, MISSING)
    if isinstance(holder, Mapping) and name in holder:
        return holder[name]
    with tolerated(Exception):  # a user's property may raise anything
        return attribute(holder, name)
    return MISSING


def _called(path: str, given: Array, row: int) -> str:
    """No two rows have the same name, even where their arguments are too long to show."""
    listed = ", ".join(map(brief, given.flat))
    return f"{path}({listed.replace('>', f' number {row + 1}>')})"


def _answers(function: Any, calls: Array, form: Form = NATURAL) -> list[Any]:
    """What a port's function gives or raises for each cell of arguments."""
    answers = []
    with getattr(function, "surroundings", contextlib.nullcontext)():
        for given in calls:
            try:
                answers.append(function(*(to_python(value, form) for value in given.flat)))
            except Exception as problem:
                answers.append(problem)
    return answers


def _may_match(value: Value, answer: Any) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype.kind in "OS":
        return not isinstance(answer, Exception)
    numbers = as_numbers(answer)
    return numbers is not None and shapes_match(value.shape, numbers.shape)
