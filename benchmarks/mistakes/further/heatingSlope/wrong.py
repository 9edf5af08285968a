import numpy as np


def _covariance(x, y):
    products = x * y
    return products.sum() / (x.size - 1)


def heating_slope(outside, fuel, base):
    """Fuel for each degree of cold, the fuel burnt anyway, and the scatter."""
    degrees = base - outside
    gain = _covariance(degrees, fuel) / np.var(degrees, ddof=1)
    offset = fuel.mean() - gain * degrees.mean()
    residual = fuel - offset - gain * degrees
    return gain, offset, np.sqrt(residual @ residual / (fuel.size - 2))
