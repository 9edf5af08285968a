"""Files for other programs and compiled libraries, whose use of them cannot be watched.

They see only what is really in the side's folder, so what they may want is copied there.
"""

# ruff: noqa: PTH100, PTH110, PTH112, PTH113, PTH117
import itertools
import os
import re
import shutil
import sys
from pathlib import Path

from pyml.parity.sides.folder import TooLargeToCopy, WorkFolder

_WORD = re.compile(r""""(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^\s"'<>|;&()=`,]+)""")
_STARTS_A_COMMAND = re.compile(r"(\A|[;|&(`\n])\s*\Z")
_SHORT_OPTION = re.compile(r"-\w(?=/)")  # as in -o/home/me/out.txt
_RUNS = re.compile(rb"#!|\x7fELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|MZ")  # a script, or a binary
_NEAREST_FILES, _NEAREST_BYTES = 1000, 50e6


def command(folder: WorkFolder, text: str, cwd: Path) -> str:
    """Returns the command line with each name of a user's file turned into a private copy's."""

    def replaced(word: re.Match[str]) -> str:
        is_run = bool(_STARTS_A_COMMAND.search(text[: word.start()][-80:]))
        if word["bare"]:
            return _name(folder, word["bare"], cwd, is_run)
        quote, inside = word[0][0], word[0][1:-1]
        return quote + argument(folder, inside, cwd, is_run) + quote

    return _WORD.sub(replaced, text)


def argument(folder: WorkFolder, word: str, cwd: Path, is_run: bool = False) -> str:
    """As `command`, for one argument: a name, or text that holds names, as `--output=x` does."""
    name = os.path.expanduser(word)
    if os.path.isdir(folder.source(Path(os.path.abspath(cwd / name.replace("\0", ""))).parent)):
        whole = _name(folder, word, cwd, is_run)
        if os.path.isabs(name) or whole != word or _WORD.fullmatch(word):
            return whole
    return command(folder, word, cwd)


def _name(folder: WorkFolder, word: str, cwd: Path, is_run: bool) -> str:
    """Returns what to write for a word that may be a file's name, once that file is copied."""
    if option := _SHORT_OPTION.match(word):
        return option[0] + _name(folder, word[option.end() :], cwd, is_run=False)
    name = os.path.expanduser(os.path.expandvars(word))
    path = Path(os.path.abspath(cwd / name))
    if not name or "\0" in name or folder.is_free(path):
        return word
    source, twin = folder.source(path), folder.twin(path)
    if os.path.isabs(name) and source == path and _is_needed_in_place(path, is_run):
        folder.read(name, cwd)
        return word
    matches = folder.glob(name, cwd) if re.search(r"[*?]", name) or source != path else [name]
    try:
        for match in matches:
            if os.path.exists(folder.source(cwd / match)) and not folder.home.is_relative_to(twin):
                folder.write(match, cwd, keep=True, deep=True)
    except TooLargeToCopy:
        if not folder.is_confined:
            raise
        return str(source)  # which the program can read, and cannot change
    folder.make_room(path)
    if not os.path.isabs(name) or not os.path.isdir(twin.parent):
        return word
    return f"{twin}{'/' * name.endswith('/')}"


def _is_needed_in_place(path: Path, is_run: bool) -> bool:
    """Whether it is an option such as /q, or a program that is run or installed.

    A copy of a program would not find what lies beside it. Any other program is a file like the
    rest, which the command may move or delete.
    """
    if len(path.parts) <= 2:
        return True
    is_installed = str(path) in (sys.executable, shutil.which(path.name))
    return (is_run or is_installed) and os.path.isfile(path) and bool(_RUNS.match(_start(path)))


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(4)


def copy_nearest(folder: WorkFolder, cwd: Path) -> bool:
    """Copy the files in and below the current folder, once. Returns whether there were any."""
    folder.is_changed, room, made = True, _NEAREST_BYTES, False
    if folder.is_free(cwd) or cwd in folder.filled:
        return False
    folder.filled.add(cwd)
    listed = set(folder.usage.listed)
    for path in itertools.islice(folder.walk(folder.twin(cwd), hidden=False), _NEAREST_FILES):
        source = folder.source(path)
        if os.path.isdir(source):
            folder.make_room(path / "any")
        # In Octave's current folder, a .m file would outrank the one that is being checked.
        elif path.suffix != ".m" and os.path.isfile(source) and source.stat().st_size <= room:
            room -= source.stat().st_size
            made |= folder.copy(path)
    folder.usage.listed = listed
    return made


def copy_named(folder: WorkFolder, complaint: str, cwd: Path) -> bool:
    """Copy the files that an error names, however large. Returns whether any was missing."""
    made = False
    for found in _WORD.finditer(complaint.replace("\0", " ")):
        word = found["bare"] or found[0][1:-1]
        path = Path(os.path.abspath(cwd / word.rstrip(":.")))
        if re.search(r"[./\\]\w", word) and path == folder.twin(path):
            had_room = os.path.isdir(path.parent)
            folder.make_room(path)
            made |= folder.copy(path) or had_room != os.path.isdir(path.parent)
    return made
