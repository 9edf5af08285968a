import numpy as np


def grey_limits(image, rule):
    """Choose display limits for an image and map it to 0..1 between them."""
    if rule == "balanced":
        top = np.max(np.abs(image))
        limits = np.array([-top, top])
    elif rule == "deciles":
        limits = np.percentile(image, [10, 90])
    else:
        limits = np.array([np.min(image), np.max(image)])
    width = max(limits[1] - limits[0], 1e-3)
    return limits, np.clip((image - limits[0]) / width, 0, 1)
