"""The steps of a check that were left out or cut short. None may vanish without a word."""

import contextlib
import contextvars
import logging
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError, Stalled, Undecided

_log = logging.getLogger(__name__)
OUT_OF_TIME = "its time ran out"


class Skipped(NamedTuple):
    step: str  # such as "steering into the branches"
    reason: str
    is_needed: bool = False  # a pass would rest on it, and so cannot be given without it

    def __str__(self) -> str:
        return f"{self.step}, as {self.reason}"


_skipped: contextvars.ContextVar[list[Skipped]] = contextvars.ContextVar("skipped")


@contextlib.contextmanager
def recorded() -> Iterator[list[Skipped]]:
    """Yields the list that gets what is skipped inside."""
    token = _skipped.set([])
    try:
        yield _skipped.get()
    finally:
        _skipped.reset(token)


def so_far() -> list[Skipped]:
    return _skipped.get([])


def skip(step: str, reason: str, is_needed: bool = False) -> None:
    skipped = Skipped(step, reason, is_needed)
    _log.info("Not finished: %s", skipped)
    if skipped not in so_far():
        so_far().append(skipped)


@contextlib.contextmanager
def attempt(
    step: str,
    share: float = 1.0,
    seconds: float = math.inf,
    is_needed: Callable[[], bool] = lambda: False,
) -> Iterator[None]:
    """Runs a step that the check outlives if a side fails in it, or if it runs out of time.

    It has this share of the time that is left, and no more than these seconds.
    """
    try:
        with budget.spending(min(share * budget.left(), seconds)):
            yield
    except Undecided:
        raise
    except (budget.OutOfBudget, ParityError, Stalled) as problem:
        _log.debug("Stopped: %s", step, exc_info=True)
        skip(step, why(problem), is_needed())


def why(problem: BaseException) -> str:
    """Returns the reason for which this ends a step, worded to follow "as"."""
    if isinstance(problem, budget.OutOfBudget):
        return OUT_OF_TIME
    return "a side hung or crashed" if isinstance(problem, Stalled) else str(problem).rstrip(".")
