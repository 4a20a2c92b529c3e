"""Delimited text as a DataFrame, which pandas reads once the dialect is known."""

import io
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.rows import Row, cell_at, lines_of, split_line, split_rows, trimmed
from swarm_nx_adapters.inputs.numerals import is_number
from swarm_nx_adapters.inputs.origin import Origin

# The first columns hold the names, if any does, so their whole numbers are kept as typed.
NAME_COLUMNS = 3
# Short rows are filled up to the first rows' width, but not without bound.
MAX_ABSENT_CELLS = 50_000_000
# Longer names are not worth keeping as bytes of one width.
MAX_PACKED_BYTES = 32
# Past this many columns, pandas works out their types, and takes one list of gaps for all.
WIDE = 200
# Before version 3, pandas turns bytes of one width into Python objects, which gains nothing.
_CAN_PACK = pd.read_csv(io.BytesIO(b"a\nb"), dtype="S8").dtypes.iloc[0].kind == "S"
# Before version 3.1, its quick parser is out in the last digit of long numbers.
_IS_EXACT = pd.read_csv(io.BytesIO(b"a\n0.30000000000000004")).iloc[0, 0] != 0.3
_LONG_NUMBER = re.compile(r"[\d.,]{16}|\d[eE][-+]?\d")
_OTHER_ROWS = (
    f"If the table starts further down, give {option('skip_rows')}; if another character parts "
    f"the cells, give {option('sep')}. An adjacency list is not a format that we read."
)


@dataclass(frozen=True)
class Dialect:
    """How a text is laid out. It is worked out once, from the first rows."""

    sep: str
    decimal: str | None
    """None where the first rows do not show it."""
    quoted: bool = True
    """Whether quotes enclose cells. Many programs write tabs without that rule."""


def read_rows(
    body: str,
    first: int,
    dialect: Dialect,
    width: int,
    sample: list[Row],
    gaps: Collection[str],
    origin: Origin,
) -> tuple[pd.DataFrame, Callable[[list[int]], pd.DataFrame]]:
    """The rows by their lines, from the `first`, and a function that gives columns as typed.

    pandas fills up a short row without a word, so wherever one may be, the cells are counted.
    """
    frame = None
    # Of a first row that is too long, pandas would make an index.
    top = split_line(next(lines_of(body)), dialect.sep, dialect.quoted)
    if not (dialect.quoted and '"' in body) and len(top) <= width:
        with suppress(pd.errors.ParserError):
            frame = _typed_frame(body, dialect, width, sample, gaps)
    if frame is not None and not _is_blank(frame[width - 1]).any():
        lines, widest = frame.index + first, width
    else:
        lines, widest = _counted(body, first, dialect, width, origin)
    if frame is None or widest > width:
        frame = _typed_frame(body, dialect, widest, sample, gaps)

    def retyped(columns: list[int]) -> pd.DataFrame:
        return _as_typed(body, dialect, widest, columns).set_axis(lines)

    frame.index = lines
    return frame.iloc[lines > 0, :width] if widest > width or lines.min() < 0 else frame, retyped


def _counted(
    body: str, first: int, dialect: Dialect, width: int, origin: Origin
) -> tuple[pd.Index, int]:
    """Each row's line, negative if it is empty, and the most cells that any row has."""
    lines, short, widest = [], [], width
    for line, cells in split_rows(body, dialect.sep, dialect.quoted, origin, first):
        lines.append(line if any(map(str.strip, cells)) else -line)
        if len(cells) > width:
            widest = max(widest, len(cells))
            if len(trimmed(cells)) > width:
                raise too_long(origin, line, len(trimmed(cells)), width)
        elif len(cells) < width and lines[-1] > 0:
            short.append(line)
            if dialect.sep == " ":
                raise origin.error(
                    f"this row has {len(cells)} cells, and needs {width}. Fill the gap, or put "
                    f"quotes round names that contain spaces. {_OTHER_ROWS}",
                    line,
                )
    if widest * len(lines) > len(body) + MAX_ABSENT_CELLS:
        raise origin.error(f"a row of {widest:,} cells puts it past the size limit.")
    if short:
        origin.change(
            f"{len(short):,} rows have fewer than {width} cells, the first at "
            f"{origin.place(short[0])}. Their last cells count as empty."
        )
    return pd.Index(lines), widest


def too_long(origin: Origin, line: int, cells: int, width: int) -> InputError:
    return origin.error(
        f"this row has {cells} cells, and the table has {width} columns. Remove the extra "
        f"cell, or put quotes round names that hold the separator. {_OTHER_ROWS}",
        line,
    )


def _typed_frame(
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
            frame[column] = _as_typed(body, dialect, width, [column])[column]
    # A copy joins the columns into one block, which makes every later step far quicker.
    return frame.copy() if width > WIDE else frame


def _as_typed(body: str, dialect: Dialect, width: int, columns: list[int]) -> pd.DataFrame:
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


def _is_blank(cells: pd.Series) -> np.ndarray:
    """For each cell, whether it may be empty. Among numbers, a gap of any spelling is."""
    values = cells.to_numpy()
    if values.dtype.kind == "S":  # By the first byte, which is far quicker.
        return values.astype("S1").view(np.uint8) <= ord(" ")
    if values.dtype.kind == "O":
        return pd.isna(values) | cells.isin(["", "\t"]).to_numpy()
    return pd.isna(values)
