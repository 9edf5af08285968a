import numpy as np

DEPOT, MASS, VOLUME = range(3)


def unload_lorries(stock, fleet, limit):
    """Overweight lorries leave their cargo at their depot."""
    stock, fleet = stock.copy(), fleet.copy()
    overweight = np.flatnonzero(fleet[:, MASS] > limit)
    total = fleet[overweight, MASS].sum()
    for lorry in overweight:
        home = fleet[lorry, DEPOT].astype(int) - 1
        stock[home] += fleet[lorry, [MASS, VOLUME]]
        fleet[lorry, MASS:] = 0
    return stock, fleet, total
