"""A sample as a vector of numbers that a search can change.

Each number is a *knob*: a size, one element, or a shift or scale of a whole array. A *setting*,
called `at`, gives a value to every knob.
"""

from typing import Literal, NamedTuple

import numpy as np

from pyml.parity.core.model import Sample
from pyml.parity.core.values import Array, count_elements
from pyml.parity.inputs.generate.domain import smallest_magnitude
from pyml.parity.inputs.limits import Limits
from pyml.parity.inputs.mutate import Domain

_MOST_ELEMENTS = 40  # of a sample, that get a knob of their own
_LARGE_SAMPLE = 300  # elements: each try is slow, and no one element is likely to matter
_MOST_GROWTH = 16  # of a size, in one step
_LARGEST_SAMPLE = 200_000  # elements
_LARGEST_BOUND = 1e300


class Knob(NamedTuple):
    kind: Literal["size", "real", "imag", "shift", "scale"]
    of: str | int  # the size, or the number of the array
    place: int
    value: float
    low: float
    high: float
    whole: bool
    grain: float = 0.0  # the least relative change that its class can hold well


class Knobs:
    """The knobs of one sample. `start` is the setting that gives that sample itself."""

    def __init__(self, domain: Domain, sample: Sample, rng: np.random.Generator) -> None:
        self.base = sample
        self._domain = domain
        self._rng = rng
        self._limits = domain.limits(sample)
        knobs = [
            Knob("size", name, 0, size, low, min(high, _MOST_GROWTH * (size + 4)), True)
            for name, (low, high) in domain.size_limits(sample).items()
            for size in [sample.sizes[name]]
        ]
        self.is_large = count_elements(sample.arrays) > _LARGE_SAMPLE
        longest = (
            4 if self.is_large else _knobs_for_each_array([array.size for array in sample.arrays])
        )
        for number, (array, limits) in enumerate(zip(sample.arrays, self._limits, strict=True)):
            knobs += _array_knobs(number, array, limits, longest, rng)
        # Elements come last, as a batch that costs too much is cut short.
        knobs.sort(key=lambda knob: knob.kind in ("real", "imag"))
        self._knobs = [knob for knob in knobs if knob.low < knob.high]
        columns = np.array([knob[3:] for knob in self._knobs], float).reshape(-1, 5).T
        self.start, self.low, self.high, whole, self.grain = columns
        self.whole = whole.astype(bool)
        self.is_size = np.array([knob.kind == "size" for knob in self._knobs], bool)
        self.is_element = np.array([knob.kind in ("real", "imag") for knob in self._knobs], bool)
        # The least magnitude that each knob may have, other than 0.
        self.least = np.where(self.is_element, smallest_magnitude(self.low, self.high), 0)

    def __len__(self) -> int:
        return len(self._knobs)

    def is_outdated(self, at: Array) -> bool:
        """Returns whether a size or a whole array has changed, so that new knobs are needed."""
        return bool((at != self.start)[~self.is_element].any())

    def valid(self, at: Array) -> Array:
        """Returns the nearest setting that the knobs can take."""
        at = np.where(self.whole, np.rint(at), np.where(at == at, at, self.start))
        tiny = np.abs(at) < self.least
        if tiny.any():
            at = np.where(tiny, np.rint(at / np.where(tiny, self.least, 1)) * self.least, at)
        return np.asarray(np.minimum(np.maximum(at, self.low), self.high) + 0.0)

    def steps(self, at: Array, relative: float) -> Array:
        """Returns a small move for each knob, by which the search feels its way to a branch.

        The move is about the share `relative` of the knob's value, or of its range if the value is
        0.
        """
        span = np.minimum(self.high - self.low, 10)
        steps: Array = np.maximum(relative, self.grain) * np.where(at == 0, span, np.abs(at))
        steps = np.where(np.abs(at) <= self.least, np.maximum(steps, self.least), steps)
        return np.where(self.whole, np.maximum(np.rint(steps), 1), steps)

    def jumped(self, at: Array, chosen: Array) -> Array:
        """Returns the setting with the chosen knobs moved far, each in a random way."""
        rng, count = self._rng, len(at)
        scale = np.where(at == 0, np.minimum(self.high - self.low, 10), np.abs(at))
        anywhere = self.low + rng.random(count) * (self.high - self.low)
        ways = [
            anywhere,
            np.where(self.high - self.low < 1e5, anywhere, 10 * rng.standard_normal(count)),
            at + scale * rng.standard_normal(count),
            at + rng.integers(-9, 10, count),
            scale * 10 ** rng.uniform(-2, 2, count) * np.where(at < 0, -1, 1),
            rng.choice([0, 0, -1], count) * at,
            np.where(rng.random(count) < 0.5, self.low, self.high),
            rng.permutation(at),
        ]
        way = rng.choice(len(ways), count, p=[0.15, 0.2, 0.2, 0.1, 0.15, 0.05, 0.05, 0.1])
        return np.where(chosen, np.array(ways)[way, np.arange(count)], at)

    def sample(self, at: Array) -> Sample | None:
        """Returns the sample at a setting; None if the domain does not admit it."""
        arrays, sizes = list(self.base.arrays), {}
        edited: dict[int, Array] = {}
        for place in np.flatnonzero(at != self.start).tolist():
            knob, value = self._knobs[place], at[place]
            if isinstance(knob.of, str):
                sizes[knob.of] = int(value)
                continue
            if knob.of not in edited:
                edited[knob.of] = arrays[knob.of].astype(np.result_type(arrays[knob.of], float))
            _turn(edited[knob.of], knob, value, self._limits[knob.of])
        for number, array in edited.items():
            # What was not turned stays as it was, though a double may not hold it.
            old = arrays[number]
            arrays[number] = np.where(array == old, old, array.astype(old.dtype))
        sample = self.base._replace(arrays=tuple(arrays))
        return self._resized(sample, sizes) if sizes else self._domain.admitted(sample)

    def _resized(self, sample: Sample, sizes: dict[str, int]) -> Sample | None:
        """Returns a valid sample at other sizes; None if there is none, or it would be too large.

        An array that grows repeats its elements. If the domain refuses that, new values are drawn.
        """
        old = sample.sizes
        growth = np.prod([max(size / max(old[name], 1), 1) for name, size in sizes.items()])
        if growth * count_elements(sample.arrays) > _LARGEST_SAMPLE:
            return None
        kept = {name: [k % max(old[name], 1) for k in range(size)] for name, size in sizes.items()}
        resized = self._domain.resized(sample, kept)
        if resized and count_elements(resized.arrays) > _LARGEST_SAMPLE:
            return None
        if admitted := resized and self._domain.admitted(resized):
            return admitted
        redrawn = self._domain.redrawn(resized.sizes if resized else {**old, **sizes}, self._rng)
        return redrawn and self._domain.admitted(redrawn)


def _knobs_for_each_array(sizes: list[int]) -> int:
    """Returns how many elements of each array get a knob, so that the total stays small."""
    fitting = (
        n for n in range(_MOST_ELEMENTS, 1, -1) if np.minimum(sizes, n).sum() <= _MOST_ELEMENTS
    )
    return next(fitting, 1)


def _array_knobs(
    number: int, array: Array, limits: Limits, most: int, rng: np.random.Generator
) -> list[Knob]:
    """Returns the knobs of one array: up to `most` of its elements, a shift and a scale.

    Of a long array, those are the first, last, greatest and least elements, and some at random.
    """
    low, high = max(float(limits.low), -_LARGEST_BOUND), min(float(limits.high), _LARGEST_BOUND)
    grain = 1e-5 if array.dtype in (np.float32, np.complex64) else 0.0
    places: Array = np.arange(array.size)
    if limits.symmetric and array.ndim == 2:
        places = places[places // len(array) <= places % len(array)]
    if len(places) > most:
        notable = [0, array.size - 1, int(array.real.argmax()), int(array.real.argmin())]
        others = rng.choice(places, most, replace=False).tolist()
        places = np.array([*dict.fromkeys([*notable, *others])][:most])
    parts: list[Literal["real", "imag"]] = ["real", "imag"] if array.dtype.kind == "c" else ["real"]
    knobs = [
        Knob(part, number, place, value, low, high, limits.whole, grain)
        for place in places.tolist()
        for part in parts
        if low <= (value := float(getattr(array.flat[place], part))) <= high
    ]
    if array.size > 2 and array.dtype.kind != "c" and not limits.is_text:
        knobs.append(Knob("shift", number, 0, 0, low - high, high - low, limits.whole, grain))
        knobs.append(Knob("scale", number, 0, 1, -1e3, 1e3, False, 0.1 if limits.whole else grain))
    return knobs


def _turn(array: Array, knob: Knob, value: float, limits: Limits) -> None:
    """Changes an array in place, as setting this knob to this value asks."""
    if knob.kind in ("real", "imag"):
        part = getattr(array, knob.kind)
        part.flat[knob.place] = value
        if limits.symmetric:
            part.T.flat[knob.place] = value
        return
    moved = array + value if knob.kind == "shift" else array * value
    moved = np.clip(np.rint(moved) if limits.whole else moved, limits.low, limits.high)
    array[...] = np.where(np.isfinite(array), moved + 0.0, array)
