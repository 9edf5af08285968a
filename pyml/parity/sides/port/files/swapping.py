"""Putting stand-ins in the place of functions, under every name that a module has for them.

A module that ran `from os import remove`, or `_open = open`, holds the function itself.
"""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any

Maker = Callable[[Callable[..., Any]], Any]  # makes a stand-in from the real function


class Swaps:
    """`table` has, by module, the dotted names of functions and the maker for each."""

    def __init__(self, table: Mapping[str, Mapping[str, Maker]]) -> None:
        self._waiting = dict(table)
        self._stand_ins: dict[int, Any] = {}  # by the identity of the real function
        self._places: list[tuple[Any, str, Any]] = []  # a module or class, a name, what it holds
        self._searched: set[str] = set()

    @contextlib.contextmanager
    def installed(self, scope: dict[str, Any]) -> Iterator[Callable[[], None]]:
        """Yields a function to call after an import. `scope` is searched anew each time."""
        with contextlib.ExitStack() as undo:
            done = 0

            def update() -> None:
                nonlocal done
                self._search_new_modules()
                for owner, name, real in self._places[done:]:
                    if vars(owner).get(name) is real:
                        undo.callback(setattr, owner, name, real)
                        setattr(owner, name, self._stand_ins[id(_unwrapped(real))])
                done = len(self._places)

            update()
            for name, real in self._held_in(scope):
                undo.callback(scope.__setitem__, name, real)
                scope[name] = self._stand_ins[id(_unwrapped(real))]
            yield update

    def _search_new_modules(self) -> None:
        names = sys.modules.keys() - self._searched
        modules = {name: sys.modules[name] for name in names if _is_loaded(sys.modules[name])}
        self._searched |= modules.keys()
        for imported in self._waiting.keys() & modules.keys():
            for place, make in self._waiting.pop(imported).items():
                *classes, name = place.split(".")
                owner = functools.reduce(getattr, classes, modules[imported])
                real = getattr(owner, name)
                self._stand_ins.setdefault(id(real), make(real))
                self._places.append((owner, name, real))
        for name, module in modules.items():
            for owner in _owners(name, module):
                self._places += [(owner, *held) for held in self._held_in(_names_of(owner))]

    def _held_in(self, names: Mapping[str, Any]) -> list[tuple[str, Any]]:
        items = list(names.items())
        return [(name, value) for name, value in items if id(_unwrapped(value)) in self._stand_ins]


def _owners(name: str, module: ModuleType) -> Iterator[Any]:
    """The module and, in the standard library, its classes: `glob` keeps `os.scandir` in one.

    The modules that are built into Python are left alone, as the import system relies on them.
    """
    if name in sys.builtin_module_names:
        return
    yield module
    if name.partition(".")[0] in sys.stdlib_module_names:
        classes = (value for value in list(_names_of(module).values()) if type(value) is type)
        yield from (own for own in classes if own.__module__ == name)


def _names_of(owner: Any) -> Mapping[str, Any]:
    """Read directly, as asking a lazy module for any attribute would load it."""
    return vars(owner) if isinstance(owner, type) else object.__getattribute__(owner, "__dict__")


def _is_loaded(module: object) -> bool:
    if not issubclass(type(module), ModuleType):
        return False
    return not getattr(_names_of(module).get("__spec__"), "_initializing", False)


def _unwrapped(value: Any) -> Any:
    return value.__func__ if type(value) is staticmethod else value
