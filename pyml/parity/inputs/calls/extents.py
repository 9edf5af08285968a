"""Finding which extents of a call's arrays change together, from their values in all the calls.

An *extent* is the length of one array along one axis. A *size* is a free length, from which extents
follow. If `x` had 5, 6 and 9 elements while `edges` had 6, 7 and 10, there is one size `n`, and the
two extents are tied to it as `n` and `n + 1`.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_SHORT = 4  # an extent that never changes and is no longer than this, as of a point, is fixed

Seen = tuple[int, ...]  # one extent, in each of the calls


class CallSize(NamedTuple):
    """A size, with the values that it had in the real calls."""

    seen: Seen
    own: int  # in the call that is being varied

    @property
    def varies(self) -> bool:
        return min(self.seen) < max(self.seen)

    @property
    def step(self) -> int:
        """The unit in which it changes, so that lengths that were all even, or odd, stay so."""
        return math.gcd(*(length - self.own for length in self.seen)) or 1

    @property
    def least(self) -> int:
        """The least value that it may take.

        That is 2 unless 1 was seen, since a matrix would become a vector, which has other rules.
        """
        return max(min(*self.seen, 2), 1)

    def admits(self, length: int) -> bool:
        """Returns whether a variation may give it this value."""
        return self.least <= length and not (length - self.own) % self.step


class Tie(NamedTuple):
    """An extent that is `factor * size + offset`."""

    size: str
    factor: int = 1
    offset: int = 0

    def length(self, sizes: Mapping[str, int]) -> int:
        """Returns the extent at these sizes."""
        return self.factor * sizes[self.size] + self.offset

    def places(self, kept: Sequence[int], extent: int) -> list[int] | None:
        """Returns the places along this extent that go with those `kept` along its size.

        `extent` is its present length. With an extent of `2 * n`, keeping place 1 keeps 2 and 3. It
        returns None if nothing would be left.
        """
        length = self.length({self.size: len(kept)})
        if length < 1:
            return None
        places = [self.factor * place + k for place in kept for k in range(self.factor)]
        places += range(extent - self.offset, extent)
        return [min(place, extent - 1) for place in places[:length]]


def tied(
    extents: Sequence[Seen], own: int, frozen: Sequence[Seen]
) -> tuple[dict[str, CallSize], Mapping[Seen, Tie]]:
    """Returns the sizes of call number `own`, and how each extent that may change follows from one.

    `frozen` are the extents of what cannot be cut, such as a cell. All that is tied to one stays
    fixed.
    """
    sizes: dict[str, CallSize] = {}
    ties: dict[Seen, Tie] = {}
    for seen in sorted({*extents, *frozen}, key=lambda seen: (sum(seen), seen)):
        if not seen[own] or (min(seen) == max(seen) <= _SHORT):
            continue
        found = (tie for name, size in sizes.items() if (tie := _tie(name, size.seen, seen)))
        ties[seen] = next(found, Tie(f"n{len(sizes)}"))
        sizes.setdefault(ties[seen].size, CallSize(seen, seen[own]))
    fixed = {ties[seen].size for seen in frozen if seen in ties}
    return (
        {name: size for name, size in sizes.items() if name not in fixed},
        {seen: tie for seen, tie in ties.items() if tie.size not in fixed},
    )


def _tie(name: str, size: Seen, extent: Seen) -> Tie | None:
    """Returns how an extent followed from this size in every call; None if it did not."""
    spread = max(size) - min(size)
    factor = (max(extent) - min(extent)) // spread if spread else 1
    offsets = {length - factor * n for n, length in zip(size, extent, strict=True)}
    if len(offsets) > 1 or factor < 1:
        return None
    (offset,) = offsets
    # Any two points lie on a line, so with only two, only a simple relation is believed.
    is_likely = len(set(size)) > 2 or (abs(offset) <= 1 and (spread or factor == 1))
    return Tie(name, factor, offset) if is_likely else None
