"""Node-link JSON, as networkx and d3 write it, and Cytoscape's JSON."""

from typing import Any

from swarm_nx_adapters.formats.graphs.records import Records, columns_of, from_records
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import RawGraph


def parse(source: Source, options: GraphOptions) -> RawGraph:
    document = source.json()
    document = document if isinstance(document, dict) else {"elements": document}
    directed, multigraph = (document.get(x) in (True, "true") for x in ("directed", "multigraph"))
    try:
        nodes, links = _nodes_and_links(document.get("elements", document))
        ends = [[link.pop(end) for link in links] for end in ("source", "target")]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise source.error(
            'it is not a node-link graph, which has a list of "nodes", and one of "edges" or '
            '"links" that each have a "source" and a "target". Give the network\'s own file.'
        ) from None
    # Without ids, d3's links give the places of their nodes, or their names.
    by_place = all(type(node) is int for end in ends for node in end)
    ids = [node.pop("id", i if by_place else node.get("name")) for i, node in enumerate(nodes)]
    named_by = ("label", "name") if all(str(each).isdecimal() for each in ids) else ()
    records = Records(ids, columns_of(nodes, source), ends, columns_of(links, source))
    return from_records(
        records, source, options, named_by, directed=directed, multigraph=multigraph
    )


def _nodes_and_links(lists: Any) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    if isinstance(lists, list):  # Cytoscape.js takes both in one list
        elements, lists = lists, {"nodes": [], "edges": []}
        for element in elements:
            usual = "edges" if {"source", "target"} <= element["data"].keys() else "nodes"
            lists[element.get("group", usual)].append(element)
    (links,) = (lists[name] for name in ("links", "edges") if name in lists)
    return list(map(_fields, lists["nodes"])), list(map(_fields, links))


def _fields(record: Any) -> dict[str, Any]:
    """Cytoscape keeps them under `data`, beside its drawing, and sigma.js some in `attributes`."""
    if isinstance(record.get("data"), dict) and record.keys().isdisjoint(("id", "source")):
        return dict(record["data"])
    nested = [name for name in ("data", "attributes") if isinstance(record.get(name), dict)]
    inner = {key: value for name in nested for key, value in record[name].items()}
    return inner | {key: value for key, value in record.items() if key not in nested}
