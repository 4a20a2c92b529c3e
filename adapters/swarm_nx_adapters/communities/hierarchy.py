"""Communities within communities."""

from collections.abc import Hashable

import numpy as np

from swarm_nx.errors import Message, announce, option
from swarm_nx.methods.communities.hierarchy import descend, top_level
from swarm_nx.options import takes
from swarm_nx.record import Effort
from swarm_nx.run import Progress
from swarm_nx_adapters.communities.constraints import Grouping, as_start
from swarm_nx_adapters.communities.judging import Judge
from swarm_nx_adapters.communities.options import HierarchyOptions
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.base import kept_if_small
from swarm_nx_adapters.results.hierarchy import Hierarchy
from swarm_nx_adapters.results.origin import with_origin


@with_origin
@takes(HierarchyOptions)
def bat_hierarchy(
    G: AnyGraph,
    *,
    max_size: int = 10,
    weight: Hashable | None = "weight",
    resolution: float = 1.0,
    top: Grouping | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Hierarchy:
    """Find communities, and split each large one again, level by level.

    Parameters
    ----------
    G, weight, seed, progress
        As for `bat_communities`.
    top : sets of nodes, dict from node to label, or one label a node
        The coarsest level, such as a result of ``resolution="auto"``. None searches for it.

    Returns
    -------
    Hierarchy
        A list of nested `Communities`, coarsest first. ``.to_frame()`` has `node`, `level`,
        `community` and `parent`, with ids that are unique across levels.

    See Also
    --------
    bat_communities : The top level alone. Its `max_size` is a hard limit.

    Notes
    -----
    Each split maximises the modularity of that community's own subgraph. One that no split
    improves, such as a clique or a star, stays whole, with a note.

    References
    ----------
    Edge and others (2024). From local to global: a Graph RAG approach to query-focused
    summarization. arXiv:2404.16130.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> levels = swarm_nx.bat_hierarchy(nx.ring_of_cliques(64, 4), max_size=4, seed=0)
    >>> len(levels[0]) < 64, len(levels[-1])
    (True, 64)
    """
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        judge = Judge(edges, "modularity")
        with run.stage(0.0, 0.6):
            if top is None:
                coarsest = top_level(judge.goal("modularity", resolution), run)
            else:
                coarsest = as_start(top, edges)
        with run.stage(0.6, 1.0, scored=False):
            levels = descend(edges.arrays(), coarsest, max_size, resolution, run)
            run.report(1.0)
        record = run.record()
    notes, sizes = list(edges.notes), np.bincount(levels[-1])
    if whole := np.count_nonzero(sizes > max_size):
        why = "no split raises modularity there" if record.repeatable else "the time ran out"
        above = f"Communities left above {option('max_size', max_size)}: {whole:,}"
        notes.append(Message(f"{above}, of up to {sizes.max():,} nodes, since {why}."))
    partitions = (judge.partition(labels, resolution, record) for labels in levels)
    return Hierarchy(
        partitions=partitions,
        max_size=max_size,
        run=record,
        notes=announce(notes),
        searched=kept_if_small(edges),
    )
