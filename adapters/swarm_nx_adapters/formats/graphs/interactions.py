"""What the formats of the interaction databases share."""

from collections.abc import Iterable, Sequence
from sys import intern
from typing import Any

from swarm_nx.errors import option
from swarm_nx_adapters.formats.grid import Grid
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.headings import headed
from swarm_nx_adapters.inputs.names import encode_names
from swarm_nx_adapters.inputs.raw_graph import RawGraph
from swarm_nx_adapters.inputs.table import find_column

# The two names, whether the interaction is genetic, and its score or None.
Report = tuple[list[str], bool, Any]


def standard_column(header: list[str], words: Sequence[str], otherwise: int) -> int:
    """By its heading, so that columns may be moved, or else by its place in the format."""
    return (headed(header, words) or [otherwise])[0]


def end_columns(grid: Grid, header: list[str], options: GraphOptions, *usual: str) -> list[int]:
    width = max(len(row.cells) for row in grid.head)
    return [
        find_column(options.source_column or usual[0], header, width, "source_column", grid.source),
        find_column(options.target_column or usual[1], header, width, "target_column", grid.source),
    ]


def from_reports(reports: Iterable[Report], source: Source, options: GraphOptions) -> RawGraph:
    ends: list[str] = []
    scores, unwanted, remedy = [], 0, option("interactions", "all")
    for pair, genetic, score in reports:
        if options.interactions in ("all", "genetic" if genetic else "physical"):
            ends += map(intern, pair)
            scores.append(score)
        else:
            unwanted += 1
    if unwanted and not ends:
        raise source.error(f"it has no {options.interactions} rows. Give {remedy}.")
    if unwanted:
        source.change(
            f"Left out {unwanted:,} rows that are not {options.interactions}; {remedy} keeps them."
        )
    if scores and None not in scores:
        return from_pairs(ends, weights=scores, weights_from="the MIscores")
    if set(scores) - {None}:
        source.change("Only some rows have an MIscore, so none is used.")
    return from_pairs(ends)


def from_pairs(ends: Sequence[str], loners: Sequence[str] = (), **more: Any) -> RawGraph:
    """`ends` holds the two names of each row in turn."""
    codes, names = encode_names([*ends, *loners])
    sources, targets = codes[: len(ends)].reshape(-1, 2).T
    return RawGraph(names, sources, targets, repeats_are_reports=True, **more)
