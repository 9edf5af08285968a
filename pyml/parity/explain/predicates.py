"""Explains a difference by what holds of every failing case.

That is a pattern in the two answers, or a trait of the inputs that passing cases lack. The witness
is the smallest failing case. Each experiment is given the findings of those before it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.closeness import magnitude
from pyml.parity.explain.answers import Answers, is_whole
from pyml.parity.explain.arguments import Argument
from pyml.parity.explain.causes import Cause, Finding, Strength, beyond_chance, is_reached, share
from pyml.parity.explain.study import Study, size_of
from pyml.parity.explain.transforms import SEVERAL
from pyml.parity.inputs.calls.domain import origin_of

HINT, CONDITION, RELATION, _, REPAIR, _ = Strength
_MOST_ARGUMENTS = 8
_SMALL_GAP = 1e-5  # relative to the answer
_FEWEST_PASSING = 30  # cases, for a difference to count as rare


class Pattern(NamedTuple):
    """A relation between the two answers, such as that only the last element differs."""

    cause: Cause
    strength: Strength
    words: str
    test: Callable[[Answers], object]
    remedy: str = ""
    when: Callable[[Study], object] = bool  # whether it is worth testing
    unless: Strength | None = None  # it is not tested once an earlier finding is this strong

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if the pattern holds in nearly all failing cases."""
        if self.unless and is_reached(self.unless, earlier):
            return
        if study.answers and self.when(study) and (cases := study.holds(self.test)):
            yield Finding(self.cause, self.strength, f"{self.words}, in {cases}.", self.remedy)


class Trait(NamedTuple):
    """A property of an input, such as that it holds NaN."""

    cause: Cause
    strength: Strength
    words: str
    test: Callable[[Argument], object]
    remedy: str = ""
    when: Callable[[Study], object] = bool  # whether it is worth testing
    unless: Strength | None = None  # it is not tested once an earlier finding is this strong
    of_size: bool = False  # it is a trait of the size, and not of the values
    among: Callable[[Argument], object] = bool  # the arguments of which it can be said at all

    def findings(self, study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
        """Yields the cause if every failing case has the trait, and enough passing ones lack it.

        The trait is looked for in each argument alone, and then in any argument that holds data.
        """
        if self.unless and is_reached(self.unless, earlier):
            return
        of_witness = study.arguments(study.witness) if study.failing and self.when(study) else []
        groups = {a.name: {a.name} for a in of_witness[:_MOST_ARGUMENTS] if self.test(a)}
        if groups and not self.of_size:
            groups["an input"] = {a.name for a in of_witness if a.is_data}
        # Larger arrays hold more of everything, so only those as large as the witness count.
        # Variations of one real call count as one case.
        unrelated = map(study.arguments, {origin_of(t.case): t for t in study.passing}.values())
        fitting = [own for own in unrelated if self.of_size or _is_as_large(own, of_witness)]
        for label, names in groups.items():
            passing = [
                own for own in fitting if any(a.name in names and self.among(a) for a in own)
            ]
            if all(self._is_shown_by(study.arguments(trial), names) for trial in study.failing):
                without = sum(not self._is_shown_by(arguments, names) for arguments in passing)
                count = len(study.failing)
                origins = {origin_of(trial.case) for trial in study.failing}
                # The witness was shrunk, so it is no evidence of what failing cases are like.
                if beyond_chance(len(origins) - 1, len(passing), without):
                    evidence = f"In {share(count, count)} {label} {self.words}; "
                    evidence += f"{without} cases where that is not so agree."
                    yield Finding(self.cause, self.strength, evidence, self.remedy)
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
            Cause.INTEGER_SATURATION, RELATION, words, lambda a: np.isin(a.wanted, limits).all()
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
            yield Finding(Cause.PRECISION, RELATION, evidence)
        else:
            yield Finding(
                Cause.NORMALISATION if ratio > 0 else Cause.OTHER, RELATION, evidence, remedy
            )


def _tiny_gaps(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if the typical gap is small, as a short constant would make it."""
    gaps = sorted(a.relative_gap for a in study.answers)
    if gaps and not is_reached(REPAIR, earlier) and (typical := gaps[len(gaps) // 2]) < _SMALL_GAP:
        evidence = f"The gap is typically {typical:.0e} of the answer: small, but not rounding."
        remedy = "Look for a short constant, an added guard term, or another stopping rule."
        yield Finding(Cause.PRECISION, CONDITION, evidence, remedy)


def _past_a_size(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a finding if only arrays of some size or more fail.

    It is stronger if the original has that size as a literal, as in `x(1:min(end, 10))`.
    """
    for name, *_ in study.arguments(study.witness)[:_MOST_ARGUMENTS] if study.failing else ():
        least = min(
            a.array.size for t in study.failing for a in study.arguments(t) if a.name == name
        )
        is_named = {least - 1, least} & set(study.original.numbers)
        yield from Trait(
            *((Cause.RANGE_END, CONDITION) if is_named else (Cause.OTHER, HINT)),
            f"has {least} elements or more",
            lambda a: a.name == name and a.array.size >= least > 4,  # noqa: B023
            "Look for what grows with this size: an overflow, or a fixed limit.",
            _fails_at_several_sizes,
            unless=REPAIR,
            of_size=True,
        ).findings(study, earlier)


def _only_now_and_then(study: Study, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Yields a hint if the difference is large but rare, and nothing else explains it.

    A wrong formula fails nearly everywhere, so a rare difference lies in a special case.
    """
    failing, passing, difference = len(study.failing), len(study.passing), study.difference
    gross = difference.gap is None or difference.gap > 1e-4 * abs(difference.original)
    is_open = all(found.strength == HINT for found in earlier)
    if gross and is_open and failing and passing >= max(_FEWEST_PASSING, 3 * failing):
        evidence = f"{passing} of {passing + failing} cases agree, so only a special case differs."
        remedy = "Step through the witness: look at starting values, last elements and empty parts."
        yield Finding(Cause.BOUNDARY, HINT, evidence, remedy)


def cancels(a: Answers) -> bool:
    """Returns whether the gap is the size of a rounding error in the square of the largest input.

    Cancellation leaves such a gap, as in a variance computed as mean(x.^2) - mean(x)^2.
    """
    largest = magnitude(a.original, *(b.array for b in a.arguments if b.array.dtype.kind == "f"))
    gap = abs(a.wanted - a.got)
    least = np.minimum(gap, abs(a.wanted**2 - a.got**2))  # the answer may be a root
    is_lost = (gap > 1e-13 * abs(a.wanted)).any()  # more than the answer's own last digits
    return bool(is_lost and least.max() < 1e-14 * largest**2 and gap.max() < 1e-7 * largest)


def _one_short(a: Answers) -> bool:
    """Returns whether each wrong element is a whole number up to 1 short of Octave's."""
    is_short = (a.got < a.wanted).all() or (abs(a.got) < abs(a.wanted)).all()
    return is_whole(a.port) and bool(is_short and (abs(a.wanted - a.got) <= 1).all())


def _at_the_end(a: Answers) -> bool:
    """Returns whether all the wrong elements lie in the last place along some dimension."""
    axes = [axis for axis, extent in enumerate(a.wrong.shape) if extent > 1] or [0]
    return any(a.wrong.take(-1, axis).sum() == a.wrong.sum() for axis in axes)


def _is_row(a: Argument) -> bool:
    """Returns whether an argument is declared as a matrix, but has only one row."""
    return a.is_matrix and len(a.array) == 1


def _rounds(study: Study) -> bool:
    """Returns whether the original rounds to whole numbers, by a call or by integer arithmetic."""
    kind = np.asarray(study.difference.original).dtype.kind
    rounds = kind in "iu" or study.original_calls("round", "fix", "floor", "ceil", "idivide")
    return bool(rounds) and len(study.answers) > SEVERAL and not study.outputs[0].index


def _calls(*names: str) -> Callable[[Study], object]:
    """Returns a test of whether the original calls any of these functions."""
    return lambda study: study.original_calls(*names)


def _fails_at_several_sizes(study: Study) -> bool:
    """Returns whether a trait of size can be trusted: cases of one size may share anything else."""
    return len(set(map(size_of, study.failing))) >= SEVERAL


def _length_parity(cause: Cause, odd: int) -> Trait:
    """Returns the trait that an array has an odd length, or an even one."""
    return Trait(
        cause,
        CONDITION,
        f"has an {('even', 'odd')[odd]} length",
        lambda a: a.form.layout != "scalar" and max(a.array.shape) % 2 == odd,
        "Compare where each side puts the middle: floor(n/2) or ceil(n/2).",
        _fails_at_several_sizes,
        unless=REPAIR,
        of_size=True,
        among=lambda a: a.array.size > 1,
    )


_ROWS: tuple[Pattern | Trait, ...] = (
    Pattern(
        Cause.ROUNDING_TIES,
        RELATION,
        "Where they differ, the port has the even number next to Octave's",
        lambda a: ((a.got % 2 == 0) & (abs(a.wanted) - abs(a.got) == 1)).all(),
        when=_rounds,
    ),
    Pattern(
        Cause.INTEGER_TRUNCATION,
        CONDITION,
        "Where they differ, the port has the whole number just short of Octave's",
        _one_short,
        "Compare how each side rounds: Octave converts to an integer by rounding to nearest.",
        when=lambda study: (
            _rounds(study) or sum(not is_whole(a.original) for a in study.answers) > SEVERAL
        ),
    ),
    Pattern(
        Cause.DOMAIN,
        RELATION,
        "Octave goes complex and the port does not",
        lambda a: a.wanted.imag.all() and not np.nan_to_num(a.port.imag).any(),
        when=lambda study: not any(b.array.imag.any() for b in study.answers[0].arguments),
    ),
    Pattern(
        Cause.NAN_HANDLING,
        CONDITION,
        "Wherever they differ, one side has NaN and the other a number",
        lambda a: a.original.dtype.kind != "c" and np.isnan(a.wanted + a.got).all(),
        "Look for 0/0, Inf-Inf, or a NaN that only one side skips or replaces.",
    ),
    Pattern(
        Cause.RANGE_END,
        CONDITION,
        "Only the last element, row or column differs",
        _at_the_end,
        "Compare how each side treats the last one: Octave's a:b includes b.",
        # The chance that one wrong element falls there in every case.
        when=lambda study: np.prod([1 / max(a.wrong.shape) for a in study.answers]) < 1e-4,
    ),
    Pattern(
        Cause.PRECISION,
        RELATION,
        "The port's values are all float32 numbers, close to Octave's",
        lambda a: a.relative_gap < 1e-3 and (a.port.astype(np.complex64) == a.port).all(),
        "Keep every array in float64.",
        lambda study: sum(
            a.original.dtype == float and not is_whole(a.port) for a in study.answers
        ),
    ),
    Pattern(
        Cause.PRECISION,
        CONDITION,
        "The gap is what rounding the squares of the inputs would leave",
        cancels,
        "Keep the original's formula: an equivalent one may cancel and lose digits.",
        unless=REPAIR,
    ),
    Trait(
        Cause.NAN_HANDLING,
        RELATION,
        "holds NaN",
        lambda a: np.isnan(a.array).any(),
        "Compare what each side does with NaN: Octave's max and min skip it, and it sorts last.",
    ),
    Trait(
        Cause.NAN_HANDLING,
        CONDITION,
        "holds Inf",
        lambda a: np.isinf(a.array).any(),
        "Compare what each side does with Inf, as in Inf-Inf and 0*Inf.",
    ),
    Trait(
        Cause.SIGN_OF_REMAINDER,
        CONDITION,
        "holds a negative number",
        lambda a: (a.array.real < 0).any(),
        when=_calls("rem", "mod"),
        unless=RELATION,
    ),
    Trait(Cause.BOUNDARY, CONDITION, "holds a zero", lambda a: a.is_data and not a.array.all()),
    Trait(
        Cause.TIE_ORDER,
        CONDITION,
        "holds equal values",
        lambda a: a.is_data and len(np.unique(a.array)) < a.array.size,
        "Compare which of two equal values each side takes: Octave keeps the first.",
        when=_calls("sort", "sortrows", "max", "min"),
        unless=RELATION,
    ),
    Trait(
        Cause.INTEGER_SATURATION,
        CONDITION,
        "nears the limit of its class",
        lambda a: (
            a.array.dtype.kind in "iu" and magnitude(4.0 * a.array) > np.iinfo(a.array.dtype).max
        ),
        unless=RELATION,
    ),
    Trait(
        Cause.BOUNDARY,
        RELATION,
        "is empty",
        lambda a: not a.array.size,
        "Compare what each side does with an empty array.",
        of_size=True,
    ),
    Trait(
        Cause.BOUNDARY,
        RELATION,
        "has one row",
        _is_row,
        "Given a single row, Octave's sum, mean, max and the like work along it.",
        of_size=True,
    ),
    Trait(Cause.AXIS, CONDITION, "has one row", _is_row, of_size=True),
    Trait(
        Cause.BOUNDARY,
        CONDITION,
        "has a dimension of 1",
        lambda a: 1 in a.array.shape if a.is_matrix else a.array.size == 1,
        "Compare what each side does with a dimension of 1.",
        of_size=True,
    ),
    *(
        _length_parity(cause, odd)
        for cause in (Cause.RANGE_END, Cause.DEFAULT_DIFFERS)
        for odd in (0, 1)
    ),
)
# The plain functions are those whose words or test depend on the witness.
PREDICATES = (
    *(_constant_factor, _at_a_limit),
    *(row.findings for row in _ROWS),
    *(_tiny_gaps, _past_a_size, _only_now_and_then),
)
