"""A private copy of the user's files, rewritten, to stand before them on Octave's path.

Only the files that changed are copied, with those that must lie beside them. The user's folders
stay on the path behind the copy, so all else is still found.
"""

import functools
import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.restorable import restorable
from pyml.parity.core.matlab.rewrite import Edit, Rewriting, SourceMap
from pyml.parity.core.target import Target, home_of
from pyml.parity.sides.octave.process import shared_folder

SCRATCH_PREFIX = "pyml-copy-"
_LOCATORS = ("mfilename", "which")


@dataclass(frozen=True)
class Copy:
    """Where Octave finds the original. With no `folders`, that is in the user's own files."""

    code: str
    file: Path | None
    folders: tuple[Path, ...] = ()
    homes: tuple[Path, ...] = ()  # the user's folder for which each of those stands
    digest: str = ""  # of the rewritten files


class Copies:
    """The copies of one original. Those for channels start from the text that `always` gives."""

    def __init__(self, target: Target, always: Sequence[Rewriting] = ()) -> None:
        self._target = target
        self._always = tuple(always)
        self._made: dict[tuple[tuple[Rewriting, ...], ...], Copy] = {}
        self._mirrors: dict[str, Path] = {}  # each folder of a copy, and the user's folder
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @property
    def base(self) -> Copy:
        """What runs when no channel asks for more."""
        return self.rewritten(())

    def rewritten(
        self, rewritings: tuple[Rewriting, ...], afterwards: tuple[Rewriting, ...] = ()
    ) -> Copy:
        """Returns the copy of the original with these rewritings made, writing it when
        first asked. Those for `afterwards` are made on the result.
        """
        if (rewritings, afterwards) not in self._made:
            self._made[rewritings, afterwards] = self._make(rewritings, afterwards)
        return self._made[rewritings, afterwards]

    def parsed(self) -> list[Parsed]:
        """Returns the files as a channel's rewriting gets them.

        It must leave alone any that is not `ok`.
        """
        return [parser.parse_file(data, file) for file, data in self._texts.items()]

    def source_map(self, file: Path | None) -> SourceMap | None:
        """Returns the way back from a file of `parsed` to the user's; None if they are the same."""
        saved = self._saved[file]
        return None if self._texts[file] == saved else _source_map(saved, file, self._always)

    def as_users(self, text: str) -> str:
        """Returns a message or a stack with the user's paths in place of those of the copies."""
        if self._scratch and Path(self._scratch.name).name in text:
            for mirror, folder in self._mirrors.items():
                text = text.replace(mirror + os.sep, str(folder) + os.sep)
        return text

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._scratch, self._made = None, {}

    @functools.cached_property
    def _saved(self) -> dict[Path | None, bytes]:
        code = self._target.code
        handle = f"@{code.removeprefix('@')}".encode()  # a bare name is rewritten as its handle
        anonymous: dict[Path | None, bytes] = {} if self._target.file else {None: handle}
        return anonymous | {file: file.read_bytes() for file in self._target.files}

    @functools.cached_property
    def _texts(self) -> dict[Path | None, bytes]:
        return {file: _edited(data, file, self._always) for file, data in self._saved.items()}

    def _make(self, rewritings: tuple[Rewriting, ...], afterwards: tuple[Rewriting, ...]) -> Copy:
        target = self._target
        last = (restorable,) if target.restores else ()  # so that no channel watches what it adds
        if not (rewritings or afterwards or last) and (
            not self._always or self._texts == self._saved
        ):
            return Copy(target.code, target.file)
        texts = {
            file: _edited(_edited(_edited(data, file, rewritings), file, afterwards), file, last)
            for file, data in self._texts.items()
        }
        code = texts[None].decode() if None in texts else target.code
        changed = {file for file, data in texts.items() if file and data != self._saved[file]}
        if not changed:
            return Copy(code, target.file)
        # A private function needs its callers beside it, and a namesake must keep its precedence.
        names, folders = {file.name for file in changed}, {file.parent for file in changed}
        files = {
            file: data
            for file, data in texts.items()
            if file
            and (file == target.file or file.name in names or file.parent / "private" in folders)
        }
        mirrors = self._write(files)
        file = target.file and _within(mirrors, target.file)
        private = {
            folder: mirror
            for folder in target.folders
            if folder.name == "private" and home_of(folder / "_") in mirrors
            if (mirror := _within(mirrors, folder / "_").parent).is_dir()
        }
        mirrors = private | mirrors
        digest = hashlib.sha256(b"\0".join(os.fsencode(f) + b"\0" + files[f] for f in files))
        return Copy(code, file, tuple(mirrors.values()), tuple(mirrors), digest.hexdigest())

    def _write(self, files: dict[Path, bytes]) -> dict[Path, Path]:
        self._scratch = self._scratch or tempfile.TemporaryDirectory(
            "", SCRATCH_PREFIX, shared_folder()
        )
        root = Path(self._scratch.name).resolve() / str(len(self._made))
        homes = dict.fromkeys([*self._target.folders, *map(home_of, files)])
        used = set(map(home_of, files))
        mirrors = {home: root / f"{n}.pyml" for n, home in enumerate(homes) if home in used}
        self._mirrors |= {str(mirror): home for home, mirror in mirrors.items()}
        for file, data in (_companions(files) | files).items():
            path = _within(mirrors, file)
            path.parent.mkdir(parents=True, exist_ok=True)
            source = self._target.files.get(file) or Source.of(data.decode(errors="replace"))
            locates = not source.words.isdisjoint(_LOCATORS)
            path.write_bytes(_edited(data, file, (_at_home,)) if locates else data)
        for home, mirror in mirrors.items():
            (mirror / "pyml-home").write_bytes(os.fsencode(home))
        return mirrors


@functools.lru_cache(maxsize=4096)
def _edited(data: bytes, file: Path | None, rewritings: tuple[Rewriting, ...]) -> bytes:
    if not rewritings:
        return data
    parsed = parser.parse_file(data, file)
    edits = [edit for rewriting in rewritings for edit in rewriting(parsed)]
    return rewrite.apply(data, edits) if edits else data


@functools.lru_cache(maxsize=2048)
def _source_map(data: bytes, file: Path | None, rewritings: tuple[Rewriting, ...]) -> SourceMap:
    parsed = parser.parse_file(data, file)
    return SourceMap(data, [edit for rewriting in rewritings for edit in rewriting(parsed)])


def _within(mirrors: dict[Path, Path], file: Path) -> Path:
    """Returns where one of the user's files is in a copy."""
    return mirrors[home_of(file)] / file.relative_to(home_of(file))


def _companions(files: dict[Path, bytes]) -> dict[Path, bytes]:
    """Returns the files that Octave looks for only beside these: private functions, methods and
    MEX.
    """
    folders = {file.parent for file in files}
    beside = {folder / "private" for folder in folders}
    beside |= {folder for folder in folders if folder.name[:1] == "@" or folder.name == "private"}
    compiled = [file.with_suffix(suffix) for file in files for suffix in (".mex", ".oct")]
    found = [file for folder in beside for file in folder.glob("*.*")] + compiled
    return {
        file: file.read_bytes()
        for file in found
        if file not in files and file.suffix in (".m", ".mex", ".oct") and file.is_file()
    }


def _at_home(parsed: Parsed) -> Iterator[Edit]:
    """Yields the edits by which a copied file that asks where it is hears where the
    user's own is.
    """
    assigned = {parser.text(n.children[0]) for n in parser.descendants(parsed.root, "assignment")}
    assigned |= {
        parser.text(name)
        for names in parser.descendants(parsed.root, "function_arguments", "multioutput_variable")
        for name in names.named_children
    }
    for call in parser.descendants(parsed.root, "function_call"):
        name = parser.text(call.child_by_field_name("name"))
        is_value = call.parent and call.parent.type not in ("field_expression", "block")
        if name in _LOCATORS and name not in assigned and is_value:
            yield rewrite.wrap(parsed, call, "pyml_at_home(", ")")
