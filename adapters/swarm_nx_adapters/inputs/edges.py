"""A graph as named nodes and edge arrays: where files and every kind of graph object meet."""

from array import array
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from swarm_nx.errors import Change, InputError, Message, option
from swarm_nx.graph import Graph
from swarm_nx.interrupts import safe_interrupts
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.limits import MAX_WEIGHT
from swarm_nx.methods.communities.layered import Edges, signed_objective
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.team import ALONE, Team

# Arcs are numbered in 32 bits.
MAX_NODES, MAX_EDGES = 100_000_000, 1_000_000_000
# How far two cells that were computed in single precision may differ.
ROUNDING = 2e-6
LAYER = "layer"  # the edge attribute in which a reader leaves the layer or time
# The node attributes in which networkx and igraph keep the side.
SIDE_ATTRIBUTES = "bipartite", "type"
_SIGNS = dict.fromkeys(("1", "+1", "1.0", "+", "positive"), 1.0)
_SIGNS |= dict.fromkeys(("-1", "-1.0", "-", "negative"), -1.0)
_KEEP_NEGATIVE = f" Communities and layers take negative weights with {option('signed', True)}."


@dataclass(frozen=True)
class EdgeList:
    """Checked edges between positions in `nodes`. An undirected edge is listed once."""

    nodes: Sequence[Hashable]
    sources: Indices
    targets: Indices
    weights: Floats | None
    directed: bool
    rank: Indices | None = None
    """Where `nodes` was sorted, so that its order cannot sway a search: the place in `nodes` of
    each of the caller's nodes."""
    attributes: dict[str, Sequence[Any]] = field(default_factory=dict)
    """Node attributes from a file, in the order of `nodes`."""
    notes: tuple[str, ...] = ()
    """How the input was read. Each `Change` among them is yet to be announced."""
    edge_attributes: dict[str, Sequence[Any]] = field(default_factory=dict)
    """Edge attributes from a file, in the order of the edges, which exports keep."""
    from_table: bool = False
    """Whether it joins the similar rows of a table. Such a graph has locality without groups."""
    sides: np.ndarray | None = None
    """Where it is to be searched as bipartite: whether each of `nodes` is on the second side."""

    @property
    def names(self) -> Sequence[Hashable]:
        """The nodes as the input calls them, each once."""
        return self.nodes

    @property
    def has_negative_weights(self) -> bool:
        return self.weights is not None and bool(self.weights.min(initial=0) < 0)

    @property
    def is_plain(self) -> bool:
        return self.sides is None and not self.has_negative_weights

    def arrays(self) -> Edges:
        """Of a bipartite graph, as arcs from the first side: their modularity is Barber's."""
        check_size(len(self.nodes), len(self.sources))
        weights = np.ones(len(self.sources)) if self.weights is None else self.weights
        ends = self.sources, self.targets
        if self.sides is not None:
            backward = self.sides[self.sources]
            ends = np.where(backward, *ends[::-1]), np.where(backward, *ends)
        return Edges(len(self.nodes), *ends, weights, self.directed or self.sides is not None)

    @safe_interrupts()
    def to_graph(self, team: Team = ALONE) -> Graph:
        return Graph.from_edges(*self.arrays(), team)

    def objective(self, name: ObjectiveName, resolution: float) -> Objective:
        """In the form that fits the graph: plain, signed or bipartite."""
        if self.has_negative_weights:
            return signed_objective(self.arrays(), name, resolution)
        return Objective.of(self.to_graph(), name, resolution)

    def callers_nodes(self) -> Sequence[Hashable]:
        return self.nodes if self.rank is None else [self.nodes[i] for i in self.rank.tolist()]

    def in_callers_order(self, per_node: np.ndarray) -> np.ndarray:
        return per_node if self.rank is None else per_node[self.rank]


def as_indices(values: Any) -> Indices:
    """The one array type that kernels are compiled for: a read-only one would compile again."""
    return np.require(values, np.uint32, ["C", "W", "E"])


def check_size(n_nodes: int, n_edges: int, what: str = "The graph") -> None:
    if n_nodes > MAX_NODES or n_edges > MAX_EDGES:
        raise InputError(
            f"{what} has {n_nodes:,} nodes and {n_edges:,} edges; the limits are {MAX_NODES:,} "
            f"and {MAX_EDGES:,}. Use a part of it."
        )


def matrix_edges(
    n: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, as_arcs: bool | None = None
) -> tuple[np.ndarray, bool, tuple[str, ...]]:
    """Which of a matrix's cells are edges, whether they are directed, and notes.

    It is undirected if it is symmetric up to rounding, or if only one triangle is filled.
    """
    upper, on_diagonal = rows <= columns, rows == columns
    is_triangle = upper.all() or not (upper & ~on_diagonal).any()
    symmetric = on_diagonal.all() if is_triangle else _is_symmetric(n, rows, columns, values)
    directed = not (symmetric or is_triangle)
    kept = upper if symmetric and not as_arcs else np.ones(len(rows), bool)
    notes: tuple[str, ...] = ()
    if not (directed or symmetric or as_arcs):
        notes = ("The matrix holds one triangle, so its edges are undirected.",)
    diagonal = np.bincount(rows[on_diagonal], values[on_diagonal], n)
    similar = n > 2 and np.allclose(diagonal, 1) and (abs(values) <= 1 + ROUNDING).all()
    if similar and not directed and not (values == 1).all():
        kept &= ~on_diagonal
        notes += (Change("Left out the diagonal of ones, since the cells are similarities."),)
    return kept, directed, notes


def _is_symmetric(n: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> bool:
    from scipy import sparse

    cells = sparse.csr_array((values, (rows, columns)), (n, n), float)
    mirror = cells.T.tocsr()
    if not all(map(np.array_equal, (cells.indptr, cells.indices), (mirror.indptr, mirror.indices))):
        return False
    return np.array_equal(cells.data, mirror.data) or np.allclose(
        cells.data, mirror.data, ROUNDING, ROUNDING * np.median(abs(cells.data))
    )


def check_weights(
    values: Any, name_edge: Callable[[int], str], switch_off: str, signed: bool = False
) -> Floats:
    """Weights as floats, or an error about the first bad one."""
    weights = as_floats(values)
    sizes = np.abs(weights) if signed else weights
    usable = (sizes >= 0) & (sizes < np.inf)
    if not usable.all():
        edge = int(usable.argmin())
        value = values[edge].item() if isinstance(values[edge], np.generic) else values[edge]
        floor = "" if signed else " of at least 0"
        keep = _KEEP_NEGATIVE if -np.inf < weights[edge] < 0 else ""
        raise InputError(
            f"{name_edge(edge)} has weight {value!r:.60}; weights must be finite numbers{floor}. "
            f"Fix or remove such edges, or ignore weights with {switch_off}.{keep}"
        )
    if len(weights) and sizes.max() > MAX_WEIGHT:
        raise InputError(
            f"{name_edge(int(sizes.argmax()))} has weight {sizes.max():g}, too large to add "
            "up. Divide all weights by a constant."
        )
    return weights


def with_signs(
    weights: Floats | None, signs: Sequence[Any], weighted_by: str = ""
) -> tuple[Floats, str]:
    """The weights times an attribute `sign`, and the words for that. Negative ones have theirs."""
    if weights is not None and (weights < 0).any():
        return weights, weighted_by
    values = np.array([_SIGNS.get(str(sign).strip().lower(), np.nan) for sign in signs])
    if np.isnan(values).any():
        odd = signs[int(np.isnan(values).argmax())]
        raise InputError(f"An edge has the sign {odd!r:.40}. Give each edge 1 or -1, or + or -.")
    if weights is None:
        return values, "`sign`"
    return weights * values, f"{weighted_by} times `sign`"


def reading_line(count: int, directed: bool, read_from: str, weighted_by: str | None) -> Message:
    """The first of the notes on any network."""
    edges = f"{count:,} {'' if directed else 'un'}directed edge{'' if count == 1 else 's'}"
    weights = f"weighted by {weighted_by}" if weighted_by else "unweighted"
    return Message(f"Read as {edges} from {read_from}, {weights}.")


def as_floats(values: Any) -> Floats:
    """NaN for whatever is not a number. Text is never read as one."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return np.require(values, np.float64, ["C", "W", "E"])
    values = values.tolist() if isinstance(values, np.ndarray) else values
    try:
        return np.frombuffer(array("d", values))
    except (TypeError, OverflowError):
        return np.array([float_or_nan(value) for value in values])


def float_or_nan(cell: Any) -> float:
    try:
        return np.nan if isinstance(cell, str | bytes | complex) else float(cell)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def is_missing(value: Any) -> bool:
    """None, NaN and pandas' NA."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def as_text(value: Any) -> str:
    """A cell of any type. A whole number has no decimals, as in a column that has no gaps."""
    if isinstance(value, bytes):  # as Hive and Impala leave text in Parquet
        return value.decode(errors="backslashreplace")
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return "" if is_missing(value) else str(value)


def merge_attributes(
    own: dict[str, Sequence[Any]], ours: dict[str, Any]
) -> dict[str, Sequence[Any]]:
    """An attribute of the graph that one of ours would hide is kept as `original_NAME`."""
    joined: dict[str, Sequence[Any]] = {}
    for name, values in own.items():
        if name in ours and not all(map(_says_the_same, values, ours[name])):
            while name in own or name in joined:
                name = f"original_{name}"
        joined[name] = values
    return joined | ours


def _says_the_same(own: Any, ours: Any) -> bool:
    return is_missing(own) or str(own) == str(ours) or (isinstance(own, Real) and own == ours)


def side_marks(attributes: dict[Any, Sequence[Any]]) -> np.ndarray | None:
    marks = (attributes[name] for name in SIDE_ATTRIBUTES if name in attributes)
    return next((np.array(x, bool) for x in marks if np.isin(as_floats(x), (0, 1)).all()), None)


def to_igraph(edges: EdgeList) -> Any:
    import igraph

    pairs: Any = zip(edges.sources.data, edges.targets.data, strict=True)
    of_edges = edges.edge_attributes
    if edges.weights is not None:
        of_edges = merge_attributes(of_edges, {"weight": edges.weights.tolist()})
    elif "weight" in of_edges:  # It is to be ignored, and igraph would go by its name.
        of_edges = {f"original_{x}" if x == "weight" else x: of_edges[x] for x in of_edges}
    of_graph: dict[str, Any] = {"from_table": True} if edges.from_table else {}
    if side_marks(edges.attributes) is not None:
        of_graph["bipartite"] = True
    of_graph["notes"] = Message("\n".join(Message(x).template for x in edges.notes))
    return igraph.Graph(
        len(edges.nodes),
        pairs,
        edges.directed,
        graph_attrs=of_graph,
        vertex_attrs=merge_attributes(edges.attributes, {"name": list(edges.nodes)}),
        edge_attrs={name: list(each) for name, each in of_edges.items()},
    )
