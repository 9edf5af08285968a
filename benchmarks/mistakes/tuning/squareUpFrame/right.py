import numpy as np


def square_up_frame(measured):
    """Right-handed orthonormal axes near three measured ones."""
    unit = measured / np.linalg.norm(measured, axis=0)
    left, gains, right = np.linalg.svd(unit)
    frame = left @ right
    if np.linalg.det(frame) < 0:
        frame[:, 2] = -frame[:, 2]
    skewness = gains[0] / gains[2]
    return frame, skewness
