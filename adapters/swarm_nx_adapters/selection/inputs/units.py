"""Columns of units, such as nM beside µM, which make a target's values incomparable."""

import re
from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError, Question, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.selection.inputs.descriptors import find_column

_POWERS = {"": 0, "m": -3, "u": -6, "µ": -6, "μ": -6, "n": -9, "p": -12, "f": -15}
_CONCENTRATION = re.compile(rf"([{''.join(_POWERS)}]?)(M|(?:mol|g)[/. ].*)")


class Unit(NamedTuple):
    """A model's unit, and the column that gives each row's own."""

    name: str
    column: Hashable


def mixed_units(
    frame: pd.DataFrame, measured: np.ndarray, skipped: Collection[Hashable]
) -> list[Hashable]:
    """The columns that give the `measured` rows several units, mostly of concentration."""
    found = []
    for name, column in frame.select_dtypes(exclude="number").items():
        counts = _written(column[measured]).value_counts()
        # A bare M stands for a sex or a size far more often than for molar.
        are_units = [unit != "M" and bool(_CONCENTRATION.fullmatch(unit)) for unit in counts.index]
        if name not in skipped and len(counts) > 1 and 2 * counts[are_units].sum() >= counts.sum():
            found.append(name)
    return found


def commonest_unit(
    frame: pd.DataFrame, measured: np.ndarray, named: Hashable, skipped: Collection[Hashable]
) -> Unit | None:
    """That of the `named` column. Without a name, a column of mixed units is a question."""
    if named is not None:
        column = find_column(frame, named, option("units"))
        if (counts := _written(column[measured]).value_counts()).empty:
            raise InputError(f"No measured row has a unit in {named!r:.60}. Name another column.")
        return Unit(str(counts.index[0]), column.name)
    if mixed := mixed_units(frame, measured, skipped):
        counts = _written(find_column(frame, mixed[0], "units")[measured]).value_counts()
        listed = ", ".join(f"{count:,} in {unit:.20}" for unit, count in counts[:4].items())
        raise Question(
            f"The column {mixed[0]!r:.60} gives the rows different units: {listed}. If they are "
            f"the target's, give {option('units', str(mixed[0]))} to bring them to one. If not, "
            f"name the column with {option('exclude')}.",
            "units",
            mixed,
        )
    return None


def conversion(
    frame: pd.DataFrame, measured: np.ndarray, unit: Unit | None
) -> tuple[Floats, list[str]]:
    """For each row, the factor that takes its target to the unit, or NaN if none does."""
    if unit is None:
        return np.ones(len(frame)), []
    said = f"The target and its predictions are in {unit.name:.20}."
    if str(unit.column) not in map(str, frame):  # New compounds need not have the column.
        return np.ones(len(frame)), [said]
    written = _written(find_column(frame, unit.column, "units").reset_index(drop=True))
    factors = written.map({name: _factor(name, unit.name) for name in written.unique()})
    factors = factors.reindex(range(len(frame))).to_numpy(float)
    if converted := np.count_nonzero(measured & np.isfinite(factors) & (factors != 1)):
        return factors, [Change(f"{said} {converted:,} values were converted to that unit.")]
    return factors, [said]


def _written(column: pd.Series) -> pd.Series:
    """The cells that name a unit."""
    cells = column.dropna().astype(str).str.strip("'\" ")
    return cells[cells != ""]


def _factor(unit: str, wanted: str) -> float:
    """Only prefixes are converted. From a mass to moles would take each compound's weight."""
    one, other = _CONCENTRATION.fullmatch(unit), _CONCENTRATION.fullmatch(wanted)
    if one and other and one[2].lower() == other[2].lower():
        return 10.0 ** (_POWERS[one[1]] - _POWERS[other[1]])
    return 1.0 if unit == wanted else np.nan
