"""What reading the code has shown about the arguments, before anything is run.

A slot is one thing to draw: an argument, a field of one such as `opts.tol`, or a cell's item.
A layout is "scalar", "row", "column", "matrix" or "cube", which has three dimensions.
"""

import collections
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyml.parity.core.spec.syntax import Choice
from pyml.parity.inputs.infer.plan import ITEM
from pyml.parity.inputs.infer.tags import Tag, TagRule, Where

# Sets of layouts.
SCALAR = frozenset({"scalar"})
ROW = frozenset({"row"})
COLUMN = frozenset({"column"})
CUBE = frozenset({"cube"})
VECTOR = ROW | COLUMN
MATRIX = frozenset({"matrix"})
GRID = MATRIX | CUBE
ARRAY = VECTOR | GRID

# What it costs a guess to go against a clue. The cheapest guess is tried first.
HINT, LIKELY, STRONG, DECLARED = 1.0, 2.5, 4.0, 20.0


class Wish(NamedTuple):
    """At least one of these slots should have one of these layouts, as x or y in `sum(x + y)`."""

    slots: frozenset[str]
    layouts: frozenset[str]


@dataclass
class Clue:
    """All that is known about one slot."""

    tags: set[Tag] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)  # narrower than double, such as uint8
    choices: list[Choice] = field(default_factory=list)
    compared: set[float] = field(default_factory=set)  # numbers that it is tested to equal
    thresholds: set[float] = field(default_factory=set)  # and to be above or below
    bounds: tuple[float, float] | None = None  # as declared
    extents: dict[int, int] = field(default_factory=dict)  # declared sizes, by axis
    # By number of subscripts and axis: the literal subscripts, and None for any that varies.
    subscripts: dict[tuple[int, int], set[int | None]] = field(default_factory=dict)
    default: Choice | None = None
    arities: set[int] = field(default_factory=set)  # with which it is called, as a handle

    def has(self, *tags: Tag) -> bool:
        """Returns whether it has any of these tags."""
        return not self.tags.isdisjoint(tags)


class Clues:
    """The clue of each slot, and those that are about several slots together."""

    def __init__(self) -> None:
        self.of: dict[str, Clue] = collections.defaultdict(Clue)
        self.wishes: dict[Wish, float] = {}  # each with the cost of going against it
        self.alike: set[frozenset[str]] = set()  # pairs of slots that should share a layout
        self.lengths: set[int] = set()  # numbers in the code that size or step through an array
        self.is_partial = False  # whether some of the original was nested too deep to be read

    def apply(self, where: Where, *rules: TagRule[Where]) -> None:
        """Tags the slots that each rule finds at this place in the code."""
        for rule in rules:
            self.tag(rule.slots(where), rule.tag)

    def tag(self, slots: Iterable[str], *tags: Tag) -> None:
        """Gives each slot these tags. With none, it only notes that the slot exists."""
        for slot in sorted(slots):
            self.of[slot].tags.update(tags)

    def any_has(self, slots: Iterable[str], tag: Tag) -> bool:
        return any(self.of[slot].has(tag) for slot in sorted(slots))

    def wish(self, slots: Iterable[str], layouts: frozenset[str], weight: float) -> None:
        """Notes that one of the slots should have such a layout. The greatest weight counts."""
        wish = Wish(frozenset(slots), layouts)
        if wish.slots:
            self.wishes[wish] = max(weight, self.wishes.get(wish, 0))

    def wish_each(self, slots: Iterable[str], layouts: frozenset[str], weight: float) -> None:
        """Notes that every one of the slots should have such a layout."""
        for slot in sorted(slots):
            self.wish([slot], layouts, weight)

    def offer(self, slot: str, choices: Iterable[Choice]) -> None:
        """Adds to the listed values that a slot may take, such as the cases of a switch."""
        self.of[slot].choices = list(dict.fromkeys([*self.of[slot].choices, *choices]))

    def slots(self, argument: str) -> list[str]:
        """Returns the slots of an argument, each cell or struct array before its contents.

        It also hands a cell's text and choices on to its items, and tags struct arrays as such.
        """
        clue, is_in_cell = self.of[argument], ITEM in argument
        if clue.has(Tag.CELL) and not is_in_cell:
            self.tag([argument + ITEM], *clue.tags & {Tag.TEXT})
            self.offer(argument + ITEM, clue.choices)
            return [argument, *self.slots(argument + ITEM)]
        named = [slot for slot in self.of if slot.startswith(f"{argument}.")]
        fields = (re.split(r"[.{]", slot.removeprefix(f"{argument}."))[0] for slot in named)
        parts = [
            part for name in dict.fromkeys(fields) for part in self.slots(f"{argument}.{name}")
        ]
        if parts and clue.has(Tag.HAS_ELEMENTS) and not is_in_cell:
            self.tag([argument], Tag.STRUCT_ARRAY)
            return [argument, *(part for part in parts if ITEM not in part)]
        return parts or [argument]
