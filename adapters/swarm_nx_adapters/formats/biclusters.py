"""Saved biclusters: a JSON result, or a table of `bicluster`, `axis` and `name`."""

import re
from typing import Literal

from swarm_nx.errors import announce
from swarm_nx.options import validate_options
from swarm_nx_adapters.examples import is_example
from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.labels import text_columns
from swarm_nx_adapters.formats.options import FileOptions
from swarm_nx_adapters.formats.saved import load
from swarm_nx_adapters.formats.signatures import TABLES
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.biclusters import Named, as_named
from swarm_nx_adapters.inputs.headings import headed
from swarm_nx_adapters.results.biclusters import Biclusters

HEADER = "bicluster", "axis", "name"
AXES = {"row": 0, "rows": 0, "column": 1, "columns": 1, "col": 1}


@validate_options(FileOptions)
def read_biclusters(
    path: FilePath,
    *,
    encoding: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> list[Named]:
    """Read biclusters that `save` or a command wrote, or a table of the same form.

    Parameters
    ----------
    path : str or path
        JSON, or a table with the columns ``bicluster``, ``axis`` (``row`` or ``column``) and
        ``name``.

    Returns
    -------
    list of (rows, columns)
        For `evaluate_biclusters`. Names from a table are text.

    See Also
    --------
    evaluate_biclusters, load

    Examples
    --------
    >>> import tempfile, swarm_nx
    >>> found = swarm_nx.bat_biclusters(swarm_nx.read_matrix("example:blocks"), 2, seed=0)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     swarm_nx.save(found, f"{folder}/blocks.tsv")
    ...     swarm_nx.read_biclusters(f"{folder}/blocks.tsv")[0][0] == found[0].rows
    True
    """
    source = open_source(path, encoding, format)
    if source.format in TABLES:
        found = _from_table(open_grid(source, FileOptions.among(locals())))
        announce(source.notes)
        return found
    saved = load(path)
    if not isinstance(saved, Biclusters):
        raise source.error(f"it holds {saved.kind}. Give a result of the biclusters command.")
    return as_named(saved)


def holds_biclusters(path: FilePath, encoding: str | None) -> bool:
    """Whether a file of groups is one for `read_biclusters`."""
    return not is_example(path) and starts_like_biclusters(open_source(path, encoding))


def starts_like_biclusters(source: Source) -> bool:
    if source.format == "result":
        return re.search(r'"kind": *"biclusters"', source.text[:5000]) is not None
    if source.format not in TABLES:
        return False
    return any(
        len(headed(row, HEADER[:2])) == 2 for row in open_grid(source, ragged=True).sample()[:5]
    )


def _from_table(grid: Grid) -> list[Named]:
    source, header = grid.source, grid.headings(True, bool)
    if len(headed(header, HEADER)) != len(HEADER):
        raise source.error(
            f"the header is {', '.join(header)[:80]!r}. Name one column each of "
            f"{', '.join(HEADER)}."
        )
    if len(grid.head) == 1:
        return []
    table = grid.table(True, header)
    cells = text_columns(table, grid)
    members: dict[str, Named] = {}
    wanted = [cells[place] for place in headed(table.header, HEADER)]
    for line, label, axis, name in zip(table.frame.index, *wanted, strict=True):
        if not (label and name and axis.lower() in AXES):
            found = f"{label!r:.40}, {axis!r:.40}, {name!r:.80}"
            raise source.error(f"it holds {found}. Give a bicluster, row or column, a name.", line)
        members.setdefault(label, ([], []))[AXES[axis.lower()]].append(name)
    for label, (rows, columns) in members.items():
        if not (rows and columns):
            absent = "columns" if rows else "rows"
            raise source.error(f"bicluster {label!r:.40} has no {absent}. Add them, or remove it.")
    return as_named(members.values())
