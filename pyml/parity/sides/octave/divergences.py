"""The original with MATLAB's documented answers in place of Octave's, wherever the two part."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from pyml.parity.core.matlab import rewrite
from pyml.parity.core.matlab.divergences import divergences
from pyml.parity.core.matlab.parser import Parsed, descendants, inside, literal, parts, text
from pyml.parity.core.matlab.precedence import regrouped
from pyml.parity.core.matlab.rewrite import Edit
from pyml.parity.core.model import Divergent
from pyml.parity.core.values import Value
from pyml.parity.sides.side import OctaveChannel

_FUNCTIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", ".^": "power", "^": "mpower"}
_FUNCTIONS |= {"\\": "mldivide", "/": "mrdivide"}
_OPERATIONS = ("binary_operator", "comparison_operator", "boolean_operator")
# Whatever their arguments, these give one real number.
_SCALARS = frozenset(
    {"nargin", "nargout", "numel", "length", "ndims", "norm", "exist", "isa", "isequal", "isempty"}
    | {"ischar", "iscell", "isnumeric", "isreal", "isscalar", "isstruct", "isvector", "pi"}
)
_WHOLE_CONVERSION = re.compile(r"%[-+ #\d.l]*[diuoxXcs]")


class AsMatlab(OctaveChannel):
    """Runs the original with MATLAB's answers, and reports the places where those were not
    Octave's.
    """

    name = "matlab"

    def __init__(self, names: Sequence[str], files: Sequence[Parsed], own: Iterable[Path]) -> None:
        """The divergences of these `names` are looked for in `files`, some of the user's `own`."""
        self._files = tuple(parsed.file for parsed in files if parsed.ok)
        self.rewriting = _Rerouting(tuple(names), self._files, frozenset(f.stem for f in own))
        self.rewritings = (self.rewriting,)

    def read(self, raw: Value) -> frozenset[Divergent]:
        sites = (site.split() for site in raw.flat)
        return frozenset(
            Divergent(name, str(self._files[int(file)] or ""), int(line))
            for name, file, line in sites
        )


@dataclass(frozen=True)
class _Rerouting:
    """Sends each construct through pyml_as_matlab, unless its text shows that both agree."""

    names: tuple[str, ...]
    files: tuple[Path | None, ...]
    functions: frozenset[str]  # the user's, which may bear the name of one of Octave's

    def __call__(self, parsed: Parsed) -> Iterator[Edit]:
        return (edit for _, edit in self.edits(parsed))

    @functools.lru_cache(maxsize=2048)  # noqa: B019
    def edits(self, parsed: Parsed) -> list[tuple[str, Edit]]:
        """Returns a file's edits, each with the name of its divergence."""
        return list(self._edits(parsed)) if parsed.file in self.files else []

    def _edits(self, parsed: Parsed) -> Iterator[tuple[str, Edit]]:
        table = [divergences()[name] for name in self.names]
        rules = {word: entry for entry in table for word in (*entry.calls, *entry.operators)}
        variables = _variables(parsed)
        own = variables | self.functions
        own |= {text(f.child_by_field_name("name")) for f in _functions(parsed)}
        for node in _constructs(parsed.root):
            word = _word(node)
            is_subscript = word in variables and node.type == "function_call"
            entry = None if word in own else rules.get(word)
            if is_subscript:
                entry = next((entry for entry in table if entry.needs == "text"), None)
            if not entry or not _is_value(node):
                continue
            site = f"{entry.name} {self.files.index(parsed.file)} {parsed.line(_pivot(node))}"
            head = f"pyml_as_matlab('{site}', '{entry.name.replace('-', '_')}'"
            if is_subscript:
                edits = _subscript(parsed, node, head)
            elif node.type in _OPERATIONS:
                edits = _operation(parsed, node, head)
            else:
                edits = _call(parsed, node, head, entry.outputs)
            yield from ((entry.name, edit) for edit in edits)


def _constructs(root: Node) -> Iterator[Node]:
    """Yields the calls, handles and operations that run with a case, the outer before the inner."""
    waiting = [root]
    while waiting:
        node = regrouped(waiting.pop())
        if node.type in ("function_call", "handle_operator", *_OPERATIONS):
            yield node
        if node.type not in ("properties", "attributes", "enumeration"):
            waiting += reversed(node.named_children)


def _functions(parsed: Parsed) -> Iterator[Node]:
    return descendants(parsed.root, "function_definition")


def _variables(parsed: Parsed) -> set[str]:
    """Returns the names that a file assigns or takes, which therefore are no calls."""
    targets = [node.children[0] for node in descendants(parsed.root, "assignment", "iterator")]
    lists = ("function_arguments", "multioutput_variable", "global_operator")
    targets += [name for node in descendants(parsed.root, *lists) for name in node.named_children]
    targets += [name for f in descendants(parsed.root, "lambda") for name in inside(f, "arguments")]
    return {re.split(r"\W", text(target))[0] for target in targets}


def _pivot(node: Node) -> Node:
    """Returns an operation's operator, or the name that a call calls."""
    return node.children[node.type != "function_call"]


def _word(node: Node) -> str:
    return text(_pivot(node))


def _is_value(node: Node) -> bool:
    """Whether a node is evaluated, and is neither a field's name nor what is assigned to."""
    if node.type != "function_call" or not (parent := node.parent):
        return True
    if parent.type == "function_call":  # it is indexed further
        return _is_value(parent)
    is_first = parent.type == "assignment" and parent.children[0] == node
    return not is_first and parent.type not in ("field_expression", "multioutput_variable")


def _call(parsed: Parsed, node: Node, head: str, outputs: int | None) -> Iterator[Edit]:
    """Yields the edit that sends a call or a handle through pyml_as_matlab."""
    name = _word(node)
    if node.type == "handle_operator":
        if len(node.children) == 2:
            yield rewrite.replace(parsed, node, f"@(varargin) {head}, @{name}, varargin{{:}})")
        return
    arguments = inside(node, "arguments")
    is_asked_otherwise = outputs and _asked(node) not in (None, outputs)
    if not arguments or text(node.children[1]) != "(" or is_asked_otherwise:
        return
    formats = [text(argument) for argument in arguments[:2] if argument.type == "string"]
    is_plain = len(arguments) == 1 or (formats and not _WHOLE_CONVERSION.search(formats[0]))
    if not (name.endswith("printf") and is_plain):
        yield Edit(node.start_byte, node.children[1].end_byte, instead=f"{head}, @{name}, ")


def _asked(call: Node) -> int | None:
    """Returns how many outputs a call is asked for; None in an anonymous function, which cannot
    know.
    """
    parent = call.parent
    if parent is None or parent.type == "lambda":
        return None
    several = parts(parent, "multioutput_variable")
    return len(several[0].named_children) if several else 1


def _subscript(parsed: Parsed, node: Node, head: str) -> Iterator[Edit]:
    """Yields the edit that shows pyml_as_matlab a variable and the part of it that a subscript
    takes.
    """
    is_whole = node.parent and node.parent.type not in ("block", "source_file", "function_call")
    if text(node.children[1]) == "(" and is_whole and _asked(node) in (None, 1):
        yield rewrite.wrap(parsed, node, f"{head}, @pyml_last, {_word(node)}, ", ")")


def _operation(parsed: Parsed, node: Node, head: str) -> Iterator[Edit]:
    """Yields the edits that send an operator, or the operands of && and ||, through
    pyml_as_matlab.
    """
    left, operator, right = node.children[0], _pivot(node), node.children[-1]
    symbol = text(operator)
    if node.type == "boolean_operator":
        for operand in (left, right):
            if not _is_scalar(operand):
                yield rewrite.wrap(parsed, operand, f"{head}, @pyml_last, ", ")")
    elif not _is_harmless(left, symbol, right):
        yield rewrite.wrap(parsed, node, f"{head}, @{_FUNCTIONS[symbol]}, ", ")")
        yield rewrite.replace(parsed, operator, ",")


def _is_harmless(left: Node, symbol: str, right: Node) -> bool:
    """Whether an operation needs no edit, or cannot safely be given one."""
    if text(left).endswith("."):  # the grammar reads 1./x as 1. / x, and 2.^k as 2. ^ k
        return True
    if symbol in ("\\", "/"):
        return _is_scalar(right if symbol == "/" else left)
    if "^" in symbol:
        # The grammar groups -a^b, a^b^c and a^b' otherwise than Octave, so they are left alone.
        chained = [node for node in (left, right, left.parent and left.parent.parent) if node]
        is_regrouped = left.type in ("unary_operator", "not_operator")
        is_regrouped |= right.type == "postfix_operator"
        is_regrouped |= any(n.type == "binary_operator" and "^" in _word(n) for n in chained)
        return is_regrouped or bool(literal(right)) or literal(left) not in (None, 1)
    return all(_is_scalar(node) or text(node).startswith("abs(") for node in (left, right))


def _is_scalar(node: Node) -> bool:
    """Whether the text alone shows that it is one real number."""
    if node.type == "function_call":
        is_extent = _word(node) == "size" and len(inside(node, "arguments")) == 2
        return is_extent or _word(node) in _SCALARS
    if node.type in ("parenthesis", "not_operator", "unary_operator", *_OPERATIONS):
        return node.type == "boolean_operator" or all(map(_is_scalar, node.named_children))
    return text(node) in _SCALARS or (node.type == "number" and text(node)[-1] not in "ij")
