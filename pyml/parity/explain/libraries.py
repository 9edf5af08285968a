"""The libraries and helpers that an edit may name, and what a port must gain for it to run."""

import ast
import functools
import importlib
import re
import types
from collections.abc import Collection, Mapping
from typing import Any

from pyml.parity.core.python import copied

MODULES = {"np": "numpy"} | {
    name: name for name in ("scipy", "math", "re", "copy", "datetime", "calendar", "itertools")
}
# For what Octave does and no single call of NumPy's does. They are written into the port.
HELPERS = {
    "round_half_away": '''\
def round_half_away(x):
    """Round as MATLAB does, with halves away from zero."""
    whole = np.trunc(x)
    return whole + np.sign(x) * (abs(x - whole) >= 0.5)''',
    "saturate": '''\
def saturate(x, dtype):
    """Convert to an integer type as MATLAB does, stopping at its limits."""
    return np.clip(x, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)''',
}


def may_need(text: str, known: Collection[str]) -> bool:
    """Returns whether a piece of code names a module or a helper that is not known."""
    words = re.findall(r"\w+", text)
    return any((word in MODULES or word in HELPERS) and word not in known for word in words)


def needed_by(code: ast.AST, known: Collection[str]) -> tuple[list[str], list[str]]:
    """Returns the imports and the helpers that this code needs, beside the names that are known."""
    names = {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}
    helpers = [source for name, source in HELPERS.items() if name in names and name not in known]
    names |= {"np"} if helpers else set()
    imports = {
        "import numpy as np" if name == "np" else f"import {name}"
        for name in names & (MODULES.keys() - {"scipy"})
        if name not in known
    }
    if "scipy" not in known:
        dotted = (node for node in ast.walk(code) if isinstance(node, ast.Attribute))
        imports |= {f"import scipy.{n.attr}" for n in dotted if ast.unparse(n.value) == "scipy"}
    return sorted(imports), helpers


@functools.cache
def namespace(code: str) -> dict[str, Any]:
    """Returns the modules and helpers that this code names, ready for it to be evaluated."""
    names: dict[str, Any] = {}
    for statements in needed_by(ast.parse(code), ()):
        exec("\n".join(statements), names)
    return names


def spelt(code: ast.expr, scope: Mapping[str, Any]) -> ast.expr:
    """Returns code with each library's names as a port that has this scope would write them.

    After `from scipy import linalg`, `scipy.linalg.eigh` becomes `linalg.eigh`.
    """
    names = {id(value): name for name, value in scope.items() if _may_be_imported(value)}

    class Spelling(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            found = _resolved(node)
            if found is not None and id(found) in names:
                return ast.Name(names[id(found)], ast.Load())
            return self.generic_visit(node)

    return Spelling().visit(copied(code))  # type: ignore[no-any-return]


def _may_be_imported(value: object) -> bool:
    return isinstance(value, types.ModuleType) or callable(value)


def _resolved(node: ast.AST) -> Any:
    """Returns what a dotted name such as `np.linalg.eig` stands for; None for any other node."""
    if isinstance(node, ast.Name) and node.id in MODULES:
        return importlib.import_module(MODULES[node.id])
    owner = _resolved(node.value) if isinstance(node, ast.Attribute) else None
    return owner and getattr(owner, getattr(node, "attr", ""), None)
