"""Groups from any program: our JSON, tables, GMT, and one group a line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from swarm_nx.errors import announce, option
from swarm_nx.options import validate_options
from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.complexes import GROUPINGS
from swarm_nx_adapters.formats import labels
from swarm_nx_adapters.formats.aliases import Aliases, read_aliases
from swarm_nx_adapters.formats.annotations import gmt_rows
from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.labels import Labelled, Wanted
from swarm_nx_adapters.formats.options import TABLE_OPTIONS, FileOptions, Layout, ReadGroups
from swarm_nx_adapters.formats.rows import trimmed, usual_width
from swarm_nx_adapters.formats.saved import load
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.headings import node_pair
from swarm_nx_adapters.inputs.names import check_names, clean_name
from swarm_nx_adapters.inputs.numerals import is_measured
from swarm_nx_adapters.inputs.table import NoSuchColumn
from swarm_nx_adapters.results.base import Groups

_TITLE = re.compile(r"(?i)(cluster|community|module|group|complex|circle)[\s_]?\d+\b\s?:?")
# What may stand before the members: such a title, `OG001:`, or igraph's `[0]`.
_LEAD = re.compile(rf"{_TITLE.pattern}|[^\t:]+:(?=\s)|\[\s*\d+\]")


class FileGroups(list[set[str]]):
    """Sets of names, with `.notes` on how they were read, and `.nodes` if the file lists all."""

    notes: list[str]
    nodes: list[str] | None = None
    titles: Sequence[Any] = ()
    """The groups' labels, in a file that has them."""


@validate_options(ReadGroups)
def read_groups(
    path: FilePath,
    *,
    group_column: str | None = None,
    layout: Layout = "auto",
    aliases: FilePath | Aliases | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> list[Any]:
    """Read groups of names, as text, for `evaluate` or `enrich`.

    Parameters
    ----------
    path : str or path
        A result saved as JSON; a table of node and group, or with a column of members; a graph
        file whose nodes hold their groups; GMT; or one group a line. Also ``"example:karate"``.
    aliases : str, path or None
        The file that was given to `read_graph`, so that both use the same names.

    Returns
    -------
    list of sets
        For JSON, the saved result itself, unless its names had to be changed.

    See Also
    --------
    evaluate, enrich, load

    Examples
    --------
    >>> import swarm_nx
    >>> [len(club) for club in swarm_nx.read_groups("example:karate")]
    [17, 17]
    """
    wanted = Wanted(None if group_column is None else str(group_column))
    return find_groups(path, wanted, layout, aliases, FileOptions.among(locals()))


def find_groups(
    path: FilePath,
    wanted: Wanted,
    layout: Layout = "auto",
    aliases: FilePath | Aliases | None = None,
    options: FileOptions | None = None,
) -> list[Any]:
    """The same, for callers that know the nodes."""
    options = options or FileOptions()
    source = None if is_example(path) else open_source(path, options.encoding, options.format)
    form = "example" if source is None else source.format if layout == "auto" else layout
    if wanted.column is not None and form in ("example", "result", "gmt", "lines"):
        problem = f"{path} has no columns to choose from. Leave out {option(wanted.keyword)}."
        raise NoSuchColumn(problem, wanted.keyword, [])
    if form in ("example", "result", "gmt"):
        options.refuse(*TABLE_OPTIONS, "sheet", why=f"is for a table, and {path} is none")
    if source is None:
        found = load_example(str(path), GROUPINGS)
    elif source.format == "result":
        found = load(path)
        nodes = getattr(found, "nodes", ())
        as_saved = not aliases and all(type(n) is str for n in nodes)
        if as_saved or not isinstance(found, Groups) or found.kind == "layers":
            return found
    elif form == "gmt":
        found = [set(_names(cells[2:])) for _, cells in gmt_rows(source)]
    elif layout != "lines" and (rows := labels.from_declared(source, wanted, options)) is not None:
        found = _as_sets(rows, source)
    else:
        found = _parse(source, options, layout, wanted)
    names = Aliases({}, "") if aliases is None else read_aliases(aliases)
    as_read = source is not None and not aliases and not isinstance(found, Groups)
    groups = FileGroups(found if as_read else (names.of_all(map(str, x)) for x in found))
    groups.titles = getattr(found, "titles", ())
    groups.notes = announce(source.notes if source else [])
    if isinstance(found, Groups):
        groups.nodes = [*dict.fromkeys(name for old in found.nodes for name in names.of(str(old)))]
    return groups


def _as_sets(rows: Labelled, source: Source) -> list[set[str]]:
    labelled = {label: names for label, names in rows.groups(source).items() if label != "-1"}
    groups = FileGroups(labelled.values())
    groups.titles = list(labelled)
    if alone := set(rows.names).difference(*groups):
        source.note(f"{len(alone):,} names in {source.name} have no label or -1, and so no group.")
    return groups


def _parse(source: Source, options: FileOptions, layout: Layout, wanted: Wanted) -> list[set[str]]:
    if layout != "lines":
        grid = open_grid(source, options)
        if (table := _as_table(grid, wanted, insist=layout == "table")) is not None:
            return _as_sets(labels.from_grid(grid, table), source)
    grid = open_grid(source, options, ragged=True)
    lines = [_names(row.cells) for row in grid.rows(int(bool(options.header)))]
    if layout == "auto":
        if node_pair(grid.top) or (grid.top[1:] and all(map(_TITLE.fullmatch, grid.top))):
            raise source.error(
                "this is the header of edges, or of groups in columns. Give each row a node and "
                f"its group, or give {option('layout', 'lines')}.",
                grid.head[0].line,
            )
        if all(names[0][0] in "([{" and names[-1][-1] in ")]}" for names in lines):
            raise source.error("each line is a list in brackets. Remove them, or save it as JSON.")
        titles = [_LEAD.match("\t".join(names)) for names in lines]
        if not all(titles) and 2 * sum(map(bool, titles)) > len(titles):
            odd = " ".join(lines[titles.index(None)])
            raise source.error(f"{odd!r:.60} lacks the title that most lines start with. Fix it.")
        if all(titles):
            source.note(f"Each line of {source.name} starts with its group's title.")
            lines = [title.string[title.end() :].split("\t") for title in titles if title]
    source.note(f"{source.name} has one group a line.")
    groups = [set(_names(names)) for names in lines]
    check_names(list(set().union(*groups)), lambda _: None, source)
    return groups


def _as_table(grid: Grid, wanted: Wanted, insist: bool) -> Wanted | None:
    """What is wanted of the rows if they are a table; None if each is a group."""
    rows, top = grid.sample(), grid.top
    if not insist and wanted.column is None and all(map(_has_title, rows)):
        return None
    even = 2 * sum(0 <= len(row) - len(top) <= 1 for row in rows[1:] if row[1:]) >= len(rows) - 1
    standard = wanted.is_standard(top) or wanted.is_standard(grid.remark) or not top[0]
    if wanted.column is not None or labels.heads_groups(top) or (standard and even):
        return wanted
    if insist:
        return wanted if grid.has_header(wanted.is_standard) else replace(wanted, column="2")
    rows = [trimmed(row.cells) for row in grid.filled_rows()]
    # A few rows may lack their label, but a list of sets has many short ones.
    pairs = [cells for cells in rows if len(cells) > 1]
    if 5 * len(pairs) >= 4 * len(rows) and not node_pair(top) and are_labels(pairs):
        return wanted
    if node_pair(top) or not _could_be_table(rows):
        return None
    raise grid.source.question(
        "its rows could be groups, or a table without a header that we know. Give "
        f"{option(wanted.keyword)} the groups' column, beside one of names, or "
        f"{option('layout', 'lines')}.",
        wanted.keyword,
        map(str, range(1, len(top) + 1)),
        rows,
    )


def _has_title(cells: list[str]) -> bool:
    return any(cell.endswith(":") for cell in cells[:2])


def _could_be_table(rows: list[list[str]]) -> bool:
    """Groups share few members, and no measurements. A column of labels repeats itself."""
    width = usual_width(rows)
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    count, sizes = len(columns[0]), [len(set(cells)) for cells in columns]
    if len(rows) < 4 or 5 * count < 4 * len(rows):
        return False
    repeats = 2 * min(sizes) <= count + 1 and (width == 1 or 5 * max(sizes) >= 4 * count)
    repeats |= width == 2 and min(sizes) < count
    return repeats or any(all(map(is_measured, cells[1:])) for cells in columns)


def _names(cells: list[str]) -> list[str]:
    return list(filter(None, map(clean_name, cells)))


def are_labels(rows: list[list[str]]) -> bool:
    """Whether two columns without a header are nodes and labels, rather than groups of two."""
    if any(len(row) != 2 for row in rows):
        return False
    nodes, labels = map(set, zip(*rows, strict=True))
    return len(labels) < len(nodes) and (len(nodes) == len(rows) or nodes.isdisjoint(labels))
