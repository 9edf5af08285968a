"""A plan: a spec in the making, which can be probed at chosen sizes and written out.

It has one guess for each slot. A slot is an argument, a field of one, or a cell's item. A size is a
length that arrays may share, and an extent is the length of one axis in terms of sizes. A probe is
one made-up input.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from pyml.parity.core.spec.syntax import Choice

Kind = Literal[
    "real", "integer", "index", "logical", "text", "choice", "handle", "declared", "cell", "structs"
]
ITEM = "{}"  # after a cell's name, any one of its elements
_SIZE_NAMES = ("n", "m", "k", "p", "q", "r", "s", "d")
SAFE_RANGE = (0.1, 0.9)  # inside the domain of log, sqrt, asin and 1/x alike
_RANK_OFFSETS = (0.3, 0.7, 0.5)  # where each variant of a scalar lies in its own part of a range
_NEAR_ENDS = (0.001, 0.999)  # as shares of a range


class Extent(NamedTuple):
    """A constant plus multiples of sizes. Sizes are numbered until the spec is written."""

    constant: int = 0
    terms: tuple[tuple[int, int], ...] = ()  # (size, multiple)

    @classmethod
    def of(cls, size: int, constant: int = 0) -> "Extent":
        """Returns the extent that is this size plus a constant."""
        return cls(constant, ((size, 1),))

    def at(self, sizes: Mapping[int, int]) -> int:
        """Returns its value when the sizes have these values."""
        return self.constant + sum(multiple * sizes[size] for size, multiple in self.terms)

    def written(self, names: Mapping[int, str]) -> str:
        """Returns it as a spec writes it, such as `2*n-1`, given the name of each size."""
        parts = [f"{multiple}*" * (multiple != 1) + names[size] for size, multiple in self.terms]
        parts += [str(self.constant)] if self.constant or not parts else []
        return "+".join(parts).replace("+-", "-")


Bound = float | Extent


@dataclass(frozen=True)
class Guess:
    """What one slot is taken to be. A scalar with an extent is a count that must equal it.

    A cell or a struct array is a slot with one extent, and the slots after it are its contents.
    """

    name: str
    kind: Kind
    layout: str  # scalar, row, column, matrix or cube
    extents: tuple[Extent, ...] = ()
    words: frozenset[str] = frozenset()  # of the inputs language, such as `sorted`
    bounds: tuple[Bound, Bound] | None = None
    choices: tuple[Choice, ...] = ()
    declaration: str = ""  # the user's own
    symbols: tuple[str, ...] = ()  # the sizes that the declaration names, one for each extent

    def with_words(self, *words: str) -> "Guess":
        return replace(self, words=self.words | set(words))

    @property
    def argument(self) -> str:
        """The argument that it is part of: `opts` for `opts.tol`."""
        return re.split(r"[.{]", self.name)[0]

    def holds(self, other: "Guess") -> bool:
        """Returns whether this is a cell or struct array, and the other is among its contents."""
        is_container = self.kind in ("cell", "structs")
        return is_container and other.name.startswith((f"{self.name}.", self.name + ITEM))


@dataclass(frozen=True)
class InputPlan:
    guesses: tuple[Guess, ...]
    sizes: Mapping[int, int]  # the value at which each size is probed
    least: Mapping[int, Extent] = field(default_factory=dict)  # lower bounds of sizes
    conditions: tuple[str, ...] = ()  # the code of each `where`
    most: Mapping[int, int] = field(default_factory=dict)  # upper bounds of sizes
    passing: Mapping[str, str] = field(default_factory=dict)  # "optional" or "option", by name

    def changed(self, guess: Guess, **changes: Any) -> "InputPlan":
        """Returns the plan with this guess, so changed, in place of the one of the same name."""
        new = replace(guess, **changes)
        return replace(self, guesses=tuple(new if g.name == new.name else g for g in self.guesses))

    def resized(self, sizes: Mapping[int, int]) -> "InputPlan":
        """Returns the plan to be probed at these values of some sizes."""
        return replace(self, sizes={**self.sizes, **sizes})

    def holder(self, guess: Guess) -> Guess | None:
        """Returns the cell or struct array that a guess lies in, if any."""
        return next((other for other in self.guesses if other.holds(guess)), None)

    def pinned(self, variant: int) -> Iterator[tuple[str, str]]:
        """Yields the name of each slot that no other holds, and a spec to draw it from for a probe.

        The spec has fixed sizes and calls the slot `x`, so that probes can share what was drawn.
        Each `variant` gives other values.
        """
        for place, guess in enumerate(self.guesses):
            if not self.holder(guess):
                members = [g for g in self.guesses if g is guess or guess.holds(g)]
                rank = (place + _RANK_OFFSETS[variant % 3]) / len(self.guesses)
                fixed = (self._fixed(g, variant, rank if g is guess else None) for g in members)
                renamed = (replace(g, name="x" + g.name.removeprefix(guess.name)) for g in fixed)
                yield guess.name, InputPlan(tuple(renamed), {}).spec

    def _fixed(self, guess: Guess, variant: int, rank: float | None) -> Guess:
        """Returns a guess with its sizes as numbers, and its values narrowed to those of one probe.

        A scalar lies at the share `rank` of its range. That rises from each argument to the next,
        so that a lower limit lies below an upper. Variants 0 and 1 of one with bounds lie at their
        ends. The contents of a cell have no rank.
        """
        extents = tuple(Extent(max(extent.at(self.sizes), 0)) for extent in guess.extents)
        guess = replace(guess, extents=extents)
        if guess.name in guess.symbols:
            return replace(guess, kind="integer")
        if len(set(extents)) > 1:
            guess = replace(guess, words=guess.words - {"spd", "symmetric"})
        if guess.kind == "text" and rank is not None:
            text = (("101" if variant else "ab 1,") * 99)[: extents[0].constant]
            return replace(guess, kind="choice", choices=(text,), extents=(), layout="scalar")
        if guess.choices:
            return replace(guess, choices=(guess.choices[variant % len(guess.choices)],))
        if guess.kind not in ("real", "integer", "index") or "spd" in guess.words:
            return guess
        scalar = guess.layout == "scalar"
        whole = guess.kind != "real" or any("int" in word for word in guess.words)
        usual = (1, 2) if guess.kind == "index" else (2, 2) if scalar else (1, 9)
        ends = guess.bounds or (usual if whole else SAFE_RANGE)
        low, high = (end.at(self.sizes) if isinstance(end, Extent) else end for end in ends)
        if scalar and rank is not None:
            low += (high - low) * (_NEAR_ENDS[variant] if guess.bounds and variant < 2 else rank)
            low = high = round(low) if whole else low
        if low < 1 and (guess.kind == "index" or any("uint" in word for word in guess.words)):
            guess = replace(guess, kind="integer", words=frozenset())  # or its range is refused
        return replace(guess, bounds=(low, high))

    @property
    def spec(self) -> str:
        """The plan as one line of the inputs language."""
        names = self._size_names()
        statements = []
        for argument in dict.fromkeys(guess.argument for guess in self.guesses):
            own = [g for g in self.guesses if g.argument == argument]
            written = [
                "optional " * (guess.name != argument and guess.name in self.passing)
                + _statement(replace(guess, name=self._spelt(guess, names)), names)
                for guess in own
                if guess.kind not in ("cell", "structs")
            ]
            if (word := self.passing.get(argument)) and "." in own[-1].name:
                written.append(f"{word} {argument}")
            elif word:
                written[0] = f"{word} {written[0]}"
            statements += written
        counts = {guess.name for guess in self.guesses}
        for size, name in names.items():
            low, high = self.least.get(size, Extent(1)), self.most.get(size, "inf")
            if name not in counts and (low != Extent(1) or size in self.most):
                statements.append(f"size {name} in {low.written(names)}..{high}")
        return "; ".join([*statements, *(f"where {code}" for code in self.conditions)])

    def _spelt(self, guess: Guess, names: Mapping[int, str]) -> str:
        """Returns a slot's name as a spec writes it, with its holder's length: `trials(n).rt`."""
        if not (holder := self.holder(guess)):
            return guess.name
        count, rest = holder.extents[0].written(names), guess.name.removeprefix(holder.name)
        brackets = f"{{{count}}}" if holder.kind == "cell" else f"({count})"
        return holder.name + brackets + rest.removeprefix(ITEM)

    def can_name_a_size(self, guess: Guess) -> bool:
        """Returns whether a guess is a scalar argument that is always passed, as a size must be."""
        is_argument = guess.name == guess.argument and guess.name not in self.passing
        return is_argument and guess.layout == "scalar" and guess.kind != "declared"

    def _size_names(self) -> dict[int, str]:
        """Returns a name for each size: that of a count, a declared one, or a free letter."""
        names: dict[int, str] = {}
        sizes = [(g, size) for g in self.guesses for e in g.extents for size, _ in e.terms]
        for guess, size in sizes:
            if self.can_name_a_size(guess):
                names.setdefault(size, guess.name)
        for guess in self.guesses:
            for symbol, extent in zip(guess.symbols, guess.extents, strict=False):
                if extent.terms and symbol not in names.values():
                    names.setdefault(extent.terms[0][0], symbol)
        unnamed = list(dict.fromkeys(size for _, size in sizes if size not in names))
        letters = ["m", "n", *_SIZE_NAMES[2:]] if len(unnamed) > 1 else list(_SIZE_NAMES)
        letters += [f"n{number}" for number in range(len(unnamed) + len(self.guesses))]
        taken = {*names.values(), *(guess.argument for guess in self.guesses)}
        return names | dict(zip(unnamed, (n for n in letters if n not in taken), strict=False))


def _statement(guess: Guess, names: Mapping[int, str]) -> str:
    """Returns the statement that declares a guess, given the name of each size."""
    name, extents = guess.name, [extent.written(names) for extent in guess.extents]
    if guess.kind == "declared":
        sizes = {s: e if e.isalnum() else f"({e})" for s, e in zip(guess.symbols, extents)}  # noqa: B905
        text = re.sub(r"\b[A-Za-z]\w*", lambda word: sizes.get(word[0], word[0]), guess.declaration)
        return name + " " * (not text.startswith(("(", "{"))) + text
    if guess.choices:
        listed = ",".join(map(str if guess.kind == "handle" else _written_choice, guess.choices))
        return " ".join([name, *sorted(guess.words), f"in {{{listed.replace(',@', ', @')}}}"])
    words = [{"real": "", "text": "char"}.get(guess.kind, guess.kind), *sorted(guess.words)]
    ends = [e.written(names) if isinstance(e, Extent) else f"{e:.12g}" for e in guess.bounds or ()]
    if guess.layout != "scalar":
        name += f"({','.join(extents)})"
        words.insert(0, "row" if guess.layout == "row" and guess.kind != "text" else "")
    elif extents and extents != [name]:
        ends = extents * 2
    return " ".join(filter(None, [name, *words, f"in {'..'.join(ends)}" if ends else ""]))


def _written_choice(choice: Choice) -> str:
    """Returns a choice as an Octave literal."""
    if isinstance(choice, str):
        return "'{}'".format(choice.replace("'", "''"))
    return str(choice).lower()
