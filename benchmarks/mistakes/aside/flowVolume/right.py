import numpy as np
from scipy.integrate import trapezoid


def flow_volume(rate, dt, opening=None, closing=None):
    """Volume passed, from rates read at the middle of each interval and at both ends."""
    n = len(rate)
    if opening is None:
        opening = 1.5 * rate[0] - 0.5 * rate[1]
    if closing is None:
        closing = 1.5 * rate[-1] - 0.5 * rate[-2]
    t = np.r_[0, np.arange(n) + 0.5, n] * dt
    q = np.r_[opening, rate, closing]
    return trapezoid(q, t), np.max(np.abs(np.diff(q) / np.diff(t)))
