"""The one reader of delimited text: for edges, matrices, groups, annotations and references."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from swarm_nx_adapters.formats.source import Source

# In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = "\t", ";", ",", "|", " "
SAMPLE_ROWS, MAX_TITLES = 200, 10
PIECE_BYTES = 2**24
_FILLER = b' \t\n,;|"'
_NUMBER = re.compile(r"[-+\u2212]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without the empty ones at the end."""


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
        self, skip: int = 0, numeric: Collection[int] = (), gaps: Collection[str] = ()
    ) -> pd.DataFrame:
        """All rows after the first `skip`, indexed by line number, with columns 0, 1, ...

        The `numeric` columns are floats, NaN where empty or one of `gaps`; any other text in them
        is an error. Other columns hold text as typed, for `encode_names` or `clean_name`.
        """
        if skip >= len(self.head):
            raise self.source.error("it has a header but no rows.")
        first = self.head[skip].line
        try:
            frame = self._parse(first, numeric, gaps)
        except ValueError as error:
            if isinstance(error, pd.errors.ParserError):
                raise self._misshapen(error) from None
            frame = self._parse_slowly(first, numeric, gaps)
        empty = np.arange(len(frame))
        for column in frame:
            cells = frame[column].to_numpy()[empty]
            empty = empty[np.isnan(cells) if column in numeric else cells == ""]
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
        text = cells.astype(str).str.strip().str.replace("\u2212", "-")
        text = text.mask(text.isin(list(gaps)), "")
        commas = text[text.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?")]
        if len(commas) and not text.str.contains(r"\d\.\d").any():
            if self.separator != ";" and commas.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all():
                raise self.source.error(
                    f"the comma in {commas.iloc[0]!r} could mark decimals or thousands. Save the "
                    "numbers with a decimal point and no other marks.",
                    commas.index[0],
                )
            text = text.str.replace(",", ".")
        return pd.to_numeric(text, errors="coerce").astype(float)

    def _parse(self, first: int, numeric: Collection[int], gaps: Collection[str]) -> pd.DataFrame:
        stream = io.BytesIO(self.source.data)
        for _ in range(first - 1):
            stream.readline()
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=range(self.width),
            dtype=dict.fromkeys(range(self.width), "object") | dict.fromkeys(numeric, "float64"),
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
    comments = _blank_comments(source)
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
    separator = separator or _find_separator(list(lines.values()))
    split = {number: split_line(line, separator) for number, line in lines.items()}
    rows = [Row(number, _trimmed(cells)) for number, cells in split.items() if _trimmed(cells)]
    if not rows:
        raise source.error("it holds only empty rows.")
    if titles := 0 if ragged else _count_titles(rows):
        source.notes.append(f"Skipped the title above line {rows[titles].line} of {source.name}.")
    head = rows[titles:]
    remark = _trimmed(split_line(comments.get(head[0].line - 1, ""), separator))
    return Table(source, separator, head, remark, max(len(split[row.line]) for row in head))


def split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line.rstrip("\n")
    if '"' not in line:
        return (
            [cell for cell in line.split(" ") if cell]
            if separator == " "
            else line.split(separator)
        )
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell beyond the csv module's length limit
        return line.split(separator)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def plain_word(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def clean_name(name: str) -> str:
    """Names that look the same are the same; otherwise they stay as typed."""
    return name.strip() if name.isascii() else unicodedata.normalize("NFC", name.strip())


def encode_names(cells: Any) -> tuple[np.ndarray, list[str]]:
    """A code for each cell, and the names they stand for, sorted so that row order is no matter.

    Whole numbers sort by value, as they would as networkx nodes.
    """
    codes, typed = pd.factorize(np.asarray(cells, object))
    cleaned = [clean_name(name) for name in typed]
    names = sorted(set(cleaned))
    if all(map(str.isdecimal, names)):
        names.sort(key=len)
    place = dict(zip(names, range(len(names)), strict=True))
    return np.array([place[name] for name in cleaned], np.uint32)[codes], names


def _trimmed(cells: Iterable[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def _blank_comments(source: Source) -> dict[int, str]:
    """Empty the comment lines, so that line numbers hold; return the leading ones by number."""
    # Where names such as hashtags start with a mark, only a mark and a space make a comment.
    named = re.search(rb'(?m)^(?:[^#%\s]|[#%]\w)\S*[\t;,| ]"?[#%]\w', source.data[:100_000])
    marks = rb"[#%](?!\w)" if named else rb"[#%]"
    leading = {}
    for number, line in enumerate(io.BytesIO(source.data), 1):
        if re.match(rb"[ \t]*" + marks, line):
            leading[number] = line.decode().lstrip("#% \t")
        elif line.strip() and number > len(leading) + MAX_TITLES:
            break
    if b"#" in source.data or b"%" in source.data:
        source.data = re.sub(rb"(?m)^[ \t]*" + marks + rb".*", b"", source.data)
    return leading


def _find_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells, two or more."""

    def agreement(separator: str) -> int:
        widths = Counter(len(split_line(line, separator)) for line in lines)
        usual = max((lines for width, lines in widths.items() if width > 1), default=0)
        if separator == "," and all(map(_has_only_decimal_commas, lines[1:] or lines)):
            return 0
        if separator == "\t" and all(map(_is_aligned, lines)):
            return 0
        # Names may hold spaces, so any other separator wins if it fits most lines.
        return usual if separator == " " else 2 * usual

    return max(SEPARATORS, key=agreement) if any(map(agreement, SEPARATORS)) else "\t"


def _is_aligned(line: str) -> bool:
    """Whether runs of spaces part columns too; a name has single ones."""
    return re.search(r"\S  +\S", line) is not None


def _has_only_decimal_commas(line: str) -> bool:
    words = line.split()
    return len(words) > 2 and all(is_number(word) for word in words if "," in word)


def _count_titles(rows: list[Row]) -> int:
    """How many rows stand above the table: lone cells, or lines set off by an empty one."""
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    titles = 0
    for count, (row, below) in enumerate(pairwise(rows[: MAX_TITLES + 1]), 1):
        if len(row.cells) == usual:
            break
        lone = len(row.cells) == 1
        if below.line > row.line + 1 or (lone and titles == count - 1):
            titles = count
    return titles
