"""The port's half of cases that hold objects or a sequence of calls, as pyml_play.m is Octave's."""

import contextlib
import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyml.parity.core.errors import tolerated
from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.model import Case, Form
from pyml.parity.core.spec import repeats
from pyml.parity.core.values import (
    OMITTED,
    SEQUENCE,
    Construction,
    Instance,
    Invocation,
    Returned,
    Shared,
    Unplayable,
    cell,
    fingerprint,
)
from pyml.parity.core.values.forms import is_played
from pyml.parity.sides.port import objects
from pyml.parity.sides.port.call import Binding, matching_name
from pyml.parity.sides.port.loading import Loaded
from pyml.parity.sides.port.saved import classes_near
from pyml.parity.sides.port.signatures import parameters_of
from pyml.parity.sides.port.state import State
from pyml.parity.sides.side import PortChannel


@dataclass(frozen=True, repr=False)
class ReturnedFunction:
    """A function that the port gave back. It is called later, and is the user's code as well."""

    function: Callable[..., Any]
    surroundings: Callable[[], contextlib.AbstractContextManager[object]]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<function {getattr(self.function, '__name__', 'partial')}>"


@contextlib.contextmanager
def played(
    function: Callable[..., Any], loaded: Loaded, cases: Sequence[Case], rng: Any
) -> Iterator[tuple[Callable[..., Any], State | None]]:
    """What to call for these cases, and the state to restore before each, and at the end."""
    state = State(loaded.function) if loaded.starts_afresh else None
    needs_player = bool(cases) and is_played(cases[0].forms)
    try:
        yield PortPlayer(function, loaded, rng, cases[0].forms) if needs_player else function, state
    finally:
        if state:
            state.restore()


class PortPlayer:
    """Stands in for the port during a batch."""

    def __init__(
        self, function: Callable[..., Any], loaded: Loaded, rng: Any, forms: Sequence[Form] = ()
    ) -> None:
        self._function = function
        self._loaded = loaded
        self._rng = rng
        listed = (steps for form in forms if form.keyword == SEQUENCE for _, steps in form.parts)
        self._forms = {name: form for steps in listed for name, form in steps.parts}
        self._parameters: dict[Any, list[str]] = {}
        self._members: dict[tuple[type, str], str | None] = {}

    def __call__(self, *given: Any, **keywords: Any) -> Any:
        calls = keywords.pop(SEQUENCE, ())
        described = self._loaded.classdef
        for call in () if described else calls:
            self._invoked(self._function, call, self._loaded.function)
        made = self._function(*self.built(given), **self.built(keywords))
        return self._played(made, calls, described) if described else made

    def _played(self, made: Any, calls: list[Invocation], described: Classdef) -> Any:
        values: list[Any] = []
        raised, method, held = [], "", {repeats.OWN: made}
        for place, call in enumerate(calls, 1):
            receiver, method = repeats.step_of(call.name)
            if not method:
                held[receiver], values = self._another(call), []
                continue
            if receiver != repeats.OWN:
                call = Invocation((method, *call.signature[1:]), call.arguments)
            try:
                held[receiver], values = self._step(held[receiver], call, described.is_handle)
            except Exception as problem:
                if place == len(calls) or isinstance(problem, Unplayable):
                    raise
                raised.append(place)
        made, properties = held[repeats.OWN], {}
        for name, declared in described.properties.items():
            with tolerated(Exception):  # as a dependent one may in Octave too
                found = objects.attribute(made, name) if declared.is_public else objects.MISSING
                if found is not objects.MISSING or declared.is_constant:
                    properties[name] = OMITTED if found is objects.MISSING else found
        contents = {"values": cell(values), "raised": np.array([raised], float)}
        return Returned(method, contents), Instance(type(made).__name__, properties)

    def _another(self, step: Invocation) -> Any:
        """A further object, whose arguments are passed just as those of the first were."""
        parts = self._forms[step.name].parts
        call = Binding(self._loaded, [name for name, _ in parts])
        given, keywords = call.arranged(step.arguments, [form for _, form in parts], self._rng)
        return self._loaded.function(*self.built(given), **self.built(keywords))

    def _step(self, made: Any, call: Invocation, is_handle: bool) -> tuple[Any, list[Any]]:
        """The object to go on with, and what else the call gave."""
        if call.name.startswith("set."):
            name = objects.member_name(call.name[4:], dir(made)) or call.name[4:]
            value = self.built(call.arguments[0])
            if getattr(getattr(made, "__dataclass_params__", None), "frozen", False):
                return replace(made, **{name: value}), []
            setattr(made, name, value)
            return made, []
        before = None if is_handle else _contents(made)
        returned = self._invoked(self._method(made, call), call)
        parts = list(returned) if type(returned) is tuple else [returned]
        own = next((at for at, part in enumerate(parts) if self._is_itself(part, made)), None)
        if own is None:
            return made, [returned]
        if not is_handle and _contents(made) != before:
            raise RuntimeError(
                f"{call.name} gives back an object, and also changes the one that it is called "
                "on, which a method of a value class leaves as it was"
            )
        following = parts.pop(own)
        return following, [parts[0] if len(parts) == 1 else tuple(parts) or None]

    def _is_itself(self, part: Any, made: Any) -> bool:
        """Whether a result is the object to go on with. A port may derive from its namesake."""
        described = self._loaded.classdef
        if described is None or described.is_handle:
            return part is made
        namesake = matching_name(described.name.rpartition(".")[2], [type(part).__name__])
        return type(part) is type(made) or bool(namesake and isinstance(made, type(part)))

    def _method(self, made: Any, call: Invocation) -> Callable[..., Any]:
        key = type(made), call.name
        if not self._members.get(key):
            self._members[key] = objects.method_name(call.name, dir(made))
        if name := self._members[key]:
            found = getattr(made, name)
            return found if callable(found) else lambda: found
        with_object = any(isinstance(argument, Construction) for argument in call.arguments)
        if operator := objects.special(key[0], call.name, with_object):
            return functools.partial(operator, made)
        raise AttributeError(f"{type(made).__name__} has no method for {call.name}")

    def _invoked(self, function: Callable[..., Any], call: Invocation, like: Any = None) -> Any:
        """`like` is the function whose parameters it has, if it is a wrapper."""
        key = type(call), call.name
        if key not in self._parameters:
            self._parameters[key] = parameters_of(like or function)
        parameters = self._parameters[key]
        given, keywords = [], {"rng": self._rng} if "rng" in parameters else {}
        for keyword, value in zip(call.signature[1:], self.built(call.arguments), strict=True):
            if value is not OMITTED and keyword:
                keywords[matching_name(keyword, parameters) or keyword.lower()] = value
            elif value is not OMITTED:
                given.append(value)
        return function(*given, **keywords)

    def built(self, value: Any) -> Any:
        if isinstance(value, Construction):
            return self._invoked(self._maker(value.name), value)
        if isinstance(value, Instance):
            return _from_properties(self._maker(value.name), self.built(value.properties))
        if type(value) is dict and _holds_object(value):
            return {name: self.built(item) for name, item in value.items()}
        if type(value) in (list, tuple) and _holds_object(value):
            return type(value)(map(self.built, value))
        return value

    @functools.cached_property
    def _classes(self) -> dict[str, Any]:
        return classes_near(self._loaded.function, self._loaded.surroundings.modules.values())

    def _maker(self, name: str) -> Callable[..., Any]:
        """A class, or a static method of one. MATLAB's packages need no counterpart."""
        if self._loaded.classdef and name == self._loaded.classdef.name:
            return self._loaded.function
        *_, outer, last = "", *name.split(".")
        if found := matching_name(last, self._classes):
            return self._classes[found]  # type: ignore[no-any-return]
        if found := matching_name(outer, self._classes):
            owner = self._classes[found]
            return getattr(owner, objects.member_name(last, dir(owner)) or last)  # type: ignore[no-any-return]
        raise Unplayable(
            f"an argument is an object of {name}, but the port's module has no such class"
        )


class PortArguments(PortChannel):
    """The objects and maps among a call's arguments, as the call leaves them."""

    name = "arguments"
    of_real_call: Callable[[], list[Any]] | None = None  # gives them, where they are known by place

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        def holding(*given: Any, **keywords: Any) -> Any:
            self._held = [*given, *keywords.values()]
            return function(*given, **keywords)

        yield holding

    def before(self) -> None:
        self._held = []

    def after(self, returned: Any) -> Any:
        if self.of_real_call:
            return copy.deepcopy(self.of_real_call())
        return copy.deepcopy([value for value in self._held if _is_object(value)])


def _is_object(value: Any) -> bool:
    library = type(value).__module__.partition(".")[0] in ("builtins", "numpy", "scipy")
    return type(value) is Shared or not (
        library or type(value).__module__.startswith("pyml.parity.")
    )


def _holds_object(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return any(
        isinstance(item, Construction | Instance)
        or (type(item) in (dict, list, tuple) and _holds_object(item))
        for item in items
    )


def _contents(made: Any) -> Any:
    """What an object holds, but for what it has cached."""
    held = getattr(made, "__dict__", {}).items()
    return fingerprint(
        {
            name: value
            for name, value in held
            if not hasattr(type(made), name) or name in getattr(made, "__dataclass_fields__", ())
        }
    )


def _from_properties(maker: Callable[..., Any], properties: dict[str, Any]) -> Any:
    """For an object that a function made, so that its constructor's arguments are not known."""
    parameters = parameters_of(maker)
    named = {matching_name(name, parameters): value for name, value in properties.items()}
    try:
        made = maker(**{name: value for name, value in named.items() if name})
    except TypeError as problem:
        raise Unplayable(
            f"the port's object cannot be made from its properties: {problem}"
        ) from None
    for name, value in properties.items():
        with contextlib.suppress(AttributeError):  # it is computed from the others
            setattr(made, objects.member_name(name, dir(made)) or name, value)
    return made
