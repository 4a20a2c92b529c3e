"""GraphML.

networkx 3.7 refuses mixed directions and graph-tool's types, leaves defaults unapplied, and takes
twice as long. igraph 1.0 drops nested graphs and keys for "all", and refuses a weight that
has two types.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from swarm_nx_adapters.formats.graphs.markup import checked_graph, declared_columns, ends_of
from swarm_nx_adapters.formats.graphs.records import Columns, Records, from_records, is_arc
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import DIRECTIONS, TRUTHS, RawGraph

# Without hyperedges and locators, for which a graph of pairs has no place.
_GRAMMAR = {
    "": "graphml",
    "graphml": "desc key data graph",
    "key": "desc default",
    "graph": "desc data node edge",
    "node": "desc data port graph",
    "edge": "desc data graph",
}
# Ids that a program has counted out: 0, n0, or within a group n0::n1.
_COUNTER = re.compile(r"n?\d+(::n\d+)*")


def parse(source: Source, options: GraphOptions) -> RawGraph:
    root, top = checked_graph(source, _GRAMMAR)
    nodes, edges = list(top.iter("node")), list(top.iter("edge"))
    ids, of_nodes = [node.get("id") for node in nodes], _columns(nodes, "node", root, source)
    records = Records(ids, of_nodes, ends_of(edges), _columns(edges, "edge", root, source))
    # A label may be a class, so it gives way to ids that are names, unless Gephi's key holds it.
    counted = all(_COUNTER.fullmatch(node or "") for node in ids)
    worded = all(isinstance(label, str | None) for label in of_nodes.get("label", ()))
    labelled = worded and (counted or root.find("key[@id='label'][@for='node']") is not None)
    named_by = ["name", "label", "id"] if labelled else ["name"]
    # A nested graph comes after the one round it, and so has the last word on its own edges.
    usual: dict[Element, bool] = {}
    for graph in top.iter("graph"):
        if declared := graph.get("edgedefault"):
            usual |= dict.fromkeys(graph.iter("edge"), is_arc(declared, DIRECTIONS, source))
    one_way = [
        is_arc(own, TRUTHS, source) if (own := edge.get("directed")) else usual.get(edge, False)
        for edge in edges
    ]
    directed = top.get("edgedefault") == "directed"
    return from_records(records, source, options, named_by, directed=directed, one_way=one_way)


def _columns(elements: list[Element], owner: str, root: Element, source: Source) -> Columns:
    """Cytoscape gives a key for nodes and one for edges the same id, or declares only the first."""
    own = [key for key in root.findall("key") if key.get("for", "all") in (owner, "all")]
    keys = {key.get("id"): _declaration(key) for key in own}
    if len(keys) < len(own):
        raise source.error(f"two <key> elements for {owner}s have the same id. Give each its own.")

    def cells() -> Iterator[tuple[int, str | None, str | None]]:
        for place, element in enumerate(elements):
            for cell in element.findall("data"):
                if len(cell):  # yEd's drawing, which holds the label
                    yield place, "", (cell.findtext(".//NodeLabel") or "").strip()
                else:
                    yield place, cell.get("key"), cell.text

    others = {key.get("id"): (*_declaration(key)[:2], None) for key in root.findall("key")}
    keys = others | keys | {"": ("label", "string", None)}
    return declared_columns(len(elements), cells(), keys, source)


def _declaration(key: Element) -> tuple[str, str, str | None]:
    return (
        key.get("attr.name") or key.get("id", ""),
        key.get("attr.type", ""),
        key.findtext("default"),
    )
