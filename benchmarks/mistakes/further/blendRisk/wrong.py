import numpy as np


def _comoment(x, y, axis=None):
    dx = x - x.mean(axis=axis, keepdims=True)
    dy = y - y.mean(axis=axis, keepdims=True)
    return np.mean(dx * dy, axis=axis)


def blend_risk(first, second, weight, dim):
    """Variance along dim of a blend of two sets of returns, from their moments."""
    axis = dim - 1
    own_first = _comoment(first, first, axis=axis)
    own_second = _comoment(second, second, axis=axis)
    shared = _comoment(first, second)
    rest = 1 - weight
    return weight**2 * own_first + rest**2 * own_second + 2 * weight * rest * shared
