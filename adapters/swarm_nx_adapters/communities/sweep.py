"""Communities across a range of resolutions."""

from collections.abc import Hashable, Iterable

import numpy as np

from swarm_nx.errors import InputError, announce
from swarm_nx.graph import Graph
from swarm_nx.limits import MAX_RESOLUTION
from swarm_nx.methods.communities.objective import ObjectiveName
from swarm_nx.methods.communities.sweep import stable_ranges, sweep
from swarm_nx.options import check, validate_options
from swarm_nx.record import Effort
from swarm_nx.run import Progress
from swarm_nx_adapters.communities.judging import Judge
from swarm_nx_adapters.communities.options import SweepOptions
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.origin import with_origin
from swarm_nx_adapters.results.sweep import Sweep

MAX_STEPS = 1000


@with_origin
@validate_options(SweepOptions)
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
    """Find communities at each of several resolutions, and recommend one.

    Parameters
    ----------
    G, weight, seed, progress
        As for `bat_communities`.
    resolutions : int or iterable of float
        The values, or how many to space evenly on a log scale: from 0.1 to 10 for modularity,
        and for ``"cpm"`` from the graph's density up to its mean edge weight.

    Returns
    -------
    Sweep
        A list of `Communities` by ascending resolution. ``.to_frame()`` gives the count, score,
        evidence and stability at each, ``.recommended`` the resolution to use, and
        ``.stable_ranges`` the stretches that keep one partition. At the time limit, it holds only
        the resolutions completed.

    See Also
    --------
    bat_communities : With ``resolution="auto"``, the best partition alone, and sooner.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> sweep = swarm_nx.resolution_sweep(nx.ring_of_cliques(5, 6), [0.5, 1, 2, 30], seed=0)
    >>> [len(found) for found in sweep], sweep.stable_ranges
    ([5, 5, 5, 30], [(0.5, 2.0)])
    """
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        judge = Judge(edges, objective)
        values = _resolutions(resolutions, judge.graph, objective)
        steps = sweep(judge.graph, objective, values, run)
        record = run.record()
    partitions = (
        judge.partition(step.labels, resolution, record)
        for resolution, step in zip(values, steps, strict=False)
    )
    ranges = [(values[first], values[last]) for first, last in stable_ranges(steps)]
    return Sweep(
        partitions=partitions,
        stability=[step.stability for step in steps],
        stable_ranges=ranges,
        run=record,
        notes=announce(edges.notes),
    )


def _resolutions(
    asked: int | Iterable[float], graph: Graph, objective: ObjectiveName
) -> list[float]:
    if isinstance(asked, Iterable):
        most = MAX_RESOLUTION[objective]
        values = sorted({check("resolution", x, float, at_least=0, at_most=most) for x in asked})
    else:
        low, high = 0.1, 10.0
        if objective == "cpm" and len(graph.weights):
            high = float(graph.weights.mean()) / (1 + graph.directed)
            low = high * len(graph.weights) / graph.n_nodes**2
        count = min(check("resolutions", asked, int, at_least=1), MAX_STEPS + 1)
        values = sorted({float(f"{value:.4g}") for value in np.geomspace(low, high, count)})
    if not 0 < len(values) <= MAX_STEPS:
        raise InputError(f"A sweep takes 1 to {MAX_STEPS} resolutions. Give that many.")
    return values
