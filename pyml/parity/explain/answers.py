"""The two answers to one case as plain arrays, in which explanations look for a pattern."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.closeness import gaps
from pyml.parity.compare.rough import between
from pyml.parity.compare.values import match
from pyml.parity.core.model import Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array
from pyml.parity.explain.arguments import Argument


class Answers(NamedTuple):
    """One array of the output that differs, in Octave's shape and with Octave's indices."""

    arguments: Sequence[Argument]
    original: Array
    port: Array
    wrong: Array  # a mask of the elements that differ

    def equals(self, candidate: Array) -> bool:
        """Returns whether Octave's answer is this array, far more nearly than it is the port's."""
        fits = candidate.shape == self.original.shape
        return fits and between(self.original, candidate).cures(between(self.original, self.port))

    @property
    def wanted(self) -> Array:
        """Octave's values at the elements that differ."""
        return np.asarray(self.original[self.wrong])

    @property
    def got(self) -> Array:
        """The port's values at the elements that differ."""
        return np.asarray(self.port[self.wrong])

    @property
    def relative_gap(self) -> float:
        """The largest gap, relative to the largest magnitude in Octave's answer."""
        return between(self.original, self.port).relative_gap


def answers_of(output: Output, trial: Trial, arguments: Sequence[Argument] = ()) -> Answers | None:
    """Returns the output's array with the largest gap; None if no numbers pair up and differ."""
    if trial.port.error:
        return None
    # With a tolerance, whole numbers are paired up too, in place of being judged on the spot.
    paired = dataclasses.replace(output, index=False, rtol=1.0)
    parts = [
        (leaf, leaf.other.astype(np.result_type(leaf.other, float)) + output.index)
        for leaf in match([paired], trial.original.values, trial.port.values).leaves
    ]
    found = [(between(leaf.original, port), leaf, port) for leaf, port in parts]
    if not any(part[0].gap for part in found):
        return None
    (gap, scale, tolerance), leaf, port = max(found, key=lambda part: part[0].gap)
    wrong = gaps(leaf.original, port) > min(gap / 100, tolerance * scale)
    return Answers(arguments, *(a.reshape(leaf.shape) for a in (leaf.original, port, wrong)))


def is_whole(array: Array) -> bool:
    """Returns whether every element is a real whole number or NaN."""
    return array.dtype.kind != "c" and bool((np.isnan(array) | (array % 1 == 0)).all())
