"""Any table as a labelled matrix, with its columns of text beside it."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from swarm_nx.errors import Change
from swarm_nx_adapters.formats.grid import Grid, read_table
from swarm_nx_adapters.formats.options import ReadTable
from swarm_nx_adapters.inputs.headings import headed, plain_word
from swarm_nx_adapters.inputs.identifiers import Roles, column_roles
from swarm_nx_adapters.inputs.numerals import BOUND_SIGNS, GAPS, any_number, is_number
from swarm_nx_adapters.inputs.table import Table

# pandas copies a frame's attributes at every step.
MOST_PLACED_GAPS = 100


@dataclass
class MatrixOptions(ReadTable):
    as_text: Collection[str] = ()
    """Columns that hold names, however much these look like numbers."""
    with_bounds: str | None = None
    """A column in which cells such as ``<6`` are kept as they were typed."""


@dataclass
class MatrixFile:
    """A table as it was read, before a command decides what to do with text and gaps."""

    name: str
    frame: pd.DataFrame
    """The columns of numbers, with NaN for gaps and for stray text."""
    text: pd.DataFrame
    """The columns of text, with the same rows."""
    notes: list[str] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)
    """For each column of numbers that holds text, where its first such cell is and what it says."""
    samples: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The file's own annotations of its columns: one row a sample."""
    annotates_rows: bool = False
    """Whether the format says that its `text` is no part of the matrix."""
    gaps: list[list[str]] = field(default_factory=list)
    """The row, column and line of each column's first gap, for the error that refuses it."""


def parse(grid: Grid, options: MatrixOptions, text_columns: int = 0) -> MatrixFile:
    """`text_columns` is how many leading columns are text, in a format that says so."""

    def is_standard(cells: list[str]) -> bool:
        if cells == grid.remark:  # as numpy writes a header
            return bool(cells) and not any(map(is_number, cells)) and is_number(grid.top[-1])
        return plain_word(cells[0]) == "id" or bool(
            headed(cells, [*map(plain_word, options.as_text)])
        )

    table = read_table(grid, is_standard, GAPS | set(options.missing))
    if text_columns:
        roles = Roles([*range(text_columns, table.width)], 0, [*range(1, text_columns)], [])
    else:
        roles = column_roles(table, options.row_names, options.as_text)
    rows = _row_names(table, roles.naming, options.row_names)

    def label(column: int) -> str | int:
        if table.header:
            return table.heading(column) or f"column {column + 1}"
        return column - (roles.naming == 0)

    lines, origin = table.frame.index, table.origin
    strays = [
        (found, c)
        for c in roles.measured
        if not table.parsed[c] and (found := table[c].first_stray())
    ]
    bounded = {
        c
        for _, c in strays
        if label(c) == options.with_bounds
        and any(x.startswith(BOUND_SIGNS) for x in table[c].texts())
    }
    stray = [
        f"{origin.place(lines[row])}: {cell!r:.60} in row {rows[row]!s:.80}, column "
        f"{label(column)!s:.80} is not a number"
        for (row, cell), column in sorted(strays)
        if column not in bounded
    ]
    values = table.numbers(roles.measured)
    values[np.isin(values, list(map(any_number, options.missing)))] = np.nan
    frame = pd.DataFrame(values, rows, list(map(label, roles.measured)))
    texts = np.array([table[column].texts() for column in roles.others], object)
    text = pd.DataFrame(texts.reshape(-1, len(rows)).T, rows, list(map(label, roles.others)))
    notes = [*origin.notes, *roles.notes]
    for column in bounded:
        numbers = frame.pop(label(column))
        text[label(column)] = np.where(
            numbers.isna(), np.array(table[column].texts(), object), numbers
        )
    # Among named rows, one without a name or a value, such as a row of units, is no row.
    if (blank := np.asarray(rows == "") & np.isnan(values).all(axis=1)).any():
        notes.append(Change(f"Left out rows with no name or value, from line {lines[blank][0]}."))
        frame, text, lines = frame[~blank], text[~blank], lines[~blank]
    gaps = _first_gaps(frame, table, lines)
    return MatrixFile(origin.name, frame, text, notes, stray, gaps=gaps)


def _row_names(table: Table, column: int | None, given: bool | None) -> pd.Index:
    if column is None:
        return pd.RangeIndex(len(table))
    rows = pd.Index(table[column].texts(), name=table.heading(column) or None)
    counted = not table.header and given is None and rows.str.fullmatch(r"0|[1-9]\d{0,17}").all()
    return rows.astype(int) if counted else rows


def _first_gaps(frame: pd.DataFrame, table: Table, lines: pd.Index) -> list[list[str]]:
    unusable = ~np.isfinite(frame.to_numpy())
    columns = np.flatnonzero(unusable.any(axis=0))
    cells = sorted(zip(unusable[:, columns].argmax(axis=0), columns, strict=True))
    return [
        [str(frame.index[row]), str(frame.columns[column]), table.origin.place(lines[row])]
        for row, column in cells[:MOST_PLACED_GAPS]
    ]
