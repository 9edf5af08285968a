import numpy as np
from scipy.linalg import toeplitz


def capon_density(x, taps, nfft, fs=1.0):
    """Minimum-variance spectral density."""
    n = len(x)
    r = np.correlate(x, x, "full")[n - 1 : n - 1 + taps] / n
    cov = toeplitz(r) + 0.01 * np.eye(taps)
    f = np.arange(nfft) / nfft
    steer = np.exp(2j * np.pi * np.outer(np.arange(taps), f))
    form = np.sum(steer.conj() * np.linalg.solve(cov, steer), axis=0).real
    density = taps / (fs * form)
    return density, f * fs
