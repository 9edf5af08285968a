import numpy as np

GRAVITY = (0.0, -9.81)


def arm_torques(q, qd, qdd, length, mass, g=None):
    """Joint torques of a planar arm with a point mass at the tip of each link."""
    n = len(q)
    th, w, wd = np.cumsum(q), np.cumsum(qd), np.cumsum(qdd)
    r = np.column_stack([length * np.cos(th), length * np.sin(th)])
    a = -np.array(GRAVITY) if g is None else -np.array(g)

    force = np.zeros((n, 2))
    for j in range(n):
        a = a + wd[j] * np.array([-r[j, 1], r[j, 0]]) - w[j] ** 2 * r[j]
        force[j] = mass[j] * a

    tau = np.zeros(n)
    f = np.zeros(2)
    moment = 0.0
    for j in reversed(range(n)):
        f = f + force[j]
        moment += r[j, 0] * f[1] - r[j, 1] * f[0]
        tau[j] = moment
    return tau
