"""The port's objects for those that a real call held."""

import contextlib
import copy
import functools
import inspect
import re
import sys
import types
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.errors import tolerated
from pyml.parity.core.values import (
    OMITTED,
    Handle,
    Instance,
    SavedObject,
    Unplayable,
    Value,
    fingerprint,
    paths,
    saved_objects,
    within,
)
from pyml.parity.core.values.forms import to_python
from pyml.parity.core.values.literals import python_literal
from pyml.parity.sides.conventions import value_from_port
from pyml.parity.sides.port import objects
from pyml.parity.sides.port.call import matching_name
from pyml.parity.sides.port.loading import Loaded
from pyml.parity.sides.port.signatures import parameters_of


class PlainObject(types.SimpleNamespace):
    """For a class that the port lacks. Case and underscores do not count in its attributes."""

    def __getattr__(self, name: str) -> Any:
        own = None if name.startswith("__") else matching_name(name, vars(self))
        return object.__getattribute__(self, own or name)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[matching_name(name, vars(self)) or name] = value


@dataclass
class _Made:
    """An object that was made for the port, and what it was made from."""

    saved: SavedObject  # kept, so that its id is not used again
    path: str  # by which conventions know it
    names: dict[str, str]  # of each property that is passed, in Python
    parts: tuple[dict[str, Any], dict[str, Any]]  # its state, and what is derived
    given: Any
    before: dict[str, Any]  # a fingerprint of each public property


@dataclass(frozen=True, repr=False)
class _Spelt:
    """Stands for an object in the code that reproduces a case."""

    text: str

    def __repr__(self) -> str:
        return self.text


class PortObjects:
    """Makes the objects of one case, and tells what the call did to them."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._conventions = Conventions()
        self._made: dict[int, _Made] = {}

    def begin(self, conventions: Conventions) -> None:
        """Forgets the objects of the last case."""
        self._conventions, self._made = conventions, {}

    @functools.cached_property
    def _classes(self) -> dict[str, Any]:
        return classes_near(self._loaded.function, self._loaded.surroundings.modules.values())

    @functools.cached_property
    def _spellings(self) -> set[str]:
        """The attributes that the port's code names, which its class may not."""
        return set(re.findall(r"\.(\w+)", self._loaded.source))

    def make(self, saved: SavedObject, path: str, values: Mapping[str, Any]) -> Any:
        """Returns the port's object, given the properties as the port takes them."""
        owner = self._classes.get(matching_name(saved.name.rpartition(".")[2], self._classes) or "")
        names = {
            name: self._conventions.rule(f"{path}.{name}").name
            or matching_name(name, self._spellings if owner else ())
            or name
            for name, value in values.items()
            if value is not OMITTED
        }
        state, derived = (
            {own: values[name] for name, own in names.items() if name in saved.contents[part]}
            for part in ("state", "derived")
        )
        made = _Made(saved, path, names, (state, derived), None, {})
        self._made[id(saved)] = made
        self.adapted(saved, restored(owner, state, derived))
        return made.given

    def adapted(self, saved: SavedObject, argument: Any) -> None:
        """Notes that the port gets this for the object."""
        if made := self._made.get(id(saved)):
            made.given = argument
            watched = (name for name in saved.public if name not in saved.contents["derived"])
            made.before = {name: fingerprint(_read(made, name)) for name in watched}

    def after(self, values: Iterable[Value]) -> list[Instance]:
        """Returns the outermost objects in a case's values, as the port has left them."""
        found = (value for _, value in paths.walk(tuple(values)))
        return [self._after(value) for value in found if isinstance(value, SavedObject)]

    def _after(self, saved: SavedObject) -> Instance:
        names = saved.header.flat[2:]
        return Instance(saved.name, {name: self._property(saved, name) for name in names})

    def _property(self, saved: SavedObject, name: str) -> Any:
        """Returns a public property in Octave's terms; OMITTED if there is nothing to compare."""
        made, was = self._made.get(id(saved)), saved.values.get(name, OMITTED)
        if not made or was is OMITTED or any(isinstance(part, Handle) for part in within([was])):
            return OMITTED
        path, now = f"{made.path}.{name}", _read(made, name)
        rule = self._conventions.rule(path)
        is_free = not saved.is_handle and self._conventions.rule(made.path).may_change
        if is_free or not (rule.compared and rule.passed):
            return OMITTED
        if isinstance(was, SavedObject):
            inner = self._made.get(id(was))
            if now is objects.MISSING or (inner and now is inner.given):
                return self._after(was)
        elif name not in made.before:  # it is derived, which only a class can keep up to date
            own = objects.member_name(made.names[name], dir(type(made.given))) or ""
            if not (saved.is_handle and _is_computed(type(made.given), own)):
                return OMITTED
        elif fingerprint(now) == made.before[name] and not saved_objects([was]):
            return to_python(was) if saved.is_handle else OMITTED
        return OMITTED if now is objects.MISSING else value_from_port(self._conventions, path, now)

    def check_lacking(self, problem: BaseException) -> None:
        """Raises Unplayable if the port failed for want of an attribute that no property gives."""
        if not isinstance(problem, AttributeError):
            return
        for made in self._made.values():
            if problem.obj is made.given and problem.name:
                raise Unplayable(
                    f"the port reads {made.path}.{problem.name}, but the captured "
                    f"{made.saved.name} has only: {', '.join(made.saved.values) or 'methods'}. "
                    "In [conventions], give a property its Python name with 'named', or make the "
                    "port's object with 'through'"
                ) from None

    def written(self, value: Any) -> Any:
        """Returns arguments with each object replaced by what prints as the code that makes it."""
        if type(value) in (list, tuple):
            return type(value)(map(self.written, value))
        if isinstance(value, dict) and self._made:
            return type(value)({key: self.written(item) for key, item in value.items()})
        for made in self._made.values():
            if value is made.given and not self._conventions.rule(made.path).through:
                name = type(value).__name__
                owner = f"classes_near({self._loaded.name})[{name!r}]"
                parts = ", ".join(python_literal(self.written(part)) for part in made.parts)
                is_plain = type(value) is PlainObject
                return _Spelt(f"restored({None if is_plain else owner}, {parts})")
        return value


def _read(made: _Made, name: str) -> Any:
    """Returns what the port's object now has for a property, or MISSING."""
    with tolerated(Exception):  # a user's property may raise anything
        return objects.attribute(made.given, made.names.get(name, name))
    return objects.MISSING


def classes_near(function: Callable[..., Any], near: Iterable[Any] = ()) -> dict[str, Any]:
    """Returns the classes that a function's module knows, and then those of these modules."""
    own = getattr(inspect.unwrap(function), "__globals__", None)
    own = own or getattr(sys.modules.get(function.__module__), "__dict__", {})
    imported = (value for value in own.values() if inspect.ismodule(value))
    scopes = [*map(vars, (*imported, *near)), own]
    return {n: v for scope in scopes for n, v in scope.items() if isinstance(v, type)}


def restored(owner: type | None, state: Mapping[str, Any], derived: Mapping[str, Any]) -> Any:
    """Returns an object of this class, or a plain one, with these properties as its attributes.

    What the class computes itself is left to it, so that this is checked too.
    """
    values = {**state, **derived}
    if owner is None:
        return PlainObject(**values)
    made = _constructed(owner, values)
    initial = dict(getattr(made, "__dict__", {}))
    known = {*objects.members(owner), *initial}
    placed, is_placed, is_same = set(), True, True
    for name, value in values.items():
        own = objects.member_name(name, known)
        is_placed &= bool(own) or name not in state
        own = own or name
        if name not in state and hasattr(owner, own) and own not in initial:
            continue
        if _is_computed(owner, own):
            hidden = (n for n in known if n[0] == "_" and not _is_computed(owner, n))
            unmangled = {n.removeprefix(f"_{owner.__name__}_"): n for n in hidden}
            if backing := matching_name(name, unmangled):
                own, value = unmangled[backing], state.get(name, value)
            else:
                is_placed = False
                continue
        is_same &= own not in initial or _is_equal(initial[own], value)
        with contextlib.suppress(AttributeError):  # it has slots, and none for this
            object.__setattr__(made, own, value)
        placed.add(own)
    # What else the constructor set belongs to another state, unless it is an empty cache.
    for name in initial.keys() - placed:
        is_empty = initial[name] is None or (type(initial[name]) is dict and not initial[name])
        if not (is_placed and (is_same or is_empty)):
            del vars(made)[name]
    return made


def _constructed(owner: type, values: Mapping[str, Any]) -> Any:
    """Returns what the constructor makes of the properties that it names, or else a bare object."""
    parameters = parameters_of(owner)
    named = {matching_name(name, parameters): value for name, value in values.items()}
    with tolerated(Exception):
        return owner(**{name: copy.deepcopy(value) for name, value in named.items() if name})
    return object.__new__(owner)


def _is_computed(owner: type, name: str) -> bool:
    member = inspect.getattr_static(owner, name, None)
    return isinstance(member, property | functools.cached_property | types.FunctionType)


def _is_equal(one: Any, other: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        return bool(np.array_equal(one, other))
    return fingerprint(one) == fingerprint(other)
