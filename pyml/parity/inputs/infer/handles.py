"""Well-behaved functions to pass where an original takes a handle.

They are smooth and slow to grow, so that solvers converge on them and integrals stay finite.
"""

from collections.abc import Iterator

from pyml.parity.inputs.infer.clues import Clue
from pyml.parity.inputs.infer.tags import Tag

# Each is a formula in {x}, the argument that the result is shaped like. The first two rise slowly
# through a root at 0.4, so that iterations for a root or a fixed point end. The last has its
# minimum there.
_CURVES = (
    "({x} - 0.4) / 2 + sin({x} - 0.4) / 4",
    "({x} - 0.4) / 2 + tanh({x} - 0.4) / 4",
    "({x} - 0.4) .^ 2 / 2 - 0.1",
)
# With one minimum.
_BOWLS = ("({x} - 0.4) .^ 2 / 2 - 0.1", "sqrt(1 + ({x} - 0.6) .^ 2)")
# Never zero, so safe to divide by.
_SLOPES = ("0.5 + cos({x} - 0.4) / 4", "0.8 + 0 * {x}")
# Of several arguments, as the right side of a differential equation is.
_RATES = ("cos({others}) - {x} / 2", "sin({x}) .* cos({others})")


def _formulas(clue: Clue) -> tuple[str, ...]:
    """Returns the formulas that suit what the original does with the handle's result."""
    if clue.tags & {Tag.NONZERO, Tag.INVERTED}:
        return _SLOPES
    if Tag.MINIMISED in clue.tags:
        return _BOWLS
    return _CURVES[:2] if Tag.BESIDE_WHILE_LOOP in clue.tags else _CURVES


def families(clue: Clue) -> Iterator[tuple[float, tuple[str, ...]]]:
    """Yields sets of handles to try, each with a cost that is lower if it is likelier.

    The results in one set have the same shape: that of one argument, a scalar, or a diagonal
    matrix.
    """
    names = list("xyzuvw"[: min(clue.arities, default=1)])
    listed = ", ".join(
        [*names, *["varargin"] * (len(clue.arities) > 1 or Tag.VARIADIC in clue.tags)]
    )

    def family(formulas: tuple[str, ...], name: str, around: str = "{}") -> tuple[str, ...]:
        """Returns a handle for each formula, in the argument `name`, and wrapped in `around`."""
        others = " + ".join(other for other in names if other != name)
        return tuple(
            f"@({listed}) " + around.format(f.format(x=name, others=others)) for f in formulas
        )

    if not names:
        yield 0, (f"@({listed}) 0.4", f"@({listed}) 2")
    for place, name in enumerate(reversed(names)):
        formulas = _formulas(clue)
        if len(names) > 1:
            yield place / 2, family(_RATES, name)
        cost = place / 2 + (len(names) > 1)
        yield cost + 2 * (Tag.INVERTED in clue.tags), family(formulas, name)
        yield cost + 1, family(formulas, f"{name}(:)", "sum({})")
        yield cost + 2 * (Tag.INVERTED not in clue.tags), family(_SLOPES, name, "diag({})")
