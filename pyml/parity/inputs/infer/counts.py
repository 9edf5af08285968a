"""The ranges of counts, positions and sizes: as far as the original answers soundly.

A plan is a spec in the making, with one guess for each argument or field. A position picks an
element, and any other whole number is called a count here. A size is a length that arrays may
share.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyml.parity.inputs.infer.clues import Clue, Clues
from pyml.parity.inputs.infer.plan import Bound, Extent, Guess, InputPlan
from pyml.parity.inputs.infer.probe import Health, Prober
from pyml.parity.inputs.infer.tags import Tag

_MOST_TURNS = 30  # of a loop
_LARGEST_COUNT = 10
_LARGEST_INTEGER = 1000  # that is data, and sizes nothing
_FEW_POSITIONS = 4  # where nothing bounds a position
_MOST_CHOICES = 4  # that are listed, where the accepted values have gaps
_NEGATIVE = -3  # the one negative value that is probed
_FIRST_COUNT_SIZE = 100  # sizes from this number on stand for counts, not for extents
_SMALL_SIZES = 4  # each size up to this is probed, and larger ones by bisection
_FEWEST_TO_SOLVE = 3  # elements of a vector that goes into a linear system
_FREE_SIZE = 8  # a size that must be larger than this needs an upper bound to suit


def bound_whole_numbers(plan: InputPlan, clues: Clues, prober: Prober) -> InputPlan:
    """Returns the plan with a range for each count and each position.

    Counts come first, since a position may be bounded by one, as a label is by the number of
    classes. Such a count then becomes a size.
    """
    whole = [guess for guess in plan.guesses if guess.kind in ("integer", "index")]
    positions = [g for g in whole if _is_position(g, clues.of[g.name])]
    counts = [g for g in whole if g not in positions and not (g.layout == "scalar" and g.extents)]
    known = _probed_ranges(plan, counts, clues, prober, plan.sizes)
    # Each count in turn stands in as a size, at a value that no other size has.
    limits: dict[int, tuple[Guess, int]] = {}
    spare = (n for n in range(3, 99) if not {n, n + 1} & {*plan.sizes.values()})
    probed = plan
    for count in counts:
        if plan.can_name_a_size(count) and not plan.holder(count) and positions:
            limits[_FIRST_COUNT_SIZE + len(limits)] = count, (value := next(spare))
            probed = probed.changed(count, bounds=(value, value))
    sizes = {**plan.sizes, **{size: value for size, (_, value) in limits.items()}}
    known |= _probed_ranges(probed, positions, clues, prober, sizes)
    for guess in whole:
        plan = plan.changed(guess, **known.get(guess.name, {}))
    for size, (count, value) in limits.items():
        ends = [end for g in plan.guesses for end in g.bounds or () if isinstance(end, Extent)]
        if any(end.terms[0][0] == size for end in ends):
            plan = plan.changed(count, extents=(Extent.of(size),), bounds=None)
            plan = plan.resized({size: value})
    return plan


def with_usual_bounds(plan: InputPlan) -> InputPlan:
    """Returns the plan with a small range on each whole number that has none, for a message."""
    for guess in plan.guesses:
        if guess.kind in ("integer", "index") and not guess.bounds:
            plan = plan.changed(guess, bounds=(1, _FEW_POSITIONS))
    return plan


def _is_position(guess: Guess, clue: Clue) -> bool:
    """Returns whether a whole number picks an element or a class, and sizes nothing."""
    return guess.kind == "index" or (
        bool(clue.tags & {Tag.SUBSCRIPT, Tag.LABEL}) and Tag.COUNT not in clue.tags
    )


def _probed_ranges(
    plan: InputPlan,
    guesses: Sequence[Guess],
    clues: Clues,
    prober: Prober,
    sizes: Mapping[int, int],
) -> dict[str, dict[str, object]]:
    """Returns by name the changes that give each guess its range, after probing each value."""
    values = [*range(max(_LARGEST_COUNT, *sizes.values(), 0) + 3), _NEGATIVE]
    # A loop that waits for a number to come down may never end on one below 1.
    tried = [
        (g, n)
        for g in guesses
        for n in values
        if n > 0 or Tag.IN_WHILE_TEST not in clues.of[g.name].tags
    ]
    with prober.sweep():
        sweeps = ([plan.changed(g, bounds=(n, n)) for g, n in tried if g is own] for own in guesses)
        answers = [answer for sweep in sweeps for answer in prober.ask(sweep)]
    found: dict[str, dict[str, object]] = {}
    for guess in guesses:
        health = {n: a.health for (g, n), a in zip(tried, answers, strict=True) if g is guess}
        # Equal elements can make an answer odd, so of an array only acceptance is asked.
        needed = min(max(health.values()), Health.COMPLEX) if guess.layout == "scalar" else 1
        taken = [value for value in health if health[value] >= max(needed, 1)]
        # The largest value is taken, or only every other one is and the next largest is among them.
        unbounded = values[-2] in taken or (values[-3] in taken and values[-4] not in taken)
        found[guess.name] = _changes_for(guess, clues.of[guess.name], taken, unbounded, sizes)
    return found


def _changes_for(
    guess: Guess, clue: Clue, taken: list[int], unbounded: bool, sizes: Mapping[int, int]
) -> dict[str, object]:
    """Returns the fields to change in a guess: its bounds, or choices if the values have gaps.

    `taken` are the probed values that the original answers. If they are `unbounded`, the tags
    decide how far the range goes.
    """
    tags, scalar = clue.tags, guess.layout == "scalar"
    above = [value for value in taken if value > 0]
    if not above:
        return {"bounds": guess.bounds or (1, 2)}
    if Tag.ODD in tags and scalar:
        above = [value for value in above if value % 2] or above
    if scalar and guess.kind == "integer" and above[-1] - above[0] >= len(above):
        return {"kind": "choice", "choices": tuple(above[:_MOST_CHOICES]), "bounds": None}
    low: float = above[0]
    high: Bound = above[-1]
    if not unbounded:  # a limit that equals a size, or is one less, is taken to be that size
        near = [Extent.of(s, gap) for gap in (0, -1) for s, n in sizes.items() if n + gap == high]
        high = near[0] if near else high
    elif _is_position(guess, clue):
        counts = [Extent.of(size) for size in sizes if size >= _FIRST_COUNT_SIZE]
        high = counts[0] if counts else _FEW_POSITIONS
    elif Tag.PROPORTION in tags:
        low, high = 0, 1
    elif Tag.LOOP_END in tags:  # for k = 1:x
        low, high = 0 if 0 in taken and Tag.NONZERO not in tags else low, _MOST_TURNS
    elif clue.compared - {0} and not tags & {Tag.INTEGER, Tag.BITS, Tag.COUNT, Tag.IN_WHILE_TEST}:
        # A code, as in x == 2 and x == 3.
        low, high = min(*clue.compared, 0 if clue.compared == {1} else 1), max(clue.compared)
    elif Tag.IN_WHILE_TEST in tags and not tags & {Tag.COUNT, Tag.SETS_A_SIZE, Tag.STEEP}:
        high = _LARGEST_INTEGER if Tag.INTEGER in tags else _MOST_TURNS
    elif scalar and tags & {Tag.COUNT, Tag.SETS_A_SIZE, Tag.STEEP}:
        high = _LARGEST_COUNT
    else:
        signed = _NEGATIVE in taken and not tags & {Tag.BITS, Tag.POSITIVE, Tag.NONNEGATIVE}
        with_zero = 0 in taken and not tags & {Tag.POSITIVE, Tag.NONZERO}
        high = _LARGEST_INTEGER if tags & {Tag.BITS, Tag.INTEGER} else _LARGEST_COUNT
        low = -high if signed and with_zero else 0 if with_zero else low
    if clue.bounds and not isinstance(high, Extent):
        low = clue.bounds[0] if clue.bounds[0] > float("-inf") else low
        high = clue.bounds[1] if clue.bounds[1] < float("inf") else max(high, low + _LARGEST_COUNT)
    return {"bounds": (low, high)}


def _least_sizes(plan: InputPlan, prober: Prober, may_be_empty: bool) -> dict[int, Extent]:
    """Returns the least value of each size at which the original still answers as well."""
    (usual,) = prober.ask([plan], may_be_empty)
    needed = min(usual.health, Health.COMPLEX)
    fails = dict.fromkeys((size for size in plan.sizes if size not in plan.least), 0)
    trials = [(size, n) for size in fails for n in range(1, _SMALL_SIZES + 1)]
    passes = {size: plan.sizes[size] for size in fails}
    while trials:
        answers = prober.ask([plan.resized({size: n}) for size, n in trials], may_be_empty)
        for (size, n), answer in zip(trials, answers, strict=True):
            if answer.health < needed:
                fails[size] = n
            elif n > fails[size] >= _SMALL_SIZES:
                passes[size] = n
        trials = [
            (s, (n + passes[s]) // 2) for s, n in fails.items() if _SMALL_SIZES <= n < passes[s] - 1
        ]
    return {size: Extent(n + 1) for size, n in fails.items()}


def bound_sizes(plan: InputPlan, clues: Clues, prober: Prober) -> tuple[InputPlan, InputPlan]:
    """Returns two plans with lower bounds on their sizes: the one to use, and the widest.

    The widest has all sizes that the original takes. The other leaves out those that are seldom
    meant, such as one row for `mean(X)`.
    """
    least = taken = {**plan.least, **_least_sizes(plan, prober, may_be_empty=False)}
    if any(low.constant > 1 for low in least.values()):
        taken = {**plan.least, **_least_sizes(plan, prober, may_be_empty=True)}
    most = {size: 4 * low.constant for size, low in least.items() if low.constant > _FREE_SIZE}
    widest = replace(plan, least=dict(taken), most=most)
    for guess in plan.guesses:
        tags, axes = clues.of[guess.name].tags, [e.terms[0][0] for e in guess.extents if e.terms]
        # Given one row, a reduction turns to work along it, which few callers intend.
        turns = Tag.REDUCED in tags and guess.layout in ("matrix", "cube")
        fewest = 2 if turns or Tag.NEEDS_TWO in tags else 1
        if Tag.INVERTED in tags and len(axes) == 1:
            fewest = _FEWEST_TO_SOLVE
        for size in axes[:1] if guess.layout != "scalar" and not guess.symbols else ():
            if not least[size].terms:
                least[size] = Extent(max(least[size].constant, fewest))
        # A least-squares problem has more rows than columns.
        if Tag.INVERTED in tags and len(set(axes)) == 2 and not least[axes[1]].terms:
            least[axes[0]] = Extent.of(axes[1], 1)
    return replace(widest, least=least), widest
