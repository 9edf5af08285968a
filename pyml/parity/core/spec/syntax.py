"""Spec text to statements and their parts, with errors that point at the place."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.matlab.lexer import QUOTED
from pyml.parity.core.spec.expression import CONSTANTS, FUNCTIONS, OPERATORS, Formula, constant
from pyml.parity.core.values import MAX_NESTING

MAX_SPEC_CHARACTERS = 20_000


class Code(NamedTuple):
    """A choice that Octave evaluates: a function handle, a matrix or a cell."""

    text: str


Choice = str | int | float | bool

_GRAMMAR = r"""
    declaration: NAME [shape] _clause* -> single
        | NAME shape FIELD [shape] _clause* -> structs
        | NAME cells [FIELD] [shape] _clause* -> cell
    shape: "(" sum ("," sum)* ")"
    cells: _BRACE sum ("," sum)* "}" -> shape
    _clause: NAME | interval | choices
    interval: IN sum ".." sum
    choices: IN "{" choice ("," choice)* "}"
    choice: STRING | sum
    ?sum: product | sum SIGN product -> binary
    ?product: signed | product TIMES signed -> binary
    ?signed: power | SIGN signed -> unary
    ?power: atom | atom POWER signed -> binary
    ?atom: NUMBER -> number | NAME -> name | NAME "(" sum ("," sum)* ")" -> call | "(" sum ")"
    IN: "in"
    SIGN: "+" | "-"
    TIMES: "*" | "/"
    POWER: "^"
    NAME: /[A-Za-z_][A-Za-z_0-9]*(\.[A-Za-z][A-Za-z_0-9]*)*/
    FIELD: /(?<=[)}])(\.[A-Za-z][A-Za-z_0-9]*)+/
    _BRACE: /(?<=\w)\{/
    NUMBER: /([0-9]{1,40}(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
    STRING: /'([^']|'')*'|"[^"]*"/
    %ignore /\s+/
"""
_PIECES = re.compile(QUOTED + r"|[%#][^\n]*|[][(){};,\n]")
_CHOICES = re.compile(r"\bin\s*\{(.*)\}", re.DOTALL)


class SpecError(ParityError):
    """A mistake in an inputs or outputs spec."""


@dataclass(frozen=True)
class Statement:
    text: str
    part: str  # "inputs" or "outputs"

    def fail(self, problem: str, at: int | str | None = 0) -> NoReturn:
        """Raise, with a caret under a column or under the first use of a word."""
        if isinstance(at, Token):
            at = at.start_pos
        elif isinstance(at, str):
            found = re.search(rf"(?<!\w){re.escape(at)}(?!\w)", self.text)
            at = found.start() if found else 0
        column = at or 0
        start = max(0, column - 60)
        line = re.sub(r"\s", " ", self.text[start : column + 40])
        raise SpecError(f"in {self.part}: {problem}\n    {line}\n    {' ' * (column - start)}^")


class Interval(NamedTuple):
    low: Formula
    high: Formula


class Declaration(NamedTuple):
    name: Token
    shape: tuple[Formula, ...]
    words: list[Token]
    domains: list[Interval | list[Choice | Code]]
    outer: tuple[Formula, ...] = ()  # the shape of a cell or struct array of such values
    field: str = ""  # of each of its items, with a leading dot
    is_cell: bool = False


def statements(text: str, part: str, ends: str = ";\n") -> Iterator[Statement]:
    """Split at new lines and semicolons outside brackets and quotes, dropping comments."""
    if len(text) > MAX_SPEC_CHARACTERS:
        raise SpecError(f"{part} is over the limit of {MAX_SPEC_CHARACTERS:,} characters")
    text = _PIECES.sub(lambda piece: "" if piece[0][0] in "%#" else piece[0], text) + ends[-1]
    start = 0
    opened: list[int] = []
    for piece in _PIECES.finditer(text):
        if piece[0] in ("(", "[", "{"):
            opened.append(piece.start())
            if len(opened) > MAX_NESTING:
                raise SpecError(f"{part} nests brackets past the limit of {MAX_NESTING}")
        elif piece[0] in (")", "]", "}") and opened:
            opened.pop()
        elif piece[0] in ends and not opened:
            if found := text[start : piece.start()].strip():
                yield Statement(found, part)
            start = piece.end()
    if opened:
        Statement(text[start:], part).fail("this bracket is never closed.", opened[0] - start)


def declaration(statement: Statement, start: int = 0) -> Declaration:
    """Parse `name(shape) words in range`, beginning at a column."""
    text = " " * start + statement.text[start:]
    codes: list[Choice | Code] = []
    if listed := _CHOICES.search(text):
        written = [item.text for item in statements(listed[1], statement.part, ",")]
        if any(item[0] in "@[{" for item in written):
            codes = [*map(Code, written)]
            text = text[: listed.start(1)] + "0".ljust(len(listed[1])) + text[listed.end(1) :]
    try:
        parsed = cast(Declaration, _parser().parse(text))
    except _Misplaced as problem:
        statement.fail(*problem.args)
    except UnexpectedInput as problem:
        _explain(statement, problem, start)
    return parsed._replace(domains=[codes, *parsed.domains[1:]]) if codes else parsed


def _explain(statement: Statement, problem: UnexpectedInput, start: int) -> NoReturn:
    token = getattr(problem, "token", None)
    if token is not None and token.type == "$END":
        statement.fail("the statement ends too soon.", len(statement.text))
    column = problem.pos_in_stream or 0
    found = str(token or statement.text[column])
    before = statement.text[start:column].split()
    hint = ""
    if found in (":", "[") or (found == "." and "in" in before):
        hint = " A range is written 'in 0..1', a shape 'X(m,n)'."
    elif found == ",":
        hint = " Separate statements with ';'."
    elif before:
        hint = suggestion(before[0], {"let", "where"} - {before[0]}) or suggestion(
            before[-1], {"in"} - {before[-1]}
        )
    statement.fail(f"{found!r} is not expected here.{hint}", column)


class _Misplaced(Exception):
    """A problem and its column, raised while the statement is out of reach."""


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    def single(self, name: Token, shape: Any, *clauses: Any) -> Declaration:
        words = [clause for clause in clauses if isinstance(clause, Token)]
        domains = [clause for clause in clauses if not isinstance(clause, Token)]
        return Declaration(name, shape or (), words, domains)

    def structs(self, name: Token, count: Any, field: Token | None, *rest: Any) -> Declaration:
        return self.single(name, *rest)._replace(outer=count, field=str(field or ""))

    def cell(self, *parts: Any) -> Declaration:
        return self.structs(*parts)._replace(is_cell=True)

    def number(self, digits: Token) -> Formula:
        return constant(int(digits) if digits.isdigit() else float(digits))

    def name(self, name: Token) -> Formula:
        return Formula((CONSTANTS.get(name, str(name)),))

    def unary(self, sign: Token, operand: Formula) -> Formula:
        if sign == "+":
            return operand
        if len(operand.steps) == 1 and not operand.names:
            return constant(-operand({}))
        return Formula((*operand.steps, np.negative))

    def binary(self, left: Formula, operator: Token, right: Formula) -> Formula:
        return Formula((*left.steps, *right.steps, OPERATORS[operator]))

    def call(self, name: Token, *operands: Formula) -> Formula:
        function = FUNCTIONS.get(name)
        if function is None or function.nin != len(operands):
            raise _Misplaced("sizes allow only min(a,b), max(a,b), floor(a) and ceil(a).", name)
        return Formula((*(step for operand in operands for step in operand.steps), function))

    def shape(self, *sizes: Formula) -> tuple[Formula, ...]:
        return sizes

    def interval(self, _: Token, low: Formula, high: Formula) -> Interval:
        return Interval(low, high)

    def choice(self, written: Token | Formula) -> Choice | Formula:
        if isinstance(written, Token):
            return written[1:-1].replace(written[0] * 2, written[0])
        if written.steps in (("true",), ("false",)):
            return written.steps == ("true",)
        if written.names:
            return written
        value = written({})
        return value if isinstance(value, int) else float(value)

    def choices(self, keyword: Token, *options: Choice | Formula) -> list[Any]:
        for option in options:
            if isinstance(option, Formula):
                word = option.names[0]
                raise _Misplaced(f"a choice is a number or quoted text, such as '{word}'.", word)
        return list(options)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="declaration", parser="lalr", transformer=_Build())
