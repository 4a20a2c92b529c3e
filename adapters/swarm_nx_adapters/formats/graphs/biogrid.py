"""BioGRID's TAB3 and TAB2: one row for each report of an interaction."""

from collections.abc import Iterator

from swarm_nx_adapters.formats.graphs.interactions import (
    Report,
    end_columns,
    from_reports,
    standard_column,
)
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import RawGraph


def parse(source: Source, options: GraphOptions) -> RawGraph:
    return from_reports(_reports(source, options), source, options)


def _reports(source: Source, options: GraphOptions) -> Iterator[Report]:
    grid = open_grid(source, options)
    header, skip = grid.format_header(["biogridinteractionid"])
    symbols = "Official Symbol Interactor A", "Official Symbol Interactor B"
    columns = end_columns(grid, header, options, *symbols)
    # Counted from 0, TAB2 and TAB3 have these columns in the same places.
    system = standard_column(header, ["experimentalsystemtype"], 12)
    ids = [standard_column(header, [f"biogrididinteractor{x}"], i) for i, x in enumerate("ab", 3)]
    taxa = [
        standard_column(header, [f"organismidinteractor{x}", f"organisminteractor{x}"], i)
        for i, x in enumerate("ab", 15)
    ]
    organisms: set[str] = set()
    for line, cells in grid.rows(skip, max(*columns, system, *ids, *taxa) + 1):
        kind = cells[system].strip().lower()
        if kind not in ("physical", "genetic"):
            raise source.error(
                f"column {system + 1} says {kind!r:.60}, not physical or genetic. Remove the "
                "row, or restore BioGRID's columns.",
                line,
            )
        names = zip((cells[column].strip() for column in columns), ids, strict=True)
        pair = [f"BioGRID:{cells[spare].strip()}" if x in ("", "-") else x for x, spare in names]
        if options.interactions in ("all", kind):
            organisms.update(cells[organism].strip() for organism in taxa)
        yield pair, kind == "genetic", None
    source.note(f"Names come from BioGRID's {header[columns[0]]!r} and its partner column.")
    if len(organisms) > 1:
        source.note(f"The proteins are from {len(organisms)} organisms.")
