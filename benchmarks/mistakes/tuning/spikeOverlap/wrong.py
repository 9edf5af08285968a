import numpy as np


def spike_overlap(a, b, reach):
    """Coincidences of two spike trains within reach bins, for each spike."""
    bins = max(a.max(), b.max()) + reach
    first = np.zeros(bins)
    second = np.zeros(bins)
    first[a - 1] = 1
    second[b - 1] = 1
    lagged = np.correlate(first, second, mode="full")
    centre = len(lagged) / 2
    low = centre - reach
    high = centre + reach + 1
    return lagged[low:high].sum() / max(first.sum(), second.sum())
