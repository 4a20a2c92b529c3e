"""Groups of a network's nodes: their hubs, how dense they are, and what they are tied to."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from swarm_nx.metrics.profiles import Memberships, NetworkFigures, network_figures
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import node_columns
from swarm_nx_adapters.inputs.matrices import is_graph, node_attributes, places_of
from swarm_nx_adapters.results.profiles import (
    LEADING_FACTS,
    LEADING_MEMBERS,
    Columns,
    Profiles,
    ranked,
)
from swarm_nx_adapters.results.profiles.attributes import telling_values


def of_network(held: Memberships, edges: EdgeList, columns: Columns) -> Profiles:
    k, found = held.n_groups, figures_of_sign(held, edges, 1)
    members = ranked(held.group, -found.inner_strength, held.node, k)

    def named(places: np.ndarray) -> list[Any]:
        return [edges.nodes[place] for place in places.tolist()]

    columns |= {"density": found.density, "conductance": found.conductance}
    columns["hubs"] = [named(places[:LEADING_MEMBERS]) for places in members]
    columns["tied_to"] = _most_tied(found, k)
    if edges.has_negative_weights:
        columns["opposed_to"] = _most_tied(figures_of_sign(held, edges, -1), k)
    if edges.sides is not None:
        second = np.bincount(held.group, edges.sides[held.node], k).astype(int)
        first = np.bincount(held.group, minlength=k) - second
        inside = found.density * (first + second) * (first + second - 1) / (2 - edges.directed)
        columns["density"] = inside / np.maximum(first * second, 1)
        columns["side_0"], columns["side_1"] = first, second
    columns["attributes"] = [[] for _ in range(k)]
    if edges.attributes:
        columns["attributes"] = telling_values(node_attributes(edges), held)
    return Profiles(columns, lambda group: named(members[group]))


def with_attributes(edges: EdgeList, graph: Any) -> EdgeList:
    """With the node attributes of the graph that they came from, in their own order of nodes."""
    if graph is edges or not is_graph(graph):
        return edges
    attributes = node_columns(graph)[1]
    if edges.rank is not None:
        order = np.argsort(edges.rank).tolist()
        attributes = {name: [own[i] for i in order] for name, own in attributes.items()}
    return replace(edges, attributes=attributes)


def figures_of_sign(held: Memberships, edges: EdgeList, sign: int) -> NetworkFigures:
    """Of the edges of one sign."""
    weights = sign * edges.arrays().weights
    kept = weights > 0 if edges.has_negative_weights else slice(None)
    ends = edges.sources[kept], edges.targets[kept]
    return network_figures(held, *ends, weights[kept], edges.directed)


def _most_tied(found: NetworkFigures, k: int) -> list[list[int]]:
    tied = ranked(found.ties[0], -found.ties[2], found.ties[1], k)
    return [others[:LEADING_FACTS].tolist() for others in tied]


def memberships(groups: Sequence[set[Any]], nodes: Sequence[Hashable]) -> Memberships:
    sizes = [len(group) for group in groups]
    node = np.array(places_of(list(chain.from_iterable(groups)), nodes), np.intp)
    order = np.argsort(node, kind="stable")
    return Memberships(
        node[order], np.repeat(np.arange(len(groups)), sizes)[order], len(nodes), len(groups)
    )
