"""The values for an argument by which a method finds something in a property.

Keys are kept few, so that the calls of one sequence meet the same ones. A slot is an argument as
the spec names it.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.inputs.infer.clues import Clues
from pyml.parity.inputs.infer.tags import Tag
from pyml.parity.inputs.methods.reader import Lookup, member_of

_FEW_WORDS = "in {'a','b','B','ab'}"
_FEW_NUMBERS = "integer in 1..4"


def declared_keys(lookups: Iterable[Lookup], described: Classdef, clues: Clues) -> dict[str, str]:
    """Returns a spec for each slot that is a key of a map, a name in a list, or a place in one.

    The three are as in `obj.table(key)`, `strcmp(obj.names, name)` and `obj.items(k)`. A place is
    probed at 1 alone, since a probe adds one item to a list.
    """
    maps, growing = {}, set()
    for name, target, value in _assignments(described):
        if parser.text(value).startswith("containers.Map"):
            maps[name] = _FEW_NUMBERS if _has_numeric_keys(value) else _FEW_WORDS
        elif _appends(target, value):
            growing.add(name)
    specs = {}
    for slot, name, function in lookups:
        if name in maps:
            specs[slot] = maps[name]
        elif function in ("strcmp", "strcmpi"):
            specs[slot] = _FEW_WORDS
        elif name in growing and not function:
            is_from_one = clues.of[slot].has(Tag.PORT_SUBTRACTS_ONE)
            specs[slot] = "integer in 1..1" if is_from_one else "index in 1..1"
    return specs


def _assignments(described: Classdef) -> Iterator[tuple[str, str, Node]]:
    """Yields the name, the left side and the value of each assignment or default of a property."""
    for name, declared in described.properties.items():
        for default in parser.parse(Source(declared.default)).named_children[:1]:
            yield name, name, default
    for source in (
        described.constructor,
        *(method.source for method in described.methods.values()),
    ):
        for node in parser.descendants(parser.parse(source), "assignment"):
            if name := member_of(node.children[0]):
                yield name, parser.text(node.children[0]), node.children[-1]


def _has_numeric_keys(made_map: Node) -> bool:
    """Returns whether a call of `containers.Map` gives a 'KeyType' other than 'char'."""
    words = map(parser.literal, parser.descendants(made_map, "string"))
    return any(name == "KeyType" and kind != "char" for name, kind in itertools.pairwise(words))


def _appends(target: str, value: Node) -> bool:
    """Returns whether an assignment is like `obj.v(end + 1) = x` or `obj.v = [obj.v, x]`."""
    items = parser.inside(value, "row") if value.type == "matrix" else []
    is_extended = any(parser.text(item).startswith(target) for item in items)
    return is_extended or bool(re.search(r"[({]\s*end\s*\+\s*1", target))
