"""The two sides of a graph, and the ways between such a graph and a matrix."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.inputs.edges import (
    SIDE_ATTRIBUTES,
    EdgeList,
    as_floats,
    as_indices,
    check_size,
    check_weights,
    reading_line,
    side_marks,
)
from swarm_nx_adapters.inputs.graphs import (
    as_edges,
    declares_sides,
    edge_columns,
    from_frame,
    is_instance,
    is_sparse,
    node_columns,
    notes_of,
)
from swarm_nx_adapters.inputs.matrices import Matrix

MARK_SIDES = 'Give each node the attribute "bipartite": 0 for a row and 1 for a column.'


def biadjacency(graph: Any, weight: Hashable, max_cells: int) -> Matrix:
    """Rows are side 0, or else the sources of arcs, or else the side of the first node.

    Parallel edges add up, and nodes without edges are left out.
    """
    (nodes, attributes), (pairs, of_edges, directed) = node_columns(graph), edge_columns(graph)
    if not pairs:
        raise InputError("The graph has no edges, so its matrix has no cells.")
    if isinstance(graph, EdgeList) and graph.weights is None:
        raise InputError("The edges have no weights. Give each cell's value in a third column.")
    # Unlike the weights of other methods, these are measurements, and may be negative.
    ends, weights = np.array(pairs), of_edges.get(weight, [None])
    if not (usable := np.isfinite(values := as_floats(weights))).all():
        edge = int(usable.argmin())
        raise InputError(
            f"{_name(nodes, ends[edge])} has {weights[edge]!r:.60} as its {weight!r}. Give every "
            f"edge a finite number, or name the attribute that holds them with {option('weight')}."
        )
    if (sides := _find_sides(nodes, side_marks(attributes), ends, directed)) is not None:
        ends = np.where(sides[ends[:, :1]], ends[:, ::-1], ends)
    (rows, row_of), (columns, column_of) = (np.unique(end, return_inverse=True) for end in ends.T)
    check_cells(len(rows), len(columns), max_cells)
    cells = np.full((len(rows), len(columns)), np.nan)
    cells[row_of, column_of] = 0
    np.add.at(cells, (row_of, column_of), values)
    return Matrix(cells, [nodes[i] for i in rows], [nodes[j] for j in columns], notes_of(graph))


def as_network(
    graph: Any, weight: Hashable | None, signed: bool, bipartite: bool | None
) -> EdgeList:
    """Any graph, with its sides if it is `bipartite`. None means: if a file has declared them."""
    if bipartite and isinstance(graph, EdgeList) and graph.sides is not None:
        return graph
    if is_instance(graph, "pandas", "DataFrame"):
        graph = from_frame(graph, weight, signed=signed, bipartite=bipartite)
    elif bipartite and (isinstance(graph, np.ndarray) or is_sparse(graph)):
        graph = _from_matrix(graph, weight is not None, signed)
    edges = as_edges(graph, weight, signed)
    if bipartite is False or not (bipartite or declares_sides(graph)):
        return edges
    marks = side_marks(side_attributes(graph))
    if marks is not None and edges.rank is not None and edges is not graph:
        marks = marks[np.argsort(edges.rank)]
    if not bipartite:
        if marks is None or not len(edges.sources):
            return edges
        if (marks[edges.sources] == marks[edges.targets]).any():
            return edges
        note = "The input declares two sides, so modularity is Barber's."
        return replace(edges, sides=marks, notes=(*edges.notes, note))
    ends = np.column_stack([edges.sources, edges.targets]).astype(np.intp)
    sides = _find_sides(edges.nodes, marks, ends, edges.directed, edges.rank)
    return replace(edges, sides=_targets(edges, ends) if sides is None else sides)


def side_attributes(graph: Any) -> dict[Any, Sequence[Any]]:
    if is_instance(graph, "igraph", "Graph"):
        return {name: graph.vs[name] for name in SIDE_ATTRIBUTES if name in graph.vs.attributes()}
    return node_columns(graph)[1]


def _find_sides(
    nodes: Sequence[Hashable],
    marks: np.ndarray | None,
    ends: np.ndarray,
    directed: bool,
    order: np.ndarray | None = None,
) -> np.ndarray | None:
    """None where only the direction of the arcs tells. `order` is the caller's, of the nodes."""
    if marks is None and not directed and len(ends):
        marks = _two_colours(len(nodes), ends)
        marks ^= marks[ends.min() if order is None else order[np.isin(order, ends).argmax()]]
    if marks is not None and len(within := ends[marks[ends[:, 0]] == marks[ends[:, 1]]]):
        raise InputError(f"{_name(nodes, within[0])} joins two nodes of one side. Remove it.")
    return marks


def _targets(edges: EdgeList, ends: np.ndarray) -> np.ndarray:
    entered = np.bincount(ends[:, 1], minlength=len(edges.nodes)) > 0
    if len(both := ends[entered[ends[:, 0]], 0]):
        raise InputError(
            f"Arcs both enter and leave {edges.nodes[both[0]]!r:.80}, so its side is not clear. "
            + MARK_SIDES
        )
    return entered


def _from_matrix(matrix: Any, weighted: bool, signed: bool) -> EdgeList:
    """The nodes are the rows and then the columns, numbered on, as in networkx."""
    from scipy.sparse import csr_array

    if len(matrix.shape) != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"Expected a matrix of numbers, not {matrix.dtype} of shape {matrix.shape}."
        )
    (m, n), table = matrix.shape, csr_array(matrix, dtype=float, copy=True)
    check_size(m + n, table.nnz)
    table.sum_duplicates()
    table.eliminate_zeros()
    if m == n and table.nnz and not table.diagonal().any() and not (table != table.T).nnz:
        edges = as_edges(table, "weight" if weighted else None, signed)
        note = "The matrix is symmetric with no diagonal, so it is read as an adjacency matrix."
        return replace(edges, notes=(*edges.notes, note))
    rows, columns = table.tocoo().coords
    weights = None
    if weighted:
        weights = check_weights(
            table.data, lambda i: f"Cell ({rows[i]}, {columns[i]})", "weight=None", signed
        )
    sides: dict[str, Any] = {"bipartite": np.arange(m + n) >= m}
    ends = as_indices(rows), as_indices(columns + m)
    line = reading_line(
        len(rows), False, "a matrix of two sides", "its cells" if weighted else None
    )
    return EdgeList(range(m + n), *ends, weights, False, attributes=sides, notes=(line,))


def check_cells(n_rows: int, n_columns: int, max_cells: int) -> None:
    if n_rows * n_columns > max_cells:
        raise InputError(
            f"The matrix is {n_rows:,} x {n_columns:,}; the limit is {max_cells:,} cells. Keep "
            "the rows and columns that matter most."
        )


def _name(nodes: Sequence[Hashable], ends: np.ndarray) -> str:
    return f"Edge ({nodes[ends[0]]!r:.80}, {nodes[ends[1]]!r:.80})"


def _two_colours(n: int, ends: np.ndarray) -> np.ndarray:
    """From two copies of the nodes, with each edge leading from one copy to the other."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    arcs = np.vstack([ends, ends[:, ::-1]])
    doubled = sparse.coo_array((np.ones(len(arcs)), (arcs[:, 0], arcs[:, 1] + n)), (2 * n, 2 * n))
    parts = connected_components(doubled, directed=False)[1]
    if (parts[:n] == parts[n:]).any():
        raise InputError(
            "The graph is not bipartite: it has a cycle of odd length. Pass a graph whose edges "
            "join rows to columns, or a table."
        )
    if len(np.unique(parts[arcs])) > 2:
        raise InputError(f"The graph is not connected, so its sides are ambiguous. {MARK_SIDES}")
    return parts[:n] == parts[ends[0, 0]]
