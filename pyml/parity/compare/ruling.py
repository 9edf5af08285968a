"""What the judge says of one trial, which is a case with the outcomes of both sides.

A leaf is one floating-point array of an answer, paired with the other side's.
"""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.rounding.rule import ANY_CASE
from pyml.parity.compare.steps import Steps
from pyml.parity.compare.values import Leaf, element_name
from pyml.parity.core.model import Difference, Trial
from pyml.parity.core.values import Array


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


def worst(leaves: Sequence[Leaf], gap: Array, allowed: Array, wrong: Array) -> list[Difference]:
    """Returns a difference for each wrong output: the largest gap in its first wrong leaf."""
    found: dict[int, Difference] = {}
    start = 0
    for leaf in leaves:
        span = slice(start, start := start + len(leaf.original))
        if leaf.output in found or not wrong[span].any():
            continue
        at = int(np.argmax(np.where(wrong[span], gap[span], -1)))
        found[leaf.output] = Difference(
            "value",
            leaf.output,
            element_name(leaf.path, leaf.shape, at),
            original=leaf.original[at],
            port=leaf.other[at],
            gap=float(gap[span][at]),
            allowed=float(allowed[span][at]),
            count=int(wrong[span].sum()),
            total=len(leaf.original),
        )
    return list(found.values())


def merged(exact: Sequence[Difference], numeric: Sequence[Difference]) -> list[Difference]:
    """Returns one difference for each output, in order. An exact one comes before a gap."""
    by_output = {difference.output: difference for difference in (*numeric, *exact)}
    return [by_output[output] for output in sorted(by_output)]
