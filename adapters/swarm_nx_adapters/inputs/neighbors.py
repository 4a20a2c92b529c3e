"""A table as a network, in which similar rows are joined."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy import sparse

from swarm_nx.blas import one_blas_thread
from swarm_nx.errors import InputError, announce, option
from swarm_nx.kernels.jit import Floats
from swarm_nx.options import check
from swarm_nx_adapters.inputs.edges import EdgeList, as_indices, reading_line, to_igraph
from swarm_nx_adapters.inputs.matrices import AnyMatrix, Matrix, as_matrix
from swarm_nx_adapters.inputs.scaling import Levels, as_levels, as_scaled
from swarm_nx_adapters.inputs.table_options import Scale

if TYPE_CHECKING:
    import igraph

Metric = Literal["euclidean", "correlation", "cosine"]

USUAL_NEIGHBORS = 15
# The search is exact, so its time grows with the square of the rows.
MAX_ROWS, MAX_EDGES = 200_000, 20_000_000
BLOCK_CELLS = 2**22


def neighbor_graph(
    X: AnyMatrix,
    n_neighbors: int | None = None,
    *,
    metric: Metric = "euclidean",
    min_score: float | None = None,
    signed: bool = False,
    scale: Scale = "auto",
    counts: bool | None = None,
    log2: bool | None = None,
    drop_missing: bool = False,
) -> "igraph.Graph":
    """Join each row of a table to its nearest rows, or to all that correlate with it.

    Parameters
    ----------
    X : DataFrame or array
        One row a node.
    n_neighbors : int or None
        How many rows each row chooses. None is 15, or with `min_score` no limit.
    metric : {"euclidean", "correlation", "cosine"}
        By Euclidean distance, an edge weighs 1 if both ends chose it and 0.5 if one did.
        Otherwise it weighs its Pearson correlation or cosine, which must be positive.
    signed : bool
        Keep negative correlations or cosines too. Rows then choose, and `min_score` acts, by size.
    min_score : float or None
        The least correlation or cosine of an edge.
    scale, counts, log2
        As for `particle_clusters`.
    drop_missing : bool
        Leave out rows that hold a gap, instead of refusing them.

    Returns
    -------
    igraph.Graph
        Undirected, in the table's order, with each row's ``name`` as text and the edge attribute
        ``weight``. The graph attribute ``notes`` says how it was built.

    Examples
    --------
    >>> import swarm_nx
    >>> flowers = swarm_nx.neighbor_graph(swarm_nx.read_matrix("example:iris"), 10)
    >>> sorted(flowers.connected_components().sizes())
    [50, 100]
    """
    matrix = as_matrix(X, gaps="drop" if drop_missing else "refuse")
    levels = as_levels(
        matrix, check("counts", counts, bool | None), check("log2", log2, bool | None)
    )
    scale, signed = check("scale", scale, Scale), check("signed", signed, bool)
    edges = neighbor_edges(levels, scale, n_neighbors, metric, min_score, signed)
    announce(edges.notes)
    return to_igraph(edges)


def neighbor_edges(
    levels: Levels,
    scale: Scale,
    n_neighbors: int | None,
    metric: Metric,
    min_score: float | None,
    signed: bool = False,
) -> EdgeList:
    """The same as edge arrays."""
    matrix = as_scaled(levels, scale)[0]
    k = _checked_count(matrix, n_neighbors, metric, min_score)
    if signed and metric == "euclidean":
        raise InputError(
            f"Distances have no sign. Give {option('metric', 'correlation')} or cosine."
        )
    notes, rows = list(matrix.notes), np.arange(len(matrix.rows))
    with one_blas_thread():
        if metric == "euclidean":
            chosen = _nearest(matrix.values - np.median(matrix.values, axis=0), k)
            joined = sparse.triu(chosen + chosen.T, format="coo") / 2
        else:
            rows, points = _directions(matrix.values, centred=metric == "correlation")
            joined = _most_similar(points, k, min_score or 0.0, signed)
    if flat := len(matrix.rows) - len(rows):
        notes.append(f"{flat:,} rows are flat, so they have no {metric} and no edges.")
    if not joined.nnz:
        raise InputError(
            f"No two rows have a {metric} above {min_score or 0:g}. Lower {option('min_score')}."
        )
    limited = n_neighbors is not None or min_score is None
    partners = f"its {k} nearest" if limited else "all others"
    floor = "" if min_score is None else f" of at least {min_score:g}"
    measure: str = "Euclidean distance" if metric == "euclidean" else metric
    if signed:
        measure = f"absolute {measure}"
    notes.append(f"Joined each of {len(rows):,} rows to {partners} by {measure}{floor}.")
    ends = as_indices(rows[joined.row]), as_indices(rows[joined.col])
    names = list(map(str, matrix.rows))
    table = f"a table of {len(matrix.rows):,} rows and {len(matrix.columns):,} columns"
    notes[0] = reading_line(joined.nnz, False, table, "similarity")
    return EdgeList(names, *ends, joined.data, False, notes=tuple(notes), from_table=True)


def _checked_count(
    matrix: Matrix, n_neighbors: int | None, metric: Metric, min_score: float | None
) -> int:
    """How many others a row may choose."""
    check("metric", metric, Metric)
    n, columns = matrix.values.shape
    if not 2 <= n <= MAX_ROWS:
        raise InputError(f"The table has {n:,} rows; a network needs from 2 to {MAX_ROWS:,}.")
    if metric == "correlation" and columns < 3:
        raise InputError(
            f"A correlation needs 3 columns or more. Give {option('metric', 'euclidean')}."
        )
    if min_score is not None:
        check("min_score", min_score, float, at_least=0, at_most=1)
        if metric == "euclidean":
            raise InputError(
                f"For a table, {option('min_score')} needs {option('metric', 'correlation')} "
                "or cosine."
            )
        if n_neighbors is None:
            return n - 1
    k = check("n_neighbors", n_neighbors, int | None, at_least=1) or USUAL_NEIGHBORS
    _check_edges(n * min(k, n - 1))
    return min(k, n - 1)


def _check_edges(count: int) -> None:
    if count > MAX_EDGES:
        raise InputError(
            f"The network would pass the limit of {MAX_EDGES:,} edges. Ask for fewer neighbours, "
            f"or a higher {option('min_score')}."
        )


def _nearest(points: Floats, k: int) -> Any:
    """A sparse matrix with a 1 for each row's choices."""
    from sklearn.neighbors import kneighbors_graph
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "openmp"):  # The number of threads would decide ties.
        return sparse.csr_array(kneighbors_graph(points, k))


def _directions(values: Floats, centred: bool) -> tuple[np.ndarray, Floats]:
    """The rows that are not flat, and those as unit vectors, whose products are similarities."""
    spread = np.ptp(values, axis=1) if centred else np.abs(values).max(axis=1)
    rows = np.flatnonzero(spread)
    points = values[rows] / spread[rows, None]
    if centred:
        points -= points.mean(axis=1, keepdims=True)
    return rows, points / np.linalg.norm(points, axis=1, keepdims=True)


def _most_similar(points: Floats, k: int, least: float, signed: bool) -> Any:
    """Each pair once, with its similarity."""
    n = len(points)
    if n < 2:
        return sparse.coo_array((n, n))
    step, blocks, count = max(1, BLOCK_CELLS // n), [], 0
    for start in range(0, n, step):
        # Rounded, so that identical rows reach a bar of 1.
        similar = (points[start : start + step] @ points.T).round(12)
        np.fill_diagonal(similar[:, start:], 0)
        sizes = np.abs(similar) if signed else similar
        kept = (sizes >= least) & (sizes > 0)
        if k < n - 1:
            nearest = np.zeros_like(kept)
            np.put_along_axis(nearest, np.argpartition(sizes, -k)[:, -k:], True, axis=1)
            kept &= nearest
        blocks.append(sparse.csr_array((similar[kept], kept.nonzero()), similar.shape))
        _check_edges((count := count + blocks[-1].nnz) // 2)
    chosen = sparse.vstack(blocks)
    either = chosen.maximum(chosen.T).maximum(0) + chosen.minimum(chosen.T).minimum(0)
    return sparse.triu(either, format="coo")
