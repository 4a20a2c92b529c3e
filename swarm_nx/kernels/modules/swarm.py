"""What the refined swarm adds to the partition engine, for the Potts model on single nodes.

A partition's fitness is the sum over its modules of (inner weight - resolution * pairs).
"""

import numpy as np

from swarm_nx.kernels.communities import contract as sets
from swarm_nx.kernels.communities.level import Level, add_link
from swarm_nx.kernels.jit import Floats, Indices, fill, helper, kernel

# Weights average about 1, so a smaller gain is rounding.
MIN_GAIN = 1e-9
AWAKE = -1.0


@kernel
def merge_modules(
    level: Level, labels: Indices, sizes: Floats, touched: Floats, slack: Floats, resolution: float
) -> int:
    """Join each module that has a touched node to its best partner, where that gains.

    Wakes the nodes of joined modules, and returns the number of joins.
    """
    indptr, indices, weights = level.indptr, level.indices, level.weights
    n = len(labels)
    head, following = _link_members(labels, n)
    near, link, wanted = np.empty(n + 1, np.uint32), np.zeros(n), np.zeros(n, np.uint32)
    joined = sets.new_forest(n)
    for node in range(n):
        wanted[labels[node]] |= touched[node] < 0
    joins = 0
    for module in range(n):
        # Two lone nodes are the move's business. A size of 0 marks a module as taken.
        if not wanted[module] or sizes[module] < 2:
            continue
        n_near, member = np.uint32(0), head[module]
        while member != sets.UNSEEN:
            for arc in range(indptr[member], indptr[member + 1]):
                n_near = add_link(link, near, n_near, labels[indices[arc]], weights[arc])
            member = following[member]
        partner, best = np.int64(-1), MIN_GAIN
        for i in range(n_near):
            other = near[i]
            gain = link[other] - resolution * sizes[module] * sizes[other]
            link[other] = 0.0
            if gain > best and other != module and sizes[other] > 0:
                partner, best = np.int64(other), gain
        if partner >= 0:
            joined[module], sizes[module], sizes[partner] = partner, 0.0, 0.0
            joins += 1
    for node in range(n):
        if sizes[labels[node]] == 0:
            labels[node], slack[node] = joined[labels[node]], AWAKE
    return joins


@kernel
def combine(
    level: Level, labels: Indices, offered: Indices, resolution: float, accept: Floats
) -> float:
    """Overlay two partitions, and take the offered side of each region where it is fitter.

    A region is taken only if `accept` is positive at its lowest label. Returns the gain.
    """
    indptr, indices, weights = level.indptr, level.indices, level.weights
    n = len(labels)
    region = sets.new_forest(2 * n)
    sizes, gains, differs = np.zeros(2 * n), np.zeros(n), np.zeros(n, np.uint32)
    for node in range(n):
        sets.unite(region, labels[node], np.uint32(n + offered[node]))
        sizes[labels[node]] += 1
        sizes[n + offered[node]] += 1
    sets.flatten(region)
    # A region of one module on each side is the same on both, and costs nothing to judge.
    for label in range(2 * n):
        if sizes[label] > 0:
            differs[region[label]] += 1
    for node in range(n):
        own, new = labels[node], offered[node]
        if differs[region[own]] > 2:
            gain = resolution * (sizes[own] - sizes[n + new])
            for arc in range(indptr[node], indptr[node + 1]):
                other = indices[arc]
                gain += weights[arc] * (np.int64(offered[other] == new) - (labels[other] == own))
            gains[region[own]] += gain / 2
    total = 0.0
    for label in range(n):
        if gains[label] <= MIN_GAIN or accept[label] <= 0:
            gains[label] = 0.0
        total += gains[label]
    for node in range(n):
        if gains[region[labels[node]]] > 0:
            labels[node] = n + offered[node]
    sets.renumber(labels, 2 * n)
    return total


@helper
def _link_members(groups: Indices, n_groups: int) -> tuple[Indices, Indices]:
    """Each group's first member, and each node's next; UNSEEN ends a list."""
    head, following = np.empty(n_groups, np.uint32), np.empty(len(groups), np.uint32)
    fill(head, sets.UNSEEN)
    for node in range(len(groups) - 1, -1, -1):
        following[node] = head[groups[node]]
        head[groups[node]] = node
    return head, following
