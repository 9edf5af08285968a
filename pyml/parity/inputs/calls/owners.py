"""Deciding which original stored calls belong to, when several have one name or one has moved."""

import hashlib
import itertools
import os
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Pair
from pyml.parity.core.target import resolve


class Owner(NamedTuple):
    """The original that some stored calls were made to."""

    path: str  # of its file, from the project's folder; empty if that is not known
    digest: str  # of its text


def owner_of(pair: Pair) -> Owner:
    """Returns the path and digest of a pair's original.

    It has its path even while the file is missing, so that no other file of that name gets its
    calls.
    """
    written = pair.original.strip().partition(">")[0].strip()
    file: Path | None = pair.folder / os.path.expanduser(written)
    if not written.endswith(".m"):
        try:
            file = resolve(pair).file
        except ParityError:  # its check will say what is wrong
            log_tolerated()
            file = None
    if file is None:
        return Owner("", "")
    path = os.path.relpath(file.parent.resolve() / file.name, pair.folder.resolve())
    return Owner(Path(path).as_posix(), _digest(file) if file.is_file() else "")


def successors(
    stored: Collection[Owner], paired: Sequence[Owner], home: Path
) -> dict[Owner, Owner]:
    """Returns for each stored owner the paired original that it is now, if there is one.

    That is the one at its path. Failing that, it is the one that fits best, by its text and then by
    the end of its path, if no other fits as well. Calls stay with a file that is still in place,
    unless the paired one is a copy of it.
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
    # Match those that are each other's one best fit, until no more can be.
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
    """Returns the original that most likely got a call which was stored with no owner.

    It is one that takes `count` arguments, then the one whose folder holds the driver, then the
    first.
    """

    def fit(owner: Owner) -> tuple[bool, bool, int]:
        """Ranks an owner: does it exist, take the call, and lie close above the driver?"""
        if not owner.digest:
            return False, False, 0
        names, folder = Source.read(home / owner.path).parameters, PurePosixPath(owner.path).parent
        depth = len(folder.parts) * PurePosixPath(driver).is_relative_to(folder)
        return True, count <= len(names) or "varargin" in names, depth

    return max(paired, key=fit) if len(paired) > 1 else paired[0]


def _digest(file: Path) -> str:
    """Returns a short hash of a file's text."""
    return hashlib.sha256(Source.read(file).text.encode()).hexdigest()[:16]


def _shared_ending(one: str, other: str) -> int:
    """Returns how many of their last parts the two paths have in common."""
    parts = zip(one.split("/")[::-1], other.split("/")[::-1], strict=False)
    return len(list(itertools.takewhile(lambda both: both[0] == both[1], parts)))
