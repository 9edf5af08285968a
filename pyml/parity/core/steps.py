"""The steps of a check that were left out or cut short. None may vanish without a word."""

import contextlib
import contextvars
import logging
from collections.abc import Iterator
from typing import NamedTuple

from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError, Stalled

_log = logging.getLogger(__name__)
OUT_OF_TIME = "its time ran out"


class Skipped(NamedTuple):
    step: str  # such as "steering into the branches"
    reason: str
    is_needed: bool = False  # a pass would rest on it, and so cannot be given without it


_skipped: contextvars.ContextVar[list[Skipped]] = contextvars.ContextVar("skipped")


@contextlib.contextmanager
def recorded() -> Iterator[list[Skipped]]:
    """Yields the list that gets what is skipped inside."""
    token = _skipped.set([])
    try:
        yield _skipped.get()
    finally:
        _skipped.reset(token)


def skip(step: str, reason: str, is_needed: bool = False) -> None:
    _log.info("Not finished: %s, as %s", step, reason)
    if Skipped(step, reason, is_needed) not in (known := _skipped.get([])):
        known.append(Skipped(step, reason, is_needed))


@contextlib.contextmanager
def attempt(
    step: str,
    share: float = 1.0,
    is_needed: bool = False,
    tolerated: tuple[type[Exception], ...] = (ParityError, Stalled),
) -> Iterator[None]:
    """Runs a step that the check outlives if it fails, or uses up its share of the time left."""
    _log.debug("Begun: %s", step)
    try:
        with budget.spending(share * budget.left()):
            yield
    except budget.OutOfBudget:
        skip(step, OUT_OF_TIME, is_needed)
    except tolerated as problem:
        _log.debug("Failed: %s", step, exc_info=True)
        skip(step, _why(problem), is_needed)


def _why(problem: Exception) -> str:
    if isinstance(problem, Stalled):
        return "a side hung or crashed"
    if isinstance(problem, ParityError):
        return str(problem).rstrip(".")
    return f"pyml itself failed ({type(problem).__name__}: {problem})"
