"""Where the two sides of a pair first part."""

from dataclasses import dataclass
from typing import Literal

# What shows that a statement of the port is the one: an edit of it that cures the difference, the
# original's value put in its place that does, the two traces, or the port's own conduct.
Basis = Literal["edit", "substitution", "trace", "conduct", ""]


@dataclass(frozen=True)
class Place:
    """A statement in one of the user's own files."""

    file: str  # absolute
    line: int
    last_line: int
    text: str
    function: str = ""  # empty in a script
    value: str = ""  # what it gave, as `name = value`
    iterations: tuple[tuple[int, int], ...] = ()  # each loop around it: its line, the pass from 1
    callers: tuple["Place", ...] = ()  # innermost first


@dataclass(frozen=True)
class Location:
    """A side is None where it is unknown. The port's is then among `candidates`, if any."""

    original: Place | None = None
    port: Place | None = None
    basis: Basis = ""
    candidates: tuple[Place, ...] = ()  # likeliest first
    matched: str = ""  # the last value that was still the same on both sides
    library: tuple[str, str] | None = None  # calls that differ although their arguments match
    guide: tuple[str, ...] = ()  # the rows of the guide for the original's call that differs
    unported: bool = False  # nothing in the port gives the value of the original's statement
    raised: Place | None = None  # where the port raised, which may be later than `port`
    on_witness: bool = True  # if not, the values are those of a less plain failing case
