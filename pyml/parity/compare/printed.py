"""Compares text as its words and numbers. A number need be right only to its last printed digit.

A part is a label, the original's value and the other side's. A step is a number that is off by one
in its last digit, as 0.13 is for 0.12.
"""

import functools
import itertools
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.closeness import finite
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Array

Part = tuple[str, Any, Any]  # a label, the original's value and the other's

# A whole number that starts with 0, as in 12:05, is a word.
_NUMBER = (
    r"(?<![\w.])(?!0\d+(?!\.?\d))"
    r"[+-]?(?:(?:\d+\.\d*|\.\d+|\d+)(?:e[+-]?\d+)?|(?:inf|nan)\b)"
)
_PROSE = re.compile(rf"({_NUMBER})|\w+|[^\s\[\](){{}},;]", re.IGNORECASE)
_TABLE = re.compile(rf"({_NUMBER})|\w+|\S|(?<=\S)[ \t\r]*\n(?=\s*\S)", re.IGNORECASE)
_FEWEST_DIGITS = 5  # %g, disp and num2str print a number as whole only if it is so this far
_SMALL_GAP = 1e-9  # a gap below this share of the numbers is for the rounding rule to judge
_LAST_BITS = 512  # ulps: a step that is no larger is rounding in any case
_CONTEXT = 30  # characters quoted on each side of a difference


class _Text(NamedTuple):
    """A text, split into words and numbers."""

    text: str
    words: list[str]  # with an empty one for each number
    starts: list[int]
    numbers: Array
    units: Array  # of each number's last printed place
    is_whole: Array  # as printed


def printed_parts(output: Output, original: str, other: str | tuple[str, str]) -> Iterator[Part]:
    """Returns the parts of what the two sides printed.

    Octave keeps standard output and standard error together, but a port also sends warnings and
    progress bars to the latter. So a port that used both gives its text without and with standard
    error, and the first is taken if it has the original's words.
    """
    if isinstance(other, tuple):
        fits = _tokenized(other[0], False).words == _tokenized(original, False).words
        other = other[0] if fits else other[1]
    return text_parts("printed", output, original, other, is_table=False)


@dataclass
class Texts:
    """Two texts with the same words. `steps.py` judges their steps."""

    name: str
    original: _Text
    other: _Text
    is_step: Array  # which numbers are off by one in the last digit
    chance: Array  # of a step in each number, for a port that uses all of the declared tolerance
    output: int = 0

    @functools.cached_property
    def columns(self) -> list[Hashable]:
        """Each number's column: the words of its line, and its place among the numbers there."""
        read, found = self.original, list[Hashable]()
        breaks = [newline.start() for newline in re.finditer("\n", read.text)]
        lines = np.searchsorted(breaks, read.starts).tolist()
        for _, own in itertools.groupby(zip(lines, read.words, strict=True), lambda pair: pair[0]):
            words = [word for _, word in own]
            wording = tuple(dict.fromkeys(word for word in words if word.strip()))
            found += [(self.name, wording, place) for place in range(words.count(""))]
        return found

    def lines_at_number(self, number: int) -> Part:
        """Returns the line of each text that holds its number at this place."""
        numbered = [place for place, word in enumerate(self.original.words) if not word]
        return _lines_at(self.name, self.original, self.other, numbered[number])


def text_parts(
    name: str, output: Output, original: str, other: str, is_table: bool
) -> Iterator[Part]:
    """Yields the first line whose words differ, or else the numbers of the two texts.

    In a table, rows and separators count. Elsewhere layout and brackets do not. A number that is
    right to its printed digits is made equal to the original's. For one that is plainly wrong, its
    line is yielded too.
    """
    first, second = _tokenized(original, is_table), _tokenized(other, is_table)
    if first.words != second.words:
        pairs = zip([*first.words, None], [*second.words, None], strict=False)
        yield _lines_at(name, first, second, next(k for k, (a, b) in enumerate(pairs) if a != b))
        return
    words = "".join(first.words)
    yield name, words, words
    gap, size = abs(first.numbers - second.numbers), abs(first.numbers)
    # A number with more digits than the original's must round to it.
    allowed = np.where(second.units < first.units, 0.5, 1) * first.units
    places = 10 ** (np.floor(np.log10(size)) + 1 - _FEWEST_DIGITS)
    allowed = np.where(first.is_whole, np.minimum(places, 1) / 2 * ~second.is_whole, allowed)
    is_right = gap <= allowed + 2 * np.spacing(size) * (allowed > 0)
    is_step = is_right & ~first.is_whole & (gap > 0.75 * first.units)
    is_step &= gap > _LAST_BITS * np.spacing(size)
    chance = np.minimum(finite((output.rtol * size + output.atol) / first.units), 1)
    texts = Texts(name, first, second, is_step & (chance < 1), chance)
    yield name, texts, None
    yield f"{name}, number ", first.numbers, np.where(is_right, first.numbers, second.numbers)
    scale = np.max(size, where=np.isfinite(size), initial=1)
    is_wrong = ~is_right & (gap > _SMALL_GAP * scale) | (
        first.is_whole & second.is_whole & (gap > _SMALL_GAP * size)
    )
    if is_wrong.any() and not (output.rtol or output.atol):
        yield texts.lines_at_number(int(np.argmax(is_wrong)))


def _lines_at(name: str, first: _Text, second: _Text, place: int) -> Part:
    """Returns a label with the line number, and each text quoted around its word at this place."""
    (line, shown), (_, also) = _around(first, place), _around(second, place)
    if shown == also:
        shown, also = (f"{shown} ...", also) if place < len(first.words) else (shown, f"{also} ...")
    return f"{name}, line {line}", shown, also


@functools.lru_cache(maxsize=64)
def _tokenized(text: str, is_table: bool) -> _Text:
    """Returns the words and numbers of a text. In a table, separators and line ends are words."""
    found = list((_TABLE if is_table else _PROSE).finditer(text))
    numbers = [token[1].lower() for token in found if token[1]]
    return _Text(
        text,
        ["" if token[1] else token[0].strip() or "\n" for token in found],
        [token.start() for token in found],
        np.array(list(map(float, numbers))),
        np.array(list(map(_unit, numbers))),
        np.array([number.lstrip("+-").isdigit() for number in numbers], bool),
    )


def _unit(number: str) -> float:
    """Returns the value of the last digit of a printed number, such as 0.01 for 3.14."""
    digits, _, exponent = number.partition("e")
    decimals = len(digits.partition(".")[2]) if "." in digits else _FEWEST_DIGITS - 1
    return float(f"1e{int(exponent or 0) - decimals}")


def _around(read: _Text, place: int) -> tuple[int, str]:
    """Returns the number of the line that a word is on, and the part of it near the word."""
    text = read.text
    at = read.starts[place] if place < len(read.starts) else len(text.rstrip())
    before, after = text[:at].rpartition("\n")[2], text[at:].partition("\n")[0]
    before, after = (re.sub(r"\s+", " ", part) for part in (before, after))
    before = before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}"
    after = after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}..."
    return text.count("\n", 0, at) + 1, (before + after).strip()
