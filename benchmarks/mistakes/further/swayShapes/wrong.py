import numpy as np


def sway_shapes(springs, passes):
    """The two slowest sway modes of a tower of unit floors."""
    floors = len(springs)
    drift = np.eye(floors) - np.eye(floors, k=-1)
    stiffness = drift.T @ np.diag(springs) @ drift
    basis = np.column_stack([np.ones(floors), np.arange(1, floors + 1)])
    for _ in range(passes):
        basis, _r = np.linalg.qr(np.linalg.solve(stiffness, basis))
    reduced = basis.T @ stiffness @ basis
    values = np.diag(reduced)
    return np.sqrt(values) / (2 * np.pi), np.abs(basis)
