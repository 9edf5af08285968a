"""The noise of each side's own operations, which a nudge of the inputs need not shake."""

import numpy as np

from pyml.parity.compare.closeness import finite, gaps
from pyml.parity.compare.rounding.measure import Baseline
from pyml.parity.compare.rounding.nudges import DOUBLE, SINGLE
from pyml.parity.compare.rounding.observed import CLEARLY, Observed
from pyml.parity.core.values import Array

_LOSSY = SINGLE**0.5  # a relative error at which single precision has lost half its digits
_PILED_UP = 2**12  # ulps: the most that is put down to a loop unseen


def foretold(case: Baseline, error: Array) -> Array:
    """The error of a run in single precision, scaled to the precision of the answer."""
    return np.asarray(finite(error) * (1 if case.nudger.has_single else case.eps / SINGLE))


def of_original(case: Baseline, original: Observed, plain: Array) -> tuple[Array, Array]:
    """Its noise; and steps that may be noise or may be meant, if it cannot run in single.

    Noise grows as precision falls, as in 1 - sigmoid(30). A step to whole cents does not.
    """
    size, error = abs(original.numbers), original.moved("cast")
    scaled = foretold(case, np.maximum(error, original.moved("single") / 4))
    # An answer that no nudge moves is not all noise, though it follows precision as eps(x) does.
    stands = (original.moved("slope", "normwise", "blank", "pi") == 0) & (size != 0)
    scaled = np.where(stands & (CLEARLY * scaled > size), 0, scaled)
    scatter = np.minimum(*(original.roughness("rough", "rough-whole", step=2**k) for k in (7, 30)))
    noise = np.maximum(scaled, scatter)

    casts = [track.numbers for *_, track in original.lines("cast")]
    if case.nudger.eps == SINGLE and casts:  # a run in double shows the very error
        return noise, 0 * noise
    steps, whole = original.roughness("rough"), original.roughness("rough-whole")
    steps = np.maximum(steps, whole * (CLEARLY * whole < size))  # those of a hash are not small
    if not any((gaps(cast, cast.astype(np.complex64)) == 0).all() for cast in casts):
        # Errors that lean one way add up as n, where those that scatter add up as its root.
        return np.maximum(noise, scatter * np.minimum(scatter / case.ulp, CLEARLY)), steps
    loses_digits = (error * DOUBLE / SINGLE > CLEARLY * plain) | (CLEARLY * error > size)
    return np.maximum(noise, np.minimum(steps, error) * loses_digits), 0 * noise


def of_constants(case: Baseline, original: Observed, plain: Array) -> Array:
    """Its error in single precision, where that is clearly more than any nudge shakes loose.

    No nudge draws it again, so an element that was lucky is held to the excess that most show.
    """
    if "rough 7" not in original.tracks:
        return original.most([])
    shaken = np.maximum(plain, original.roughness("rough", step=2**7))
    scaled = foretold(case, original.moved("cast"))
    excess = scaled / shaken * (CLEARLY * scaled < abs(original.numbers))
    excess = np.maximum(excess, case.median_in_leaf(excess))
    return np.asarray(shaken * excess * (excess > CLEARLY))


def unshaken(case: Baseline, original: Observed) -> Array:
    """What a loop may pile up where no probe shakes it, as in adding 0.1 to itself n times.

    A count that moves nothing may stand for that many roundings, of a quarter of an ulp each.
    """
    if "slope whole 0" not in original.tracks:
        return original.most([])
    rows = [np.where(original.moved("slope", "normwise", "blank", "single") == 0, np.inf, 0)]
    for part, count in enumerate(case.nudger.counts):
        track = original.tracks.get(f"slope whole {part}")
        is_idle = track.numbers[0] == track.numbers[1] if track else True
        rows.append(np.full(len(original.numbers), count / 4) * is_idle)
    return np.asarray(np.minimum(original.most(rows), _PILED_UP) * case.ulp)


def of_port(case: Baseline, port: Observed) -> Array:
    """The divisors bring a worst case, and the largest of many draws, down to a usual one."""
    slope = port.slope("slope") * case.eps / case.nudger.eps
    directed = finite(port.moved("directed")) / 4
    return port.most([slope, directed, port.roughness("rough", "rough-whole") / 2])


def of_port_at_any_step(case: Baseline, port: Observed) -> Array:
    """Scatter that lasts however wide the nudge, unlike the wild values beside a guard."""
    lasting = [port.roughness("rough", "rough-whole", step=2**k) for k in (20, 30)]
    return port.most([*lasting, finite(port.moved("cast")) * case.nudger.has_single / CLEARLY])


def absorbed(original: Observed) -> Array:
    """Where a sum has swallowed the whole answer, as in log(1 + exp(-50)), its nearest step."""
    far, cast = original.tracks.get("far 1"), original.tracks.get("far-cast 1")
    if not (far and cast):
        return original.most([])
    moved = finite(abs(far.numbers - original.numbers))
    loses_digits = ((moved > 0) & (gaps(far.numbers, cast.numbers) > moved * _LOSSY)).any(0)
    is_flat = original.moved("slope") + original.roughness("rough") == 0
    return np.where(is_flat & loses_digits, np.where(moved > 0, moved, np.inf).min(axis=0), 0)


@np.errstate(all="ignore")
def unmeasured(case: Baseline, original: Observed, limit: float) -> Array:
    """How large a gap may be noise that no probe could show. It is neither excused nor a bug."""
    largest = case.largest_in_leaf(abs(original.numbers))
    if not original.tracks:  # a recording whose observations do not fit its answer
        return np.full(len(largest), np.inf)
    if all(name == "cast pi" for name, *_ in original.lines("slope", "cast")):
        return np.asarray(largest * case.eps**0.625)
    is_constant = case.largest_in_leaf(original.moved("slope", "normwise", "cast")) == 0
    bounds = [
        is_constant * CLEARLY**2 * case.eps * largest,
        limit * of_original(case, original, case.ulp)[1],
    ]
    return original.most(bounds)


@np.errstate(all="ignore")
def unrecorded(case: Baseline, original: Observed, limit: float) -> Array:
    """What wide lines might have excused, where a recording has none. It stays undecided."""
    size, error = finite(abs(original.numbers)), original.moved("cast")
    if "rough 7" in original.tracks or not original.tracks:
        return 0 * size
    bounds = []
    if original.stand_in and case.nudger.eps == SINGLE and "slope 1" not in original.tracks:
        bounds.append(limit * of_port(case, original.stand_in))  # which hides the port's slopes
    if not any(original.lines("cast")):
        scale = case.largest_in_leaf(size) if "cast 1" in original.tracks else size
        return original.most([*bounds, scale * case.eps**0.5])
    swallowed = finite(original.moved("far")) * limit * case.eps * (size == 0)
    lost = np.minimum(error, size) * (error > size * _LOSSY)
    # A lone run in single precision may have been lucky.
    unlucky = foretold(case, error) * limit * limit * ("slope 2" not in original.tracks)
    return original.most([*bounds, swallowed, lost, unlucky * (case.eps < SINGLE)])
