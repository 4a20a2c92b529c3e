"""The two classes of a model. Pickled models name the class by this path, so it never moves."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Change
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.numerals import NOT_AVAILABLE

NO_CLASS = NOT_AVAILABLE | {"null", "?", ".", "nd", "n.d."}
_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Classes:
    """Two labels, of which a model gives the probability of the one coded 1."""

    negative: Hashable
    positive: Hashable
    threshold: float = 0.5
    """A higher probability is called positive."""

    def in_order(self) -> list[Any]:
        """Sorted, as scikit-learn has them."""
        labels: list[Any] = [self.negative, self.positive]
        return sorted(labels, key=lambda label: (isinstance(label, str), label))

    def named(self, codes: Floats) -> pd.Series:
        """The label of each code, and None for NaN."""
        labels = np.array([self.negative, self.positive, None], object)
        return pd.Series(labels[np.nan_to_num(codes, nan=2).astype(int)]).infer_objects()

    def called(self, probabilities: Floats) -> pd.Series:
        return self.named(np.where(np.isnan(probabilities), np.nan, probabilities > self.threshold))

    def probabilities(self, positive: Floats) -> dict[Hashable, Floats]:
        both = {self.negative: 1 - positive, self.positive: positive}
        return {label: both[label] for label in self.in_order()}

    def coded(self, column: pd.Series) -> tuple[Floats, list[str]]:
        """0, 1 or NaN for each cell, and a note of cells that name neither class."""
        keys = class_keys(column)
        codes = keys.map({class_key(self.negative): 0, class_key(self.positive): 1}).to_numpy(float)
        others = column[np.isnan(codes) & ~keys.isin(NO_CLASS).to_numpy()]
        if others.empty:
            return codes, []
        neither = f"neither {self.negative!r:.40} nor {self.positive!r:.40}"
        first = f"such as {others.tolist()[0]!r:.40}"
        return codes, [Change(f"{len(others):,} targets, {first}, are {neither}; they are unused.")]


def class_keys(column: pd.Series) -> pd.Series:
    return column.astype(object).map(class_key)


def class_key(label: Any) -> str:
    """The same for one label in any letter case, and for True, 1 and "1.0"."""
    text = "" if pd.isna(label) is True else str(label).strip().casefold()
    return _TRUTH.get(text, text.removesuffix(".0"))
