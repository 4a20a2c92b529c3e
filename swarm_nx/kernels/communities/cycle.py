"""One V-cycle: move and contract on the way down, move again on the way up."""

import numpy as np

from swarm_nx.kernels.communities.contract import contract, refine, renumber
from swarm_nx.kernels.communities.level import Level, Scratch
from swarm_nx.kernels.communities.move import move_nodes, tally
from swarm_nx.kernels.jit import Indices, fill, is_raised, kernel

# Round a hub, a level may be only one node smaller than the last, so the descent is bounded.
MAX_COPIES = 12  # times the graph's arcs, in all levels; other graphs need 2 to 5
MAX_LEVELS = 40  # for graphs of mostly isolated nodes; halving would need fewer


@kernel
def v_cycle(
    level: Level, labels: Indices, penalty: float, heat: float, hot_sweeps: int,
    hasty: bool, polish: bool, scratch: Scratch,
) -> float:  # fmt: skip
    """Change `labels` in place and return the score gained, which heat can make negative.

    Heat applies at every level on the way down; `polish` adds the greedy moves on the way up.
    A `hasty` cycle contracts the first level's communities whole, as Louvain does.
    Labels keep their meaning from level to level, so one tally serves them all.
    """
    masses = tally(level, labels)
    gain, arcs_left = 0.0, MAX_COPIES * len(level.indices)
    finer = []
    for depth in range(MAX_LEVELS + 1):
        n = len(labels)
        slack = np.empty(n)
        fill(slack, -1.0)
        gain += move_nodes(level, labels, slack, masses, penalty, heat, hot_sweeps, scratch)
        if is_raised(scratch.halt):
            break
        groups = labels.copy() if hasty and depth == 0 else refine(level, labels, penalty, scratch)
        n_groups = renumber(groups, n)
        arcs_left -= len(level.indices)
        if n_groups == n or arcs_left < 0 or depth == MAX_LEVELS:
            break
        finer.append((level, labels, groups, slack))
        level = contract(level, groups, n_groups, scratch)
        carried = np.empty(n_groups, np.uint32)
        for node in range(n):
            carried[groups[node]] = labels[node]
        labels = carried
    for depth in range(len(finer) - 1, -1, -1):
        coarse = labels
        level, labels, groups, slack = finer[depth]
        for node in range(len(labels)):
            labels[node] = coarse[groups[node]]
            slack[node] = -1.0
        if polish:
            gain += move_nodes(level, labels, slack, masses, penalty, 0.0, np.int64(0), scratch)
    return gain
