"""Text and Unix times as dates, in one format for the whole column."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from swarm_nx.errors import InputError

# pandas reads these, but does not guess them.
_SHORT_YEARS = [
    mark.join([*order, "%y"]) + clock
    for mark in "/.-"
    for order in (("%d", "%m"), ("%m", "%d"), ("%d", "%b"))
    for clock in ("", " %H:%M", " %H:%M:%S")
]
_MONTHS = "%m/%Y", "%m.%Y", "%m-%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%Y %b", "%Y %B"
_QUARTER = re.compile(r"(?i)^(?:(?P<before>\d{4})\W?)?Q(?P<quarter>[1-4])\W?(?P<after>\d{4})?$")
_OFFSET = re.compile(r"(?<=:\d\d)(\.\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)$")
# The formats are guessed from so many values, since `May` or `01/01` alone fits several.
GUESSED_FROM = 20
UNIX_TIMES = 1e8, 9e9  # in seconds, from 1973 to 2255


def as_dates(text: pd.Series) -> tuple[pd.Series, list[str]] | None:
    """The dates, at the clock time that they give, and notes. None if they are no dates."""
    if not text.str.contains(r"\d").all():
        return None
    if all(quarters := [_quarter(label) for label in text]):
        return pd.Series(pd.PeriodIndex(quarters, freq="Q").to_timestamp()), []
    offsets = {found[2] for label in text if (found := _OFFSET.search(label))}
    if len(offsets) == 1:
        text = text.str.replace(_OFFSET, lambda found: found[1] or "", regex=True)
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on the order that it chose
        readings = [
            pd.to_datetime(text, format=form, errors="coerce", utc=True) for form in _formats(text)
        ]
    best = max(readings, key=lambda dates: dates.notna().sum(), default=None)
    if best is None or 2 * best.notna().sum() < len(text):
        return None
    if best.isna().any():
        odd = text[best.isna()].iloc[0]
        raise InputError(f"{odd!r:.60} is no date like the others. Write dates as 2024-01-31.")
    if any(dates.notna().all() and (dates != best).any() for dates in readings):
        raise InputError(
            f"In dates such as {text.iloc[0]!r}, the day or the month could come first. Write "
            "them as 2024-01-31."
        )
    notes = ["The times have several offsets, so all became UTC."] if len(offsets) > 1 else []
    return best.dt.tz_localize(None), notes


def _quarter(label: str) -> str | None:
    found = _QUARTER.match(label)
    year = found and (found["before"] or found["after"])
    return f"{year}Q{found['quarter']}" if found and year else None


def _formats(text: pd.Series) -> list[str]:
    """Those with a year and a month that fit one of the first values."""
    first = text.iloc[:GUESSED_FROM]
    if re.match(r"\d{4}-\d\d(-\d\d|$)", first.iloc[0]):
        return ["ISO8601"]
    # A year comes first only before the month.
    orders = [False] if re.match(r"\d{4}", first.iloc[0]) else [False, True]
    guessed = {guess_datetime_format(label, dayfirst=order) for label in first for order in orders}
    dated = sorted(x for x in guessed if x and "%Y" in x and re.search("%[mbB]", x))
    return [
        form
        for form in (*dated, *_SHORT_YEARS, *_MONTHS)
        if pd.to_datetime(first, format=form, errors="coerce", utc=True).notna().any()
    ]


def from_unix(times: pd.Series) -> tuple[pd.Series, list[str]] | None:
    """None unless they are seconds or milliseconds since 1970."""
    for unit, word, size in ("s", "seconds", 1), ("ms", "milliseconds", 1000):
        if (times / size).between(*UNIX_TIMES).all():
            return pd.to_datetime(times, unit=unit), [f"The times are {word} since 1970, in UTC."]
    return None
