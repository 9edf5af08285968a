import numpy as np

FAMILIES = {
    "morlet": (0.776, np.pi**-0.25),
    "paul": (1.132, 1.079),
    "hat": (3.541, 0.867),
}


def sum_scales(w, s0, step, dt, family):
    """Rebuild a series from its wavelet coefficients, one row for each scale."""
    gain, peak = FAMILIES[family]
    scales = s0 * 2 ** (step * np.arange(w.shape[0]))[:, None]
    return step * np.sqrt(dt) / gain * peak * (w.real / scales).sum(axis=0)
