"""A graph with its groups as node attributes: GraphML for Cytoscape, GEXF for Gephi.

Neither has lists, so a node gets its first group, all its groups as text, and that group's name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import repeat
from typing import Any, NamedTuple

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.group_writers import as_groups, checked_name, group_words
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.results.base import Result

NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


class _Marked(NamedTuple):
    """A graph whose text is escaped for XML."""

    keys: dict[str, str]
    """Each node attribute's type."""
    nodes: list[tuple[str, str, dict[str, str]]]
    """The id, the name and the attributes."""
    edges: Iterator[tuple[str, str, float | None]]
    direction: str


def to_graphml(result: Result, graph: Any) -> str:
    marked = _mark(result, graph)
    keys = {"name": "string"} | marked.keys
    lines = [_DECLARATION, '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    lines += (
        f'<key id="{k}" for="node" attr.name="{k}" attr.type="{kind}"/>' for k, kind in keys.items()
    )
    edges = []
    for source, target, weight in marked.edges:
        data = "" if weight is None else f'<data key="weight">{weight!r}</data>'
        edges.append(f'<edge source="{source}" target="{target}">{data}</edge>')
    if edges and "<data" in edges[0]:
        lines.append('<key id="weight" for="edge" attr.name="weight" attr.type="double"/>')
    lines.append(f'<graph id="G" edgedefault="{marked.direction}">')
    for identifier, name, values in marked.nodes:
        data = "".join(f'<data key="{k}">{v}</data>' for k, v in ({"name": name} | values).items())
        lines.append(f'<node id="{identifier}">{data}</node>')
    return "\n".join([*lines, *edges, "</graph>", "</graphml>\n"])


def to_gexf(result: Result, graph: Any) -> str:
    marked = _mark(result, graph)
    lines = [_DECLARATION, '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">']
    lines += f'<graph defaultedgetype="{marked.direction}">', '<attributes class="node">'
    for key, kind in marked.keys.items():
        lines.append(
            f'<attribute id="{key}" title="{key}" type="{kind.replace("int", "integer")}"/>'
        )
    lines.append("</attributes><nodes>")
    for identifier, name, values in marked.nodes:
        data = "".join(f'<attvalue for="{key}" value="{value}"/>' for key, value in values.items())
        lines.append(f'<node id="{identifier}" label="{name}"><attvalues>{data}</attvalues></node>')
    lines.append("</nodes><edges>")
    for number, (source, target, weight) in enumerate(marked.edges):
        data = "" if weight is None else f' weight="{weight!r}"'
        lines.append(f'<edge id="{number}" source="{source}" target="{target}"{data}/>')
    return "\n".join([*lines, "</edges></graph>", "</gexf>\n"])


def _mark(result: Result, graph: Any) -> _Marked:
    groups = as_groups(result)
    if graph is None:
        raise InputError("GraphML and GEXF hold the graph too. Pass it to save as data=.")
    edges: EdgeList = as_edges(graph, "weight")
    if strangers := set().union(*groups).difference(edges.nodes):
        raise InputError(
            f"{min(strangers, key=str)!r:.60} is in the result but not in the graph. Pass the "
            "graph that was searched."
        )
    one, many = group_words(groups)
    titles, memberships = getattr(groups, "names", None), defaultdict(list)
    for number, group in enumerate(groups):
        for node in group:
            memberships[node].append(number)
    names = [_xml(node) for node in edges.nodes]
    ids = names if len(set(names)) == len(names) else [f"n{i}" for i in range(len(names))]
    nodes = []
    for node, name, identifier in zip(edges.nodes, names, ids, strict=True):
        values = {}
        if numbers := memberships.get(node):
            values = {one: str(numbers[0]), many: "|".join(map(str, numbers))}
            if titles and titles[numbers[0]]:
                values[f"{one}_name"] = _xml(titles[numbers[0]])
        nodes.append((identifier, name, values))
    keys = {one: "int", many: "string"} | ({f"{one}_name": "string"} if titles else {})
    sources, targets = (
        map(ids.__getitem__, end.tolist()) for end in (edges.sources, edges.targets)
    )
    weights: Any = repeat(None) if edges.weights is None else edges.weights.tolist()
    direction = "directed" if edges.directed else "undirected"
    return _Marked(keys, nodes, zip(sources, targets, weights, strict=False), direction)


def _xml(name: Any) -> str:
    # A parser would turn plain tabs and line ends in an attribute into spaces.
    text = escape(checked_name(name, NOT_XML, "XML"))
    return re.sub(r"[\t\n\r]", lambda space: f"&#{ord(space[0])};", text)
