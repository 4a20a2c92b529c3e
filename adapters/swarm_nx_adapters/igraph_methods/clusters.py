"""`particle_clusters` as an igraph method."""

from typing import Any

import igraph

from swarm_nx_adapters.api.clusters import particle_clusters
from swarm_nx_adapters.igraph_methods import Weights, indexed_edges, seeded
from swarm_nx_adapters.inputs.matrices import node_attributes


def community_particle(
    graph: igraph.Graph, weights: Weights = None, n_clusters: int | None = None, **options: Any
) -> igraph.VertexClustering:
    """Run `particle_clusters` in the manner of igraph's ``community_*`` methods.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        For the embedding. As in igraph, None ignores a ``weight`` attribute.
    n_clusters : int or None
    **options
        The other keywords of `particle_clusters`, such as `features` for vertex attributes.
        Without `seed`, one is drawn from Python's `random`.

    Returns
    -------
    igraph.VertexClustering
        With ``.centers``, ``.sse``, ``.isolated`` and ``.run`` added. A vertex that
        `drop_missing` left out has the membership None.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> len(swarm_nx.community_particle(igraph.Graph.Famous("Zachary"), seed=0))
    2
    """
    data: Any = (edges := indexed_edges(graph, weights))
    if options.get("features") is not None:
        data = node_attributes(graph).reset_index(drop=True)
    found = particle_clusters(data, n_clusters, **seeded(options))
    label_of = dict(zip(found.nodes, found.labels.tolist(), strict=True))
    scoring = {"weights": None if edges.weights is None else edges.weights.tolist()}
    membership = [label_of.get(vertex) for vertex in range(graph.vcount())]
    clustering = igraph.VertexClustering(graph, membership, modularity_params=scoring)
    for name in ("centers", "sse", "isolated", "run"):
        setattr(clustering, name, getattr(found, name))
    return clustering
