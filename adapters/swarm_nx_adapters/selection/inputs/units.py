"""Columns of units, such as nM beside µM, which make a target's values incomparable."""

import re
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, Question, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.selection.inputs.descriptors import find_column

_POWERS = {"": 0, "m": -3, "u": -6, "µ": -6, "μ": -6, "n": -9, "p": -12, "f": -15}
_CONCENTRATION = re.compile(rf"([{''.join(_POWERS)}]?)(M|(?:mol|g)[/. ].*)")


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


def to_one_unit(
    frame: pd.DataFrame, measured: np.ndarray, named: Hashable, skipped: Collection[Hashable]
) -> tuple[Floats, list[str]]:
    """For each row, the factor that takes it to the commonest unit, or NaN if none does."""
    if named is None:
        if not (mixed := mixed_units(frame, measured, skipped)):
            return np.ones(len(frame)), []
        counts = _written(find_column(frame, mixed[0], "units")[measured]).value_counts()
        listed = ", ".join(f"{count:,} in {unit:.20}" for unit, count in counts[:4].items())
        raise Question(
            f"The column {mixed[0]!r:.60} gives the rows different units: {listed}. If they are "
            f"the target's, give {option('units', str(mixed[0]))} to bring them to one. If not, "
            f"name the column with {option('exclude')}.",
            "units",
            mixed,
        )
    written = _written(find_column(frame, named, option("units")).reset_index(drop=True))
    counts = written[measured[written.index]].value_counts()
    usual = str(counts.index[0]) if len(counts) else ""
    factors = written.map({unit: _factor(unit, usual) for unit in counts.index})
    factors = factors.reindex(range(len(frame))).to_numpy(float)
    note = f"The target and its predictions are in {usual:.20}."
    if converted := np.count_nonzero(np.isfinite(factors[measured]) & (factors[measured] != 1)):
        return factors, [Change(f"{note} {converted:,} values were converted to that unit.")]
    return factors, [note]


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
