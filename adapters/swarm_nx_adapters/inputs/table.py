"""A table from a file, a workbook or the caller: its columns as names and as numbers."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Question, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs import numerals
from swarm_nx_adapters.inputs.edges import as_text
from swarm_nx_adapters.inputs.headings import MEANS, SUMS, plain_word
from swarm_nx_adapters.inputs.names import clean_names, factorize_packed
from swarm_nx_adapters.inputs.origin import SHOWN_COLUMNS, SHOWN_ROWS, Origin

MOST_CLOSING_ROWS = 3


class NoSuchColumn(Question):
    """A column was asked for that the table lacks."""


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    """Indexed by the places that messages give. Its columns are taken by position."""
    header: list[str]
    """A heading for each column, or none at all."""
    origin: Origin
    decimal: str | None = None
    """None leaves the mark to each column."""
    gaps: Collection[str] = numerals.GAPS
    retyped: Callable[[list[Any]], pd.DataFrame] | None = None
    """Gives columns that were parsed as numbers as the file spells them: `007`, or `1.10`."""
    verbatim: bool = False
    """Whether the file marks where each text starts and ends, so that no space is padding."""
    _columns: dict[int, "Column"] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, place: int) -> "Column":
        if place not in self._columns:
            self._columns[place] = Column(self, place)
        return self._columns[place]

    @property
    def width(self) -> int:
        return self.frame.shape[1]

    def heading(self, place: int) -> str:
        return self.header[place] if self.header else ""

    @property
    def titles(self) -> list[str]:
        """What an option calls each column: its heading, or else its number from 1."""
        return [self.heading(place) or str(place + 1) for place in range(self.width)]

    def named(self, place: int) -> str:
        """What a note calls it."""
        return f"`{self.heading(place):.40}`" if self.heading(place) else f"column {place + 1}"

    def row(self, place: int) -> list[str]:
        """Its first cells as text."""
        return [as_text(cell).strip() for cell in self.frame.iloc[place, : SHOWN_COLUMNS + 1]]

    def only(self, places: list[int]) -> "Table":
        header = [self.header[place] for place in places] if self.header else []
        return replace(self, frame=self.frame.iloc[:, places], header=header)

    def find(self, wanted: Hashable, keyword: str) -> int:
        return find_column(wanted, self.header, self.width, keyword, self.origin)

    def question(self, problem: str, keyword: str, choices: Iterable[Any]) -> Question:
        rows = [self.row(place) for place in range(min(len(self), SHOWN_ROWS))]
        return self.origin.question(
            problem, keyword, choices, [*filter(None, [self.header]), *rows]
        )

    def refuse_repeated_header(self, places: Sequence[int]) -> None:
        """As where files were joined. A heading that is a name in another column may be meant."""
        first = self.heading(places[0])
        if first and first in self[places[0]].names and first not in self[places[-1]].names:
            again = np.all([self[c].by_row(self[c].names) == self.heading(c) for c in places], 0)
            if again.any():
                line = self.frame.index[again.argmax()]
                raise self.origin.error("the header comes again. Remove it.", line)

    @cached_property
    def parsed(self) -> np.ndarray:
        """Which columns are numbers by their type. A wide table has no time to ask each."""
        return np.array([dtype.kind in "biuf" for dtype in self.frame.dtypes], bool)

    def numeric_columns(self) -> list[int]:
        return [c for c, parsed in enumerate(self.parsed) if parsed or self[c].is_numeric]

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Side by side, with NaN for gaps and for text."""
        places, values = np.array(columns, int), np.empty((len(self), len(columns)))
        parsed = self.parsed[places]
        values[:, parsed] = self.frame.iloc[:, places[parsed]].to_numpy(float, na_value=np.nan)
        for at in np.flatnonzero(~parsed).tolist():
            values[:, at] = self[columns[at]].numbers
        return values


def table_of(frame: pd.DataFrame, origin: Origin) -> Table:
    """Only names that are text make a header: pandas numbers the columns that have none."""
    header = list(map(str, frame)) if any(isinstance(name, str) for name in frame) else []
    return Table(frame, header, origin, verbatim=True)


class Column:
    """Work is done once for each distinct cell, since most cells of a long table repeat."""

    def __init__(self, table: Table, place: int) -> None:
        self.table, self.place, self.cells = table, place, table.frame.iloc[:, place]

    @cached_property
    def distinct(self) -> tuple[np.ndarray, list[Any]]:
        """A code for each row, and the values that the codes stand for."""
        cells, table = self.cells, self.table
        if table.retyped and (
            table.parsed[self.place] or (cells.dtype.kind != "S" and cells.hasnans)
        ):
            cells = table.retyped([cells.name]).iloc[:, 0].loc[cells.index]
        if cells.dtype.kind == "S":
            return factorize_packed(cells.to_numpy())
        try:
            codes, values = pd.factorize(cells, use_na_sentinel=False)
        except TypeError:  # lists, as Parquet may hold
            codes, values = pd.factorize(cells.map(str))
        return codes, values.tolist()

    @cached_property
    def typed(self) -> list[str]:
        """The distinct cells as text."""
        return [x if type(x) is str else as_text(x) for x in self.distinct[1]]

    @cached_property
    def names(self) -> list[str]:
        """The same, cleaned."""
        return clean_names(self.typed)

    def by_row(self, for_distinct: Sequence[Any], dtype: type = object) -> np.ndarray:
        return np.fromiter(for_distinct, dtype, len(for_distinct))[self.distinct[0]]

    def texts(self) -> list[str]:
        return self.by_row(self.names).tolist()

    @cached_property
    def _marks(self) -> set[str]:
        cells = (cell.strip() for cell in self.distinct[1] if type(cell) is str)
        return {self.table.decimal} if self.table.decimal else numerals.decimal_marks(cells)

    @cached_property
    def numbers(self) -> Floats:
        """NaN for gaps and for text."""
        if self.table.parsed[self.place]:
            return self.cells.to_numpy(float, na_value=np.nan)
        mark, gaps = "," if self._marks == {","} else ".", self.table.gaps
        values = [
            np.nan if name in gaps
            else value if type(value) is not str and isinstance(value, Real)
            else numerals.to_number(name, mark)
            for name, value in zip(self.names, self.distinct[1], strict=True)
        ]  # fmt: skip
        return self.by_row(values, float)

    @cached_property
    def is_text(self) -> np.ndarray:
        """For each row, whether it holds neither a number nor a gap."""
        if self.table.parsed[self.place]:
            return np.zeros(len(self.cells), bool)
        filled = [name not in self.table.gaps for name in self.names]
        return self.by_row(filled, bool) & np.isnan(self.numbers)

    @property
    def is_numeric(self) -> bool:
        """Whether most of its filled cells are numbers. The rest are then strays."""
        return bool(self.is_text.sum() < max((~np.isnan(self.numbers)).sum(), 1))

    @property
    def is_empty(self) -> bool:
        return (
            bool(np.isnan(self.numbers).all())
            if self.table.parsed[self.place]
            else not any(self.names)
        )

    @property
    def fractions(self) -> np.ndarray:
        """For each row, whether it holds a number that is not whole."""
        if not self.table.parsed[self.place] and not re.search("[.,-]", "".join(self.names)):
            return np.zeros(len(self.cells), bool)
        return self.numbers > np.floor(self.numbers)

    @property
    def is_whole(self) -> bool:
        """Whether it holds numbers, and only whole ones."""
        return self.is_numeric and not np.isnan(self.numbers).all() and not self.fractions.any()

    def first_stray(self) -> tuple[int, str] | None:
        """Before its numbers are used: ask if they are in doubt, and give any text among them."""
        if self.table.parsed[self.place]:
            return None
        table = self.table
        grouped = next(filter(numerals.GROUPED_BY_COMMA.fullmatch, self.names), None)
        if grouped and not self._marks:
            raise table.question(
                f"the comma in {grouped!r} could mark decimals or thousands. Give "
                f"{option('decimal', ',')} or {option('decimal', '.')}.",
                "decimal",
                ",.",
            )
        if booked := next(filter(numerals.BOOKED.fullmatch, self.names), None):
            table.origin.change(
                f"Read numbers in {table.origin.name} such as {booked} as negative."
            )
        row = int(self.is_text.argmax())
        return (row, self.names[self.distinct[0][row]]) if self.is_text[row] else None

    def refuse_text(self, remedy: str) -> None:
        if stray := self.first_stray():
            problem = f"{stray[1]!r:.60} in column {self.place + 1} is not a number. {remedy}"
            raise self.table.origin.error(problem, self.cells.index[stray[0]])

    def refuse_empty(self, problem: str) -> None:
        if "" in self.names:
            raise self.table.origin.error(problem, self.cells.index[self.texts().index("")])


def find_column(
    wanted: Hashable, header: Sequence[str], width: int, keyword: str, origin: Origin
) -> int:
    """The column that a user names under `keyword`, in any letter case, or counts from 1."""
    name = str(wanted)
    for normal in (str.strip, plain_word):
        if (headings := list(map(normal, header))).count(normal(name)) == 1:
            return headings.index(normal(name))
    if name.isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    listed = f"one of {', '.join(filter(None, header[:30])):.600}, or " if header else ""
    raise NoSuchColumn(
        f"{origin.name}: no one column is called {name!r:.60}. "
        f"Give {option(keyword)} {listed}a number from 1 to {width}.",
        keyword,
        header or map(str, range(1, width + 1)),
    )


def without_totals(table: Table) -> Table:
    """Drop a spreadsheet's closing rows, if they are called a total or a mean and are one."""
    labels: list[str] = []
    while len(labels) < min(MOST_CLOSING_ROWS, len(table) - 2):
        words = [x for x in table.row(-1 - len(labels)) if x and not numerals.is_number(x)]
        if plain_word("".join(words)) not in SUMS + MEANS:
            break
        labels.insert(0, words[0])
    if not labels:
        return table
    values = table.numbers(range(table.width))
    body, closing = pd.DataFrame(values[: -len(labels)]), values[-len(labels) :]
    expected = [body.sum() if plain_word(label) in SUMS else body.mean() for label in labels]
    fits = np.isclose(closing, expected, rtol=0.01, atol=0.005)
    fits |= (closing == len(body)) & (table.width == 2)  # Beside labels, a total counts the rows.
    shown = f"the closing {', '.join(labels)} of {table.origin.name}"
    if 2 * fits.sum() <= np.isfinite(closing).sum():
        table.origin.note(f"Kept {shown} as data, since it does not sum up the other rows.")
        return table
    table.origin.change(f"Left out {shown}, which sums up the other rows.")
    return replace(table, frame=table.frame.iloc[: len(body)])
