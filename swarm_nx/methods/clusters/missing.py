"""Rows with gaps, which are NaN: a first guess at each, and clusters by the known values."""

import numpy as np

from swarm_nx.blas import one_blas_thread
from swarm_nx.kernels.clusters.neighbours import fill_from_nearest
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.gaps import MOST_LEVELS
from swarm_nx.run import Run, Stream

# Each row with a gap is compared with so many others, which give a few to every cluster.
MOST_DONORS = 1000
NEAREST_DONORS = 5  # With more, a guess is steadier, but reaches into other clusters.
BATCH_ROWS = 512  # few enough that their distances stay in the processor's cache
MOST_ROUNDS = 20


def first_guesses(values: Floats, run: Run) -> Floats:
    """With the mean of the nearest rows in each gap. A column's mean would make a false cluster."""
    origin = np.nanmean(values, axis=0)
    donors = values[run.rng(Stream.DONORS).permutation(len(values))[:MOST_DONORS]] - origin
    donors = np.ascontiguousarray(donors.T)
    known, zeroed = 1.0 * ~np.isnan(donors), np.nan_to_num(donors)
    terms, filled = np.vstack([known, -2 * zeroed, zeroed**2]), values.copy()
    for batch in _batches_with_gaps(values):
        rows = np.ascontiguousarray(values[batch] - origin)
        has, given = 1.0 * ~np.isnan(rows), np.nan_to_num(rows)
        # The mean of (a - b)**2 over the columns that both rows have, as products of matrices.
        with one_blas_thread(), np.errstate(invalid="ignore"):
            distances = np.hstack([given**2, given, has]) @ terms
            distances /= has @ known
        fill_from_nearest(rows, distances, donors, NEAREST_DONORS)
        filled[batch] = np.where(has, values[batch], rows + origin)
        run.poll()
    for column in np.flatnonzero(np.isnan(values).any(axis=0)):
        _keep_to_levels(filled[:, column], values[:, column])
    return filled


def _keep_to_levels(filled: Floats, column: Floats) -> None:
    """A guess between yes and no would hide that a coded column moves in steps."""
    gaps = np.isnan(column)
    if len(levels := np.unique(column[~gaps])) <= min(MOST_LEVELS, len(column) // 3):
        filled[gaps] = levels[np.abs(filled[gaps, None] - levels).argmin(axis=1)]


def filled_by_cluster(values: Floats, labels: np.ndarray) -> Floats:
    """With its cluster's mean in each gap, which changes neither that nor the sum of squares."""
    missing = np.isnan(values)
    return (
        np.where(missing, _known_means(values, labels)[labels], values) if missing.any() else values
    )


def by_known_values(values: Floats, labels: Indices, run: Run) -> Indices:
    """Lloyd's steps, in which distances and means leave out the gaps. No cluster is emptied."""
    values = values - np.nanmean(values, axis=0)
    for _ in range(MOST_ROUNDS):
        centres, moved = _known_means(values, labels), labels.copy()
        for start in range(0, len(values), BATCH_ROWS):
            rows = values[start : start + BATCH_ROWS]
            with one_blas_thread():
                squares = (
                    ~np.isnan(rows) @ np.square(centres).T - 2 * np.nan_to_num(rows) @ centres.T
                )
            moved[start : start + BATCH_ROWS] = squares.argmin(axis=1)
        if (moved == labels).all() or len(np.unique(moved)) < len(np.unique(labels)):
            break
        labels = moved
        if run.out_of_time():
            break
        run.poll()
    return labels


def _known_means(values: Floats, labels: np.ndarray) -> Floats:
    """Where a cluster has no value in a column, the whole column's mean stands in."""
    shape = int(labels.max()) + 1, values.shape[1]
    sums, counts = np.zeros(shape), np.zeros(shape)
    np.add.at(sums, labels, np.nan_to_num(values))
    np.add.at(counts, labels, ~np.isnan(values))
    overall = sums.sum(axis=0) / counts.sum(axis=0).clip(1)
    return np.where(counts > 0, sums / counts.clip(1), overall)


def _batches_with_gaps(values: Floats) -> list[np.ndarray]:
    rows = np.flatnonzero(np.isnan(values).any(axis=1))
    return [rows[start : start + BATCH_ROWS] for start in range(0, len(rows), BATCH_ROWS)]
