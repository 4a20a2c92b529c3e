"""Protein modules by bat swarm."""

from collections.abc import Hashable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, triu

from swarm_nx.errors import InputError, Message, announce, option
from swarm_nx.graph import Graph
from swarm_nx.methods.modules.evidence import levelled, weigh
from swarm_nx.methods.modules.published import search_published
from swarm_nx.methods.modules.search import search
from swarm_nx.methods.modules.selection import MIN_QUALITY, RESOLUTIONS, select
from swarm_nx.methods.modules.settings import ModuleSettings
from swarm_nx.options import published_settings, validate_options
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress
from swarm_nx_adapters.evaluation.terms import top_terms, usual_background
from swarm_nx_adapters.hosts import Weights, as_cover, indexed_edges, seeded
from swarm_nx_adapters.inputs.annotations import ROOTS, Annotations, as_annotations, node_attribute
from swarm_nx_adapters.inputs.edges import EdgeList, as_indices
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.modules.options import ModuleOptions
from swarm_nx_adapters.results.base import kept_if_small
from swarm_nx_adapters.results.modules import Modules, Term
from swarm_nx_adapters.results.origin import with_origin

if TYPE_CHECKING:
    import igraph

# Links that the published variant's colony may hold: 2 GB of them.
MAX_LINKS = 500_000_000


@with_origin
@validate_options(ModuleOptions)
def bat_modules(
    G: AnyGraph,
    annotations: Mapping[Any, Any] | str | None = None,
    *,
    weight: Hashable | None = "weight",
    overlap: bool = True,
    min_quality: float | None = None,
    min_size: int = 2,
    guide: bool = True,
    variant: Variant = "refined",
    settings: ModuleSettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Modules:
    """Find and name protein complexes in an interaction network.

    Parameters
    ----------
    G : networkx graph, igraph.Graph or square scipy sparse matrix
        Direction and self-loops are ignored: a pair linked both ways is one interaction.
    annotations : mapping, str or None
        From protein to GO terms, such as `read_annotations` returns, or the name of a node
        attribute that holds them. Terms known to be components name modules but guide no search.
    weight : str or None
        The edge attribute that holds confidences, on any scale. None ignores them.
    settings : ModuleSettings or None
        For the published BA-FMD, which ignores confidences and finds no overlap.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    Modules
        A list of sets of the graph's own nodes, best first, with ``.scores``, ``.names``,
        ``.terms`` and ``.run``.

    Raises
    ------
    InputError
        For a bad edge or option, or if almost no protein appears in the annotations.

    See Also
    --------
    read_annotations : Read GO terms.
    enrich : Test modules against terms or a list of genes.
    evaluate : Match them to known complexes.

    Notes
    -----
    An edge weighs ``confidence**1.5 * sqrt(S) * (G + floor)``, where S is the cosine of two
    proteins' neighbours and G that of their terms. The bats maximise the constant Potts model on
    those weights. A module of n proteins scores ``density * sqrt((n - 1) * cohesion)``.

    References
    ----------
    Xu, Ji and Yang (2019). Functional modules detection based on bat algorithm in protein-protein
    interaction networks. Journal of Zhejiang University (Engineering Science) 53, 1618-1629.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> sorted(map(sorted, swarm_nx.bat_modules(nx.barbell_graph(4, 0), seed=0)))
    [[0, 1, 2, 3], [4, 5, 6, 7]]
    """
    published = published_settings(variant, settings, ModuleSettings)
    if min_quality is None:
        min_quality = 0.0 if published else MIN_QUALITY[overlap]
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_edges(G, weight)
        nodes, graph = edges.nodes, _interactions(edges)
        if published and published.n_bats * len(nodes) > MAX_LINKS:
            raise InputError(
                f"n_bats is {published.n_bats:,}, which on {len(nodes):,} proteins passes the "
                f"limit of {MAX_LINKS:,} links. Use fewer bats, or the refined variant."
            )
        if isinstance(annotations, str):
            annotations = node_attribute(G, edges, annotations)
        known = None if annotations is None else as_annotations(annotations, nodes)
        matrix, guide_terms = known.guiding(nodes) if known and guide else (None, [])
        matrix = matrix if guide_terms else None
        members: list[np.ndarray] = []
        scores = np.empty(0)
        if len(graph.indices):
            evidence = weigh(graph, matrix, run)
            if published:
                partitions = [search_published(graph, matrix, published, run)]
            else:
                partitions = search(levelled(evidence), RESOLUTIONS[overlap], run)
            members, scores = select(evidence, partitions, min_quality, min_size)
        modules = [{nodes[place] for place in row.tolist()} for row in members]
        terms: list[list[Term]] = [[] for _ in modules]
        names, n_annotated = [""] * len(modules), None
        notes: list[str] = []
        if known:
            background, notes = usual_background(nodes, known)
            terms, names = top_terms(modules, background, known, bool(guide_terms), pause=run.poll)
            n_annotated = sum(not ROOTS.issuperset(known.get(node, ())) for node in nodes)
        return Modules(
            nodes=edges.callers_nodes(),
            modules=list(map(frozenset, modules)),
            scores=scores,
            run=run.record(),
            searched=kept_if_small(edges),
            terms=terms,
            names=names,
            n_annotated=n_annotated,
            guide_terms=guide_terms,
            notes=announce([*edges.notes, *notes, *_remarks(known, guide_terms, guide)]),
        )


def _interactions(edges: EdgeList) -> Graph:
    """Undirected, where a pair that is linked both ways keeps the higher confidence."""
    if edges.directed:
        weights = np.ones(len(edges.sources)) if edges.weights is None else edges.weights
        arcs = csr_array((weights, (edges.sources, edges.targets)), shape=(len(edges.nodes),) * 2)
        pairs = triu(arcs.maximum(arcs.T))
        sources, targets = as_indices(pairs.row), as_indices(pairs.col)
        edges = replace(edges, sources=sources, targets=targets, weights=pairs.data, directed=False)
    return edges.to_graph()


def _remarks(annotations: Annotations | None, guide_terms: list[str], guide: bool) -> Iterator[str]:
    if annotations is None:
        return
    yield from map(Message, annotations.notes)  # As plain notes, since the reader has warned.
    if guide_terms:
        said = "The annotations guided the search, so terms are labels and have no p-values"
        yield f"{said}; {option('guide', False)} tests them."
    elif guide:
        yield "No process or function term applies, so the network alone was searched."
    if not annotations.names and any(term.startswith("GO:") for term in guide_terms):
        aspects = "" if annotations.aspects else ", and keeps components out of the search"
        yield f"{option('ontology', 'go-basic.obo')} gives the terms their names{aspects}."


def community_bat_modules(
    graph: "igraph.Graph",
    weights: Weights = None,
    annotations: Mapping[Any, Any] | str | None = None,
    **options: Any,
) -> "igraph.VertexCover":
    """Run `bat_modules` in igraph's conventions.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        An edge attribute, or one confidence an edge. None ignores a ``weight`` attribute.
    annotations : mapping, str or None
        Terms by vertex index or by vertex name, or the vertex attribute that holds them.
    **options
        The other keywords of `bat_modules`.

    Returns
    -------
    igraph.VertexCover
        With ``.scores``, ``.names``, ``.terms`` and ``.run`` added.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> swarm_nx.community_bat_modules(igraph.Graph.Full(4) + igraph.Graph.Full(3)).sizes()
    [4, 3]
    """
    edges = indexed_edges(graph, weights)
    if isinstance(annotations, str):
        annotations = dict(enumerate(node_attribute(graph, edges, annotations).values()))
    elif (
        isinstance(annotations, Mapping)
        and "name" in graph.vertex_attributes()
        and not all(isinstance(key, Integral) for key in annotations)
    ):
        by_name = as_annotations(annotations, graph.vs["name"])
        annotations = by_index = copy(by_name)
        by_index.update({i: by_name.get(name, set()) for i, name in enumerate(graph.vs["name"])})
        index = dict(zip(graph.vs["name"], range(graph.vcount()), strict=True))
        namings = by_name.namings or [list(by_name)]
        by_index.namings = [[index.get(name, name) for name in names] for names in namings]
    found = bat_modules(edges, annotations, **seeded(options))
    return as_cover(graph, found, "scores", "names", "terms")
