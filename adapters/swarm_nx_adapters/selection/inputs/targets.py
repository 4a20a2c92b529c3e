"""A target as numbers, or as two classes, however they are spelt."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.classes import NO_CLASS, Classes, class_key, class_keys
from swarm_nx_adapters.selection.inputs.descriptors import as_numbers, is_text

FEWEST_IN_CLASS = 3  # so that each search has some to learn from, and some to be tested on
_NEGATIVE = re.compile(r"0|n|no|neg|negative|inactive|low|decoy|control|no[nt]\b.*|.*-")


def read_target(column: pd.Series) -> tuple[Floats, Classes | None, list[str]]:
    """The target as numbers, its classes if it has just two values, and notes."""
    numbers, keys = as_numbers(column), None
    if is_text(column, numbers):
        keys = class_keys(column)
        known = ~keys.isin(NO_CLASS).to_numpy()
    if keys is None or np.isfinite(numbers[known]).all():
        values = np.unique(numbers[np.isfinite(numbers)]).tolist()
        if len(values) != 2:
            return numbers, None, []
        lower, higher = (_as_given(column[numbers == value].iloc[0]) for value in values)
        classes = Classes(lower, higher)
        return np.where(np.isnan(numbers), np.nan, numbers == values[1]), classes, []
    spellings = column[known].astype(str).groupby(keys[known].to_numpy())
    labels = [same.mode().iloc[0] for _, same in spellings]
    if len(labels) != 2:
        shown = ", ".join(f"{label!r:.30}" for label in labels[:5])
        raise InputError(
            f"The target holds text ({shown}), whose classes number {len(labels):,}. Name a "
            "column of numbers or of two classes, and leave the cell of any other class empty."
        )
    classes = Classes(*(labels[::-1] if _negates(labels[1], labels[0]) else labels))
    notes: list[str] = [
        Change(f"Read {' and '.join(map(repr, same.unique()[:5])):.200} as one class.")
        for _, same in spellings
        if same.nunique() > 1
    ]
    return classes.coded(column)[0], classes, notes


def _as_given(cell: Any) -> Hashable:
    """Files, and columns with gaps, hold whole numbers as floats."""
    cell = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(cell, str | int):
        return cell
    return int(cell) if cell == int(cell) and abs(cell) < 2**53 else float(cell)


def _negates(label: str, other: str) -> bool:
    """As inactive does active. It only chooses which class the coefficients speak of."""
    return class_key(label).endswith(class_key(other)) or bool(
        _NEGATIVE.fullmatch(class_key(label))
    )


def check_sizes(classes: Classes, codes: Floats) -> None:
    rarer = int(codes.mean() < 0.5)
    if (count := int((codes == rarer).sum())) < FEWEST_IN_CLASS:
        label = classes.positive if rarer else classes.negative
        raise InputError(
            f"The class {label!r:.60} has {count} of the {len(codes):,} usable rows, and "
            f"cross-validation needs {FEWEST_IN_CLASS}. Add compounds of that class."
        )
