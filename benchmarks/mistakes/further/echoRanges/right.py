import numpy as np

HALF_SOUND_SPEED = 750


def echo_ranges(pings, rate, least):
    """Range to the loudest echo of each ping, or 0 where none is loud enough."""
    strength = pings.max(axis=0)
    distance = HALF_SOUND_SPEED * (pings.argmax(axis=0) + 1) / rate
    distance[strength < least] = 0
    found = np.zeros_like(distance)
    found[distance > 0] = 1
    return {
        "time": np.arange(pings.shape[1]) / 4,
        "range": distance,
        "found": found,
    }
