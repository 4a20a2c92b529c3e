"""Select columns, then measure how well the whole procedure predicts rows that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from swarm_nx.blas import one_blas_thread
from swarm_nx.independent import run_independently
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.selection.classes import calibration, class_accuracy, threshold
from swarm_nx.methods.selection.ensemble import Fit, fit_ensemble
from swarm_nx.methods.selection.front import Subset, fit_subset, search_front, undominated
from swarm_nx.methods.selection.model import LinearModel, accuracy
from swarm_nx.methods.selection.outliers import tame
from swarm_nx.methods.selection.parts import Part, pooled_predictions
from swarm_nx.methods.selection.published import ButterflySettings, search_published
from swarm_nx.methods.selection.sample import Sample, centred_model
from swarm_nx.run import HaltedError, Run, Stream

LONG_SEARCH = {"fast": 4000, "normal": 20_000, "thorough": 100_000}
SKETCH = 250  # evaluations for the front that is shown beside an averaged model
USUAL_LARGEST = 50  # columns, about as many as a reader can weigh
ROWS_A_COLUMN = 5  # the customary least, for a model beyond the usual size
LARGEST = 200  # a search's time grows with the square of it


@dataclass(frozen=True)
class Plan:
    max_features: int | None
    settings: ButterflySettings | None
    averaged: bool
    nested: bool

    def largest(self, sample: Sample) -> int:
        p, n = len(sample.table), len(sample.rows)
        if self.settings:
            return min(p, self.max_features or p)
        return min(p, n, LARGEST, self.max_features or min(USUAL_LARGEST, max(2, n // 2)))

    def utmost(self, sample: Sample) -> int:
        """To which the usual cap may yield. One that the caller set never does."""
        roomy = min(len(sample.table), LARGEST, len(sample.rows) // ROWS_A_COLUMN)
        return max(self.largest(sample), 0 if self.max_features else roomy)


@dataclass(frozen=True)
class Outcome:
    """In the caller's units."""

    model: LinearModel
    frequency: Floats
    front: list[Subset]
    predicted: Floats
    """Out of sample, and NaN for a row that no completed fold left out."""
    folds_done: int
    shuffled: list[float]
    """Q2, or for two classes AUC, with the target shuffled."""
    threshold: float = 0.5
    """For two classes. The model then gives log-odds, and `predicted` holds probabilities."""


def select(
    values: Floats,
    target: Floats,
    folds: int | np.ndarray,
    groups: np.ndarray | None,
    plan: Plan,
    shuffles: int,
    run: Run,
) -> Outcome:
    """A target of two classes is coded 0 and 1, and searched like any other."""
    with one_blas_thread():
        sample = plain = run.offload(Sample.of, values, target, folds, groups)
        tamed, limits = run.offload(tame, values, plain.target) if plan.averaged else (values, None)
        if tamed is not values:
            sample = run.offload(Sample.of, tamed, target, folds, groups)
        with run.stage(0, 1 / (1 + shuffles)):
            fit, front = _fit_and_test(sample, plain, plan, run)
        with run.stage(1 / (1 + shuffles), 1):
            job, stream = (sample, plan), Stream.SHUFFLED_TARGET
            shuffled = run_independently(run, _shuffled_figure, job, range(shuffles), stream)
        outcome = Outcome(
            _in_own_units(fit.coefficients, sample, values, tamed, limits, target),
            fit.frequency,
            front,
            pooled_predictions(fit.tested, len(target)) * np.ptp(target) + target.mean(),
            len(fit.tested),
            [figure for figure in shuffled if figure is not None],
        )
        outcome = _calibrated(outcome, values, target) if sample.two_classes else outcome
    run.budget_spent()
    run.report(1.0)
    return outcome


def _in_own_units(
    coefficients: Floats,
    sample: Sample,
    values: Floats,
    tamed: Floats,
    limits: Floats | None,
    target: Floats,
) -> LinearModel:
    """The model on the caller's values, with the most influential column first."""
    columns = np.flatnonzero(coefficients)
    effects = np.abs(coefficients[columns]) * sample.table[columns].std(axis=1)
    columns = columns[np.argsort(-effects)]
    raw, chosen = values[:, columns], tamed[:, columns]
    units = np.ptp(target) * np.ptp(sample.table[columns], axis=1) / np.ptp(chosen, axis=0)
    model = centred_model(columns, coefficients[columns] * units, chosen, target)
    if limits is not None:
        limits = np.where(np.isfinite(limits[:, columns]), limits[:, columns], model.bounds())
    return replace(model, low=raw.min(axis=0), high=raw.max(axis=0), limits=limits)


def _calibrated(outcome: Outcome, values: Floats, codes: Floats) -> Outcome:
    """On the scores out of sample, since those of the training rows are too sure."""
    model, scores = outcome.model, outcome.predicted
    if len(np.unique(codes[np.isfinite(scores)])) < 2:
        scores = model.predict(values[:, model.columns])
    known = np.isfinite(scores)
    slope, offset = calibration(scores[known], codes[known])
    coefficients, intercept = slope * model.coefficients, slope * model.intercept + offset
    return replace(
        outcome,
        model=replace(model, coefficients=coefficients, intercept=intercept),
        predicted=expit(slope * outcome.predicted + offset),
        threshold=threshold(expit(slope * scores[known] + offset), codes[known]),
    )


def _fit_and_test(
    sample: Sample, plain: Sample | None, plan: Plan, run: Run
) -> tuple[Fit, list[Subset]]:
    own_share = 1 / (1 + sample.n_folds) if plan.nested else 1.0
    with run.stage(0, own_share):
        fit, front = _fit(sample, plain, plan, run)
    if plan.nested:
        held_out = sample.held_out(sample.split(run.rng(Stream.NESTED)))
        tested = run_independently(
            run, _outer_fold, (sample, plan), held_out, Stream.NESTED, (own_share, 1)
        )
        fit = fit._replace(tested=tested)
    return fit, front


def _fit(sample: Sample, plain: Sample | None, plan: Plan, run: Run) -> tuple[Fit, list[Subset]]:
    """One search on all rows gives the front, and the model unless that is averaged.

    The front is scored on `plain`, the values without limits. None says that it is not shown.
    """
    rng, largest = run.rng(Stream.FRONT), plan.largest(sample)
    folds, front, share = sample.split(rng), list[Subset](), 0.1 if plan.averaged else 1.0
    if plain or not plan.averaged:
        data = run.offload((plain or sample).folded, folds)
        with run.stage(0, share):
            if plan.settings:
                front = search_published(data, largest, plan.settings, run)
            else:
                budget = SKETCH if plan.averaged else LONG_SEARCH[run.effort]
                front = search_front(data, largest, max(budget, 2 * largest), rng, run)
        front = undominated(front)
    with run.stage(share, 1):
        fit = fit_ensemble(sample, largest, plan.utmost(sample), run) if plan.averaged else None
    if fit is None:
        if not front:  # A rerun has no front to fall back on, and is left out.
            raise HaltedError
        if plan.averaged:  # Time ran out, and the front was scored on other values.
            data = run.offload(sample.folded, folds)
        chosen = np.concatenate([subset.columns for subset in front])
        frequency = np.bincount(chosen, minlength=len(sample.table)) / len(front)
        fit = Fit(fit_subset(data, front[-1].columns), frequency, [])
    return fit, front


def _outer_fold(job: tuple[Sample, Plan], left_out: np.ndarray, run: Run) -> Part:
    training = job[0].without(left_out)
    with one_blas_thread():
        coefficients = _fit(training, None, job[1], run)[0].coefficients
    return Part(left_out, coefficients, training.predict(coefficients, left_out))


def _shuffled_figure(job: tuple[Sample, Plan], _: int, run: Run) -> float | None:
    sample = replace(job[0], target=run.rng(Stream.SHUFFLED_TARGET).permutation(job[0].target))
    with one_blas_thread():
        fit, _front = _fit_and_test(sample, None, job[1], run)
    predicted = pooled_predictions(fit.tested, len(sample.target))
    if sample.two_classes:
        return class_accuracy((sample.target > 0).astype(float), predicted, 0).auc
    return accuracy(sample.target, predicted)[0]
