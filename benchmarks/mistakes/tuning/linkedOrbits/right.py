import numpy as np


def linked_orbits(forward, backward, gain, lag):
    """Whirl orbits at other bearings, from one bearing and gains and lags in degrees."""
    to_forward, to_backward = [], []
    for k in range(len(gain)):
        to_forward.append(gain[k, 0] * np.exp(1j * lag[k, 0] * np.pi / 180))
        to_backward.append(gain[k, 1] * np.exp(-1j * lag[k, 1] * np.pi / 180))
    f = np.abs(forward * (1 + np.array(to_forward)))
    b = np.abs(backward * (1 + np.array(to_backward)))
    return f + b, f - b
