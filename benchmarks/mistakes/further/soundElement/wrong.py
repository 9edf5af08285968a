import numpy as np


def sound_element(corners, worst):
    """Whether a tetrahedron is well shaped and not inside out."""
    edges = corners[1:] - corners[0]
    gram = edges @ edges.T
    low, _, high = np.linalg.eigvalsh(gram)
    shapely = low * worst > high + 1e-6
    valid = bool(shapely and np.linalg.det(edges @ edges.T) > 0)
    return valid, np.sqrt(gram.diagonal().max())
