"""Edits of the numbers that a port has and its original has not."""

import ast
import math
from collections.abc import Iterator

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.repair.sites import EditSite, Replacement, Tier, editor

_GUARD = 1e-4  # a number this small is probably there to guard against 0
_NEAR = 2e-3  # the relative error of a constant that is cut short, as 3.14 is
_NO_GUARD = "The original has no such guard: drop it, or add it there too."
_KNOWN = {
    "np.pi": math.pi,
    "2 * np.pi": 2 * math.pi,
    "np.pi / 2": math.pi / 2,
    "np.pi / 180": math.pi / 180,
    "180 / np.pi": 180 / math.pi,
    "1 / np.pi": 1 / math.pi,
    "np.e": math.e,
    "np.sqrt(2)": math.sqrt(2),
    "np.sqrt(3)": math.sqrt(3),
    "np.sqrt(0.5)": math.sqrt(0.5),
    "np.sqrt(np.pi)": math.sqrt(math.pi),
    "np.sqrt(2 * np.pi)": math.sqrt(2 * math.pi),
    "1 / np.sqrt(2 * np.pi)": 1 / math.sqrt(2 * math.pi),
    "np.sqrt(2 / np.pi)": math.sqrt(2 / math.pi),
    "np.log(2)": math.log(2),
    "np.log(10)": math.log(10),
    "np.log(2 * np.pi)": math.log(2 * math.pi),
    **{f"{a} / {b}": a / b for a, b in ((1, 3), (2, 3), (4, 3), (1, 6), (5, 9))},
}


@editor(Tier.TRAP, ast.Constant, ast.Name)
def short_constant(site: EditSite) -> Iterator[Replacement]:
    """Yields the full value of a constant that was cut short, such as `np.pi` for 3.14159."""
    if number := _number_not_in_original(site):
        for text, value in (_KNOWN | {repr(n): n for n in sorted(site.original.numbers)}).items():
            if 0 < abs(number - value) < _NEAR * value:
                yield Replacement(Cause.PRECISION, text, "Write the constant in full.")


@editor(Tier.TRAP, ast.Constant, ast.Name, ast.Attribute)
def added_guard(site: EditSite) -> Iterator[Replacement]:
    """Yields 0 for a tiny number that only the port has, as in `np.log(p + 1e-15)`."""
    if 0 < _number_not_in_original(site) <= _GUARD or getattr(site.node, "attr", "") in (
        "eps",
        "tiny",
        "epsilon",
    ):
        compares = isinstance(site.above, ast.Compare)
        if compares and site.loop:
            yield Replacement(
                Cause.PRECISION, "0.0", "The port stops sooner than the original: use its rule."
            )
            return
        if (
            isinstance(site.above, ast.BinOp)
            and isinstance(site.above.op, ast.Add)
            and site.above.right is site.node
        ):
            rest = f"({site.text(site.above.left)})"
            yield Replacement(Cause.PRECISION, rest, _NO_GUARD, True, site.span(site.above))
        yield Replacement(
            Cause.BOUNDARY if compares else Cause.PRECISION,
            "0.0",
            _NO_GUARD,
        )


@editor(Tier.TYPO, ast.Constant, ast.Name)
def other_constant(site: EditSite) -> Iterator[Replacement]:
    """Yields the original's nearest numbers in place of one that it does not have."""
    if number := _number_not_in_original(site):
        nearest = sorted(
            site.original.numbers - {0}, key=lambda n: (abs(math.log(n / abs(number))), n)
        )
        for value in nearest[:3]:
            text = repr(value).removesuffix(".0")
            yield Replacement(
                Cause.PRECISION if max(number, value) <= _GUARD else Cause.OTHER,
                text,
                "Use the original's constant.",
            )


def _number_not_in_original(site: EditSite) -> float:
    """Returns the number written here, or named as a global, if the original lacks it; else 0."""
    node = site.node
    value = (
        site.routine.scope.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", 0)
    )
    if not isinstance(value, int | float) or not abs(value) < 1e300:
        return 0.0
    return 0.0 if abs(value) in {1, *site.original.numbers} else float(value)
