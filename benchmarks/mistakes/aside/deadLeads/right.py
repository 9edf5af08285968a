import numpy as np
from scipy.stats import median_abs_deviation


def dead_leads(microvolts):
    """Flag leads that are flat or hold NaN, and give the robust spread of each in volts."""
    data = microvolts * 1e-6
    broken = np.isnan(data).any(axis=1)
    dead = np.zeros(len(data), dtype=bool)
    noise = np.full(len(data), np.nan)
    for k in np.flatnonzero(~broken):
        wobble = median_abs_deviation(data[k])
        dead[k] = wobble < 2e-15 or np.ptp(data[k]) < 2e-15
        noise[k] = 1.4826 * wobble
    return dead, broken, noise
