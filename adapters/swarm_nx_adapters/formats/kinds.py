"""What a file holds: by its format, or else judged by its first rows."""

import os
import re
from itertools import combinations
from typing import Literal, cast

from swarm_nx_adapters.examples import PREFIX, is_example
from swarm_nx_adapters.examples.complexes import NETWORKS
from swarm_nx_adapters.examples.graphs import GRAPHS
from swarm_nx_adapters.examples.tables import TABLES
from swarm_nx_adapters.formats.annotations import heads_annotations
from swarm_nx_adapters.formats.biclusters import starts_like_biclusters
from swarm_nx_adapters.formats.graphs.edge_list import declares_edges
from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.groups import are_labels
from swarm_nx_adapters.formats.labels import heads_groups
from swarm_nx_adapters.formats.options import FileOptions
from swarm_nx_adapters.formats.rows import cell_at
from swarm_nx_adapters.formats.signatures import is_json_of_groups, kind_of_format
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.annotations import GO_ID
from swarm_nx_adapters.inputs.headings import SYMBOLS, WEIGHTS, headed, node_pair
from swarm_nx_adapters.inputs.numerals import any_number, is_number

Kind = Literal[
    "network", "table", "groups", "annotations", "ontology", "aliases", "symbols", "biclusters",
    "result",
]  # fmt: skip

EXAMPLES: dict[str, Kind] = {
    **dict.fromkeys(GRAPHS | NETWORKS, "network"),
    **dict.fromkeys(TABLES, "table"),
}
_MARKS: dict[bytes, Kind] = {
    rb"(?m)^\[Term\]": "ontology",
    rb"(?i)\bstring_protein_id\b": "aliases",
    rb"(?im)^!platform_table_begin": "symbols",
}
# An edge list has a weight and a time at most, unless its headings say what it is.
MOST_EDGE_COLUMNS, SAMPLE_COLUMNS = 5, 50


def kind_of(source: Source, options: FileOptions) -> Kind:
    if is_json_of_groups(source.data, source.format):
        return "groups"
    if declared := kind_of_format(source.format):
        return cast(Kind, declared)
    for mark, kind in _MARKS.items():
        if re.search(mark, source.data[:100_000]):
            return kind
    if declares_edges(source):
        return "network"
    if starts_like_biclusters(source):
        return "biclusters"
    return _kind_of_table(open_grid(source, options))


def holds_network(path: FilePath, options: FileOptions, by_rows: bool = True) -> bool:
    """For commands that take a table or a network: whether the file says that it is a network."""
    if is_example(path):
        return EXAMPLES.get(str(path).removeprefix(PREFIX).lower()) == "network"
    if not os.path.isfile(path):  # A pipe can be read only once.
        return False
    source = open_source(path, options.encoding, options.format)
    if (declared := kind_of_format(source.format)) or not by_rows:
        return declared == "network"
    return declares_edges(source) or _heads_edges(open_grid(source, options))


def _heads_edges(grid: Grid) -> bool:
    return bool(node_pair(grid.top) or node_pair(grid.remark))


def _kind_of_table(grid: Grid) -> Kind:
    """Only `inspect` asks this, and it says what it took the file for."""
    top, rows = grid.top, grid.sample(1) or grid.sample()
    width = max(map(len, rows))
    columns = [[cell_at(row, c) for row in rows] for c in range(min(width, SAMPLE_COLUMNS))]
    numeric = [c for c, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(rows)]
    measured = [c for c in numeric if any(any_number(cell) % 1 > 0 for cell in columns[c])]
    square = 2 * len({*top[1:]} & {*columns[0]}) > len(rows) > 1 and width <= len(top) + 1
    if _heads_edges(grid) or (square and len(numeric) >= len(columns) - 1 > 1):
        return "network"
    if len(numeric) <= 3 and (heads_groups(top) or heads_groups(grid.remark)):
        return "groups"
    if not measured and headed(top[1:], SYMBOLS):
        return "symbols"
    with_go = sum(bool(GO_ID.search("".join(row).upper())) for row in rows)
    if not measured and (3 * with_go > len(rows) or heads_annotations(top)):
        return "annotations"
    if not measured and len(set(map(len, grid.sample()))) > 2:
        return "groups"
    if not measured and are_labels(rows) and 2 * len(set(columns[1])) <= len(rows):
        return "groups"
    text = [c for c in range(min(width, 3)) if c not in numeric]
    if width <= MOST_EDGE_COLUMNS and not {0, 1} & set(measured):
        unheaded = all(map(is_number, top[:2])) or bool(headed(top, WEIGHTS))
        shares = any({*columns[a]} & {*columns[b]} - {""} for a, b in combinations(text, 2))
        if (
            shares
            or (text[:2] == [0, 1] and len(numeric) < 2)
            or (unheaded and width > 1 and (width < 4 or not measured))
        ):
            return "network"
    return "table" if numeric else "groups"
