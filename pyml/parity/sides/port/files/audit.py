"""What Python reports of code that goes past the stand-ins, such as the import system.

What it reads or runs is noted, and is never refused. It is stopped before it changes a user's file.
"""

# os.path, since the port's names may be bytes, too long, or hold "..".
# ruff: noqa: PTH100, PTH112, PTH113, PTH117, PTH120
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.sides.folder import this_thread, watching
from pyml.parity.sides.port.files.folder import PortFolder
from pyml.parity.sides.port.files.names import (
    WRITING,
    Rule,
    changing,
    moving,
    name_of,
    opening,
    reading,
    removing,
    removing_all,
)
from pyml.parity.sides.port.ownership import is_users

# By event, the file whose code is about to run.
_RUNS: dict[str, Callable[[tuple[Any, ...]], object]] = {
    "exec": lambda args: getattr(args[0], "co_filename", None),
    "import": lambda args: args[1],  # it is given for a compiled module
    "ctypes.dlopen": lambda args: args[0],
}
_READS = ("open", "os.listdir", "os.scandir")
_CHANGES: dict[str, tuple[Rule, ...]] = {
    "open": (opening,),
    "os.rename": (moving, changing),
    "shutil.rmtree": (removing_all,),
    **dict.fromkeys(("os.remove", "os.rmdir"), (removing,)),
    **dict.fromkeys(("os.mkdir", "os.truncate", "os.chmod", "os.chown", "os.utime"), (changing,)),
}
_EVENTS = frozenset({*_RUNS, *_READS, *_CHANGES})


@functools.cache
def listen() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not isinstance(folder := this_thread.folder, PortFolder):
        return
    if event in _RUNS:
        _note_code(folder, name_of(_RUNS[event](args)))
    elif event in _READS and not (event == "open" and args[2] & WRITING):
        _note_read(folder, name_of(args[0]))
    elif event not in ("os.remove", "os.rmdir") or args[1] == -1:  # else it is in an open twin
        for rule, name in zip(_CHANGES[event], map(name_of, args), strict=False):
            _allow_change(folder, event, rule, name, args[-1])


def _note_code(folder: PortFolder, name: str) -> None:
    if os.path.dirname(name) and is_users(os.path.dirname(name)):
        _note_read(folder, name)
        with watching(None):
            if os.path.isfile(file := folder.real(Path(os.path.abspath(name)))):
                folder.usage.code.add(file)


def _note_read(folder: PortFolder, name: str) -> None:
    """A name in the private folder gets its content. Any other is read where it is."""
    if not name or (os.path.isabs(name) and not is_users(name)):  # as for each import
        return
    with folder.attending():
        path = Path(os.path.abspath(name))
        if "__pycache__" not in path.parts:
            reading(folder, str(path))
        if path == folder.twin(path):
            for entry in [path, *(path / own for own in folder.listing(name, Path.cwd()) or ())]:
                folder.enter(str(entry), path)
                folder.copy(entry)


def _allow_change(folder: PortFolder, event: str, rule: Rule, name: str, mode: Any) -> None:
    """Raises unless the name is in the private folder, where it is dealt with as ever."""
    with folder.attending():
        path = Path(os.path.abspath(name))
        changes_nothing = event in ("open", "os.mkdir") and os.path.isdir(path)
        if not name or changes_nothing or folder.is_free(path):
            return
        if path != folder.twin(path):
            raise ParityError(
                f"the port would change {path} in a way that cannot be redirected. "
                "Have it use a relative name, or a temporary folder"
            )
        rule(folder, name, mode)
