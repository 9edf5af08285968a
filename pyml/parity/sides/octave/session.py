"""Requests to one Octave: numbered, so that an old reply is never taken for a new one."""

import contextlib
import functools
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pyml.parity.core import budget
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import DEFAULT_TIMEOUT
from pyml.parity.core.values import MAX_ELEMENTS, MAX_NESTING, Value, cell, wire
from pyml.parity.sides.folder import Usage, WorkFolder, watching
from pyml.parity.sides.octave import files, process
from pyml.parity.sides.octave.locate import find_octave, installer
from pyml.parity.sides.octave.process import OctaveFault
from pyml.parity.sides.octave.supplies import Installed, Supplies, missed_in, stand_ins

Reply = dict[str, Any]
_ENVELOPE = 3  # levels of nesting that a reply adds around a value
_installed: dict[tuple[str, ...], Installed] = {}  # by the command that starts each Octave


def plain(value: Any) -> Value:
    """Returns a request's own fields as Octave values: lists become cells, and numbers doubles."""
    if isinstance(value, list):
        return cell([plain(item) for item in value])
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return np.full((1, 1), float(value)) if isinstance(value, int | float) else value


def one_line(message: str) -> str:
    return " ".join(message.split())[:600]


class Session:
    """An Octave set up by one `open` request, which is repeated if Octave has to be replaced.

    Whatever runs in it sees the user's files through `folder`, and can change none of them.
    """

    folder: WorkFolder

    def __init__(
        self,
        opening: dict[str, Any],
        timeout: float,
        supplies: Supplies | None = None,
        needs_unused: bool = False,
    ) -> None:
        """With `needs_unused`, it takes no Octave that remembers the names of another pair."""
        self._opening, self._needs_unused = opening, needs_unused
        self.starts = 0  # how many Octaves it has had
        self._supplies = supplies
        self._timeout = timeout
        self._process: process.Process | None = None
        self._graphics = False
        self.described: Reply = {}
        self.exchanged_bytes = 0
        self._usage = Usage()
        self._last_usage: Reply | None = None

    def open(self) -> Reply:
        self.ask("", {})
        return self.described

    def enable_graphics(self) -> bool:
        self._graphics = True
        can_draw = bool(self.ask("graphics", {})["can_draw"])
        self.ask("open", self._opening)
        return can_draw

    def usage(self, clears: bool) -> Usage:
        """Returns the files that Octave has run and read.

        `clears` says that the code may clear functions, which Octave then knows only by name.
        """
        reply = self._loaded()
        self.folder.note_usage()
        self._usage.code |= files.code_run(reply, clears)
        return self._usage.without([*files.library(reply), self.folder.root])

    def files_run(self, clears: bool) -> set[Path]:
        """Returns every file that has run: the user's, copies of those, stand-ins and Octave's."""
        reply = self._loaded()
        return {*map(Path, reply["files"].flat), *files.code_run(reply, clears)}

    def _loaded(self) -> Reply:
        """Returns the reply of `pyml_usage.m`, which holds until Octave is asked anything else."""
        self._last_usage = self._last_usage or self.ask("usage", {})
        return self._last_usage

    @property
    def state(self) -> object:
        """All that it has been given since it was opened, as data that can be pickled."""
        return self._graphics, self._supplies and self._supplies.state

    def ask(
        self,
        action: str,
        fields: dict[str, Any],
        meanwhile: Callable[[], None] | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Returns Octave's reply to a request, running `meanwhile` here while Octave works."""
        budget.check()  # here it costs no Octave
        self._last_usage = None
        with watching(None):  # a port may be calling, for the value of a function handle
            try:
                return self._attempt(action, fields, meanwhile, timeout)
            except OctaveFault as fault:
                if fault.timed_out:
                    raise
            # Something else may have killed Octave. Only a second death is the original's doing.
            process.close_idle()  # which the same thing may have killed
            return self._attempt(action, fields, meanwhile, timeout)

    def close(self, reusable: bool = True) -> None:
        if self._process is not None:
            (process.release if reusable else process.Process.close)(self._process)
            self._process = None

    def _attempt(
        self,
        action: str,
        fields: dict[str, Any],
        meanwhile: Callable[[], None] | None,
        timeout: float | None,
    ) -> Reply:
        """Returns the reply to one try at a request, first opening a new Octave if there is none
        alive.
        """
        while self._process is None or not self._process.alive:
            self.starts += 1
            self._process = self._acquire()
            self._open_in(self._process)
        return self._exchange(self._process, action, fields, meanwhile, timeout) if action else {}

    def _open_in(self, octave: process.Process) -> None:
        """Gives an Octave a new private folder, and opens the pair in it."""
        places = [self._opening["folder"], *self._opening["folders"]]
        self.folder = WorkFolder(
            octave.scratch, list(map(Path, places)), self._usage, octave.is_confined
        )
        left, octave.past.folders = octave.past.folders, self.folder.own
        try:
            self.described = self._exchange(octave, "open", self._opening)
        finally:
            for folder in left:
                shutil.rmtree(folder, ignore_errors=True)
        if self.described.get("is_spoilt"):
            octave.close()
        elif self._graphics:
            self._exchange(octave, "graphics", {})
            self._exchange(octave, "open", self._opening)

    def _acquire(self) -> process.Process:
        """Returns an idle Octave in which nothing has run that this pair could notice."""
        while not self._fits(octave := process.acquire()):
            octave.close()
        octave.past.setup = self._opening["setup"]
        octave.past.is_used |= bool(self._opening["folders"])
        return octave

    def _fits(self, octave: process.Process) -> bool:
        is_unfit = self._needs_unused and octave.past.is_used
        return not is_unfit and octave.past.setup in ("", self._opening["setup"])

    def _exchange(
        self,
        octave: process.Process,
        action: str,
        fields: dict[str, Any],
        meanwhile: Callable[[], None] | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Returns the reply to a request, which is repeated once what it missed is supplied.

        A capture is not, since its log must start afresh.
        """
        reply = self._round_trip(octave, action, fields, meanwhile, timeout)
        installed = functools.partial(self._installed, octave)
        while self._supplies and self._supplies.add(missed_in(reply), installed):
            opened = self._exchange(octave, "open", self._opening)
            if action == "open":
                return opened
            if opened.get("is_spoilt"):
                octave.close()
                raise OctaveFault("Octave's settings were changed")  # `ask` starts another
            if action == "capture":
                break
            reply = self._round_trip(octave, action, fields, None, timeout)
        if "package" in reply:
            raise ParityError(
                f"this Octave cannot load the package '{reply['package']}' "
                f"({one_line(reply['fault'])}). For one that can, run: "
                f"{installer(self._supplies.packages if self._supplies else ())}"
            )
        if "fault" in reply:
            raise ParityError(f"Octave: {one_line(reply['fault'])}")
        return reply

    def _installed(self, octave: process.Process) -> Installed:
        if (command := tuple(octave.octave.command)) not in _installed:
            _installed[command] = Installed.read(self._round_trip(octave, "installed", {}))
        return _installed[command]

    def _round_trip(
        self,
        octave: process.Process,
        action: str,
        fields: dict[str, Any],
        meanwhile: Callable[[], None] | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Sends one request and returns its reply, answering Octave's questions on
        files meanwhile.
        """
        limits = {"levels": MAX_NESTING + _ENVELOPE, "most": MAX_ELEMENTS}
        if action == "open":
            fields = {**fields, "work": str(self.folder.home), "temp": str(self.folder.temp)}
            fields["packages"] = self._supplies.packages if self._supplies else []
            fields["stand_ins"] = [*map(str, self._supplies.folders if self._supplies else ())]
        # Each call of a run starts from the same files. What other requests write is set-up.
        is_run = action == "run"
        restarts = is_run and not fields.get("keep_state")

        def answer() -> None:
            call = octave.past.number, restarts and len(octave.progress())
            files.answer(self.folder, call)

        request = plain({**fields, **limits, "action": action, "number": octave.past.number + 1})
        try:
            with octave.new_request() as file:
                file.writelines(wire.encode(request))
                sent = file.tell()
            octave.ring()
            if meanwhile:
                meanwhile()
            octave.await_reply(timeout or self._timeout, answer)
            data = np.fromfile(octave.scratch / "reply", np.uint8)
            reply: Reply = wire.decode(data)
            if reply["number"] != octave.past.number:
                raise ValueError("the reply is to another request")
        except (OSError, ValueError) as problem:
            octave.close()
            raise OctaveFault(f"the link to Octave broke: {problem}") from None
        except BaseException:
            octave.close()  # it may be mid-call, with a reply still to come
            raise
        self.exchanged_bytes = sent + len(data)
        if not is_run and self.folder.is_changed_by((octave.past.number, False)):
            self.folder.checkpoint()
        return reply


def installed() -> Installed:
    """Returns what the Octave in use has. It is asked once in each process."""
    if (command := tuple(find_octave().command)) not in _installed:
        _installed[command] = Installed.read(_asked_alone("installed"))
    return _installed[command]


def callable_names() -> frozenset[str]:
    """Returns every name that an original could call here: with packages, methods and stand-ins."""
    methods = _asked_alone("methods")["names"].split()
    return installed().names.union(installed().homes, methods, stand_ins())


def _asked_alone(action: str) -> Reply:
    """Returns the reply to a request that needs no original."""
    opening: dict[str, Any] = {"folder": str(Path.cwd()), "setup": "", "code": "", "file": ""}
    opening |= {"copy": [], "folders": [], "names": []}
    with contextlib.closing(Session(opening, DEFAULT_TIMEOUT)) as session:
        return session.ask(action, {})
