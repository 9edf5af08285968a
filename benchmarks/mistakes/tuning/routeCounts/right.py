import numpy as np


def route_counts(links, max_hops):
    """Count the routes of each length in a directed network."""
    links = (links != 0).astype(float)
    n = len(links)
    routes = np.zeros((n, n, max_hops))
    current = links.copy()
    routes[:, :, 0] = current
    for h in range(1, max_hops):
        current = current @ links
        routes[:, :, h] = current
    per_length = routes.sum(axis=(0, 1))
    loops = np.trace(routes.sum(axis=2))
    reach = routes.any(axis=2).sum(axis=1)
    return per_length, loops, reach
