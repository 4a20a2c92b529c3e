"""Fuzzy, overlapping communities by bacterial chemotaxis."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.errors import Caveat, InputError, announce, option
from swarm_nx.graph import Graph
from swarm_nx.methods.fuzzy.components import central_nodes, search_graph
from swarm_nx.methods.fuzzy.overlap import Fuzzy, one_hot
from swarm_nx.methods.fuzzy.published import MAX_NODES
from swarm_nx.methods.fuzzy.settings import ChemotaxisSettings
from swarm_nx.metrics.covers import fuzzy_modularity, strongest
from swarm_nx.options import published_settings, validate_options
from swarm_nx.record import Effort, RunRecord, Variant
from swarm_nx.run import Progress
from swarm_nx_adapters.fuzzy.options import FuzzyOptions
from swarm_nx_adapters.hosts import Weights, as_cover, indexed_edges, seeded
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.base import kept_if_small
from swarm_nx_adapters.results.fuzzy import FuzzyCommunities
from swarm_nx_adapters.results.origin import with_origin

if TYPE_CHECKING:
    import igraph

# Coordinates that the published variant's colony may hold: under 2 GB with their copies.
MAX_COORDINATES = 50_000_000


@with_origin
@validate_options(FuzzyOptions)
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
    weight : str or None
        The edge attribute that holds weights, on any scale. None ignores them.
    settings : ChemotaxisSettings or None
        For the published BCC-FCM, which is dense and takes at most 2,000 nodes.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    FuzzyCommunities
        A list of overlapping sets, largest first, with ``.membership``, ``.partition``,
        ``.central_nodes``, ``.bridges`` and ``.scores_by_k``.

    Raises
    ------
    InputError
        For a directed graph, or a bad edge or option.

    See Also
    --------
    bat_communities : Disjoint communities of the highest modularity.
    fuzzy_modularity, overlapping_nmi, omega_index

    Notes
    -----
    Bacteria minimise the fuzzy c-means cost, the sum of ``u[i, c]**m * distance(i, c)**2``, in a
    sparse embedding of the graph. The overlap is then read from the edges.

    References
    ----------
    Li and Liu (2015). Finding communities in complex networks by bacterial colony chemotaxis and
    fuzzy means (in Chinese).

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> G = nx.compose(nx.complete_graph(6), nx.complete_graph(range(5, 11)))
    >>> found = swarm_nx.chemotaxis_communities(G, seed=0)
    >>> sorted(map(sorted, found)), found.bridges
    ([[0, 1, 2, 3, 4, 5], [5, 6, 7, 8, 9, 10]], [5])
    """
    published = published_settings(variant, settings, ChemotaxisSettings)
    k = n_communities
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        _check_graph(edges, k)
        if published:
            _check_size(published, len(edges.nodes), k)
        graph = edges.to_graph()
        found, scores = search_graph(graph, k, published, run)
        run.report(1.0)
        notes = list(edges.notes)
        if found.cover.shape[1] == 1 and k is None:
            notes.append(
                Caveat(f"No division stands above the noise. {option('n_communities')} forces one.")
            )
        return _labelled(edges, graph, found, scores, run.record(), notes)


def _labelled(
    edges: EdgeList,
    graph: Graph,
    found: Fuzzy,
    scores: dict[int, float],
    record: RunRecord,
    notes: list[str],
) -> FuzzyCommunities:
    columns = np.argsort(-found.cover.sum(axis=0), kind="stable")
    found = Fuzzy(*(side[:, columns] for side in found))
    rows = edges.in_callers_order(np.arange(graph.n_nodes))
    return FuzzyCommunities(
        nodes=edges.callers_nodes(),
        shares=found.shares[rows],
        cover=found.cover[rows],
        central=rows.argsort()[central_nodes(graph, found)],
        run=record,
        searched=kept_if_small(edges),
        modularity=fuzzy_modularity(graph, one_hot(strongest(*found))),
        fuzzy_modularity=fuzzy_modularity(graph, found.shares),
        scores_by_k=dict(sorted(scores.items())),
        notes=announce(notes),
    )


def _check_graph(edges: EdgeList, k: int | None) -> None:
    if edges.directed:
        raise InputError(
            "The graph is directed, and fuzzy communities need an undirected one. Pass "
            f"G.to_undirected() (igraph: g.as_undirected(); a matrix: A + A.T), or read the file "
            f"with {option('directed', False)}. bat_communities partitions directed graphs."
        )
    if (k or 0) > len(edges.nodes):
        raise InputError(
            f"{option('n_communities', bare=True)} is {k:,}, but the graph has "
            f"{len(edges.nodes):,} nodes. Ask for fewer."
        )


def _check_size(settings: ChemotaxisSettings, n_nodes: int, k: int | None) -> None:
    if n_nodes > MAX_NODES:
        raise InputError(
            f"The published variant compares all pairs of nodes, and takes at most {MAX_NODES:,}; "
            f"the graph has {n_nodes:,}. Use the refined variant."
        )
    if settings.n_bacteria * n_nodes * (k or 10) > MAX_COORDINATES:
        raise InputError(
            f"n_bacteria is {settings.n_bacteria:,}, which passes the limit of "
            f"{MAX_COORDINATES:,} coordinates. Use fewer bacteria, or the refined variant."
        )


def community_chemotaxis(
    graph: "igraph.Graph", weights: Weights = None, n_communities: int | None = None, **options: Any
) -> "igraph.VertexCover":
    """Run `chemotaxis_communities` in igraph's conventions.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        An edge attribute, or one weight an edge. None ignores a ``weight`` attribute.
    n_communities : int or None
    **options
        The other keywords of `chemotaxis_communities`.

    Returns
    -------
    igraph.VertexCover
        Its ``.membership`` is igraph's own. The graded memberships are added as ``.shares``,
        with ``.labels``, ``.central_nodes``, ``.bridges``, ``.fuzzy_modularity``,
        ``.scores_by_k`` and ``.run``.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> sorted(swarm_nx.community_chemotaxis(igraph.Graph.Famous("Zachary")).central_nodes)
    [0, 33]
    """
    found = chemotaxis_communities(indexed_edges(graph, weights), n_communities, **seeded(options))
    carried = "nodes", "shares", "labels", "central_nodes", "bridges", "scores_by_k"
    return as_cover(graph, found, *carried, "fuzzy_modularity")
