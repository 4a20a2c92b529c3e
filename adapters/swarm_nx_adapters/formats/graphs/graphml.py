"""GraphML, through igraph's C reader."""

import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import numpy as np

from swarm_nx_adapters.formats.graphs.markup import checked_xml
from swarm_nx_adapters.formats.graphs.raw import (
    GraphOptions,
    RawGraph,
    first_unique,
    weight_attribute,
)
from swarm_nx_adapters.formats.source import Source


def parse(source: Source, options: GraphOptions) -> RawGraph:
    data = checked_xml(source)
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        copy = Path(folder, "graph.graphml")
        copy.write_bytes(data)
        try:
            graph = igraph.Graph.Read_GraphML(str(copy))
        except (igraph.InternalError, ValueError, NotImplementedError) as error:
            reason = re.sub(r"^Error at \S+ |\s*-- .*", "", str(error)).strip(" .\n")
            raise source.error(
                f"it is not valid GraphML: {reason:.200}. Export it again."
            ) from None
    attributes = {name: graph.vs[name] for name in graph.vertex_attributes()}
    ends = np.array(graph.get_edgelist()).reshape(-1, 2)
    weight = weight_attribute(graph.edge_attributes(), source, options)
    weights = graph.es[weight] if weight else None
    # igraph reads an absent weight as NaN. It means 1, unless the file spells out a NaN.
    if weights and not re.search(rb"(?i)>\s*nan\s*<", data):
        weights = [value if value == value else 1.0 for value in weights]
    names = first_unique(attributes.get("name"), attributes.get("id"), range(graph.vcount()))
    return RawGraph(
        names,
        ends[:, 0],
        ends[:, 1],
        weights,
        f"the edge attribute {weight!r}",
        graph.is_directed(),
        attributes=attributes,
    )
