import numpy as np


def diet_overlap(meals, supply):
    """How closely the diet of each animal follows the food on offer."""
    available = supply / supply.sum()
    totals = meals.sum(axis=0)
    totals = np.where(totals == 0, np.finfo(float).eps, totals)
    diet = meals / totals
    affinity = np.sqrt(diet * available[:, None]).sum(axis=0)
    return affinity, diet
