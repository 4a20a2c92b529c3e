"""PSI-MITAB 2.5 to 2.8, as IntAct and others export it."""

import re
from sys import intern

from swarm_nx_adapters.formats.graphs.interactions import (
    end_columns,
    find_column,
    from_pairs,
    header_of,
    is_wanted,
    note_unwanted,
)
from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.formats.table import open_table

# By heading, and the standard's place for each, counted from 0.
_COLUMNS = {
    "ids?interactora": 0,
    "ids?interactorb": 1,
    "interactiontypes?": 11,
    "confidence(value|score)s?": 14,
    "negative": 35,
}
_GENETIC = re.compile(r"genetic|synthetic|suppress|epistati|phenotyp")
_SCORE = re.compile(r"miscore:(\d*\.?\d+)")


def parse(source: Source, options: GraphOptions) -> RawGraph:
    if options.weight_column:
        raise source.error("MITAB's weights are its MIscores. Leave out --weight-column.")
    table = open_table(source)
    header, skip = header_of(table, ("idsinteractor", "idinteractor"))
    a, b, kind, confidence, denial = (find_column(header, *column) for column in _COLUMNS.items())
    columns = end_columns(table, header, options, str(a + 1), str(b + 1))
    if not header and not any(_is_standard(row.cells) for row in table.head):
        raise source.error("the columns are not in MITAB's order. Restore it, or add its header.")
    ends: list[str] = []
    scores, unwanted, void = [], 0, 0
    for _, cells in table.rows(skip, max(*columns, kind, confidence) + 1):
        pair = [_identifier(cells[column]) for column in columns]
        negative = len(cells) > denial and cells[denial].strip().lower() == "true"
        if negative or not all(pair):
            void += 1
        elif is_wanted(bool(_GENETIC.search(cells[kind])), options):
            ends += pair
            score = _SCORE.search(cells[confidence])
            scores += [float(score[1])] if score else []
        else:
            unwanted += 1
    note_unwanted(source, len(ends), unwanted, options)
    if void:
        source.notes.append(f"Left out {void:,} rows that are negative or name one interactor.")
    if scores and 2 * len(scores) == len(ends):
        return from_pairs(ends, weights=scores, weights_from="the MIscores")
    if scores:
        source.notes.append("Only some rows have an MIscore, so none is used.")
    return from_pairs(ends)


def _is_standard(cells: list[str]) -> bool:
    """Identifiers come first, and the detection method and the type are in their places."""
    terms = [i for i, cell in enumerate(cells[:12]) if "mi:" in cell.lower() and i not in (4, 5)]
    return bool(terms) and set(terms) <= {2, 3, 6, 11} and all(":" in cell for cell in cells[:2])


def _identifier(cell: str) -> str:
    """`P12345` from `uniprotkb:P12345(text)|...`; empty for `-`."""
    value = cell.split("|")[0].strip().split(":", 1)[-1]
    name = value.split('"')[1] if value.startswith('"') else value.split("(")[0]
    return "" if name == "-" else intern(name)
