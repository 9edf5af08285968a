"""What replaces Python's file functions while a port runs."""

import contextlib
import functools
import logging
import os
import sys
import tempfile
import threading
import urllib.parse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pyml.parity.sides import programs
from pyml.parity.sides.folder import TooLargeToCopy, this_thread, watching
from pyml.parity.sides.port.files.audit import listen
from pyml.parity.sides.port.files.folder import PortFolder
from pyml.parity.sides.port.files.listing import list_folder, scan_folder
from pyml.parity.sides.port.files.names import (
    Rule,
    changing,
    entering,
    moving,
    name_of,
    opening,
    reading,
    removing,
    removing_all,
    writing,
)
from pyml.parity.sides.port.files.swapping import Maker, Swaps
from pyml.parity.sides.port.ownership import is_users

_log = logging.getLogger(__name__)
_DESCRIPTORS = ("dir_fd", "src_dir_fd", "dst_dir_fd")  # of a twin, since `opening` gives no other


@contextlib.contextmanager
def redirected(folder: PortFolder, scope: dict[str, Any]) -> Iterator[Callable[[], None]]:
    """Yields a function to call after an import, which may bring more to stand in for.

    `scope` is the port's module, which may have taken the real functions by name. The caller
    puts back the environment and the current folder.
    """
    listen()
    folder.batch = object()
    with contextlib.ExitStack() as undo:
        stand_in = undo.enter_context(_SWAPS.installed(scope))
        os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder.temp)))
        undo.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(folder.temp)
        os.chdir(folder.home)
        with watching(folder):
            yield stand_in
    if refusal := folder.refusal:
        folder.refusal = None
        raise refusal


class _StandIn:
    """Not a function, which would turn into a method where a built-in one does not."""

    def __init__(self, real: Callable[..., Any], act: Callable[..., Any]) -> None:
        functools.update_wrapper(self, real)
        self._real, self._act = real, act

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        folder = this_thread.folder
        if folder is None:
            return self._real(*args, **kwargs)
        assert isinstance(folder, PortFolder)
        with folder.attending():
            if any(kwargs.get(name) is not None for name in _DESCRIPTORS):
                return self._real(*args, **kwargs)
            if opener := kwargs.get("opener"):  # which opens the file itself
                return self._real(*args, **kwargs | {"opener": _watched(folder, opener)})
            return self._act(folder, self._real, *args, **kwargs)

    def __reduce__(self) -> Any:
        return self._real.__reduce__()


def _renaming(*rules: tuple[str, Rule] | None) -> Maker:
    """A stand-in that changes names. There is a keyword and a rule for each leading argument."""

    def act(folder: PortFolder, real: Any, /, *args: Any, **kwargs: Any) -> Any:
        given = list(args)
        for place, (keyword, rule) in ((at, pair) for at, pair in enumerate(rules) if pair):
            holder: Any = given if place < len(given) else kwargs
            key = place if holder is given else keyword
            name = name_of(given[place] if holder is given else kwargs.get(keyword))
            mode = args[place + 1] if place + 1 < len(args) else kwargs.get("mode")
            if name and (other := rule(folder, name, kwargs.get("flags", mode))) != name:
                holder[key] = os.fsencode(other) if isinstance(holder[key], bytes) else other
        return real(*given, **kwargs)

    return lambda real: _StandIn(real, act)


def _as_method(make: Maker) -> Maker:
    def method(real: Callable[..., Any]) -> Any:
        stand_in = make(real)
        return functools.wraps(real)(lambda *args, **kwargs: stand_in(*args, **kwargs))

    return method


def _connect(folder: PortFolder, real: Any, database: Any, *args: Any, **options: Any) -> Any:
    """SQLite does not say whether it will write, so it gets a copy, or else may only read."""
    name, query = name_of(database), ""
    if name.startswith("file:") and options.get("uri"):
        *_, quoted, query, _ = urllib.parse.urlsplit(name)
        name = urllib.parse.unquote(quoted)
    if name in ("", ":memory:") or "mode=memory" in query:
        return real(database, *args, **options)
    try:
        name = reading(folder, name) if "mode=ro" in query else changing(folder, name)
    except TooLargeToCopy:
        name, query = reading(folder, name), "mode=ro"
    return real(f"{Path(name).absolute().as_uri()}?{query}", *args, **options | {"uri": True})


def _for_program(folder: PortFolder, command: Any, cwd: Path) -> Any:
    programs.copy_nearest(folder, cwd)
    if name_of(command):
        return programs.command(folder, name_of(command), cwd)
    program, *words = command
    if os.sep in name_of(program):
        program = programs.argument(folder, name_of(program), cwd, is_run=True)
    return [program, *(programs.argument(folder, name_of(w), cwd) or w for w in words)]


def _system(folder: PortFolder, real: Any, command: Any) -> Any:
    return real(_for_program(folder, command, Path.cwd()))


def _start_program(
    folder: PortFolder, real: Any, process: Any, args: Any, *rest: Any, **options: Any
) -> None:
    if options.get("cwd") is not None:
        options["cwd"] = entering(folder, name_of(options["cwd"]))
    real(
        process,
        _for_program(folder, args, Path.cwd() / (options.get("cwd") or "")),
        *rest,
        **options,
    )


def _watched(folder: PortFolder, function: Callable[..., Any]) -> Callable[..., Any]:
    """Returns the function as it is to be called later or elsewhere: still as the port's work."""

    def watched(*args: Any, **kwargs: Any) -> Any:
        with watching(folder):
            return function(*args, **kwargs)

    return watched


def _start_thread(folder: PortFolder, real: Any, thread: threading.Thread) -> None:
    thread.run = _watched(folder, thread.run)  # type: ignore[method-assign]
    real(thread)


def _for_later(place: int) -> Maker:
    """A stand-in for what registers a clean-up, which is its argument at this place.

    The stand-ins may be gone by the time that it runs. One that the user's own code asked for is
    then stopped before it changes a file.
    """

    def act(folder: PortFolder, real: Any, /, *args: Any, **kwargs: Any) -> Any:
        if len(args) <= place or not is_users(_calling_file()):
            return real(*args, **kwargs)

        def clean_up(*given: Any, **keywords: Any) -> None:
            try:
                _watched(folder, args[place])(*given, **keywords)
            except OSError:
                _log.debug("A clean-up of the port's was stopped", exc_info=True)

        returned = real(*args[:place], clean_up, *args[place + 1 :], **kwargs)
        return args[place] if returned is clean_up else returned

    return _acting(act)


def _calling_file() -> str:
    """Returns the file of the code that called a stand-in."""
    frame = sys._getframe()
    while frame.f_code.co_filename == __file__ and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename


def _acting(act: Callable[..., Any]) -> Maker:
    return lambda real: _StandIn(real, act)


_OPEN = _renaming(("file", opening))
_NOT_EVERYWHERE = [
    *((name, reading) for name in ("listxattr", "getxattr")),
    *((name, changing) for name in ("setxattr", "chown", "chflags", "mkfifo")),
]
_STAND_INS: dict[str, dict[str, Maker]] = {
    "builtins": {"open": _OPEN},
    "os": {
        **dict.fromkeys(("stat", "lstat", "access", "readlink"), _renaming(("path", reading))),
        # On Windows these do not call os.stat.
        **{f"path.{test}": _renaming(("path", reading)) for test in ("exists", "isfile", "isdir")},
        **dict.fromkeys(("mkdir", "chmod", "utime", "truncate"), _renaming(("path", changing))),
        **dict.fromkeys(("remove", "unlink", "rmdir"), _renaming(("path", removing))),
        **dict.fromkeys(
            ("rename", "replace", "link", "symlink"), _renaming(("src", moving), ("dst", changing))
        ),
        **{name: _renaming(("path", rule)) for name, rule in _NOT_EVERYWHERE if hasattr(os, name)},
        "open": _renaming(("path", opening)),
        "chdir": _renaming(("path", entering)),
        "listdir": _acting(list_folder),
        "scandir": _acting(scan_folder),
        "system": _acting(_system),
    },
    "shutil": {
        "rmtree": _renaming(("path", removing_all)),
        # On Windows this is one call of the system.
        "copy2": _renaming(("src", reading), ("dst", changing)),
    },
    "atexit": {"register": _for_later(0)},
    "weakref": {"finalize.__init__": _as_method(_for_later(2))},
    "subprocess": {"Popen.__init__": _as_method(_acting(_start_program))},
    "threading": {"Thread.start": _as_method(_acting(_start_thread))},
    "numpy.lib._datasource": {"open": _renaming(("path", opening))},  # it keeps `open` in a table
    # These open files in compiled code. Any other library that does is left to the kernel's guard.
    "cv2": {
        "imread": _renaming(("filename", reading)),
        "imwrite": _renaming(("filename", writing)),
    },
    "h5py": {"File.__init__": _as_method(_renaming(None, ("name", opening)))},
    "sqlite3.dbapi2": {"connect": _acting(_connect)},
}
_SWAPS = Swaps(_STAND_INS)
