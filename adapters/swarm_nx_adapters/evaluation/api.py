"""Scores for any grouping, against a reference or a graph.

A family of metrics is a function from a `Comparison` to named figures, listed in `FAMILIES`. It
returns nothing where it does not apply.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from swarm_nx.errors import InputError, announce, option
from swarm_nx.metrics.complexes import match_scores
from swarm_nx.metrics.partitions import adjusted_mutual_information
from swarm_nx.options import validate_options
from swarm_nx_adapters.evaluation.covers import fuzzy_modularity, omega_index, overlapping_nmi
from swarm_nx_adapters.evaluation.options import EvaluationOptions
from swarm_nx_adapters.inputs.bipartite import as_network
from swarm_nx_adapters.inputs.edges import EdgeList, as_indices
from swarm_nx_adapters.inputs.graphs import AnyGraph, as_edges
from swarm_nx_adapters.inputs.groups import (
    Order,
    as_labelled,
    as_two_groupings,
    check_names_meet,
    incidence,
    own_order,
)
from swarm_nx_adapters.results.base import Result

Figures = dict[str, float | int | None]

CROSSED_GROUPS = 1000
# Complexes leave most of a network out, and a partition may leave out some noise.
GROUPED_SHARE = 0.8
_PARTITION = "n_groups", "ami", "adjusted_rand", "modularity"
_COVER = "n_groups", "overlapping_nmi", "omega", "fuzzy_modularity"
_COMPLEXES = ["n_groups", "n_scored", "n_reference", "coverage", "precision", "recall", "f_measure"]
_COMPLEXES += ["accuracy", "mmr", "composite", "paired_f"]


class Evaluation(Figures):
    """A dict from metric to value, None where undefined.

    Attributes
    ----------
    main : list of str
        The metrics that fit the question: partitions, overlapping communities or complexes.
    cross_table : DataFrame or None
        For two partitions, the nodes that each group shares with each reference group, of the
        1,000 first on each side.
    notes : list of str
        Why a metric is undefined, and what was cut.
    """

    notes: list[str]
    main: Sequence[str] = ()
    cross_table: Any = None


@dataclass
class Comparison:
    """What is scored. `result` and `truth` are as the caller gave them, for families that need
    more than sets of nodes."""

    result: Any
    truth: Any
    edges: EdgeList | None
    resolution: float
    min_size: int
    match: float
    whole_reference: bool
    notes: list[str] = field(default_factory=list)
    scores: Evaluation = field(default_factory=Evaluation)
    """Those of the families so far."""

    @cached_property
    def order(self) -> Order:
        """The graph's nodes, which bare labels follow."""
        return None if self.edges is None else self.edges.callers_nodes()

    @cached_property
    def sides(self) -> tuple[list[set[Any]], list[set[Any]]]:
        truth = [] if self.truth is None else self.truth
        return as_two_groupings({"groups": self.result, "reference": truth}, self.order)

    @cached_property
    def members(self) -> set[Any]:
        """All that are in a group."""
        return set().union(*self.sides[0])

    @cached_property
    def groups(self) -> list[set[Any]]:
        if self.edges is not None:
            members, nodes = self.members, set(self.edges.nodes)
            check_names_meet(members, nodes, ("the groups", "the graph"))
            if unknown := members - nodes:
                raise InputError(
                    f"{len(unknown):,} members of the groups, such as "
                    f"{min(unknown, key=str)!r:.60}, are not in the graph. Give the graph that "
                    "they came from, read with the same options."
                )
        return self.sides[0]

    @cached_property
    def nodes(self) -> Sequence[Hashable] | None:
        """All that could have been grouped, where that is known."""
        return getattr(self.result, "nodes", None) if self.edges is None else self.edges.nodes

    @cached_property
    def reference(self) -> list[set[Any]] | None:
        if self.truth is None:
            return None
        reference = self.sides[1]
        nodes = set(self.nodes) if self.nodes else self.members
        check_names_meet(nodes, set().union(*reference), ("the network", "the reference"))
        if self.whole_reference:
            return reference
        if self.nodes is None:
            self.notes.append(
                f"The reference is used whole; {option('graph')} cuts it to a network's nodes."
            )
            return reference
        return [group & nodes for group in reference]


@validate_options(EvaluationOptions)
def evaluate(
    groups: Any,
    reference: Any = None,
    *,
    graph: AnyGraph = None,
    weight: Hashable | None = "weight",
    resolution: float = 1.0,
    signed: bool = False,
    bipartite: bool | None = None,
    min_size: int = 3,
    match: float = 0.2,
    whole_reference: bool = False,
) -> Evaluation:
    """Score a grouping, ours or another program's, against a reference, a graph or both.

    Parameters
    ----------
    groups, reference : list of sets, dict, Series, labels, or an igraph or cdlib clustering
        They may overlap and leave nodes out. A dict may lead from nodes or to them. Bare labels
        follow the order of the graph's nodes, or else of the other side's, and -1 is no group.
        `read_groups` opens files.
    graph : networkx graph, igraph.Graph, scipy sparse matrix or None
        Gives modularity and coverage. The reference is cut down to its nodes, or without it to
        the nodes that one of our results remembers. A signed, bipartite or layered result is
        scored by its own kind of modularity.
    weight : str or None
        As for `bat_communities`.

    Returns
    -------
    Evaluation
        A dict of the metrics that apply; ``docs/evaluate.md`` defines them.

    See Also
    --------
    describe : What each group is.
    evaluate_biclusters : For biclusters.

    Notes
    -----
    Two groups A and B have the affinity ``len(A & B)**2 / (len(A) * len(B))``.

    References
    ----------
    Vinh, Epps and Bailey (2010). Information theoretic measures for clusterings comparison. Journal
    of Machine Learning Research 11, 2837-2854.

    Nepusz, Yu and Paccanaro (2012). Detecting overlapping protein complexes in protein-protein
    interaction networks. Nature Methods 9, 471-472.

    Examples
    --------
    >>> import swarm_nx
    >>> scores = swarm_nx.evaluate([{1, 2, 3}, {4, 5, 6}], [{1, 2, 3, 4}, {7, 8, 9}])
    >>> scores["precision"], scores["recall"], scores["mmr"]
    (0.5, 0.5, 0.375)
    """
    if reference is None and graph is None:
        raise InputError(
            f"Nothing to score against. Give {option('reference')}, {option('graph')} or both."
        )
    edges = None if graph is None else _network(groups, graph, weight, signed, bipartite)
    notes = list(edges.notes if edges else ())
    if isinstance(groups, Result):
        groups, reference, remarks = groups.scored_against(reference)
        notes += remarks
    comparison = Comparison(groups, reference, edges, resolution, min_size, match, whole_reference)
    scores = comparison.scores
    for family in FAMILIES:
        scores.update(family(comparison))
    scores.main = [name for name in _fitting_metrics(comparison) if scores.get(name) is not None]
    unscored = (scores.get("n_groups") or 0) - (scores.get("n_scored") or 0)
    if unscored and "n_scored" in scores.main:
        comparison.notes.append(
            f"Copies and groups of under {min_size} members are not scored, which leaves out "
            f"{unscored:,}; see {option('min_size')}."
        )
    if "ami" in scores.main:
        scores.cross_table = _cross_table(comparison)
    scores.notes = announce([*notes, *comparison.notes])
    return scores


def _network(
    groups: Any, graph: AnyGraph, weight: Hashable | None, signed: bool, bipartite: bool | None
) -> EdgeList:
    """Our own results say how their network was read."""
    own = groups.reading_options() if isinstance(groups, Result) else {}
    if own.get("layered"):
        return groups.weighted_by(weight).network(graph)
    signed = signed or own.get("signed", False)
    if own.get("bipartite") if bipartite is None else bipartite:
        return as_network(graph, weight, signed, True)
    return as_edges(graph, weight, signed)


def _fitting_metrics(given: Comparison) -> Sequence[str]:
    sides = [given.groups] if given.reference is None else [given.groups, given.reference]
    declared = given.result.are_complexes if isinstance(given.result, Result) else None
    wanted = set().union(*sides[-1]) if given.nodes is None else given.nodes
    partial = sum(node in given.members for node in wanted) < GROUPED_SHARE * len(wanted)
    if partial if declared is None else declared:
        return _COMPLEXES
    return _COVER if any(map(_overlap, sides)) else _PARTITION


def _cross_table(given: Comparison) -> Any:
    import pandas as pd

    sides = given.groups[:CROSSED_GROUPS], (given.reference or [])[:CROSSED_GROUPS]
    names = set().union(*sides[0])
    shared = (incidence(sides[0], names) @ incidence(sides[1], names).T).toarray().astype(int)
    titles = getattr(given.truth, "titles", None) or list(
        as_labelled(given.truth, "reference", given.order or own_order(given.result), names)
    )
    table = pd.DataFrame(
        shared, columns=pd.Index(titles[:CROSSED_GROUPS], name="reference", tupleize_cols=False)
    )
    return table.rename_axis("group").loc[:, shared.any(axis=0)]


def _complex_metrics(given: Comparison) -> Figures:
    predicted = _distinct(given.groups, given.min_size)
    covered = set().union(*predicted)
    figures: Figures = {"n_groups": len(given.groups), "n_scored": len(predicted)}
    if given.nodes:
        figures["coverage"] = len(covered) / len(given.nodes)
    if given.reference is None:
        return figures
    known = _distinct(given.reference, given.min_size)
    if not known:
        given.notes.append(
            f"No reference group has {given.min_size} members; see {option('min_size')}."
        )
        return figures | {"n_reference": 0}
    names = covered.union(*known)
    scores = match_scores(incidence(predicted, names), incidence(known, names), given.match)
    return {**figures, "n_reference": len(known), **scores}


def _modularity(given: Comparison) -> Figures:
    if given.edges is None:
        return {}
    if _overlap(given.groups):
        given.notes.append("Modularity is undefined, since the groups overlap.")
        return {"modularity": None}
    if missing := len(given.edges.nodes) - sum(map(len, given.groups)):
        given.notes.append(f"For modularity, {missing:,} nodes in no group each count as one.")
    objective = given.edges.objective("modularity", given.resolution)
    return {"modularity": objective.evaluate(_labels(given.groups, given.edges.nodes))}


def _partition_agreement(given: Comparison) -> Figures:
    if given.reference is None:
        return {}
    nodes = set().union(*given.reference)
    if _overlap(given.groups) or _overlap(given.reference) or len(nodes) < 2:
        given.notes.append("AMI, NMI and adjusted Rand need disjoint groups on both sides.")
        return dict.fromkeys(("ami", "nmi", "adjusted_rand"))
    from igraph import compare_communities

    if given.members != nodes:
        given.notes.append(
            f"AMI and adjusted Rand cover the reference's {len(nodes):,} nodes, of which "
            f"{len(nodes - given.members):,} are in no group and each count as one."
        )
    order = sorted(nodes, key=repr)
    labels = [_labels(side, order) for side in (given.groups, given.reference)]
    sides = [side.tolist() for side in labels]
    # igraph divides 0 by 0 where both sides are one group, or both all singletons.
    same = sides[0] == sides[1]
    return {"ami": adjusted_mutual_information(*labels)} | {
        name: 1.0 if same else compare_communities(*sides, method=name)
        for name in ("nmi", "adjusted_rand")
    }


def _cover_metrics(given: Comparison) -> Figures:
    """On partitions, fuzzy modularity is modularity and omega the adjusted Rand index."""
    figures: Figures = {}
    if given.edges is not None and given.edges.is_plain:
        graded = given.result if hasattr(given.result, "shares") else given.groups
        whole = graded is given.groups and sum(map(len, graded)) == len(given.edges.nodes)
        crisp = given.scores["modularity"] if whole else None
        figures["fuzzy_modularity"] = crisp or fuzzy_modularity(
            given.edges, graded, resolution=given.resolution
        )
    if given.reference is not None:
        figures["overlapping_nmi"] = overlapping_nmi(given.groups, given.reference)
        same_nodes = given.members == set().union(*given.reference)
        crisp = given.scores["adjusted_rand"] if same_nodes else None
        figures["omega"] = crisp or omega_index(given.groups, given.reference)
    return figures


FAMILIES: list[Callable[[Comparison], Figures]] = [
    _complex_metrics,
    _modularity,
    _partition_agreement,
    _cover_metrics,
]


def _distinct(groups: Iterable[set[Any]], min_size: int) -> list[frozenset[Any]]:
    return list(dict.fromkeys(frozenset(group) for group in groups if len(group) >= min_size))


def _overlap(groups: list[set[Any]]) -> bool:
    return sum(map(len, groups)) > len(set().union(*groups))


def _labels(groups: list[set[Any]], nodes: Sequence[Hashable]) -> np.ndarray:
    """Numbered in order of appearance. A node in no group is a group of its own."""
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    seen: dict[int, int] = {}
    keys = (group_of.get(node, ~place) for place, node in enumerate(nodes))
    return as_indices([seen.setdefault(key, len(seen)) for key in keys])
