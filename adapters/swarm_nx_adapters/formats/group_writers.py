"""Any list of sets as GMT, as one row a group, or as GraphML for Cytoscape."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.results.base import Groups, Result

if TYPE_CHECKING:
    import pandas as pd

_NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"


def group_table(result: Result) -> "pd.DataFrame":
    """Each group's number, its name, score and terms where the result has them, and its members."""
    import pandas as pd

    groups = _as_groups(result)
    columns: dict[str, Any] = {_words(groups)[0]: range(len(groups))}
    for column, attribute in ("name", "names"), ("score", "scores"):
        if hasattr(groups, attribute):
            columns[column] = getattr(groups, attribute)
    columns["size"] = [len(group) for group in groups]
    columns["members"] = ["|".join(_members(group, "|", "A list of members")) for group in groups]
    if any(terms := getattr(groups, "terms", ())):
        columns["terms"] = ["|".join(term.term for term in row) for row in terms]
        if any(term.fdr is not None for row in terms for term in row):
            columns["fdr"] = [row[0].fdr if row else None for row in terms]
    return pd.DataFrame(columns)


def to_gmt(result: Result) -> str:
    groups = _as_groups(result)
    word, names = _words(groups)[0], getattr(groups, "names", [""] * len(groups))
    rows = (
        [f"{word}_{number}", " ".join(name.split()) or "na", *_members(group, "\t\r\n", "GMT")]
        for number, (group, name) in enumerate(zip(groups, names, strict=True))
    )
    return "".join("\t".join(row) + "\n" for row in rows)


def to_graphml(result: Result, graph: Any) -> str:
    """GraphML has no lists, so a node gets its first group, that group's name, and all as text."""
    groups = _as_groups(result)
    if graph is None:
        raise InputError("GraphML holds the graph too. Pass it to save as graph=.")
    edges = as_edges(graph, "weight")
    if strangers := set().union(*groups).difference(edges.nodes):
        raise InputError(
            f"{min(strangers, key=str)!r:.60} is in the result but not in the graph. Pass the "
            "graph that was searched."
        )
    return "\n".join(_graphml_lines(groups, edges)) + "\n"


def _graphml_lines(groups: Groups, edges: EdgeList) -> Iterator[str]:
    one, many = _words(groups)
    names, memberships = getattr(groups, "names", None), defaultdict(list)
    for number, group in enumerate(groups):
        for node in group:
            memberships[node].append(number)
    keys = {"name": "string", one: "int", many: "string"}
    keys |= {f"{one}_name": "string"} if names else {}
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, kind in keys.items():
        yield f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>'
    if edges.weights is not None:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
    yield f'<graph id="G" edgedefault="{"" if edges.directed else "un"}directed">'
    texts = [_xml(node) for node in edges.nodes]
    ids = texts if len(set(texts)) == len(texts) else [f"n{i}" for i in range(len(texts))]
    for node, text, identifier in zip(edges.nodes, texts, ids, strict=True):
        values = [text]
        if numbers := memberships.get(node):
            values += str(numbers[0]), "|".join(map(str, numbers))
            values += [_xml(names[numbers[0]])] if names else []
        pairs = zip(keys, values, strict=False)
        data = "".join(f'<data key="{key}">{value}</data>' for key, value in pairs if value)
        yield f'<node id="{identifier}">{data}</node>'
    weights = None if edges.weights is None else edges.weights.tolist()
    for edge, (u, v) in enumerate(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True)):
        data = "" if weights is None else f'<data key="weight">{weights[edge]!r}</data>'
        yield f'<edge source="{ids[u]}" target="{ids[v]}">{data}</edge>'
    yield "</graph>\n</graphml>"


def _as_groups(result: Result) -> Groups:
    if not isinstance(result, Groups):
        raise InputError("This result is not a list of sets. Write it as .tsv, .csv or .json.")
    return result


def _words(groups: Groups) -> tuple[str, str]:
    return ("module", "modules") if groups.kind == "modules" else ("community", "communities")


def _members(group: set[Any], forbidden: str, where: str) -> list[str]:
    return sorted(_checked(member, forbidden, where) for member in group)


def _checked(name: Any, forbidden: str, where: str) -> str:
    if found := re.search(f"[{forbidden}]", str(name)):
        raise InputError(
            f"{where} cannot hold the {found[0]!r} in {name!r:.60}. Write .json, or .tsv with one "
            "row a member."
        )
    return str(name)


def _xml(name: Any) -> str:
    # A parser would turn plain tabs and line ends in an attribute into spaces.
    text = escape(_checked(name, _NOT_XML, "GraphML"))
    return re.sub(r"[\t\n\r]", lambda space: f"&#{ord(space[0])};", text)
