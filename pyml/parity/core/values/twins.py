"""Octave's anonymous functions in NumPy, for the expressions that the tests prove against Octave.

Whatever lies outside those is `Unproven`, and is left to Octave. Nothing here runs text as code.
"""

import functools
import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from pyml.parity.core.depth import is_too_deep
from pyml.parity.core.values import Handle, Value, flatten
from pyml.parity.core.values.arithmetic import (
    BINARY,
    CONSTANTS,
    FUNCTIONS,
    UNARY,
    Unproven,
    as_value,
    joined,
    span,
    subscripted,
    tidied,
)

__all__ = ["Unproven", "as_value", "twin_of"]

Scope = dict[str, Any]
Node = Callable[[Scope], Any]
Twin = Callable[[Sequence[Value]], list[Value]]

# Of the text that `func2str` gives, in which commas separate the elements of a row.
_GRAMMAR = r"""
    start: "@" "(" [PARAMETER ("," PARAMETER)*] ")" either
    ?either: both | either OR both -> binary
    ?both: comparison | both AND comparison -> binary
    ?comparison: range | comparison COMPARE range -> binary
    ?range: sum | sum ":" sum [":" sum] -> span
    ?sum: product | sum SIGN product -> binary
    ?product: signed | product TIMES signed -> binary
    ?signed: power | (SIGN | NOT) signed -> unary
    ?power: atom | power POWER exponent -> binary | power QUOTE -> transpose
    ?exponent: atom | (SIGN | NOT) exponent -> unary
    ?atom: NUMBER -> number
        | NAME -> name
        | NAME "(" [subscript ("," subscript)*] ")" -> call
        | "(" either ")"
        | "[" row (";" row)* "]" -> matrix
    ?subscript: either | ":" -> every
    row: either ("," either)*
    OR: "|"
    AND: "&"
    COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">"
    SIGN: "+" | "-"
    NOT: "!"
    TIMES: ".*" | "./" | "*" | "/" | "\\"
    POWER: ".^" | "^"
    QUOTE: ".'" | "'"
    PARAMETER: /[A-Za-z_]\w*|~/
    NAME: /[A-Za-z_]\w*(\.[A-Za-z]\w*)*/
    NUMBER: /(\d+(\.(?![*\/^'])\d*)?|\.\d+)([eE][-+]?\d+)?[ij]?/
    %ignore " "
"""
_COUNTING = {"sum", "mean", "double", "numel", "length", "size"}  # those that take a mask
_SINGLE: dict[Any, Any] = {
    np.dtype(np.float32): np.dtype(float),
    np.dtype(np.complex64): np.dtype(complex),
}
_NARROWED = {wide: narrow for narrow, wide in _SINGLE.items()}
_KNOWN = {*FUNCTIONS, *CONSTANTS, "end", "deal"}


def twin_of(handle: Handle, redefined: frozenset[str] = frozenset()) -> Twin | None:
    """None where its syntax, or a function that it names, has no twin.

    Given a number in single precision it works in double, and rounds its answer.
    """
    held, holds_single = _widened(handle)
    exact = _in_double(held, redefined)
    if exact is None:
        return None

    def twin(arguments: Sequence[Value]) -> list[Value]:
        if not (holds_single or any(getattr(a, "dtype", None) in _SINGLE for a in arguments)):
            return exact(arguments)
        values = exact(_widened([as_value(argument) for argument in arguments])[0])
        return [value.astype(_NARROWED.get(value.dtype, value.dtype)) for value in values]

    return twin


def _widened(value: Value) -> tuple[Value, bool]:
    arrays, rebuild = flatten(value)
    if not any(array.dtype in _SINGLE for array in arrays):
        return value, False
    return rebuild(a.astype(_SINGLE.get(a.dtype, a.dtype)) for a in arrays), True


def _in_double(handle: Handle, redefined: frozenset[str]) -> Twin | None:
    name = handle.code[1:]
    if name in FUNCTIONS and name not in redefined:
        return lambda arguments: [_applied(name, list(map(_checked, arguments)))]
    compiled = _compiled(handle.code)
    if compiled is None:
        return None
    parameters, names, bodies = compiled
    free = names - handle.captured.keys()
    if not free <= _KNOWN or free & redefined:
        return None
    try:
        scope = {name: _held(handle.captured[name], redefined) for name in names - free}
    except Unproven:
        return None

    takes_more = "varargin" in parameters
    if takes_more and handle.code.count("varargin") > 1:
        return None
    parameters = parameters[: len(parameters) - takes_more]

    def twin(arguments: Sequence[Value]) -> list[Value]:
        arguments = arguments[: len(parameters)] if takes_more else arguments
        if len(arguments) != len(parameters):
            raise Unproven
        given = scope | dict(zip(parameters, map(_checked, arguments), strict=True))
        return [body(given) for body in bodies]

    return twin


def _held(value: Value, redefined: frozenset[str]) -> Any:
    if not isinstance(value, Handle):
        return _checked(value)
    if (twin := _in_double(value, redefined)) is None:
        raise Unproven
    return twin


def _checked(value: Value) -> Any:
    """Only doubles and logicals in two dimensions have proven arithmetic."""
    if type(value) is np.float64 or isinstance(value, dict):
        return value
    if _is_numeric(value) and value.dtype in (float, complex, bool) and value.ndim <= 2:
        return tidied(value)
    raise Unproven


def _applied(name: str, arguments: list[Any]) -> Any:
    function, counts = FUNCTIONS[name]
    if len(arguments) not in counts or not all(map(_is_numeric, arguments)):
        raise Unproven
    if any(argument.dtype == bool for argument in arguments[name in _COUNTING :]):
        raise Unproven
    return tidied(function(*arguments))


def _is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic)


@functools.lru_cache(maxsize=1024)
def _compiled(code: str) -> tuple[list[str], frozenset[str], list[Node]] | None:
    """Its parameters, the other names that it uses, and a function for each of its outputs."""
    try:
        parts: list[Any] = _parser().parse(code).children
    except UnexpectedInput:
        logging.getLogger(__name__).debug("%s is left to Octave", code, exc_info=True)
        return None
    *listed, body = parts
    if is_too_deep(body, lambda tree: getattr(tree, "children", ())):
        return None
    parameters = [str(name) for name in listed if name]
    tokens = body.scan_values(lambda token: isinstance(token, Token) and token.type == "NAME")
    names = frozenset(str(token).partition(".")[0] for token in tokens) - set(parameters)
    is_dealt = body.data == "call" and body.children[0] == "deal" and "deal" in names
    outputs = body.children[1:] if is_dealt else [body]
    return parameters, names, list(map(_Compiler().transform, outputs))


def _looked_up(name: str, scope: Scope) -> Any:
    root, *fields = name.split(".")
    value = scope[root]
    for field in fields:
        if not isinstance(value, dict) or field not in value:
            raise Unproven
        value = _checked(value[field])
    return value


@v_args(inline=True)
class _Compiler(Transformer[Token, Node]):
    def number(self, digits: Token) -> Node:
        is_imaginary = digits[-1] in "ij"
        size = np.float64(digits.rstrip("ij"))
        value = tidied(np.complex128(complex(0, size))) if is_imaginary else size
        return lambda scope: value

    def name(self, name: Token) -> Node:
        root = name.partition(".")[0]

        def value(scope: Scope) -> Any:
            found = _looked_up(name, scope) if root in scope else CONSTANTS.get(name)
            if not _is_numeric(found):
                raise Unproven
            return found

        return value

    def every(self) -> Node:
        return lambda scope: None

    def call(self, name: Token, *written: Node | None) -> Node:
        root, parts = name.partition(".")[0], [part for part in written if part]

        def value(scope: Scope) -> Any:
            if root not in scope:
                if name not in FUNCTIONS:
                    raise Unproven
                return _applied(name, [part(scope) for part in parts])
            held = _looked_up(name, scope)
            if callable(held):
                first, *others = held([part(scope) for part in parts])
                return _checked(None if others else first)
            if not _is_numeric(held) or len(parts) not in (1, 2):
                raise Unproven
            held = as_value(held)
            ends = held.shape if len(parts) == 2 else (held.size,)
            scopes = (scope | {"end": np.float64(end)} for end in ends)
            return subscripted(held, [part(own) for part, own in zip(parts, scopes, strict=True)])

        return value

    def unary(self, operator: Token, operand: Node) -> Node:
        apply = UNARY[operator]
        return lambda scope: apply(operand(scope))

    def transpose(self, operand: Node, operator: Token) -> Node:
        return self.unary(operator, operand)

    def binary(self, left: Node, operator: Token, right: Node) -> Node:
        apply = BINARY[operator]
        return lambda scope: tidied(apply(left(scope), right(scope)))

    def span(self, *ends: Node | None) -> Node:
        return lambda scope: span(*(end(scope) for end in ends if end))

    def row(self, *items: Node) -> Node:
        return lambda scope: joined([item(scope) for item in items], 1)

    def matrix(self, *rows: Node) -> Node:
        return lambda scope: joined([row(scope) for row in rows], 0)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")
