"""The witnesses that a pair's checks have shown, kept in the user's cache to be tried again.

A witness is shrunk, so it is seldom among the cases of any search. Without this memory, a port
with one of two faults mended could pass while the input in its last report still differs.
"""

import pickle
from collections.abc import Sequence
from typing import NamedTuple

from pyml.parity.core import cache
from pyml.parity.core.model import Case
from pyml.parity.core.values import count_elements

_MOST_KEPT = 12
_LARGEST = 1_000_000  # elements


class Witness(NamedTuple):
    case: Case
    seed: int  # of the check that showed it


class Memory:
    """The file of one pair's witnesses."""

    def __init__(self, identity: object) -> None:
        """`identity` names the pair and its domain, so a witness never outlives that domain."""
        self._file = cache.file("witnesses", ascii(identity))

    def recall(self) -> list[Witness]:
        """Returns the kept witnesses, newest first; none if the file is missing or damaged."""
        return cache.read(self._file, lambda kept: [*map(Witness._make, kept)]) or []

    def keep(self, cases: Sequence[Case], seed: int) -> None:
        """Adds these witnesses to the file, and drops the oldest if there are too many."""
        new = [Witness(case, seed) for case in cases if count_elements(case.values) <= _LARGEST]
        kept = {pickle.dumps(each): each for each in (*new, *self.recall())}
        cache.write(self._file, [*kept.values()][:_MOST_KEPT])
