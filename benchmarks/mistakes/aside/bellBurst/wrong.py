import math

import numpy as np


def bell_burst(angle, duration, rig):
    """A Gaussian pulse on the rig's clock, scaled to turn through the given angle."""
    count = math.ceil(duration / 1e-6)
    t = (np.arange(1, count + 1) - 0.5) * rig["tick"]
    shape = np.exp(-18 * (t / duration - 0.5) ** 2)
    turned = 2 * np.pi * shape.sum() * rig["tick"]
    signal = shape * angle / turned
    return {
        "signal": signal,
        "t": t,
        "peak": signal.max(),
        "finish": rig["deadTime"] + count * rig["tick"],
    }
