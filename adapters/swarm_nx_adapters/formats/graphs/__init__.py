"""Graph files. Each format's module parses it to a `RawGraph`; `raw` settles what that means."""

import re
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, get_args

from swarm_nx.errors import InputError
from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.complexes import NETWORKS
from swarm_nx_adapters.examples.graphs import GRAPHS
from swarm_nx_adapters.formats.graphs.raw import GraphOptions, Interactions, RawGraph, settle
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.options import check_choice, check_number

if TYPE_CHECKING:
    import igraph

# By module name, so that a format pays only for its own imports. Any other file is an edge list.
_BY_SUFFIX = {
    ".gml": "gml",
    ".graphml": "graphml",
    ".net": "pajek",
    ".paj": "pajek",
    ".graph": "metis",
    ".metis": "metis",
    ".sif": "sif",
    ".mitab": "mitab",
}
_BY_START = {
    b"<?xml": "graphml",
    b"<graphml": "graphml",
    b"*vertices": "pajek",
    b"*network": "pajek",
    b"graph [": "gml",
    b'creator "': "gml",
}
# The databases' downloads all end in .txt or .tsv, so a row near the top tells them apart.
_BY_ROW = {
    rb"\W*(protein|node)1\W+(protein|node)2\W.*combined_score": "string",
    rb"\W*BioGRID Interaction ID\W": "biogrid",
    rb"\W*ID(\(s\))? interactor A\W": "mitab",
    rb"([\w /-]+:[^\t\n]+\t){2}([^\t\n]*\t){4}psi-mi:": "mitab",
}


def read_graph(
    path: FilePath,
    *,
    directed: bool | None = None,
    unweighted: bool = False,
    header: bool | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    weight_column: str | None = None,
    encoding: str | None = None,
    min_score: float | None = None,
    interactions: Interactions = "physical",
    aliases: FilePath | None = None,
) -> "igraph.Graph":
    """Read a graph file, plain or gzipped.

    It may be an edge list, GML, GraphML, Pajek, METIS, STRING, BioGRID, PSI-MITAB or SIF.

    Parameters
    ----------
    path : str or path
        A file, or ``"example:karate"``.
    directed : bool or None
        None follows the file; an edge list does not say, and is then undirected.
    unweighted : bool
        Ignore the file's weights.
    header : bool or None
        Whether an edge list's first row names its columns. None works it out.
    source_column, target_column, weight_column : str or None
        A column's name, or its number from 1. In GML and GraphML, `weight_column` names an
        edge attribute.
    encoding : str or None
        None tells UTF-8, UTF-16 and Windows-1252 apart.
    min_score : float or None
        Drop the edges of lower weight. None is 400 for a STRING download, and otherwise keeps all.
    interactions : {"physical", "genetic", "all"}
        The rows to take from BioGRID and PSI-MITAB.
    aliases : str, path or None
        STRING's protein.info or protein.aliases, or two columns: renames nodes by it.

    Returns
    -------
    igraph.Graph
        Each vertex has a ``name``, as text. Weights are in the edge attribute ``weight``, and
        the graph attribute ``notes`` says how the file was read.

    Raises
    ------
    InputError
        Naming the line, the value and the remedy.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.read_graph("example:lesmis").ecount()
    254
    """
    import igraph

    columns = source_column, target_column, weight_column
    options = GraphOptions(
        directed, unweighted, header, *columns, encoding, min_score, interactions
    )
    edges = read_edges(path, options)
    if aliases is not None:
        from swarm_nx_adapters.formats.aliases import read_aliases

        edges = read_aliases(aliases).rename(edges)
    pairs: Any = zip(edges.sources.tolist(), edges.targets.tolist(), strict=True)
    return igraph.Graph(
        len(edges.nodes),
        pairs,
        edges.directed,
        graph_attrs={"notes": "\n".join(edges.notes)},
        vertex_attrs=edges.attributes | {"name": list(edges.nodes)},
        edge_attrs={} if edges.weights is None else {"weight": edges.weights.tolist()},
    )


def read_edges(path: FilePath, options: GraphOptions) -> EdgeList:
    """The same as edge arrays, which the public functions take without the detour via igraph."""
    check_choice("interactions", options.interactions, get_args(Interactions))
    if options.min_score is not None:
        check_number("min_score", options.min_score, at_least=0)
    if is_example(path):
        if options.min_score is not None:
            raise InputError("--min-score acts on files, not on examples. Leave it out.")
        edges = load_example(str(path), GRAPHS | NETWORKS)
        weights = None if options.unweighted else edges.weights
        return replace(edges, weights=weights, directed=bool(options.directed))
    source = open_source(path, options.encoding)
    raw: RawGraph = import_module(f"{__name__}.{_format_of(source)}").parse(source, options)
    return settle(raw, source, options)


def _format_of(source: Source) -> str:
    start = b" ".join(source.data[:200].lower().split())
    sniffed = next((name for mark, name in _BY_START.items() if start.startswith(mark)), None)
    top = b"\n".join(source.data[:20_000].split(b"\n")[:10])
    rows = (name for row, name in _BY_ROW.items() if re.search(rb"(?mi)^" + row, top))
    return sniffed or next(rows, None) or _BY_SUFFIX.get(source.suffix, "edge_table")
