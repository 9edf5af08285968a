import numpy as np


def rank_one_cube(cube, order, passes):
    """Best rank-one fit to a three-way array, updating the axes in the given order."""
    factors = [None, None, None]
    for axis in order[1:]:
        factors[axis] = np.ones(cube.shape[axis]) / np.sqrt(cube.shape[axis])
    for _ in range(passes):
        for axis in order:
            first, second = (k for k in range(3) if k != axis)
            w = np.moveaxis(cube, axis, 0) @ factors[second] @ factors[first]
            gain = np.linalg.norm(w)
            factors[axis] = w / gain
    return gain, factors
