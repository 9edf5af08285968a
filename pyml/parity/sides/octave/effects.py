"""What the original prints and writes, as outputs."""

import os
import pickle
import tempfile
from pathlib import Path
from typing import Any

from pyml.parity.core.values import Value
from pyml.parity.sides.folder import WorkFolder
from pyml.parity.sides.side import OctaveChannel
from pyml.parity.sides.written import written_files


class OctavePrinted(OctaveChannel):
    name, careful = "printed", True

    def read(self, raw: Value) -> str:
        return raw if isinstance(raw, str) else ""


class OctaveWork(OctaveChannel):
    """How many operations a call ran."""

    name = "work"

    def read(self, raw: Value) -> float:
        return float(raw.item())


class OctaveClock(OctaveChannel):
    """The seconds that a call took, by Octave's own clock."""

    name, careful, is_reusable = "clock", True, False

    def read(self, raw: Value) -> float:
        return float(raw.item())


class OctaveFiles(OctaveChannel):
    """After each call Octave has `set_aside` run, before the next call's start undoes the files."""

    name, careful, is_reusable = "files", True, False

    def read(self, raw: Value) -> Any:
        data = Path(raw).read_bytes()
        Path(raw).unlink()
        return pickle.loads(data)


def set_aside(folder: WorkFolder) -> str:
    descriptor, name = tempfile.mkstemp(dir=folder.root)
    with os.fdopen(descriptor, "wb") as file:
        pickle.dump(written_files(folder), file)
    return name
