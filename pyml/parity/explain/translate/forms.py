"""The forms that a piece of MATLAB may take in Python. A, B, C and so on stand for its operands.

The guide's rows give those of most functions. Here are the operators and the subscripts, and the
plainer forms that serve where a port keeps its vectors 1-D.
"""

import ast
import functools
import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from pyml.parity.core.matlab.expressions import Expression
from pyml.parity.explain.libraries import MODULES
from pyml.parity.explain.sandbox import only_computes
from pyml.parity.idioms.calls import CallPattern, fitting
from pyml.parity.idioms.rows import Row
from pyml.parity.idioms.templates import python_of

HOLES = string.ascii_uppercase


class Template(NamedTuple):
    code: str
    operands: dict[str, Expression]  # by the name of each hole
    row: Row | None = None


def _elementwise(sign: str) -> tuple[str, ...]:
    layouts = ("A {} B", "A[:, None] {} B", "A {} B[:, None]", "A.ravel() {} B", "A {} B.ravel()")
    return tuple(layout.format(sign) for layout in layouts)


_FILLS = {"true": "True", "false": "False", "NaN": "np.nan", "nan": "np.nan"}
_FILLS |= {"Inf": "np.inf", "inf": "np.inf"}
# By the operator or function, and the number of its operands.
_FORMS: dict[tuple[str, int], tuple[str, ...]] = {
    **{(sign, 2): _elementwise(sign) for sign in ("+", "-", "<", "<=", ">", ">=", "==")},
    (".*", 2): _elementwise("*"),
    ("./", 2): _elementwise("/"),
    (".^", 2): _elementwise("**"),
    ("~=", 2): _elementwise("!="),
    ("*", 2): ("A * B", "A @ B", "np.outer(A, B)"),
    ("/", 2): ("A / B", "np.linalg.solve(B.T, A.T).T"),
    ("\\", 2): ("np.linalg.solve(A, B)", "np.linalg.lstsq(A, B, rcond=None)[0]", "B / A"),
    ("^", 2): ("A ** B", "np.linalg.matrix_power(A, B)"),
    ("&", 2): ("A & B", "np.logical_and(A, B)"),
    ("|", 2): ("A | B", "np.logical_or(A, B)"),
    ("&&", 2): ("A and B",),
    ("||", 2): ("A or B",),
    ("+", 1): ("A",),
    ("-", 1): ("-A",),
    ("~", 1): ("not A", "~A", "np.logical_not(A)"),
    ("'", 1): ("A", "A.T", "np.conj(A)", "A.conj().T"),
    (".'", 1): ("A", "A.T"),
    (":", 2): ("np.arange(A, B + 1)",),
    (":", 3): tuple(f"np.arange(A, C {past}, B)" for past in ("+ 1", "- 1", "+ B / 2")),
    ("pi", 0): ("np.pi",),
    ("eps", 0): ("np.finfo(float).eps",),
    **{(name, 0): (value,) for name, value in _FILLS.items()},
    **{(name, 0): ("1j",) for name in ("i", "j")},
    **{(name, 1): ("len(A)", "np.size(A)") for name in ("numel", "length")},
    **{(name, 1): ("A", "1.0 * A") for name in ("double", "full", "squeeze")},
    **{
        (name, count): tuple(f"np.{name}({size})" for size in sizes)
        for name in ("zeros", "ones")
        for count, sizes in ((1, ["A"]), (2, ["A", "B", "(A, B)"]), (3, ["(A, B, C)"]))
    },
    **{
        (name, count): tuple(f"np.full({size}, {value})" for size in sizes)
        for name, value in _FILLS.items()
        for count, sizes in ((1, ["A"]), (2, ["A", "B", "(A, B)"]))
    },
    ("isempty", 1): ("len(A) == 0", "np.size(A) == 0"),
    ("isscalar", 1): ("np.size(A) == 1",),
    ("size", 1): ("np.shape(A)",),
    ("size", 2): ("A.shape[B - 1]", "len(A)"),
    ("round", 1): ("round_half_away(A)",),
    ("find", 1): ("np.flatnonzero(A) + 1", "np.flatnonzero(A.T) + 1"),
    ("find", 2): ("np.flatnonzero(A)[:B] + 1", "np.flatnonzero(A.T)[:B] + 1"),
    ("max", 2): ("np.maximum(A, B)",),
    ("min", 2): ("np.minimum(A, B)",),
    ("mod", 2): ("A % B", "A % B if B else A"),
    ("reshape", 3): ("A.reshape(B, C, order='F')",),
}
_BUILTINS = {"abs", "len", "int", "float", "bool", "max", "min", "range", "sorted", "sum", "list"}
_BUILTINS |= {"zip", "enumerate", "ord", "chr", "map", "set", "all", "any", "round"}


def forms_of(expression: Expression, result: int = 0, results: int = 1) -> Iterator[Template]:
    """Yields the forms of an operation, or of one of the results of a library's function."""
    label = ":" if expression.kind == "range" else expression.label
    operands = dict(zip(HOLES, expression.operands, strict=False))
    if expression.kind == "matrix":
        yield from _joined(expression)
    if not result:
        yield from (Template(code, operands) for code in _FORMS.get((label, len(operands)), ()))
    if expression.kind == "call":
        yield from _as_numpy(expression, operands) if not result else ()
        yield from _from_rows(expression, result, results)


def subscripts(count: int) -> Sequence[str]:
    """Returns the forms of A with so many subscripts, which already count from 0."""
    if count == 1:
        return "A[B]", "A.ravel(order='F')[B]", "A.T[B.T]"
    if count == 2:
        return "A[B, C]", "A[np.ix_(B, C)]", "A[B]", "A[C]"
    return f"A[{', '.join(HOLES[1 : count + 1])}]", f"A[B][{', '.join(HOLES[2 : count + 1])}]"


def is_pure(code: ast.expr, row: Row) -> bool:
    """Returns whether a part of a row's Python only computes, from the row's arguments alone."""
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    free = {node.id for node in names} - own - row.arguments - MODULES.keys()
    return free <= _BUILTINS and only_computes(code)


def _as_numpy(call: Expression, operands: dict[str, Expression]) -> Iterator[Template]:
    """Yields NumPy's or SciPy's function of the same name, with any last argument as its axis."""
    library = "np" if hasattr(np, call.label) else "scipy.special"
    function = getattr(np if library == "np" else scipy.special, call.label, None)
    if isinstance(function, np.ufunc) and function.nin == len(operands):
        name = function.__name__ if function.__name__.startswith("arc") else call.label
        yield Template(f"{library}.{name}({', '.join(operands)})", operands)
    elif callable(function) and call.label in _REDUCTIONS and operands:
        last, (first, *_) = HOLES[len(operands) - 1], call.operands
        axis = f", axis={last} - 1" * (last != "A")
        yield Template(f"np.{call.label}(A{axis})", {"A": first, last: operands[last]})


_REDUCTIONS = {"sum", "prod", "mean", "median", "max", "min", "any", "all", "cumsum", "cumprod"}
_REDUCTIONS |= {"sort", "diff", "flip", "real", "imag", "angle"}


def _from_rows(call: Expression, result: int, results: int) -> Iterator[Template]:
    """Yields the Python of each row that the call fits, or would fit without its dimension."""
    for count in dict.fromkeys([results, 1] if not result else [results]):
        for pattern, binding in fitting(call, count):
            name = (*(pattern.results or ("ans",)), *[""] * result)[result]
            if code := _code_of(pattern, name):
                yield Template(code, binding, pattern.row)
    if len(call.operands) > 1 and call.operands[-1].label in ("1", "2", "3"):
        axis = f"axis={int(call.operands[-1].label) - 1}"
        for form in _from_rows(Expression("call", call.label, call.operands[:1]), result, results):
            if (code := re.sub(r"axis=0", axis, form.code)) != form.code or axis in code:
                yield form._replace(code=code)


@functools.cache
def _code_of(pattern: CallPattern, result: str) -> str:
    code = python_of(pattern, result)
    return ast.unparse(code) if code and is_pure(code, pattern.row) else ""


def _joined(matrix: Expression) -> Iterator[Template]:
    """Yields the forms of a matrix that is written out, whose items may be numbers or blocks."""
    items = [item for row in matrix.operands for item in row.operands]
    operands = {f"A{place}": item for place, item in enumerate(items)}
    names = iter(operands)
    rows = [f"[{', '.join(next(names) for _ in row.operands)}]" for row in matrix.operands]
    flat, nested = f"[{', '.join(operands)}]", f"[{', '.join(rows)}]"
    if len(rows) in (0, 1, len(items)):
        joins = ("array", "hstack", "column_stack" if len(rows) == 1 else "vstack")
        yield from (Template(f"np.{join}({flat})", operands) for join in joins)
    else:
        yield from (Template(f"np.{join}({nested})", operands) for join in ("array", "block"))
