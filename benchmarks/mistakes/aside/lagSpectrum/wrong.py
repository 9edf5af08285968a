import numpy as np

WINDOWS = {"hamming": np.hamming, "bartlett": np.bartlett, "flat": np.ones}


def lag_window(length, shape):
    return WINDOWS[shape](length)


def lag_spectrum(x, max_lag, shape):
    """Spectrum on 32 points from a tapered autocovariance."""
    n = len(x)
    x = x - x.mean()
    w = lag_window(2.0 * max_lag + 1, shape)
    tapered = w[max_lag:] * np.correlate(x, x, "full")[n - 1 : n + max_lag] / n
    c = np.zeros(32)
    c[: max_lag + 1] = tapered
    c[-max_lag:] = tapered[:0:-1]
    return np.fft.fft(c).real
