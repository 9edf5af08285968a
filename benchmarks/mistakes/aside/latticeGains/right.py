import numpy as np


def durbin(r):
    a = np.zeros(0)
    k = np.zeros(len(r) - 1)
    err = r[0]
    for m in range(len(k)):
        k[m] = -(r[m + 1] + a @ r[m:0:-1]) / err
        a = np.append(a + k[m] * a[::-1], k[m])
        err *= 1 - k[m] ** 2
    return a, err, k


def lattice_gains(x, order):
    """Gains of the lattice filter that whitens x, and the power of x."""
    n = len(x)
    r = np.array([x[: n - lag] @ x[lag:] for lag in range(order + 1)]) / n
    r[0] += 0.01
    _a, _err, k = durbin(r)
    return k, r[0]
