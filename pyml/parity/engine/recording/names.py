"""Names for the user's files that hold no path of the machine, and mean the same in a checkout."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from pyml.parity.core.model import Pair
from pyml.parity.core.target import Target

_ANCHORED = re.compile(r"(<[^>]+>|~)(?:/|$)(.*)")


class Names:
    """A file is named from the project's folder, or from a place that the pair itself names."""

    def __init__(self, pair: Pair, target: Target) -> None:
        self.home = pair.folder.resolve()
        sources = [target.source, target.extra, *target.files.values()]
        self.strings = sorted({text for source in sources for text in source.strings})
        written = [*self.strings, pair.original, *pair.path, str(pair.examples)[:4096]]
        places = {f"<${text}>": os.environ[text] for text in self.strings if text in os.environ}
        for text in filter(os.path.isabs, written):  # it is in the user's own files already
            label = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
            places |= {f"<{label}>": text, f"<{label} folder>": os.path.dirname(text)}  # noqa: PTH120
        self._anchors = {
            label: path
            for label, text in (places | {"~": "~"}).items()
            if text.isprintable() and (path := plain(os.path.expanduser(text))).is_absolute()
            if path != path.parent
        }

    def of(self, file: Path) -> str | None:
        """Returns a file's portable name; None for one that only a path of this machine would lead
        to.
        """
        if file.is_relative_to(self.home):
            return file.relative_to(self.home).as_posix()
        holding = [(p, label) for label, p in self._anchors.items() if file.is_relative_to(p)]
        near = next((p for p in self.home.parents[:-1] if file.is_relative_to(p)), None)
        # A neighbour of the project moves with it, unless it is reached from a nearer place.
        if near and all(
            len(near.parts) > len(path.parts) - (label == "~") for path, label in holding
        ):
            return Path(os.path.relpath(file, self.home)).as_posix()
        if not holding:
            return None
        path, label = max(holding)
        return f"{label}/{file.relative_to(path).as_posix()}".removesuffix("/.")

    def file(self, name: str) -> Path | None:
        """Returns the path on this machine that a portable name stands for; None if its anchor is
        unknown.
        """
        if not (found := _ANCHORED.fullmatch(name)):
            return plain(self.home / name)
        anchor = self._anchors.get(found[1])
        return anchor and anchor / found[2]

    def scrubbed(self, text: str, private: Iterable[tuple[Path, str]]) -> str:
        """Returns a message without the machine's paths.

        `private` are more of them, with their names.
        """
        places = [*private, (self.home, "."), *((p, label) for label, p in self._anchors.items())]
        for path, name in places:
            for spelt in (str(path), path.as_posix()):
                text = re.sub(rf"(?<![\w.]){re.escape(spelt)}(?![\w-])", name, text)
        return text


def plain(path: Path | str) -> Path:
    return Path(os.path.normpath(path))
