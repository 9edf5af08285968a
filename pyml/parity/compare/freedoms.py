"""Takes out the freedoms that an output may declare: `unordered`, `up to sign` and `labels`."""

from typing import Any

import numpy as np

from pyml.parity.core.values import Array

_MOST_ROWS_PAIRED_BY_DISTANCE = 2000


def as_partition(labels: Array) -> Array:
    """Returns the labels renumbered from 1, in order of first appearance."""
    _, first, inverse = np.unique(labels.ravel("F"), return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(first))[inverse] + 1).reshape(labels.shape, order="F")


def signed_like(original: Array, other: Array, one_vector: bool) -> Array:
    """Returns `other`, each column times the sign or phase that brings it nearest the original."""
    overlap = (other.conj() * original.astype(np.result_type(original, float))).sum(
        axis=None if one_vector else 0, keepdims=True
    )
    phase = np.sign(overlap)
    return np.asarray(other * np.where(np.isfinite(phase) & (phase != 0), phase, 1))


def ordered_like(original: Array, other: Array, signless: bool) -> Array:
    """Returns `other` with its elements, or a matrix's rows, moved to where the original has them.

    If columns are free in sign, as eigenvectors are, it is the columns that move.
    """
    if original.size < 2:
        return other
    if original.size == max(original.shape):
        mine, theirs = original.reshape(-1, 1), other.reshape(-1, 1)
        return theirs[_pairing(mine, theirs, False)].reshape(other.shape)
    if signless and original.ndim == 2:
        return other[:, _pairing(original.T, other.T, True)]
    rows = len(original)
    return other[_pairing(original.reshape(rows, -1), other.reshape(rows, -1), False)]


def _pairing(mine: Array, theirs: Array, signless: bool) -> Array:
    """Returns, for each row of `mine`, the index of the row of `theirs` that goes with it."""
    is_complex = "c" in (mine.dtype.kind, theirs.dtype.kind)
    sortable = (mine.shape[1] == 1 and not is_complex) or mine.dtype.kind in "biu"
    if not signless and (sortable or len(mine) > _MOST_ROWS_PAIRED_BY_DISTANCE):
        return np.lexsort(theirs.T[::-1])[np.argsort(np.lexsort(mine.T[::-1]))]
    # Rounding reorders complex numbers and rows that nearly tie, so pair them by distance.
    from scipy.optimize import linear_sum_assignment

    mine, theirs = (
        np.nan_to_num(1.0 * x, nan=1e99, posinf=2e99, neginf=-2e99) for x in (mine, theirs)
    )
    if signless:
        distance = -abs(mine.conj() @ theirs.T)
    else:
        distance = np.array([abs(theirs - row).sum(axis=1) for row in mine])
    return linear_sum_assignment(np.nan_to_num(distance))[1]


def sort_key(item: Any) -> Any:
    """Returns a key that sorts the items of an unordered cell alike on both sides."""
    if isinstance(item, str):
        return 0, item
    try:
        return 1, np.asarray(item, complex).real.ravel().tolist()
    except (TypeError, ValueError):
        return 2, ""
