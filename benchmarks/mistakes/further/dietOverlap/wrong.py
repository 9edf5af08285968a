import numpy as np


def diet_overlap(meals, supply):
    """How closely the diet of each animal follows the food on offer."""
    available = supply / supply.sum()
    diet = meals / meals.sum(axis=0)
    affinity = np.sqrt(diet * available[:, None]).sum(axis=0)
    return affinity, diet
