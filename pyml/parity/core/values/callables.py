"""A function handle as the port gets it: a Python callable with the same values."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyml.parity.core.model import Form
from pyml.parity.core.values import Handle, Unplayable, Value, twins
from pyml.parity.core.values.literals import python_literal

_MOST_VECTORS = 3  # whose orientations are tried in every combination


class HandleError(ValueError):
    """The handle raised, as it would have done in Octave."""


class HandleEvaluator(Protocol):
    """Octave, for the handles that have no twin."""

    @property
    def redefined(self) -> frozenset[str]:
        """The names of the user's own functions."""

    def evaluate(self, handle: Handle, arguments: Sequence[Value]) -> list[Value]: ...


evaluator: ContextVar[HandleEvaluator | None] = ContextVar("evaluator", default=None)


class Conversions(NamedTuple):
    """Those of forms.py, which are handed in because that module is the one that makes handles."""

    to_python: Callable[[Value], Any]
    from_python: Callable[[Any], tuple[Value, Form]]


class PythonHandle:
    def __init__(self, handle: Handle, conversions: Conversions) -> None:
        self.handle, self._convert = handle, conversions
        self._octave = evaluator.get()
        self._twin = twins.twin_of(handle, self._octave.redefined if self._octave else frozenset())
        self._readings: dict[tuple[Any, ...], tuple[Sequence[bool], list[int]]] = {}
        if not (self._twin or self._octave):
            raise self._needs_octave()

    def __call__(self, *arguments: Any) -> Any:
        if all(isinstance(argument, float) for argument in arguments):
            values = self._values([np.float64(argument) for argument in arguments])
            results = [self._shaped(value, 0, 1) for value in values]
        else:
            results = self._of_arrays(arguments)
        return results[0] if len(results) == 1 else tuple(results)

    def _of_arrays(self, arguments: Sequence[Any]) -> list[Any]:
        """Returns the handle's results for arguments that are not all floats, shaped as the port
        expects.
        """
        pairs = [self._convert.from_python(argument) for argument in arguments]
        given, layouts = [value for value, _ in pairs], [form.layout for _, form in pairs]
        key = (*layouts, *(getattr(value, "shape", None) for value in given))
        if key not in self._readings:
            self._readings[key] = self._reading(given, layouts)
        rows, ranks = self._readings[key]
        values = self._values(_turned(given, rows))
        kept = 2 if "array" in layouts and "vector" not in layouts else 1
        ranks = ranks or [0] * len(values)
        return [self._shaped(value, rank, kept) for value, rank in zip(values, ranks, strict=True)]

    def _reading(
        self, given: list[Value], layouts: Sequence[str]
    ) -> tuple[Sequence[bool], list[int]]:
        """Returns which vectors to pass as rows, and the rank of each result that holds one number.

        A 1-D array is neither a row nor a column. The wrong one either fails or broadcasts into
        something larger. An array of one element is stretched, to tell x .^ 2 from sum(x).
        """
        stretched = [
            np.tile(value, (2, 1 + (layout == "array")))
            if layout in ("vector", "array") and value.size == 1
            else value
            for value, layout in zip(given, layouts, strict=True)
        ]
        vectors = [place for place, layout in enumerate(layouts) if layout == "vector"]
        ways = [
            (False, True) if at in vectors[:_MOST_VECTORS] else (False,) for at in range(len(given))
        ]
        best: tuple[float, Sequence[bool], list[int]] = np.inf, [False] * len(given), []
        if not vectors and all(a is b for a, b in zip(given, stretched, strict=True)):
            return best[1:]
        for rows in itertools.product(*ways):
            try:
                shapes = [np.shape(value) for value in self._values(_turned(stretched, rows))]
            except HandleError:
                continue
            if (size := sum(math.prod(shape) for shape in shapes)) < best[0]:
                best = size, rows, [sum(extent > 1 for extent in shape) for shape in shapes]
            if size == len(shapes):
                break
        return best[1:]

    def _values(self, arguments: list[Value]) -> list[Value]:
        """Returns the handle's outputs: from its NumPy twin where that is sure, and else from
        Octave.
        """
        try:
            if self._twin:
                return self._twin(arguments)
        except twins.Unproven:
            pass
        except (ValueError, IndexError) as problem:
            raise HandleError(f"{self.handle.code}: {problem}") from None
        if not self._octave:
            raise self._needs_octave()
        return self._octave.evaluate(self.handle, list(map(twins.as_value, arguments)))

    def _shaped(self, value: Value, rank: int, kept: int) -> Any:
        """Returns a result with `rank` dimensions if it is one number, or `kept` if a vector."""
        if isinstance(value, np.generic):
            return np.full((1,) * max(rank, kept), value) if rank else value
        if not isinstance(value, np.ndarray) or value.dtype.kind in "OS":
            return self._convert.to_python(value)
        if value.size == 1:
            return self._shaped(value.flat[0], rank, kept)
        is_flat = kept == 1 and value.ndim == 2 and 1 in value.shape
        return value.flatten() if is_flat else value.copy()

    def _plain(self, value: Value) -> Any:
        """Returns a captured value as `handle` takes it back, with rows kept as rows."""
        if isinstance(value, dict):
            return {name: self._plain(item) for name, item in value.items()}
        if isinstance(value, Handle):
            return _detached(value, self._convert)
        if isinstance(value, np.ndarray) and value.size != 1 and value.dtype.kind not in "OS":
            return value
        return self._convert.to_python(value)

    def _needs_octave(self) -> Unplayable:
        return Unplayable(f"only Octave can evaluate the function handle {self.handle.code}")

    def __repr__(self) -> str:
        captured = self.handle.captured.items()
        named = "".join(
            f", {name}={python_literal(self._plain(value))}" for name, value in captured
        )
        return f"handle({self.handle.code!r}{named})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _detached, (self.handle, self._convert)

    def __deepcopy__(self, memo: object) -> "PythonHandle":
        return self


def _detached(held: Handle, conversions: Conversions) -> PythonHandle:
    """Returns a copy for another process, which may have no Octave to ask."""
    function = PythonHandle.__new__(PythonHandle)
    vars(function).update(
        handle=held, _convert=conversions, _octave=None, _twin=twins.twin_of(held), _readings={}
    )
    return function


def _turned(values: Sequence[Value], rows: Sequence[bool]) -> list[Value]:
    return [value.T if is_row else value for value, is_row in zip(values, rows, strict=True)]
