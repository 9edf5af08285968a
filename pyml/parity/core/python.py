"""What several rooms need of Python's syntax trees."""

import ast
import pickle
from typing import TypeVar, cast

_Tree = TypeVar("_Tree", bound=ast.AST)


def is_stub(definition: ast.AST) -> bool:
    """Whether a function does nothing but raise NotImplementedError."""
    body = definition.body if isinstance(definition, ast.FunctionDef) else []
    match [each for each in body if not isinstance(each, ast.Expr) or called_name(each.value)]:
        case [
            ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError")))
        ]:
            return True
    return False


def called_name(node: ast.AST) -> str:
    """Returns the last name of the function or method that a node calls; empty if it is no call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def copied(tree: _Tree) -> _Tree:
    """Returns a deep copy of a syntax tree, several times faster than `copy.deepcopy` does."""
    return cast(_Tree, pickle.loads(pickle.dumps(tree)))
