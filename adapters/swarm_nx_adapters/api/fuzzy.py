"""Fuzzy, overlapping communities by bacterial chemotaxis."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx.graph import Graph
from swarm_nx.methods.fuzzy.components import central_nodes, search_graph
from swarm_nx.methods.fuzzy.overlap import Fuzzy, one_hot
from swarm_nx.methods.fuzzy.published import MAX_NODES, search_published
from swarm_nx.methods.fuzzy.search import search
from swarm_nx.methods.fuzzy.settings import ChemotaxisSettings
from swarm_nx.metrics.covers import fuzzy_modularity, strongest
from swarm_nx.record import Effort, RunRecord, Variant
from swarm_nx.run import Progress
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import (
    Seed,
    check_count,
    check_number,
    check_variant,
    start_run,
)
from swarm_nx_adapters.results.fuzzy import FuzzyCommunities

# Coordinates that the published variant's colony may hold: under 2 GB with their copies.
MAX_COORDINATES = 50_000_000


def chemotaxis_communities(
    G: AnyGraph,
    n_communities: int | None = None,
    *,
    weight: Hashable | None = "weight",
    variant: Variant = "refined",
    settings: ChemotaxisSettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> FuzzyCommunities:
    """Find how strongly each node belongs to each community, and which nodes bridge them.

    Parameters
    ----------
    G : networkx graph, igraph.Graph or square scipy sparse matrix
        Undirected. Parallel edges are summed, and self-loops count only in the reported scores.
    n_communities : int or None
        None chooses it, for each connected component.
    weight : str or None
        The edge attribute that holds weights, on any scale. None ignores them.
    variant : {"refined", "published"}
        The published BCC-FCM is dense, and takes at most 2,000 nodes.
    settings : ChemotaxisSettings or None
        The published variant's parameters.
    seed, effort, time_limit, n_jobs, progress
        As in `bat_communities`.

    Returns
    -------
    FuzzyCommunities
        A list of overlapping sets, largest first, with ``.membership``, ``.partition``,
        ``.central_nodes``, ``.bridges`` and ``.scores_by_k``.

    Raises
    ------
    InputError
        For a directed graph, or a bad edge or option.

    Notes
    -----
    After Li and Liu. The default works in a sparse embedding and reads the overlap from the
    edges. ``docs/fuzzy.md`` describes both variants.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> G = nx.compose(nx.complete_graph(6), nx.complete_graph(range(5, 11)))
    >>> found = swarm_nx.chemotaxis_communities(G, seed=0)
    >>> sorted(map(sorted, found)), found.bridges
    ([[0, 1, 2, 3, 4, 5], [5, 6, 7, 8, 9, 10]], [5])
    """
    published = check_variant(variant, settings, ChemotaxisSettings)
    k = None if n_communities is None else check_count("n_communities", n_communities)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        _check_graph(edges, k)
        if published:
            _check_settings(published, len(edges.nodes), k)
        graph = edges.to_graph()
        method = partial(search_published, published) if published else search
        found, scores = search_graph(graph, k, method, run)
        run.report(1.0)
        return _labelled(edges, graph, found, scores, run.record())


def _labelled(
    edges: EdgeList, graph: Graph, found: Fuzzy, scores: dict[int, float], record: RunRecord
) -> FuzzyCommunities:
    columns = np.argsort(-found.cover.sum(axis=0), kind="stable")
    found = Fuzzy(*(side[:, columns] for side in found))
    rows = edges.in_callers_order(np.arange(graph.n_nodes))
    return FuzzyCommunities(
        edges.callers_nodes(),
        found.shares[rows],
        found.cover[rows],
        rows.argsort()[central_nodes(graph, found)],
        record,
        modularity=fuzzy_modularity(graph, one_hot(strongest(*found))),
        fuzzy_modularity=fuzzy_modularity(graph, found.shares),
        scores_by_k=dict(sorted(scores.items())),
    )


def _check_graph(edges: EdgeList, k: int | None) -> None:
    if edges.directed:
        raise InputError(
            "The graph is directed, and fuzzy communities need an undirected one. Pass "
            "G.to_undirected() (igraph: g.as_undirected(); a matrix: A + A.T) or --no-directed. "
            "bat_communities partitions directed graphs."
        )
    if (k or 0) > len(edges.nodes):
        raise InputError(
            f"n_communities is {k:,}, but the graph has {len(edges.nodes):,} nodes. Ask for fewer."
        )


def _check_settings(settings: ChemotaxisSettings, n_nodes: int, k: int | None) -> None:
    if n_nodes > MAX_NODES:
        raise InputError(
            f"The published variant compares all pairs of nodes, and takes at most {MAX_NODES:,}; "
            f"the graph has {n_nodes:,}. Use the refined variant."
        )
    for name, least in ("n_bacteria", 1), ("steps", 0), ("patience", 1):
        check_count(name, getattr(settings, name), at_least=least)
    check_number("precision", settings.precision, at_least=1e-30, at_most=1)
    check_number("fuzzifier", settings.fuzzifier, at_least=1.01, at_most=10)
    check_number("overlap", settings.overlap, above=0, at_most=1)
    if settings.n_bacteria * n_nodes * (k or 10) > MAX_COORDINATES:
        raise InputError(
            f"n_bacteria is {settings.n_bacteria:,}, which passes the limit of "
            f"{MAX_COORDINATES:,} coordinates. Use fewer bacteria, or the refined variant."
        )
