import numpy as np

GRAVITY = 9.81
WATER = 1000.0


def overburden(porosity, depth, grain):
    """Vertical stress in kPa down several boreholes, one in each column."""
    bulk = (1 - porosity) * grain + porosity * WATER
    between = (bulk[:-1] + bulk[1:]) / 2
    cap = bulk[0] * depth[0]
    layers = between * np.diff(depth)[:, None]
    burden = np.r_[np.atleast_2d(cap), layers]
    return GRAVITY * np.cumsum(burden, axis=0) / 1000
