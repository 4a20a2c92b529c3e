"""STRING: the links download, scored out of 1000, and the web export, scored out of 1."""

import numpy as np

from swarm_nx.errors import option
from swarm_nx_adapters.formats.graphs.interactions import end_columns, standard_column
from swarm_nx_adapters.formats.grid import open_grid
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edge_table import weights_in
from swarm_nx_adapters.inputs.names import encode_names
from swarm_nx_adapters.inputs.numerals import GAPS
from swarm_nx_adapters.inputs.raw_graph import RawGraph, note_min_score
from swarm_nx_adapters.inputs.table import find_column

# STRING's own "medium confidence".
USUAL_MIN_SCORE, FULL_SCORE = 400, 1000
# Most rows of a download are dropped, so it is parsed this many characters at a time.
PIECE_SIZE = 2**24


def parse(source: Source, options: GraphOptions) -> RawGraph:
    grid = open_grid(source, options)
    header, skip = grid.format_header(("protein1", "node1"))
    if len(header) < 3:
        raise source.error("STRING's header must stand just above its rows. Remove other lines.")
    usual = (str(standard_column(header, [f"protein{n}", f"node{n}"], n - 1) + 1) for n in (1, 2))
    ends = end_columns(grid, header, options, *usual)
    combined, score = (
        find_column(name or "combined_score", header, len(header), "weight_column", source)
        for name in (None, options.weight_column)
    )
    if score in ends:
        raise source.error(f"the scores need their own column. Give {option('weight_column')}.")
    known: dict[str, int] = {}
    parts, n_rows, least = [], 0, None
    for table in grid.pieces(bool(skip), header, GAPS, PIECE_SIZE):
        scores, lines = weights_in(table[score]), table.frame.index.to_numpy()
        if least is None:
            least = _min_score(options.min_score, bool(np.nanmedian(table[combined].numbers) <= 1))
        n_rows += len(table)
        kept, pair = (scores < 0) | (scores >= least), []
        for column in (table[end] for end in ends):
            column.refuse_empty("a name is missing. Each row needs two proteins.")
            used, codes = np.unique(column.distinct[0][kept], return_inverse=True)
            numbers = [known.setdefault(column.names[code], len(known)) for code in used]
            pair.append(np.array(numbers, np.uint32)[codes])
        parts.append((np.column_stack(pair), scores[kept], lines[kept]))
    numbered, weights, lines = map(np.concatenate, zip(*parts, strict=True))
    if least:
        note_min_score(source, least, len(weights), n_rows)
    places, proteins = encode_names(list(known))
    sources, targets = places[numbered].reshape(-1, 2).T
    return RawGraph(
        proteins, sources, targets, weights, f"`{header[score]}`",
        lines=lines, repeats_are_reports=True, filtered=True,
    )  # fmt: skip


def _min_score(given: float | None, out_of_one: bool) -> float:
    """On the file's scale: 700 and 0.7 mean the same. An export was filtered on the web site."""
    if given is None:
        return 0 if out_of_one else USUAL_MIN_SCORE
    if out_of_one:
        return given / FULL_SCORE if given > 1 else given
    return round(given * FULL_SCORE, 6) if given < 1 else given
