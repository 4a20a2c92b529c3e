"""What a reviewer asks of a linear model: its domain, its collinearity, and its figures' doubt."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, stdtrit

from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.selection.classes import placements

CONFIDENCE = 0.95
COVERAGE = 0.9
MOST_REMOTE = 15  # values are clipped before a prediction, so its error stops growing
FLAT_VARIANCE = 1e-12  # a direction of the standardised columns with less is taken as absent
FARTHEST = 1e100  # whitened values are cut here, so that their squares stay finite


class Spread(NamedTuple):
    """How the training rows lie in the chosen columns."""

    centre: Floats
    whitening: Floats
    """A matrix W with W W' the inverse of X'X, for the centred columns X."""
    vif: Floats


def spread(values: Floats) -> Spread:
    centre = values.mean(axis=0)
    norms = np.linalg.norm(values - centre, axis=0)
    _, singular, directions = np.linalg.svd((values - centre) / norms, full_matrices=False)
    present = singular**2 > FLAT_VARIANCE
    directions = directions[present].T
    whitening = directions / singular[present]
    absent = np.round(1 - (directions**2).sum(axis=1), 9)
    vif = (whitening**2).sum(axis=1) + absent / FLAT_VARIANCE
    return Spread(centre, whitening / norms[:, None], vif)


def leverage(values: Floats, centre: Floats, whitening: Floats, n_training: int) -> Floats:
    """The hat value of each row, with an intercept; NaN for a row with a gap."""
    whitened = np.clip(np.einsum("ij,jk->ik", values - centre, whitening), -FARTHEST, FARTHEST)
    return 1 / n_training + (whitened**2).sum(axis=1)


def half_widths(errors: Floats, own_remoteness: Floats, remoteness: Floats) -> Floats:
    """Of intervals that hold new values as often as `COVERAGE`, by the errors out of sample.

    Remoteness is leverage as a multiple of the domain's limit. Errors are taken to grow with it,
    and their quantile is conformal prediction's (Lei and others 2018).
    """
    scaled = (np.abs(errors) / np.sqrt(1 + own_remoteness))[np.isfinite(errors)]
    if not len(scaled):
        return np.full(len(remoteness), np.nan)
    rank = min(ceil((len(scaled) + 1) * COVERAGE), len(scaled))
    return np.asarray(np.sort(scaled)[rank - 1] * np.sqrt(1 + np.minimum(remoteness, MOST_REMOTE)))


def q2_interval(
    observed: Floats, predicted: Floats, groups: np.ndarray
) -> tuple[float, float] | None:
    """By the delta method on log(1 - Q2), which is skewed far less than Q2."""
    unit = np.ptp(observed) or 1.0
    errors = ((observed - predicted) / unit) ** 2
    squares = ((observed - observed.mean()) / unit) ** 2
    if not (errors.any() and squares.any()):
        return None
    reach = _reach(errors / errors.sum() - squares / squares.sum(), groups)
    if reach is None:
        return None
    low, high = 1 - errors.sum() / squares.sum() * np.exp([reach, -reach])
    return float(low), float(high)


def auc_interval(codes: Floats, scores: Floats, groups: np.ndarray) -> tuple[float, float] | None:
    """DeLong's, on the logit scale. There is none for a perfect ranking."""
    shares = placements(codes, scores)
    auc, sizes = shares[codes == 1].mean(), np.where(codes, codes.sum(), len(codes) - codes.sum())
    if not 0 < auc < 1 or (reach := _reach((shares - auc) / sizes, groups)) is None:
        return None
    low, high = expit(logit(auc) + np.array([-reach, reach]) / (auc * (1 - auc)))
    return float(low), float(high)


def _reach(influence: Floats, groups: np.ndarray) -> float | None:
    """Half an interval's width, from each row's influence. A group's rows err together."""
    sums = np.bincount(np.unique(groups, return_inverse=True)[1], influence)
    if (units := len(sums)) < 2:
        return None
    error = np.sqrt(sums @ sums * units / (units - 1))
    return float(stdtrit(units - 1, (1 + CONFIDENCE) / 2) * error)
