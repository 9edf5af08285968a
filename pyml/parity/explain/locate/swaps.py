"""Proof that a value is wrong: with the original's in its place, the port agrees."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyml.parity.compare.closeness import close
from pyml.parity.compare.rough import distance
from pyml.parity.core.values import Array, is_sparse
from pyml.parity.explain.answers import is_whole
from pyml.parity.explain.locate.matching import Grade, Matching, TracedTrial, similarity
from pyml.parity.explain.locate.numbers import Numbers
from pyml.parity.explain.locate.port import PortTracer
from pyml.parity.explain.locate.trace import Event, SiteKind, ValueSite
from pyml.parity.explain.study import Study

_FOR_EACH_SITE = 8  # swaps
_MOST_SITES = 30
_MOST_SWAPS = 150
_MOST_LINES = 400_000  # that the port runs, over all swaps


class Swap(NamedTuple):
    """One way to put the values of a site of the original's in place of those of the port's."""

    port: ValueSite
    original: ValueSite
    every_pass: bool  # if not, only the last value of each
    shift: int  # 1 for positions
    layout: int  # which of the ways to lay the original's array out as the port's

    def values(self, case: TracedTrial) -> dict[int, Array]:
        """Returns the array to swap in at each of the port's passes; nothing if the sizes do not
        fit.
        """
        own, others = case.port.of.get(self.port, []), case.original.of.get(self.original, [])
        if not self.every_pass:
            own, others = own[-1:], others[-1:]
        found = [[e.value for e in side if e.value] for side in (own, others)]
        if not all(found) or [*map(len, found)] != [len(own), len(others)]:
            return {}
        if len(own) == len(others) or self.port.kind is SiteKind.TEST:
            arrays = [self._laid_out(*pair) for pair in zip(*found, strict=False)]
        else:
            flat = np.concatenate([v.array.ravel("F" if self.layout else "C") for v in found[1]])
            ends = np.cumsum([value.array.size for value in found[0]])
            if ends[-1] != flat.size:
                return {}
            pieces = zip(np.split(flat, ends[:-1]), found[0], strict=True)
            arrays = [self._laid_out(value, Numbers(piece)) for piece, value in pieces]
        return {e.ordinal: a - self.shift for e, a in zip(own, arrays, strict=False)}

    def _laid_out(self, own: Numbers, other: Numbers) -> Array:
        """Returns the original's value in the shape of the port's."""
        layouts = [*other.layouts(own.array.shape)] or [other.array]
        array = layouts[self.layout % len(layouts)]
        if array.shape == own.array.shape and array.ndim == 2 and not is_whole(array):
            # Columns of positions stay as the port counts them.
            array = np.where((array == own.array + 1).all(axis=0), own.array, array)
        return array


class Proof(NamedTuple):
    port: Event
    original: Event


def first_proven(
    study: Study, tracer: PortTracer, matching: Matching, case: TracedTrial, events: Sequence[Event]
) -> Proof | None:
    """Returns the earliest of these events at which the original's value cures most
    traced cases.
    """
    if not study.can_compare or not case.original.events:
        return None
    cost = study.sandbox.cost(case.trial)
    sites = dict.fromkeys(e.site for e in events if e.value and e.site.kind is not SiteKind.LOOP)
    unported = [
        site
        for site, own in case.original.of.items()
        if any(_is_worth_swapping_in(case, e) for e in own[-40:])
    ]
    swaps = [
        swap for site in [*sites][-_MOST_SITES:] for swap in _swaps(matching, case, site, unported)
    ]
    swaps = swaps[: min(_MOST_SWAPS, _MOST_LINES // cost)] if cost else []

    def cures(swaps: Sequence[Swap], case: TracedTrial) -> list[bool]:
        def change(swap: Swap) -> None:
            put = _overwritten if swap.port.is_partial else _in_place_of
            made = {k: partial(put, array) for k, array in swap.values(case).items()}
            tracer.swaps = {swap.port: made}

        trial = case.trial
        try:
            outcomes = study.sandbox.run([(partial(change, s), trial) for s in swaps], tracer)
        finally:
            tracer.swaps = {}
        before = distance(study.outputs, trial, trial.port)
        return [distance(study.outputs, trial, outcome).cures(before) for outcome in outcomes]

    for swap, is_cure in zip(swaps, cures(swaps, case), strict=True):
        others = [other for other in matching.failing if other is not case and swap.values(other)]
        results = [cures([swap], other)[0] for other in others] if is_cure else []
        # A case may have a second fault, but a chance cure does not repeat.
        if is_cure and 2 * sum(results) >= len(results):
            own, arrays = case.port.of[swap.port], swap.values(case)
            changed = (own[k] for k, array in arrays.items() if not _holds(own[k], array, case))
            event = next(changed, own[-1])
            wanted = case.original.of[swap.original]
            return Proof(
                event, wanted[min(event.ordinal, len(wanted) - 1) if swap.every_pass else -1]
            )
    return None


def _is_worth_swapping_in(case: TracedTrial, event: Event) -> bool:
    """Returns whether a value of the original's may be one that no variable of the port holds.

    A common value, such as 0, could be held by chance, so it is always tried. One that the port
    only has within an expression does not count as held.
    """
    if event.value is None or not event.value.is_distinctive:
        return event.value is not None
    shape, equals = event.value.array.shape, case.in_port.find(event.value)
    return all(
        e.site.kind is SiteKind.PART or (e.value and e.value.array.shape != shape) for e in equals
    )


def _holds(event: Event, array: Array, case: TracedTrial) -> bool:
    """Whether the event has this value already, so that swapping it in would change nothing."""
    own = event.value.array if event.value else array
    return own.shape == array.shape and bool(close(array, own, case.ulps, normwise=True).all())


def _swaps(
    matching: Matching, case: TracedTrial, site: ValueSite, unported: Sequence[ValueSite]
) -> list[Swap]:
    """Returns the likeliest swaps for a site: its partner's values, then those that the
    port lacks.
    """
    partner, own = matching.partner(site), case.port.of[site]
    if site.kind is SiteKind.TEST:
        tests = [s for s in case.original.of if s.kind is SiteKind.TEST]
        others = [partner] if partner else tests[:_FOR_EACH_SITE]
        return [Swap(site, other, True, 0, 0) for other in others]
    ranked = sorted(
        unported, key=lambda other: (other.kind is SiteKind.PART, -similarity(site, other))
    )
    found: dict[bytes, tuple[float, Swap]] = {}
    for other in [*filter(None, [partner]), *ranked]:
        for swap in _ways(case, site, other, other is partner):
            arrays = swap.values(case)
            # A position that counts from 0 is right as it is: it is its reader that may be wrong.
            is_known = matching.grade(case, own[-1]) is Grade.MATCHED and other in case.equal_sites(
                site
            )
            if not is_known and any(not _holds(own[k], a, case) for k, a in arrays.items()):
                rank = (
                    -1 if other is partner else _unlikeness(own, arrays) - similarity(site, other)
                )
                found.setdefault(b"".join(a.tobytes() for a in arrays.values()), (rank, swap))
        if len(found) >= 5 * _FOR_EACH_SITE:
            break
    return [swap for _, swap in sorted(found.values(), key=lambda each: each[0])][:_FOR_EACH_SITE]


def _unlikeness(own: Sequence[Event], arrays: dict[int, Array]) -> float:
    """Returns how far the arrays are from the events' values: 0 for the same, 1 for unrelated."""
    held = np.concatenate([value.array.ravel() for k in arrays if (value := own[k].value)])
    wanted = np.concatenate([array.ravel() for array in arrays.values()])
    if held.size != wanted.size:
        return 1.0
    return float(np.nan_to_num(abs(held - wanted) / (abs(held) + abs(wanted))).mean())


def _ways(case: TracedTrial, site: ValueSite, other: ValueSite, is_partner: bool) -> Iterator[Swap]:
    """Yields each way to fit one site's values to the other's: by pass, by index base and by
    layout.
    """
    own, others = case.port.of[site], case.original.of.get(other, [])
    value, wanted = own[-1].value, others[-1].value if others else None
    if not (value and wanted) or other.kind in (SiteKind.TEST, SiteKind.LOOP):
        return
    is_position = is_whole(value.array) and is_whole(wanted.array)
    series = case.series(site), case.series(other)
    sizes = {each and each.array.size for each in series}
    # The last value of a vector may have another length, but then nothing else is a vector.
    fits = value.array.size == wanted.array.size or value.array.size > 1 < wanted.array.size
    ways = [True] * (len(own) + len(others) > 2 and (is_partner or len(sizes) == 1))
    fits &= wanted.is_distinctive or not value.is_distinctive
    for every_pass in ways + [False] * (is_partner or fits):
        for shift in range(1 + is_position):
            for layout in range(1 + (value.array.ndim > 1 or wanted.array.ndim > 1)):
                yield Swap(site, other, every_pass, shift, layout)


def _in_place_of(array: Array, value: Any) -> Any:
    """Returns the array as the same kind of Python value as the one that it replaces."""
    if isinstance(value, str):
        return "".join(map(chr, array.astype(int).ravel()))
    if is_sparse(value):
        return type(value)(array.reshape(value.shape))
    own = np.asarray(value)
    array = array.reshape(own.shape) if array.size == own.size else array
    if own.dtype.kind in "biu" and is_whole(array):
        array = array.astype(own.dtype if own.dtype.kind == "b" and array.max() <= 1 else int)
    return array.copy() if isinstance(value, np.ndarray) else array.tolist()


def _overwritten(array: Array, value: Any) -> Any:
    """Returns the variable with its elements replaced in place, as `a[k] = v` binds no new name."""
    value[:] = _in_place_of(array, value)
    return value
