"""What one side's answers near a case show: slopes, scatter and jumps."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pyml.parity.compare.closeness import finite, gaps
from pyml.parity.compare.rounding.measure import UNEVEN, Track, Tracks, use_of
from pyml.parity.core.values import Array

CLEARLY = 8  # one measurement is clearly above another, or covers any other draw of it
_OWN = ("cast", "single", "directed", "rough", "rough-whole")  # no other side can stand in
_SLOPES = ("slope", "normwise", "blank")
JUMPS = ("edge", "flicker", "loose", "half")
_UNSMOOTH = np.linalg.qr(np.vander(UNEVEN, 5), mode="complete")[0][:, 5:].T  # removes a quartic


@dataclass
class Observed:
    """One side's numbers at a case and near it. A line that it lacks is read from `stand_in`."""

    numbers: Array
    tracks: Tracks = field(default_factory=dict)
    stand_in: "Observed | None" = None

    def lines(self, *uses: str) -> Iterator[tuple[str, Array, Track]]:
        """The name, the numbers at the case and those along it, of each line with such a use."""
        for side in (self, self.stand_in) if self.stand_in else (self,):
            for name, track in side.tracks.items():
                if not track or (use := use_of(name)) not in uses:
                    continue
                if side is self:
                    yield name, side.numbers, track
                elif not (name in self.tracks or use in _OWN):
                    yield name, side.numbers, self._of_the_problem(side, use, track)

    @np.errstate(all="ignore")
    def _of_the_problem(self, port: "Observed", use: str, track: Track) -> Track:
        """The stand-in's line, kept flat for each number whose movement may be its own noise.

        A slope belongs to the problem if both steps show the same one, or if it stands clear of
        the port's noise. A jump does if it leads to this side's answer. To believe any other
        movement would let an unstable port excuse itself.
        """
        at = port.numbers
        if use in _SLOPES:
            (near, far), (first, second) = track.steps, track.numbers
            away, on = (first - at) / near, (second - first) / (far - near)
            noise = np.maximum(abs((away - on) * near), port.moved("directed") / 4)
            is_straight = CLEARLY * abs(away - on) <= abs(on)
            is_noise = ~is_straight & (CLEARLY * noise > abs(second - first))
        elif use in JUMPS:
            nearest = gaps(self.numbers, track.numbers).min(axis=0)
            is_noise = CLEARLY**4 * nearest > gaps(self.numbers, at)
        else:
            return track
        return track._replace(numbers=np.where(is_noise, at, track.numbers))

    def most(self, rows: list[Array]) -> Array:
        return functools.reduce(np.maximum, rows) if rows else np.zeros(len(self.numbers))

    def moved(self, *uses: str) -> Array:
        return self.most([gaps(at, t.numbers).max(axis=0) for _, at, t in self.lines(*uses)])

    def reach(self) -> Array:
        """The farthest that the narrow lines move each number."""
        return self.moved("slope", "normwise", "blank", "cast", "single", "pi")

    def strides(self, *uses: str) -> Iterator[tuple[Array, Array, float]]:
        """Movement for each step: away from the case, and further on. A jump shows in only one."""
        for _, at, ((near, far), (first, second), _) in self.lines(*uses):
            away, on = (
                finite(abs((first - at) / near)),
                finite(abs((second - first) / (far - near))),
            )
            yield away, on, near

    def slope(self, *uses: str) -> Array:
        return self.most([np.minimum(away, on) for away, on, _ in self.strides(*uses)])

    def altered(self, use: str) -> dict[str, set[int]]:
        """For each line, the outputs whose shape or exact values change at only some points."""
        points = {name: list(map(set, track.altered)) for name, _, track in self.lines(use)}
        return {name: set.union(*own) - set.intersection(*own) for name, own in points.items()}

    def flicker(self, use: str) -> Array:
        """As `roughness`, and infinite where NaN or Inf comes and goes."""
        mixed = [np.ptp(1 * np.isfinite(track.numbers), axis=0) for *_, track in self.lines(use)]
        return np.where(self.most(mixed), np.inf, self.roughness(use))

    def roughness(self, *uses: str, step: int = 0) -> Array:
        """The scatter left once a smooth curve is taken out, as in Moré and Wild's ECnoise."""
        tracks = [track for *_, track in self.lines(*uses) if step in (0, track.steps[0])]
        rests = [_UNSMOOTH @ (track.numbers - track.numbers[0]) for track in tracks]
        return self.most([finite(abs(rest).max(axis=0)) for rest in rests])
