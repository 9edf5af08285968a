"""What a port's signature and body say about its arguments.

The port is the side under suspicion, so its body gives weaker clues than the original's does,
and none about precision: a stray float32 must not turn the inputs into singles.
"""

import ast
import contextlib
import inspect
import re
from collections.abc import Mapping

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
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.instrument import python_tree

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
_SCALAR_TAGS = {"int": "integer", "bool": "logical", "complex": "complex", "float": "real"}
_TEXT_METHODS = {"split", "strip", "lower", "upper", "encode", "replace", "startswith", "find"}
# SciPy's searches may never end on a negative weight, and cannot be interrupted.
_FINDS_ROUTES = re.compile(r"\b(?:dijkstra|shortest_path|floyd_warshall)\(")
_CALL_TAGS = {
    **dict.fromkeys(("cholesky", "cho_factor", "multivariate_normal"), "spd"),
    **dict.fromkeys(("eigh", "eigvalsh"), "symmetric"),
    **dict.fromkeys(("conj", "conjugate", "vdot"), "complex"),
    **dict.fromkeys(("searchsorted",), "sorted"),
    **dict.fromkeys(("toarray", "tocsr", "tocsc", "tocoo"), "sparse"),
}


def positional(loaded: Loaded) -> list[inspect.Parameter]:
    parameters = loaded.signature.parameters.values() if loaded.signature else ()
    return [p for p in parameters if p.kind in _POSITIONAL and p.name != "rng"]


def keywords(loaded: Loaded) -> list[inspect.Parameter]:
    """The parameters that may be passed by name."""
    parameters = loaded.signature.parameters.values() if loaded.signature else ()
    return [p for p in parameters if p.kind in _BY_NAME and p.name != "rng"]


def read_calls(loaded: Loaded, slots: Mapping[str, str], clues: Clues) -> None:
    """MATLAB writes a call as it does a subscript, but Python shows which arguments are called."""
    for parameter in (*positional(loaded), *keywords(loaded)):
        if parameter.name in slots and "Callable" in str(parameter.annotation):
            clues.tag([slots[parameter.name]], "handle")
    for node in ast.walk(_body(loaded)):
        if isinstance(node, ast.Call):
            clues.tag(_named(node.func, slots), "handle")


def read_port(loaded: Loaded, slots: Mapping[str, str], clues: Clues) -> None:
    """`slots` gives the original's name for each of the port's parameters."""
    for parameter in (*positional(loaded), *keywords(loaded)):
        if parameter.name in slots:
            _read_parameter(parameter, slots[parameter.name], clues)
    for node in ast.walk(_body(loaded)):
        _read_node(node, slots, clues)
    if _FINDS_ROUTES.search(loaded.source):
        clues.tag(slots.values(), "nonnegative", "routed")
    if re.search(r"concatenate|hstack|np\.r_|np\.append", loaded.source):
        joined = [slot for slot in slots.values() if "beside" in clues.of[slot].tags]
        clues.wish_each(joined, ROW | SCALAR | GRID, HINT)


def _body(loaded: Loaded) -> ast.AST:
    """The source of a lambda is the lines around it, so what follows it is cut until it parses."""
    source, ends = loaded.source, [len(loaded.source)]
    if getattr(loaded.function, "__name__", "") == "<lambda>":
        source = source[max(source.find("lambda"), 0) :]
        ends = [found.start() for found in re.finditer(r"[,)\]}]|\Z", source)][::-1]
    for end in ends[:20]:
        if tree := python_tree(source[:end]):
            return tree
    return ast.Pass()


def _read_parameter(parameter: inspect.Parameter, slot: str, clues: Clues) -> None:
    annotation, default = parameter.annotation, parameter.default
    written = annotation.__name__ if type(annotation) is type else str(annotation)
    # NumPy's aliases spell out every type that they admit, and `int` for the extents of a shape.
    written = "ArrayLike" if "_SupportsArray" in written else written
    written = re.sub(r"(?<=ndarray\[)tuple\[[^]]*\]", "", written)
    words = set(re.findall(r"\w+", "" if annotation is parameter.empty else written))
    if "Literal" in words:
        with contextlib.suppress(ValueError, SyntaxError):
            clues.offer(slot, ast.literal_eval(written[written.index("[") :]))
    elif words & {"ndarray", "NDArray", "ArrayLike", "Sequence", "list"}:
        clues.wish([slot], ARRAY, STRONG)
        clues.tag([slot], *words & {"uint8", "uint16", "int8", "int16"})
        for pattern, tag in (("int(64|p|eger|_)?", "integer"), ("bool_?", "logical")):
            clues.tag([slot] if any(re.fullmatch(pattern, word) for word in words) else (), tag)
        clues.tag([slot] if any(word.startswith("complex") for word in words) else (), "complex")
        clues.tag([slot] if "str" in words else (), "cell", "text")
    elif not words & {"dict", "Callable"}:
        words = words or {type(default).__name__}
        clues.tag([slot] if "str" in words else (), "text")
        if kinds := [_SCALAR_TAGS[word] for word in _SCALAR_TAGS if word in words]:
            clues.wish([slot], SCALAR, STRONG)
            # `scale=1` may well take fractions, so a default does not make it whole.
            if annotation is not parameter.empty or kinds[-1] != "integer":
                clues.tag([slot], kinds[-1])
    if isinstance(default, str) and "text" in clues.of[slot].tags:
        clues.offer(slot, [default])
    if parameter.name == "axis":
        clues.tag([slot], "dimension", "axis")


def _named(part: ast.AST, slots: Mapping[str, str]) -> list[str]:
    fields = ""
    while True:
        match part:
            case ast.Name(name) if name in slots:
                return [slots[name] + fields]
            case ast.Subscript(holder, ast.Constant(str(key))) if (
                key.isidentifier() and key.isascii()
            ):
                part, fields = holder, f".{key}{fields}"
            case _:
                return []


def _word(part: ast.AST) -> str:
    """A literal as it is written, or the last word of a name. Empty for anything longer."""
    match part:
        case ast.Name(word) | ast.Attribute(_, word):
            return word
        case ast.Constant() | ast.UnaryOp(_, ast.Constant()):
            return ast.unparse(part)
    return ""


def _read_node(node: ast.AST, slots: Mapping[str, str], clues: Clues) -> None:
    def named(part: ast.AST) -> list[str]:
        return _named(part, slots)

    def within(part: ast.AST) -> list[str]:
        return [slot for inner in ast.walk(part) for slot in named(inner)]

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
        case ast.BinOp(left, ast.Sub(), ast.Constant(1)):
            clues.tag(within(left), "shifted")
        case ast.BinOp(left, ast.MatMult(), right):
            clues.wish_each([*named(left), *named(right)], ARRAY, LIKELY)
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(str(choice))]):
            for slot in named(left):
                clues.offer(slot, [choice])
        case ast.Call(function, arguments, keywords):
            name = _word(function)
            owner = named(function.value) if isinstance(function, ast.Attribute) else []
            subject = owner or (named(arguments[0]) if arguments else [])
            clues.tag(subject if name in _CALL_TAGS else (), _CALL_TAGS.get(name, ""))
            clues.tag(owner if name in _TEXT_METHODS else (), "text")
            clues.tag(owner if name == "astype" else (), "widened by the port")
            clues.wish(subject if name == "len" else (), ARRAY, LIKELY)
            if name in ("dot", "matmul"):
                operands = [slot for argument in arguments for slot in named(argument)]
                clues.wish_each([*owner, *operands], ARRAY, LIKELY)
            if name == "range":
                clues.tag([slot for argument in arguments for slot in named(argument)], "count")
            for keyword in keywords:
                if keyword.arg == "axis" and "stack" not in name and name != "concatenate":
                    weight = HINT if _word(keyword.value) in ("0", "-1") else LIKELY
                    clues.wish(subject, GRID, weight)
