"""Guesses for the gaps of a table, from the nearest rows that have a value there."""

from math import isnan

import numpy as np

from swarm_nx.kernels.jit import Floats, enter_ranked, kernel


@kernel
def fill_from_nearest(rows: Floats, distances: Floats, donors: Floats, n_nearest: int) -> None:
    """`distances` are rows by donors, and NaN where the two share no column.

    `donors` are columns by donors. Where no donor has a value, the guess is 0.
    """
    nearest, closeness = np.empty(n_nearest, np.uint32), np.empty(n_nearest)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            if not isnan(rows[row, column]):
                continue
            count, farthest = 0, np.inf
            for donor in range(donors.shape[1]):
                distance = distances[row, donor]
                if distance < farthest and not isnan(donors[column, donor]):
                    count = enter_ranked(nearest, closeness, count, donor, -distance)
                    farthest = -closeness[-1] if count == n_nearest else np.inf
            total = 0.0
            for place in range(count):
                total += donors[column, nearest[place]]
            rows[row, column] = total / max(count, 1)
