"""A line for parity.toml that pyml has tested, and that only the user may decide to keep."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pyml.parity.core.conventions import Line, as_toml, gathered
from pyml.parity.core.model import Pair


class Proposal(NamedTuple):
    key: str  # the names of a convention, or "outputs"
    text: str
    is_convention: bool = True

    def __str__(self) -> str:
        return as_toml((self.key, self.text))

    def applied(self, pair: Pair) -> Pair:
        """Returns the pair as it would be declared with this line."""
        if self.is_convention:
            return replace(pair, conventions=(*pair.conventions, (self.key, self.text)))
        return replace(pair, outputs=self.text)


def of_conventions(lines: Iterable[Line]) -> tuple[Proposal, ...]:
    return tuple(Proposal(key, text) for key, text in gathered(lines))


def of_outputs(text: str) -> Proposal:
    return Proposal("outputs", text, is_convention=False)
