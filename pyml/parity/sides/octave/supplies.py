"""What an original turns out to need beside Octave itself: installed packages, and stand-ins.

Nothing is supplied until Octave has looked for a name in vain. Code that asks whether a function
exists, and does without it, therefore runs as it does in the user's own Octave.
"""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.target import Target

STAND_INS = Path(__file__).with_name("stand_ins")
MENDED = STAND_INS / "mended"  # `pyml_sum` is `sum`, with the options that Octave lacks
UNDEFINED = re.compile(
    r"(?:'([\w.]+)' undefined|class not found: ([\w.]+)|member '(\w+)' in package"
    r"|feval: function '([\w.]+)' not found|(?:\w+: )?invalid function NAME: ([\w.]+)"
    r"|invalid function handle, unable to find function for @([\w.]+))"
)
# The statistics package ignores a vector of dimensions in these, or refuses logical data.
_MISTAKEN_IN_PACKAGES = frozenset({"nansum", "nanmax", "nanmin", "nanmean", "nanvar", "nanstd"})
_FUNCTION_FILE = re.compile(r"(\w+)\.(?:m|oct|mex)|@(\w+)")


@dataclass(frozen=True)
class Installed:
    """What an Octave has."""

    version: str = ""
    names: frozenset[str] = frozenset()  # with no package loaded
    packages: frozenset[str] = frozenset()
    homes: Mapping[str, str] = field(default_factory=dict)  # the package of each other name

    @classmethod
    def read(cls, reply: Mapping[str, Any]) -> "Installed":
        """Returns what `pyml_installed.m` replied."""
        files = dict(zip(reply["packages"].flat, reply["files"].flat, strict=True))
        names = frozenset(reply["names"].split())
        homes = {
            found[1] or found[2]: package
            for package in sorted(files, reverse=True)
            for found in filter(None, map(_FUNCTION_FILE.fullmatch, files[package].split("/")))
        }
        homes = {name: package for name, package in homes.items() if name not in names}
        return cls(reply["version"], names, frozenset(files), homes)


@functools.cache
def stand_ins() -> dict[str, Path]:
    """Returns the folder of each stand-in, by the name that Octave calls."""
    return {file.stem: folder for folder in (STAND_INS, MENDED) for file in folder.glob("*.m")}


def missed_in(reply: Mapping[str, Any]) -> set[str]:
    """Returns the names that Octave did not find while it answered a request.

    Its hook does not hear of handles or of `feval`, so the errors are read too.
    """
    errors = {reply["last_error"], *(reply["problems"][:, 1] if "problems" in reply else ())}
    undefined = filter(None, map(UNDEFINED.match, errors))
    return {*reply["missed"].flat, *(found[found.lastindex or 0] for found in undefined)}


def is_variable(name: str, source: Source) -> bool:
    """Whether the code assigns, takes, returns or declares this name."""
    parsed = parser.parse_file(source.text.encode(errors="replace"))
    outputs = parser.descendants(parsed.root, "function_output")
    return name in parser.variables_in(parsed) | {parser.text(o.children[0]) for o in outputs}


class Supplies:
    """The packages and stand-ins of one original, which only ever grow."""

    def __init__(
        self,
        target: Target,
        packages: Iterable[str],
        off_path: Callable[[str], ParityError | None],
    ) -> None:
        """`off_path` gives the error for a name whose file the user has, but not on the path."""
        self.packages = list(packages)
        self.folders: list[Path] = []
        self._target, self._off_path = target, off_path
        self._asked: set[str] = set()
        self._stood_in: set[str] = set()

    @property
    def count(self) -> int:
        return len(self.packages) + len(self.folders)

    @property
    def state(self) -> tuple[str, ...]:
        """All that has been supplied so far."""
        return (*self.packages, *map(str, self.folders), *sorted(self._stood_in))

    def add(self, missed: Collection[str], installed: Callable[[], Installed]) -> bool:
        """Supplies what it can of these names, and returns whether that changed anything."""
        before = self.count
        for name in sorted(set(missed) - self._asked):
            self._asked.add(name)
            if self._is_variable(name) or self._off_path(name):
                continue
            package = installed().homes.get(name.partition(".")[0])
            if package and name not in _MISTAKEN_IN_PACKAGES:
                self.packages += [package] * (package not in self.packages)
            elif folder := stand_ins().get(name):
                self._stood_in.add(name)
                self._add_folder(folder, installed())
        return self.count > before

    def stand_ins_among(self, loaded: Iterable[Path]) -> list[str]:
        """Returns the functions, as the user's code names them, for which a stand-in has run."""
        names = self._stood_in | {file.stem for file in loaded if file.parent in self.folders}
        return sorted({name.removeprefix("pyml_") for name in names} & self._words)

    @property
    def _words(self) -> frozenset[str]:
        return self._target.words | self._target.extra.words

    def _add_folder(self, folder: Path, installed: Installed) -> None:
        """A stand-in must not quietly take the place of the user's own function of that name."""
        if folder in self.folders:
            return
        own = {file.stem for file in self._target.files}
        for name in sorted(self._words & stand_ins().keys() - own - installed.names):
            if not self._is_variable(name) and (problem := self._off_path(name)):
                raise problem
        self.folders.append(folder)

    def _is_variable(self, name: str) -> bool:
        """Whether the user's code has it only as a variable, such as an omitted argument."""
        sources = (self._target.source, *self._target.files.values())
        naming = [source for source in sources if name in source.words]
        return bool(naming) and all(is_variable(name, source) for source in naming)
