import numpy as np


def gate_counts(passes, opens, span):
    """Count those who pass in each opening of a gate."""
    tally = []
    for start in opens:
        stop = start + span
        inside = (passes >= start) & (passes < stop)
        tally.append(np.count_nonzero(inside))
    return np.array(tally), max(tally)
