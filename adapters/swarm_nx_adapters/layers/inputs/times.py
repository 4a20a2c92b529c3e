"""A column of layers or times, as layers in order: one for each value, or for each window."""

import re
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx.options import check

_SECONDS = {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hrs?|hours?": 3600}
_SECONDS |= {"d|days?": 86_400, "w|weeks?": 604_800}
_MONTHS = {"mo|months?": 1, "q|quarters?": 3, "y|years?": 12}
_DATE = re.compile(r"(\d{4}-\d\d(-\d\d)?|\d{4}/\d\d?/\d\d?|\d\d?[/.-]\d\d?[/.-]\d{4})([T ].*)?")
UNIX_TIMES = 1e8, 1e10  # from 1973 to 2286, in seconds
_WINDOW = option("window", bare=True)


def cut_layers(
    column: Any, window: float | str | None
) -> tuple[np.ndarray, list[Hashable], list[str]]:
    """Each row's layer, the layers' names in order, and notes. Windows without rows are none."""
    codes, distinct = pd.factorize(pd.Series(column))
    if (codes < 0).any():
        raise InputError(f"Edge {codes.argmin() + 1:,} has no layer or time. Give each edge one.")
    values, notes = _typed(pd.Series(distinct)), list[str]()
    if window is not None:
        values, notes = _window_starts(values, window)
    if values.dtype.kind in "biufM" or getattr(values.dtype, "ordered", False):
        layer, names = pd.factorize(values, sort=True)
        return layer[codes], _plain(names), notes
    order = _by_number(list(map(str, values)))
    return np.argsort(order)[codes], values.iloc[order].tolist(), notes


def _typed(values: pd.Series) -> pd.Series:
    """As numbers or dates, if all are."""
    if getattr(values.dtype, "ordered", False):
        return values
    values = values.astype(object).infer_objects()
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None)
    if values.dtype.kind not in "biuf":
        text = values.astype(str).str.strip()
        if text.str.fullmatch(_DATE).all():
            return _dates(text)
        numbers = pd.to_numeric(text, errors="coerce")
        values = numbers if numbers.notna().all() else values
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError("A layer or time is infinite. Fix or remove its edges.")
    return values


def _dates(text: pd.Series) -> pd.Series:
    readings = []
    forms: list[dict[str, Any]] = [{"dayfirst": False}, {"dayfirst": True}]
    for form in [{"format": "ISO8601"}] if text.iloc[0][:4].isdecimal() else forms:
        with warnings.catch_warnings(action="ignore"):  # pandas remarks on the order that it chose
            readings.append(pd.to_datetime(text, errors="coerce", utc=True, **form))
    whole = [dates for dates in readings if dates.notna().all()]
    if not whole:
        bad = text[readings[0].isna()].iloc[0]
        raise InputError(f"{bad!r:.60} is no date like the others. Write dates as 2024-01-31.")
    if not whole[0].equals(whole[-1]):
        raise InputError(
            f"In dates such as {text.iloc[0]!r}, the day or the month could come first. Write "
            "them as 2024-01-31."
        )
    return whole[0].dt.tz_localize(None)


def _window_starts(times: pd.Series, window: float | str) -> tuple[pd.Series, list[str]]:
    count, seconds, months = _length(window)
    if times.dtype.kind not in "iufM":
        odd = times[pd.to_numeric(times.astype(str), errors="coerce").isna()].tolist()
        raise InputError(
            f"{_WINDOW} cuts numbers or dates, and the column holds {[*odd, *times][0]!r:.60}. "
            "Fix that, or leave it out."
        )
    if not (seconds or months):
        if times.dtype.kind == "M":
            raise InputError(
                f"The times are dates, so give a unit, as in {option('window', '7d')}."
            )
        if times.dtype.kind != "f" and count.is_integer() and count < 2**63:
            return times // int(count) * int(count), []
        # Rounded, since 0.3 / 0.1 falls short of 3.
        starts = np.floor((times / count).round(9)) * count
        return starts.map(lambda start: float(f"{start:.15g}")), []
    notes = []
    if times.dtype.kind != "M":
        if not times.between(*UNIX_TIMES).all():
            raise InputError(f"The times are plain numbers, so give {_WINDOW} without a unit.")
        times, notes = (
            pd.to_datetime(times, unit="s"),
            ["Read the times as seconds since 1970, UTC."],
        )
    if months:
        step = int(count * months)
        month = (times.dt.year * 12 + times.dt.month - 1) // step * step
        return pd.Series((month.to_numpy() - 1970 * 12).astype("M8[M]").astype("M8[s]")), notes
    origin, length = times.min().normalize(), pd.Timedelta(seconds=count * seconds)
    if seconds == _SECONDS["w|weeks?"]:
        origin -= pd.Timedelta(days=origin.weekday())
    return origin + (times - origin) // length * length, notes


def _length(window: float | str) -> tuple[float, int, int]:
    """A count, and its unit in seconds or in months. A plain number has neither."""
    if not isinstance(window, str):
        return check("window", window, float, above=0), 0, 0
    if parts := re.fullmatch(r"(\d+\.?\d*(?:e-?\d+)?|\.\d+|) ?([a-z]*)", window.strip().lower()):
        count = float(parts[1] or 1)
        seconds, months = (
            next((size for unit, size in units.items() if re.fullmatch(unit, parts[2])), 0)
            for units in (_SECONDS, _MONTHS)
        )
        if parts[1] and not parts[2]:
            return _length(count)
        if 1e-6 <= count * seconds < 9e9 or (0 < count * months < 1e4 and count * months % 1 == 0):
            return count, seconds, months
    raise InputError(
        f"{_WINDOW} is {window!r:.60}; pass a number, or a length such as 30min, 1h, 7d, 2w, 1mo "
        "or 1y."
    )


def _plain(names: pd.Index) -> list[Hashable]:
    """Dates as text that sorts, and whole numbers as such."""
    if names.dtype.kind == "M":
        return names.astype(str).tolist()
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in names.tolist()]


def _by_number(names: list[str]) -> list[int]:
    """Names that differ only in their numbers, such as `wave 10`, in order; others as they come."""
    if not differ_in_numbers(names):
        return list(range(len(names)))
    return sorted(range(len(names)), key=lambda i: list(map(int, re.findall(r"\d+", names[i]))))


def differ_in_numbers(names: list[str]) -> bool:
    return len({re.sub(r"\d+", "0", name) for name in names}) == 1
