"""Communities by bat swarm."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from swarm_nx.errors import InputError, Message, announce, option
from swarm_nx.kernels.jit import Indices
from swarm_nx.limits import MAX_RESOLUTION
from swarm_nx.methods.communities.ensemble import (
    RECOMBINING_PASSES,
    confidence,
    consensus_problem,
    repeat_search,
    search_islands,
)
from swarm_nx.methods.communities.objective import ObjectiveName
from swarm_nx.methods.communities.problem import FREE, Problem
from swarm_nx.methods.communities.resolution import most_evident, repeat_most_evident
from swarm_nx.methods.communities.search import search
from swarm_nx.options import check, validate_options
from swarm_nx.record import Effort
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.communities.constraints import Grouping, as_constraints, as_start
from swarm_nx_adapters.communities.judging import Judge
from swarm_nx_adapters.communities.options import CommunityOptions
from swarm_nx_adapters.communities.rewiring import compare_with_rewirings
from swarm_nx_adapters.hosts import Weights, as_clustering, indexed_edges, seeded
from swarm_nx_adapters.inputs.bipartite import as_network, side_attributes
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import AnyGraph, declares_sides
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.results.base import largest_first
from swarm_nx_adapters.results.communities import Communities
from swarm_nx_adapters.results.origin import cut_short, with_origin

if TYPE_CHECKING:
    import igraph

_BY_BARE_EDGES = Message(
    "The edges show communities more clearly without their weights, so the weights were set "
    f"aside. To go by them, give a number as {option('resolution', bare=True)}."
)
_AUTO_ON_A_TABLE = Message(
    "The resolution was not fitted, since the evidence cuts neighbouring rows too finely."
)


@with_origin
@validate_options(CommunityOptions)
def bat_communities(
    G: AnyGraph,
    *,
    weight: Hashable | None = "weight",
    resolution: float | Literal["auto"] = 1.0,
    objective: ObjectiveName = "modularity",
    signed: bool = False,
    bipartite: bool | None = None,
    initial: Grouping | None = None,
    fixed: Grouping | None = None,
    n_communities: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    stability: int = 0,
    rewirings: int = 0,
    islands: int = 1,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Communities:
    """Partition a graph into connected communities with a bat swarm.

    Parameters
    ----------
    G : networkx graph, igraph.Graph or square scipy sparse matrix
        May be directed and have parallel edges and self-loops. A symmetric matrix is undirected.
    weight : str or None
        The edge attribute that holds weights, which must be finite, and at least 0 unless
        `signed`. None ignores weights.
    initial : sets of nodes, dict from node to label, or one label a node
        A warm start, whole or partial. The result is never worse, if the start meets the
        constraints. Nodes that the graph lacks are ignored.
    fixed : dict from node to label
        Nodes with one label stay together, and nodes with different labels stay apart.
    seed : int, random generator or None
        Fixes the result, whatever `n_jobs`. The seed used is ``result.run.seed``.
    progress : bool or callable
        True draws a bar. A callable gets a `Step` each round, and cancels the run by raising.

    Returns
    -------
    Communities
        A list of sets of the graph's own nodes, largest first, with ``.modularity``,
        ``.evidence``, ``.score``, ``.labels`` and ``.run``.

    Raises
    ------
    InputError
        A `ValueError` that names the bad edge or option.

    See Also
    --------
    resolution_sweep, bat_hierarchy, bat_layers, chemotaxis_communities, describe

    Notes
    -----
    With e a community's inner weight and m the total, modularity is the sum over communities of
    ``e / m - resolution * (strength / (2 * m))**2``, and the Potts model that of
    ``e - resolution * size**2 / 2``. The evidence is the log likelihood ratio of a degree-corrected
    planted partition, less the bits that name the partition. ``resolution="auto"`` maximises the
    evidence itself, and reports the resolution that its partition implies.

    Signed modularity is ``(m_pos * Q_pos - m_neg * Q_neg) / (m_pos + m_neg)``, of the positive and
    the negative edges once parallel ones are summed; its communities need not be connected.
    Barber's is the sum of ``e / m - resolution * strength_0 * strength_1 / m**2``, by side.

    References
    ----------
    Traag, Waltman and van Eck (2019). From Louvain to Leiden. Scientific Reports 9, 5233.

    Gómez, Jensen and Arenas (2009). Analysis of community structure in networks of correlated
    data. Physical Review E 80, 016114.

    Barber (2007). Modularity and community detection in bipartite networks. Physical Review E 76,
    066102.

    Newman (2016). Equivalence between modularity optimization and maximum likelihood methods for
    community detection. Physical Review E 94, 052315.

    Zhang and Peixoto (2020). Statistical inference of assortative community structures. Physical
    Review Research 2, 043271.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> found = swarm_nx.bat_communities(nx.karate_club_graph(), weight=None, seed=0)
    >>> len(found), round(found.modularity, 4)
    (4, 0.4198)
    """
    if resolution != "auto":
        check("resolution", resolution, float, at_most=MAX_RESOLUTION[objective])
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_network(G, weight, signed, bipartite)
        _refuse_by_kind(edges, signed, objective, resolution, rewirings)
        _refuse_rewiring_a_table(edges, rewirings)
        judge, notes = Judge(edges, objective, signed, run.team), list(edges.notes)
        limits, fixed_labels = as_constraints(edges, fixed, n_communities, min_size, max_size)
        starts = [] if initial is None else [as_start(initial, edges)]
        searches = islands + stability + rewirings
        evidence = judge.evidence if resolution == "auto" else None
        if resolution == "auto":
            resolution = judge.implied_resolution(None)
            notes += [_AUTO_ON_A_TABLE] if edges.from_table else []
        with run.stage(0, islands / searches):
            problem = Problem(judge.goal(objective, resolution), limits)
            if evidence:
                labels = most_evident(evidence, objective, limits, run, starts, islands)
                resolution = judge.implied_resolution(labels)
                notes += [_BY_BARE_EDGES] if judge.goes_by_bare_edges(labels) else []
            else:
                labels = search_islands(problem, starts, islands, run)
        with run.stage(islands / searches, 1 - rewirings / searches):
            if evidence:
                repeats = repeat_most_evident(judge.graph, objective, limits, stability, run)
            else:
                repeats = repeat_search(problem, stability, run)
        with run.stage(1 - rewirings / searches, 1 - rewirings / searches, scored=False):
            voted = _consensus(problem, repeats, bool(evidence), run)
        test = None
        if rewirings:
            with run.stage(1 - rewirings / searches, 1):
                test = compare_with_rewirings(edges, objective, resolution, rewirings, run)
        if len(repeats) < stability:
            notes.append(cut_short(f"the stability runs, after {len(repeats)} of {stability}"))
        if rewirings and test is None and run.stop_reason == "time_limit":
            notes.append(cut_short("the test against rewirings, so it gives no p-value"))
        merged = limits.absent and not evidence and judge.may_be_merged(labels, resolution, run)
        partition = partial(
            judge.partition, resolution=resolution, record=run.record(), automatic=bool(evidence)
        )

    extras: dict[str, Any] = {"significance": test, "notes": announce(notes)}
    extras["may_be_merged"] = merged
    if limits.pins is not None:
        pinned = limits.pins != FREE
        homes = zip(
            limits.pins[pinned].tolist(), largest_first(labels)[pinned].tolist(), strict=True
        )
        extras["fixed"] = {fixed_labels[pin]: community for pin, community in homes}
    if voted is not None:
        extras["confidence"] = edges.in_callers_order(confidence(labels, repeats))
        extras["stability_runs"], extras["consensus"] = len(repeats), partition(voted)
    return partition(labels, **extras)


def _consensus(
    problem: Problem, repeats: list[Indices], automatic: bool, run: Run
) -> Indices | None:
    if len(repeats) < 2:
        return None
    votes = consensus_problem(problem, repeats)
    if automatic:  # A search at any one resolution would undo what all the runs agree on.
        return max(repeats, key=lambda labels: votes.objective.evaluate(labels) or 0.0)
    return search(votes, run, repeats, RECOMBINING_PASSES)


def _refuse_by_kind(
    edges: EdgeList, signed: bool, objective: str, resolution: float | str, rewirings: int
) -> None:
    two_sided = edges.sides is not None
    if two_sided and objective == "cpm":
        asked = option("objective", "cpm")
    elif (signed or two_sided) and rewirings:
        asked = option("rewirings", bare=True)
    elif signed and resolution == "auto":
        asked, two_sided = option("resolution", "auto"), False
    else:
        return
    kind = "bipartite" if two_sided else "signed"
    raise InputError(f"{asked} is not defined for a {kind} graph. Leave it out.")


def _refuse_rewiring_a_table(edges: EdgeList, rewirings: int) -> None:
    if rewirings and edges.from_table:
        raise InputError(
            "Neighbouring rows share neighbours even in one cloud, so this graph would beat its "
            f"rewirings whatever the data. Leave out {option('rewirings')}; clustering the table "
            "itself tells whether it has gaps."
        )


def community_bat(
    graph: "igraph.Graph",
    weights: Weights = None,
    resolution: float | Literal["auto"] = 1.0,
    initial_membership: Sequence[int] | None = None,
    **options: Any,
) -> "igraph.VertexClustering":
    """Run `bat_communities` in the manner of ``Graph.community_leiden``.

    Parameters
    ----------
    graph : igraph.Graph
    weights : str, sequence or None
        An edge attribute, or one weight an edge. As in igraph, None ignores a ``weight`` attribute.
    resolution : float or "auto"
    initial_membership : sequence or None
        A warm start: one label for each vertex.
    **options
        The other keywords of `bat_communities`. Without `seed`, one is drawn from Python's
        `random`, as igraph does, so ``random.seed`` fixes the result.

    Returns
    -------
    igraph.VertexClustering
        With the ``.score``, ``.run`` and further figures of `Communities` added.

    Examples
    --------
    >>> import igraph, swarm_nx
    >>> round(swarm_nx.community_bat(igraph.Graph.Famous("Zachary"), seed=0).modularity, 4)
    0.4198
    """
    edges = indexed_edges(graph, weights, bool(options.get("signed")))
    if options.get("bipartite") or declares_sides(graph):
        edges = replace(edges, attributes=side_attributes(graph))
    options.setdefault("initial", initial_membership)
    found = bat_communities(edges, resolution=resolution, **seeded(options))
    carried = "score", "evidence", "resolution", "fixed", "confidence", "consensus", "significance"
    scored_at = found.resolution if found.objective == "modularity" and not found.automatic else 1.0
    return as_clustering(
        graph, edges, found, *carried, "signed", "bipartite", "sides", resolution=scored_at
    )
