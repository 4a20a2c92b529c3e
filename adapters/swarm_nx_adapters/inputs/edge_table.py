"""A table of edges, a user's own or a file's, as a graph."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import option
from swarm_nx_adapters.inputs import adjacency
from swarm_nx_adapters.inputs.edge_columns import Roles, edge_roles
from swarm_nx_adapters.inputs.edge_options import EdgeOptions
from swarm_nx_adapters.inputs.edges import LAYER, EdgeList, as_text
from swarm_nx_adapters.inputs.headings import node_pair, plain_word
from swarm_nx_adapters.inputs.names import check_names, encode_names, note_lookalikes, whole_numbers
from swarm_nx_adapters.inputs.numerals import GAPS
from swarm_nx_adapters.inputs.origin import Origin
from swarm_nx_adapters.inputs.raw_graph import (
    DIRECTIONS,
    TRUTHS,
    RawGraph,
    normalise_edges,
    side_attribute,
)
from swarm_nx_adapters.inputs.table import Column, Table, table_of


def frame_edges(frame: pd.DataFrame, options: EdgeOptions) -> EdgeList:
    """The caller's DataFrame, whose nodes keep the values that it holds."""
    origin = Origin("The DataFrame", unit="row")
    if frame.empty:
        raise origin.error("it has no edges. Give one row for each.")
    if all(frame.index.names) and frame.index.nlevels > 1:  # as `groupby` leaves it
        frame = frame.reset_index(allow_duplicates=True)
    table = table_of(frame, origin)
    if raw := adjacency.from_labelled(frame, origin, options):
        values = [*frame.index, *frame.columns]
    elif raw := adjacency.from_table(table, options, first_number=0):
        values = [*(table[0].distinct[1] if table.header else ()), *frame.columns]
    else:
        roles = edge_roles(table, options)
        raw = _from_rows(table, roles, options)
        values = [value for end in roles.ends for value in table[end].distinct[1]]
    if not all(type(value) is str for value in values):
        held = {as_text(value).strip(): _plain(value) for value in reversed(values)}
        raw = replace(raw, names=[held.get(name, name) for name in raw.names])
    return normalise_edges(raw, origin, options)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def from_table(table: Table, options: EdgeOptions) -> RawGraph:
    """An adjacency matrix, or one edge a row. The nodes are named by text."""
    matrix = adjacency.from_table(table, options)
    return matrix or _from_rows(table, edge_roles(table, options), options)


def _from_rows(table: Table, roles: Roles, options: EdgeOptions) -> RawGraph:
    ends, weight, layer = roles
    raw = _with_nodes(table, ends)
    if weight is not None:
        raw = replace(raw, weights=weights_in(table[weight]), weights_from=table.named(weight))
    if _has_two_sides(raw, table, ends, options):
        raw = _with_sides(raw, table, ends)
    others = [c for c in range(table.width) if c not in (*ends, weight, layer)]
    others = [c for c in others if not table[c].is_empty]
    kept = {table.heading(c): _values(table[c]) for c in others if table.heading(c)}
    raw = replace(raw, edge_attributes={name: x for name, x in kept.items() if name != "weight"})
    if layer is not None:
        table[layer].refuse_empty("the layer or time is missing. Fill it in.")
        attributes = raw.edge_attributes | {LAYER: _values(table[layer])}
        raw = replace(raw, edge_attributes=attributes, has_layers=True)
    for column in others if options.directed is None and table.header else ():
        if (arcs := _directions(table[column])) is not None:
            return replace(raw, one_way=arcs)
    return raw


def _with_nodes(table: Table, ends: list[int]) -> RawGraph:
    origin, lines, (one, other) = table.origin, table.frame.index, (table[end] for end in ends)
    places, names = encode_names(one.names + other.names)
    if respelt := whole_numbers(names, origin):
        merged, names = encode_names(respelt)
        places = merged[places]
    sources, targets = places[one.distinct[0]], places[len(one.names) :][other.distinct[0]]
    check_names(names, lambda code: lines[((sources == code) | (targets == code)).argmax()], origin)
    note_lookalikes(origin, names)
    if gaps := GAPS.intersection(names):
        origin.note(f"{min(gaps)} is a node like the others. If it marks a gap, remove its rows.")
    table.refuse_repeated_header(ends)
    listed = all(x[-1] == ":" for x in one.names) or all(x[0] in "([{" for x in one.names)
    if listed and not _shared_nodes(len(names), sources, targets).any():
        raise origin.error("its names hold the brackets or colons of a list. Remove them.")
    read_from = " and ".join(map(table.named, ends))
    return RawGraph(names, sources, targets, lines=lines, read_from=read_from)


def weights_in(column: Column) -> np.ndarray:
    table, remedy = column.table, f"Fix the cell, or give {option('unweighted', True)}."
    column.refuse_text(remedy)
    if (missing := np.isnan(column.numbers)).any():
        line = table.frame.index[missing.argmax()]
        raise table.origin.error(f"the weight is missing. {remedy}", line)
    return column.numbers


def _values(column: Column) -> Any:
    """A file's cells as text, and the caller's as they are."""
    return column.by_row(column.names) if column.table.retyped else column.cells.array


def _shared_nodes(n: int, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return (np.bincount(sources, minlength=n) > 0) & (np.bincount(targets, minlength=n) > 0)


def _has_two_sides(raw: RawGraph, table: Table, ends: list[int], options: EdgeOptions) -> bool:
    """Whether the two columns number different things, so that user 5 is not film 5."""
    if options.bipartite is not None:
        return options.bipartite
    one, other = (plain_word(table.heading(end)) for end in ends)
    # `u` and `v`, or `user1` and `user2`, are alike.
    if one[:-1] == other[:-1] or node_pair([one, other]):
        return False
    numbered = all(map(str.isdecimal, raw.names))
    if not (numbered and _shared_nodes(len(raw.names), raw.sources, raw.targets).any()):
        return False
    raise table.question(
        f"do {raw.read_from} number the same things? Give {option('bipartite', False)} if so, or "
        f"{option('bipartite', True)} if not.",
        "bipartite",
        [False, True],
    )


def _with_sides(raw: RawGraph, table: Table, ends: list[int]) -> RawGraph:
    """Where a name is on both sides, all names start with their side's title."""
    (left, sources), (right, targets) = (
        np.unique(end, return_inverse=True) for end in (raw.sources, raw.targets)
    )
    titles = [table.heading(end) or f"side {number}" for number, end in enumerate(ends, 1)]
    table.origin.note(f"The columns of nodes are two sides, of {len(left):,} and {len(right):,}.")
    form = "{} {}" if _shared_nodes(len(raw.names), raw.sources, raw.targets).any() else "{1}"
    sides = zip(titles, (left, right), strict=True)
    return replace(
        raw,
        names=[form.format(title, raw.names[node]) for title, side in sides for node in side],
        sources=sources,
        targets=targets + len(left),
        attributes=side_attribute(len(left), len(right)),
    )


def _directions(column: Column) -> np.ndarray | None:
    """Whether each edge is directed, if this is Gephi's `Type` or Cytoscape's `directed`."""
    table = column.table
    meanings = {"type": DIRECTIONS, "directed": DIRECTIONS | TRUTHS}.get(
        plain_word(table.heading(column.place))
    )
    arcs = [meanings.get(name.lower()) for name in column.names] if meanings else []
    if all(arc is None for arc in arcs):
        return None
    if None in arcs:
        raise table.question(
            f"{table.named(column.place)} does not say of every edge if it is directed. Fill it "
            f"in, or give {option('directed', True)} or {option('directed', False)}.",
            "directed",
            [True, False],
        )
    return column.by_row(arcs, bool)
