"""Linux's Landlock: a thread gives up changing files, for itself and all that it starts.

The numbers are those of the kernel's `linux/landlock.h`. Reading is never restricted.
"""

import contextlib
import ctypes
import functools
import os
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_SET_NO_NEW_PRIVS = 38

_WRITE_FILE, _REFER, _TRUNCATE = 1 << 1, 1 << 13, 1 << 14
_MAKE_AND_REMOVE = sum(1 << bit for bit in range(4, 13))
# Version 1 would forbid every move between folders, even within the private ones.
_FIRST_USABLE, _FIRST_WITH_TRUNCATE = 2, 3


def is_available() -> bool:
    return _version() >= _FIRST_USABLE


def allow_only(places: Iterable[Path]) -> None:
    """From now on, this thread can change only these files and what is in these folders."""
    of_files = _WRITE_FILE | (_TRUNCATE if _version() >= _FIRST_WITH_TRUNCATE else 0)
    of_folders = of_files | _MAKE_AND_REMOVE | _REFER
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("=Q", of_folders), 8, 0)
    try:
        for place in places:
            with contextlib.suppress(FileNotFoundError):  # a device may come and go
                _allow(ruleset, place, of_folders if place.is_dir() else of_files)
        _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _allow(ruleset: int, place: Path, rights: int) -> None:
    descriptor = os.open(place, os.O_PATH)
    try:
        rule = struct.pack("=Qi", rights, descriptor)
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    finally:
        os.close(descriptor)


@functools.cache
def _version() -> int:
    """Returns 0 on another system, and where the kernel or a container has it switched off."""
    if sys.platform != "linux":
        return 0
    try:
        return _call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def _call(function: str, *arguments: int | bytes) -> int:
    given = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_c_library(), function)(*given)
    if result < 0:
        raise OSError(code := ctypes.get_errno(), os.strerror(code), "Landlock")
    return result


@functools.cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
