import numpy as np


def _working_radius(drum):
    return drum["core"] + (drum["layers"] + 0.5) * drum["gauge"]


def reel_travel(start, stop, drum):
    """The cable in the part turn between two readings of a reel, and the whole turns."""
    whole = np.floor(np.abs(stop - start) / 360)
    cable = _working_radius(drum) * np.radians((stop - start) % 360)
    return cable, whole
