"""Observe the original near the stored cases, for the sake of ports that are yet to be written.

A replay reads from the port what belongs to the problem: its slopes and its jumps. Only the
original can tell where it has no jump, and the noise of its own operations, which one run in
single precision shows.
"""

from collections.abc import Sequence

import numpy as np

from pyml.parity.compare.judge import Observer
from pyml.parity.compare.rounding.measure import LOOKS, NARROW, Baseline, Tracks, use_of
from pyml.parity.compare.rounding.nudges import SINGLE, Line
from pyml.parity.compare.rounding.observed import CLEARLY, JUMPS, Observed
from pyml.parity.core.effort import Effort
from pyml.parity.core.spec import Output
from pyml.parity.core.values import key_of
from pyml.parity.engine.recording.contents import RecordedCase, layout_of

EVERY_LINE = [line for look in LOOKS for line in look]
_NARROW = [line for look in LOOKS[:NARROW] for line in look]
_WIDE = [line for line in EVERY_LINE if use_of(line.name) in ("rough", "far", "far-cast")]
_FEW = [n for n in _NARROW if n.name in ("slope 1", "normwise 1") or use_of(n.name) == "single"]
_BOTH_WAYS = [line for line in _NARROW if line.name in ("slope 2", "slope 2 back")]
_NO_JUMP: Tracks = {line.name: None for line in EVERY_LINE if use_of(line.name) in JUMPS}
_FIRST, _LOSSIEST = 48, 24  # cases that get the narrow lines, and the wide ones
_NOISY = CLEARLY * SINGLE  # a relative error in single precision that a few roundings do not reach
_LOSSY = 2.0**-10  # and one past which it may have lost all digits
# For each group of cases: operations, and numbers stored.
_WORK, _NUMBERS = 10_000_000, 40_000


class NoiseRecorder:
    """Also the judge's observer while recording, so that all that a live check saw is kept."""

    def __init__(self, observe: Observer, outputs: tuple[Output, ...]) -> None:
        self._observe, self._outputs = observe, outputs
        self.seen: dict[int, tuple[Baseline, Tracks]] = {}

    def __call__(self, baselines: Sequence[Baseline], lines: Sequence[Line]) -> Sequence[Tracks]:
        observed = self._observe(baselines, lines)
        for baseline, tracks in zip(baselines, observed, strict=True):
            self.seen.setdefault(key_of(baseline.case), (baseline, {}))[1].update(tracks)
        return observed

    def look(self, entries: Sequence[RecordedCase], effort: Effort) -> None:
        answered = [entry for entry in entries if not entry.outcome.error]
        numeric = self._numeric(answered)
        first = _affordable(numeric[:_FIRST], _NARROW, effort)
        self.along(first, _NARROW)
        losses = self._losses(numeric, with_pi=any(_hangs_on_pi(*each) for each in first))
        ranked = [(numeric[k], losses[k]) for k in np.argsort(losses, kind="stable")[::-1]]
        # Single precision has no room for steps so wide that the port could supply the slopes.
        noisy = [each for each, loss in ranked if loss > _NOISY or each[1].nudger.eps == SINGLE]
        lossy = [each for each, loss in ranked if loss > _LOSSY]
        for subjects, lines in (noisy, _FEW), (lossy[:_LOSSIEST], _NARROW + _WIDE):
            self.along(_affordable(subjects, lines, effort), lines)
        # A port that loses no digits needs the wide lines at every lossy case: some are no use.
        rest, lines = lossy[_LOSSIEST:], _FEW + _WIDE
        if len(_affordable(rest, lines, effort, 2 * _NUMBERS)) == len(rest):
            self.along(rest, lines)
        self._rule_out_jumps(answered[: effort.affordable(_WORK / 4)])

    def _rule_out_jumps(self, entries: Sequence[RecordedCase]) -> None:
        """Mark the lines that look for jumps as showing none, where the original is smooth.

        A case that sits on a jump crosses it under a nudge or under the opposite one.
        """
        baselines = [entry.baseline(self._outputs) for entry in entries]
        observed = self._observe(baselines, _BOTH_WAYS)
        for entry, baseline, tracks in zip(entries, baselines, observed, strict=True):
            if _is_smooth(baseline, tracks):
                entry.nearby, entry.layout = _NO_JUMP | entry.nearby, layout_of(baseline)

    def _numeric(self, entries: Sequence[RecordedCase]) -> list[tuple[RecordedCase, Baseline]]:
        subjects = [(entry, entry.baseline(self._outputs)) for entry in entries]
        for entry, baseline in subjects:
            entry.layout = layout_of(baseline)
        return [(entry, baseline) for entry, baseline in subjects if baseline.leaves]

    def _losses(
        self, subjects: Sequence[tuple[RecordedCase, Baseline]], with_pi: bool
    ) -> list[float]:
        names = ["cast 1", *["cast pi", "pi 1"] * with_pi]
        self.along(subjects, [line for line in _NARROW if line.name in names])
        uncast = [(entry, baseline) for entry, baseline in subjects if not entry.nearby["cast 1"]]
        self.along(uncast, [line for line in _NARROW if line.name == "cast whole"])
        return [_loss(*subject) for subject in subjects]

    def along(
        self, subjects: Sequence[tuple[RecordedCase, Baseline]], lines: Sequence[Line]
    ) -> None:
        wanting = [(e, b) for e, b in subjects if any(n.name not in e.nearby for n in lines)]
        observed = self._observe([baseline for _, baseline in wanting], lines)
        for (entry, _), tracks in zip(wanting, observed, strict=True):
            entry.nearby |= tracks


def _affordable(
    subjects: Sequence[tuple[RecordedCase, Baseline]],
    lines: Sequence[Line],
    effort: Effort,
    most: int = _NUMBERS,
) -> Sequence[tuple[RecordedCase, Baseline]]:
    points = sum(len(line.steps) for line in lines)
    numbers = np.cumsum([points * len(baseline.numbers) for _, baseline in subjects])
    return subjects[: int(min((numbers <= most).sum(), effort.affordable(_WORK / points)))]


@np.errstate(all="ignore")
def _is_smooth(baseline: Baseline, tracks: Tracks) -> bool:
    for track in tracks.values():
        if not track or any(track.altered):
            return False
        if (np.isfinite(track.numbers) != np.isfinite(baseline.numbers)).any():
            return False
    strides = Observed(baseline.numbers, tracks).strides("slope")
    return all((away <= CLEARLY * on + baseline.ulp).all() for away, on, _ in strides)


@np.errstate(all="ignore")
def _hangs_on_pi(entry: RecordedCase, baseline: Baseline) -> bool:
    seen = Observed(baseline.numbers, entry.nearby)
    return bool((seen.slope("pi") > 8 * np.maximum(seen.slope("slope"), baseline.ulp)).any())


@np.errstate(all="ignore")
def _loss(entry: RecordedCase, baseline: Baseline) -> float:
    """The largest relative error of a run in single precision; all of it, if there was none."""
    seen = Observed(baseline.numbers, entry.nearby)
    if not any(seen.lines("cast")):
        return 1.0
    return float(np.nan_to_num(seen.moved("cast") / abs(baseline.numbers)).max())
