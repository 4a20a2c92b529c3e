"""Edges that an agent passes in a call. They mean what the same rows would mean in a file."""

from collections.abc import Sequence
from typing import Any

from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph, settle
from swarm_nx_adapters.formats.names import encode_names
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edges import EdgeList


def from_rows(rows: Sequence[Sequence[Any]], options: GraphOptions) -> EdgeList:
    codes, names = encode_names([name for row in rows for name in row[:2]])
    weighted = any(len(row) > 2 for row in rows)
    weights = [row[2] if len(row) > 2 else 1 for row in rows] if weighted else None
    raw = RawGraph(names, codes[0::2], codes[1::2], weights, "the third values")
    return settle(raw, Source("edges", "", b""), options)
