"""The methods in igraph's own conventions: `weights`, vertex indices, and igraph's result types."""

import random
from collections.abc import Sequence
from typing import Any

import igraph

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import from_igraph

Weights = str | Sequence[float] | None


def indexed_edges(graph: igraph.Graph, weights: Weights) -> EdgeList:
    if not isinstance(graph, igraph.Graph):
        raise InputError(
            f"The community_* methods take an igraph.Graph, not {type(graph).__name__}. "
            "swarm_nx.bat_communities and its siblings take other graphs too."
        )
    return from_igraph(graph, range(graph.vcount()), weights, "weights=None")


def seeded(options: dict[str, Any]) -> dict[str, Any]:
    if "weight" in options:
        raise InputError("The community_* methods follow igraph: pass weights=, not weight=.")
    return options | {"seed": random} if options.get("seed") is None else options
