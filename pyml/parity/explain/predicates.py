"""Explains a difference by what holds of every failing case.

That is a pattern in the two answers, or a trait of the inputs that passing cases lack. The witness
is the smallest failing case. Each experiment is given the findings of those before it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.explain.answers import Answers, is_whole
from pyml.parity.explain.arguments import Argument
from pyml.parity.explain.causes import Cause, Finding, Strength, beyond_chance, share
from pyml.parity.explain.study import Study
from pyml.parity.explain.transforms import SEVERAL
from pyml.parity.inputs.calls.domain import origin_of

_MOST_ARGUMENTS = 8


class Pattern(NamedTuple):
    """A relation between the two answers, such as that only Octave's is complex."""

    cause: Cause
    words: str
    test: Callable[[Answers], object]
    remedy: str = ""
    when: Callable[[Study], object] = bool  # whether it is worth testing

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if the pattern holds in nearly all failing cases."""
        if study.answers and self.when(study) and (cases := study.holds(self.test)):
            yield Finding(self.cause, Strength.RELATION, f"{self.words}, in {cases}.", self.remedy)


class Trait(NamedTuple):
    """A property of an input that the languages are known to treat otherwise, such as NaN."""

    cause: Cause
    words: str
    test: Callable[[Argument], object]
    remedy: str = ""
    of_size: bool = False  # it is a trait of the size, and not of the values

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if every failing case has the trait, and enough passing ones lack it.

        The trait is looked for in each argument alone, and then in any argument that holds data.
        """
        of_witness = study.arguments(study.witness) if study.failing else []
        groups = {a.name: {a.name} for a in of_witness[:_MOST_ARGUMENTS] if self.test(a)}
        if groups and not self.of_size:
            groups["an input"] = {a.name for a in of_witness if a.is_data}
        # Larger arrays hold more of everything, so only those as large as the witness count.
        # Variations of one real call count as one case.
        unrelated = map(study.arguments, {origin_of(t.case): t for t in study.passing}.values())
        fitting = [own for own in unrelated if self.of_size or _is_as_large(own, of_witness)]
        for label, names in groups.items():
            passing = [own for own in fitting if any(a.name in names for a in own)]
            if all(self._is_shown_by(study.arguments(trial), names) for trial in study.failing):
                without = sum(not self._is_shown_by(arguments, names) for arguments in passing)
                count = len(study.failing)
                origins = {origin_of(trial.case) for trial in study.failing}
                # The witness was shrunk, so it is no evidence of what failing cases are like.
                if beyond_chance(len(origins) - 1, len(passing), without):
                    evidence = f"In {share(count, count)} {label} {self.words}; "
                    evidence += f"{without} cases where that is not so agree."
                    yield Finding(self.cause, Strength.CONDITION, evidence, self.remedy)
                    return

    def _is_shown_by(self, arguments: Sequence[Argument], names: set[str]) -> bool:
        """Returns whether any of the arguments with these names has the trait."""
        return any(a.name in names and self.test(a) for a in arguments)


def _is_as_large(arguments: Sequence[Argument], witness: Sequence[Argument]) -> bool:
    """Returns whether each array is at least as large as its namesake in the witness."""
    shapes = {a.name: a.array.shape for a in arguments}
    return all(
        floor <= extent
        for a in witness
        for floor, extent in zip(a.array.shape, shapes.get(a.name, ()), strict=False)
    )


def _at_a_limit(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if Octave saturates, as uint8 does at 255, wherever the two differ."""
    kind = np.asarray(study.difference.original).dtype
    if kind.kind in "iu":
        limits = np.iinfo(kind).min, np.iinfo(kind).max
        words = f"Wherever they differ, Octave is at a limit of {kind}"
        yield from Pattern(
            Cause.INTEGER_SATURATION, words, lambda a: np.isin(a.wanted, limits).all()
        ).findings(study, earlier)


def _constant_factor(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if the port's answer is always the same multiple of Octave's."""
    if len({float(abs(a.wanted).max()) for a in study.answers}) < SEVERAL:
        return
    first = study.answers[0]
    ratio = complex((first.got / first.wanted)[np.argmax(abs(first.wanted))]).real
    if 0 < abs(ratio) < np.inf and (cases := study.holds(lambda a: a.equals(a.port / ratio))):
        evidence = f"The port gives {ratio:.10g} times Octave's answer in {cases}."
        remedy = "Look for a factor, a unit or a sign that only one side applies."
        if abs(ratio - 1) < 1e-3:
            yield Finding(Cause.PRECISION, Strength.RELATION, evidence)
        else:
            yield Finding(
                Cause.NORMALISATION if ratio > 0 else Cause.OTHER,
                Strength.RELATION,
                evidence,
                remedy,
            )


def _rounds(study: Study) -> bool:
    """Returns whether the original rounds to whole numbers, by a call or by integer arithmetic."""
    kind = np.asarray(study.difference.original).dtype.kind
    rounds = kind in "iu" or study.original_calls("round", "fix", "floor", "ceil", "idivide")
    return bool(rounds) and len(study.answers) > SEVERAL and not study.outputs[0].index


_ROWS: tuple[Pattern | Trait, ...] = (
    Pattern(
        Cause.ROUNDING_TIES,
        "Where they differ, the port has the even number next to Octave's",
        lambda a: ((a.got % 2 == 0) & (abs(a.wanted) - abs(a.got) == 1)).all(),
        when=_rounds,
    ),
    Pattern(
        Cause.DOMAIN,
        "Octave goes complex and the port does not",
        lambda a: a.wanted.imag.all() and not np.nan_to_num(a.port.imag).any(),
        when=lambda study: not any(b.array.imag.any() for b in study.answers[0].arguments),
    ),
    Pattern(
        Cause.PRECISION,
        "The port's values are all float32 numbers, close to Octave's",
        lambda a: a.relative_gap < 1e-3 and (a.port.astype(np.complex64) == a.port).all(),
        "Keep every array in float64.",
        lambda study: sum(
            a.original.dtype == float and not is_whole(a.port) for a in study.answers
        ),
    ),
    Trait(
        Cause.NAN_HANDLING,
        "holds NaN",
        lambda a: np.isnan(a.array).any(),
        "Compare what each side does with NaN: Octave's max and min skip it, and it sorts last.",
    ),
    Trait(
        Cause.NAN_HANDLING,
        "holds Inf",
        lambda a: np.isinf(a.array).any(),
        "Compare what each side does with Inf, as in Inf-Inf and 0*Inf.",
    ),
    Trait(
        Cause.BOUNDARY,
        "is empty",
        lambda a: not a.array.size,
        "Compare what each side does with an empty array.",
        of_size=True,
    ),
    Trait(
        Cause.BOUNDARY,
        "has one row",
        lambda a: a.is_matrix and len(a.array) == 1,
        "Compare what each side does with a single row. Octave's sum and max work along it.",
        of_size=True,
    ),
)
# The plain functions are those whose words or test depend on the witness.
PREDICATES = (_constant_factor, _at_a_limit, *(row.findings for row in _ROWS))
