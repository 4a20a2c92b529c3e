"""`chemotaxis_communities` beside cdlib's LPANNI and igraph's Leiden."""

import contextlib
import io
import random
from functools import partial
from itertools import combinations
from unittest.mock import patch

import igraph
import numpy as np

import swarm_nx
from benchmarks import covers, graphs
from benchmarks.harness import alternate, median_seconds, print_table, timed, with_peak_memory
from benchmarks.suites.communities import Rows, leiden
from swarm_nx import embedding
from swarm_nx.methods.fuzzy.colony import Colony

GRAPHS_A_SET = 5


def ours(graph: igraph.Graph, seed: int, **options: object) -> swarm_nx.FuzzyCommunities:
    return swarm_nx.chemotaxis_communities(graph, seed=seed, **options)


def _leiden_sets(graph: igraph.Graph, seed: int) -> list[set[int]]:
    return list(map(set, igraph.Clustering(leiden(graph, seed))))


def _warm_up() -> None:
    ours(graphs.barabasi_albert(300), 0, n_communities=8)
    ours(covers.planted(1000, *covers.SETS["E"], -1)[0], 0)


def planted_overlap() -> None:
    """Both sides are given a networkx graph."""
    with contextlib.redirect_stdout(io.StringIO()):  # It lists its missing extras.
        from cdlib.algorithms import lpanni

    def measure(setting: tuple, seed: int) -> list[float]:
        graph, truth = covers.planted(1000, *setting, seed)
        random.seed(seed)
        own, peer = timed(ours, graph.to_networkx(), seed), timed(lpanni, graph.to_networkx())
        sides = own.value, list(map(set, peer.value.communities)), _leiden_sets(graph, seed)
        return [
            *(swarm_nx.overlapping_nmi(found, truth) for found in sides),
            swarm_nx.omega_index(own.value, truth),
            abs(len(own.value) / len(truth) - 1) * 100,
            own.seconds,
            peer.seconds / own.seconds,
        ]

    def rows() -> Rows:
        means = []
        for name, setting in covers.SETS.items():
            means.append(np.mean([measure(setting, s) for s in range(GRAPHS_A_SET)], axis=0))
            yield [name, "{}, {:.0%} x {}".format(*setting), *means[-1]]
        yield ["**mean**", "", *np.mean(means, axis=0)]

    _warm_up()
    quality = "overlapping NMI", "LPANNI's", "Leiden's", "omega", "error in k, %"
    print_table(["set", "mixing, shared nodes", *quality, "s", "x LPANNI"], rows())


def chains() -> None:
    """Groups in a row, each of which shares a third of its nodes with the next."""

    def rows() -> Rows:
        for count, size, density in (6, 12, 1.0), (40, 12, 1.0), (20, 6, 1.0), (15, 24, 0.75):
            step = size * 2 // 3
            truth = [set(range(step * i, step * i + size)) for i in range(count)]
            pairs = np.unique([x for each in truth for x in combinations(sorted(each), 2)], axis=0)
            kept = np.random.default_rng(0).random(len(pairs)) < density
            found = ours(igraph.Graph(pairs[kept].tolist()), 0)
            yield [count, size, density, len(found), swarm_nx.overlapping_nmi(found, truth)]

    print_table(["groups", "nodes in each", "density", "our k", "overlapping NMI"], rows())


def circles() -> None:
    def rows() -> Rows:
        for name, graph, truth in covers.facebook():
            runs = alternate(10, ours=partial(ours, graph), leiden=partial(_leiden_sets, graph))
            scores = [
                np.mean([swarm_nx.overlapping_nmi(run.value, truth) for run in side])
                for side in runs.values()
            ]
            count = np.mean([len(run.value) for run in runs["ours"]])
            yield [name, len(truth), count, *scores, *map(median_seconds, runs.values())]

    _warm_up()
    header = "graph", "circles", "our k", "overlapping NMI", "Leiden's", "s", "Leiden's s"
    print_table(header, rows())


def no_overlap() -> None:
    """LFR graphs, where any second community is false. Two threads."""

    def rows() -> Rows:
        for n, mixing in (1000, 0.3), (10_000, 0.5), (100_000, 0.4):
            graph = graphs.lfr(n, mixing, covers.FIRST_SEED)
            (seconds, found), memory = with_peak_memory(partial(ours, graph, 0, n_jobs=2))
            truth = graph.vs["planted"]
            nmi = igraph.compare_communities(found.labels.tolist(), truth, "nmi")
            size = f"{n:,}", f"{graph.ecount():,}", mixing, len(set(truth)), len(found)
            yield [*size, nmi, f"{len(found.bridges) / n:.2%}", seconds, memory]

    _warm_up()
    header = "nodes", "edges", "mixing", "true k", "our k", "NMI", "in a second community"
    print_table([*header, "s", "GB"], rows())


def parts() -> None:
    """What the block iteration and the colony add, at 10,000 nodes."""
    graph, truth = covers.planted(10_000, 0.4, 0.2, 2, 0)
    changes = {
        "the default": contextlib.nullcontext(),
        "scipy's Lanczos for all modes": patch.object(embedding, "BLOCK_NODES", np.inf),
        "one start, no colony": patch.object(Colony, "forage", lambda _, first: first),
    }

    def rows() -> Rows:
        for name, change in changes.items():
            with change:
                seconds, found = timed(ours, graph, 0)
            yield [name, len(truth), len(found), swarm_nx.overlapping_nmi(found, truth), seconds]

    _warm_up()
    print_table(["search", "true k", "our k", "overlapping NMI", "s"], rows())


TABLES = [planted_overlap, chains, circles, no_overlap, parts]
