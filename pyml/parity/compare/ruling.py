"""What the judge says of one trial, which is a case with the outcomes of both sides.

A leaf is one floating-point array of an answer, paired with the other side's.
"""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.closeness import magnitude
from pyml.parity.compare.rounding.rule import ANY_CASE
from pyml.parity.compare.signature import part_of, relative_gap
from pyml.parity.compare.steps import Steps
from pyml.parity.compare.values import Leaf, element_name
from pyml.parity.core.model import Difference, Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array

_FAR_WORSE = 10


class Status(enum.Enum):
    AGREES = enum.auto()
    EMPTY = enum.auto()  # agrees, with no element to compare
    BOTH_RAISED = enum.auto()
    REJECTED = enum.auto()  # the original raised
    NONFINITE = enum.auto()  # agrees, but every number is NaN or Inf
    ILL_CONDITIONED = enum.auto()  # rounding decides most of an output
    UNDECIDED = enum.auto()  # a gap may be noise that could not be measured
    OPAQUE = enum.auto()  # a part of the answer cannot be compared
    SUSPECT = enum.auto()  # not yet probed
    DIFFERS = enum.auto()
    UNANSWERED = enum.auto()  # a known difference, such as an exception, left nothing to compare


class Excused(NamedTuple):
    """The ill-conditioned elements of one array in an answer."""

    path: str
    elements: int
    total: int


@dataclass(slots=True)
class Ruling:
    """The status of one trial, and the evidence for it."""

    trial: Trial
    status: Status
    differences: Sequence[Difference] = ()  # for a suspect, only those of shape or exact values
    leaves: Sequence[Leaf] = ()
    gap: float = 0.0  # the gap that is largest against its allowance
    allowed: float = 0.0
    opaque: str = ""  # what could not be compared
    has_gaps: bool = False  # floating-point gaps that need an explanation
    excused: Sequence[Excused] = ()
    is_noisy: bool = False  # the gaps were explained only after the port was probed too
    limit: float = ANY_CASE  # in units of noise: the one by which it was ruled
    worst: list[Difference] | None = None  # its worst gaps, as cached by `Judge.apparent`
    steps: Steps | None = None  # printed numbers that are off by one in the last digit
    known: Sequence[Difference] = ()  # those that were set aside, being accepted or found before

    @property
    def is_excused(self) -> bool:
        """Whether it is settled that nothing in the trial differs."""
        return self.status not in (Status.SUSPECT, Status.DIFFERS, Status.UNDECIDED)


def worst(
    outputs: Sequence[Output], leaves: Sequence[Leaf], gap: Array, allowed: Array, shown: Array
) -> list[Difference]:
    """Returns a difference for each part that has gaps: the largest of those that are `shown`.

    Where a part has several arrays, it is that of the first, unless a later one is far worse.
    """
    found: dict[str, Difference] = {}
    start = 0
    for leaf in leaves:
        span = slice(start, start := start + len(leaf.original))
        if not shown[span].any():
            continue
        at = int(np.argmax(np.where(shown[span], gap[span], -1)))
        part = part_of(outputs[leaf.output], leaf.path)
        difference = Difference(
            "value",
            leaf.output,
            element_name(leaf.path, leaf.shape, at),
            original=leaf.original[at],
            port=leaf.other[at],
            gap=float(gap[span][at]),
            allowed=float(allowed[span][at]),
            count=int((shown[span] | (gap[span] > allowed[span])).sum()),
            total=len(leaf.original),
            part=part,
            size=magnitude(leaf.original),
        )
        if part not in found or relative_gap(difference) > _FAR_WORSE * relative_gap(found[part]):
            found[part] = difference
    return list(found.values())


def merged(exact: Sequence[Difference], numeric: Sequence[Difference]) -> list[Difference]:
    """Returns the differences in the order of their outputs. An exact one comes before a gap."""
    return sorted((*exact, *numeric), key=lambda difference: difference.output)
