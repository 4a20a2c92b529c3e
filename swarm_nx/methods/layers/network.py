"""A network of layers as arrays, and its objective at any coupling."""

from math import inf
from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.layered import Edges, multislice_objective
from swarm_nx.methods.communities.objective import Objective


class LayeredNetwork(NamedTuple):
    """Copies are numbered layer by layer."""

    edges: Edges
    """Between copies of one layer, with parallel ones merged."""
    node_of: Indices
    layer_of: np.ndarray
    ordered: bool

    def objective(self, coupling: float, resolution: float) -> Objective:
        """Multislice modularity. An infinite coupling is a constraint, and no term of it."""
        edges = self.edges
        ends = couple(self.node_of if 0 < coupling < inf else self.node_of[:0], self.ordered)
        mean = float(np.abs(edges.weights).mean()) if len(edges.weights) else 0.0
        # Between directed layers, a coupling is an arc each way.
        weights = np.full(len(ends[0]), coupling * mean * (1 + edges.directed))
        couplings = Edges(edges.n_nodes, *ends, weights, edges.directed)
        return multislice_objective(edges, self.layer_of, couplings, resolution)


def couple(node_of: np.ndarray, ordered: bool) -> tuple[Indices, Indices]:
    """The pairs of copies of one node: each with its next appearance, or any two."""
    order = np.argsort(node_of, kind="stable").astype(np.uint32)
    node = node_of[order]
    if ordered:
        first = np.flatnonzero(node[1:] == node[:-1])
        return order[first], order[first + 1]
    later = np.searchsorted(node, node, "right") - np.arange(len(node)) - 1
    first = np.repeat(np.arange(len(node)), later)
    steps = np.arange(len(first)) - np.repeat(later.cumsum() - later, later) + 1
    return order[first], order[first + steps]
