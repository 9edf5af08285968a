"""The file into which Octave writes what a driver does, entry by entry. See `pyml_calls.m`."""

import contextlib
import secrets
from pathlib import Path
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.core.values import wire

_WHOLE = b"."  # the first byte, until Octave fails to write an entry


class CallLog:
    """It lies in Octave's scratch folder, and is held open so that it outlives a killed Octave."""

    def __init__(self, scratch: Path) -> None:
        self.file = scratch / "calls"
        self.separator = secrets.token_hex(16)
        self.file.write_bytes(_WHOLE)
        self._stream = self.file.open("rb", buffering=0)

    def entries(self) -> list[dict[str, Any]]:
        """All that were finished. Octave may have been killed within the last."""
        if self._stream.read(1) != _WHOLE:
            raise ParityError(
                f"a call could not be written in {self.file.parent.parent}, as the disk is full or "
                "the file too large. None of this driver's calls was stored. Make room, or set "
                "TMPDIR to another folder."
            )
        *finished, _ = self._stream.read().split(self.separator.encode())
        return list(map(wire.decode, finished))

    def close(self) -> None:
        self._stream.close()
        self.file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # only on Windows did the open file keep an empty folder
            self.file.parent.rmdir()
