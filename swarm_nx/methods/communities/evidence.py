"""How many bits a partition saves, against one community for each component.

The model is a degree-corrected planted partition with a density for each community, after Newman
(2016) and Zhang and Peixoto (2020). docs/communities.md has the formula.
"""

from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.communities.contract import connected_pieces, renumber
from swarm_nx.kernels.communities.level import SIZE as LAST_MASS
from swarm_nx.kernels.communities.level import Level
from swarm_nx.kernels.evidence.terms import (
    EXPECTED,
    IN,
    INNER,
    N_TOTALS,
    OUT,
    SECOND,
    SEEN,
    SELF,
    SIZE,
    Items,
    Model,
    fit_and_cost,
    terms_of,
    total_groups,
)
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.communities.objective import ObjectiveName

# Small graphs with true groups fall short by up to this many bits, and random graphs by more.
DOUBT_BITS = 10.0
# Modularity cuts a small graph with true groups too finely, at a loss of up to this many bits.
CHANCE_BITS = 50.0
# A split that is behind is kept only if it explains this share of its cost, as no triangle's does.
NEARLY_PAID = 0.9
HEAVIEST = 3.0  # the most edges that one counts as; more would make a community of its two ends
LEAST_SPREAD = 1e-9  # of the weights of a complete graph; below it they differ by rounding


class Verdict(NamedTuple):
    """On one partition. Arrays have an entry a component, and are in bits."""

    fit: Floats
    """What the communities explain."""
    cost: Floats
    """What it takes to state them."""
    implied: dict[ObjectiveName, float | None]
    """The resolution at which each objective is the likelihood of such a partition, as a multiple
    of `neutral_resolution`. None if it is no denser than chance, or cuts nothing."""
    reading: "Reading"
    """The one under which it saves most."""

    @property
    def by_component(self) -> Floats:
        return self.fit - self.cost

    @property
    def bits(self) -> float:
        return float(self.by_component.sum())


class Groups(NamedTuple):
    """A partition of items, numbered from 0, in which no group spans components."""

    labels: Indices
    totals: Floats
    homes: Indices
    """The component of each group."""


class Reading(NamedTuple):
    """A graph's edges as observations: by their number, or by their weight."""

    graph: Graph
    nodes: Items
    whole: Groups
    """Each component as one community."""
    model: Model

    def grouped(self, items: Items, labels: Indices) -> Groups:
        """For the nodes, or for any contraction of them."""
        labels = labels.copy()
        homes = np.zeros(renumber(labels, int(labels.max(initial=0)) + 1), np.uint32)
        homes[labels] = items.components
        return Groups(labels, total_groups(items, labels, len(homes), self.model.unit), homes)

    def judge(self, groups: Groups) -> Verdict:
        model, (_, totals, homes) = self.model, groups
        terms = terms_of(totals, homes, model.chance, model.two_sided)
        fit, cost = fit_and_cost(terms, homes, model.wholes, model.log_factorials, model.binomial)
        weights = totals[:, [INNER, OUT, IN]] / model.unit[homes, None]
        inner, out, into = (weights / (weights[:, 1].sum() or 1.0)).T
        sizes = totals[:, SIZE] / max(self.graph.n_nodes, 1)
        implied: dict[ObjectiveName, float | None] = {
            "modularity": _implied(float(inner.sum()), float((out * into).sum())),
            "cpm": _implied(float(inner.sum()), float((sizes * sizes).sum())),
        }
        return Verdict(fit / log(2), cost / log(2), implied, self)


class Evidence:
    """Judges partitions of one graph, in a pass over the edges for each reading of them.

    Loops count for nothing. A directed graph in which no node both sends and receives has two
    sides, and only pairs across them can be linked.
    """

    def __init__(self, graph: Graph, parts: Indices | None = None) -> None:
        """`parts`, which no edge joins, take the place of the connected components."""
        self.graph = graph
        self.level = as_level(graph)
        if parts is None:
            parts = connected_pieces(self.level, np.zeros(graph.n_nodes, np.uint32))
        self.components = parts
        self.n_components = renumber(self.components, graph.n_nodes)
        self.two_sided = not np.minimum(graph.out_strength, graph.in_strength).any()
        largest = np.bincount(self.components).max(initial=0)
        self.log_factorials = np.log(np.arange(largest + 1).clip(1)).cumsum()
        lightest, heaviest = graph.weights.min(initial=np.inf), graph.weights.max(initial=0)
        uneven = bool(lightest < (1 - 1e-9) * heaviest)
        self.readings = [self._by_weight()] if uneven else []
        bare = graph if lightest == heaviest == 1 else self._bare(uneven)
        self.readings.append(self._reading(bare, np.diff(graph.indptr).astype(float), None))

    def of(self, labels: Indices) -> Verdict:
        """With uneven weights, by the weights or by the bare edges, whichever saves more."""
        pieces = self.within_components(labels)
        verdict, *others = (each.judge(each.grouped(each.nodes, pieces)) for each in self.readings)
        for other in others:
            verdict = verdict._replace(reading=max(verdict, other, key=lambda v: v.bits).reading)
            better = other.by_component > verdict.by_component
            verdict.fit[better], verdict.cost[better] = other.fit[better], other.cost[better]
        return verdict

    def whole_where_unfounded(self, labels: Indices, verdict: Verdict) -> Indices:
        """With one community for each component whose split is clearly behind that."""
        bits, components = verdict.by_component, self.components
        whole = (bits < -DOUBT_BITS) | (verdict.fit < NEARLY_PAID * verdict.cost)
        if bits[~whole].clip(max=0).sum() < -DOUBT_BITS:  # many small doubts add up
            whole = bits < 0
        labels = np.where(whole[components], components + np.uint32(len(labels)), labels)
        renumber(labels, 2 * len(labels))
        return labels

    def within_components(self, labels: Indices) -> Indices:
        """The communities, cut where they span components, and numbered."""
        pieces = labels.copy()
        homes = np.zeros(renumber(pieces, int(labels.max(initial=0)) + 1), np.uint32)
        homes[pieces] = self.components
        if np.array_equal(homes[pieces], self.components):
            return pieces
        keys = pieces.astype(np.int64) * self.n_components + self.components
        return np.unique(keys, return_inverse=True)[1].astype(np.uint32)

    def _bare(self, uneven: bool) -> Graph:
        """Every linked pair once. Uneven weights hide how many edges lead out, but for sides."""
        graph = self.graph
        degrees = np.diff(graph.indptr).astype(float)
        out = into = degrees
        directed = self.two_sided or (graph.directed and not uneven)
        if self.two_sided:
            out, into = degrees * (graph.out_strength > 0), degrees * (graph.in_strength > 0)
        elif directed:
            lean = np.round(2 * (graph.out_strength - graph.in_strength) / graph.weights[0]) / 4
            out, into = degrees / 2 + lean, degrees / 2 - lean
        return Graph(graph.indptr, graph.indices, np.ones(len(graph.indices)), out, into, directed)

    def _by_weight(self) -> Reading:
        """Uneven weights are worth fewer edges; those of a dense graph that vary little, more."""
        graph, degrees = self.graph, np.diff(self.graph.indptr)
        strengths = self._row_sums(graph.weights)
        totals = self._by_component(strengths)
        shares = graph.weights / np.repeat(totals[self.components], degrees)
        squares, cubes = (
            self._by_component(self._row_sums(powers))
            for powers in (shares * shares, shares * shares * shares)
        )
        # The third moment, since a search collects the heaviest edges of a long tail.
        one_edge = np.where(totals > 0, totals * (cubes / squares.clip(1e-300)), 1.0)
        sizes = np.bincount(self.components)
        second = self._by_component(graph.in_strength > 0)
        pairs = second * (sizes - second) if self.two_sided else sizes * (sizes - 1.0) / 2
        spread = np.maximum(1 - 1 / np.maximum(2 * squares * pairs, 1), LEAST_SPREAD)
        weights = np.minimum(
            graph.weights, np.repeat(HEAVIEST * one_edge[self.components], degrees)
        )
        capped = self._row_sums(weights)
        left = np.divide(capped, strengths, out=np.ones(graph.n_nodes), where=strengths > 0)
        out, into = graph.out_strength * left, graph.in_strength * left
        graph = replace(graph, weights=weights, out_strength=out, in_strength=into)
        return self._reading(graph, capped, 1 / (one_edge * spread).clip(1e-300))

    def _reading(self, graph: Graph, strengths: Floats, unit: Floats | None) -> Reading:
        """`unit` is the edges that a unit of weight counts as, by component; None if bare."""
        binomial, unit = unit is None, np.ones(self.n_components) if unit is None else unit
        halves = unit[self.components] / 2
        lean = graph.out_strength - graph.in_strength
        totals = np.zeros((graph.n_nodes, N_TOTALS))
        totals[:, OUT] = np.maximum(strengths + lean, 0) * halves
        totals[:, IN] = np.maximum(strengths - lean, 0) * halves
        totals[:, SELF] = totals[:, OUT] * totals[:, IN]
        totals[:, SIZE], totals[:, SECOND] = 1, graph.in_strength > 0
        whole = np.column_stack([self._by_component(column) for column in totals.T])
        whole[:, INNER] = (whole[:, OUT] + whole[:, IN]) / 2
        products = whole[:, OUT] * whole[:, IN] - whole[:, SELF]
        chance = whole[:, INNER] / products.clip(1e-100)
        homes = np.arange(self.n_components, dtype=np.uint32)
        wholes = terms_of(whole, homes, chance, self.two_sided)
        wholes[:, EXPECTED] = wholes[:, SEEN]
        nodes = Items(graph.indptr, graph.indices, graph.weights, totals, self.components)
        model = Model(wholes, chance, unit, self.log_factorials, self.two_sided, binomial)
        return Reading(graph, nodes, Groups(self.components, whole, homes), model)

    def _row_sums(self, per_arc: Floats) -> Floats:
        starts, sums = self.graph.indptr[:-1], np.zeros(self.graph.n_nodes)
        linked = starts < self.graph.indptr[1:]
        sums[linked] = np.add.reduceat(per_arc, starts[linked])
        return sums

    def _by_component(self, per_node: np.ndarray) -> Floats:
        return np.bincount(self.components, per_node).astype(float, copy=False)


def as_level(rows: Graph | Items) -> Level:
    """For the engine's kernels that go by the edges alone."""
    masses = np.zeros((len(rows.indptr) - 1, LAST_MASS + 1))
    return Level(rows.indptr, rows.indices, rows.weights, masses)


def neutral_resolution(graph: Graph, name: ObjectiveName) -> float:
    """Where the objective's null term expects as much weight as the graph has."""
    if name == "modularity" or not len(graph.weights):
        return 1.0
    return float(graph.weights.sum()) / (1 + graph.directed) / graph.n_nodes**2


def _implied(inside: float, expected: float) -> float | None:
    """From the share of the weight inside communities, and the share expected (Newman 2016)."""
    if not 0 < expected < inside - 1e-9 or inside > 1 - 1e-9:
        return None
    within, between = inside / expected, (1 - inside) / (1 - expected)
    return (within - between) / log(within / between)
