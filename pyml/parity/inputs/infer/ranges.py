"""The ranges of real numbers: as wide as the original answers with finite, real values.

Such an answer is sound. A plan is a spec in the making, with one guess for each argument or field.
A trial is a range of values at which one of them is probed.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pyml.parity.inputs.infer.clues import Clue, Clues
from pyml.parity.inputs.infer.plan import SAFE_RANGE, Extent, Guess, InputPlan
from pyml.parity.inputs.infer.probe import Health, Prober, sample
from pyml.parity.inputs.infer.tags import Tag, spec_words

_INF = float("inf")
# Each trial's values, and how far the range reaches once the original has passed it.
_REACHES = {(1.5, 9.0): 10.0, (10.0, 30.0): 30.0, (30.0, 100.0): 100.0, (1e3, 1e6): _INF}
_NEGATIVE, _SIGNED, _ZERO = (-0.9, -0.1), (-0.9, 0.9), (0.0, 0.0)
_CASES_PER_PLAN = 32
_ENOUGH_SHARE = 0.7  # of a spec's cases that should get a sound answer
_GAIN_FOR_A_GUARD, _GAIN_FOR_NARROWING = 0.1, 0.2  # in that share, below which a change is not kept
_LEAST_POSITIVE = 0.01  # where a range starts that must leave out zero
_LEAST_LENGTH = 0.1  # and where it starts for a step or a width, which sizes an array
_LARGEST_SETTING, _LARGEST_UNSIGNED = 10, 100  # for a scalar and an array that are never negative
# Ever narrower limits for all reals together, and whether they may still be negative.
_NARROWINGS = ((10, True), (3, True), (1, True), (10, False), (1, False))


def bound_reals(plan: InputPlan, clues: Clues, prober: Prober) -> InputPlan:
    """Returns the plan with a range for each real, and the conditions that they must meet.

    Each real is tried in turn, with the others held where nearly any function is defined.
    """
    reals = [guess for guess in plan.guesses if _is_real(guess) and "spd" not in guess.words]
    probed = plan
    ordered = _ordering(plan, clues, prober)
    # Where one had to be placed for the original to answer at all, they depend on each other.
    for guess in reals if any(_has_probed_range(g, clues.of[g.name]) for g in reals) else ():
        if guess.layout == "scalar" and not guess.bounds:
            plan = plan.changed(guess, bounds=SAFE_RANGE)
    reals = [g for g in plan.guesses if g in reals and not g.bounds]
    if any(Tag.INVERTED in clues.of[guess.name].tags for guess in reals):
        clues.tag((guess.name for guess in reals), Tag.BESIDE_SOLVER)
    trials = [(guess, ends) for guess in reals for ends in _trials(guess, clues.of[guess.name])]
    usual, *scores = prober.soundness([plan, *(plan.changed(g, bounds=e) for g, e in trials)])
    passed = {(g.name, ends) for (g, ends), n in zip(trials, scores, strict=True) if n >= usual}
    for guess in reals:
        own = {ends for name, ends in passed if name == guess.name}
        if _NEGATIVE in own and _is_scale(guess, clues.of[guess.name]):
            clues.tag([guess.name], Tag.KEPT_POSITIVE)
            own.remove(_NEGATIVE)
        new = _with_range(guess, clues.of[guess.name], own)
        plan = plan.changed(_with_extra_words(new, clues.of[guess.name]))
    free = [guess for guess in plan.guesses if not plan.holder(guess)]
    # An array that makes a divisor, as in x / norm(x), must not be all zeros.
    arrays = [g for g in free if g.extents and g.layout != "scalar" and _is_real(g)]
    divisors = [guess for guess in arrays if Tag.SOLE_DIVISOR in clues.of[guess.name].tags]
    at_zero = prober.ask([probed.changed(g, bounds=_ZERO, words=frozenset()) for g in divisors])
    totals = [
        f"any({guess.name}(:))"
        for guess, answer in zip(divisors, at_zero, strict=True)
        if answer.health is Health.VOID
        and not (guess.bounds and guess.bounds[0] == _LEAST_POSITIVE)
    ]
    return replace(plan, conditions=(*_conditioning(free, clues), *ordered, *totals))


def _has_probed_range(guess: Guess, clue: Clue) -> bool:
    """Returns whether a guess got its range from the search for shapes, and from no clue."""
    return bool(guess.bounds) and not (clue.default or clue.bounds or Tag.TOLERANCE in clue.tags)


def _is_scale(guess: Guess, clue: Clue) -> bool:
    """Returns whether a scalar only multiplies, or could make a divisor vanish.

    Such a setting, as the rate in `1 / (1 + rate)`, is seldom meant to be negative.
    """
    only_scales = Tag.FACTOR in clue.tags and not clue.tags & {
        Tag.TERM,
        Tag.FIRST,
        Tag.UPPER_LIMIT,
        Tag.LOWER_LIMIT,
    }
    return guess.layout == "scalar" and (
        only_scales
        or bool(clue.tags & {Tag.POWER_BASE, Tag.INVERTED, Tag.IN_DIVISOR} and not clue.thresholds)
    )


def _is_real(guess: Guess) -> bool:
    """Returns whether a guess holds fractions: it is a real, and of no integer class."""
    return guess.kind == "real" and not any("int" in word for word in guess.words)


def _trials(guess: Guess, clue: Clue) -> list[tuple[float, float]]:
    """Returns the ranges to probe a real at. None could ask for a vast array or an endless loop."""
    tags, scalar = clue.tags, guess.layout == "scalar"
    reaches = list(_REACHES)
    if clue.has(Tag.SETS_A_SIZE, Tag.IN_WHILE_TEST, Tag.BESIDE_SOLVER):
        reaches = reaches[:1]
    elif clue.has(Tag.STEEP):  # as in exp(x), or x ^ y
        reaches = reaches[: 1 if scalar else 2]
    # One that is only tested against fractions, as in x < 0.05, is a fraction itself.
    fractional = 0.01 <= max(clue.thresholds, default=0) < 1
    if fractional or (Tag.PROPORTION in tags and Tag.POSITIVE not in tags):
        reaches = []
    if scalar and tags & {Tag.SETS_A_SIZE, Tag.IN_WHILE_TEST}:
        return reaches
    zero = [_ZERO] if scalar and Tag.POSITIVE not in tags else []
    unsigned = tags & {Tag.NONNEGATIVE, Tag.PROPORTION} or (scalar and Tag.POSITIVE in tags)
    return [*reaches, *zero, *([] if unsigned else [_NEGATIVE, _SIGNED])]


def _with_range(guess: Guess, clue: Clue, passed: set[tuple[float, float]]) -> Guess:
    """Returns a guess with the range that covers the trials that it `passed`."""
    tags, scalar = clue.tags, guess.layout == "scalar"
    high = max((_REACHES[e] for e in itertools.takewhile(passed.__contains__, _REACHES)), default=1)
    signed = passed >= {_NEGATIVE, _SIGNED} and Tag.POSITIVE not in tags
    with_zero = _ZERO in passed if scalar else not tags & {Tag.NONZERO, Tag.POSITIVE}
    if not signed:
        high = min(high, _LARGEST_SETTING if scalar else _LARGEST_UNSIGNED)
        with_zero &= (
            scalar
            or bool(tags & {Tag.NONNEGATIVE, Tag.PROPORTION})
            or Tag.UNDER_LOG_OR_ROOT not in tags
        )
        with_zero &= scalar or Tag.IN_DIVISOR not in tags or bool(clue.thresholds or clue.compared)
    if Tag.INVERTED in tags:
        high, with_zero = min(high, _LARGEST_SETTING), with_zero and not scalar
    least = _LEAST_LENGTH if Tag.SETS_A_SIZE in tags else _LEAST_POSITIVE
    low = -high if signed else 0 if with_zero else least
    guess = guess.with_words("nonzero") if low < 0 and not with_zero else guess
    return replace(guess, bounds=None if high == _INF else (low, high))


def _with_extra_words(guess: Guess, clue: Clue) -> Guess:
    """Returns a guess with `unique` where ties would degenerate, or else any `nan` and `inf`."""
    if "sorted" in guess.words or (Tag.INVERTED in clue.tags and len(guess.extents) == 1):
        guess = guess.with_words("unique") if "complex" not in guess.words else guess
    elif guess.layout != "scalar":
        guess = guess.with_words(*spec_words(clue.tags & {Tag.NAN, Tag.INF}))
    return replace(guess, words=guess.words - {"nonzero"}) if "sparse" in guess.words else guess


def _conditioning(guesses: list[Guess], clues: Clues) -> list[str]:
    """Returns a condition that keeps each inverted matrix far from singular.

    Octave warns of a singular matrix and carries on, where NumPy raises.
    """
    return [
        f"cond({guess.name}) < 1e3"
        for guess in guesses
        if Tag.INVERTED in clues.of[guess.name].tags
        and guess.layout == "matrix"
        and not guess.words & {"spd", "sparse", "nan", "inf"}
        and _is_real(guess)
    ]


def _ordering(plan: InputPlan, clues: Clues, prober: Prober) -> list[str]:
    """Returns `a < b` for each two neighbouring scalars that must be in order.

    They must if they bound something from both sides, as in `min(max(x, a), b)`, or if the original
    answers worse when they are swapped.
    """
    free = [g for g in plan.guesses if not (plan.holder(g) or g.bounds or g.name in plan.passing)]
    pairs = list(itertools.pairwise(g for g in free if g.layout == "scalar" and _is_real(g)))
    low, high = {"bounds": (0.3, 0.31)}, {"bounds": (0.6, 0.61)}
    trials = [
        plan.changed(a, **first).changed(b, **second)
        for a, b in pairs
        for first, second in ((low, high), (high, low))
    ]
    health = [answer.health for answer in prober.ask(trials)]
    return [
        f"{a.name} < {b.name}"
        for (a, b), kept, swapped in zip(pairs, health[::2], health[1::2], strict=True)
        if swapped < kept or {*map(_limit_side, (clues.of[a.name], clues.of[b.name]))} == {-1, 1}
    ]


def _limit_side(clue: Clue) -> int:
    """Returns 1 for an upper limit, -1 for a lower, and 0 for what is neither or both."""
    return (Tag.UPPER_LIMIT in clue.tags) - (Tag.LOWER_LIMIT in clue.tags)


def narrow_until_sound(
    plan: InputPlan, guards: Sequence[str], prober: Prober
) -> tuple[InputPlan, float]:
    """Returns a plan whose cases mostly get a sound answer, and the share that is accepted.

    `guards` are the original's own checks, which are tried first as `where` lines. Then all reals
    are narrowed together, and then sizes are fixed. A change that does not help is not kept.
    """
    stalls = prober.stalls
    best, (soundest, accepted) = plan, _sound_and_accepted_shares(plan, prober)
    for guard in guards if accepted < _ENOUGH_SHARE else ():
        guarded = replace(plan, conditions=(*plan.conditions, guard))
        sound, taken = _sound_and_accepted_shares(guarded, prober)
        if taken > accepted + _GAIN_FOR_A_GUARD:
            plan, best, soundest, accepted = guarded, guarded, sound, taken
    for change in (
        *(_reals_within(*reach) for reach in _NARROWINGS),
        _alike_items,
        _at_probed_sizes,
    ):
        if soundest >= _ENOUGH_SHARE:
            break
        if prober.stalls > stalls and change is not _at_probed_sizes:  # sizes are what take time
            continue
        narrower = change(best if change in (_alike_items, _at_probed_sizes) else plan)
        sound, taken = (
            _sound_and_accepted_shares(narrower, prober) if narrower not in (plan, best) else (0, 0)
        )
        gain = _GAIN_FOR_NARROWING
        if sound > soundest + gain or (taken > accepted + gain and sound >= soundest):
            best, soundest, accepted = narrower, sound, taken
    return best, accepted


def _reals_within(reach: float, signed: bool) -> Callable[[InputPlan], InputPlan]:
    """Returns a function that narrows every real of a plan to at most `reach` in magnitude."""
    return lambda plan: replace(
        plan, guesses=tuple(_within(g, reach, signed) for g in plan.guesses)
    )


def _alike_items(plan: InputPlan) -> InputPlan:
    """Returns the plan with fixed sizes for the items of cells, so that they are all alike."""
    held = {size for g in plan.guesses if plan.holder(g) for e in g.extents for size, _ in e.terms}
    return _with_fixed(plan, held)


def _at_probed_sizes(plan: InputPlan) -> InputPlan:
    """Returns the plan with every size fixed as it was probed, for an original that takes few."""
    return _with_fixed(plan, set(plan.sizes))


def _with_fixed(plan: InputPlan, sizes: set[int]) -> InputPlan:
    """Returns the plan with each of these sizes replaced by the number at which it was probed."""

    def fixed(end: Any) -> Any:
        is_fixed = isinstance(end, Extent) and any(size in sizes for size, _ in end.terms)
        return Extent(end.at(plan.sizes)) if is_fixed else end

    guesses = (
        replace(
            g, extents=tuple(map(fixed, g.extents)), bounds=g.bounds and (*map(fixed, g.bounds),)
        )
        for g in plan.guesses
    )
    return replace(plan, guesses=tuple(guesses), least={s: fixed(e) for s, e in plan.least.items()})


def _within(guess: Guess, reach: float, signed: bool) -> Guess:
    """Returns a real with its range cut to `reach`, and to positive values unless `signed`."""
    low, high = guess.bounds or (-_INF, _INF)
    if isinstance(low, Extent) or isinstance(high, Extent):
        return guess
    if not _is_real(guess) or "spd" in guess.words:
        return guess
    ends = max(low, -reach if signed else _LEAST_POSITIVE), min(high, reach)
    return replace(guess, bounds=ends) if ends[0] < ends[1] else guess


def _sound_and_accepted_shares(plan: InputPlan, prober: Prober) -> tuple[float, float]:
    """Returns the shares of a plan's own cases that get a sound answer, and that get any."""
    cases = sample(plan.spec, _CASES_PER_PLAN, prober.original)
    with prober.sweep():
        health = [answer.health for answer in prober.answers(cases)] or [Health.REFUSED]
    return health.count(Health.SOUND) / len(health), sum(map(bool, health)) / len(health)
