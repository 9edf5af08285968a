"""What an inputs spec means: variables to draw, sizes to draw them at, arguments to pass."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pyml.parity.core.spec.expression import Formula, constant
from pyml.parity.core.spec.syntax import Choice, Code, Interval
from pyml.parity.core.values import DTYPES

LARGEST_VALUE = 1e6
LARGEST_FREE_SIZE = 40
CLASSES = {*DTYPES, "char"}
NOT_FLOAT = CLASSES - {"double", "single"}
_ONE = constant(1)


@dataclass(frozen=True)
class Size:
    name: str
    low: Formula = _ONE
    high: Formula | None = None
    limit: int = 0  # if given, `high` bounds only what is drawn, and an edited case may go this far

    def bounds(self, sizes: Mapping[str, Any]) -> tuple[Any, Any]:
        low = np.maximum(np.ceil(np.asarray(self.low(sizes), float)), 0)
        high = np.floor(np.asarray(self.high(sizes) if self.high else math.inf, float))
        return low, np.where(high == math.inf, np.maximum(low + 8, LARGEST_FREE_SIZE), high)


@dataclass(frozen=True)
class Variable:
    """One array to draw. With `choices`, what is drawn is a position in that list."""

    name: str
    shape: tuple[Formula, ...] = ()  # as written
    words: frozenset[str] = frozenset()
    interval: Interval | None = None
    choices: tuple[Choice | Code, ...] = ()
    is_size: bool = False
    repeats: tuple[Formula, ...] = ()  # a further axis for each group that it lies in

    @functools.cached_property
    def octave_class(self) -> str:
        return next(iter(self.words & CLASSES), "double")

    @functools.cached_property
    def whole(self) -> bool:
        return bool(self.words & (NOT_FLOAT | {"integer", "index"}) or self.choices)

    @functools.cached_property
    def dtype(self) -> np.dtype[Any]:
        if self.choices:
            return DTYPES["double"]
        real = DTYPES.get(self.octave_class, DTYPES["uint8"])
        return np.result_type(real, np.complex64) if "complex" in self.words else real

    @functools.cached_property
    def dimensions(self) -> tuple[Formula, ...]:
        """The shape in Octave, which has two dimensions at least, and then its repeats."""
        if len(self.shape) == 1 and self.words & {"row", "char"}:
            return (_ONE, *self.shape, *self.repeats)
        return (*self.shape, _ONE, _ONE)[: max(2, len(self.shape))] + self.repeats

    @functools.cached_property
    def natural_bounds(self) -> tuple[float, float] | None:
        if self.choices:
            return 0, len(self.choices) - 1
        if self.octave_class == "char":
            return 32, 126
        if self.octave_class == "logical":
            return 0, 1
        if self.dtype.kind in "iu":
            return int(np.iinfo(self.dtype).min), int(np.iinfo(self.dtype).max)
        return None

    @property
    def bounded(self) -> bool:
        """Whether values spread over a range, as opposed to gathering near 1."""
        if self.interval is None:
            return self.natural_bounds is not None
        return all(end.names or math.isfinite(end({})) for end in self.interval)

    def bounds(self, sizes: Mapping[str, Any]) -> tuple[Any, Any]:
        if self.interval is None:
            return self.natural_bounds or (-LARGEST_VALUE, LARGEST_VALUE)
        low, high = (end(sizes) for end in self.interval)
        if not self.bounded:
            ends = [abs(np.where(np.isinf(float(1) * end), 0, end)) for end in (low, high)]
            reach = LARGEST_VALUE + ends[0] + ends[1]
            low, high = np.maximum(low, -reach), np.minimum(high, reach)
        if self.whole and not (isinstance(low, int) and isinstance(high, int)):
            return np.ceil(1.0 * low), np.floor(1.0 * high)
        return low, high


@dataclass(frozen=True)
class Derivation:
    """`let name = code`, or `where code` when there is no name."""

    name: str
    code: str


@dataclass(frozen=True)
class Group:
    """Inputs that are drawn several times in a case: for the items of a cell, or for each call.

    Each variable is drawn as one array, with an axis for the items and room for the largest.
    """

    kind: Literal["cell", "structs", "object", "other", "call", "earlier"]
    name: str
    shape: tuple[Formula, ...]
    item: "Inputs"
    start: int  # the place of its first variable among those of the whole
    lengths: tuple[tuple[str, int], ...]  # each size that items have apart, and its variable


@dataclass(frozen=True)
class Inputs:
    text: str
    variables: tuple[Variable, ...]
    sizes: tuple[Size, ...]  # each after those that its bounds name
    derivations: tuple[Derivation, ...]
    arguments: tuple[str, ...]
    groups: tuple[Group, ...] = ()
    optional: tuple[str, ...] = ()  # arguments and fields that some cases leave out
    options: tuple[str, ...] = ()  # arguments that are passed by name, or left out

    @functools.cached_property
    def places(self) -> dict[str, int]:
        return {variable.name: place for place, variable in enumerate(self.variables)}

    @property
    def needs_octave(self) -> bool:
        """Whether Octave has a part in making its cases."""
        codes = any(isinstance(choice, Code) for v in self.variables for choice in v.choices)
        return bool(self.derivations) or codes or any(g.item.needs_octave for g in self.groups)
