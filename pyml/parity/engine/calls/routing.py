"""Conventions that only route values to a port's parameters, as the two signatures suggest.

None changes a value, so none can hide a wrong answer.
"""

import inspect
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pyml.parity.core.conventions import Line
from pyml.parity.core.errors import tolerated
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.call import matched_names, matching_name
from pyml.parity.sides.port.signatures import signature_of

Lines = tuple[Line, ...]
_NO_DEFAULT = inspect.Parameter.empty


def by_name(names: Sequence[str], loaded: Loaded) -> Lines:
    """Returns lines that pass arguments by keyword, if the port has their names in another order.

    Those that it lacks go to its other parameters, in order.
    """
    parameters = [p.name for p in _parameters(loaded) if p.kind is p.POSITIONAL_OR_KEYWORD]
    parameters = [name for name in parameters if name != "rng" or "rng" in names]
    matched = matched_names(names, parameters)
    places = {name: parameters.index(other) for name, other in matched.items()}
    if len(places) < 2 or all(names.index(name) == place for name, place in places.items()):
        return ()
    spare = iter(name for name in parameters if name not in matched.values())
    routes = [(name, matched.get(name) or next(spare, "")) for name in names]
    start = next(at for at, (_, to) in enumerate(routes) if parameters[at : at + 1] != [to])
    return tuple((name, f"keyword {to}") for name, to in routes[start:] if to)


def flags(word: str, loaded: Loaded) -> Iterator[tuple[Line, bool]]:
    """Yields each keyword that a flag word may have become, and whether the port says so itself.

    It does if the word is a parameter's name, or a text that its code or its help mentions.
    """
    is_mentioned = re.search(rf"""["']{word}["']""", loaded.source) is not None
    for parameter in _parameters(loaded):
        name, default = parameter.name, parameter.default
        if isinstance(default, str) or (default is None and is_mentioned):
            yield (word, f"word for {name}='{word}'"), is_mentioned and default is not None
        elif isinstance(default, bool):
            meant = {True: word, False: word.removeprefix("no")}
            for value in (True, False):
                is_named = matching_name(meant[value], [name]) and (value or word.startswith("no"))
                yield (word, f"word for {name}={value}"), bool(is_named)


def options(argument: str, fields: Sequence[str], loaded: Loaded) -> tuple[Lines, dict[str, Any]]:
    """Returns lines that pass a struct as keywords, and the port's default for each field it takes.

    A port with **kwargs mostly hands them on, so the functions that it names are looked at too.
    """
    parameters = _parameters(loaded)
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        parameters += _keywords_beside(inspect.unwrap(loaded.function))
    defaults = {each.name: each.default for each in parameters}
    matched = matched_names(fields, list(defaults))
    renamed = [(f"{argument}.{own}", f"named {to}") for own, to in matched.items() if own != to]
    lines = ((argument, "keywords"), *renamed) if matched else ()
    return lines, {own: defaults[to] for own, to in matched.items()}


def _parameters(loaded: Loaded) -> list[inspect.Parameter]:
    return list(loaded.signature.parameters.values()) if loaded.signature else []


def _keywords_beside(function: Any) -> Iterator[inspect.Parameter]:
    """Yields the optional parameters of the functions that this one names."""
    scope, code = getattr(function, "__globals__", {}), getattr(function, "__code__", None)
    for callee in filter(callable, map(scope.get, code.co_names if code else ())):
        with tolerated(TypeError, ValueError):
            parameters = signature_of(callee).parameters.values()
            yield from (each for each in parameters if each.default is not _NO_DEFAULT)
