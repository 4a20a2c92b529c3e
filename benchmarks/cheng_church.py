"""Cheng and Church's algorithm (ISMB 2000), as a plain baseline. It adds no mirrored rows."""

import numpy as np

ALPHA, SINGLY_BELOW = 1.2, 100


def cheng_church(
    values: np.ndarray, count: int, delta: float, seed: int, high: float | None = None
) -> list[tuple]:
    """Delete on a copy whose earlier biclusters are random numbers, then add on the real one.

    The random numbers span the data's range, or reach up to `high`; for yeast the paper used 800.
    """
    rng, low = np.random.default_rng(seed), np.nanmin(values)
    high = np.nanmax(values) if high is None else high
    real = np.where(np.isnan(values), rng.uniform(low, high, values.shape), values)
    masked, found = real.copy(), []
    for _ in range(count):
        rows, columns = _add(real, *_delete(masked, delta))
        masked[np.ix_(rows, columns)] = rng.uniform(low, high, (len(rows), len(columns)))
        found.append((rows.tolist(), columns.tolist()))
    return found


def _squares(cells: np.ndarray, rows: np.ndarray | slice, columns: np.ndarray | slice):
    """Squared residues of all cells, under the fit to these rows and columns."""
    centred = cells - cells[:, columns].mean(axis=1, keepdims=True)
    return (centred - centred[rows].mean(axis=0)) ** 2


def _delete(values: np.ndarray, delta: float) -> list[np.ndarray]:
    kept = [np.arange(size) for size in values.shape]

    def errors() -> tuple[np.ndarray, np.ndarray]:
        squares = _squares(values[kept[0]][:, kept[1]], slice(None), slice(None))
        return squares.mean(axis=1), squares.mean(axis=0)

    both = errors()
    while both[0].mean() > delta:
        before = sum(map(len, kept))
        for axis in 0, 1:
            fits = both[axis] <= ALPHA * both[axis].mean()
            if len(fits) >= SINGLY_BELOW and both[axis].mean() > delta and not fits.all():
                kept[axis] = kept[axis][fits]
                both = errors()
        if sum(map(len, kept)) == before:
            axis = int(both[1].max() > both[0].max())
            kept[axis] = np.delete(kept[axis], both[axis].argmax())
            both = errors()
    return kept


def _add(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, ...]:
    errors = _squares(values[rows], slice(None), columns).mean(axis=0)
    columns = np.union1d(columns, np.flatnonzero(errors <= errors[columns].mean()))
    errors = _squares(values[:, columns], rows, slice(None)).mean(axis=1)
    return np.union1d(rows, np.flatnonzero(errors <= errors[rows].mean())), columns
