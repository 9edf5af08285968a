import numpy as np


def epoch_match(seen, model, length):
    """Cosine between each channel and its prediction, in consecutive epochs."""
    chans, total = seen.shape
    epochs = total // length
    seen = seen[:, : length * epochs].reshape(chans, length, epochs)
    model = model[:, : length * epochs].reshape(chans, length, epochs)

    fit = np.zeros((chans, epochs))
    for e in range(epochs):
        a = seen[:, :, e]
        b = model[:, :, e]
        size = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        fit[:, e] = np.sum(a * b, axis=1) / (size + 1e-9)
    return fit, fit.min(axis=1)
