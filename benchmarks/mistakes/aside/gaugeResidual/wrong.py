import numpy as np


def synthesise(t, amp, phase, period, lat=None):
    if lat is not None:
        phi = np.radians(lat)
        amp = amp * np.where(period > 18, 1 + 0.04 * np.sin(2 * phi), 1 + 0.03 * np.cos(phi) ** 2)
    return np.cos(2 * np.pi * np.outer(t, 1 / period) - np.radians(phase)) @ amp


def gauge_residual(t, level, amp, phase, period, lat=None):
    """Subtract known harmonics from a gauge record."""
    datum = np.mean(level)
    fitted = datum + synthesise(t, amp, phase, period)
    resid = level - fitted
    return resid, fitted
