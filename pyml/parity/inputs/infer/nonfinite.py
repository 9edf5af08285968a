"""The inputs outside an inferred spec for which the original gives Inf or NaN on purpose.

Ranges are narrowed to finite answers, since a port need not overflow as the original does. But
`if x < 0, p = Inf; end` is an answer. It is told from an accident by running a copy in which each
Inf and NaN that the code spells is a finite number: a deliberate answer then turns finite.

A plan is a spec in the making, with one guess for each argument or field. A widening undoes one of
its restrictions.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.model import Case
from pyml.parity.core.spec import parse_inputs
from pyml.parity.core.values import Array, count_elements, flatten
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.inputs.generate.sampler import Hints
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.plan import Extent, Guess, InputPlan
from pyml.parity.inputs.infer.probe import Health, ProbeAnswer, Prober, sample
from pyml.parity.inputs.infer.tags import Tag
from pyml.parity.sides.side import OctaveChannel

_SPELLINGS = frozenset({"Inf", "inf", "NaN", "nan", "NA"})
_BY_DIVISION = re.compile(r"(?<![\w.])[01] */ *0(?![\w.])")
_STAND_IN = "1e30"  # beyond any usual number, and finite in single precision too
_NARROWING_WORDS = frozenset({"nonzero", "sorted", "unique", "spd"})
_CASES_PER_PLAN = 48
_LARGEST_THRESHOLD = 1e6  # a larger number in the code is not taken for one


class Deliberate(NamedTuple):
    cases: Sequence[Case]  # the smallest first
    plan: InputPlan  # widened wherever that adds such cases, and no accidents


class _MadeFinite(OctaveChannel):
    """Runs the original from a copy in which each Inf and NaN in the code is a finite number."""

    name = "finite"

    def __init__(self) -> None:
        self.rewritings = (_made_finite,)


def _made_finite(parsed: Parsed) -> Iterator[rewrite.Edit]:
    """Yields edits that make each `Inf`, `nan(2, 3)` or `1 / 0` finite, except in comparisons."""
    for node in (
        parser.descendants(parsed.root, "identifier", "binary_operator") if parsed.ok else ()
    ):
        if node.end_byte - node.start_byte > len("1 / 0") or not (holder := node.parent):
            continue
        is_called = holder.type == "function_call" and holder.children[0] == node
        if parser.text(node) in _SPELLINGS and is_called:
            yield rewrite.wrap(parsed, holder, f"({_STAND_IN} * ", ")")
            yield rewrite.replace(parsed, node, "ones")
        elif parser.text(node) in _SPELLINGS or _BY_DIVISION.fullmatch(parser.text(node)):
            is_named = holder.type == "field_expression" or (
                holder.type == "assignment" and holder.children[0] == node
            )
            if holder.type != "comparison_operator" and not is_named:
                yield rewrite.replace(parsed, node, _STAND_IN)


def deliberate(plan: InputPlan, clues: Clues, prober: Prober) -> Deliberate:
    """Returns the cases outside the plan on which the original means to give Inf or NaN.

    Each restriction is undone in turn, so that the other inputs stay as they are meant.
    """
    original = prober.original
    sources = [original.target.source, *original.target.files.values()]
    if not any(s.words & _SPELLINGS or _BY_DIVISION.search(s.code) for s in sources):
        return Deliberate((), plan)
    hints = Hints(
        tuple(sorted({n for n in original.target.source.numbers if n <= _LARGEST_THRESHOLD}))
    )

    def answers(tried: InputPlan) -> list[ProbeAnswer]:
        """Returns the original's answers to a sample of this plan's cases."""
        with prober.sweep():
            return prober.answers(
                sample(tried.spec, _CASES_PER_PLAN, original, hints), may_be_empty=True
            )

    usual = {_kinds_of_number(answer) for answer in answers(plan) if answer.health}
    found: list[Case] = []
    widest = plan
    for widen in _widenings(plan, clues, max(hints.numbers, default=0)):
        tried = answers(widen(plan))
        void = [answer for answer in tried if answer.health is Health.VOID]
        with prober.sweep(), prober.watching(_MadeFinite()):
            again = prober.answers([answer.case for answer in void], may_be_empty=True)
        meant = [a for a, b in zip(void, again, strict=True) if b.health is Health.SOUND]
        has_accident = len(meant) < sum(answer.health is not Health.SOUND for answer in tried)
        if any(kinds - {"finite"} for kinds in usual):
            meant = _caused_by_widening(meant, plan, usual, prober)
        found += (answer.case for answer in meant)
        if meant and not has_accident:
            widest = widen(widest)
    return Deliberate(sorted(found, key=lambda case: count_elements(case.values)), widest)


def _caused_by_widening(
    answers: Sequence[ProbeAnswer], plan: InputPlan, usual: set[frozenset[str]], prober: Prober
) -> list[ProbeAnswer]:
    """Returns those of the answers whose Inf or NaN is due to the values outside the plan.

    The usual answers may hold some too, as padding. So an answer is kept if its kinds of number are
    new, or if they change once the values outside the plan are moved to the middle of their ranges.
    """
    inputs = parse_inputs(plan.spec)
    assembler, kept = Assembler(inputs, prober.original.derive), []
    for answer in answers:
        drawn = answer.case.sample
        assert drawn
        arrays = []
        for variable, array in zip(inputs.variables, drawn.arrays, strict=True):
            low, high = variable.bounds(drawn.sizes)
            middle = (low + high) // 2 if variable.whole else (low + high) / 2
            arrays.append(
                np.where((array < low) | (array > high), middle, array).astype(array.dtype)
            )
        inside = assembler.cases([drawn._replace(arrays=tuple(arrays))], [answer.case.stream])
        beside = (twin for twin in prober.answers(inside, may_be_empty=True) if twin.health)
        kinds = _kinds_of_number(answer)
        if kinds not in usual or any(_kinds_of_number(twin) != kinds for twin in beside):
            kept.append(answer)
    return kept


def _kinds_of_number(answer: ProbeAnswer) -> frozenset[str]:
    """Returns which of "nan", "inf", "-inf" and "finite" an answer holds."""
    numbers = [np.real(array) for array in flatten(answer.outcome.values).arrays]
    tests: dict[str, Callable[[Array], Any]] = {
        "nan": np.isnan,
        "inf": np.isposinf,
        "-inf": np.isneginf,
        "finite": np.isfinite,
    }
    return frozenset(kind for kind, test in tests.items() if any(test(n).any() for n in numbers))


def _widenings(
    plan: InputPlan, clues: Clues, literal: float
) -> Iterator[Callable[[InputPlan], InputPlan]]:
    """Yields functions that each undo one restriction: a word, a range, conditions or sizes.

    `literal` is the largest number in the code, which may be a threshold.
    """
    for guess in plan.guesses:
        is_size = guess.layout == "scalar" and guess.extents
        if guess.kind not in ("real", "integer", "index") or is_size:
            continue
        if clues.of[guess.name].has(Tag.GRAPH_WEIGHT):
            continue
        if guess.words & _NARROWING_WORDS:
            words = guess.words - _NARROWING_WORDS | (
                {"symmetric"} if "spd" in guess.words else set()
            )
            yield partial(_changed, guess.name, words=words)
        if guess.bounds and not any("int" in word for word in guess.words):
            # A number that sizes an array or ends a loop could ask for too much if it were large.
            may_grow = not clues.of[guess.name].tags & {
                Tag.SETS_A_SIZE,
                Tag.IN_WHILE_TEST,
                Tag.COUNT,
                Tag.LOOP_END,
            }
            for bounds in _wider_ranges(guess, literal if may_grow else None):
                yield partial(_changed, guess.name, bounds=bounds)
    if plan.conditions:
        yield lambda other: replace(other, conditions=())
    if any(low != Extent(1) for low in plan.least.values()):
        yield lambda other: replace(other, least=dict.fromkeys(other.least, Extent(1)))


def _changed(name: str, plan: InputPlan, **changes: object) -> InputPlan:
    """Returns the plan with these changes to the guess of this name."""
    return plan.changed(next(guess for guess in plan.guesses if guess.name == name), **changes)


def _wider_ranges(
    guess: Guess, literal: float | None
) -> Iterator[tuple[float | Extent, float | Extent]]:
    """Yields a guess's range with a little more at each end, and then out past `literal`.

    `literal` is the largest number in the code, or None if the value must stay small.
    """
    assert guess.bounds
    low, high = guess.bounds
    # No position lies below 1, and the port is given it less 1.
    lower = low if isinstance(low, Extent) or guess.kind == "index" else min(low // 1, 0) - 2
    if isinstance(high, Extent):
        yield lower, Extent(high.constant + 2, high.terms)
    elif literal is None or isinstance(lower, Extent):
        yield lower, math.ceil(high) + 2
    else:
        yield lower, math.ceil(high) + 2
        reach = math.ceil(max(2 * literal, 2 * abs(high), 2 * abs(lower)))
        yield lower if guess.kind == "index" else -reach, reach
