"""Coverage in words, in JSON and as listings."""

from collections.abc import Iterator, Sequence
from typing import Any

from pyml.parity.core.coverage import Coverage, Missed, Reach
from pyml.parity.engine.report.excerpts import MarkedLine, numbered

_LONGEST_LINE = 170
_SHORTENINGS = ((6, 6), (6, 2), (6, 1), (3, 1), (3, 0), (1, 0))  # places and conditions, on a side
_MOST_FILES = 12
_MOST_LINES = 1500  # past which only the marked ones are listed


def reaching(coverage: Coverage) -> str:
    """Returns the end of a pass's first line, such as ", reaching 4 of 6 branches"."""
    known = [reach for reach in coverage.sides.values() if reach]
    total = sum(reach.total for reach in known)
    if not total:
        return ""
    whose = "" if len(known) == 2 else " of the port" if coverage.port else " of the original"
    reached = sum(reach.reached for reach in known)
    return f", reaching {reached:,} of {total:,} branch{'es' * (total != 1)}{whose}"


def not_reached(coverage: Coverage) -> Iterator[str]:
    """Yields at most one line that lists missed branches.

    To fit, conditions go first, then places.
    """
    sides = [_places(reach) for reach in coverage.sides.values() if reach]
    count = sum(map(len, sides))
    for places, conditions in _SHORTENINGS if count else ():
        shown = [_listed(side[:places], conditions) for side in sides if side]
        more = count - sum(len(side[:places]) for side in sides)
        line = f"Not reached: {', '.join(shown)}" + f", and {more:,} more" * bool(more)
        if len(line) <= _LONGEST_LINE or (places, conditions) == _SHORTENINGS[-1]:
            yield line
            return


def _places(reach: Reach) -> list[Missed]:
    """Returns the first missed branch of each line, without those inside another that
    was missed.
    """
    first: dict[tuple[str, int], Missed] = {}
    for missed in reach.missed:
        if not missed.within:
            first.setdefault((missed.file, missed.line), missed)
    return list(first.values())


def _listed(places: Sequence[Missed], conditions: int) -> str:
    """Returns the places as text, with the conditions of the first few and each file named once."""
    words = []
    for number, missed in enumerate(places):
        is_same_file = number > 0 and missed.file == places[number - 1].file
        word = str(missed.line) if is_same_file else f"{missed.file}:{missed.line}"
        if missed.last > missed.line:
            word += f"-{missed.last}"
        words.append(f"{word} ({missed.condition})" if number < conditions else word)
    return ", ".join(words)


def as_json(coverage: Coverage) -> dict[str, Any]:
    return {name: reach and _side(reach) for name, reach in coverage.sides.items()}


def _side(reach: Reach) -> dict[str, Any]:
    """Returns one side's coverage as JSON."""
    # A test on the line of a block that was missed is the reason for it, and no news.
    blocks = [missed for missed in reach.missed if missed.is_block or not missed.within]
    lines = dict.fromkeys((missed.file, missed.line) for missed in blocks)
    return {
        "reached": reach.reached,
        "total": reach.total,
        "missed": [{"file": file, "line": line} for file, line in lines],
    }


def listings(reach: Reach) -> Iterator[tuple[str, list[MarkedLine]]]:
    """Yields the marked source of the side's main file, and of each other with a missed branch."""
    for file, source in list(reach.sources.items())[:_MOST_FILES]:
        marks: dict[int, tuple[str, str]] = {}
        own = [missed for missed in reach.missed if missed.file == file]
        for missed in sorted(own, key=lambda missed: (missed.is_block, not missed.within)):
            mark = "missed" if missed.is_block else "partial", f"Not reached: {missed.condition}"
            marks |= dict.fromkeys(range(missed.line, missed.last + 1), mark)
        lines = numbered(source, marks)
        yield file, lines[:_MOST_LINES] + [line for line in lines[_MOST_LINES:] if line.mark]
