"""Which original stored calls belong to, when several have one name or one has moved."""

import hashlib
import itertools
import logging
import os
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Pair
from pyml.parity.core.target import resolve


class Owner(NamedTuple):
    path: str  # of its file, from the project's folder; empty if that is not known
    digest: str  # of its text


def owner_of(pair: Pair) -> Owner:
    """A pair keeps the file that it names even while that is missing, so no namesake inherits."""
    written = pair.original.strip().partition(">")[0].strip()
    file: Path | None = pair.folder / os.path.expanduser(written)
    if not written.endswith(".m"):
        try:
            file = resolve(pair).file
        except ParityError:  # its check will say what is wrong
            logging.getLogger(__name__).debug("%s has no file", pair.name, exc_info=True)
            file = None
    if file is None:
        return Owner("", "")
    path = os.path.relpath(file.parent.resolve() / file.name, pair.folder.resolve())
    return Owner(Path(path).as_posix(), _digest(file) if file.is_file() else "")


def successors(
    stored: Collection[Owner], paired: Sequence[Owner], home: Path
) -> dict[Owner, Owner]:
    """For each stored owner, the paired original that it is now, if there is one.

    That is the one at its path. Failing that, it is the one that fits it best, if no other fits as
    well. Calls stay with a file that is still in place, unless the paired one is a copy of it.
    """
    by_path = {owner.path: owner for owner in paired}
    found = {old: by_path[old.path] for old in stored if old.path in by_path}
    fits = {
        (old, new): (old.digest == new.digest, _shared_ending(old.path, new.path))
        for old in stored
        for new in paired
        if old not in found and new not in found.values()
        if not (file := home / old.path).is_file() or _digest(file) == new.digest
    }
    while best := [
        (old, new)
        for (old, new), fit in fits.items()
        if sum(other >= fit for (o, n), other in fits.items() if o == old or n == new) == 1
    ]:
        found |= best
        fits = {
            k: fit for k, fit in fits.items() if k[0] not in found and k[1] not in found.values()
        }
    return found


def likeliest(paired: Sequence[Owner], driver: str, count: int, home: Path) -> Owner:
    """The original to which this driver made a call of `count` arguments, stored with no owner.

    It is one that takes so many, then the one whose folder holds the driver, then the first.
    """

    def fit(owner: Owner) -> tuple[bool, bool, int]:
        if not owner.digest:
            return False, False, 0
        names, folder = Source.read(home / owner.path).parameters, PurePosixPath(owner.path).parent
        depth = len(folder.parts) * PurePosixPath(driver).is_relative_to(folder)
        return True, count <= len(names) or "varargin" in names, depth

    return max(paired, key=fit) if len(paired) > 1 else paired[0]


def _digest(file: Path) -> str:
    return hashlib.sha256(Source.read(file).text.encode()).hexdigest()[:16]


def _shared_ending(one: str, other: str) -> int:
    """How many of their last parts the two paths have in common."""
    parts = zip(one.split("/")[::-1], other.split("/")[::-1], strict=False)
    return len(list(itertools.takewhile(lambda both: both[0] == both[1], parts)))
