"""The one way from a file to a table: text, a sheet or Parquet, as rows and then as a `Table`."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise

import pandas as pd

from swarm_nx.errors import InputError, Question, option
from swarm_nx_adapters.formats import delimited, rows, signatures, workbook
from swarm_nx_adapters.formats.delimited import MAX_ABSENT_CELLS, Dialect
from swarm_nx_adapters.formats.header import SAMPLE_COLUMNS, is_header
from swarm_nx_adapters.formats.options import TABLE_OPTIONS, FileOptions
from swarm_nx_adapters.formats.rows import (
    SAMPLE_ROWS,
    Row,
    cell_at,
    filled_width,
    trimmed,
    usual_width,
)
from swarm_nx_adapters.formats.sdf import read_sdf
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edges import as_text
from swarm_nx_adapters.inputs.headings import headed
from swarm_nx_adapters.inputs.names import clean_name
from swarm_nx_adapters.inputs.numerals import GAPS, GROUPED_BY_COMMA, decimal_marks, is_number
from swarm_nx_adapters.inputs.table import Table, without_totals

MAX_TITLES = 10
MAX_COLUMNS = 1_000_000
# Whether a row holds the headings that its reader knows.
Standard = Callable[[list[str]], object]


@dataclass(frozen=True)
class Grid:
    """A file's rows, before it is known what they mean. Opening one notes nothing of them."""

    source: Source
    options: FileOptions
    head: list[Row]
    """The first rows that are no comments or titles, and not empty. Their cells are as typed."""
    titles: list[Row]
    text: str = ""
    """With empty lines in place of its comments."""
    sep: str = ""
    quoted: bool = True
    comments: dict[int, str] = field(default_factory=dict)
    cells: pd.DataFrame | None = None
    """In place of a text: a sheet or a Parquet table, by row number. Parquet's header is row 0."""
    verbatim: bool = False

    @cached_property
    def top(self) -> list[str]:
        return [clean_name(cell) for cell in trimmed(self.head[0].cells)]

    @property
    def remark(self) -> list[str]:
        """The cells of a comment just above the first row: some formats keep their header there."""
        above = self.comments.get(self.head[0].line - 1, "").lstrip("#% \t")
        return trimmed(rows.split_line(above, self.sep)) if above else []

    def sample(self, skip: int = 0) -> list[list[str]]:
        """The first rows' cells, stripped and without the empty ones at the end."""
        return self._trimmed[skip:]

    @cached_property
    def _trimmed(self) -> list[list[str]]:
        return [trimmed(row.cells) for row in self.head]

    def rows(self, skip: int = 0, width: int = 0) -> Iterator[Row]:
        """The rows after the first `skip`, for formats whose rows differ in length or are long.

        A row must have `width` cells, of which the last may be empty. Cells are not stripped.
        """
        self._note_skipped()
        for row in islice(self.filled_rows(), skip, None):
            if len(row.cells) < width:
                problem = f"this row has {len(row.cells)} cells, and needs {width}."
                raise self.source.error(f"{problem} Fix or remove it.", row.line)
            yield row

    def starting_at(self, standard: Standard) -> "Grid":
        """Whatever stands above the standard headings is a title."""
        found = next((i for i, row in enumerate(self.sample()[:MAX_TITLES]) if standard(row)), 0)
        if self.options.header is False or self.options.skip_rows is not None:
            return self
        return replace(self, head=self.head[found:], titles=self.titles + self.head[:found])

    def has_header(self, standard: Standard, known: Collection[str] = ()) -> bool | None:
        """None where it could be either. `known` names are data, wherever they stand."""
        if self.options.header is not None:
            return self.options.header
        if self.head[0].line == 0 or standard(self.top):
            return True
        if standard(self.remark) and len(self.remark) == len(self.top):
            return False
        top, body = self.top, self.sample(1)
        if self._lacks_corner():
            # It may be a row that has lost a cell, or a title of several words above the header.
            numbered = any(map(is_number, top)) and body[0][0] != top[0]
            if numbered or is_header(body[0], body[1:], lambda _: False):
                return None
            top = ["", *top]
        if self.sep == " " and top[:2] == ["0", "1"] and len(top) < 4:
            return False  # pandas writes no spaces unless it is told to
        return is_header(top, body, lambda cell: cell in known or self._recurs(cell))

    def settled_header(self, standard: Standard) -> bool:
        if (header := self.has_header(standard)) is None:
            raise self.source.question(
                f"line {self.head[0].line} may be a header or data. Give {option('header', True)} "
                f"or {option('header', False)}; for a title, give {option('skip_rows')}.",
                "header",
                [True, False],
                self.sample(),
            )
        return header

    def doubt_of_header(self, keyword: str) -> Question:
        """For a command's second file, since `header` is for its first."""
        choices = [self.top[-1], str(len(self.top))]
        return self.source.question(
            f"its first row may be a header or data. Give {option(keyword, choices[0])} if it is a "
            f"header, or {option(keyword, choices[1])} if not.",
            keyword,
            choices,
            self.sample(),
        )

    def format_header(self, words: Collection[str]) -> tuple[list[str], int]:
        """The header of a format that has one of these `words` in it, and the rows that it takes.

        Without one in the first row, it is the comment above.
        """
        if headed(self.top, words) if self.options.header is None else self.options.header:
            return self.top, 1
        return self.remark, 0

    def headings(self, header: bool, standard: Standard) -> list[str]:
        """From the first row if it is a `header`, else from a comment that fits, else none."""
        if not header:
            fits = self.options.header is None and len(self.remark) == len(self.top)
            return self.remark if fits and standard(self.remark) else []
        top = list(self.top)
        top[0] = re.sub(r"^#(?=\w)", "", top[0])
        if self._lacks_corner():
            return ["", *top]
        filled = usual_width(self.sample(1) or [top])
        return top + [""] * (min(len(self.head[0].cells), filled) - len(top))

    def table(self, header: bool, headings: list[str], gaps: Collection[str] = GAPS) -> Table:
        """Without its empty rows and columns."""
        [table] = self.pieces(header, headings, gaps, len(self.text))
        first = self.head[header].cells
        unheaded = (c for c in range(table.width) if not table.heading(c))
        unused = [c for c in unheaded if not cell_at(first, c).strip() and table[c].is_empty]
        kept = sorted(set(range(table.width)) - set(unused))
        return table.only(kept) if kept and unused else table

    def pieces(
        self, header: bool, headings: list[str], gaps: Collection[str], size: int
    ) -> Iterator[Table]:
        """The table in parts of about `size` characters, for a file too large to hold parsed."""
        if header and len(self.head) == 1:
            raise self.source.error("it has a header but no rows.")
        self._note_skipped()
        width = len(headings) or usual_width(row.cells for row in self.head[header:])
        first = self.head[header].line
        if self.cells is not None:
            frame = self.cells.loc[first:].dropna(how="all").infer_objects()
            for line in frame.iloc[:, width:].dropna(how="all").index[:1]:
                raise delimited.too_long(
                    self.source, line, len(trimmed(map(as_text, frame.loc[line]))), width
                )
            typed = frame.iloc[:SAMPLE_ROWS, :SAMPLE_COLUMNS].to_numpy(object).flat
            decimal = self._decimal([cell.strip() for cell in typed if isinstance(cell, str)])
            yield Table(
                frame.iloc[:, :width], headings, self.source, decimal, gaps, None, self.verbatim
            )
            return
        if width * self.text.count("\n") > len(self.text) + MAX_ABSENT_CELLS:
            raise self.source.error(
                f"most rows are far shorter than the first ones, of {width:,} cells. The limit is "
                f"{MAX_ABSENT_CELLS:,} absent cells. Give all rows the same columns."
            )
        if self.quoted and self.text.count('"') % 2:
            odd = next(i for i, x in enumerate(rows.lines_of(self.text), 1) if x.count('"') % 2)
            self.source.change(f"{self.source.place(odd)} has a quote that closes nothing.")
        decimal = self._decimal([cell for row in self.sample() for cell in row[:SAMPLE_COLUMNS]])
        dialect = Dialect(self.sep, decimal, self.quoted)
        verbatim = header and self.text.startswith('"')
        start = sum(map(len, islice(rows.lines_of(self.text), first - 1)))
        while start < len(self.text):
            end = self.text.find("\n", start + size) + 1 or len(self.text)
            if body := self.text[start:end].rstrip("\n"):
                frame, retyped = delimited.read_rows(
                    body, first, dialect, width, self.head[header:], gaps, self.source
                )
                yield Table(frame, headings, self.source, decimal, gaps, retyped, verbatim)
            first, start = first + self.text.count("\n", start, end), end

    def _decimal(self, cells: list[str]) -> str | None:
        marks = {self.options.decimal} if self.options.decimal else decimal_marks(cells)
        if not marks and self.sep == ";" and any(map(GROUPED_BY_COMMA.fullmatch, cells)):
            return ","
        return min(marks) if len(marks) == 1 else None

    def _lacks_corner(self) -> bool:
        """R writes no heading above the names of the rows."""
        body, width = self.sample(1), len(self.head[0].cells) + 1
        longer = sum(len(cells) == width for cells in body)
        return 2 * longer > len(body) == len({cells[0] for cells in body})

    def _recurs(self, cell: str) -> bool:
        if len(self.head) < 2 or any(cell in map(clean_name, cells) for cells in self.sample(1)):
            return len(self.head) > 1
        if self.cells is not None:
            return bool(self.cells.loc[self.head[1].line :].isin([cell]).any(axis=None))
        start = sum(map(len, islice(rows.lines_of(self.text), self.head[1].line - 1)))
        name, inside = re.escape(cell), rf'[^\n"{re.escape(self.sep)}]'
        whole = re.compile(rf"{name}(?!{inside})(?<!{inside}{name})")
        return whole.search(self.text, start) is not None

    def filled_rows(self) -> Iterator[Row]:
        every = (
            _cell_rows(self.cells)
            if self.cells is not None
            else rows.split_rows(self.text, self.sep, self.quoted, self.source)
        )
        first = self.head[0].line
        return (row for row in every if row.line >= first and any(map(str.strip, row.cells)))

    def _note_skipped(self) -> None:
        source, first = self.source, self.head[0].line
        if self.titles:
            title = " ".join(trimmed(self.titles[0].cells))
            source.change(f"Skipped the title above {source.place(first)}: {title!r:.60}.")
        if among_rows := [line for line in self.comments if line > first]:
            source.change(
                f"Skipped {len(among_rows):,} comments among the rows of {source.name}, from line "
                f"{among_rows[0]}: {self.comments[among_rows[0]]!r:.40}. Quotes make a name of one."
            )


def read_table(grid: Grid, standard: Standard, gaps: Collection[str] = GAPS) -> Table:
    header = grid.settled_header(standard)
    return without_totals(grid.table(header, grid.headings(header, standard), gaps))


def open_grid(
    source: Source,
    options: FileOptions | None = None,
    *,
    text: str | None = None,
    ragged: bool = False,
) -> Grid:
    """`text` is the table's part of a file that holds more, with the other lines left empty.

    Where rows are `ragged`, they may differ in length, and a short one at the top is no title.
    """
    options = options or FileOptions()
    if source.format != signatures.WORKBOOK:
        options.refuse("sheet", why=f"is for a workbook, and {source.name} is none")
    if source.format in (signatures.WORKBOOK, signatures.PARQUET, signatures.SDF):
        grid = _of_cells(source, options)
    else:
        grid = _of_text(source, options, source.text if text is None else text, ragged)
    if not grid.head:
        raise source.error("it holds only comments and empty rows.")
    titles = 0 if ragged or options.skip_rows is not None else _count_titles(grid.head)
    return replace(grid, head=grid.head[titles:], titles=grid.head[:titles])


def _of_cells(source: Source, options: FileOptions) -> Grid:
    is_sdf = source.format == signatures.SDF
    if not is_sdf:
        options.refuse("sep", "encoding", why=f"is for text, and {source.name} is none")
    if is_sdf or source.format == signatures.PARQUET:
        options.refuse(*TABLE_OPTIONS, why=f"is not for {source.name}, which declares its columns")
        cells, verbatim = read_sdf(source) if is_sdf else workbook.read_parquet(source), not is_sdf
        head = [Row(0, list(map(as_text, cells))), *islice(_cell_rows(cells), SAMPLE_ROWS)]
    else:
        values, verbatim = workbook.read_sheet(source, options.sheet)
        width = max(map(len, values), default=0)
        values = [row + (None,) * (width - len(row)) for row in values]
        cells = pd.DataFrame(values, range(1, len(values) + 1), dtype=object)
        cells = cells.iloc[options.skip_rows or 0 :]
        head = list(islice((row for row in _cell_rows(cells) if trimmed(row.cells)), SAMPLE_ROWS))
    return Grid(source, options, head, [], cells=cells, verbatim=verbatim)


def _cell_rows(cells: pd.DataFrame) -> Iterator[Row]:
    return (Row(line, list(map(as_text, row))) for line, *row in cells.itertuples(name=None))


def _of_text(source: Source, options: FileOptions, text: str, ragged: bool) -> Grid:
    if options.skip_rows:
        above = list(islice(rows.lines_of(text), options.skip_rows))
        text = "\n" * len(above) + text[sum(map(len, above)) :]
    if not (lines := rows.first_lines(text)):
        return Grid(source, options, [], [])
    if not ragged and any(max(map(line.count, "\t;,")) >= MAX_COLUMNS for line in lines):
        raise source.error(f"it is past the limit of {MAX_COLUMNS:,} columns. Transpose it.")
    given = None if options.sep is None else rows.separator_named(options.sep)
    sep = given or rows.find_separator(text, lines, ragged)
    text, comments = rows.without_comments(text, sep, lines)
    quoted = sep != "\t" or _quotes_close(text, source)
    filled = (x for x in rows.split_rows(text, sep, quoted, source) if any(map(str.strip, x.cells)))
    return Grid(source, options, list(islice(filled, SAMPLE_ROWS)), [], text, sep, quoted, comments)


def _quotes_close(text: str, source: Source) -> bool:
    """Between tabs, many programs do not quote, so quotes that close nothing are text."""
    try:
        if text.startswith('"') or '\t"' in text or '\n"' in text:
            for _ in rows.split_rows(text, "\t", True, source):
                pass
    except InputError as error:
        source.change(
            f"{str(error).partition(': ')[0]} has a quote that closes nothing, so all stay text."
        )
        return False
    return True


def _count_titles(head: list[Row]) -> int:
    """How many rows stand above the table: lone cells, or other lines above an empty one."""
    widths = [filled_width(row.cells) for row in head]
    usual, titles = max(sorted(set(widths), reverse=True), key=widths.count), 0
    for count, (row, below) in enumerate(pairwise(head[: MAX_TITLES + 1]), 1):
        if widths[count - 1] == usual or row.line == 0:
            break
        if below.line > row.line + 1 or (
            widths[count - 1] == 1 and usual > 1 and titles == count - 1
        ):
            titles = count
    return titles + _heads_headings(
        [trimmed(row.cells[:SAMPLE_COLUMNS]) for row in head[titles : titles + 3]]
    )


def _heads_headings(cells: list[list[str]]) -> bool:
    """Whether a row with gaps names groups of columns, above a full row of text over numbers."""
    if len(cells) < 3 or not any(map(is_number, cells[2])) or any(map(is_number, cells[1])):
        return False
    upper, lower = cells[:2]
    has_gaps = not all(upper[1:]) or len(upper) < len(lower) - 1
    return has_gaps and GAPS.isdisjoint(lower[1:]) and len(lower) == len(cells[2])
