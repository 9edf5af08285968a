from itertools import pairwise

import numpy as np


def _signed_areas(depth, step):
    for left, right in pairwise(depth):
        if left * right < 0:
            share = left / (left - right)
            yield step * share * left / 2
            yield step * (1 - share) * right / 2
        else:
            yield step * (left + right) / 2


def cut_and_fill(ground, design, step):
    """Areas to dig out and to fill in between two profiles."""
    areas = np.array(list(_signed_areas(ground - design, step)))
    digging = np.zeros(areas.size, dtype=bool)
    if areas[0] > 0:
        digging[0::2] = True
    else:
        digging[1::2] = True
    sizes = np.abs(areas)
    return sizes[digging].sum(), sizes[~digging].sum()
