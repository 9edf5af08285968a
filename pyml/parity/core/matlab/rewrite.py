"""Changing MATLAB source so that every line keeps its number."""

import bisect
import itertools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab.parser import Parsed, parts

_ENDINGS = re.compile(rb"\r\n?|\n")
_HEADER = ("function_output", "identifier", "property_name", "function_arguments")


class Edit(NamedTuple):
    """Text to put around some bytes, or in their place. Edits nest, as the nodes of a tree do."""

    start: int
    end: int
    before: str = ""
    after: str = ""
    instead: str | None = None  # the edits within these bytes go with them


# Results are cached by the rewriting and the file's content, so it must depend on nothing else.
Rewriting = Callable[[Parsed], Iterable[Edit]]


def wrap(parsed: Parsed, node: Node, before: str, after: str) -> Edit:
    return Edit(*parsed.span(node), before, after)


def replace(parsed: Parsed, node: Node, text: str) -> Edit:
    return Edit(*parsed.span(node), instead=text)


def insert(place: int, text: str) -> Edit:
    return Edit(place, place, text)


def after_statement(parsed: Parsed, statement: Node, code: str) -> Edit:
    """Run `code`, which has no final `;`, after a statement that prints or not as it did."""
    end = parsed.span(statement)[1]
    following = statement.next_sibling or (statement.parent and statement.parent.next_sibling)
    is_silent = following is not None and following.type == ";"
    return insert(end, f"; {code}" if is_silent else f", {code};")


def at_entry(parsed: Parsed, function: Node, code: str) -> Edit:
    """Run `code`, which has no final `;`, first in a function, after any `arguments` blocks."""
    last = parts(function, *_HEADER, "arguments_statement")[-1]
    return insert(parsed.span(last)[1], f"; {code};")


class _Piece(NamedTuple):
    """Part of a rewritten file, with the bytes that it copies or that its edit was made on."""

    text: bytes
    start: int
    end: int
    is_copied: bool = False


def apply(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Of two edits on the same bytes, the first is the outer. Only the end may gain lines."""
    return b"".join(piece.text for piece in _pieces(data, edits))


def _pieces(data: bytes, edits: Iterable[Edit]) -> list[_Piece]:
    pieces: list[_Piece] = []
    open_edits: list[Edit] = []
    at = 0

    def add(edit: Edit, until: int, text: str) -> None:
        pieces.append(_Piece(data[at:until], at, until, is_copied=True))
        pieces.append(_Piece(_encoded(text), edit.start, edit.end))

    def close_until(place: int) -> None:
        nonlocal at
        while open_edits and open_edits[-1].end <= place:
            edit = open_edits.pop()
            add(edit, edit.end, edit.after)
            at = max(at, edit.end)

    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        close_until(edit.start)
        if edit.start < at:
            continue
        if open_edits and edit.end > open_edits[-1].end:
            raise ValueError(f"{edit} overlaps {open_edits[-1]}")
        add(edit, edit.start, edit.before)
        at = edit.start
        spare = -edit.before.count("\n") - edit.after.count("\n")
        if edit.instead is not None:
            spare += len(_ENDINGS.findall(data, edit.start, edit.end)) - edit.instead.count("\n")
            add(edit, at, edit.instead + " ...\n" * spare)
            at = edit.end
        if spare < 0 and edit.start < len(data):
            raise ValueError(f"{edit} adds a line")
        open_edits.append(edit)
    close_until(len(data))
    return [*pieces, _Piece(data[at:], at, len(data), is_copied=True)]


class SourceMap:
    """The way back from a rewritten file to what the user wrote, which is what reports quote."""

    def __init__(self, data: bytes, edits: Iterable[Edit]) -> None:
        self._data = data
        self._pieces = [piece for piece in _pieces(data, edits) if piece.text]
        self._starts = [0, *itertools.accumulate(len(piece.text) for piece in self._pieces)]

    def written(self, start: int, end: int) -> str:
        """Returns the user's text for these bytes, with the whole of an edit at either end."""
        (first, into), (last, until) = self._piece_at(start), self._piece_at(end - 1)
        start = first.start + into if first.is_copied else first.start
        end = last.start + until + 1 if last.is_copied else last.end
        return self._data[start:end].decode(errors="replace")

    def quoted(self, code: str, line: int) -> str:
        """Returns the user's text for rewritten code that starts on a line, or else that line."""
        rewritten = b"".join(piece.text for piece in self._pieces)
        lines, wanted = rewritten.splitlines(keepends=True), code.encode(errors="replace")
        start = rewritten.find(wanted, sum(map(len, lines[: line - 1])))
        if wanted and 0 <= start < sum(map(len, lines[:line])):
            return self.written(start, start + len(wanted))
        return b"".join(self._data.splitlines()[line - 1 : line]).decode(errors="replace").strip()

    def is_added(self, start: int, end: int) -> bool:
        """Whether one edit wrote all of these bytes."""
        piece, into = self._piece_at(start)
        return not piece.is_copied and into + end - start <= len(piece.text)

    def _piece_at(self, place: int) -> tuple[_Piece, int]:
        number = min(bisect.bisect(self._starts, place), len(self._pieces)) - 1
        return self._pieces[number], place - self._starts[number]


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
