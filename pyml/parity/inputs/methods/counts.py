"""The numbers of calls after which a class, or a function with a memory, may act differently.

Any whole number in the code may be one. It is known to be a count where it sizes or subscripts
what is remembered, as in `obj.v = zeros(1, 50)`, or meets a counter, as in `mod(obj.n, 50)`.
Both languages are reduced to the text of such expressions, which are then evaluated alike.
"""

import ast
import itertools
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from pyml.parity.core.depth import is_too_deep
from pyml.parity.core.errors import log_tolerated
from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.precedence import regrouped
from pyml.parity.sides.port.instrument import Definition, python_tree

_ALLOCATING = {"zeros", "ones", "nan", "NaN", "cell", "false", "repmat", "empty", "full", "deque"}
_BOUNDING = {"mod", "rem", "min", "max", "divmod"}
_LENGTH = re.compile(r"\b(?:numel|length|size|rows|columns|len)\(|\.(?:size|shape|Count)\b")
_ARITHMETIC = re.compile(r"[\w\s.+\-*/^(),]{1,80}")
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
}
_ROUNDING = {"round", "floor", "ceil", "fix", "int", "float", "double"}
_MOST_ALIASES = 3  # names that are followed one after another, from a use to its number
_MOST_VALUES = 8  # of one expression


@dataclass
class Counts:
    """What one side's code says of counts. A name is the last word of `obj.name`."""

    literals: set[float] = field(default_factory=set)
    remembered: set[str] = field(default_factory=set)  # the names that outlast a call
    assigned: dict[str, list[str]] = field(default_factory=dict)  # the values given to each name
    # Each array's name, with one of its sizes or subscripts.
    extents: list[tuple[str, str]] = field(default_factory=list)
    comparisons: list[Sequence[str]] = field(default_factory=list)  # as in `a < b` or `mod(a, b)`

    def assign(self, target: str, value: str) -> None:
        """Notes an assignment. A field or an item, as `obj.n` or `state['n']`, is remembered."""
        name = _name(target)
        self.assigned.setdefault(name, []).append(value)
        if not target.isidentifier() and re.match(r"\w+(\.|\[['\"])", target):
            self.remembered.add(name)

    def expressions(self) -> list[str]:
        """Returns the expressions whose values are counts, such as `50` in `mod(obj.n, 50)`."""
        counters = self._counters()
        found = [text for name, text in self.extents if name in self.remembered]
        for texts in self.comparisons:
            if any(self._is_counting(text, counters) for text in texts):
                found += texts
        found += [text for name in counters for text in self.assigned[name]]  # a countdown's start
        return list(dict.fromkeys(found))

    def values(self, text: str, arguments: Mapping[str, float]) -> set[float]:
        """Returns the numbers that an expression may come to. `end` or a length is taken as 0."""
        return self._values(text, {"end": 0, **arguments}, _MOST_ALIASES)

    def _counters(self) -> set[str]:
        """Returns the remembered names that are stepped by one, as in `obj.n = obj.n + 1`.

        A name that is set from one of those, or from the length of what is remembered, counts too.
        """
        stepped = {
            name
            for name in self.remembered & self.assigned.keys()
            for text in self.assigned[name]
            if re.search(rf"\b{name}\b['\"\]]* *(, *[\w.]+\)|% *[\w.]+)? *[-+] *1(?![\d.])", text)
        }
        return stepped | {
            name
            for name, texts in self.assigned.items()
            if any(self._is_counting(text, stepped) and _has_no_product(text) for text in texts)
        }

    def _is_counting(self, text: str, counters: set[str]) -> bool:
        """Returns whether an expression uses a counter, or the length of something remembered."""
        words = set(re.findall(r"\w+", text))
        return bool(words & counters or (_LENGTH.search(text) and words & self.remembered))

    def _values(self, text: str, known: Mapping[str, float], aliases: int) -> set[float]:
        """Returns the numbers that arithmetic in either language may come to. Other code has none.

        `aliases` is how many more names may be followed to the values assigned to them.
        """
        if not _ARITHMETIC.fullmatch(text):
            return set()
        try:
            code = re.sub(r"\.(?=[*/^])", "", text).replace("^", "**")
            return self._evaluated(ast.parse(code.strip(), mode="eval").body, known, aliases)
        except (SyntaxError, ArithmeticError, ValueError):
            log_tolerated()
            return set()

    def _evaluated(self, node: ast.expr, known: Mapping[str, float], aliases: int) -> set[float]:
        """Returns the numbers that a parsed expression may come to.

        A name has each value that is assigned to it. `min`, `mod`, `round` and the like give each
        of their arguments, since any may be the count.
        """

        def each(*parts: ast.expr) -> list[list[float]]:
            """Returns the largest few values of each part."""
            return [sorted(self._evaluated(p, known, aliases))[-_MOST_VALUES:] for p in parts]

        match node:
            case ast.Constant(int(number) | float(number)):
                return {float(number)}
            case ast.Name(name) | ast.Attribute(_, name):
                if name in known:
                    return {known[name]}
                texts = self.assigned.get(name, ()) if aliases else ()
                others = (text for text in texts if name not in re.findall(r"\w+", text))
                return {n for text in others for n in self._values(text, known, aliases - 1)}
            case ast.UnaryOp(ast.USub(), operand):
                return {-number for number in each(operand)[0]}
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                apply = _OPERATORS[type(sign)]
                return set(itertools.starmap(apply, itertools.product(*each(left, right))))
            case ast.Call(function, given) if _LENGTH.match(f"{_name(ast.unparse(function))}("):
                return {0}
            case ast.Call(function, given) if _name(ast.unparse(function)) in _ROUNDING | _BOUNDING:
                return {number for numbers in each(*given) for number in numbers}
        return set()


def in_original(sources: Iterable[Source]) -> Counts:
    """Returns what these MATLAB sources remember, assign, size and compare."""
    counts, text = Counts(), parser.text
    for source in sources:
        root = parser.parse(source)
        counts.literals.update(source.numbers)
        for listed in re.findall(r"\b(?:persistent|global)\b([^;\n]*)", source.code):
            counts.remembered.update(re.findall(r"[A-Za-z]\w*", listed))
        for node in parser.descendants(root, "assignment", "property"):
            target, value = text(node.children[0]), node.children[-1]
            if node.type == "property":
                counts.remembered.add(target)
            counts.assign(target, text(value).lstrip("= "))
            for call in parser.descendants(value, "function_call"):
                if text(call.children[0]) in _ALLOCATING:
                    sizes = parser.inside(call, "arguments")
                    counts.extents += [(_name(target), text(size)) for size in sizes]
        for call in parser.descendants(root, "function_call"):
            name, given = text(call.children[0]), parser.inside(call, "arguments")
            ends = [end for part in given for end in _ends(part)]
            counts.extents += [(name, text(end)) for end in ends]
            if name in _BOUNDING:
                counts.comparisons.append(list(map(text, given)))
        waiting = [root]
        while waiting:
            node = regrouped(waiting.pop())
            waiting += node.named_children
            if node.type == "comparison_operator":
                counts.comparisons.append(list(map(text, node.named_children)))
    return counts


def _ends(subscript: Node) -> Sequence[Node]:
    """Returns the parts of a range such as `2:n`, or else the subscript itself."""
    return subscript.named_children if subscript.type == "range" else [subscript]


def in_port(definitions: Sequence[Definition]) -> Counts:
    """Returns what these Python functions remember, assign, size and compare."""
    counts, text = Counts(), ast.unparse
    for definition in definitions:
        scope, nodes = definition.function.__globals__, list(ast.walk(definition.node))
        for name in {node.id for node in nodes if isinstance(node, ast.Name)} & scope.keys():
            counts.remembered.add(name)
            if type(scope[name]) in (int, float):  # which another module may have defined
                counts.assign(name, repr(scope[name]))
        counts.remembered.update(definition.function.__code__.co_freevars)
    for node in _port_nodes(definitions):
        match node:
            case ast.Constant(int(number) | float(number)) if abs(number) < 1e300:
                counts.literals.add(number)
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                counts.assign(text(target), text(value))
                counts.extents += [(_name(text(target)), text(size)) for size in _sizes(value)]
            case ast.AugAssign(target, sign, value):
                counts.assign(text(target), text(ast.BinOp(target, sign, value)))
            case ast.arguments(posonlyargs=first, args=usual, kwonlyargs=named):
                pairs = [*zip([*first, *usual][::-1], node.defaults[::-1], strict=False)]
                for parameter, default in [*pairs, *zip(named, node.kw_defaults, strict=True)]:
                    counts.assign(parameter.arg, text(default) if default else "")
            case ast.Subscript(array, ast.Slice(low, high)):
                counts.extents += [(_name(text(array)), text(end)) for end in (low, high) if end]
            case ast.Compare(left, _, others):
                counts.comparisons.append([text(left), *map(text, others)])
            case ast.BinOp(left, ast.Mod(), right):
                counts.comparisons.append([text(left), text(right)])
            case ast.Call(function, given) if _name(text(function)) in _BOUNDING:
                counts.comparisons.append(list(map(text, given)))
            case ast.Attribute(_, name):
                counts.remembered.add(name)
    return counts


def _port_nodes(definitions: Sequence[Definition]) -> Iterator[ast.AST]:
    """Yields every node of the functions, and of the module and class constants that they name."""
    roots: list[ast.AST] = [definition.node for definition in definitions]
    nodes = [node for root in roots for node in ast.walk(root)]
    named = {getattr(node, "id", getattr(node, "attr", "")) for node in nodes}
    for source in dict.fromkeys(definition.source for definition in definitions):
        body = getattr(python_tree(source), "body", [])
        body += [inner for outer in body if isinstance(outer, ast.ClassDef) for inner in outer.body]
        for statement in body:
            match statement:
                case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)):
                    roots += [statement] if name in named else []
    for root in roots:
        yield from () if is_too_deep(root, ast.iter_child_nodes) else ast.walk(root)


def _sizes(value: ast.expr) -> Iterator[ast.expr]:
    """Yields the sizes of the arrays, lists and queues that an expression makes."""
    for node in ast.walk(value):
        match node:
            case ast.Call(function, given, named) if _name(ast.unparse(function)) in _ALLOCATING:
                for size in (*given[:1], *(keyword.value for keyword in named)):
                    yield from getattr(size, "elts", [size])
            case ast.BinOp(ast.List(), ast.Mult(), size):
                yield size


def _name(target: str) -> str:
    """Returns `v` for `obj.v(k)`, `self.v[k]` or `state['v']`."""
    path = re.match(r"[\w.]*", re.sub(r"\['(\w+)'\]", r".\1", target))
    return path[0].rpartition(".")[2] if path else ""


def _has_no_product(text: str) -> bool:
    """Returns whether an expression is free of `*`, `/` and `^`, which would scale a count."""
    return not re.search(r"[*/^]", text)
