import numpy as np

HALF_TURN = {"deg": 180, "grad": 200}


def to_radians(angles, unit, scalar=False):
    values = np.atleast_1d(angles).astype(float)
    if unit in HALF_TURN:
        values = values * np.pi / HALF_TURN[unit]
    return values[0] if scalar else values


def ply_stiffness(along, across, lay, unit="deg"):
    """The 2-by-2 stiffness of a ply whose fibres are laid at an angle."""
    theta = to_radians(lay, unit)
    c, s = np.cos(theta), np.sin(theta)
    turn = np.array([[c, -s], [s, c]])
    return turn @ np.diag([along, across]) @ turn.T
