"""Names and their labels, from a table or from a graph's node attributes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from swarm_nx.errors import option
from swarm_nx_adapters.formats.graphs import read_edges
from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.options import TABLE_OPTIONS, FileOptions, GraphOptions
from swarm_nx_adapters.formats.rows import SAMPLE_ROWS
from swarm_nx_adapters.formats.signatures import is_json_of_groups, kind_of_format
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.formats.table_writers import unguarded
from swarm_nx_adapters.inputs.edges import as_text
from swarm_nx_adapters.inputs.groups import as_labelled
from swarm_nx_adapters.inputs.headings import (
    GROUPS,
    MEMBERS,
    NAMES,
    OTHER_NAMES,
    as_headings,
    headed,
    is_blank,
)
from swarm_nx_adapters.inputs.identifiers import counts_rows
from swarm_nx_adapters.inputs.names import (
    check_names,
    clean_name,
    name_order,
    note_lookalikes,
    whole_numbers,
)
from swarm_nx_adapters.inputs.numerals import (
    NOT_AVAILABLE,
    SPREADSHEET_ERROR,
    is_measured,
    is_number,
)
from swarm_nx_adapters.inputs.table import Table, find_column, without_totals

_EXPORTED = {"community": "communities", "module": "modules"}
# Several groups in one cell: `0|2`, `0 2` as LFR writes, or a list as Python prints it.
_SEVERAL = re.compile(r"\d+(( ?[|;] ?| )\d+)+|[\[{][-\d, ]*[\]}]")


class Labelled(NamedTuple):
    """Each name beside the cell that holds its labels."""

    names: Sequence[str]
    cells: Sequence[str]
    lines: Sequence[int] | None = None
    numbered: bool = False
    """Whether the labels are the numbers of the groups, and so give their order."""

    def groups(self, source: Source) -> dict[str, set[str]]:
        members: dict[str, list[str]] = defaultdict(list)
        for name, cell in zip(self.names, self.cells, strict=True):
            members[cell].append(name)
        groups: dict[str, set[str]] = defaultdict(set)
        for cell, names in members.items():
            for label in _labels_in(cell):
                groups[label].update(names)
        note_lookalikes(source, labels := list(groups))
        order = name_order(labels) if self.numbered else range(len(labels))
        return {labels[place]: groups[labels[place]] for place in order}


@dataclass(frozen=True)
class Wanted:
    """What the caller knows of the columns."""

    column: str | None = None
    known: Collection[str] = ()
    """The names that the table should speak of."""
    headings: Sequence[str] = GROUPS
    keyword: str = "group_column"
    """The option that gives `column`."""
    label: str | None = None
    """A group that the column must hold."""

    def is_standard(self, cells: list[str]) -> bool:
        """Whether a row has a heading that we know, or the one that was asked for."""
        known = *NAMES, *OTHER_NAMES, *self.headings, *MEMBERS, "label"
        found = headed(cells, [*known, *as_headings(self.column)])
        return len(cells) > 1 and any(cells[column] not in self.known for column in found)


def read_labels(
    path: FilePath, wanted: Wanted, encoding: str | None = None
) -> tuple[dict[str, str], list[str]]:
    """One label for each name that has any, and the notes."""
    source = open_source(path, encoding)
    if (rows := from_declared(source, wanted)) is None:
        rows = from_grid(open_grid(source), wanted)
    labels: dict[str, str] = {}
    for label, names in rows.groups(source).items():
        if twice := names & labels.keys():
            last = len(rows.names) - 1 - rows.names[::-1].index(name := min(twice))
            line = rows.lines[last] if rows.lines else None
            raise source.error(
                f"{name!r} is in both {labels[name]!r} and {label!r}. Keep one.", line
            )
        labels |= dict.fromkeys(sorted(names), label)
    if labels.keys().isdisjoint(wanted.known):
        examples = ", ".join(f"{name!r:.40}" for name in list(wanted.known)[:3])
        raise source.error(f"it labels none of the names, such as {examples}. Spell them alike.")
    return labels, source.notes


def from_declared(
    source: Source, wanted: Wanted, options: FileOptions | None = None
) -> Labelled | None:
    """From JSON or a graph file. None for any other file."""
    is_json = is_json_of_groups(source.data, source.format)
    if not is_json and kind_of_format(source.format) != "network":
        source.expect("groups")
        return None
    (options or FileOptions()).refuse(
        *TABLE_OPTIONS, "sheet", why=f"is for a table, and {source.name} is none"
    )
    return _from_json(source, wanted) if is_json else _from_graph(source, wanted)


def heads_groups(cells: list[str]) -> bool:
    """Whether a header leaves no doubt that the table is one of groups."""
    named, grouped = headed(cells, [*NAMES, *OTHER_NAMES, ""]), headed(cells, [*GROUPS, "label"])
    return bool((named and grouped) or (cells[1:] and headed(cells, MEMBERS)))


def from_grid(grid: Grid, wanted: Wanted) -> Labelled:
    if not wanted.is_standard(grid.top):
        grid = grid.starting_at(lambda row: headed(row, NAMES) and headed(row, wanted.headings))
    header = grid.has_header(wanted.is_standard, set(wanted.known))
    if header is None:
        header = _header_in_doubt(grid, wanted)
    if header and len(grid.head) == 1:
        return Labelled([], [])
    table = grid.table(header, grid.headings(header, wanted.is_standard))
    table = table if table.verbatim else without_totals(table)
    found = _from_table(table, text_columns(table, grid), grid.source, wanted)
    if table.verbatim and all(found.names):
        return found
    check_names(found.names, lambda row: found.lines[row] if found.lines else None, grid.source)
    return found._replace(names=whole_numbers(found.names, grid.source) or found.names)


def _header_in_doubt(grid: Grid, wanted: Wanted) -> bool:
    """A column asked for by its number needs no header. Otherwise the known names may tell."""
    if wanted.column is not None or any({*grid.top} & {*cells} for cells in grid.sample(1)):
        return False
    if wanted.known:
        top = " ".join(grid.top)
        grid.source.change(f"Took the first row of {grid.source.name}, {top!r:.60}, for a header.")
        return True
    raise grid.doubt_of_header(wanted.keyword)


def text_columns(table: Table, grid: Grid) -> list[list[str]]:
    """Each column's cells, with names as they were before a CSV kept them from running."""
    columns = []
    for column in map(table.__getitem__, range(table.width)):
        cells = column.typed if table.verbatim else column.names
        guarded = grid.sep == "," or (grid.sep and grid.source.suffix == ".csv")
        columns.append(column.by_row([*map(unguarded, cells)] if guarded else cells).tolist())
    return columns


def _from_table(table: Table, columns: list[list[str]], source: Source, wanted: Wanted) -> Labelled:
    header, lines = table.header, table.frame.index.tolist()
    if table.width < 2:
        raise source.error("each row needs a name and its label. Add the other column.", lines[0])
    asked = None if wanted.column is None else table.find(wanted.column, wanted.keyword)
    members = [] if headed(header, NAMES) else headed(header, MEMBERS)
    if asked in members and len(members) > 1:  # as in CORUM, which lists them under several names
        members, asked = [asked], None
    key = members[0] if members else _name_column(table, columns, asked, wanted)
    table.refuse_repeated_header(range(table.width))
    others = {i: column for i, column in enumerate(columns) if i != key and any(column)}
    if asked is not None:
        labels = columns[asked]
    elif not members or headed(header, wanted.headings):
        labels = columns[_group_column(table.titles, others, source, wanted)]
    else:
        labels = list(map(str, lines))
    if members:
        rows = zip(_split(columns, key, header, source), labels, strict=True)
        listed = [(name, label) for names, label in rows for name in names]
        return Labelled([name for name, _ in listed], [label for _, label in listed])
    if len(others) > 1 and key not in headed(header, NAMES):
        measured = table[key].is_numeric and not table[key].is_whole
        if (measured or len(set(columns[key])) < len(lines)) and _are_rows(wanted, columns[key]):
            source.note(f"No column of {source.name} holds names, so its rows are numbered from 0.")
            return Labelled(list(map(str, range(len(table)))), labels, lines)
        if measured:
            raise source.error("no column holds names. Add one, headed `node`.")
        source.note(f"The names in {source.name} come from column {key + 1}.")
    repeats = len(set(zip(columns[key], labels, strict=True))) < len(lines)
    if repeats and header[:1] == [""] and key == 1:
        raise source.error(
            "its rows have a cell more than its header. Name every column.", lines[0]
        )
    return Labelled(columns[key], labels, lines, header[:2] == ["node", "community"])


def _are_rows(wanted: Wanted, likeliest: list[str]) -> bool:
    """Whether the known names are a table's row numbers, and not those of its likeliest column.

    They must reach its last row, since a table with a row more would be matched out of step.
    """
    known, rows = set(wanted.known), list(map(str, range(len(likeliest))))
    are_numbers = rows[-1] in known and known.issubset(rows)
    return are_numbers and 2 * len(known.intersection(likeliest)) < len(known)


def _name_column(table: Table, columns: list[list[str]], asked: int | None, wanted: Wanted) -> int:
    """By the known names in it, else by its heading, else the first in which no name repeats."""
    header, known = table.header, set(wanted.known)
    taken = headed(header, wanted.headings) if asked is None else [asked]
    free = [i for i, cells in enumerate(columns) if i not in taken and any(cells)] or [0]
    standard = [*sorted(headed(header, NAMES)), *headed(header, OTHER_NAMES)]
    named = [i for i in standard if i in free]
    if any((matches := {i: len(known.intersection(columns[i])) for i in free}).values()):
        return max([i for i in named if matches[i]] or free, key=matches.__getitem__)
    if named or not header:
        return (named or free)[0]
    distinct = [i for i in free if len(set(columns[i])) == len(table)]
    distinct = [i for i in distinct if table[i].is_whole or not table[i].is_numeric]
    # pandas and R write their row numbers first, which give way to a column of words.
    counted = taken and is_blank(header[0]) and counts_rows(table.numbers([0]))[0]
    worded = [i for i in distinct if counted and not table[i].is_numeric]
    return (worded or distinct or free)[0]


def _group_column(
    titles: Sequence[str], columns: Mapping[int, Sequence[Any]], source: Source, wanted: Wanted
) -> int:
    """The one of `columns` that is headed as groups are, or is the only one."""
    choices = [titles[i] for i in columns]
    holding = {i: cells for i, cells in columns.items() if wanted.label and wanted.label in cells}
    several, columns = len(columns) > 1, holding or columns
    usable = [i for i, cells in columns.items() if not any(map(is_measured, cells[:SAMPLE_ROWS]))]
    # A label that no two rows share is a name.
    shared = [i for i in usable if len(set(map(str, columns[i]))) < len(columns[i])]
    found = (
        [i for i in headed(titles, wanted.headings) if i in usable]
        or [i for i in headed(titles, ["label"]) if i in shared]
        or (usable if len(columns) == 1 else [])
    )
    # Columns that make the same groups, as a complex's id and its name do, are one choice.
    if len({pd.factorize(pd.Index(map(str, columns[i])))[0].tobytes() for i in found}) != 1:
        listed = ", ".join(f"{title:.40}" for title in choices[:30]) or "(there are none)"
        problem = f"which holds the groups? Give {option(wanted.keyword)} one of: {listed}."
        raise source.question(problem, wanted.keyword, choices)
    if several:
        source.note(f"The groups of {source.name} come from {titles[found[0]]!r:.60}.")
    return found[0]


def _labels_in(text: str) -> list[str]:
    if not text.isascii() and is_number(text):
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    if _SEVERAL.fullmatch(text):
        return re.findall(r"-?\d+", text)
    # A column with gaps has its whole numbers written as 1.0.
    is_gap = text in NOT_AVAILABLE or SPREADSHEET_ERROR.fullmatch(text)
    return [] if is_gap else [re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)]


def _split(
    columns: list[list[str]], key: int, header: list[str], source: Source
) -> list[list[str]]:
    """Each cell's members. A column of sizes tells what parts them."""
    cells, sizes = columns[key], [columns[i] for i in headed(header, ["size"])]
    if header[0] in ("community", "module") and header[key - 1 : key + 1] == ["size", "members"]:
        return [cell.split("|") for cell in cells]
    for mark in [*(mark for mark in "|;," if any(mark in cell for cell in cells)), None]:
        names = [[*filter(None, map(clean_name, cell.split(mark)))] for cell in cells]
        if not sizes or list(map(_labels_in, sizes[0])) == [[str(len(x))] for x in names]:
            if mark is None and any(x[1:] for x in names):
                source.note(
                    f"Spaces part the members in {source.name}. If a name holds a space, put a "
                    "bar or a semicolon between the names."
                )
            return names
    raise source.error("its sizes do not fit its lists of members. Fix them, or remove the sizes.")


def _from_json(source: Source, wanted: Wanted) -> Labelled:
    """A dict in either direction, or lists of members, bare or as cdlib wraps them."""
    given = source.json(parse_int=str, parse_float=str)
    given = given.get("communities", given) if isinstance(given, dict) else given
    if isinstance(given, list) and not all(isinstance(group, list) for group in given):
        raise source.error("a bare list names no nodes. Save a dict from node to label.")
    groups = as_labelled(given, source.name, known=wanted.known).items()
    rows = [(str(name), str(label)) for label, names in groups for name in names]
    return Labelled([name for name, _ in rows], [label for _, label in rows])


def _from_graph(source: Source, wanted: Wanted) -> Labelled:
    graph = read_edges(replace(source, notes=[]), GraphOptions(unweighted=True))
    names, attributes = list(map(str, graph.nodes)), graph.attributes
    ours = [many for one, many in _EXPORTED.items() if {one, many} <= attributes.keys()]
    titles, columns = list(attributes), list(attributes.values())
    others = {i: cells for i, cells in enumerate(columns) if list(map(str, cells)) != names}
    if wanted.column is None and len(ours) == 1:
        wanted = replace(wanted, column=ours[0])
    if wanted.column is None:
        cells = columns[_group_column(titles, others, source, wanted)]
    else:
        cells = columns[find_column(wanted.column, titles, len(titles), wanted.keyword, source)]
    return Labelled(names, list(map(as_text, cells)), numbered=bool(ours))
