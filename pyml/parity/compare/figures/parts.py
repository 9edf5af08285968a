"""Walks two drawings together, and yields each part to compare.

A part is a label that says where it is, the original's value and the other side's. An item is a
thing drawn in an axes, such as a line. What pyml cannot read is `Opaque`, and makes a pair
inconclusive rather than different.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from pyml.parity.compare.figures.align import NEAR, aligned, data_gap, gap, regrouped, shifted
from pyml.parity.compare.figures.properties import properties
from pyml.parity.compare.printed import Part
from pyml.parity.core.drawing import Drawing, Node
from pyml.parity.core.values import Opaque

MISSING = Opaque("thing that only one side drew")
SAME = 1e-13  # a relative gap so small that no better partner is looked for
MANY = 20  # items, past which the search for the best partner is cut short


def figure_parts(original: Drawing, other: Drawing) -> Iterator[Part]:
    """Yields the parts of every figure, with counts before contents.

    The original's values are the same whatever `other` is.
    """
    wanted, given = original["figures"], other["figures"]
    if wanted or given:
        yield "number of figures", str(len(wanted)), str(len(given))
    for number, figure in enumerate(wanted, 1):
        counterpart = given[number - 1] if number <= len(given) else MISSING
        yield from _prefixed(f"figure {number}", _parts_of_figure(figure, counterpart))


def _prefixed(place: str, found: Iterator[Part]) -> Iterator[Part]:
    """Returns the parts with this place put before their labels."""
    return ((f"{place}, {name}", wanted, given) for name, wanted, given in found)


def _unreadable_part(original: Node, other: Node | Opaque) -> Part:
    """Returns a part that names what could not be read on each side, or "none"."""

    def named(part: Node | Opaque) -> Opaque | str:
        unknown = [part] if isinstance(part, Opaque) else part["unknown"]
        kinds = dict.fromkeys(each.kind for each in unknown)
        return Opaque(" and a ".join(kinds)) if kinds else "none"

    return "one object", named(original), named(other)


def _first_unreadable(original: Node, other: Node | Opaque) -> Opaque | None:
    """Returns something that could not be read on either side, or None.

    It may stand for anything that the opposite side seems to have extra.
    """
    if isinstance(other, Opaque):
        return other
    unknown: list[Opaque] = original["unknown"] + other["unknown"]
    return unknown[0] if unknown else None


def _parts_of_figure(original: Node, other: Node | Opaque) -> Iterator[Part]:
    """Yields the name of each thing to compare in two figures, with its value on either side."""
    wanted = original["axes"]
    given = [] if isinstance(other, Opaque) else other["axes"]
    unreadable = _first_unreadable(original, other)
    uneven = len(wanted) != len(given)
    yield _unreadable_part(original, other)
    yield "number of axes", str(len(wanted)), (uneven and unreadable) or str(len(given))
    for number, axes in enumerate(wanted, 1):
        counterpart = (unreadable or MISSING) if uneven else given[number - 1]
        yield from _prefixed(f"axes {number}", _parts_of_axes(axes, counterpart, unreadable))
    for name, value, counterpart in properties(original, other):
        yield name, value, counterpart if value == counterpart else unreadable or counterpart


def _parts_of_axes(original: Node, other: Node | Opaque, outer: Opaque | None) -> Iterator[Part]:
    """Yields the name of each thing to compare in two axes, with its value on either side."""
    wanted, given = original["items"], []
    unreadable = _first_unreadable(original, other) or outer
    if not isinstance(other, Opaque):
        other = shifted(original, other)
        given = _markers_regrouped(wanted, other["items"])
    contents = _contents(wanted), _contents(given)
    yield _unreadable_part(original, other)
    yield "contents", contents[0], (contents[0] != contents[1] and unreadable) or contents[1]

    partners = _partners(wanted, given, unreadable)
    seen: Counter[str] = Counter()
    for item, partner in zip(wanted, partners, strict=True):
        seen[item["noun"]] += 1
        yield from _prefixed(f"{item['noun']} {seen[item['noun']]}", properties(item, partner))
    grouped = [
        partner for item, partner in zip(wanted, partners, strict=True) if item.get("grouped")
    ]
    if grouped:
        yield "grouped bars", "side by side", _arrangement(grouped)
    yield from properties(original, other)


def _contents(items: list[Node]) -> str:
    """Returns a count of the items by kind, such as "2 lines, 1 text"."""
    kinds = sorted(Counter(item["kind"] for item in items).items())
    plural = {"patch": "patches", "bar series": "bar series"}
    counts = (
        f"{count} {kind if count == 1 else plural.get(kind, kind + 's')}" for kind, count in kinds
    )
    return ", ".join(counts) or "nothing"


def _arrangement(series: Sequence[Node | Opaque]) -> str:
    """Returns, in words, whether the series of grouped bars stand side by side in order."""
    places = [
        each["drawn at"]
        for each in series
        if isinstance(each, dict) and "drawn at" in each and "slack" in each
    ]
    return (
        "side by side"
        if all(a < b for a, b in pairwise(places))
        else "overlaid or in another order"
    )


def _markers_regrouped(wanted: list[Node], given: list[Node]) -> list[Node]:
    """Returns the given items, with their markers split into series as the original's are.

    Markers plotted one by one in a loop make the same picture as one scatter plot.
    """

    def is_markers(item: Node) -> bool:
        return bool(item["kind"] == "line" and item["style"]["line style"] == "none")

    originals, others = (list(filter(is_markers, items)) for items in (wanted, given))
    if not originals or not others or len(originals) == len(others):
        return given
    dealt = regrouped(originals, others)
    return given if dealt is None else dealt + [item for item in given if not is_markers(item)]


def _partners(
    wanted: list[Node], given: list[Node], unreadable: Opaque | None
) -> list[Node | Opaque]:
    """Returns the other side's counterpart of each of the original's items.

    Items are paired by their data and then by their looks, whatever order they were drawn in.
    """
    free = dict(enumerate(given))
    found: dict[int, Node] = {}

    def candidates(item: Node) -> Iterator[tuple[float, int, Node]]:
        """Yields the gap, the key and the restated form of each free item of this kind."""
        for key, each in free.items():
            if each["kind"] == item["kind"]:
                restated = aligned(item, each, wanted)
                yield data_gap(item, restated), key, restated

    # The most particular go first, or one that any style would suit could take their partner.
    in_turn = sorted(enumerate(wanted), key=lambda entry: -len(entry[1]["chosen"]))
    for tried, (index, item) in enumerate(in_turn):
        if tried - len(found) > MANY:  # the drawings differ, so the best pairing no longer matters
            break
        near = []
        for distance, key, restated in candidates(item):
            if distance <= NEAR:
                near.append((_count_unlike(item, restated), distance, key, restated))
                # Long runs of items are nearly always in order; searching them is quadratic.
                if near[-1][0] == 0 and (distance <= SAME or len(free) > MANY):
                    break
        if near:
            *_, key, found[index] = min(near, key=lambda match: match[:3])
            del free[key]

    # What is left differs, unless something unreadable may be its true counterpart.
    for index, item in enumerate(wanted):
        if index not in found and not (unreadable and _may_be_unread(item, wanted, given)):
            left = [
                (_count_unlike(item, each), key, each)
                for _, key, each in islice(candidates(item), MANY)
            ]
            if left:
                _, key, found[index] = min(left, key=lambda match: match[:2])
                del free[key]
    return [found.get(index, unreadable or MISSING) for index in range(len(wanted))]


def _may_be_unread(item: Node, wanted: list[Node], given: list[Node]) -> bool:
    """Returns whether an item's counterpart may be among the things that could not be read."""
    counts = {sum(each["kind"] == item["kind"] for each in items) for items in (wanted, given)}
    return len(counts) > 1 or item["kind"] in ("text", "patch")


def _count_unlike(original: Node, other: Node) -> int:
    """Returns how many properties of two items are plainly not the same."""
    return sum(
        wanted != given if isinstance(wanted, str) else gap(wanted, given) > NEAR
        for _, wanted, given in properties(original, other)
    )
