import numpy as np


def island_sizes(xy, radius):
    """Group radios that can reach each other, directly or through others."""
    x, y = xy.T
    near = np.hypot(x[:, None] - x, y[:, None] - y) <= radius
    island = np.zeros(len(xy), dtype=int)
    sizes = []
    while (island == 0).any():
        pending = set(np.flatnonzero(island == 0)[:1])
        label = len(sizes) + 1
        while pending:
            node = pending.pop()
            island[node] = label
            pending.update(np.flatnonzero(near[node] & (island == 0)))
        sizes.append(np.sum(island == label))
    return island, np.array(sizes)
