import numpy as np


def one_hot(v):
    return (v[:, None] == np.unique(v)).astype(float)


def co_membership(labels, trust):
    """Weighted share of clustering runs that put each two items together."""
    n_items, n_runs = labels.shape
    share = trust / trust.sum()
    together = np.zeros((n_items, n_items))
    for r in range(n_runs):
        hot = one_hot(labels[:, r])
        together += share[r] * (hot @ hot.T)
    return together
