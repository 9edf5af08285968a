import numpy as np


def _cap_flow(record, ceiling):
    record["flow"] = np.minimum(record["flow"], ceiling)
    return record


def audit_meter(meter, ceiling):
    """Cap a meter's readings; return the volume and the share that were altered."""
    record = dict(meter)
    repaired = _cap_flow(record, ceiling)
    altered = np.abs(record["flow"] - repaired["flow"]) > 1e-8
    return repaired["flow"].sum() * repaired["step"], altered.mean()
