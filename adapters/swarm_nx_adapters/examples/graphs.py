"""Example graphs."""

from dataclasses import replace

import numpy as np

from swarm_nx_adapters.examples.overlapping import planted_overlap
from swarm_nx_adapters.inputs.edges import EdgeList, as_indices
from swarm_nx_adapters.inputs.graphs import as_edges


def karate() -> EdgeList:
    """Zachary's karate club (1977), unweighted."""
    import networkx as nx

    return _named(as_edges(nx.karate_club_graph(), None))


def lesmis() -> EdgeList:
    """Characters of Les Miserables, weighted by shared chapters (Knuth 1993)."""
    import networkx as nx

    return _named(as_edges(nx.les_miserables_graph(), "weight"))


def planted() -> EdgeList:
    """1,000 nodes in 20 planted communities of 50."""
    group = np.arange(1000) // 50
    chance = np.where(group[:, None] == group, 0.25, 0.004)
    sources, targets = np.nonzero(
        np.triu(np.random.default_rng(0).random(chance.shape) < chance, 1)
    )
    return _named(EdgeList(range(1000), as_indices(sources), as_indices(targets), None, False))


def overlapping() -> EdgeList:
    """1,000 nodes, of which a tenth are in two planted communities."""
    return _named(planted_overlap()[0])


def _named(edges: EdgeList) -> EdgeList:
    """Names as text, like those of any file."""
    return replace(edges, nodes=[str(node) for node in edges.nodes], rank=None)


GRAPHS = {
    "karate": karate,
    "lesmis": lesmis,
    "overlapping": overlapping,
    "planted": planted,
}
