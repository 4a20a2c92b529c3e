"""Figures of biclusters, in double precision. NaN marks a missing cell, which counts nowhere."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Rectangle = tuple[Positions, Positions]
MAX_SWEEPS = 2000
CORRELATED_ROWS = 200  # their 20,000 pairs give a median to about 0.01


class BlockFigures(NamedTuple):
    msr: float
    volume: int
    row_variance: float


def observed_mean(values: Floats, axis: int) -> Floats:
    """Means that broadcast against `values`; 0 where nothing is observed."""
    means = values.mean(axis, keepdims=True)
    if not np.isnan(means).any():
        return means
    seen = ~np.isnan(values)
    total = np.where(seen, values, 0).sum(axis, keepdims=True)
    return total / np.maximum(seen.sum(axis, keepdims=True), 1)


def residues(block: Floats) -> Floats:
    """What is left of each cell after the least-squares fit of row and column effects."""
    left = block - observed_mean(block, axis=1)
    left -= observed_mean(left, axis=0)
    for _ in range(MAX_SWEEPS if np.isnan(block).any() else 0):
        drift = observed_mean(left, axis=1)
        left -= drift
        left -= observed_mean(left, axis=0)
        if (drift**2).sum() * block.shape[1] <= 1e-14 * np.nansum(left**2):
            break
    return left


def mean_squared_residue(block: Floats) -> float:
    return float(np.nansum(residues(block) ** 2) / max((~np.isnan(block)).sum(), 1))


def row_variances(block: Floats) -> Floats:
    return observed_mean((block - observed_mean(block, axis=1)) ** 2, axis=1).ravel()


def median_correlation(block: Floats) -> float | None:
    """Of the pairs of rows, or of evenly spaced rows in a tall block. None if none vary."""
    rows = block[:: -(-len(block) // CORRELATED_ROWS)]
    seen = 1.0 * ~np.isnan(rows)
    rows = np.nan_to_num(rows - observed_mean(rows, axis=1))
    rows /= np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-300)
    # Each pair's sums over the columns that both rows have.
    count, totals = np.maximum(seen @ seen.T, 1), rows @ seen.T
    spreads = rows**2 @ seen.T - totals**2 / count
    pairs = np.triu((spreads > 1e-12) & (spreads.T > 1e-12), 1)
    products = (rows @ rows.T - totals * totals.T / count)[pairs]
    return (
        float(np.median(products / np.sqrt((spreads * spreads.T)[pairs]))) if pairs.any() else None
    )


def block_figures(block: Floats) -> BlockFigures:
    seen = ~np.isnan(block)
    variance = row_variances(block).sum() / max(int(seen.any(axis=1).sum()), 1)
    return BlockFigures(mean_squared_residue(block), int(seen.sum()), float(variance))


def jaccard(first: Sequence[Rectangle], second: Sequence[Rectangle]) -> Floats:
    """For each pair, the cells in both over the cells in either."""
    from scipy.sparse import csr_array

    shared = np.ones((len(first), len(second)))
    for axis in 0, 1:
        members = [block[axis] for block in (*first, *second)]
        starts = np.cumsum([0, *map(len, members)])
        table = csr_array((np.ones(starts[-1]), np.concatenate(members), starts))
        shared *= (table[: len(first)] @ table[len(first) :].T).toarray()
    own, other = (np.array([len(r) * len(c) for r, c in side]) for side in (first, second))
    return shared / (own[:, None] + other - shared)


def summarise(
    values: Floats, blocks: Sequence[Rectangle], figures: Sequence[BlockFigures]
) -> dict[str, Any]:
    """The figures of a whole set. Those that it is too small to have are None."""
    observed, covered = ~np.isnan(values), np.zeros(values.shape, bool)
    for block in blocks:
        covered[np.ix_(*block)] = True
    msr, volume, variance = np.mean(figures, axis=0).tolist() if blocks else [None] * 3
    return {
        "mean_msr": msr,
        "max_msr": max((one.msr for one in figures), default=None),
        "mean_volume": volume,
        "mean_row_variance": variance,
        "ci": msr / volume if volume else None,
        "coverage": float((covered & observed).sum() / max(observed.sum(), 1)),
    } | overlap(blocks)


def overlap(blocks: Sequence[Rectangle]) -> dict[str, float | None]:
    if len(blocks) < 2:
        return {"mean_overlap": None, "max_overlap": None}
    pairs = jaccard(blocks, blocks)[np.triu_indices(len(blocks), 1)]
    return {"mean_overlap": float(pairs.mean()), "max_overlap": float(pairs.max())}


def match(found: Sequence[Rectangle], reference: Sequence[Rectangle]) -> dict[str, float | None]:
    """Recovery, the mean best Jaccard of a reference block, and relevance, that of a found one."""
    if not (found and reference):
        return {"recovery": 0.0 if reference else None, "relevance": 0.0 if found else None}
    pairs = jaccard(found, reference)
    return {
        "recovery": float(pairs.max(axis=0).mean()),
        "relevance": float(pairs.max(axis=1).mean()),
    }
