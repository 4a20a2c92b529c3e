"""The one account of a result, which the console, a notebook, a reply and the report all show."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from numbers import Integral, Real
from typing import Any, Self
from unicodedata import east_asian_width

from swarm_nx.errors import Mention, printable, spelt
from swarm_nx_adapters.inputs.edges import is_missing

# What keeps a printed summary on about one screen.
SHOWN_ROWS, SHOWN_NAMES, LONGEST_CELL = 10, 6, 80


@dataclass(frozen=True)
class Table:
    """A table of a summary. The report holds all of it, and shorter renderings its top."""

    title: str
    columns: Mapping[str, Sequence[Any]]
    brief: Sequence[str] | None = None
    """The columns that shorter renderings show, where they have no room for all."""
    shown: int = SHOWN_ROWS
    """How many rows they show. With 0, only the report has the table."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """How they write a column's numbers, where three digits will not do."""
    lists: Mapping[str, Callable[[int], Sequence[Any]]] = field(default_factory=dict)
    """Names that belong to a row, such as its members. They show the start of the first list."""
    about: Callable[[int], str] | None = None
    """A remark on a row."""
    colours: Sequence[int] | None = None
    """For each row, the number of the group whose colour it has in pictures."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def top(self) -> list[tuple[str, bool, list[str]]]:
        """Each brief column that holds anything: its heading, whether it is text, and its cells."""
        rows, top = range(min(len(self), self.shown)), []
        for name in self.columns if self.brief is None else self.brief:
            values = [self.columns[name][row] for row in rows] if name in self.columns else []
            cells = [as_text(value, self.formats.get(name, ".3g")) for value in values]
            if any(cells):
                is_text = any(isinstance(value, str | list) for value in values)
                top.append((name.replace("_", " "), is_text, cells))
        for name, names_of in list(self.lists.items())[:1]:
            top.append((name, True, [first_names(names_of(row)) for row in rows]))
        return top

    def lines(self) -> Iterator[str]:
        columns = [_aligned([name, *cells], is_text) for name, is_text, cells in self.top()]
        header, *rows = (f"  {'  '.join(row)}".rstrip() for row in zip(*columns, strict=True))
        yield from (f"{self.title}:", header)
        for number, row in enumerate(rows):
            yield row
            if self.about and (remark := self.about(number)):
                yield f"{'':>{len(columns[0][0]) + 4}}{remark}"
        if len(self) > self.shown:
            yield f"  and {len(self) - self.shown:,} more"

    def html(self) -> str:
        columns = [[name, *cells] for name, _, cells in self.top()]
        if self.about:
            columns.append(["about", *map(self.about, range(len(columns[0]) - 1))])
        rows = (
            "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in row)
            for number, row in enumerate(zip(*columns, strict=True))
            for tag in ["td" if number else "th"]
        )
        part = f" (the first {self.shown} of {len(self):,} rows)" if len(self) > self.shown else ""
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<p><b>{escape(self.title)}</b>{part}</p><table>{body}</table>"


@dataclass(frozen=True, repr=False)
class Summary:
    """What a result says of itself. Print it, or let a notebook show it.

    Attributes
    ----------
    verdicts : list of str
        What to know before trusting the result. They are shown first.
    findings : list of str
        What was found, in one sentence, and then how far to trust it and further figures.
    notes : list of str
        How the input was read, and whatever was dropped, merged or changed.
    tables : list of Table
        Each has a ``title`` and ``columns``, which ``pandas.DataFrame`` takes.
    closing : list of str
        The seed, the effort and the time that the search took.
    """

    verdicts: Sequence[str]
    findings: Sequence[str]
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    closing: Sequence[str] = ()
    groups: Any = None
    """The `Profiles` behind the table of groups, for a reply that lists more of them."""

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        """With the options that it names as one interface spells them."""
        parts = "verdicts", "findings", "notes", "closing"
        texts: Any = {part: [spelt(text, spell) for text in vars(self)[part]] for part in parts}
        return replace(self, **texts)

    def brief_tables(self) -> list[Table]:
        return [table for table in self.tables if len(table) and table.shown]

    def lines(self) -> list[str]:
        lines = [*self.verdicts, *self.findings, *self.notes]
        for table in self.brief_tables():
            lines += ["", *table.lines()]
        return [*lines, "", *self.closing] if self.closing else lines

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.lines()))

    def _repr_html_(self) -> str:
        warning = "border-left: 4px solid #c8502d; padding-left: .6em"
        finding, *others = map(escape, [*self.findings, *self.notes])
        parts = [f'<p style="{warning}">{escape(verdict)}</p>' for verdict in self.verdicts]
        parts.append(f"<p>{'<br>'.join([f'<b>{finding}</b>', *others])}</p>")
        parts += [table.html() for table in self.brief_tables()]
        parts += [f"<small>{escape(line)}</small>" for line in self.closing]
        # The classes keep a notebook from typesetting what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def counted(count: int, thing: str, plural: str = "") -> str:
    """Such as "1 module" or "1,200 modules"."""
    return f"{count:,} {thing if count == 1 else plural or f'{thing}s'}"


def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.6g}"


def first_names(names: Iterable[Any], most: int = SHOWN_NAMES) -> str:
    """The names in a row, with dots where there are more."""
    first = [as_text(str(name)) for name, _ in zip(names, range(most + 1), strict=False)]
    shown = list(map(quoted, first[:most]))
    return ", ".join([*shown, "..."] if len(first) > most else shown)


def quoted(name: str) -> str:
    """So that it can be told from its neighbours in a list."""
    return f'"{name}"' if "," in name else name


def as_text(value: Any, style: str = ".3g") -> str:
    if isinstance(value, list):
        return first_names(value)
    if isinstance(value, bool):
        return "yes" if value else ""
    if is_missing(value):
        return ""
    if isinstance(value, Real) and not isinstance(value, Integral):
        return format(value, style)
    text = str(value)
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}..."


def _aligned(cells: list[str], to_the_left: bool) -> list[str]:
    widths = [sum(1 + (east_asian_width(char) in "WF") for char in cell) for cell in cells]
    padded = ((cell, " " * (max(widths) - own)) for cell, own in zip(cells, widths, strict=True))
    return [cell + gap if to_the_left else gap + cell for cell, gap in padded]
