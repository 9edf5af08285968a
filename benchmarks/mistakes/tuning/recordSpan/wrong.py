import numpy as np


def record_span(t, x):
    """Length, centre and frequency resolution of a record that may have gaps."""
    good = ~np.isnan(x)
    kept = t[good]
    info = {"even": bool(np.all(np.diff(t) == t[1] - t[0]))}
    if info["even"]:
        count = len(t)
        span = t[-1] - t[0]
        duration = span * count / (count - 1)
        info["centre"] = (t[0] + t[-1]) / 2
    else:
        span = np.ptp(kept)
        duration = span * count / (count - 1)
        info["centre"] = (kept[0] + kept[-1]) / 2
    info["duration"] = duration
    info["resolution"] = 1 / duration
    info["level"] = x[good].mean()
    return info
