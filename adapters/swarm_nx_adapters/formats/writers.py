"""Write a result, in the format that the file's extension names."""

import re
import secrets
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.group_writers import group_table, to_gmt, to_graphml
from swarm_nx_adapters.formats.saved import to_json
from swarm_nx_adapters.formats.source import FilePath
from swarm_nx_adapters.results.base import Result

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run as a formula. A signed number is harmless.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d*)?\Z)\s*[-+=@]|[\t\r]")


def _tsv(frame: "pd.DataFrame") -> str:
    return str(frame.to_csv(sep="\t", index=False, lineterminator="\n"))


def _csv(frame: "pd.DataFrame") -> str:
    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(as_text)
    return str(frame.rename(columns=as_text).to_csv(index=False, lineterminator="\n"))


_TABLES = {".tsv": _tsv, ".csv": _csv}
WRITERS: dict[str, Callable[[Result], str]] = {
    ".tsv": lambda result: _tsv(result.to_frame()),
    ".csv": lambda result: _csv(result.to_frame()),
    ".json": to_json,
}
# What a list of sets can be written as besides.
GROUP_SUFFIXES = ".gmt", ".graphml"


def save(result: Result, path: FilePath, *, graph: Any = None, per_group: bool = False) -> None:
    """Write a result, by the file's extension. The file is replaced whole or not at all.

    Parameters
    ----------
    result : any result of this package
    path : str or path
        TSV holds ``result.to_frame()`` exactly. CSV is for spreadsheets: a name that would run
        as a formula gets a leading apostrophe. JSON holds everything, and `load` reads it back.
        A list of sets can also be written as ``.gmt`` or ``.graphml``.
    graph : graph or None
        For GraphML: the graph in which the groups were found.
    per_group : bool
        Give a TSV or CSV table of a list of sets one row a group, not one a member.

    Examples
    --------
    >>> import tempfile, swarm_nx
    >>> found = swarm_nx.bat_communities(swarm_nx.read_graph("example:karate"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     swarm_nx.save(found, f"{folder}/clubs.json")
    ...     swarm_nx.load(f"{folder}/clubs.json") == found
    True
    """
    check_destination(path, [*WRITERS, *GROUP_SUFFIXES])
    suffix = Path(path).suffix.lower()
    if suffix == ".graphml":
        text = to_graphml(result, graph)
    elif suffix == ".gmt":
        text = to_gmt(result)
    elif per_group and suffix in _TABLES:
        text = _TABLES[suffix](group_table(result))
    else:
        text = WRITERS[suffix](result)
    write_atomically(path, text.encode())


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
