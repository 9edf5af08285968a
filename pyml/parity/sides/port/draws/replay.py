"""Stand-ins for NumPy's generators: real ones, except while this thread replays a case."""

import copy
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pyml.parity.core.model import Draw
from pyml.parity.sides.port.draws.methods import METHODS, Method, unsupported
from pyml.parity.sides.port.draws.tape import Tape

# These draw for their own ends, such as a solver's starting vector, unless handed the port's rng.
LIBRARIES = frozenset({"hypothesis", "jax", "matplotlib", "numpy", "pandas", "scipy", "sklearn"})
NOT_DRAWS = frozenset({"bit_generator", "get_state", "seed", "set_state", "spawn"})

_Generator, _RandomState = np.random.Generator, np.random.RandomState
_default_rng = np.random.default_rng
_SPARE_STATE = _RandomState(0)
_ALIASES = {"ranf": "random_sample", "sample": "random_sample"}


class _ReplayOfThread(threading.local):
    replay: "Replay | None" = None


_thread = _ReplayOfThread()


def _library_is_calling() -> bool:
    """Whether the caller of this function's caller is library code."""
    return str(sys._getframe(2).f_globals.get("__name__")).partition(".")[0] in LIBRARIES


def _tape() -> Tape | None:
    return None if _thread.replay is None else _thread.replay.tape()


def _play(played: Method, tape: Tape, real: Method, args: Any, kwargs: Any) -> Any:
    """NumPy makes the call first, so that one which it would refuse raises as it really does."""
    if real.__name__ == "shuffle":  # which works in place
        real(*map(copy.copy, args), **{name: copy.copy(value) for name, value in kwargs.items()})
    else:
        real(*args, **kwargs)
    return played(tape, *args, **kwargs)


def _method(name: str, real: Method, played: Method, spare: Any) -> Method:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        is_shared = self._for_library is None
        tape = None if (_library_is_calling() if is_shared else self._for_library) else _tape()
        if tape is None:
            return real(self, *args, **kwargs)
        return _play(played, tape, getattr(spare, name), args, kwargs)

    method.__name__, method.__doc__ = name, real.__doc__
    return method


def _function(name: str) -> Method:
    real, played = getattr(np.random, name), METHODS.get(name) or unsupported(name)

    @functools.wraps(real)
    def function(*args: Any, **kwargs: Any) -> Any:
        tape = _tape()
        if tape is None or _library_is_calling():
            return real(*args, **kwargs)
        return _play(played, tape, getattr(_SPARE_STATE, _ALIASES.get(name, name)), args, kwargs)

    return function


def _draws_of(real: type) -> list[str]:
    return [name for name in dir(real) if not name.startswith("_") and name not in NOT_DRAWS]


def _stand_in(spare: Any) -> Any:
    """A subclass that may take its parent's name: isinstance still accepts the parent's objects."""
    real = type(spare)

    class Accepting(type):
        def __instancecheck__(cls, instance: Any) -> bool:
            return issubclass(type(instance), cls)

        def __subclasscheck__(cls, subclass: type) -> bool:
            return type.__subclasscheck__(real if cls is stand_in else cls, subclass)

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        real.__init__(self, *args, **kwargs)
        self._for_library = _library_is_calling()

    members = {
        name: _method(name, getattr(real, name), METHODS.get(name) or unsupported(name), spare)
        for name in _draws_of(real)
    }
    stand_in = Accepting(real.__name__, (real,), {**members, "__init__": initialise})
    return stand_in


Generator = _stand_in(_default_rng(0))
RandomState = _stand_in(_SPARE_STATE)


@functools.wraps(_default_rng)
def default_rng(seed: Any = None) -> Any:
    real = _default_rng(seed)
    if type(real) is not _Generator or _library_is_calling():
        return real
    return Generator(real.bit_generator)


STAND_INS: dict[str, Any] = {
    "Generator": Generator,
    "RandomState": RandomState,
    "default_rng": default_rng,
    **{
        name: _function(name)
        for name in (*_draws_of(_RandomState), *_ALIASES)
        if hasattr(np.random, name)
    },
}
_BY_IDENTITY = {id(getattr(np.random, name)): stand_in for name, stand_in in STAND_INS.items()}
# The generator behind np.random's functions, which libraries use too.
_SHARED = RandomState(np.random.mtrand._rand._bit_generator)
_SHARED._for_library = None
_BY_IDENTITY[id(np.random.mtrand._rand)] = _SHARED


def _replacement(value: Any) -> Any:
    if stand_in := _BY_IDENTITY.get(id(value)):
        return stand_in
    if type(value) is _Generator:
        return Generator(value.bit_generator)
    if type(value) is _RandomState:
        return RandomState(value._bit_generator)
    return None


class Replay:
    """Plays each case's draws into a port: `begin`, call the port, `finish`, all `installed`."""

    def __init__(self) -> None:
        self.rng: np.random.Generator = Generator(np.random.PCG64(0))
        self._draws: tuple[Draw, ...] | None = None
        self._tape: Tape | None = None

    @contextmanager
    def installed(self, port: Callable[..., Any] | None = None) -> Iterator[None]:
        """Redirect `np.random`, and what the module of `port` took from it before now."""
        swaps = [
            (names, name, value, stand_in)
            for names in (vars(np.random), vars(np.random.mtrand), getattr(port, "__globals__", {}))
            for name, value in list(names.items())
            if (stand_in := _replacement(value)) is not None
        ]
        outer, _thread.replay = _thread.replay, self
        for names, name, _, stand_in in swaps:
            names[name] = stand_in
        try:
            yield
        finally:
            _thread.replay, self._draws = outer, None
            for names, name, value, stand_in in swaps:
                if names.get(name) is stand_in:
                    names[name] = value

    def begin(self, draws: tuple[Draw, ...]) -> None:
        self._draws = draws
        self._tape = None

    def tape(self) -> Tape | None:
        """The current case's tape, made on first use; None between cases."""
        if self._draws is None:
            return None
        if self._tape is None:
            self._tape = Tape(self._draws)
        return self._tape

    def finish(self, raised: bool = False) -> str:
        """Which draw was of another kind or amount, or was left undrawn; empty if none.

        That a port which `raised` left draws undrawn is no news.
        """
        tape = self.tape() if self._draws else self._tape
        self._draws = None
        return "" if tape is None else tape.fault if raised else tape.verdict()

    @property
    def regrouped(self) -> str:
        """The last case's first draw that was taken in another shape: a lead if values differ."""
        return "" if self._tape is None else self._tape.regrouped

    @property
    def is_reversed(self) -> bool:
        """Whether the last case asked for a matrix with the sizes of Octave's reversed."""
        return self._tape is not None and self._tape.is_reversed
