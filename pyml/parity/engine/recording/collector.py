"""Choose the cases to store. Neither the port nor the clock has a say in that."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyml.parity.core.model import Case, Outcome, Sample
from pyml.parity.core.values import count_elements, flatten
from pyml.parity.engine.prepared import Prepared
from pyml.parity.engine.recording.contents import RecordedCase, Recording
from pyml.parity.engine.stopping import FEWEST_CASES, Repeats, has_enough, is_hopeless
from pyml.parity.sides.reference import LiveReference

# With no --cases, storing stops at either of these, once enough cases have an answer.
_STORED_BYTES = 400_000
_WORK = 5_000_000  # operations
_ENOUGH = FEWEST_CASES + 2  # some may yet be ill-conditioned
_CHUNK, _CHUNK_WORK = 250, 200_000  # the most cases, and operations, in one batch


class Collector:
    """Draws from a check's feed, and is then the feed of that check: it gives the same again."""

    def __init__(self, recording: Recording, ready: Prepared, original: LiveReference) -> None:
        self._recording, self._ready, self._original = recording, ready, original
        self.whole = False
        self._answered: list[Sample] = []
        self._blocks = ready.supply.feed.blocks(self._answered)
        self._drawn: list[list[Case]] = []
        self._arrays: set[bytes] = set()
        self._repeats = Repeats()
        self._bytes = self._compared = self._tried = 0
        # Octave does some things only once, and they are no part of a call's work.
        original.run(ready.supply.first[:4], ready.bench.request)
        self.effort = ready.effort

    @property
    def batch(self) -> int:
        """How many cases the live check is to judge at a time."""
        return self._chunk(self._ready.supply.first)

    @property
    def first(self) -> list[Case]:
        return self._ready.supply.feed.first

    def blocks(self, answered: Sequence[Sample]) -> Iterator[list[Case]]:
        """Yields the blocks that were drawn for the recording, and then any more of the feed's."""
        yield from self._drawn
        self.whole = self._ready.supply.feed.whole
        yield from self._blocks
        self.whole = self._ready.supply.feed.whole

    def collect(self, is_limited: bool) -> None:
        """Runs the original on the examples and the feed, and stores cases until there are enough.

        With `is_limited`, it also stops once they are large or slow.
        """
        recording, feed = self._recording, self._ready.supply.feed
        recording.examples = self._entries(self._ready.supply.examples)
        for entry in recording.examples:
            self._count(entry)
        for block in self._blocks:
            self._drawn.append(block)
            recording.whole = feed.whole
            for start in range(0, len(block), size := self._chunk(block)):
                for entry in self._entries(block[start : start + size]):
                    if self._may_stop() or (is_limited and self._is_full()):
                        return
                    self._count(entry)
                    (recording.again if recording.whole else recording.cases).append(entry)
        recording.whole = feed.whole

    def _chunk(self, block: Sequence[Case]) -> int:
        """Returns how many of a block's cases to run at once, so that few run past the point of
        stopping.
        """
        room = _STORED_BYTES / (8 * count_elements(block[0].values) + 1) if block else 1
        return (
            int(min(_CHUNK, self._recording.wanted, self.effort.affordable(_CHUNK_WORK), room)) + 1
        )

    def _entries(self, cases: Sequence[Case]) -> list[RecordedCase]:
        return list(map(RecordedCase, cases, self._original.run(cases, self._ready.bench.request)))

    def _count(self, entry: RecordedCase) -> None:
        """Adds a case to the counts of those tried and answered, and its new arrays to the bytes
        stored.
        """
        case, outcome = entry.case, entry.outcome
        is_repeat = self._original.draws and self._repeats.is_repeat(case, outcome)
        self._tried += 1
        if _is_answer(outcome) and not is_repeat:
            self._compared += 1
            self._answered += [case.sample._replace(arrays=())] if case.sample else []
        for array in flatten((case.values, outcome.values, outcome.draws)).arrays:
            self._bytes += array.nbytes * ((data := array.tobytes()) not in self._arrays)
            self._arrays.add(data)

    def _may_stop(self) -> bool:
        wanted = self._recording.wanted
        is_done = has_enough(self._compared, wanted, self._repeats)
        return is_done or is_hopeless(self._tried, self._compared, wanted)

    def _is_full(self) -> bool:
        """Whether the stored cases are too large or too slow to go on, which it then notes."""
        is_large = self._bytes > _STORED_BYTES
        if self._compared < _ENOUGH or not (
            is_large or self._tried > self.effort.affordable(_WORK)
        ):
            return False
        why = "they are large" if is_large else "the original is slow"
        self._recording.notes.append(
            f"The recording has fewer cases than {self._recording.wanted}, as {why}. "
            "Record with --cases for more."
        )
        return True


def _is_answer(outcome: Outcome) -> bool:
    """Whether the original gave something to compare: no error, and not only NaN or Inf."""
    arrays = [array for array in flatten(outcome.values).arrays if array.size]
    return not outcome.error and (not arrays or any(np.isfinite(a).any() for a in arrays))
