"""Communities across a range of resolutions."""

from collections.abc import Hashable, Iterable
from typing import get_args

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx.graph import Graph
from swarm_nx.methods.communities.objective import MAX_RESOLUTION, ObjectiveName
from swarm_nx.methods.communities.sweep import stable_ranges, sweep
from swarm_nx.record import Effort
from swarm_nx.run import Progress
from swarm_nx_adapters.api.communities import scored_partition
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import (
    Seed,
    check_choice,
    check_count,
    check_number,
    start_run,
)
from swarm_nx_adapters.results.sweep import Sweep

MAX_STEPS = 1000


def resolution_sweep(
    G: AnyGraph,
    resolutions: int | Iterable[float] = 20,
    *,
    weight: Hashable | None = "weight",
    objective: ObjectiveName = "modularity",
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Sweep:
    """Find communities at each of several resolutions, and mark the ranges that are stable.

    Parameters
    ----------
    G, weight, objective
        As in `bat_communities`.
    resolutions : int or iterable of float
        The values, or how many to space evenly on a log scale: from 0.1 to 10 for modularity,
        and for ``"cpm"`` from the graph's density up to its mean edge weight.
    seed, effort, time_limit, n_jobs, progress
        As in every search. At the time limit, only the resolutions completed are returned.

    Returns
    -------
    Sweep
        A list of `Communities` by ascending resolution. ``.to_frame()`` gives the count, score
        and stability at each, and ``.stable_ranges`` the stretches that keep one partition.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> sweep = swarm_nx.resolution_sweep(nx.ring_of_cliques(5, 6), [0.5, 1, 2, 30], seed=0)
    >>> [len(found) for found in sweep], sweep.stable_ranges
    ([5, 5, 5, 30], [(0.5, 2.0)])
    """
    check_choice("objective", objective, get_args(ObjectiveName))
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        graph = edges.to_graph()
        values = _resolutions(resolutions, graph, objective)
        steps = sweep(graph, objective, values, run)
        record = run.record()
    partitions = (
        scored_partition(edges, graph, objective, resolution, step.labels, record)
        for resolution, step in zip(values, steps, strict=False)
    )
    ranges = [(values[first], values[last]) for first, last in stable_ranges(steps)]
    return Sweep(partitions, [step.stability for step in steps], ranges, record)


def _resolutions(
    asked: int | Iterable[float], graph: Graph, objective: ObjectiveName
) -> list[float]:
    if isinstance(asked, Iterable):
        values = sorted(
            {
                check_number("a resolution", value, at_least=0, at_most=MAX_RESOLUTION[objective])
                for value in asked
            }
        )
    else:
        low, high = 0.1, 10.0
        if objective == "cpm" and len(graph.weights):
            high = float(graph.weights.mean()) / (1 + graph.directed)
            low = high * len(graph.weights) / graph.n_nodes**2
        count = min(check_count("resolutions", asked), MAX_STEPS + 1)
        values = sorted({float(f"{value:.4g}") for value in np.geomspace(low, high, count)})
    if not 0 < len(values) <= MAX_STEPS:
        raise InputError(f"A sweep takes 1 to {MAX_STEPS} resolutions. Give that many.")
    return values
