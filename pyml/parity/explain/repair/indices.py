"""Edits that make an index whole, or move it, the end of a range or a divisor by one."""

import ast
from collections.abc import Iterator
from typing import Any

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.repair.sites import EditSite, Replacement, Tier, editor, rewrite, sites_of

rewrite(
    Tier.SLIP, "index-base", "argmax__argmin__argsort__flatnonzero(A, *R)", "np.{F}({A}{R}) + 1"
)
rewrite(Tier.SLIP, "range-end", "arange(A, B, C)", "np.arange({A}, {B} + {C} / 2, {C})")
rewrite(Tier.SLIP, "range-end", "arange(A, B + C, C)", "np.arange({A}, {B} + {C} * 1e-9, {C})")


_ONE_FOR_EACH_AXIS = ("gradient", "meshgrid", "nonzero", "where", "indices", "unravel_index")
_TAKING_SIZES = ("range", "zeros", "ones", "empty", "full", "eye", "reshape", "tile", "linspace")
_NO_INTEGER = "Octave takes any whole number as a position or a size. Python needs an integer."


@editor(Tier.TRAP, ast.Name, ast.BinOp, ast.Compare, ast.Call, ast.Subscript)
def as_an_integer(site: EditSite) -> Iterator[Replacement]:
    """Yields a position or a size as an integer, at its use or at the store that is used so."""
    stored = getattr(site.above, "targets", [None])[0]
    if isinstance(stored, ast.Name) and site.node is not stored:
        uses = (s for s in sites_of(site.routine, site.original) if isinstance(s.node, ast.Name))
        is_needed = any(use.node.id == stored.id and _is_position_or_size(use) for use in uses)
    else:
        is_needed = _is_position_or_size(site)
    if is_needed and site.is_read:
        for text in (f"int({site.text()})", f"{site.operand()}.astype(int)"):
            yield Replacement(Cause.OTHER, text, _NO_INTEGER)


def _is_position_or_size(site: EditSite) -> bool:
    holder = next(
        (s for s in site.ancestors() if not isinstance(s.node, ast.Tuple | ast.Slice)), site
    )
    if isinstance(holder.node, ast.Subscript):
        return holder.node.value is not site.node
    call = holder.call()
    return call is not None and call.name in _TAKING_SIZES


@editor(Tier.SLIP, ast.Slice)
def slice_ends(site: EditSite) -> Iterator[Replacement]:
    """Yields a slice with either end, or both, moved by one."""
    lower, upper, step = site.node.lower, site.node.upper, site.node.step
    start, stop = (site.text(end) if end else "" for end in (lower, upper))
    stride = f":{site.text(step)}" if step else ""
    for by in (1, -1):
        moved_start, moved_stop = (_plus(site, end, by) if end else "" for end in (lower, upper))
        if upper:
            yield Replacement(
                Cause.RANGE_END, f"{start}:{'' if (stop, by) == ('-1', 1) else moved_stop}{stride}"
            )
        if lower:
            yield Replacement(Cause.INDEX_BASE, f"{moved_start}:{stop}{stride}")
        if lower and upper:
            yield Replacement(Cause.INDEX_BASE, f"{moved_start}:{moved_stop}{stride}")
    if lower and not upper:
        yield Replacement(Cause.RANGE_END, f"{start}:-1{stride}")


@editor(Tier.SLIP, ast.Call)
def range_ends(site: EditSite) -> Iterator[Replacement]:
    """Yields a call of `range` or `arange` with either end, or both, moved by one."""
    call = site.call()
    if not call or call.name not in ("range", "arange") or not call.args:
        return
    *lower, upper = call.args[:2]
    name, stop = site.text(site.node.func), site.text(upper)
    start = site.text(lower[0]) if lower else "0"
    rest = "".join(f", {site.text(extra)}" for extra in (*call.args[2:], *call.keywords))
    for by in (1, -1):
        moved_start, moved_stop = (
            _plus(site, lower[0], by) if lower else str(by),
            _plus(site, upper, by),
        )
        yield Replacement(
            Cause.RANGE_END, f"{name}({f'{start}, ' * bool(lower)}{moved_stop}{rest})"
        )
        yield Replacement(Cause.INDEX_BASE, f"{name}({moved_start}, {moved_stop}{rest})")
        yield Replacement(Cause.RANGE_END, f"{name}({moved_start}, {stop}{rest})")


@editor(
    Tier.SLIP,
    ast.Name,
    ast.Constant,
    ast.BinOp,
    ast.Call,
    ast.UnaryOp,
    ast.Subscript,
    ast.Attribute,
)
def by_one(site: EditSite) -> Iterator[Replacement]:
    """Yields an index, a counter or a divisor plus one and minus one."""
    if cause := _off_by_one_cause(site):
        yield from (
            Replacement(Cause.labelled(cause), _plus(site, site.node, by)) for by in (1, -1)
        )


def _off_by_one_cause(site: EditSite) -> str:
    """Returns the cause to name if this expression is off by one; empty if that is not
    plausible.
    """
    node, above = site.node, site.above
    if isinstance(node, ast.Constant) and type(node.value) is not int:
        return ""
    indexed = site.parent if isinstance(above, ast.Tuple) and site.parent else site
    if isinstance(indexed.above, ast.Subscript) and indexed.above.slice is indexed.node:
        picked = site.call(indexed.above.value)
        if picked and picked.name in _ONE_FOR_EACH_AXIS:
            return "axis"
        return (
            ""
            if getattr(indexed.above.value, "attr", "") in ("shape", "r_", "c_")
            else "index-base"
        )
    divides = isinstance(above, ast.BinOp | ast.AugAssign) and isinstance(above.op, ast.Div)
    if divides and node is getattr(above, "right", getattr(above, "value", None)):
        is_threshold = any(isinstance(s.node, ast.Compare) for s in site.ancestors())
        return "" if isinstance(node, ast.Constant) or is_threshold else "normalisation"
    if (
        isinstance(node, ast.BinOp)
        and _offset(node) in (1, -1)
        and not isinstance(above, ast.Slice)
    ):
        called = site.call(above)
        in_range = called and called.name in ("range", "arange")
        in_divisor = any(isinstance(getattr(s.node, "op", None), ast.Div) for s in site.ancestors())
        return "" if in_range else "normalisation" if in_divisor else "index-base"
    if isinstance(above, ast.AugAssign) and isinstance(node, ast.Name) and node is above.value:
        return "range-end"  # a count that is added up
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        loops = (s.node for s in site.ancestors() if isinstance(s.node, ast.For))
        counters = {getattr(part, "id", "") for loop in loops for part in ast.walk(loop.target)}
        return "index-base" if node.id in counters and not isinstance(above, ast.Slice) else ""
    return ""


def _offset(node: Any) -> int:
    """Returns the k of `x + k`, or minus that of `x - k`; 0 for anything else."""
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    if is_sum and type(number := getattr(node.right, "value", None)) is int:
        return number if isinstance(node.op, ast.Add) else -number
    return 0


def _plus(site: EditSite, node: Any, by: int) -> str:
    """Returns the text of an expression with a number added, folded into any that it ends in."""
    text = site.text(node)
    if text.removeprefix("-").isdigit():
        return str(int(text) + by)
    if offset := _offset(node):
        node, by = node.left, by + offset
    return site.operand(node) + (f" {'+-'[by < 0]} {abs(by)}" if by else "")
