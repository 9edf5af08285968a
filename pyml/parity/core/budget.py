"""The time that is left for the pair being checked, seen by every phase and by both sides."""

import contextlib
import contextvars
import math
import time
from collections.abc import Iterator

_deadline = contextvars.ContextVar("deadline", default=math.inf)


class OutOfBudget(BaseException):
    """Not an Exception: no port may catch it, and no phase may take it for an input's fault."""


@contextlib.contextmanager
def spending(seconds: float) -> Iterator[None]:
    """Sets what is left. `math.inf` is for the short steps that keep what has been found."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def left() -> float:
    return _deadline.get() - time.monotonic()


def check() -> None:
    if left() <= 0:
        raise OutOfBudget
