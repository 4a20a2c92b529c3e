"""Layers of a network as one graph, whose nodes are the pairs of a node and a layer."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from swarm_nx.errors import Change, InputError, Message, option
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.layers.network import LayeredNetwork
from swarm_nx_adapters.inputs.bipartite import as_network
from swarm_nx_adapters.inputs.edges import LAYER, EdgeList, as_indices, reading_line
from swarm_nx_adapters.inputs.graphs import (
    as_edges,
    column_option,
    edge_attributes,
    from_frame,
    is_instance,
)
from swarm_nx_adapters.inputs.groups import as_labelled, check_names_meet
from swarm_nx_adapters.inputs.headings import layer_heading
from swarm_nx_adapters.inputs.matrices import is_graph

MAX_LAYERS = 10_000
MAX_LINKS = 50_000_000  # edges and couplings together, which take about 10 GB
Copy = tuple[Hashable, Hashable]


@dataclass(frozen=True, kw_only=True)
class LayeredEdges(EdgeList):
    """`nodes` are the copies, layer by layer. No edge leaves its layer."""

    layers: Sequence[Hashable]
    layer_of: np.ndarray
    node_of: Indices
    """For each copy, its node's place in `distinct`."""
    distinct: Sequence[Hashable]
    coupling: float = 1.0
    ordered: bool = True

    @property
    def names(self) -> Sequence[Hashable]:
        return self.distinct

    @property
    def is_plain(self) -> bool:
        return False

    def objective(self, name: ObjectiveName, resolution: float) -> Objective:
        return self.as_arrays().objective(self.coupling, resolution)

    def as_arrays(self) -> LayeredNetwork:
        if 0 < self.coupling < inf:
            self._check_links()
        return LayeredNetwork(self.arrays().merged(), self.node_of, self.layer_of, self.ordered)

    def _check_links(self) -> None:
        copies = np.bincount(self.node_of)
        pairs = int((copies - 1 if self.ordered else copies * (copies - 1) // 2).sum())
        if len(self.sources) + pairs > MAX_LINKS:
            raise InputError(
                f"The layers have {len(self.sources):,} edges and {pairs:,} couplings; the limit "
                f"is {MAX_LINKS:,} in all. Use fewer layers, or {option('coupling', inf)}."
            )


def as_layers(
    data: Any,
    weight: Hashable | None,
    signed: bool,
    column: Hashable | None,
    window: float | str | None,
    ordered: bool = True,
) -> LayeredEdges:
    """From a list or dict of graphs, or from one table or graph whose edges name their layers."""
    if isinstance(data, LayeredEdges):
        return replace(data, weights=None) if weight is None else data
    if is_instance(data, "pandas", "DataFrame") or is_graph(data):
        edges, values = _with_column(data, weight, signed, column)
        return _cut(edges, values, window, ordered)
    if column is not None or window is not None:
        raise InputError(
            f"{option('layer')} and {option('window')} cut one table of edges. Leave them out for "
            "a list of graphs."
        )
    if not isinstance(data, Iterable) or isinstance(data, str | bytes) or hasattr(data, "shape"):
        raise InputError(
            f"Expected a list or dict of graphs, or a table of edges, not {type(data).__name__}."
        )
    parts = {}
    for name, graph in data.items() if isinstance(data, Mapping) else enumerate(data):
        try:
            parts[name] = _by_id(as_edges(graph, weight, signed), graph)
        except InputError as error:
            raise InputError(f"In layer {name!r:.60}: {error.message.template}") from None
    return _stacked(parts)


def _by_id(edges: EdgeList, graph: Any) -> EdgeList:
    """As in leidenalg, igraph's vertices are matched by `id` if they have no names."""
    if not is_instance(graph, "igraph", "Graph") or "id" not in graph.vertex_attributes():
        return edges
    if "name" in graph.vertex_attributes():
        return edges
    if len(set(ids := graph.vs["id"])) < len(ids):
        raise InputError("Two vertices have the same id. Give each its own id, or a name.")
    return replace(edges, nodes=ids)


def _with_column(
    data: Any, weight: Hashable | None, signed: bool, column: Hashable | None
) -> tuple[EdgeList, Any]:
    if is_instance(data, "pandas", "DataFrame"):
        name = column_option(data, column)
        options = {"layered": True, "layer_column": name, "layer_keyword": "layer"}
        data = from_frame(data, weight, signed=signed, **options)
    edges = as_network(data, weight, signed, None)
    if isinstance(data, EdgeList):
        return edges, data.edge_attributes[LAYER]
    attributes = edge_attributes(data)
    if column is None:
        column = layer_heading(list(map(str, attributes))) or LAYER
    if column not in attributes:
        raise InputError(
            f"No edge has the attribute {column!r:.60}; they have {list(attributes) or 'none'}. "
            f"Name the one that holds layers or times with {option('layer')}."
        )
    return edges, attributes[column]


def _cut(edges: EdgeList, column: Any, window: float | str | None, ordered: bool) -> LayeredEdges:
    """A node is in the layers in which it has an edge."""
    from swarm_nx_adapters.layers.inputs.times import cut_layers

    layer, names, notes = cut_layers(column, window, ordered)
    _check_count(len(names), f"Gather the times with {option('window')}, or a longer one.")
    keys = layer.astype(np.int64) * len(edges.nodes) + [edges.sources, edges.targets]
    copies, ends = np.unique(keys.ravel(), return_inverse=True)
    layer_of, node = np.divmod(copies, len(edges.nodes))
    used, node_of = np.unique(node, return_inverse=True)
    if window is not None:
        notes.append("Each window that holds edges is a layer, named by its start. Edges add up.")
    if idle := len(edges.nodes) - len(used):
        notes.append(Change(f"Left out {idle:,} nodes that have no edge in any layer."))
    distinct = [edges.nodes[place] for place in used.tolist()]
    sources, targets = map(as_indices, ends.reshape(2, -1))
    flat = EdgeList((), sources, targets, edges.weights, edges.directed)
    sides = None if edges.sides is None else edges.sides[node]
    flat = replace(flat, sides=sides, notes=(*edges.notes, *notes))
    return _named(flat, names, layer_of, node_of, distinct)


def _stacked(parts: dict[Hashable, EdgeList]) -> LayeredEdges:
    _check_count(len(parts), "Join some of them.")
    kinds = {edges.directed: name for name, edges in parts.items() if len(edges.sources)}
    if len(kinds) > 1:
        raise InputError(
            f"Layer {kinds[True]!r:.60} is directed and layer {kinds[False]!r:.60} is not. Make "
            "them all one or the other."
        )
    place: dict[Hashable, int] = {}
    graphs = list(parts.values())
    node_of = [place.setdefault(node, len(place)) for edges in graphs for node in edges.nodes]
    sizes = [len(edges.nodes) for edges in graphs]
    firsts = np.cumsum([0, *sizes[:-1]]).tolist()
    sources = np.concatenate([x.sources + first for x, first in zip(graphs, firsts, strict=True)])
    targets = np.concatenate([x.targets + first for x, first in zip(graphs, firsts, strict=True)])
    weights = None
    if any(edges.weights is not None for edges in graphs):
        weights = np.concatenate([edges.arrays().weights for edges in graphs])
    weighted_by = None if weights is None else "their weights"
    line = reading_line(len(sources), True in kinds, f"{len(parts):,} graphs", weighted_by)
    notes: list[str] = [line, *(note for edges in graphs for note in edges.notes[1:])]
    if len(place) == len(node_of) and sum(size > 0 for size in sizes) > 1:
        notes.append(Message("No node is in two layers, so nothing couples them."))
    flat = EdgeList((), sources, targets, weights, True in kinds, notes=tuple(notes))
    return _named(flat, list(parts), np.repeat(np.arange(len(parts)), sizes), node_of, list(place))


def _named(
    flat: EdgeList,
    layers: list[Hashable],
    layer_of: np.ndarray,
    node_of: Any,
    distinct: list[Hashable],
) -> LayeredEdges:
    nodes = (np.fromiter(x, object)[of] for x, of in ((distinct, node_of), (layers, layer_of)))
    own: dict[str, Any] = {
        "layers": layers,
        "layer_of": layer_of,
        "node_of": as_indices(node_of),
        "distinct": distinct,
    }
    own["nodes"] = list(zip(*nodes, strict=True))
    return LayeredEdges(**vars(flat) | own)


def _check_count(count: int, remedy: str) -> None:
    if not count:
        raise InputError("There are no layers. Give at least one graph.")
    if count > MAX_LAYERS:
        raise InputError(f"There are {count:,} layers; the limit is {MAX_LAYERS:,}. {remedy}")


def of_copies(grouping: Any, copies: Sequence[Copy], name: str) -> dict[Hashable, set[Any]]:
    """Groups of copies. A group may name nodes instead, which then belong to it in every layer."""
    if is_instance(grouping, "pandas", "DataFrame") and {"node", "layer", "community"} <= {
        *grouping
    }:
        pairs = zip(grouping["node"], grouping["layer"], strict=True)
        grouping = dict(zip(pairs, grouping["community"], strict=True))
    of_node: dict[Hashable, list[Copy]] = {}
    for copy in copies:
        of_node.setdefault(copy[0], []).append(copy)
    known = {*copies, *of_node}
    groups = as_labelled(grouping, name, None, known)
    check_names_meet(set().union(*groups.values()), known, (name, "the layers"))
    titles = getattr(grouping, "titles", None) or groups
    return {
        title: {copy for member in group for copy in of_node.get(member, [member])}
        for title, group in zip(titles, groups.values(), strict=True)
    }
