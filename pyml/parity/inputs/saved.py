"""The witnesses that a pair's checks have shown, kept in the user's cache to be tried again.

A witness is shrunk, so it is seldom among the cases of any search. Without this memory, a port
with one of two faults mended could pass while the input in its last report still differs.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from pyml.parity.core.errors import log_tolerated, tolerated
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
        name = hashlib.sha256(repr(identity).encode(errors="backslashreplace")).hexdigest()[:32]
        self._file = platformdirs.user_cache_path("pyml", appauthor=False) / "witnesses" / name

    def recall(self) -> list[Witness]:
        """Returns the kept witnesses, newest first; none if the file is missing or damaged."""
        try:
            return [Witness(*each) for each in pickle.loads(self._file.read_bytes())]
        except FileNotFoundError:
            return []
        except Exception:  # unpickling raises all kinds
            log_tolerated()
            return []

    def keep(self, cases: Sequence[Case], seed: int) -> None:
        """Adds these witnesses to the file, and drops the oldest if there are too many."""
        new = [Witness(case, seed) for case in cases if count_elements(case.values) <= _LARGEST]
        kept = {pickle.dumps(each): each for each in (*new, *self.recall())}
        with tolerated(OSError):  # a check works without a cache
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._file.parent, delete=False) as file:
                pickle.dump([*kept.values()][:_MOST_KEPT], file)
            Path(file.name).replace(self._file)
