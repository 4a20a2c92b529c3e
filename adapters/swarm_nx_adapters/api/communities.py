"""Communities by bat swarm."""

from collections.abc import Hashable
from typing import get_args

from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.communities.search import search
from swarm_nx.record import Effort
from swarm_nx.run import Progress
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, check_choice, check_number, start_run
from swarm_nx_adapters.results.base import largest_first
from swarm_nx_adapters.results.communities import Communities


def bat_communities(
    G: AnyGraph,
    *,
    weight: Hashable | None = "weight",
    resolution: float = 1.0,
    objective: ObjectiveName = "modularity",
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Communities:
    """Partition a graph into connected communities with a bat swarm.

    Parameters
    ----------
    G : networkx graph, igraph.Graph or square scipy sparse matrix
        May be directed and have parallel edges and self-loops. A symmetric matrix is undirected.
    weight : str or None
        The edge attribute that holds weights, which must be finite and at least 0. None
        ignores weights.
    resolution : float
        Higher values give smaller communities. For ``"cpm"`` it is the density of weight that
        a community must exceed, so on an unweighted graph it belongs below 1.
    objective : {"modularity", "cpm"}
        Modularity (directed modularity on a directed graph), or the constant Potts model.
    seed : int, random generator or None
        Fixes the result, whatever `n_jobs`. The seed used is ``result.run.seed``.
    effort : {"fast", "normal", "thorough"}
        The budget, counted in passes over the graph.
    time_limit : float or None
        Seconds, compilation aside, after which the best partition so far is returned.
    n_jobs : int or None
        Threads, as in joblib: None is one and -1 is all cores.
    progress : bool or callable
        True draws a bar. A callable gets a `Step` each round, and cancels the run by raising.

    Returns
    -------
    Communities
        A list of sets of the graph's own nodes, largest first, with ``.modularity``,
        ``.score``, ``.labels`` and ``.run``.

    Raises
    ------
    InputError
        A `ValueError` that names the bad edge or option.

    Notes
    -----
    The operators are those of the bat method BA-FMD, acting on pieces of communities rather
    than on single links. ``docs/communities.md`` describes them.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> found = swarm_nx.bat_communities(nx.karate_club_graph(), weight=None, seed=0)
    >>> len(found), round(found.modularity, 4)
    (4, 0.4198)
    """
    check_choice("objective", objective, get_args(ObjectiveName))
    resolution = check_number("resolution", resolution, at_least=0)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        graph = edges.to_graph()
        goal = Objective.of(graph, objective, resolution)
        labels = search(goal, run)
        score = modularity = goal.evaluate(labels)
        if objective != "modularity":
            modularity = Objective.of(graph, "modularity", 1.0).evaluate(labels)
        return Communities(
            edges.callers_nodes(),
            edges.in_callers_order(largest_first(labels)),
            run.record(),
            modularity=modularity,
            score=score,
            objective=objective,
            resolution=resolution,
        )
