import numpy as np


def strong_lines(t, freq, table, min_snr):
    """Sum the spectral lines that stand out from their noise."""
    snr = (table[:, 0] / table[:, 1]) ** 2
    if min_snr > 0:
        use = snr > min_snr
        if not use.any():
            return np.full(t.shape, np.nan)
        table = table[use, :]
        freq = freq[use]
    c = table[:, 0] * np.exp(-1j * table[:, 2])
    return np.real(c @ np.exp(2j * np.pi * np.outer(freq, t)))
