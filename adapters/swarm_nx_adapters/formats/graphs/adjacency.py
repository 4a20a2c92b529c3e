"""An adjacency matrix as a table, with the nodes' names along its top and its side, or without."""

from collections.abc import Sequence

import numpy as np

from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.matrices import delimited, numbers_only
from swarm_nx_adapters.formats.names import clean_name
from swarm_nx_adapters.formats.numerals import is_number
from swarm_nx_adapters.formats.table import SAMPLE_ROWS, Table

# A smaller square of numbers could as well be an edge list.
MIN_UNNAMED_NODES = 5


def is_adjacency(table: Table) -> bool:
    return _is_named(table) or _is_unnamed(table)


def _is_named(table: Table) -> bool:
    top = [clean_name(cell) for cell in table.head[0].cells]
    side = [clean_name(row.cells[0]) for row in table.head[1:]]
    width = max(len(row.cells) for row in table.head)
    corner, names = ("", top) if len(top) == width - 1 else (top[0], top[1:])
    if len(names) < (3 if corner else 2) or is_number(corner) or 2 * len(set(side)) <= len(side):
        return False
    if len(side) > 2 * len(names):  # an edge list whose first row lacks a cell
        return False
    # R and spreadsheets' users spell a few names differently along the top.
    shared = len(set(side) & set(names))
    cells = [cell for row in table.head[1:] for cell in row.cells[1:50] if cell]
    return 2 * shared > min(len(names), SAMPLE_ROWS) and 2 * sum(map(is_number, cells)) > len(cells)


def _is_unnamed(table: Table) -> bool:
    rows = [row.cells for row in table.head]
    n = len(rows[0])
    if n < MIN_UNNAMED_NODES or len(rows) != min(n, SAMPLE_ROWS) or set(map(len, rows)) != {n}:
        return False
    block = np.array([cells[: len(rows)] for cells in rows], object)
    values = set(block.flat)
    return all(map(is_number, values)) and (len(values) <= 2 or bool((block == block.T).all()))


def parse_table(table: Table, options: GraphOptions) -> RawGraph:
    source, named = table.source, _is_named(table)
    read = delimited.parse(table, delimited.MatrixOptions(named, named), int(named))
    frame = numbers_only(read, "empty it").frame
    names = list(frame.index) if named else [str(node) for node in range(1, len(frame) + 1)]
    if named:
        for name in frame.index[frame.index.duplicated()][:1]:
            raise source.error(f"two rows of this adjacency matrix are {name!r:.60}. Keep one.")
        for name in sorted(set(names) ^ set(frame.columns))[:1]:
            raise source.error(f"{name!r:.60} needs both a row and a column. Spell them alike.")
        frame = frame[names]
    if frame.shape[0] != frame.shape[1]:
        raise source.error(f"an adjacency matrix must be square, not {frame.shape}. Mend it.")
    cells = frame.fillna(0).to_numpy()
    rows, columns = cells.nonzero()
    source.note(f"Read {source.name} as an adjacency matrix, in which 0 or a gap is no edge.")
    return from_cells(names, rows, columns, cells[rows, columns], options)


def from_cells(
    names: Sequence[str],
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    options: GraphOptions,
) -> RawGraph:
    """A matrix is undirected if it is symmetric, or if only one of its triangles is filled."""
    forth, back = np.lexsort([columns, rows]), np.lexsort([rows, columns])
    symmetric = (
        np.array_equal(rows[forth], columns[back])
        and np.array_equal(columns[forth], rows[back])
        and np.allclose(values[forth], values[back], rtol=1e-9, atol=0)
    )
    directed = not (symmetric or (rows <= columns).all() or (rows >= columns).all())
    kept = rows <= columns if symmetric and not options.directed else slice(None)
    weights = None if (values == 1).all() else values[kept]
    return RawGraph(names, rows[kept], columns[kept], weights, "the matrix's cells", directed)
