"""Clusters of rows or nodes, by particle swarm."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.centres import means_and_sse
from swarm_nx.embedding import MAX_MODES, walk_spectrum
from swarm_nx.errors import InputError, announce, option
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.colouring import colour
from swarm_nx.methods.clusters.count import distinct_rows, most_clusters
from swarm_nx.methods.clusters.missing import filled_by_cluster
from swarm_nx.methods.clusters.mixture import MOST_CLUSTERS, MOST_ELLIPSES
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.methods.clusters.shapes import Found, find_clusters
from swarm_nx.options import published_settings, validate_options
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.clusters.options import ClusterOptions, ShapeOption
from swarm_nx_adapters.clusters.table import Prepared, prepare
from swarm_nx_adapters.hosts import Weights, as_clustering, indexed_edges, seeded
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.matrices import (
    AnyMatrix,
    Features,
    Matrix,
    is_network,
    node_attributes,
)
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.inputs.scaling import Levels
from swarm_nx_adapters.inputs.table_options import Scale
from swarm_nx_adapters.results.base import largest_first
from swarm_nx_adapters.results.clusters import Clusters
from swarm_nx_adapters.results.origin import cut_short, with_origin
from swarm_nx_adapters.results.summary import counted

if TYPE_CHECKING:
    import igraph

AT_THE_LIMIT = " That is the most it tries, so there may be more."


@with_origin
@validate_options(ClusterOptions)
def particle_clusters(
    data: AnyMatrix,
    n_clusters: int | None = None,
    *,
    shape: ShapeOption = "auto",
    features: Features = None,
    exclude: Features = None,
    scale: Scale = "auto",
    counts: bool | None = None,
    log2: bool | None = None,
    threshold: float | None = None,
    weight: Hashable | None = "weight",
    drop_missing: bool = False,
    variant: Variant = "refined",
    settings: ParticleSettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Clusters:
    """Cluster rows or nodes: into round clusters as k-means does, or into elliptical ones.

    Parameters
    ----------
    data : DataFrame, array or graph
        A graph's nodes are clustered by the attributes in `features`, and without those by a
        spectral embedding.
    weight : str or None
        The edge attribute that weights an embedding.
    settings : ParticleSettings or None
        For the published variant, which colours unless its settings say otherwise.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    Clusters
        A list of sets, largest first, with ``.labels``, ``.centers``, ``.sse``, ``.shape``,
        ``.separated``, ``.unassigned`` and ``.isolated``.

    Raises
    ------
    InputError
        Naming the bad cell or option.

    See Also
    --------
    ParticleClustering : The scikit-learn estimator.
    describe : What sets each cluster apart.
    neighbor_graph : For curved clusters, as communities.

    Notes
    -----
    Round clusters minimise the sum over rows of ``norm(row - mean of its cluster)**2``. By default
    particles are local optima, which pool their centres instead of following a velocity.
    Elliptical clusters are such partitions, refined into a mixture of t distributions.

    References
    ----------
    Ding and Hu (2013). A vertex-colouring clustering algorithm based on particle swarm
    optimisation, and its application (in Chinese).

    Biernacki, Celeux and Govaert (2000). Assessing a mixture model for clustering with the
    integrated completed likelihood.

    Examples
    --------
    >>> import swarm_nx
    >>> iris = swarm_nx.read_matrix("example:iris")
    >>> found = swarm_nx.particle_clusters(iris, 3, seed=0)
    >>> found.shape
    'elliptical'
    >>> found = swarm_nx.particle_clusters(iris, shape="round", seed=0)
    >>> [len(cluster) for cluster in found], round(found.sse, 2)
    ([62, 50, 38], 78.85)
    """
    k, settings = n_clusters, published_settings(variant, settings, ParticleSettings)
    if threshold is None and settings is not None:
        threshold = settings.threshold
    _check_shape(shape, k, settings)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        rank = None
        if features is None and is_network(data):
            _refuse_table_options(exclude=exclude, scale=scale != "auto", counts=counts, log2=log2)
            matrix, rank, k = _embedded(data, weight, k, run)
            table = Prepared(Levels(matrix, None, False), matrix, "none", [], [])
        else:
            table = prepare(data, features, exclude, scale, counts, log2, drop_missing)
        levels, matrix = table.levels, table.searched
        if shape == "auto" and (matrix.bare or levels.counts or settings is not None):
            shape = "round"
        found = find_clusters(matrix.values, k, shape, settings, run)
        labels = largest_first(_coloured(matrix.values, found.labels, threshold, run))
        numbers = labels.astype(np.uint32)
        centers, sse = means_and_sse(filled_by_cluster(levels.matrix.values, numbers), numbers)
        notes = [*matrix.notes, *([] if k else [_about_choice(found, run)])]
        return Clusters(
            nodes=matrix.rows,
            labels=labels if rank is None else labels[rank],
            run=run.record(),
            centers=centers,
            features=list(matrix.columns),
            sse=sse,
            threshold=threshold,
            scale=table.scale,
            counts=levels.counts,
            log2=levels.log2,
            scores_by_k=found.choice.scores_with(numbers if threshold is None else found.labels),
            separated=found.separated,
            shape=found.shape,
            evidence_by_k=found.evidence,
            categories=table.categories,
            unassigned=table.unassigned,
            zeros_are_gaps=levels.zeros_are_gaps,
            notes=announce(notes),
        )


def _check_shape(shape: ShapeOption, k: int | None, settings: ParticleSettings | None) -> None:
    if shape == "elliptical" and settings is not None:
        raise InputError(f"The published variant has round clusters. Leave out {option('shape')}.")
    if shape == "elliptical" and (k or 0) > MOST_ELLIPSES:
        raise InputError(
            f"There can be at most {MOST_ELLIPSES} elliptical clusters. Ask for fewer, or give "
            f"{option('shape', 'round')}."
        )


def _coloured(values: Floats, labels: Indices, threshold: float | None, run: Run) -> Indices:
    if threshold is None:
        return labels
    return colour(filled_by_cluster(values, labels), labels, threshold, run)


def _refuse_table_options(**given: object) -> None:
    if named := [name for name, value in given.items() if value]:
        raise InputError(
            f"{option(named[0], bare=True)} is for a table, and this is read as a network. Leave "
            f"it out, or name node attributes with {option('features')}."
        )


def _embedded(
    graph: AnyGraph, weight: Hashable | None, k: int | None, run: Run
) -> tuple[Matrix, np.ndarray | None, int]:
    """Points in the search's order, named in the caller's; each name's point; and k."""
    edges = as_edges(graph, weight)
    if len(edges.nodes) < (k or 1):
        raise InputError(f"Cannot make {k or 1:,} clusters of {len(edges.nodes):,} nodes.")
    spectrum = walk_spectrum(edges.to_graph(), run, k and min(k, MAX_MODES))
    points = spectrum.embed(k or max(spectrum.n_communities, 2))
    notes = [*edges.notes, "Clustered a spectral embedding of the edges."]
    if k is None:
        k = len(distinct_rows(points, points.shape[1]))
        notes.append(f"Chose {k} clusters; {spectrum.n_communities} modes stand above the noise.")
    modes = [f"mode {number + 1}" for number in range(points.shape[1])]
    return Matrix(points, edges.callers_nodes(), modes, tuple(notes)), edges.rank, k


def _about_choice(found: Found, run: Run) -> str:
    k, scores = len(np.unique(found.labels)), found.choice.scores
    if run.halt[0] or run.stop_reason == "time_limit":
        return cut_short(f"the choice of how many clusters there are, at {k}")
    if found.evidence:
        doubt = AT_THE_LIMIT if k == MOST_CLUSTERS else ""
        return f"Chose {counted(k, found.shape + ' cluster')} by likelihood.{doubt}"
    if found.shape == "elliptical":
        return "Chose 1 cluster, since so few rows cannot show more elliptical ones."
    if not scores:
        return f"Chose {k} clusters, one for each distinct row."
    highest = scores.get(k) == max(scores.values())
    reason = "their silhouette" if highest else "silhouette, spread and gaps"
    doubt = AT_THE_LIMIT if k == most_clusters(len(found.labels)) else ""
    return f"Chose {k} clusters by {reason}.{doubt}"


def community_particle(
    graph: "igraph.Graph", weights: Weights = None, n_clusters: int | None = None, **options: Any
) -> "igraph.VertexClustering":
    """Run `particle_clusters` in the manner of igraph's ``community_*`` methods.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        For the embedding. As in igraph, None ignores a ``weight`` attribute.
    n_clusters : int or None
    **options
        The other keywords of `particle_clusters`, such as `features` for vertex attributes.
        Without `seed`, one is drawn from Python's `random`.

    Returns
    -------
    igraph.VertexClustering
        With ``.centers``, ``.sse``, ``.separated``, ``.isolated`` and ``.run`` added. A vertex
        that was dropped or left unassigned has the membership None.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> len(swarm_nx.community_particle(igraph.Graph.Famous("Zachary"), seed=0))
    2
    """
    data: Any = (edges := indexed_edges(graph, weights))
    if options.get("features") is not None:
        data = node_attributes(graph).reset_index(drop=True)
    found = particle_clusters(data, n_clusters, **seeded(options))
    return as_clustering(graph, edges, found, "centers", "sse", "separated", "isolated")
