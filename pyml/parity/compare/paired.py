"""The result of walking the original's answer and another beside it.

Floating-point numbers are only paired up, since the judge must weigh their gaps. Everything else is
compared on the spot. A path names a part of an output as Octave would, such as `r.cost(2)`.
"""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.printed import Texts
from pyml.parity.compare.signature import part_of
from pyml.parity.core.model import Difference
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array
from pyml.parity.core.values.literals import brief


class Leaf(NamedTuple):
    """One floating-point array of both sides, flat and in the same order."""

    output: int
    path: str
    shape: tuple[int, ...]
    original: Array
    other: Array


class PairedValues:
    """What a walk over all the outputs of one case has found."""

    __slots__ = ("differences", "exact", "leaves", "opaque", "printed")

    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        self.differences: list[Difference] = []  # each part's first of type, shape or exact value
        self.printed: list[Texts] = []
        self.opaque = ""  # says what could not be compared, if anything
        self.exact = 0  # elements compared exactly


class OutputNotes(NamedTuple):
    """Writes what is found in one output into the result for the whole case."""

    found: PairedValues
    number: int  # the output's place
    output: Output
    ported: bool  # the other value is the port's, and not Octave's own on a nearby input

    def differ(self, kind: Any, where: str, detail: str = "", *rest: Any, **more: Any) -> None:
        """Notes a `Difference` with these fields, unless its part has one of that kind already."""
        part = part_of(self.output, where)
        if not any((d.part, d.kind) == (part, kind) for d in self.found.differences):
            difference = Difference(kind, self.number, where, detail, *rest, **more)
            self.found.differences.append(dataclasses.replace(difference, part=part))

    def wrong_type(self, path: str, expected: str, other: Any) -> None:
        self.differ("type", path, f"Octave gives {expected}, Python {_described(other)}")

    def wrong_shape(self, path: str, shape: tuple[int, ...], other: tuple[int, ...]) -> None:
        detail = f"Octave gives size {'x'.join(map(str, shape))}, Python shape {other}"
        self.differ("shape", path, detail, shape, other)

    def cannot_compare(self, why: str) -> None:
        """Notes why a part could not be compared, unless an earlier part has such a note."""
        self.found.opaque = self.found.opaque or why


def _described(value: Any) -> str:
    """Returns a simple value as Python writes it, and the type of any other."""
    if value is None or isinstance(value, str | int | float):
        return brief(value, 2, python=True)
    dtype = f" of {value.dtype}" if isinstance(value, np.ndarray) else ""
    return f"a {type(value).__name__}{dtype}"
