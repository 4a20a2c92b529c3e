"""PLS1 on a subset of columns: every fold and every number of components in one pass."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import Flag, Floats, Indices, helper, inline, is_raised, kernel

MAX_COMPONENTS = 20
# A fold ends once its covariance with the target, or the variance along a direction, is rounding.
SPENT_COVARIANCE, FLAT_DIRECTION = 1e-26, 1e-12


class Folded(NamedTuple):
    """Some rows of a table, sorted by fold, and the moments of each fold's training rows.

    The moments have one fold more than `bounds` delimits: the last trains on every row.
    """

    table: Floats
    """One descriptor a row. It is shared between searches, so it holds other rows too."""
    coarse: NDArray[np.float32]
    """The same in single precision, which is enough to rank candidates."""
    rows: Indices
    bounds: Indices
    intercept: Floats
    """Ones, unless the rows were rotated into fewer."""
    target: Floats
    counts: Floats
    means: Floats
    inverse_scales: Floats
    covariances: Floats
    target_means: Floats


@kernel
def training_moments(
    table: Floats, rows: Indices, bounds: Indices, target: Floats, target_means: Floats
) -> tuple[Floats, Floats, Floats]:
    """Means, inverse deviations (0 if constant) and scaled products with the target."""
    shape = len(target_means), len(table)
    means, inverse_scales, covariances = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    # Pooled from the other folds: taking a fold out of a total would cancel beside an outlier.
    blocks = np.zeros((len(bounds) - 1, 5))
    for column in range(len(table)):
        for fold in range(len(blocks)):
            _summarise(table[column], rows, target, bounds[fold], bounds[fold + 1], blocks[fold])
        for left_out in range(len(target_means)):
            count = mean = squares = product = 0.0
            for fold in range(len(blocks)):
                if fold != left_out:
                    count += blocks[fold, 0]
                    mean += (blocks[fold, 1] - mean) * (blocks[fold, 0] / count)
            for fold in range(len(blocks)):
                if fold != left_out:
                    size, shift = blocks[fold, 0], blocks[fold, 1] - mean
                    squares += blocks[fold, 2] + size * shift * shift
                    target_shift = blocks[fold, 4] - target_means[left_out]
                    product += blocks[fold, 3] + size * shift * target_shift
            means[left_out, column] = mean
            if squares > 0:
                inverse_scales[left_out, column] = np.sqrt(count - 1) / np.sqrt(squares)
                covariances[left_out, column] = product * inverse_scales[left_out, column]
    return means, inverse_scales, covariances


@inline
def _summarise(
    values: Floats, rows: Indices, target: Floats, start: int, stop: int, block: Floats
) -> None:
    """Count, mean, squares, products with the target, and the target's mean."""
    # Measured from the first value, so that a constant's mean is exactly that constant.
    first, size = values[rows[start]], float(stop) - float(start)
    offset = target_sum = squares = products = 0.0
    for row in range(start, stop):
        offset += values[rows[row]] - first
        target_sum += target[row]
    mean, target_mean = first + offset / size, target_sum / size
    for row in range(start, stop):
        deviation = values[rows[row]] - mean
        squares += deviation * deviation
        products += deviation * (target[row] - target_mean)
    block[0], block[1], block[2], block[3], block[4] = size, mean, squares, products, target_mean


@inline
def _dot(left: Floats, right: Floats) -> float:
    # Four sums, which the processor can advance side by side.
    a = b = c = d = 0.0
    whole = len(left) // 4
    for quarter in range(whole):
        i = np.uint64(4 * quarter)
        a += left[i] * right[i]
        b += left[i + np.uint64(1)] * right[i + np.uint64(1)]
        c += left[i + np.uint64(2)] * right[i + np.uint64(2)]
        d += left[i + np.uint64(3)] * right[i + np.uint64(3)]
    for rest in range(4 * whole, len(left)):
        a += left[rest] * right[rest]
    return (a + b) + (c + d)


@inline
def _subtract(values: Floats, factor: float, other: Floats) -> None:
    for i in range(len(values)):
        values[i] -= factor * other[i]


class _Paths(NamedTuple):
    """The state of the folds under way. Directions and loadings are in scaled units."""

    means: Floats
    inverse_scales: Floats
    covariances: Floats
    directions: Floats
    loadings: Floats
    residuals: Floats
    floors: Floats
    """The squared covariance at which each fold ends; infinite once it has."""


@helper
def _start(data: Folded, columns: Indices, first: int, folds: int, most: int) -> _Paths:
    k, n = len(columns), len(data.rows)
    means, inverse, covariances = np.empty((folds, k)), np.empty((folds, k)), np.empty((folds, k))
    residuals, floors = np.empty((folds, n)), np.empty(folds)
    for fold in range(folds):
        for j in range(k):
            means[fold, j] = data.means[first + fold, columns[j]]
            inverse[fold, j] = data.inverse_scales[first + fold, columns[j]]
            covariances[fold, j] = data.covariances[first + fold, columns[j]]
        floors[fold] = SPENT_COVARIANCE * _dot(covariances[fold], covariances[fold])
        mean = data.target_means[first + fold]
        for row in range(n):
            residuals[fold, row] = data.target[row] - mean * data.intercept[row]
    directions, loadings = np.empty((folds, most, k)), np.empty((folds, most, k))
    return _Paths(means, inverse, covariances, directions, loadings, residuals, floors)


@inline
def _aim(paths: _Paths, fold: int, component: int, weights: Floats) -> None:
    """The next direction, whose scores are orthogonal to the earlier ones; and it unscaled."""
    direction = paths.directions[fold, component]
    for j in range(len(direction)):
        direction[j] = paths.covariances[fold, j]
    for earlier in range(component):
        overlap = _dot(paths.loadings[fold, earlier], direction)
        _subtract(direction, overlap, paths.directions[fold, earlier])
    for j in range(len(direction)):
        weights[j] = direction[j] * paths.inverse_scales[fold, j]


@inline
def _regress(
    paths: _Paths, fold: int, component: int, count: float, scores: Floats, start: int, stop: int
) -> tuple[float, float]:
    """The slope on these scores and their training squares. Leaves the test scores at zero."""
    direction, covariance = paths.directions[fold, component], paths.covariances[fold]
    squares = _dot(scores[:start], scores[:start]) + _dot(scores[stop:], scores[stop:])
    flat = squares <= FLAT_DIRECTION * count * _dot(direction, direction)
    if flat or component >= count - 1 or _dot(covariance, covariance) <= paths.floors[fold]:
        paths.floors[fold] = np.inf
        return 0.0, 1.0
    slope = _dot(direction, covariance) / squares
    for row in range(start, stop):
        paths.residuals[fold, row] -= slope * scores[row]
        scores[row] = 0.0
    return slope, squares


@kernel
def fit_paths(
    data: Folded, columns: Indices, first: int, folds: int, halt: Flag
) -> tuple[Floats, Floats]:
    """Fit `folds` folds from `first` on. By fold and component: test squares, coefficient steps."""
    k, n, most = len(columns), len(data.rows), min(len(columns), MAX_COMPONENTS)
    chosen, table, rows = np.empty((k, n)), data.table, data.rows
    for j in range(k):
        for row in range(n):
            chosen[j, row] = table[columns[j], rows[row]]
    paths, last = _start(data, columns, first, folds, most), len(data.bounds) - 1
    errors, steps = np.zeros((folds, most)), np.zeros((folds, most, k))
    weights, scores, products = np.zeros((folds, k)), np.empty((folds, n)), np.empty((folds, k))
    slopes, squares = np.empty(folds), np.empty(folds)
    for component in range(most):
        if is_raised(halt):
            break
        for fold in range(folds):
            if paths.floors[fold] < np.inf:
                _aim(paths, fold, component, weights[fold])
        np.dot(weights, chosen, scores)
        for fold in range(folds):
            start, stop = data.bounds[first + fold], data.bounds[min(first + fold + 1, last)]
            if paths.floors[fold] < np.inf:
                _subtract(scores[fold], _dot(weights[fold], paths.means[fold]), data.intercept)
                slopes[fold], squares[fold] = _regress(
                    paths, fold, component, data.counts[first + fold], scores[fold], start, stop
                )
            missed = paths.residuals[fold, start:stop]
            errors[fold, component] = _dot(missed, missed)
        np.dot(scores, chosen.T, products)
        for fold in range(folds):
            if paths.floors[fold] < np.inf:
                drift = _dot(scores[fold], data.intercept)
                for j in range(k):
                    centred = products[fold, j] - drift * paths.means[fold, j]
                    product = centred * paths.inverse_scales[fold, j]
                    paths.covariances[fold, j] -= slopes[fold] * product
                    paths.loadings[fold, component, j] = product / squares[fold]
                    steps[fold, component, j] = slopes[fold] * weights[fold, j]
    return errors, steps
