import numpy as np
from scipy.signal import hilbert


def _phase(z):
    return np.unwrap(np.angle(z))


def _frequency(z, dt):
    return np.diff(_phase(z)) / dt


def pitch_track(x, dt):
    """Instantaneous frequency and envelope of a narrow-band oscillation."""
    z = hilbert(x - x.mean())
    envelope = np.abs(z)
    freq = _frequency(z, dt)
    return freq, np.average(freq, weights=envelope[:-1] * envelope[1:]), envelope
