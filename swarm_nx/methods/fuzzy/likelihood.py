"""How fine a partition the edges bear out, by the likelihood of block models."""

import numpy as np
from scipy.special import gammaln, rel_entr

from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.fuzzy.overlap import crisp_modularity, one_hot


def likeliest_resolution(graph: Graph, labels: Indices) -> float:
    """At which modularity is the likelihood of a planted partition like this (Newman 2016)."""
    inside = crisp_modularity(graph, labels, 0.0)
    expected = inside - crisp_modularity(graph, labels)
    if not expected + 1e-9 < inside < 1 - 1e-9:
        return 1.0
    within, between = inside / expected, (1 - inside) / (1 - expected)
    return float((within - between) / np.log(within / between))


def evidence(graph: Graph, labels: Indices) -> float:
    """The log likelihood of the degree-corrected block model, less the cost of the partition.

    Modularity at a high resolution gains by cutting a random community in two; this does not.
    """
    members, total = one_hot(labels), graph.weights.sum()
    blocks = (members.T @ graph.adjacency() @ members / total).tocoo()
    volumes, sizes = blocks.sum(axis=1), np.bincount(labels)
    information = rel_entr(blocks.data, volumes[blocks.row] * volumes[blocks.col]).sum()
    effective_edges = total**2 / np.square(graph.weights).sum() / 2
    partitions = gammaln(len(labels) + 1) - gammaln(sizes + 1).sum() - gammaln(len(sizes) + 1)
    # Each fitted rate gains half a nat by chance, and appears twice in the table.
    return float(effective_edges * information - blocks.nnz / 4 - partitions)
