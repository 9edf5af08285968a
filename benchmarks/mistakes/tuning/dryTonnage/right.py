import numpy as np

PER_BUSHEL = 25.4 / 1000
HANDLING = 0.85


def shrinkage(moisture, days):
    surplus = np.maximum(moisture - 14, 0) / 86
    return surplus * (1 - np.exp(-days / 30))


def dry_tonnage(bushels, moisture, days):
    """Saleable mass of stored grain."""
    tonnes = PER_BUSHEL * bushels * (1 - HANDLING * shrinkage(moisture, days))
    fresh = days < 3
    tonnes[fresh] = PER_BUSHEL * bushels[fresh]
    return tonnes
