import numpy as np

EDGE = 1e-3


def tank_depth(fill, radius):
    """Depth of liquid in a lying cylinder, from the fraction that is filled."""
    empty, full = fill < EDGE, fill > 1 - EDGE
    partial = ~(empty | full)
    angle = np.where(full, 2 * np.pi, 0.0)
    angle[partial] = np.pi + 2 * np.arcsin(2 * fill[partial] - 1)
    for _ in range(8):
        excess = angle - np.sin(angle) - 2 * np.pi * fill
        angle -= excess / (1 - np.cos(angle))
    return radius * (1 - np.cos(angle / 2))
