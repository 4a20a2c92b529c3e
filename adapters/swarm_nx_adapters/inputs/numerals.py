"""Numbers and gaps, as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from math import nan


def _in_any_case(*words: str) -> frozenset[str]:
    return frozenset(spelling for x in words for spelling in (x, x.lower(), x.upper()))


NOT_AVAILABLE = _in_any_case("", "NA", "N/A", "#N/A", "<NA>", "NaN")
# Among numbers, these are gaps too. As labels they could be meant.
GAPS = NOT_AVAILABLE | _in_any_case("Null", "None", "-", "?", ".")
SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")
# Only fractions, since `(1)` and `1-` are more often names than an accountant's negatives.
BOOKED = re.compile(r"\((\d.*[.,]\d+|\d[.,]\d+)\)|(\d.*[.,]\d+)-")
GROUPED_BY_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
BOUND_SIGNS = "<", ">", "≤", "≥"
# Seconds since 1970, from 1989 to 2096. A thousand times as many are milliseconds.
UNIX_SECONDS = 6e8, 4e9

_MEASURED = re.compile(r"-?(\d*[.,]\d*[1-9]\d\d+|0[.,]\d*[1-9]\d*|[\d.,]+[eE]-\d+)")
_BOOLEANS = {"true": 1.0, "false": 0.0}
_AS_ASCII = str.maketrans(
    {"\u2212": "-"} | {chr(ord(char) + 0xFEE0): char for char in "0123456789+-.,"}  # full width
)
_SPACING = " \xa0\u2009\u202f'\u2019"
_THOUSANDS = {".": f"[,{_SPACING}]", ",": f"[.{_SPACING}]"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, thousands in _THOUSANDS.items()
}


def to_number(cell: str, decimal: str) -> float:
    """NaN for whatever is not a number with this decimal mark."""
    if cell[:1].isalpha():
        return _BOOLEANS.get(cell.lower(), nan)
    if cell.isascii() and cell.isdecimal():
        return float(cell)
    cell = cell.translate(_AS_ASCII)
    if booked := BOOKED.fullmatch(cell):
        cell = f"-{booked[1] or booked[2]}"
    if not _NUMBER[decimal].fullmatch(cell):
        return nan
    return float(re.sub(_THOUSANDS[decimal], "", cell).replace(",", "."))


def any_number(cell: str) -> float:
    """With whichever mark makes a number of it, for first looks at a file."""
    value = to_number(cell, ".")
    return value if value == value else to_number(cell, ",")


def is_number(cell: str) -> bool:
    return (value := any_number(cell)) == value


def is_measured(cell: object) -> bool:
    """A fraction below 1, or one with three decimals or more. `1.2` may be a label."""
    return _MEASURED.fullmatch(str(cell)) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell proves. `1,5` does, but `1,234` could be either."""
    marks: set[str] = set()
    for cell in cells:
        if "," in cell or "." in cell:
            fitting = [mark for mark in ".," if (value := to_number(cell, mark)) == value]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks
