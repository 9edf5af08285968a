"""Pairs the files that two sides wrote by name, and decodes them so that content is compared.

A part is a label, the original's value and the other side's.
"""

import gzip
import io
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from pyml.parity.compare.printed import Part, text_parts
from pyml.parity.core.errors import log_tolerated
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array, Opaque, Value, cell

Files = dict[str, Array | str]  # the bytes of each, or a word that says it was deleted

_IMAGES = (".png", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".jpg", ".jpeg")
_FREE_FORM = (".json", ".xml", ".html")  # text whose line breaks and separators do not count
_NOT_TEXT = re.compile(rb"[\0-\x08\x0e-\x1f]")


def file_parts(output: Output, original: Files, other: Files) -> Iterator[Part]:
    """Yields the lists of file names and, if those are equal, the content of each file."""
    listed = _listing(original), _listing(other)
    if original or other:
        yield "the list of files written", *listed
    for name, content in original.items():
        if listed[0] == listed[1] and not isinstance(content, str):
            yield from _content_parts(
                name, output, content.tobytes(), np.asarray(other[name]).tobytes()
            )


def _listing(files: Files) -> str:
    """Returns the sorted names of the files as one text, with those that were deleted marked."""
    names = (f"{name} ({file})" if isinstance(file, str) else name for name, file in files.items())
    return ", ".join(sorted(names)) or "none"


def _content_parts(name: str, output: Output, original: bytes, other: bytes) -> Iterator[Part]:
    """Yields the parts of one file, read as what it is: variables, pixels, sound, text or bytes."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".gz" and (plain := _decoded(gzip.decompress, original, other)):
        yield from _content_parts(name[:-3], output, *plain)
    elif original.startswith(b"MATLAB 5.0") and (saved := _decoded(_variables, original, other)):
        yield name, saved[0], _with_vectors(saved[1])
    elif suffix in _IMAGES and (pixels := _decoded(_pixels, original, other)):
        is_lossy = suffix.startswith(".jp") and pixels[0].shape == pixels[1].shape
        if is_lossy and not np.array_equal(*pixels):  # no two encoders lose the same
            yield name, Opaque("JPEG file from another encoder"), pixels[1]
        else:
            yield name, pixels[0], pixels[1]
    elif suffix == ".wav" and (sounds := _decoded(_sound, original, other)):
        yield name, sounds[0], sounds[1]
    elif suffix not in (".bin", ".raw") and not _NOT_TEXT.search(original + other):
        yield from text_parts(name, output, _text(original), _text(other), suffix not in _FREE_FORM)
    elif len(original) == len(other) and _are_doubles(original):
        yield f"{name} as doubles", np.frombuffer(original, "<f8"), np.frombuffer(other, "<f8")
    else:
        yield f"{name}, byte ", np.frombuffer(original, "u1"), np.frombuffer(other, "u1")


def _decoded(decode: Callable[[bytes], Any], *contents: bytes) -> list[Any]:
    """Returns each content decoded, or nothing if any is not what its name says."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(map(decode, contents))
    except Exception:  # decoders raise all kinds
        log_tolerated()
        return []


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "backslashreplace")


def _are_doubles(data: bytes) -> bool:
    """Returns whether raw bytes look like doubles, which may then differ by rounding.

    Other data seldom reads as doubles that are all of an everyday size.
    """
    size = abs(np.frombuffer(data[: len(data) // 8 * 8], "<f8"))
    is_everyday = (size == 0) | ((size > 1e-30) & (size < 1e30))
    return len(data) % 8 == 0 and bool(is_everyday.all())


def _variables(data: bytes) -> dict[str, Value]:
    """Returns the variables of a MAT-file, by name."""
    from scipy.io import loadmat

    # Asked for MATLAB's classes, SciPy drops imaginary parts.
    file: Any = io.BytesIO(data)
    typed, stored = (loadmat(file, mat_dtype=flag) for flag in (True, False))
    return {name: _from_mat(typed[name], stored[name]) for name in typed if name[:2] != "__"}


def _from_mat(typed: Any, stored: Any) -> Value:
    """Returns one variable as an Octave value, from SciPy's readings with and without classes."""
    if not isinstance(typed, np.ndarray):
        return stored.tocsc()
    if typed.dtype.kind == "U":
        return "\n".join(typed.flat)
    if typed.dtype.kind not in "OV":
        return stored if stored.dtype.kind == "c" else typed
    fields = typed.dtype.names
    items = [
        {name: _from_mat(a[name], b[name]) for name in fields} if fields else _from_mat(a, b)
        for a, b in zip(typed.ravel("F"), stored.ravel("F"), strict=True)
    ]
    return items[0] if fields and len(items) == 1 else cell(items, typed.shape)


def _with_vectors(value: Any) -> Any:
    """Returns the value with each row made 1-D, so that it matches a column too.

    SciPy saves a 1-D array as a row, so a row in the port's file may have been either.
    """
    if isinstance(value, dict):
        return {name: _with_vectors(item) for name, item in value.items()}
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype == object:
        value = cell(list(map(_with_vectors, value.ravel("F"))), value.shape)
    return value[0] if value.ndim == 2 and len(value) == 1 else value


def _pixels(data: bytes) -> Array:
    """Returns an image as it looks, whatever palette or channels the file stores it in.

    Octave picks the fewest bits and channels that hold an image, and Python's libraries do not.
    """
    from PIL import Image, ImageSequence

    frames = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
    colours = [np.asarray(f if f.mode[0] in "IF" else f.convert("RGBA")) for f in frames]
    pixels = np.stack(list(map(np.atleast_3d, colours)), axis=-1)
    if pixels.shape[2] == 4 and (pixels[:, :, 3] == 255).all():
        is_grey = (pixels[:, :, :3] == pixels[:, :, :1]).all()
        pixels = pixels[:, :, : 1 if is_grey else 3]
    while pixels.ndim > 2 and pixels.shape[-1] == 1:
        pixels = pixels[..., 0]
    return pixels


def _sound(data: bytes) -> dict[str, Value]:
    """Returns the rate and the samples of a WAV file, as a struct."""
    from scipy.io import wavfile

    rate, samples = wavfile.read(io.BytesIO(data))
    return {"rate": np.full((1, 1), float(rate)), "samples": samples.reshape(len(samples), -1)}
