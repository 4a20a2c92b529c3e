"""GEXF 1.1 to 1.3, as Gephi writes it. Time and nesting are ignored."""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from swarm_nx_adapters.formats.graphs.markup import checked_xml
from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.graphs.records import from_records
from swarm_nx_adapters.formats.source import Source

_NUMERIC = {"integer": int, "long": int, "short": int, "float": float, "double": float}


def parse(source: Source, options: GraphOptions) -> RawGraph:
    try:
        graph = ElementTree.fromstring(checked_xml(source)).find("{*}graph")
    except ElementTree.ParseError as error:
        raise source.error(f"it is not valid XML: {error}. Export it again.") from None
    if graph is None:
        raise source.error("it has no <graph>, so it is not GEXF. Export it again.")
    usual = graph.get("defaultedgetype", "undirected")
    links = graph.findall(".//{*}edge")
    one_way = [link.get("type", usual) == "directed" for link in links]
    directed = any(one_way) if links else usual == "directed"
    of_nodes, of_edges = _declared(graph, "node"), _declared(graph, "edge")
    nodes = [(node.get("id"), _values(node, of_nodes)) for node in graph.findall(".//{*}node")]
    edges = []
    for link, is_arc in zip(links, one_way, strict=True):
        u, v, held = link.get("source"), link.get("target"), _values(link, of_edges)
        edges.append((u, v, held))
        if directed and not is_arc and options.directed is not False and u != v:
            edges.append((v, u, held))
    return from_records(nodes, edges, directed, source, options)


def _declared(graph: Element, owner: str) -> dict[str | None, Element]:
    declarations = graph.findall(f"{{*}}attributes[@class='{owner}']/{{*}}attribute")
    return {attribute.get("id"): attribute for attribute in declarations}


def _values(element: Element, declared: dict[str | None, Element]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for cell in element.findall("{*}attvalues/{*}attvalue"):
        if (attribute := declared.get(cell.get("for"))) is not None:
            title = attribute.get("title") or str(cell.get("for"))
            values[title] = _typed(cell.get("value", ""), attribute.get("type", ""))
    if "label" in element.attrib:
        values["label"] = element.get("label")
    if "weight" in element.attrib:
        values["weight"] = _typed(element.attrib["weight"], "double")
    return values


def _typed(text: str, kind: str) -> Any:
    """What is not the number that it should be stays text, which is refused where it is used."""
    try:
        return _NUMERIC.get(kind, str)(text)
    except ValueError:
        return text
