"""Feeds, which give a check its cases in blocks: from a list or a spec, with no input twice.

A case's *stream* is the seed of Octave's random functions for that call. An original that *draws*
random numbers may be given the same input again, with another stream.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case, Sample
from pyml.parity.core.values import fingerprints, forms
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Sampler

FIRST_BLOCK = 200
_FIRST_BLOCKS = (FIRST_BLOCK, 1000, 2000)  # how many samples each of them draws
_LARGEST_BLOCK = 10_000
_MOST_EMPTY_BLOCKS = 4  # in a row, after which a spec is taken to have no new case
# If a smaller share of the first block gave evidence, later blocks imitate the cases that did.
_IMITATE_BELOW = 0.7


class Feed(Protocol):
    """A source of cases for the search."""

    whole: bool  # whether the cases given so far are every input there is

    @property
    def first(self) -> list[Case]:
        """The first block, which may be looked at before the search starts."""

    def blocks(self, answered: Sequence[Sample]) -> Iterator[list[Case]]:
        """Yields blocks of cases, starting with `first`.

        Between blocks, the caller adds to `answered` the samples of the cases that gave evidence.
        """


def streams(rng: np.random.Generator, count: int) -> list[int]:
    """Returns this many seeds for Octave's random functions."""
    return list(rng.integers(2**31, size=count).tolist())


def generator(*seeds: int) -> np.random.Generator:
    """Returns NumPy's random generator for these seeds."""
    # Not default_rng, which another thread's port may have redirected.
    return np.random.Generator(np.random.PCG64(seeds))


def case_of(arguments: Sequence[Any]) -> Case:
    """Returns the case in which the port is given these Python arguments."""
    pairs = list(map(forms.from_python, arguments))
    return Case(tuple(value for value, _ in pairs), tuple(form for _, form in pairs))


class Distinct:
    """A filter for repeated inputs. It keeps eight bytes for each, so memory hardly grows."""

    def __init__(self) -> None:
        self._seen = np.zeros(0, np.int64)

    def new(self, cases: list[Case]) -> list[Case]:
        """Returns, in order, the cases whose values it has not seen before, and remembers them."""
        columns = itertools.zip_longest(*[case.values for case in cases])
        rows = zip([()] * len(cases), *map(fingerprints, columns), strict=True)
        keys = np.fromiter(map(hash, rows), np.int64, len(cases))
        keys, first = np.unique(keys, return_index=True)
        places = np.searchsorted(self._seen, keys)
        fresh = np.ones(len(keys), bool)
        if len(self._seen):
            fresh = self._seen.take(places, mode="clip") != keys
        self._seen = np.insert(self._seen, places[fresh], keys[fresh])
        return [cases[place] for place in np.sort(first[fresh]).tolist()]


class Random(Protocol):
    """The original, of which a feed only asks whether it draws random numbers."""

    draws: bool


class ListedFeed:
    """Cases known in advance. An original that draws gets them repeatedly, with new streams."""

    def __init__(self, cases: list[Case], whole: bool, seed: int, original: Random) -> None:
        self._cases = Distinct().new(cases) if len(cases) > 1 else cases
        self._is_everything = whole
        self._seed = seed
        self._original = original
        self.whole = False

    @property
    def first(self) -> list[Case]:
        return self._with_streams(self._cases, 0)

    def blocks(self, answered: Sequence[Sample]) -> Iterator[list[Case]]:
        yield self.first
        self.whole = self._is_everything
        number = 0
        while self._original.draws and self._cases:
            number += 1
            yield self._with_streams(self._cases * -(-FIRST_BLOCK // len(self._cases)), number)

    def _with_streams(self, cases: list[Case], number: int) -> list[Case]:
        """Returns the cases with the streams of block `number`. In block 0, one keeps its own."""
        drawn = streams(generator(self._seed, number), len(cases))
        return [
            case._replace(stream=stream) if number or not case.stream else case
            for case, stream in zip(cases, drawn, strict=True)
        ]


class SpecFeed:
    """Cases drawn from a spec. They depend on the seed and on earlier answers, never on timing."""

    whole = False

    def __init__(
        self, sampler: Sampler, assembler: Assembler, seed: int, wanted: int, original: Random
    ) -> None:
        self._sampler = sampler
        self._assembler = assembler
        self._seed = seed
        self._wanted = wanted
        self._original = original
        self._distinct = Distinct()
        self._drawn = 0
        self._number = 0
        self._ahead: list[Case] | None = None
        self._may_draw_ahead = False
        self.first = self._block(())

    def blocks(self, answered: Sequence[Sample]) -> Iterator[list[Case]]:
        yield self.first
        imitate = len(answered) < _IMITATE_BELOW * min(self._offered, FIRST_BLOCK)
        self._may_draw_ahead = not (imitate or self._sampler.inputs.needs_octave)
        empty = 0
        while empty < _MOST_EMPTY_BLOCKS and self._drawn < 100 * self._wanted + 20_000:
            ahead, self._ahead = self._ahead, None
            cases = self._block(answered if imitate else ()) if ahead is None else ahead
            empty = 0 if cases else empty + 1
            yield cases

    def draw_ahead(self) -> None:
        """Draws the next block now, if it will be wanted and depends on no answer still to come."""
        if self._may_draw_ahead and self._ahead is None and self._drawn < self._wanted:
            self._ahead = self._block(())

    def _block(self, like: Sequence[Sample]) -> list[Case]:
        """Returns the next block of new cases, most of which imitate one of `like`, if any."""
        number, self._number = self._number, self._number + 1
        rng = generator(self._seed, number)
        later = min(
            max(self._wanted - self._drawn + FIRST_BLOCK, _FIRST_BLOCKS[-1]), _LARGEST_BLOCK
        )
        count = _FIRST_BLOCKS[number] if number < len(_FIRST_BLOCKS) else later
        samples = self._sampler.block(rng, count, like)
        self._drawn += len(samples)
        cases = self._assembler.cases(samples, streams(rng, len(samples)))
        fresh = cases if self._original.draws else self._distinct.new(cases)
        # Repeats are not counted, but cases that `where` dropped are.
        self._offered = len(samples) - len(cases) + len(fresh)
        return fresh


def everything(sampler: Sampler, assembler: Assembler, most: int) -> list[Case] | None:
    """Returns every case that a spec allows; None if there are more than `most`."""
    samples = sampler.everything(most)
    if samples == []:
        raise ParityError("in inputs: no sizes fit all of the bounds and shapes")
    return None if samples is None else assembler.cases(samples, [0] * len(samples))
