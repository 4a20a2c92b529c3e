"""What a file holds, judged by its first rows, for those who have not said."""

import re
from dataclasses import replace
from typing import Literal

from swarm_nx_adapters.examples.complexes import NETWORKS
from swarm_nx_adapters.examples.graphs import GRAPHS
from swarm_nx_adapters.examples.tables import TABLES
from swarm_nx_adapters.formats import groups
from swarm_nx_adapters.formats.annotations import names_terms
from swarm_nx_adapters.formats.biclusters import starts_like_biclusters
from swarm_nx_adapters.formats.graphs import format_of
from swarm_nx_adapters.formats.graphs.adjacency import is_adjacency
from swarm_nx_adapters.formats.graphs.edge_table import has_fractions, names_ends
from swarm_nx_adapters.formats.matrices import expression
from swarm_nx_adapters.formats.names import plain_word
from swarm_nx_adapters.formats.numerals import is_number
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.formats.table import Table, open_table

Kind = Literal[
    "network", "table", "groups", "annotations", "ontology", "aliases", "symbols", "biclusters",
    "result",
]  # fmt: skip

EXAMPLES: dict[str, Kind] = {
    **dict.fromkeys(GRAPHS | NETWORKS, "network"),
    **dict.fromkeys(TABLES, "table"),
}
_MARKS: dict[bytes, Kind] = {
    rb'\A\s*\{\s*"format": *"swarm-nx"': "result",
    rb"(?m)^\[Term\]|\Aformat-version:": "ontology",
    rb"(?i)\A\W*gaf-version": "annotations",
    rb"(?i)\bstring_protein_id\b": "aliases",
    rb"(?im)^!platform_table_begin|\A\^platform": "symbols",
}
_SYMBOL_HEADINGS = {"genesymbol", "symbol", "ilmngene", "geneassignment"}


def kind_of(source: Source) -> Kind:
    start = source.data[:100_000]
    for mark, kind in _MARKS.items():
        if re.search(mark, start):
            return kind
    if format_of(source) != "edge_table" or re.search(rb"(?m)\{('\w+': .*)?\}$", start[:2000]):
        return "network"
    if expression.is_gct(source) or expression.is_series_matrix(source):
        return "table"
    if starts_like_biclusters(source):
        return "biclusters"
    if source.suffix == ".gmt":
        return "groups"
    return _kind_of_table(open_table(replace(source, notes=[], comments={})))


def _kind_of_table(table: Table) -> Kind:
    top, rows = table.head[0].cells, [row.cells for row in table.head[1:] or table.head]
    width = max(map(len, rows))

    def mostly_numbers(column: int) -> bool:
        return 2 * sum(is_number("".join(row[column : column + 1])) for row in rows) > len(rows)

    numeric = [column for column in range(min(width, 50)) if mostly_numbers(column)]
    measured = [column for column in numeric if has_fractions(table, column)]
    if len(numeric) <= 3 and groups.find_header(table):
        return "groups"
    if is_adjacency(table) or (len(numeric) < 20 and (names_ends(top) or names_ends(table.remark))):
        return "network"
    if not measured and _SYMBOL_HEADINGS & set(map(plain_word, top[1:])):
        return "symbols"
    with_go = sum("go:" in "".join(row).lower() for row in rows)
    if not measured and (3 * with_go > len(rows) or names_terms(top)):
        return "annotations"
    if len(set(map(len, rows))) > 2 and not measured:
        return "groups"
    if width == 2 and not measured and groups.are_labels(rows) and not _is_edges(rows):
        return "groups"
    named_rows = 0 not in numeric and 1 in numeric
    if {0, 1} & set(measured) or len(numeric) > 3 or named_rows or (width == 1 and numeric):
        return "table"
    return "network" if width > 1 and (width < 4 or numeric) else "groups"


def _is_edges(pairs: list[list[str]]) -> bool:
    """Labels are few; the partners of nodes are many."""
    return 2 * len({label for _, label in pairs}) > len({node for node, _ in pairs})
