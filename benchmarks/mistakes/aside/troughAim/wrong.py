import numpy as np


def trough_aim(zenith, bearing, slope, stop):
    """Roll of a collector on a sloping north-south axle, and the sun's angle to its normal."""
    z, b, s = np.radians(zenith), np.radians(bearing), np.radians(slope)
    east = np.sin(z) * np.sin(b)
    north = np.sin(z) * np.cos(b)
    across = np.cos(z) * np.cos(s) - north * np.sin(s)
    roll = np.clip(np.degrees(np.arctan2(east, across)), -stop, stop)

    sun = np.array([east, across])
    normal = np.array([np.sin(np.radians(roll)), np.cos(np.radians(roll))])
    incidence = np.degrees(np.arccos(np.abs(np.sum(sun * normal, axis=0))))
    return roll, incidence
