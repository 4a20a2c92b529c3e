"""Updates of a hierarchy, beside a fresh search and beside graspologic's warm start."""

from collections.abc import Iterator

import igraph
import numpy as np
from graspologic_native import hierarchical_leiden

import swarm_nx
from benchmarks.graphs import lfr, real
from benchmarks.harness import alternate, median_seconds, print_table

FILES = ["PGPgiantcompo.graph", "cond-mat-2003.graph.gz", "astro-ph.graph.gz"]
SEEDS = 3
Leaves = set[tuple[int, frozenset]]


def shuffled_edges() -> Iterator[tuple[str, np.ndarray]]:
    """Taken in this order they grow a graph, whose later edges also bring new nodes."""
    swarm_nx.bat_hierarchy(lfr(1000), update=swarm_nx.bat_hierarchy(lfr(1100)))  # loads kernels
    for name, graph in [*real(FILES), ("LFR", lfr(20_000))]:
        yield name, np.random.default_rng(0).permutation(graph.get_edgelist())


def first(edges: np.ndarray, share: float) -> igraph.Graph:
    names, ends = np.unique(edges[: round(share * len(edges))].ravel(), return_inverse=True)
    return igraph.Graph(ends.reshape(-1, 2).tolist(), vertex_attrs={"name": list(map(str, names))})


def leaves(found: swarm_nx.Hierarchy) -> Leaves:
    return set(zip(found.level_ids[-1].tolist(), map(frozenset, found[-1]), strict=True))


def peer_leaves(rows: list) -> Leaves:
    members: dict[int, set] = {}
    for row in rows:
        if row.is_final_cluster:
            members.setdefault(row.cluster, set()).add(row.node)
    return {(number, frozenset(own)) for number, own in members.items()}


def peer_top(rows: list) -> dict[str, int]:
    return {row.node: row.cluster for row in rows if row.level == 0}


def links(graph: igraph.Graph) -> list[tuple[str, str, float]]:
    names = graph.vs["name"]
    return [(names[u], names[v], 1.0) for u, v in graph.get_edgelist()]


def kept(before: set, after: set) -> float:
    return len(before & after) / len(before)


def below(score: float, fresh: float) -> str:
    return f"{1 - score / fresh:.2%}"


def compared(before: igraph.Graph, after: igraph.Graph) -> list[object]:
    old, new_links = swarm_nx.bat_hierarchy(before, seed=100), links(after)
    theirs = hierarchical_leiden(links(before), max_cluster_size=10, seed=100)
    start = peer_top(theirs)
    newcomers = [name for name in after.vs["name"] if name not in start]
    start |= {name: i for i, name in enumerate(newcomers, max(start.values()) + 1)}
    runs = alternate(
        SEEDS,
        update=lambda seed: swarm_nx.bat_hierarchy(after, update=old, seed=seed),
        fresh=lambda seed: swarm_nx.bat_hierarchy(after, seed=seed),
        peer=lambda seed: hierarchical_leiden(new_links, start, max_cluster_size=10, seed=seed + 1),
    )
    ours, fresh, peer = ([run.value for run in side] for side in runs.values())
    best = np.mean([found[0].modularity for found in fresh])
    tops = [list(map(peer_top(rows).get, after.vs["name"])) for rows in peer]
    members = [{own for _, own in peer_leaves(rows)} for rows in [theirs, *peer]]
    return [
        np.mean([kept(leaves(old), leaves(found)) for found in ours]),
        below(np.mean([found[0].modularity for found in ours]), best),
        *(median_seconds(runs[x]) / median_seconds(runs["update"]) for x in ("fresh", "peer")),
        np.mean([kept(members[0], each) for each in members[1:]]),
        np.mean([kept(peer_leaves(theirs), peer_leaves(rows)) for rows in peer]),
        below(np.mean([after.modularity(top) for top in tops]), best),
    ]


def once() -> None:
    rows = (
        [name, f"{share:.0%}", *compared(first(edges, 1 / (1 + share)), first(edges, 1))]
        for name, edges in shuffled_edges()
        for share in (0.01, 0.05)
    )
    ours = "leaves with members and id", "top Q below fresh", "x fresh", "x graspologic"
    theirs = "its leaves with members", "and id", "its top Q below fresh"
    print_table(["graph", "new edges", *ours, *theirs], rows)


def ten_in_a_row() -> None:
    def row(name: str, edges: np.ndarray, share: float) -> list[object]:
        graphs = [first(edges, (1 + share) ** step) for step in range(-10, 1)]
        chain = [swarm_nx.bat_hierarchy(graphs[0], seed=0)]
        for seed, graph in enumerate(graphs[1:]):
            chain.append(swarm_nx.bat_hierarchy(graph, update=chain[-1], seed=seed))
        each = list(map(leaves, chain))
        fresh = swarm_nx.bat_hierarchy(graphs[-1], seed=0)
        advised = next((step for step, found in enumerate(chain) if found.caveats), "never")
        cells = min(map(kept, each, each[1:])), below(chain[-1][0].modularity, fresh[0].modularity)
        return [name, f"{share:.0%}", *cells, advised]

    rows = (row(*graph, share) for graph in shuffled_edges() for share in (0.01, 0.05))
    header = "fewest leaves kept", "last top Q below fresh", "first advises a fresh search"
    print_table(["graph", "new edges each time", *header], rows)


TABLES = [once, ten_in_a_row]
