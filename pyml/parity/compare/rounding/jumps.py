"""Jumps in the answer that the order of operations may take either way.

Those are the jumps that a long number such as sqrt(2) puts a case on, that come and go under tiny
nudges, or that several inexact numbers decide, as in 0.1 + 0.2 + 0.3 > 0.6. A tie, a half, or 0.3
against a threshold is the code's own, and is compared.
"""

import numpy as np

from pyml.parity.compare.closeness import gaps
from pyml.parity.compare.rounding.measure import Baseline
from pyml.parity.compare.rounding.probes import HALVES, Purpose
from pyml.parity.compare.rounding.sensitivity import CLEARLY, Sensitivity
from pyml.parity.core.values import Array

_COMPLEMENTS = [(a.name, b.name) for a, b in zip(HALVES[::2], HALVES[1::2], strict=True)]
_GROWTH_AT_A_POLE = 1.01  # from a probe's far point to its near one, both tiny steps away
_NEARLY_OVERFLOWING = 1e300


def outputs_that_jump(original: Sensitivity, port: Sensitivity) -> set[int]:
    """Returns the numbers of the outputs whose shape, text or exact values rounding decides."""

    def altered(side: Sensitivity, purpose: Purpose) -> set[int]:
        return set[int]().union(*side.altered(purpose).values())

    found = altered(original, Purpose.THRESHOLD) | altered(original, Purpose.INTERMITTENT)
    halves = original.altered(Purpose.HALF_OF_INPUTS)
    for one, other in _COMPLEMENTS:
        found |= halves.get(one, set()) & halves.get(other, set())
    on_both = altered(original, Purpose.INTERMITTENT_ANY) & altered(port, Purpose.INTERMITTENT)
    return found | on_both


def size_of_jump(case: Baseline, original: Sensitivity, port: Sensitivity) -> Array:
    """Returns, for each floating-point number, the largest jump in it that rounding decides."""
    rows = [original.moved(Purpose.THRESHOLD), original.intermittent_jump(Purpose.INTERMITTENT)]
    # The original may be exact by luck, on a tie that the port's arithmetic cannot keep.
    of_port = np.maximum(port.intermittent_jump(Purpose.INTERMITTENT), port.moved(Purpose.DIRECTED))
    rows.append(np.minimum(original.intermittent_jump(Purpose.INTERMITTENT_ANY), of_port))
    # If either half of the inputs can cause the jump, it is decided by more than one number.
    halves = {
        name: gaps(at, track.numbers).max(axis=0)
        for name, at, track in original.tracks_for(Purpose.HALF_OF_INPUTS)
    }
    rows += [np.minimum(halves.get(one, 0), halves.get(other, 0)) for one, other in _COMPLEMENTS]
    # Where an eigenvalue repeats, vectors that are declared `up to sign` may also rotate.
    is_basis = case.each([case.outputs[leaf.output].signless for leaf in case.leaves])
    if is_basis.any():
        for inner, outer, step in original.secants(Purpose.NORMWISE, Purpose.ZERO_ARRAYS):
            rows.append(is_basis * case.largest_in_leaf(step * inner * (inner > CLEARLY * outer)))
    return original.largest(rows)


def at_a_pole(original: Sensitivity, port: Sensitivity) -> Array:
    """Returns which numbers are at a pole, where one side has Inf or NaN and the other may not.

    The original must grow steeply toward the case, and both answers must be larger than any that
    it gives nearby. An example is Inf against 1.6e16 for the tangent of 90 degrees.
    """
    smaller = np.fmin(abs(original.numbers), abs(port.numbers))
    rows = []
    for *_, track in original.tracks_for(Purpose.SLOPE, Purpose.PI):
        near, far = abs(track.numbers)
        rows.append((near > _GROWTH_AT_A_POLE * far) & (smaller >= near))
    # A number that is about to overflow moves with its inputs. A stand-in for Inf does not.
    moves = original.slope(Purpose.SLOPE) + port.slope(Purpose.SLOPE) > 0
    overflows = np.isfinite(smaller) & (smaller > _NEARLY_OVERFLOWING) & moves
    are_finite = np.isfinite(original.numbers) & np.isfinite(port.numbers)
    return np.asarray(((original.largest(rows) > 0) | overflows) & ~are_finite)
