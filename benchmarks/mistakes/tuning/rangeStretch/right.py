import numpy as np

LEVELS = [0, 1000, 3000, 6000, 10000]
DRY = [272, 246, 203, 147, 92]


def refractivity(height, humidity):
    in_table = height <= LEVELS[-1]
    h = np.minimum(height, LEVELS[-1])
    excess = 1e-6 * (np.interp(h, LEVELS, DRY) + 60 * humidity * np.exp(-h / 2500))
    return excess, in_table


def range_stretch(height, humidity):
    """Relative lengthening of a radar path, from tabulated refractivity."""
    weight = 0.42
    excess, _ = refractivity(height, humidity)
    return (1 + weight) * excess / (1 - weight * excess)
