import numpy as np


def tally_level(counts, p):
    """The value in 0..1 below which a share p of each row's histogram lies."""
    rows, bins = counts.shape
    centre = (np.arange(bins) + 0.5) / bins
    level = np.full(rows, np.nan)
    for r in range(rows):
        filled = counts[r, :] > 0
        if filled.sum() < 2:
            continue
        share = counts[r, filled].cumsum()
        share = (share - 0.5) / share[-1]
        level[r] = np.interp(p, share, centre[filled])
    return level
