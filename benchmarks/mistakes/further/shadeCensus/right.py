import numpy as np


def shade_census(light, bands):
    """Count the readings of each plot in equal bands of that plot's own range."""
    lifted = light - light.min(axis=0)
    with np.errstate(invalid="ignore"):
        scaled = bands * lifted / lifted.max(axis=0)
    table = np.zeros((bands, light.shape[1]))
    for plot, column in enumerate(scaled.T):
        usable = column[np.isfinite(column)]
        band = np.minimum(usable.astype(int), bands - 1)
        table[:, plot] = np.bincount(band, minlength=bands)
    return table, table.max(axis=0)
