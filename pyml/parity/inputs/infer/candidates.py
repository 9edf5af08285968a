"""The guesses at each slot, and their combinations in order of how well they fit the clues.

A slot is an argument, a field of one, or a cell's item. A guess says what kind of value it is, and
its layout. A cost measures how far a guess goes against the clues, and the cheapest is probed
first.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from pyml.parity.core.spec import parse_inputs
from pyml.parity.inputs.infer import handles
from pyml.parity.inputs.infer.clues import HINT, LIKELY, STRONG, Clue, Clues
from pyml.parity.inputs.infer.plan import ITEM, Extent, Guess, InputPlan, Kind
from pyml.parity.inputs.infer.reading import Reading
from pyml.parity.inputs.infer.tags import Tag, spec_words

AXES = {"scalar": 0, "column": 1, "row": 1, "matrix": 2, "cube": 3}
_MOST_CANDIDATES = 300
# What each layout costs before any clue. An array tests more than a scalar, so data are columns.
_DATA_COSTS = {"scalar": 0.8, "column": 0, "matrix": 1.6, "cube": 4, "row": 0.2}
_SETTING_COSTS = {"scalar": 0, "column": 0.4, "matrix": 1.6, "cube": 4, "row": 0.4 + 0.2}
_UNDECLARED_REACH = 100  # the width of a range that is declared at one end only
_TOLERANCES = (1e-8, 1e-3)
_PAGES = 3  # along a third dimension
_CHECKED_SIZE = 30  # at which a user's declaration is parsed, to find any mistake in it
_SIZE_NAME = re.compile(r"(?<![\w.])(?!(?:inf|Inf|pi)\b)[A-Za-z]\w*\b(?!\s*\()")


CostedGuesses = list[tuple[float, Guess]]  # of one slot, each with its cost


class PlanCandidate(NamedTuple):
    """One guess for each slot."""

    cost: float
    guesses: tuple[Guess, ...]


def candidates(by_slot: Mapping[str, CostedGuesses], clues: Clues) -> list[PlanCandidate]:
    """Returns the cheapest combinations of one guess for each slot, the cheapest first.

    A combination also pays for each wish for a layout that it leaves unmet. All unknown extents are
    size 0 for now, as if the arrays were square and alike.
    """
    beam = [PlanCandidate(0.0, ())]
    known: set[str] = set()
    for slot, options in by_slot.items():
        known.add(slot)
        wishes = [(w, cost) for w, cost in clues.wishes.items() if slot in w.slots <= known]
        grown = []
        for cost, guesses in beam:
            open_wishes = [
                (wish.layouts, weight)
                for wish, weight in wishes
                if not any(g.name in wish.slots and g.layout in wish.layouts for g in guesses)
            ]
            open_wishes += [
                (frozenset({g.layout}), LIKELY) for g in guesses if {g.name, slot} in clues.alike
            ]
            unmet = {
                layout: sum(weight for layouts, weight in open_wishes if layout not in layouts)
                for layout in AXES
            }
            grown += [
                PlanCandidate(cost + own + unmet[guess.layout], (*guesses, guess))
                for own, guess in options
            ]
        beam = sorted(grown, key=lambda candidate: candidate.cost)[:_MOST_CANDIDATES]
    return beam


def guesses_by_slot(reading: Reading, declared: Mapping[str, str]) -> dict[str, CostedGuesses]:
    """Returns the guesses for each slot. An argument that the user has declared has just one."""
    found: dict[str, CostedGuesses] = {}
    sizes = {name for text in declared.values() for name in _sizes_in(text)}
    for slot in reading.slots:
        argument = re.split(r"[.{]", slot)[0]
        name = argument if argument in declared else slot
        if name in declared or name in sizes:
            found[name] = [(0, _declared_guess(name, declared.get(name, "integer"), name in sizes))]
        else:
            is_first = slot == reading.slots[0] and reading.clues.of[argument].has(Tag.FIRST)
            found[slot] = _guesses_for(slot, reading.clues.of[slot], is_first)
    return found


def _declared_guess(name: str, declaration: str, is_size: bool) -> Guess:
    """Returns the guess that repeats a declaration, and raises if the user made a mistake in it."""
    text = declaration.strip()
    own_size = [name] if is_size else []
    symbols = tuple(dict.fromkeys([*own_size, *_sizes_in(text)]))
    layout = "scalar" if text[:1] != "(" else "matrix" if "," in text else "column"
    extents = (Extent.of(0),) * len(symbols)
    guess = Guess(name, "declared", layout, extents, declaration=text, symbols=symbols)
    # A probe's spec has fixed sizes and calls the slot `x`. An error should give the user's name.
    for _, spec in InputPlan((guess,), {0: _CHECKED_SIZE}).pinned(0):
        parse_inputs(name + spec.removeprefix("x"))
    return guess


def _sizes_in(declaration: str) -> list[str]:
    """Returns the names in a declaration's shape and range: m, n and k for `(m,n) in 1..k`."""
    parts = re.match(r"\s*(\([^;]*?\)(?![-+*/,)])|\{\w*\})?(?:[^;{]*?\bin\b([^;{]*))?", declaration)
    return _SIZE_NAME.findall(" ".join(parts.groups("")).replace("..", " ")) if parts else []


def _guesses_for(slot: str, clue: Clue, is_first: bool) -> CostedGuesses:
    """Returns every guess at one slot, with its cost. A clear clue leaves only one."""
    tags, length = clue.tags, (Extent.of(0),)
    if Tag.HANDLE in tags:
        families = handles.families(clue)
        return [(cost, Guess(slot, "handle", "scalar", choices=codes)) for cost, codes in families]
    if Tag.STRUCT_ARRAY in tags or (Tag.CELL in tags and ITEM not in slot):
        return [(0, Guess(slot, "structs" if Tag.STRUCT_ARRAY in tags else "cell", "row", length))]
    if choice := _choice(slot, clue):
        return [(0, choice)]
    text = Guess(slot, "text", "row", length)
    if Tag.TEXT in tags:
        return [(0, text)]
    counted = clue.compared and not clue.subscripts and Tag.IN_WHILE_TEST in tags
    if counted and min(_kinds(clue, "scalar"))[1] == "integer":
        return [(0, Guess(slot, "integer", "scalar"))]  # a fraction might never end the loop
    # Data usually come first and settings after.
    is_data = (
        is_first
        or slot.endswith(ITEM)
        or (Tag.MEETS_FIRST in tags and not tags & {Tag.FACTOR, Tag.OFFSET})
    )
    costs = _DATA_COSTS if is_data else _SETTING_COSTS
    options = [(2 * LIKELY, text)]
    for layout, cost in costs.items():
        extents = tuple(_extent(clue, AXES[layout], axis, layout) for axis in range(AXES[layout]))
        for extra, kind in _kinds(clue, layout):
            guess = Guess(slot, kind, layout, extents, _structure_words(clue, kind, layout))
            guess = replace(guess, bounds=_known_range(clue, kind))
            options.append((cost + extra, guess))
            if any(not extent.terms for extent in extents) and not clue.extents:
                options.append(
                    (cost + extra + STRONG, replace(guess, extents=length * len(extents)))
                )
            arranged = {"matrix": "spd", "row": "sorted", "column": "sorted"}.get(layout)
            is_ruled_out = arranged == "spd" and Tag.NONNEGATIVE in tags  # it has negative entries
            if kind == "real" and arranged and not guess.words and not is_ruled_out:
                options.append((cost + extra + LIKELY, guess.with_words(arranged)))
    return options


def _known_range(clue: Clue, kind: Kind) -> tuple[float, float] | None:
    """Returns the range that is declared, or that a default or a use as a tolerance shows.

    A default far from 1 shows the scale: 1e-6 gives 1e-7..1e-5, and 400 gives 100..1600.
    """
    if clue.bounds and kind in ("real", "integer"):
        (low, high), reach = clue.bounds, _UNDECLARED_REACH
        return low if low > -math.inf else high - reach, high if high < math.inf else low + reach
    value = clue.default
    if kind == "real" and isinstance(value, int | float) and value > 0 and not 0.1 <= value <= 10:
        return (value / 10, min(value * 10, 1)) if value < 1 else (value / 4, value * 4)
    return _TOLERANCES if kind == "real" and Tag.TOLERANCE in clue.tags else None


def _choice(slot: str, clue: Clue) -> Guess | None:
    """Returns the guess that lists a slot's values, if it is a dimension or the code names them."""
    tags, choices = clue.tags, list(clue.choices)
    if Tag.DIMENSION in tags:
        words = frozenset({"index"} if Tag.ZERO_BASED_AXIS in tags else ())
        return Guess(slot, "choice", "scalar", words=words, choices=(1, 2))
    if not choices and isinstance(clue.default, str) and clue.default:
        choices = [clue.default, "other" if len(clue.default) > 1 else "x"]
    if not choices:
        return None
    textual = isinstance(choices[0], str)
    if clue.default is not None:
        choices.append(clue.default)
    choices = [c for c in choices if isinstance(c, str) == textual and str(c).isprintable()]
    if (
        Tag.OPEN_CHOICE in tags and len(set(choices)) == 1
    ):  # the branch not named must be reached too
        choices.append("other" if textual else int(choices[0]) + 1)
    return Guess(slot, "choice", "scalar", choices=tuple(dict.fromkeys(choices)) or ("",))


def _kinds(clue: Clue, layout: str) -> list[tuple[float, Kind]]:
    """Returns the kinds of number that a slot of this layout may hold, each with its cost."""
    tags, scalar = clue.tags, layout == "scalar"
    if Tag.LOGICAL in tags:
        lone_mask = STRONG * (scalar and Tag.SUBSCRIPT in tags)
        return [(lone_mask, "logical"), (STRONG, "real")]
    if tags & {Tag.SUBSCRIPT, Tag.LABEL} and not tags & {Tag.COUNT, Tag.FLOAT}:
        # Unless the port takes 1 from it, a position is taken to be 0-based there.
        position: Kind = "integer" if tags & {Tag.PORT_SUBTRACTS_ONE, Tag.RANK} else "index"
        return [(0, position), (STRONG, "logical"), (STRONG, "real")]
    if Tag.COUNT in tags:
        return [(0 if scalar else STRONG, "integer"), (STRONG, "real")]
    # x == 1 and x == 2 make x a code. One such test is enough for an array, or for a loop's test.
    codes = clue.compared - {0}
    fewest = 2 if scalar and Tag.IN_WHILE_TEST not in tags else 1
    is_code = len(codes) >= fewest and all(map(float.is_integer, codes))
    if tags & {Tag.INTEGER, Tag.BITS} or (is_code and not tags & {Tag.FLOAT, Tag.NONZERO}):
        return [(0, "integer"), (STRONG, "real")]
    # Whole numbers cost more than a port that raises, which is no reason to keep to them,
    # unless the original takes remainders.
    whole = HINT / 2 if Tag.IN_REMAINDER in tags else STRONG - 0.5
    return [(0, "real"), (whole, "integer"), (STRONG, "logical")]


def _structure_words(clue: Clue, kind: Kind, layout: str) -> frozenset[str]:
    """Returns the words, such as `spd` or `uint8`, that decide whether the original takes it."""
    tags = clue.tags
    classes = sorted(clue.classes)
    if kind != "real":
        return spec_words(tags & {Tag.SORTED} if kind == "integer" and layout != "scalar" else ())
    if classes:
        return frozenset(classes[:1])
    if layout == "matrix" and (
        tags & {Tag.SPD, Tag.QUADRATIC_FORM} or tags >= {Tag.DETERMINANT, Tag.UNDER_LOG_OR_ROOT}
    ):
        return frozenset({"spd"})
    if layout in ("row", "column") and Tag.SORTED in tags:
        return frozenset({"sorted"})
    of_matrices = {Tag.SYMMETRIC, Tag.SPARSE} if layout == "matrix" else set()
    return spec_words(tags & {Tag.COMPLEX, *of_matrices})


def _extent(clue: Clue, axes: int, axis: int, layout: str) -> Extent:
    """Returns the length of one of an array's `axes`: as declared, as subscripted, or unknown.

    If `P(:, 1)` and `P(:, 2)` are all that is read of P, it has two columns.
    """
    if declared := clue.extents.get(1 if layout == "row" else axis):
        return Extent(declared)
    places = clue.subscripts.get((axes, axis), {None})
    last = max(place or 0 for place in places)
    covered = None not in places and last > 1 and len(places) >= last - 1
    if covered and (axes > 1 or Tag.USED_WHOLE not in clue.tags):
        return Extent(last)
    return Extent(_PAGES) if axis == 2 else Extent.of(0)
