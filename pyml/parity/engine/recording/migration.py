"""Format 1 stored how far each number moved. This makes observations that move as far."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyml.parity.compare.rounding import probes
from pyml.parity.compare.rounding.measure import Baseline, Track, Tracks
from pyml.parity.core.values import Array
from pyml.parity.engine.recording.contents import Recording, layout_of

_DEEPEST_FIRST = ("full", "lean", "jumps", "quick")
_DROPPED_BITS = np.uint64(50)  # of a double's 64
_STEPS = (2.0**10, 2.0**11)


def from_format_1(
    recording: Recording, noises: Sequence[Mapping[str, Any]], arrays: Mapping[int, Array]
) -> None:
    """`noises` has the key "noise" of each entry."""
    outputs, _ = recording.compared()
    for entry, by_depth in zip(recording.entries(), noises, strict=True):
        stored = [by_depth[depth] for depth in _DEEPEST_FIRST if depth in by_depth]
        if stored and layout_of(baseline := entry.baseline(outputs)) == entry.layout:
            place, _, measured = stored[0]
            columns = (arrays[place].T.astype(np.uint64) << _DROPPED_BITS).view(float)
            tossed = sorted({output for _, own, _ in stored for output in own})
            with np.errstate(all="ignore"):
                entry.nearby = _tracks(baseline, columns, tossed, measured)


def _tracks(case: Baseline, columns: Array, tossed: list[int], measured: bool) -> Tracks:
    """Its nudges were of about 16 steps, and its limit of 30 times their effect had slack of 16."""
    level, ceiling, calm, toss, _, unseen = columns
    at = case.numbers
    # Around a guard, such as for a constant column, any nudge gave wild values that excuse nothing.
    is_guard = (level > 1e3 * calm) & (level > 1e-6 * abs(case.nudger.numbers).max(initial=1))

    def line(per_step: Array) -> Track:
        return Track(_STEPS, at + np.multiply.outer(_STEPS, per_step), [[], []])

    tracks: Tracks = {
        probes.THRESHOLDS[0].name: Track(
            [1, 0], np.array([at + np.maximum(toss / 4, unseen / 8), at]), [tossed, []]
        ),
        probes.FINEST_SCATTER.name: None,
    }
    if measured:
        per_step = case.nudger.eps / case.eps
        tracks[probes.SLOPE.name] = line(np.where(is_guard, calm, level) / 2 * per_step)
        tracks[probes.NORMWISE.name] = line(np.where(is_guard, calm, ceiling) / 16 * per_step)
        tracks[probes.CAST.name] = Track([0], at.astype(np.complex64)[None], [[]])
    return tracks
