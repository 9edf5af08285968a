"""Sets a figure, axes or item beside its counterpart, property by property.

Facts are data, and are always compared. A style is compared only if the original chose it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyml.parity.compare.figures.looks import colour_name, same_colours, same_map, same_text
from pyml.parity.compare.printed import Part
from pyml.parity.core.drawing import Node
from pyml.parity.core.values import Array, Opaque

TEXTS = ("title", "label", "legend entry", "text")
SIZES = ("marker size", "colour data")  # given once, or for each point


def properties(original: Node, other: Node | Opaque) -> Iterator[Part]:
    """Yields the name of each property, the original's value and the other side's.

    A value that looks the same to a reader is made equal to the original's.
    """
    chosen = {name: original["style"][name] for name in original["chosen"]}
    wanted = original["facts"] | chosen
    # What a thing is comes before its numbers, and those before its looks.
    first = [name for name in ("line style", "marker") if name in wanted]
    for name in dict.fromkeys([*first, *wanted]):
        shown = _shown(name, wanted[name], original)
        if isinstance(other, Opaque):
            yield name, shown, other
            continue
        given = (other["facts"] | other["style"]).get(name)
        yield name, shown, _restated(name, wanted[name], shown, given, original, other)


def _point_count(item: Node) -> int:
    return int(item["facts"]["x data"].size)


def _shown(name: str, value: Any, owner: Node) -> Any:
    """Returns a property in the form that is compared and reported, such as a colour by name."""
    if isinstance(value, list):
        return ", ".join(map(repr, sorted(value) if name == "legend" else value)) or "none"
    if name == "colour map":
        return value["name"] or "a custom map"
    if isinstance(value, np.ndarray):
        if name.endswith("colour") and len(value) == 1:
            return colour_name(value[0])
        if name in SIZES and owner["kind"] == "line":
            return np.resize(value, _point_count(owner))
    return value


def _restated(name: str, wanted: Any, shown: Any, given: Any, original: Node, other: Node) -> Any:
    """Returns the other side's value of a property, or `shown` if it looks the same.

    `wanted` is the original's raw value, and `shown` the form of it that is compared.
    """
    if name.endswith("colour"):
        return _restated_colour(name, wanted, shown, original, other)
    if name.endswith("limits") and (name != "colour limits" or original["limits by default"]):
        # Limits that the port leaves to Matplotlib are a default, not a difference.
        left_alone = given is None or (name == "colour limits" and _spans_data(given, other))
        return shown if left_alone else given
    if given is None:
        return "none" if isinstance(shown, str) else np.empty(0)
    if isinstance(given, str):
        same = (
            same_text(wanted, given)
            if name.endswith(TEXTS)
            else name == "marker" and _same_marker(wanted, other)
        )
        return shown if same else given if isinstance(shown, str) else np.empty(0)
    if isinstance(given, list):
        return shown if _same_texts(wanted, given, name != "legend") else _shown(name, given, other)
    if name == "colour map":
        return shown if same_map(wanted, given) else given["name"] or "another custom map"
    if name == "line width" and other["style"].get("marker", "none") != "none":
        # Octave's LineWidth also draws the markers, for which Matplotlib has a width of their own.
        edge = other["style"].get("marker edge width")
        if other["style"]["line style"] == "none" and np.array_equal(edge, wanted):
            return edge
    given, slack = _shown(name, given, other), other.get("slack", {}).get(name)
    if slack and given.shape == shown.shape:
        with np.errstate(invalid="ignore"):
            return np.where(abs(given - shown) <= slack, shown, given)
    return given


def _spans_data(limits: Array, item: Node) -> bool:
    """Returns whether colour limits are those that Matplotlib takes from the data by default."""
    values = item["facts"] | item["style"]
    data = next(values[name] for name in ("pixels", "colour data", "z data") if name in values)
    return bool(np.isin(limits, data).all() or limits[0] == limits[1])


def _same_marker(wanted: str, other: Node) -> bool:
    """Returns whether the other side draws this marker under another name, as * for pentagram."""
    given = other["style"]["marker"]
    dot = given == "o" and other["noun"] == "scatter" and other["style"]["marker fill"] == "filled"
    return (wanted == "." and dot) or (wanted, given) == ("pentagram", "*")


def _same_texts(wanted: list[str], given: list[str], ordered: bool) -> bool:
    """Returns whether two lists of labels read the same, in any order unless `ordered`."""
    if ordered or len(wanted) != len(given):
        return len(wanted) == len(given) and all(map(same_text, wanted, given))
    left = list(given)
    for text in wanted:
        match = next((each for each in left if same_text(text, each)), None)
        if match is None:
            return False
        left.remove(match)
    return True


def _restated_colour(name: str, wanted: Array, shown: Any, original: Node, other: Node) -> Any:
    """Returns the other side's colour, or `shown` if it looks the same.

    One colour is given by its name, and a colour for each point as numbers.
    """
    candidates = [other["style"].get(name, "none")]
    if name == "marker colour" and "marker face colour" not in original["chosen"]:
        candidates.append(other["style"].get("marker face colour", "none"))
    for given in candidates:
        fits = isinstance(given, np.ndarray) and (
            len(given) in (1, len(wanted)) or len(wanted) == 1
        )
        if fits and same_colours(wanted, given).all():
            return shown
    given = candidates[0]
    if not isinstance(shown, str):
        return np.empty(0) if isinstance(given, str) else np.resize(given, wanted.shape)
    if isinstance(given, str):
        return given
    return colour_name(given[~same_colours(wanted, given)][0])
