"""GEXF 1.1 to 1.3. networkx 3.7 leaves defaults unapplied and refuses mixed directions."""

from typing import Any
from xml.etree.ElementTree import Element

from swarm_nx.errors import option
from swarm_nx_adapters.formats.graphs.markup import checked_graph, declared_columns, ends_of
from swarm_nx_adapters.formats.graphs.records import Columns, Records, from_records, is_arc, typed
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edges import LAYER
from swarm_nx_adapters.inputs.raw_graph import DIRECTIONS, RawGraph

_PARTS = "attvalues spells slices color position size shape thickness"
_GRAMMAR = {
    "": "gexf",
    "gexf": "meta graph",
    "graph": "attributes nodes edges",
    "attributes": "attribute",
    "attribute": "default options",
    "nodes": "node",
    "edges": "edge",
    "node": f"nodes edges parents {_PARTS}",
    "edge": _PARTS,
    "attvalues": "attvalue",
}
_TIMES = {"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}


def parse(source: Source, options: GraphOptions) -> RawGraph:
    _, graph = checked_graph(source, _GRAMMAR)
    timed = any(not _TIMES.isdisjoint(element.attrib) for element in graph.iter())
    if timed and not options.layered:
        source.change(f"The times in {source.name} are ignored: all periods make one network.")
    directed = is_arc(usual := graph.get("defaultedgetype", "undirected"), DIRECTIONS, source)
    nodes, edges = list(graph.iter("node")), list(graph.iter("edge"))
    of_nodes, of_edges = (
        _columns(nodes, "node", graph, source),
        _columns(edges, "edge", graph, source),
    )
    if timed and options.layered and options.layer_column not in of_edges:
        of_edges |= _moments(edges, options.layer_column, source)
    for name in [name for name in of_edges if name.lower() == "weight"]:
        if any(isinstance(weight, list) for weight in of_edges[name]):
            source.change(f"An edge of {source.name} whose weight varies in time weighs their sum.")
            of_edges[name] = [_total(weight) for weight in of_edges[name]]
    types = [edge.get("type", usual) for edge in edges]
    if any(word.lower() not in DIRECTIONS for word in set(types)):  # networkx's attribute `type`
        source.change(f"Edge types in {source.name} that are no direction count as {usual}.")
        of_edges["type"] = [edge.get("type") for edge in edges]
    one_way = [DIRECTIONS.get(word.lower(), directed) for word in types]
    records = Records([node.get("id") for node in nodes], of_nodes, ends_of(edges), of_edges)
    return from_records(records, source, options, ["label"], directed=directed, one_way=one_way)


def _moments(edges: list[Element], wanted: str | None, source: Source) -> Columns:
    """Each edge's one time, as its layer."""
    times = [edge.get(wanted or "timestamp") or edge.get("start") for edge in edges]
    lasting = any(edge.get("end") != edge.get("start") and edge.get("end") for edge in edges)
    if None in times or (lasting and wanted is None) or wanted not in (None, *_TIMES):
        raise source.error(
            "its spells and intervals are not read as layers. Give each edge one `timestamp`, or "
            f"take the intervals' starts with {option('layer_column', 'start')}."
        )
    return {wanted or LAYER: times}


def _total(weight: Any) -> Any:
    numbers = isinstance(weight, list) and all(isinstance(x, int | float) for x in weight)
    return sum(weight) if numbers else weight


def _columns(elements: list[Element], owner: str, graph: Element, source: Source) -> Columns:
    keys = {
        key.get("id"): (
            key.get("title") or key.get("id", ""),
            key.get("type", ""),
            key.findtext("default"),
        )
        for key in graph.findall(f"attributes[@class='{owner}']/attribute")
    }
    keys.setdefault("weight", ("weight", "double", None))
    cells = (
        (place, cell.get("for", cell.get("id")), cell.get("value"))
        for place, element in enumerate(elements)
        for values in element.findall("attvalues")
        for cell in values
    )
    columns = declared_columns(len(elements), cells, keys, source)
    for name, kind in ("label", ""), ("weight", "double"), ("kind", ""), ("pid", ""):
        if any(name in element.attrib for element in elements):
            others = zip(elements, columns.get(name, [None] * len(elements)), strict=True)
            columns[name] = [typed(element.get(name, other), kind) for element, other in others]
    return columns
