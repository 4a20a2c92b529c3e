"""The graphs that benchmarks share: real ones if the user has them, and generated ones."""

import random
from collections.abc import Iterator
from functools import cache

import igraph
import networkit
import numpy as np
from sklearn.neighbors import kneighbors_graph

import swarm_nx
from benchmarks.harness import data_file

# The best modularity known, for the simple, undirected, unweighted graph.
BEST_KNOWN = {
    "karate.gml": 0.419790,
    "dolphins.gml": 0.528519,
    "lesmis.graph": 0.560008,
    "got-network.graphml": 0.493648,
    "football.gml": 0.604570,
    "celegans_metabolic.graph": 0.453248,
    "jazz.net": 0.445144,
    "netscience.gml": 0.959900,
    "email.graph": 0.582829,
    "power.graph": 0.940977,
    "PGPgiantcompo.graph": 0.886853,
    "as-22july06.graph.gz": 0.679397,
    "wiki-Vote.txt.gz": 0.430638,
    "cond-mat-2003.graph.gz": 0.781794,
    "astro-ph.graph.gz": 0.746314,
}
SMALL, LARGE = list(BEST_KNOWN)[:9], list(BEST_KNOWN)[9:]


def real(files: list[str]) -> Iterator[tuple[str, igraph.Graph]]:
    for file in files:
        if path := data_file(f"graphs/{file}"):
            graph = swarm_nx.read_graph(path, directed=False, unweighted=True).simplify()
            graph["best"] = BEST_KNOWN[file]
            yield file.split(".")[0], graph


def headline_set() -> Iterator[tuple[str, igraph.Graph]]:
    yield from ((name, graph) for name, graph in real(LARGE) if graph.ecount() > 20_000)
    yield "15 nearest neighbours", nearest_neighbours(20_000)
    yield "Barabasi-Albert", barabasi_albert(30_000)
    yield "LFR", lfr(100_000)


def nearest_neighbours(n: int, seed: int = 11) -> igraph.Graph:
    """Of points round 15 overlapping centres in 12 dimensions."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(n, 12)) + 0.8 * rng.normal(size=(15, 12))[rng.integers(15, size=n)]
    pairs = kneighbors_graph(points, 15).tocoo()
    return igraph.Graph(n, zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)).simplify()


def barabasi_albert(n: int, power: float = 1.0, seed: int = 11) -> igraph.Graph:
    random.seed(seed)
    return igraph.Graph.Barabasi(n, 5, power=power).simplify()


@cache
def lfr(
    n: int, mixing: float = 0.4, seed: int = 1, small: bool = False, largest: int = 100
) -> igraph.Graph:
    """About ten edges a node; the planted communities are the vertex attribute `planted`.

    They have 50 to 1,000 nodes, or if `small` 20 to `largest`, as in the original benchmark.
    """
    networkit.setNumberOfThreads(1)
    networkit.setSeed(seed, False)
    generator = networkit.generators.LFRGenerator(n)
    generator.generatePowerlawDegreeSequence(20, 50 if small else min(200, n // 10), -2)
    sizes = (20, largest) if small else (50, min(1000, n // 5))
    generator.generatePowerlawCommunitySizeSequence(*sizes, -1)
    generator.setMu(mixing)
    edges = generator.generate().iterEdges()
    return igraph.Graph(n, edges, vertex_attrs={"planted": generator.getPartition().getVector()})
