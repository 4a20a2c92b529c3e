"""What the formats that list nodes and edges share: ids, names and typed attributes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html.entities import html5
from typing import Any, NamedTuple

from swarm_nx.errors import option
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edges import as_text
from swarm_nx_adapters.inputs.raw_graph import TRUTHS, RawGraph

Columns = dict[str, Any]
MAX_DEPTH = 100
# A header may declare nodes that no line mentions, but not without bound.
MAX_UNLISTED_NODES = 1_000_000
# Every node or edge gets every attribute, so attributes that only a few have must not be countless.
MAX_ABSENT_VALUES = 20_000_000
_WHOLE = {"int", "integer", "long", "short", "byte", "biginteger"}
_NUMERIC = _WHOLE | {"float", "double", "bigdecimal"}


class Records(NamedTuple):
    ids: Sequence[Any]
    of_nodes: Columns
    ends: Iterable[Sequence[Any]]
    """The ids of all sources, and those of all targets."""
    of_edges: Columns


def from_records(
    records: Records,
    source: Source,
    options: GraphOptions,
    named_by: Sequence[str],
    **declared: Any,
) -> RawGraph:
    """Nodes are named by the first attribute of `named_by` that tells them apart, else by id."""
    place: dict[str, int] = {}
    for number, node in enumerate(records.ids):
        if node is None:
            raise source.error(f"node number {number + 1:,} has no id. Give each node its own.")
        if place.setdefault(str(node), number) != number:
            raise source.error(f"two nodes have the id {node!r:.60}. Give each its own.")
    try:
        sources, targets = ([place[str(node)] for node in end] for end in records.ends)
    except KeyError as error:
        raise source.error(
            f"an edge ends at {error!s:.60}, which is no node's id. Add that node."
        ) from None
    labels = {key: records.of_nodes[key] for key in named_by if key in records.of_nodes}
    return RawGraph(
        node_names(labels, list(place), source),
        sources,
        targets,
        attributes=records.of_nodes,
        edge_attributes=records.of_edges,
        declares_edges=declared.pop("multigraph", True),
        **_weights(records.of_edges, source, options),
        **declared,
    )


def _weights(of_edges: Columns, source: Source, options: GraphOptions) -> dict[str, Any]:
    by_word = {name.lower(): name for name in of_edges}
    if not (name := options.weight_column or by_word.get("weight") or by_word.get("value")):
        return {}
    if name not in of_edges:
        raise source.error(
            f"no edge has the attribute {name!r}. Give {option('weight_column')} one of: "
            f"{', '.join(of_edges) or '(there are none)'}."
        )
    if lacking := of_edges[name].count(None):
        source.note(f"{lacking:,} edges have no {name!r}, and weigh 1.")
    # As the graph's own weights, they need not be an attribute too.
    given = of_edges.pop(name) if name == "weight" and not options.unweighted else of_edges[name]
    weights = [x if type(x) is float else 1 if x is None else typed(x, "double") for x in given]
    return {"weights": weights, "weights_from": f"`{name:.40}`"}


def as_columns(count: int, cells: Iterable[tuple[int, str, Any]], source: Source) -> Columns:
    """From the place, name and value of each. A repeat makes a list, which no weight may be."""
    columns: Columns = {}
    for place, name, value in cells:
        if name not in columns:
            if len(columns) * count > len(source.data) + MAX_ABSENT_VALUES:
                raise source.error("its attributes are past the limit. Remove rare ones.")
            columns[name] = [None] * count
        column = columns[name]
        if (earlier := column[place]) is None:
            column[place] = value
        elif isinstance(earlier, list):
            earlier.append(value)
        else:
            column[place] = [earlier, value]
    return dict(sorted(columns.items()))


def columns_of(held: Sequence[Mapping[str, Any]], source: Source) -> Columns:
    cells = ((place, *pair) for place, each in enumerate(held) for pair in each.items())
    return as_columns(len(held), cells, source)


def node_names(labels: Mapping[str, Sequence[Any]], ids: list[str], source: Source) -> list[str]:
    """The first labels that name every node differently, as text, or else the ids."""
    for values in labels.values():
        names = [as_text(value) for value in values if value not in (None, "")]
        if len(set(names)) == len(ids):
            return names
    if labels:
        source.note(f"Nodes are named by their ids: not each has a {min(labels)} of its own.")
    return ids


def numbered_nodes(count: int, source: Source, line: int) -> list[str]:
    """Names from 1, for as many nodes as a header declares."""
    if not 0 <= count <= (limit := MAX_UNLISTED_NODES + len(source.data)):
        raise source.error(f"it declares {count:,} nodes; the limit is {limit:,}. Fix it.", line)
    return [str(node) for node in range(1, count + 1)]


def is_arc(word: Any, meanings: Mapping[str, bool], source: Source) -> bool:
    if (meaning := meanings.get(str(word).strip().lower())) is None:
        raise source.error(f"{word!r:.40} is no direction. Write one of: {', '.join(meanings)}.")
    return meaning


def typed(value: Any, kind: str) -> Any:
    """Text that is not of its declared type stays text, which is refused where it is used."""
    if not isinstance(value, str):
        return value
    if kind not in _NUMERIC:
        return TRUTHS.get(value.strip().lower(), value) if kind in ("boolean", "bool") else value
    try:
        if kind in _WHOLE and value.strip().lstrip("+-").isdecimal():
            return int(value)
        return float.fromhex(value) if "0x" in value else float(value)  # graph-tool writes 0x1p+1
    except (ValueError, OverflowError):
        return value


def unescaped(text: str) -> str:
    """Unlike `html.unescape`, this leaves `R&copy` alone and keeps control characters."""

    def character(found: re.Match[str]) -> str:
        if found[3]:
            return html5.get(found[3], found[0])
        code = int(found[1]) if found[1] else int(found[2], 16)
        return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else found[0]

    return re.sub(r"&(?:#(\d{1,7});|#x([0-9A-Fa-f]{1,6});|(\w+;))", character, text)
