"""networkx, igraph and scipy graphs, straight to edge arrays."""

import sys
from array import array
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, repeat
from operator import contains
from typing import Any

import numpy as np

from swarm_nx.errors import InputError, Message, Question, option
from swarm_nx.interrupts import safe_interrupts
from swarm_nx.kernels.csr import ends_from_incidence
from swarm_nx.kernels.jit import Indices
from swarm_nx_adapters.inputs.edge_options import EdgeOptions
from swarm_nx_adapters.inputs.edges import (
    EdgeList,
    as_indices,
    check_size,
    check_weights,
    matrix_edges,
    merge_attributes,
    reading_line,
    with_signs,
)
from swarm_nx_adapters.inputs.headings import SIGN

# A networkx graph, an igraph.Graph, a square scipy sparse matrix, a DataFrame of edges, or
# edges read from a file.
AnyGraph = Any
_NO_WEIGHTS = "weight=None"  # Only Python's callers pass objects.


def as_edges(graph: AnyGraph, weight: Hashable | None, signed: bool = False) -> EdgeList:
    """Check any supported graph. `weight` names an edge attribute; None ignores weights."""
    if not isinstance(weight, Hashable):
        raise InputError("weight must name an edge attribute, or be None to ignore weights.")
    if isinstance(graph, EdgeList):
        if weight is not None and not signed and graph.has_negative_weights:
            _checked(graph.weights, graph.nodes, graph.sources, graph.targets, _NO_WEIGHTS, signed)
        if weight is None and signed and SIGN in graph.edge_attributes:
            return replace(graph, weights=with_signs(None, graph.edge_attributes[SIGN])[0])
        return replace(graph, weights=None) if weight is None else graph
    if is_instance(graph, "networkx", "Graph"):
        return _from_networkx(graph, weight, signed)
    if is_instance(graph, "igraph", "Graph"):
        named = weight is not None and (weight != "weight" or weight in graph.edge_attributes())
        weights = str(weight) if named else None
        return from_igraph(graph, igraph_names(graph), weights, _NO_WEIGHTS, signed)
    if is_sparse(graph):
        return _from_sparse(graph, weight is not None, signed)
    if is_instance(graph, "pandas", "DataFrame"):
        return from_frame(graph, weight, signed=signed)
    raise InputError(
        "Expected a networkx graph, an igraph.Graph, a DataFrame of edges or a square scipy sparse "
        f"matrix, not {type(graph).__name__}. Open a file with swarm_nx.read_graph(path), and wrap "
        "a dense adjacency matrix in scipy.sparse.csr_array()."
    )


def from_frame(frame: Any, weight: Hashable | None, **options: Any) -> EdgeList:
    """By the rules for a file, with any further `EdgeOptions`."""
    from swarm_nx_adapters.inputs.edge_table import frame_edges

    column = None if weight == "weight" else column_option(frame, weight)
    try:
        return frame_edges(
            frame, EdgeOptions(unweighted=weight is None, weight_column=column, **options)
        )
    except Question as asked:
        where = "swarm_nx.read_graph takes a DataFrame too, with keywords for its columns."
        if asked.option == "weight_column":
            where += " In this call, give weight=COLUMN instead, or weight=None."
        raise Question(f"{asked.message.template} {where}", asked.option, asked.choices) from None


def column_option(frame: Any, label: Hashable | None) -> str | None:
    """A DataFrame's column as a reader's options name it. They take a number for a place from 1."""
    if isinstance(label, int) and label in frame.columns:
        return str(frame.columns.get_loc(label) + 1)
    return None if label is None else str(label)


def declares_sides(graph: Any) -> bool:
    """Whether its nodes' attributes mark two sides: in a file, or by ``graph["bipartite"]``."""
    if is_instance(graph, "igraph", "Graph"):
        return "bipartite" in graph.attributes() and graph["bipartite"] is True
    return isinstance(graph, EdgeList)


def notes_of(graph: Any) -> tuple[str, ...]:
    """What `read_graph` noted, and has warned of already. A user's own attribute is no note."""
    if isinstance(graph, EdgeList):
        return graph.notes
    kept = (
        graph["notes"]
        if is_instance(graph, "igraph", "Graph") and "notes" in graph.attributes()
        else None
    )
    return (
        tuple(map(Message, kept.template.split("\n"))) if isinstance(kept, Message) and kept else ()
    )


def node_columns(graph: AnyGraph) -> tuple[Sequence[Any], dict[Any, Sequence[Any]]]:
    """The nodes in the graph's own order, and each attribute's values in that order."""
    if isinstance(graph, EdgeList):
        return graph.nodes, graph.attributes
    if is_instance(graph, "igraph", "Graph"):
        return igraph_names(graph), {name: graph.vs[name] for name in graph.vs.attributes()}
    return list(graph), _by_attribute(graph.nodes.values())


def edge_columns(graph: AnyGraph) -> tuple[list[Any], dict[Any, Sequence[Any]], bool]:
    """Each edge's ends as places in that order, their attributes, and whether they are arcs."""
    if isinstance(graph, EdgeList):
        weights = {} if graph.weights is None else {"weight": graph.weights.tolist()}
        ends = np.column_stack([graph.sources, graph.targets]).tolist()
        return ends, merge_attributes(graph.edge_attributes, weights), graph.directed
    if is_instance(graph, "igraph", "Graph"):
        return graph.get_edgelist(), edge_attributes(graph), graph.is_directed()
    place, links = {node: i for i, node in enumerate(graph)}, list(graph.edges(data=True))
    ends = [(place[u], place[v]) for u, v, _ in links]
    return ends, _by_attribute([held for _, _, held in links]), graph.is_directed()


def _by_attribute(records: Collection[Mapping[Any, Any]]) -> dict[Any, Sequence[Any]]:
    names = dict.fromkeys(chain.from_iterable(records))
    return {name: [held.get(name) for held in records] for name in names}


def is_instance(value: object, module: str, name: str) -> bool:
    """Test a type without importing its library: one that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return any(is_instance(value, "scipy.sparse", name) for name in ("sparray", "spmatrix"))


def from_igraph(
    graph: Any, nodes: Sequence[Hashable], weights: Any, switch_off: str, signed: bool = False
) -> EdgeList:
    """`weights` is, as in igraph, an attribute name, one value an edge, or None."""
    if graph.is_directed():
        sources, targets = _igraph_ends(graph, "out")[0], _igraph_ends(graph, "in")[0]
    else:
        sources, targets = _igraph_ends(graph, "all")
    weighted_by = f"`{weights}`" if isinstance(weights, str) else "the given values"
    if isinstance(weights, str):
        if weights not in graph.edge_attributes() and graph.ecount():
            raise _no_such_attribute(weights, graph.edge_attributes(), switch_off)
        weights = graph.es[weights] if graph.ecount() else None
    if weights is not None:
        values = np.asarray(weights) if hasattr(weights, "dtype") else weights
        values = values if isinstance(values, list | np.ndarray) else list(values)
        if len(values) != len(sources):
            raise InputError(f"Got {len(values)} weights for {len(sources)} edges; give one each.")
        weights = _checked(values, nodes, sources, targets, switch_off, signed)
    if signed and SIGN in graph.edge_attributes():
        weights, weighted_by = with_signs(weights, graph.es[SIGN], weighted_by)
    by = None if weights is None else weighted_by
    line = reading_line(len(sources), graph.is_directed(), "an igraph graph", by)
    notes = notes_of(graph)
    # The reader's own first line holds while the edges and their weights are those that it read.
    as_read = by == ("`weight`" if graph.is_weighted() else None)
    if not (notes and as_read and notes[0].startswith(line.partition(" from ")[0])):
        notes = (line, *notes[1:])
    edges = EdgeList(nodes, sources, targets, weights, graph.is_directed(), notes=notes)
    return replace(edges, from_table="from_table" in graph.attributes())


@safe_interrupts()
def _igraph_ends(graph: Any, mode: str) -> tuple[Indices, Indices]:
    """Node by node, which is three times quicker than a million live tuples from get_edgelist."""
    incident = array("I")
    # Parsing a mode doubles the cost of a call, and the default serves for all but "in".
    for edges in map(graph.incident, range(graph.vcount()), *[repeat(mode)] * (mode == "in")):
        incident.fromlist(edges)
    first, last = np.empty((2, graph.ecount()), np.uint32)
    ends_from_incidence(as_indices(incident), as_indices(graph.degree(mode=mode)), first, last)
    return first, last


def igraph_names(graph: Any) -> Sequence[Hashable]:
    if "name" in graph.vertex_attributes():
        names: list[Hashable] = graph.vs["name"]
        if len(set(names)) == len(names):
            return names
    return range(graph.vcount())


def edge_attributes(graph: Any) -> dict[Any, Sequence[Any]]:
    """Those of a networkx or igraph graph, in the order of the edges that `as_edges` gives."""
    if is_instance(graph, "igraph", "Graph"):
        return {name: graph.es[name] for name in graph.es.attributes()}
    return _by_attribute(_networkx_edges(graph)[1])


def _networkx_edges(graph: Any) -> tuple[EdgeList, list[dict[Any, Any]]]:
    """The bare edges, and the attributes of each."""
    try:
        nodes = sorted(graph)
    except TypeError:
        nodes = list(graph)
    place = dict(zip(nodes, range(len(nodes)), strict=True)).__getitem__
    rank = np.fromiter(map(place, graph), np.uint32, len(nodes))
    adjacency = dict(graph.adjacency())
    rows = [adjacency[node] for node in nodes]
    sources = np.repeat(np.arange(len(nodes), dtype=np.uint32), [len(row) for row in rows])
    neighbours = chain.from_iterable(rows)
    # Every visit to a node or an edge is a miss of the cache, so they are kept few.
    are_places = set(map(type, nodes)) == {int} and nodes[0] == 0 and nodes[-1] == len(nodes) - 1
    targets = np.fromiter(
        neighbours if are_places else map(place, neighbours), np.uint32, len(sources)
    )
    once = np.full(len(sources), True) if graph.is_directed() else sources <= targets
    sources, targets = sources[once], targets[once]
    data = list(compress(chain.from_iterable(row.values() for row in rows), once.tobytes()))
    if graph.is_multigraph():
        repeats = [len(parallel) for parallel in data]
        sources, targets = sources.repeat(repeats), targets.repeat(repeats)
        data = [each for parallel in data for each in parallel.values()]
    return EdgeList(nodes, sources, targets, None, graph.is_directed(), rank), data


def _from_networkx(graph: Any, weight: Hashable | None, signed: bool) -> EdgeList:
    (edges, data), weights = _networkx_edges(graph), None
    if weight is not None and any(map(contains, data, repeat(weight))):
        values = [each.get(weight, 1) for each in data]
        weights = _checked(values, edges.nodes, edges.sources, edges.targets, _NO_WEIGHTS, signed)
    elif weight not in (None, "weight") and data:
        raise _no_such_attribute(weight, list(data[0]), _NO_WEIGHTS)
    weighted_by = f"`{weight}`"
    if signed and any(SIGN in each for each in data):
        weights, weighted_by = with_signs(weights, [each.get(SIGN) for each in data], weighted_by)
    by = None if weights is None else weighted_by
    line = reading_line(len(data), edges.directed, "a networkx graph", by)
    return replace(edges, weights=weights, notes=(line,))


def _from_sparse(matrix: Any, weighted: bool, signed: bool) -> EdgeList:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"An adjacency matrix must be square; this one has shape {matrix.shape}. For "
            f"communities of its rows and columns, give {option('bipartite', True)}."
        )
    check_size(matrix.shape[0], matrix.nnz)
    nodes = range(matrix.shape[0])
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    cells = rows.tocoo()
    sources, targets = as_indices(cells.row), as_indices(cells.col)
    values = cells.data if weighted else np.ones(rows.nnz)
    weights = _checked(values, nodes, sources, targets, _NO_WEIGHTS, signed)
    shown = cells.data if cells.dtype.kind in "biuf" else weights
    kept, directed, notes = matrix_edges(len(nodes), sources, targets, shown)
    if directed and not weighted:  # Arcs that differ only in weight are now one edge.
        kept, directed, notes = matrix_edges(len(nodes), sources, targets, weights)
    line = reading_line(
        int(kept.sum()), directed, "a sparse matrix", "its cells" if weighted else None
    )
    notes = (line, *notes)
    return EdgeList(nodes, sources[kept], targets[kept], weights[kept], directed, notes=notes)


def _checked(
    values: Any,
    nodes: Sequence[Hashable],
    sources: Indices,
    targets: Indices,
    switch_off: str,
    signed: bool,
) -> np.ndarray:
    def name_edge(edge: int) -> str:
        return f"Edge ({nodes[sources[edge]]!r}, {nodes[targets[edge]]!r})"

    return check_weights(values, name_edge, switch_off, signed)


def _no_such_attribute(weight: Hashable, known: list[Hashable], switch_off: str) -> InputError:
    return InputError(
        f"No edge has the attribute {weight!r}; the edges have {known or 'none'}. Name one that "
        f"exists, or ignore weights with {switch_off}."
    )
