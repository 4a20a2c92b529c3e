"""Communities within communities."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from swarm_nx.errors import Caveat, InputError, Message, announce, option
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.hierarchy import completed, descend, top_level
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import FREE
from swarm_nx.methods.communities.updating import Earlier, fresh_gain, updated_levels, updated_top
from swarm_nx.options import validate_options
from swarm_nx.record import Effort
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.communities.constraints import Grouping, as_partial
from swarm_nx_adapters.communities.identity import Succession, node_fingerprints
from swarm_nx_adapters.communities.judging import Judge
from swarm_nx_adapters.communities.options import HierarchyOptions
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.base import kept_if_small
from swarm_nx_adapters.results.hierarchy import Hierarchy
from swarm_nx_adapters.results.origin import with_origin
from swarm_nx_adapters.results.summary import counted

MAX_SIZE, RESOLUTION = 10, 1.0
# Quick searches of one graph differ by less, and a full search does better than a quick one.
CLEAR_GAIN = 0.005
# Until updates have touched this share of the nodes, that comparison is not worth its time.
CHECKED_DRIFT = 0.2


@with_origin
@validate_options(HierarchyOptions)
def bat_hierarchy(
    G: AnyGraph,
    *,
    max_size: int | None = None,
    weight: Hashable | None = "weight",
    resolution: float | None = None,
    top: Grouping | None = None,
    update: Hierarchy | None = None,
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
        Nodes that it leaves out join their neighbours.
    update : Hierarchy or None
        An earlier result, perhaps from `load`, to bring up to date with `G`. Only what the changed
        edges and nodes touch is searched again, and communities keep their ids.

    Returns
    -------
    Hierarchy
        A list of nested `Communities`, coarsest first. ``.to_frame()`` has `node`, `level`,
        `community` and `parent`, with ids that are unique across levels. After an update,
        ``.changes()`` lists the communities that are new, changed or gone.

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
    >>> G = nx.ring_of_cliques(6, 8)
    >>> before = swarm_nx.bat_hierarchy(G, seed=0)
    >>> G.add_edge("newcomer", 3)
    >>> swarm_nx.bat_hierarchy(G, update=before).changes()[["change", "joined"]].values.tolist()
    [['changed', 1]]
    """
    max_size, resolution = _limits(max_size, resolution, update)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        judge = Judge(edges, "modularity", team=run.team)
        prints = node_fingerprints(judge.graph, edges)
        succession = None if update is None else Succession(update, edges, prints)
        earlier = None if succession is None else succession.earlier()
        given = None if top is None else as_partial(top, edges, "top")
        if given is None and earlier and update and update.top_is_given:
            given = earlier.given_top()
        with run.stage(0.0, 0.6):
            goal = judge.goal("modularity", resolution)
            coarsest, remarks = _top(goal, given, earlier, run)
            if given is None and succession and succession.drift > CHECKED_DRIFT:
                remarks += _advice(fresh_gain(goal, coarsest, run))
        with run.stage(0.6, 1.0, scored=False):
            if earlier is None:
                levels = descend(edges.arrays(), coarsest, max_size, resolution, run)
            else:
                levels = updated_levels(
                    edges.arrays(), coarsest, earlier, max_size, resolution, run
                )
            run.report(1.0)
        record = run.record()
    notes = [*edges.notes, *remarks, *_left_whole(levels[-1], max_size, record.repeatable)]
    partitions = [judge.partition(labels, resolution, record) for labels in levels]
    return Hierarchy(
        partitions=partitions,
        max_size=max_size,
        top_is_given=given is not None,
        fingerprints=edges.in_callers_order(prints),
        lineage=None if succession is None else succession.lineage(partitions),
        run=record,
        notes=announce(notes + (succession.notes() if succession else [])),
        searched=kept_if_small(edges),
    )


def _limits(max_size: int | None, resolution: float | None, update: Any) -> tuple[int, float]:
    if update is None:
        return max_size or MAX_SIZE, resolution or RESOLUTION
    if not isinstance(update, Hierarchy):
        raise InputError(
            f"{option('update', bare=True)} is a {type(update).__name__}, not a hierarchy. Give an "
            "earlier result of this method. Save it as JSON, which swarm_nx.load opens."
        )
    kept = {"max_size": update.max_size, "resolution": update[0].resolution}
    for name, given in ("max_size", max_size), ("resolution", resolution):
        if given not in (None, kept[name]):
            raise InputError(
                f"The earlier hierarchy has {option(name, kept[name])}, which an update keeps. "
                f"Leave out {option(name, given)}, or search afresh without "
                f"{option('update', bare=True)}."
            )
    return update.max_size, update[0].resolution


def _top(
    goal: Objective, given: np.ndarray | None, earlier: Earlier | None, run: Run
) -> tuple[Indices, list[str]]:
    """The coarsest level, and notes on it."""
    if given is not None:
        left_out = int(np.count_nonzero(given == FREE))
        note = (
            f"The given top level lacks {counted(left_out, 'node')}. Each joined its neighbours' "
            "community, or founded one."
        )
        return completed(goal, given, run), [note] if left_out else []
    return top_level(goal, run) if earlier is None else updated_top(goal, earlier, run), []


def _advice(gain: float) -> list[str]:
    advice = (
        f"A fresh search would be clearly better: the top level's modularity is {gain:.1%} below "
        f"that of a quick one. Leave out {option('update', bare=True)} to start anew, with new ids."
    )
    return [Caveat(advice)] if gain > CLEAR_GAIN else []


def _left_whole(leaves: Indices, max_size: int, finished: bool) -> list[str]:
    sizes = np.bincount(leaves)
    if not (whole := np.count_nonzero(sizes > max_size)):
        return []
    why = "no split raises modularity there" if finished else "the time ran out"
    above = f"Communities left above {option('max_size', max_size)}: {whole:,}"
    return [Message(f"{above}, of up to {sizes.max():,} nodes, since {why}.")]
