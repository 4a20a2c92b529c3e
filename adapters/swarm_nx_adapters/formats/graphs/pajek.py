"""Pajek networks and projects. Neither networkx nor igraph keeps arcs mixed with edges whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from swarm_nx_adapters.formats.graphs.records import node_names, numbered_nodes, typed, unescaped
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.raw_graph import RawGraph, side_attribute

_LINKS = "edges", "arcs", "edgeslist", "arcslist", "matrix", "links"
_OBJECTS = "network", "partition", "vector", "permutation", "cluster", "hierarchy"
_TIME = re.compile(r"\s\[[-\d*, ]+\]")
_RELATION = re.compile(r':\s*(\d+)\s*"?([^"]*)"?')
_DRAWING = r'(?:\s+(?:"[^"]*"|[^\s"]+))*+'
# Only coordinates or a shape may follow an unquoted label, or it could be the first of two words.
_VERTEX = re.compile(
    rf'(\d+)(?:\s+"([^"]*+(?:"[^"]*+"[^"]*+)*?)"{_DRAWING}|\s+([^\s"]\S*)'
    rf"(?:\s+(?:[-\d.]+\s+[-\d.]|ellipse|box|diamond|triangle|\[|[ibl]c\s|._fact)\S*{_DRAWING})?)?",
    re.ASCII,
)


@dataclass
class _Section:
    kind: str
    title: str
    line: int
    rows: list[tuple[int, str]] = field(default_factory=list)


def parse(source: Source, options: GraphOptions) -> RawGraph:
    objects = _objects(source)
    networks = [parts[1:] for parts in objects if parts[0].kind == "network" and parts[1:]]
    if not networks or networks[0][0].kind != "vertices":
        raise source.error("it has no network that starts with `*Vertices N`, so it is not Pajek.")
    vertices, *sections = networks[0]
    if not re.fullmatch(r"\d{1,18}(\s+\d{1,18})?", vertices.title):
        raise source.error("give the number of vertices here.", vertices.line)
    n, first_side = [*map(int, vertices.title.split()), 0][:2]
    ids = numbered_nodes(n, source, vertices.line)
    if first_side > n:
        raise source.error("the first side has more vertices than there are.", vertices.line)
    if not sections:
        raise source.error(
            "it has no `*Edges`, `*Arcs` or `*Matrix`. A partition (.clu) names no nodes, so save "
            "it with its network as a project (.paj), or as a table of node and group."
        )
    labels = _labels(vertices, ids, source)
    attributes = _node_values(objects, n, source)
    if first_side:
        attributes |= side_attribute(first_side, n - first_side)
    if (names := node_names({"label": labels}, ids, source)) != labels:
        attributes["label"] = labels
    links = [link for section in sections for link in _links(section, n, first_side, source)]
    sources, targets, weights, lines, arcs, kinds = ([x[i] for x in links] for i in range(6))
    if len(set(kinds)) > 1:
        source.change(f"The {len(set(kinds))} relations in {source.name} make one network.")
    titles = {found[1]: found[2] for each in sections if (found := _RELATION.match(each.title))}
    return RawGraph(
        names,
        sources,
        targets,
        weights if any(weight != 1 for weight in weights) else None,
        lines=lines,
        attributes=attributes,
        edge_attributes={"relation": [titles.get(k) or k for k in kinds]} if any(kinds) else {},
        one_way=arcs,
    )


def _objects(source: Source) -> list[list[_Section]]:
    """Each network, partition and so on, as its heading and the sections that follow it."""
    objects = [[_Section("network", "", 0)]]
    for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        if line[:1] == "*" and (heading := re.match(r"\*\s*([A-Za-z]*)\s*(.*)", line)):
            section = _Section(heading[1].lower(), heading[2], number)
            if section.kind in _OBJECTS:
                objects.append([section])
            elif section.kind in _LINKS or (section.kind == "vertices" and len(objects[-1]) == 1):
                objects[-1].append(section)
            else:
                raise source.error(f"cannot read a section {line!r:.40} here. Remove it.", number)
        elif line and not line.startswith(("%", "#")):
            if objects[-1][-1].kind == "network":
                raise _invalid(line, number, source)
            objects[-1][-1].rows.append((number, line))
    return objects


def _node_values(objects: list[list[_Section]], n: int, source: Source) -> dict[str, Any]:
    """A project's partitions and vectors, as far as they fit its first network."""
    attributes: dict[str, Any] = {}
    unread = []
    for heading, *parts in objects:
        listed = parts if heading.kind in ("partition", "vector") else []
        values = [typed(word, "int") for part in listed for _, x in part.rows for word in x.split()]
        name = heading.title.strip('"') or heading.kind
        if listed and len(values) == n and name not in attributes:
            attributes[name] = values
        elif parts or heading.rows:
            unread.append(heading)
    unread.remove(next(heading for heading in unread if heading.kind == "network"))
    if unread:
        source.change(
            f"Read only the first network of {source.name}: left out {len(unread)} more parts, "
            f"such as the {unread[0].kind} at line {unread[0].line}."
        )
    return attributes


def _labels(vertices: _Section, ids: list[str], source: Source) -> list[str]:
    labels: dict[int, str] = {}
    for number, line in vertices.rows:
        found = _VERTEX.fullmatch(line)
        if not found or not 1 <= (vertex := int(found[1][:20])) <= len(ids) or vertex in labels:
            raise _invalid(line, number, source)
        # networkx doubles a backslash between quotes.
        labels[vertex] = unescaped((found[2] or "").replace("\\\\", "\\") or found[3] or found[1])
    return [labels.get(vertex, name) for vertex, name in enumerate(ids, 1)]


def _links(section: _Section, n: int, first_side: int, source: Source) -> Iterator[tuple[Any, ...]]:
    """The ends from 0, the weight, the line, whether it is an arc, and the relation."""
    usual = found[1] if (found := _RELATION.match(section.title)) else None
    is_matrix, is_list = section.kind == "matrix", section.kind.endswith("list")
    one_way = not first_side if is_matrix else section.kind.startswith("arcs")
    # A two-mode matrix has a row for each vertex of one side, and a column for each of the other.
    height, width, cells = first_side or n, n - first_side, 0
    for number, line in section.rows:
        words = line.split()
        if "[" in line and _TIME.search(line):
            words = _TIME.sub("", line).split()
            source.change(f"The times in {source.name} are ignored: all periods make one network.")
        relation = words.pop(0)[:-1] if words[0].endswith(":") else usual
        try:
            if is_matrix:
                places = ((divmod(i, width), float(x)) for i, x in enumerate(words, cells))
                found_links = [(u + 1, v + first_side + 1, x) for (u, v), x in places if x != 0]
                cells += len(words)
            elif is_list:
                found_links = [(int(words[0]), int(other), 1.0) for other in words[1:]]
            else:
                found_links = [(int(words[0]), int(words[1]), _weight(words[2:]))]
        except (ValueError, IndexError, ZeroDivisionError):
            raise _invalid(line, number, source) from None
        for u, v, weight in found_links:
            if not (1 <= u <= n and 1 <= v <= n):
                raise _invalid(line, number, source)
            yield u - 1, v - 1, weight, number, one_way, relation
    if is_matrix and cells != height * width:
        raise source.error(f"this matrix needs {height} rows of {width} numbers.", section.line)


def _weight(words: list[str]) -> float:
    """Drawing options, such as `c Blue`, may follow the weight or stand in its place."""
    if len(words) == 1:
        return float(words[0])
    if not words or (words[0][0].isalpha() and len(words[0]) <= 2):
        return 1.0
    if not (words[1][0].isalpha() and words[2:]):
        raise ValueError
    return float(words[0])


def _invalid(line: str, number: int, source: Source) -> Exception:
    return source.error(
        f"{line!r:.60} is not valid Pajek. Each vertex has one line, with its number from 1 to N "
        "and a label in quotes. A link has two such numbers and a weight.",
        number,
    )
