import numpy as np


def drop_quiet(x, hop, range_db):
    """Rebuild a signal from the frames that are within range_db of the loudest."""
    width = 2 * hop
    taper = np.hanning(width)
    frames = np.array([taper * x[s : s + width] for s in range(0, len(x) - width + 1, hop)])
    level = 20 * np.log10(np.linalg.norm(frames, axis=1) + 1e-12)
    loud = level > level.max() - range_db
    frames = frames[loud]

    y = np.zeros((len(loud) - 1) * hop + width)
    for k, frame in enumerate(frames):
        y[k * hop : k * hop + width] += frame
    return y, len(frames)
