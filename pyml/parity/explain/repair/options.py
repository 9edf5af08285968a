"""Edits that give a library call another value for one of its options."""

import ast
import functools
import inspect
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyml.parity.explain.locate.trace import plain
from pyml.parity.explain.repair.sites import EditSite, Replacement, Tier, WrittenCall, editor
from pyml.parity.sides.port.signatures import signature_of

_VALUES: dict[str, tuple[Any, ...]] = {
    "axis": (0, 1, None),
    "ddof": (0, 1),
    "order": ("F", "C"),
    "kind": ("stable",),
    "side": ("left", "right"),
    "indexing": ("ij", "xy"),
    "ord": (2, 1, "fro"),
    "norm": ("backward", "ortho", "forward"),
    "method": ("hazen", "linear", "weibull", "nearest", "midpoint", "average", "min", "ordinal"),
    "mode": ("constant", "nearest", "reflect", "mirror", "wrap", "edge", "symmetric", "full"),
    "boundary": ("fill", "symm", "wrap"),
    "bc_type": ("not-a-knot", "natural"),
    "detrend": (False, "constant"),
    "type": ("constant", "linear"),
    "edge_order": (1, 2),
}
_CAUSES = {
    **dict.fromkeys(("axis", "rowvar"), "axis"),
    **dict.fromkeys(("ddof", "norm", "density"), "normalisation"),
    **dict.fromkeys(("side", "right"), "boundary"),
    **dict.fromkeys(("lower", "upper", "indexing"), "transpose default-differs"),
    **dict.fromkeys(("mode", "boundary"), "default-differs boundary"),
    "bias": "normalisation default-differs",
    "order": "element-order",
    "kind": "tie-order",
    "keepdims": "broadcast",
    "endpoint": "range-end",
    "full_matrices": "shape default-differs",
}
# These change what is checked, copied or shown; some let a call write where it should not.
_NOT_BEHAVIOUR = (
    *("overwrite", "check", "assume", "copy", "return", "subok", "disp", "full_out", "where"),
    *("stable", "plot", "show", "verbose", "compute", "optimize", "retstep"),
)


@editor(Tier.TRAP, ast.Call)
def other_option(site: EditSite) -> Iterator[Replacement]:
    """Yields a call with a flag turned, or another value for an option such as `axis` or `ddof`."""
    call = site.call()
    if not call or any(isinstance(argument, ast.Starred) for argument in call.args):
        return
    for place, (name, default) in enumerate(
        _parameters(call.target or getattr(np, call.name, None))
    ):
        if name.startswith(_NOT_BEHAVIOUR) or (name == "order" and default not in ("C", "F")):
            continue
        is_flag = isinstance(default, bool) or name == "keepdims"
        for value in (True, False) if is_flag else _VALUES.get(name, ()):
            if text := _with_option(site, call, place, name, value, default):
                yield Replacement(_CAUSES.get(name, "default-differs"), text)


@editor(Tier.TOKEN, ast.Call)
def any_option(site: EditSite) -> Iterator[Replacement]:
    """Yields a call with each option set to a choice in its manual, a variable or a
    likely length.
    """
    call = site.call()
    if not call or any(isinstance(argument, ast.Starred) for argument in call.args):
        return
    arrays = [site.text(a) for a in call.args if isinstance(a, ast.Name)]
    lengths = [
        f"{times} * (len({array}) - 1)".removeprefix("1 * ") if less else f"{times} * len({array})"
        for times, less in ((3, 1), (1, 1), (2, 1), (2, 0), (3, 0))
        for array in arrays
    ] + [text.format(array) for text in ("len({})", "len({}) // 2") for array in arrays]
    for place, (name, default) in enumerate(_parameters(call.target)):
        if name.startswith(_NOT_BEHAVIOUR) or default is inspect.Parameter.empty or name == "out":
            continue
        manual = re.search(rf"^\s*{name} ?:(.*)", call.target.__doc__ or "", re.MULTILINE)
        kind = manual[1] if manual else ""
        values = [repr(choice) for choice in re.findall(r"""['"]([\w-]+)['"]""", kind)]
        values += [word for word in site.routine.variables if plain(word) == plain(name)]
        values += ["None"] * (default is not None)
        if isinstance(default, tuple):
            values.append(repr((None,) * len(default)))
        elif re.search(r"\b(int|float|scalar)", kind) and name != "axis":
            values += ["0", "1", "2", *(lengths if "int" in kind else ["np.nan"])]
        for value in values:
            if text := _with_option(site, call, place, name, _Verbatim(value), default):
                yield Replacement(_CAUSES.get(name, "default-differs"), text)


class _Verbatim(str):
    """Code that `repr` leaves without quotes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


@editor(Tier.TRAP, ast.Call)
def other_convention(site: EditSite) -> Iterator[Replacement]:
    """Yields Octave's behaviour for `np.interp` and `np.convolve`, which no single option gives."""
    call = site.call()
    if not call or len(call.args) < 2:
        return
    first, second = map(site.operand, call.args[:2])
    if call.name == "interp" and len(call.args) == 3 and not call.keywords:
        yield Replacement("default-differs", site.with_argument("left=np.nan, right=np.nan"))
    if call.name == "convolve" and "same" in site.text():
        yield Replacement(
            "default-differs", f"np.convolve({first}, {second})[len({second}) // 2:][:len({first})]"
        )


@editor(Tier.TRAP, ast.Call)
def matrix_function(site: EditSite) -> Iterator[Replacement]:
    """Yields `expm` for `exp`, and the like, where the original has the matrix function."""
    call = site.call()
    if (
        call
        and len(call.args) == 1
        and f"{call.name}m" in site.original.words & {"expm", "sqrtm", "logm"}
    ):
        text = f"scipy.linalg.{call.name}m({site.text(call.args[0])})"
        yield Replacement(
            "matrix-vs-elementwise", text, "Octave's expm, sqrtm and logm are SciPy's."
        )


def _with_option(
    site: EditSite, call: WrittenCall, place: int, name: str, value: Any, default: Any
) -> str:
    """Returns the call's text with one option set to this value; empty if that is its default
    anyway.
    """
    given = next((keyword.value for keyword in call.keywords if keyword.arg == name), None)
    if given is None and place < len(call.args) and call.name != "reshape":
        given = call.args[place]
    if given is None:
        unset = default if isinstance(default, int | str | None) else False
        is_default = value == unset and type(value) is type(unset)
        return "" if is_default else site.with_argument(f"{name}={value!r}")
    (start, end), (before, after) = site.span(), site.span(given)
    text = site.routine.text
    return (text[start:before] + repr(value).encode() + text[after:end]).decode()


@functools.lru_cache(maxsize=512)
def _parameters(function: Any) -> list[tuple[str, Any]]:
    """Returns the names and defaults of a NumPy or SciPy function's parameters; none
    for any other.
    """
    if not str(getattr(function, "__module__", "")).startswith(("numpy", "scipy")):
        return []
    if isinstance(function, np.ufunc):
        return []
    try:
        parameters = signature_of(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [(parameter.name, parameter.default) for parameter in parameters]
