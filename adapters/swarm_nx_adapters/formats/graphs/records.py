"""Formats that list nodes and edges, each with its attributes: GML, GEXF and node-link JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from swarm_nx_adapters.formats.graphs.raw import (
    GraphOptions,
    RawGraph,
    first_unique,
    weight_attribute,
)
from swarm_nx_adapters.formats.source import Source

Attributes = Mapping[str, Any]
# Every node gets every attribute, so attributes that only a few have must not be countless.
MAX_ABSENT_VALUES = 20_000_000


def from_records(
    nodes: Sequence[tuple[Any, Attributes]],
    edges: Sequence[tuple[Any, Any, Attributes]],
    directed: bool,
    source: Source,
    options: GraphOptions,
    named_by: Sequence[str] = ("label", "name"),
) -> RawGraph:
    """Nodes are named by the first attribute of `named_by` that tells them apart, else by id."""
    place: dict[str, int] = {}
    for number, (node, _) in enumerate(nodes):
        if place.setdefault(str(node), number) != number:
            raise source.error(f"two nodes have the id {node!r:.60}. Give each its own.")
    try:
        ends = [[place[str(edge[end])] for edge in edges] for end in (0, 1)]
    except KeyError as error:
        raise source.error(
            f"an edge ends at {error!s:.60}, which is no node's id. Add it."
        ) from None
    keys = sorted({key for _, held in nodes for key in held})
    if len(keys) * len(nodes) > len(source.data) + MAX_ABSENT_VALUES:
        raise source.error(f"{len(keys):,} node attributes are past the limit. Remove rare ones.")
    attributes: dict[str, Any] = {key: [held.get(key) for _, held in nodes] for key in keys}
    weight = weight_attribute(sorted({key for *_, held in edges for key in held}), source, options)
    return RawGraph(
        first_unique(*map(attributes.get, named_by), list(place)),
        ends[0],
        ends[1],
        [held.get(weight, 1) for *_, held in edges] if weight else None,
        f"the edge attribute {weight!r}",
        directed,
        attributes=attributes,
    )
