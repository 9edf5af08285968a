"""Answers each call from the last check if it can, and from Octave if not.

A check must come out as if Octave had run every call. Beside the answers, it learns one thing from
those calls: which files have run. `files_run` makes up for that.
"""

import hashlib
import logging
import pickle
import time
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyml.parity.core.errors import Outdated
from pyml.parity.core.model import Case
from pyml.parity.core.values import Value
from pyml.parity.sides.folder import Usage
from pyml.parity.sides.octave.answers import Answer, BatchAnswers
from pyml.parity.sides.octave.copy import SCRATCH_PREFIX, Copy
from pyml.parity.sides.octave.process import OctaveFault
from pyml.parity.sides.octave.reuse.store import AnswerStore, Stored, Stretch
from pyml.parity.sides.octave.session import Session
from pyml.parity.sides.octave.supplies import UNDEFINED

_log = logging.getLogger(__name__)
# What it costs to keep an answer and find it again. A batch that Octave runs faster is not kept.
_SECONDS_PER_CASE, _SECONDS_PER_BYTE = 1e-4, 5e-8
_FEWEST_SECONDS = 0.5  # of Octave's, for which a file is worth writing
_FEW_CASES = 20  # so few that the request takes longer than the calls
_MOST_BYTES = 128e6


@dataclass(frozen=True)
class Batch:
    """Cases for Octave, with all else that their answers depend on."""

    cases: Sequence[Case]
    asked: object  # what is wanted of each, as data that can be pickled
    copy: Copy
    draws: bool  # whether a case's stream counts
    seconds_per_case: float  # of the last batch; 0 before the first
    is_reusable: bool
    run: Callable[[Sequence[Case], Callable[[], None] | None], BatchAnswers]  # asks Octave
    is_usable: Callable[[BatchAnswers], bool]  # or else Octave is set up anew, and asked again

    def answers_at(
        self, places: Sequence[int], meanwhile: Callable[[], None] | None
    ) -> BatchAnswers:
        """Returns Octave's answers to some of the cases. A fault has its place among them all."""
        try:
            return self.run([self.cases[place] for place in places], meanwhile)
        except OctaveFault as fault:
            is_in_a_call = fault.call is not None and fault.call < len(places)
            fault.call = places[fault.call or 0] if is_in_a_call else None
            raise


class _Spared(NamedTuple):
    """Calls that Octave did not have to run."""

    batch: Batch
    places: Sequence[int]
    files: frozenset[Path]  # those that they may have run


class AnswerMemory:
    def __init__(
        self, store: AnswerStore, session: Session, loaded: Callable[[], set[Path]]
    ) -> None:
        """`loaded` asks Octave for the files that it has run."""
        self._store, self._session, self._loaded = store, session, loaded
        self._last = store.read()
        self._spared: list[_Spared] = []
        self._stretches: list[Stretch] = []
        self._answers: dict[bytes, bytes] = {}  # of the stretch that is under way
        self._calls: set[bytes] | None = set()  # its keys; None once a call has had none
        self._starts = session.starts  # when that stretch began
        self._every_call: set[bytes] = set()
        self._files: set[Path] = set()  # that are known to have run
        self._room, self._seconds, self._slowest = _MOST_BYTES, 0.0, self._last.slowest
        self._reused, self._is_steady = 0, True

    @property
    def slowest(self) -> float:
        """The seconds that Octave may yet need for reading the code that it has been spared."""
        return self._last.slowest

    @property
    def usage(self) -> Usage:
        """The files that the last check used."""
        return self._last.usage

    def answers(self, batch: Batch, meanwhile: Callable[[], None] | None) -> BatchAnswers:
        """Returns what Octave would, having it run only the cases that the last check did not."""
        if len(batch.cases) > _FEW_CASES and 0 < batch.seconds_per_case < _SECONDS_PER_CASE:
            self._calls = None
            return batch.run(batch.cases, meanwhile)
        keys = self._keys(batch) if self._last.stretches else []
        known = self._recalled(batch, keys) if batch.is_reusable else {}
        if not (places := [place for place in range(len(batch.cases)) if place not in known]):
            return BatchAnswers.joined([*known.values()])
        state, began = self._session.state, time.monotonic()
        new = batch.answers_at(places, meanwhile)
        seconds = time.monotonic() - began
        self._slowest = max(self._slowest, seconds)
        if not batch.is_usable(new):
            self._calls = None
            return new
        is_costly = seconds > _SECONDS_PER_CASE * len(places) + _SECONDS_PER_BYTE * new.size
        if state != self._session.state or not (keys or is_costly):
            self._calls = None
        else:
            keys = keys or self._keys(batch)
            if batch.is_reusable and not self._session.folder.writes:
                self._seconds += seconds
                for place, answer in zip(places, new.split(), strict=True):
                    self._keep(keys[place], answer, batch)
        if not known:
            return new
        known |= zip(places, new.split(), strict=True)
        return BatchAnswers.joined([known[place] for place in sorted(known)])

    def files_run(self) -> set[Path]:
        """Returns the files that would have run, had Octave been spared nothing.

        Spared calls are run after all, in order, for as long as they might add one.
        """
        self._learn_files()
        count = 1
        while doubtful := [each for each in self._spared if not each.files <= self._files]:
            for spared in doubtful[:count]:
                _log.info("Running %d calls again, to see which files run", len(spared.places))
                spared.batch.answers_at(spared.places, None)
            self._spared, count = doubtful[count:], 2 * count
            self._learn_files()
        self._end_stretch()
        return set(self._files)

    def distrust(self) -> None:
        """Discards all answers, and raises Outdated if this check has relied on old ones."""
        self._is_steady = False
        self._store.discard()
        if self._reused:
            raise Outdated

    def write(self, usage: Callable[[], Usage]) -> None:
        """Leaves the answers of this check to the next, if they were slow enough to be of use."""
        _log.info("%d of the original's answers were reused", self._reused)
        if self._is_steady and self._seconds >= _FEWEST_SECONDS:
            self._learn_files()
            self._end_stretch()
            self._store.write(Stored(self._stretches, usage(), self._slowest))

    def _keys(self, batch: Batch) -> list[bytes]:
        """Returns a digest of all that Octave is asked in each case, and counts those as called."""
        shared = _digest((batch.asked, batch.copy.digest, self._session.state))
        digests: dict[int, bytes] = {}  # cases share many of their values

        def of_value(value: Value) -> bytes:
            return digests.get(id(value)) or digests.setdefault(id(value), _digest(value))

        keys = []
        for case in batch.cases:
            arguments = [*map(of_value, case.values)], [form.keyword for form in case.forms]
            random = (case.stream, case.draws) if batch.draws or case.draws else None
            keys.append(_digest((shared, arguments, case.asked, dict(case.globals), random)))
        self._every_call.update(keys)
        if self._calls is not None:
            self._calls.update(keys)
        return keys

    def _recalled(self, batch: Batch, keys: Sequence[bytes]) -> dict[int, Answer]:
        """Returns the last check's answers to these calls, by their places in the batch."""
        known: dict[int, Answer] = {}
        marks = _marks(batch.copy)
        for stretch in self._last.stretches:
            unknown = (place for place in range(len(keys)) if place not in known)
            places = [place for place in unknown if keys[place] in stretch.answers]
            for place in places:
                self._answers[keys[place]] = data = stretch.answers[keys[place]]
                self._room -= len(data)
                known[place] = _moved(pickle.loads(data), marks, batch.copy.folders)
            self._spared += [_Spared(batch, places, stretch.files)] * bool(places)
        self._reused += len(known)
        return dict(sorted(known.items()))

    def _keep(self, key: bytes, answer: Answer, batch: Batch) -> None:
        """Keeps an answer, unless another check could get another.

        A missing function may be installed by then, and pyml's own folders have other names.
        """
        if answer.problem and UNDEFINED.match(answer.problem[1]):
            return
        if self._room > 0 and (batch.draws or not answer.draws):
            data = pickle.dumps(_moved(answer, batch.copy.folders, _marks(batch.copy)))
            names = self._session.folder.root.name, SCRATCH_PREFIX
            if not any(name.encode() in data for name in names):
                self._answers[key] = data
                self._room -= len(data)

    def _learn_files(self) -> None:
        """Adds the files that Octave has run, and those that a stretch added if it has recurred."""
        self._files |= self._loaded()
        before = frozenset[Path]()
        for stretch in self._last.stretches:
            if stretch.calls is not None and stretch.calls <= self._every_call:
                self._files |= stretch.files - before
            before = stretch.files

    def _end_stretch(self) -> None:
        possible = self._files.union(*(spared.files for spared in self._spared))
        if self._starts != self._session.starts:  # an Octave has gone, with all that it knew
            possible |= self._store.every_file
        is_exact = self._calls is not None and possible == self._files
        calls = frozenset(self._calls or ()) if is_exact else None
        self._stretches.append(Stretch(self._answers, calls, frozenset(possible)))
        self._answers, self._calls, self._starts = {}, set(), self._session.starts


def _digest(value: object) -> bytes:
    """Returns the same for equal values, whichever of their parts are one object."""
    digest = hashlib.blake2b(digest_size=20)
    pickler = pickle.Pickler(types.SimpleNamespace(write=digest.update))
    pickler.fast = True
    pickler.dump(value)
    return digest.digest()


def _marks(copy: Copy) -> list[str]:
    return [f"<copy {number}>" for number in range(len(copy.folders))]


def _moved(answer: Answer, old: Sequence[object], new: Sequence[object]) -> Answer:
    """Returns an answer whose error names other folders."""
    problem = answer.problem
    for before, after in zip(old, new, strict=True) if problem else ():
        problem = [text.replace(str(before), str(after)) for text in problem]
    return answer._replace(problem=problem)
