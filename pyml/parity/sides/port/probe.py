"""What the instrumented code of a port calls at its branches. Every test keeps its value."""

import contextlib
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pyml.parity.core.coverage import MOST_WORK, BranchTrace, Visit

_NUMBERS = (int, float, np.integer, np.floating, np.bool_)
_MEASURABLE = (*_NUMBERS, complex, np.complexfloating, np.ndarray, str, list, tuple)
_LARGEST_FLOAT = 10**308
_TRUTHS = (bool, np.bool_)
_BOOL = np.dtype(bool)
_MOST_ITEMS = 24
_MOST_SHIFTS = 200
_UNEQUAL_LENGTHS = 1e6  # mismatches: the lengths must fit first


class TooLong(BaseException):
    """Not an Exception, which the port might catch."""


class Probe:
    def __init__(self) -> None:
        self._visits: dict[int, Visit] = {}
        self._work = 0
        self._kept: dict[int, Any] = {}

    def take(self) -> BranchTrace:
        trace = BranchTrace(self._visits, self._work)
        self._visits, self._work, self._kept = {}, 0, {}
        return trace

    def block(self, slot: int) -> None:
        self._work += 1
        if self._work > MOST_WORK:
            raise TooLong
        seen = self._visits.get(slot)
        self._visits[slot] = _entered(seen.times + 1 if seen else 1)

    def truth(self, slot: int, value: Any) -> Any:
        is_number = isinstance(value, _NUMBERS) and not isinstance(value, _TRUTHS)
        self._note(slot + (not value), _float(value) if is_number else math.inf)
        return value

    def mask(self, slot: int, holds: Any) -> Any:
        self._elements(slot, holds, None)
        return holds

    def compare(self, slot: int, relation: str, left: Any, right: Any) -> Any:
        holds = getattr(operator, relation)(left, right)
        self._kept[slot] = right  # for the next link of a chain
        if type(left) is int and type(right) is int and abs(left - right) < _LARGEST_FLOAT:
            self._note(slot + (not holds), float(left - right))
        elif isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS):
            self._note(slot + (not holds), _float(left) - _float(right))
        elif type(holds) is bool and not isinstance(left, _MEASURABLE):
            self._note(slot + (not holds), math.inf)
        elif isinstance(holds, _TRUTHS) and (apart := _apart(left, right, "same")):
            self._note(slot + (not holds), apart[1], 1, apart[0])
        else:
            self._elements(slot, holds, _difference(left, right))
        return holds

    def keep(self, slot: int, value: Any) -> Any:
        self._kept[slot] = value
        return value

    def like(self, slot: int, example: str, text: Any) -> Any:
        """Hold a text against an example of the regular expression that it is about to meet."""
        self._sameness(slot, text, example, "same")
        return text

    def kept(self, slot: int) -> Any:
        return self._kept.get(slot)

    def against(self, slot: int, test: str, holder: int, value: Any) -> Any:
        """Hold a value against the one that was kept, as the code is about to."""
        subject = self._kept.get(holder)
        if test == "key":
            self.keep(slot, value)
            self.against(slot, "member", slot, subject if isinstance(subject, dict) else None)
        elif test == "less":
            if (difference := _difference(subject, value)) is not None:
                self._elements(slot, difference < 0, difference)
        elif test != "member":
            self._sameness(slot, subject, value, test)
        elif isinstance(value, str):
            self._sameness(slot, value, subject, "part")
        elif type(value) in (list, tuple, dict, set, frozenset) and len(value) <= _MOST_ITEMS:
            # The order of a set of texts changes from run to run.
            items = [item for item in value if isinstance(item, (str, tuple, *_NUMBERS))]
            for item in sorted(items, key=str):
                self._sameness(slot, subject, item, "same")
        return value

    def close(self, slot: int, function: Callable[..., Any], /, *given: Any, **options: Any) -> Any:
        """A call of `isclose` or `allclose`, whose window is part of the residual."""
        holds = function(*given, **options)
        difference = _difference(*given[:2]) if len(given) > 1 else None
        if difference is not None:
            with contextlib.suppress(TypeError, ValueError):
                if function is math.isclose:
                    relative = options.get("rel_tol", 1e-9) * max(map(abs, given))
                    window = max(relative, options.get("abs_tol", 0))
                else:
                    named = dict(zip(("rtol", "atol"), given[2:], strict=False)) | options
                    window = named.get("atol", 1e-8) + named.get("rtol", 1e-5) * np.abs(given[1])
                residual = abs(difference) - window
                self._elements(slot, residual <= 0, residual)
        return holds

    def _note(
        self, slot: int, residual: float, times: int = 1, mismatches: float = 0, others: float = 0
    ) -> None:
        """Of `times` elements, `residual` is the nearest to 0, and `others` the sum of the rest."""
        self._work += 1
        if self._work > MOST_WORK:
            raise TooLong
        residual = residual if residual == residual else math.inf
        total = abs(residual) + others
        if seen := self._visits.get(slot):
            times, total = times + int(seen.times), total + seen.total
            if (seen.mismatches, abs(seen.residual)) <= (mismatches, abs(residual)):
                mismatches, residual = seen.mismatches, seen.residual
        self._visits[slot] = tuple.__new__(Visit, (times, mismatches, residual, total))

    def _sameness(self, slot: int, whole: Any, part: Any, test: str) -> None:
        if apart := _apart(whole, part, test):
            self._note(slot + any(apart), apart[1], 1, apart[0])

    def _elements(self, slot: int, holds: Any, difference: Any) -> None:
        if isinstance(holds, _TRUTHS):
            near = float(difference) if getattr(difference, "shape", None) == () else math.inf
            self._note(slot + (not holds), near)
        elif isinstance(holds, np.ndarray) and holds.dtype == bool:
            holds = np.asarray(holds)
            for side, places in enumerate((holds, ~holds)):
                if times := int(np.count_nonzero(places)):
                    fits = difference is not None and difference.shape == holds.shape
                    near, others = _least(difference[places]) if fits else (math.inf, 0)
                    self._note(slot + side, near, times, 0, others)
        elif getattr(holds, "dtype", None) == _BOOL and hasattr(holds, "count_nonzero"):  # sparse
            true = holds.count_nonzero()
            for side, times in enumerate((true, math.prod(holds.shape) - true)):
                if times:
                    self._note(slot + side, math.inf, times)
        elif str(getattr(holds, "dtype", "")).endswith("bool") and not _is_symbolic(holds):
            self._elements(slot, np.array(holds.tolist(), bool), None)  # another library's array


@functools.lru_cache(maxsize=1024)
def _entered(times: float) -> Visit:
    """Returns the visit of a block, which is no nearer to one way than to the other."""
    return Visit(times, 0, math.inf, math.inf)


def _is_symbolic(value: Any) -> bool:
    """Whether it stands in for an array while JAX traces the code, and so has no elements."""
    return any(kind.__name__ == "Tracer" for kind in type(value).__mro__)


def _float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def _least(residuals: Any) -> tuple[float, float]:
    """The one nearest to 0, and the sum of the sizes of the others."""
    sizes = np.fmin(abs(residuals), math.inf)
    with np.errstate(all="ignore"):
        return float(residuals[sizes.argmin()]), float(sizes.sum() - sizes.min())


def _numbers(value: Any) -> Any:
    """As an array of numbers, or None."""
    if isinstance(value, str):
        return np.array([ord(letter) for letter in value], float)
    if type(value) in (list, tuple) and all(isinstance(item, _NUMBERS) for item in value):
        return np.array(list(map(_float, value)))
    if isinstance(value, (*_NUMBERS, complex, np.complexfloating, np.ndarray)):
        array = np.asarray(value)
        return array if array.dtype.kind in "biufc" else None
    return None


def _difference(left: Any, right: Any) -> Any:
    left, right = _numbers(left), _numbers(right)
    if left is None or right is None:
        return None
    try:
        with np.errstate(all="ignore"):  # an overflow here is not the port's
            difference = np.subtract(left, right, dtype=np.result_type(left, right, float))
    except ValueError:
        return None
    return abs(difference) if difference.dtype.kind == "c" else difference


def _apart(whole: Any, part: Any, test: str) -> tuple[float, float] | None:
    """Returns what `_mismatches` does. Words and shapes recur in every call, so theirs is kept."""
    kind = type(whole)
    is_short = kind in (str, tuple) and type(part) is kind and len(whole + part) <= _MOST_ITEMS
    if is_short and (kind is str or set(map(type, whole + part)) <= {int}):
        return _remembered_mismatches(whole, part, test)
    return _mismatches(whole, part, test)


def _mismatches(whole: Any, part: Any, test: str) -> tuple[float, float] | None:
    """Returns how many places keep `part` from matching `whole`, and the difference at the first.

    By `test`, it must be the same as `whole`, or its start, its end or any part of it.
    """
    first, second = _numbers(whole), _numbers(part)
    if first is None or second is None or isinstance(whole, str) != isinstance(part, str):
        return None
    spare = first.size - second.size
    if spare < 0 or (spare and test == "same"):
        return _UNEQUAL_LENGTHS, spare
    if not isinstance(whole, str) and not spare and first.size in (2, 3):
        # So few numbers are likely to hang together, and have to be moved at once.
        return 0, math.hypot(*_difference(first.ravel(), second.ravel()).tolist())
    shifts = {"end": [spare], "part": range(min(spare, _MOST_SHIFTS) + 1)}.get(test, [0])
    windows = first.ravel()[np.add.outer(shifts, np.arange(second.size))]
    differences = _difference(windows, second.ravel())
    best = differences[np.count_nonzero(differences, axis=1).argmin()]
    wrong = best[best != 0]
    return len(wrong), float(wrong[0]) if len(wrong) else 0.0


_remembered_mismatches = functools.lru_cache(maxsize=1024)(_mismatches)
