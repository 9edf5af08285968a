"""Each pair's last check, kept in the user's cache: what it read, how long it took, its result.

No NumPy here, so that a run which has nothing to do ends quickly.
"""

import dataclasses
import functools
import pickle
from dataclasses import dataclass
from pathlib import Path

from pyml.parity.core import cache
from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.manifest import Manifest, software_digest, stamp_of, text_digest
from pyml.parity.core.model import Pair, Result, Settings, Verdict
from pyml.parity.sides.octave.locate import find_octave


@dataclass(frozen=True)
class LastCheck:
    declaration: str  # a digest of it, and of the installed software
    options: str
    manifest: Manifest
    verdict: Verdict
    passed: bool
    seconds: float
    slowdown: float | None
    result: bytes  # pickled apart, since most entries are only asked whether they are current


class History:
    def __init__(self, settings: Settings) -> None:
        # A pass is a pass on any seed, unless one is asked for.
        seed = None if settings.recall else settings.seed
        self._settings = dataclasses.replace(settings, seed=seed, pictures=False, reuses=False)
        self._entries: dict[Path, LastCheck | None] = {}

    def current(self, pair: Pair) -> LastCheck | None:
        """Returns the pair's last check, if nothing that it rested on has changed."""
        entry = self.standing(pair)
        return entry if entry and entry.options == self._options else None

    def standing(self, pair: Pair) -> LastCheck | None:
        """Returns the same, whatever the options with which it ran."""
        entry = self._entry(pair)
        if entry is None or entry.declaration != self._declaration(pair):
            return None
        return None if entry.manifest.has_changed() else entry

    def last_pass(self, pair: Pair) -> Result | None:
        entry = self.current(pair)
        return self.result(entry) if entry and entry.passed else None

    @staticmethod
    def result(entry: LastCheck) -> Result:
        result: Result = pickle.loads(entry.result)
        return dataclasses.replace(result, unchanged=True)

    def seconds(self, pair: Pair) -> float:
        """Returns how long the pair's last check took; infinity if it never ran, as it may be the
        slowest.
        """
        entry = self._entry(pair)
        return entry.seconds if entry else float("inf")

    def keep(self, pair: Pair, result: Result, began: int) -> None:
        """Stores a check with the state of all that it used. `began` is from `time.time_ns`."""
        manifest = Manifest.of(result.uses, began)
        stored = pickle.dumps(dataclasses.replace(result, drafts=()))
        facts = result.verdict, not result.status, result.seconds, result.slowdown
        entry = LastCheck(self._declaration(pair), self._options, manifest, *facts, stored)
        file = _file(pair)
        self._entries[file] = entry
        cache.write(file, entry)

    def _entry(self, pair: Pair) -> LastCheck | None:
        file = _file(pair)
        if file not in self._entries:
            self._entries[file] = cache.read(file, lambda entry: LastCheck(**vars(entry)))
        return self._entries[file]

    @functools.cached_property
    def _options(self) -> str:
        """The options that a verdict rests on, and the Octave that gave it."""
        with tolerated(ParityError):
            if not self._settings.replay:
                octave = Path(find_octave().executable)
                return repr((self._settings, str(octave), stamp_of(octave)))
        return repr(self._settings)

    @functools.cached_property
    def software(self) -> str:
        """A digest that changes whenever Python, pyml or an installed package does."""
        return software_digest()

    def _declaration(self, pair: Pair) -> str:
        """Returns a digest of the pair's declaration and the installed software."""
        pair = dataclasses.replace(pair, folder=pair.folder.resolve(), config=None)
        return text_digest(ascii((pair, self.software)))


def _file(pair: Pair) -> Path:
    """Returns the file in the cache that holds this pair's last check."""
    home = (pair.config or pair.folder).resolve()
    key = ascii((home, pair.name if pair.config else (pair.original, pair.port)))
    return cache.file("checks", key)
