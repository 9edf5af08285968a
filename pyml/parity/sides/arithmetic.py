"""Channels that change a side's arithmetic by a hair, to show noise that no input shakes."""

import contextlib
import ctypes
import functools
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyml.parity.core.values import Array
from pyml.parity.sides.side import OctaveChannel, PortChannel

# C's FE_UPWARD and FE_DOWNWARD on x86, on ARM and on Windows. Each refuses the others' numbers.
_MODES = {True: (0x800, 0x400000, 0x200), False: (0x400, 0x800000, 0x100)}


class OctavePi(OctaveChannel):
    """Gives each call its own pi."""

    name, is_reusable = "pi", False

    def __init__(self, values: Array) -> None:
        self._values = values

    def settings(self) -> dict[str, Any]:
        return {"values": self._values[None]}


class PortPi(PortChannel):
    """The same, in NumPy, in math, in their conversions from degrees and in the port's module."""

    name = "pi"

    def __init__(self, values: Array) -> None:
        self._values = iter(values.tolist())

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        spaces = [vars(np), vars(math), getattr(function, "__globals__", {})]
        known = (math.radians, np.radians, np.deg2rad)
        usual = [
            (space, name, value)
            for space in spaces
            for name, value in space.items()
            if (type(value) is float and value == math.pi) or any(value is k for k in known)
        ]

        def call(*arguments: Any, **keywords: Any) -> Any:
            factor = next(self._values) / math.pi
            try:
                for space, name, value in usual:
                    space[name] = _times(value, factor)
                return function(*arguments, **keywords)
            finally:
                for space, name, value in usual:
                    space[name] = value

        yield call


class Directed(PortChannel):
    """Rounds every operation of the port one way."""

    name = "directed"

    def __init__(self, upward: bool) -> None:
        self._modes = _MODES[upward]

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        set_rounding = _c_library().fesetround

        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                any(set_rounding(mode) == 0 for mode in self._modes)
                return function(*arguments, **keywords)
            finally:
                set_rounding(0)

        yield call


def _times(value: Any, factor: float) -> Any:
    return (lambda *a, **k: value(*a, **k) * factor) if callable(value) else value * factor


@functools.cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
