"""GML, through networkx: igraph's reader can abort the whole process on a bad file."""

import re

import networkx as nx

from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.graphs.records import from_records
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
    nodes, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
    return from_records(nodes, edges, graph.is_directed(), source, options)
