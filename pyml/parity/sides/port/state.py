"""What a port remembers between calls, so that it can be made to start afresh.

Its module is not run again, as a port may be a function that was handed over alive. Everything
that its code can reach and change is noted, and put back in place.
"""

import ast
import collections
import contextlib
import functools
import itertools
import sys
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from pyml.parity.sides.port.ownership import CACHED, codes_in, is_own, wrapped_by

_ABSENT = object()


class State:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._undo: list[Callable[[], object]] = []
        self._names: set[str] = set()  # that its code uses
        self._modules: list[dict[str, Any]] = []
        self._package = (getattr(function, "__module__", None) or "").partition(".")[0]
        seen: dict[int, object] = {}
        noted: set[tuple[int, str]] = set()
        waiting: list[Any] = [function]
        while waiting:
            for value in waiting:  # which grows meanwhile
                if id(value) not in seen:
                    seen[id(value)] = value
                    waiting += self._note(value)
            waiting = []
            for scope in self._modules:
                for name in self._names:
                    if (id(scope), name) not in noted:
                        noted.add((id(scope), name))
                        waiting.append(value := scope.get(name, _ABSENT))
                        self._undo.append(functools.partial(_rebind, scope, name, value))

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def _note(self, value: Any) -> list[Any]:
        """Remembers how to put a value back as it is now, and returns what it holds."""
        if isinstance(value, np.ndarray):
            if value.flags.writeable:
                self._undo.append(functools.partial(np.copyto, value, value.copy()))
            return []
        if isinstance(value, dict | list | set | collections.deque):
            self._undo.append(functools.partial(_refill, value, value.copy()))
            return list(value.values() if isinstance(value, dict) else value)
        if isinstance(value, tuple):
            return list(value)
        if isinstance(value, np.random.Generator):
            bits = value.bit_generator
            self._undo.append(functools.partial(setattr, bits, "state", bits.state))
            return []
        if isinstance(value, types.CellType):
            with contextlib.suppress(ValueError):  # it is empty
                held = value.cell_contents
                self._undo.append(functools.partial(setattr, value, "cell_contents", held))
                return [held]
        return self._note_code(value)

    def _note_code(self, value: Any) -> list[Any]:
        """As `_note`, for a function, a module, a class or an object of the port's own."""
        if isinstance(value, types.FunctionType):
            if not self._is_own(value.__globals__):
                return [getattr(value, "__wrapped__", None)]
            self._names.update(name for code in codes_in(value.__code__) for name in code.co_names)
            self._modules.append(value.__globals__)
            return [vars(value), value.__defaults__, value.__kwdefaults__, value.__closure__]
        if isinstance(value, types.ModuleType):
            self._modules += [vars(value)] if self._is_own(vars(value)) else []
            return []
        if (wrapped := wrapped_by(value)) is not None:
            self._undo += [value.cache_clear] if type(value) is CACHED else []
            return wrapped
        owner = value if isinstance(value, type) else type(value)
        module = sys.modules.get(owner.__module__)
        if not (owner is types.SimpleNamespace or module is None or self._is_own(vars(module))):
            return []
        if owner is not value:
            return [owner, getattr(value, "__dict__", None)]
        self._undo.append(functools.partial(_reset_class, value, dict(vars(value))))
        own = (item for name, item in vars(value).items() if callable(item) or name[:2] != "__")
        return [*value.__bases__, *own]

    def _is_own(self, scope: dict[str, Any]) -> bool:
        return is_own(scope.get("__name__") or "", scope.get("__file__"), {self._package})


def _rebind(scope: dict[str, Any], name: str, value: Any) -> None:
    """Gives a global its earlier value, or removes it if it had none."""
    if value is _ABSENT:
        scope.pop(name, None)
    else:
        scope[name] = _as_new(value)


def _as_new(value: Any) -> Any:
    """Returns a fresh copy of an `itertools.count`, which cannot be wound back; else the value
    itself.
    """
    if type(value) is itertools.count:
        return itertools.count(*map(ast.literal_eval, repr(value)[6:-1].split(", ")))
    return value


def _refill(container: Any, items: Any) -> None:
    """Gives a container these items, in place."""
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(items)


def _reset_class(owner: type, attributes: dict[str, Any]) -> None:
    """Gives a class the attributes that it had, and removes any that it has gained."""
    for name, now in list(vars(owner).items()):
        if name not in attributes:
            delattr(owner, name)
        elif now is not (before := _as_new(attributes[name])):
            setattr(owner, name, before)
