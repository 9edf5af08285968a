"""What the elements of one array may be, whether a spec says so or real calls show it."""

from typing import Any, NamedTuple

import numpy as np

from pyml.parity.core.values import Array


class Limits(NamedTuple):
    """A closed range, and what else an edit should know so as not to waste a proposal.

    For a table in a real call, `low`, `high` and `whole` are arrays with an entry for each column.
    A `Domain` hands out only single values: see `widest`.
    """

    low: Any
    high: Any
    whole: Any = False
    is_text: bool = False  # the array holds character codes
    symmetric: bool = False

    def contains(self, array: Array) -> Array:
        """Returns which real elements are in range, and whole if they must be."""
        inside = (array >= self.low) & (array <= self.high)
        if array.dtype.kind == "f" and self.whole is not False:
            inside &= np.logical_not(self.whole) | (array == np.rint(array))
        return np.asarray(inside)

    def nearest(self, number: float) -> Any:
        """Returns the value in range that is nearest to a number. In a text, 0 stands for "a"."""
        return min(max(number + self.is_text * ord("a"), self.low), self.high)

    def widest(self) -> "Limits":
        """Returns single limits that take in those of all the columns."""
        low, high = float(np.min(self.low)), float(np.max(self.high))
        return self._replace(low=low, high=high, whole=bool(np.all(self.whole)))
