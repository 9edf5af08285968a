"""Probes the original near the stored cases, for the sake of ports that are yet to be written.

A replay reads from the port what belongs to the problem: its slopes and its jumps. Only the
original can tell where it has no jump, and the noise of its own operations, which one run in
single precision shows. The relative error of that run is a case's loss.
"""

from collections.abc import Sequence

import numpy as np

from pyml.parity.compare.judge import Observer
from pyml.parity.compare.rounding.measure import Baseline, Tracks
from pyml.parity.compare.rounding.nudges import SINGLE
from pyml.parity.compare.rounding.probes import (
    CAST,
    CAST_OF_PI,
    CAST_OF_WHOLES,
    JUMPS,
    NORMWISE,
    NUDGED_CASTS,
    SCALED,
    SCALED_CAST,
    SCATTER,
    SCATTER_STAGE,
    SLOPE,
    SLOPE_BACK,
    SLOPE_FORWARD,
    SLOPE_OF_PI,
    STAGES,
    NoiseProbe,
    Purpose,
)
from pyml.parity.compare.rounding.sensitivity import CLEARLY, Sensitivity
from pyml.parity.core.effort import Effort
from pyml.parity.core.spec import Output
from pyml.parity.engine.recording.contents import RecordedCase, layout_of

EVERY_PROBE = [probe for stage in STAGES for probe in stage]
_NARROW = [probe for stage in STAGES[:SCATTER_STAGE] for probe in stage]
_WIDE = [*SCATTER, SCALED, SCALED_CAST]
_FEW = [SLOPE, NORMWISE, *NUDGED_CASTS]
_NO_JUMP: Tracks = {probe.name: None for probe in EVERY_PROBE if probe.purpose in JUMPS}
_FIRST_CASES = 48  # that get the narrow probes, whatever their loss
_LOSSIEST_CASES = 24  # that get the wide probes too
_NOISY = CLEARLY * SINGLE  # a loss that a few roundings do not reach
_LOSSY = 2.0**-10  # a loss past which the run in single precision may have lost all digits
# The budget of each group of cases: operations of the original, and numbers stored.
_MOST_WORK, _MOST_NUMBERS = 10_000_000, 40_000

_Stored = tuple[RecordedCase, Baseline]


class NoiseRecorder:
    """Stores the original's tracks, which are its answers along probes, in a recording's cases.

    It is also the judge's observer while recording, so that all that a live check saw is kept.
    """

    def __init__(self, observe: Observer, outputs: tuple[Output, ...]) -> None:
        self._observe, self._outputs = observe, outputs
        self.seen: dict[int, tuple[Baseline, Tracks]] = {}

    def __call__(
        self, baselines: Sequence[Baseline], probes: Sequence[NoiseProbe]
    ) -> Sequence[Tracks]:
        """Returns the original's tracks for the judge, and keeps them in `seen`."""
        observed = self._observe(baselines, probes)
        for baseline, tracks in zip(baselines, observed, strict=True):
            self.seen.setdefault(baseline.case.key, (baseline, {}))[1].update(tracks)
        return observed

    def look(self, entries: Sequence[RecordedCase], effort: Effort) -> None:
        """Stores tracks in these cases as far as the budget goes, most where the loss is worst."""
        answered = [entry for entry in entries if not entry.outcome.error]
        numeric = self._with_floats(answered)
        first = _affordable(numeric[:_FIRST_CASES], _NARROW, effort)
        self.record_along(first, _NARROW)
        losses = self._losses(numeric, with_pi=any(_is_sensitive_to_pi(*each) for each in first))
        ranked = [(numeric[k], losses[k]) for k in np.argsort(losses, kind="stable")[::-1]]
        # Single precision has no room for steps so wide that the port could supply the slopes.
        noisy = [each for each, loss in ranked if loss > _NOISY or each[1].nudger.eps == SINGLE]
        lossy = [each for each, loss in ranked if loss > _LOSSY]
        for cases, probes in (noisy, _FEW), (lossy[:_LOSSIEST_CASES], _NARROW + _WIDE):
            self.record_along(_affordable(cases, probes, effort), probes)
        # A port that loses no digits needs the wide probes at every lossy case, so the rest get
        # them only if all can.
        rest, probes = lossy[_LOSSIEST_CASES:], _FEW + _WIDE
        if len(_affordable(rest, probes, effort, 2 * _MOST_NUMBERS)) == len(rest):
            self.record_along(rest, probes)
        self._rule_out_jumps(answered[: effort.affordable(_MOST_WORK / 4)])

    def _rule_out_jumps(self, entries: Sequence[RecordedCase]) -> None:
        """Marks the probes that look for jumps as showing none, where the original is smooth.

        A case that sits on a jump crosses it under a nudge or under the opposite one.
        """
        baselines = [entry.baseline(self._outputs) for entry in entries]
        observed = self._observe(baselines, [SLOPE_FORWARD, SLOPE_BACK])
        for entry, baseline, tracks in zip(entries, baselines, observed, strict=True):
            if _is_smooth(baseline, tracks):
                entry.nearby, entry.layout = _NO_JUMP | entry.nearby, layout_of(baseline)

    def _with_floats(self, entries: Sequence[RecordedCase]) -> list[_Stored]:
        """Returns the cases whose answers hold floating-point numbers. All get their `layout`."""
        cases = [(entry, entry.baseline(self._outputs)) for entry in entries]
        for entry, baseline in cases:
            entry.layout = layout_of(baseline)
        return [(entry, baseline) for entry, baseline in cases if baseline.leaves]

    def _losses(self, cases: Sequence[_Stored], with_pi: bool) -> list[float]:
        """Runs each case in the other precision, stores that, and returns its loss."""
        self.record_along(cases, [CAST, SLOPE_OF_PI, CAST_OF_PI] if with_pi else [CAST])
        uncast = [(entry, baseline) for entry, baseline in cases if not entry.nearby[CAST.name]]
        self.record_along(uncast, [CAST_OF_WHOLES])
        return [_loss(*case) for case in cases]

    def record_along(self, cases: Sequence[_Stored], probes: Sequence[NoiseProbe]) -> None:
        """Runs these probes on each case that lacks any of them, and stores the tracks there."""
        lacking = [
            (entry, baseline)
            for entry, baseline in cases
            if any(probe.name not in entry.nearby for probe in probes)
        ]
        observed = self._observe([baseline for _, baseline in lacking], probes)
        for (entry, _), tracks in zip(lacking, observed, strict=True):
            entry.nearby |= tracks


def _affordable(
    cases: Sequence[_Stored],
    probes: Sequence[NoiseProbe],
    effort: Effort,
    most_numbers: int = _MOST_NUMBERS,
) -> Sequence[_Stored]:
    """Returns as many of the first cases as can be probed and stored within the budget."""
    points = sum(len(probe.steps) for probe in probes)
    numbers = np.cumsum([points * len(baseline.numbers) for _, baseline in cases])
    storable = int((numbers <= most_numbers).sum())
    return cases[: int(min(storable, effort.affordable(_MOST_WORK / points)))]


@np.errstate(all="ignore")
def _is_smooth(baseline: Baseline, tracks: Tracks) -> bool:
    """Returns whether the answer has no jump of any kind along these tracks."""
    for track in tracks.values():
        if not track or any(track.altered):
            return False
        if (np.isfinite(track.numbers) != np.isfinite(baseline.numbers)).any():
            return False
    secants = Sensitivity(baseline.numbers, tracks).secants(Purpose.SLOPE)
    return all((inner <= CLEARLY * outer + baseline.ulp).all() for inner, outer, _ in secants)


@np.errstate(all="ignore")
def _is_sensitive_to_pi(entry: RecordedCase, baseline: Baseline) -> bool:
    """Returns whether the rounding of pi moves the answer clearly more than that of the inputs."""
    seen = Sensitivity(baseline.numbers, entry.nearby)
    of_inputs = np.maximum(seen.slope(Purpose.SLOPE), baseline.ulp)
    return bool((seen.slope(Purpose.PI) > CLEARLY * of_inputs).any())


@np.errstate(all="ignore")
def _loss(entry: RecordedCase, baseline: Baseline) -> float:
    """Returns the largest relative error of a run in single precision, or 1 if there was none."""
    seen = Sensitivity(baseline.numbers, entry.nearby)
    if not any(seen.tracks_for(Purpose.CAST)):
        return 1.0
    return float(np.nan_to_num(seen.moved(Purpose.CAST) / abs(baseline.numbers)).max())
