"""Objectives whose null term is a sum: over the two signs, and over the layers of a network."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.communities.layers import ENTRIES, IN, OUT, PULL, Layers
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.communities.objective import Objective, ObjectiveName


class Edges(NamedTuple):
    """Weights may have either sign. An undirected edge is listed once."""

    n_nodes: int
    sources: Indices
    targets: Indices
    weights: Floats
    directed: bool

    def merged(self) -> "Edges":
        """With parallel edges summed, and without those that come to nothing."""
        from scipy.sparse import csr_array

        ends = self.sources, self.targets
        if not self.directed:
            ends = np.minimum(*ends), np.maximum(*ends)
        cells = csr_array((self.weights, ends), (self.n_nodes,) * 2)
        cells.eliminate_zeros()
        sources = np.repeat(np.arange(self.n_nodes, dtype=np.uint32), np.diff(cells.indptr))
        targets = cells.indices.astype(np.uint32)
        return self._replace(sources=sources, targets=targets, weights=cells.data)


def signed_objective(edges: Edges, name: ObjectiveName, resolution: float) -> Objective:
    """The modularity of Gómez, Jensen and Arenas, or the Potts model with negative edges."""
    edges = edges.merged()
    negative = -float(edges.weights[edges.weights < 0].sum())
    plain = Objective.of(Graph.from_edges(*edges), "cpm", resolution)
    total = float(np.abs(edges.weights).sum())
    layers = _layer_masses(edges, np.zeros(edges.n_nodes, np.intp), total or 1.0)
    if name == "cpm":
        layers = _kept(layers, np.zeros(len(layers.layer), bool))
        level = plain.level._replace(layers=layers)
        return replace(plain, level=level, total_weight=total, negative_weight=negative)
    # The positive layer goes where a plain graph has its masses, which are quicker to reach.
    positive, mass = layers.layer == 0, plain.level.mass
    mass[:, [OUT, IN]] = 0
    mass[_owners(layers)[positive], : IN + 1] = layers.mass[positive, : IN + 1]
    level = plain.level._replace(layers=_kept(layers, ~positive))
    return Objective(level, resolution * total, total, plain.loop_weight, total, False, negative)


def multislice_objective(
    edges: Edges, layer_of: np.ndarray, couplings: Edges, resolution: float
) -> Objective:
    """The modularity of Mucha and others. Nodes are copies, and `edges` are merged already."""
    sources, targets = (
        np.r_[edges.sources, couplings.sources],
        np.r_[edges.targets, couplings.targets],
    )
    weights = np.r_[edges.weights, couplings.weights]
    graph = Graph.from_edges(edges.n_nodes, sources, targets, weights, edges.directed)
    total, negative = float(np.abs(weights).sum()), -float(weights[weights < 0].sum())
    level = Objective.of(graph, "cpm", resolution).level
    level.mass[:, [OUT, IN]] = 0
    level = level._replace(layers=_layer_masses(edges, layer_of, total or 1.0))
    return Objective(level, resolution * total, total, graph.loop_weight, total, False, negative)


def _layer_masses(edges: Edges, layer_of: np.ndarray, total: float) -> Layers:
    """Two layers of masses for each layer of edges: of the positive ones, and of the negative.

    OUT is a node's share of its layer. So is IN, times that layer's signed share of the total.
    """
    n, negative, sizes = edges.n_nodes, edges.weights < 0, np.abs(edges.weights) / total
    leaving, entering = (
        np.bincount(2 * end + negative, sizes, 2 * n) for end in (edges.sources, edges.targets)
    )
    if not edges.directed:
        leaving = entering = (leaving + entering) / 2
    held = np.flatnonzero(leaving + entering)
    leaving, entering, (node, sign) = leaving[held], entering[held], np.divmod(held, 2)
    layer = 2 * layer_of[node] + sign
    shares = np.bincount(layer, leaving)[layer]
    mass = np.empty((len(held), PULL + 1))
    mass[:, OUT], mass[:, IN] = leaving / shares, np.where(sign, -entering, entering)
    mass[:, ENTRIES], mass[:, PULL] = 1, sign * (leaving + entering)
    starts = np.searchsorted(node, np.arange(n + 1)).astype(np.uint32)
    return Layers(starts, layer.astype(np.uint32), mass, int(layer.max(initial=0)) + 1)


def _owners(layers: Layers) -> np.ndarray:
    return np.repeat(np.arange(len(layers.starts) - 1), np.diff(layers.starts))


def _kept(layers: Layers, wanted: np.ndarray) -> Layers:
    starts = np.r_[0, wanted.cumsum()][layers.starts].astype(np.uint32)
    return Layers(starts, layers.layer[wanted], layers.mass[wanted], layers.n_layers)
