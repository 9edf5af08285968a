import numpy as np


def _midway(a, b):
    return (a + b) / 2


def exchanger_duty(hot_gap, cold_gap, area, u):
    """Heat passed by exchangers, from the temperature gaps at their two ends."""
    quotient = hot_gap / cold_gap
    with np.errstate(invalid="ignore", divide="ignore"):
        lmtd = (hot_gap - cold_gap) / np.log(quotient)
    balanced = np.abs(quotient - 1) < 0.05
    if balanced.any():
        lmtd[balanced] = _midway(hot_gap[balanced], cold_gap[balanced])
    return u * area * lmtd / 1000, lmtd
