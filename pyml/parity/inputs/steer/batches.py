"""Running searches side by side, so that their samples share each call to Octave.

A `Search` is a generator. It yields the samples that it wants run, is sent a trace of the branches
that each took, and in the end returns its result.
"""

import itertools
from collections.abc import Generator, Sequence
from typing import Any, TypeVar

from pyml.parity.core.coverage import BranchTrace
from pyml.parity.core.model import Sample

T = TypeVar("T")
# A trace is None for a sample that was refused, or that ran too long.
Search = Generator[list[Sample], list[BranchTrace | None], T]


def together(searches: Sequence[Search[T]]) -> Search[list[T]]:
    """Returns a search that runs all of these at once, and gives the list of their results."""
    results: list[Any] = [None] * len(searches)
    asking: dict[int, list[Sample]] = {}

    def advance(number: int, answer: Any) -> None:
        """Sends one search its traces, and notes what it asks for next, or its result."""
        try:
            asking[number] = searches[number].send(answer)
        except StopIteration as end:
            results[number] = end.value
            asking.pop(number, None)

    for number in range(len(searches)):
        advance(number, None)
    while asking:
        answers = iter((yield [sample for asked in asking.values() for sample in asked]))
        for number, asked in list(asking.items()):
            advance(number, list(itertools.islice(answers, len(asked))))
    return results
