import numpy as np


def brine_curvature(molality, temp):
    """Second derivative in molality of a fitted excess free energy."""
    q = molality / 6
    s = np.sqrt(q)
    t = temp / 100
    c = 41.7 + s * (-18.2 + 6.4 * s) + t * (3.9 - 1.1 * t)
    salty = q > 0
    with np.errstate(divide="ignore", invalid="ignore"):
        dilute = (-27.3 + t * (8.6 + t * (-2.4 + 0.7 * t))) / s + (95.1 + 14.8 * t) / q
    c[salty] += dilute[salty]
    c[~salty] = np.nan
    return c / 36
