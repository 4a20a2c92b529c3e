"""Write a result, in the format that the file's extension names."""

import secrets
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.graph_writers import to_gexf, to_graphml
from swarm_nx_adapters.formats.group_writers import group_table, to_gmt
from swarm_nx_adapters.formats.saved import to_json
from swarm_nx_adapters.formats.source import FilePath
from swarm_nx_adapters.formats.table_writers import to_csv, to_tsv, to_xlsx
from swarm_nx_adapters.results.base import Result

_TABLES = {".tsv": to_tsv, ".csv": to_csv, ".xlsx": to_xlsx}
_GRAPHS = {".graphml": to_graphml, ".gexf": to_gexf}
SUFFIXES = *_TABLES, ".json"
# What a list of sets can be written as besides; with its graph, as GRAPH_SUFFIXES too.
GROUP_SUFFIXES, GRAPH_SUFFIXES = (".gmt",), tuple(_GRAPHS)


def save(result: Result, path: FilePath, data: Any = None, *, per_group: bool = False) -> None:
    """Write a result, by the file's extension. The file is replaced whole or not at all.

    Parameters
    ----------
    result : any result of this package
    path : str or path
        ``.tsv`` holds ``result.to_frame()`` exactly. ``.csv`` and ``.xlsx`` are for spreadsheets,
        and keep names from running as formulas. ``.json`` holds everything, and `load` reads it
        back. A list of sets can also be written as ``.gmt``, ``.graphml`` or ``.gexf``.
    data : graph or None
        For GraphML and GEXF: the graph in which the groups were found.
    per_group : bool
        Give a table of a list of sets one row a group, not one a member.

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
    suffix = Path(path).suffix.lower()
    if suffix in _TABLES:
        content = _TABLES[suffix](group_table(result) if per_group else result.to_frame())
    elif suffix in _GRAPHS:
        content = _GRAPHS[suffix](result, data).encode()
    else:
        content = (to_gmt(result) if suffix == ".gmt" else to_json(result)).encode()
    write_atomically(path, content)


def check_destination(path: FilePath, suffixes: Collection[str]) -> None:
    """Commands call this before they search, so that no result is lost to a typing error."""
    file = Path(path)
    if file.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {file.name}: end its name in {', '.join(suffixes)}.")
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"Cannot write {file}: name a file in a folder that exists.")


def write_atomically(path: FilePath, content: bytes) -> None:
    file = Path(path).resolve()
    draft = file.with_name(f".swarm-nx-{secrets.token_hex(8)}")
    try:
        draft.touch()
        if file.exists():
            shutil.copymode(file, draft)
        draft.write_bytes(content)
        draft.replace(file)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        if draft.exists():
            draft.unlink()
