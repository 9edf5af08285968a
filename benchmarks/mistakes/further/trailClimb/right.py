import numpy as np

STEEP_GRADE = 0.5


def trail_climb(height, spacing):
    """Total ascent of a trail, and how many of its legs are steep."""
    legs = np.diff(np.atleast_1d(height).ravel())
    ascent = legs[legs > 0].sum()
    n_steep = np.count_nonzero(np.abs(legs) / spacing > STEEP_GRADE)
    return ascent, n_steep
