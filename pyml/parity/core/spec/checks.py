"""The statements of an inputs spec, checked one by one and then against each other."""

import graphlib
import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pyml.parity.core.errors import suggestion
from pyml.parity.core.spec.declared import CLASSES, NOT_FLOAT, Inputs, Size, Variable
from pyml.parity.core.spec.expression import Formula
from pyml.parity.core.spec.syntax import (
    Code,
    Declaration,
    Interval,
    Statement,
    declaration,
)
from pyml.parity.core.values import MAX_ELEMENTS, MAX_NESTING

MAX_DIMENSIONS = 8

_WORDS = CLASSES | {
    *("integer", "index", "complex", "row", "sorted", "unique", "nonzero"),
    *("symmetric", "spd", "sparse", "nan", "inf"),
}
_SYNONYMS = {
    **dict.fromkeys(("int", "whole"), "integer"),
    **dict.fromkeys(("bool", "boolean"), "logical"),
    **dict.fromkeys(("str", "string", "text"), "char"),
    **dict.fromkeys(("float", "float64", "real"), "double"),
    "float32": "single",
    "positive": "nonzero in 0..1e6",
    "distinct": "unique",
}
_CONFLICTS = {
    "complex": NOT_FLOAT | {"integer", "index", "sorted", "spd"},
    "nan": NOT_FLOAT | {"integer", "index", "spd"},
    "inf": NOT_FLOAT | {"integer", "index", "spd"},
    "sparse": CLASSES - {"double", "logical"} | {"index", "nonzero", "unique", "sorted"},
    "index": {"char", "logical"},
    "symmetric": {"sorted", "unique", "char"},
    "spd": {"sorted", "unique", "char", "logical", "index"},
    **{name: CLASSES - {name} for name in CLASSES},
}


def variable_of(written: Declaration, statement: Statement) -> Variable:
    shape, words, domains = written.shape, written.words, written.domains
    name = written.name + written.field
    for word in words:
        if word not in _WORDS:
            hint = f" Did you mean '{_SYNONYMS[word]}'?" if word in _SYNONYMS else ""
            if word is words[0] and not shape:
                hint = hint or suggestion(name, ["size", "where", "let"])
            hint = hint or suggestion(word.lower(), [*_WORDS, "in"])
            statement.fail(f"unknown word '{word}'.{hint or ' Statements end with ;'}", word)
        for other in words:
            if other in _CONFLICTS.get(word, ()):
                statement.fail(f"'{word}' cannot be combined with '{other}'.", other)
    if len(domains) > 1:
        statement.fail("there is more than one 'in'.", statement.text.rindex("in"))
    if len(shape + written.outer) > MAX_DIMENSIONS or name.count(".") > MAX_NESTING:
        statement.fail(f"the limits are {MAX_DIMENSIONS} dimensions and {MAX_NESTING} fields deep.")
    variable = Variable(str(name), shape, frozenset(map(str, words)), repeats=written.outer)
    for domain in domains:
        if isinstance(domain, Interval):
            variable = replace(variable, interval=domain)
        else:
            variable = replace(variable, choices=tuple(domain))
    _check_words(variable, statement)
    return variable


def _check_words(variable: Variable, statement: Statement) -> None:
    shape, words = variable.shape, variable.words
    if "row" in words and len(shape) > 1:
        statement.fail("'row' is for a vector, such as x(n) row.", "row")
    for word in words & {"symmetric", "spd"}:
        if len(shape) != 2 or shape[0] != shape[1]:
            statement.fail(f"'{word}' needs a square shape, such as A(n,n).", word)
    for word in words & {"sparse", "char"}:
        if len(shape) > 2:
            statement.fail(f"'{word}' allows two dimensions at most.", word)
    if "index" in words and not (variable.interval or variable.choices):
        statement.fail("an index needs a range, such as 'index in 1..n'.", "index")
    if variable.choices:
        for word in words - CLASSES - {"row", "integer", "index"}:
            statement.fail(f"'{word}' cannot be combined with a list of choices.", word)
        if isinstance(variable.choices[0], Code) and (shape or words):
            statement.fail("a choice of handles or arrays takes no shape and no word.", "in")
        texts = [isinstance(choice, str) for choice in variable.choices]
        if any(texts) and (shape or words - {"char"}):
            statement.fail("a choice of texts takes no shape and no other word.", "in")
        if "char" in words and not all(texts):
            statement.fail("choices of 'char' are quoted text.", "in")


def check_name(name: str, taken: list[str], statement: Statement) -> None:
    for other in taken:
        if f"{name}.".startswith(f"{other}.") or other.startswith(f"{name}."):
            statement.fail(f"'{other}' is already declared.")


def size_of(statement: Statement, start: int) -> Size:
    name, shape, words, domains, count, *_ = declaration(statement, start)
    is_plain = not (shape or words or count or "." in name)
    if not is_plain or len(domains) != 1 or not isinstance(domains[0], Interval):
        statement.fail("write 'size n in 1..10'.", start)
    return Size(str(name), *domains[0])


def resolve_sizes(
    variables: dict[str, Variable],
    sizes: dict[str, Size],
    in_code: Collection[str],
    outer: Collection[str],
    origins: dict[Variable | Size, Statement],
) -> None:
    """Add the sizes that shapes imply, and tie each to the argument that is named like it."""
    shaped = [name for v in variables.values() for size in v.dimensions for name in size.names]
    counters = {v.name for v in variables.values() if not v.shape and "integer" in v.words}
    known = {*shaped, *sizes, *counters, *outer}
    used = [*shaped, *(name for name in outer if name in variables)]
    for owner, statement in origins.items():
        ends = (owner.low, owner.high) if isinstance(owner, Size) else owner.interval or ()
        for name in (name for end in ends if end for name in end.names):
            if name not in known:
                hint = " To relate two arguments, use 'where'." if name in variables else ""
                statement.fail(f"'{name}' is not a size.{hint or suggestion(name, known)}", name)
            used.append(name)
    for name, size in sizes.items():
        if name not in {*used, *variables, *in_code}:
            origins[size].fail(f"nothing has the size '{name}'.{suggestion(name, shaped)}", name)

    for name in dict.fromkeys([*used, *sizes]):
        variable = variables.get(name)
        size = sizes.get(name, Size(name))
        if variable is not None:
            statement = origins[variable]
            is_array = variable.shape or variable.repeats
            if is_array or variable.choices or variable.words - {"integer", "index"}:
                statement.fail(f"'{name}' is also a size, so it must be a plain whole number.")
            if variable.interval and name in sizes:
                statement.fail(f"size '{name}' is bounded twice.", "in")
            if variable.interval:
                size = Size(name, *variable.interval)
                origins[size] = statement
            itself = Formula((name,))
            variables[name] = Variable(
                name, (), variable.words | {"integer"}, Interval(itself, itself), is_size=True
            )
            origins[variables[name]] = statement
        sizes[name] = size


def in_order(sizes: dict[str, Size], origins: dict[Variable | Size, Statement]) -> tuple[Size, ...]:
    needs = {
        size.name: [*size.low.names, *(size.high.names if size.high else ())]
        for size in sizes.values()
    }
    try:
        return tuple(sizes[name] for name in graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as cycle:
        name = cycle.args[1][0]
        origins[sizes[name]].fail(f"the bounds of size '{name}' depend on itself.", name)


def check_extent(inputs: Inputs, origins: dict[Variable | Size, Statement]) -> None:
    """Refuse empty ranges and oversized cases now, before any memory is asked for."""
    largest: dict[str, float] = {}
    for size in inputs.sizes:
        low, high = size.bounds(largest)
        if size.high and not size.low.names and size.low({}) < 0:
            origins[size].fail(f"'{size.name}' is a size, so it cannot be negative.", "in")
        if not (low <= MAX_ELEMENTS and high <= MAX_ELEMENTS) and size in origins:
            origins[size].fail(f"a case is limited to {MAX_ELEMENTS:,} elements.", "in")
        if low > high and size.high and not (size.low.names or size.high.names):
            origins[size].fail("this range is empty.", "in")
        largest[size.name] = float(max(low, high))
    # A size without bounds is drawn small wherever a large one would not fit.
    largest |= {size.name: 1.0 for size in inputs.sizes if size.high is None}
    total = 0.0
    for variable in inputs.variables:
        statement = origins[variable]
        extents = [float(size(largest)) for size in variable.dimensions]
        for written, extent in zip(variable.dimensions, extents, strict=True):
            if not written.names and not (extent >= 0 and extent.is_integer()):
                statement.fail("a size is a whole number, 0 or more.", len(variable.name) + 1)
        total += math.prod(max(extent, 1) for extent in extents)
        if not total <= MAX_ELEMENTS:
            statement.fail(f"a case is limited to {MAX_ELEMENTS:,} elements.")
        if variable.interval and not any(end.names for end in variable.interval):
            _check_range(variable, statement)


def _check_range(variable: Variable, statement: Statement) -> None:
    low, high = variable.bounds({})
    if not low <= high or ("nonzero" in variable.words and low == high == 0):
        statement.fail("this range is empty.", "in")
    largest = float(np.finfo(variable.dtype).max) if variable.dtype.kind in "fc" else math.inf
    if variable.whole and variable.dtype.kind == "f":
        largest = 2.0 ** (np.finfo(variable.dtype).nmant + 1)
    lowest, highest = variable.natural_bounds or (-largest, largest)
    if "index" in variable.words:
        lowest = 1
    if low < lowest or high > highest:
        statement.fail(f"'{variable.name}' can only hold {lowest:g}..{highest:g}.", "in")
