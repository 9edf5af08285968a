import numpy as np


def link_pose(link):
    x, y, turn = link
    c, s = np.cos(turn), np.sin(turn)
    return np.array([[c, -s, x], [s, c, y], [0, 0, 1]])


def chain_pose(links, first, last, so_far=None):
    """Planar transform along a chain whose rows are (x, y, turn)."""
    if so_far is None:
        so_far = link_pose(links[first]) if first <= last else np.eye(3)
    if first == last:
        return so_far
    if first < last:
        return chain_pose(links, first + 1, last, so_far @ link_pose(links[first + 1]))
    return chain_pose(links, first - 1, last, so_far @ np.linalg.inv(link_pose(links[first])))
