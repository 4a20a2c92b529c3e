"""A model of many columns, retold in few."""

import numpy as np

from swarm_nx.kernels.jit import Floats
from swarm_nx.kernels.selection.guide import RIDGE
from swarm_nx.methods.selection.sample import Sample

CANDIDATE_WEIGHT = 0.9


def reduce(sample: Sample, average: Floats, largest: int, tolerance: float) -> tuple[Floats, float]:
    """Few columns that reproduce a model's fitted values, and the mean squared gap that is left.

    Fitting those values, and not the target, keeps the steadiness that averaging gave.
    """
    columns, coefficients = np.flatnonzero(average), np.zeros(len(average))
    scaled = sample.values(columns).T
    scaled -= scaled.mean(axis=1, keepdims=True)
    fitted, n = average[columns] @ scaled, len(sample.rows)
    deviations = np.sqrt(np.einsum("ij,ij->i", scaled, scaled) / n)
    weights = np.abs(average[columns]) * deviations
    if not weights.any():
        return coefficients, 0.0
    order = np.argsort(-weights, kind="stable")
    count = np.searchsorted(weights[order].cumsum(), CANDIDATE_WEIGHT * weights.sum()) + 1
    # The light columns are tried only if the heavy ones cannot close the gap.
    for candidates in order[:count], order[: np.count_nonzero(weights)]:
        pool = scaled[candidates]
        pool /= deviations[candidates, None]
        places = _forward(pool, fitted, largest, tolerance)
        chosen, kept = pool[places], candidates[places]
        ridge = RIDGE * min(1.0, tolerance / (RIDGE * fitted.var() or 1.0)) + 1e-12
        gram = chosen @ chosen.T / n + ridge * np.eye(len(places))
        slopes = np.linalg.solve(gram, chosen @ fitted / n)
        gap = float(np.mean((fitted - slopes @ chosen) ** 2))
        if gap <= 2 * tolerance or len(places) == largest:
            break
    coefficients[columns[kept]] = slopes / deviations[kept]
    return coefficients, gap


def _forward(pool: Floats, wanted: Floats, largest: int, tolerance: float) -> list[int]:
    """Forward selection among standardised rows, by a pivoted Cholesky factorisation."""
    n, places = len(wanted), list[int]()
    covariances, variances = pool @ wanted / n, np.ones(len(pool))
    factor, gap = np.zeros((min(largest, len(pool)), len(pool))), float(wanted.var())
    for step in range(len(factor)):
        gains = np.where(variances > 1e-10, covariances**2 / (np.abs(variances) + RIDGE), 0)
        if places and (gap <= tolerance or gains.max() <= 1e-14 * wanted.var()):
            break
        places.append(best := int(gains.argmax()))
        products = pool @ pool[best] / n - factor[:step, best] @ factor[:step]
        factor[step] = products / np.sqrt(variances[best])
        along = covariances[best] / np.sqrt(variances[best])
        covariances, variances = covariances - along * factor[step], variances - factor[step] ** 2
        gap -= along**2
    return places
