"""Delimited text as a DataFrame, which pandas reads once the dialect is known."""

import io
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx_adapters.formats.rows import Row, cell_at
from swarm_nx_adapters.inputs.numerals import is_number

# The first columns hold the names, if any does, so their whole numbers are kept as typed.
NAME_COLUMNS = 3
# Longer names are not worth keeping as bytes of one width.
MAX_PACKED_BYTES = 32
# Past this many columns, pandas works out their types, and takes one list of gaps for all.
WIDE = 200
# Before version 3, pandas turns bytes of one width into Python objects, which gains nothing.
_CAN_PACK = pd.read_csv(io.BytesIO(b"a\nb"), dtype="S8").dtypes.iloc[0].kind == "S"
# Before version 3.1, its quick parser is out in the last digit of long numbers.
_IS_EXACT = pd.read_csv(io.BytesIO(b"a\n0.30000000000000004")).iloc[0, 0] != 0.3
_LONG_NUMBER = re.compile(r"[\d.,]{16}|\d[eE][-+]?\d")


@dataclass(frozen=True)
class Dialect:
    """How a text is laid out. It is worked out once, from the first rows."""

    sep: str
    decimal: str | None
    """None where the first rows do not show it."""
    skip_rows: int
    """The lines above the table."""
    header: bool
    quoted: bool = True
    """Whether quotes enclose cells. Many programs write tabs without that rule."""


def read_frame(
    body: str, dialect: Dialect, width: int, sample: list[Row], gaps: Collection[str]
) -> pd.DataFrame:
    """A row for each of the text's rows, empty ones too. Names stay as typed."""
    rows = [[cell.strip() for cell in row.cells[:WIDE]] for row in sample]
    texts: dict[int, Any] = {}
    for column in range(min(width, WIDE)):
        cells = [cell_at(row, column) for row in rows]
        filled = [cell for cell in cells if cell not in gaps]
        is_whole = column < NAME_COLUMNS and all(map(str.isdecimal, filled))
        if is_whole or not all(map(is_number, filled)):
            texts[column] = _packed_type(cells) if width <= WIDE else object
    codes = list(gaps)
    more: dict[str, Any] = {"na_values": codes, "converters": dict.fromkeys(texts, str)}
    if width <= WIDE:
        more = {"na_values": {c: codes for c in range(width) if c not in texts}, "dtype": texts}
    if not _IS_EXACT and any(_LONG_NUMBER.search(cell) for row in rows for cell in row):
        more["float_precision"] = "round_trip"
    frame = _parse(body, dialect, width, **more)
    for column, kind in texts.items():
        # pandas cuts longer text without a word, which leaves no padding.
        packed = frame[column].to_numpy()
        if kind is not object and np.strings.str_len(packed).max(initial=0) == packed.itemsize:
            frame[column] = read_as_typed(body, dialect, width, [column])[column]
    # A copy joins the columns into one block, which makes every later step far quicker.
    return frame.copy() if width > WIDE else frame


def read_as_typed(body: str, dialect: Dialect, width: int, columns: list[int]) -> pd.DataFrame:
    with suppress(pd.errors.ParserError):  # pandas cannot pick a column that no row reaches
        return _parse(body, dialect, width, usecols=columns, dtype=object)
    return _parse(body, dialect, width, dtype=object)[columns]


def _packed_type(cells: list[str]) -> Any:
    """Making and hashing a Python string for each cell would be most of a large file's time."""
    # Whole words, with room for a name somewhat longer than the first ones.
    size = (max((len(cell.encode()) for cell in cells), default=0) + 9) // 8 * 8
    return f"S{size}" if _CAN_PACK and size <= MAX_PACKED_BYTES else object


def _parse(body: str, dialect: Dialect, width: int, **more: Any) -> pd.DataFrame:
    return pd.read_csv(
        io.BytesIO(body.encode()),
        sep=r"\s+" if dialect.sep == " " else dialect.sep,
        decimal=dialect.decimal or ".",
        quoting=0 if dialect.quoted else 3,
        header=None,
        names=range(width),
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        **more,
    )


def is_blank(cells: pd.Series) -> np.ndarray:
    """For each cell, whether it may be empty. Among numbers, a gap of any spelling is."""
    values = cells.to_numpy()
    if values.dtype.kind == "S":  # By the first byte, which is far quicker.
        return values.astype("S1").view(np.uint8) <= ord(" ")
    if values.dtype.kind == "O":
        return pd.isna(values) | cells.isin(["", "\t"]).to_numpy()
    return pd.isna(values)
