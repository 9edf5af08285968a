import numpy as np


def relax_rod(u, steps, log_every):
    """Let heat spread along a rod with fixed ends."""
    u = np.array(u, dtype=float)
    history = []
    for k in range(1, steps + 1):
        change = 0.25 * (u[:-2] - 2 * u[1:-1] + u[2:])
        u[1:-1] += change
        if divmod(k, log_every)[1] == 0:
            history.append([k, u.mean()])
    return u, np.reshape(history, (-1, 2))
