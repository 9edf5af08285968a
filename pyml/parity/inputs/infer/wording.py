"""What the original's comments, and the spelling of its names, say about the arguments.

Comments are read for MATLAB's own terms, which are the name of a class and `NaN`, and for a clause
that does nothing but state a requirement. Any looser match would let ordinary prose change a
verdict.

A slot is an argument, or a field of one.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.inputs.infer.clues import ARRAY, GRID, HINT, LIKELY, Clues
from pyml.parity.inputs.infer.tags import Tag, TagRule

_NARROW_CLASS = re.compile(r"\bu?int(?:8|16)\b")
_NAN = re.compile(r"\bNaNs?\b")
_DENIAL = re.compile(r"(?i)\b(?:no|none|not|never|cannot)\b|n't\b")
# An argument with one of these tags is a setting, so a class in a comment is not about it.
_SETTING_TAGS = (Tag.COUNT, Tag.SUBSCRIPT, Tag.LOGICAL, Tag.TEXT, Tag.POSITIVE, Tag.HANDLE)


class ClassPhrase(NamedTuple):
    pattern: str
    octave_class: str  # with the pattern's groups put in
    example: str


CLASS_PHRASES = [
    ClassPhrase(r"\b(u?int(?:8|16|32))\b", r"\1", "Adds two uint8 images."),
    ClassPhrase(r"(?<!\bsigned )\b(8|16)-bit\b", r"uint\1", "Inverts an 8-bit image."),
    ClassPhrase(r"\bsigned (8|16)-bit\b", r"int\1", "Doubles signed 16-bit audio."),
    ClassPhrase(r"\bsingle[- ]precision\b", "single", "Sums single-precision samples."),
]


class CommentedSlots(NamedTuple):
    comments: str
    slots: Sequence[str]


def _stated_as(predicate: str) -> Callable[[CommentedSlots], Iterable[str]]:
    """Returns a finder of the slots for which a whole sentence is the name and this predicate."""

    def stated(commented: CommentedSlots) -> Iterable[str]:
        for slot in commented.slots:
            name = re.escape(slot.rpartition(".")[2])
            if re.search(rf"(?:\A|[.;]|\n\s*\n)\s*{name} {predicate}[.;]", commented.comments):
                yield slot

    return stated


# Each only narrows the inputs.
COMMENT_RULES: list[TagRule[CommentedSlots]] = [
    TagRule(
        "said to be positive definite",
        Tag.SPD,
        "% x is positive definite.",
        _stated_as("(?:is|must be) (?:symmetric )?positive[- ]definite"),
    ),
    TagRule(
        "required to be sorted", Tag.SORTED, "% x must be sorted.", _stated_as("must be sorted")
    ),
]


def _data_said_to_hold_nan(commented: CommentedSlots) -> Iterable[str]:
    """Returns the first slot if a clause names NaN and denies nothing.

    `max` and `cummax` pass over NaN silently, so that only a comment shows that it is expected.
    """
    clauses = [clause for clause in re.split("[.;]", commented.comments) if _NAN.search(clause)]
    return commented.slots[:1] if clauses and not any(map(_DENIAL.search, clauses)) else ()


NAN_IN_COMMENT = TagRule(
    "said to hold NaN", Tag.NAN, "% NaN marks a gap.\nout = max(x(:));", _data_said_to_hold_nan
)


def read_wording(source: Source, port_code: str, slots: Sequence[str], clues: Clues) -> None:
    """Notes what names and comments say. It comes last, as it depends on the other clues."""
    comments = "\n".join(re.findall(r"(?m)(?:^|[ \t;])[%#]+(.*)", source.text))
    _read_capitals(slots, clues)
    clues.apply(CommentedSlots(comments, slots), *COMMENT_RULES)
    if not source.words & {"NaN", "nan", "isnan"}:  # else the code makes it, or shows where it is
        clues.apply(CommentedSlots(comments, _data_slots(slots, clues)), NAN_IN_COMMENT)
    _read_classes(_named_classes(comments, source), source, port_code, slots, clues)


def _read_capitals(slots: Sequence[str], clues: Clues) -> None:
    """Takes a lone capital for a matrix, by custom. N, K, T and L are often counts."""
    for slot in slots:
        if re.fullmatch(r"[A-Z]\d?", name := slot.rpartition(".")[2]):
            clues.wish([slot], GRID, HINT / 2 if name in "NKTL" else LIKELY)


def _named_classes(comments: str, source: Source) -> set[str]:
    """Returns the classes that the comments name. "16-bit" is signed if the code calls `abs`."""
    found = ((re.search(phrase.pattern, comments), phrase) for phrase in CLASS_PHRASES)
    classes = {match.expand(phrase.octave_class) for match, phrase in found if match}
    if "abs" in source.words and "uint16" in classes and "uint16" not in source.text:
        return classes - {"uint16"} | {"int16"}
    return classes


def _read_classes(
    named: set[str], source: Source, port_code: str, slots: Sequence[str], clues: Clues
) -> None:
    """Gives the classes that are `named` in the comments to the slots that hold the data."""
    data = _data_slots(slots, clues)
    integers = named - {"single"}
    converted = [s for s in data if clues.of[s].has(Tag.CONVERTED_TO_DOUBLE, Tag.CONVERTED_BY_PORT)]
    if converted:  # as in uint8(double(x) / 2): what came as integers is often converted back
        spoken = integers or _NARROW_CLASS.findall(source.code) or _NARROW_CLASS.findall(port_code)
        for slot in converted:
            clues.of[slot].classes.update(sorted(spoken)[:1])
    elif not source.words & integers:  # else the comment is about the class of the result
        for slot in data:
            clues.of[slot].classes |= integers
    for slot in data:
        clues.of[slot].classes |= named - integers


def _data_slots(slots: Sequence[str], clues: Clues) -> list[str]:
    """Returns the slots that hold data, as opposed to settings.

    They are those used as arrays. Failing that, they are the first that is no setting, and the
    lone letters like it, as in f(a, b). A class has no first argument, and so no such fallback.
    """
    data = [slot for slot in slots if not clues.of[slot].has(*_SETTING_TAGS)]
    arrays = [s for s in data if any(s in w.slots and w.layouts <= ARRAY for w in clues.wishes)]
    if arrays or not any(clue.has(Tag.FIRST) for clue in clues.of.values()):
        return arrays
    alike = [slot for slot in data if slot[0].isupper() == data[0][0].isupper()]
    return [slot for slot in alike if slot == data[0] or len(slot) == len(data[0]) == 1]
