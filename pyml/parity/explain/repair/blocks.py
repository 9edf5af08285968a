"""Edits that move a statement into or out of a block, since Python has no `end` to copy."""

import ast
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from pyml.parity.explain.causes import Cause
from pyml.parity.explain.repair.sites import EditSite, Replacement, Tier, editor

_REMEDY = "Compare where the original's `end` closes this block."


@editor(Tier.TRAP, ast.For, ast.While, ast.If)
def block_ends_elsewhere(site: EditSite) -> Iterator[Replacement]:
    """Yields a block without its last statement or with the next, and the same for its start."""
    node = site.node
    siblings = next((b for b in _blocks(site.above) if node in b), [node])
    if _lines(site, node).lstrip().startswith("elif") or node.body[0].lineno == node.lineno:
        return
    place, last = siblings.index(node), (node.orelse or node.body)
    outer, inner = site.indent(), site.indent(node.body[0])
    if len(last) > 1:
        yield _moved(site, [last[-1]], outer)
    for following in siblings[place + 1 : place + 2]:
        yield _moved(site, [following], inner)
    head = _lines(site, node).removesuffix(_lines(site, node.body[0], node))
    if len(node.body) > 1:
        text = _indented(_lines(site, node.body[0]), outer) + head
        yield _edit(text, site.line_span(node, node.body[0])[0], site.line_span(node.body[0])[1])
    for earlier in siblings[max(place - 1, 0) : place]:
        text = head + _indented(_lines(site, earlier), inner)
        yield _edit(text, site.line_span(earlier)[0], site.line_span(node.body[0])[0])


@editor(Tier.TRAP, ast.If)
def else_of_another_if(site: EditSite) -> Iterator[Replacement]:
    """Yields two nested `if`s with the `else` of one given to the other."""
    outer, inner = site.node, site.node.body[-1]
    if isinstance(inner, ast.If) and bool(outer.orelse) != bool(inner.orelse):
        start, end = site.line_span(inner.body[-1])[1], site.line_span(outer)[1]
        text = site.routine.text[start:end].decode()
        yield _edit(_indented(text, site.indent(inner if outer.orelse else outer)), start, end)


def _blocks(node: Any) -> Iterator[list[Any]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse"))
    return (block for block in blocks if isinstance(block, list))


def _lines(site: EditSite, first: Any, last: Any = None) -> str:
    return site.routine.text[slice(*site.line_span(first, last))].decode()


def _indented(lines: str, indent: str) -> str:
    return textwrap.indent(textwrap.dedent(lines), indent)


def _moved(site: EditSite, statements: Sequence[Any], indent: str) -> Replacement:
    start, end = site.line_span(statements[0], statements[-1])
    return _edit(_indented(site.routine.text[start:end].decode(), indent), start, end)


def _edit(text: str, start: int, end: int) -> Replacement:
    """Returns an edit of whole lines, which leaves the last line's ending as it is."""
    return Replacement(Cause.OTHER, text.removesuffix("\n"), _REMEDY, True, (start, end - 1))
