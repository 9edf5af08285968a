"""Keeps Python's garbage collector out of the way of a check."""

import contextlib
import gc
from collections.abc import Iterator

_THRESHOLD = 100_000  # new containers, after which the youngest are collected


@contextlib.contextmanager
def rarely_collected() -> Iterator[None]:
    """Makes collections rare, since cases and syntax trees are many objects with no cycles."""
    usual, *older = gc.get_threshold()
    # Of checks that overlap in threads, only the one that raises the threshold restores it.
    raises = 0 < usual < _THRESHOLD
    if raises:
        gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        if raises:
            gc.set_threshold(usual, *older)
