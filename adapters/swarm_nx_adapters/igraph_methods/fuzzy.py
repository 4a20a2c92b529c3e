"""`chemotaxis_communities` as an igraph method."""

from typing import Any

import igraph

from swarm_nx_adapters.api.fuzzy import chemotaxis_communities
from swarm_nx_adapters.igraph_methods import Weights, indexed_edges, seeded

_CARRIED = "shares", "labels", "central_nodes", "bridges", "fuzzy_modularity", "scores_by_k", "run"


def community_chemotaxis(
    graph: igraph.Graph, weights: Weights = None, n_communities: int | None = None, **options: Any
) -> igraph.VertexCover:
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
    cover = igraph.VertexCover(graph, [sorted(community) for community in found])
    for name in ("nodes", *_CARRIED):
        setattr(cover, name, getattr(found, name))
    return cover
