import numpy as np

BOX = {
    "rate": np.array([24.5, 11.2, 7.35, 3.1, 0.85]),
    "offset": np.array([0, 0.125, 0.4, 0.75, 0.3]),
    "wobble": np.array([0.002, 0.004, 0.01, 0.015, 0.03]),
}


def gear_phases(t, t0, pick, steady):
    """Turns made by the chosen shafts of a gearbox at each time."""
    t = t[:, None]
    if steady:
        turns = (t - t0) * BOX["rate"][pick]
    else:
        nominal = t * BOX["rate"] + BOX["offset"]
        actual = nominal + BOX["wobble"] * np.sin(2 * np.pi * t)
        turns = actual[:, pick]
    return turns
