"""What the failing cases share that the passing ones lack, and whether they are of two kinds.

A condition that held by chance would fail a build on the next seed. So each of its terms must rule
out most of the passing cases that are left, and do so beyond chance.
"""

import collections
import decimal
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.core.accepted import Condition
from pyml.parity.engine.differences.traits import Facts, is_comparison
from pyml.parity.explain.causes import beyond_chance

NEARLY_ALL = 0.9  # a difference in this share of the cases has no condition
_SIGNIFICANCE = 1e-4  # for each of about a hundred terms that are tried
_FEWEST = 3  # failing cases, for them to share anything
_MOST_TERMS = 2
_MOST_KINDS = 3
_MOSTLY = 0.75  # the share of the cases with a trait that fail, if that trait is a cause
_TRIED = 6  # traits, for telling one kind of failing case from the rest
_DIGITS = 3  # of a threshold


class _Clause(NamedTuple):
    words: str
    is_wanted: bool  # or else the failing cases lack it
    left: list[Facts]  # the passing cases that it does not rule out


def kinds(failing: Sequence[Facts], passing: Sequence[Facts]) -> list[Condition]:
    """Returns a condition for each kind of failing case. Each case meets exactly one of them.

    Two faults in one output look alike, and only their inputs tell them apart.
    """
    found: list[Condition] = []
    earlier: tuple[str, ...] = ()
    while True:
        condition, left = shared(failing, passing)
        is_mixed = not condition.where and len(failing) < NEARLY_ALL * (len(failing) + len(left))
        trait = _one_kind(failing, passing) if is_mixed and len(found) < _MOST_KINDS - 1 else ""
        if not trait:
            return [*found, condition._replace(unless=(*earlier, *condition.unless))]
        found.append(Condition((trait,), earlier))
        earlier += (trait,)
        failing, passing = _without(trait, failing), _without(trait, passing)


def shared(failing: Sequence[Facts], passing: Sequence[Facts]) -> tuple[Condition, list[Facts]]:
    """Returns a condition that all failing cases meet, and the passing ones that meet it too."""
    chosen: list[_Clause] = []
    left = list(passing)
    while len(chosen) < _MOST_TERMS and _FEWEST <= len(failing) < NEARLY_ALL * len(
        [*failing, *left]
    ):
        best = min(_terms(failing, left), key=lambda term: len(term.left), default=None)
        if best is None or 2 * len(best.left) > len(left):
            break
        if not beyond_chance(len(failing), len(left), len(left) - len(best.left), _SIGNIFICANCE):
            break
        chosen.append(best)
        left = best.left
    where, unless = ([t.words for t in chosen if t.is_wanted is way] for way in (True, False))
    return Condition(tuple(where), tuple(unless)), left


def _terms(failing: Sequence[Facts], passing: Sequence[Facts]) -> Iterator[_Clause]:
    """Yields each term that holds of all the failing cases, with the plainest first.

    One that compares numbers must rule out every passing case. Otherwise it only leans one way,
    and some failing case will yet fall on the other side.
    """
    counts = _counts(failing)
    for trait in (trait for trait, count in counts.items() if count == len(failing)):
        left = [facts for facts in passing if trait in facts.traits]
        if not (is_comparison(trait) and left):
            yield _Clause(trait, True, left)
    for name in failing[0].measures:
        if words := _threshold(name, failing, passing):
            yield _Clause(words, True, [])
    for trait, count in _counts(passing).items():
        if trait not in counts and count >= len(passing) / (1 if is_comparison(trait) else 2):
            yield _Clause(trait, False, _without(trait, passing))


def _threshold(name: str, failing: Sequence[Facts], passing: Sequence[Facts]) -> str:
    """Returns a term such as "max(x) > 100", if that measure alone parts the failing cases.

    The bound is put beside the passing cases, so that it takes in any that may yet fail.
    """
    wrong, right = (
        np.array([facts.measures.get(name, np.nan) for facts in cases])
        for cases in (failing, passing)
    )
    if not len(right := right[~np.isnan(right)]):
        return ""
    if wrong.min() > right.max():
        return f"{name} > {_rounded(right.max(), decimal.ROUND_FLOOR)}"
    if wrong.max() < right.min():
        return f"{name} < {_rounded(right.min(), decimal.ROUND_CEILING)}"
    return ""


def _rounded(number: float, way: str) -> str:
    return f"{float(decimal.Context(_DIGITS, way).create_decimal(str(float(number)))) + 0.0:g}"


def _one_kind(failing: Sequence[Facts], passing: Sequence[Facts]) -> str:
    """Returns a trait under which most cases fail, if the other failing cases are another story.

    They are if they have a cause of their own, or if the trait is special and they are rare.
    """
    wrong, right = _counts(failing), _counts(passing)
    causes = [
        trait
        for trait, count in wrong.items()
        if _FEWEST <= count <= len(failing) - _FEWEST
        and count >= _MOSTLY * (count + right[trait])
        and beyond_chance(count, len(passing), len(passing) - right[trait], _SIGNIFICANCE)
    ]
    for trait in sorted(causes, key=lambda trait: right[trait] - wrong[trait])[:_TRIED]:
        others, agreeing = _without(trait, failing), _without(trait, passing)
        condition, left = shared(others, agreeing)
        has_cause = condition.where and len(others) >= _MOSTLY * (len(others) + len(left))
        # The trait tells nothing new if that cause accounts for its cases too.
        own = [facts for facts in failing if trait in facts.traits]
        has_cause = has_cause and not all(facts.meets(condition) for facts in own)
        is_special = any(facts.traits.get(trait) for facts in failing)
        if has_cause or (is_special and len(others) <= (1 - _MOSTLY) * len([*others, *agreeing])):
            return trait
    return ""


def _counts(cases: Sequence[Facts]) -> collections.Counter[str]:
    return collections.Counter(trait for facts in cases for trait in facts.traits)


def _without(trait: str, cases: Sequence[Facts]) -> list[Facts]:
    return [facts for facts in cases if trait not in facts.traits]
