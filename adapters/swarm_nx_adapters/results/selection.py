"""The result of `butterfly_features`: a model that needs no training data, and its accuracy."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from swarm_nx.errors import Change, InputError, announce
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.selection import diagnostics
from swarm_nx.methods.selection.model import LinearModel, accuracy
from swarm_nx.record import RunRecord
from swarm_nx.run import Progress
from swarm_nx_adapters.inputs.classes import Classes
from swarm_nx_adapters.inputs.matrices import AnyMatrix
from swarm_nx_adapters.inputs.options import start_run
from swarm_nx_adapters.results import validation
from swarm_nx_adapters.results.base import Labels, Result
from swarm_nx_adapters.results.origin import Origin
from swarm_nx_adapters.results.predictions import Predictions, Scored
from swarm_nx_adapters.results.summary import Table
from swarm_nx_adapters.selection.inputs import descriptors
from swarm_nx_adapters.selection.inputs.assays import logarithms, split_bounds
from swarm_nx_adapters.selection.inputs.new_compounds import NewCompounds, Recipe
from swarm_nx_adapters.selection.inputs.units import Unit, conversion, mixed_units

LEVERAGE_FACTOR = 3  # times the training rows' mean leverage is the customary limit
LARGEST_LOG = 300  # whose power of ten is still finite
_MODEL = "coefficients", "low", "high"
_SCORES = "intercept", "q2", "rmsecv", "search_score", "auc", "balanced_accuracy", "mcc"


def _rounded(values: Floats) -> list[str]:
    return [f"{value:.7g}" for value in values.tolist()]


class FrontPoint(NamedTuple):
    size: int
    search_score: float
    features: list[Hashable]


class Selection(Scored, Result):
    """The chosen descriptors, and the linear model on them.

    Attributes
    ----------
    features : list
        The most influential first.
    coefficients : dict
    intercept : float
        Both in the original units. With two classes they give the log-odds of `coding.positive`.
    q2, rmsecv : float or None
        Out of sample: from `out_of_sample`, the prediction for each of `rows` by searches that
        never saw it, and `observed`. None if no fold was completed.
    auc, balanced_accuracy, mcc : float or None
        The same for two `classes`. `out_of_sample` then holds probabilities, and `observed` 0 or 1.
    q2_interval, auc_interval : (float, float) or None
        95% intervals, for the luck of which rows or groups were sampled.
    coding : Classes or None
        The `negative` and `positive` labels, and the `threshold` between them.
    grouping : str or None
        What kept rows in one fold.
    validation : {"ensemble", "nested", "none"}
    folds_done : int
        How those predictions were made, and by how many folds.
    search_score : float
        Q2 on the folds that the search itself optimised. It is high on pure noise too.
    front : list of (size, search_score, features)
        The subsets that outscore every smaller one, from one search on all rows.
    frequency : dict
        The share of the short searches that chose a descriptor; after a single search, the share
        of the front's subsets that hold it. Those never chosen are left out.
    shuffled_q2, shuffled_auc : list of float
    p_value : float or None
        The figure with the target shuffled, and the chance of reaching the real one that way.
        There is no p-value if the time limit cut the shuffles short.
    standardised, vif : ndarray or None
        For each feature, its coefficient per deviation of itself and of a numeric target, and its
        variance inflation factor ``1 / (1 - R2)`` on the other features.
    fitted, leverage, residuals : ndarray or None
        For each row, the final model's value, its hat value ``x'(X'X)^-1 x``, and its standardised
        residual out of sample. `leverage_limit` is ``3 (k + 1) / n``, for k features and n rows.
    smiles, rdkit : str or None
        The column of structures, and the version of RDKit that `computed` features from it.
    log_target : bool
        Whether the model is of the target's log10. Its coefficients, `observed` and all figures
        are then on that scale, and only predictions are in the target's own unit.
    unit : (name, column) or None
        If `units` was given: the target's unit, to which `assess` converts new measurements too.
    n_bounds : int
    bounds_met : float or None
        How many rows had a bound such as ``<6`` and were not fitted, and the share of those that
        the model puts on the right side of it.
    set_aside, dropped_rows : dict
        From reason to the columns, and to the rows, that were not used.
    run, notes
        As in every result.
    """

    kind = "selection"
    of_a_network = False
    unsaved = ("model",)

    features: list[Hashable]
    model: LinearModel
    target: Hashable
    frequency: dict[Hashable, float]
    front: list[FrontPoint]
    rows: list[Hashable]
    observed: Floats
    out_of_sample: Floats
    validation: Literal["ensemble", "nested", "none"]
    folds_done: int
    shuffled_q2: list[float]
    n_descriptors: int
    n_columns: int
    set_aside: dict[str, list[Hashable]]
    dropped_rows: dict[str, list[Hashable]]
    coding: Classes | None = None
    shuffled_auc: Sequence[float] = ()
    smiles: Hashable = None
    computed: Sequence[Hashable] = ()
    rdkit: str | None = None
    grouping: str | None = None
    row_groups: Labels | None = None
    fitted: Floats | None = None
    standardised: Floats | None = None
    vif: Floats | None = None
    leverage: Floats | None = None
    centre: Floats | None = None
    whitening: Floats | None = None
    shuffles_asked: int = 0
    log_target: bool = False
    n_bounds: int = 0
    bounds_met: float | None = None
    fingerprints: Sequence[int] = ()
    unit: Unit | None = None

    def __post_init__(self) -> None:
        self.coefficients = dict(zip(self.features, self.model.coefficients.tolist(), strict=True))
        self.intercept, self.search_score = self.model.intercept, self.front[-1].search_score
        self.q2, self.rmsecv = accuracy(self.observed, self.out_of_sample)
        self.p_value, figure = None, self.auc if self.coding else self.q2
        if self.shuffled and figure is not None and not self.shuffles_cut_short:
            as_good = sum(other >= figure for other in self.shuffled)
            self.p_value = (1 + as_good) / (1 + len(self.shuffled))
        for names, arrays in (
            (self.features, (self.standardised, self.vif, self.centre, self.whitening)),
            (self.rows, (self.row_groups, self.fitted, self.leverage)),
        ):
            if any(array is not None and len(array) != len(names) for array in arrays):
                raise ValueError("its columns differ in length")

    def scored(self) -> tuple[Floats, Floats]:
        return self.observed, self.out_of_sample

    def _tested(self) -> tuple[Floats, Floats, np.ndarray]:
        rows = np.flatnonzero(np.isfinite(self.out_of_sample))
        groups = rows if self.row_groups is None else self.row_groups[rows]
        return self.observed[rows], self.out_of_sample[rows], groups

    @property
    def shuffled(self) -> Sequence[float]:
        return self.shuffled_auc if self.coding else self.shuffled_q2

    @property
    def shuffles_cut_short(self) -> bool:
        return not self.run.repeatable and len(self.shuffled) < self.shuffles_asked

    @property
    def q2_interval(self) -> tuple[float, float] | None:
        return None if self.q2 is None else diagnostics.q2_interval(*self._tested())

    @property
    def auc_interval(self) -> tuple[float, float] | None:
        return None if self.auc is None else diagnostics.auc_interval(*self._tested())

    @property
    def leverage_limit(self) -> float:
        return LEVERAGE_FACTOR * (len(self.features) + 1) / len(self.rows)

    def doubts(self) -> list[str]:
        return list(validation.doubts(self))

    def findings(self) -> list[str]:
        return list(validation.findings(self))

    def tables(self, groups: None) -> list[Table]:
        return validation.tables(self)

    def predict(self, data: AnyMatrix, *, smiles: Hashable = None) -> pd.Series:
        """A value or a class for each row, under its label; none where a descriptor has a gap.

        Only the chosen columns are needed, and they are matched by name. A model of structures
        needs their column instead, which `smiles` names if it is another, or a list of SMILES.
        ``.attrs["outside"]`` lists the rows outside the applicability domain; `assess` says more.
        """
        index, found = self._predicted(data, smiles)
        values = self.coding.called(found.predicted) if self.coding else pd.Series(found.predicted)
        predicted = values.set_axis(index).rename("predicted")
        predicted.attrs["outside"] = index[found.outside_domain].tolist()
        return predicted

    def predict_proba(self, data: AnyMatrix, *, smiles: Hashable = None) -> pd.DataFrame:
        """Calibrated probabilities, in a column for each of `classes`. Else as `predict`."""
        if self.coding is None:
            raise InputError("This model predicts numbers, not classes. Call predict.")
        index, found = self._predicted(data, smiles)
        table = pd.DataFrame(self.coding.probabilities(found.predicted), index)
        table.attrs["outside"] = index[found.outside_domain].tolist()
        return table

    def assess(
        self,
        data: AnyMatrix,
        target: Any = None,
        *,
        smiles: Hashable = None,
        n_jobs: int | None = None,
        progress: Progress = False,
    ) -> Predictions:
        """Predict, flag rows outside the applicability domain, and score against measured values.

        `target` is as for `butterfly_features`. None takes the training target's column, if
        `data` has it. A row is outside if its leverage is above `leverage_limit`, or if a
        descriptor lies outside its training range. Each prediction has a 90% interval, and rows
        that the model was fitted to are marked and left out of the figures. `n_jobs` processes
        share the work on structures, which a `progress` function can cancel by raising an error.
        """
        with start_run(self.run.seed, self.run.effort, None, n_jobs, progress) as run:
            new = self._recipe().read(data, smiles, run)
        frame, notes = new.frame, [*new.frame.attrs.get("notes", ()), *new.notes]
        if target is not None:
            measured = descriptors.by_row(frame, target, "the target")
        elif self.target is not None and str(self.target) in map(str, frame):
            measured = descriptors.find_column(frame, self.target, "it")
        else:
            measured = pd.Series(np.nan, frame.index)
        if self.coding:
            observed, unknown = self.coding.coded(measured)
            return self._predictions(new, observed, notes + unknown)
        numbers = descriptors.as_numbers if target is None else descriptors.target_values
        exact, bounds = split_bounds(frame, measured)
        if count := np.count_nonzero(bounds.sides):
            notes.append(Change(f"{count:,} targets are bounds such as <6, and are not scored."))
        observed = numbers(exact)
        factors, on_units = conversion(frame, given := np.isfinite(observed), self.unit)
        if self.unit is None and target is None and mixed_units(frame, given, ()):
            factors[:] = np.nan
        if count := np.count_nonzero(given & np.isnan(factors)):
            on_units.append(
                Change(
                    f"{count:,} targets may be in another unit than the model's, and are not "
                    "scored. Convert them to that unit."
                )
            )
        return self._predictions(new, observed * factors, notes + on_units)

    def _recipe(self) -> Recipe:
        # Columns without names are known by position, which a table of another width shifts.
        widths = self.n_columns, self.n_columns - (self.target == self.n_columns - 1)
        return Recipe(self.features, widths, self.smiles, self.computed, self.rdkit)

    def _predicted(self, data: AnyMatrix, smiles: Hashable) -> tuple[pd.Index, Predictions]:
        new = self._recipe().read(data, smiles)
        return new.frame.index, self._predictions(new, np.full(len(new.frame), np.nan), new.notes)

    def _predictions(self, new: NewCompounds, observed: Floats, notes: list[str]) -> Predictions:
        values, leverage = new.values, None
        beyond = (values < self.model.low) | (values > self.model.high)
        outside, gaps = self._named(beyond), self._named(np.isnan(values))
        for row in new.unreadable:
            gaps[row] = ["a readable structure"]
        if self.centre is not None and self.whitening is not None and self.features:
            leverage = diagnostics.leverage(values, self.centre, self.whitening, len(self.rows))
        predicted = self.model.predict(values)
        predicted[new.unreadable] = np.nan
        predicted = expit(predicted) if self.coding else predicted
        low = high = None
        if not self.coding and self.q2 is not None:
            reach = self._half_widths(leverage, beyond.any(axis=1))
            low, high = self._in_own_unit(predicted - reach), self._in_own_unit(predicted + reach)
        return Predictions(
            rows=new.frame.index.tolist(),
            predicted=self._in_own_unit(predicted),
            low=low,
            high=high,
            log_target=self.log_target,
            in_training=self._was_fitted(new, predicted, observed),
            observed=observed,
            outside=outside,
            gaps=gaps,
            leverage=leverage,
            leverage_limit=None if leverage is None else self.leverage_limit,
            coding=self.coding,
            run=self.run,
            notes=announce(notes),
            caveats=self.verdicts(),
            origin=Origin(call="model.assess(data)"),
        )

    def _in_own_unit(self, values: Floats) -> Floats:
        return 10.0 ** np.minimum(values, LARGEST_LOG) if self.log_target else values

    def _half_widths(self, leverage: Floats | None, beyond_range: np.ndarray) -> Floats:
        """A row with a descriptor outside its range counts as at least at the domain's limit."""
        own, new = np.zeros(len(self.rows)), np.zeros(len(beyond_range))
        if leverage is not None and self.leverage is not None:
            own, new = self.leverage / self.leverage_limit, leverage / self.leverage_limit
        errors = self.observed - self.out_of_sample
        return diagnostics.half_widths(errors, own, np.maximum(new, beyond_range))

    def _was_fitted(self, new: NewCompounds, predicted: Floats, observed: Floats) -> list[bool]:
        """By its structure; or by its fitted value, together with its id or its measured value."""
        if new.fingerprints is not None and self.fingerprints:
            known = set(self.fingerprints)
            return [each in known for each in new.fingerprints]
        if self.fitted is None:
            return []
        # To seven digits, since the values may have been through a file.
        own, given = _rounded(self.fitted), _rounded(predicted)
        ids = set(zip(own, map(str, self.rows), strict=True))
        values = set() if self.coding else set(zip(own, _rounded(self.observed), strict=True))
        measured = _rounded(logarithms(observed) if self.log_target else observed)
        return [
            (fit, str(row)) in ids or (fit, value) in values
            for fit, row, value in zip(given, new.frame.index, measured, strict=True)
        ]

    def _named(self, flags: np.ndarray) -> list[list[Hashable]]:
        names: list[list[Hashable]] = [[] for _ in range(len(flags))]
        for row, column in np.argwhere(flags).tolist():
            names[row].append(self.features[column])
        return names

    def to_frame(self) -> pd.DataFrame:
        """One row a chosen descriptor, and last the intercept.

        `low` and `high` are its training range. Values are clipped to `floor` and `ceiling`.
        """
        floor, ceiling = self.model.bounds()
        columns = {
            "frequency": [self.frequency.get(name, 0.0) for name in self.features],
            "low": self.model.low,
            "high": self.model.high,
            "standardised": self.standardised,
            "vif": self.vif,
            "floor": floor,
            "ceiling": ceiling,
        }
        terms = {
            "feature": [*self.features, "(intercept)"],
            "coefficient": [*self.model.coefficients, self.intercept],
        }
        known = {name: [*values, np.nan] for name, values in columns.items() if values is not None}
        return pd.DataFrame(terms | known)

    def to_dict(self) -> dict[str, Any]:
        scores = {name: getattr(self, name) for name in _SCORES}
        model = {name: getattr(self.model, name).tolist() for name in _MODEL}
        return super().to_dict() | scores | model | {"limits": self.model.bounds().tolist()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        intercept = float(saved["intercept"])
        numbers = np.array([*(saved[name] for name in _MODEL), *saved.get("limits", ())], float)
        coefficients, low, high = numbers[:3]
        ordered = (numbers[1::2] <= numbers[2::2]).all() and len(numbers) in (3, 5)
        if not (np.isfinite(np.append(numbers, intercept)).all() and ordered):
            raise ValueError("its coefficients or ranges are damaged")
        limits = numbers[3:] if "limits" in saved else None
        model = LinearModel(np.arange(len(low)), coefficients, intercept, low, high, limits)
        return super().from_dict(saved, run, model=model)
