"""Restate a problem on a graph that is smaller and kinder to the cache."""

from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import Indices
from swarm_nx.kernels.partition.contract import connected_pieces, renumber
from swarm_nx.kernels.partition.level import Level
from swarm_nx.kernels.partition.presolve import fold_certain
from swarm_nx.methods.communities.bat import Bat, Position, singletons
from swarm_nx.methods.communities.objective import Objective

# Presolve copies the graph, which pays only where this share of the nodes are leaves.
MIN_LEAF_SHARE = 0.05
# Beyond this many nodes their labels and masses outgrow the processor's cache.
CACHED_NODES = 50_000


class Prepared(NamedTuple):
    level: Level
    node_of: Indices
    """For each original node, its node in `level`."""
    start: Position


def prepare(objective: Objective, bat: Bat) -> Prepared:
    level = objective.level
    node_of = singletons(level)
    if objective.is_undirected_modularity and (np.diff(level.indptr) == 1).mean() > MIN_LEAF_SHARE:
        components = connected_pieces(level, np.zeros_like(node_of))
        node_of = fold_certain(level, components, objective.penalty)
        level = bat.shrink(level, node_of, renumber(node_of, len(node_of)))
    labels = singletons(level)
    n = len(labels)
    if n <= CACHED_NODES:
        return Prepared(level, node_of, bat.place(level, labels))

    # Number the nodes community by community, so that neighbours lie close in memory.
    bat.settle(level, labels)
    renumber(labels, n)
    rank = np.empty_like(labels)
    rank[np.argsort(labels, kind="stable")] = singletons(level)
    level = bat.shrink(level, rank, n)
    return Prepared(level, rank.take(node_of), bat.carry(level, rank, labels))
