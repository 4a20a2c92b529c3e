"""Descriptor selection for PLS regression, by monarch butterflies."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from swarm_nx.blas import one_blas_thread
from swarm_nx.errors import InputError, announce
from swarm_nx.methods.selection.diagnostics import leverage, spread
from swarm_nx.methods.selection.published import ButterflySettings
from swarm_nx.methods.selection.search import Outcome, Plan, select
from swarm_nx.options import published_settings, validate_options
from swarm_nx.record import Effort, RunRecord, Variant
from swarm_nx.run import Progress
from swarm_nx_adapters.inputs.matrices import AnyMatrix
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.origin import with_origin
from swarm_nx_adapters.results.selection import FrontPoint, Selection
from swarm_nx_adapters.selection.compounds import Compounds, Names, Request, prepare
from swarm_nx_adapters.selection.inputs.descriptors import as_numbers, find_column
from swarm_nx_adapters.selection.inputs.structures import rdkit_version
from swarm_nx_adapters.selection.options import Search, SelectionOptions


@with_origin
@validate_options(SelectionOptions)
def butterfly_features(
    data: AnyMatrix,
    target: Any,
    *,
    smiles: str | None = None,
    log_target: bool | None = None,
    units: str | None = None,
    max_features: int | None = None,
    exclude: Names = (),
    keep: Names = (),
    folds: Any = 5,
    groups: Any = None,
    search: Search = "ensemble",
    nested: bool | None = None,
    shuffles: int | None = None,
    variant: Variant = "refined",
    settings: ButterflySettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Selection:
    """Choose a few descriptors for a linear model, and measure how well it will predict.

    A numeric target gives a regression, and one with just two values a classifier.

    Parameters
    ----------
    data : DataFrame, array or graph
        One row a compound; of a graph, the node attributes. Text, columns with gaps and columns
        that leak the answer are set aside, and listed in the result.
    target : column name, Series, dict or array
        A Series or dict is joined by row label, and an array is taken in order. Bounds, given as
        ``"<6"`` or by a column of signs, are left out of the fit.
    folds : int, scikit-learn splitter, pairs of training and test positions, or as `target`
    groups : as `target`, or None
        Rows of one group always share a fold. With `smiles`, ``"scaffold"`` groups them by
        Bemis-Murcko scaffold. None keeps the repeats of a compound together.
    settings : ButterflySettings or None
        For the published variant.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    Selection
        With ``.features``, ``.coefficients``, ``.q2``, ``.front`` and ``.predict(data)``; for
        two classes, ``.auc`` and ``.predict_proba(data)``.

    Raises
    ------
    InputError
        For a target that is absent, constant or of over two classes, too few rows, or a bad option.

    See Also
    --------
    Selection.assess : Predictions with their applicability domain and external accuracy.
    ButterflySelector : The scikit-learn estimator.

    Notes
    -----
    A search scores a subset by the cross-validated ``Q2 = 1 - PRESS / sum((y - mean(y))**2)`` of
    partial least squares, after Li and others. The default averages short searches on many
    training parts, and keeps the few descriptors that reproduce that average. Each row is predicted
    by the searches that never saw it. Two classes are searched as 0 and 1, and a score s becomes
    the probability ``1 / (1 + exp(-a s - b))``, with a and b fitted out of sample (Platt).

    References
    ----------
    Li, Wang, Zhang and Huang (2021). Accuracy-prior multi-objective monarch butterfly optimisation
    for QSAR feature selection (in Chinese).

    Platt (1999). Probabilistic outputs for support vector machines and comparisons to regularized
    likelihood methods. Advances in Large Margin Classifiers.

    Examples
    --------
    >>> import swarm_nx
    >>> table = swarm_nx.read_matrix("example:compounds")
    >>> found = swarm_nx.butterfly_features(table, "activity", seed=0)
    >>> sorted(found.features[:3]), found.q2 > 0.8
    (['d42', 'd7', 'd99'], True)
    >>> active = table.pop("activity") > 6
    >>> swarm_nx.butterfly_features(table, active, seed=0).auc > 0.8
    True
    """
    plan = _plan(
        max_features, search, nested, published_settings(variant, settings, ButterflySettings)
    )
    if shuffles and not (plan.averaged or plan.nested):
        raise InputError("Shuffles compare out-of-sample figures, so they need nested validation.")
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        given = prepare(
            data, Request(target, smiles, exclude, keep, folds, groups, log_target, units), run
        )
        table = given.table
        splits = given.folds, given.groups
        outcome = select(table.values, table.target, *splits, plan, shuffles or 0, run)
        return _labelled(outcome, given, smiles, plan, run.record(), shuffles or 0)


def _plan(
    max_features: int | None, search: Search, nested: bool | None, paper: ButterflySettings | None
) -> Plan:
    if paper and search == "front":
        raise InputError("The front search is ours, not the paper's. Leave out search or variant.")
    averaged = paper is None and search == "ensemble"
    return Plan(max_features, paper, averaged, not averaged if nested is None else nested)


def _labelled(
    outcome: Outcome, given: Compounds, smiles: Hashable, plan: Plan, run: RunRecord, shuffles: int
) -> Selection:
    table, classes, frequency = given.table, given.classes, outcome.frequency
    names, often = table.columns, sorted(frequency.nonzero()[0], key=lambda c: -frequency[c])
    features = [names[column] for column in outcome.model.columns]
    return Selection(
        features=features,
        model=outcome.model,
        target=given.target,
        frequency={names[column]: float(frequency[column]) for column in often},
        front=[
            FrontPoint(len(columns), score, [names[column] for column in columns])
            for columns, score in outcome.front
        ],
        rows=given.frame.index[table.kept_rows].tolist(),
        observed=table.target,
        out_of_sample=outcome.predicted,
        validation="nested" if plan.nested else "ensemble" if plan.averaged else "none",
        folds_done=outcome.folds_done,
        shuffled_q2=[] if classes else outcome.shuffled,
        shuffled_auc=outcome.shuffled if classes else (),
        shuffles_asked=shuffles,
        n_descriptors=len(names),
        n_columns=given.frame.shape[1],
        set_aside=table.set_aside,
        dropped_rows=table.dropped_rows,
        coding=classes and replace(classes, threshold=outcome.threshold),
        smiles=smiles,
        computed=[name for name in features if name in given.computed],
        rdkit=None if smiles is None else rdkit_version(),
        grouping=given.grouping,
        row_groups=given.groups,
        log_target=given.log_target,
        unit=given.unit,
        fingerprints=given.fingerprints,
        run=run,
        notes=announce(given.notes),
        **_diagnostics(outcome, given),
        **_against_bounds(outcome, given, features),
    )


def _against_bounds(outcome: Outcome, given: Compounds, features: list[Hashable]) -> dict[str, Any]:
    """No search has seen the rows with a bound, so they test the model too."""
    sides, limits = given.bounds
    if not sides.any():
        return {}
    values = np.empty((len(sides), len(features)))
    for place, name in enumerate(features):
        values[:, place] = as_numbers(find_column(given.descriptors, name, "a descriptor"))
    margins = (sides * (outcome.model.predict(values) - limits))[sides != 0]
    tested = margins[np.isfinite(margins)]
    return {
        "n_bounds": len(margins),
        "bounds_met": float((tested > 0).mean()) if len(tested) else None,
    }


def _diagnostics(outcome: Outcome, given: Compounds) -> dict[str, Any]:
    """What needs the training values, which a result does not keep."""
    model, table = outcome.model, given.table
    values = table.values[:, model.columns]
    with one_blas_thread():
        centre, whitening, vif = spread(values)
    fitted, unit = model.predict(values), np.ptp(table.target)
    deviation = 1 if given.classes else unit * (table.target / unit).std()
    return {
        "fitted": expit(fitted) if given.classes else fitted,
        "standardised": model.coefficients * model.clip(values).std(axis=0) / deviation,
        "vif": vif,
        "leverage": leverage(values, centre, whitening, len(values)),
        "centre": centre,
        "whitening": whitening,
    }
