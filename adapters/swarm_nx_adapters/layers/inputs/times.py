"""A column of layers or times, as layers in order: one for each value, or for each window."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, Question, option
from swarm_nx.options import check
from swarm_nx_adapters.inputs.numerals import any_number
from swarm_nx_adapters.layers.inputs.dates import as_dates, from_unix

_SECONDS = {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hrs?|hours?": 3600}
_SECONDS |= {"d|days?": 86_400, "w|weeks?": 604_800}
_MONTHS = {"mo|months?": 1, "q|quarters?": 3, "y|years?": 12}
_WINDOW = option("window", bare=True)


def cut_layers(
    column: Any, window: float | str | None, ordered: bool = True
) -> tuple[np.ndarray, list[Hashable], list[str]]:
    """Each row's layer, the layers' names in order, and notes. Windows without rows are none."""
    codes, distinct = pd.factorize(pd.Series(column, dtype=getattr(column, "dtype", object)))
    if (codes < 0).any():
        raise InputError(f"Edge {codes.argmin() + 1:,} has no layer or time. Give each edge one.")
    values, notes = _typed(pd.Series(distinct, dtype=distinct.dtype), may_merge=window is not None)
    if window is not None:
        values, remarks = _window_starts(values, window)
        notes += remarks
    if values.dtype.kind in "biufM" or getattr(values.dtype, "ordered", False):
        layer, names = pd.factorize(values, sort=True)
        return layer[codes], _plain(names), notes
    labels = list(map(str, values))
    if (order := order_by_number(labels)) is not None:
        return np.argsort(order)[codes], values.iloc[order].tolist(), notes
    if ordered and len(labels) > 2 and (np.diff(codes) < 0).any():
        shown = ", ".join(f"{label!r:.30}" for label in labels[:3])
        raise Question(
            f"Layers such as {shown} show no order, and their rows are mixed. If they have none, "
            f"give {option('ordered', False)}. Otherwise number them, write them as dates, or "
            "list each layer's rows together and in order.",
            "ordered",
            [False],
        )
    return codes, values.tolist(), notes


def _typed(values: pd.Series, may_merge: bool) -> tuple[pd.Series, list[str]]:
    """As numbers or dates, if all are. Labels such as 2023.1 and 2023.10 stay apart, as text."""
    if getattr(values.dtype, "ordered", False):
        return values, []
    if values.dtype.kind not in "biufM":
        values = pd.Series(values.tolist())
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None), []
    if values.dtype.kind not in "biuf":
        text = pd.Series([str(value).strip() for value in values], dtype=object)
        numbers = pd.to_numeric(text, errors="coerce")
        if numbers.isna().any():
            numbers = text.map(any_number)
        if numbers.isna().any():
            return as_dates(text) or (values, [])
        values = numbers if may_merge or numbers.is_unique else values
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError("A layer or time is infinite. Fix or remove its edges.")
    return values, []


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
    notes: list[str] = []
    if times.dtype.kind != "M":
        if (unix := from_unix(times)) is None:
            raise InputError(f"The times are plain numbers, so give {_WINDOW} without a unit.")
        times, notes = unix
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


def order_by_number(labels: list[str]) -> list[int] | None:
    """The order of labels that differ in one number and in nothing else, such as `wave 10`."""
    for number in r"(\d+(?:\.\d+)?)", r"(\d+)":
        parts = [re.split(number, label) for label in labels]
        if len({tuple(each[::2]) for each in parts}) > 1:
            continue
        varying = [x for x in zip(*(each[1::2] for each in parts), strict=True) if len(set(x)) > 1]
        if len(varying) == 1 and len(set(values := list(map(float, varying[0])))) == len(labels):
            return sorted(range(len(labels)), key=values.__getitem__)
    return None
