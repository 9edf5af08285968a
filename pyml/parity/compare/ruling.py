"""What the judge says of one trial."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyml.parity.compare.rounding.rule import ANY_CASE
from pyml.parity.compare.values import Leaf, element_name
from pyml.parity.core.model import Difference, Trial
from pyml.parity.core.values import Array

if TYPE_CHECKING:
    from pyml.parity.compare.steps import Steps


class Status(enum.Enum):
    AGREES = enum.auto()
    EMPTY = enum.auto()  # agrees, with no element to compare
    BOTH_RAISED = enum.auto()
    REJECTED = enum.auto()
    NONFINITE = enum.auto()
    ILL_CONDITIONED = enum.auto()  # rounding decides most of an output
    UNDECIDED = enum.auto()
    OPAQUE = enum.auto()
    SUSPECT = enum.auto()
    DIFFERS = enum.auto()


class Excused(NamedTuple):
    """The ill-conditioned elements of one array in an answer."""

    path: str
    elements: int
    total: int


@dataclass(slots=True)
class Ruling:
    trial: Trial
    status: Status
    differences: Sequence[Difference] = ()  # for a suspect, only those of shape or exact values
    leaves: Sequence[Leaf] = ()
    gap: float = 0.0  # the one nearest to its allowance
    allowed: float = 0.0
    opaque: str = ""
    has_gaps: bool = False  # floating-point gaps that need an explanation
    excused: Sequence[Excused] = ()
    is_noisy: bool = False  # the first looks at the original alone did not explain them
    limit: float = ANY_CASE  # in units of noise: the one by which it was ruled
    worst: list[Difference] | None = None  # of its gaps, once `apparent` has been asked
    steps: "Steps | None" = None  # in the last digits of what was printed or written


def worst(leaves: Sequence[Leaf], gap: Array, allowed: Array, wrong: Array) -> list[Difference]:
    """For each output, the worst element of the first part of it that is wrong."""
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
    by_output = {difference.output: difference for difference in (*numeric, *exact)}
    return [by_output[output] for output in sorted(by_output)]
