"""Explanations from what the port is seen to do: raise, misdraw, delegate, or sit on an edge."""

import ast
import math
import re
from collections.abc import Iterator
from typing import Any

from pyml.parity.compare.rounding.nudges import Line, Nudger
from pyml.parity.core.model import Case
from pyml.parity.explain.answers import is_of_class
from pyml.parity.explain.causes import Cause, Finding, Strength, share, tally
from pyml.parity.explain.predicates import cancels
from pyml.parity.explain.repair.program import routines_of
from pyml.parity.explain.repair.sites import OriginalCode, WrittenCall, sites_of
from pyml.parity.explain.study import Study, size_of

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
_OWN_WORK = (ast.BinOp, ast.Compare, ast.For, ast.While, ast.If, ast.AugAssign, ast.Slice)
_NUMPY_ROUTINES = frozenset(
    {"histogram", "interp", "percentile", "quantile", "convolve", "correlate", "gradient", "cov"}
    | {"corrcoef", "polyfit", "unique", "unwrap", "digitize", "linspace", "logspace", "pad"}
)
_CHOOSERS = ("sort", "sortrows", "max", "min", "unique", "mode", "cummax", "cummin", "ismember")
# Everything apart, zeros kept, and equal values kept equal.
_NUDGES = (("normwise", "blank"), ("free",), ("equal",))


def conduct(study: Study) -> Iterator[Finding]:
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
    for pattern, cause, fault in _MESSAGES if kind == "raised" else ():
        if cases := tally([re.search(pattern, trial.port.error) for trial in study.failing]):
            is_plain = cause not in (Cause.INDEX_BASE, Cause.BROADCAST)  # these have many sources
            remedy = (
                "" if is_plain else "Compare the sizes and positions on that line with Octave's."
            )
            yield Finding(cause, Strength.CONDITION, f"The port {fault}, in {cases}.", remedy)
    if kind == "shape":
        shapes = [(d.original, d.port) for t in study.failing if (d := t.difference)]
        for cause, words, test in (
            (Cause.TRANSPOSE, "reversed", lambda a, b: a == b[::-1]),
            (Cause.BROADCAST, "n by n for Octave's n", lambda a, b: b == (math.prod(a),) * 2),
            (Cause.AXIS, "that of one number", lambda a, b: math.prod(b) == 1),
            (Cause.RANGE_END, "1 off", lambda a, b: abs(math.prod(a) - math.prod(b)) == 1),
        ):
            if len(set(shapes)) > 2 and (cases := tally([test(*pair) for pair in shapes])):
                evidence = f"The port's size is {words} in {cases}."
                yield Finding(cause, Strength.CONDITION, evidence)
        evidence = f"The sizes differ in {share(count, count + len(study.passing), 'case')}."
        yield Finding(Cause.SHAPE, Strength.CONDITION, evidence)


def outputs_in_another_order(study: Study) -> Iterator[Finding]:
    if not study.can_compare or study.difference.kind == "raised" or len(study.sample) < 3:
        return
    if study.bench.port.loaded.classdef:  # whose outputs are not returned side by side
        return
    for slot in {other.slot for other in study.bench.outputs} - {study.outputs[0].slot}:
        ports = (trial.port for trial in study.sample)
        swapped = [port._replace(values=(port.values[slot],) * len(port.values)) for port in ports]
        if cases := tally(study.cured(swapped)):
            name = study.outputs[0].root
            evidence = f"Octave's {name} is the port's output {slot + 1} in {cases}."
            remedy = "Return the outputs in the original's order."
            yield Finding(Cause.OTHER, Strength.RELATION, evidence, remedy)


def on_a_knife_edge(study: Study) -> Iterator[Finding]:
    """Any nudge removes the difference. Nudges that keep zeros or ties show what it needs."""
    # Lost digits come and go with any nudge, too.
    is_conduct = study.difference.kind in ("mutated", "draws")
    is_small = study.holds(lambda a: a.relative_gap < 1e-5)
    if study.has(Strength.REPAIR) or is_conduct or is_small or study.holds(cancels):
        return
    small = [Nudger(trial.case) for trial in study.sample if size_of(trial) < 5000]
    nudgers = list(enumerate((small * 12)[:12]))
    moves = [(kinds, case) for kinds in _NUDGES for k, n in nudgers for case in _moved(n, kinds, k)]
    trials = list(zip(moves, study.try_cases([case for _, case in moves]), strict=False))
    apart, zeros, ties = (
        [t for (used, _), t in trials if used == line and not t.original.error] for line in _NUDGES
    )
    agreed = sum(map(study.agrees, apart))
    if agreed < max(4, 0.85 * len(apart)):
        return
    gone = f"It goes away in {share(agreed, len(apart), 'slightly moved input')}"
    keep_zeros, keep_ties = (
        sum(bool(t.difference) for t in tried) >= 0.6 * len(tried) for tried in (zeros, ties)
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


def _moved(nudger: Nudger, kinds: tuple[Any, ...], number: int) -> list[Case]:
    """The case moved by about 1e-5, in each of these ways in turn."""
    moved: list[Case] = []
    for kind in kinds:
        nudger = Nudger(moved[0]) if moved else nudger
        moved = nudger.along(Line(str(number), kind, (max(3e-5 / nudger.eps, 1e3),))) or moved
    return moved


def left_to_a_library(study: Study) -> Iterator[Finding]:
    """A port that computes nothing itself can differ only as its library does."""
    causes, sites = {found.cause for found in study.findings}, []
    is_explained = study.has(Strength.REPAIR) or Cause.PRECISION in causes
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
    if call.target is None:
        return hasattr(str, call.name)
    module = str(getattr(call.target, "__module__", ""))
    return module.startswith(("scipy", "statistics")) or call.name in _NUMPY_ROUTINES
