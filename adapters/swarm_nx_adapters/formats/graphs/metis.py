"""METIS: a header `nodes edges [format [node weights]]`, then each node's neighbours, from 1."""

import re

import numpy as np

from swarm_nx.errors import option
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import RawGraph, are_mirrored

_HEADER = re.compile(r"(\d{1,18})\s+(\d{1,18})(?:\s+([01]{1,3})(?:\s+(\d{1,4}))?)?")
_OTHERWISE = f"If this is an edge list and not METIS, give {option('format', 'csv')}."


def parse(source: Source, options: GraphOptions) -> RawGraph:
    numbered = enumerate(source.text.split("\n"), 1)
    lines = [(number, line) for number, line in numbered if not line.lstrip().startswith("%")]
    while lines and not lines[0][1].strip():
        del lines[0]
    header = _HEADER.fullmatch(lines[0][1].strip()) if lines else None
    if header is None:
        raise source.error(f"it does not start with the counts of nodes and edges. {_OTHERWISE}")
    n, rows = int(header[1]), lines[1:]
    if len(rows) < n or any(line.strip() for _, line in rows[n:]):
        raise source.error(
            f"the header declares {n:,} nodes, but another number of lines follows. {_OTHERWISE}",
            lines[0][0],
        )
    has_size, has_mass, weighted = (digit == "1" for digit in (header[3] or "").zfill(3))
    skipped = has_size + has_mass * int(header[4] or 1)
    if skipped:
        source.change(f"The sizes and weights of the nodes in {source.name} are ignored.")
    degrees, neighbours, weights = [], [], []
    for number, line in rows[:n]:
        words = line.split()[skipped:]
        try:
            row = list(map(int, words[:: 1 + weighted]))
            weights += list(map(float, words[1::2])) if weighted else []
            if (weighted and len(words) % 2) or (row and not 1 <= min(row) <= max(row) <= n):
                raise ValueError
        except ValueError:
            wanted = f"neighbours from 1 to {n}{', each with a weight' if weighted else ''}"
            raise source.error(f"{line.strip()!r:.60} is not a list of {wanted}.", number) from None
        degrees.append(len(row))
        neighbours += row
    sources, targets = np.repeat(np.arange(n), degrees), np.array(neighbours, np.int64) - 1
    values, once = np.array(weights) if weighted else None, sources <= targets
    if not are_mirrored(sources, targets):
        raise source.error(f"some edge is listed at only one of its ends. {_OTHERWISE}")
    if weighted and not are_mirrored(sources, targets, values):
        raise source.error("some edge has another weight at each of its ends. Give it one.")
    # Programs differ in how they count a self-loop.
    if (declared := int(header[2])) not in (once.sum(), len(sources) // 2):
        raise source.error(f"it declares {declared:,} edges, but lists {once.sum():,}. Fix it.")
    return RawGraph(
        [str(node) for node in range(1, n + 1)],
        sources[once],
        targets[once],
        None if values is None else values[once],
        lines=np.array([number for number, _ in rows[:n]])[sources[once]],
    )
