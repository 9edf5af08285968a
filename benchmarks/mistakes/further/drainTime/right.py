import math

import numpy as np


def _midpoint_terms(func, a, width, count):
    step = width / count
    kind = np.result_type(func(a + width / 4), func(a + width / 2))
    terms = np.zeros(count, dtype=kind)
    for i in range(count):
        terms[i] = step * func(a + (i + 0.5) * step)
    return terms


def drain_time(low, drop, taper, slices):
    """Time for a tapered vat to drain down to the level low."""

    def seconds_per_metre(level):
        return (1 + taper * level) ** 2 / (0.02 * math.sqrt(19.62 * level))

    terms = _midpoint_terms(seconds_per_metre, low, drop, slices)
    return terms.sum(), terms
