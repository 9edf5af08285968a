import numpy as np


def trunk_lines(capacity):
    """Grow a spanning tree of greatest capacity from the strongest link."""
    n = len(capacity)
    tree = np.zeros((n, n))
    rows, cols = np.nonzero(capacity == capacity.max())
    joined = [rows[0], cols[0]]
    mirror = [cols[0], rows[0]]
    tree[joined, mirror] = capacity[joined, mirror]
    while len(joined) < n:
        rest = np.setdiff1d(np.arange(n), joined)
        offers = capacity[np.ix_(joined, rest)]
        p, q = np.unravel_index(offers.argmax(), offers.shape)
        tree[joined[p], rest[q]] = tree[rest[q], joined[p]] = offers[p, q]
        joined.append(rest[q])
    return tree, tree.sum() / 2
