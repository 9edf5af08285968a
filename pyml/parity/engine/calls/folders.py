"""The order of Octave's path as a driver starts, and how a capture names the user's files."""

import os
from collections.abc import Sequence
from pathlib import Path

from pyml.parity.core.target import Target, home_of


def relative(home: Path, path: Path) -> str:
    """Returns a path as seen from `home`, with forward slashes."""
    return Path(os.path.relpath(path, home)).as_posix()


def ordered(declared: Sequence[Path], targets: Sequence[Target], start: Path) -> tuple[Path, ...]:
    """Returns the folders for the path: the originals' own first, and then in `declared` order.

    A folder that holds an unpaired copy of an original goes behind that original's folder, where
    any order allows it. Private folders come last, as Octave would not have them on its path.
    """
    files = {target.file for target in targets if target.file}
    every = dict.fromkeys([*declared, *(f for target in targets for f in target.folders), start])
    names: dict[Path, set[Path]] = {}
    for file in files:
        names.setdefault(home_of(file), set()).add(file.relative_to(home_of(file)))
    waiting = [folder for folder in every if folder in names]
    hides = {
        folder: {
            home
            for home in waiting
            if any(folder / name not in files and (folder / name).is_file() for name in names[home])
        }
        for folder in waiting
    }
    homes = []
    while waiting:
        homes.append(next((f for f in waiting if hides[f].isdisjoint(waiting)), waiting[0]))
        waiting.remove(homes[-1])
    rest = [folder for folder in every if folder not in names]
    return (*homes, *sorted(rest, key=lambda folder: folder.name == "private"))
