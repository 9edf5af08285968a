"""What can be told of .m files by reading them: their size, calls and traps, and what they lack."""

import functools
import multiprocessing
import os
import re
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pyml.parity.core import cache
from pyml.parity.core.manifest import text_digest
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.names import FreeName, free_names
from pyml.parity.core.target import is_class

_FEW_FILES = 40  # which are read sooner than other processes start
_BY_NAME = re.compile(r"[A-Za-z]\w*")


class Outline(NamedTuple):
    lines: int  # of code
    free: Mapping[str, FreeName]
    own: frozenset[str]  # those of them that were the project's, and so had no traps
    members: frozenset[str]  # the names that follow a dot and are called
    quoted: frozenset[str]  # the texts that could name a function
    methods: frozenset[str]  # those that it defines, if it is a class
    traps: tuple[str, ...]  # the rows of the guide, in the order in which they are met

    def blockers(self, known: Collection[str]) -> dict[str, int]:
        """Returns the line of each function that it calls and that is not among the `known`.

        Only what has the form of a call counts, since variables may come from a script or a file.
        """
        return {n: use.line for n, use in self.free.items() if use.is_called and n not in known}


def outline(file: Path, own: Collection[str]) -> Outline:
    """Returns a file's outline. `own` are the names of the project's functions."""
    from pyml.parity.guide.survey import read, survey  # late, as a cached outline needs no guide

    parsed = parser.parse_file(read(file), file)
    source, free = Source(parsed.data.decode("utf-8-sig", "replace")), free_names(parsed)
    defined = parser.descendants(parsed.root, "function_definition") if is_class(source) else ()
    return Outline(
        lines=sum(bool(line.strip()) for line in source.code.splitlines()),
        free=free,
        own=frozenset(free).intersection(own),
        members=frozenset(re.findall(r"\.([A-Za-z]\w*)\(", source.code)),
        quoted=frozenset(filter(_BY_NAME.fullmatch, source.strings)),
        methods=frozenset(parser.text(each.child_by_field_name("name")) for each in defined),
        traps=tuple(dict.fromkeys(each.name for each in survey(file, own) if each.is_trap)),
    )


def outlines(sources: Mapping[Path, Source], home: Path, software: str) -> dict[Path, Outline]:
    """Returns the outline of each of a project's files, from the cache if its text is as before.

    `software` changes whenever pyml does.
    """
    file, own = cache.file("outlines", str(home)), frozenset(each.stem for each in sources)
    keys = {each: text_digest(software + source.text) for each, source in sources.items()}
    kept: dict[str, Outline] = cache.read(file, dict) or {}
    kept = {key: each for key, each in kept.items() if each.own == own.intersection(each.free)}
    if new := [each for each in sources if keys[each] not in kept]:
        kept |= dict(zip(map(keys.__getitem__, new), _outlined(new, own), strict=True))
        cache.write(file, {each: kept[each] for each in keys.values()})
    return {each: kept[keys[each]] for each in sources}


def _outlined(files: Sequence[Path], own: frozenset[str]) -> list[Outline]:
    one, cores = functools.partial(outline, own=own), os.cpu_count() or 1
    if len(files) <= _FEW_FILES or cores == 1:
        return list(map(one, files))
    with ProcessPoolExecutor(min(cores, 8), multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(one, files, chunksize=_FEW_FILES // 4))
