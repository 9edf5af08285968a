"""A text that a regular expression matches: something for a search to aim at."""

import logging
import re
import string
import warnings
from re import _parser
from typing import Any

from pyml.parity.core.depth import MAX_DEPTH

_LETTERS = f"7{string.ascii_letters}{string.digits} {string.punctuation}"
_CLASSES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}
_LONGEST = 60


def example(pattern: str) -> str:
    """Printable, and empty if there is none to be had. MATLAB's named groups are understood."""
    if pattern.count("(") > MAX_DEPTH:  # both the parser and `_text` go into each group
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(re.sub(r"\(\?<(?=\w)", "(?P<", pattern))
    except (re.error, OverflowError):
        logging.getLogger(__name__).debug("%r is no pattern of Python's", pattern, exc_info=True)
        return ""
    text = _text(tree)
    return text if len(text) <= _LONGEST and text.isascii() and text.isprintable() else ""


def _text(tree: Any) -> str:
    return "".join(_piece(kind.name, value) for kind, value in tree)


def _piece(kind: str, value: Any) -> str:
    if kind == "LITERAL":
        return chr(value)
    if kind in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, inner = value
        return _text(inner)[: _LONGEST + 1] * min(max(least, min(most, 1)), _LONGEST + 1)
    if kind == "SUBPATTERN":
        return _text(value[-1])
    if kind == "BRANCH":
        return _text(value[1][0])
    if kind == "IN":
        is_negated = value[0][0].name == "NEGATE"
        fitting = (c for c in _LETTERS if any(_holds(k.name, v, c) for k, v in value) != is_negated)
        return next(fitting, "")
    return "k" if kind in ("ANY", "NOT_LITERAL") else ""


def _holds(kind: str, value: Any, letter: str) -> bool:
    if kind == "CATEGORY":
        found = re.match(_CLASSES[value.name.rpartition("_")[2]], letter)
        return bool(found) != ("_NOT_" in value.name)
    low, high = value if kind == "RANGE" else (value, value)
    return kind != "NEGATE" and low <= ord(letter) <= high
