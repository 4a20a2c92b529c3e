"""Cytoscape's SIF: a node alone, or a node, a relation and its partners."""

from dataclasses import replace

from swarm_nx.errors import option
from swarm_nx_adapters.formats.graphs.interactions import from_pairs
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.headings import node_pair
from swarm_nx_adapters.inputs.names import note_lookalikes
from swarm_nx_adapters.inputs.raw_graph import RawGraph


def parse(source: Source, options: GraphOptions) -> RawGraph:
    # By the format's own rule, one tab anywhere means that names may hold spaces.
    sep = options.sep or ("\t" if "\t" in source.text else " ")
    grid = open_grid(source, replace(options, sep=sep), ragged=True)
    ends: list[str] = []
    loners: list[str] = []
    relations: list[str] = []
    headed = node_pair(grid.top) is not None if options.header is None else options.header
    for line, cells in grid.rows(int(headed)):
        names = [cell for cell in cells if cell.strip()]
        if len(names) == 2:
            raise source.error(
                f"{names[0]!r:.60} has a relation but no partner. A row is a node, a relation "
                f"and partners; for a plain edge list, give {option('format', 'csv')}.",
                line,
            )
        loners += names[:1]
        for partner in names[2:]:
            ends += names[0], partner
            relations.append(names[1].strip())
    if not ends:
        raise source.error("it has no interaction. Separate the cells with tabs or spaces.")
    if alone := sorted(set(loners) - set(ends)):
        source.note(f"{len(alone):,} nodes, such as {alone[0]!r:.40}, have no interaction.")
    note_lookalikes(source, dict.fromkeys(ends))
    return from_pairs(ends, loners, edge_attributes={"interaction": relations})
