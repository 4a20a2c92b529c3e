"""PSI-MITAB 2.5 to 2.8, as IntAct and others export it."""

import re
from sys import intern

from swarm_nx_adapters.formats.graphs.interactions import (
    end_columns,
    from_pairs,
    header_of,
    is_wanted,
    note_unwanted,
)
from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.formats.table import open_table

# Columns, counted from 0.
TYPE, CONFIDENCE, NEGATIVE = 11, 14, 35
_GENETIC = re.compile(r"genetic|synthetic|suppress|epistati|phenotyp")
_SCORE = re.compile(r"miscore:(\d*\.?\d+)")


def parse(source: Source, options: GraphOptions) -> RawGraph:
    if options.weight_column:
        raise source.error("MITAB's weights are its MIscores. Leave out --weight-column.")
    table = open_table(source)
    header, skip = header_of(table, ("idsinteractor", "idinteractor"))
    columns = end_columns(table, header, options, "1", "2")
    ends: list[str] = []
    scores, unwanted, void = [], 0, 0
    for _, cells in table.rows(skip, max(*columns, CONFIDENCE) + 1):
        pair = [_identifier(cells[column]) for column in columns]
        negative = len(cells) > NEGATIVE and cells[NEGATIVE].strip().lower() == "true"
        if negative or not all(pair):
            void += 1
        elif is_wanted(bool(_GENETIC.search(cells[TYPE])), options):
            ends += pair
            score = _SCORE.search(cells[CONFIDENCE])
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


def _identifier(cell: str) -> str:
    """`P12345` from `uniprotkb:P12345(text)|...`; empty for `-`."""
    value = cell.split("|")[0].strip().split(":", 1)[-1]
    name = value.split('"')[1] if value.startswith('"') else value.split("(")[0]
    return "" if name == "-" else intern(name)
