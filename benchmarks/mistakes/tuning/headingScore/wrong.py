import numpy as np


def heading_score(truth, guess, slack):
    """Share of runway headings found, either way round. 0 stands for no heading."""
    present = truth > 0
    if not present.any():
        return 0.0, 0
    gap = np.abs(truth - guess)
    half_turns = 180 * np.floor(gap / 180 + 0.5)
    close = np.abs(gap - half_turns)[present] < slack
    hits = close.sum()
    return hits / present.sum(), hits
