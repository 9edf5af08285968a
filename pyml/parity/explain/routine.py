"""A function of the port as it is written: its text, its scope and the constants that it reads."""

import ast
import functools
import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pyml.parity.explain.libraries import spelt
from pyml.parity.explain.sandbox import only_computes, scope_of
from pyml.parity.sides.port.instrument import Definition

Span = tuple[int, int]  # bytes of the file


class Routine:
    """One function of the port, with the text of its file."""

    def __init__(self, definition: Definition, is_call: bool = False) -> None:
        """`is_call` marks a lambda that was written for a library's function, and stands for it."""
        self.definition, self.is_call = definition, is_call
        self.function, self.node, self.file = definition.function, definition.node, definition.file
        self.text = definition.source.encode()  # of the whole file
        self.code = definition.function.__code__
        self.spelt = functools.cache(self._spelt)
        self._known: dict[ast.AST, set[str]] = {}

    @cached_property
    def scope(self) -> dict[str, Any]:
        """The globals and closure variables that it can see, by name."""
        return {k: v for k, v in scope_of(self.function).items() if k not in self.variables}

    @property
    def variables(self) -> Sequence[str]:
        return (*self.code.co_varnames, *self.code.co_cellvars)

    def _spelt(self, code: str) -> ast.expr:
        """Returns an expression with each library's names as this function would write them."""
        return spelt(ast.parse(code, mode="eval").body, self.scope)

    def names_known_in(self, code: ast.AST) -> set[str]:
        """Returns the names that an edit of this function or constant can use without an import."""
        if code not in self._known:
            named = {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}
            self._known[code] = {*named, *self.scope, *self.variables}
        return self._known[code]

    @cached_property
    def module(self) -> ast.Module:
        return ast.parse(self.text)

    @cached_property
    def constants(self) -> dict[str, ast.Assign]:
        """The module's statements that set a global which it reads, and which they alone name.

        Were another global computed from one, an edit of it could not be tried in memory.
        """
        read = {node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)}
        at_import = [name for statement in self.module.body for name in _names_at_import(statement)]
        return {
            name: statement
            for statement in self.module.body
            if isinstance(statement, ast.Assign)
            if (name := ast.unparse(statement.targets[0])) in read and name in self.scope
            if at_import.count(name) == 1 and self.is_plain(statement)
        }

    def is_plain(self, code: ast.AST) -> bool:
        """Whether it calls nothing but NumPy and `math`, and so is safe to run again."""
        called = (ast.unparse(node.func) for node in ast.walk(code) if isinstance(node, ast.Call))
        owners = (self.scope.get(name.partition(".")[0]) for name in called)
        return only_computes(code) and all(owner in (np, math) for owner in owners)

    @cached_property
    def starts(self) -> list[int]:
        """The offset in bytes of each line of the file."""
        return [0, *itertools.accumulate(map(len, self.text.splitlines(keepends=True)))]

    def quoted(self, code: str) -> str:
        """Returns generated code with the kind of quotes that the file prefers."""
        prefers_double = self.text.count(b'"') >= self.text.count(b"'")
        return code.replace("'", '"') if prefers_double and not {*code} & {*'"\\'} else code

    def span(self, node: Any) -> Span:
        """Returns the offsets in the file's bytes at which a node starts and ends."""
        line, end = self.starts[node.lineno - 1], self.starts[node.end_lineno - 1]
        return line + node.col_offset, end + node.end_col_offset


def _names_at_import(statement: ast.stmt) -> list[str]:
    """Returns the names that a statement of a module uses outside the bodies of its functions."""
    names, waiting = [], [statement]
    while waiting:
        node: Any = waiting.pop()
        names += [node.id] if isinstance(node, ast.Name) else []
        is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
        waiting += [node.args] if is_function else ast.iter_child_nodes(node)  # type: ignore[arg-type]
    return names
