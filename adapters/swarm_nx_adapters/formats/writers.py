"""Write a result, in the format that the file's extension names."""

import re
import secrets
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.saved import to_json
from swarm_nx_adapters.formats.source import FilePath
from swarm_nx_adapters.results.base import Result

# What a spreadsheet would run as a formula. A signed number is harmless.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d*)?\Z)\s*[-+=@]|[\t\r]")


def _tsv(result: Result) -> str:
    return str(result.to_frame().to_csv(sep="\t", index=False, lineterminator="\n"))


def _csv(result: Result) -> str:
    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    frame = result.to_frame()
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(as_text)
    return str(frame.rename(columns=as_text).to_csv(index=False, lineterminator="\n"))


WRITERS: dict[str, Callable[[Result], str]] = {".tsv": _tsv, ".csv": _csv, ".json": to_json}


def save(result: Result, path: FilePath) -> None:
    """Write a result as ``.tsv``, ``.csv`` or ``.json``. The file is replaced whole or not at all.

    Parameters
    ----------
    result : any result of this package
    path : str or path
        TSV holds ``result.to_frame()`` exactly. CSV is for spreadsheets: a name that would run
        as a formula gets a leading apostrophe. JSON holds everything, and `load` reads it back.

    Examples
    --------
    >>> import tempfile, swarm_nx
    >>> found = swarm_nx.bat_communities(swarm_nx.read_graph("example:karate"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     swarm_nx.save(found, f"{folder}/clubs.json")
    ...     swarm_nx.load(f"{folder}/clubs.json") == found
    True
    """
    check_destination(path, WRITERS)
    write_atomically(path, WRITERS[Path(path).suffix.lower()](result).encode())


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
