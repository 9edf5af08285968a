"""What has been learnt about the arguments before any is run.

A slot is one thing to draw: an argument, or a field of one, such as `opts.tol`, or a cell's item.
"""

import collections
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyml.parity.core.spec.syntax import Choice
from pyml.parity.inputs.infer.plan import ITEM

SCALAR = frozenset({"scalar"})
ROW = frozenset({"row"})
COLUMN = frozenset({"column"})
CUBE = frozenset({"cube"})
VECTOR = ROW | COLUMN
MATRIX = frozenset({"matrix"})
GRID = MATRIX | CUBE
ARRAY = VECTOR | GRID

# What it costs a guess to go against a clue.
HINT, LIKELY, STRONG, DECLARED = 1.0, 2.5, 4.0, 20.0


class Wish(NamedTuple):
    """At least one of these slots should have one of these layouts."""

    slots: frozenset[str]
    layouts: frozenset[str]


@dataclass
class Clue:
    """`tags` are words of the inputs language (`sorted`, `uint8`, `nan`), or one of these:

    count      a whole number that sizes something    repeats    ends a loop that starts at 1
    subscript  picks elements                         shifted    the port takes 1 from it
    label      is compared with a loop's counter      dimension  names an axis
    extent     a real that sizes something            inverted   is solved with
    positive, nonnegative, unit (0..1), odd           several    needs two elements or rows
    totalled   makes a divisor, all by itself         base       is raised to a varying power
    text, cell, handle                                entire     is used other than by subscript
    several structs                                   tested     may be absent, as a field
    above, below   is a limit on that side            widened    is converted to double
    added      meets the first argument, elementwise   scales     is a factor of a product
    shifts     is a term of a sum                     divides    goes into a divisor
    quadratic  is the middle of x' * A * x            divided    has or gives a remainder
    first      is the first argument                  offset     is added to what is widened
    iterated   the original has a while loop          minimised  has its results compared
    tolerance  ends a loop once a gap is under it      routed     a negative one may hang the port
    read, written  names a file                       ranked     picks from a sorted or fixed list
    """

    tags: set[str] = field(default_factory=set)
    choices: list[Choice] = field(default_factory=list)
    compared: set[float] = field(default_factory=set)  # numbers that it is tested to equal
    thresholds: set[float] = field(default_factory=set)  # and to be above or below
    bounds: tuple[float, float] | None = None
    extents: dict[int, int] = field(default_factory=dict)  # declared sizes, by axis
    # By number of subscripts and axis: the literal subscripts, and None for any that varies.
    subscripts: dict[tuple[int, int], set[int | None]] = field(default_factory=dict)
    default: Choice | None = None
    arities: set[int] = field(default_factory=set)  # with which it is called, as a handle


class Clues:
    def __init__(self) -> None:
        self.of: dict[str, Clue] = collections.defaultdict(Clue)
        self.wishes: dict[Wish, float] = {}
        self.alike: set[frozenset[str]] = set()  # pairs of slots that should share a layout
        self.lengths: set[int] = set()  # numbers in the code that size or step through an array
        self.is_partial = False  # whether some of the original was nested too deep to be read

    def tag(self, slots: Iterable[str], *tags: str) -> None:
        for slot in sorted(slots):
            self.of[slot].tags.update(tags)

    def any_has(self, slots: Iterable[str], tag: str) -> bool:
        return any(tag in self.of[slot].tags for slot in sorted(slots))

    def wish(self, slots: Iterable[str], layouts: frozenset[str], weight: float) -> None:
        """Saying a thing twice makes it no surer."""
        wish = Wish(frozenset(slots), layouts)
        if wish.slots:
            self.wishes[wish] = max(weight, self.wishes.get(wish, 0))

    def wish_each(self, slots: Iterable[str], layouts: frozenset[str], weight: float) -> None:
        for slot in sorted(slots):
            self.wish([slot], layouts, weight)

    def offer(self, slot: str, choices: Iterable[Choice]) -> None:
        self.of[slot].choices = list(dict.fromkeys([*self.of[slot].choices, *choices]))

    def slots(self, argument: str) -> list[str]:
        """The innermost parts of an argument, each cell or struct array before its contents."""
        tags, held = self.of[argument].tags, argument.count(ITEM)
        if "cell" in tags and not held:
            self.tag([argument + ITEM], *tags & {"text"})
            self.offer(argument + ITEM, self.of[argument].choices)
            return [argument, *self.slots(argument + ITEM)]
        named = [slot for slot in self.of if slot.startswith(f"{argument}.")]
        fields = (re.split(r"[.{]", slot.removeprefix(f"{argument}."))[0] for slot in named)
        parts = [
            part for name in dict.fromkeys(fields) for part in self.slots(f"{argument}.{name}")
        ]
        if parts and "several structs" in tags and not held:
            self.tag([argument], "structs")
            return [argument, *(part for part in parts if ITEM not in part)]
        return parts or [argument]
