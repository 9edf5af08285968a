"""The Python of a row as expressions, in which the row's arguments are holes to be filled."""

import ast
import functools
from collections.abc import Mapping
from typing import Any

from pyml.parity.core.matlab.expressions import expression_of
from pyml.parity.core.matlab.parser import parse_file
from pyml.parity.core.python import copied
from pyml.parity.idioms.calls import CallPattern
from pyml.parity.idioms.rows import Row


@functools.cache
def results_in(row: Row) -> dict[str, ast.expr]:
    """Returns an expression for each variable that the row sets; an expression's name is `ans`.

    There is none unless its Python is only assignments to plain names.
    """
    results: dict[str, ast.expr] = {}
    for statement in ast.parse(row.python).body:
        if not isinstance(statement, ast.Assign | ast.Expr):
            return {}
        value = filled(statement.value, results)
        target = statement.targets[0] if isinstance(statement, ast.Assign) else ast.Name("ans")
        names, values = [target], [value]
        if isinstance(target, ast.Tuple):
            names = target.elts
            items = (ast.Subscript(value, ast.Constant(k), ast.Load()) for k in range(len(names)))
            values = value.elts if isinstance(value, ast.Tuple) else [*items]
        if not all(isinstance(name, ast.Name) for name in names):
            return {}
        results |= dict(zip(map(ast.unparse, names), values, strict=True))
    return results


def python_of(pattern: CallPattern, result: str) -> ast.expr | None:
    """Returns the Python for one result of a call in a row; None if the row does not say.

    It does if the call is the whole row, or an item of a list such as `[acosd(x), asind(x)]`.
    """
    code = results_in(pattern.row).get(result)
    if pattern.is_whole or code is None:
        return code
    listed = expression_of(parse_file(pattern.row.matlab.encode()).root.named_children[0])
    items = listed.operands[0].operands if listed.kind == "matrix" and listed.operands else ()
    own = code.args[0] if isinstance(code, ast.Call) and code.args else code
    if pattern.call not in items or not isinstance(own, ast.List) or len(own.elts) != len(items):
        return None
    item = own.elts[items.index(pattern.call)]
    if isinstance(code, ast.Call) and not ast.unparse(code.func).endswith("stack"):
        return ast.Call(code.func, [item], [])  # as np.degrees, which works on each item
    return item


def filled(template: ast.expr, holes: Mapping[str, ast.expr]) -> ast.expr:
    """Returns a template with these expressions for its names, and with `k + 1 - 1` as `k`."""
    return _Filling(holes).visit(copied(template))  # type: ignore[no-any-return]


class _Filling(ast.NodeTransformer):
    def __init__(self, holes: Mapping[str, ast.expr]) -> None:
        self._holes = holes

    def visit_Name(self, node: ast.Name) -> Any:
        return self._holes.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        return node.args[0] if _is_int(node) and _is_int(node.args[0]) else node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return _folded(self.generic_visit(node))


def _is_int(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "int"


def _folded(node: Any) -> ast.expr:
    """Returns a sum that ends in a whole number with all its whole numbers added up."""
    is_sum = isinstance(node.op, ast.Add | ast.Sub)
    if not (is_sum and _whole_number(node.right) is not None):
        return node  # type: ignore[no-any-return]
    terms: list[tuple[int, ast.expr]] = []  # each with its sign
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        terms.insert(0, (1 if isinstance(node.op, ast.Add) else -1, node.right))
        node = node.left
    terms.insert(0, (1, node))
    total = sum(sign * (_whole_number(term) or 0) for sign, term in terms)
    terms = [(sign, term) for sign, term in terms if _whole_number(term) is None]
    if total or not terms:
        terms.append((-1 if total < 0 else 1, ast.Constant(abs(total))))
    (sign, first), *rest = terms
    summed = first if sign > 0 else ast.UnaryOp(ast.USub(), first)
    for sign, term in rest:
        summed = ast.BinOp(summed, ast.Add() if sign > 0 else ast.Sub(), term)
    return summed


def _whole_number(node: ast.expr) -> int | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        number = _whole_number(node.operand)
        return number and -number
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None
