"""GML, through networkx: igraph's reader can abort the whole process on a bad file."""

import re
from typing import Any

import networkx as nx

from swarm_nx_adapters.formats.graphs.raw import (
    GraphOptions,
    RawGraph,
    first_unique,
    weight_attribute,
)
from swarm_nx_adapters.formats.source import Source


def parse(source: Source, options: GraphOptions) -> RawGraph:
    # networkx insists on ASCII, and on a declaration before any repeated edge.
    text = source.text().encode("ascii", "xmlcharrefreplace").decode()
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bmultigraph\s+0", "", text)
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label="id")
    except RecursionError:
        raise source.error("its brackets are nested too deeply for GML.") from None
    except Exception as error:  # On malformed structure the parser raises almost anything.
        raise source.error(
            f"it is not valid GML: {error!s:.200}. Mend it or export it again."
        ) from None
    place = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    attributes: dict[str, Any] = {
        key: [data.get(key) for _, data in graph.nodes(data=True)]
        for key in sorted({key for _, data in graph.nodes(data=True) for key in data})
    }
    weight = weight_attribute(sorted({key for *_, data in edges for key in data}), source, options)
    return RawGraph(
        first_unique(attributes.get("label"), attributes.get("name"), list(graph)),
        [place[u] for u, _, _ in edges],
        [place[v] for _, v, _ in edges],
        [data.get(weight, 1) for *_, data in edges] if weight else None,
        f"the edge attribute {weight!r}",
        graph.is_directed(),
        attributes=attributes,
    )
