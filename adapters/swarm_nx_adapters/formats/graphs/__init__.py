"""Graph files. Each format's module parses it to a `RawGraph`, which is then settled."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from swarm_nx.errors import InputError, announce, option
from swarm_nx.options import checked, validate_options
from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.complexes import NETWORKS
from swarm_nx_adapters.examples.graphs import GRAPHS
from swarm_nx_adapters.formats.options import (
    TABLE_OPTIONS,
    GraphOptions,
    Interactions,
    ReadGraph,
    ReadSignedGraph,
)
from swarm_nx_adapters.formats.signatures import TABLES
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.inputs.edges import LAYER, EdgeList, reading_line, to_igraph
from swarm_nx_adapters.inputs.graphs import is_instance
from swarm_nx_adapters.inputs.raw_graph import normalise_edges

if TYPE_CHECKING:
    import igraph
    import pandas as pd

_END_COLUMNS = "source_column", "target_column"
# The options that a format has no use for.
_UNUSED = {
    **dict.fromkeys(
        ("gml", "graphml", "gexf", "node_link"), (*TABLE_OPTIONS, "sheet", *_END_COLUMNS)
    ),
    **dict.fromkeys(
        ("pajek", "metis", "matrix_market"),
        (*TABLE_OPTIONS, "sheet", *_END_COLUMNS, "weight_column"),
    ),
    **dict.fromkeys(("biogrid", "mitab"), ("decimal", "weight_column")),
    "sif": ("decimal", *_END_COLUMNS, "weight_column"),
}


@validate_options(ReadSignedGraph)
def read_graph(
    path: "FilePath | pd.DataFrame",
    *,
    directed: bool | None = None,
    bipartite: bool | None = None,
    signed: bool = False,
    unweighted: bool = False,
    source_column: str | None = None,
    target_column: str | None = None,
    weight_column: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    format: str | None = None,
    sheet: str | None = None,
    min_score: float | None = None,
    interactions: Interactions = "physical",
    aliases: FilePath | None = None,
) -> "igraph.Graph":
    """Read a graph file, plain or gzipped, or a DataFrame by the same rules.

    It may be an edge list or adjacency matrix (as text, xlsx or Parquet), Matrix Market, GML,
    GraphML, GEXF, node-link JSON, Pajek, METIS, STRING, BioGRID, PSI-MITAB or SIF.

    Parameters
    ----------
    path : str, path or pandas.DataFrame
        A file, or ``"example:karate"``.
    aliases : str, path or None
        STRING's protein.info or protein.aliases, or two columns: renames nodes by it.

    Returns
    -------
    igraph.Graph
        Each vertex has a ``name``, which from a file is text. Weights are in the edge attribute
        ``weight``, and the graph attribute ``notes`` says how the file was read.

    Warns
    -----
    InputWarning
        For whatever was dropped, merged or changed.

    Raises
    ------
    InputError
        Naming the line, the value and the remedy.

    See Also
    --------
    read_matrix, read_groups, bat_communities

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.read_graph("example:lesmis").ecount()
    254
    """
    edges = read_edges(path, GraphOptions.among(locals()))
    if aliases is not None:
        from swarm_nx_adapters.formats.aliases import read_aliases

        edges = read_aliases(aliases).rename(edges)
    announce(edges.notes)
    return to_igraph(edges)


def read_edges(path: Any, options: GraphOptions) -> EdgeList:
    """The same as edge arrays, which the public functions take without the detour via igraph."""
    checked(ReadGraph, vars(options))
    if is_instance(path, "pandas", "DataFrame"):
        from swarm_nx_adapters.inputs.edge_table import frame_edges

        options.refuse_all("is for a file, and this is a DataFrame")
        return frame_edges(path, options)
    if is_example(path):
        return _example(str(path), options)
    source = open_source(path, options.encoding, options.format)
    source.expect("network")
    unused: tuple[str, ...] = _UNUSED.get(source.format, ())
    if source.format not in ("biogrid", "mitab"):
        unused += ("interactions",)
    options.refuse(*unused, why=f"does not apply to the format of {source.name}, {source.format}")
    # By module name, so that a format pays only for its own imports.
    module = "edge_list" if source.format in TABLES else source.format
    raw = import_module(f"{__name__}.{module}").parse(source, options)
    return normalise_edges(raw, source, options)


def _example(path: str, options: GraphOptions) -> EdgeList:
    why = "acts on files, not on examples"
    options.refuse_all(why)
    options.refuse("min_score", "interactions", *_END_COLUMNS, "weight_column", why=why)
    try:
        edges = load_example(path, GRAPHS | NETWORKS)
    except InputError as error:
        raise InputError(f"{error} A table becomes a network with {option('neighbors')}.") from None
    if options.layered and (options.layer_column or LAYER) not in edges.edge_attributes:
        raise InputError(f"{path} has no such column. In example:drift it is {LAYER!r}.")
    weights = None if options.unweighted else edges.weights
    directed = bool(options.directed)
    line = reading_line(len(edges.sources), directed, path, None if weights is None else "`weight`")
    return replace(edges, weights=weights, directed=directed, notes=(line,))
