"""Drawing samples from a spec in bulk: a whole block at a time, so that NumPy does the work.

A *sample* is the sizes of a case and an array for each variable. A *family* is a kind of random
array (families.py). A *column* is one variable's elements in all the cases of a block.
"""

import collections
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pyml.parity.core.model import Sample, many
from pyml.parity.core.spec import Inputs, Variable
from pyml.parity.core.values import Array, cut
from pyml.parity.inputs.generate import domain, patterns
from pyml.parity.inputs.generate.families import BORROWING, FAMILIES, Elements, ordinary

BLOCK_ELEMENTS = 1_000_000
_FREE_ELEMENTS = 10_000  # sizes that the user left free never make a case larger than this
_ORDINARY_FIRST = 8  # cases that open a block, so that the first difference met is a common one
_SHARE_IMITATED = 0.85  # of a block, when there are samples for it to be like
_REDRAWS_OF_A_STRAY = 30  # after which a number that is out of range is set to an end of it
_NAMES = list(FAMILIES)
_WEIGHTS = np.array([family.weight for family in FAMILIES.values()], float)
_WEIGHTS /= _WEIGHTS.sum()


@dataclass(frozen=True)
class Hints:
    """The number and string literals of the sources."""

    numbers: tuple[float, ...] = ()
    strings: tuple[str, ...] = ()


@dataclass
class _DrawnColumn:
    """One variable across a block: each case's shape, and each element's bounds and value."""

    variable: Variable
    shapes: Array
    counts: Array
    low: Array
    high: Array
    values: Array


class Sampler:
    """Draws the samples of one spec."""

    def __init__(self, inputs: Inputs, hints: Hints | None = None) -> None:
        self.inputs = inputs
        self.hints = hints or Hints()
        printable = (text for text in self.hints.strings if text.isascii() and text.isprintable())
        self._phrases = tuple(text.encode() for text in printable if 0 < len(text) <= 40)

    def block(
        self, rng: np.random.Generator, count: int, like: Sequence[Sample] = ()
    ) -> list[Sample]:
        """Returns up to `count` samples. Most copy the sizes and families of one of `like`."""
        sizes = self._sizes(rng, count)
        families = self._families(rng, count)
        if like:
            for case in np.flatnonzero(rng.random(count) < _SHARE_IMITATED):
                model = like[int(rng.integers(len(like)))]
                families[:, case] = [_NAMES.index(name) for name in model.families]
                for name, size in model.sizes.items():
                    sizes[name][case] = size
        keep = self.feasible(sizes, count)
        return self.fill(rng, {name: size[keep] for name, size in sizes.items()}, families[:, keep])

    def named(self, counts: Mapping[str, int]) -> dict[str, int]:
        """Returns counts of families under the names that a report shows.

        If every variable is text, those are the families' names for text, such as "digits".
        """
        if not all(v.octave_class == "char" or v.choices for v in self.inputs.variables):
            return dict(counts)
        renamed: collections.Counter[str] = collections.Counter()
        for name, count in counts.items():
            renamed[FAMILIES[name].text_name or name] += count
        return dict(renamed)

    def one(self, rng: np.random.Generator, sizes: Mapping[str, int]) -> Sample | None:
        """Returns a sample of these sizes with random families; None if the sizes admit none."""
        columns = {name: np.array([float(size)]) for name, size in sizes.items()}
        families = rng.choice(len(_NAMES), (len(self.inputs.variables), 1), p=_WEIGHTS)
        found = self.fill(rng, columns, families) if len(self.feasible(columns, 1)) else []
        return found[0] if found else None

    def fill(
        self, rng: np.random.Generator, sizes: Mapping[str, Array], families: Array
    ) -> list[Sample]:
        """Returns samples of these sizes; `families` has a row of family numbers for each variable.

        One that cannot be given its declared properties, such as `unique`, is left out.
        """
        count = families.shape[1]
        if not count:
            return []
        columns = [
            self._column(rng, variable, sizes, chosen)
            for variable, chosen in zip(self.inputs.variables, families, strict=True)
        ]
        for column, chosen in zip(columns, families, strict=True):
            for name, factors in BORROWING.items():
                _borrow(rng, column, columns, chosen == _NAMES.index(name), factors)
        size_rows = list(zip(*(size.astype(int).tolist() for size in sizes.values()), strict=True))
        named = {row: dict(zip(sizes, row, strict=True)) for row in set(size_rows)}
        each_sizes = list(map(named.__getitem__, size_rows)) or [{}] * count
        arrays = [
            self._arrays(rng, column, sizes, chosen)
            for column, chosen in zip(columns, families, strict=True)
        ]
        names = map(tuple, np.array(_NAMES, object)[families.T].tolist())
        rows = zip(*arrays, strict=True) if arrays else [()] * count
        samples = many(Sample, each_sizes, rows, names)
        if all(v.words.isdisjoint(domain.STRUCTURE) for v in self.inputs.variables):
            return list(samples)
        return [sample for raw in samples if (sample := self._arranged(rng, raw)) is not None]

    def _arranged(self, rng: np.random.Generator, sample: Sample) -> Sample | None:
        """Returns the sample with each array sorted, symmetric and so on, as declared; or None."""
        arrays = []
        for variable, raw in zip(self.inputs.variables, sample.arrays, strict=True):
            plain = variable.words.isdisjoint(domain.STRUCTURE)
            array = raw if plain else domain.arrange(variable, raw, sample.sizes, rng)
            if array is None:
                return None
            arrays.append(array)
        return Sample(sample.sizes, tuple(arrays), sample.families)

    def everything(self, most: int) -> list[Sample] | None:
        """Returns every sample that the spec allows; None if there are more than `most`."""
        samples: list[Sample] = []
        for visited, sizes in enumerate(self._all_sizes({})):
            options = [_all_arrays(variable, sizes, most) for variable in self.inputs.variables]
            known = [option for option in options if option is not None]
            if len(known) < len(options) or visited > 10 * most:
                return None
            if len(samples) + math.prod(map(len, known)) > most:
                return None
            samples += [Sample(sizes, arrays) for arrays in itertools.product(*known)]
        return samples

    def _all_sizes(self, chosen: dict[str, int]) -> Iterator[dict[str, int]]:
        """Yields every way to give values to the sizes that follow those already `chosen`."""
        if len(chosen) == len(self.inputs.sizes):
            yield chosen
            return
        size = self.inputs.sizes[len(chosen)]
        low, high = size.bounds(chosen)
        for value in range(int(low), int(high) + 1) if np.isfinite(low + high) else ():
            yield from self._all_sizes(chosen | {size.name: value})

    def _sizes(self, rng: np.random.Generator, count: int) -> dict[str, Array]:
        """Returns each size's value in `count` cases; NaN where its bounds admit none.

        Most are small. Some are at a bound, equal to another size, or next to a number in the code.
        """
        sizes: dict[str, Array] = {}
        literals = [n + step for n in self.hints.numbers for step in (-1, 0, 1) if n % 1 == 0]
        together = rng.random(count)  # picks the cases whose sizes are all least, largest or equal
        # Every run holds the smallest and the largest case, however few cases it has.
        together[_ORDINARY_FIRST : _ORDINARY_FIRST + 2] = (0.0, 0.999)[
            : max(count - _ORDINARY_FIRST, 0)
        ]
        for size in self.inputs.sizes:
            low, high = (np.broadcast_to(end, count) for end in size.bounds(sizes))
            style, fraction = rng.random((2, count))
            anywhere = np.floor(low + fraction * (high - low + 1))
            small = np.floor(low + fraction * (np.minimum(high, np.maximum(low + 4, 8)) - low + 1))
            wide = 0.08 if size.high is None else 0.3
            drawn = np.select(
                [together < 0.03, together > 0.99, style < 0.06, style > 0.985, style > 1 - wide],
                [low, high, low, high, anywhere],
                small,
            )
            wished = [(rng.choice(literals or [0], count), (style > 0.06) & (style < 0.1))]
            wished += [(other, (together > 0.03) & (together < 0.1)) for other in sizes.values()]
            for wish, when in wished:
                drawn = np.where(when & (wish >= low) & (wish <= high), wish, drawn)
            sizes[size.name] = np.where(low <= high, drawn, np.nan)
        return sizes

    def _families(self, rng: np.random.Generator, count: int) -> Array:
        """Returns the number of a family for each variable (a row) in each case (a column).

        A block opens with ordinary cases, and then one of each family. In half of the rest, all the
        variables share a family.
        """
        shape = (len(self.inputs.variables), count)
        common = rng.choice(len(_NAMES), count, p=_WEIGHTS)
        alike = rng.random(count) < 0.5
        guaranteed = np.r_[np.zeros(_ORDINARY_FIRST + 2, int), np.arange(len(_NAMES))][:count]
        common[: len(guaranteed)], alike[: len(guaranteed)] = guaranteed, True
        return np.where(alike, common, rng.choice(len(_NAMES), shape, p=_WEIGHTS))

    def feasible(self, sizes: Mapping[str, Array], count: int) -> Array:
        """Returns the numbers of the cases whose sizes admit values, as many as fit a block."""
        keep = np.ones(count, bool)
        elements, floor = np.zeros((2, count))
        small = {
            size.name: np.minimum(sizes[size.name], 1 if size.high is None else np.inf)
            for size in self.inputs.sizes
        }
        for size in sizes.values():
            keep &= np.isfinite(size)
        with np.errstate(invalid="ignore", over="ignore"):
            for variable in self.inputs.variables:
                shapes = _shapes(variable, sizes, count)
                low, high = variable.bounds(sizes)
                keep &= ((shapes >= 0) & (shapes % 1 == 0)).all(axis=1) & (low <= high)
                elements += shapes.prod(axis=1)
                floor += _shapes(variable, small, count).prod(axis=1)
            keep &= elements <= np.maximum(_FREE_ELEMENTS, np.minimum(40 * floor, 2e7))
        before = np.cumsum(elements[keep]) - elements[keep]
        return np.flatnonzero(keep)[before < BLOCK_ELEMENTS]

    def _column(
        self,
        rng: np.random.Generator,
        variable: Variable,
        sizes: Mapping[str, Array],
        chosen: Array,
    ) -> _DrawnColumn:
        """Returns one variable's numbers in all the cases, each drawn from its `chosen` family."""
        shapes = _shapes(variable, sizes, len(chosen)).astype(int)
        counts = shapes.prod(axis=1)
        total = int(counts.sum())
        low, high = (
            np.repeat(end, counts) if np.ndim(end) else np.broadcast_to(float(end), total)
            for end in variable.bounds(sizes)
        )
        literals = self._literals(variable, low, high)

        def elements_at(cases: Array, where: Array) -> Elements:
            """Returns the elements `where` for a family to fill; `cases` counts them."""
            # A bound that every element shares takes no memory, and no time to pick from.
            ends = (end[where] if end.strides[0] else end[: len(where)] for end in (low, high))
            least, most = ends
            return Elements(
                rng, cases, least, most, variable.bounded, variable.whole, literals, self._phrases
            )

        values = np.empty(total)
        by_family = np.argsort(np.repeat(chosen.astype(np.int8), counts), kind="stable")
        start = 0
        with np.errstate(all="ignore"):
            for number in np.unique(chosen):
                family = FAMILIES["ordinary" if variable.choices else _NAMES[number]]
                draw = family.text if variable.octave_class == "char" else family.numbers
                cases = counts[chosen == number]
                where = by_family[start : (start := start + cases.sum())]
                values[where] = draw(elements_at(cases, where))
            values = np.rint(values) + 0.0 if variable.whole else values + 0.0
            # What strayed is mirrored if that is enough, and otherwise drawn again.
            stray = np.flatnonzero(~_quickly_allowed(variable, values, low, high))
            for attempt in range(_REDRAWS_OF_A_STRAY):
                if not len(stray):
                    break
                again = ordinary(elements_at(np.ones(len(stray), int), stray))
                again = np.rint(again) if variable.whole else again
                values[stray] = (again if attempt else -values[stray]) + 0.0
                stray = stray[~domain.allowed(variable, values[stray], low[stray], high[stray])]
            values[stray] = np.where(high[stray] == 0, low[stray], high[stray])
        return _DrawnColumn(variable, shapes, counts, low, high, values)

    def _literals(self, variable: Variable, low: Array, high: Array) -> Array:
        """Returns the numbers or characters in the sources that this variable may hold."""
        if variable.octave_class == "char":
            return np.unique(np.frombuffer(b"".join(self._phrases), np.uint8)).astype(float)
        numbers = np.array(self.hints.numbers, float)
        numbers = np.concatenate([numbers, numbers, -numbers])
        if not len(low):
            return numbers
        return np.asarray(numbers[domain.allowed(variable, numbers, low.min(), high.max())])

    def _arrays(
        self,
        rng: np.random.Generator,
        column: _DrawnColumn,
        sizes: Mapping[str, Array],
        chosen: Array,
    ) -> list[Array]:
        """Returns a column cut into each case's array, in the variable's class.

        Imaginary parts, NaN, Inf, the zeros of a sparse matrix and patterns are added here.
        """
        variable, counts = column.variable, column.counts
        low, high = (
            np.repeat(end, counts) if np.ndim(end) else end for end in variable.bounds(sizes)
        )
        flat = domain.cast(variable, column.values, low, high)
        if "complex" in variable.words:
            other = self._column(rng, variable, sizes, chosen).values
            flat = flat.astype(variable.dtype)
            flat.imag = domain.cast(variable, other, low, high)
            if "nonzero" in variable.words:
                flat = np.where(flat == 0, np.where(high, high, low), flat).astype(flat.dtype)
        for word, fillers, densities in _OVERLAYS:
            if word in variable.words:
                density = np.repeat(rng.choice(densities, len(counts)), counts)
                hit = rng.random(len(flat)) < density
                flat[hit] = rng.choice(fillers, int(hit.sum()))
        arrays = cut(flat, column.shapes, "C")
        may_be_zero = bool(np.all(domain.allowed(variable, np.zeros(1), low, high)))
        may_be_zero &= not (variable.choices or "nonzero" in variable.words)
        zeroing = patterns.ZEROING if may_be_zero else ()
        # For each family: the share of its arrays that get a pattern, and the patterns.
        for name, share, options in (
            ("patterns", 1.0, patterns.COPYING + zeroing),
            ("large offset", 0.5, zeroing[:1]),
            ("constant", 0.3, zeroing[:1]),
        ):
            picked = (chosen == _NAMES.index(name)) & (rng.random(len(chosen)) < share)
            for case in np.flatnonzero(picked) if options and variable.shape else ():
                arrays[case] = patterns.patterned(arrays[case], options, rng)
        return arrays


# For each word: the values that it sprinkles in, and the shares of an array that they may take.
_OVERLAYS = (
    ("sparse", [0.0], [0.3, 0.6, 0.6, 0.8]),
    ("nan", [np.nan], [0] * 12 + [0.1, 0.1, 0.2, 0.3, 0.3, 0.5, 0.5, 1]),
    ("inf", [np.inf, -np.inf], [0] * 14 + [0.1, 0.1, 0.2, 0.3, 0.5, 1]),
)


def _quickly_allowed(variable: Variable, values: Array, low: Array, high: Array) -> Array:
    """Returns `domain.allowed`, more quickly where all the elements have the same bounds."""
    if len(values) and low.strides == high.strides == (0,):
        return domain.allowed(variable, values, low[0], high[0])
    return domain.allowed(variable, values, low, high)


def _shapes(variable: Variable, sizes: Mapping[str, Array], count: int) -> Array:
    """Returns the variable's shape in each of `count` cases, one to a row."""
    shapes = np.empty((count, len(variable.dimensions)))
    for axis, extent in enumerate(variable.dimensions):
        shapes[:, axis] = extent(sizes)
    return shapes


def _borrow(
    rng: np.random.Generator,
    column: _DrawnColumn,
    columns: list[_DrawnColumn],
    when: Array,
    factors: Sequence[float],
) -> None:
    """Overwrites a column, in the cases `when`, with another argument's values times a factor.

    That makes arguments equal, nearly equal or multiples of each other. Values that would be out of
    range are not taken.
    """
    others = [other for other in columns if other is not column and not other.variable.choices]
    if column.variable.choices or not others or not when.any():
        return
    lenders = rng.integers(len(others), size=len(when))
    for number, other in enumerate(others):
        cases = np.flatnonzero(when & (lenders == number) & (other.counts > 0))
        counts = column.counts[cases]
        places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        own = np.repeat((np.cumsum(column.counts) - column.counts)[cases], counts) + places
        aligned = np.repeat(rng.random(len(cases)) < 0.5, counts)
        places = np.where(aligned, places, rng.integers(2**30, size=len(own)))
        theirs = np.repeat((np.cumsum(other.counts) - other.counts)[cases], counts)
        lent = other.values[theirs + places % np.repeat(other.counts[cases], counts)]
        with np.errstate(over="ignore"):
            lent = lent * rng.choice(factors, len(own))
        take = rng.random(len(own)) < np.repeat(rng.choice([0.5, 1], len(cases)), counts)
        take &= domain.allowed(column.variable, lent, column.low[own], column.high[own])
        column.values[own[take]] = lent[take]


def _all_arrays(variable: Variable, sizes: Mapping[str, int], most: int) -> list[Array] | None:
    """Returns every array that a variable admits at these sizes; None if there are far too many."""
    shape = domain.shape_at(variable, sizes)
    low, high = variable.bounds(sizes)
    if shape is None or not low <= high:
        return []
    if variable.words & {"nan", "inf", "complex"} or not (variable.whole or low == high):
        return None
    count = int(high - low) + 1
    if math.prod(shape) * math.log(count) > math.log(4 * most):
        return None
    values = [int(low) + step for step in range(count)] if variable.whole else [low]
    combinations = itertools.product(values, repeat=math.prod(shape))
    arrays = (np.array(chosen, variable.dtype).reshape(shape) for chosen in combinations)
    return [array for array in arrays if domain.admits(variable, array, sizes)]
