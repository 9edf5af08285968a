import numpy as np
from scipy.special import gamma


def gauss_slope(u, order):
    return -(1j**order) / np.sqrt(gamma(order + 0.5)) * u**order * np.exp(-(u**2) / 2)


def slope_scalogram(x, dt, scales, order):
    """Correlate a series with Gaussian derivatives of several widths."""
    omega = 2 * np.pi * np.fft.fftfreq(len(x), dt)
    spectrum = np.fft.fft(x - x.mean())
    w = np.zeros((len(scales), len(x)))
    for k, s in enumerate(scales):
        kernel = np.sqrt(2 * np.pi * s / dt) * np.conj(gauss_slope(s * omega, order))
        w[k] = np.fft.ifft(spectrum * kernel).real
    return w
