"""What a port's signature and body say about its arguments.

The port is the side under suspicion, so its body gives weaker clues than the original's does,
and none about precision: a stray float32 must not turn the inputs into singles.

A slot is an argument as the spec names it, or a field of one.
"""

import ast
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyml.parity.core.errors import tolerated
from pyml.parity.inputs.infer.clues import (
    ARRAY,
    CUBE,
    GRID,
    HINT,
    LIKELY,
    MATRIX,
    ROW,
    SCALAR,
    STRONG,
    Clues,
)
from pyml.parity.inputs.infer.tags import Tag, TagRule, plain_rule
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.instrument import python_tree

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
_MOST_LAMBDA_ENDS = 20  # places at which the text of a lambda is tried for its end
# What the types in an annotation mean. Of a union of scalars, the last listed here counts.
_SCALAR_TYPES = {
    "int": Tag.INTEGER,
    "bool": Tag.LOGICAL,
    "complex": Tag.COMPLEX,
    "float": Tag.FLOAT,
}
_ELEMENT_TYPES = {
    "int(64|p|eger|_)?": (Tag.INTEGER,),
    "bool_?": (Tag.LOGICAL,),
    "complex.*": (Tag.COMPLEX,),
    "str": (Tag.CELL, Tag.TEXT),
}


@dataclass(frozen=True)
class PortedFunction:
    """The parameters and the source of a ported function or method."""

    parameters: Sequence[inspect.Parameter]
    source: str
    is_lambda: bool = False

    @classmethod
    def of(cls, loaded: Loaded) -> "PortedFunction":
        parameters = list(loaded.signature.parameters.values()) if loaded.signature else []
        is_lambda = getattr(loaded.function, "__name__", "") == "<lambda>"
        return cls(parameters, loaded.source, is_lambda)

    @property
    def positional(self) -> list[inspect.Parameter]:
        """The parameters that may be passed by place. `rng` is the harness's to pass."""
        return [p for p in self.parameters if p.kind in _POSITIONAL and p.name != "rng"]

    @property
    def keywords(self) -> list[inspect.Parameter]:
        """The parameters that may be passed by name."""
        return [p for p in self.parameters if p.kind in _BY_NAME and p.name != "rng"]

    @property
    def takes_any_keyword(self) -> bool:
        return any(p.kind is p.VAR_KEYWORD for p in self.parameters)

    @property
    def tree(self) -> ast.AST:
        """Its syntax tree. A lambda's source is the lines around it, so is cut until it parses."""
        source, ends = self.source, [len(self.source)]
        if self.is_lambda:
            source = source[max(source.find("lambda"), 0) :]
            ends = [found.start() for found in re.finditer(r"[,)\]}]|\Z", source)][::-1]
        for end in ends[:_MOST_LAMBDA_ENDS]:
            if tree := python_tree(source[:end]):
                return tree
        return ast.Pass()


class PortExpression(NamedTuple):
    """A node of the port's tree, with the slot of each of the port's parameters."""

    node: ast.AST
    slots: Mapping[str, str]

    def named(self, *parts: ast.AST) -> list[str]:
        """Returns the slots that these expressions are, such as `opts.tol` for `opts['tol']`."""
        return [slot for part in parts if (slot := _slot_of(part, self.slots))]

    @property
    def function(self) -> str:
        """The last word of what is called, or nothing if this is no call."""
        return _word(self.node.func) if isinstance(self.node, ast.Call) else ""

    @property
    def receiver(self) -> list[str]:
        """The slot whose method is called, if any, as in `x.sum()`."""
        match self.node:
            case ast.Call(ast.Attribute(holder)):
                return self.named(holder)
        return []

    @property
    def subject(self) -> list[str]:
        """The slot that a call works on, if any, as in `x.sum()` or `np.sum(x)`."""
        return self.receiver or self.named(*getattr(self.node, "args", [])[:1])


def _passed_to(functions: str) -> Callable[[PortExpression], Iterable[str]]:
    """Returns a finder of the slot that a call of one of these functions or methods works on."""
    names = functions.split()
    return lambda expression: expression.subject if expression.function in names else ()


def _receiver_of(methods: str) -> Callable[[PortExpression], Iterable[str]]:
    """Returns a finder of the slot on which one of these methods is called."""
    names = methods.split()
    return lambda expression: expression.receiver if expression.function in names else ()


def _lessened_by_one(expression: PortExpression) -> Iterable[str]:
    match expression.node:
        case ast.BinOp(left, ast.Sub(), ast.Constant(1)):
            return expression.named(*ast.walk(left))
    return ()


def _ends_of_a_range(expression: PortExpression) -> Iterable[str]:
    match expression.node:
        case ast.Call(_, arguments) if expression.function == "range":
            return expression.named(*arguments)
    return ()


def _beside_a_graph_search(expression: PortExpression) -> Iterable[str]:
    """Returns every slot if this calls a search that cannot be interrupted once it has begun."""
    is_search = expression.function in ("dijkstra", "shortest_path", "floyd_warshall")
    return expression.slots.values() if is_search else ()


PORT_RULES: list[TagRule[PortExpression]] = [
    TagRule(
        "factorised by the port",
        Tag.SPD,
        "lambda x: np.linalg.cholesky(x)",
        _passed_to("cholesky cho_factor multivariate_normal"),
    ),
    TagRule("Hermitian solver", Tag.SYMMETRIC, "lambda x: eigh(x)", _passed_to("eigh eigvalsh")),
    TagRule("conjugated", Tag.COMPLEX, "lambda x: x.conj()", _passed_to("conj conjugate vdot")),
    TagRule("bisected", Tag.SORTED, "lambda x: np.searchsorted(x, 1)", _passed_to("searchsorted")),
    TagRule(
        "sparse method", Tag.SPARSE, "lambda x: x.tocsr()", _passed_to("toarray tocsr tocsc tocoo")
    ),
    TagRule(
        "text method",
        Tag.TEXT,
        "lambda x: x.strip()",
        _receiver_of("split strip lower upper encode replace startswith find"),
    ),
    TagRule("cast", Tag.CONVERTED_BY_PORT, "lambda x: x.astype(float)", _receiver_of("astype")),
    TagRule("graph search", Tag.GRAPH_WEIGHT, "lambda x: dijkstra(x)", _beside_a_graph_search),
    TagRule("graph weights", Tag.NONNEGATIVE, "lambda x: dijkstra(x)", _beside_a_graph_search),
    TagRule("less one", Tag.PORT_SUBTRACTS_ONE, "lambda y, x: y[x - 1]", _lessened_by_one),
    TagRule("end of a Python range", Tag.COUNT, "lambda x: range(x)", _ends_of_a_range),
]
_CALLED_BY_PORT = plain_rule("called by the port", Tag.HANDLE, "lambda x: x(1)")


def read_calls(port: PortedFunction, slots: Mapping[str, str], clues: Clues) -> None:
    """Notes which arguments the port calls. MATLAB writes a call as it does a subscript."""
    for parameter in port.parameters:
        if parameter.name in slots and "Callable" in str(parameter.annotation):
            clues.tag([slots[parameter.name]], Tag.HANDLE)
    for node in ast.walk(port.tree):
        if isinstance(node, ast.Call) and (slot := _slot_of(node.func, slots)):
            clues.apply([slot], _CALLED_BY_PORT)


def read_port(port: PortedFunction, slots: Mapping[str, str], clues: Clues) -> None:
    """Notes all else that the port shows. `slots` has the slot of each of its parameters."""
    for parameter in port.parameters:
        if parameter.name in slots:
            _read_parameter(parameter, slots[parameter.name], clues)
    for node in ast.walk(port.tree):
        expression = PortExpression(node, slots)
        clues.apply(expression, *PORT_RULES)
        _read_shapes_and_choices(expression, clues)
    if re.search(r"concatenate|hstack|np\.r_|np\.append", port.source):
        joined = [slot for slot in slots.values() if clues.of[slot].has(Tag.CONCATENATED)]
        clues.wish_each(joined, ROW | SCALAR | GRID, HINT)


def _read_parameter(parameter: inspect.Parameter, slot: str, clues: Clues) -> None:
    """Notes what a parameter's annotation, default and name say."""
    annotation, default = parameter.annotation, parameter.default
    written = annotation.__name__ if type(annotation) is type else str(annotation)
    # NumPy's aliases spell out every type that they admit, and `int` for the extents of a shape.
    written = "ArrayLike" if "_SupportsArray" in written else written
    written = re.sub(r"(?<=ndarray\[)tuple\[[^]]*\]", "", written)
    words = set(re.findall(r"\w+", "" if annotation is parameter.empty else written))
    if "Literal" in words:
        with tolerated(ValueError, SyntaxError):
            clues.offer(slot, ast.literal_eval(written[written.index("[") :]))
    elif words & {"ndarray", "NDArray", "ArrayLike", "Sequence", "list"}:
        clues.wish([slot], ARRAY, STRONG)
        clues.of[slot].classes |= words & {"uint8", "uint16", "int8", "int16"}
        for pattern, tags in _ELEMENT_TYPES.items():
            if any(re.fullmatch(pattern, word) for word in words):
                clues.tag([slot], *tags)
    elif not words & {"dict", "Callable"}:
        words = words or {type(default).__name__}
        if "str" in words:
            clues.tag([slot], Tag.TEXT)
        if kinds := [tag for word, tag in _SCALAR_TYPES.items() if word in words]:
            clues.wish([slot], SCALAR, STRONG)
            # `scale=1` may well take fractions, so a default does not make it whole.
            if annotation is not parameter.empty or kinds[-1] is not Tag.INTEGER:
                clues.tag([slot], kinds[-1])
    if isinstance(default, str) and clues.of[slot].has(Tag.TEXT):
        clues.offer(slot, [default])
    if parameter.name == "axis":
        clues.tag([slot], Tag.DIMENSION, Tag.ZERO_BASED_AXIS)


def _slot_of(part: ast.AST, slots: Mapping[str, str]) -> str:
    """Returns the slot that an expression is, such as `opts.tol` for `opts['tol']`, or nothing."""
    fields = ""
    while True:
        match part:
            case ast.Name(name) if name in slots:
                return slots[name] + fields
            case ast.Subscript(holder, ast.Constant(str(key))) if (
                key.isidentifier() and key.isascii()
            ):
                part, fields = holder, f".{key}{fields}"
            case _:
                return ""


def _word(part: ast.AST) -> str:
    """Returns a literal as it is written, the last word of a name, or else nothing."""
    match part:
        case ast.Name(word) | ast.Attribute(_, word):
            return word
        case ast.Constant() | ast.UnaryOp(_, ast.Constant()):
            return ast.unparse(part)
    return ""


def _read_shapes_and_choices(expression: PortExpression, clues: Clues) -> None:
    """Notes the fields, shapes and words that one expression shows, as `x[i, j]` does a matrix."""
    named, node = expression.named, expression.node
    match node:
        case ast.Subscript(_, ast.Constant(str())):
            if isinstance(node.ctx, ast.Load):
                clues.tag(named(node))
        case ast.Subscript(holder, ast.Tuple(axes)):
            real = [a for a in axes if _word(a) not in ("None", "newaxis", "...")]
            layouts = {2: MATRIX, 3: CUBE}.get(len(real), ARRAY)
            clues.wish(named(holder), layouts, LIKELY)
        case ast.Subscript(holder, _):
            clues.wish(named(holder), ARRAY, HINT)
        case ast.Assign([ast.Tuple(sizes)], ast.Attribute(holder, "shape")):
            clues.wish(named(holder), CUBE if len(sizes) > 2 else MATRIX, LIKELY)
        case ast.BinOp(left, ast.MatMult(), right):
            clues.wish_each(named(left, right), ARRAY, LIKELY)
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(str(choice))]):
            for slot in named(left):
                clues.offer(slot, [choice])
        case ast.Call(_, arguments, keywords):
            name = expression.function
            if name == "len":
                clues.wish(expression.subject, ARRAY, LIKELY)
            if name in ("dot", "matmul"):
                clues.wish_each([*expression.receiver, *named(*arguments)], ARRAY, LIKELY)
            for keyword in keywords:
                if keyword.arg == "axis" and "stack" not in name and name != "concatenate":
                    weight = HINT if _word(keyword.value) in ("0", "-1") else LIKELY
                    clues.wish(expression.subject, GRID, weight)
