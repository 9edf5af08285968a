import numpy as np


def panel_points(suns, celsius, p):
    """Points on a solar panel's curve, for irradiance in suns and cell temperature."""
    warm = celsius - 25
    kelvin = celsius + 273.15
    curved = (1 - p["bend"]) * suns + p["bend"] * suns**2

    out = {}
    out["short"] = p["shortAmps"] * suns * (1 + p["shortDrift"] * warm)
    out["peak"] = p["peakAmps"] * curved * (1 + p["peakDrift"] * warm)
    volts = p["peakVolts"] + 0.005 * kelvin * np.log(suns) + p["voltDrift"] * warm
    out["volts"] = np.maximum(0, volts)
    out["watts"] = out["peak"] * out["volts"]
    out["beforeKnee"] = 0.98 * p["shortAmps"] * curved * (1 + p["shortDrift"] * warm)
    out["afterKnee"] = 0.7 * p["peakAmps"] * curved * (1 + p["peakDrift"] * warm)
    return out
