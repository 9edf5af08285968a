"""The file in the user's cache that holds an original's answers, for as long as they are true."""

import functools
import os
import re
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from pyml.parity.core import cache
from pyml.parity.core.errors import tolerated
from pyml.parity.core.manifest import Manifest, software_digest, stamp_of
from pyml.parity.core.matlab.lexer import QUOTED, Source, code_files
from pyml.parity.core.model import Pair, Uses
from pyml.parity.core.target import Target, variables_of
from pyml.parity.sides.folder import Usage
from pyml.parity.sides.octave.locate import find_octave

_MOST_BYTES = 1e9  # for all pairs together
# What a call of one of these does to a later answer is in no file, so it cannot be watched.
_UNWATCHED = frozenset(
    {"now", "today", "date", "clock", "time", "datetime", "getenv", "isenv", "get_home_directory"}
    | {"system", "unix", "dos", "popen", "popen2", "perl", "python", "javaMethod", "javaObject"}
    | {"urlread", "urlwrite", "webread", "websave", "setenv", "putenv"}
)
_running_software = functools.cache(software_digest)  # what has been imported stays as it was


class Stretch(NamedTuple):
    """A part of a check, up to a moment at which Octave was asked which files it had run."""

    answers: dict[bytes, bytes]  # pickled, by the key of each call
    calls: frozenset[bytes] | None  # the keys of all its calls; None if some had none
    files: frozenset[Path]  # all that had run by its end, or more


class Stored(NamedTuple):
    stretches: Sequence[Stretch]
    usage: Usage
    slowest: float  # the seconds of the longest batch


class AnswerStore:
    def __init__(self, pair: Pair, target: Target, timeout: float) -> None:
        """Make it before Octave reads anything: a file that is saved later counts as changed."""
        self._target, self._began, self._home = target, time.time_ns(), pair.folder.resolve()
        self._file = cache.file("answers", ascii((self._home, pair.name, pair.original)))
        self._opening = pair.setup, pair.packages, target.folders, timeout
        self.every_file = frozenset(target.files)

    def read(self) -> Stored:
        """Returns the answers of the last check; none if anything that they rest on has changed."""
        return cache.read(self._file, self._if_current) or Stored((), Usage(), 0.0)

    def _if_current(self, content: tuple[str, Manifest, Stored]) -> Stored | None:
        software, manifest, stored = content
        is_current = software == self._software() and not manifest.has_changed()
        return Stored(*stored) if is_current else None

    def write(self, stored: Stored) -> None:
        """Keeps the answers, unless code has run whose answers could change unseen."""
        target, run = self._target, {file for each in stored.stretches for file in each.files}
        others = (Source.read(file) for file in stored.usage.code if file.is_file())
        own = (source for file, source in target.files.items() if file in run)
        sources = [target.source, target.extra, *own, *others]
        if any(map(_calls_unwatched, sources)):
            self.discard()
            return
        uses = self._uses(stored.usage, run | self._named_in(sources))
        manifest = Manifest.of(uses, self._began)
        cache.write(self._file, (self._software(), manifest, stored))
        cache.prune(self._file.parent, most_bytes=_MOST_BYTES)

    def discard(self) -> None:
        with tolerated(OSError):
            self._file.unlink(missing_ok=True)

    def _named_in(self, sources: Sequence[Source]) -> set[Path]:
        """Returns the files that the code names, since compiled code reads them unwatched."""
        texts = {text for source in sources for text in source.strings if "." in text}
        homes = {self._home, *self._target.folders}
        return set(filter(os.path.isfile, (home / text for home in homes for text in texts)))

    def _uses(self, usage: Usage, used: Collection[Path]) -> Uses:
        """Returns what the answers rest on. All code on the path counts, as a name may be built."""
        data = usage.read | usage.missing | usage.unwatched
        folders = {*self._target.folders, *usage.listed, *filter(Path.is_dir, usage.read)}
        code = {file for folder in folders for file in code_files(folder, (".m", ".mex", ".oct"))}
        code |= {*self._target.files, *usage.code}
        searched = folders | {file.parent for file in code}
        return Uses(frozenset({*code, *used, *data}), frozenset(usage.listed), frozenset(searched))

    def _software(self) -> str:
        """Returns all else that they rest on: Octave, pyml, and how the original is opened."""
        octave = find_octave()
        installed = octave.command, stamp_of(Path(octave.executable)), _running_software()
        return ascii((installed, self._opening, sorted(self._target.files)))


def _calls_unwatched(source: Source) -> bool:
    if _UNWATCHED.isdisjoint(source.words):
        return False
    named = re.findall(r"(?<![\w.])\w+", re.sub(QUOTED, "", source.code))
    return bool(_UNWATCHED.intersection(named) - variables_of(source))
