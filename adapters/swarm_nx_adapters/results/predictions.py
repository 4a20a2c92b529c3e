"""What a `Selection` says of new rows."""

from collections.abc import Hashable, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.selection.classes import ClassAccuracy, class_accuracy
from swarm_nx.methods.selection.model import accuracy
from swarm_nx_adapters.inputs.classes import Classes
from swarm_nx_adapters.results.base import Result
from swarm_nx_adapters.results.summary import Table
from swarm_nx_adapters.selection.inputs.assays import logarithms

SHOWN_PREDICTIONS = 40
ON_LOG_SCALE = " on the log10 scale"


class Scored:
    """The figures that a model and its predictions share. Those of classes may be None."""

    coding: Classes | None

    def scored(self) -> tuple[Floats, Floats]:
        """What was observed, and what was predicted without seeing it."""
        raise NotImplementedError

    @property
    def residuals(self) -> Floats:
        """In units of their root mean square, or for two classes deviance residuals."""
        missed = np.subtract(*self.scored())
        if self.coding:
            return np.sign(missed) * np.sqrt(-2 * np.log(np.maximum(1 - abs(missed), 1e-16)))
        return missed / (accuracy(*self.scored())[1] or 1.0)

    @property
    def class_accuracy(self) -> ClassAccuracy:
        if self.coding is None:
            return ClassAccuracy()
        return class_accuracy(*self.scored(), self.coding.threshold)

    @property
    def classes(self) -> list[Hashable] | None:
        return None if self.coding is None else self.coding.in_order()

    @property
    def auc(self) -> float | None:
        return self.class_accuracy.auc

    @property
    def balanced_accuracy(self) -> float | None:
        return self.class_accuracy.balanced_accuracy

    @property
    def mcc(self) -> float | None:
        return self.class_accuracy.mcc


class Predictions(Scored, Result):
    """Predicted values, with the rows that call for caution.

    Attributes
    ----------
    rows : list
        The ids, in the input's order.
    predicted, observed : ndarray
        NaN for a row with a gap in a chosen descriptor, and for one without a target. With two
        classes, the probability of ``coding.positive``, and 1 for that class or else 0.
    low, high : ndarray or None
        A 90% interval for each value, from the model's errors out of sample. It is wider outside
        the domain. Two classes have none.
    in_training : list of bool
        Whether the model was fitted to the row. Such rows count in no figure.
    outside, gaps : list of lists
        For each row, the descriptors that lie outside their training range, and those missing.
    leverage : ndarray or None
    leverage_limit : float or None
    outside_domain : ndarray of bool
        Whether a row has a higher leverage than the limit, or a descriptor outside its range.
    auc, balanced_accuracy, mcc : float or None
        For two classes, where both were observed.
    q2, rmse : float or None
        Over the rows with both values. Q2 is measured against those rows' own mean. With
        `log_target`, both are of the values' log10.
    run : RunRecord
        That of the search which made the model.
    """

    kind = "predictions"
    of_a_network = False
    method = "selection"

    rows: list[Hashable]
    predicted: Floats
    observed: Floats
    outside: list[list[Hashable]]
    gaps: list[list[Hashable]]
    leverage: Floats | None = None
    leverage_limit: float | None = None
    coding: Classes | None = None
    low: Floats | None = None
    high: Floats | None = None
    log_target: bool = False
    in_training: Sequence[bool] = ()

    def __post_init__(self) -> None:
        columns: list[Sized] = [self.predicted, self.observed, self.outside, self.gaps]
        optional = self.leverage, self.low, self.high, self.in_training or None
        columns += [column for column in optional if column is not None]
        if any(len(column) != len(self.rows) for column in columns):
            raise ValueError("its columns differ in length")
        self.q2, self.rmse = accuracy(*self.scored())

    def scored(self) -> tuple[Floats, Floats]:
        observed = np.where(self.in_training or False, np.nan, self.observed)
        if self.log_target:
            return logarithms(observed), logarithms(self.predicted)
        return observed, self.predicted

    @property
    def outside_domain(self) -> np.ndarray:
        return np.array([*map(bool, self.outside)], bool) | self._high_leverage()

    def _high_leverage(self) -> np.ndarray:
        if self.leverage is None or self.leverage_limit is None:
            return np.zeros(len(self.rows), bool)
        return self.leverage > self.leverage_limit

    def verdicts(self) -> list[str]:
        """Those of the model, whose run this is."""
        return list(self.caveats)

    def tables(self, groups: None) -> list[Table]:
        columns: dict[str, Any] = self.to_frame().to_dict("list")
        columns["outside_domain"] = self.outside_domain.tolist()
        brief = [name for name in columns if name not in ("outside_range", "leverage", "remark")]
        formats = dict.fromkeys(("predicted", "observed"), ".6g") | dict.fromkeys(
            ("low", "high"), ".3g"
        )
        return [Table("Predictions", columns, brief, SHOWN_PREDICTIONS, formats)]

    def findings(self) -> list[str]:
        outside, measured = self.outside_domain.sum(), np.isfinite(np.add(*self.scored()))
        lines = [f"{len(self.rows):,} rows, {outside:,} outside the applicability domain."]
        if unpredicted := np.isnan(self.predicted).sum():
            lines.append(f"{unpredicted:,} lack a chosen descriptor, and so a prediction.")
        if self.low is not None:
            lines.append(
                "From low to high runs a 90% interval, for compounds like the training set."
            )
        if seen := sum(self.in_training):
            lines.append(
                f"The training set held {seen:,} of them. Their fit is no test, and is not scored."
            )
        if self.auc is not None:
            scores = in_words(self.class_accuracy)
        elif self.rmse is not None and not self.coding:
            q2 = "undefined" if self.q2 is None else f"{self.q2:.3f}"
            scores = f"Q2 {q2}, RMSE {self.rmse:.4g}{ON_LOG_SCALE * self.log_target}"
        else:
            return lines
        return [*lines, f"External {scores}, over {measured.sum():,} measured rows."]

    def to_frame(self) -> pd.DataFrame:
        """One row a compound: `id`, `predicted`, `observed` if known, and why to trust it less.

        With two classes both are labels, and `probability_LABEL` is the positive one's.
        """
        columns = {"id": pd.Series(self.rows), "predicted": self.predicted}
        if self.coding:
            columns["predicted"] = self.coding.called(self.predicted)
            columns[f"probability_{self.coding.positive}"] = self.predicted
        if self.low is not None:
            columns |= {"low": self.low, "high": self.high}
        if np.isfinite(self.observed).any():
            columns["observed"] = self.coding.named(self.observed) if self.coding else self.observed
        columns["outside_range"] = [*map(bool, self.outside)]
        columns["remark"] = [*map(_remark, self.outside, self.gaps, self._high_leverage())]
        if self.leverage is not None:
            columns |= {"leverage": self.leverage, "outside_domain": self.outside_domain}
        if any(self.in_training):
            columns["in_training"] = self.in_training
        return pd.DataFrame(columns)


def in_words(figures: ClassAccuracy, doubt: str = "") -> str:
    return (
        f"AUC {figures.auc:.3f}{doubt}, balanced accuracy {figures.balanced_accuracy:.3f}, "
        f"MCC {figures.mcc:.3f}"
    )


def _remark(outside: list[Hashable], gaps: list[Hashable], high_leverage: bool) -> str:
    remarks = [f"{name} is outside" for name in outside] + [f"{name} is missing" for name in gaps]
    return "; ".join([*remarks, "high leverage"] if high_leverage else remarks)
