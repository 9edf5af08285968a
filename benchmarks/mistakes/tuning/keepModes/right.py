import numpy as np


def keep_modes(snapshots, n_modes, loss):
    """Project snapshots on their leading modes. n_modes = 0 picks the count from loss."""
    values, vectors = np.linalg.eigh(snapshots.T @ snapshots)
    order = np.argsort(-values)
    energy = values[order]
    if n_modes == 0:
        tail = np.cumsum(energy[::-1])[::-1]
        n_modes = np.flatnonzero(tail > loss**2 * energy.sum())[-1] + 1
    modes = vectors[:, order[:n_modes]]
    reduced = snapshots @ modes @ modes.T
    explained = np.linalg.norm(reduced) / np.linalg.norm(snapshots)
    return reduced, explained
