"""Edits that give a library call another value for one of its options."""

import ast
import functools
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyml.parity.explain.causes import Cause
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
    **dict.fromkeys(("lower", "upper", "indexing"), "transpose"),
    **dict.fromkeys(("mode", "boundary"), "default-differs"),
    "bias": "normalisation",
    "order": "element-order",
    "kind": "tie-order",
    "keepdims": "broadcast",
    "endpoint": "range-end",
    "full_matrices": "shape",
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
                yield Replacement(Cause.labelled(_CAUSES.get(name, "default-differs")), text)


@editor(Tier.SLIP, ast.Call)
def passed_on(site: EditSite) -> Iterator[Replacement]:
    """Yields a call that is also given the caller's variable of the same name as an option."""
    call = site.call()
    is_python = call and isinstance(call.target, types.FunctionType)
    parameters = signature_of(call.target).parameters if call and is_python else {}
    given = {keyword.arg for keyword in site.node.keywords}
    for name in [*parameters][len(site.node.args) :]:
        if name in site.routine.variables and name not in given:
            yield Replacement(Cause.OTHER, site.with_argument(f"{name}={name}"))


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
