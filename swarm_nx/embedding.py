"""Nodes as points: the slow modes of a damped random walk.

Damping keeps the modes from collapsing onto dangling trees. The number of them above the noise
equals that of the negative eigenvalues of the Bethe Hessian (Saade et al. 2014), which estimates
the number of communities.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from swarm_nx.blas import one_blas_thread
from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Floats
from swarm_nx.run import Run
from swarm_nx.subspace import Subspace

DENSE_NODES, MAX_MODES, TOLERANCE = 600, 400, 1e-3
# From these on, a block of vectors is sooner found than one vector after another.
BLOCK_NODES, BLOCK_MODES = 4000, 40


@dataclass(frozen=True)
class Spectrum:
    values: Floats
    """Falling."""
    vectors: Floats
    """One column a value."""
    n_communities: int
    """How many of `values` stand above the noise. If all do, there may be more."""

    def embed(self, k: int) -> Floats:
        """A point of length 1 for each node, or 0 for a node that the top k modes do not reach."""
        points = self.vectors[:, :k] / np.maximum(1 - self.values[:k], 1e-9)
        lengths = np.sqrt(np.einsum("ij,ij->i", points, points))[:, None]
        reached = lengths > 1e-12 * lengths.max(initial=0)
        points /= np.where(reached, lengths, np.inf)
        return np.ascontiguousarray(points)


def walk_spectrum(graph: Graph, run: Run, k: int | None = None, at_least: int = 2) -> Spectrum:
    """The top k modes; without k, all above the noise (up to MAX_MODES) and `at_least` so many.

    Direction and loops are ignored. At the time limit, the modes found so far are returned.
    """
    from scipy.linalg import eigh

    n = graph.n_nodes
    if len(graph.weights) == 0:
        return Spectrum(np.zeros(1), np.zeros((n, 1)), 0)
    walk, noise = _damped_walk(graph)
    fewest, most = (k, k) if k else (at_least, max(at_least, MAX_MODES))
    with one_blas_thread():
        if n <= max(DENSE_NODES, 3 * fewest):
            values, vectors = eigh(walk.toarray(), driver="evd")
        else:
            problem = walk, noise, fewest, most, run
            values, vectors = _block_modes(*problem) or _sparse_modes(*problem)
    above = min(int((values > noise).sum()), most)
    kept = np.argsort(-values, kind="stable")[: max(fewest, min(above + 1, most))]
    vectors = vectors.take(kept, axis=1)
    vectors[np.diff(graph.indptr) == 0] = 0
    return Spectrum(values[kept], vectors, above)


def _damped_walk(graph: Graph) -> tuple[Any, float]:
    """The symmetric walk matrix, and the largest eigenvalue that a random graph would give."""
    from scipy.sparse import diags_array

    # In this unit weights vary as much as counts of edges do, which the noise level assumes.
    weights = graph.weights / graph.weights.max()
    weights *= weights.sum() / np.square(weights).sum()
    adjacency = graph.adjacency(weights)
    degrees = adjacency.sum(axis=1)
    branching = max(2.0, np.square(degrees).sum() / degrees.sum() - 1)
    damping = diags_array((degrees + branching - 1) ** -0.5)
    # In a nearly complete graph, such as one of correlations, they vary less than counts do.
    variance = np.clip(2 - 2 * weights.sum() / graph.n_nodes / (graph.n_nodes - 1), 1e-6, 1)
    return (damping @ adjacency @ damping).tocsr(), (variance / branching) ** 0.5


def _block_modes(
    walk: Any, noise: float, fewest: int, most: int, run: Run
) -> tuple[Floats, Floats] | None:
    """None where so few modes are wanted that Lanczos, which is more exact, is quick too."""
    if walk.shape[0] < BLOCK_NODES or most < BLOCK_MODES:
        return None
    subspace = Subspace(walk, run)
    count_above = subspace.counter()
    wanted = np.clip(count_above(noise), fewest, most)
    if wanted < BLOCK_MODES:
        return None
    width = int(1.1 * wanted) + 16
    levels = np.linspace(subspace.high, subspace.low, 400, endpoint=False)
    return subspace.top(width, float(levels[np.argmax(count_above(levels) >= width)]))


def _sparse_modes(
    walk: Any, noise: float, fewest: int, most: int, run: Run
) -> tuple[Floats, Floats]:
    """Lanczos in batches, each on what the last left, since one run can miss a repeated value."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    n = walk.shape[0]
    values, vectors, batch = np.empty(0), np.empty((n, 0)), fewest if fewest == most else 16
    while True:
        rest = LinearOperator((n, n), _deflated(walk, values, vectors, run), dtype=float)
        start = run.rng(0, len(values)).normal(size=n)
        found, modes = eigsh(rest, min(batch, n // 3), which="LA", v0=start, tol=TOLERANCE)
        values, vectors = np.append(values, found), np.hstack([vectors, modes])
        ranked = np.append(np.sort(values)[::-1], np.full(most, -np.inf))
        bar = min(ranked[fewest - 1], max(noise, ranked[most - 1])) + TOLERANCE
        if found.max() <= bar or (len(values) >= fewest and run.out_of_time()):
            return values, vectors
        batch = min(len(values), 64) if found.min() > bar else 2


def _deflated(walk: Any, values: Floats, vectors: Floats, run: Run) -> Callable[[Floats], Floats]:
    """The walk with the known modes moved to -1. It looks up, so that a run can be cancelled."""

    def multiply(x: Floats) -> Floats:
        run.look_up()
        return walk @ x - vectors @ ((values + 1) * (x @ vectors))

    return multiply
