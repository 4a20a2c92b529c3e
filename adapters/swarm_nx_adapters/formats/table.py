"""The one reader of delimited text: for edges, matrices, groups, annotations and references."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from swarm_nx_adapters.formats import layout
from swarm_nx_adapters.formats.layout import Row, split_line, trimmed
from swarm_nx_adapters.formats.names import (
    is_total,
    plain_word,
)
from swarm_nx_adapters.formats.numerals import Habits, habits_of, is_number, read_numbers
from swarm_nx_adapters.formats.source import Source

SAMPLE_ROWS, PIECE_BYTES, MAX_PACKED_BYTES = 200, 2**24, 32
# Short rows are filled up to the first rows' width, but not without bound.
MAX_COLUMNS, MAX_ABSENT_CELLS = 1_000_000, 50_000_000
# Before version 3, pandas turns bytes of one width into Python objects, which gains nothing.
_CAN_PACK = pd.read_csv(io.BytesIO(b"a\nb"), dtype="S8").dtypes.iloc[0].kind == "S"
_FILLER = b' \t\n,;|"'


@dataclass(frozen=True)
class Table:
    """Delimited text whose layout is known. What its columns mean is the caller's business."""

    source: Source
    separator: str
    head: list[Row]
    """The first rows that are not empty, comments or titles. A header, if any, comes first."""
    remark: list[str]
    """The cells of a comment just above the first row: some formats keep their header there."""
    width: int

    def read(
        self,
        skip: int = 0,
        numeric: Collection[int] = (),
        gaps: Collection[str] = (),
        packed: Collection[int] = (),
    ) -> pd.DataFrame:
        """All rows after the first `skip`, indexed by line number, with columns 0, 1, ...

        The `numeric` columns are floats, NaN where empty or one of `gaps`; any other text in them
        is an error. Other columns hold text as typed, for `encode_names` or `clean_name`.
        The `packed` ones hold bytes of one width if their text is short, for `encode_names` alone.
        """
        if skip >= len(self.head):
            raise self.source.error("it has a header but no rows.")
        first, data = self.head[skip].line, self.source.data
        if self.width * data.count(b"\n") > len(data) + MAX_ABSENT_CELLS:
            raise self.source.error(
                f"most rows are far shorter than the first ones, of {self.width:,} cells. The "
                f"limit is {MAX_ABSENT_CELLS:,} absent cells. Give all rows the same columns."
            )
        try:
            frame = self._parse_packed(first, numeric, gaps, packed)
        except ValueError as error:
            if isinstance(error, pd.errors.ParserError):
                raise self._misshapen(error) from None
            frame = self._parse_slowly(first, numeric, gaps)
        empty = np.arange(len(frame))
        for column in frame:
            cells = frame[column].to_numpy()[empty]
            empty = empty[np.isnan(cells) if column in numeric else ~cells.astype(bool)]
        return frame.drop(frame.index[empty]) if len(empty) else frame

    def pieces(self, skip: int = 0, numeric: Collection[int] = ()) -> Iterator[pd.DataFrame]:
        """What `read` gives, a part at a time, for a file of which most rows will be dropped."""
        if skip >= len(self.head):
            raise self.source.error("it has a header but no rows.")
        stream, line = io.BytesIO(self.source.data), self.head[skip].line
        for _ in range(line - 1):
            stream.readline()
        while data := stream.read(PIECE_BYTES) + stream.readline():
            # Under an empty row, or pandas would take a first row that is too long as its model.
            source = replace(self.source, data=b"\n" + data, lines_above=line - 2)
            if data.strip():
                frame = replace(self, source=source, head=[Row(1, [])]).read(0, numeric)
                frame.index += source.lines_above
                yield frame
            line += data.count(b"\n")

    def rows(self, skip: int = 0, width: int = 0) -> Iterator[Row]:
        """The rows after the first `skip`, for formats whose rows differ in length or are long.

        A row must have `width` cells, of which the last may be empty. Cells are not stripped.
        """
        first = self.head[skip].line if skip < len(self.head) else np.inf
        for number, line in enumerate(io.BytesIO(self.source.data), 1):
            if number >= first and line.strip(_FILLER):
                cells = split_line(line.decode(), self.separator)
                if len(cells) < width:
                    raise self.source.error(
                        f"this row has {len(cells)} cells, and needs {width}. Mend or remove it.",
                        number,
                    )
                yield Row(number, cells)

    def column(self, wanted: str, header: Sequence[str] | None, option: str) -> int:
        """The column that a user names, in any letter case, or counts from 1."""
        for normal in (str.strip, plain_word):
            names = [normal(name) for name in header or ()]
            if names.count(normal(wanted)) == 1:
                return names.index(normal(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        choices = f"one of {', '.join(header[:30])}, or " if header else ""
        raise self.source.error(
            f"no column is called {wanted!r}. "
            f"Give {option} {choices}a number from 1 to {self.width}."
        )

    def numbers(self, cells: pd.Series, gaps: Collection[str] = ()) -> pd.Series:
        """A column of text as floats, with NaN for gaps and for whatever is not a number."""
        return read_numbers(cells, gaps, self._habits, self.separator == ";", self.source)

    @cached_property
    def _habits(self) -> Habits:
        return habits_of(cell for row in self.head for cell in row.cells[:SAMPLE_ROWS])

    def _parse_packed(
        self, first: int, numeric: Collection[int], gaps: Collection[str], packed: Collection[int]
    ) -> pd.DataFrame:
        """Making and hashing a Python string for each cell would be most of a large file's time."""
        cells = (row.cells[c] for row in self.head[1:] for c in packed if c < len(row.cells))
        # Whole words, with room for a name somewhat longer than the first ones.
        width = (max((len(cell.encode()) for cell in cells), default=0) + 9) // 8 * 8
        if packed and _CAN_PACK and width <= MAX_PACKED_BYTES:
            frame = self._parse(first, numeric, gaps, dict.fromkeys(packed, f"S{width}"))
            # pandas cuts longer text without a word, which leaves no padding.
            if all(np.strings.str_len(frame[c].to_numpy()).max() < width for c in packed):
                return frame
        return self._parse(first, numeric, gaps)

    def _parse(
        self,
        first: int,
        numeric: Collection[int],
        gaps: Collection[str],
        types: dict[int, str] | None = None,
    ) -> pd.DataFrame:
        types = dict.fromkeys(numeric, "float64") | (types or {})
        stream = io.BytesIO(self.source.data)
        for _ in range(first - 1):
            stream.readline()
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=range(self.width),
            dtype=dict.fromkeys(range(self.width), "object") | types,
            keep_default_na=False,
            na_values={column: ["", *gaps] for column in numeric},
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        frame.index += first
        return frame

    def _parse_slowly(
        self, first: int, numeric: Collection[int], gaps: Collection[str]
    ) -> pd.DataFrame:
        """For numbers that the fast parser refuses: understand them, or point at the cell."""
        try:
            frame = self._parse(first, (), ())
        except ValueError as error:
            raise self._misshapen(error) from None
        for column in numeric:
            values = self.numbers(frame[column], gaps)
            unread = frame[column][values.isna()].str.strip()
            unread = unread[~unread.isin(["", *gaps])]
            if len(unread):
                raise self.source.error(
                    f"{unread.iloc[0]!r:.60} in column {column + 1} is not a number. Mend the cell "
                    "or remove the row.",
                    unread.index[0],
                )
            frame[column] = values
        return frame

    def _misshapen(self, error: Exception) -> Exception:
        for number, line in enumerate(io.BytesIO(self.source.data), 1):
            if number > self.head[0].line:
                cells = split_line(line.decode(), self.separator)
                if len(cells) > self.width:
                    return self.source.error(
                        f"this row has {len(cells)} cells, but the first rows have {self.width}. "
                        "Put quotes round names that contain the separator.",
                        number,
                    )
        return self.source.error(f"it is not a table ({str(error).strip()}). Close any open quote.")


def open_table(source: Source, separator: str | None = None, *, ragged: bool = False) -> Table:
    """Find the separator, and set comments, titles and empty rows aside.

    Where rows are `ragged`, a short one at the top is no title.
    """
    layout.blank_comments(source)
    filled = (
        (number, line.decode())
        for number, line in enumerate(io.BytesIO(source.data), 1)
        if line.strip(_FILLER)
    )
    lines = dict(islice(filled, SAMPLE_ROWS))
    if lines and (declared := re.fullmatch(r'"?sep=([\t;,| ])"?\n', lines[min(lines)])):
        separator = declared[1]
        del lines[min(lines)]
    if not lines:
        raise source.error("it holds only comments and empty rows.")
    if not ragged and any(max(map(x.count, "\t;,")) >= MAX_COLUMNS for x in lines.values()):
        raise source.error(f"it is past the limit of {MAX_COLUMNS:,} columns. Transpose it.")
    separator = separator or layout.find_separator(list(lines.values()))
    split = {number: split_line(line, separator) for number, line in lines.items()}
    rows = [Row(number, kept) for number, cells in split.items() if (kept := trimmed(cells))]
    if not rows:
        raise source.error("it holds only empty rows.")
    head = rows if ragged else _below_titles(rows, separator, source)
    if among_rows := [line for line in source.comments if line > head[0].line]:
        source.note(
            f"Skipped {len(among_rows):,} comments among the rows of {source.name}, from line "
            f"{among_rows[0]}: {source.comments[among_rows[0]]!r:.40}. Quotes make a name of one."
        )
    above = source.comments.get(head[0].line - 1, "").lstrip("#% \t")
    remark = trimmed(split_line(above, separator))
    return Table(source, separator, head, remark, max(len(split[row.line]) for row in head))


def _below_titles(rows: list[Row], separator: str, source: Source) -> list[Row]:
    head = rows[layout.count_titles(rows) :]
    if separator == " " and layout.has_wordy_title(head):
        head = head[1:]
    if len(head) < len(rows):
        title = " ".join(rows[0].cells)
        source.note(f"Skipped the title above line {head[0].line} of {source.name}: {title!r:.60}.")
    return head


def without_total(table: Table) -> Table:
    """Drop a last row of `Total` and numbers, from a table in which names are what counts."""
    source = table.source
    end = len(source.data) - len(tail := source.data[-1000:]) + len(tail.rstrip(_FILLER[:-1]))
    start = source.data.rfind(b"\n", 0, end) + 1
    cells = trimmed(split_line(source.data[start:end].decode(), table.separator))
    words = [cell for cell in cells if cell and not is_number(cell)]
    if not is_total("".join(words)) or len(table.head) < 3:
        return table
    source.data = source.data[:start]
    source.note(f"Left out the last row of {source.name}, {' '.join(words)}.")
    lines = source.data.count(b"\n")
    return replace(table, head=[row for row in table.head if row.line <= lines] or table.head)
