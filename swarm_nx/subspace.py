"""Hundreds of eigenvectors at once, by Chebyshev-filtered block iteration in float32.

Lanczos orthogonalises one vector at a time, at the speed of memory. A block does it in matrix
products, and its columns can be filtered on several threads.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from swarm_nx.kernels.jit import Floats
from swarm_nx.run import Run

PROBES, MOMENTS, COLUMNS, ROWS = 8, 60, 32, 8192
ROUNDS, MAX_DEGREE = 5, 12
# Its square must leave some digits of a float32 Gram matrix.
MAX_GAIN = 400


class Subspace:
    """The upper end of the spectrum of a symmetric sparse matrix with no negative entry."""

    def __init__(self, matrix: Any, run: Run) -> None:
        from scipy.sparse.linalg import LinearOperator, eigsh

        self.matrix, self.run, self.n = matrix.astype(np.float32), run, matrix.shape[0]

        def multiply(x: Floats) -> Floats:
            run.look_up()
            return matrix @ x

        watched = LinearOperator(matrix.shape, multiply, dtype=float)
        start = run.rng(0, 0, 0).normal(size=self.n)
        ends = eigsh(watched, 2, which="BE", v0=start, tol=1e-2, return_eigenvectors=False)
        self.low, self.high = 1.03 * float(ends.min()), 1.03 * float(ends.max())

    def counter(self) -> Callable[[Any], Any]:
        """Estimates how many eigenvalues lie above a level, from the traces of polynomials."""
        probes = self.run.rng(0, 0, 1).choice(np.array([-1, 1], np.float32), (self.n, PROBES))
        moments = []
        for term in islice(_chebyshev(self._mapped(self.high), probes), MOMENTS):
            moments.append((probes * term).sum(dtype=float) / PROBES)
            self.run.look_up()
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
        block = self.run.rng(0, 0, 2).standard_normal((self.n, width), np.float32)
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
        pieces = [slice(start, start + step) for start in range(0, length, step)]
        results = []
        for first in range(0, len(pieces), self.run.threads):
            results += self.run.map(task, pieces[first : first + self.run.threads])
            self.run.look_up()
        return results


def _chebyshev(doubled: Any, start: Any) -> Iterator[Any]:
    """T1(M) start, T2(M) start, ..., given 2 M."""
    before, term = start, doubled @ start / 2
    while True:
        yield term
        following = doubled @ term
        following -= before
        before, term = term, following
