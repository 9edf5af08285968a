"""A class's constructor and methods, each beside its port. Any one of them is a callee.

A parameter's slot is its name in the spec. No two are alike, so a second `x` becomes `x2`.
"""

import inspect
import itertools
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pyml.parity.core.errors import log_tolerated, tolerated
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.classes import Classdef, Method
from pyml.parity.inputs.infer.header import Header, Setting, header_of
from pyml.parity.inputs.infer.port_usage import PortedFunction
from pyml.parity.sides.port import objects
from pyml.parity.sides.port.call import matching_name
from pyml.parity.sides.port.signatures import signature_of

# These show, index, save or destroy an object, and are not called by name.
_IMPLICIT = {
    *("disp", "display", "delete", "subsref", "subsasgn", "subsindex", "end", "saveobj"),
    *("loadobj", "numArgumentsFromSubscript", "horzcat", "vertcat"),
}
_BETWEEN_OBJECTS = {"plus", "minus", "eq", "ne", "lt", "le", "gt", "ge", "isequal"}


class Callee(NamedTuple):
    """A method or, with no name, the constructor."""

    method: Method
    header: Header
    slots: Mapping[str, str]  # of each parameter that is passed by place
    objects: frozenset[str]  # the parameters that are objects of the class
    required: int  # how many of `slots` are always passed
    port: PortedFunction
    options: Sequence[Setting] = ()  # those that are passed

    @property
    def name(self) -> str:
        return self.method.name

    @property
    def drawn(self) -> list[str]:
        """The slots whose values are to be inferred, which are all but the objects."""
        return [slot for own, slot in self.slots.items() if own not in self.objects]

    @property
    def ported_slots(self) -> dict[str, str]:
        """The slot of each of the port's parameters that stands for a drawn one or an option."""
        pairs = zip(self.port.positional, self.slots.values(), strict=False)
        by_place = {parameter.name: slot for parameter, slot in pairs if slot in self.drawn}
        return by_place | {name: o.name for o in self.options if (name := self._keyword(o))}

    @property
    def may_change_object(self) -> bool:
        """Whether it returns nothing, returns the object, or assigns to a field."""
        assignments = parser.descendants(self.header.root, "assignment")
        assigns = any(node.children[0].type == "field_expression" for node in assignments)
        return assigns or self.method.gives_itself or not self.method.outputs

    def with_options(self) -> "Callee":
        """Returns it with those of its name-value options that the port takes too."""
        takes_any = self.port.takes_any_keyword
        return self._replace(
            options=[o for o in self.header.options if takes_any or self._keyword(o)]
        )

    def _keyword(self, option: Setting) -> str | None:
        """Returns the port's name for an option, if it has one."""
        return matching_name(option.name, [parameter.name for parameter in self.port.keywords])


def callable_methods(described: Classdef) -> list[str]:
    """Returns the names of the methods that the class's user may call, setters included."""
    names = []
    for name, method in described.methods.items():
        prefix, _, own = name.rpartition(".")
        if prefix == "set" and own in described.properties:
            is_callable = described.properties[own].is_settable
        else:
            is_callable = method.is_public and not prefix
        # With an argument, `delete` takes something out, and is no destructor.
        is_implicit = name in _IMPLICIT and not (name == "delete" and method.parameters)
        if is_callable and not is_implicit:
            names.append(name)
    return names


def callee_of(method: Method, described: Classdef, ported_class: Any, taken: set[str]) -> Callee:
    """Returns a method beside its port. Its slots avoid the names in `taken`, and join them."""
    header, port = header_of(method.source), _port_of(method, ported_class)
    parameters = header.parameters if method.is_static else header.parameters[1:]
    required = len(parameters)
    if port is not None:
        needed = [p.name for p in port.positional if p.default is p.empty]
        if header.has_rest and not header.options:  # the port shows what `varargin` holds
            parameters = parameters + needed[len(parameters) :]
        has_defaults = (
            method.source.has_arguments_block or {"nargin", "exist"} & method.source.words
        )
        required = len(needed) if has_defaults else len(parameters)
    slots = {}
    for place, parameter in enumerate(parameters, 1):
        stem = parameter if parameter != "~" else f"arg{place}"
        spellings = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
        slots[stem] = next(name for name in spellings if name not in taken)
        taken.add(slots[stem])
    own_kind = _object_parameters(method, list(slots), described) if method.name else frozenset()
    port = _with_whole_defaults_as_int(port or PortedFunction([], ""), len(slots))
    return Callee(method, header, slots, own_kind, required, port)


def _object_parameters(method: Method, names: list[str], described: Classdef) -> frozenset[str]:
    """Returns the parameters that are objects of the class.

    `other` is one in `other.X` for a member X, in `isa(other, 'Class')`, and in `plus(obj, other)`.
    """
    members = "|".join(map(re.escape, [*described.properties, *described.methods]))
    short = described.name.rpartition(".")[2]
    found = names[:1] if method.name in _BETWEEN_OBJECTS else []
    for name in names:
        has_member = re.search(rf"(?<![\w.]){name}\.({members})\b", method.source.code)
        is_tested = re.search(rf"isa\(\s*{name}\s*,\s*.[\w.]*{short}\b", method.source.code)
        if has_member or is_tested:
            found.append(name)
    return frozenset(found)


def _port_of(method: Method, ported_class: Any) -> PortedFunction | None:
    """Returns the port of a method, without its `self`, or None if it has no signature to read."""
    member = objects.member_name(method.name, dir(ported_class)) if method.name else "__init__"
    function: Any = (
        getattr(ported_class, member or "", None) if isinstance(ported_class, type) else None
    )
    try:
        signature = signature_of(function if method.name else ported_class)
    except (TypeError, ValueError):  # such as a plain attribute that stands for a setter
        log_tolerated()
        return None
    parameters = list(signature.parameters.values())
    if method.name and inspect.isfunction(inspect.getattr_static(ported_class, member or "")):
        parameters = parameters[1:]
    source = ""
    with tolerated(OSError, TypeError, SyntaxError):
        source = textwrap.dedent(inspect.getsource(function))
    return PortedFunction(parameters, source)


def _with_whole_defaults_as_int(port: PortedFunction, count: int) -> PortedFunction:
    """Returns the port with `int` on each of its first `count` parameters whose default is one.

    A class mostly stores a number such as `capacity=3`, so its code seldom shows that it counts.
    """
    parameters = [
        p.replace(annotation=int) if place < count and type(p.default) is int else p
        for place, p in enumerate(port.parameters)
    ]
    return PortedFunction(parameters, port.source)
