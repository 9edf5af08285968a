"""Explains a difference by what the port is seen to do, such as raise or lean on a library.

Each public function is an experiment: it is given the findings of those before it, and yields its
own. A nudge moves a case's inputs very slightly.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Sequence

from pyml.parity.compare.rounding.nudges import Nudger, nudged_in_turn
from pyml.parity.compare.rounding.probes import Movement, NoiseProbe
from pyml.parity.compare.values import is_of_class
from pyml.parity.core.model import Case
from pyml.parity.core.values import Returned
from pyml.parity.explain.causes import (
    NEARLY_ALL,
    Cause,
    Finding,
    Strength,
    is_reached,
    share,
    tally,
)
from pyml.parity.explain.predicates import cancels
from pyml.parity.explain.repair.program import routines_of
from pyml.parity.explain.repair.sites import OriginalCode, WrittenCall, sites_of
from pyml.parity.explain.study import Study, size_of
from pyml.parity.explain.transforms import SEVERAL

# What an exception says, the cause that it points to, and the fault in words.
_MESSAGES = (
    (r"index (\d+) is out of bounds.* size \1\b", Cause.INDEX_BASE, "indexes one past the end"),
    (r"(list|string|tuple) .*index out of range", Cause.INDEX_BASE, "indexes past the end"),
    (r"math domain|expected a (nonnegative|positive) input", Cause.DOMAIN, "leaves the reals"),
    (r"could not (be )?broadcast", Cause.BROADCAST, "combines unequal shapes"),
    (r"mismatch in its core dimension|not aligned", Cause.TRANSPOSE, "multiplies unequal sizes"),
    (r"AxisError", Cause.AXIS, "names an axis that its array lacks"),
    (r"integer .* out of bounds for u?int", Cause.INTEGER_SATURATION, "overflows an integer type"),
    (r"Cannot cast .*float.* to .*int", Cause.INTEGER_TRUNCATION, "stores fractions in integers"),
    (r"cannot convert float NaN", Cause.NAN_HANDLING, "turns NaN into an integer"),
    (r"ZeroDivisionError", Cause.BOUNDARY, "divides by zero, where Octave goes on"),
    (r"zero-size array|empty sequence", Cause.BOUNDARY, "reduces an empty array"),
    (r"Singular matrix", Cause.BOUNDARY, "stops at a singular matrix, where Octave goes on"),
)
# A cause, the port's size in words, and a test of Octave's shape and the port's.
_Shape = tuple[int, ...]
_SHAPES: tuple[tuple[Cause, str, Callable[[_Shape, _Shape], bool]], ...] = (
    (Cause.TRANSPOSE, "reversed", lambda a, b: a == b[::-1]),
    (Cause.BROADCAST, "n by n for Octave's n", lambda a, b: b == (math.prod(a),) * 2),
    (Cause.AXIS, "that of one number", lambda a, b: math.prod(b) == 1),
    (Cause.RANGE_END, "1 off", lambda a, b: abs(math.prod(a) - math.prod(b)) == 1),
)
_OWN_WORK = (ast.BinOp, ast.Compare, ast.For, ast.While, ast.If, ast.AugAssign, ast.Slice)
_NUMPY_ROUTINES = frozenset(
    {"histogram", "interp", "percentile", "quantile", "convolve", "correlate", "gradient", "cov"}
    | {"corrcoef", "polyfit", "unique", "unwrap", "digitize", "linspace", "logspace", "pad"}
)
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


def known_exception(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields the cause that the port's exception points to, if its message is a known one."""
    if study.difference.kind != "raised":
        return
    for pattern, cause, fault in _MESSAGES:
        if cases := tally([re.search(pattern, trial.port.error) for trial in study.failing]):
            remedy = ""
            if cause in (Cause.INDEX_BASE, Cause.BROADCAST):  # these have many sources
                remedy = "Compare the sizes and positions on that line with Octave's."
            yield Finding(cause, Strength.CONDITION, f"The port {fault}, in {cases}.", remedy)


def wrong_shape(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields the causes of a wrong shape, from how it relates to Octave's at several sizes."""
    if study.difference.kind != "shape":
        return
    shapes = [(d.original, d.port) for t in study.failing if (d := t.difference)]
    for cause, words, test in _SHAPES:
        if len(set(shapes)) >= SEVERAL and (cases := tally([test(*pair) for pair in shapes])):
            yield Finding(cause, Strength.CONDITION, f"The port's size is {words} in {cases}.")
    count = len(study.failing) or 1
    evidence = f"The sizes differ in {share(count, count + len(study.passing), 'case')}."
    yield Finding(Cause.SHAPE, Strength.CONDITION, evidence)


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
    if is_reached(Strength.REPAIR, earlier) or is_conduct or is_small or study.holds(cancels):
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
    elif study.original_calls("round"):
        evidence = f"{gone}, and the original rounds: the value is likely an exact half."
        yield Finding(Cause.ROUNDING_TIES, Strength.CONDITION, evidence)
    else:
        remedy = (
            "A comparison or a cut-off falls the other way here. Compare its form, and how each "
            "side computes and rounds the numbers that reach it."
        )
        evidence = f"{gone}: it needs an exact value."
        yield Finding(Cause.BOUNDARY, Strength.CONDITION, evidence, remedy)


def _moved(nudger: Nudger, movements: tuple[Movement, ...], seed: int) -> list[Case]:
    """Returns the case moved by about 1e-5 in all of these ways, or nothing if none moves it."""
    step = max(3e-5 / nudger.eps, 1e3)
    return nudged_in_turn(nudger, (NoiseProbe(str(seed), each, (step,)) for each in movements))


def left_to_a_library(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if the port only calls library functions, such as np.percentile.

    It computes nothing itself, so it can differ only because their conventions are not Octave's.
    """
    causes, sites = {found.cause for found in earlier}, []
    is_explained = is_reached(Strength.REPAIR, earlier) or Cause.PRECISION in causes
    if study.can_compare and study.difference.kind == "value" and not is_explained:
        sites = [site for r in routines_of(study)[:6] for site in sites_of(r, OriginalCode())]
    names = dict.fromkeys(c.name for site in sites if (c := site.call()) and _has_conventions(c))
    if names and not any(isinstance(site.node, _OWN_WORK) for site in sites):
        cases = share(len(study.failing), len(study.failing) + len(study.passing), "case")
        evidence = f"The port leaves the work to {' and '.join(names)}, and differs in {cases}."
        # The port has no branch for a special case, so the library's must be what differs.
        strength = Strength.CONDITION if Cause.BOUNDARY in causes else Strength.HINT
        yield Finding(Cause.DEFAULT_DIFFERS, strength, evidence)


def _has_conventions(call: WrittenCall) -> bool:
    """Returns whether a call is to a function that may have other defaults than Octave's."""
    if call.target is None:
        return hasattr(str, call.name)
    module = str(getattr(call.target, "__module__", ""))
    return module.startswith(("scipy", "statistics")) or call.name in _NUMPY_ROUTINES
