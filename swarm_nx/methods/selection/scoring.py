"""The search score of a subset, and the best subsets that a search has met."""

from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import NO_HALT, Floats
from swarm_nx.kernels.selection.pls import Folded, fit_paths

# Scores closer than this differ by rounding, and the smaller subset wins.
TIE = 1e-12


class Subset(NamedTuple):
    columns: np.ndarray
    score: float
    """Q2 on the folds that the search optimised, which flatters it."""


def as_score(data: Folded, error: float) -> float:
    deviations = data.target - data.target_means[-1] * data.intercept
    return 1 - min(float(error) / (float(deviations @ deviations) or 1.0), 1e300)


def pooled_errors(data: Folded, columns: np.ndarray) -> Floats:
    """PRESS, the sum of the out-of-fold squares, with 1, 2, ... components."""
    errors, _ = fit_paths(data, columns.astype(np.uint32), 0, len(data.bounds) - 1, NO_HALT)
    return np.fmin(errors.sum(axis=0), 1e300)


def score_subset(data: Folded, columns: np.ndarray) -> float:
    return as_score(data, pooled_errors(data, columns).min()) if len(columns) else -np.inf


def fit_subset(data: Folded, columns: np.ndarray) -> Floats:
    """A coefficient for every column: PLS on all rows, with the components that score best."""
    coefficients = np.zeros(len(data.table))
    if len(columns):
        _, steps = fit_paths(data, columns.astype(np.uint32), len(data.bounds) - 1, 1, NO_HALT)
        coefficients[columns] = steps[0, : pooled_errors(data, columns).argmin() + 1].sum(axis=0)
    return coefficients


def undominated(subsets: list[Subset]) -> list[Subset]:
    """Those that beat every smaller one, smallest first."""
    front: list[Subset] = []
    for subset in sorted(subsets, key=lambda subset: (len(subset.columns), -subset.score)):
        if not front or subset.score > front[-1].score + TIE:
            front.append(subset)
    return front
