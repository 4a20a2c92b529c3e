"""Scores of overlapping communities, given as sparse matrices of nodes by communities."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack, issparse

from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Floats

# Entries that one step may hold in memory.
CELLS = 2_000_000


def unit_rows(matrix: Any) -> Any:
    """Rows scaled to sum to 1, but for empty ones."""
    totals = matrix.sum(axis=1)
    return (diags_array(1 / np.where(totals > 0, totals, 1)) @ matrix).tocsr()


def strongest(shares: Any, cover: Any) -> np.ndarray:
    """Each node's strongest community among those that list it; of equals, the first."""
    held = (shares * cover).tocoo()
    order = np.lexsort([held.col, -held.data, held.row])
    return held.col[order][np.unique(held.row[order], return_index=True)[1]].astype(np.intp)


def fuzzy_modularity(graph: Graph, shares: Any, resolution: float = 1.0) -> float | None:
    """Modularity in which two nodes are together by the product of their memberships.

    `shares` may be dense. Without any weight it is undefined.
    """
    total = graph.out_strength.sum()
    if total == 0:
        return None
    # Rows hold both directions of a directed edge, and the strengths hold the loops besides.
    between = graph.adjacency(graph.weights / total) / (1 + graph.directed)
    loops = (graph.out_strength + graph.in_strength) / 2 / total - between.sum(axis=1)
    squares = shares.multiply(shares) if issparse(shares) else shares**2
    inside = (shares * (between @ shares)).sum() + loops @ squares.sum(axis=1)
    expected = (graph.out_strength / total @ shares) @ (graph.in_strength / total @ shares)
    # Rounded, so that one community scores exactly 0.
    return round(float(inside - resolution * expected), 13) + 0.0


def overlapping_nmi(first: Any, second: Any) -> float:
    """The mutual information of McDaid, Greene and Hurley (2011), over the larger entropy."""
    n, sizes, other_sizes = first.shape[0], first.sum(axis=0), second.sum(axis=0)
    own, other = (_h(each, n) + _h(n - each, n) for each in (sizes, other_sizes))
    if max(own.sum(), other.sum()) == 0:
        return float(sizes.any() == other_sizes.any())
    left, other_left = own.copy(), other.copy()
    common, step = (first.T @ second).tocsr(), max(1, CELLS // max(len(other), 1))
    for start in range(0, len(own), step):
        rows = slice(start, start + step)
        both, size = common[rows].toarray(), sizes[rows, None]
        agree = _h(both, n) + _h(n - size - other_sizes + both, n)
        differ = _h(size - both, n) + _h(other_sizes - both, n)
        # A community's complement predicts it perfectly, but is no match for it.
        joint = np.where(agree >= differ, agree + differ, np.inf)
        left[rows] = np.minimum(own[rows], (joint - other).min(axis=1, initial=np.inf))
        other_left = np.minimum(other_left, (joint - own[rows, None]).min(axis=0))
    mutual = ((own - left).sum() + (other - other_left).sum()) / 2
    return float(np.clip(mutual / max(own.sum(), other.sum()), 0, 1))


def omega_index(first: Any, second: Any) -> float:
    """Agreement on how many communities each pair shares, corrected for chance."""
    n = first.shape[0]
    if n < 2:
        return 1.0
    table = _pair_table(first, second) / (n * (n - 1))
    expected = table.sum(axis=0) @ table.sum(axis=1)
    return 1.0 if expected > 1 - 1e-15 else float((table.trace() - expected) / (1 - expected))


def _h(count: Any, n: int) -> Any:
    return -count / n * np.log2(np.maximum(count, 1) / n)


def _pair_table(first: Any, second: Any) -> Floats:
    """Ordered pairs, by the number of communities that they share on each side.

    Nodes with the same communities are taken together, and pairs that share none are not visited.
    """
    both = hstack([first, second], format="csr")
    both.sort_indices()
    keys = np.array([row.tobytes() for row in np.split(both.indices, both.indptr[1:-1])], object)
    _, example, copies = np.unique(keys, return_index=True, return_counts=True)
    both, base = both[example], int(np.diff(both.indptr).max()) + 1
    # One product gives both counts, as the two digits of a number.
    digits = csr_array(both * np.where(np.arange(both.shape[1]) < first.shape[1], base, 1))
    table, transposed = np.zeros(base * base), both.T.tocsr()
    batch = np.cumsum(both @ both.sum(axis=0)) // CELLS
    for rows in np.split(np.arange(len(copies)), np.flatnonzero(np.diff(batch)) + 1):
        met = (digits[rows] @ transposed).tocoo()
        pairs = copies[rows[met.row]] * (copies[met.col] - (rows[met.row] == met.col))
        table += np.bincount(met.data.astype(np.intp), pairs, len(table))
    table[0] = first.shape[0] * (first.shape[0] - 1) - table.sum()
    return table.reshape(base, base)
