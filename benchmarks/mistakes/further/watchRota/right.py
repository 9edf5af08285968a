import numpy as np


def watch_rota(grade, hours):
    """Order a crew as officers, mates, hands."""
    hands, mates, officers = (np.flatnonzero(grade == g) for g in (1, 2, 3))
    if officers.size == 0:
        officers = np.array([mates[0]])
        mates = mates[1:]
    mean_hours = hours[officers].mean()
    order = np.concatenate([officers, mates, hands])
    return order, mean_hours
