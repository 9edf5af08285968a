"""How far a traced call was from meeting a need."""

import math
from typing import NamedTuple

from pyml.parity.core.coverage import BranchTrace, Need


class Gap(NamedTuple):
    """How far a call was from meeting a need. The least is the best."""

    unmet: bool
    mismatches: float
    distance: float
    residual: float


def gap(trace: BranchTrace, need: Need) -> Gap | None:
    """None if the call never came to the test."""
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
    found = gap(trace, need)
    return found is not None and not found.unmet
