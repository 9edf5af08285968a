"""What one side's answers near a case show: slopes, scatter and jumps.

A track is the answers along one probe. Each method gives a figure for every floating-point number
of the answer, in the flat layout of `Baseline`.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pyml.parity.compare.closeness import finite, gaps
from pyml.parity.compare.rounding.measure import Track, Tracks
from pyml.parity.compare.rounding.probes import (
    JUMPS,
    SCATTERS,
    SLOPES,
    UNEVEN,
    NoiseProbe,
    Purpose,
    purpose_of,
)
from pyml.parity.core.values import Array

CLEARLY = 8  # the factor by which one measurement is clearly above another, or any other draw of it
DIRECTED_EXCESS = 4  # how many times the usual error it is when every operation rounds one way
# These measure a side's own arithmetic, so the port cannot stand in for the original.
_OWN_ARITHMETIC = (Purpose.CAST, Purpose.NUDGED_CAST, Purpose.DIRECTED, *SCATTERS)
_WITHOUT_QUARTIC = np.linalg.qr(np.vander(UNEVEN, 5), mode="complete")[0][:, 5:].T


@dataclass
class Sensitivity:
    """One side's numbers at a case, and its tracks.

    A recording lacks some of the original's tracks. Those are borrowed from `stand_in`, the port.
    """

    numbers: Array
    tracks: Tracks = field(default_factory=dict)
    stand_in: "Sensitivity | None" = None

    def has_run(self, probe: NoiseProbe) -> bool:
        """Returns whether the probe was tried on this side, even if it gave no track."""
        return probe.name in self.tracks

    def track(self, probe: NoiseProbe) -> Track | None:
        """Returns this side's own track along the probe, if it has one."""
        return self.tracks.get(probe.name)

    def tracks_for(self, *purposes: Purpose) -> Iterator[tuple[str, Array, Track]]:
        """Yields the probe's name, the numbers at the case and the track, for own and borrowed."""
        for side in (self, self.stand_in) if self.stand_in else (self,):
            for name, track in side.tracks.items():
                if not track or (purpose := purpose_of(name)) not in purposes:
                    continue
                if side is self:
                    yield name, side.numbers, track
                elif not (name in self.tracks or purpose in _OWN_ARITHMETIC):
                    yield name, side.numbers, self._borrowed(side, purpose, track)

    @np.errstate(all="ignore")
    def _borrowed(self, port: "Sensitivity", purpose: Purpose | None, track: Track) -> Track:
        """Returns the port's track, kept flat for each number whose movement may be its own noise.

        A slope belongs to the problem if both steps show the same one, or if it stands clear of
        the port's noise. A jump does if it leads to this side's answer. To believe any other
        movement would let an unstable port excuse itself.
        """
        at = port.numbers
        if purpose in SLOPES:
            (near, far), (first, second) = track.steps, track.numbers
            inner, outer = (first - at) / near, (second - first) / (far - near)
            directed = port.moved(Purpose.DIRECTED) / DIRECTED_EXCESS
            noise = np.maximum(abs((inner - outer) * near), directed)
            is_straight = CLEARLY * abs(inner - outer) <= abs(outer)
            is_noise = ~is_straight & (CLEARLY * noise > abs(second - first))
        elif purpose in JUMPS:
            nearest = gaps(self.numbers, track.numbers).min(axis=0)
            is_noise = CLEARLY**4 * nearest > gaps(self.numbers, at)
        else:
            return track
        return track._replace(numbers=np.where(is_noise, at, track.numbers))

    def largest(self, rows: list[Array]) -> Array:
        """Returns the elementwise maximum of the rows, or zeros if there are none."""
        return functools.reduce(np.maximum, rows) if rows else np.zeros(len(self.numbers))

    def moved(self, *purposes: Purpose) -> Array:
        """Returns the farthest that these probes move each number from its value at the case."""
        tracks = self.tracks_for(*purposes)
        return self.largest([gaps(at, track.numbers).max(axis=0) for _, at, track in tracks])

    def moved_by_rounding_probes(self) -> Array:
        """Returns how far each number moves under the probes that imitate rounding.

        They nudge the inputs or pi by a few steps, or run in the other precision. A gap that is far
        larger than this movement cannot be put down to rounding.
        """
        return self.moved(*SLOPES, Purpose.CAST, Purpose.NUDGED_CAST, Purpose.PI)

    def secants(self, *purposes: Purpose) -> Iterator[tuple[Array, Array, float]]:
        """Yields, for each probe of two points, its inner and outer slope and its first step.

        The inner slope runs from the case to the first point, and the outer one from there to the
        second. A jump shows in only one of them.
        """
        for _, at, ((near, far), (first, second), _) in self.tracks_for(*purposes):
            inner = finite(abs((first - at) / near))
            outer = finite(abs((second - first) / (far - near)))
            yield inner, outer, near

    def slope(self, *purposes: Purpose) -> Array:
        """Returns how far each number moves for one step of the inputs, leaving out any jump."""
        secants = self.secants(*purposes)
        return self.largest([np.minimum(inner, outer) for inner, outer, _ in secants])

    def altered(self, purpose: Purpose) -> dict[str, set[int]]:
        """Returns, by probe, the outputs whose shape or exact values change at only some points."""
        tracks = self.tracks_for(purpose)
        points = {name: list(map(set, track.altered)) for name, _, track in tracks}
        return {name: set.union(*own) - set.intersection(*own) for name, own in points.items()}

    def intermittent_jump(self, purpose: Purpose) -> Array:
        """Returns the scatter, which is infinite where NaN or Inf comes and goes along a probe."""
        tracks = self.tracks_for(purpose)
        mixed = [np.ptp(1 * np.isfinite(track.numbers), axis=0) for *_, track in tracks]
        return np.where(self.largest(mixed), np.inf, self.scatter(purpose))

    def scatter(self, *purposes: Purpose, step: int = 0) -> Array:
        """Returns what is left of the tracks once a quartic is taken out of each.

        The method is Moré and Wild's ECnoise. With a `step`, only probes that start at it count.
        """
        tracks = [track for *_, track in self.tracks_for(*purposes) if step in (0, track.steps[0])]
        residuals = [_WITHOUT_QUARTIC @ (track.numbers - track.numbers[0]) for track in tracks]
        return self.largest([finite(abs(residual).max(axis=0)) for residual in residuals])
