"""os.listdir and os.scandir, for a folder that is partly the user's and partly private."""

# os.path, since the port's names may be bytes, too long, or hold "..".
# ruff: noqa: PTH112, PTH113, PTH114, PTH116, PTH118
import contextlib
import itertools
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyml.parity.sides.port.files.folder import PortFolder
from pyml.parity.sides.port.files.names import name_of


def list_folder(folder: PortFolder, real: Any, path: Any = ".") -> Any:
    is_the_ports = name_of(path) and not _is_looking_for_packages()
    names = folder.listing(name_of(path), Path.cwd()) if is_the_ports else None
    if names is None:
        return real(path)
    return list(map(os.fsencode, names)) if isinstance(path, bytes) else names


def _is_looking_for_packages() -> bool:
    """Whether Python lists sys.path to find a package's metadata, on which no verdict rests."""
    callers = itertools.islice(traceback.walk_stack(sys._getframe()), 4)
    return any(frame.f_globals.get("__name__") == "importlib.metadata" for frame, _ in callers)


def scan_folder(folder: PortFolder, real: Any, path: Any = ".") -> Any:
    if not name_of(path) or folder.listing(name_of(path), Path.cwd()) is None:
        return real(path)
    return _Scan(_DirEntry(os.fspath(path), name) for name in list_folder(folder, real, path))


class _DirEntry:
    """As os.DirEntry, which cannot be made."""

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)


class _Scan(contextlib.AbstractContextManager["_Scan"]):
    def __init__(self, entries: Iterator[_DirEntry]) -> None:
        self._entries = entries

    def __iter__(self) -> "_Scan":
        return self

    def __next__(self) -> _DirEntry:
        return next(self._entries)

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        pass
