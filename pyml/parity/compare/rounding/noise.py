"""Estimates of the noise that each side's own operations add, for each number of an answer.

Conditioning shows in the slopes. This noise need not, so it is read from a run in the other
precision (a cast), and from the scatter of answers around a smooth curve.
"""

import numpy as np

from pyml.parity.compare.closeness import finite, gaps
from pyml.parity.compare.rounding import probes
from pyml.parity.compare.rounding.measure import Baseline
from pyml.parity.compare.rounding.nudges import DOUBLE, SINGLE
from pyml.parity.compare.rounding.probes import SCATTERS, SLOPES, Purpose
from pyml.parity.compare.rounding.sensitivity import CLEARLY, DIRECTED_EXCESS, Sensitivity
from pyml.parity.core.values import Array

_HALF_OF_SINGLE = SINGLE**0.5  # a relative error at which single precision has lost half its digits
_MOST_ACCUMULATED_ULPS = 2**12  # that are put down to a loop that no probe shows
_DIGITS_SURE_WITHOUT_PROBES = 0.625  # as a share of all: ten of a double's sixteen


def single_precision_error(case: Baseline, error: Array) -> Array:
    """Returns the error that a cast showed, scaled to the precision of the answer."""
    return np.asarray(finite(error) * (1 if case.nudger.has_single else case.eps / SINGLE))


def of_original(case: Baseline, original: Sensitivity, conditioning: Array) -> tuple[Array, Array]:
    """Returns the original's noise, and the size of jumps in its answer that may be noise or meant.

    Noise grows as precision falls, as in 1 - sigmoid(30). A jump that is meant, as to whole cents,
    does not. So a jump is left in doubt only where the original cannot be run in single precision.
    """
    size, error = abs(original.numbers), original.moved(Purpose.CAST)
    nudged_error = original.moved(Purpose.NUDGED_CAST) / probes.NUDGED_CASTS[0].steps[0]
    scaled = single_precision_error(case, np.maximum(error, nudged_error))
    # An answer that no nudge moves is not all noise, though it follows precision as eps(x) does.
    is_unmoved = (original.moved(*SLOPES, Purpose.PI) == 0) & (size != 0)
    scaled = np.where(is_unmoved & (CLEARLY * scaled > size), 0, scaled)
    scatter = np.minimum(*(original.scatter(*SCATTERS, step=2**k) for k in (7, 30)))
    noise = np.maximum(scaled, scatter)

    casts = [track.numbers for *_, track in original.tracks_for(Purpose.CAST)]
    if case.nudger.eps == SINGLE and casts:  # a run in double shows the error itself
        return noise, 0 * noise
    steps = original.scatter(Purpose.SCATTER)
    of_wholes = original.scatter(Purpose.SCATTER_OF_WHOLES)
    # A hash of whole numbers scatters by as much as its value, and that is not noise.
    steps = np.maximum(steps, of_wholes * (CLEARLY * of_wholes < size))
    ran_in_single = any((gaps(cast, cast.astype(np.complex64)) == 0).all() for cast in casts)
    if not ran_in_single:
        # Errors that lean one way add up as n, where those that scatter add up as its root.
        return np.maximum(noise, scatter * np.minimum(scatter / case.ulp, CLEARLY)), steps
    loses_digits = (error * DOUBLE / SINGLE > CLEARLY * conditioning) | (CLEARLY * error > size)
    return np.maximum(noise, np.minimum(steps, error) * loses_digits), 0 * noise


def of_constants(case: Baseline, original: Sensitivity, conditioning: Array) -> Array:
    """Returns the original's error from rounding its constants, as in hilb(6) \\ b.

    That is the error of a cast, where it is clearly more than any nudge of the inputs causes. The
    cast is a single draw, which may be small by luck in some element. So each element is given at
    least the median ratio of that error to the effect of nudges, over its array.
    """
    if not original.has_run(probes.FINEST_SCATTER):
        return original.largest([])
    of_nudges = np.maximum(conditioning, original.scatter(Purpose.SCATTER, step=2**7))
    scaled = single_precision_error(case, original.moved(Purpose.CAST))
    ratio = scaled / of_nudges * (CLEARLY * scaled < abs(original.numbers))
    ratio = np.maximum(ratio, case.median_in_leaf(ratio))
    return np.asarray(of_nudges * ratio * (ratio > CLEARLY))


def accumulated(case: Baseline, original: Sensitivity) -> Array:
    """Returns the error that a loop may build up unseen, as in adding 0.1 to itself n times.

    A whole argument n whose nudge moves nothing may count that many roundings, of a quarter of an
    ulp each. A number that no nudge moves at all is given the most that a loop is allowed.
    """
    if not original.has_run(probes.SLOPES_OF_ONE_WHOLE[0]):
        return original.largest([])
    rows = [np.where(original.moved(*SLOPES, Purpose.NUDGED_CAST) == 0, np.inf, 0)]
    tracks = {probe.part: original.track(probe) for probe in probes.SLOPES_OF_ONE_WHOLE}
    for part, count in enumerate(case.nudger.counts):
        track = tracks.get(part)
        moves_nothing = track.numbers[0] == track.numbers[1] if track else True
        rows.append(np.full(len(original.numbers), count / 4) * moves_nothing)
    return np.asarray(np.minimum(original.largest(rows), _MOST_ACCUMULATED_ULPS) * case.ulp)


def of_port(case: Baseline, port: Sensitivity) -> Array:
    """Returns the port's noise: the largest of its slope, its directed error and its scatter."""
    slope = port.slope(Purpose.SLOPE) * case.eps / case.nudger.eps
    directed = finite(port.moved(Purpose.DIRECTED)) / DIRECTED_EXCESS
    usual_scatter = port.scatter(*SCATTERS) / 2  # it is the largest of many draws
    return port.largest([slope, directed, usual_scatter])


def of_port_at_wide_steps(case: Baseline, port: Sensitivity) -> Array:
    """Returns the port's noise, leaving out what shows only very near the case.

    Beside a guard such as `if std(x) == 0`, answers are wild within a few ulps and nowhere else.
    """
    wide = [port.scatter(*SCATTERS, step=2**k) for k in (20, 30)]
    against_double = finite(port.moved(Purpose.CAST)) * case.nudger.has_single / CLEARLY
    return port.largest([*wide, against_double])


def absorbed(original: Sensitivity) -> Array:
    """Returns how much of each number a sum may have swallowed, as in log(1 + exp(-50)).

    Such an answer is flat near the case, and loses digits at other scales of the inputs. The bound
    is the smallest change that any of those scales makes in it.
    """
    scaled, cast = original.track(probes.SCALED), original.track(probes.SCALED_CAST)
    if not (scaled and cast):
        return original.largest([])
    moved = finite(abs(scaled.numbers - original.numbers))
    error = gaps(scaled.numbers, cast.numbers)
    loses_digits = ((moved > 0) & (error > moved * _HALF_OF_SINGLE)).any(axis=0)
    is_flat = original.moved(Purpose.SLOPE) + original.scatter(Purpose.SCATTER) == 0
    return np.where(is_flat & loses_digits, np.where(moved > 0, moved, np.inf).min(axis=0), 0)


@np.errstate(all="ignore")
def unmeasured(case: Baseline, original: Sensitivity, limit: float) -> Array:
    """Returns how large a gap may be noise that no probe could show, as in a sum with no input.

    Such a gap is neither excused nor called a difference: the case is undecided.
    """
    largest = case.largest_in_leaf(abs(original.numbers))
    if not original.tracks:  # a recording whose tracks do not fit its answer
        return np.full(len(largest), np.inf)
    usable = {name for name, *_ in original.tracks_for(Purpose.SLOPE, Purpose.CAST)}
    if usable <= {probes.CAST_OF_PI.name}:
        return np.asarray(largest * case.eps**_DIGITS_SURE_WITHOUT_PROBES)
    moved = original.moved(Purpose.SLOPE, Purpose.NORMWISE, Purpose.CAST)
    of_constant = (case.largest_in_leaf(moved) == 0) * CLEARLY**2 * case.eps * largest
    _, open_steps = of_original(case, original, case.ulp)
    return original.largest([of_constant, limit * open_steps])


@np.errstate(all="ignore")
def unrecorded(case: Baseline, original: Sensitivity, limit: float) -> Array:
    """Returns how large a gap the wide probes might have excused, where a recording lacks them.

    Such a gap leaves the case undecided.
    """
    size, error = finite(abs(original.numbers)), original.moved(Purpose.CAST)
    if original.has_run(probes.FINEST_SCATTER) or not original.tracks:
        return 0 * size
    bounds = []
    if original.stand_in and case.nudger.eps == SINGLE and not original.has_run(probes.SLOPE):
        # In single precision the port's noise hides the slopes that would be borrowed from it.
        bounds.append(limit * of_port(case, original.stand_in))
    if not any(original.tracks_for(Purpose.CAST)):
        scale = case.largest_in_leaf(size) if original.has_run(probes.CAST) else size
        return original.largest([*bounds, scale * case.eps**0.5])
    swallowed = finite(original.moved(Purpose.SCALED)) * limit * case.eps * (size == 0)
    lost_digits = np.minimum(error, size) * (error > size * _HALF_OF_SINGLE)
    # The error of a single cast may have been small by luck.
    is_single_draw = not original.has_run(probes.SLOPE_FORWARD)
    other_draw = single_precision_error(case, error) * limit * limit * is_single_draw
    return original.largest([*bounds, swallowed, lost_digits, other_draw * (case.eps < SINGLE)])
