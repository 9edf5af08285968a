import numpy as np


def packed_misfit(data, rank, theta, ridge):
    """Cost of a low-rank model whose two factors are packed in one vector."""
    parts = []
    used = 0
    for length in data.shape:
        stop = used + length * rank
        parts.append(np.reshape(theta[used:stop], (length, rank)))
        used = stop
    left, right = parts
    model = left @ right.T
    cost = np.sum((data - model) ** 2) / 2 + ridge * (theta @ theta)
    return cost, model
