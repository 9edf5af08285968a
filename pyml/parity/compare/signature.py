"""What makes the differences of two cases the same difference."""

import functools
import math
import re

from pyml.parity.core.accepted import Signature, first_words
from pyml.parity.core.model import Difference
from pyml.parity.core.spec import Output

SMALL = 1e-6  # the largest share of an answer that a small gap may be
NOT_FINITE = "NaN or Inf on one side"
_SUBSCRIPTS = re.compile(r"\([^()]*\)|\{[^{}]*\}")


def signature_of(difference: Difference) -> Signature:
    """Returns a difference without all that varies with the input, such as its place and values."""
    kind, detail = difference.kind, ""
    if kind == "raised":
        exception, _, message = difference.detail.partition(": ")
        detail = f"{exception}: {first_words(message)}".removesuffix(": ")
    elif kind == "type":
        is_of_fields = " field" in difference.detail
        detail = difference.detail if is_of_fields else first_words(difference.detail)
    elif difference.gap == math.inf:
        detail = NOT_FINITE
    return Signature(kind, difference.part, detail, relative_gap(difference) <= SMALL)


def relative_gap(difference: Difference) -> float:
    """Returns the gap as a share of its array's size; infinity where it is no matter of degree."""
    if difference.gap is None or not difference.size:
        return math.inf
    return difference.gap / difference.size


def part_of(output: Output, path: str) -> str:
    """Returns the output or field that a path lies in: `r.bus` for `r(2).bus(3,1)`."""
    if output.is_figure:
        return " ".join(re.findall(r"[^\W\d]+", without_subscripts(path)))
    return output.name if output.channel else _field_of(output.root, path)


def without_subscripts(path: str) -> str:
    return _SUBSCRIPTS.sub("", path)


@functools.lru_cache(maxsize=4096)
def _field_of(root: str, path: str) -> str:
    start = re.search(rf"\b{root}\b", path)
    name = re.match(r"[\w.]+", without_subscripts(path[start.start() :])) if start else None
    return name[0] if name else root
