"""The functions of a port as they are written, and their code with some of the text replaced."""

import ast
import difflib
import itertools
import types
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from pyml.parity.explain.repair.helpers import HELPERS
from pyml.parity.explain.sandbox import scope_of
from pyml.parity.explain.study import Study
from pyml.parity.sides.port.instrument import Definition, Function, compiled

Splice = tuple[int, int, str]  # bytes of the file, and what takes their place


class Routine:
    """One function of the port, with the text of its file."""

    def __init__(self, definition: Definition, is_call: bool = False) -> None:
        self.function, self.node, self.file = definition.function, definition.node, definition.file
        self.text = definition.source.encode()  # of the whole file
        self._is_call = is_call
        self._code = definition.function.__code__

    @cached_property
    def scope(self) -> dict[str, Any]:
        """The globals and closure variables that it can see, by name."""
        return {k: v for k, v in scope_of(self.function).items() if k not in self.variables}

    @property
    def variables(self) -> Sequence[str]:
        return (*self._code.co_varnames, *self._code.co_cellvars)

    @cached_property
    def _starts(self) -> list[int]:
        """The offset in bytes of each line of the file."""
        return [0, *itertools.accumulate(map(len, self.text.splitlines(keepends=True)))]

    def span(self, node: Any) -> tuple[int, int]:
        """Returns the offsets in the file's bytes at which a node starts and ends."""
        line, end = self._starts[node.lineno - 1], self._starts[node.end_lineno - 1]
        return line + node.col_offset, end + node.end_col_offset

    def spliced(self, splices: Sequence[Splice]) -> bytes:
        """Returns the function's text with these edits.

        Of two that overlap, the later one is made.
        """
        first, limit = self.span(self.node)
        pieces = []
        for start, end, new in sorted(splices, reverse=True):
            if end <= limit:
                pieces += [self.text[end:limit], new.encode()]
                limit = start
        return self.text[first:limit] + b"".join(reversed(pieces))

    def parsed(self, text: bytes) -> Function:
        """Returns the tree of an edited text of the function, on the lines that it has
        in its file.
        """
        is_lambda = isinstance(self.node, ast.Lambda)
        code = b"\n" * (self.node.lineno - 1) + (b"(%b)" % text if is_lambda else text)
        node: Any = ast.parse(code).body[0]
        return node.value if is_lambda else node  # type: ignore[no-any-return]

    def install(self, text: bytes) -> Callable[..., Any] | None:
        """Gives the function this edited text, for one call in a sandbox, which undoes it.

        Returns what to call, if that is not the port itself.
        """
        code = compiled(self.parsed(text), self._code)
        if code is None:
            raise SyntaxError
        self.function.__code__ = code
        for name, helper in HELPERS.items():
            self.function.__globals__.setdefault(name, helper)
        return self.function if self._is_call else None

    def changed_line(self, text: bytes) -> int:
        """Returns the number of the first line that an edited text changes."""
        pairs = zip(self.spliced(()).splitlines(), text.splitlines(), strict=False)
        return self.node.lineno + next((k for k, (a, b) in enumerate(pairs) if a != b), 0)

    def diff(self, text: bytes) -> str:
        """Returns the unified diff for an edited text; empty for a port that has no file."""
        if self.file.startswith("<"):
            return ""
        start, end = self.span(self.node)
        sides = self.text, self.text[:start] + text + self.text[end:]
        before, after = (side.decode().splitlines() for side in sides)
        lines = difflib.unified_diff(before, after, self.file, self.file, n=0, lineterm="")
        return "\n".join(lines)


def routines_of(study: Study) -> list[Routine]:
    """Returns the functions of the port that can be edited.

    A library's own function becomes a lambda that calls it, so that its options can be tried.
    """
    function, count = study.bench.port.loaded.function, len(study.bench.names)
    name = getattr(function, "__name__", "")
    if study.sandbox.definitions or not name.isidentifier():
        return [*map(Routine, study.sandbox.definitions)]
    if not study.sandbox.computes(function):
        return []
    arguments = ", ".join(["x"] if count == 1 else [f"x{place + 1}" for place in range(count)])
    source = f"lambda {arguments}: {name}({arguments})"
    node: Any = ast.parse(source, mode="eval")
    call: types.FunctionType = eval(compile(node, "<port>", "eval"), {name: function})
    return [Routine(Definition(call, "<port>", source, node.body), is_call=True)]
