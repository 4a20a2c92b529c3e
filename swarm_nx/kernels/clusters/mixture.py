"""Expectation-maximisation for a mixture of Student's t distributions, on rows with gaps."""

from math import log, sqrt
from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import Floats, Indices, fill, helper, inline, kernel

# One variance for all; one covariance for all; one for each cluster, drawn towards the common one.
ROUND, SHARED, OWN = 0, 1, 2
# A row with a smaller share in a cluster adds too little to it to be worth the time.
LEAST_SHARE = 1e-4


class Rows(NamedTuple):
    axes: Floats
    """Columns by rows. A gap holds a first guess."""
    gap_starts: Indices
    gap_columns: Indices
    """Row i has its gaps in `gap_columns[gap_starts[i] : gap_starts[i + 1]]`."""
    blur: Floats
    """The covariance by which every row is uncertain."""
    background: Floats
    """Each row's density as a wild row, which belongs to no cluster and so moves none."""


class Model(NamedTuple):
    weights: Floats
    means: Floats
    precisions: Floats
    heights: Floats
    """The root of each precision's determinant."""


@kernel
def refine(
    rows: Rows, model: Model, shares: Floats, form: int, freedom: int, steps: int, tolerance: float
) -> float:
    """Fit the model, starting from the rows' `shares` in each cluster, which it updates.

    It returns the log likelihood, less a constant that depends only on `freedom` and the gaps.
    """
    offsets = np.empty((len(shares), rows.axes.shape[0], rows.axes.shape[1]))
    trust = np.ones(shares.shape)
    for cluster in range(len(shares)):
        _centre(rows.axes, model.means[cluster], offsets[cluster])
    likelihood = -np.inf
    for step in range(steps):
        _maximise(rows, model, shares, trust, offsets, form, step > 0)
        before, likelihood = likelihood, _expect(rows, model, shares, trust, offsets, freedom)
        if abs(likelihood - before) < tolerance * shares.shape[1]:
            break
    return likelihood


@kernel
def assign(rows: Rows, model: Model, shares: Floats, freedom: int) -> float:
    """Each row's share in each cluster of a fitted model."""
    offsets = np.empty((len(shares), rows.axes.shape[0], rows.axes.shape[1]))
    return _expect(rows, model, shares, np.ones(shares.shape), offsets, freedom)


@helper
def _expect(
    rows: Rows, model: Model, shares: Floats, trust: Floats, offsets: Floats, freedom: int
) -> float:
    """`trust` falls with a row's distance from a cluster, and weighs it in the next step."""
    width, n = rows.axes.shape
    pulls, block = np.empty((width, n)), np.empty((width, width))
    squares, totals = np.empty(n), rows.background.copy()
    for cluster in range(len(shares)):
        own, precision, share = offsets[cluster], model.precisions[cluster], shares[cluster]
        _centre(rows.axes, model.means[cluster], own)
        blurred = 0.0
        for a in range(width):
            for b in range(width):
                blurred += precision[a, b] * rows.blur[a, b]
        for i in range(n):
            squares[i] = freedom + blurred
            share[i] = model.weights[cluster] * model.heights[cluster]
        if len(rows.gap_columns):
            _expect_gaps(rows, precision, own, share, block)
        np.dot(precision, own, pulls)
        for a in range(width):
            for i in range(n):
                squares[i] += pulls[a, i] * own[a, i]
        _weigh(rows, squares, freedom, share, trust[cluster])
        for i in range(n):
            totals[i] += share[i]
    for cluster in range(len(shares)):
        for i in range(n):
            shares[cluster, i] /= totals[i]
    likelihood = 0.0
    for i in range(n):
        likelihood += log(totals[i])
    return likelihood


@inline
def _weigh(rows: Rows, squares: Floats, freedom: int, share: Floats, trust: Floats) -> None:
    """Multiply in the t density, a whole power, by repeated squaring. It uses up `squares`."""
    power = freedom + len(rows.axes)
    for i in range(len(share)):
        nearness = 1 / max(squares[i], freedom)
        trust[i], squares[i] = power * nearness, sqrt(freedom * nearness)
    for i in range(len(share) if len(rows.gap_columns) else 0):
        for _ in range(rows.gap_starts[i], rows.gap_starts[i + 1]):
            share[i] /= squares[i]
            trust[i] -= squares[i] * squares[i] / freedom
    while power:
        if power & 1:
            for i in range(len(share)):
                share[i] *= squares[i]
        for i in range(len(share) if power > 1 else 0):
            squares[i] *= squares[i]
        power >>= 1


@helper
def _expect_gaps(
    rows: Rows, precision: Floats, offsets: Floats, share: Floats, block: Floats
) -> None:
    """Put into each gap what the row's values lead one cluster to expect there."""
    pull = np.empty(len(precision))
    for i in range(len(share)):
        gaps = rows.gap_columns[rows.gap_starts[i] : rows.gap_starts[i + 1]]
        if len(gaps) == 0:
            continue
        share[i] /= sqrt(_invert_part(precision, gaps, block))
        for a in range(len(gaps)):
            offsets[gaps[a], i] = 0.0
        for a in range(len(gaps)):
            pull[a] = 0.0
            for b in range(len(precision)):
                pull[a] += precision[gaps[a], b] * offsets[b, i]
        for a in range(len(gaps)):
            for b in range(len(gaps)):
                offsets[gaps[a], i] -= block[a, b] * pull[b]


@helper
def _maximise(
    rows: Rows,
    model: Model,
    shares: Floats,
    trust: Floats,
    offsets: Floats,
    form: int,
    gaps_are_expected: bool,
) -> None:
    k, width, n = offsets.shape
    scatters, common = np.empty((k, width, width)), np.zeros((width, width))
    weighted, roots, shift = np.empty((n, width)), np.empty(n), np.empty(width)
    block, assigned = np.empty((width, width)), 0.0
    for cluster in range(k):
        own, scatter = offsets[cluster], scatters[cluster]
        size = mass = 1e-12
        count = 0
        for i in range(n):
            if shares[cluster, i] > LEAST_SHARE:
                pull = shares[cluster, i] * trust[cluster, i]
                size, mass, roots[count] = size + shares[cluster, i], mass + pull, sqrt(pull)
                for a in range(width):
                    weighted[count, a] = roots[count] * own[a, i]
                count += 1
        if count == 0:  # BLAS takes no empty matrix.
            roots[0], count = 0.0, 1
            fill(weighted[0], 0.0)
        np.dot(roots[:count], weighted[:count], shift)
        np.dot(weighted[:count].T, weighted[:count], scatter)
        if gaps_are_expected and len(rows.gap_columns):
            _add_doubt_of_gaps(rows, model.precisions[cluster], shares[cluster], scatter, block)
        model.weights[cluster], assigned = size / n, assigned + size
        for a in range(width):
            model.means[cluster, a] += shift[a] / mass
            for b in range(width):
                scatter[a, b] += mass * rows.blur[a, b] - shift[a] * shift[b] / mass
                common[a, b] += scatter[a, b]
    for a in range(width):
        for b in range(width):
            common[a, b] /= assigned
    _set_precisions(model, scatters, common, n, form)


@helper
def _add_doubt_of_gaps(
    rows: Rows, precision: Floats, share: Floats, scatter: Floats, block: Floats
) -> None:
    for i in range(len(share)):
        gaps = rows.gap_columns[rows.gap_starts[i] : rows.gap_starts[i + 1]]
        if len(gaps) and share[i] > LEAST_SHARE:
            _invert_part(precision, gaps, block)
            for a in range(len(gaps)):
                for b in range(len(gaps)):
                    scatter[gaps[a], gaps[b]] += share[i] * block[a, b]


@helper
def _set_precisions(model: Model, scatters: Floats, common: Floats, n: int, form: int) -> None:
    width = len(common)
    variance, prior_rows = 0.0, width + 2
    for a in range(width):
        variance += common[a, a] / width
    for cluster in range(len(scatters)):
        covariance, size = model.precisions[cluster], model.weights[cluster] * n
        for a in range(width):
            for b in range(width):
                if form == ROUND:
                    covariance[a, b] = variance if a == b else 0.0
                elif form == SHARED:
                    covariance[a, b] = common[a, b]
                else:
                    pooled = scatters[cluster, a, b] + prior_rows * common[a, b]
                    covariance[a, b] = pooled / (size + prior_rows)
        model.heights[cluster] = 1 / sqrt(_invert(covariance, width))


@inline
def _centre(axes: Floats, mean: Floats, offsets: Floats) -> None:
    for a in range(len(mean)):
        for i in range(axes.shape[1]):
            offsets[a, i] = axes[a, i] - mean[a]


@inline
def _invert_part(matrix: Floats, part: Indices, block: Floats) -> float:
    for a in range(len(part)):
        for b in range(len(part)):
            block[a, b] = matrix[part[a], part[b]]
    return _invert(block, len(part))


@inline
def _invert(matrix: Floats, size: int) -> float:
    """Invert the positive definite top left corner in place, and return its determinant."""
    determinant = 1.0
    for pivot in range(size):
        determinant *= matrix[pivot, pivot]
        inverse = 1 / matrix[pivot, pivot]
        matrix[pivot, pivot] = 1.0
        for b in range(size):
            matrix[pivot, b] *= inverse
        for a in range(size):
            if a != pivot:
                factor, matrix[a, pivot] = matrix[a, pivot], 0.0
                for b in range(size):
                    matrix[a, b] -= factor * matrix[pivot, b]
    return determinant
