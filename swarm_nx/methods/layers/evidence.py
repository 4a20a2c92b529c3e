"""How many bits a partition of layers saves. docs/layers.md has the formula.

Each layer is measured as a single graph is, and a community has one density for all its layers.
"""

from math import log

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.communities.contract import connected_pieces, renumber
from swarm_nx.kernels.evidence.terms import (
    EXPECTED,
    IN,
    OUT,
    ROUNDING,
    SEEN,
    fit_and_cost,
    terms_of,
)
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.communities.evidence import Evidence, Reading, as_level
from swarm_nx.methods.layers.network import LayeredNetwork, couple

FOLLOWED_EDGES = 100_000  # into the next layer; more would not change the share that persists


class LayerEvidence:
    """Judges partitions against one community for each component of all the layers together.

    A copy without an edge says nothing of its node, and is left out.
    """

    def __init__(self, network: LayeredNetwork) -> None:
        n_copies, sources, targets, weights, directed = network.edges
        links = sources != targets
        linked = np.zeros(n_copies, bool)
        linked[sources[links]] = linked[targets[links]] = True
        place = (linked.cumsum() - 1).astype(np.uint32)
        sources, targets = place[sources[links]], place[targets[links]]
        self.linked, self.ordered = linked, network.ordered
        self.node_of, self.layer_of = _numbered(network.node_of[linked]), network.layer_of[linked]
        self.component_of = _components(self.node_of, sources, targets)
        graph = Graph.from_edges(len(self.node_of), sources, targets, weights[links], directed)
        self.slices = Evidence(graph, _numbered(self.layer_of, self.component_of))
        self.steps = couple(self.node_of, ordered=True)
        self.first_copies = np.unique(self.node_of, return_index=True)[1]
        self.log_factorials = np.log(np.arange(graph.n_nodes + 1).clip(1)).cumsum()

    def bits(self, labels: Indices, redundancy: float) -> float:
        """With uneven weights, by the weights or by the bare edges, whichever saves more."""
        groups = _numbered(labels[self.linked], self.component_of)
        homes = _of_groups(groups, self.component_of)
        cells = _numbered(groups, self.layer_of)
        scored = (self._fit_and_cost(each, cells, groups, homes) for each in self.slices.readings)
        best = np.max([fit / redundancy - cost for fit, cost in scored], axis=0)
        return float((best - self._naming_cost(groups, homes)).sum()) / log(2)

    def redundancy(self, labels: Indices) -> float:
        """How many layers say as much as one independent layer, since edges tend to persist.

        It is the variance inflation of a correlated series (Bayley and Hammersley 1946).
        """
        chances, repeats = self._repeats(_numbered(labels[self.linked], self.slices.components))
        correlation = max(repeats - chances.sum(), 0) / max((1 - chances).sum(), 1)
        n_layers = len(np.unique(self.layer_of))
        lags = np.arange(1, n_layers)
        by_lag = correlation**lags if self.ordered else correlation
        return float(1 + 2 * ((1 - lags / n_layers) * by_lag).sum())

    def _repeats(self, cells: Indices) -> tuple[Floats, int]:
        """Of edges whose ends next appear together: each one's chance to recur, and how many do."""
        graph, slices, bare = self.slices.graph, self.slices.components, self.slices.readings[-1]
        following, sources = np.full(graph.n_nodes, -1), graph.arc_sources()
        following[self.steps[0]] = self.steps[1]
        stride = 1 + len(sources) // (2 * FOLLOWED_EDGES)
        one, other = following[sources[::stride]], following[graph.indices[::stride]]
        kept = (np.minimum(one, other) >= 0) & (slices[one] == slices[other])
        one, other = one[kept], other[kept]
        arcs = sources.astype(np.int64) * graph.n_nodes + graph.indices
        wanted = one * graph.n_nodes + other
        repeats = np.count_nonzero(arcs.take(arcs.searchsorted(wanted), mode="clip") == wanted)

        model, (cells, totals, homes) = bare.model, bare.grouped(bare.nodes, cells)
        inside = terms_of(totals, homes, model.chance, model.two_sided)
        between = model.wholes - _pooled(inside, homes)
        inner, outer = (x[:, SEEN] / x[:, EXPECTED].clip(ROUNDING) for x in (inside, between))
        out, into = bare.nodes.totals[:, OUT], bare.nodes.totals[:, IN]
        chances = model.chance[slices[one]] * (out[one] * into[other] + out[other] * into[one])
        chances *= np.where(cells[one] == cells[other], inner[cells[one]], outer[slices[one]])
        return chances.clip(0, 1), int(repeats)

    def _fit_and_cost(
        self, reading: Reading, cells: Indices, groups: Indices, homes: Indices
    ) -> tuple[Floats, Floats]:
        """By component: what the communities explain, and the cost of stating their densities."""
        model, (cells, totals, slices) = reading.model, reading.grouped(reading.nodes, cells)
        terms = terms_of(totals, slices, model.chance, model.two_sided)
        terms = _pooled(terms, _of_groups(cells, groups))
        wholes = _pooled(model.wholes, _of_groups(self.slices.components, self.component_of))
        # Without factorials it leaves out the naming of members, which here goes by nodes.
        unnamed = np.zeros_like(self.log_factorials)
        return fit_and_cost(terms, homes, wholes, unnamed, model.binomial)

    def _naming_cost(self, groups: Indices, homes: Indices) -> Floats:
        """By component: stating one community for each node, and then the departures from it."""
        factorials, component_of = self.log_factorials, self.component_of
        if self.ordered:
            named, (before, after) = self.first_copies, self.steps
            departing = after[groups[before] != groups[after]]
        else:
            named = _usual_copies(self.node_of, groups)
            departing = np.flatnonzero(groups != groups[named][self.node_of])
        counts, nodes = np.bincount(homes), np.bincount(component_of[named])
        steps = np.bincount(component_of) - nodes
        moves = np.bincount(component_of[departing], minlength=len(counts))
        sizes = np.bincount(groups[named], minlength=len(homes))
        peopled = np.bincount(homes[sizes > 0])

        def log_choose(n: np.ndarray, k: np.ndarray) -> Floats:
            return factorials[n] - factorials[k] - factorials[n - k]

        cost = factorials[nodes] - np.bincount(homes, factorials[sizes])
        cost += log_choose(nodes - 1, peopled - 1)
        cost += np.log(steps + 1) + log_choose(steps, moves) + moves * np.log((counts - 1).clip(1))
        return np.where(counts > 1, cost, 0.0)


def has_evidence(network: LayeredNetwork) -> bool:
    """The model needs edges, and knows no negative ones."""
    _, sources, targets, weights, _ = network.edges
    return bool((sources != targets).any() and weights.min() > 0)


def _components(node_of: Indices, sources: Indices, targets: Indices) -> Indices:
    """For each copy, its node's component once all the layers are added up."""
    n_nodes = int(node_of.max()) + 1
    union = Graph.from_edges(n_nodes, node_of[sources], node_of[targets], np.ones(len(sources)))
    components = connected_pieces(as_level(union), np.zeros(n_nodes, np.uint32))
    renumber(components, n_nodes)
    return components[node_of]


def _usual_copies(node_of: Indices, groups: Indices) -> np.ndarray:
    """For each node, a copy that lies in its most frequent group."""
    pairs = _numbered(node_of, groups)
    order = np.lexsort((-np.bincount(pairs)[pairs], node_of))
    return order[np.unique(node_of[order], return_index=True)[1]]


def _numbered(labels: np.ndarray, others: np.ndarray | None = None) -> Indices:
    """From 0, with one number for each label, or for each pair of labels."""
    if others is not None:
        labels = labels.astype(np.int64) * (int(others.max()) + 1) + others
    return np.unique(labels, return_inverse=True)[1].astype(np.uint32)


def _of_groups(groups: Indices, shared: Indices) -> Indices:
    """For each group, the value that all its members have."""
    values = np.zeros(int(groups.max()) + 1, np.uint32)
    values[groups] = shared
    return values


def _pooled(rows: Floats, groups: Indices) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in rows.T])
