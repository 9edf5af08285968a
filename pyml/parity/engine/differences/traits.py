"""What can be said of a case's inputs, in words: "X has one row", "max(x) > 100".

Accepted differences store these words, so a trait may be added, but never reworded.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.accepted import Condition
from pyml.parity.core.model import Case
from pyml.parity.core.values import OMITTED, Array, Handle, StructArray, Value, is_sparse
from pyml.parity.explain.arguments import Argument, arguments_of

_MOST_ARRAYS = 40
_MOST_COMPARED = 6  # scalars, of which each pair is compared
_LONGEST_WORD = 24
_EXTREME = 1e6  # a magnitude past this, or below its inverse
_NARROW = 1e-4  # a spread of less than this share of the magnitude
_WIDE_RANGE = 4  # a range of whole numbers this wide has ends, and is not a few choices
_THRESHOLD = re.compile(r"(.+) ([<>]) (-?\d[\d.]*(?:e[-+]?\d+)?)")


class SortedArray(NamedTuple):
    """One array, with the figures that several traits need."""

    argument: Argument
    rising: Array  # the real parts of its finite elements, sorted
    low: float
    high: float

    @property
    def array(self) -> Array:
        return self.argument.array

    @property
    def top(self) -> float:
        return max(abs(self.low), abs(self.high))


def _is_at_an_end(x: SortedArray) -> bool:
    form = x.argument.form
    is_wide = form.role == "real" or form.high - form.low >= _WIDE_RANGE
    return is_wide and x.low == x.high and x.low in (form.low, form.high)


def _has_a_constant_column(x: SortedArray) -> bool:
    is_table = x.array.ndim == 2 and min(x.array.shape) > 1
    return is_table and bool((x.array == x.array[0]).all(axis=0).any())


def _has_sizes(x: SortedArray) -> bool:
    return x.argument.form.layout != "scalar"


Test = Callable[[SortedArray], object]
# Inputs on which a right port and its original often part, and that callers seldom pass.
_SPECIAL: dict[str, Test] = {
    "is empty": lambda x: not x.array.size,
    "has one row": lambda x: x.argument.is_matrix and len(x.array) == 1,
    "has one column": lambda x: x.argument.is_matrix and x.array.shape[1] == 1,
    "has one element": lambda x: _has_sizes(x) and x.array.size == 1,
    "holds NaN": lambda x: len(x.rising) < x.array.size and np.isnan(x.array).any(),
    "holds Inf": lambda x: len(x.rising) < x.array.size and np.isinf(x.array).any(),
    "is all zeros": lambda x: x.array.size > 1 and x.top == 0,
    "is constant": lambda x: x.array.size > 1 and x.low == x.high,
    "has a constant column": _has_a_constant_column,
    "is at an end of its range": _is_at_an_end,
    "is huge": lambda x: x.top > _EXTREME,
    "is tiny": lambda x: 0 < x.top < 1 / _EXTREME,
    "hardly varies": lambda x: 0 < x.high - x.low < _NARROW * x.top,
}
_ORDINARY: dict[str, Test] = {
    "has pages": lambda x: x.array.ndim > 2,
    "is complex": lambda x: x.array.dtype.kind == "c",
    "is logical": lambda x: x.array.dtype == bool,
    "is a matrix": lambda x: x.array.ndim == 2 and min(x.array.shape) > 1,
    "is square": lambda x: x.array.ndim == 2 and 1 < len(x.array) == x.array.shape[1],
    "has fewer rows than columns": lambda x: x.argument.is_matrix and np.less(*x.array.shape[:2]),
    "has an even length": lambda x: _has_sizes(x) and max(x.array.shape) % 2 == 0,
    "has an odd length": lambda x: _has_sizes(x) and max(x.array.shape) % 2 == 1,
    "holds a negative number": lambda x: x.low < 0,
    "holds a zero": lambda x: x.low <= 0 <= x.high and not x.rising.all(),
    "holds equal values": lambda x: (x.rising[1:] == x.rising[:-1]).any(),
    "holds a fraction": lambda x: (x.rising % 1).any(),
}


class Facts(NamedTuple):
    """All that is said of one case."""

    traits: dict[str, bool]  # whether each is special; the most telling come first
    measures: dict[str, float]  # by names such as max(x), for thresholds

    def has(self, term: str) -> bool:
        """Returns whether the case has a trait, or is past a threshold."""
        if term in self.traits:
            return True
        if not (threshold := _THRESHOLD.fullmatch(term)):
            return False
        measure, bound = self.measures.get(threshold[1], np.nan), float(threshold[3])
        return measure > bound if threshold[2] == ">" else measure < bound

    def meets(self, condition: Condition) -> bool:
        return all(map(self.has, condition.where)) and not any(map(self.has, condition.unless))

    @property
    def special(self) -> set[str]:
        return {trait for trait, is_special in self.traits.items() if is_special}


@np.errstate(all="ignore")
def facts_of(names: Sequence[str], case: Case) -> Facts:
    """Returns the traits and measures of a case's arguments, and of the fields within them."""
    facts = Facts({}, {})
    for name, value in zip(names, case.values, strict=True):
        facts.traits.update(dict.fromkeys(_kinds(name, value), False))
    arrays = (a for a in arguments_of(names, case) if not a.is_item)
    scalars = []
    for argument in itertools.islice(arrays, _MOST_ARRAYS):
        name, array = argument.name, argument.array
        facts.measures[f"numel({name})"] = array.size
        if argument.is_text:
            continue
        x = _numbers(argument)
        facts.traits.update(
            {f"{name} {said}": True for said, is_so in _SPECIAL.items() if is_so(x)}
        )
        ordinary = [said for said, is_so in _ORDINARY.items() if is_so(x)]
        if array.size == 1:
            ordinary = [f"is {x.low + 0.0:g}"] * (x.low % 1 == 0 and x.top < _EXTREME) + ordinary
            facts.measures[name] = x.low
            scalars.append((name, x.low))
        if _has_sizes(x):
            ordinary.append(f"is {'x'.join(map(str, array.shape))}")
            facts.measures.update({f"max({name})": x.high, f"min({name})": x.low})
            facts.measures[f"rows({name})"] = len(array)
        facts.measures[f"max(abs({name}))" if _has_sizes(x) else f"abs({name})"] = x.top
        facts.traits.update(dict.fromkeys((f"{name} {said}" for said in ordinary), False))
    for (one, a), (other, b) in itertools.combinations(scalars[:_MOST_COMPARED], 2):
        relation = "equals" if a == b else "is above" if a > b else "is below"
        facts.traits[f"{one} {relation} {other}"] = False
    if case.asked is not None:
        facts.traits[f"nargout is {case.asked}"] = False
    return facts


def _numbers(argument: Argument) -> SortedArray:
    rising = np.sort(argument.array.real.astype(float, copy=False), axis=None)
    if len(rising) and not np.isfinite(rising[-1] - rising[0]):
        rising = rising[np.isfinite(rising)]
    low, high = (rising[0].item(), rising[-1].item()) if len(rising) else (np.nan, np.nan)
    return SortedArray(argument, rising, low, high)


def _kinds(name: str, value: Value) -> Iterator[str]:
    """Yields whether an argument is passed, and what it is if it is not an array of numbers."""
    yield f"{name} is {'omitted' if value is OMITTED else 'passed'}"
    if isinstance(value, str):
        if len(value) <= _LONGEST_WORD:
            yield from (f"{name} is {value!a}", f"an argument is {value!a}")
        yield f"{name} is text"
    elif isinstance(value, dict | StructArray):
        yield f"{name} is a struct"
    elif isinstance(value, Handle):
        yield f"{name} is a function"
    elif is_sparse(value):
        yield f"{name} is sparse"
    elif isinstance(value, np.ndarray) and value.dtype == object:
        yield f"{name} is a cell"


def is_comparison(trait: str) -> bool:
    return " is above " in trait or " is below " in trait
