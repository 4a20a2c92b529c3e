"""Are the communities true? `resolution="auto"`, the sweep's advice, and the hierarchy."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

import igraph
import networkx as nx
import numpy as np
import pandas as pd
from graspologic_native import hierarchical_leiden
from infomap import Infomap
from sklearn.metrics import adjusted_mutual_info_score as ami

import swarm_nx
from benchmarks.graphs import LARGE, lfr, real
from benchmarks.harness import alternate, data_file, median_seconds, print_table
from benchmarks.suites.communities import leiden


def labelled_graphs() -> Iterator[tuple[str, igraph.Graph]]:
    folder = data_file("labelled")
    for path in sorted(folder.glob("*.edges.tsv.gz")) if folder else ():
        edges = pd.read_csv(path, sep="\t").to_numpy().tolist()
        groups = pd.read_csv(str(path).replace(".edges.", ".groups."), sep="\t", index_col=0)
        known = groups.sort_index().iloc[:, 0].tolist()
        yield path.name.split(".")[0], igraph.Graph(edges, vertex_attrs={"planted": known})


def _auto(graph: igraph.Graph, seed: int) -> np.ndarray:
    return swarm_nx.bat_communities(graph, resolution="auto", seed=seed).labels


def _infomap(graph: igraph.Graph, seed: int) -> list[int]:
    flow = Infomap(silent=True, two_level=True, seed=seed + 1)
    flow.add_links(graph.get_edgelist())
    flow.run()
    modules = flow.get_modules()
    return [modules.get(node, -node) for node in range(graph.vcount())]


def _compared(graph: igraph.Graph, seeds: int, *peers) -> tuple[list[float], float, float]:
    """The mean AMI of ours and each peer, our count, and how much faster than the last we are."""
    sides = {side.__name__: partial(side, graph) for side in (_auto, *peers)}
    runs = list(alternate(seeds, **sides).values())
    scores = [float(np.mean([ami(graph.vs["planted"], r.value) for r in own])) for own in runs]
    count = float(np.median([run.value.max() + 1 for run in runs[0]]))
    return scores, count, median_seconds(runs[-1]) / median_seconds(runs[0])


def labelled() -> None:
    def rows():
        means = []
        for name, graph in labelled_graphs():
            scores, _, faster = _compared(graph, 5, leiden, _infomap)
            means.append(scores)
            yield name, f"{graph.ecount():,}", *scores, faster
        if means:
            yield "**mean**", "", *np.mean(means, axis=0).tolist(), ""

    _auto(lfr(1000), 0)
    print_table(["graph", "edges", "AMI", "Leiden's", "Infomap's", "x Infomap"], rows())


def planted() -> None:
    def rows():
        cases = [*product((5000, 10_000), (0.3, 0.6, 0.7)), (100_000, 0.6), (100_000, 0.7)]
        for n, mixing in [(1000, 0.4), *cases]:
            graph = lfr(n, mixing, small=True)
            scores, count, faster = _compared(graph, 3 if n < 20_000 else 1, _infomap)
            yield f"{n:,}", mixing, len(set(graph.vs["planted"])), count, *scores, faster

    _auto(lfr(1000), 0)
    print_table(["nodes", "mixing", "true k", "our k", "AMI", "Infomap's", "x Infomap"], rows())


def _blocks(sizes: list[int], inside: list[float], outside: float) -> igraph.Graph:
    chances = np.full((len(sizes),) * 2, outside)
    np.fill_diagonal(chances, inside)
    graph = nx.stochastic_block_model(sizes, chances.tolist(), seed=0)
    planted = np.repeat(range(len(sizes)), sizes).tolist()
    return igraph.Graph(len(graph), list(graph.edges), vertex_attrs={"planted": planted})


def _ring(count: int, size: int) -> igraph.Graph:
    planted = [node // size for node in range(count * size)]
    edges = list(nx.ring_of_cliques(count, size).edges)
    return igraph.Graph(edges, vertex_attrs={"planted": planted})


def scales() -> None:
    """Groups that no single resolution finds."""

    def cases() -> Iterator[tuple[str, igraph.Graph]]:
        for count, size in (30, 5), (500, 4), (5000, 4):
            yield f"ring of {count:,} cliques of {size}", _ring(count, size)
        for size in 50, 100:
            yield f"4 blocks of {size}, densities 0.9 and 0.7", _blocks([size] * 4, [0.9] * 4, 0.7)
        sizes, inside = [1000] * 2 + [10] * 30, [0.02] * 2 + [0.8] * 30
        yield "30 groups of 10 beside 2 of 1,000", _blocks(sizes, inside, 0.001)
        for n in 10_000, 30_000:
            yield f"LFR of {n:,}, groups of 20 to 1,000", lfr(n, 0.6, small=True, largest=1000)
        yield "LFR of 10,000 with hubs, 50 to 1,000", lfr(10_000, 0.6)

    def rows():
        for name, graph in cases():
            scores, count, faster = _compared(graph, 3, _infomap)
            yield name, f"{graph.ecount():,}", len(set(graph.vs["planted"])), count, *scores, faster

    _auto(lfr(1000), 0)
    print_table(["graph", "edges", "true k", "our k", "AMI", "Infomap's", "x Infomap"], rows())


def beside_fixed() -> None:
    """The evidence of `auto`, and the most that any of several fixed resolutions reaches."""

    def cases() -> Iterator[tuple[str, object]]:
        yield "Les Misérables, weighted", nx.les_miserables_graph()
        yield "30 by 30 lattice", igraph.Graph.Lattice([30, 30], circular=False)
        for name, graph in [*labelled_graphs(), ("LFR", lfr(2000, 0.5, small=True))]:
            yield name, graph
            weighted = graph.copy()
            weighted.es["weight"] = np.random.default_rng(0).lognormal(0, 0.5, graph.ecount())
            yield f"{name}, log-normal weights", weighted

    def rows():
        for name, graph in cases():
            search = partial(swarm_nx.bat_communities, graph, seed=0)
            fixed = {x: search(resolution=x).evidence for x in (0.5, 1, 1.5, 2, 3, 5)}
            best = max(fixed, key=fixed.get)
            yield name, f"{search(resolution='auto').evidence:,.0f}", f"{fixed[best]:,.0f}", best

    print_table(["graph", "bits of `auto`", "most at a fixed resolution", "which"], rows())


def _two_sided(n: int, m: int) -> igraph.Graph:
    return igraph.Graph.Random_Bipartite(n // 2, n - n // 2, m=m)


def chance() -> None:
    makers = {
        "Erdős-Rényi": lambda n, m: igraph.Graph.Erdos_Renyi(n, m=m),
        "power-law degrees": lambda n, m: igraph.Graph.Static_Power_Law(n, m, 2.2),
        "directed": lambda n, m: igraph.Graph.Erdos_Renyi(n, m=m, directed=True),
        "two sides": _two_sided,
    }

    def empty(make, spread: float) -> str:
        cases, hits = list(product((100, 300, 1000, 3000), (2, 4, 8, 16, 40))), 0
        cases += [(100, 48), (200, 90)] if make is _two_sided else [(100, 70), (200, 180)]
        for seed, (n, degree) in enumerate(cases):
            random.seed(seed)
            graph = make(n, n * degree // 2)
            graph.es["weight"] = np.random.default_rng(seed).lognormal(0, spread, graph.ecount())
            options = {"resolution": "auto", "bipartite": make is _two_sided, "seed": seed}
            hits += len(swarm_nx.bat_communities(graph, **options)) == len(graph.components("weak"))
        return f"{hits} of {len(cases)}"

    rows = ([name, *(empty(make, x) for x in (0, 1, 3))] for name, make in makers.items())
    print_table(["no communities", "unweighted", "log-normal, sigma 1", "sigma 3"], rows)


def advice() -> None:
    def rows():
        for name, graph in [*labelled_graphs(), ("LFR", lfr(2000, 0.5, small=True))]:
            given = [swarm_nx.resolution_sweep(graph, seed=seed).recommended for seed in range(5)]
            yield name, *Counter(given).most_common(1)[0]

    print_table(["graph", "recommended", "seeds of 5"], rows())


def hierarchy() -> None:
    def peer(links: list, seed: int) -> list:
        return hierarchical_leiden(links, max_cluster_size=10, seed=seed + 1)

    def top_modularity(graph: igraph.Graph, found: list) -> float:
        labels = [0] * graph.vcount()
        for row in found:
            if row.level == 0:
                labels[int(row.node)] = row.cluster
        return graph.modularity(labels)

    def ours(graph: igraph.Graph, effort: str, seed: int) -> float:
        return swarm_nx.bat_hierarchy(graph, effort=effort, seed=seed)[0].modularity

    def rows():
        for name, graph in [*real(LARGE), ("LFR", lfr(20_000))]:
            links = [(str(u), str(v), 1.0) for u, v in graph.get_edgelist()]
            sides = {effort: partial(ours, graph, effort) for effort in ("normal", "fast")}
            runs = alternate(3, peer=partial(peer, links), **sides)
            theirs = runs.pop("peer")
            faster = [median_seconds(theirs) / median_seconds(own) for own in runs.values()]
            scores = [np.mean([run.value for run in own]) for own in runs.values()]
            scores.append(np.mean([top_modularity(graph, run.value) for run in theirs]))
            yield name, *faster, *(f"{score:.4f}" for score in scores)

    ours(lfr(1000), "normal", 0)
    print_table(["graph", "x graspologic", "at `fast`", "top Q", "at `fast`", "theirs"], rows())


TABLES = [labelled, planted, scales, beside_fixed, chance, advice, hierarchy]
