import numpy as np

BLOCK = 48


def kiln_cooling(start, room, loss, max_hours):
    """Hourly temperature of a kiln until it is cool enough to open."""
    log = np.zeros(min(max_hours, BLOCK))
    temp, elapsed = start, 0
    while temp > room + 20 and elapsed < max_hours:
        radiated = 2e-11 * (temp + 273) ** 4
        temp = temp - loss * (temp - room) - radiated
        if elapsed == log.size:
            log = np.concatenate([log, np.zeros(BLOCK)])
        log[elapsed] = temp
        elapsed += 1
    return log[:elapsed], elapsed
