import numpy as np


def _energy(v, pull):
    return np.sum(v**4) / 4 + pull * np.sum(np.diff(v) ** 2) / 2


def _backtrack(x, slope, level, pull):
    cuts = 0
    while True:
        moved = x - 0.37 / 2**cuts * slope
        reached = _energy(moved, pull)
        if reached <= level + 1e-9 or cuts == 12:
            return moved, reached, cuts
        cuts += 1


def settle_beads(x, pull, sweeps):
    """Let a chain of beads slide downhill."""
    level = _energy(x, pull)
    n_eval, n_cut = 1, 0
    for _ in range(sweeps):
        slope = x**3 - pull * np.diff(np.diff(x), prepend=0, append=0)
        x, level, cuts = _backtrack(x, slope, level, pull)
        n_eval += cuts + 1
        n_cut += cuts
    return x, {"evaluations": n_eval, "halvings": n_cut}
