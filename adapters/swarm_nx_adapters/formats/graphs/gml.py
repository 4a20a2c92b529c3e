"""GML.

networkx 3.7 reads igraph's `2e-05` as 2, and refuses Gephi's unquoted ids. igraph 1.0 can abort the
whole process on a bad file.
"""

import re
from typing import Any

from swarm_nx_adapters.formats.graphs.records import (
    MAX_DEPTH,
    Records,
    columns_of,
    from_records,
    is_arc,
    typed,
    unescaped,
)
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import TRUTHS, RawGraph

_WORD = r'[^\s"\[\]]++'
_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|nan))(?=[\s\]]|\Z)"
# Gephi leaves an id of several words unquoted. It ends with its line, or at one of Gephi's keys.
_WORDS = rf"{_WORD}(?: +(?!(?:id|label|source|target|value|weight|directed)\s){_WORD})*"
_ITEM = re.compile(
    rf'\s*+(?:#.*|(?P<close>\])|(?P<key>[^\W\d][\w.-]*+)\s*+(?:(?P<open>\[)|"(?P<text>[^"]*)"'
    rf"|(?P<number>{_NUMBER})|(?P<bare>(?:(?<=\bid )|(?<=\bsource |\btarget )){_WORDS}|{_WORD})))"
)


def parse(source: Source, options: GraphOptions) -> RawGraph:
    document = _document(source)
    graph = document.get("graph")
    if not isinstance(graph, dict) or "node" in document or "edge" in document:
        raise source.error("it is not valid GML: one `graph [ ]` must hold all nodes and edges.")
    nodes, edges = (_sections(graph.pop(kind, []), kind, source) for kind in ("node", "edge"))
    for name, value in graph.items():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict) and not part.keys().isdisjoint(("target", "node", "edge")):
                raise source.error(f"cannot read the section {name!r:.40}, only node and edge.")
    directed = is_arc(graph.get("directed", 0), TRUTHS, source)
    one_way = [is_arc(edge.pop("directed", directed), TRUTHS, source) for edge in edges]
    ids = [node.pop("id", None) for node in nodes]
    ends = [[edge.pop(end, None) for edge in edges] for end in ("source", "target")]
    records = Records(ids, columns_of(nodes, source), ends, columns_of(edges, source))
    declared = {
        "directed": directed,
        "one_way": one_way,
        "multigraph": graph.get("multigraph") == 1,
    }
    return from_records(records, source, options, ["label", "name"], **declared)


def _sections(value: Any, kind: str, source: Source) -> list[dict[str, Any]]:
    sections = value if isinstance(value, list) else [value]
    if not all(isinstance(section, dict) for section in sections):
        raise source.error(f"it is not valid GML: each {kind} needs its `[ ]`. Export it again.")
    return sections


def _document(source: Source) -> dict[str, Any]:
    text, place = source.text.rstrip(), 0
    pairs: list[tuple[str, Any]] = []
    outer: list[tuple[str, list[tuple[str, Any]]]] = []
    while (item := _ITEM.match(text, place)) and (outer or not item["close"]):
        place = item.end()
        if item["open"]:
            outer.append((item["key"], pairs))
            pairs = []
            if len(outer) > MAX_DEPTH:
                raise source.error(f"its brackets are nested past the limit of {MAX_DEPTH}.")
        elif item["close"]:
            inner, (key, pairs) = _gathered(pairs), outer.pop()
            pairs.append((key, inner))
        elif item["number"]:
            pairs.append((item["key"], typed(item["number"], "int")))
        elif item["key"]:
            pairs.append((item["key"], item["bare"] or unescaped(item["text"])))
    if (rest := text[place:].lstrip()) or outer:
        found = repr(rest.partition("\n")[0][:40]) if rest else "the end of the file"
        raise source.error(
            f"it is not valid GML: expected a key and its value, or `]`, at {found}. Fix it.",
            text.count("\n", 0, len(text) - len(rest)) + 1,
        )
    return _gathered(pairs)


def _gathered(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given several times holds a list."""
    lists: dict[str, list[Any]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in lists.items()}
