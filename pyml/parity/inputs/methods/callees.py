"""A class's constructor and methods, each beside its port."""

import inspect
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pyml.parity.core.matlab.classes import Classdef, Method
from pyml.parity.inputs.infer.header import header_of
from pyml.parity.sides.port import Loaded, objects
from pyml.parity.sides.port.signatures import signature_of

# MATLAB calls these itself, to show, index, save or destroy an object.
_IMPLICIT = {
    *("disp", "display", "delete", "subsref", "subsasgn", "subsindex", "end", "saveobj"),
    *("loadobj", "numArgumentsFromSubscript", "horzcat", "vertcat"),
}
_BETWEEN_OBJECTS = {"plus", "minus", "eq", "ne", "lt", "le", "gt", "ge", "isequal"}


class Callee(NamedTuple):
    """A method or, with no name, the constructor."""

    method: Method
    names: Mapping[str, str]  # each parameter's name in the spec, where no two are alike
    objects: frozenset[str]  # the parameters that are objects of the class
    ported: Any  # the port's function, if it has one
    parameters: Sequence[inspect.Parameter]  # of that function
    required: int

    @property
    def drawn(self) -> list[str]:
        return [name for own, name in self.names.items() if own not in self.objects]


def callable_methods(described: Classdef) -> list[str]:
    names = []
    for name, method in described.methods.items():
        prefix, _, own = name.rpartition(".")
        setting = described.properties.get(own) if prefix == "set" else None
        if setting.is_settable if setting else method.is_public and not prefix:
            names.append(name)
    # With an argument, `delete` takes something out, and is no destructor.
    implicit = _IMPLICIT - {
        n for n in ("delete",) if n in names and described.methods[n].parameters
    }
    return [name for name in names if name not in implicit]


def callee_of(method: Method, loaded: Loaded, taken: set[str]) -> Callee:
    described, owner = loaded.classdef, loaded.function
    assert described
    member = objects.member_name(method.name, dir(owner)) if method.name else "__init__"
    ported = getattr(owner, member or "", None) if isinstance(owner, type) else None
    ported_parameters = _positional(ported if method.name else owner)
    if (
        ported_parameters
        and method.name
        and inspect.isfunction(inspect.getattr_static(owner, member or ""))
    ):
        ported_parameters = ported_parameters[1:]
    header = header_of(method.source)
    parameters = header.parameters[not method.is_static :]
    required = len(parameters)
    if ported_parameters is not None:
        extra = [p.name for p in ported_parameters[len(parameters) :] if p.default is p.empty]
        parameters += extra if header.has_rest and not header.options else []
        has_defaults = (
            method.source.has_arguments_block or {"nargin", "exist"} & method.source.words
        )
        required = (
            sum(p.default is p.empty for p in ported_parameters)
            if has_defaults
            else len(parameters)
        )
    names = {}
    for place, parameter in enumerate(parameters):
        stem = parameter if parameter != "~" else f"arg{place + 1}"
        spellings = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
        names[stem] = next(name for name in spellings if name not in taken)
        taken.add(names[stem])
    members = "|".join(map(re.escape, [*described.properties, *described.methods, "-"]))
    short = described.name.rpartition(".")[2]
    uses = rf"(?<![\w.]){{0}}\.({members})\b|isa\(\s*{{0}}\s*,\s*.[\w.]*{short}\b"
    others = {
        name
        for name in names
        if method.name and re.search(uses.format(re.escape(name)), method.source.code)
    }
    if method.name in _BETWEEN_OBJECTS:
        others.update(list(names)[:1])
    return Callee(method, names, frozenset(others), ported, ported_parameters or [], required)


def _positional(function: Any) -> list[inspect.Parameter] | None:
    try:
        listed = list(signature_of(function).parameters.values())
    except (TypeError, ValueError):
        return None
    kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    return [p for p in listed if p.kind in kinds and p.name != "rng"]
