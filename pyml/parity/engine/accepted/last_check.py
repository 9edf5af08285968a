"""What each pair's last check offers to `pyml accept`, kept in the user's cache."""

import re
from pathlib import Path
from typing import NamedTuple

from pyml.parity.core import cache
from pyml.parity.core.accepted import Draft
from pyml.parity.core.model import Pair, Result
from pyml.parity.core.proposals import Proposal


class Offer(NamedTuple):
    drafts: tuple[Draft, ...]
    proposals: tuple[Proposal, ...]
    words: frozenset[str]  # of its original, to tell whether a project's convention could touch it
    declared: tuple[object, ...]  # what a proposal was tested on top of


def keep(pair: Pair, result: Result) -> None:
    words = frozenset(
        re.findall(r"\w+", f"{result.original_source} {result.inputs} {result.outputs}")
    )
    offer = Offer(result.drafts, result.proposals, words, declaration(pair))
    cache.write(_file(pair), offer)


def offer_of(pair: Pair) -> Offer | None:
    """Returns None if the pair has not been checked, or its entry is damaged."""
    return cache.read(_file(pair), Offer._make)


def declaration(pair: Pair) -> tuple[object, ...]:
    return pair.original, pair.port, pair.inputs, pair.outputs, pair.conventions, pair.dialect


def _file(pair: Pair) -> Path:
    return cache.file("offers", ascii((pair.config and pair.config.resolve(), pair.name)))
