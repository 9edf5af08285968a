import numpy as np
from scipy.ndimage import correlate1d


def halve_smooth(a, levels):
    """Smooth and halve a column or an image several times, repeating the border."""
    if a.ndim == 1:
        a = np.reshape(a, (-1, 1))
    taps = np.array([1, 2, 1]) / 4
    for _ in range(levels):
        if a.shape[0] > 1:
            a = correlate1d(a, taps, axis=0, mode="nearest")[::2, :]
        if a.shape[1] > 1:
            a = correlate1d(a, taps, axis=1, mode="nearest")[:, ::2]
    return a
