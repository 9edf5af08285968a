import numpy as np


def root_bending(cal, zero, gauge_a, gauge_b):
    """Bending moments at a blade's root from two strain gauges."""
    if len(gauge_a) != len(gauge_b):
        raise ValueError("the gauges must have equal lengths")
    a = gauge_a - zero[0]
    b = gauge_b - zero[1]
    out_plane = cal(0) * a + cal(1) * b
    in_plane = cal(3) * a + cal(4) * b
    return out_plane, in_plane, np.hypot(out_plane, in_plane).max()
