"""Nodes as points: the slow modes of a damped random walk.

Damping keeps the modes from collapsing onto dangling trees. The number of them above the noise
equals that of the negative eigenvalues of the Bethe Hessian (Saade et al. 2014), which estimates
the number of communities.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from inspect import signature
from itertools import islice
from typing import Any

import numpy as np

from swarm_nx.blas import one_blas_thread
from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Floats
from swarm_nx.run import HaltedError, Run, Stream

DENSE_NODES = 600  # up to this, a dense solver is the quickest
MAX_MODES = 400  # time grows with the square of their number
TOLERANCE = 1e-3  # finer modes give the same clusters
BLOCK_NODES = 4000  # from this on, a block of vectors is sooner found than one after another
BLOCK_MODES = 40  # if so many are wanted
PROBES = 8  # random vectors, which count the modes to within a few percent
MOMENTS = 60  # polynomials, which resolve the edge of the noise
COLUMNS = 32  # filtered at once, so that they stay in the cache
ROWS = 8192  # multiplied at once, for the same reason
ROUNDS = 5  # of filtering; more no longer change the clusters
MAX_DEGREE = 12  # of a filter, which bounds a round's time
MAX_GAIN = 400  # of a filter; its square must leave some digits of a float32 Gram matrix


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
            try:
                values, vectors = _block_modes(*problem) or _sparse_modes(*problem)
            except HaltedError:
                # Out of time with too few modes: random vectors, smoothed once, are rough ones.
                values, vectors = Subspace(walk, run, -1, 1).top(fewest + 2, 0.0)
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
    factors, noise = _damping(adjacency.sum(axis=1))
    damping = diags_array(factors)
    return (damping @ adjacency @ damping).tocsr(), float(noise[0])


def _damping(degrees: Floats) -> tuple[Floats, Floats]:
    """Each node's factor and the noise level. The last axis holds the nodes of one graph."""
    n, total = degrees.shape[-1], degrees.sum(axis=-1, keepdims=True)
    branching = np.maximum(2.0, np.square(degrees).sum(axis=-1, keepdims=True) / total - 1)
    # In a nearly complete graph, such as one of correlations, weights vary less than counts do.
    variance = np.clip(2 - 2 * total / n / (n - 1), 1e-6, 1)
    return (degrees + branching - 1) ** -0.5, (variance / branching) ** 0.5


def count_modes(stack: Floats) -> np.ndarray:
    """The modes above the noise, for each of many small dense adjacency matrices."""
    stack = stack * (stack.sum(axis=(1, 2)) / np.square(stack).sum(axis=(1, 2)))[:, None, None]
    factors, noise = _damping(stack.sum(axis=2))
    values = np.linalg.eigvalsh(factors[:, :, None] * stack * factors[:, None, :])
    return (values > noise).sum(axis=1)


def _block_modes(
    walk: Any, noise: float, fewest: int, most: int, run: Run
) -> tuple[Floats, Floats] | None:
    """None where so few modes are wanted that Lanczos, which is more exact, is quick too."""
    if walk.shape[0] < BLOCK_NODES or most < BLOCK_MODES:
        return None
    operator = _deflated(walk, np.empty(0), np.empty((walk.shape[0], 0)), run)
    rng = run.rng(Stream.EMBEDDING, 0, 0)
    ends = _lanczos(operator, 2, rng, which="BE", tol=1e-2, return_eigenvectors=False)
    subspace = Subspace(walk, run, 1.03 * float(ends.min()), 1.03 * float(ends.max()))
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
    n = walk.shape[0]
    values, vectors, batch = np.empty(0), np.empty((n, 0)), fewest if fewest == most else 16
    while True:
        rest = _deflated(walk, values, vectors, run)
        rng = run.rng(Stream.EMBEDDING, len(values))
        try:
            found, modes = _lanczos(rest, min(batch, n // 3), rng, which="LA", tol=TOLERANCE)
        except HaltedError:
            if len(values) < fewest:
                raise
            return values, vectors
        values, vectors = np.append(values, found), np.hstack([vectors, modes])
        ranked = np.append(np.sort(values)[::-1], np.full(most, -np.inf))
        bar = min(ranked[fewest - 1], max(noise, ranked[most - 1])) + TOLERANCE
        if found.max() <= bar:
            return values, vectors
        batch = min(len(values), 64) if found.min() > bar else 2


def _lanczos(operator: Any, count: int, rng: np.random.Generator, **options: Any) -> Any:
    from scipy.sparse.linalg import eigsh

    # Where few eigenvalues differ, it restarts at random. Only a recent scipy can seed that.
    if "rng" in signature(eigsh).parameters:
        options["rng"] = rng
    return eigsh(operator, count, v0=rng.normal(size=operator.shape[0]), **options)


def _check_time(run: Run) -> None:
    run.poll()
    if run.out_of_time():
        raise HaltedError


def _deflated(walk: Any, values: Floats, vectors: Floats, run: Run) -> Any:
    """The walk with the known modes moved to -1. It raises `HaltedError` at the time limit."""
    from scipy.sparse.linalg import LinearOperator

    def multiply(x: Floats) -> Floats:
        _check_time(run)
        return walk @ x - vectors @ ((values + 1) * (x @ vectors))

    return LinearOperator(walk.shape, multiply, dtype=float)


class Subspace:
    """The top of the spectrum of a symmetric matrix with no negative entry, by Chebyshev filters.

    Lanczos orthogonalises one vector at a time, at the speed of memory. A block of hundreds does
    it in float32 matrix products, and its columns can be filtered on several threads.
    """

    def __init__(self, matrix: Any, run: Run, low: float, high: float) -> None:
        self.matrix, self.run, self.n = matrix.astype(np.float32), run, matrix.shape[0]
        self.low, self.high = low, high

    def counter(self) -> Callable[[Any], Any]:
        """Estimates how many eigenvalues lie above a level, from the traces of polynomials."""
        rng = self.run.rng(Stream.EMBEDDING, 0, 1)
        probes = rng.choice(np.array([-1, 1], np.float32), (self.n, PROBES))
        moments = []
        for term in islice(_chebyshev(self._mapped(self.high), probes), MOMENTS):
            moments.append((probes * term).sum(dtype=float) / PROBES)
            _check_time(self.run)
        order = np.arange(1, MOMENTS + 1)
        damped = np.array(moments) * np.sinc(order / (MOMENTS + 1)) ** 2 * 2 / order

        def count_above(level: Any) -> Any:
            angle = np.arccos(np.clip(2 * (level - self.low) / (self.high - self.low) - 1, -1, 1))
            return (self.n * angle + np.sin(np.multiply.outer(angle, order)) @ damped) / np.pi

        return count_above

    def top(self, width: int, cut: float) -> tuple[Floats, Any]:
        """Ritz pairs of a block of `width` columns, in which all below `cut` is damped."""
        reach = max(2 * (self.high - self.low) / (cut - self.low) - 1, 1.001)
        degree = int(np.clip(np.arccosh(MAX_GAIN) / np.arccosh(reach), 1, MAX_DEGREE))
        block = self.run.rng(Stream.EMBEDDING, 0, 2).standard_normal((self.n, width), np.float32)
        sharpen = partial(self._filter, self._mapped(cut), degree, block)
        for _ in range(ROUNDS):
            self._each(sharpen, width, COLUMNS)
            self._orthonormalise(block)
            if self.run.out_of_time():
                break
        self._orthonormalise(block)
        values, rotation = np.linalg.eigh(
            self._inner(block, lambda rows: self.matrix[rows] @ block)
        )
        self._rotate(block, rotation)
        return values, block

    def _mapped(self, top: float) -> Any:
        """Twice the matrix that has [low, top] moved to [-1, 1]."""
        from scipy.sparse import eye_array

        shifted = self.matrix - eye_array(self.n) * ((top + self.low) / 2)
        return (shifted * (4 / (top - self.low))).astype(np.float32).tocsr()

    def _filter(self, doubled: Any, degree: int, block: Any, columns: slice) -> None:
        terms = _chebyshev(doubled, np.ascontiguousarray(block[:, columns]))
        block[:, columns] = next(islice(terms, degree - 1, None))

    def _orthonormalise(self, block: Any) -> None:
        squares, axes = np.linalg.eigh(self._inner(block, block.__getitem__))
        self._rotate(block, axes / np.sqrt(np.maximum(squares, 1e-7 * squares[-1])))

    def _inner(self, block: Any, other: Callable[[slice], Any]) -> Floats:
        parts = self._each(lambda rows: block[rows].T @ other(rows), self.n, ROWS)
        return np.sum(parts, axis=0, dtype=float)

    def _rotate(self, block: Any, rotation: Floats) -> None:
        narrow = rotation.astype(np.float32)
        self._each(lambda rows: np.copyto(block[rows], block[rows] @ narrow), self.n, ROWS)

    def _each(self, task: Callable[[slice], Any], length: int, step: int) -> list[Any]:
        """The pieces are the same for any number of threads, and so are the bits."""
        return self.run.map(task, [slice(start, start + step) for start in range(0, length, step)])


def _chebyshev(doubled: Any, start: Any) -> Iterator[Any]:
    """T1(M) start, T2(M) start, ..., given 2 M."""
    before, term = start, doubled @ start / 2
    while True:
        yield term
        following = doubled @ term
        following -= before
        before, term = term, following
