"""Digests of files and folders, by which a later run tells whether they have changed.

The cache and a recording each keep a manifest of them. A recording's digests are part of its
format, so they may never be computed otherwise.
"""

import codecs
import functools
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from pyml.parity.core import notebook
from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.model import Uses

_SNIFFED = 8000  # bytes; a file is binary if one of these is 0, as git decides
# A new file of one of these kinds, or a new folder, may hide a function or a module.
_CODE = (".m", ".py", ".oct", ".mex", "")
_LARGEST_READ = 20_000_000  # bytes; a larger file is judged by its size and time
_CLOCK_SLACK = 20_000_000  # nanoseconds by which a file's time may lag the clock

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Manifest:
    """The stamp and digest of each thing that a check used, on this machine."""

    states: dict[tuple[str, Path], tuple[Stamp, str]]

    @classmethod
    def of(cls, uses: Uses, began: int) -> "Manifest":
        """Returns their present states, for a check that began at this `time.time_ns`."""
        states = {}
        for kind, path in _things(uses):
            stamp = stamp_of(path)
            # What was saved during the check may not be what it read.
            is_recent = bool(stamp) and stamp[0] > began - _CLOCK_SLACK and kind == "file"
            states[kind, path] = ((0,), "") if is_recent else (stamp, _digest(kind, path))
        return cls(states)

    def has_changed(self) -> bool:
        """Whether a file or folder has other contents now."""
        return any(
            stamp_of(path) != stamp and _digest(kind, path) != digest
            for (kind, path), (stamp, digest) in self.states.items()
        )


def software_digest() -> str:
    """Returns a digest that changes whenever Python, pyml or an installed package does."""
    places = [Path(place) for place in sys.path if place.endswith("-packages")]
    own = (Path(__file__).parents[1]).rglob("*.*")
    places += sorted(file for file in own if file.suffix != ".pyc")
    stamps = [(str(place), stamp_of(place)) for place in places]
    return text_digest(ascii((sys.version, os.environ.get("PYTHONPATH"), stamps)))


def file_digest(path: Path, any_line_ends: bool = False) -> str:
    """Returns the digest of a file's contents.

    With `any_line_ends`, a text file has the same one in every checkout: CRLF and a byte order
    mark make no difference. Without it, only the code of a notebook counts, and not its outputs.
    """
    if notebook.is_notebook(path) and not any_line_ends:
        with tolerated(ParityError):
            return text_digest(notebook.script_of(path).text)
    with path.open("rb") as stream:
        is_text = any_line_ends and b"\0" not in stream.read(_SNIFFED)
        stream.seek(0)
        if not is_text:
            return hashlib.file_digest(stream, "sha256").hexdigest()
        text = stream.read().removeprefix(codecs.BOM_UTF8)
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()


def folder_digest(path: Path, counts: Callable[[Path], bool]) -> str:
    """Returns the digest of the names in a folder, of those entries that count."""
    return text_digest("/".join(["", *sorted(e.name for e in path.iterdir() if counts(e))]))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _things(uses: Uses) -> Iterable[tuple[str, Path]]:
    """Yields each path that a verdict rests on, with what of it matters: contents, names or code's
    names.
    """
    yield from (("file", path) for path in uses.files)
    yield from (("listing", path) for path in uses.listed)
    yield from (("code", path) for path in uses.searched)


def stamp_of(path: Path) -> Stamp:
    """Returns a path's times, size and inode, which change whenever its contents do; () if it is
    gone.
    """
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _digest(kind: str, path: Path) -> str:
    return _digest_at(kind, path, stamp_of(path))


@functools.lru_cache(maxsize=20_000)
def _digest_at(kind: str, path: Path, stamp: Stamp) -> str:
    """Returns the digest of a file or of a folder's names. `stamp` only keeps the cache current."""
    try:
        if kind != "file":
            return folder_digest(path, lambda entry: kind == "listing" or _may_be_code(entry))
        if not path.is_file():
            return str(path.exists())
        return str(stamp) if stamp[2] > _LARGEST_READ else file_digest(path)
    except (OSError, IndexError):
        return "unreadable"


def _may_be_code(path: Path) -> bool:
    return path.suffix in _CODE and not path.name.startswith((".", "__pycache__"))
