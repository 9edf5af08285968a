import numpy as np


def tidy_flows(flows, floor_share):
    """Clean a table of flows between regions and give each region's net inflow."""
    flows = np.array(flows, dtype=float)
    np.fill_diagonal(flows, 0)
    flows[np.where(np.isnan(flows))] = 0
    flows[np.where(np.isinf(flows))] = 0
    largest = flows.max()
    if largest > 0:
        flows[flows < floor_share * largest] = 0
    net = flows.sum(axis=0) - flows.sum(axis=1)
    return flows, net
