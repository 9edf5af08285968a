"""What an original states outright: an `arguments` block, `validateattributes`, or a default.

A slot is an argument, or a field of one.
"""

from collections.abc import Iterable, Mapping

from tree_sitter import Node

from pyml.parity.core.matlab import parser, validation
from pyml.parity.core.values import DTYPES
from pyml.parity.inputs.infer.clues import (
    COLUMN,
    CUBE,
    DECLARED,
    LIKELY,
    MATRIX,
    ROW,
    SCALAR,
    STRONG,
    VECTOR,
    Clues,
)
from pyml.parity.inputs.infer.tags import Tag, plain_rule

# What a class, a validator without its `mustBe`, or an attribute of `validateattributes` means.
_TAGS = {
    "positive": Tag.POSITIVE,
    "nonnegative": Tag.NONNEGATIVE,
    "nonzero": Tag.NONZERO,
    "integer": Tag.INTEGER,
    "increasing": Tag.SORTED,
    "nondecreasing": Tag.SORTED,
    "binary": Tag.LOGICAL,
    "odd": Tag.ODD,
    "text": Tag.TEXT,
    "textscalar": Tag.TEXT,
    "char": Tag.TEXT,
    "string": Tag.TEXT,
    "cell": Tag.CELL,
    "function_handle": Tag.HANDLE,
}
_LAYOUTS = {
    "scalar": SCALAR,
    "scalarorempty": SCALAR,
    "vector": VECTOR,
    "row": ROW,
    "column": COLUMN,
    "square": MATRIX,
    "matrix": MATRIX,
}

_TEXT_DEFAULT = plain_rule("text default", Tag.TEXT, "if nargin < 2, x = 'up'; end")
_LOGICAL_DEFAULT = plain_rule("logical default", Tag.LOGICAL, "if nargin < 2, x = true; end")
_HANDLE_DEFAULT = plain_rule("handle default", Tag.HANDLE, "if nargin < 2, x = @sin; end")


def read_arguments_block(function: Node, renamed: Mapping[str, str], clues: Clues) -> None:
    """Notes each declaration. `renamed` has the slot of each parameter not named like it."""
    for line in validation.declarations(function):
        if line.role not in ("positional", "named"):
            continue
        name, sizes = line.name.rpartition(".")[2], line.sizes
        slot = renamed.get(name, name)
        read_attributes(slot, [line.octave_class], clues)
        if sizes:
            clues.of[slot].extents = {axis: n for axis, n in enumerate(sizes) if n and n > 1}
            flat = {(True, True): SCALAR, (True, False): ROW, (False, True): COLUMN}
            layout = flat.get((sizes[0] == 1, sizes[-1] == 1), MATRIX)
            clues.wish([slot], CUBE if len(sizes) > 2 else layout, DECLARED)
        read_default(slot, line.default, clues)
        for validator in line.validators:
            _read_validator(slot, validator, clues)


def read_default(slot: str, default: Node | None, clues: Clues) -> None:
    """Notes a slot's default, and takes its other values to be of the same kind and shape."""
    if default is None:
        return
    value = clues.of[slot].default = parser.literal(default)
    if isinstance(value, str):
        clues.apply([slot], _TEXT_DEFAULT)
    elif value is not None:
        clues.wish([slot], SCALAR, LIKELY)
        if isinstance(value, bool):
            clues.apply([slot], _LOGICAL_DEFAULT)
    elif default.type in ("lambda", "handle_operator"):
        clues.apply([slot], _HANDLE_DEFAULT)
    elif default.type == "matrix" and (count := len(parser.inside(default, "row"))) > 1:
        clues.wish([slot], ROW if len(default.named_children) == 1 else COLUMN | MATRIX, STRONG)
        clues.of[slot].extents = {1: count} if len(default.named_children) == 1 else {}


def read_attributes(slot: str, words: Iterable[str], clues: Clues) -> None:
    """Notes words such as 'vector', 'positive' or 'uint8'. A class counts unless double does."""
    words = [word.lower() for word in words]
    takes_doubles = "double" in words or "numeric" in words
    for word in words:
        if word in _LAYOUTS:
            clues.wish([slot], _LAYOUTS[word], DECLARED)
        elif word in _TAGS:
            clues.tag([slot], _TAGS[word])
        elif word == "logical" and not takes_doubles:
            clues.tag([slot], Tag.LOGICAL)
        elif word in DTYPES and not takes_doubles:
            clues.of[slot].classes.add(word)


def _read_validator(slot: str, validator: Node, clues: Clues) -> None:
    """Notes the choices, bounds or tag that one validator gives, as `mustBeInRange(x, 0, 1)`."""
    name = parser.text(validator.child_by_field_name("name") or validator).removeprefix("mustBe")
    given = [v for node in parser.inside(validator, "arguments")[1:] for v in parser.literals(node)]
    numbers = [float(value) for value in given if not isinstance(value, str)]
    clue = clues.of[slot]
    low, high = clue.bounds or (float("-inf"), float("inf"))
    if name == "Member":
        clues.offer(slot, given)
    elif name in ("InRange", "Between") and len(numbers) == 2:
        clue.bounds = (numbers[0], numbers[1])
    elif name.startswith("GreaterThan") and numbers:
        clue.bounds = (numbers[0], high)
    elif name.startswith("LessThan") and numbers:
        clue.bounds = (low, numbers[0])
    else:
        read_attributes(slot, [name], clues)
