"""Explains a difference by what the port is seen to do, such as change an argument.

Each public function is an experiment: it is given the findings of those before it, and yields its
own. A nudge moves a case's inputs very slightly.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pyml.parity.compare.closeness import magnitude
from pyml.parity.compare.rounding.nudges import Nudger, nudged_in_turn
from pyml.parity.compare.rounding.probes import Movement, NoiseProbe
from pyml.parity.compare.values import is_of_class
from pyml.parity.core.model import Case
from pyml.parity.core.values import Returned
from pyml.parity.explain.answers import Answers
from pyml.parity.explain.causes import (
    NEARLY_ALL,
    Cause,
    Finding,
    Strength,
    share,
    tally,
)
from pyml.parity.explain.study import Study, size_of
from pyml.parity.explain.transforms import SEVERAL

_CHOOSERS = ("sort", "sortrows", "max", "min", "unique", "mode", "cummax", "cummin", "ismember")
_NUDGED_CASES = 12
_LARGEST_NUDGED = 5000  # numbers in a case
_FEWEST_CURED = 4  # nudged cases
_SHARE_STILL_FAILING = 0.6  # of the nudges that keep zeros or ties, if the difference needs those
# Three ways to nudge a case: with every value moved apart, zeros kept, or equal values kept equal.
_NUDGES: tuple[tuple[Movement, ...], ...] = (
    ("normwise", "zero arrays"),
    ("componentwise",),
    ("keep equal",),
)


def conduct(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields what is seen directly: a changed argument, other random draws or another class."""
    kind, count = study.difference.kind, len(study.failing) or 1
    if kind == "mutated":
        evidence = f"The caller's {study.difference.where} is overwritten in {share(count, count)}."
        yield Finding(Cause.IN_PLACE, Strength.CERTAIN, evidence)
    if kind == "draws":
        evidence = f"The port asks for other random numbers than Octave in {share(count, count)}."
        remedy = "Draw the same kinds and amounts, in the same order."
        yield Finding(Cause.OTHER, Strength.CERTAIN, evidence, remedy)
    if is_of_class(study.difference):
        remedy = "Give the class that Octave does: arithmetic and indexing depend on it."
        evidence = f"The classes differ in {share(count, count + len(study.passing), 'case')}."
        yield Finding(Cause.OTHER, Strength.CERTAIN, evidence, remedy)


def wrong_shape(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if the port's answer has Octave's size reversed, at several sizes."""
    shapes = [(d.original, d.port) for t in study.failing if (d := t.difference)]
    is_varied = study.difference.kind == "shape" and len(set(shapes)) >= SEVERAL
    if is_varied and (cases := tally([original == port[::-1] for original, port in shapes])):
        yield Finding(
            Cause.TRANSPOSE, Strength.CONDITION, f"The port's size is reversed in {cases}."
        )


def outputs_in_another_order(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if another of the port's outputs is Octave's answer for this one."""
    if not study.can_compare or study.difference.kind == "raised" or len(study.sample) < SEVERAL:
        return
    # After a sequence of calls, the outputs are a result and an object, and have no order.
    if any(isinstance(value, Returned) for value in study.witness.original.values):
        return
    for slot in {other.slot for other in study.bench.outputs} - {study.outputs[0].slot}:
        ports = (trial.port for trial in study.sample)
        swapped = [port._replace(values=(port.values[slot],) * len(port.values)) for port in ports]
        if cases := tally(study.cured(swapped)):
            name = study.outputs[0].root
            evidence = f"Octave's {name} is the port's output {slot + 1} in {cases}."
            remedy = "Return the outputs in the original's order."
            yield Finding(Cause.OTHER, Strength.RELATION, evidence, remedy)


def needs_exact_inputs(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if nearly any nudge removes the difference, as for `>` in place of `>=`.

    Nudges that keep zeros, or keep equal values equal, then show which of those it needs.
    """
    # Lost digits also come and go with any nudge, so small gaps are left to other experiments.
    is_conduct = study.difference.kind in ("mutated", "draws")
    is_small = study.holds(lambda a: a.relative_gap < 1e-5)
    is_named = any(f.strength is Strength.MEND and f.cause is not Cause.OTHER for f in earlier)
    if is_named or is_conduct or is_small or study.holds(_cancels):
        return
    small = [Nudger(trial.case) for trial in study.sample if size_of(trial) < _LARGEST_NUDGED]
    nudgers = list(enumerate((small * _NUDGED_CASES)[:_NUDGED_CASES]))
    moves = [
        (movements, case)
        for movements in _NUDGES
        for k, n in nudgers
        for case in _moved(n, movements, k)
    ]
    trials = list(zip(moves, study.try_cases([case for _, case in moves]), strict=False))
    apart, zeros, ties = (
        [t for (used, _), t in trials if used == way and not t.original.error] for way in _NUDGES
    )
    agreed = sum(map(study.agrees, apart))
    if agreed < max(_FEWEST_CURED, NEARLY_ALL * len(apart)):
        return
    gone = f"It goes away in {share(agreed, len(apart), 'slightly moved input')}"
    keep_zeros, keep_ties = (
        sum(bool(t.difference) for t in tried) >= _SHARE_STILL_FAILING * len(tried)
        for tried in (zeros, ties)
    )
    if keep_zeros:
        yield Finding(Cause.BOUNDARY, Strength.RELATION, f"{gone}, unless zeros are kept.")
    elif keep_ties:
        chooses = study.original_calls(*_CHOOSERS) or any(output.index for output in study.outputs)
        cause = Cause.TIE_ORDER if chooses else Cause.BOUNDARY
        yield Finding(cause, Strength.RELATION, f"{gone}, unless equal values are kept equal.")


def _moved(nudger: Nudger, movements: tuple[Movement, ...], seed: int) -> list[Case]:
    """Returns the case moved by about 1e-5 in all of these ways, or nothing if none moves it."""
    step = max(3e-5 / nudger.eps, 1e3)
    return nudged_in_turn(nudger, (NoiseProbe(str(seed), each, (step,)) for each in movements))


def _cancels(a: Answers) -> bool:
    """Returns whether the gap is the size of a rounding error in the square of the largest input.

    Cancellation leaves such a gap, as in a variance computed as mean(x.^2) - mean(x)^2.
    """
    largest = magnitude(a.original, *(b.array for b in a.arguments if b.array.dtype.kind == "f"))
    gap = abs(a.wanted - a.got)
    least = np.minimum(gap, abs(a.wanted**2 - a.got**2))  # the answer may be a root
    is_lost = (gap > 1e-13 * abs(a.wanted)).any()  # more than the answer's own last digits
    return bool(is_lost and least.max() < 1e-14 * largest**2 and gap.max() < 1e-7 * largest)
