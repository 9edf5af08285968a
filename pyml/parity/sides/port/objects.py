"""The Python counterparts of a classdef's members, found by their names."""

import contextlib
import inspect
import operator
from collections.abc import Callable, Iterable
from typing import Any

from pyml.parity.core.values import fields_of
from pyml.parity.sides.port.call import matching_name
from pyml.parity.sides.port.signatures import annotated_names, signature_of

MISSING: Any = object()
# The methods that MATLAB calls for an operator or a built-in, and what Python's classes define.
_SPECIAL = {
    "plus": "add",
    "minus": "sub",
    "uminus": "neg",
    "uplus": "pos",
    "abs": "abs",
    "times": "mul",
    "mtimes": "mul matmul",
    "rdivide": "truediv",
    "mrdivide": "truediv",
    "power": "pow",
    "mpower": "pow",
    "mod": "mod",
    "not": "invert",
    "and": "and",
    "or": "or",
    **{name: name for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "length": "len",
    "numel": "len",
    "size": "len",
    "count": "len",
    "isequal": "eq",
    "double": "float",
    "char": "str",
    "logical": "bool",
    "feval": "call",
    "contains": "contains",
    "isKey": "contains",
}
_BUILT_IN: dict[str, Any] = {
    "len": len,
    "float": float,
    "str": str,
    "bool": bool,
    "and": operator.and_,
    "or": operator.or_,
}


def member_name(name: str, known: Iterable[str]) -> str | None:
    """A public member before a private one of the same name."""
    known = [other for other in known if not other.startswith("__")]
    public = [other for other in known if not other.startswith("_")]
    return matching_name(name, public) or matching_name(name, known)


def attribute(holder: Any, name: str) -> Any:
    """What stands for a property: a field, an attribute, or a method that takes nothing."""
    fields = fields_of(holder) or {}
    if own := member_name(name, map(str, fields)):
        return fields[own]
    own = member_name(name, dir(holder))
    found = getattr(holder, own) if own else MISSING
    if inspect.ismethod(found) and found.__self__ is holder:
        return MISSING if signature_of(found).parameters else found()
    return found


def special(owner: type, name: str, with_object: bool) -> Callable[..., Any] | None:
    """The operator for a method such as `plus`. Between objects, `mtimes` may be `@`."""
    options = _SPECIAL.get(name, "").split()
    # Python answers != by ==, and > by the other's <.
    stand_ins = {"ne": "eq", "gt": "lt", "lt": "gt", "ge": "le", "le": "ge"}
    for option in options[::-1] if with_object else options:
        for defined in (f"__{option}__", f"__{stand_ins.get(option, option)}__"):
            if any(defined in vars(base) for base in owner.__mro__[:-1]):
                found: Callable[..., Any] = _BUILT_IN.get(option) or getattr(operator, option)
                return found
    return None


def method_name(name: str, known: Iterable[str]) -> str | None:
    """A getter may have become a property."""
    known = list(known)
    return member_name(name, known) or member_name(name.removeprefix("get"), known)


def members(owner: Any) -> set[str]:
    """Of a class, and as far as its constructor's code tells, of its objects."""
    known = {*dir(owner), *annotated_names(owner)}
    with contextlib.suppress(AttributeError):
        known.update(owner.__init__.__code__.co_names)
    return known


def offers(owner: type, name: str) -> bool:
    own = method_name(name.removeprefix("set."), members(owner))
    return bool(own or special(owner, name, False))
