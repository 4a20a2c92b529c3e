"""Clusters of rows or nodes, by particle swarm."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.centres import means_and_sse
from swarm_nx.embedding import MAX_MODES, walk_spectrum
from swarm_nx.errors import InputError, announce, option
from swarm_nx.methods.clusters.count import Choice, choose_count, distinct_rows, most_clusters
from swarm_nx.methods.clusters.fit import fit
from swarm_nx.methods.clusters.gaps import Links
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.options import published_settings, takes
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.clusters.options import ClusterOptions
from swarm_nx_adapters.hosts import Weights, as_clustering, indexed_edges, seeded
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.matrices import (
    AnyMatrix,
    Features,
    Gaps,
    Matrix,
    as_matrix,
    is_network,
    node_attributes,
)
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.inputs.scaling import Levels, Scaled, as_levels, as_scaled
from swarm_nx_adapters.inputs.table_options import Scale
from swarm_nx_adapters.results.base import largest_first
from swarm_nx_adapters.results.clusters import Clusters
from swarm_nx_adapters.results.origin import cut_short, with_origin

if TYPE_CHECKING:
    import igraph


@with_origin
@takes(ClusterOptions)
def particle_clusters(
    data: AnyMatrix,
    n_clusters: int | None = None,
    *,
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
    """Cluster rows or nodes so that the sum of squares is least, as k-means does.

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
        A list of sets, largest first, with ``.labels``, ``.centers``, ``.sse``,
        ``.separated``, ``.scores_by_k`` and ``.isolated``.

    Raises
    ------
    InputError
        Naming the bad cell or option.

    See Also
    --------
    ParticleClustering : The scikit-learn estimator.
    describe : What sets each cluster apart.
    neighbor_graph : For clusters of other shapes, as communities.

    Notes
    -----
    It minimises the sum over rows of ``norm(row - mean of its cluster)**2``. By default particles
    are local optima, which pool their centres instead of following a velocity.

    References
    ----------
    Ding and Hu (2013). A vertex-colouring clustering algorithm based on particle swarm
    optimisation, and its application (in Chinese).

    Examples
    --------
    >>> import swarm_nx
    >>> found = swarm_nx.particle_clusters(swarm_nx.read_matrix("example:iris"), seed=0)
    >>> [len(cluster) for cluster in found], round(found.sse, 2)
    ([62, 50, 38], 78.85)
    """
    k, settings = n_clusters, published_settings(variant, settings, ParticleSettings)
    if threshold is None and settings is not None:
        threshold = settings.threshold
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        rank = None
        scaled: Scaled = "none"
        if features is None and is_network(data):
            _refuse_table_options(exclude=exclude, scale=scale != "auto", counts=counts, log2=log2)
            matrix, rank, k = _embedded(data, weight, k, run)
            levels = Levels(matrix, None, False)
        else:
            gaps: Gaps = "drop" if drop_missing else "refuse"
            levels = as_levels(as_matrix(data, features, exclude=exclude, gaps=gaps), counts, log2)
            matrix, scaled = as_scaled(levels, scale)
        notes, choice = list(matrix.notes), Choice(k or 0, {})
        if k is None:
            choice = choose_count(matrix.values, run)
            notes.append(_about_choice(choice, len(matrix.rows), run))
        labels = largest_first(fit(matrix.values, choice.k, threshold, settings, run))
        numbers = labels.astype(np.uint32)
        centers, sse = means_and_sse(levels.matrix.values, numbers)
        searched = centers if scaled == "none" else means_and_sse(matrix.values, numbers)[0]
        separated = Links(matrix.values, numbers, searched, run).show_a_gap()
        return Clusters(
            nodes=matrix.rows,
            labels=labels if rank is None else labels[rank],
            run=run.record(),
            centers=centers,
            features=list(matrix.columns),
            sse=sse,
            threshold=threshold,
            scale=scaled,
            counts=levels.counts,
            log2=levels.log2,
            scores_by_k=choice.scores_with(numbers),
            separated=separated,
            notes=announce(notes),
        )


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


def _about_choice(choice: Choice, n_rows: int, run: Run) -> str:
    k, scores = choice.k, choice.scores
    if run.halt[0]:
        return cut_short(f"the choice of how many clusters there are, at {k}")
    if not scores:
        return f"Chose {k} clusters, one for each distinct row."
    reason = (
        "their silhouette" if scores[k] == max(scores.values()) else "silhouette, spread and gaps"
    )
    doubt = (
        " That is the most it tries, so there may be more." if k == most_clusters(n_rows) else ""
    )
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
        that `drop_missing` left out has the membership None.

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
