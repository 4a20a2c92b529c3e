"""PSI-MITAB 2.5 to 2.8, as IntAct and others export it."""

import re
from collections.abc import Iterator

from swarm_nx_adapters.formats.graphs.interactions import (
    Report,
    end_columns,
    from_reports,
    standard_column,
)
from swarm_nx_adapters.formats.graphs.records import typed
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.rows import cell_at, trimmed
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import RawGraph

# By heading, and the standard's place for each, counted from 0.
_COLUMNS = {
    ("idsinteractora", "idinteractora"): 0,
    ("idsinteractorb", "idinteractorb"): 1,
    ("interactiondetectionmethods", "interactiondetectionmethod"): 6,
    ("interactiontypes", "interactiontype"): 11,
    ("confidencevalues", "confidencevalue", "confidencescores", "confidencescore"): 14,
    ("negative",): 35,
}
# The genetic branch of PSI-MI's interaction types, old and new, by number or by name.
_GENETIC = re.compile(
    r"(?i)MI:(0208|079[4-9]|080[0-2]|236[89]|23[7-9]\d|240[0-2])"
    r"|genetic|synthetic|suppress|epistati|phenotyp|dosage"
)
_SCORE = re.compile(r'(?i)mi-?score"?:\s*"?([^|("]*)')
_DENIALS = {"true": True, "yes": True, "1": True} | dict.fromkeys(("false", "no", "0", "-", ""))
# The columns of versions 2.5 to 2.8, which merged files mix.
_WIDTHS = {15, 36, 42, 46}


def parse(source: Source, options: GraphOptions) -> RawGraph:
    return from_reports(_reports(source, options), source, options)


def _reports(source: Source, options: GraphOptions) -> Iterator[Report]:
    grid = open_grid(source, options)
    header, skip = grid.format_header(("idsinteractora", "idinteractora"))
    a, b, method, kind, confidence, denial = (standard_column(header, *x) for x in _COLUMNS.items())
    columns = end_columns(grid, header, options, str(a + 1), str(b + 1))
    if not header and not any(map(_is_standard, grid.sample())):
        raise source.error("the columns are not in MITAB's order. Restore it, or add its header.")
    void = 0
    widths = _WIDTHS | set(map(len, grid.sample()[: skip + 1])) | {len(header)}
    for line, cells in grid.rows(skip, max(*columns, kind, confidence) + 1):
        pair = [_identifier(cells[column]) for column in columns]
        negative = cell_at(cells, denial).strip().lower()
        if negative not in _DENIALS or widths.isdisjoint([len(cells), len(trimmed(cells))]):
            raise source.error("its cells do not fit MITAB's columns. Fix this row.", line)
        # A row without a type still tells by its method, "genetic interference".
        evidence = cells[kind] if cells[kind].strip("- ") else cell_at(cells, method)
        if _DENIALS[negative] or not all(pair):
            void += 1
        else:
            found = _SCORE.search(cells[confidence])
            score = found and typed(found[1].replace(",", "."), "double")
            yield pair, bool(_GENETIC.search(evidence)), score
    if void:
        source.change(f"Left out {void:,} rows that are negative or name one interactor.")


def _is_standard(cells: list[str]) -> bool:
    """Identifiers come first, and the detection method and the type are in their places."""
    terms = [i for i, cell in enumerate(cells[:12]) if "mi:" in cell.lower() and i not in (4, 5)]
    return bool(terms) and set(terms) <= {2, 3, 6, 11} and all(":" in cell for cell in cells[:2])


def _identifier(cell: str) -> str:
    """`P12345` from `uniprotkb:P12345(text)|...`; empty for `-`."""
    value = cell.split("|")[0].strip().split(":", 1)[-1]
    name = value.split('"')[1] if value.startswith('"') else value.split("(")[0].strip()
    return "" if name == "-" else name
