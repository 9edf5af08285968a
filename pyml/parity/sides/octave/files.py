"""Answers the stand-ins in `glue/files`, which ask what names Octave's file functions should get.

They replace the built-in functions only. The rest, such as csvwrite, dir and movefile, call those.
"""

# ruff: noqa: PTH110, PTH113, PTH117, PTH118
import os
import shlex
import sys
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source, code_files
from pyml.parity.core.values import Value, cell, wire
from pyml.parity.sides import programs
from pyml.parity.sides.folder import WorkFolder
from pyml.parity.sides.octave.copy import SCRATCH_PREFIX
from pyml.parity.sides.octave.effects import set_aside

_GLUE = Path(__file__).parent / "glue"


class _FileCall:
    """One call of a file function. Each method turns a name that it was given into another."""

    def __init__(self, folder: WorkFolder, question: dict[str, Any]) -> None:
        self.folder, self.cwd = folder, Path(question["cwd"])
        self.arguments: list[Value] = list(question["arguments"].flat)
        self.texts = [text if isinstance(text, str) else "" for text in self.arguments]
        self.path: str = question["path"]
        self.results: list[Value] = []  # if there is one, Octave's own function is not called

    def read(self, name: str) -> str:
        return self.folder.read(name, self.cwd)

    def search(self, name: str) -> str:
        """As load and fopen do, which also look along Octave's path."""
        found = self.read(name)
        if found != name or os.path.isabs(name) or os.path.exists(self.cwd / name):
            return found
        places = (os.path.join(folder, name) for folder in self.path.split(os.pathsep)[1:])
        place = next(filter(os.path.isfile, places), None)
        return name if place is None or (found := self.read(place)) == place else found

    def write(self, name: str) -> str:
        return self.folder.write(name, self.cwd)

    def change(self, name: str) -> str:
        return self.folder.write(name, self.cwd, keep=True)

    def move(self, name: str) -> str:
        return self.folder.write(name, self.cwd, keep=True, deep=True)

    def remove(self, name: str) -> str:
        return self.folder.remove(name, self.cwd, deep=self.texts[1:] == ["s"])

    def open(self, name: str) -> str:
        mode = ([*self.texts[1:2], "r"])[0].lower()
        if "w" in mode:
            return self.write(name)
        return self.change(name) if "a" in mode or "+" in mode else self.search(name)

    def enter(self, name: str) -> str:
        """The user's own folder, where its functions can be called. Writes are still caught."""
        return name if self.cwd / name == self.folder.home else self.read(name)

    def path_folders(self, names: str) -> str:
        return os.pathsep.join(map(self.read, names.split(os.pathsep)))

    def tree(self, name: str) -> str:
        for folder, _, _ in os.walk(self.cwd / (found := self.read(name))):
            self.folder.usage.listed.add(Path(folder))
        return found

    def script(self, name: str) -> str:
        found = self.search(name)
        self.folder.usage.code.update(filter(os.path.isfile, [self.cwd / found]))
        return found

    def command(self, text: str) -> str:
        here = self.folder.enter(".", self.cwd)
        programs.copy_nearest(self.folder, self.cwd)
        text = programs.command(self.folder, text, self.cwd)
        if sys.platform == "win32":
            return f'cd /d "{here}" && {text}'
        return f"cd {shlex.quote(here)} || exit; {text}"

    def load(self, name: str) -> str:
        for written in (name, f"{name}.mat"):
            if os.path.isfile(file := self.cwd / (found := self.search(written))):
                refuse_hdf5(file)
                return name if found == written else found
        return self.search(name)

    def save(self, name: str) -> str:
        if "-v7.3" in self.texts:  # which Octave cannot write; version 7 holds the same values
            self.arguments[self.texts.index("-v7.3")] = "-v7"
        return self.change(name) if "-append" in self.texts else self.write(name)

    def make_folder(self) -> None:
        if all(self.texts):
            self.arguments = [self.change(os.path.join(*self.texts))]

    def list_folder(self) -> None:
        if (names := self.folder.listing(self.texts[0], self.cwd)) is not None:
            self.results = [_column(sorted([".", "..", *names]))]

    def glob(self) -> None:
        patterns = map(os.path.expanduser, _names(self.arguments[0]))
        self.results = [_column([n for p in patterns for n in self.folder.glob(p, self.cwd)])]

    def take_written(self) -> None:
        self.results = [set_aside(self.folder)]

    def compress(self) -> None:
        """gzip and bzip2 write beside each file, unless they are given a folder."""
        files = [n for p in _names(self.arguments[0]) for n in self.folder.glob(p, self.cwd)]
        self.arguments = [cell(list(map(self.move, files))), *map(self.change, self.texts[1:])]


Rule = Callable[[_FileCall, str], str]

# What each function does with its arguments, by place; options such as -ascii are not counted.
_NAMES: dict[str, tuple[Rule | None, ...]] = {
    **dict.fromkeys(
        ("stat", "lstat", "readlink", "canonicalize_file_name", "file_in_loadpath"),
        (_FileCall.read,),
    ),
    **dict.fromkeys(
        ("audioread", "audioinfo", "__magick_read__", "__magick_ping__", "__magick_finfo__"),
        (_FileCall.read,),
    ),
    **dict.fromkeys(("exist", "dlmread"), (_FileCall.search,)),
    **dict.fromkeys(("audiowrite", "mkfifo", "mkstemp"), (_FileCall.write,)),
    **dict.fromkeys(("__magick_write__", "diary"), (_FileCall.change,)),
    **dict.fromkeys(("unlink", "rmdir"), (_FileCall.remove,)),
    **dict.fromkeys(("rename", "link", "symlink"), (_FileCall.move, _FileCall.change)),
    **dict.fromkeys(("cd", "chdir"), (_FileCall.enter,)),
    **dict.fromkeys(("addpath", "rmpath"), (_FileCall.path_folders,) * 100),
    **dict.fromkeys(("system", "popen"), (_FileCall.command,)),
    "file_in_path": (None, _FileCall.read),
    "fopen": (_FileCall.open,),
    "genpath": (_FileCall.tree,),
    "load": (_FileCall.load,),
    "save": (_FileCall.save,),
    "source": (_FileCall.script,),
    "urlwrite": (None, _FileCall.write),
}
_WHOLE: dict[str, Callable[[_FileCall], None]] = {
    "__mkdir__": _FileCall.make_folder,
    "readdir": _FileCall.list_folder,
    **dict.fromkeys(("glob", "__wglob__"), _FileCall.glob),
    **dict.fromkeys(("gzip", "bzip2"), _FileCall.compress),
    "before call": lambda _: None,  # these two are asked by pyml_channel_files.m
    "after call": _FileCall.take_written,
}
_TAKE_OPTIONS = ("load", "save", "addpath")
_NEVER_REMEMBERED = ("addpath", "rmpath", "before call", "after call")
_NOT_NAMES = {"fopen": ("all",), "diary": ("on", "off")}


def answer(folder: WorkFolder, which_call: Hashable) -> None:
    """Replace the question in the scratch folder by its answer."""
    question = wire.decode((folder.root / "question").read_bytes())
    folder.begin(which_call)
    function, call = question["name"], _FileCall(folder, question)
    if function in _WHOLE:
        _WHOLE[function](call)
    else:
        options = function in _TAKE_OPTIONS
        places = [at for at, text in enumerate(call.texts) if not (options and text[:1] == "-")]
        for at, rule in zip(places, _NAMES[function], strict=False):
            name = call.texts[at]
            if rule and name and "\0" not in name and name not in _NOT_NAMES.get(function, ()):
                call.arguments[at] = rule(call, os.path.expanduser(name))
    # While nothing has been written, Octave may remember an answer instead of asking again.
    holds = not folder.is_changed and function not in _NEVER_REMEMBERED
    reply = {"arguments": cell(call.arguments), "results": cell(call.results)}
    for name in ("question", "answer"):
        (folder.root / name).unlink(missing_ok=True)
    with (folder.root / "answer").open("wb") as file:
        file.writelines(wire.encode(reply | {"holds": "yes" * holds}))


def refuse_hdf5(file: Path) -> None:
    """Octave would load it without a word, giving numbers for text and for logicals."""
    with file.open("rb") as stream:
        if stream.read(10) == b"MATLAB 7.3":
            raise ParityError(
                f"{file.name} is a MAT-file of version 7.3, which Octave misreads. Save it again "
                f"in MATLAB: S = load('{file.name}'); save('{file.name}', '-struct', 'S', '-v7')"
            )


def code_run(usage: dict[str, Any], clears: bool) -> set[Path]:
    """The files of the functions that Octave holds, from the reply of `pyml_usage.m`.

    Of a class, and of whatever `clear all` has removed, Octave keeps only the name.
    """
    loaded = {Path(file) for file in usage["files"].flat if SCRATCH_PREFIX not in file}
    own = tuple(map(str, library(usage)))
    loaded = {file for file in loaded if not str(file).startswith(own)}
    names = {name.replace(".", "/") for name in usage["names"].flat}
    folders = [Path(f) for f in usage["path"].split(os.pathsep)[1:] if not f.startswith(own)]
    named = {
        file
        for folder in folders
        for file in code_files(folder)
        if file.stem in names or _name_in_package(file, folder) in names
    }
    sources = {file: Source.read(file) for file in named if SCRATCH_PREFIX not in str(file)}
    return loaded | {
        file for file, source in sources.items() if clears or "classdef" in source.words
    }


def _name_in_package(file: Path, folder: Path) -> str:
    """Returns `a/b/f` for the file `+a/+b/f.m` of a folder."""
    return str(file)[len(str(folder)) + 1 : -2].replace("+", "").replace(os.sep, "/")


def library(usage: dict[str, Any]) -> list[Path]:
    """Where the files of Octave, its packages, the glue and the stand-ins are."""
    root = Path(usage["root"])
    bridge = [Path(f) for f in usage["path"].split(os.pathsep) if Path(f).name == "oct2py"]
    own = [root / part / "octave" for part in ("share", "lib", "lib64", "libexec")]
    own += [*root.glob("lib/*/octave"), *map(Path, usage["packages"].flat)]
    return [*own, *bridge, _GLUE.parent]


def _names(value: Value) -> list[str]:
    items = [value] if isinstance(value, str) else value.flat
    return [item for item in items if isinstance(item, str)]


def _column(names: list[str]) -> Value:
    return cell(names, (len(names), 1 if names else 0))
