"""MATLAB and Octave source as a tree-sitter tree whose places are those of the user's file."""

import bisect
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tree_sitter_matlab
from tree_sitter import Language, Node, Parser

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.respell import respelt

_REST_OF_WORD = re.compile(rb"(?<=\w)\w*|")
_UPDATE = re.compile(rb"\s*(\.?(?:\*\*|[-+*/\\^|&]))=|(\+(?=\+)|-(?=-))")


@dataclass(frozen=True, eq=False)
class Parsed:
    """A file as it was saved, and the tree of its respelling, which has no comments.

    A node's bytes are the file's, but its rows and its text are not: ask `line` and `written`.
    """

    data: bytes
    file: Path | None  # None for an anonymous function

    @functools.cached_property
    def root(self) -> Node:
        """Late, since few of a library's files are ever looked into."""
        return _parser().parse(respelt(self.data) + b"\n").root_node

    @property
    def ok(self) -> bool:
        return not self.root.has_error

    def span(self, node: Node) -> tuple[int, int]:
        """Its bytes, with the whole of a last word such as `endif`."""
        rest = _REST_OF_WORD.match(self.data, node.end_byte)
        return node.start_byte, rest.end() if rest else node.end_byte

    def written(self, node: Node) -> str:
        """Its text in the file. Bytes that are not UTF-8 survive being put in an edit."""
        return self.data[slice(*self.span(node))].decode(errors="surrogateescape")

    def line(self, place: Node | int) -> int:
        """The line, from 1, of a byte or of the start of a node."""
        return bisect.bisect(self._lines, place if isinstance(place, int) else place.start_byte)

    def update(self, assignment: Node) -> str:
        """The `+` of `x += 1` or `x++`, which the tree shows as `x = 1`. Empty for a plain `=`."""
        found = _UPDATE.match(self.data, assignment.children[0].end_byte)
        return (found[1] or found[2]).decode() if found else ""

    @functools.cached_property
    def _lines(self) -> list[int]:
        return [0, *(ending.end() for ending in re.finditer(rb"\r\n?|\n", self.data))]


@functools.lru_cache(maxsize=2048)
def parse_file(data: bytes, file: Path | None = None) -> Parsed:
    return Parsed(data, file)


def parse(source: Source) -> Node:
    """A tree to read for its meaning alone: `x += 1` is spelt out, so places may have moved."""
    parsed = parse_file(source.text.encode(errors="replace"))
    code = bytearray(respelt(parsed.data))
    for node in reversed([*descendants(parsed.root, "assignment")]):
        if operator := parsed.update(node).replace("**", "^"):
            at = node.children[1].end_byte
            code[at:at] = f" {text(node.children[0])} {operator} ".encode()
    return parse_file(bytes(code)).root if len(code) > len(parsed.data) else parsed.root


@functools.cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_matlab.language()))


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.named_children if child.type in kinds]


def inside(node: Node, *kinds: str) -> list[Node]:
    """The children of the parts of these kinds, such as a call's arguments."""
    return [child for part in parts(node, *kinds) for child in part.named_children]


def targets(assignment: Node) -> list[Node]:
    """Returns what stands left of its `=`: one target, or each of those in `[a, b]`."""
    left = assignment.children[0]
    return left.named_children if left.type == "multioutput_variable" else [left]


def is_member(node: Node) -> bool:
    """Whether it follows a dot, as a field or a method does."""
    return node.prev_sibling is not None and node.prev_sibling.type == "."


def variables_in(parsed: Parsed) -> set[str]:
    """Returns the names that a file assigns or takes, which therefore are no calls."""
    root = parsed.root
    lists = ("function_arguments", "multioutput_variable", "global_operator", "persistent_operator")
    names = [node.children[0] for node in descendants(root, "assignment", "iterator")]
    names += [name for node in descendants(root, *lists) for name in node.named_children]
    names += [name for each in descendants(root, "lambda") for name in inside(each, "arguments")]
    return {re.split(r"\W", text(name))[0] for name in names}


def defined_in(parsed: Parsed) -> set[str]:
    """Returns a file's variables and its functions, whose names are therefore not Octave's."""
    functions = descendants(parsed.root, "function_definition")
    return variables_in(parsed) | {text(each.child_by_field_name("name")) for each in functions}


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        found = waiting.pop()
        if found.type in kinds:
            yield found
        waiting += reversed(found.named_children)


def literal(node: Node) -> str | int | float | bool | None:
    written = text(node)
    if node.type == "string":
        return written[1:-1].replace(written[0] * 2, written[0])
    if written in ("true", "false"):
        return written == "true"
    if re.fullmatch(r"-?\d{1,15}", written):
        return int(written)
    if re.fullmatch(r"-?(\d{1,15}\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", written):
        return float(written)
    return None


def literals(node: Node) -> list[str | int | float | bool]:
    """The value of a literal, or the values in a list of them."""
    items = inside(node, "row") if node.type in ("cell", "matrix") else [node]
    return [value for value in map(literal, items) if value is not None]


def needs_an_extent(subscript: Node) -> bool:
    """Returns whether a subscript is a colon or holds `end`, as no argument of a function can.

    The `end` in `f(x(end))` belongs to x, and not to f.
    """
    waiting = [subscript]
    for node in waiting:
        waiting += node.named_children if node.type != "function_call" else ()
    return any(node.type in ("spread_operator", "end_keyword") for node in waiting)
