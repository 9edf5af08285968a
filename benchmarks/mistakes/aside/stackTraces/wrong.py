import numpy as np


def stack_traces(traces, lags, weights):
    """Advance each trace by its lag in samples, weight it and add them up."""
    traces = traces.copy()
    for k, d in enumerate(lags):
        if d > 0:
            traces[k] = weights[k] * np.pad(traces[k, d:], (0, d))
        elif d < 0:
            traces[k] = weights[k] * np.pad(traces[k, :d], (-d, 0))
    beam = traces.sum(axis=0)
    return beam, np.sum(beam**2)
