"""A matrix as a graph: a square of nodes by nodes, or one side by the other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.edge_columns import AS_TABLE, NAME_ENDS
from swarm_nx_adapters.inputs.edge_options import EdgeOptions
from swarm_nx_adapters.inputs.edges import ROUNDING, as_text, matrix_edges
from swarm_nx_adapters.inputs.headings import WEIGHTS, headed, is_blank, node_pair, plain_word
from swarm_nx_adapters.inputs.origin import Origin
from swarm_nx_adapters.inputs.raw_graph import RawGraph, side_attribute
from swarm_nx_adapters.inputs.table import Table

# A smaller square of bare numbers could as well be an edge list: user, item, rating and time.
FEWEST_UNNAMED = 5
# Beside the rows' names, fewer columns could be an edge's other end and its weight.
FEWEST_NAMED = 3


def from_labelled(frame: pd.DataFrame, origin: Origin, options: EdgeOptions) -> RawGraph | None:
    """A DataFrame whose index names its rows. None if that makes no matrix of it."""
    index = frame.index
    if index.nlevels > 1 or (index.dtype.kind in "iu" and index.name is None and _bare(frame)):
        return None
    header = ["", *map(as_text, frame)]
    cells = frame.set_axis(header[1:], axis=1).reset_index(allow_duplicates=True)
    return from_table(Table(cells, header, origin), options)


def _bare(frame: pd.DataFrame) -> bool:
    """Whether its index only counts rows, and does not repeat the names of its columns."""
    small = isinstance(frame.columns, pd.RangeIndex) and len(frame) < FEWEST_UNNAMED
    return small or len(frame) != frame.shape[1] or set(frame.index) != set(frame.columns)


def from_table(table: Table, options: EdgeOptions, first_number: int = 1) -> RawGraph | None:
    """None if the table is a list of edges. Nodes without names count from `first_number`."""
    chosen = options.source_column or options.target_column or options.weight_column
    if chosen or options.layered:
        return None
    table = _square_part(table)
    # Which spares a long list of edges the reading of its names as numbers.
    if (spare := table.width - len(table)) not in (0, 1) and not options.bipartite:
        return None
    if not all(table.parsed[c] or table[c].is_numeric for c in range(1, table.width)):
        return None
    named = not table[0].is_numeric or (bool(table.header) and is_blank(table.heading(0)))
    named |= spare == 1 and bool(table.header)
    rows, columns = table[0].texts() if named else [], table.header[named:]
    square = spare == named
    matching = square and 2 * len(set(rows) & set(columns)) > len(table) > 1
    if not matching and (node_pair(table.header) or headed(table.header, WEIGHTS)):
        return None
    wide = table.width - named >= (FEWEST_NAMED if named else FEWEST_UNNAMED)
    if options.bipartite and (matching or (wide and len(set(rows)) == len(rows))):
        cells = _cells(table, named)
        if not (square and _joins_two_sides(cells) and (matching or not named)):
            return _from_rectangle(cells, rows, columns, table.origin)
    if not (matching or (square and len(table) >= FEWEST_UNNAMED)):
        return None
    cells = _cells(table, named)
    if matching and list(map(plain_word, rows)) != list(map(plain_word, columns)):
        cells = cells[:, _column_order(rows, columns, table.origin)]
    elif not matching and options.directed is None and not _mirrors(cells):
        raise table.question(
            f"this square of numbers may be an adjacency matrix; if so, give "
            f"{option('directed', True)}. For an edge list, give {NAME_ENDS}. {AS_TABLE}",
            "directed",
            [True, False],
        )
    names = rows or columns or [str(number + first_number) for number in range(len(cells))]
    _check_unique(names, "rows", table.origin)
    ones, others = cells.nonzero()
    return from_cells(names, ones, others, cells[ones, others], table.origin, options)


def _square_part(table: Table) -> Table:
    """If one column holds the headings of others: that column, and then those."""
    # Only so can it be, and a long list of edges need not be searched.
    if not FEWEST_NAMED <= len(table) < len(table.header):
        return table
    for place in (c for c in range(table.width) if not table.parsed[c]):
        if len(names := set(table[place].names)) == len(table) and names <= set(table.header):
            nodes = [c for c, name in enumerate(table.header) if name in names and c != place]
            if others := sorted(set(range(table.width)) - {place, *nodes}):
                shown = ", ".join(map(table.titles.__getitem__, others))
                table.origin.change(f"Left out columns that are no nodes: {shown:.200}.")
            return table.only([place, *nodes])
    return table


def _cells(table: Table, named: bool) -> Floats:
    """With 0 for a gap."""
    columns = range(named, table.width)
    for column in (c for c in columns if not table.parsed[c]):
        table[column].refuse_text("Fix or empty it.")
    values = table.numbers(columns)
    return np.where(np.isnan(values), 0, values)


def _mirrors(cells: Floats) -> bool:
    """Up to rounding, or by filling one triangle."""
    one_triangle = not (np.triu(cells, 1).any() and np.tril(cells, -1).any())
    return one_triangle or np.allclose(cells, cells.T, ROUNDING, ROUNDING * abs(cells).mean())


def _joins_two_sides(cells: Floats) -> bool:
    """Whether, as an adjacency matrix, it could be that of a bipartite graph."""
    linked = cells != 0
    undirected = (linked == linked.T).all() and not linked.diagonal().any()
    return bool(undirected or not (linked.any(axis=0) & linked.any(axis=1)).any())


def _column_order(rows: list[str], columns: list[str], origin: Origin) -> np.ndarray:
    _check_unique(columns, "columns", origin)
    if odd := set(rows) ^ set(columns):
        raise origin.error(f"{min(odd)!r:.60} needs both a row and a column. Spell them alike.")
    return pd.Index(columns).get_indexer(rows)


def _check_unique(names: list[str], what: str, origin: Origin) -> None:
    if (labels := pd.Index(names)).has_duplicates:
        name = labels[labels.duplicated()][0]
        raise origin.error(f"two {what} of this matrix are called {name!r:.60}. Keep one.")


def _from_rectangle(cells: Floats, rows: list[str], columns: list[str], origin: Origin) -> RawGraph:
    rows = rows or list(map(str, range(cells.shape[0])))
    columns = columns or list(map(str, range(cells.shape[1])))
    _check_unique(rows, "rows", origin)
    _check_unique(columns, "columns", origin)
    if not set(rows).isdisjoint(columns):
        rows, columns = [f"row {name}" for name in rows], [f"column {name}" for name in columns]
    ones, others = cells.nonzero()
    return from_two_sides(rows + columns, len(rows), ones, others, cells[ones, others])


def from_two_sides(
    names: Sequence[Any], n_rows: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> RawGraph:
    """`names` are those of the rows, and then of the columns."""
    return RawGraph(
        names,
        rows,
        columns + n_rows,
        None if (values == 1).all() else values,
        "its cells",
        attributes=side_attribute(n_rows, len(names) - n_rows),
        read_from="a matrix of two sides",
    )


def from_cells(
    names: Sequence[Any],
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    origin: Origin,
    options: EdgeOptions,
) -> RawGraph:
    kept, directed, notes = matrix_edges(len(names), rows, columns, values, options.directed)
    weights = None if (values == 1).all() else values[kept]
    origin.notes.extend(notes)
    ends = rows[kept], columns[kept]
    return RawGraph(names, *ends, weights, "its cells", directed, read_from="an adjacency matrix")
