import numpy as np


def _standardise(z):
    for axis in (1, 0):
        z = z - z.mean(axis=axis, keepdims=True)
        z = z / np.sqrt(np.sum(z**2, axis=axis, keepdims=True) + 1e-3)
    return z


def patch_likeness(a, b, span):
    """Mean correlation of two band-by-time envelopes over sliding patches."""
    local = np.zeros(a.shape[1] - span + 1)
    for stop in range(span, a.shape[1] + 1):
        p = _standardise(a[:, stop - span : stop])
        q = _standardise(b[:, stop - span : stop])
        local[stop - span] = np.sum(p * q) / span
    return local.mean(), local
