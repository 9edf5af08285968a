"""Evidence that a value is a position, which a port counts from 0 where Octave counts from 1."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Case, Outcome
from pyml.parity.core.values import Value, paths
from pyml.parity.inputs.arrays import is_whole

_NO_POSITION = -7  # a subscript that Octave refuses, and that is easy to spot in its message
_AS_SUBSCRIPT = re.compile(rf"[(,]{_NO_POSITION}[,)].*(subscripts|out of bound)|indices must be")
# The functions that return positions: in every output, and in every output but the first.
_ANY_OUTPUT = "find|ind2sub|sub2ind|randperm|lookup"
_LATER_OUTPUT = "max|min|sort|sortrows|unique|ismember|intersect|setdiff|union|maxk|mink|histc"
_STATEMENT = re.compile(
    r"(?:\[([^][=\n]*)\]|\b(\w+)(?:\([^=\n]*\))?)[ \t]*=(?!=)([^;\n]*(?:;[^][\n]*\])?)"
)


def may_be_positions(value: Value) -> bool:
    """Returns whether it is an array of whole numbers, none of which is below 1."""
    is_array = isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
    return is_array and is_whole(value) and bool((value >= 1).all())


def is_subscript(
    case: Case, path: paths.Path, column: int | None, probe: Callable[[Case], Outcome]
) -> bool:
    """Returns whether the original indexes with the value at this path, or with this column of it.

    It is run with an impossible position there, to see whether Octave complains of that subscript.
    """
    value = dict(paths.walk(case.values))[path].astype(float)
    value[..., slice(None) if column is None else column] = _NO_POSITION
    marked = case._replace(values=paths.replaced(case.values, {path: value}), draws=None)
    return _AS_SUBSCRIPT.search(probe(marked).error) is not None


def is_count(name: str, source: Source) -> bool:
    """Returns whether the code uses this variable to end a `for` loop or to size a new array.

    A count may be a subscript too, as in `y(n)`, and yet the port must get it unchanged.
    """
    size = rf"\b(zeros|ones|cell|nan|NaN|false|true)\s*\([^()]*\b{name}\b"
    return re.search(rf"\bfor\b[^\n;]*:\s*\(?{name}\b|{size}", source.code) is not None


def ends_a_range(name: str, source: Source) -> bool:
    """Returns whether the code has this variable after a colon, as in `1:n`."""
    return re.search(rf":\s*\(?{name}\b(?!\s*[(.])", source.code) is not None


def returned_positions(source: Source, given: Sequence[str]) -> set[str]:
    """Returns the names of the original's variables that hold positions.

    They come from a search such as `find`, are used as subscripts, are among those `given`, or are
    copied from one of these.
    """
    statements = _STATEMENT.findall(source.code)
    found = set(given)
    for several, one, value in statements:
        names = re.findall(r"[\w~]+", several or one)
        if re.fullmatch(rf"\s*({_ANY_OUTPUT})\s*\(.*\)'?\s*", value):
            found.update(names)
        elif re.match(rf"\s*({_LATER_OUTPUT})\s*\(", value):
            found.update(names[1:])
    alone = re.findall(r"(\w+)\(\s*(?::\s*,\s*)?(\w+)\s*(?:,\s*[\w:]+\s*)?\)", source.code)
    variables = {*source.assigned, *source.parameters}
    subscripts = {inner for outer, inner in alone if outer in variables}
    found |= {name for name in subscripts if not is_count(name, source)}
    for _ in range(3):  # follows copies of copies
        for _, one, value in statements:
            bare = re.sub(
                r"(?<=\w)\([^()]*\)", "", re.sub(r"\b(sort|unique|flip\w*)\(", "(", value)
            )
            copied = set(re.findall(r"\w+", bare)) - {one}
            if one and copied and copied <= found and not re.search(r"[-+*/^<>=]", bare):
                found.add(one)
    return found
