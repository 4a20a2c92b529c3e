"""Dot products between the sparse rows of neighbouring nodes."""

import numpy as np

from swarm_nx.kernels.jit import Floats, Indices, kernel


@kernel
def row_products(
    indptr: Indices, indices: Indices, starts: Indices, columns: Indices, values: Floats,
    n_columns: int, first: int, last: int, products: Floats,
) -> None:  # fmt: skip
    """Fill both arcs of each edge whose end with the longer row lies in [first, last).

    Only the shorter row is scanned, so a hub costs no more than its neighbours do.
    """
    spread = np.empty(n_columns)
    for column in range(n_columns):
        spread[column] = 0.0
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
