import numpy as np

STANDING_CHARGE = 12.5


def tariff_ledger(used, rates, meters, credit_notes):
    """The lines of a bill: usage, a standing charge, then credits."""
    parts = [
        used * rates,
        STANDING_CHARGE * np.ones(meters > 0),
        -credit_notes,
    ]
    ledger = np.concatenate(parts)
    return ledger, np.maximum(ledger.cumsum(), 0)
