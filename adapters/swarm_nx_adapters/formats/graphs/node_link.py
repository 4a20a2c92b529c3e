"""Node-link JSON, as networkx and d3 write it, and Cytoscape's JSON."""

import json
from typing import Any

from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.graphs.records import from_records
from swarm_nx_adapters.formats.source import Source

_OWN = "id", "source"


def parse(source: Source, options: GraphOptions) -> RawGraph:
    try:
        document = json.loads(source.data)
        # An escaped half of a character would stop every later step that writes the name.
        if b"\\ud" in source.data.lower():
            json.dumps(document, ensure_ascii=False).encode()
    except RecursionError:
        raise source.error("its brackets are nested too deeply for a graph.") from None
    except ValueError as error:
        raise source.error(f"it is not valid JSON: {error!s:.200}. Export it again.") from None
    try:
        lists = document.get("elements", document)
        nodes = [_fields(node) for node in lists["nodes"]]
        links = [_fields(link) for link in lists["links" if "links" in lists else "edges"]]
        edges = [(link.pop("source"), link.pop("target"), link) for link in links]
    except (AttributeError, KeyError, TypeError):
        raise source.error(
            'it is not a node-link graph, which has a list of "nodes", and "edges" or "links" '
            'that each have a "source" and a "target". Give the network\'s own file.'
        ) from None
    # Without ids, d3's links give the places of their nodes, or their names.
    by_place = all(type(end) is int for edge in edges for end in edge[:2])
    ids = [node.pop("id", i if by_place else node.get("name")) for i, node in enumerate(nodes)]
    named_by = ("label", "name") if all(str(each).isdecimal() for each in ids) else ()
    records, directed = list(zip(ids, nodes, strict=True)), document.get("directed") is True
    return from_records(records, edges, directed, source, options, named_by)


def _fields(record: Any) -> dict[str, Any]:
    """Cytoscape keeps them under `data`."""
    inner = record.get("data")
    return dict(inner if isinstance(inner, dict) and record.keys().isdisjoint(_OWN) else record)
