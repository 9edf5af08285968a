import numpy as np


def bridge_holes(x):
    """Fill the inner runs of NaN in a record with straight lines."""
    y = x.copy()
    hole = np.isnan(x)
    known = np.flatnonzero(~hole)
    if known.size < 2:
        return y, 0.0
    ends = np.r_[0 : known[0], known[-1] + 1 : len(x)]
    hole[ends] = False
    y[hole] = np.interp(np.flatnonzero(hole), known, x[known])
    inner = y[known[0] : known[-1] + 1]
    return y, np.abs(np.diff(inner)).sum() / (inner.size - 1)
