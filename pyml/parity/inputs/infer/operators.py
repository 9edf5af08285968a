"""What operators and subscripts show of their operands.

A slot is an argument of the original, or a field of one. A `Flow` says which slots went into a
value: `same` unchanged, `exact` by sums and products, `shape` element by element, and `value` in
any way.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.inputs.infer.clues import (
    ARRAY,
    CUBE,
    GRID,
    HINT,
    LIKELY,
    MATRIX,
    SCALAR,
    STRONG,
    VECTOR,
    Clues,
)
from pyml.parity.inputs.infer.flow import NONE, Flow, called, is_argument, item_of, merged
from pyml.parity.inputs.infer.tags import Tag, TagRule, plain_rule

_LONGEST_LISTED_RANGE = 20  # a longer range of literal subscripts counts as one that varies


class Operation(NamedTuple):
    """A binary operator or a comparison, with the code and the flow of each operand."""

    operator: str
    left_node: Node
    right_node: Node
    left: Flow
    right: Flow
    clues: Clues  # as far as the code has been read

    @property
    def operands(self) -> frozenset[str]:
        """The slots that are themselves an operand."""
        return self.left.same | self.right.same

    def mirrored(self) -> "Operation":
        """Returns a comparison written the other way round: `b > a` for `a < b`."""
        operator = self.operator.translate(str.maketrans("<>", "><"))
        return Operation(
            operator, self.right_node, self.left_node, self.right, self.left, self.clues
        )


_Finder = Callable[[Operation], Iterable[str]]


def _at(operators: str, finder: _Finder) -> _Finder:
    """Returns a finder of slots that only looks at these operators."""
    listed = operators.split()
    return lambda operation: finder(operation) if operation.operator in listed else NONE


def _meeting_the_first_argument(operation: Operation) -> Iterable[str]:
    for own, other in ((operation.left, operation.right), (operation.right, operation.left)):
        if operation.clues.any_has(other.value, Tag.FIRST):
            yield from own.same


def _terms_beside_a_conversion(operation: Operation) -> Iterable[str]:
    terms = operation.operands
    return terms if operation.clues.any_has(terms, Tag.CONVERTED_TO_DOUBLE) else NONE


def _terms_beside_a_string(operation: Operation) -> Iterable[str]:
    has_string = "string" in (operation.left_node.type, operation.right_node.type)
    return operation.operands if has_string else NONE


def _with_handle(slots: frozenset[str], flow: Flow) -> frozenset[str]:
    """Returns the slots together with that of the handle, if any, whose result this flow is."""
    return slots | {flow.result} - {""}


OPERATOR_RULES: list[TagRule[Operation]] = [
    TagRule(
        "beside the data", Tag.MEETS_FIRST, "y - x", _at("+ - .* ./", _meeting_the_first_argument)
    ),
    TagRule("factor", Tag.FACTOR, "x * y", _at("* / ^", lambda op: op.operands)),
    TagRule("term", Tag.TERM, "x + 1", _at("+ -", lambda op: op.operands)),
    TagRule("offset", Tag.OFFSET, "double(y) - x", _at("+ -", _terms_beside_a_conversion)),
    TagRule("character codes", Tag.TEXT, "x - 'a'", _at("+ -", _terms_beside_a_string)),
    TagRule(
        "complement",
        Tag.PROPORTION,
        "1 - x",
        _at("-", lambda op: op.right.same if parser.literal(op.left_node) == 1 else NONE),
    ),
    TagRule(
        "argument in an exponent",
        Tag.STEEP,
        "2 ^ x",
        _at("^ .^", lambda op: op.left.value | op.right.value if op.right.value else NONE),
    ),
    TagRule(
        "base of a varying power",
        Tag.POWER_BASE,
        "x .^ y",
        _at("^ .^", lambda op: op.left.value if parser.literal(op.right_node) is None else NONE),
    ),
    TagRule(
        "divisor",
        Tag.NONZERO,
        "1 / x",
        _at("/ ./", lambda op: _with_handle(op.right.same, op.right)),
    ),
    TagRule(
        "part of a divisor", Tag.IN_DIVISOR, "1 / (1 + x)", _at("/ ./", lambda op: op.right.exact)
    ),
    TagRule(
        "reduced to a divisor",
        Tag.SOLE_DIVISOR,
        "1 / norm(x)",
        _at(
            "/ ./",
            lambda op: op.right.value if len(op.right.value) == 1 and not op.right.shape else NONE,
        ),
    ),
    # Weights of both signs could cancel.
    TagRule("total weight", Tag.NONNEGATIVE, "1 / sum(x)", _at("/ ./", lambda op: op.right.summed)),
    TagRule(
        "solved with",
        Tag.INVERTED,
        "x \\ y",
        _at("\\", lambda op: _with_handle(op.left.value, op.left)),
    ),
    TagRule("and, or", Tag.LOGICAL, "x & y", _at("& |", lambda op: op.operands)),
]


def _is_rounded(node: Node) -> bool:
    return bool(re.match(r"(floor|round|fix)\(", parser.text(node)))


def _is_distance_that_ends_a_loop(operand: Node) -> bool:
    """Returns whether this is `abs(...)` or `norm(...)`, in a test that may leave a loop."""
    if not parser.text(operand).startswith(("abs(", "norm(")):
        return False
    test = operand.parent
    while test and not test.type.endswith("_statement"):
        test = test.parent
    leaves = test and any(parser.descendants(test, "break_statement", "return_statement"))
    return bool(test and (test.type == "while_statement" or leaves))


def _limit(comparison: Operation) -> Iterable[str]:
    """Returns the slots on the left, if an argument goes into the right as well."""
    return comparison.left.same if comparison.right.value else NONE


_EQUALITY, _ORDER = "== ~=", "< <= > >="
# Each is about the left operand, and is applied to a comparison both ways round.
COMPARISON_RULES: list[TagRule[Operation]] = [
    TagRule(
        "compared with a string",
        Tag.TEXT,
        "x == 'a'",
        lambda op: op.left.same if op.right_node.type == "string" else NONE,
    ),
    TagRule(
        "equal to a counter",
        Tag.LABEL,
        "for k = 1:3, x == k, end",
        _at(_EQUALITY, lambda op: op.left.same if op.right.counter else NONE),
    ),
    TagRule(
        "equal to itself rounded",
        Tag.INTEGER,
        "x == round(x)",
        _at(
            _EQUALITY,
            lambda op: op.left.same & op.right.value if _is_rounded(op.right_node) else NONE,
        ),
    ),
    TagRule("above an argument", Tag.UPPER_LIMIT, "y < x", _at("> >=", _limit)),
    TagRule("below an argument", Tag.LOWER_LIMIT, "y > x", _at("< <=", _limit)),
    TagRule(
        "results compared",
        Tag.MINIMISED,
        "feval(x, 1) < feval(x, 2)",
        _at(_ORDER, lambda op: _with_handle(NONE, op.left) if op.right.result else NONE),
    ),
    TagRule(
        "stopping test",
        Tag.TOLERANCE,
        "while abs(y) > x, end",
        _at(
            _ORDER,
            lambda op: op.left.same if _is_distance_that_ends_a_loop(op.right_node) else NONE,
        ),
    ),
]

_SUBSCRIPTED = plain_rule("subscripted", Tag.HAS_ELEMENTS, "x(2)")
_FLATTENED = plain_rule("flattened", Tag.USED_WHOLE, "x(:)")
_SLICED = plain_rule("sliced", Tag.SLICED, "x(2:end)")
_SUBSCRIPT = plain_rule("subscript", Tag.SUBSCRIPT, "y(x)")
_CELL_SUBSCRIPT = plain_rule("subscript of a cell", Tag.SUBSCRIPT, "y{x}")
_LIST_SUBSCRIPT = plain_rule("subscript of a sorted list", Tag.RANK, "s = sort(y); s(x)")
_PART_OF_A_SUBSCRIPT = plain_rule("part of a subscript", Tag.INTEGER, "y(2 * x)")


def _operation(node: Node, left: Flow, right: Flow, clues: Clues) -> Operation:
    operator = parser.text(node.children[1])
    return Operation(operator, node.children[0], node.children[-1], left, right, clues)


def binary(node: Node, left: Flow, right: Flow, clues: Clues) -> Flow:
    """Returns the flow of a binary operator's result, after noting clues about its operands."""
    operation = _operation(node, left, right, clues)
    operator, both = operation.operator, replace(merged([left, right]), same=NONE)
    clues.apply(operation, *OPERATOR_RULES)
    is_dotted = operator in (".*", "./", ".^")
    if is_dotted and any(parser.descendants(node, "range")):  # r .^ (1:n) needs no array r
        clues.wish_each(both.shape, SCALAR, HINT if operator == ".^" else 0)
        both = replace(both, shape=NONE) if operator == ".^" else both
    elif is_dotted:
        clues.wish(both.shape, ARRAY, STRONG if left.value == left.shape else HINT)
        clues.wish_each(operation.operands & both.shape, ARRAY, HINT)
    if operator in ("^", ".^"):
        clues.wish_each(right.shape, SCALAR, STRONG if operator == "^" else HINT)
    elif operator == "/":
        clues.wish_each(right.shape, SCALAR, LIKELY)
    elif operator == "\\":
        clues.wish(left.shape, MATRIX, LIKELY)
        clues.wish(right.shape, ARRAY, LIKELY)
    has_transpose = "postfix_operator" in (operation.left_node.type, operation.right_node.type)
    if operator == "\\" or (operator == "*" and has_transpose):
        return Flow(both.value)
    return both if operator in ("+", "-", "*", ".*") else Flow(both.value, both.shape)


def comparison(node: Node, left: Flow, right: Flow, clues: Clues) -> Flow:
    """Returns the flow of a comparison's result, after noting what it shows of its operands."""
    operation = _operation(node, left, right, clues)
    for each_way in (operation, operation.mirrored()):
        clues.apply(each_way, *COMPARISON_RULES)
        _note_literal(each_way, is_argument(node))
    both = merged([left, right])
    return Flow(both.value, NONE if left.is_range or right.is_range else both.shape)


def _note_literal(compared: Operation, is_in_call: bool) -> None:
    """Notes the literal on the right of a comparison as a value that matters to the left side."""
    clues, flow, value = compared.clues, compared.left, parser.literal(compared.right_node)
    if isinstance(value, str):
        if is_in_call and len(value) > 1:  # any(s == 'ab') asks whether s is one of the letters
            for slot in flow.same & flow.shape:
                clues.offer(slot, value)
    elif value is not None:
        for slot in flow.same:
            if compared.operator in ("==", "~="):
                clues.of[slot].compared.add(float(value))
            else:
                clues.of[slot].thresholds.add(abs(value))
        if flow.measures and isinstance(value, int):
            clues.lengths.add(value)


def subscripted(base: Flow, node: Node, flows: Sequence[Flow], clues: Clues) -> Flow:
    """Returns the flow of `base(...)` or `base{...}`, after noting what it shows of both parts.

    `flows` are those of the subscripts. If `base` is known to be a handle, this is a call.
    """
    nodes = parser.inside(node, "arguments")
    if clues.any_has(base.same, Tag.HANDLE):
        return replace(called_with(base, nodes, clues), value=merged(flows).value)
    # In x(at) < limit, the array may be x(at), so using it as one says nothing about limit.
    base, *flows = (
        replace(f, shape=NONE) if f.value - f.shape and not f.same else f for f in (base, *flows)
    )
    every = merged(flows)
    if any(child.type == "{" for child in node.children):
        if base.same or base.listed:
            clues.apply(every.same, _CELL_SUBSCRIPT)
        return item_of(base, clues)
    if nodes:
        clues.apply(base.same, _SUBSCRIPTED)
    if any(map(parser.needs_an_extent, nodes)):
        clues.apply(base.same, _SLICED)
    if [parser.text(subscript) for subscript in nodes] == [":"]:
        clues.wish(base.shape, ARRAY, STRONG)
        clues.apply(base.same, _FLATTENED)
        return replace(base, shape=NONE)
    is_masked = len(nodes) == 1 and nodes[0].type in ("not_operator", "comparison_operator")
    if is_masked:  # which fits an array of any shape
        clues.wish(every.shape, ARRAY, STRONG)
    else:
        clues.wish(base.shape, {0: VECTOR, 1: VECTOR, 2: MATRIX}.get(len(nodes), CUBE), LIKELY)
    clues.wish(base.shape, ARRAY if len(nodes) < 2 else GRID, STRONG)
    for axis, (subscript, flow) in enumerate(zip(nodes, flows, strict=True)):
        clues.apply(flow.same, _SUBSCRIPT)
        clues.apply(flow.exact - flow.same, _PART_OF_A_SUBSCRIPT)
        if base.listed:
            clues.apply(flow.same, _LIST_SUBSCRIPT)
        if len(nodes) == 1 and subscript.type != "identifier" and not flow.exact:  # a mask
            clues.wish(flow.shape, ARRAY, LIKELY)
            clues.alike |= {flow.shape | {slot} for slot in base.shape if len(flow.shape) == 1}
        for slot in base.same & base.shape if parser.text(subscript) != ":" else ():
            seen = clues.of[slot].subscripts.setdefault((len(nodes), axis), set())
            seen.update(_places(subscript))
    is_range = any(flow.is_range for flow in flows)
    return Flow(base.value | every.value, NONE, base.exact, base.same, is_range=is_range)


def called_with(handle: Flow, given: Sequence[Node], clues: Clues) -> Flow:
    """Returns the flow of calling a handle with these arguments, of which some may be `c{:}`."""
    count = sum(not parser.text(node).endswith("{:}") for node in given)
    return called(handle, count, clues, is_variadic=count < len(given))


def _places(subscript: Node) -> list[int | None]:
    """Returns the positions that a subscript names, such as 2 or 4:6, or None if they vary."""
    spans = subscript.type == "range" and len(subscript.named_children) == 2
    first, last = map(parser.literal, subscript.named_children if spans else [subscript] * 2)
    if isinstance(first, int) and isinstance(last, int) and last - first < _LONGEST_LISTED_RANGE:
        return [*range(first, last + 1)]
    return [None]
