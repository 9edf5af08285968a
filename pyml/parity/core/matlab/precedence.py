"""The grammar binds `&` and `|` tighter than `:` and comparisons. MATLAB does the opposite.

So `a > 1 & b < 2` is parsed as `(a > (1 & b)) < 2`, and has to be grouped again. Among the
arguments of a call it also lets a `~` take all that follows, so `~a | b` is parsed as `~(a | b)`.
"""

import itertools
from dataclasses import dataclass
from typing import cast

from tree_sitter import Node

LOGICAL_LEVELS = (  # the loosest first
    ("boolean_operator", ("||",)),
    ("boolean_operator", ("&&",)),
    ("binary_operator", ("|",)),
    ("binary_operator", ("&",)),
    ("comparison_operator", ("<", "<=", ">", ">=", "==", "~=")),
)


@dataclass(frozen=True, eq=False)
class _Regrouped:
    """As much of a node as can be known of one that is not in the tree."""

    type: str
    children: list[Node]
    start_byte: int
    end_byte: int
    is_named = True

    @property
    def named_children(self) -> list[Node]:
        return [child for child in self.children if child.is_named]

    @property
    def text(self) -> bytes:
        texts, waiting = [], self.children[::-1]
        while waiting:
            if isinstance(part := waiting.pop(), _Regrouped):
                waiting += reversed(part.children)
            else:
                texts.append(part.text or b"")
        return b" ".join(texts)

    def child_by_field_name(self, name: str) -> None:
        return None


def regrouped(node: Node) -> Node:
    """An expression with its operators grouped as MATLAB does. Only its top is changed."""
    if isinstance(node, _Regrouped) or not _is_loose(node):
        return node
    terms, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        if _is_loose(part):
            waiting += reversed(part.children)
        else:
            terms.append(part)
    return _grouped(terms) if any(term.type in ("&", "|", "~") for term in terms) else node


def _is_loose(node: Node) -> bool:
    while node.type in ("binary_operator", "unary_operator", "not_operator"):
        if node.children[1].type in ("&", "|"):
            return True
        node = node.children[-1]  # which may have taken more than it should
    return node.type in ("boolean_operator", "comparison_operator", "range", "_expression")


def _grouped(terms: list[Node]) -> Node:
    """It calls itself only for a tighter level, and groups a run of one level from the left."""
    for kind, operators in LOGICAL_LEVELS:
        if places := [place for place, term in enumerate(terms) if term.type in operators]:
            left = _grouped(terms[: places[0]])
            for place, end in itertools.pairwise([*places, len(terms)]):
                left = _group(kind, [left, terms[place], _grouped(terms[place + 1 : end])])
            return left
    kind = "range" if any(term.type == ":" for term in terms) else "terms"
    kind = "not_operator" if len(terms) == 2 and terms[0].type == "~" else kind
    return terms[0] if len(terms) == 1 else _group(kind, terms)


def _group(kind: str, children: list[Node]) -> Node:
    ends = (children[0].start_byte, children[-1].end_byte) if children else (0, 0)
    return cast(Node, _Regrouped(kind, children, *ends))
