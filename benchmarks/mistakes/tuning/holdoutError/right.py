import numpy as np


def smooth_fill(y, known, stiffness):
    steps = np.diff(np.eye(len(y)), axis=0)
    y = y.copy()
    y[~known] = 0
    system = np.diag(known.astype(float)) + stiffness * (steps.T @ steps)
    return np.linalg.solve(system, y)


def holdout_error(y, known, stiffness):
    """How well smoothing recovers the samples that were held out."""
    filled = smooth_fill(y, known, stiffness)
    miss = filled[~known] - y[~known]
    return np.sqrt(np.mean(miss**2)), filled
