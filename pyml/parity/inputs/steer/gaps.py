"""How far a traced call was from making a test go the way that is wanted.

That wish is a `Need`. It names a *slot*, one outcome of a test, and `slot ^ 1` is the other. A
*residual* is the left side of a comparison minus its right side.
"""

import math
from typing import NamedTuple

from pyml.parity.core.coverage import BranchTrace, Need


class Gap(NamedTuple):
    """How far a call was from meeting a need. The least is the best."""

    unmet: bool
    mismatches: float  # how many elements or characters are still wrong
    distance: float  # the size of the residual
    residual: float


def gap(trace: BranchTrace, need: Need) -> Gap | None:
    """Returns how far a call was from meeting a need; None if it never came to the test."""
    wanted, opposite = trace.visits.get(need.slot), trace.visits.get(need.slot ^ 1)
    if need.how == "boundary" and (wanted or opposite):
        residual = min((visit.residual for visit in (wanted, opposite) if visit), key=abs)
        return Gap(residual != 0, 0, abs(residual), residual)
    if wanted and not (opposite and need.how != "some"):
        return Gap(False, 0, abs(wanted.residual), wanted.residual)
    if not opposite:
        return None
    if need.how == "total" and math.isfinite(opposite.total):
        return Gap(True, 0, opposite.total, opposite.total)
    mismatches = opposite.times if need.how == "every" else opposite.mismatches
    residual = opposite.residual if opposite.residual == opposite.residual else math.inf
    return Gap(True, mismatches, abs(residual), residual)


def meets(trace: BranchTrace, need: Need) -> bool:
    """Returns whether a call came to the need's test, and went the way that is wanted."""
    found = gap(trace, need)
    return found is not None and not found.unmet
