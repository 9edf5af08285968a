import numpy as np


def unmix_counts(counts, basis, sweeps, quick_start):
    """Fit Poisson counts by basis @ amounts plus a flat background."""
    amounts = np.ones((basis.shape[1], counts.shape[1]))
    background = 0.1 * counts.mean()
    mass = basis.sum(axis=0)[:, None]
    for sweep in range(sweeps):
        steps = 2 if quick_start and sweep == 1 else 6
        for _ in range(steps):
            ratio = counts / (basis @ amounts + background)
            amounts = amounts * (basis.T @ ratio) / mass
        ratio = counts / (basis @ amounts + background)
        background *= ratio.mean()
    return amounts, background
