"""When enough cases have been run. A check and the making of a recording stop by this one rule."""

from pyml.parity.core.model import Case, Outcome
from pyml.parity.core.values import fingerprint

FEWEST_CASES = 10  # for a pass, unless they are the whole domain or real calls
_REPEATS = 30
# With so many cases tried, and too few of them compared, more would not help.
_TRIED_FOR_EACH_WANTED, _TRIED_BESIDES, _TRIED_IN_VAIN = 3, 200, 1000


class Repeats:
    """Notices an original that sets its own seed, and so draws the same numbers on every stream."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._in_a_row = 0

    def is_repeat(self, case: Case, outcome: Outcome) -> bool:
        """Notes a case, and returns whether an earlier one had the same input and draws."""
        key = hash(fingerprint((case.values, [draw.values for draw in outcome.draws])))
        self._in_a_row = self._in_a_row + 1 if key in self._seen else 0
        self._seen.add(key)
        return self._in_a_row > 0

    @property
    def may_have_more(self) -> bool:
        """Whether a case has drawn, and further streams could still give other numbers."""
        return bool(self._seen) and not self.is_exhausted

    @property
    def is_exhausted(self) -> bool:
        return self._in_a_row >= _REPEATS


def has_enough(compared: int, wanted: int, repeats: Repeats) -> bool:
    return compared >= wanted or repeats.is_exhausted


def is_hopeless(tried: int, compared: int, wanted: int) -> bool:
    """Whether so few cases give evidence that it is no use to try more."""
    is_spent = tried >= _TRIED_FOR_EACH_WANTED * wanted + _TRIED_BESIDES
    return is_spent or (tried >= _TRIED_IN_VAIN and not compared)
