"""Where each gap and its allowance fall on a square of logarithmic axes."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

SIDE = 240
_REACH = 20  # decades from the median: one answer near 1e300 would crush the rest into a corner
_MOST_STEPS = 4

Gap = tuple[float, float]  # a gap, and what was allowed


class Plot(NamedTuple):
    dots: list[tuple[int, int]]  # from the top left, none twice
    witness: tuple[int, int] | None
    ticks: list[tuple[int, str]]  # the same on both axes, so the limit is the diagonal
    beyond: int  # gaps that lie outside the axes


def gap_plot(gaps: Sequence[Gap], witness: Gap | None) -> Plot | None:
    """Returns the dots and ticks of the plot; None where no gap is both finite and above zero."""
    cases, marked = _powers(gaps), _powers([witness] if witness else [])
    if not cases and not marked:
        return None
    middle = statistics.median_low(gap for gap, _ in cases or marked)
    near = [case for case in cases if abs(case[0] - middle) <= _REACH]
    powers = [power for case in near + marked for power in case]
    top = math.floor(max(powers)) + 1
    span = top - math.ceil(min(powers)) + 1
    step = math.ceil(span / _MOST_STEPS)
    bottom = top - step * math.ceil(span / step)

    def along(power: float) -> int:
        return round(SIDE * (power - bottom) / (top - bottom))

    def placed(case: Gap) -> tuple[int, int]:
        return along(case[1]), SIDE - along(case[0])

    return Plot(
        dots=sorted(set(map(placed, near))),
        witness=placed(marked[0]) if marked else None,
        ticks=[(along(power), f"1e{power}") for power in range(bottom, top + 1, step)],
        beyond=len(cases) - len(near),
    )


def _powers(gaps: Sequence[Gap]) -> list[Gap]:
    """Returns the decimal logarithms of those gaps and allowances that have them."""
    placeable = (gap for gap in gaps if all(0 < number < math.inf for number in gap))
    return [(math.log10(gap), math.log10(allowed)) for gap, allowed in placeable]
