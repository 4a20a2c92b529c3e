"""`bat_modules` as an igraph method."""

from collections.abc import Mapping
from copy import copy
from numbers import Integral
from typing import Any

import igraph

from swarm_nx_adapters.api.modules import bat_modules
from swarm_nx_adapters.igraph_methods import Weights, indexed_edges, seeded
from swarm_nx_adapters.inputs.annotations import as_annotations, node_attribute


def community_bat_modules(
    graph: igraph.Graph,
    weights: Weights = None,
    annotations: Mapping[Any, Any] | str | None = None,
    **options: Any,
) -> igraph.VertexCover:
    """Run `bat_modules` in igraph's conventions.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        An edge attribute, or one confidence an edge. None ignores a ``weight`` attribute.
    annotations : mapping, str or None
        Terms by vertex index or by vertex name, or the vertex attribute that holds them.
    **options
        The other keywords of `bat_modules`.

    Returns
    -------
    igraph.VertexCover
        With ``.scores``, ``.names``, ``.terms`` and ``.run`` added.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> swarm_nx.community_bat_modules(igraph.Graph.Full(4) + igraph.Graph.Full(3)).sizes()
    [4, 3]
    """
    edges = indexed_edges(graph, weights)
    if isinstance(annotations, str):
        annotations = node_attribute(graph, edges, annotations)
    elif (
        isinstance(annotations, Mapping)
        and "name" in graph.vertex_attributes()
        and not all(isinstance(key, Integral) for key in annotations)
    ):
        by_name = as_annotations(annotations, graph.vs["name"])
        annotations = by_index = copy(by_name)
        by_index.clear()
        by_index.update({i: by_name.get(name, set()) for i, name in enumerate(graph.vs["name"])})
    found = bat_modules(edges, annotations, **seeded(options))
    cover = igraph.VertexCover(graph, [sorted(module) for module in found])
    for name in "scores", "names", "terms", "run":
        setattr(cover, name, getattr(found, name))
    return cover
