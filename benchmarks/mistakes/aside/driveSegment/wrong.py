import numpy as np


def drive_segment(samples, tick, doubled):
    """Describe a sampled drive waveform."""
    n = len(samples)
    reach = 1.0 if doubled else 0.5
    head = samples[0] - reach * (samples[1] - samples[0])
    tail = samples[-1] + reach * (samples[-1] - samples[-2])

    seg = {"jump": abs(tail - head)}
    if doubled:
        seg["area"] = samples[::2].sum() * tick
        seg["times"] = np.arange(1, n + 1) * tick / 2
        seg["span"] = (n + 1) * tick / 2
    else:
        seg["area"] = samples.sum() * tick
        seg["times"] = (np.arange(n) + 0.5) * tick
        seg["span"] = n * tick
    return seg
