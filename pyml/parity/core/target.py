"""What an ORIGINAL names, worked out from the files alone: no Octave is needed."""

import functools
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.matlab.lexer import Source, reachable
from pyml.parity.core.model import Pair

if TYPE_CHECKING:
    from pyml.parity.core.matlab.modern import Modernising, Sources

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)
_SUBFUNCTION = re.compile(r"(.*\.m)\s*>\s*(\w+)", re.DOTALL)
_STATE = frozenset({"global", "persistent"})
_CHANGING = frozenset({"clock", "cputime", "date", "fopen", "now", "system", "time", "toc"})
_CLEARS_FUNCTIONS = re.compile(r"\bclear\b[^\n;]*(\b(all|functions|classes)|-[afc])\b")
_FEW_FILES = 10


class Entry(NamedTuple):
    """The file of a driver, and the code that starts it."""

    file: Path
    code: str
    is_sourced: bool = False  # it must first be read by its path
    is_unit_test: bool = False  # each of its functions is then part of the driver
    bases: tuple[Path, ...] = ()  # the project's classes from which a test class is derived


@dataclass(frozen=True)
class Target:
    code: str  # the name to call, 'main>sub' or an anonymous function; empty for a script
    file: Path | None
    source: Source  # for a subfunction, the lines before it are blank
    folders: tuple[Path, ...]  # Octave's path, first to last
    extra: Source  # the pair's other Octave code: set-up, `let` and `where`
    subfunction: str = ""
    entry: Path | None = None  # a further file that is run, although no code may name it
    restores: bool = False  # whether its real calls hold objects, whose classes must be rewritten

    def restoring(self, classes: Collection[str]) -> "Target":
        """Returns it for calls that hold objects of these classes, which its code need not name."""
        extra = Source("\n".join([self.extra.text, *sorted(classes)]))
        return replace(self, extra=extra, restores=True) if classes else self

    @property
    def is_script(self) -> bool:
        return not self.code

    @property
    def is_class(self) -> bool:
        return is_class(self.source)

    @functools.cached_property
    def files(self) -> dict[Path, Source]:
        """The user's files that running it may reach, its own included."""
        whole = Source.read(self.file) if self.file and self.subfunction else self.source
        own = {self.file: whole} if self.file else {}
        own |= {self.entry: Source.read(self.entry)} if self.entry else {}
        return own | reachable([whole, self.extra, *own.values()], self.folders)

    @functools.cached_property
    def words(self) -> frozenset[str]:
        return self.source.words.union(*(source.words for source in self.files.values()))

    @property
    def keeps_state(self) -> bool:
        return not _STATE.isdisjoint(self.words)

    @property
    def starts_afresh(self) -> bool:
        """Whether its state is to be cleared before each case.

        That of a large library's helpers is not, as they keep caches that take long to fill again.
        """
        is_small = len(self.files) <= _FEW_FILES
        return not _STATE.isdisjoint(self.words if is_small else self.source.words)

    @functools.cached_property
    def clears_functions(self) -> bool:
        """Whether its code may have Octave forget functions, as `clear all` does."""
        clearing = (source for source in self.sources.values() if "clear" in source.words)
        return any(_CLEARS_FUNCTIONS.search(source.code) for source in (self.source, *clearing))

    @property
    def may_be_unsteady(self) -> bool:
        """Whether its code names something that could change its answer from call to call."""
        return self.keeps_state or not _CHANGING.isdisjoint(self.words)

    @property
    def sources(self) -> "Sources":
        """Its files, and under None its own text if it is an anonymous function."""
        anonymous = [(None, self.source)] if self.code.startswith("@") else []
        return dict([*anonymous, *self.files.items()])

    @functools.cached_property
    def modernising(self) -> "Modernising":
        """The rewriting that gives its files MATLAB's meaning on any Octave."""
        from pyml.parity.core.matlab.modern import modernising

        return modernising(self.sources)

    @functools.cached_property
    def modern(self) -> dict[str, list[Path | None]]:
        """The constructs that must be rewritten for Octave, and the files that hold each."""
        return self.modernising.constructs(self.sources)

    def notes(self, run: Collection[Path | None] | None = None) -> list[str]:
        """Returns what a result must say if these files, or any, ran as a copy with newer syntax
        rewritten.
        """
        constructs = [
            f"{construct} ({', '.join(f.name if f else self.code for f in files[:3])})"
            for construct, every in self.modern.items()
            if (files := [file for file in every if run is None or file in run])
        ]
        said = f"Octave ran a copy, with MATLAB's meaning given to: {'; '.join(constructs)}."
        return [said] * bool(constructs)


def is_class(source: Source) -> bool:
    return re.match(r"\s*classdef\b", source.head) is not None


def variables_of(source: Source) -> set[str]:
    """Returns the names that any function in it assigns, takes or declares, and those functions'
    own.
    """
    listed = re.findall(r"\b(?:function|global|persistent)\b([^\n;]*)|@\(([^)]*)\)", source.code)
    declared = re.findall(r"\w+", " ".join(map("".join, listed)))
    return {*source.assigned, *source.parameters, *declared}


def home_of(file: Path) -> Path:
    """Returns the folder that must be on Octave's path for this file to be found."""
    home = file.parent
    while home.name == "private" or home.name.startswith(("+", "@")):
        home = home.parent
    return home


def called_as(file: Path) -> tuple[str, Path]:
    """Returns the name by which Octave calls a file, and the folder in which that name starts.

    For lib/+a/+b/f.m they are `a.b.f` and lib.
    """
    name, folder = file.stem, file.parent
    if folder.name == f"@{name}":
        folder = folder.parent
    while folder.name.startswith("+"):
        name, folder = f"{folder.name[1:]}.{name}", folder.parent
    return name, folder


def resolve(pair: Pair) -> Target:
    """Returns what a pair's `original` names: a file, a subfunction, a function's name
    or a handle.
    """
    folders = tuple(_folder(pair.folder / os.path.expanduser(name)) for name in pair.path)
    extra = Source(f"{pair.setup}\n{pair.inputs if isinstance(pair.inputs, str) else ''}")
    here = pair.folder.resolve()
    text, local = pair.original.strip(), ""
    if within := _SUBFUNCTION.fullmatch(text):
        text, local = within.groups()
    file = None
    if _NAME.fullmatch(text) and not text.endswith(".m"):
        file = next((f for d in (here, *folders) if (f := d / f"{text}.m").is_file()), None)
    elif not text.startswith("@") or text.endswith(".m"):
        file = _existing(pair.folder / os.path.expanduser(text), text)
    target = Target(text, None, Source(text), folders, extra)
    if file:
        target = _in_file(target, file)
    return _as_started_in(here, _within(target, local, text) if local else target)


def _in_file(named: Target, file: Path) -> Target:
    """Returns the target for a .m file: the name to call it by, and the folders that it needs."""
    source = Source.read(file)
    if "\0" in source.text:
        raise ParityError(f"{named.code} is not plain text that Octave can read. Save it as UTF-8.")
    name, folder = called_as(file)
    is_script = source.is_script and not is_class(source)
    if not is_script and not _NAME.fullmatch(name):
        raise ParityError(f"Octave cannot call {named.code}: '{name}' is not a valid function name")
    # A private folder goes on the path too, as that lets anybody call its functions.
    folders = dict.fromkeys([_folder(folder), _folder(home_of(file)), *named.folders])
    return Target("" if is_script else name, file, source, tuple(folders), named.extra)


def _within(target: Target, name: str, written: str) -> Target:
    """Returns the target for one subfunction of a file."""
    from pyml.parity.core.matlab import parser

    parsed = parser.parse_file(target.source.text.encode())
    functions = {
        parser.text(function.child_by_field_name("name")): function
        for function in parser.parts(parsed.root, "function_definition")
    }
    if name not in functions:
        hint = suggestion(name, functions) or " A nested function cannot be called from outside."
        raise ParityError(f"{written} has no subfunction '{name}'.{hint}")
    if name == next(iter(functions)) and not target.source.is_script:
        return target
    start = functions[name].start_byte
    source = Source("\n" * (parsed.line(start) - 1) + parsed.data[start:].decode())
    owner = target.code or Path(written).name
    return replace(target, code=f"{owner}>{name}", source=source, subfunction=name)


def _as_started_in(here: Path, target: Target) -> Target:
    """Returns it with the pair's folder on its path if it uses a file there, as Octave would find
    it.
    """
    if here in target.folders or not any(any(here.glob(found)) for found in ("*.m", "[+@]*")):
        return target
    own = 1 + (target.file.parent.name == "private") if target.file else 0
    wider = replace(target, folders=(*target.folders[:own], here, *target.folders[own:]))
    return wider if here in map(home_of, wider.files) and _folder(here) else target


def _existing(file: Path, written: str) -> Path:
    if not file.is_file():
        hint = suggestion(file.name, (near.name for near in file.parent.glob("*.m")))
        raise ParityError(f"there is no file {written}.{hint}")
    if file.suffix != ".m":
        raise ParityError(f"the original must be a .m file, not {written}")
    return file.parent.resolve() / file.name


def _folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise ParityError(f"there is no folder {folder} to put on Octave's path")
    folder = folder.resolve()
    if os.pathsep in str(folder):
        raise ParityError(
            f"Octave's path cannot hold a folder with '{os.pathsep}' in its name: {folder}"
        )
    return folder
