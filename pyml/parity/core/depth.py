"""The one limit on how deep a tree of the user's code may be for a walk that recurses.

A walk measures the depth first, or needs no recursion. To run into Python's own limit is not safe,
even if the error is caught: a finaliser or a signal handler that runs just then has no stack left.
"""

from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

MAX_DEPTH = 120  # a level takes up to six frames, of the 1,000 that Python allows

Result = TypeVar("Result")
# A step of a walk, which yields each step that it would have called and is sent its result.
Step = Generator[Any, Any, Result]


def is_too_deep(root: Any, children: Callable[[Any], Iterable[Any]]) -> bool:
    level = [root]
    for _ in range(MAX_DEPTH):
        if not (level := [child for node in level for child in children(node)]):
            return False
    return True


def walked(first: Step[Result]) -> Result:
    """The result of a walk whose steps wait in a list, so that it may go to any depth."""
    waiting: list[Step[Any]] = [first]
    result: Any = None
    while waiting:
        try:
            waiting.append(waiting[-1].send(result))
            result = None
        except StopIteration as end:
            waiting.pop()
            result = end.value
    return result  # type: ignore[no-any-return]
