"""Split large communities again and again. One search serves all the communities of a level."""

from dataclasses import replace
from math import log

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.climb import climb
from swarm_nx.methods.communities.layered import Edges
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import FREE, Constraints, Problem
from swarm_nx.methods.communities.search import search
from swarm_nx.methods.communities.stopping import SMALL_ARCS
from swarm_nx.run import HaltedError, Run

# Below the top, where graphs are small and one cycle nearly solves them. None is that cycle.
PASSES = {"fast": None, "normal": None, "thorough": 300}
SMALL_TOP_PASSES = {"fast": 1, "normal": 80, "thorough": None}


def top_level(goal: Objective, run: Run) -> Indices:
    """A small graph gets none of the extra work that finds its last digits, since levels follow."""
    small = len(goal.level.indices) < 2 * SMALL_ARCS
    return search(Problem(goal), run, passes=SMALL_TOP_PASSES[run.effort] if small else None)


def completed(goal: Objective, given: np.ndarray, run: Run) -> Indices:
    """Given communities, numbered from 0, after each FREE node has joined one or founded one."""
    if not (given == FREE).any():
        return given.astype(np.uint32)
    return climb(Problem(goal.standardised(), Constraints(pins=given)), run)


def descend(
    edges: Edges,
    top: Indices,
    max_size: int,
    resolution: float,
    run: Run,
    wanted: np.ndarray | None = None,
) -> list[Indices]:
    """The levels from `top` down; at the time limit, those that are complete.

    `wanted` marks the nodes of the communities that may be split. None is all.
    """
    levels, wanted = [top], np.ones(len(top), bool) if wanted is None else wanted
    largest = np.bincount(top).max(initial=0)
    while True:
        labels = levels[-1]
        sizes = np.bincount(labels)[labels]
        wanted = wanted & (sizes > max_size)
        if not wanted.any() or run.out_of_time():
            return levels
        done = 1 - log(sizes[wanted].max() / max_size) / log(largest / max_size)
        try:
            with run.stage(done, done, scored=False):
                finer = split_again(edges, labels, wanted, resolution, run)
        except HaltedError:
            return levels
        wanted &= ~unsplit(labels, finer)
        if wanted.any() and not run.out_of_time():
            levels.append(finer)


def split_again(
    edges: Edges, labels: Indices, wanted: np.ndarray, resolution: float, run: Run
) -> Indices:
    """With each community of the `wanted` nodes split by the modularity of its own subgraph."""
    goal = own_modularity(edges, labels, wanted, resolution)
    if (passes := PASSES[run.effort]) is None:
        return split_off(labels, wanted, climb(Problem(goal.standardised()), run))
    return split_off(labels, wanted, search(Problem(goal), run, passes=passes))


def own_modularity(
    edges: Edges, labels: Indices, wanted: np.ndarray, resolution: float
) -> Objective:
    """Over the `wanted` nodes, with each community as a graph of its own."""
    _, sources, targets, weights, directed = edges
    kept = np.flatnonzero(wanted.take(sources))
    kept = kept[labels.take(sources.take(kept)) == labels.take(targets.take(kept))]
    place = (wanted.cumsum() - 1).astype(np.uint32)
    ends = place.take(sources.take(kept)), place.take(targets.take(kept))
    graph = Graph.from_edges(int(wanted.sum()), *ends, weights.take(kept), directed)
    goal = Objective.of_parts(graph, labels[wanted])
    return replace(goal, penalty=resolution * goal.penalty)


def split_off(labels: np.ndarray, chosen: np.ndarray, pieces: np.ndarray) -> Indices:
    """With the `chosen` nodes in communities of their own, and all of them numbered from 0."""
    finer = labels.astype(np.int64)
    finer[chosen] = finer.max(initial=0) + 1 + pieces
    return ((np.bincount(finer) > 0).cumsum() - 1).astype(np.uint32)[finer]


def unsplit(labels: Indices, finer: Indices) -> np.ndarray:
    """For each node, whether its community is whole in the finer partition."""
    return np.bincount(labels)[labels] == np.bincount(finer)[finer]
