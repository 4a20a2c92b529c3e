"""Write a result, in the format that the file's extension names."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from swarm_nx.errors import InputError, Mention, as_keyword
from swarm_nx_adapters.evaluation.profiles import describe
from swarm_nx_adapters.formats.graph_writers import to_gexf, to_graphml
from swarm_nx_adapters.formats.group_writers import joined_names, to_gmt
from swarm_nx_adapters.formats.saved import to_json
from swarm_nx_adapters.formats.source import FilePath
from swarm_nx_adapters.formats.table_writers import to_csv, to_parquet, to_tsv, to_xlsx
from swarm_nx_adapters.formats.writers import check_destination, refusing, write_atomically
from swarm_nx_adapters.results.base import Result

MOST_LISTED = 200  # columns of a centre, so that the cell fits a spreadsheet
TABLES = {".tsv": to_tsv, ".csv": to_csv, ".xlsx": to_xlsx, ".parquet": to_parquet}
_GRAPHS = {".graphml": to_graphml, ".gexf": to_gexf}
SUFFIXES = *TABLES, ".json", ".html"
# What a list of sets can be written as besides; with its graph, as GRAPH_SUFFIXES too.
GROUP_SUFFIXES, GRAPH_SUFFIXES = (".gmt",), tuple(_GRAPHS)


def save(
    result: Result,
    path: FilePath,
    data: Any = None,
    *,
    per_group: bool = False,
    overwrite: bool = True,
) -> None:
    """Write a result, by the file's extension. The file is replaced whole or not at all.

    Parameters
    ----------
    result : any result of this package
    path : str or path
        ``.tsv`` and ``.parquet`` hold ``result.to_frame()`` exactly. ``.csv`` and ``.xlsx`` are for
        spreadsheets, and keep names from running as formulas. ``.json`` holds everything, and
        `load` reads it back. ``.html`` is a report. A list of sets can also be ``.gmt``,
        ``.graphml`` or ``.gexf``.
    data : graph, DataFrame, array or None
        What was searched. GraphML and GEXF need it, and it adds to a report, to `per_group`
        and to the summary that JSON keeps. It is read with the weights that were searched.
    per_group : bool
        Give a table one row a group, with what `describe` says of it.
    overwrite : bool
        False refuses a file that exists, even one that appears while this one is written.

    See Also
    --------
    load, plot, describe

    Examples
    --------
    >>> import tempfile, swarm_nx
    >>> found = swarm_nx.bat_communities(swarm_nx.read_graph("example:karate"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     swarm_nx.save(found, f"{folder}/clubs.json")
    ...     swarm_nx.load(f"{folder}/clubs.json") == found
    True
    """
    check_destination(path, [*SUFFIXES, *GROUP_SUFFIXES, *GRAPH_SUFFIXES])
    if not isinstance(result, Result):
        raise InputError(f"Expected a result of swarm_nx, not {type(result).__name__}.")
    write_atomically(path, file_content(result, path, data, per_group), overwrite=overwrite)


def file_content(
    result: Result,
    path: FilePath,
    data: Any,
    per_group: bool,
    spell: Callable[[Mention], str] = as_keyword,
) -> bytes:
    """What `save` writes to a file of this name. A report names options as `spell` does."""
    suffix, result = Path(path).suffix.lower(), result.unedited()
    with refusing(path):  # A workbook is put together in temporary files.
        if suffix in TABLES:
            return TABLES[suffix](group_table(result, data) if per_group else result.to_frame())
        if suffix in _GRAPHS:
            return _GRAPHS[suffix](result, data).encode()
        if suffix == ".html":
            from swarm_nx_adapters.output.report import report

            return report(result, data, spell).encode()
        return (to_gmt(result) if suffix == ".gmt" else _as_json(result, data)).encode()


def _as_json(result: Result, data: Any) -> str:
    """With what its summary learns from the input, which the file does not hold."""
    data = result.searched if data is None else data
    if data is not None and (groups := result.leading_profiles(data)) is not None:
        result.portrait = groups.portrait()
    return to_json(result)


def group_table(result: Result, data: Any) -> Any:
    """What `describe` says of each group, and its members, in cells that any table can hold."""
    if not (members := result.member_columns()):
        raise InputError("This result has no groups. Write it as a plain table, or as .json.")
    table = describe(result, data)
    own = {name: list(map(_listed, cells)) for name, cells in members.items()}
    first = table.columns.get_loc("n_columns" if "n_columns" in table else "size") + 1
    return table.iloc[:, :first].assign(**own).join(table.iloc[:, first:].map(flat_cell))


def node_table(result: Result, data: Any) -> Any:
    """What `describe` says of each node, in cells that any table can hold."""
    table = describe(result, data, by="node")
    return table.assign(strongest_ties=table["strongest_ties"].map(flat_cell))


def _listed(cell: Any) -> Any:
    if isinstance(cell, set):
        return joined_names(cell)
    return "|".join(cell) if isinstance(cell, list) else cell


def flat_cell(cell: Any) -> Any:
    if isinstance(cell, dict):
        return "; ".join(f"{name}={value:.6g}" for name, value in list(cell.items())[:MOST_LISTED])
    return "; ".join(map(str, cell)) if isinstance(cell, list) else cell
