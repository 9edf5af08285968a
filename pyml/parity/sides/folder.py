"""A side's own view of the file system: it reads the user's files, and its writes stay private.

Every path has a twin in a private tree, and the side works in the twin of the project's folder.
A twin is made only when a file is written, so a large project costs nothing, and it is never a
link, which would let writes through. Each side puts its file names to these methods first.
"""

# os.path, since Path keeps ".." and raises for a name that is too long.
# ruff: noqa: PTH100, PTH110, PTH112, PTH113, PTH118, PTH208
import contextlib
import fnmatch
import os
import re
import shutil
import stat
import sys
import tempfile
import threading
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyml.parity.core.errors import ParityError

_MOST_BYTES, _MOST_FILES = 2**30, 10_000  # copied so that one file or folder may be changed
_DEVICE = re.compile(r"/(dev(?!/shm/)|proc|sys)/|\\\\\.\\")
_WILDCARD = re.compile(r"[*?[]")


class TooLargeToCopy(ParityError):
    """A file or folder may be changed only as a copy, and it is past the limits for one."""


@dataclass
class Usage:
    """The user's files that a side really used, however their names were built."""

    code: set[Path] = field(default_factory=set)
    read: set[Path] = field(default_factory=set)
    missing: set[Path] = field(default_factory=set)  # looked for, and not there
    listed: set[Path] = field(default_factory=set)
    written: set[str] = field(default_factory=set)  # or deleted; named from the project's folder
    unwatched: set[Path] = field(default_factory=set)  # compiled code or a program may have read

    def __or__(self, other: "Usage") -> "Usage":
        return Usage(*(own | vars(other)[name] for name, own in vars(self).items()))

    def without(self, folders: Sequence[Path]) -> "Usage":
        """Less the files in these folders, such as those of a library."""
        starts = tuple(os.path.join(folder, "") for folder in folders)
        code, read, missing, listed, unwatched = (
            {path for path in paths if not f"{path}{os.sep}".startswith(starts)}
            for paths in (self.code, self.read, self.missing, self.listed, self.unwatched)
        )
        return Usage(code, read, missing, listed, set(self.written), unwatched)


class WorkFolder:
    """A relative name is looked for in the first of `folders`, the project, then in the others.

    Methods take a name as the side gave it and the side's current folder, and return the name
    that it is to use instead.
    """

    def __init__(
        self, root: Path, folders: Sequence[Path], usage: Usage, is_confined: bool
    ) -> None:
        self.root, self.usage = root, usage
        self.is_confined = is_confined  # whether the side runs under the kernel's guard
        self.folders = list(dict.fromkeys(folders))
        self._tree, self.temp = (Path(tempfile.mkdtemp("", kind, root)) for kind in ("all", "tmp"))
        self.home = self.twin(folders[0])
        self.home.mkdir(parents=True, exist_ok=True)
        self.is_changed = False  # since the last checkpoint or reset
        self.writes = 0  # how often a file has been opened to be changed
        self.filled: set[Path] = set()  # folders whose files have been copied for a program
        self._call: Hashable = None
        self._taken: set[Path] = set()  # twins that stand for their path, even by being absent
        self._stamps: dict[Path, tuple[int, int]] = {}  # twins that the current call did not write
        self._copies: dict[Path, Path] = {}  # those of them that are copies, and of what
        self._set_up: dict[Path, bytes] = {}  # the rest, as set-up left them
        self._taken_by_set_up: set[Path] = set()
        self._standing = {self.home, *self.home.parents}

    def read(self, name: str, cwd: Path) -> str:
        """For reading a file, or asking whether it is there."""
        path = _absolute(name, cwd)
        if self.is_free(path):
            return name
        source = self.source(path)
        exists = os.path.exists(source)
        if origin := self._copies.get(source, None if self._is_twin(source) else source):
            (self.usage.read if exists else self.usage.missing).add(origin)
        if not exists and not self._is_twin(source):
            return name
        return _spelt(source, name, path) if exists else str(source)

    def write(self, name: str, cwd: Path, keep: bool = False, deep: bool = False) -> str:
        """With `keep` the content is needed, as to append; with `deep`, that of a folder too."""
        path = _absolute(name, cwd)
        if self.is_free(path):
            return name
        self.is_changed = True
        source, twin = self.source(path), self.twin(path)
        self.writes += not _is_folder(source)
        self.make_room(path)
        if _is_folder(source) and not deep:
            twin.mkdir(parents=True, exist_ok=True)
            return _spelt(twin, name, path)
        if keep and os.path.exists(source):
            self._copy_all(path)
        self._taken.add(twin)
        return _spelt(twin, name, path)

    def remove(self, name: str, cwd: Path, deep: bool = False) -> str:
        """An empty stand-in is made, for the side to delete."""
        path = _absolute(name, cwd)
        if self.is_free(path):
            return name
        source, twin = self.source(path), self.twin(path)
        if _is_folder(source) and not deep and self.listing(name, cwd):
            return str(self.root)  # which is not empty either, so the side gets its own error
        spelt = self.write(name, cwd)
        if os.path.isfile(source) and source != twin:
            twin.touch()
        self._taken.add(twin)
        return spelt

    def listing(self, name: str, cwd: Path) -> list[str] | None:
        """None if it is not a folder."""
        path = _absolute(name, cwd)
        source = path if self.is_free(path) else self.source(path)
        if not _is_folder(source):
            self.read(name, cwd)
            return None
        names = set(_names_in(source))
        if not source.is_relative_to(self.root):
            self.usage.listed.add(source)
            twin = self.twin(path)
            own = {name: twin / name for name in names} if self._taken or self._stamps else {}
            names -= {
                n for n, place in own.items() if place in self._taken or place in self._stamps
            }
            names.update(_names_in(twin))
        return sorted(names)

    def glob(self, pattern: str, cwd: Path) -> list[str]:
        """As a shell expands it, each match spelt as the pattern is."""
        start, last = os.path.split(pattern)
        if not _WILDCARD.search(pattern):
            return [pattern] if os.path.exists(cwd / self.read(pattern, cwd)) else []
        found = []
        for folder in self.glob(start, cwd) if start else [""]:
            names = self.listing(folder or ".", cwd)
            shown = [n for n in names or () if last.startswith(".") or not n.startswith(".")]
            matches = fnmatch.filter(shown, last) if last or names is None else [""]
            found += [os.path.join(folder, match) for match in matches]
        return found

    def enter(self, name: str, cwd: Path) -> str:
        """For making a folder the current one: its twin, where even unwatched writes are safe."""
        path = _absolute(name, cwd)
        if self.is_free(path) or not _is_folder(self.source(path)):
            return name
        self.twin(path).mkdir(parents=True, exist_ok=True)
        return str(self.twin(path))

    def is_free(self, path: Path) -> bool:
        """Whether it is nobody's file: a device, or in the side's own temporary folder."""
        is_own = path.is_relative_to(self.root) and not self._is_twin(path)
        return is_own or bool(_DEVICE.match(str(path)))

    def twin(self, path: Path) -> Path:
        if self._is_twin(path):
            return path
        drive = path.drive.replace(":", "").replace("\\", "!")
        return self._tree.joinpath(drive, *path.parts[1:])

    def real(self, path: Path) -> Path:
        if not self._is_twin(path):
            return path
        parts = path.relative_to(self._tree).parts
        if not path.drive or not parts:
            return Path(path.anchor, *parts)
        drive = parts[0].replace("!", "\\") if "!" in parts[0] else f"{parts[0]}:"
        return Path(f"{drive}\\", *parts[1:])

    def source(self, path: Path) -> Path:
        """Where its content is now."""
        twin, real = self.twin(path), self.real(path)
        is_taken = self._taken and not self._taken.isdisjoint([twin, *twin.parents])
        if is_taken or twin in self._stamps or os.path.isfile(twin):
            return twin
        places = [real]
        if path == twin and path.drive == self.home.drive:
            name = os.path.relpath(twin, self.home)
            places += [_absolute(name, folder) for folder in self.folders[1:]]
        return next(filter(os.path.exists, [*places, twin]), real)

    def make_room(self, path: Path) -> None:
        """Give its twin a folder to be written in, if the side sees one there."""
        if _is_folder(source := self.source(path.parent)) and not self._is_twin(source):
            self.twin(path.parent).mkdir(parents=True, exist_ok=True)
            self._standing.add(self.twin(path.parent))

    def copy(self, path: Path) -> bool:
        """Put a file's content in its twin, for code that reads past us. False if it was there."""
        source, twin = self.source(path), self.twin(path)
        if source == twin or not os.path.isfile(source):
            return False
        twin.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, twin)
        twin.chmod(twin.stat().st_mode | stat.S_IWUSR)
        os.utime(twin, ns=(0, twin.stat().st_mtime_ns))  # so that a read of it shows
        self._stamps[twin], self._copies[twin] = _stamp(twin), source
        return True

    def note_usage(self) -> None:
        """Bring `usage` up to date with what was written, and with the copies that were read."""
        self.changes()
        self.usage.unwatched |= {origin for twin, origin in self._copies.items() if _was_read(twin)}

    def walk(self, path: Path, hidden: bool = True) -> Iterator[Path]:
        """It and all that the side sees in it, the nearest first."""
        waiting = [path]
        for entry in waiting:
            yield entry
            if _is_folder(self.source(entry)):
                names = self.listing(str(entry), entry) or ()
                waiting += [entry / name for name in names if hidden or name[0] != "."]

    def _copy_all(self, path: Path) -> None:
        entries, size = [], 0
        for entry in self.walk(path):
            entries.append((entry, source := self.source(entry)))
            size += source.stat().st_size if source.is_file() and not self._is_twin(source) else 0
            if size > _MOST_BYTES or len(entries) > _MOST_FILES:
                raise TooLargeToCopy(
                    f"{self.real(path)} would be changed. pyml lets that happen only to a copy, "
                    f"and copies no more than 1 GiB or {_MOST_FILES:,} files"
                )
        for entry, source in entries:
            if source.is_dir():
                self.twin(entry).mkdir(parents=True, exist_ok=True)
            elif self.copy(entry):
                self.usage.read.add(source)

    def begin(self, call: Hashable) -> None:
        """Each call starts from the files as set-up left them, so none depends on another."""
        if call != self._call:
            self._call = call
            if self.is_changed:
                self.reset()

    def is_changed_by(self, call: Hashable) -> bool:
        return self.is_changed and call == self._call

    @property
    def written(self) -> set[str]:
        """By any call so far."""
        self.changes()
        return self.usage.written

    def changes(self) -> dict[str, Path | None]:
        """The files that the current call has written, and with None those that it has deleted."""
        now = dict(self._files())
        changed: dict[Path, Path | None] = {
            twin: twin for twin, stamp in now.items() if self._stamps.get(twin) != stamp
        }
        had = {t for t in self._taken - self._taken_by_set_up if self._was_there(t)}
        changed |= {twin: None for twin in had | self._stamps.keys() if not twin.exists()}
        self.is_changed |= bool(changed)
        named = {self._name(twin): file for twin, file in changed.items() if self._matters(twin)}
        self.usage.written.update(named)
        return dict(sorted(named.items()))

    def reset(self) -> None:
        self.changes()
        now = dict(self._files())
        for twin in now.keys() | self._stamps.keys():
            if now.get(twin) != self._stamps.get(twin):
                with contextlib.suppress(OSError):  # Windows keeps a file that is still open
                    twin.unlink()
                self._stamps.pop(twin, None)
                if origin := self._copies.pop(twin, None):
                    self.usage.unwatched.add(origin)
        for folder, _, _ in os.walk(self._tree, topdown=False):
            if Path(folder) not in self._standing:
                with contextlib.suppress(OSError):  # it holds copies
                    Path(folder).rmdir()
        for twin in self._standing:
            if not twin.is_dir():
                twin.mkdir(parents=True)
        for twin in self._set_up.keys() - self._stamps.keys():
            twin.write_bytes(self._set_up[twin])
            self._stamps[twin] = _backdated(twin)
        self._taken, self.is_changed = set(self._taken_by_set_up), False

    def checkpoint(self) -> None:
        """What has been written so far is set-up, which every later call finds."""
        now = dict(self._files())
        for twin in now.keys() | self._stamps.keys():
            if now.get(twin) != self._stamps.get(twin):
                self._taken.add(twin)
                for known in (self._stamps, self._copies, self._set_up):
                    known.pop(twin, None)
                if twin in now:
                    self._set_up[twin], self._stamps[twin] = twin.read_bytes(), _backdated(twin)
        self._standing = {Path(folder) for folder, _, _ in os.walk(self._tree)}
        self._taken_by_set_up, self.is_changed = set(self._taken), False

    @property
    def own(self) -> tuple[Path, Path]:
        """The folders that it has made."""
        return self._tree, self.temp

    def _files(self) -> Iterator[tuple[Path, tuple[int, int]]]:
        for folder, _, names in os.walk(self._tree):
            for name in names:
                with contextlib.suppress(OSError):
                    yield Path(folder, name), _stamp(Path(folder, name))

    def _was_there(self, twin: Path) -> bool:
        name = self._name(twin)
        return any(os.path.exists(_absolute(name, folder)) for folder in self.folders)

    def _matters(self, twin: Path) -> bool:
        """Temporary files and caches are nobody's result."""
        real = self.real(twin)
        if "__pycache__" in real.parts:
            return False
        if self._is_in_project(real):
            return True
        is_hidden = any(part.startswith(".") or part == "AppData" for part in real.parts)
        return real.parent != Path("/tmp") and not is_hidden

    def _name(self, twin: Path) -> str:
        return Path(os.path.relpath(twin, self.home)).as_posix()

    def _is_twin(self, path: Path) -> bool:
        return path.is_relative_to(self._tree)

    def _is_in_project(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.folders))


class _FolderOfThread(threading.local):
    folder: WorkFolder | None = None


this_thread = _FolderOfThread()


@contextlib.contextmanager
def watching(folder: WorkFolder | None) -> Iterator[None]:
    """Which folder this thread's Python sees files through. None for pyml's own work."""
    outer, this_thread.folder = this_thread.folder, folder
    try:
        yield
    finally:
        this_thread.folder = outer


def _absolute(name: str, cwd: Path) -> Path:
    return Path(os.path.abspath(cwd / name))


def _spelt(place: Path, name: str, path: Path) -> str:
    """The side's own spelling wherever that will do, as it shows in messages and results."""
    return name if place == path and ".." not in name else str(place)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _was_read(copy: Path) -> bool:
    """True also where the file system does not keep the time of a read."""
    if sys.platform != "linux" or not copy.exists():
        return True
    return bool(copy.stat().st_atime_ns or os.statvfs(copy).f_flag & os.ST_NOATIME)


def _backdated(file: Path) -> tuple[int, int]:
    """So that a write within the same tick of the clock shows."""
    if not file.is_symlink():  # a program may have made one, to a file of the user's
        os.utime(file, (earlier := file.stat().st_mtime - 2, earlier))
    return _stamp(file)
