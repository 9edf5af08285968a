"""The files that users commit: a line of kind and format, a checksum, and an xz stream."""

import contextlib
import hashlib
import lzma
import os
import re
from collections.abc import Mapping
from pathlib import Path

from pyml.parity.core.errors import ParityError

SUFFIX = ".pyml"
MAX_BYTES = 256_000_000  # of a file, and of what it expands to
# What reading a damaged file, or decoding what it holds, may raise.
DAMAGE = (
    *(lzma.LZMAError, ValueError, LookupError, TypeError, AttributeError),
    *(OverflowError, RecursionError),
)


def file_name(name: str) -> str:
    """The digest keeps names apart that differ only in case, or in what no file name may hold."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:60] or "pair"
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}{SUFFIX}"


def read(file: Path, kind: str, newest: int) -> tuple[int, bytes]:
    """Its format and its contents."""
    if file.stat().st_size > MAX_BYTES:
        raise ValueError("too large")
    data = file.read_bytes()
    header = re.match(rb"pyml %b (\d{1,9})\n(?:([0-9a-f]{64})\n)?" % kind.encode(), data)
    if header and int(header[1]) > newest:
        raise ParityError(
            f"{file} is in format {int(header[1])}, and this pyml reads up to {newest}. "
            "Upgrade pyml."
        )
    packed = data[header.end() :] if header else b""
    if not header or header[2] != hashlib.sha256(packed).hexdigest().encode():
        raise ValueError("a wrong checksum")
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=MAX_BYTES)
    payload = decompressor.decompress(packed, max_length=MAX_BYTES)
    if not decompressor.eof:
        raise ValueError("too large, or cut short")
    return int(header[1]), payload


def version_of(file: Path, kind: str) -> int:
    """Returns the format that a file's first line names, or 0, without reading the rest."""
    with file.open("rb") as stream:
        header = re.match(rb"pyml %b (\d{1,9})\n" % kind.encode(), stream.readline(100))
    return int(header[1]) if header else 0


def write(file: Path, kind: str, version: int, payload: bytes) -> None:
    write_all(kind, {file: (version, payload)})


def write_all(kind: str, contents: Mapping[Path, tuple[int, bytes]]) -> None:
    """Give each file its format and payload. Until every new file is whole, the old ones stand."""
    drafts: dict[Path, Path] = {}
    try:
        for file, (version, payload) in contents.items():
            if len(payload) > MAX_BYTES:
                raise ParityError(f"{file} would be over the limit of {MAX_BYTES:,} bytes")
            if not _holds(file, kind, version, payload):
                drafts[file] = file.with_name(f".{file.name}.{os.getpid()}")
                _write(drafts[file], kind, version, payload)
        for file, draft in drafts.items():
            draft.replace(file)
    except OSError as problem:
        raise ParityError(f"{file} cannot be written: {problem.strerror}") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _holds(file: Path, kind: str, version: int, payload: bytes) -> bool:
    """Bytes are not compared, as another version of xz may pack the same contents otherwise."""
    with contextlib.suppress(OSError, ParityError, *DAMAGE):
        return read(file, kind, version) == (version, payload)
    return False


def _write(file: Path, kind: str, version: int, payload: bytes) -> None:
    packed = lzma.compress(payload)
    header = f"pyml {kind} {version}\n{hashlib.sha256(packed).hexdigest()}\n"
    file.parent.mkdir(exist_ok=True)
    with file.open("wb") as stream:
        stream.writelines([header.encode(), packed])
        stream.flush()
        os.fsync(stream.fileno())
