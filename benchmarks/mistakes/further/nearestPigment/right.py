import math

import numpy as np


def _unit(v):
    return v / np.linalg.norm(v)


def nearest_pigment(sample, library):
    """Spectral angles, in degrees, between a sample and each column of a library."""
    probe = _unit(sample)
    found = []
    for pigment in library.T:
        likeness = probe @ _unit(pigment)
        found.append(math.degrees(math.acos(min(1.0, likeness))))
    return min(found), np.array(found)
