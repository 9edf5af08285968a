"""Edits of any one token: the slips of copying code by hand, in a statement that is suspected."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import Any

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.locate.trace import plain
from pyml.parity.explain.repair.sites import SIGNS, EditSite, Replacement, Tier, editor, rewrite

_SIMILAR = [
    group.split()
    for group in (
        *("+ - * /", "/ // %", "* @", "** *", "& | ^", "<< >>", "and or", "== != < <= > >="),
        *("min max", "minimum maximum", "argmin argmax", "amin amax", "nanmin nanmax"),
        *("sum mean prod max", "mean median", "std var", "cumsum cumprod", "any all", "real imag"),
        *("sin cos tan", "arcsin arccos arctan", "sinh cosh tanh", "exp log sqrt", "abs angle"),
        *("floor ceil round trunc", "zeros ones", "zeros_like ones_like", "triu tril", "r_ c_"),
        *("hstack vstack", "fliplr flipud", "fft ifft", "fftshift ifftshift", "isnan isinf"),
        *("logical_and logical_or", "union1d intersect1d setdiff1d", "radians degrees"),
        *("deg2rad rad2deg", "sort argsort", "dot outer", "inf nan", "inv pinv"),
    )
] + [["is", "is not"], ["in", "not in"]]
_AS_WRITTEN = "Compare this statement with the original's, token by token."
_LARGE = 1000  # a constant that could make a power or an array huge

rewrite(Tier.TOKEN, "other", "not A", "{A}", remedy=_AS_WRITTEN)
rewrite(Tier.TOKEN, "other", "~A", "{A}", remedy=_AS_WRITTEN)


def _edits(*texts: str) -> Iterator[Replacement]:
    return (Replacement(Cause.OTHER, text, _AS_WRITTEN) for text in texts)


def _similar_tokens(word: str) -> list[str]:
    """Returns the operators or functions that are easily written in place of this one."""
    return [*dict.fromkeys(k for group in _SIMILAR if word in group for k in group if k != word)]


@editor(Tier.TOKEN, ast.BinOp, ast.BoolOp, ast.Compare, ast.AugAssign)
def other_operator(site: EditSite) -> Iterator[Replacement]:
    """Yields an operation with a similar operator, with one operand alone, or with the
    two swapped.
    """
    node, (start, end), text = site.node, site.span(), site.routine.text
    operands = [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
    operators = getattr(node, "ops", None) or [node.op] * (len(operands) - 1)
    for (left, right), operator in zip(itertools.pairwise(operands), operators, strict=True):
        before, after = site.span(left)[1], site.span(right)[0]
        head, between, tail = (
            text[a:b].decode() for a, b in itertools.pairwise((start, before, after, end))
        )
        sign = SIGNS[type(operator)]
        others = _similar_tokens(sign) + [""] * isinstance(node, ast.AugAssign)
        is_small = getattr(right, "value", None) in (2, 3, 0.5)
        for other in others if is_small else [o for o in others if o != "**"]:
            # Not in brackets: the slip may have regrouped what is around it.
            new = head + between.replace(sign, other, 1) + tail
            yield Replacement(Cause.OTHER, new, _AS_WRITTEN, is_bare=True)
    if len(operands) == 2 and not isinstance(node, ast.AugAssign):
        left_text, right_text = map(site.operand, operands)
        yield from _edits(left_text, right_text, f"{right_text} {sign} {left_text}")


@editor(Tier.TOKEN, ast.Assign)
def accumulating(site: EditSite) -> Iterator[Replacement]:
    """Yields `a += v` and the like for `a = v`."""
    target, value = site.text(site.node.targets[0]), site.text(site.node.value)
    yield from _edits(*(f"{target} {sign}= {value}" for sign in "+-*"))


@editor(Tier.TOKEN, ast.Break, ast.Continue, ast.Assign, ast.AugAssign, ast.Expr)
def other_statement(site: EditSite) -> Iterator[Replacement]:
    """Yields `pass` for a statement, and `break` and `continue` for each other."""
    swapped = {ast.Break: ["continue"], ast.Continue: ["break"]}.get(type(site.node), [])
    yield from _edits(*swapped, "pass")


@editor(Tier.TOKEN, ast.Constant, ast.Name)
def other_literal(site: EditSite) -> Iterator[Replacement]:
    """Yields other values for a constant: its neighbours, and those in the original's statement."""
    node, written = site.node, site.original.statement
    value = node.value if isinstance(node, ast.Constant) else site.routine.scope.get(node.id)
    if isinstance(value, bool):
        yield from _edits(str(not value))
    elif isinstance(value, str):
        yield from _edits(*map(repr, re.findall(r"[A-Za-z]\w*", written)[:12]))
    elif isinstance(value, int | float | complex):
        found = [float(n) for n in re.findall(r"(?<![\w.])\d*\.?\d+(?:[eE][-+]?\d+)?", written)]
        found = found or sorted(site.original.numbers, key=lambda n: abs(n - value))[:4]
        found = [n for n in found if n <= max(_LARGE, 10 * abs(value))]
        unit = 1j if isinstance(value, complex) else 1
        # No other number is tried: a longer buffer or a larger weight would only hide a fault.
        near = [value + unit, value - unit, -value, *found, 0, 1]
        near += [1 / n for n in found if 1 / _LARGE < n < 1 and (1 / n).is_integer()]
        numbers = (int(n.real) if n == n.real // 1 and type(value) is int else n for n in near)
        yield from _edits(*dict.fromkeys(repr(number) for number in numbers if number != value))


@editor(Tier.TOKEN, ast.Name, ast.Attribute)
def other_name(site: EditSite) -> Iterator[Replacement]:
    """Yields other variables for a variable, and similar functions for a function."""
    node: Any = site.node
    routine = site.routine
    if isinstance(node, ast.Attribute):
        yield from _edits(
            *(f"{site.operand(node.value)}.{kin}" for kin in _similar_tokens(node.attr))
        )
        if node.attr in ("T", "real", "imag"):
            yield from _edits(site.text(node.value))
        return
    name, operator = site.text(), getattr(site.above, "op", None)
    is_exponent = (
        isinstance(operator, ast.Pow | ast.LShift) and site.span()[0] > site.span(site.above)[0]
    )
    if getattr(site.above, "func", None) is node:
        yield from _edits(*(k if k in routine.scope else f"np.{k}" for k in _similar_tokens(name)))
    elif not is_exponent and (name in routine.variables or _is_number(routine.scope.get(name))):
        others = [other for other in _likely_names(site) if other != name]
        yield from (Replacement(Cause.OTHER, other, _AS_WRITTEN, is_bare=True) for other in others)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


@editor(Tier.TOKEN, ast.Call)
def other_call(site: EditSite) -> Iterator[Replacement]:
    """Yields a call that the original lacks as its first argument, and two arguments swapped."""
    call = site.call()
    if call and call.args and call.name not in site.original.statement:
        yield from _edits(site.text(call.args[0]))
    for first, second in itertools.pairwise(site.node.args):
        (start, end), (a, b), (c, d) = site.span(), site.span(first), site.span(second)
        pieces = (start, a), (c, d), (b, c), (a, b), (d, end)
        yield from _edits(b"".join(site.routine.text[slice(*at)] for at in pieces).decode())


@editor(Tier.TOKEN, ast.Tuple)
def other_order(site: EditSite) -> Iterator[Replacement]:
    """Yields a tuple with two neighbouring items swapped."""
    items = [site.text(item) for item in site.node.elts]
    for k in range(len(items) - 1) if len(items) <= 6 else ():
        swapped = ", ".join([*items[:k], items[k + 1], items[k], *items[k + 2 :]])
        is_bare = not site.text().startswith("(")
        yield Replacement(Cause.OTHER, swapped, _AS_WRITTEN, is_bare=is_bare)


@editor(Tier.TOKEN, ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Compare, ast.BoolOp)
def omitted(site: EditSite) -> Iterator[Replacement]:
    """Yields an expression with a sign or a call that the original's statement has."""
    node, operand = site.node, site.operand()
    is_callee = getattr(site.above, "func", None) is node or isinstance(site.above, ast.Attribute)
    if is_callee or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if getattr(site.above, "test", None) is node or isinstance(site.above, ast.BoolOp):
        yield from _edits(f"not {operand}")
        return
    written = site.original.statement
    yield from _edits(
        *[f"-{operand}"] * ("-" in written or not written),
        *[f"~{operand}"] * bool(re.search("[~!][^=]", written)),
    )
    calls = [c for c in ("abs", "conj", "sqrt", "real", "exp", "log") if f"{c}(" in written]
    yield from _edits(*(f"np.{call}({site.text()})" for call in calls))
    yield from _edits(*[f"{operand}.T"] * ("'" in written), *[f"{operand} ** 2"] * ("^" in written))


def _likely_names(site: EditSite) -> list[str]:
    """Returns the port's variables that the original's statement names, and a few
    written nearby.
    """
    routine = site.routine
    constants = (name for name, value in routine.scope.items() if _is_number(value))
    known = dict.fromkeys([*routine.variables, *constants])
    words = set(map(plain, re.findall(r"\w+", site.original.statement)))
    named = [name for name in known if plain(name) in words]
    at = site.span()[0]
    first, last = routine.span(routine.node)
    nearby = re.compile(rb"\w+").finditer(routine.text, max(first, at - 600), min(last, at + 200))
    ranked = (m[0].decode() for m in sorted(nearby, key=lambda m: abs(m.start() - at)))
    rest = [name for name in dict.fromkeys(ranked) if name in known and name not in named]
    return named + rest[: 6 if len(named) < 3 else 3]
