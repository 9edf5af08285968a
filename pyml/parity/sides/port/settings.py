"""Settings of the whole process, which a port may change for itself but not for the next."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple

from pyml.parity.core.errors import tolerated

_ABSENT = object()
_PLAIN = (str, int, float, tuple)


class _LibrarySetting(NamedTuple):
    module: str
    read: Callable[[Any], Mapping[str, Any]]
    put: Callable[[Any, str, Any], object]


def _put_item(items: Any, name: str, value: Any) -> None:
    if value is _ABSENT:
        items.pop(name, None)
    else:
        items[name] = value


def _options(tree: Mapping[str, Any], start: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        flat |= _options(value, f"{start}{name}.") if type(value) is dict else {start + name: value}
    return flat


_KINDS = (
    _LibrarySetting("os", lambda m: m.environ, lambda m, k, v: _put_item(m.environ, k, v)),
    _LibrarySetting(
        "sys", lambda m: {"depth": m.getrecursionlimit()}, lambda m, _, v: m.setrecursionlimit(v)
    ),
    _LibrarySetting("random", lambda m: {"state": m.getstate()}, lambda m, _, v: m.setstate(v)),
    _LibrarySetting(
        "locale", lambda m: {"all": m.setlocale(m.LC_ALL)}, lambda m, _, v: m.setlocale(m.LC_ALL, v)
    ),
    _LibrarySetting(
        "decimal",
        lambda m: {name: getattr(m.getcontext(), name) for name in ("prec", "rounding")},
        lambda m, k, v: setattr(m.getcontext(), k, v),
    ),
    *(  # old code often puts back names that NumPy has dropped
        _LibrarySetting(module, vars, lambda m, k, v: _put_item(vars(m), k, v))
        for module in ("builtins", "math", "numpy", "numpy.linalg", "scipy")
    ),
    _LibrarySetting("numpy", lambda m: m.geterr(), lambda m, k, v: m.seterr(**{k: v})),
    _LibrarySetting(
        "numpy", lambda m: m.get_printoptions(), lambda m, k, v: m.set_printoptions(**{k: v})
    ),
    _LibrarySetting(  # as a plain dict, since reading its "backend" would choose one
        "matplotlib",
        lambda m: {k: v for k, v in dict.items(m.rcParams) if k not in ("backend", "interactive")},
        lambda m, k, v: dict.__setitem__(m.rcParams, k, v),
    ),
    _LibrarySetting("jax", lambda m: m.config.values, lambda m, k, v: m.config.update(k, v)),
    _LibrarySetting("mpmath", lambda m: {"prec": m.mp.prec}, lambda m, k, v: setattr(m.mp, k, v)),
    _LibrarySetting("pandas", lambda m: _options(m.options.d), lambda m, k, v: m.set_option(k, v)),
    _LibrarySetting("sklearn", lambda m: m.get_config(), lambda m, k, v: m.set_config(**{k: v})),
    _LibrarySetting(
        "torch", lambda m: {"type": m.get_default_dtype()}, lambda m, _, v: m.set_default_dtype(v)
    ),
)
LIBRARIES = frozenset({kind.module for kind in _KINDS} | {"mpl_toolkits", "pyml"})


class OwnSettings:
    """What one port has changed. It holds while the port runs, and only then."""

    def __init__(self) -> None:
        self._changed: dict[_LibrarySetting, dict[str, Any]] = {}

    @contextlib.contextmanager
    def applied(self) -> Iterator[Callable[[], None]]:
        """Yields a function to call after an import, before the port can change what it brought."""
        outer: dict[_LibrarySetting, tuple[ModuleType, dict[str, Any]]] = {}

        def note() -> None:
            for kind in _KINDS:
                if kind not in outer and (module := sys.modules.get(kind.module)):
                    # It may be half imported, or the user's own module of that name.
                    with contextlib.suppress(AttributeError):
                        outer[kind] = module, dict(kind.read(module))

        note()
        for kind in self._changed.keys() & outer.keys():
            for name, value in self._changed[kind].items():
                kind.put(outer[kind][0], name, value)
        try:
            yield note
        finally:
            for kind, (module, before) in outer.items():
                self._changed[kind] = _differences(before, kind.read(module))
                for name in self._changed[kind]:
                    # A library may add an option of its own, which then has no earlier value.
                    if name in before or kind.read is vars or kind.module == "os":
                        kind.put(module, name, before.get(name, _ABSENT))


def _differences(before: dict[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    now = dict(now)
    with tolerated(Exception):  # an array that has changed does not compare
        if now == before:
            return {}
    changed = {k: v for k, v in now.items() if v is not before.get(k, _ABSENT)}
    return dict.fromkeys(before.keys() - now.keys(), _ABSENT) | {
        name: value
        for name, value in changed.items()
        if not (
            type(value) in _PLAIN
            and type(before.get(name)) is type(value)
            and before[name] == value
        )
        and not (isinstance(value, ModuleType) or name.startswith("__"))  # imports put these there
    }
