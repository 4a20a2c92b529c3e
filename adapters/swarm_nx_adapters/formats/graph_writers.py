"""A graph with its own attributes and its groups: GraphML for Cytoscape, GEXF for Gephi.

Neither has lists, so a node gets its first group, all its groups as text, and that group's name.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.group_writers import NOT_XML, as_groups, checked_name
from swarm_nx_adapters.inputs.edges import is_missing, merge_attributes
from swarm_nx_adapters.inputs.graphs import edge_columns, node_columns
from swarm_nx_adapters.inputs.matrices import is_graph, places_of
from swarm_nx_adapters.results.base import Groups, Result

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
# GraphML's schema wants name tokens for ids. These are such in every edition of XML.
_TOKEN = re.compile(r"[-.:\w\xc0-\xd6\xd8-\xf6\xf8-\xff]+", re.ASCII)
Columns = dict[str, Sequence[Any]]


class _Network(NamedTuple):
    nodes: Sequence[Any]
    ends: list[tuple[int, int]]
    directed: bool
    of_nodes: Columns
    of_edges: Columns


class _Attribute(NamedTuple):
    """Escaped for XML."""

    key: str
    title: str
    kind: str
    values: list[str | None]


def to_graphml(result: Result, graph: Any) -> str:
    network = _marked(result, graph, "name")
    ids = _ids(network.nodes)
    of_nodes, of_edges = _attributes(network.of_nodes, "v"), _attributes(network.of_edges, "e")
    lines = [_DECLARATION, '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    for owner, attributes in ("node", of_nodes), ("edge", of_edges):
        lines += (
            f'<key id="{key}" for="{owner}" attr.name="{title}" attr.type="{kind}"/>'
            for key, title, kind, _ in attributes
        )
    lines.append(f'<graph edgedefault="{"directed" if network.directed else "undirected"}">')
    form = '<data key="{}">{}</data>'
    for i, node in enumerate(ids):
        lines.append(f'<node id="{node}">{_cells(of_nodes, i, form)}</node>')
    for i, (u, v) in enumerate(network.ends):
        lines.append(
            f'<edge source="{ids[u]}" target="{ids[v]}">{_cells(of_edges, i, form)}</edge>'
        )
    return "\n".join([*lines, "</graph>", "</graphml>\n"])


def to_gexf(result: Result, graph: Any) -> str:
    network = _marked(result, graph, "label")
    labels = list(map(_xml, network.of_nodes.pop("label")))
    ids = labels if len(set(labels)) == len(labels) else range(len(labels))
    # GEXF has a place of its own for weights that are numbers.
    weighted = _kind(network.of_edges.get("weight", [""])) in ("long", "int", "double")
    weights = _attributes({"weight": network.of_edges.pop("weight")} if weighted else {}, "e")
    of_nodes, of_edges = _attributes(network.of_nodes, "v"), _attributes(network.of_edges, "e")
    lines = [_DECLARATION, '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">']
    lines.append(f'<graph defaultedgetype="{"directed" if network.directed else "undirected"}">')
    for owner, attributes in ("node", of_nodes), ("edge", of_edges):
        declared = (
            f'<attribute id="{key}" title="{title}" type="{kind.replace("int", "integer")}"/>'
            for key, title, kind, _ in attributes
        )
        lines += f'<attributes class="{owner}">', *declared, "</attributes>"

    def values(attributes: list[_Attribute], place: int) -> str:
        cells = _cells(attributes, place, '<attvalue for="{}" value="{}"/>')
        return f"<attvalues>{cells}</attvalues>" if cells else ""

    lines.append("<nodes>")
    for i, node in enumerate(ids):
        lines.append(f'<node id="{node}" label="{labels[i]}">{values(of_nodes, i)}</node>')
    lines.append("</nodes><edges>")
    for i, (u, v) in enumerate(network.ends):
        own = f'id="{i}" source="{ids[u]}" target="{ids[v]}"' + _cells(weights, i, ' weight="{1}"')
        lines.append(f"<edge {own}>{values(of_edges, i)}</edge>")
    return "\n".join([*lines, "</edges></graph>", "</gexf>\n"])


def _marked(result: Result, graph: Any, naming: str) -> _Network:
    """With the nodes' names in the attribute `naming`, and their groups."""
    groups = as_groups(result)
    if not groups.fits_a_graph_file:
        raise InputError("A graph file holds one community a node, so write layers as a table.")
    if graph is None:
        raise InputError(f"GraphML and GEXF hold the graph too. Pass it as {option('data')}.")
    graph = graph if is_graph(graph) else groups.network(graph)
    (nodes, of_nodes), (ends, of_edges, directed) = node_columns(graph), edge_columns(graph)
    # The graph's nodes under the result's names for them, which need not be text.
    members = list(set().union(*groups))
    own = dict(zip(places_of(members, nodes), members, strict=True))
    nodes = [own.get(place, node) for place, node in enumerate(nodes)]
    ours = {naming: list(map(str, nodes))} | dict(_findings(groups, nodes))
    return _Network(nodes, ends, directed, merge_attributes(of_nodes, ours), of_edges)


def _findings(groups: Groups, nodes: Sequence[Any]) -> Iterator[tuple[str, list[Any]]]:
    one, many = groups.group_word
    held: dict[Any, list[int]] = {node: [] for node in nodes}
    for number, group in enumerate(groups):
        for node in group:
            held[node].append(number)
    columns = {many: {node: "|".join(map(str, each)) for node, each in held.items() if each}}
    first: dict[Any, Any] = {node: each[0] for node, each in held.items() if each}
    # The table's first row for a node gives its strongest group, and what else is known of it.
    table = groups.to_frame()
    if "node" in table and "community" in table:
        table = table.drop_duplicates("node").drop(columns="primary", errors="ignore")
        for name in table.columns.drop("node"):
            title = "fixed_label" if name == "label" else name
            columns[title] = dict(zip(table["node"].tolist(), table[name].tolist(), strict=True))
        first = columns.pop("community")
    if any(titles := groups.group_names()):
        columns[f"{one}_name"] = {node: titles[n] for node, n in first.items() if titles[n]}
    for name, values in ({one: first} | columns).items():
        yield name, [values.get(node) for node in nodes]


def _ids(nodes: Sequence[Any]) -> list[str]:
    ids = [name if _TOKEN.fullmatch(name) else f"_n{i}" for i, name in enumerate(map(str, nodes))]
    return ids if len(set(ids)) == len(ids) else [f"n{i}" for i in range(len(ids))]


def _attributes(columns: Columns, prefix: str) -> list[_Attribute]:
    attributes = []
    for number, (title, values) in enumerate(columns.items()):
        kind = _kind(values)
        spell: Any = {"string": _xml, "boolean": _boolean, "double": _double}.get(kind, int)
        spelt = [None if is_missing(value) else str(spell(value)) for value in values]
        attributes.append(_Attribute(f"{prefix}{number}", _xml(title), kind, spelt))
    return attributes


def _kind(values: Sequence[Any]) -> str:
    given = [value for value in values if not is_missing(value)]
    types = set(map(type, given))
    if types and types <= {bool, np.bool_}:
        return "boolean"
    if not all(issubclass(each, Real) for each in types):
        return "string"
    if not all(issubclass(each, Integral) for each in types):
        return "double"
    largest = max((abs(int(value)) for value in given), default=0)
    return "int" if largest < 2**31 else "long" if largest < 2**63 else "string"


def _boolean(value: Any) -> str:
    return "true" if value else "false"


def _double(value: Any) -> str:
    return repr(float(value)).replace("inf", "Infinity")


def _cells(attributes: list[_Attribute], place: int, form: str) -> str:
    held = ((attribute.key, attribute.values[place]) for attribute in attributes)
    return "".join(form.format(key, value) for key, value in held if value is not None)


def _xml(name: Any) -> str:
    # A parser would turn plain tabs and line ends in an attribute into spaces.
    text = escape(checked_name(name, NOT_XML, "XML"))
    return re.sub(r"[\t\n\r]", lambda space: f"&#{ord(space[0])};", text)
