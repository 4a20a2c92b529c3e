"""A numeric target as an assay reports it: with bounds, and often over many decades."""

import re
from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.numerals import BOUND_SIGNS, GAPS, any_number

LEAST_DECADES = 3  # over which a raw fit is ruled by its few largest values
LEAST_SKEW = 1.0  # values that are spread evenly over their range have 0
MOST_ZEROS = 0.02  # of the values; more are a quantity that can be absent, and no concentration
_SIDES = {"<": -1, "≤": -1, ">": 1, "≥": 1, "=": 0, "~": 0}
_RELATION = re.compile(r"[<>]{1,2}=?|[≤≥=~]")
_SIGNED_CELL = re.compile(rf"({_RELATION.pattern})\s*(\S+)")


class Bounds(NamedTuple):
    """For each row."""

    sides: np.ndarray
    """1 if its value lies above its limit, -1 if below, and 0 if it was measured."""
    limits: Floats


def split_bounds(
    frame: pd.DataFrame, measured: pd.Series, skipped: Collection[Hashable] = ()
) -> tuple[pd.Series, Bounds]:
    """The target with gaps in place of its bounds, which a cell or a column of signs may mark."""
    cells, sides = measured.tolist(), np.zeros(len(measured), int)
    signed = [_SIGNED_CELL.fullmatch(x.strip()) if isinstance(x, str) else None for x in cells]
    for row, cell in enumerate(signed):
        if cell and np.isfinite(number := any_number(cell[2])):
            cells[row], sides[row] = number, _SIDES[cell[1][0]]
    if any(signed):
        cells = [any_number(x.strip()) if isinstance(x, str) else x for x in cells]
    numbers = pd.to_numeric(pd.Series(cells, measured.index, object), errors="coerce").astype(float)
    limits = numbers.to_numpy()
    if not sides.any():
        # Two classes have no bounds, even where a concentration beside them has.
        if numbers.nunique() > 2:
            sides = _from_relations(frame, measured.name, limits, skipped)
        if not (sides.any() or (any(signed) and numbers.nunique() > 2)):
            return measured, Bounds(sides, limits)
    if numbers[sides == 0].nunique() <= 2 and measured.nunique() == 2:  # such as <10 and >10
        return measured, Bounds(0 * sides, limits)
    return numbers.where(sides == 0).rename(measured.name), Bounds(sides, limits)


def _from_relations(
    frame: pd.DataFrame, target: Hashable, limits: Floats, skipped: Collection[Hashable]
) -> np.ndarray:
    found = {}
    for name, column in frame.select_dtypes(exclude="number").items():
        signs = {x: str(x).strip("'\" ") for x in column.dropna().astype(str).unique()}
        filled = {x: sign for x, sign in signs.items() if sign not in GAPS}
        bounding = any(sign.startswith(BOUND_SIGNS) for sign in filled.values())
        if name not in skipped and bounding and all(map(_RELATION.fullmatch, filled.values())):
            sides = column.astype(str).map({x: _SIDES[sign[0]] for x, sign in filled.items()})
            found[name] = sides.fillna(0).to_numpy(int) * np.isfinite(limits)
    if len(found) > 1:
        raise InputError(
            f"The columns {list(found)!r:.200} each hold signs such as >, and only one can "
            f"belong to {target!r:.60}. Name the others with {option('exclude')}."
        )
    sides = next(iter(found.values()), np.zeros(len(limits), int))
    exact = limits[(sides == 0) & np.isfinite(limits)]
    # The signs may speak of an IC50 and the target be its pIC50, which runs the other way.
    if len(exact) and np.nansum(sides * np.sign(limits - np.median(exact))) < 0:
        return -sides
    return sides


def is_concentration(values: Floats) -> bool:
    """Whether they are positive, skewed, and spread over several decades."""
    values = values[np.isfinite(values)]
    positive = values[values > 0]
    if (values < 0).any() or len(positive) < max((1 - MOST_ZEROS) * len(values), 3):
        return False
    logs = np.log10(positive)
    skew = _skew(positive / positive.max())
    return bool(np.ptp(logs) >= LEAST_DECADES and skew > max(LEAST_SKEW, abs(_skew(logs))))


def _skew(values: Floats) -> float:
    return float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 or 1.0))


def logarithms(values: Floats) -> Floats:
    """To base 10, with a gap where there is none."""
    return np.log10(np.where(values > 0, values, np.nan))


def wants_logarithm(values: Floats, asked: bool | None) -> tuple[bool, list[str]]:
    """Whether the target is to be modelled as its logarithm, and a note if that was not asked."""
    if asked and (values < 0).any():
        raise InputError(
            f"The target has negative values such as {np.nanmin(values):g}, which have no "
            f"logarithm. Leave out {option('log_target')}."
        )
    if asked is not None or not is_concentration(values):
        return bool(asked), []
    decades = np.nanmax(logarithms(values)) - np.nanmin(logarithms(values))
    note = (
        f"The target spans {decades:.0f} powers of ten, as concentrations do, so its log10 was "
        f"modelled. Predictions are in its own unit. {option('log_target', False)} "
        "fits it as it is."
    )
    return True, [Change(note)]
