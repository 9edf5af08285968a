import numpy as np


def axis_steps(n, centre):
    if n % 2 == 0:
        if centre == "single":
            s = np.arange(-n / 2, n / 2)
        else:
            s = np.concatenate([np.arange(1 - n / 2, 1), np.arange(0, -n / 2)])
    elif centre == "single":
        s = np.arange(-(n - 1) / 2, (n - 1) / 2 + 1)
    else:
        s = np.concatenate([np.arange(-(n - 1) / 2, 1), np.arange(0, (n - 1) / 2)])
    return s


def centre_distance(rows, cols, centre):
    """Distance of each cell from the middle of a grid."""
    u = axis_steps(rows, centre)
    v = axis_steps(cols, centre)
    return np.sqrt(u[:, None] ** 2 + v**2)
