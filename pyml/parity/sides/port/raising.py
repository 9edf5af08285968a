"""The parts of a port whose only effect is to raise an error, such as a check of the arguments."""

import ast
from collections.abc import Iterator, Sequence

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


class RaisingCode:
    """What only raises in the functions that were read, which must be as they were written."""

    def __init__(self) -> None:
        self.blocks: set[ast.AST] = set()  # by their first statements
        self.fall_through: set[ast.AST] = set()  # each `if` whose unwritten `else` leads to a raise
        self.outcomes: set[tuple[ast.AST, bool]] = set()  # of tests

    def read(self, function: ast.AST) -> None:
        waiting = [(function, False)]
        while waiting:
            node, is_caught = waiting.pop()
            is_caught = is_caught and not isinstance(node, _FUNCTIONS)
            tried = node.body if isinstance(node, ast.Try) and node.handlers else []
            waiting += [(part, is_caught or part in tried) for part in ast.iter_child_nodes(node)]
            for _, block in () if is_caught else ast.iter_fields(node):
                is_block = isinstance(block, list) and block and isinstance(block[0], ast.stmt)
                if is_block and block is not tried:
                    self._read_block(block)

    def _read_block(self, block: Sequence[ast.stmt]) -> None:
        if _only_raises(block):
            self.blocks.add(block[0])
            inner = (node for statement in block for node in ast.walk(statement))
            self.outcomes |= {(node, value) for node in inner for value in (True, False)}
        for place, statement in enumerate(block, 1):
            while isinstance(statement, ast.If):
                if _only_raises(statement.body):
                    self.outcomes.update(_deciding(statement.test, True))
                if _only_raises(statement.orelse or block[place:]):
                    self.outcomes.update(_deciding(statement.test, False))
                    self.fall_through.add(statement)
                if len(statement.orelse) != 1:
                    break
                statement = statement.orelse[0]


def _only_raises(statements: Sequence[ast.stmt]) -> bool:
    """Whether these statements raise, having at most set variables, as for the message."""
    for statement in statements:
        match statement:
            case ast.Raise() | ast.Assert(ast.Constant(False | 0)):
                return True
            case ast.If(_, body, orelse):
                return _only_raises(body) and _only_raises(orelse)
            case ast.Assign([ast.Name()]) | ast.Expr(ast.Constant()):
                continue
        break
    return False


def _deciding(node: ast.expr, value: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Yields each part of a test with the outcome that is enough to give the whole this value.

    Either operand can make `a or b` true. Only `b` can make it false, since it is asked last.
    """
    yield node, value
    parts: Sequence[ast.expr] = ()
    match node:
        case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
            yield from _deciding(operand, not value)
        case ast.BoolOp(joint, values):
            parts = values if isinstance(joint, ast.Or) == value else values[-1:]
        case ast.BinOp(left, ast.BitOr() | ast.BitAnd() as bit, right):
            parts = (left, right) if isinstance(bit, ast.BitOr) == value else ()
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, given):
            if name == ("any" if value else "all"):
                inner = given[0] if given else getattr(function, "value", function)
                parts = [getattr(inner, "elt", inner)]
    for part in parts:
        yield from _deciding(part, value)
