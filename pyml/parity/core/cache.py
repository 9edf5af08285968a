"""Files in the user's cache. A check works without them, so no fault in writing one is raised."""

import contextlib
import math
import pickle
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from pyml.parity.core.errors import tolerated
from pyml.parity.core.manifest import text_digest

T = TypeVar("T")


def file(kind: str, key: str) -> Path:
    return platformdirs.user_cache_path("pyml", appauthor=False) / kind / text_digest(key)[:32]


def read(source: Path, build: Callable[[Any], T]) -> T | None:
    """Returns what `build` makes of a file's content; None if the file is missing or damaged."""
    with tolerated(Exception), contextlib.suppress(FileNotFoundError), source.open("rb") as opened:
        return build(pickle.load(opened))  # either may raise anything
    return None


def write(target: Path, content: object) -> None:
    """Pickles into a new file and then renames it, so that no reader meets half of one."""
    with tolerated(OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as new:
            pickle.dump(content, new)
        Path(new.name).replace(target)


def prune(folder: Path, most: float = math.inf, most_bytes: float = math.inf) -> None:
    """Removes all but the files and folders in it that were changed last and fit these limits."""
    with tolerated(OSError):  # another check may be removing the same ones
        states = {entry: entry.stat() for entry in folder.iterdir()}
        total = 0
        for count, entry in enumerate(sorted(states, key=lambda e: -states[e].st_mtime), 1):
            total += states[entry].st_size
            if count <= most and total <= most_bytes:
                continue
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
