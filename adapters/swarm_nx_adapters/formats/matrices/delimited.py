"""Delimited text as a labelled table: which row is the header, and which columns are numbers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.names import clean_name, is_total, plain_word
from swarm_nx_adapters.formats.numerals import is_number
from swarm_nx_adapters.formats.table import Table

GAPS = frozenset(
    spelling
    for word in ("NA", "N/A", "#N/A", "<NA>", "NaN", "Null", "None", "-", "?", ".")
    for spelling in (word, word.lower(), word.upper())
)
_IDENTIFIER = re.compile(
    r"(unnamed\d+|index|rows?|rownames?|idref|cid|cas|nr"
    r"|(?!s$)(entrez|ensembl)?(gene|probe|probeset|sample|compound|mol|molecule|node|row|patient|subject"
    r"|protein|feature|cell|orf|entrez|)(id|name|symbol|)s?)"
)
_MEANS = "mean", "average", "avg"
_COUNTER = re.compile(r"(unnamed\d+|index)?")


@dataclass(frozen=True)
class MatrixOptions:
    header: bool | None = None
    row_names: bool | None = None
    missing: Collection[str] = ()
    """Codes that stand for a missing value, besides the usual words."""
    encoding: str | None = None
    as_text: Collection[str] = ()
    """Columns that hold names, however much these look like numbers."""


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


def parse(table: Table, options: MatrixOptions, text_columns: int | None = None) -> MatrixFile:
    """`text_columns` is how many leading columns are text, in a format that says so."""
    gaps = GAPS | set(options.missing)
    numeric = [c for c in range(table.width) if _holds_numbers(table, c, gaps)]
    header, skip = _find_header(table, numeric, gaps, options.header)
    named = _has_row_names(table, header, skip, numeric, options.row_names)
    first = int(named) if text_columns is None else min(text_columns, table.width)
    numeric = [c for c in range(first, table.width) if c in numeric or text_columns is not None]
    if text_columns is None:
        numeric = [c for c in numeric if c == 0 or not _is_later_identifier(header, c)]
    numeric = [c for c in numeric if _at(header, c) not in options.as_text]
    names = [*header, *[""] * (table.width - len(header))] if header else []
    cells, unread = _read_cells(table, skip, numeric, gaps)
    unnamed = [c for c in numeric if not (names and names[c]) and cells[c].isna().all()]
    numeric = sorted(set(numeric) - set(unnamed))
    text = [c for c in range(first, table.width) if cells[c].dtype == object]
    text = [*range(1, first), *text]
    rows: pd.Index = pd.RangeIndex(len(cells))
    if first:
        # A counter that pandas wrote in front of the real names gives way to them.
        counted = (
            names and _COUNTER.fullmatch(plain_word(names[0])) and cells[0].str.isdecimal().all()
        )
        source = text.pop(0) if counted and 1 in text and cells[1].is_unique else 0
        rows = pd.Index([clean_name(name) for name in cells[source]], name=_at(names, source))
    elif options.row_names is None and (later := _later_names(cells, names, text)) is not None:
        text.remove(later)
        rows = pd.Index([clean_name(name) for name in cells[later]], name=_at(names, later))
        table.source.note(f"Column {later + 1} names the rows; --no-row-names leaves it out.")
    elif not header and options.row_names is None and len(numeric) > 1 and _counts(cells[0]):
        rows = pd.Index(cells[numeric.pop(0)].astype(int))
        table.source.notes.append("Column 1 counts the rows; --no-row-names makes it a value.")

    def label(column: int) -> str | int:
        return (names[column] or f"column {column + 1}") if names else column - first

    def part(columns: list[int], dtype: type) -> pd.DataFrame:
        return pd.DataFrame(cells[columns].to_numpy(dtype), rows, list(map(label, columns)))

    stray = [
        f"{table.source.place(line)}: {cell!r:.60} in row {rows[cells.index.get_loc(line)]!s:.80}, "
        f"column {label(column)!s:.80} is not a number"
        for line, column, cell in unread
    ]
    frame = part(numeric, float)
    if codes := [float(code) for code in options.missing if re.fullmatch(r"-?\d+(\.\d*)?", code)]:
        frame = frame.mask(frame.isin(codes))
    read = MatrixFile(table.source.name, frame, part(text, object), table.source.notes, stray)
    return _without_totals(read)


def _later_names(cells: pd.DataFrame, header: list[str], text: list[int]) -> int | None:
    """A text column that names the rows: by its heading, or as the only one without repeats."""
    headed = [c for c in text if _IDENTIFIER.fullmatch(plain_word(_at(header, c) or "#"))]
    distinct = [c for c in text if cells[c].is_unique and (cells[c] != "").all()]
    found = [c for c in headed if c in distinct] or headed or distinct * (len(distinct) == 1)
    return found[0] if found else None


def _without_totals(read: MatrixFile) -> MatrixFile:
    """A spreadsheet's closing sums or means would be a cluster of their own."""
    rows = len(read.frame) - _count_summaries(read.frame, read.notes)
    frame = read.frame.iloc[:rows]
    # A column of totals may be what a model should predict, so it stays.
    if frame.shape[1] > 2 and is_total(name := str(frame.columns[-1])):
        read.notes.append(f"The last column, {name}, counts as a measurement like the others.")
    return replace(read, frame=frame, text=read.text.iloc[:rows])


def _count_summaries(frame: pd.DataFrame, notes: list[str]) -> int:
    """How many of the last rows are called a total or a mean, and are one."""
    names = [str(name) for name in frame.index[2:][-3:]]
    count = len(list(takewhile(lambda x: is_total(x) or plain_word(x) in _MEANS, names[::-1])))
    if not count:
        return 0
    body, closing = frame.iloc[:-count], frame.iloc[-count:].to_numpy()
    with np.errstate(all="ignore"):
        fits = [np.isclose(closing, x, rtol=0.01, atol=0.005) for x in (body.sum(), body.mean())]
    shown = ", ".join(names[-count:])
    if 2 * (fits[0] | fits[1]).sum() < np.isfinite(closing).sum():
        notes.append(f"Kept the closing {shown} as data, since it does not sum up the other rows.")
        return 0
    notes.append(f"Left out the closing {shown}, which sums up the other rows.")
    return count


def _at(cells: Sequence[str], column: int) -> str | None:
    return (cells[column] or None) if column < len(cells) else None


def _holds_numbers(table: Table, column: int, gaps: Collection[str]) -> bool:
    cells = [_at(row.cells, column) for row in table.head[1:] or table.head]
    filled = [cell for cell in cells if cell and cell not in gaps]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def _find_header(
    table: Table, numeric: list[int], gaps: Collection[str], given: bool | None
) -> tuple[list[str], int]:
    """The names of the columns, if there are any, and how many rows they take."""
    top = [clean_name(cell) for cell in table.head[0].cells]
    width = max(len(row.cells) for row in table.head)
    # R leaves out the corner above the row names.
    cornerless = len(top) == width - 1 and all(len(r.cells) >= len(top) for r in table.head)
    if given or (given is None and _is_header(table, numeric, gaps)):
        return [""] * cornerless + top, 1
    if given is None and len(table.remark) == width and not any(map(is_number, table.remark)):
        return table.remark, 0
    return [], 0


def _is_header(table: Table, numeric: list[int], gaps: Collection[str]) -> bool:
    top, body = table.head[0].cells, table.head[1:]
    above = [cell for c in numeric if (cell := _at(top, c)) and cell not in gaps]
    numbers = [cell for cell in above if is_number(cell)]
    words = len(above) - len(numbers)
    if not numeric or words > len(numbers) or _IDENTIFIER.fullmatch(plain_word(top[0]) or "#"):
        return True
    if not top[0] and all(row.cells[0] for row in body):
        return 0 not in numeric or all(row.cells[0].isdecimal() for row in body)
    # Times, wavelengths and pandas' own column numbers: whole, rising, and above fractions.
    rising = all(map(str.isdecimal, numbers)) and all(int(a) < int(b) for a, b in pairwise(numbers))
    below = [_at(row.cells, c) or "0" for row in body for c in numeric]
    fractions = [not cell.lstrip("-").isdecimal() for cell in below]
    if rising and len(numbers) > 1 and body:
        counted = numbers == list(map(str, range(len(numbers))))
        unlike = np.mean(fractions) > 0.9 and (counted or len(numbers) > 2)
        # Codes such as genotypes can spell 0, 1, 2 by chance; other whole numbers hardly do.
        uncoded = counted and len(numbers) > 2 and not set(below) <= set(numbers)
        if words or unlike or uncoded:
            table.source.notes.append("Read the first row as a header; --no-header overrides that.")
            return True
    if words:
        raise table.source.error(
            "this row mixes text and numbers, so it could be a header or data. Give --header or "
            "--no-header.",
            table.head[0].line,
        )
    return False


def _has_row_names(
    table: Table, header: list[str], skip: int, numeric: list[int], given: bool | None
) -> bool:
    if given is not None or table.width == 1:
        return bool(given)
    if 0 not in numeric or (header and _COUNTER.fullmatch(plain_word(header[0]))):
        return True
    whole = not any(is_number(row.cells[0]) and "." in row.cells[0] for row in table.head[skip:])
    if whole and header and _IDENTIFIER.fullmatch(plain_word(header[0])):
        table.source.notes.append(f"{header[0]} names the rows; --no-row-names makes it a value.")
        return True
    return any(re.fullmatch(r"0\d+", row.cells[0]) for row in table.head[skip:])


def _is_later_identifier(header: list[str], column: int) -> bool:
    """Numbers under `id`, or under `gene` and the like just after a row counter, are names."""
    word = plain_word(_at(header, column) or "#")
    after_counter = column == 1 and header and _COUNTER.fullmatch(plain_word(header[0]))
    return bool(word and _IDENTIFIER.fullmatch(word) and (after_counter or word.endswith("id")))


def _counts(cells: pd.Series) -> bool:
    values = pd.to_numeric(cells, errors="coerce").to_numpy()
    return len(values) > 4 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _read_cells(
    table: Table, skip: int, numeric: list[int], gaps: Collection[str]
) -> tuple[pd.DataFrame, list[tuple[int, int, str]]]:
    """The cells, and the line, column and text of each column's first that is not a number."""
    unread = []
    try:
        cells = table.read(skip, set(numeric), gaps)
        last = table.source.data.rstrip().count(b"\n") + 1
        # A row of nothing but gaps looks empty as numbers, and must not vanish.
        if len(numeric) < table.width or len(cells) == last - table.head[skip].line + 1:
            return cells, []
    except InputError:
        pass
    cells = table.read(skip)
    columns = dict(cells.items())
    for column in numeric:
        columns[column] = table.numbers(cells[column], gaps)
        typed = cells[column][columns[column].isna()].str.strip()
        if len(typed := typed[~typed.isin(["", *gaps])]):
            unread.append((typed.index[0], column, typed.iloc[0]))
    return pd.DataFrame(columns), sorted(unread)
