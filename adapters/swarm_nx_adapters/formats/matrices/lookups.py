"""Small tables that go with a matrix: each probe's gene symbol, and each sample's group."""

import re
from collections.abc import Collection

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.labels import Wanted, read_labels
from swarm_nx_adapters.formats.matrices.plain import MatrixFile
from swarm_nx_adapters.formats.rows import cell_at
from swarm_nx_adapters.formats.signatures import PARQUET, WORKBOOK
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.inputs.headings import SYMBOLS, headed, plain_word
from swarm_nx_adapters.inputs.names import clean_name

_SYMBOL_COLUMNS = *SYMBOLS, "genename", "gene", "orf"
_SAMPLE_GROUPS = "group", "condition", "class", "stage", "status", "treatment", "diagnosis"


def read_symbols(path: FilePath, encoding: str | None = None) -> dict[str, str]:
    """Probe to symbol, from a GEO platform (GPL) table as downloaded, or from two columns."""
    source, text = open_source(path, encoding), None
    if source.format not in (WORKBOOK, PARQUET):
        # A family file goes on to its samples' tables.
        text = re.sub(r"(?m)^[!^].*", "", source.text.partition("!platform_table_end")[0])
    grid = open_grid(source, text=text)
    column = next((c for c in headed(grid.top, _SYMBOL_COLUMNS) if c), None)
    if column is None and max(map(len, grid.sample())) != 2:
        raise source.error(
            "no column is called Gene Symbol. Give a GPL table that has one, or two columns: "
            "probe and symbol."
        )
    symbols = {}
    for _, cells in grid.rows(skip=int(column is not None)):
        symbol = cell_at(cells, column or 1)
        if plain_word(grid.top[column or 0]) == "geneassignment":  # accession // symbol // ...
            symbol = cell_at(symbol.split("//"), 1)
        if (symbol := clean_name(symbol)).strip("-"):
            symbols[clean_name(cells[0])] = symbol
    return symbols


def read_sample_groups(
    path: FilePath, samples: Collection[str], column: str | None = None, control: str | None = None
) -> tuple[dict[str, str], list[str]]:
    """Sample to group, and the notes."""
    return read_labels(path, Wanted(column, samples, _SAMPLE_GROUPS, label=control))


def annotated_groups(read: MatrixFile, field: str | None, control: str) -> dict[str, str]:
    """Sample to group, from an annotation in the matrix file itself."""
    fields = list(read.samples)
    wanted = plain_word(field or "group").removeprefix("sample")
    alike = [name for name in fields if plain_word(name).removeprefix("sample") == wanted]
    if field in fields or alike:
        return dict(read.samples[field if field in fields else alike[0]])
    holding = [name for name in fields if (read.samples[name] == control).any()]
    if field is None and len(holding) == 1:
        read.notes.append(f"The groups come from the sample annotation {holding[0]!r:.60}.")
        return dict(read.samples[holding[0]])
    useful = [name for name in fields if 1 < read.samples[name].nunique() < len(read.samples)]
    choices = f", or {option('group_by')} one of: {', '.join(useful[:20])}" if useful else ""
    problem = f"has no sample annotation {field!r}" if field else "needs its samples' groups"
    raise InputError(f"{read.name} {problem}. Give {option('groups')} a file{choices}.")
