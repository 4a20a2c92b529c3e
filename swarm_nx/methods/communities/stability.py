"""How far independent runs agree, with no n x n matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.communities.problem import Problem


def agreement(labels: Indices, other: Indices) -> Floats:
    """For each node, the Jaccard index of its communities in two partitions."""
    _, cell, shared = np.unique(
        labels.astype(np.int64) << 32 | other, return_inverse=True, return_counts=True
    )
    both = shared[cell]
    return both / (np.bincount(labels)[labels] + np.bincount(other)[other] - both)


def confidence(labels: Indices, runs: Sequence[Indices]) -> Floats:
    return sum((agreement(labels, run) for run in runs), np.zeros(len(labels))) / len(runs)


def consensus_problem(problem: Problem, runs: Sequence[Indices]) -> Problem:
    """The same problem, in which an edge counts by how many runs leave it uncut."""
    level = problem.objective.level
    rows = np.repeat(np.arange(len(level.mass)), np.diff(level.indptr))
    uncut = sum((run[rows] == run[level.indices] for run in runs), np.zeros(len(rows)))
    # Half the votes leave an edge its weight. With fewer it keeps a trace, as the kernels need.
    share = np.where(2 * uncut >= len(runs), 2 * uncut / len(runs), 1e-6)
    voted = level._replace(weights=level.weights * share)
    objective = replace(problem.objective, level=voted, is_undirected_modularity=False)
    return replace(problem, objective=objective)
