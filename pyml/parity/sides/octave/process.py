"""Start, watch and stop the host process. No NumPy here, so Octave can start before it loads."""

import atexit
import contextlib
import functools
import logging
import os
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.sides import confinement, landlock
from pyml.parity.sides.octave.bell import bell
from pyml.parity.sides.octave.locate import Installation, find_octave

_log = logging.getLogger(__name__)
_HERE = Path(__file__).parent
_PATIENCE = 60.0  # for starting Octave and for moving data, which the user's time-out leaves out
_POLL = 0.05
_OPTIONS = ("--norc", "--no-history", "--no-window-system")


class OctaveFault(ParityError):
    """Octave died or overran. `call` counts from 0 the call that it was in, if it was in one."""

    def __init__(self, message: str, call: int | None = None, timed_out: bool = False) -> None:
        super().__init__(message)
        self.call = call
        self.timed_out = timed_out


@dataclass
class Past:
    """What an Octave carries from one pair to the next."""

    number: int = 0  # of the last request
    setup: str = ""  # user code that has run there and cannot be undone
    is_used: bool = False  # whether a user's folder has been on its path
    folders: Sequence[Path] = ()  # the last pair's private ones, which it has yet to leave


class Process:
    """One Octave, with a scratch folder through which requests and replies pass."""

    def __init__(self, octave: Installation) -> None:
        self.octave = octave
        self.scratch = Path(tempfile.mkdtemp("", "pyml-", shared_folder()))
        self.past = Past()
        self.is_borrowed = False  # from the process that this one was forked from
        (self.scratch / "work").mkdir()
        self.is_confined = self._starts_confined()
        self._asked, self._answered = (bell(self.scratch / name) for name in ("asked", "answered"))
        with (self.scratch / "said").open("wb") as said:
            # The host confines itself, to less than a worker may write.
            self._host = confinement.exempt(
                subprocess.Popen,
                [
                    sys.executable,
                    "-P",
                    str(_HERE / "host.py"),
                    *[str(Path.cwd())] * self.is_confined,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=said,
                bufsize=0,
                cwd=self.scratch / "work",
                env=self._environment(),
                start_new_session=True,  # Ctrl-C is for us alone; on Windows the flag sees to that
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        _running.add(self)

    def _starts_confined(self) -> bool:
        """Whether this Octave can run under the kernel's guard.

        A launcher that builds a sandbox of its own cannot, as the guard forbids mounting.
        """
        if not landlock.is_available() or not self.octave.is_wrapped:
            return landlock.is_available()
        command = (*self.octave.command, "--version")
        if command not in _launchers:
            environment = self._environment()
            _launchers[command] = confinement.exempt(
                _runs_confined, command, environment, self.scratch
            )
            _log.info("%s runs under the kernel's guard: %s", self.octave, _launchers[command])
        return _launchers[command]

    def _environment(self) -> dict[str, str]:
        unwanted = ("OCTAVE", "OCTAVE_CLI_OPTIONS", "DISPLAY", "WAYLAND_DISPLAY", "PYTHONWARNINGS")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in unwanted and not name.upper().startswith("OCT2PY_")
        }
        command = [*self.octave.command, *_OPTIONS]
        if sys.platform == "win32":  # there oct2py cannot pass on a name with a blank in it
            command[0] = self.octave.executable.name
        return {
            "OPENBLAS_NUM_THREADS": "1",  # the port is using the other cores
            "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # large arrays are read 3 times as fast
            **inherited,
            **self.octave.environment,
            "OCTAVE_EXECUTABLE": shlex.join(command),
            "OCTAVE_PATH": str(_HERE / "glue"),
            "OCT2PY_TEMP_DIR": "..",  # oct2py cannot quote every absolute path
            "OCT2PY_LOAD_OCTAVERC": "false",
            "OCT2PY_AUTO_SHOW": "false",
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch)),
        }

    @property
    def alive(self) -> bool:
        return self in _running

    def new_request(self) -> BinaryIO:
        self.past.number += 1
        # Removed, not overwritten: ext4 flushes a truncated file to disk, which takes far longer.
        for name in ("request", "reply", "progress"):
            (self.scratch / name).unlink(missing_ok=True)
        return (self.scratch / "request").open("wb")

    def ring(self) -> None:
        """Tell Octave that a request, or the answer to its question, is in place."""
        self._asked.ring()

    def await_reply(self, timeout: float, answer: Callable[[], None]) -> None:
        """Octave adds '.' to the progress file before each call and '!' after the last.

        On the way it may ring with a question, which `answer` is to deal with.
        """
        marks, since = b"", time.monotonic()
        while True:
            budget.check()
            if self._answered.wait(_POLL):
                if not (self.scratch / "question").exists():
                    return
                answer()
                self.ring()
            elif (self.scratch / "failed").exists() or self._has_ended(0):
                has_started = self.past.number > 1 or self.progress()
                self._fail("Octave crashed or exited" if has_started else self._why_not_started())
            if (now := self.progress()) != marks:
                marks, since = now, time.monotonic()
            limit = timeout if marks.endswith(b".") else max(timeout, _PATIENCE)
            if time.monotonic() - since > limit:
                self._fail(f"Octave gave no answer within {limit:g} s", timed_out=True)

    def progress(self) -> bytes:
        try:
            return (self.scratch / "progress").read_bytes()
        except OSError:
            return b""

    def _why_not_started(self) -> str:
        """oct2py keeps what Octave said to itself, so Octave is started once more, directly."""
        command = [*self.octave.command, *_OPTIONS, "--eval", "disp(mean([41, 43]))"]
        try:
            tried = confinement.exempt(
                subprocess.run,
                command,
                cwd=self.scratch / "work",
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as problem:
            return f"{self.octave} did not start as GNU Octave: {problem}"
        if tried.stdout.split()[-1:] == [b"42"]:
            said = (self.scratch / "said").read_text(errors="replace").strip()
            return f"{self.octave} runs, but oct2py could not use it: {_last_words(said)}"
        said = _last_words((tried.stdout + tried.stderr).decode(errors="replace"))
        ending = f"It said: {said}" if said else f"It ended with status {tried.returncode}."
        return f"{self.octave} did not start as GNU Octave. {ending}"

    def _fail(self, message: str, timed_out: bool = False) -> None:
        marks = self.progress()
        self.close()
        raise OctaveFault(message, len(marks) - 1 if marks.endswith(b".") else None, timed_out)

    def close(self) -> None:
        if not self.alive:
            return
        _running.discard(self)
        assert self._host.stdin
        with contextlib.suppress(OSError):
            self._host.stdin.write(b"leave\n")
        if not (self._has_ended(1.5) or self.is_borrowed):  # its lender sees to that one
            self._host.kill()
            self._host.wait()
        self._close_pipes()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _has_ended(self, patience: float) -> bool:
        """Returns whether the host ends within these seconds."""
        if self.is_borrowed:  # only its parent can wait for it, but its end of the pipe closes
            assert self._host.stdin
            poller = select.poll()
            poller.register(self._host.stdin, 0)
            return bool(poller.poll(1000 * patience))
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._host.wait(patience)
        return self._host.returncode is not None

    def _close_pipes(self) -> None:
        for pipe in (self._host.stdin, self._asked, self._answered):
            if pipe:
                pipe.close()


def _runs_confined(command: Sequence[str], environment: dict[str, str], scratch: Path) -> bool:
    nowhere = subprocess.DEVNULL
    start = functools.partial(
        subprocess.call, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere
    )
    with ThreadPoolExecutor(1, "", confinement.confine, ([scratch], Path.cwd())) as thread:
        try:
            return not thread.submit(start, command, timeout=_PATIENCE).result()
        except (OSError, subprocess.TimeoutExpired):
            _log.debug("The launcher did not start", exc_info=True)
            return False


def shared_folder() -> str:
    """Where to make temporary folders that Octave must see too."""
    folder = os.path.realpath(tempfile.gettempdir())
    # oct2py puts the folder's name in double quotes, and it may go on Octave's path.
    is_unfit = bool(set(folder) & (set(f'"\\\n{os.pathsep}') - {os.sep}))
    with tolerated(ParityError):
        is_unfit |= find_octave().is_launched
    if not is_unfit:
        return folder
    import platformdirs

    cache = os.path.realpath(platformdirs.user_cache_dir("pyml", False, ensure_exists=True))
    return folder if folder.startswith(cache) else cache


def _last_words(said: str) -> str:
    return " ".join(" ".join(said.strip().splitlines()[-4:]).split())[-400:]


_launchers: dict[tuple[str, ...], bool] = {}  # whether each starts under the guard
_running: set[Process] = set()
_idle: list[Process] = []
_lent: list[Process] = []  # to the process that is being forked
_lock = threading.Lock()


def acquire() -> Process:
    """An Octave for the caller alone: an idle one if there is one, else a new one."""
    octave = find_octave()
    with _lock:
        for process in _idle:
            if process.octave.command == octave.command:
                _idle.remove(process)
                return process
    return Process(octave)


def release(process: Process) -> None:
    if process.alive:
        with _lock:
            _idle.append(process)


def close_idle() -> None:
    with _lock:
        idle, _idle[:] = _idle[:], []
    for process in idle:
        process.close()


def warm_up() -> None:
    """Start an Octave now, to be ready when a check wants it."""
    with tolerated(ParityError):  # the check reports it
        release(acquire())


@contextlib.contextmanager
def lending(process: Process | None) -> Iterator[None]:
    """Gives this Octave to a process that is forked meanwhile, as an idle one of its own."""
    _lent[:] = filter(None, [process])
    try:
        yield
    finally:
        _lent.clear()


def give_back() -> Past | None:
    """Returns the past of the Octave that was lent to this process, if it can serve another."""
    for process in _idle:
        if process.is_borrowed:
            _idle.remove(process)
            _running.discard(process)
            return process.past
    return None


@atexit.register
def close_all() -> None:
    _idle.clear()
    for process in list(_running):
        process.close()


def _forget_all() -> None:
    global _lock
    _lock = threading.Lock()
    for process in _running.difference(_lent):
        process._close_pipes()
    _running.intersection_update(_lent)
    _idle[:], _lent[:] = _lent, []
    for process in _idle:
        process.is_borrowed = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all)
