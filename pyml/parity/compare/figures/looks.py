"""Says whether two labels, colours or colour maps look the same to a reader."""

import re
import unicodedata
from typing import Any

import numpy as np

from pyml.parity.core.values import Array

ONE_LEVEL = 1.01 / 255  # of an 8-bit colour
# Octave's colours by letter, each with the shades that Matplotlib gives the same letter or name.
NAMED: dict[str, list[tuple[float, float, float]]] = {
    "red": [(1, 0, 0)],
    "green": [(0, 1, 0), (0, 0.5, 0)],
    "blue": [(0, 0, 1)],
    "cyan": [(0, 1, 1), (0, 0.75, 0.75)],
    "magenta": [(1, 0, 1), (0.75, 0, 0.75)],
    "yellow": [(1, 1, 0), (0.75, 0.75, 0)],
    "black": [(0, 0, 0)],
    "white": [(1, 1, 1)],
}
MAP_TOLERANCE = 0.04  # tables of 64 and of 256 rows round a colour map differently
MAP_NAMES = {"Greys_r": "gray"}
FONT_COMMANDS = re.compile(
    r"\\(?:font(?:size|name)|color)\{[^}]*\}"
    r"|\\(?:math(?:rm|it|bf|sf|tt|default)|text(?:rm|it|bf)?|operatorname|left|right)(?![a-z])"
    r"|\\(?:bf|it|rm|sl|[,;:! ])"
)
MARKUP = re.compile(r"[\\${}^_]")


def colour_name(rgb: Array) -> str:
    """Returns Octave's name for a colour, or else its hexadecimal code."""
    for name, shades in NAMED.items():
        if np.array_equal(rgb, shades[0]):
            return name
    red, green, blue = np.rint(np.nan_to_num(rgb) * 255).astype(int)
    return f"#{red:02x}{green:02x}{blue:02x}"


def same_colours(wanted: Array, given: Array) -> Array:
    """Returns, for each row of RGB, whether `given` shows the colour that the original chose."""
    same = (abs(wanted - given) <= ONE_LEVEL).all(axis=1)
    for exact, *others in NAMED.values():
        for shade in others:
            same |= (wanted == exact).all(axis=1) & (abs(given - shade) <= ONE_LEVEL).all(axis=1)
    return np.asarray(same)


def same_map(wanted: dict[str, Any], given: dict[str, Any]) -> bool:
    """Returns whether two colour maps have nearly the same colours, or the same name."""
    near = abs(wanted["samples"] - given["samples"]).max() <= MAP_TOLERANCE
    return bool(near or wanted["name"] == MAP_NAMES.get(given["name"], given["name"]) != "")


def same_text(wanted: str, given: str) -> bool:
    """Returns whether two labels read the same once they are typeset.

    Octave's TeX needs no dollars and Matplotlib's does, and either may be typed as Unicode.
    """
    if wanted == given:
        return True
    first, second = _rendered(wanted), _rendered(given)
    if MARKUP.search(wanted + given):  # in mathematics, spacing is the typesetter's
        return "".join(first.split()) == "".join(second.split())
    return first.split() == second.split()


def _rendered(text: str) -> str:
    """Returns a label as plain Unicode, without its TeX commands, dollars and braces."""
    if len(re.findall(r"(?<!\\)\$", text)) % 2 == 0:
        text = re.sub(r"(?<!\\)\$", "", text)
    if "\\" in text:
        from matplotlib._mathtext_data import tex2uni

        def symbol(command: re.Match[str]) -> str:
            return chr(tex2uni[command[1]]) if command[1] in tex2uni else command[1]

        text = re.sub(r"\\([A-Za-z]+|.)", symbol, FONT_COMMANDS.sub("", text))
    text = re.sub("[⁰¹²³⁴-⁾]+", r"^\g<0>", re.sub("[₀-₎]+", r"_\g<0>", text))
    text = unicodedata.normalize("NFKC", re.sub("[{}]", "", text))
    degrees = re.sub(r"\^?\N{RING OPERATOR}", "\N{DEGREE SIGN}", text)
    return degrees.replace("\N{MINUS SIGN}", "-")
