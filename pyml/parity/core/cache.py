"""Files in the user's cache. A check works without them, so no fault in writing one is raised."""

import itertools
import math
import pickle
import shutil
import tempfile
from pathlib import Path

import platformdirs

from pyml.parity.core.errors import tolerated
from pyml.parity.core.manifest import text_digest


def file(kind: str, key: str) -> Path:
    return platformdirs.user_cache_path("pyml", appauthor=False) / kind / text_digest(key)[:32]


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
        entries = sorted(folder.iterdir(), key=lambda each: -each.stat().st_mtime)
        totals = itertools.accumulate([each.stat().st_size for each in entries])
        for count, (old, total) in enumerate(zip(entries, totals, strict=True), 1):
            if count > most or total > most_bytes:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
