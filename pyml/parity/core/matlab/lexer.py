"""The words and literals of Octave source, and the user's files that it may reach.

This is a lexer, not a parser: what it finds decides how a pair is isolated and when a recording
is stale, so it must not lose words in syntax that a MATLAB grammar rejects.
"""

import functools
import itertools
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# A text in either kind of quotes. As in Octave, a quote straight after a value is a transpose.
QUOTED = r"""(?<![\w)\]}.'])'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.)*\""""
_TOKENS = re.compile(
    r"""
    (?P<comment>^[ \t]*[%\#]\{[ \t]*$ (?s:.*?) (?:^[ \t]*[%\#]\}[ \t]*$|\Z) | (?:[%\#]|\.\.\.).*)
    | (?P<string>"""
    + QUOTED
    + r""")
    | (?P<word>[A-Za-z_]\w*)
    | (?P<number>(?:\d+(?:\.(?![*/^'.])\d*)?|\.\d+)(?:[eE][-+]?\d+)?)
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_QUOTED = re.compile(r"""(?<!\w)(['"])([^'"\n]{1,40})\1(?!\w)""")
_ARGUMENTS_BLOCK = re.compile(r"^[ \t]*arguments[ \t]*(?:\([\w, ]*\)[ \t]*)?\r?$", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"(?:\[([^][=\n]*)\]|\b(\w+)(?:\([^=\n]*\)|\{[^=\n]*\}|\.\w+)*?)[ \t]*[-+*/]?=(?!=)"
)
_HELP = re.compile(r"(?m)^[ \t]*%\{[ \t]*$(?s:.*?)^[ \t]*%\}|(?:^[ \t]*[%#].*\n?)+")
_LEADING_COMMENTS = re.compile(
    r"(?:\s*+(?:[%#]\{[ \t]*$(?s:.*?)(?:^[ \t]*[%#]\}[ \t]*$|\Z)|[%#].*))*+", re.MULTILINE
)
_LONGEST_HEADER = 2000  # characters, up to the name of a function
_HEADER = re.compile(r"\s*function\b(?:\s*(\[[^]]*\]|\w+)\s*=)?\s*[\w.]+[ \t]*(?:\(([^)]*)\))?")


@dataclass(frozen=True)
class Source:
    text: str

    @classmethod
    def read(cls, file: Path) -> "Source":
        return cls.of(file.read_text(encoding="utf-8-sig", errors="replace"))

    @staticmethod
    @functools.lru_cache(maxsize=4096)
    def of(text: str) -> "Source":
        """The pairs of a library reach the same files, which are then lexed once."""
        return Source(text)

    @functools.cached_property
    def code(self) -> str:
        """The text without its comments."""
        return _TOKENS.sub(_without_comment, self.text)

    @functools.cached_property
    def head(self) -> str:
        """The start of its code, which tells what kind of file it is without lexing all of it."""
        start = found.end() if (found := _LEADING_COMMENTS.match(self.text)) else 0
        return _TOKENS.sub(_without_comment, self.text[start : start + _LONGEST_HEADER])

    @functools.cached_property
    def words(self) -> frozenset[str]:
        """Those in strings too, since `eval` and `feval` can run them."""
        return frozenset(_WORD.findall(self.code))

    @functools.cached_property
    def numbers(self) -> list[float]:
        found = (float(token[0]) for token in _TOKENS.finditer(self.code) if token["number"])
        return [number for number in found if math.isfinite(number)]

    @property
    def strings(self) -> list[str]:
        return [token[0][1:-1] for token in _TOKENS.finditer(self.code) if token["string"]]

    @property
    def comments(self) -> list[str]:
        """Each comment with its opening mark. A block is one."""
        return [token[0] for token in _TOKENS.finditer(self.text) if token["comment"]]

    @property
    def help(self) -> str:
        """The first run of comment lines, without their marks, which `help` would print."""
        found = _HELP.search(self.text)
        lines = re.sub(r"(?m)^[ \t]*(?:[%#][{}][ \t]*$|[%#]+)", "", found[0]) if found else ""
        return textwrap.dedent(lines).strip("\n")

    @property
    def examples(self) -> list[str]:
        """Quoted text in the comments, where help gives its sample inputs."""
        return [text for comment in self.comments for _, text in _QUOTED.findall(comment)]

    @property
    def has_arguments_block(self) -> bool:
        return _ARGUMENTS_BLOCK.search(self.code) is not None

    @property
    def is_script(self) -> bool:
        return _HEADER.match(self.head) is None

    @property
    def parameters(self) -> list[str]:
        header = _HEADER.match(self.code)
        anonymous = re.match(r"\s*@\s*\(([^)]*)\)", self.code)
        listed = header[2] if header else anonymous[1] if anonymous else ""
        return [
            name.partition("=")[0].strip() for name in (listed or "").split(",") if name.strip()
        ]

    @property
    def returns(self) -> list[str]:
        header = _HEADER.match(self.code)
        return _WORD.findall(header[1] or "") if header else []

    @functools.cached_property
    def assigned(self) -> dict[str, int]:
        """Where each variable is last assigned, which is where its final value is made."""
        return {
            name: found.start()
            for found in _ASSIGNMENT.finditer(self.code)
            for name in _WORD.findall(found[1] or found[2] or "")
        }


def _without_comment(token: re.Match[str]) -> str:
    return "" if token["comment"] else token[0]


def code_files(folder: Path, suffixes: Sequence[str] = (".m",)) -> list[Path]:
    """Returns the files that Octave can run with this folder on its path."""
    patterns = itertools.product(suffixes, ("*", "private/*", "[+@]*/**/*"))
    return [file for suffix, place in patterns for file in sorted(folder.glob(place + suffix))]


def reachable(start: Iterable[Source], folders: Iterable[Path]) -> dict[Path, Source]:
    """Every .m file in the folders whose name appears in `start` or in a file found so."""
    files: dict[str, list[Path]] = {}
    for folder in folders:
        for file in code_files(folder):
            files.setdefault(file.stem, []).append(file)
    found: dict[Path, Source] = {}
    waiting = list(start)
    while waiting:
        for word in sorted(waiting.pop().words & files.keys()):
            for file in filter(Path.is_file, files.pop(word)):
                found[file] = Source.read(file)
                waiting.append(found[file])
    return found
