"""MATLAB code whose only effect is to raise an error, such as a check of the arguments."""

from collections.abc import Sequence

from tree_sitter import Node

from pyml.parity.core.matlab import parser

_RAISERS = ("error", "print_usage", "throw", "rethrow", "throwAsCaller")
_MAY_BE_EMPTY = ("nargchk", "nargoutchk")  # `error` returns when it is given an empty message


def only_raises(statements: Sequence[Node]) -> bool:
    """Whether these statements raise, having at most set variables, as for the message."""
    for statement in statements:
        if _raises(statement):
            return not is_caught(statement)
        if statement.type != "assignment" or statement.children[0].type != "identifier":
            return False
    return False


def is_caught(node: Node) -> bool:
    """Whether a `try` of the same function holds this node, so that an error there is a jump."""
    while node.parent and node.type != "function_definition":
        if node.type == "block" and node.parent.type == "try_statement":
            return True
        node = node.parent
    return False


def following(statement: Node) -> list[Node]:
    """Returns the statements after this one in its block, as far as `only_raises` would read."""
    found: list[Node] = []
    while (after := statement.next_named_sibling) and (not found or statement.type == "assignment"):
        found.append(statement := after)
    return found


def _raises(statement: Node) -> bool:
    if statement.type == "if_statement":
        clauses = [statement, *parser.parts(statement, "elseif_clause", "else_clause")]
        blocks = (parser.inside(clause, "block") for clause in clauses)
        return clauses[-1].type == "else_clause" and all(map(only_raises, blocks))
    if statement.type in ("identifier", "command"):
        return parser.text(statement).split()[0] in _RAISERS
    if statement.type != "function_call":
        return False
    first = next(iter(parser.inside(statement, "arguments")), None)
    if _name(statement) == "assert":
        return first is not None and parser.literal(first) == 0
    may_return = first is not None and (
        parser.literal(first) == "" or _name(first) in _MAY_BE_EMPTY
    )
    return _name(statement) in _RAISERS and not may_return


def _name(call: Node) -> str:
    return parser.text(call.child_by_field_name("name"))
