import numpy as np

SHORTEST = 10


def _live_length(response, level):
    if response.size < SHORTEST:
        return response.size
    size = np.abs(response)
    loud = np.flatnonzero(size > level * size.max())
    return loud[-1] + 1 if loud.size else 1


def trim_reverb(taps, level):
    """Cut an impulse response where its tail has died away."""
    response = np.asarray(taps, dtype=float)
    length = _live_length(response, level)
    return response[:length].copy()
