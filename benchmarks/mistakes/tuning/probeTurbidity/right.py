import numpy as np


def probe_turbidity(volts, temp):
    """Turbidity from a probe's voltage."""
    volts, temp = np.asarray(volts), np.asarray(temp)
    volts, temp = np.broadcast_arrays(volts, temp)
    drift = 1 + 0.004 * (temp - 20)
    level = volts / drift
    ntu = np.polyval([1.8, 12.5, 0.3], level)
    (low,) = np.nonzero(ntu < 4)
    if len(low) > 0:
        dark = 0.3 * np.exp(0.02 * (temp[low] - 20))
        ntu[low] -= dark * (1 - ntu[low] / 4)
    return np.maximum(ntu, 0)
