"""Which layouts the original accepts, and which of their extents must be equal.

A plan is a spec in the making, with one guess for each slot, which is an argument or a field. An
extent is the length of one axis. A plan's cost measures how far it goes against the clues.

Candidates are first probed with every extent alike. The extents of the likeliest are then
stretched, which is made longer, in every combination: two that can be stretched apart are different
sizes. A dependent vector is one whose length follows from the other sizes, such as bin edges or
unrolled weights.
"""

import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyml.parity.core.values import fingerprint, flatten
from pyml.parity.inputs.infer.candidates import AXES, CostedGuesses, PlanCandidate
from pyml.parity.inputs.infer.plan import Extent, Guess, InputPlan
from pyml.parity.inputs.infer.probe import Health, ProbeAnswer, Prober

USUAL_SIZE = 5
_OTHER_SIZES = (3, 2, 4, 6, 12, 32)
_LARGE_SIZES = (80, 300, 1200)
_OTHER_RANGES = {
    "real": ((2, 9), (20, 90), (2000, 9000), (-0.9, -0.1), (0.001, 0.009)),
    "integer": ((1, 1), (3, 3), (4, 4), (8, 8), (32, 32)),
}
_MOST_CLIMBS = 10
_MOST_STEPS_PER_CLIMB = 120
_FIRST_ROUND = 12  # candidates that are probed before any other
_FINALISTS = 4  # accepted plans of a round whose extents are stretched
_MOST_STRETCHES = 600
_MOST_DEPENDENT_STRETCHES = 32  # fewer, as each is tried at every length of the dependent vector
_LONGEST_DEPENDENT = 72
_DEPENDENT = -1  # the size of a vector whose length follows from the other sizes

# A port that raises may be the wrong guess or the wrong port. It outweighs custom and a single
# weak clue, but not what the original's own code shows.
_PORT_RAISES = 3.0
_VOID_ANSWER = 1.5  # the cost of an answer that is empty, NaN or Inf
_BROADCAST = 2.0  # and of one for which Octave expands an operand


class _AnsweredPlan(NamedTuple):
    """A plan whose probe the original answered."""

    cost: float
    plan: InputPlan
    answer: ProbeAnswer
    raises: bool  # whether the port does


class Shapes(NamedTuple):
    plan: InputPlan
    notes: list[str]
    port_answers: bool


def find_shapes(
    ranked: Sequence[PlanCandidate],
    by_slot: Mapping[str, CostedGuesses],
    prober: Prober,
    barred: Sequence[Shapes] = (),
) -> Shapes | None:
    """Returns the cheapest plan that the original accepts and that is not barred, if any."""
    # `least` is the cost of the plan chosen so far, and `floor` the least that a round can cost.
    chosen, least, port_answers = None, float("inf"), False
    seen = {_identity(shapes.plan) for shapes in barred}
    raising: list[_AnsweredPlan] = []
    for floor, costed in (*_rounds(ranked), (float("inf"), _climbed(ranked, by_slot, prober))):
        if chosen and floor >= least:
            continue
        trying = [(cost, plan) for cost, plan in costed if cost < least]
        accepted = []
        for (cost, plan), answer in zip(trying, prober.ask([p for _, p in trying]), strict=True):
            if answer.health and _identity(plan) not in seen:
                seen.add(_identity(plan))
                cost += _VOID_ANSWER * (answer.health is Health.VOID)
                raises = bool(prober.port_error(answer))
                accepted.append(_AnsweredPlan(cost + _PORT_RAISES * raises, plan, answer, raises))
        raising += [found for found in accepted if found.raises]
        for found in _without_broadcasts(accepted, prober)[:_FINALISTS]:
            if found.cost < least:
                plan = _separated(found.plan, prober)
                (answer,) = prober.ask([plan])
                plan = plan if answer.health else _as_probed(found.plan)
                raises = not answer.health or bool(prober.port_error(answer))
                if (cost := found.cost + _PORT_RAISES * (raises > found.raises)) < least:
                    chosen, least, port_answers = plan, cost, not raises
        if not chosen:
            prober.check_for_obstacle()
    if chosen is None:
        return None
    likelier = [found for found in raising if found.cost - _PORT_RAISES < least < found.cost]
    return Shapes(
        chosen, list(_notes_on_lost_dimensions(chosen, likelier, prober))[:1], port_answers
    )


def _notes_on_lost_dimensions(
    chosen: InputPlan, likelier: Sequence[_AnsweredPlan], prober: Prober
) -> Iterator[str]:
    """Yields a note wherever a slot has fewer dimensions only because the port raises on more."""
    for found in likelier:
        pairs = zip(found.plan.guesses, chosen.guesses, strict=True)
        gains = {wide.name: AXES[wide.layout] - AXES[own.layout] for wide, own in pairs}
        if min(gains.values()) >= 0 < max(gains.values()):
            names = " and ".join(name for name, gain in gains.items() if gain)
            yield (
                f"The original also takes more dimensions for {names}. Those were left out, "
                f"as the port raises {prober.port_error(found.answer)}"
            )


def _as_probed(plan: InputPlan) -> InputPlan:
    """Returns the plan with each extent fixed at the number at which it was probed."""
    return replace(_rewritten(plan, lambda extent: Extent(extent.at(plan.sizes))), sizes={})


def _climbed(
    ranked: Sequence[PlanCandidate], by_slot: Mapping[str, CostedGuesses], prober: Prober
) -> Iterator[tuple[float, InputPlan]]:
    """Yields accepted plans with costs, found by changing one thing at a time in refused ones.

    Each climb goes on from the plan whose error arose furthest into the original.
    """
    seen: set[Hashable] = set()
    waiting: list[tuple[list[tuple[int, int]], InputPlan, str]] = []
    plans = [InputPlan(c.guesses, {0: USUAL_SIZE}) for c in ranked[:_FIRST_ROUND]]
    for _ in range(_MOST_CLIMBS):
        answers = prober.ask(plans)
        if taken := [plan for plan, answer in zip(plans, answers, strict=True) if answer.health]:
            yield from ((place / len(taken), plan) for place, plan in enumerate(taken))
            return
        for plan, answer in zip(plans, answers, strict=True):
            reached = [(frame.line, frame.column) for frame in reversed(answer.outcome.stack)]
            if (key := (*reached, re.sub(r"[-\d.]", "", answer.outcome.error))) not in seen:
                seen.add(key)
                waiting.append((reached, plan, answer.outcome.error))
        if not waiting:
            return
        furthest = max(range(len(waiting)), key=lambda place: waiting[place][0])
        _, plan, error = waiting.pop(furthest)
        plans = list(itertools.islice(_steps(plan, error, by_slot), _MOST_STEPS_PER_CLIMB))


def _steps(
    plan: InputPlan, error: str, by_slot: Mapping[str, CostedGuesses]
) -> Iterator[InputPlan]:
    """Yields the plans that differ from a refused one in a choice, the size, a range or a guess.

    A number in the error, as in "needs 7 elements", is tried as a size first.
    """
    for guess in plan.guesses:
        for turn in range(1, len(guess.choices)):
            yield plan.changed(guess, choices=guess.choices[turn:] + guess.choices[:turn])
    spoken = [int(n) for n in re.findall(r"(?<![\d.])\d{1,3}(?![\d.])", error) if int(n) > 1]
    sizes = dict.fromkeys([*spoken, *_OTHER_SIZES, *_LARGE_SIZES])
    is_flat = all(len(guess.extents) < 2 for guess in plan.guesses)
    yield from (plan.resized({0: n}) for n in sizes if is_flat or n <= _LARGE_SIZES[0])
    for guess in plan.guesses:
        for bounds in _OTHER_RANGES.get(guess.kind, ()):
            yield plan.changed(guess, bounds=bounds)
    ordered = (sorted(by_slot[g.name], key=lambda costed: costed[0]) for g in plan.guesses)
    for alike in itertools.zip_longest(*ordered):
        yield from (plan.changed(costed[1]) for costed in alike if costed)


def _identity(plan: InputPlan, oriented: bool = True) -> Hashable:
    """Returns a key that is equal for plans that differ only in sizes and ranges.

    Unless it is `oriented`, rows and columns are alike too.
    """
    return tuple(
        (
            guess.layout if oriented else guess.layout.replace("row", "column"),
            guess.kind,
            guess.words,
            guess.kind == "handle" and frozenset(guess.choices),
            Extent.of(_DEPENDENT) in guess.extents,
        )
        for guess in plan.guesses
    )


def _rounds(
    ranked: Sequence[PlanCandidate],
) -> Iterator[tuple[float, Iterator[tuple[float, InputPlan]]]]:
    """Yields rounds of plans to probe, each with the least cost that any of its plans has."""
    first, cheapest = ranked[:_FIRST_ROUND], ranked[0].cost
    yield cheapest, ((c.cost, InputPlan(c.guesses, {0: USUAL_SIZE})) for c in first)
    if rest := ranked[_FIRST_ROUND:]:
        yield rest[0].cost, ((c.cost, InputPlan(c.guesses, {0: USUAL_SIZE})) for c in rest)
    yield cheapest + 1, ((c.cost + 1, plan) for c in first for plan in _with_counts(c.guesses))
    others = itertools.product(ranked[: 3 * _FIRST_ROUND], _OTHER_SIZES)
    yield cheapest + 0.1, ((c.cost + 0.1, InputPlan(c.guesses, {0: size})) for c, size in others)
    yield (
        cheapest + 1,
        ((c.cost + 1, plan) for c in ranked[:4] for plan in _with_dependent_length(c.guesses)),
    )


def _with_counts(guesses: tuple[Guess, ...]) -> Iterator[InputPlan]:
    """Yields plans in which a count is 3, or 1, or the arrays' size as in f(x, numel(x))."""
    plan = InputPlan(guesses, {0: USUAL_SIZE})
    counts = [guess for guess in guesses if guess.kind == "integer" and guess.layout == "scalar"]
    for count in counts:
        yield plan.changed(count, bounds=(3, 3))
        yield plan.changed(count, bounds=(1, 1))
        yield plan.changed(count, extents=(Extent.of(0),))
    if len(counts) > 1:
        tied = (replace(g, extents=(Extent.of(0),)) if g in counts else g for g in guesses)
        yield replace(plan, guesses=tuple(tied))


def _with_dependent_length(guesses: tuple[Guess, ...]) -> Iterator[InputPlan]:
    """Yields plans in which one vector at a time is the dependent one, at every length."""
    for guess in guesses:
        if guess.layout in ("row", "column") and sum(bool(g.extents) for g in guesses) > 1:
            plan = InputPlan(guesses, {0: 3}).changed(guess, extents=(Extent.of(_DEPENDENT),))
            yield from _at_each_length(plan)


def _at_each_length(plan: InputPlan) -> list[InputPlan]:
    """Returns the plan at each length that its dependent vector may have."""
    return [plan.resized({_DEPENDENT: length}) for length in range(2, _LONGEST_DEPENDENT)]


def _without_broadcasts(accepted: list[_AnsweredPlan], prober: Prober) -> list[_AnsweredPlan]:
    """Returns the cheapest plans in order, with a cost added where Octave expands more.

    Only plans that differ just in rows and columns are compared. The port gets a 1-D array either
    way, so only Octave can tell these apart.
    """
    accepted = sorted(accepted, key=lambda found: found.cost)[: 2 * _FIRST_ROUND]
    kinds = [_identity(found.plan, oriented=False) for found in accepted]
    if len(set(kinds)) == len(kinds):
        return accepted
    counts = prober.broadcasts([found.answer for found in accepted])
    fewest = {
        kind: min(n for n, k in zip(counts, kinds, strict=True) if k == kind) for kind in kinds
    }
    weighed = [
        found._replace(cost=found.cost + _BROADCAST * (count > fewest[kind]))
        for found, count, kind in zip(accepted, counts, kinds, strict=True)
    ]
    return sorted(weighed, key=lambda found: found.cost)


def _separated(alike: InputPlan, prober: Prober) -> InputPlan:
    """Returns the plan with a size of its own for each group of extents that must be equal.

    `alike` has one size for all. The new sizes are probed at different values, so that a square
    matrix hides no mixed-up axis.
    """
    base, numbers = alike.sizes[0], itertools.count(1)
    plan = _rewritten(alike, lambda e: Extent.of(next(numbers)) if e == Extent.of(0) else e)
    owners = {e.terms[0][0]: g for g in plan.guesses for e in g.extents if e.terms}
    free = [axis for axis in owners if axis != _DEPENDENT]
    plan = plan.resized(dict.fromkeys(free, base))
    extents = dict.fromkeys(free, Extent(base))
    sizes: dict[int, int] = {}
    least: dict[int, Extent] = {}
    lengths: dict[int, int] = {}
    # An extent that cannot grow by 1 may still be any even number, or any multiple.
    for step in dict.fromkeys((1, 2, base)):
        stretched = _stretched(plan, free, step, prober)
        groups = _groups(stretched, owners, prober, least)
        for group in groups:
            size, multiples = group[0], base // step
            extents |= dict.fromkeys(group, Extent(base - multiples * step, ((size, step),)))
            sizes[size] = multiples + (2 * len(sizes) if _DEPENDENT not in owners else 0)
            grown = stretched.get(frozenset(group))
            lengths[size] = grown[0].sizes.get(_DEPENDENT, 0) if grown else 0
        if frozenset() in stretched:
            plan = stretched[frozenset()][0]
        free = [axis for axis in free if not extents[axis].terms]
    for size, low in least.items():
        sizes[size] = max(sizes[size], low.at(sizes) + 2)
    if _DEPENDENT in owners:
        length = plan.sizes[_DEPENDENT]
        terms = tuple((size, n - length) for size, n in lengths.items() if n > length)
        extents[_DEPENDENT] = Extent(length - Extent(0, terms).at(sizes), terms)
    plan = _rewritten(plan, lambda e: extents[e.terms[0][0]] if e.terms else e)
    return replace(plan, sizes=sizes, least=least)


def _rewritten(plan: InputPlan, change: Callable[[Extent], Extent]) -> InputPlan:
    """Returns the plan with `change` applied to every extent."""
    guesses = (replace(g, extents=tuple(map(change, g.extents))) for g in plan.guesses)
    return replace(plan, guesses=tuple(guesses))


_Stretched = dict[frozenset[int], tuple[InputPlan, ProbeAnswer]]


def _tied(plan: InputPlan) -> Iterator[tuple[Extent, Extent]]:
    """Yields the pairs of extents that are meant to be equal, though Octave may let them differ.

    They share a declared name, or are those of a symmetric matrix, or of a mask and its array.
    """
    named: dict[str, Extent] = {}
    for guess in plan.guesses:
        for symbol, extent in zip(guess.symbols, guess.extents, strict=False):
            yield named.setdefault(symbol, extent), extent
        if guess.words & {"spd", "symmetric"}:
            yield guess.extents[0], guess.extents[-1]
        masked = [g for g in plan.guesses if g.layout == guess.layout and g.kind != "logical"]
        if guess.kind == "logical" and len(masked) == 1:
            yield from zip(guess.extents, masked[0].extents, strict=False)


def _stretched(plan: InputPlan, axes: Sequence[int], step: int, prober: Prober) -> _Stretched:
    """Returns each set of these axes that the original lets grow by `step`, with its probe.

    The empty set is among them, for the plan as it is.
    """
    if not axes:
        return {}
    has_dependent = _DEPENDENT in plan.sizes
    few = (frozenset(c) for n in range(len(axes) + 1) for c in itertools.combinations(axes, n))
    both = (subset for chosen in few for subset in (chosen, frozenset(axes) - chosen))
    subsets = dict.fromkeys(
        itertools.islice(both, _MOST_DEPENDENT_STRETCHES if has_dependent else _MOST_STRETCHES)
    )
    tied = [{a.terms[0][0], b.terms[0][0]} for a, b in _tied(plan) if a.terms and b.terms]
    grown = [
        (subset, plan.resized({axis: plan.sizes[axis] + step for axis in subset}))
        for subset in subsets
        if all(pair <= subset or pair.isdisjoint(subset) for pair in tied)
    ]
    if has_dependent:
        grown = [(subset, each) for subset, one in grown for each in _at_each_length(one)]
    answers = prober.ask([one for _, one in grown])
    needed = max(a.health for (subset, _), a in zip(grown, answers, strict=True) if not subset)
    found: dict[frozenset[int], list[tuple[InputPlan, ProbeAnswer]]] = {}
    for (subset, one), answer in zip(grown, answers, strict=True):
        if answer.health >= min(max(needed, Health.VOID), Health.COMPLEX):
            found.setdefault(subset, []).append((one, answer))
    # A dependent vector that may have any length needs the least. Otherwise a shorter one passed
    # only because its last part was a scalar.
    return {subset: taken[0 if len(taken) > 3 else -1] for subset, taken in found.items()}


def _groups(
    stretched: _Stretched, owners: dict[int, Guess], prober: Prober, least: dict[int, Extent]
) -> list[list[int]]:
    """Returns the axes that can grow, in groups that must be equally long.

    It also adds to `least` where one size may exceed another but not fall short of it.
    """

    def exceeds(axis: int, other: int) -> list[ProbeAnswer]:
        """Returns the answers to the accepted probes in which `axis` is longer than `other`."""
        return [a for subset, (_, a) in stretched.items() if axis in subset and other not in subset]

    def uses_excess(axis: int, other: int) -> bool:
        """Returns whether the answer depends on the elements by which `axis` is the longer.

        A loop over the shorter of two arrays accepts a longer one, but does not mean it.
        """
        answers, usual = exceeds(axis, other), stretched.get(frozenset())
        masks = "logical" in (owners[axis].kind, owners[other].kind)  # Octave pads a short one
        if not answers or not usual or masks or owners[axis] is owners[other]:
            return False
        case, models = answers[0].case, flatten(usual[1].case.values).arrays
        arrays, rebuild = flatten(case.values)
        cut = [a[tuple(map(slice, b.shape))] for a, b in zip(arrays, models, strict=False)]
        (short,) = prober.answers([case._replace(values=rebuild([*cut, *arrays[len(cut) :]]))])
        changed = fingerprint(answers[0].outcome.values) != fingerprint(short.outcome.values)
        return changed and not prober.port_error(answers[0])

    def apart(axis: int, other: int) -> bool:
        """Returns whether two axes may have different lengths."""
        both_ways = bool(exceeds(axis, other) and exceeds(other, axis))
        return both_ways or uses_excess(axis, other) or uses_excess(other, axis)

    groups: list[list[int]] = []
    for axis in sorted(frozenset().union(*stretched)):
        home = next((group for group in groups if not apart(axis, group[0])), None)
        if home is None:
            groups.append([axis])
        else:
            home.append(axis)
    for (axis, *_), (other, *_) in itertools.permutations(groups, 2):
        if not exceeds(other, axis) and other not in least:
            least[axis] = Extent.of(other)
    return groups
