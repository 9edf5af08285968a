"""Edits of comparisons, of names that share one array, and of the order of updates."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.repair.sites import SIGNS, EditSite, Replacement, Tier, editor

_OTHER_SIGN = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
_VIEWS = ("asarray", "ravel", "reshape", "atleast_1d", "atleast_2d")


@editor(Tier.TRAP, ast.Compare)
def strictness(site: EditSite) -> Iterator[Replacement]:
    """Yields a comparison with `<` and `<=`, or `>` and `>=`, exchanged."""
    node, (start, end) = site.node, site.span()
    sides = [node.left, *node.comparators]
    # Against a best-so-far that the same loop updates, equality is a tie.
    running = site.loop and _stored(site.loop) >= (_read(node) & _stored_before(site)) > set()
    chooses = running and any(isinstance(s.node, ast.For) for s in site.ancestors())
    for left, sign, right in zip(sides, node.ops, sides[1:], strict=False):
        if type(sign) in _OTHER_SIGN:
            before, after = site.span(left)[1], site.span(right)[0]
            between = site.routine.text[before:after].decode()
            old = between.strip(" ()\n\\")
            text = site.routine.text
            parts = text[start:before].decode(), between.replace(old, _OTHER_SIGN[type(sign)])
            cause = Cause.TIE_ORDER if chooses else Cause.BOUNDARY
            remedy = (
                "" if chooses else "Check < against <=: the original treats equality otherwise."
            )
            yield Replacement(cause, "".join(parts) + text[after:end].decode(), remedy)


@editor(Tier.TRAP, ast.Assign)
def shared_array(site: EditSite) -> Iterator[Replacement]:
    """Yields an assignment that copies its array, since in Octave every assignment does."""
    value, targets = site.node.value, site.node.targets
    call = site.call(value)
    is_view = isinstance(value, ast.Name | ast.Subscript | ast.Attribute)
    if len(targets) > 1:
        yield Replacement(
            Cause.IN_PLACE, "; ".join(f"{site.text(t)} = {site.text(value)}" for t in targets)
        )
    elif isinstance(targets[0], ast.Name) and (is_view or (call and call.name in _VIEWS)):
        text = f"{targets[0].id} = {site.operand(value)}.copy()"
        yield Replacement(Cause.UPDATE_ORDER if site.loop else Cause.IN_PLACE, text)


@editor(Tier.TRAP, ast.Assign, ast.AugAssign, ast.Expr, ast.Delete)
def own_copy(site: EditSite) -> Iterator[Replacement]:
    """Yields a copy of an argument before the statement that changes it, as Octave takes one."""
    function = site.routine.node
    changed = (
        _stored(site.node)
        if isinstance(site.node, ast.Assign | ast.AugAssign)
        else _read(site.node)
    )
    is_rebound = isinstance(site.node, ast.Assign) and isinstance(site.node.targets[0], ast.Name)
    outermost = next((s for s in (site, *site.ancestors()) if s.above is function), site)
    for name in (given.arg for given in function.args.args if given.arg in changed):
        for copied in () if is_rebound else (f"{name}.copy()", f"copy.deepcopy({name})"):
            yield outermost.inserting(Replacement(Cause.IN_PLACE, f"{name} = {copied}"))


@editor(Tier.TRAP, ast.Call)
def first_result(site: EditSite) -> Iterator[Replacement]:
    """Yields the first result of a call, which is all that Octave gives unless asked for more."""
    call = site.call()
    if (call and site.is_own(call)) or isinstance(site.above, ast.Assign):
        remedy = "Octave gives only a function's first output unless more are asked for."
        yield Replacement(Cause.OTHER, f"{site.text()}[0]", remedy)


@editor(Tier.TRAP, ast.Attribute)
def field_of_a_dict(site: EditSite) -> Iterator[Replacement]:
    """Yields `s["field"]` for `s.field`, where the original has that field."""
    if site.node.attr in site.original.words and site.is_in_function and not site.call(site.above):
        text = site.routine.quoted(f"{site.operand(site.node.value)}[{site.node.attr!r}]")
        yield Replacement(Cause.OTHER, text, "A struct is a dict here: its fields are keys.", True)


@editor(Tier.SLIP, ast.AugAssign)
def augmented(site: EditSite) -> Iterator[Replacement]:
    """Yields `a = a + v` for `a += v`, and `np.add.at` for `a[i] += v`."""
    node = site.node
    target, value = site.text(node.target), site.operand(node.value)
    sign = SIGNS[type(node.op)]
    if isinstance(node.target, ast.Name):
        yield Replacement(Cause.IN_PLACE, f"{target} = {target} {sign} {value}")
    elif isinstance(node.target, ast.Subscript) and sign in "+-" and ":" not in target:
        array, index = site.text(node.target.value), site.operand(node.target.slice)
        text = f"np.{'add' if sign == '+' else 'subtract'}.at({array}, {index}, {value})"
        yield Replacement(
            Cause.OTHER, text, "a[i] += v counts a repeated index once: use np.add.at."
        )


@editor(Tier.SLIP, ast.Assign)
def one_after_the_other(site: EditSite) -> Iterator[Replacement]:
    """Yields `a, b = x, y` as two assignments, in either order."""
    target, value = site.node.targets[0], site.node.value
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        steps = [
            f"{site.text(t)} = {site.text(v)}"
            for t, v in zip(target.elts, value.elts, strict=False)
        ]
        remedy = "The original uses each new value at once: assign in its order."
        yield from (
            Replacement(Cause.UPDATE_ORDER, "; ".join(order), remedy)
            for order in (steps, steps[::-1])
        )


@editor(Tier.SLIP, ast.For, ast.While, ast.FunctionDef)
def reordered(site: EditSite) -> Iterator[Replacement]:
    """Yields a block with two dependent, neighbouring assignments swapped, or made at once.

    Two assignments to one variable are not made at once, which would only drop the first.
    """
    body, (start, end), text = site.node.body, site.span(), site.routine.text
    for first, second in itertools.pairwise(body):
        simple = all(isinstance(step, ast.Assign | ast.AugAssign) for step in (first, second))
        if not simple or ast.dump(_target(first)) == ast.dump(_target(second)):
            continue
        if not (_stored(first) & _read(second) or _stored(second) & _read(first)):
            continue
        if isinstance(site.node, ast.FunctionDef) and not _stored(first) & _read(first):
            continue
        indent = "\n" + " " * first.col_offset
        (a, x), (b, y) = (_sides(site, step) for step in (first, second))
        head, tail = (
            text[start : site.span(first)[0]].decode(),
            text[site.span(second)[1] : end].decode(),
        )
        remedy = "Update in the original's order, from the same old or new values."
        for middle in (f"{site.text(second)}{indent}{site.text(first)}", f"{a}, {b} = {x}, {y}"):
            yield Replacement(Cause.UPDATE_ORDER, head + middle + tail, remedy)


@editor(Tier.SLIP, ast.For)
def from_a_snapshot(site: EditSite) -> Iterator[Replacement]:
    """Yields a loop that reads from a copy of the array which it is filling."""
    (start, end), text = site.span(), site.routine.text
    parts = list(ast.walk(site.node))
    written = [
        p.value for p in parts if isinstance(p, ast.Subscript) and isinstance(p.ctx, ast.Store)
    ]
    for name in sorted({node.id for node in written if isinstance(node, ast.Name)}):
        reads = [p for p in parts if isinstance(p, ast.Name) and p.id == name and p not in written]
        loop = bytearray(text[start:end])
        for place, _ in sorted(map(site.span, reads), reverse=True):
            loop[place - start : place - start] = b"old_"
        if reads:
            indent = "\n" + " " * site.node.col_offset
            yield Replacement(
                Cause.UPDATE_ORDER, f"old_{name} = {name}.copy(){indent}{loop.decode()}"
            )


def _target(step: Any) -> Any:
    return step.targets[0] if isinstance(step, ast.Assign) else step.target


def _sides(site: EditSite, step: Any) -> tuple[str, str]:
    """Returns the text of an assignment's target and of its value, with `+=` written out."""
    if isinstance(step, ast.Assign):
        return site.operand(step.targets[0]), site.operand(step.value)
    target = site.text(step.target)
    return (
        target,
        f"{target} {SIGNS[type(step.op)]} {site.operand(step.value)}",
    )


def _read(node: Any) -> set[str]:
    """Returns the names that a node reads."""
    names = {
        n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
    }
    return names | _stored(node) if isinstance(node, ast.AugAssign) else names


def _stored(node: Any) -> set[str]:
    """Returns the names that a node sets, wholly or in part."""
    targets = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store))
    return {getattr(getattr(target, "value", target), "id", "") for target in targets} - {""}


def _stored_before(site: EditSite) -> set[str]:
    """Returns the names that are set before the site's loop and again inside it."""
    function: Any = site.routine.node
    earlier = (
        n for n in ast.walk(function) if isinstance(n, ast.Assign) and n.lineno < site.loop.lineno
    )
    return set().union(*map(_stored, earlier)) & _stored(site.loop)
