"""Descriptor tables as programs export them: with text, gaps, and columns that leak the answer."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from hashlib import sha1
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.matrices import (
    LARGEST_VALUE,
    AnyMatrix,
    dense,
    is_graph,
    node_attributes,
)
from swarm_nx_adapters.selection.inputs.leaks import find_leaks

FEWEST_ROWS = 10


@dataclass(frozen=True)
class Descriptors:
    values: Floats
    target: Floats
    columns: list[Hashable]
    kept_rows: np.ndarray
    """Positions in the caller's table."""
    set_aside: dict[str, list[Hashable]]
    dropped_rows: dict[str, list[Hashable]]
    """Both by reason."""


def as_frame(data: AnyMatrix) -> pd.DataFrame:
    if is_graph(data):
        return node_attributes(data)
    data = dense(data)
    try:
        if np.ndim(data) == 2:
            return data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)
    except ValueError:
        raise InputError("The rows differ in length. Give each the same columns.") from None
    raise InputError(
        f"Expected a DataFrame, a two-dimensional array or a graph, not this {type(data).__name__}."
        " Open a file with swarm_nx.read_matrix(path); give one row with reshape(1, -1)."
    )


def find_column(frame: pd.DataFrame, name: Hashable, role: str) -> pd.Series:
    """A column by its name. Files hold names as text, so 3 and "3" are alike."""
    places = [place for place, known in enumerate(frame.columns) if str(known) == str(name)]
    if not places:
        known = {str(column).lower(): column for column in frame.columns}
        alike = [known[word] for word in get_close_matches(str(name).lower(), known, 3)]
        hint = "Did you mean" if alike else "Is it one of the last columns,"
        names = " or ".join(f"{column!r:.60}" for column in alike or frame.columns[-3:])
        raise InputError(f"There is no column {name!r:.80} for {role}. {hint} {names}?")
    if any(not frame.iloc[:, places[0]].equals(frame.iloc[:, place]) for place in places[1:]):
        raise InputError(f"Two different columns are called {name!r:.80}. Rename one.")
    return frame.iloc[:, places[0]]


def is_name(given: object) -> bool:
    return isinstance(given, str | int | np.integer)


def by_row(frame: pd.DataFrame, given: Any, role: str) -> pd.Series:
    """A value for each row: from a column, by label from a Series or dict, or else in order."""
    if is_name(given):
        return find_column(frame, given, role)
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if isinstance(given, Mapping):
        given = pd.Series(list(given.values()), pd.Index(list(given), tupleize_cols=False))
    if isinstance(given, pd.Series):
        return given if given.index.equals(frame.index) else _joined(frame.index, given, role)
    values = np.asarray(given)
    if values.shape not in ((len(frame),), (len(frame), 1)):
        raise InputError(
            f"The shape of {role} is {values.shape}, and the table has {len(frame):,} rows. Give "
            "a column's name, or one value for each row."
        )
    return pd.Series(values.ravel(), frame.index)


def _joined(rows: pd.Index, given: pd.Series, role: str) -> pd.Series:
    given = given[given.index.isin(rows) & given.notna()]
    if given.empty:
        raise InputError(
            f"The ids of {role} match none of the rows, such as {rows[:3].tolist()!r:.200}. They "
            "are joined by id, never by position: give both the same ids."
        )
    repeated = given.index.duplicated()
    first = given[~repeated]
    clashes = given.index[first.reindex(given.index).to_numpy() != given.to_numpy()]
    if len(clashes):
        raise InputError(f"{clashes[0]!r:.80} has two values for {role}. Keep one, or their mean.")
    return first.reindex(rows)


def as_numbers(column: pd.Series) -> Floats:
    """NaN for every gap: blanks, infinities, and the error messages of descriptor programs."""
    if column.dtype.kind in "mMc":
        return np.full(len(column), np.nan)
    if column.dtype.kind not in "biuf":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    values = column.to_numpy(float, na_value=np.nan)
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)


def is_text(column: pd.Series, numbers: Floats) -> bool:
    if column.dtype.kind in "biuf":
        return False
    filled = column.notna() & (column.astype(str).str.strip() != "")
    return bool(2 * np.isfinite(numbers).sum() < filled.sum())


def target_values(column: pd.Series) -> Floats:
    if is_text(column, numbers := as_numbers(column)):
        raise InputError(
            f"The target holds text, such as {column[np.isnan(numbers)].dropna().iloc[0]!r:.60}. "
            "This model predicts numbers, so name a column of them."
        )
    return numbers


def screen(
    frame: pd.DataFrame,
    target: Floats,
    skipped: Collection[Hashable],
    keep: Collection[Hashable],
    unfitted: Mapping[str, np.ndarray],
) -> Descriptors:
    """Drop unusable rows, then unusable columns. Those in `keep` are not taken for leaks.

    `unfitted` marks, by reason, the rows whose target was given and has been made a gap.
    """
    columns, set_aside = _numeric_columns(frame, skipped, keep)
    rows, dropped = _usable_rows(list(columns.values()), target)
    for why, marked in unfitted.items():
        dropped[why] = dropped["no target"] & marked
        dropped["no target"] &= ~marked
    target = target[rows]
    _check_target(target, len(frame))
    seen: set[bytes] = set()
    for name in list(columns):
        columns[name] = values = columns[name][rows]
        if reason := _flaw(values, seen):
            set_aside.setdefault(reason, []).append(name)
            del columns[name]
    set_aside |= (leaks := find_leaks(columns, target, keep))
    for name in chain.from_iterable(leaks.values()):
        del columns[name]
    if not columns:
        listed = "; ".join(f"{why}: {names[:5]!r:.200}" for why, names in set_aside.items())
        raise InputError(
            f"No descriptor is left ({listed or 'there is only the target'}). Add columns of "
            f"numbers without gaps, name a column of structures with {option('smiles')}, or a "
            f"true descriptor with {option('keep')}."
        )
    names = {reason: frame.index[mask].tolist() for reason, mask in dropped.items() if mask.any()}
    return Descriptors(np.array([*columns.values()]).T, target, [*columns], rows, set_aside, names)


def _numeric_columns(
    frame: pd.DataFrame, skipped: Collection[Hashable], keep: Collection[Hashable]
) -> tuple[dict[Hashable, Floats], dict[str, list[Hashable]]]:
    columns: dict[Hashable, Floats] = {}
    set_aside: dict[str, list[Hashable]] = {}
    first: dict[Hashable, pd.Series] = {}
    shared = set()
    for name, column in frame.items():
        if first.setdefault(name, column) is not column and not column.equals(first[name]):
            shared.add(name)
    for name, column in first.items():
        if name in skipped:
            continue
        if name in shared:  # A model finds its descriptors by name, and could not tell which.
            set_aside.setdefault("shared name", []).append(name)
        elif is_text(column, values := as_numbers(column)):
            set_aside.setdefault("text", []).append(name)
        elif name not in keep and _counts_rows(values):
            set_aside.setdefault("row counter", []).append(name)
        else:
            columns[name] = values
    return columns, set_aside


def _counts_rows(values: Floats) -> bool:
    """Whole numbers that rise or fall from row to row, or that number the rows in any order.

    In a table sorted by activity, such a column would give the answer away.
    """
    values = values[np.isfinite(values)]
    if len(values) < FEWEST_ROWS or (values != np.rint(values)).any():
        return False
    steps = np.diff(values)
    # A counter skips the rows that were deleted. A table sorted by a measurement skips far more.
    ordered = ((steps > 0).all() or (steps < 0).all()) and np.median(np.abs(steps)) <= 2
    return bool(ordered or (np.diff(np.sort(values)) == 1).all())


def _usable_rows(
    columns: Sequence[Floats], target: Floats
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    gaps, counted = np.zeros(len(target), np.intp), 0
    for values in columns:
        if 2 * (missing := np.isnan(values)).sum() < len(values):
            gaps, counted = gaps + missing, counted + 1
    # A molecule that failed still has the odd value, and would take most columns with it.
    empty = 2 * gaps > counted
    dropped = {"empty": empty, "no target": np.isnan(target) & ~empty}
    return np.flatnonzero(~empty & ~np.isnan(target)), dropped


def _check_target(target: Floats, n_rows: int) -> None:
    if len(target) < FEWEST_ROWS:
        raise InputError(
            f"Too few rows: {len(target)} of {n_rows} have descriptors and a target, and "
            f"cross-validation needs {FEWEST_ROWS}. Add compounds, or fill in their targets."
        )
    if np.ptp(target) == 0:
        raise InputError(
            f"The target is constant, {target[0]:g} in every row, so there is nothing to predict. "
            "Name the column that holds the measured values."
        )


def _flaw(values: Floats, seen: set[bytes]) -> str | None:
    if np.isnan(values).any():
        return "gaps"
    # What differs in the last digits only is a constant with rounding errors.
    if np.ptp(values) <= 1e-14 * np.abs(values).max():
        return "constant"
    if (digest := sha1(values.tobytes(), usedforsecurity=False).digest()) in seen:
        return "duplicate"
    seen.add(digest)
    return None
