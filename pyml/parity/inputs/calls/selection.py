"""Choosing which of a function's calls to store: the most unlike, as many as are cheap to keep.

A *trait* is a coarse fact about a call, such as "argument 2 is a matrix with negative numbers".
"""

import zlib
from collections.abc import Hashable, Sequence

import numpy as np

from pyml.parity.core.values import Value, flatten, is_sparse, paths
from pyml.parity.inputs.arrays import is_numbers, is_whole
from pyml.parity.inputs.calls.store import Captured, CapturedCall, distinct

_MOST_CALLS = 200
_MOST_BYTES = 150_000  # compressed
_MOST_WORK = 200_000  # operations, to run them all
_ALLOWANCE_FOR_NEW_TRAITS = 8  # the factor by which a call with a new trait may pass those two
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

    It takes next whichever adds the most new traits for its bytes, while the limits allow.
    """
    first: dict[Hashable, int] = {}
    for place, call in enumerate(calls):
        first.setdefault(call.key, place)
    traits = {place: _traits(calls[place]) for place in first.values()}
    arrays = {place: _array_sizes(calls[place]) for place in traits}
    kept: list[int] = []
    covered: set[Hashable] = set()
    stored: dict[int, int] = {}
    while traits and len(kept) < _MOST_CALLS:
        costs = {p: sum(n for key, n in arrays[p].items() if key not in stored) for p in traits}
        place = max(
            traits,
            key=lambda p: (len(traits[p] - covered) / (costs[p] + _BYTES_OF_ANY_CALL), -costs[p]),
        )
        new_traits = traits.pop(place) - covered
        load = (sum(stored.values()) + costs[place]) / _MOST_BYTES
        slowness = (len(kept) + 1) * work / _MOST_WORK if len(kept) >= _CALLS_HOWEVER_SLOW else 0
        if not kept or max(load, slowness) <= (_ALLOWANCE_FOR_NEW_TRAITS if new_traits else 1):
            kept.append(place)
            covered |= new_traits
            stored |= arrays[place]
    return sorted(kept)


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
