"""Specs just outside an inferred one that are worth a try, so that it hides no difference.

A plan is a spec in the making, with one guess for each argument or field.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from pyml.parity.inputs.infer.plan import Extent, InputPlan
from pyml.parity.inputs.infer.probe import Health, Prober
from pyml.parity.inputs.infer.reading import Reading
from pyml.parity.inputs.infer.tags import Tag

_LONG_LENGTHS = range(40, 2001)  # lengths that the usual sizes never pass, and that can be afforded
_FRACTIONS = (1.3, 1.7)
_NEGATIVE = (-0.9, -0.1)
_POSITIVE_BYTES = (1, 255)
_OFFSETS = (1, 200)  # large enough to take a byte past either end of its range


class FurtherSpec(NamedTuple):
    """A spec to try beside the inferred one. `what` says how it differs, for a note.

    One that is "also" meant replaces the inferred spec if the sides differ on it. One "beyond" what
    was meant only earns a note. One meant "instead" is used if the sides agree on it alone.
    """

    role: Literal["also", "beyond", "instead"]
    what: str
    spec: str


def further_specs(
    plan: InputPlan, widest: InputPlan, reading: Reading, prober: Prober
) -> list[FurtherSpec]:
    """Returns a spec for each way in which the plan is narrower than what the original takes.

    `widest` is the plan with the least sizes that the original takes.
    """
    found = [*_in_integer_classes(plan, reading), *_with_long_arrays(plan, reading, prober)]
    smaller = {size: low for size, low in widest.least.items() if low != plan.least[size]}
    if smaller:
        fewest = {s: low.constant + 1 for s, low in smaller.items() if not low.terms}
        small = replace(plan, least=widest.least, most={**plan.most, **fewest})
        found.append(FurtherSpec("beyond", "smaller arrays", small.spec))
    for guess in plan.guesses:
        is_size = guess.layout == "scalar" and guess.extents
        if guess.kind == "integer" and guess.name not in reading.whole and not is_size:
            fractional = plan.changed(guess, kind="real")
            (answer,) = prober.ask([fractional.changed(guess, kind="real", bounds=_FRACTIONS)])
            if answer.health is Health.SOUND:
                found.append(FurtherSpec("beyond", f"fractions for {guess.name}", fractional.spec))
    if scales := [g for g in plan.guesses if Tag.KEPT_POSITIVE in reading.clues.of[g.name].tags]:
        signed = (replace(g, bounds=_NEGATIVE) if g in scales else g for g in plan.guesses)
        what = f"negative {' or '.join(g.name for g in scales)}"
        found.append(FurtherSpec("beyond", what, replace(plan, guesses=tuple(signed)).spec))
    if positions := [guess for guess in plan.guesses if guess.kind == "index"]:
        guesses = (replace(g, kind="integer") if g in positions else g for g in plan.guesses)
        what = f"{' and '.join(g.name for g in positions)} as Octave has it, not less 1"
        found.append(FurtherSpec("instead", what, replace(plan, guesses=tuple(guesses)).spec))
    return found


def _in_integer_classes(plan: InputPlan, reading: Reading) -> Iterator[FurtherSpec]:
    """Yields specs with integer classes for the arrays that the original converts to double.

    `double(x)` suggests that x may come as the bytes of an image, or as 16-bit samples.
    """
    narrow = plan
    for guess in plan.guesses:
        tags = reading.clues.of[guess.name].tags
        is_free = guess.kind == "real" and not guess.words - {"nonzero"}
        if is_free and Tag.CONVERTED_TO_DOUBLE in tags and guess.layout != "scalar":
            word = "int16" if guess.layout in ("row", "column") else "uint8"
            is_signed = not guess.bounds or guess.bounds[0] < 0  # type: ignore[operator]
            bounds = None if is_signed else _POSITIVE_BYTES
            narrow = narrow.changed(guess, words=frozenset({word}), bounds=bounds)
        elif is_free and Tag.OFFSET in tags and guess.layout == "scalar":
            narrow = narrow.changed(guess, kind="integer", bounds=_OFFSETS)
    if any(new.words - old.words for new, old in zip(narrow.guesses, plan.guesses, strict=True)):
        yield FurtherSpec("also", "integer classes", narrow.spec)
        yield FurtherSpec("instead", "only integer classes: on doubles it differs", narrow.spec)


def _with_long_arrays(plan: InputPlan, reading: Reading, prober: Prober) -> Iterator[FurtherSpec]:
    """Yields a spec with arrays longer than a length that the code names, as in zeros(100, 1)."""
    longest = max(
        (length for length in reading.clues.lengths if length in _LONG_LENGTHS), default=0
    )
    arrays = [g for g in plan.guesses if g.extents and g.layout != "scalar" and not plan.holder(g)]
    if not longest or not arrays or not arrays[0].extents[0].terms:
        return
    size = arrays[0].extents[0].terms[0][0]
    if any([size for e in g.extents for size, _ in e.terms].count(size) > 1 for g in arrays):
        return
    least, most = {**plan.least, size: Extent(longest)}, {**plan.most, size: 3 * longest}
    if prober.ask([plan.resized({size: 3 * longest})])[0].health:
        yield FurtherSpec("also", "long arrays", replace(plan, least=least, most=most).spec)
