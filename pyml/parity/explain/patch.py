"""A patch: a function of the port with some of its text replaced.

What a patch installs for a trial run is just what its diff would write into the file.
"""

import ast
import codecs
import difflib
import itertools
import pathlib
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pyml.parity.core import notebook
from pyml.parity.explain.libraries import may_need, needed_by
from pyml.parity.explain.routine import Routine
from pyml.parity.sides.port.instrument import Definition, Function, compiled

Splice = tuple[int, int, str]  # bytes of the file, and what takes their place
_STUB = "pyml_defaults"  # a function that is defined only for its defaults


@dataclass(frozen=True)
class Patch:
    """Edits of one function, or else of one constant of its module. No two of them overlap."""

    routine: Routine
    splices: tuple[Splice, ...]

    @cached_property
    def old(self) -> Any:
        """The function or the constant's statement that it edits."""
        routine, at = self.routine, self.splices[0][0]
        start, end = routine.span(routine.node)
        if start <= at <= end:
            return routine.node
        return next(n for n in routine.constants.values() if at in range(*routine.span(n)))

    @cached_property
    def _text(self) -> bytes:
        """The text of `old` with the edits."""
        (first, limit), text, pieces = self.routine.span(self.old), self.routine.text, []
        for start, end, new in sorted(self.splices, reverse=True):
            pieces += [text[end:limit], new.encode()]
            limit = start
        return text[first:limit] + b"".join(reversed(pieces))

    def tree(self) -> Any:
        """Returns a new tree of `old` with the edits, which starts on the same line of its file."""
        is_lambda = isinstance(self.old, ast.Lambda)
        code = b"\n" * (self.old.lineno - 1) + (b"(%b)" % self._text if is_lambda else self._text)
        node: Any = ast.parse(code).body[0]
        return node.value if is_lambda else node

    def definition(self) -> Definition:
        """Returns the function as it would be, with a source in which its nodes can be found."""
        is_lambda = isinstance(self.old, ast.Lambda)
        source = "\n" * (self.old.lineno - 1) + "(" * is_lambda + self._text.decode()
        return replace(self.routine.definition, source=source, node=self.tree())

    @cached_property
    def _line_edits(self) -> Sequence[tuple[str, int, int, int, int]]:
        """How the lines of `old` become the new ones, as difflib's opcodes."""
        old = self.routine.text[slice(*self.routine.span(self.old))].splitlines()
        return difflib.SequenceMatcher(None, old, self._text.splitlines(), False).get_opcodes()

    @cached_property
    def lines(self) -> list[int]:
        """The lines of the file that it changes, or before which it inserts."""
        changes = (edit for edit in self._line_edits if edit[0] != "equal")
        first, last = self.old.lineno, self.old.end_lineno
        return [min(first + k, last) for _, a, b, *_ in changes for k in range(a, max(b, a + 1))]

    @property
    def only_inserts(self) -> bool:
        return all(start == end for start, end, _ in self.splices)

    def renumber(self, node: Function) -> None:
        """Gives an edited tree the lines of the file as it is, by which the sandbox knows them."""
        text = self.routine.text
        if all(
            new.count("\n") == text.count(b"\n", start, end) for start, end, new in self.splices
        ):
            return
        first = self.old.lineno
        numbers: dict[int, int] = {}
        for _, a, b, c, d in self._line_edits:
            numbers |= {first + c + k: first + min(a + k, max(b - 1, a)) for k in range(d - c)}
        placed: Any
        for placed in (each for each in ast.walk(node) if hasattr(each, "lineno")):
            placed.lineno = placed.end_lineno = numbers.get(placed.lineno, first)
            placed.col_offset = placed.end_col_offset = 0

    def install(self) -> Callable[..., Any] | None:
        """Makes the edits for one call in a sandbox, which undoes them.

        Returns what to call, if that is not the port itself.
        """
        self.prepare()
        if self._code is None:
            raise SyntaxError
        self.routine.function.__code__ = self._code
        return self.routine.function if self.routine.is_call else None

    def prepare(self) -> None:
        """Does what importing the edited file would: its imports, its constant and its defaults."""
        function = self.routine.function
        names: dict[str, Any] = {}
        exec(self._at_import, function.__globals__, names)
        if stub := names.pop(_STUB, None):
            function.__defaults__, function.__kwdefaults__ = stub.__defaults__, stub.__kwdefaults__
        function.__globals__.update(names)

    @cached_property
    def _needs(self) -> tuple[list[str], list[str]]:
        """The imports and the helpers that the file must gain."""
        known = self.routine.names_known_in(self.old)
        if not any(may_need(text, known) for *_, text in self.splices):
            return [], []  # as for most edits, whose trees then need no walk
        return needed_by(self.tree(), known)

    @cached_property
    def _at_import(self) -> types.CodeType:
        statements = [*itertools.chain(*self._needs)]
        if isinstance(self.old, ast.Assign):
            statements.append(ast.unparse(self.tree()))
        elif any(start < self._body_start for start, *_ in self.splices):
            tree = self.tree()
            if not self.routine.is_plain(tree.args):
                raise PermissionError
            for argument in ast.walk(tree.args):
                vars(argument).update(annotation=None)
            statements.append(f"def {_STUB}({ast.unparse(tree.args)}): pass")
        return compile("\n".join(statements), "<edit>", "exec")

    @property
    def _body_start(self) -> int:
        body = self.old.body
        return self.routine.span(body[0] if isinstance(body, list) else body)[0]

    @cached_property
    def _code(self) -> types.CodeType | None:
        if self.old is not self.routine.node:
            return self.routine.code
        self.renumber(tree := self.tree())
        return compiled(tree, self.routine.code)

    def diff(self) -> str:
        """Returns the unified diff, with any imports and helpers; empty for a port with no file."""
        routine, (imports, helpers) = self.routine, self._needs
        if routine.file.startswith("<"):
            return ""
        start, end = routine.span(self.old)
        in_cell = notebook.is_notebook(routine.file)
        last_line = _last_line_before if in_cell else _last_line_of_imports
        top, text = routine.starts[last_line(routine.module, self.old.lineno)], routine.text
        spaced = (f"{helper}\n\n\n" if in_cell else f"\n\n{helper}\n" for helper in helpers)
        added = "".join([*(f"{line}\n" for line in imports), *spaced])
        edited = text[:top] + added.encode() + text[top:start] + self._text + text[end:]
        if in_cell:
            return _diff_of_cells(routine.file, text.decode(), edited.decode())
        saved = pathlib.Path(routine.file).read_bytes()
        before, after = (_lines_as_in(saved, side.decode()) for side in (text, edited))
        return "".join(difflib.unified_diff(before, after, routine.file, routine.file, n=0))


def _diff_of_cells(file: str, before: str, after: str) -> str:
    """Returns the diff of each cell that differs in two scripts, as if the cell were a file."""
    old, lines = notebook.cells_in(before), list[str]()
    for cell, new in notebook.cells_in(after).items():
        name = f"{file}, cell {cell}"
        lines += difflib.unified_diff(old[cell], new, name, name, n=0, lineterm="")
    return "".join(f"{line}\n" for line in lines)


def _last_line_before(module: ast.Module, line: int) -> int:
    """Returns the line above the statement that holds this one, so that an edit is in one cell."""
    holder = next(node for node in module.body if line <= (node.end_lineno or 0))
    return min(node.lineno for node in (holder, *getattr(holder, "decorator_list", ()))) - 1


def _lines_as_in(saved: bytes, source: str) -> list[str]:
    """Returns the lines of a source with the file's own marks and endings, so that a diff fits."""
    source = "\ufeff" * saved.startswith(codecs.BOM_UTF8) + source
    ending = "\r\n" if b"\r\n" in saved else "\n"
    lines = [line + ending for line in source.removesuffix("\n").split("\n")]
    if not saved.endswith(b"\n"):
        lines[-1] = lines[-1].removesuffix(ending) + "\n\\ No newline at end of file\n"
    return lines


def _last_line_of_imports(module: ast.Module, before: int) -> int:
    """Returns the line after which imports are added: that of the last one, or of the docstring."""
    heading = module.body[: bool(ast.get_docstring(module))]
    imports = [node for node in module.body if isinstance(node, ast.Import | ast.ImportFrom)]
    first = module.body[0]
    top = min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))) - 1
    return max((n.end_lineno or 0 for n in (*heading, *imports) if n.lineno < before), default=top)
