import numpy as np


def tape_strain(temp, pull):
    return 1.16e-5 * (temp - 20) + (pull - 50) / (2.5 * 2.07e5)


def tape_length(feet, temp, pull):
    """True lengths of spans measured with a steel tape."""
    strain = tape_strain(temp, pull)
    metres = (1200 / 3937) * feet + (1 + strain)
    sag = 0.15**2 * metres**3 / (24 * pull**2)
    metres = np.where(feet > 100, metres - sag, metres)
    return metres, metres.sum()
