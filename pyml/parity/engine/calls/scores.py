"""How near a real call comes to agreeing: a rough guide for experiments, never a verdict."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.closeness import finite, magnitude
from pyml.parity.compare.values import Leaf, match
from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.model import Case, Outcome, Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Value
from pyml.parity.engine.calls import positions

AGREES = 2.0  # a call scores 0 if the port gives nothing to compare, and otherwise from 1 to this
HALF_RIGHT = 1.5
_RELATIVE_SLACK = 1e-6


class Experiment(NamedTuple):
    """What both sides did with one call under some conventions, and the outputs to compare."""

    trial: Trial
    outputs: Sequence[Output]


def score(experiment: Experiment) -> float:
    """Returns 0 if the port raised, `AGREES` if all outputs are close, and else a number between.

    An output that is only one too small counts as nearly right, since it may be a position. A call
    that the original refuses is no evidence against the conventions.
    """
    trial = experiment.trial
    if trial.original.error:
        return AGREES
    if trial.port.error or trial.port.misdrawn:
        return 0.0
    try:
        matching = match(experiment.outputs, trial.original.values, trial.port.values)
    except ParityError:
        log_tolerated()
        return 1.0
    marks = [
        1.0
        if not (wrong := wrong_in(leaf, experiment.outputs)).any()
        else 0.8 * is_one_less(leaf, wrong)
        for leaf in matching.leaves
    ]
    if matching.differences and not (matching.leaves or matching.exact):
        return 0.0  # an answer of no use, such as [] for an argument that it dislikes
    # A struct's missing fields are one difference, which quotes each.
    marks += [0.0] * sum(max(each.detail.count("'") // 2, 1) for each in matching.differences)
    if min(marks, default=1) == 1:
        return AGREES
    return 1 + (sum(marks) + 0.5) / (len(marks) + 1)


def wrong_in(leaf: Leaf, outputs: Sequence[Output]) -> Any:
    """Returns a mask of the elements of one output array in which the port is not even close."""
    output, original = outputs[leaf.output], leaf.original
    largest = magnitude(original)
    close = max(_RELATIVE_SLACK, 1000 * float(np.finfo(original.dtype).eps), output.rtol)
    with np.errstate(all="ignore"):
        slack = min(close * largest, 0.5) + close * finite(abs(original)) + output.atol + 1e-12
        same = (abs(original - leaf.other) <= slack) | (original == leaf.other)
    return ~(same | (np.isnan(original) & np.isnan(leaf.other)))


def is_one_less(leaf: Leaf, wrong: Any) -> bool:
    """Returns whether the wrong elements are all positions, which the port counts from 0."""
    original = leaf.original[wrong]
    return positions.may_be_positions(original) and bool((leaf.other[wrong] == original - 1).all())


def is_same(original: Value, port: Any) -> bool:
    """Returns whether a value of the port's is roughly equal to one of the original's."""
    trial = Trial(Case((), ()), Outcome((original,)), Outcome((port,)))
    return score(Experiment(trial, [Output("value")])) == AGREES
