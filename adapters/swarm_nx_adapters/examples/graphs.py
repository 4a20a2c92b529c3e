"""Example graphs."""

from dataclasses import replace

import numpy as np

from swarm_nx_adapters.inputs.edges import LAYER, EdgeList, as_indices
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


def drift() -> EdgeList:
    """200 nodes in 5 communities over 12 layers. Some nodes move, and two communities merge."""
    edges, layer, _ = planted_drift()
    return _named(replace(edges, edge_attributes={LAYER: layer.tolist()}))


def planted_drift(
    n: int = 200,
    k: int = 5,
    layers: int = 12,
    degree: int = 10,
    mixing: float = 0.2,
    seed: int = 0,
    drift: float = 0.03,
) -> tuple[EdgeList, np.ndarray, np.ndarray]:
    """The edges, the layer of each, and each layer's communities.

    From one layer to the next, the share `drift` of the nodes take another's community. Halfway,
    the last community merges into the first.
    """
    rng, home, homes, ends = np.random.default_rng(seed), np.arange(n) % k, [], []
    for layer in range(layers):
        home = np.where(rng.random(n) < drift, rng.choice(home, n), home)
        if layer == layers // 2:
            home[home == k - 1] = 0
        order, sizes = np.argsort(home, kind="stable"), np.bincount(home)
        first = rng.integers(n, size=n * degree // 2)
        inside = order[(sizes.cumsum() - sizes)[home[first]] + rng.integers(sizes[home[first]])]
        second = np.where(rng.random(len(first)) < mixing, rng.integers(n, size=len(first)), inside)
        keys = np.unique(
            (np.minimum(first, second) * n + np.maximum(first, second))[first != second]
        )
        homes.append(home)
        ends.append(np.divmod(keys, n))
    sources, targets = map(as_indices, np.hstack(ends))
    layer_of = np.repeat(np.arange(layers), [len(first) for first, _ in ends])
    return EdgeList(range(n), sources, targets, None, False), layer_of, np.array(homes)


def _named(edges: EdgeList) -> EdgeList:
    """Names as text, like those of any file."""
    return replace(edges, nodes=[str(node) for node in edges.nodes], rank=None)


GRAPHS = {
    "drift": drift,
    "karate": karate,
    "lesmis": lesmis,
    "overlapping": overlapping,
    "planted": planted,
}


def planted_overlap(
    n: int = 1000, mixing: float = 0.2, shared: float = 0.1, each: int = 2, seed: int = 0
) -> tuple[EdgeList, list[set[int]]]:
    """An LFR-like graph and its communities. The share `shared` of its nodes are in `each`.

    Degrees follow a power law of exponent 2 from 10 to 50, and sizes are log-uniform from 20 to
    100. The share `mixing` of a node's edges leave its communities, which split the rest evenly.
    """
    rng = np.random.default_rng(seed)
    degrees = 1 / rng.uniform(1 / 50, 1 / 10, n)
    held = np.where(rng.permutation(n) < shared * n, each, 1)
    inner = degrees * (1 - mixing) / held
    groups = _fill(_sizes(int(held.sum()), rng), held, inner, rng)
    edges: set[tuple[int, int]] = set()
    homes: list[set[int]] = [set() for _ in range(n)]
    for number, members in enumerate(groups):
        _wire(np.array(members), inner[members], edges, None, rng)
        for node in members:
            homes[node].add(number)
    _wire(np.arange(n), degrees * mixing, edges, homes, rng)
    sources, targets = map(as_indices, np.transpose(sorted(edges)))
    return EdgeList(range(n), sources, targets, None, False), list(map(set, groups))


def _sizes(places: int, rng: np.random.Generator) -> np.ndarray:
    sizes = (20 * 5 ** rng.random(places // 20 + 1)).astype(int)
    sizes = sizes[np.cumsum(sizes) <= places]
    return sizes + rng.multinomial(places - sizes.sum(), sizes / sizes.sum())


def _fill(
    room: np.ndarray, held: np.ndarray, inner: np.ndarray, rng: np.random.Generator
) -> list[list[int]]:
    """Nodes with many edges choose first, among the communities that are large enough."""
    sizes, groups = room.copy(), [list[int]() for _ in room]
    for node in np.lexsort([-inner, -held]).tolist():
        odds = room.clip(0) * (sizes > inner[node]) + 1e-9
        for number in rng.choice(len(room), held[node], replace=False, p=odds / odds.sum()):
            groups[number].append(node)
            room[number] -= 1
    return groups


def _wire(
    nodes: np.ndarray,
    degrees: np.ndarray,
    edges: set[tuple[int, int]],
    apart: list[set[int]] | None,
    rng: np.random.Generator,
) -> None:
    """Pair stubs at random. Those that would repeat an edge, or are not `apart`, try again."""
    stubs = np.repeat(nodes, (degrees + rng.random(len(nodes))).astype(int)).tolist()
    for _ in range(10):
        order, stubs = rng.permutation(stubs).tolist(), []
        for one, other in zip(order[::2], order[1::2], strict=False):
            edge = min(one, other), max(one, other)
            if one == other or edge in edges or (apart and apart[one] & apart[other]):
                stubs += edge
            else:
                edges.add(edge)
