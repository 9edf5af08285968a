"""The kernel's guard under the private folders: what is not redirected cannot be written.

It holds for compiled code and for other programs too. It cannot be lifted, so it is for pyml's
own processes, never for one that calls `check()`. Where the system has none, nothing is done.
"""

import contextlib
import functools
import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import platformdirs

from pyml.parity.sides import landlock

_log = logging.getLogger(__name__)
_SHARED_MEMORY = Path("/dev/shm")  # multiprocessing keeps its locks there
_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

_confined = False
_exempt_thread: ThreadPoolExecutor | None = None
_is_exempt = threading.local()


def confine(private: Sequence[Path], project: Path) -> None:
    """Leave this thread, and what it starts, able to write only in `private` and in caches."""
    if landlock.is_available():
        landlock.allow_only([*private, *_devices(), *_caches(project)])
    else:
        _log.info("This system has no Landlock, so only the redirection guards files")


def confine_process(private: Sequence[Path], project: Path) -> None:
    """As `confine`, for a process that still has to write pyml's own files, with `exempt`."""
    global _confined, _exempt_thread
    if _confined or not landlock.is_available():
        return
    _confined, _exempt_thread = True, ThreadPoolExecutor(1)
    _exempt_thread.submit(setattr, _is_exempt, "value", True).result()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_lose_exempt_thread)
    # Without its bytecode files, Python would compile pyml and NumPy again in every run.
    loader: Any = SourceFileLoader
    loader.set_data = functools.partialmethod(_set_data, loader.set_data)
    # Matplotlib rebuilds its list of fonts on each import if it cannot make a folder for settings.
    if not platformdirs.user_config_path("matplotlib").exists():
        os.environ.setdefault("MPLCONFIGDIR", platformdirs.user_cache_dir("matplotlib"))
    confine(private, project)


def is_confined() -> bool:
    """Whether the ports of this process run under the guard."""
    return _confined


def exempt(
    function: Callable[_Arguments, _Value], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Value:
    """Returns what the function does, called on a thread that was started before the guard."""
    if _exempt_thread is None or hasattr(_is_exempt, "value"):
        return function(*args, **kwargs)
    return _exempt_thread.submit(function, *args, **kwargs).result()


def _set_data(loader: SourceFileLoader, real: Callable[..., None], *args: Any, **more: Any) -> None:
    exempt(real, loader, *args, **more)


def _lose_exempt_thread() -> None:
    global _exempt_thread
    _exempt_thread = None


def _devices() -> Iterator[Path]:
    """Such as /dev/null, a terminal or a graphics card."""
    for entry in Path("/dev").iterdir():
        if entry != _SHARED_MEMORY and not entry.is_symlink():
            yield entry


def _caches(project: Path) -> Iterator[Path]:
    """The folders that libraries keep their caches in, but for one that holds the project."""
    own = platformdirs.user_cache_path("pyml", appauthor=False)
    with contextlib.suppress(OSError):  # a check works without a cache
        own.mkdir(parents=True, exist_ok=True)
    for folder in (own, own.parent, _SHARED_MEMORY):
        if os.path.isdir(folder) and not project.resolve().is_relative_to(folder.resolve()):  # noqa: PTH112
            yield folder
