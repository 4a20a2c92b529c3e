"""The default: short searches on many training parts, averaged, then reduced to a few columns."""

from math import ceil
from typing import NamedTuple

import numpy as np

from swarm_nx.independent import run_independently
from swarm_nx.kernels.jit import Flag, Floats
from swarm_nx.kernels.selection.pls import fit_paths
from swarm_nx.methods.selection.parts import (
    DOUBT,
    Part,
    may_choose,
    over_sizes,
    pooled_predictions,
    search_part,
)
from swarm_nx.methods.selection.reduction import TOLERANCE, reduce
from swarm_nx.methods.selection.sample import Sample
from swarm_nx.run import Run, Stream

# More effort buys more searches. Longer ones only overfit their folds.
SHUFFLES = {"fast": 1, "normal": 4, "thorough": 12}
# From this many rows on, searches differ little, and half as many do.
MANY_ROWS = 2000
# With this many columns a row they differ much, and twice as many are worth their time.
WIDE = 4
UNFAITHFUL = 0.01  # beyond this share of the target's variance, it needs a test of its own
# The share of PLS on every column in the average. A smaller one is noise, and costs sparsity.
LEAST_DENSE_SHARE = 0.15
MOST_DENSE_SHARE = 0.8
HOPELESS = 1.5  # with this many times the searches' error, it is not fitted on further splits


class Fit(NamedTuple):
    coefficients: Floats
    """For every column, in the sample's units."""
    frequency: Floats
    tested: list[Part]
    """The folds that measure its accuracy. They may cover a row several times, or not at all."""


def fit_ensemble(sample: Sample, largest: int, utmost: int, run: Run) -> Fit | None:
    """None if time ran out before any search had ended.

    The model has at most `largest` columns, or up to `utmost` if that is clearly better.
    """
    n, p = len(sample.rows), len(sample.table)
    shuffles = ceil(SHUFFLES[run.effort] * (0.5 if n >= MANY_ROWS else 2 if p >= WIDE * n else 1))
    splits = [sample.split(run.rng(Stream.SPLITS, index)) for index in range(shuffles)]
    held_out = [rows for folds in splits for rows in sample.held_out(folds)]
    searches = run_independently(
        run, search_part, (sample, largest), held_out, Stream.PARTS, (0, 0.9)
    )
    if not searches:
        return None
    parts = _blended(sample, run.offload(over_sizes, sample, searches), splits, run)
    chosen = np.concatenate([search.best for search in searches])
    frequency = np.bincount(chosen, minlength=len(sample.table)) / len(searches)
    error = _error(sample, parts)
    average = np.mean([part.coefficients for part in parts], axis=0)
    first, variance = parts[: splits[0].max() + 1], sample.target[sample.rows].var()
    for cap in sorted({largest, utmost}):
        coefficients, gap = run.offload(reduce, sample, average, frequency, cap, error)
        is_unfaithful = gap > UNFAITHFUL * variance
        if gap <= TOLERANCE * error or (cap == utmost and not is_unfaithful):
            break
        # The cap may have cost accuracy, so each row is predicted by one model under the same cap.
        capped = [run.offload(_capped, sample, part, cap, error) for part in first]
        if cap == utmost or not _is_clearly_better(sample, first, capped):
            parts = capped if is_unfaithful else parts
            break
    return Fit(coefficients, frequency, parts)


def _error(sample: Sample, parts: list[Part]) -> float:
    return float(np.nanmean((pooled_predictions(parts, len(sample.target)) - sample.target) ** 2))


def _is_clearly_better(sample: Sample, parts: list[Part], others: list[Part]) -> bool:
    own, other = (pooled_predictions(side, len(sample.target)) for side in (parts, others))
    gains = (other - sample.target) ** 2 - (own - sample.target) ** 2
    gains = gains[np.isfinite(gains)]
    return bool(gains.mean() > DOUBT * gains.std() / np.sqrt(len(gains)))


def _blended(sample: Sample, parts: list[Part], splits: list[np.ndarray], run: Run) -> list[Part]:
    """Where PLS on every column improves the predictions, as on spectra, give it a share."""
    dense: list[Part] = []
    for folds in splits:
        if run.out_of_time():
            return parts
        dense += run.offload(_fit_every_column, sample, folds, run.halt)
        first = len(dense) == folds.max() + 1
        if first and _error(sample, dense) > HOPELESS * _error(sample, parts[: len(dense)]):
            return parts
    if run.halt[0]:
        return parts
    own, other = (pooled_predictions(side, len(sample.target)) for side in (parts, dense))
    if not may_choose(sample, ((own + other) / 2 - sample.target) ** 2):
        return parts
    missed, step = np.nan_to_num(sample.target - own), np.nan_to_num(other - own)
    return [_mixed(a, b, missed, step) for a, b in zip(parts, dense, strict=True)]


def _mixed(own: Part, dense: Part, missed: Floats, step: Floats) -> Part:
    """With the share that is best for the other rows, since a part has no say in its own."""
    step = step.copy()
    step[own.left_out] = 0
    share = min(float(missed @ step / (step @ step or 1.0)), MOST_DENSE_SHARE)
    if share < LEAST_DENSE_SHARE:
        return own
    return Part(
        own.left_out,
        own.coefficients + share * (dense.coefficients - own.coefficients),
        own.predicted + share * (dense.predicted - own.predicted),
    )


def _fit_every_column(sample: Sample, folds: np.ndarray, halt: Flag) -> list[Part]:
    held_out, columns = sample.held_out(folds), np.arange(len(sample.table), dtype=np.uint32)
    errors, steps = fit_paths(sample.folded(folds), columns, 0, len(held_out), halt)
    parts = []
    for fold, rows in enumerate(held_out):
        # A fold has no say in its own number of components.
        components = np.delete(errors, fold, axis=0).sum(axis=0).argmin() + 1
        coefficients = steps[fold, :components].sum(axis=0)
        parts.append(Part(rows, coefficients, sample.without(rows).predict(coefficients, rows)))
    return parts


def _capped(sample: Sample, part: Part, largest: int, error: float) -> Part:
    # The other searches have seen this part's test rows, so their choices may not guide it.
    training, alike = sample.without(part.left_out), np.ones(len(sample.table))
    coefficients, _ = reduce(training, part.coefficients, alike, largest, error)
    return Part(part.left_out, coefficients, training.predict(coefficients, part.left_out))
