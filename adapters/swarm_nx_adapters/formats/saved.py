"""Results as JSON: whole, exact, and readable by every later release."""

import json
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx.record import RunRecord
from swarm_nx_adapters import results
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.results.base import KINDS, Result
from swarm_nx_adapters.results.plain import restored

FORMAT = "swarm-nx"
# Each format only adds to the one before: fields that have defaults.
VERSION = 4


def to_json(result: Result) -> str:
    saved = {"format": FORMAT, "version": VERSION, "kind": result.kind, "run": vars(result.run)}
    return json.dumps(saved | result.to_dict(), allow_nan=False, default=_plain) + "\n"


def _plain(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise InputError(
        f"JSON cannot hold {value!r:.60}. Name nodes with text, numbers or tuples of them, or "
        "pickle the result."
    )


def load(path: FilePath) -> Any:
    """Read a result that `save` or ``--output`` wrote as JSON.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    The result, of the class that the search returned.

    Raises
    ------
    InputError
        If the file is something else, is damaged, or comes from a later release.
    """
    source = open_source(path)
    try:
        saved = json.loads(source.data)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError("it does not say so")
        kinds = [module.name for module in iter_modules(results.__path__)]
        if saved["version"] > VERSION or saved["kind"] not in kinds:
            raise source.error("it was saved by a later release. Upgrade swarm-nx.")
        import_module(f"{results.__name__}.{saved['kind']}")
        return KINDS[saved["kind"]].from_dict(saved, restored(saved["run"], RunRecord))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise source.error(
            f"it is not a whole swarm-nx result ({error!s:.100}). Save one as FILE.json."
        ) from None
