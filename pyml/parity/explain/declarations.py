"""Explains differences that a line in parity.toml would allow: a freedom, tolerance or range.

A freedom is a word of the outputs spec, such as `unordered`, which sets a flag of an `Output`. A
line is offered only for a difference that may be no fault, and once a whole run agrees with it.
"""

import dataclasses
import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyml.parity.compare.rough import distance
from pyml.parity.core.model import Trial
from pyml.parity.core.spec import Output
from pyml.parity.core.spec.syntax import statements
from pyml.parity.explain.answers import answers_of, is_whole
from pyml.parity.explain.causes import (
    Cause,
    Finding,
    Strength,
    beyond_chance,
    is_reached,
    share,
    tally,
)
from pyml.parity.explain.study import Study

# How each flag of an `Output` is written in a spec.
_WORDS = {"index": "index", "signless": "up to sign", "unordered": "unordered", "labels": "labels"}
_WORDS["any_class"] = "any class"
# The words to try, the cause, how the answers then agree, and when that is no fault.
_FREEDOMS = (
    ("index", Cause.INDEX_BASE, "if one side counts from 0", "the port is meant to count from 0"),
    ("signless", Cause.DEFAULT_DIFFERS, "up to the sign of each column", "the sign is arbitrary"),
    ("unordered", Cause.ELEMENT_ORDER, "in another order", "the order does not matter"),
    ("labels", Cause.DEFAULT_DIFFERS, "up to the names of the groups", "only the grouping matters"),
    ("signless unordered", Cause.DEFAULT_DIFFERS, "up to order and sign", "both are arbitrary"),
)
# Functions whose answer mathematics fixes only up to its order, or up to signs.
_UNORDERED = ("roots", "eig", "eigs", "null", "residue", "schur")
_FACTORISATIONS = ("eig", "eigs", "svd", "svds", "qr", "null", "orth", "schur", "pca", "hess")
# Python that gives positions, which count from 0.
_POSITIONS = r"\b(arg|find|(flat)?nonzero|where|index|search|enumerate|unique|digitize|a?range)"
_SOLVERS = (
    *("fzero", "fsolve", "fminunc", "fminsearch", "fminbnd", "sqp", "lsqnonneg", "glpk", "qp"),
    *("quad", "quadgk", "quadcc", "quadl", "quadv", "integral", "integral2", "integral3"),
    *("dblquad", "quad2d", "ode45", "ode23", "ode23s", "ode15s", "lsode"),
    *("pcg", "gmres", "bicg", "bicgstab", "eigs", "svds"),
)
_GROSS_GAP = 1e-3  # of the answer: no tolerance or range is offered for a larger gap
_RANGES = ((-1000, 1000), (-10, 10), (0.001, 1000))
_CHECKED_CASES = 40  # of those that fail, and of those that pass
_SHARE_IF_ARBITRARY = 0.6  # of the failing cases, which a freedom must cure


def only_a_convention(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields the first freedom under which the answers agree, such as counting from 0."""
    if not study.answers or study.outputs[0].channel:
        return
    output, is_arbitrary = study.outputs[0], _is_arbitrary(study)
    for flags, cause, how, harmless in _FREEDOMS:
        freed = _freed(output, flags)
        if not _is_plausible(study, flags, earlier) or not (
            cases := _cases_cured(study, output, freed)
        ):
            continue
        outputs = [_freed_enough(study, o) if o != output else freed for o in study.bench.outputs]
        line, remedy = outputs_text(outputs, study.bench.request.asked), ""
        if _may_be_free(study, flags, outputs) and study.passes(outputs=line):
            usual = f"{cause.value}\n" * (flags == "index")
            remedy = f'{usual}If {harmless}, declare it: outputs = "{line}"'
        elif flags != "index":
            remedy = "Find the step at which the original settles this, and do the same."
        is_sure = flags == "index" or (is_arbitrary and "declare" in remedy)
        # An order has other explanations, such as ties, which should come first.
        unsure = Strength.CONDITION if "unordered" in flags else Strength.RELATION
        evidence = f"The values of {output.name} are equal {how} in {cases}."
        # Only an order or a sign that mathematics leaves open is nobody's fault.
        proposal = line if is_sure and flags != "index" else ""
        yield Finding(
            cause, Strength.CERTAIN if is_sure else unsure, evidence, remedy, "", proposal
        )
        return


def within_a_solvers_tolerance(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if the original iterates and the gaps are small, as with two root finders.

    The remedy is the tightest of a few tolerances with which a whole run agrees.
    """
    solver = study.original_calls(*_SOLVERS)
    has_limit = any(0 < number < 1e-2 for number in study.original.numbers)
    if has_limit or any("tol" in word.lower() for word in study.original.words):
        solver = solver or study.original_calls("while", "until", "break")
    if (
        not (solver and study.answers)
        or is_reached(Strength.MEND, earlier)
        or study.outputs[0].channel
    ):
        return
    iterates = f"calls {solver}" if solver in _SOLVERS else "iterates"
    # A whole run meets larger gaps than these few cases, and answers nearer to 0.
    for margin, is_absolute in ((2, False), (20, True), (2000, True)):
        outputs = [_tolerant(o, study.failing, margin, is_absolute) for o in study.bench.outputs]
        loosened = outputs[study.difference.output]
        line = outputs_text(outputs, study.bench.request.asked)
        if loosened != study.outputs[0] and study.passes(outputs=line):
            evidence = f"The original {iterates}, and a whole run agrees with {_written(loosened)}."
            remedy = f'If each side stops at its own tolerance, declare one: outputs = "{line}"'
            yield Finding(Cause.PRECISION, Strength.RELATION, evidence, remedy, "", line)
            return


def within_a_range(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a range to declare, if digits are lost only on extreme values of open inputs."""
    inputs, failing = study.inputs, study.failing
    if not inputs or is_reached(Strength.MEND, earlier) or len(study.answers) < len(study.sample):
        return
    if not study.answers or not all(a.relative_gap < _GROSS_GAP for a in study.answers):
        return
    derived = {derivation.name for derivation in inputs.derivations}
    unbounded = (v for v in inputs.variables if v.interval is None and v.natural_bounds is None)
    names = {v.name for v in unbounded if not (v.is_size or v.whole)} - derived
    for low, high in _RANGES:

        def is_inside(trial: Trial, low: float = low, high: float = high) -> bool:
            arrays = (a.array.real for a in study.arguments(trial) if a.name in names)
            return not any(((array < low) | (array > high)).any() for array in arrays)

        agreed = sum(map(is_inside, study.passing))
        if any(map(is_inside, failing)) or not beyond_chance(
            len(failing) - 1, len(study.passing), agreed
        ):
            continue
        texts = (statement.text for statement in statements(inputs.text, "inputs"))
        interval = f" in {low:g}..{high:g}"
        line = "; ".join(text + interval * (re.split(r"[\s(]", text)[0] in names) for text in texts)
        if study.passes(inputs=line):
            cases = share(len(failing), len(failing))
            evidence = f"The gap is small, and in {cases} an input leaves {low:g}..{high:g}."
            remedy = "If such inputs cannot occur, declare it: "
            remedy += f"inputs = {json.dumps(line, ensure_ascii=False)}"
            yield Finding(Cause.DOMAIN, Strength.CONDITION, evidence, remedy)
        return


def outputs_text(outputs: Sequence[Output], asked: int) -> str:
    """Returns the outputs as a spec, with ~ for each of the `asked` that is not compared."""
    values = [output for output in outputs if not output.channel]
    count = max([asked, *(output.position + 1 for output in values)])
    parts = [
        "; ".join(_written(output) for output in values if output.position == position) or "~"
        for position in range(count)
    ]
    return "; ".join(parts + [_written(output) for output in outputs if output.channel])


def _written(output: Output) -> str:
    """Returns one output as a spec writes it, such as "V up to sign rtol 1e-6"."""
    words = [word for flag, word in _WORDS.items() if getattr(output, flag)]
    words += [
        f"{name} {number:g}".replace("e-0", "e-").replace("e+", "e")
        for name, number in (("rtol", output.rtol), ("atol", output.atol))
        if number
    ]
    return " ".join([output.name, *words])


def _freed(output: Output, flags: str) -> Output:
    """Returns the output with these freedoms declared.

    An index that is already declared is taken back, to see whether the port counts from 1.
    """
    changes: dict[str, Any] = {flag: flag != "index" or not output.index for flag in flags.split()}
    return dataclasses.replace(output, **changes)


def _cases_cured(study: Study, output: Output, freed: Output) -> str:
    """Returns in words how many failing cases agree once the output is freed; "" if too few."""

    def cured(trial: Trial) -> bool:
        return distance([freed], trial, trial.port).cures(distance([output], trial, trial.port))

    if not cured(study.witness):
        return ""
    kept = (distance([freed], t, t.port).gap < math.inf for t in study.passing[:_CHECKED_CASES])
    return (
        _enough_cases(study, list(map(cured, study.failing[:_CHECKED_CASES]))) if all(kept) else ""
    )


def _enough_cases(study: Study, results: list[bool]) -> str:
    """Returns in words how many cases fit, or "" if too few do.

    Fewer are enough for eigenvectors and the like. Repeated values are drawn often, and with them
    the answer is noise that no freedom cures.
    """
    return tally(results, _SHARE_IF_ARBITRARY) if _is_arbitrary(study) else tally(results)


def _is_arbitrary(study: Study) -> bool:
    """Returns whether the original calls a function whose order or signs are arbitrary."""
    return bool(study.original_calls(*_UNORDERED, *_FACTORISATIONS))


def _freed_enough(study: Study, output: Output) -> Output:
    """Returns another output with the first freedom that makes it agree, if it needs one."""
    options = [output, *(_freed(output, flags) for flags, *_ in _FREEDOMS if flags != "labels")]
    for option in options if not output.channel else ():
        kept = [distance([option], t, t.port).is_negligible for t in study.sample]
        if _enough_cases(study, kept):
            return option
    return output


def _is_plausible(study: Study, flags: str, earlier: Sequence[Finding]) -> bool:
    """Returns whether there is enough evidence to try these freedoms at all.

    A freedom may also fit a plainer fault: `up to sign` would cover a lost minus sign.
    """
    answers = study.answers
    if is_reached(Strength.RELATION, earlier) and flags != "index" and not _is_arbitrary(study):
        return False
    if "signless" in flags:
        return bool(study.original_calls(*_FACTORISATIONS))
    if flags == "labels":
        grouped = [a for a in answers if 1 < len(np.unique(a.original)) < a.original.size]
        whole = all(is_whole(a.original) and is_whole(a.port) for a in answers)
        renamed = all(set(a.port.flat) - set(a.original.flat) <= {0} for a in answers)
        return len(grouped) >= 3 and whole and renamed
    return study.variety >= 3 and not (
        flags == "index" and study.passing and study.outputs[0].index
    )


def _may_be_free(study: Study, flags: str, outputs: Sequence[Output]) -> bool:
    """Returns whether the original leaves this open, so that to declare it hides no fault."""
    if flags == "index":
        return not study.outputs[0].index and study.port_has(_POSITIONS)
    if flags == "labels":  # classes that are always exchanged are not arbitrary
        pairs = {
            pair for a in study.answers for pair in zip(a.original.flat, a.port.flat, strict=True)
        }
        return len(pairs) > len(dict(pairs))
    if "signless" in flags and study.original_calls("sign"):
        return False
    if not any(
        new.unordered > old.unordered for new, old in zip(outputs, study.bench.outputs, strict=True)
    ):
        return True
    # Values that stay in order while their vectors move would be paired wrongly.
    sizes = [max(np.size(t.original.values[o.slot]) for t in study.sample) for o in outputs]
    is_whole_answer = all(o.unordered or size == 1 for o, size in zip(outputs, sizes, strict=True))
    is_open = study.original_calls(*_UNORDERED) and not study.original_calls("sort", "sortrows")
    return bool(is_open and is_whole_answer)


def _tolerant(output: Output, trials: Sequence[Trial], margin: float, is_absolute: bool) -> Output:
    """Returns the output with a tolerance that covers every gap by this margin.

    The tolerance is the smallest power of ten that does. If it would be gross, none is added.
    """
    found = [answers_of(output, trial) for trial in trials] if not output.channel else []
    parts = [answers for answers in found if answers and answers.relative_gap > 1e-14]
    if not parts or not all(np.isfinite(a.wanted - a.got).all() for a in parts):
        return output
    sizes = abs(np.concatenate([a.wanted for a in parts]))
    gaps = abs(np.concatenate([a.wanted - a.got for a in parts]))
    # An absolute tolerance is a share of the usual answer, and hides nothing in a small one.
    usual = 10.0 ** min(math.floor(math.log10(np.median(sizes) or 1)) + 1, 0)
    relative, mixed = (gaps / sizes).max(), (gaps / (usual + sizes)).max()
    is_absolute = is_absolute or relative > 100 * mixed
    tolerance = float(f"1e{math.ceil(math.log10(margin * (mixed if is_absolute else relative)))}")
    atol = max(float(f"{tolerance * usual:.0e}") * is_absolute, output.atol)
    loosened = dataclasses.replace(output, rtol=max(tolerance, output.rtol), atol=atol)
    return loosened if tolerance <= _GROSS_GAP else output
