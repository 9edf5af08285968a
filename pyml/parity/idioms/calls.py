"""The calls of MATLAB functions in the guide's rows, as patterns that a user's call may fit."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.expressions import Expression, expression_of
from pyml.parity.idioms.rows import Row, all_rows

Binding = dict[str, Expression]  # what each argument of a row stands for


class CallPattern(NamedTuple):
    """One call within a row's MATLAB."""

    row: Row
    call: Expression
    results: tuple[str, ...]  # the variables that it is assigned to, with ~ for one that is unused
    is_whole: bool  # the row's MATLAB is nothing more than this call

    @property
    def detail(self) -> int:
        """How much of a call it spells out: `sum(A, 2)` says more than `sum(A, d)`."""
        return sum(not self._is_open(part) for part in self.call.walk())

    def bound(self, call: Expression, results: int = 1) -> Binding | None:
        """Returns what the row's arguments stand for in this call; None if it has another form."""
        binding: Binding = {}
        is_alike = (results > 1) == (len(self.results) > 1)
        return binding if is_alike and self._fits(self.call, call, binding) else None

    def _fits(self, pattern: Expression, given: Expression, binding: Binding) -> bool:
        if self._is_open(pattern):
            is_same = binding.setdefault(pattern.label, given) == given
            return is_same and self._may_stand_for(pattern.label, given)
        if pattern.kind != given.kind or len(pattern.operands) != len(given.operands):
            return False
        if pattern.kind in ("call", "item") and pattern.label in self.row.arguments:
            name = Expression("name", given.label)
            is_same = binding.setdefault(pattern.label, name) == name
        else:
            is_same = pattern.label == given.label
        pairs = zip(pattern.operands, given.operands, strict=True)
        return is_same and all(self._fits(*pair, binding) for pair in pairs)

    def _is_open(self, part: Expression) -> bool:
        return part.kind == "name" and part.label in self.row.arguments

    def _may_stand_for(self, name: str, given: Expression) -> bool:
        """Whether the row's inputs allow it: the `n` of `zeros(n)` is no `[2 3]` or `'uint8'`."""
        declared = " ".join(re.findall(rf"\b{name}\b[^;]*", ";".join(self.row.inputs)))
        if given.kind == "text":
            return bool(re.search(r"char|['\"]", declared))
        is_list = given.kind == "matrix" or (given.label == "size" and len(given.operands) == 1)
        return not is_list or bool(re.search(rf"\b{name}(\(|\{{| =)", declared))


@functools.cache
def patterns_of(function: str) -> list[CallPattern]:
    """Returns each call of a function in the rows that are about it, or else that use it."""
    rows = [row for row in all_rows() if function in row.matlab and function in row.functions]
    about = [row for row in rows if row.head.lower() == function.rpartition(".")[2].lower()]
    rows = about or sorted(rows, key=lambda row: len(row.matlab))
    return [pattern for row in rows for pattern in _patterns_in(row, function)]


def fitting(call: Expression, results: int = 1) -> list[tuple[CallPattern, Binding]]:
    """Returns the patterns that a call fits, with the most detailed first."""
    tried = ((pattern, pattern.bound(call, results)) for pattern in patterns_of(call.label))
    found = [(pattern, binding) for pattern, binding in tried if binding is not None]
    return sorted(found, key=lambda each: -each[0].detail)


def results_of(call: Node) -> tuple[str, ...]:
    """Returns the targets to which a call is assigned; nothing if it is within an expression."""
    above = call.parent
    if above is None or above.type != "assignment" or above.children[-1] != call:
        return ()
    targets = parser.targets(above)
    return tuple(map(parser.text, targets))


def _patterns_in(row: Row, function: str) -> Iterator[CallPattern]:
    root = parser.parse_file(row.matlab.encode()).root
    for node in parser.descendants(root, "function_call", "field_expression", "identifier"):
        is_name_of_call = node.parent and node.parent.child_by_field_name("name") == node
        if not is_name_of_call and (call := expression_of(node)).label == function:
            results = results_of(node)
            statement = node.parent if results else node
            yield CallPattern(row, call, results, root.named_children == [statement])
