"""What a call of one of Octave's own functions shows of its arguments.

A `Flow` says which of the original's arguments went into a value, and how.
"""

import re

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.inputs.infer import declared, library
from pyml.parity.inputs.infer.call_rules import CALL_RULES, LibraryCall
from pyml.parity.inputs.infer.clues import (
    ARRAY,
    COLUMN,
    CUBE,
    GRID,
    HINT,
    LIKELY,
    ROW,
    SCALAR,
    STRONG,
    VECTOR,
    Clues,
)
from pyml.parity.inputs.infer.flow import NONE, Flow, called, merged
from pyml.parity.inputs.infer.tags import Tag, plain_rule

_ORIENTATION = re.compile(r"size\((\w+),[12]\)[<>]=?size\(\1,[12]\)")
_DIMENSION_GIVEN = plain_rule("dimension given", Tag.DIMENSION, "sum(y, x)")
_NO_DIMENSION_GIVEN = plain_rule("no dimension given", Tag.REDUCED, "sum(x)")


def read_library_call(call: LibraryCall, clues: Clues) -> Flow:
    """Returns the flow of the call's result, after noting what it shows of its arguments."""
    name, first, every = call.name, call.flows[0], merged(call.flows)
    clues.apply(call, *CALL_RULES)
    _offer_choices(call, clues)
    _wish_layouts(call, clues)
    if name in library.SIZED_BY_ALL or name in library.COUNT_PLACES:
        clues.lengths.update(value for value in call.literals if isinstance(value, int))
    if name in library.CALLERS:
        called(first, library.CALLERS[name], clues)
    if name == "validateattributes":
        for slot in first.same:
            declared.read_attributes(slot, call.texts, clues)
    if name in library.CASTS:
        return first
    if name in library.ELEMENTWISE or (name in ("max", "min") and len(call.flows) == 2):
        exact = every.exact if name in ("max", "min", "abs", "mod") else NONE
        return Flow(every.value, every.shape, exact)
    if name in library.REDUCTIONS or name == "size":
        _read_dimension(call, clues)
    if name in library.MEASURES or name in ("numel", "length"):
        return Flow(measures=True)
    shape = first.shape if name in library.KEEP_SHAPE else NONE
    exact = first.exact if name in library.KEEP_WHOLE else NONE
    summed = first.same if name == "sum" else NONE
    return Flow(every.value, shape, exact, summed=summed, listed=name in ("sort", "unique"))


def _wish_layouts(call: LibraryCall, clues: Clues) -> None:
    """Notes the shapes that the function expects, such as a matrix for `inv(x)`."""
    name, first, every = call.name, call.flows[0], merged(call.flows)
    for names, layouts in library.LAYOUTS:
        if name in names:
            clues.wish(first.shape, layouts, STRONG if first.same else HINT)
    if name in library.NEED_ARRAY:
        clues.wish(first.shape, ARRAY, STRONG)
        clues.wish_each(first.shape & first.same, ARRAY, STRONG)
    if name in ("numel", "length"):
        clues.wish(first.shape, VECTOR, HINT)
    if name in library.ALL_ARRAYS:
        clues.wish_each(every.same & every.shape, ARRAY, HINT)
    if name == "isscalar":
        clues.wish(first.shape, SCALAR, HINT)


def _read_dimension(call: LibraryCall, clues: Clues) -> None:
    """Notes what a reduction's dimension, or the lack of one, shows: `sum(x, 2)` needs columns."""
    place, first = library.REDUCTIONS.get(call.name, 1), call.flows[0]
    clues.wish(first.shape, ARRAY, STRONG)
    dimension = parser.literal(call.nodes[place]) if place < len(call.nodes) else None
    if _tests_orientation(call):
        clues.wish(first.shape, VECTOR, HINT)
    elif isinstance(dimension, int):
        along = {1: COLUMN | GRID, 2: ROW | GRID}.get(dimension, CUBE)
        clues.wish(first.shape, along, STRONG)
        clues.wish(first.shape, GRID, LIKELY if dimension > 1 or call.name != "size" else HINT)
    elif given := call.at([place]).same:
        clues.apply(given, _DIMENSION_GIVEN)
        clues.wish(first.shape, GRID, STRONG)
    elif call.name != "size" and len(first.shape) < 2:
        clues.apply(first.value, _NO_DIMENSION_GIVEN)


def _tests_orientation(call: LibraryCall) -> bool:
    """Returns whether the call is in `size(x, 2) > size(x, 1)`, which tells a row from a column."""
    test = call.nodes[0].parent if isinstance(call.nodes[0], Node) else None
    while test and test.type != "comparison_operator":
        test = test.parent
    return bool(test and _ORIENTATION.fullmatch("".join(parser.text(test).split())))


def _offer_choices(call: LibraryCall, clues: Clues) -> None:
    """Notes the words that an argument may be, such as 'up' for `strcmp(x, 'up')`."""
    slots, words = merged(call.flows).same, []
    if call.name in library.CHOICES:
        place, listed = library.CHOICES[call.name]
        slots, words = call.at([place]).same, list(listed)
    elif call.name in ("strcmp", "strcmpi", "validatestring", "ismember") and call.texts:
        words = call.texts
    elif call.name in ("strcmp", "strcmpi") and all(flow.same for flow in call.flows):
        words = ["a", "b", "A"]  # two texts that are drawn freely would never be equal
    for slot in slots if words else ():
        clues.offer(slot, words)
