import numpy as np


def rank_tones(a, b, freq, noise, with_errors):
    """Amplitude and phase of fitted tones, strongest first."""
    tones = {"freq": freq, "amp": np.hypot(a, b), "phase": np.degrees(np.arctan2(b, a))}
    if with_errors:
        tones["ampErr"] = 1.96 * noise / np.sqrt(freq)
        tones["phaseErr"] = np.degrees(tones["ampErr"] / tones["amp"])
    order = np.argsort(-tones["amp"], kind="stable")
    fields = ["freq", "amp", "phase"]
    if with_errors:
        fields += ["ampErr"]
    for field in fields:
        tones[field] = tones[field][order]
    return tones
