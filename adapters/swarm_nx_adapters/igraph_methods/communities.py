"""`bat_communities` as an igraph method."""

from collections.abc import Sequence
from typing import Any

import igraph

from swarm_nx_adapters.api.communities import bat_communities
from swarm_nx_adapters.igraph_methods import Weights, indexed_edges, seeded


def community_bat(
    graph: igraph.Graph,
    weights: Weights = None,
    resolution: float = 1.0,
    initial_membership: Sequence[int] | None = None,
    **options: Any,
) -> igraph.VertexClustering:
    """Run `bat_communities` in the manner of ``Graph.community_leiden``.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        An edge attribute, or one weight an edge. As in igraph, None ignores a ``weight`` attribute.
    resolution : float
    initial_membership : sequence or None
        A warm start: one label for each vertex.
    **options
        The other keywords of `bat_communities`. Without `seed`, one is drawn from Python's
        `random`, as igraph does, so ``random.seed`` fixes the result.

    Returns
    -------
    igraph.VertexClustering
        With the ``.score``, ``.run`` and further figures of `Communities` added.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> round(swarm_nx.community_bat(igraph.Graph.Famous("Zachary"), seed=0).modularity, 4)
    0.4198
    """
    edges = indexed_edges(graph, weights)
    options.setdefault("initial", initial_membership)
    found = bat_communities(edges, resolution=resolution, **seeded(options))
    scoring = {
        "weights": None if edges.weights is None else edges.weights.tolist(),
        "resolution": resolution if found.objective == "modularity" else 1.0,
    }
    clustering = igraph.VertexClustering(
        graph, found.labels.tolist(), modularity=found.modularity, modularity_params=scoring
    )
    for name in ("score", "run", "fixed", "confidence", "consensus", "significance"):
        setattr(clustering, name, getattr(found, name))
    return clustering
