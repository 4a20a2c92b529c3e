"""The two nearest centres of each row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import Floats, Indices, helper, inline, kernel

Reals = NDArray[Any]

# Rows are handled in blocks, in the innermost loop, which the compiler turns into vector code.
BLOCK = 128
# The sections of one scratch array. Fixed offsets prove to the compiler that they do not overlap.
NEAR, FAR, FIRST, SECOND, PARTIAL, SCRATCH = (BLOCK * section for section in range(6))


@kernel
def two_nearest(
    points: Reals, norms: Reals, rows: Indices, centres: Floats, which: Indices, squares: Reals
) -> None:
    """Fill `which[:, i]` and `squares[:, i]` with the two nearest centres of `rows[i]`.

    Given the rows' squared `norms`, distances come from a matrix product, which is quicker on
    wide rows and less exact. With no norms they come from differences.
    """
    k, width = centres.shape
    by_product = len(norms) > 0
    padded = width if by_product else width + width % 2
    narrow, lengths = np.zeros((k, padded), points.dtype), np.zeros(k, points.dtype)
    for centre in range(k):
        length = 0.0
        for axis in range(width):
            narrow[centre, axis] = centres[centre, axis] * (-2.0 if by_product else 1.0)
            length += centres[centre, axis] * centres[centre, axis]
        lengths[centre] = length
    tile = np.zeros((BLOCK, width) if by_product else (padded, BLOCK), points.dtype)
    products = np.zeros((k if by_product else 0, BLOCK), points.dtype)
    top = np.zeros(SCRATCH, points.dtype)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for i in range(BLOCK):
            top[NEAR + i] = top[FAR + i] = np.inf
            top[FIRST + i] = top[SECOND + i] = 0
        if by_product:
            _compare_by_product(points, block, narrow, lengths, tile, products, top)
            for i in range(len(block)):
                top[NEAR + i] = max(top[NEAR + i] + norms[block[i]], 0)
                top[FAR + i] = max(top[FAR + i] + norms[block[i]], 0)
        else:
            _compare_by_difference(points, block, narrow, tile, top)
        first, second = which[0, start:], which[1, start:]
        near, far = squares[0, start:], squares[1, start:]
        for i in range(len(block)):
            first[i], second[i] = np.int32(top[FIRST + i]), np.int32(top[SECOND + i])
        for i in range(len(block)):
            near[i], far[i] = top[NEAR + i], top[FAR + i]


@helper
def _compare_by_product(
    points: Reals,
    block: Indices,
    centres: Reals,
    lengths: Reals,
    tile: Reals,
    products: Reals,
    top: Reals,
) -> None:
    for i in range(len(block)):
        row = block[i]
        for axis in range(points.shape[1]):
            tile[i, axis] = points[row, axis]
    np.dot(centres, tile.T, products)
    for centre in range(len(centres)):
        length, name = lengths[centre], np.float32(centre)
        for i in range(BLOCK):
            _keep_two(top, i, products[centre, i] + length, name)


@inline
def _compare_by_difference(
    points: Reals, block: Indices, centres: Reals, tile: Reals, top: Reals
) -> None:
    for axis in range(points.shape[1]):
        for i in range(len(block)):
            tile[axis, i] = points[block[i], axis]
    for centre in range(len(centres)):
        for axis in range(2, len(tile), 2):
            x, y = centres[centre, axis], centres[centre, axis + 1]
            for i in range(BLOCK):
                dx, dy = tile[axis, i] - x, tile[axis + 1, i] - y
                top[PARTIAL + i] += dx * dx + dy * dy
        x, y, name = centres[centre, 0], centres[centre, 1], np.float32(centre)
        for i in range(BLOCK):
            dx, dy = tile[0, i] - x, tile[1, i] - y
            _keep_two(top, i, top[PARTIAL + i] + dx * dx + dy * dy, name)
            top[PARTIAL + i] = 0


@inline
def _keep_two(top: Reals, i: int, square: float, name: float) -> None:
    near, far, first, second = top[NEAR + i], top[FAR + i], top[FIRST + i], top[SECOND + i]
    wins = square < near
    loser, losers_name = (near if wins else square), (first if wins else name)
    top[NEAR + i], top[FIRST + i] = (square if wins else near), (name if wins else first)
    top[FAR + i] = loser if loser < far else far
    top[SECOND + i] = losers_name if loser < far else second


@inline
def square_to(points: Reals, row: int, others: Reals, other: int, factor: float) -> float:
    """The squared distance from a row to `factor` times a row of `others`."""
    width = points.shape[1]
    a = b = c = d = 0.0  # separate sums, so that no addition waits for the last
    for quarter in range(width // 4):
        axis = 4 * quarter
        w = points[row, axis] - factor * others[other, axis]
        x = points[row, axis + 1] - factor * others[other, axis + 1]
        y = points[row, axis + 2] - factor * others[other, axis + 2]
        z = points[row, axis + 3] - factor * others[other, axis + 3]
        a, b, c, d = a + w * w, b + x * x, c + y * y, d + z * z
    for axis in range(width - width % 4, width):
        w = points[row, axis] - factor * others[other, axis]
        a += w * w
    return a + b + c + d
