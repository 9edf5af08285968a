"""The inputs that a spec declares, as a domain in which cases can be edited.

`Domain` in mutate.py says what each method must do.
"""

import math
import operator
from collections.abc import Mapping, Sequence

import numpy as np

from pyml.parity.core.model import Case, Sample
from pyml.parity.core.spec import Size, repeats
from pyml.parity.core.values import Array
from pyml.parity.inputs.generate import domain
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.families import FAMILIES
from pyml.parity.inputs.generate.sampler import Sampler
from pyml.parity.inputs.limits import Limits
from pyml.parity.inputs.properties import SORTED

_SIMPLE_FAMILIES = [
    list(FAMILIES).index(name) for name in ("small integers", "halves", "ties", "literals")
]


class SpecDomain:
    def __init__(self, sampler: Sampler, assembler: Assembler) -> None:
        self.inputs = sampler.inputs
        self.sampler = sampler
        self.assembler = assembler

    def drawn(self, rng: np.random.Generator, count: int) -> list[Sample]:
        """Returns up to `count` random samples, as the search would draw them."""
        return self.sampler.block(rng, count)

    def sample(self, case: Case) -> Sample | None:
        """Returns the sample that the case was made from, if it has one."""
        return case.sample

    def cases(self, samples: Sequence[Sample], streams: Sequence[int]) -> list[Case]:
        """Returns the samples as cases, without those that `where` drops."""
        return self.assembler.cases(samples, streams)

    def limits(self, sample: Sample) -> list[Limits]:
        """Returns the declared limits of each array, at the sample's sizes.

        A sequence of calls on one object must stay so. The hidden variables that would send calls
        to a second object are then held at 0.
        """
        place = self.inputs.places.get(repeats.SEVERAL)
        is_alone = place is not None and not sample.arrays[place].any()
        fixed = (repeats.SEVERAL, repeats.RECEIVER) if is_alone else ()
        return [
            Limits(
                low,
                high,
                whole=variable.whole,
                is_text=variable.octave_class == "char" and not variable.choices,
                symmetric=bool(variable.words & {"symmetric", "spd"}),
            )
            for variable in self.inputs.variables
            for low, high in [(0, 0) if variable.name in fixed else variable.bounds(sample.sizes)]
        ]

    def admitted(self, sample: Sample) -> Sample | None:
        """Returns the sample, sorted again if the spec says so; None if it is outside it."""
        ends = self.size_limits(sample).items()
        if not all(low <= sample.sizes[name] <= high for name, (low, high) in ends):
            return None
        arrays = list(sample.arrays)
        for place, variable in enumerate(self.inputs.variables):
            if "sorted" in variable.words:
                arrays[place] = SORTED.restored(arrays[place], arrays[place])
            fits = arrays[place].shape == domain.shape_at(variable, sample.sizes)
            if not (fits and domain.admits(variable, arrays[place], sample.sizes)):
                return None
        is_same = all(map(operator.is_, arrays, sample.arrays))
        return sample if is_same else sample._replace(arrays=tuple(arrays))

    def size_limits(self, sample: Sample) -> dict[str, tuple[float, float]]:
        """Returns the declared bounds of each size, given the sample's other sizes."""
        return {size.name: _declared_bounds(size, sample.sizes) for size in self.inputs.sizes}

    def redrawn(self, sizes: Mapping[str, int], rng: np.random.Generator) -> Sample | None:
        """Returns a sample of these sizes with ordinary values; None if there is none."""
        if any(domain.shape_at(variable, sizes) is None for variable in self.inputs.variables):
            return None
        columns = {name: np.array([float(size)]) for name, size in sizes.items()}
        ordinary = np.zeros((len(self.inputs.variables), 1), int)
        return next(iter(self.sampler.fill(rng, columns, ordinary)), None)

    def fresh(self, sample: Sample, rng: np.random.Generator, count: int) -> list[Sample]:
        """Returns up to `count` new samples of simple values, no larger than this one."""
        sizes: dict[str, Array] = {}
        for size in self.inputs.sizes:
            low, high = size.bounds(sizes)
            top = np.minimum(np.minimum(high, low + 3), sample.sizes[size.name])
            sizes[size.name] = np.maximum(low, np.floor(low + rng.random(count) * (top - low + 1)))
        families = np.tile(rng.choice(_SIMPLE_FAMILIES, count), (len(sample.arrays), 1))
        keep = self.sampler.feasible(sizes, count)
        return self.sampler.fill(
            rng, {n: size[keep] for n, size in sizes.items()}, families[:, keep]
        )

    def resized(self, sample: Sample, kept: Mapping[str, Sequence[int]]) -> Sample | None:
        """Returns the sample with only these places along each named size; None if it cannot be.

        Sizes and ranges that depend on those are brought within their new bounds.
        """
        sizes = dict(sample.sizes) | {name: len(places) for name, places in kept.items()}
        for size in self.inputs.sizes:
            low, high = _declared_bounds(size, sizes)
            if not low <= high:
                return None
            sizes[size.name] = int(min(max(sizes[size.name], low), high))
        arrays = []
        for variable, array in zip(self.inputs.variables, sample.arrays, strict=True):
            shape = domain.shape_at(variable, sizes)
            if shape is None:
                return None
            for axis, (extent, length) in enumerate(zip(variable.dimensions, shape, strict=True)):
                name, old = next(iter(extent.names), ""), array.shape[axis]
                places = kept.get(name, ())
                spare = length - len(places)
                if places and 0 < spare == old - sample.sizes[name]:  # an extent such as n + 1
                    places = [*places, *range(old - spare, old)]
                if length and not old:
                    return None
                places = places if len(places) == length else range(length)
                array = array.take(list(places), axis, mode="wrap")
            if variable.interval and any(end.names for end in variable.interval):
                array = np.clip(array, *variable.bounds(sizes)).astype(array.dtype)
            arrays.append(array)
        return Sample(sizes, tuple(arrays))


def _declared_bounds(size: Size, sizes: Mapping[str, int]) -> tuple[float, float]:
    """Returns the least and greatest value of a size.

    One with no upper bound may be as large as an edit likes: only random drawing keeps it small.
    """
    high = float(np.floor(size.high(sizes))) if size.high else math.inf
    return float(size.bounds(sizes)[0]), size.limit or high
