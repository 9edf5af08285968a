"""A MATLAB expression as a small tree, grouped as MATLAB groups it.

The grammar's own grouping cannot be trusted: it reads `-a^2` as `(-a)^2`, and `a > 1 & b` as
`a > (1 & b)`. So each run of operators is flattened, and grouped again by precedence.
"""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.precedence import LOGICAL_LEVELS

Kind = Literal[
    "name",  # its label may have fields, as `opts.tol` has
    "number",
    "text",
    "colon",  # alone, as in `A(:, 1)`
    "end",
    "operator",  # with one operand or two
    "range",
    "call",  # or a subscript: only the running code can tell
    "item",  # as in `c{k}`
    "matrix",  # of rows
    "row",
    "other",
]
Span = tuple[int, int]  # in the bytes of the file, with any brackets around it

_CHAINS = frozenset(
    {"binary_operator", "boolean_operator", "comparison_operator", "range", "_expression"}
    | {"unary_operator", "not_operator", "postfix_operator"}
)
_LEVELS = (  # of the operators that stand between two operands, the loosest first
    *(signs for _, signs in LOGICAL_LEVELS),
    (":",),
    ("+", "-"),
    ("*", "/", "\\", ".*", "./", ".\\"),
)
_SIGNS, _POWERS, _TRANSPOSES = ("+", "-", "~"), ("^", ".^"), ("'", ".'")
_LEAVES: dict[str, Kind] = {"identifier": "name", "number": "number"}
_LEAVES |= {"spread_operator": "colon", "end_keyword": "end"}


@dataclass(frozen=True)
class Expression:
    """Two are equal if they are written alike, wherever they stand."""

    kind: Kind
    label: str = ""  # the name, the literal or the operator
    operands: tuple["Expression", ...] = ()
    span: Span = field(default=(0, 0), compare=False)

    def walk(self) -> Iterator["Expression"]:
        """Yields it and all that it holds, the outer before the inner."""
        yield self
        for operand in self.operands:
            yield from operand.walk()


def expression_of(node: Node) -> Expression:
    """Returns the expression of a node, which must not be too deep to recurse into."""
    span, written = (node.start_byte, node.end_byte), parser.text(node)
    if node.type in _CHAINS:
        try:
            return _Grouping(_flattened(node)).loosest()
        except IndexError:  # the statement does not parse
            return Expression("other", written, span=span)
    if node.type == "parenthesis" and len(node.named_children) == 1:
        return replace(expression_of(node.named_children[0]), span=span)
    if node.type in ("matrix", "row"):
        items = tuple(map(expression_of, node.named_children))
        return Expression("row" if node.type == "row" else "matrix", "", items, span)
    if node.type == "string":
        return Expression("text", str(parser.literal(node)), span=span)
    if node.type in ("function_call", "field_expression"):
        return replace(_reference(node), span=span)
    return Expression(_LEAVES.get(node.type, "other"), written, span=span)


def _reference(node: Node) -> Expression:
    """Returns a name with its fields and its one last list of arguments, as in `s.x(k, :)`."""
    *owners, last = node.named_children if node.type == "field_expression" else [node]
    name = last.child_by_field_name("name") if last.type == "function_call" else last
    if name is None or any(part.type != "identifier" for part in (*owners, name)):
        return Expression("other", parser.text(node))
    label = ".".join(map(parser.text, (*owners, name)))
    if last.type != "function_call":
        return Expression("name", label)
    arguments = tuple(map(expression_of, parser.inside(last, "arguments")))
    return Expression("item" if parser.text(last).endswith("}") else "call", label, arguments)


def _flattened(node: Node) -> list[Node]:
    """Returns the operands and operators of a run, in the order in which they are written."""
    tokens, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        if part.type in _CHAINS:
            waiting += reversed(part.children)
        elif part.type != "line_continuation":
            tokens.append(part)
    return tokens


class _Grouping:
    """Groups a run of operands and operators, with one method for each tightness."""

    def __init__(self, tokens: Sequence[Node]) -> None:
        self._tokens = collections.deque(tokens)

    def loosest(self, level: int = 0) -> Expression:
        """Returns the next operands that are joined by operators of this level or tighter."""
        if level == len(_LEVELS):
            return self._signed()
        operands, signs = [self.loosest(level + 1)], []
        while self._is_next(_LEVELS[level]):
            signs.append(self._tokens.popleft().type)
            operands.append(self.loosest(level + 1))
        if ":" in signs:
            return _joined("range", "", operands)
        left, *rest = operands
        for sign, right in zip(signs, rest, strict=True):
            left = _joined("operator", sign, [left, right])
        return left

    def _signed(self, is_exponent: bool = False) -> Expression:
        if not self._is_next(_SIGNS):
            return expression_of(self._tokens.popleft()) if is_exponent else self._power()
        sign = self._tokens.popleft()
        operand = self._signed(is_exponent)
        return Expression("operator", sign.type, (operand,), (sign.start_byte, operand.span[1]))

    def _power(self) -> Expression:
        left = expression_of(self._tokens.popleft())
        while self._is_next(_POWERS + _TRANSPOSES):
            sign = self._tokens.popleft()
            if sign.type in _POWERS:
                left = _joined("operator", sign.type, [left, self._signed(is_exponent=True)])
            else:
                left = Expression("operator", sign.type, (left,), (left.span[0], sign.end_byte))
        return left

    def _is_next(self, signs: Sequence[str]) -> bool:
        return bool(self._tokens) and self._tokens[0].type in signs


def _joined(kind: Kind, label: str, operands: Sequence[Expression]) -> Expression:
    return Expression(kind, label, tuple(operands), (operands[0].span[0], operands[-1].span[1]))
