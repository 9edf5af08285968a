"""Choosing which of a function's calls to store: by their branches, and then by their variety.

A *trait* is a coarse fact about a call, such as "argument 2 is a matrix with negative numbers".
"""

import zlib
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from pyml.parity.core.values import Value, flatten, is_sparse, paths
from pyml.parity.inputs.arrays import is_numbers, is_whole
from pyml.parity.inputs.calls.store import Captured, CapturedCall, distinct

_MOST_CALLS = 200
_MOST_BYTES = 150_000  # compressed
_MOST_WORK = 200_000  # operations, to run them all
_ALLOWANCES = {"": 1, "trait": 8, "branch": 100}  # how far a call that adds one may pass those two
_CALLS_HOWEVER_SLOW = 3
_BYTES_OF_ANY_CALL = 2000  # added to a call's own, so that tiny calls do not win on size alone


def merged(stored: Captured, driver: str, made: Captured, is_finished: bool) -> Captured:
    """Returns what is to be stored once a driver has run and `made` these calls.

    They replace its earlier calls only if it finished. The limits apply to the new calls alone, so
    that they never push out one that is stored.
    """
    others = [call for call in stored.calls if call.driver != driver]
    own = [call for call in stored.calls if call.driver == driver and not is_finished]
    work = made.work or stored.work
    if stored.work and (others or own):
        work = min(work, stored.work)
    # A figure that has hardly moved is kept, so that capturing again changes no file.
    if stored.work / 4 <= work <= stored.work * 4:
        work = stored.work
    own = distinct([*own, *(made.calls[place] for place in chosen(made.calls, work))])
    return Captured(sorted([*others, *own], key=lambda call: call.driver), work)


def chosen(calls: Sequence[CapturedCall], work: float) -> list[int]:
    """Returns the places of the calls to keep, in order. `work` is what one costs to run.

    A call that reaches a new branch is kept however slow it is, and almost however large. The rest
    are taken for their variety, while the limits allow.
    """
    kept: list[int] = []
    stored: dict[int, int] = {}
    for place, arrays, novelty in _ranked(calls, stored):
        load = sum((stored | arrays).values()) / _MOST_BYTES
        is_timed = len(kept) >= _CALLS_HOWEVER_SLOW and novelty != "branch"
        slowness = (len(kept) + 1) * work / _MOST_WORK * is_timed
        if not kept or max(load, slowness) <= _ALLOWANCES[novelty]:
            kept.append(place)
            stored |= arrays
        if len(kept) == _MOST_CALLS:
            break
    return sorted(kept)


def by_variety(calls: Sequence[CapturedCall]) -> list[int]:
    """Returns the places of the distinct calls, each the most unlike those before it."""
    return [place for place, *_ in _ranked(calls, {})]


def _ranked(
    calls: Sequence[CapturedCall], stored: Mapping[int, int]
) -> Iterator[tuple[int, dict[int, int], str]]:
    """Yields the place of each distinct call, its arrays' bytes, and what it has that is new.

    Next comes whichever adds the most branches, and then traits, for its bytes. Arrays that are
    `stored` by then cost nothing.
    """
    first: dict[Hashable, int] = {}
    for place, call in enumerate(calls):
        first.setdefault(call.key, place)
    traits = {place: _traits(calls[place]) for place in first.values()}
    branches = {place: calls[place].reached for place in traits}
    arrays = {place: _array_sizes(calls[place]) for place in traits}

    def worth(place: int) -> tuple[float, ...]:
        cost = sum(n for key, n in arrays[place].items() if key not in stored) + _BYTES_OF_ANY_CALL
        return len(branches[place]) / cost, len(traits[place]) / cost, -cost

    while traits:
        place = max(traits, key=worth)
        new_traits, new_branches = traits.pop(place), branches.pop(place)
        yield place, arrays[place], "branch" if new_branches else "trait" if new_traits else ""
        for other in traits:
            traits[other] -= new_traits
            branches[other] -= new_branches


def _array_sizes(call: CapturedCall) -> dict[int, int]:
    """Returns the compressed bytes of each array in a call, by a hash of its contents.

    An array that several calls hold is stored once, so it must be counted once.
    """
    arrays = flatten((call.values, dict(call.globals), [d.values for d in call.draws])).arrays
    data = (array.tobytes("F") for array in arrays if array.size > 1)
    return {hash(each): len(zlib.compress(each, 1)) for each in data}


def _traits(call: CapturedCall) -> set[Hashable]:
    """Returns a call's traits: its caller, `nargin` and `nargout`, and those of its values."""
    found: set[Hashable] = {(len(call.values), call.asked), call.caller}
    for path, value in paths.walk((call.values, dict(call.globals))):
        place = (*path[:2], *(key for key in path[2:] if isinstance(key, str)))
        found.update((place, trait) for trait in _traits_of(value))
    return found


def _traits_of(value: Value) -> list[Hashable]:
    """Returns the traits of one value: a short word or small count itself, or else its kind.

    The kind of an array is its class, rough shape and signs, and whether it is whole and finite.
    """
    if isinstance(value, str):
        return [value if len(value) < 20 else str]
    if not is_numbers(value) or is_sparse(value):
        return [type(value)]
    whole = is_whole(value)
    if value.size == 1 and whole and abs(float(value.item())) < 5:  # it may be a switch
        return [value.item()]
    signs = np.unique(np.sign(1.0 * np.nan_to_num(value.real))).tolist()
    shape = tuple(min(extent, 2) for extent in value.shape)
    return [(value.dtype, shape), (whole, *signs), ("finite", bool(np.isfinite(value).all()))]
