"""Running a project's own driver in Octave, and taking the calls that it makes."""

import contextlib
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab import parser, rewrite, unittests
from pyml.parity.core.matlab.guards import guards
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.restorable import restorable
from pyml.parity.core.model import Draw
from pyml.parity.core.target import Entry, Target, home_of
from pyml.parity.core.values import Array, Value, cell
from pyml.parity.core.values.literals import octave_literal
from pyml.parity.sides.octave.answers import draw_of
from pyml.parity.sides.octave.call_log import CallLog
from pyml.parity.sides.octave.original import NO_GRAPHICS, Original
from pyml.parity.sides.octave.process import OctaveFault
from pyml.parity.sides.octave.session import one_line

_GLUE = Path(__file__).parent / "glue"
_GLOBAL = re.compile(r"\bglobal\b([\w \t]+)", re.ASCII)
# For one function, before the calls to store are chosen from them.
_LIMITS = {"most_calls": 400, "most_alike": 64, "most_parts": 1200, "most_bytes": 32_000_000}
_PATIENCE = 120.0


class Taken(NamedTuple):
    """A call as Octave wrote it down."""

    number: int  # of its function
    values: tuple[Value, ...]
    asked: int
    globals: dict[str, Value]
    caller: str
    folder: Path  # the current one, as the user knows it
    states: Array  # of the random generators


class Run(NamedTuple):
    calls: list[Taken]
    seen: int  # how many it made; 0 if Octave was killed before it could say
    stopped: str  # where and why, unless the driver ran to its end
    failed: dict[int, str]  # why each statement failed, by its line; 0 or less in another file
    unparsed: Sequence[Path]
    given_objects: Sequence[int]  # functions, some of whose calls cannot be stored
    namesakes: dict[int, Path]  # a function, and a file that is not watched and ran in its place


@dataclass(frozen=True)
class _Watching:
    functions: tuple[tuple[Path | None, str], ...]  # a file, and a subfunction's name if it is one

    def __call__(self, parsed: Parsed) -> Iterator[rewrite.Edit]:
        for number, (file, inner) in enumerate(self.functions, 1):
            if file == parsed.file and parsed.ok:
                for node in parser.descendants(parsed.root, "function_definition"):
                    if inner in ("", parser.text(node.child_by_field_name("name"))):
                        yield rewrite.at_entry(
                            parsed, node, f"pyml_enter({number}, nargin, nargout)"
                        )
                        break


@dataclass(frozen=True)
class _Driving:
    """The rewriting by which a driver goes on past a failure, and needs no test framework."""

    entry: Entry
    own: frozenset[str]  # the names of the project's functions

    def __call__(self, parsed: Parsed) -> Iterator[rewrite.Edit]:
        is_base = parsed.file in self.entry.bases
        is_driver = is_base or parsed.file == self.entry.file
        if is_driver:
            yield from guards(parsed, self.entry.is_unit_test, is_numbered=not is_base)
        if (is_driver or b"matlab.unittest." in parsed.data) and parsed.ok:
            yield from unittests.for_octave(parsed, self.own)


class Capture:
    """`project` is an open original that reaches the driver and every watched function."""

    def __init__(self, project: Original, watched: Sequence[Target], entry: Entry) -> None:
        self._project, self._entry = project, entry
        self._watched = watched
        self._files = [target.file for target in watched if target.file]
        self._session = project.session
        self._folder = project.session.folder
        places = tuple((target.file, target.code.partition(">")[2]) for target in watched)
        own = frozenset(file.stem for file in project.target.files)
        copy = project.copies.rewritten((restorable, _Watching(places), _Driving(entry, own)))
        self._mirrors = dict(zip(copy.homes, copy.folders, strict=True))
        self._is_gone = False  # the Octave in which the driver ran
        self.is_interrupted = False  # by Ctrl-C, which is held back until the calls are stored

    def run(self, folder: Path, timeout: float) -> Run:
        self._folder, supplied = self._session.folder, self._project.supplies.count
        with contextlib.closing(CallLog(self._folder.root)) as log:
            request = self._request(folder, log)
            try:
                stopped = self._where(self._session.ask("capture", request, timeout=timeout))
                self._is_gone = self._session.folder is not self._folder
            except OctaveFault as fault:
                stopped, self._is_gone = str(fault), True
            except KeyboardInterrupt:
                stopped, self._is_gone, self.is_interrupted = "it was interrupted", True, True
            entries = log.entries()
        if NO_GRAPHICS.search(stopped) and not self._project.plots:
            self._project.enable_graphics()
            return self.run(folder, timeout)
        if self._project.supplies.count > supplied and not self.is_interrupted:
            return self.run(folder, timeout)
        parsed = self._project.copies.parsed()
        return Run(
            [self._taken(entry) for entry in entries if "values" in entry],
            sum(int(entry["seen"].item()) for entry in entries if "seen" in entry),
            stopped,
            {int(e["failed"].item()): self._why(e["message"]) for e in entries if "failed" in e},
            [p.file for p in parsed if p.file and p.file in self._files and not p.ok],
            [int(entry["given_object"].item()) - 1 for entry in entries if "given_object" in entry],
            self._namesakes([f for e in entries if "loaded" in e for f in e["loaded"].flat]),
        )

    def again(self, calls: Sequence[Taken]) -> list[tuple[float, tuple[Draw, ...]]]:
        """Returns the operations that each runs, and its draws; neither if Octave is gone."""
        listed = [
            {"number": c.number + 1, "values": cell(c.values), "asked": c.asked}
            | {"globals": c.globals, "states": c.states, "folders": self._folders_of(c.number)}
            for c in calls
        ]
        request = {"calls": listed, "random": str(_GLUE / "random")}
        if calls and not self._is_gone:
            try:
                reply = self._session.ask("call_again", request, timeout=_PATIENCE)
                draws = [tuple(map(draw_of, log.flat)) for log in reply["draws"].flat]
                return list(zip(reply["work"].ravel().tolist(), draws, strict=True))
            except ParityError:
                logging.getLogger(__name__).debug("calls were not repeated", exc_info=True)
            except KeyboardInterrupt:
                self.is_interrupted = True
            self._is_gone = True
        return [(0.0, ())] * len(calls)

    def as_users(self, path: Path) -> Path | None:
        """The user's path that a private one stands for. None for a temporary file."""
        real = self._folder.real(Path(self._project.copies.as_users(str(path))))
        return None if real.is_relative_to(self._folder.root) else real

    def _request(self, start: Path, log: CallLog) -> dict[str, Any]:
        # Octave is in the project's twin after a `cd` to it; any other `cd` leads to the folder.
        twinned = dict.fromkeys([start, self._folder.real(self._folder.home), *self._mirrors])
        twins = [self._folder.enter(str(folder), folder) for folder in twinned]
        copies = list(map(self._copy_of, self._files))
        entry = self._entry
        reading = f"source({octave_literal(str(self._copy_of(entry.file)))}); " * entry.is_sourced
        return {
            **_LIMITS,
            "driver": reading + entry.code,
            "fatal": "(?!)" if self._project.plots else NO_GRAPHICS.pattern,
            "start": twins[0],
            "log": str(log.file),
            "separator": log.separator,
            "capturing": str(_GLUE / "capturing"),
            "random": str(_GLUE / "random"),
            "mirrors": list(map(str, self._mirrors.values())),
            "homes": list(map(str, self._mirrors)),
            "twinned": list(map(str, twinned)),
            "twins": twins,
            "names": [str(_from_home(file)) for file in self._files],
            "files": list(map(str, [*self._files, *copies])),
            "watched": list(map(_described, self._watched)),
        }

    def _copy_of(self, file: Path) -> Path:
        """Returns the file that runs for one of the user's: its copy, if it has one."""
        copy = self._mirrors.get(home_of(file), home_of(file)) / _from_home(file)
        return copy if copy.is_file() else file

    def _reason(self, message: str) -> str:
        return one_line(self._project.copies.as_users(message))

    def _why(self, message: str) -> str:
        """Returns why a statement failed, without a line that may be of any file, or advice."""
        return self._reason(message).partition(" near line ")[0]

    def _folders_of(self, number: int) -> list[str]:
        home = home_of(self._files[number])
        return [str(self._mirrors.get(home, home)), str(home)]

    def _namesakes(self, loaded: Sequence[str]) -> dict[int, Path]:
        files = {Path(self._project.copies.as_users(name)) for name in loaded} - set(self._files)
        others = {_from_home(file): file for file in sorted(files)}
        return {
            number: others[_from_home(file)]
            for number, file in enumerate(self._files)
            if _from_home(file) in others
        }

    def _where(self, reply: dict[str, Value]) -> str:
        if not reply["stopped"]:
            return ""
        files = self._project.target.files
        frames = zip(reply["file"].flat, reply["line"].flat, strict=True)
        places = [
            f"{file.name}:{int(line)}"
            for name, line in frames
            if (file := Path(self._project.copies.as_users(name))) in files
            if not file.name.startswith("pyml_")
        ]
        where = ", in ".join(dict.fromkeys(places[-1:] + places[:1]))
        why = self._reason(reply["stopped"])
        return f"at {where}: {why}" if where else why

    def _taken(self, entry: dict[str, Any]) -> Taken:
        return Taken(
            int(entry["number"].item()) - 1,
            tuple(entry["values"].flat),
            int(entry["asked"].item()),
            entry["globals"],
            Path(entry["caller"]).name,  # a file that is read by its path goes by that
            self._folder.real(Path(entry["folder"])),
            entry["states"],
        )


def _from_home(file: Path) -> Path:
    """Its name within the folder on the path, such as +package/f.m. Namesakes share it."""
    return file.relative_to(home_of(file))


def _described(target: Target) -> dict[str, object]:
    spelt = {"~": "[]", "varargin": "varargin{:}"}
    declared = (_GLOBAL.findall(s.code) for s in target.files.values() if "global" in s.words)
    return {
        "name": target.code.rpartition(">")[2],
        "parameters": [spelt.get(name, name) for name in target.source.parameters],
        "globals": sorted({name for lines in declared for name in " ".join(lines).split()}),
    }
