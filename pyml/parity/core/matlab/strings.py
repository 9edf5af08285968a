"""Double-quoted text, which is one string in MATLAB and a row of characters in Octave.

Mostly that makes no odds. Where it does, the expression is rewritten to give MATLAB's answer, or
to stop the check when it is reached. Strings are followed through the variables and functions of
one file.
"""

import itertools
import re
from collections.abc import Sequence

from tree_sitter import Node

from pyml.parity.core.depth import Step, walked
from pyml.parity.core.matlab import parser, rewrite, validation
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.precedence import regrouped
from pyml.parity.core.matlab.rewrite import Edit

_MESSAGES = frozenset({"error", "warning", "assert", "fprintf", "disp", "MException"})
_FORMATS = _MESSAGES - {"disp"} | {"sprintf", "sscanf"}
_TAKE_CELLS = frozenset(
    {"mustBeMember", "ismember", "validatestring", "strcmp", "strcmpi", "strjoin", "isfield"}
    | {"legend", "cellstr", "mustBeA"}
)
_KEEP_STRINGS = frozenset({"sprintf", "upper", "lower", "strtrim", "strrep", "regexprep"})
_SEE_CHARACTERS = frozenset(
    {"numel", "length", "size", "isscalar", "isempty", "ischar", "isstring", "class", "double"}
    | {"fliplr", "flip", "sort", "unique", "repmat", "horzcat", "vertcat", "cat"}
)
_OCTAVE_ESCAPES = re.compile(r"""(?:[^\\]|\\[\\"'nrt])*""")


def edits(parsed: Parsed, is_matlab: bool) -> list[Edit]:
    """`is_matlab` says that the file is known not to be written for Octave."""
    quoted = [n for n in parser.descendants(parsed.root, "string") if _is_literal(n)]
    if not quoted and not re.search(rb"\bstr(ing|length)\b", parsed.root.text or b""):
        return []
    is_matlab |= any(_operator(n.parent) == "+" and len(parser.text(n)) != 3 for n in quoted)
    if not is_matlab and any(_shows_octave(parsed, node) for node in quoted):
        return []
    reader = _StringRewriter(parsed, is_matlab)
    for _ in range(3):  # to carry strings into the file's functions, and out again
        reader.edits = []
        walked(reader.scope(parsed.root))
    # Children were read first, but of two edits on the same bytes the outer must come first.
    return reader.edits[::-1]


def _is_literal(node: Node) -> bool:
    return node.type == "string" and parser.text(node).startswith('"')


def _operator(node: Node | None) -> str:
    is_binary = node and node.type in ("binary_operator", "comparison_operator")
    return parser.text(node.children[1]) if node and is_binary else ""


def _callee(argument: Node) -> str:
    listed = argument.parent
    call = listed.parent if listed and listed.type == "arguments" else None
    return parser.text(call.child_by_field_name("name")) if call else ""


def _is_in_message(node: Node | None) -> bool:
    while node and _callee(node) not in _MESSAGES:
        node = node.parent
    return node is not None


def _shows_octave(parsed: Parsed, literal: Node) -> bool:
    """Arithmetic on it, or an escape that only Octave would read there."""
    written = parsed.written(literal)
    escapes = "\\" in written and _OCTAVE_ESCAPES.fullmatch(written)
    return _operator(literal.parent) == "-" or bool(escapes and _callee(literal) not in _FORMATS)


class _StringRewriter:
    """Its steps are for `walked`, since an edit that is left out would change the answer."""

    def __init__(self, parsed: Parsed, is_matlab: bool) -> None:
        self.edits: list[Edit] = []
        self._parsed, self._is_matlab = parsed, is_matlab
        self._strings: set[str] = set()  # the variables and fields that may hold one
        self._given: set[tuple[str, int]] = set()  # a function, and the place of an argument
        self._returning: set[str] = set()

    def scope(self, node: Node) -> Step[None]:
        name, outer = parser.text(node.child_by_field_name("name")), self._strings
        parameters = enumerate(map(parser.text, parser.inside(node, "function_arguments")))
        self._strings = {parameter for at, parameter in parameters if (name, at) in self._given}
        for line in validation.declarations(node):
            has_string = (yield self._visit(line.default)) and not line.octave_class
            self._strings.discard(line.name)
            if line.role != "output" and (has_string or line.octave_class == "string"):
                self._strings.add(line.name)
            yield self._each(line.validators)
        yield self._each([n for n in node.named_children if n.type != "arguments_statement"])
        for output in parser.parts(node, "function_output"):
            if parser.text(next(parser.descendants(output, "identifier"), None)) in self._strings:
                self._returning.add(name)
        self._strings = outer

    def _each(self, nodes: Sequence[Node]) -> Step[list[bool]]:
        found = []
        for node in nodes:
            found.append((yield self._visit(node)))
        return found

    def _visit(self, node: Node | None) -> Step[bool]:
        """Whether it may be a string."""
        if node is None:
            return False
        node = regrouped(node)
        if node.type == "function_definition":
            yield self.scope(node)
            return False
        if node.type in ("identifier", "field_expression") and parser.text(node) in self._strings:
            return True
        if _operator(node):
            return bool((yield self._operation(node)))
        if node.type == "string":
            return self._string(node)
        if node.type in ("assignment", "matrix", "function_call"):
            return bool((yield getattr(self, f"_{node.type}")(node)))
        return any((yield self._each(node.named_children))) and node.type == "parenthesis"

    def _unsure(self, string: Node, use: str) -> None:
        self.edits.append(rewrite.wrap(self._parsed, string, "pyml_unsure(", f", '{use}')"))

    def _string(self, node: Node) -> bool:
        written = self._parsed.written(node)
        if _is_literal(node) and "\\" in written and _callee(node) not in _FORMATS:
            text = written[1:-1].replace('""', '"').replace("'", "''")
            self.edits.append(rewrite.replace(self._parsed, node, f"'{text}'"))
        return _is_literal(node)

    def _assignment(self, node: Node) -> Step[None]:
        left, right = node.children[0], node.children[-1]
        is_string, name = (yield self._visit(right)), parser.text(left)
        if left.type == "function_call":
            yield self._each(parser.inside(left, "arguments"))
            if is_string and name.endswith(")"):
                self._unsure(right, "an array")
        elif is_string:
            self._strings.add(name)
        elif not self._is_conditional(node):
            self._strings.discard(name)

    def _is_conditional(self, statement: Node) -> bool:
        owner = statement.parent and statement.parent.parent
        return owner is not None and owner.type != "function_definition"

    def _matrix(self, node: Node) -> Step[bool]:
        items = parser.inside(node, "row")
        strings = list(itertools.compress(items, (yield self._each(items))))
        if (
            len(items) > 1
            and strings
            and _callee(node) in _TAKE_CELLS
            and self._reads_as_list(items)
        ):
            self.edits.append(rewrite.replace(self._parsed, node.children[0], "{"))
            self.edits.append(rewrite.replace(self._parsed, node.children[-1], "}"))
        elif len(items) > 1 and strings and not _is_in_message(node):
            self._unsure(strings[0], "an array")
        return len(items) == 1 and bool(strings)

    def _reads_as_list(self, items: Sequence[Node]) -> bool:
        return self._is_matlab or all(map(_is_literal, items))

    def _operation(self, node: Node) -> Step[bool]:
        sides, operator = [node.children[0], node.children[-1]], _operator(node)
        strings = list(itertools.compress(sides, (yield self._each(sides))))
        if not strings:
            return False
        # Octave code compares an array with one letter, or adds to a letter, element by element.
        is_letter = all(_is_literal(side) and len(parser.text(side)) == 3 for side in strings)
        if is_letter and not self._is_matlab and operator in ("==", "~="):
            self._unsure(sides[strings[0] == sides[0]], "a comparison")
        elif operator not in ("+", "==", "~=") or (is_letter and not self._is_matlab):
            self._unsure(strings[0], f"the operator {operator}")
        else:
            opening = {"==": "pyml_same_text(", "~=": "(~pyml_same_text("}.get(operator)
            opening = opening or f"pyml_joined({int(_is_in_message(node.children[1]))}, "
            self.edits.append(rewrite.replace(self._parsed, node.children[1], ","))
            self.edits.append(rewrite.wrap(self._parsed, node, opening, ")" * opening.count("(")))
        return operator == "+"

    def _function_call(self, node: Node) -> Step[bool]:
        head, given = node.children[0], parser.inside(node, "arguments")
        name, found = parser.text(head), (yield self._each(given))
        self._given.update((name, place) for place, is_string in enumerate(found) if is_string)
        is_field = node.parent and node.parent.type == "field_expression"
        if (is_field and node.prev_sibling) or not given:
            return name in self._returning
        if (yield self._visit(head)):
            self._unsure(head, "a subscript")
        elif (name == "string" and len(given) == 1) or (name == "strcat" and any(found)):
            self.edits.append(rewrite.replace(self._parsed, head, "pyml_joined"))
            leading = f"{int(_is_in_message(node))}, '', "
            self.edits.append(Edit(given[0].start_byte, given[-1].end_byte, leading))
            return True
        elif name == "strlength":
            self.edits.append(rewrite.replace(self._parsed, head, "cellfun"))
            self.edits.append(rewrite.wrap(self._parsed, given[0], "@numel, cellstr(", ")"))
        elif name in _SEE_CHARACTERS and found[0]:
            either = {"ischar", "isstring"} <= set(re.findall(r"\w+", parser.text(node.parent)))
            if not (either and name.startswith("is")):
                self._unsure(given[0], name)
        return name in self._returning or (name in _KEEP_STRINGS and found[0])
