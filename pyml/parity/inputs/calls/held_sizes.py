"""The sizes of a real call that must not change, although its arrays could be cut to fit.

A variation may repeat or leave out places along a size, and so may shrinking. That breaks an
input whose places refer to each other or mean different things. The original often still answers,
so it cannot be left to refuse such an input.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyml.parity.core.values import is_sparse
from pyml.parity.inputs.calls.extents import Tie
from pyml.parity.inputs.calls.parts import Part


class HeldSize(NamedTuple):
    """A reason to hold sizes. `axes` picks them from a part, given the parts of any partition."""

    name: str
    example: str
    axes: Callable[[Part, Sequence[Part]], Iterable[Tie | None]]
    may_shrink: bool = False  # once a difference is found, a smaller witness is still worth trying


HELD_SIZES = [
    HeldSize(
        "sparse matrix",
        "the adjacency matrix of a connected graph, which falls apart if nodes are left out",
        lambda part, partition: part.ties if is_sparse(part.value) else (),
        may_shrink=True,
    ),
    HeldSize(
        "partition",
        "train = [1 2 4 6] and test = [3 5], which between them must name each row once",
        lambda part, partition: part.ties if part in partition else (),
    ),
    HeldSize(
        "columns of a table",
        "rows of [id, x, y, z, mass], in which leaving out y would make z of the mass",
        lambda part, partition: part.ties[1:] if part.is_table else (),
    ),
]


def held_sizes(parts: Sequence[Part], partition: Sequence[Part]) -> tuple[set[str], set[str]]:
    """Returns the names of the sizes that variations keep, and of those that even edits keep."""
    in_variations, always = set(), set()
    for row in HELD_SIZES:
        names = {tie.size for part in parts for tie in row.axes(part, partition) if tie}
        in_variations |= names
        if not row.may_shrink:
            always |= names
    return in_variations, always
