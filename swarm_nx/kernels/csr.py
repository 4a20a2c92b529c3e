"""Compressed sparse rows: built from edge arrays, and multiplied along edges."""

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import Floats, Indices, inline, kernel

# Rows are built in buckets of neighbouring rows, each of which fits the cache. An arc then goes
# to one of a thousand places rather than of a million, and threads can share every step.
DIGIT_BITS = 11  # of a radix sort, whose counts then fit the first-level cache


@kernel
def add_strengths(ends: Indices, amounts: Floats, strengths: Floats) -> None:
    for edge in range(len(ends)):
        strengths[ends[edge]] += amounts[edge]


@kernel
def count_arcs(
    sources: Indices, targets: Indices, amounts: Floats, shift: int, counts: Indices
) -> None:
    """Count the arcs of each bucket. Loops and zero weights make none."""
    for edge in range(len(sources)):
        u, v = sources[edge], targets[edge]
        if u != v and amounts[edge] != 0:
            counts[u >> shift] += 1
            counts[v >> shift] += 1


@kernel
def scatter_arcs(
    sources: Indices, targets: Indices, amounts: Floats, shift: int, cursors: Indices,
    rows: NDArray[np.uint16], indices: Indices, weights: Floats,
) -> None:  # fmt: skip
    """Write those arcs at their buckets' cursors. `rows` counts from a bucket's first row."""
    within = (1 << shift) - 1
    for edge in range(len(sources)):
        u, v, weight = sources[edge], targets[edge], amounts[edge]
        if u != v and weight != 0:
            for row, column in ((u, v), (v, u)):
                place = cursors[row >> shift]
                cursors[row >> shift] = place + 1
                rows[place], indices[place], weights[place] = row & within, column, weight


@kernel
def sort_buckets(
    starts: Indices, shift: int, column_bits: int, rows: NDArray[np.uint16],
    indices: Indices, weights: Floats, degrees: Indices,
) -> None:  # fmt: skip
    """Sort these buckets in place, add up repeated arcs, and count the arcs of their rows."""
    longest = 0
    for bucket in range(len(starts) - 1):
        longest = max(longest, np.int64(starts[bucket + 1] - starts[bucket]))
    # A key holds an arc's column above its place in the bucket.
    keys, spare = np.empty(longest, np.int64), np.empty(longest, np.int64)
    amounts, counts = np.empty(longest), np.empty((1 << max(shift, DIGIT_BITS)) + 1, np.uint32)
    passes = -(-column_bits // DIGIT_BITS)
    width = -(-column_bits // passes)
    for bucket in range(len(starts) - 1):
        first, size = starts[bucket], np.uint32(starts[bucket + 1] - starts[bucket])
        own = rows[first : first + size]
        for i in range(size):
            keys[i], amounts[i] = np.int64(indices[first + i]) << 32 | i, weights[first + i]
        for digit in range(passes):
            _sort_by_digit(keys, spare, size, 32 + digit * width, width, None, counts)
            keys, spare = spare, keys
        _sort_by_digit(keys, spare, size, 0, shift, own, counts)
        written, previous = first, -1
        for i in range(size):
            place, column = np.uint32(spare[i]), spare[i] >> 32
            cell = np.int64(own[place]) << 32 | column
            if cell == previous:
                weights[written - 1] += amounts[place]
            else:
                indices[written], weights[written] = column, amounts[place]
                degrees[(bucket << shift) + own[place]] += 1
                written, previous = np.uint32(written + 1), cell


@inline
def _digit(key: int, low_bit: int, width: int, rows: NDArray[np.uint16] | None) -> np.uint32:
    if rows is None:
        return np.uint32((key >> low_bit) & ((1 << width) - 1))
    return np.uint32(rows[np.uint32(key)])


@inline
def _sort_by_digit(
    keys: NDArray[np.int64], into: NDArray[np.int64], size: int, low_bit: int, width: int,
    rows: NDArray[np.uint16] | None, counts: Indices,
) -> None:  # fmt: skip
    """A stable counting sort, by some bits of the keys or else by their rows."""
    for digit in range((1 << width) + 1):
        counts[digit] = 0
    for i in range(size):
        counts[_digit(keys[i], low_bit, width, rows) + 1] += 1
    for digit in range(1 << width):
        counts[digit + 1] += counts[digit]
    for i in range(size):
        value = _digit(keys[i], low_bit, width, rows)
        into[counts[value]] = keys[i]
        counts[value] += 1


@kernel
def ends_from_incidence(edges: Indices, degrees: Indices, first: Indices, last: Indices) -> None:
    """From each node's edges in turn, the first and the last node that lists each edge."""
    place = len(edges)
    for node in range(len(degrees) - 1, -1, -1):
        for _ in range(degrees[node]):
            place -= 1
            first[edges[place]] = node
    for node in range(len(degrees)):
        for _ in range(degrees[node]):
            last[edges[place]] = node
            place += 1


@kernel
def row_products(
    indptr: Indices, indices: Indices, starts: Indices, columns: Indices, values: Floats,
    n_columns: int, first: int, last: int, products: Floats,
) -> None:  # fmt: skip
    """Fill both arcs of each edge whose end with the longer row lies in [first, last).

    Only the shorter row is scanned, so a hub costs no more than its neighbours do.
    """
    spread = np.zeros(n_columns)
    for node in range(first, last):
        length = starts[node + 1] - starts[node]
        for cell in range(starts[node], starts[node + 1]):
            spread[columns[cell]] = values[cell]
        for arc in range(indptr[node], indptr[node + 1]):
            other = indices[arc]
            other_length = starts[other + 1] - starts[other]
            if other_length > length or (other_length == length and other > node):
                continue
            product = 0.0
            for cell in range(starts[other], starts[other + 1]):
                product += spread[columns[cell]] * values[cell]
            back, beyond = np.int64(indptr[other]), np.int64(indptr[other + 1])
            while beyond - back > 1:
                middle = (back + beyond) // 2
                if indices[middle] <= node:
                    back = middle
                else:
                    beyond = middle
            products[arc] = products[back] = product
        for cell in range(starts[node], starts[node + 1]):
            spread[columns[cell]] = 0.0
