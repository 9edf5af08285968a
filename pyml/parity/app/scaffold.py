"""Pairs for parity.toml, from a folder of .m files and one of Python. None of them is run."""

import ast
import collections
import importlib.util
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyml.parity.core import project
from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.target import home_of, is_class

MAX_FILE_BYTES = 5_000_000
_TEST_FOLDER = re.compile(r"t|(unit_?)?test(s|ing)?", re.IGNORECASE)
_TEST_NAME = re.compile(r"[Tt]est.*|t_.*|.*(_test|Test)s?")
_LONGEST_PREFIX = 12


@dataclass(frozen=True)
class Candidate:
    """Or a class."""

    file: Path
    name: str
    module: str = ""  # where it is to be imported by name
    is_class: bool = False


@dataclass
class Pairing:
    sources: dict[Path, Source] = field(default_factory=dict)  # every .m file, tests included
    path: list[Path] = field(default_factory=list)
    prefix: str = ""  # that the originals' names have and the ports' lack
    pairs: dict[Path, Candidate] = field(default_factory=dict)
    ambiguous: dict[Path, list[Candidate]] = field(default_factory=dict)
    unported: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)  # with the reason
    tests: list[Path] = field(default_factory=list)


def survey(octave_folder: Path, python: Path) -> Pairing:
    """`python` is a folder, or the name of a package that can be imported."""
    found = Pairing()
    files = list(_files(octave_folder, ".m"))
    if not files:
        raise ParityError(f"there is no .m file in {octave_folder}")
    functions = collections.defaultdict(list)
    for function in _functions(python, found.skipped):
        functions[_plain(function.name)].append(function)
    found.sources = {f: source for f in files if (source := _readable(f, found.skipped))}
    found.tests = [f for f, source in found.sources.items() if _is_test(f, source, octave_folder)]
    own = {file: source for file, source in found.sources.items() if file not in found.tests}
    originals = [f for f, source in own.items() if _can_be_checked(f, source, found.skipped)]
    found.prefix = _shared_prefix([file.stem for file in originals], set(functions))
    whole = {_plain(file.stem) for file in originals}
    namesakes = collections.defaultdict(list)
    for file in originals:
        name, short = _plain(file.stem), _plain(file.stem.removeprefix(found.prefix))
        namesakes[name if name in functions or short in whole else short].append(file)
    for name, rivals in namesakes.items():
        for file in rivals:
            _pair(file, rivals, functions.get(name, []), found)
    found.path = sorted(set(map(home_of, own)))
    return found


def _pair(file: Path, rivals: Sequence[Path], named: Sequence[Candidate], found: Pairing) -> None:
    # A function belongs to the original that it fits best.
    offered = [
        function
        for function in named
        if function.is_class == is_class(found.sources[file])
        and _fit(file, function) == max(_fit(rival, function) for rival in rivals)
    ]
    best = max((_fit(file, function) for function in offered), default=None)
    offered = [function for function in offered if _fit(file, function) == best]
    tied = [r for r in rivals if r != file and any(_fit(r, f) == best for f in offered)]
    # Of copies that fit alike, as in a library and its documentation, the least nested is paired.
    copies = [r for r in tied if found.sources[r].text == found.sources[file].text]
    contested = any(r not in copies or len(r.parts) == len(file.parts) for r in tied)
    if not offered:
        found.unported.append(file)
    elif nearer := [copy for copy in copies if len(copy.parts) < len(file.parts)]:
        found.skipped[file] = f"it is a copy of {nearer[0].as_posix()}"
    elif len(offered) > 1 or contested:
        found.ambiguous[file] = offered
    else:
        found.pairs[file] = offered[0]


def _shared_prefix(stems: Sequence[str], ported: set[str]) -> str:
    """Of those that a third of the names have, the one whose removal pairs the most."""
    starts = collections.Counter(s[:n] for s in stems for n in range(1, _LONGEST_PREFIX) if s[n:])
    unmatched = [stem for stem in stems if _plain(stem) not in ported]
    gains = {
        prefix: sum(_plain(s.removeprefix(prefix)) in ported for s in unmatched)
        for prefix, count in starts.items()
        if 3 * count >= len(stems)
    }
    # One name alone shows a prefix only if an underscore ends it.
    enough = [prefix for prefix, gain in gains.items() if gain > (not prefix.endswith("_"))]
    return max(enough, key=lambda prefix: (gains[prefix], len(prefix)), default="")


def _files(folder: Path, suffix: str) -> Iterator[Path]:
    if not folder.is_dir():
        raise ParityError(f"there is no folder {folder}")
    return (file for file in project.files_in(folder) if file.suffix == suffix and file.is_file())


def _functions(python: Path, skipped: dict[Path, str]) -> Iterator[Candidate]:
    package = "" if python.exists() else str(python)
    top = _installed(package) if package else python
    for file in [top] if top.is_file() else _files(top, ".py"):
        parts = file.relative_to(top).with_suffix("").parts if top != file else ()
        module = ".".join([package, *parts]).removesuffix(".__init__") if package else ""
        is_test = re.fullmatch(r"test_.*|conftest", file.stem)
        if not (is_test or any(map(_TEST_FOLDER.fullmatch, parts[:-1]))):
            kinds = {n.name: isinstance(n, ast.ClassDef) for n in _definitions(file, skipped)}
            yield from (Candidate(file, name, module, kind) for name, kind in kinds.items())


def _installed(package: str) -> Path:
    """Its folder or file, found without importing it."""
    top, *rest = package.split(".")
    spec = importlib.util.find_spec(top) if top.isidentifier() else None
    for place in (spec.submodule_search_locations or [spec.origin or ""]) if spec else ():
        for found in (Path(place, *rest), Path(f"{Path(place, *rest)}.py")):
            if found.is_dir() or (found.is_file() and found.suffix == ".py"):
                return found
    raise ParityError(f"there is no folder {package}, and no Python package of that name")


def _plain(name: str) -> str:
    """The same for computeCost, compute_cost and ComputeCost."""
    return re.sub(r"[\W_]", "", name).casefold()


def _fit(original: Path, function: Candidate) -> tuple[bool, bool, int, bool, bool]:
    """Larger is better: public names, like folders, a module named alike, the very name."""
    around = {_plain(part) for part in (*function.file.parent.parts, function.file.stem)}
    return (
        not function.name.startswith("_"),
        original.parent.name != "private",
        sum(_plain(part) in around for part in original.parent.parts),
        _plain(function.file.stem) == _plain(function.name),
        function.name == original.stem,
    )


def _definitions(file: Path, skipped: dict[Path, str]) -> list[ast.FunctionDef | ast.ClassDef]:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
        module = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError) as problem:
        skipped[file] = f"it cannot be read as Python: {problem}"
        return []
    if not is_writable(file):
        skipped[file] = "its name is not valid Unicode, or holds a backslash"
        return []
    return [node for node in module.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def is_writable(file: Path) -> bool:
    """Whether parity.toml can name it: there, a backslash separates folders."""
    return not re.search(r"[\\\ud800-\udfff]", file.as_posix())


def _readable(file: Path, skipped: dict[Path, str]) -> Source | None:
    try:
        source = Source.read(file) if file.stat().st_size <= MAX_FILE_BYTES else None
    except OSError as problem:
        skipped[file] = str(problem.strerror)
        return None
    if source is None:
        skipped[file] = f"it is over the limit of {MAX_FILE_BYTES:,} bytes"
    elif "\0" in source.text:
        skipped[file] = "it is not plain text that Octave can read: save it as UTF-8"
    elif not is_writable(file) or os.pathsep in str(file.parent):
        skipped[file] = "Octave's path or parity.toml cannot hold its name"
    return None if file in skipped else source


def _is_test(file: Path, source: Source, root: Path) -> bool:
    """A name is not enough: t_test(x, y) is statistics."""
    if any(map(_TEST_FOLDER.fullmatch, file.relative_to(root).parent.parts)):
        return True
    if is_class(source):
        return "matlab.unittest" in source.code
    returns = source.returns and "functiontests" not in source.words
    return bool(_TEST_NAME.fullmatch(file.stem)) and not returns


def _can_be_checked(file: Path, source: Source, skipped: dict[Path, str]) -> bool:
    if file.parent.name.startswith("@") and not is_class(source):
        skipped[file] = "it is a method, which is checked with its classdef"
    elif not source.is_script and not re.fullmatch(r"[A-Za-z_]\w*", file.stem, re.ASCII):
        skipped[file] = "its name is not a valid function name"
    # A file of comments, such as Contents.m, is not code.
    return file not in skipped and bool(source.code.strip())
