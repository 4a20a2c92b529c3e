"""`bat_communities` beside igraph's Leiden, networkx's Louvain and VieClus."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import igraph
import networkx as nx
import numpy as np
import vieclus

import swarm_nx
from benchmarks import graphs
from benchmarks.harness import (
    Timed,
    alternate,
    data_file,
    geometric_mean,
    median_seconds,
    print_table,
    timed,
    with_peak_memory,
)

Rows = Iterator[list[object]]


def leiden(
    graph: igraph.Graph, seed: int, objective: str = "modularity", **options: Any
) -> list[int]:
    random.seed(seed)
    return graph.community_leiden(objective, n_iterations=-1, **options).membership


def ours(graph: Any, seed: int, **options: Any) -> Any:
    return swarm_nx.bat_communities(graph, seed=seed, **options)


def warm_up() -> None:
    ours(graphs.barabasi_albert(500), 0, n_jobs=2)
    ours(igraph.Graph.Tree(60_000, 2), 0, effort="fast")
    ours(igraph.Graph.Lattice([250, 250]), 0, effort="fast")


def seconds_to_reach(run: Timed, quality: float) -> float:
    """The whole call, less the rounds after the first that reached the quality."""
    history = run.value.run.history
    reached = next((step.seconds for step in history if step.score >= quality), None)
    return np.inf if reached is None else run.seconds - (history[-1].seconds - reached)


def millionths(difference: float) -> str:
    return f"{round(difference * 1e6):+,}"


def median_score(runs: list[Timed]) -> float:
    return float(np.median([run.value.score for run in runs]))


def against_leiden() -> None:
    """Times are in units of T_L, Leiden's median time; Q is in millionths."""

    def rows() -> Rows:
        ratios = []
        for name, graph in graphs.headline_set():
            runs = alternate(
                5 if graph.ecount() > 1e6 else 15,
                leiden=partial(leiden, graph),
                fast=partial(ours, graph, effort="fast"),
                normal=partial(ours, graph),
                threads=partial(ours, graph, n_jobs=2),
            )
            found = [run.value for run in runs["leiden"]]
            found += [leiden(graph, seed) for seed in range(len(found), 10)]
            quality = [graph.modularity(labels) for labels in found]
            median, time = np.median(quality), {side: median_seconds(runs[side]) for side in runs}
            reach = [
                np.median([seconds_to_reach(run, median - 1e-5) for run in runs[side]])
                for side in ("normal", "threads")
            ]
            unit = time["leiden"]
            ratio = [unit / reach[0], unit / reach[1], time["fast"] / unit, time["normal"] / unit]
            ratio.append(time["normal"] / time["threads"])
            ratios.append((graph, ratio))
            yield [
                name, f"{graph.ecount():,}", unit, f"{median:.5f}", *ratio,
                millionths(median_score(runs["fast"]) - median),
                millionths(median_score(runs["normal"]) - max(quality[:10])),
            ]  # fmt: skip
        for title, chosen in {
            "geometric mean": [ratio for _, ratio in ratios],
            "of the real graphs": [r for graph, r in ratios if "best" in graph.attributes()],
            "above 100,000 edges": [r for graph, r in ratios if graph.ecount() > 1e5],
        }.items():
            if chosen:
                yield [
                    f"**{title}**",
                    "",
                    "",
                    "",
                    *map(geometric_mean, np.transpose(chosen)),
                    "",
                    "",
                ]

    warm_up()
    header = "graph", "edges", "T_L, s", "Leiden's median Q", "reached sooner", "with two threads"
    times = "`fast`, T_L", "`normal`, T_L", "two threads at `normal`"
    print_table(
        [*header, *times, "`fast` over the median", "`normal` over the best of ten"], rows()
    )


def against_louvain() -> None:
    """On networkx graphs, through the backend, which runs at `fast`."""

    def rows() -> Rows:
        for name, source in [*graphs.real(graphs.LARGE), ("LFR", graphs.lfr(10_000))]:
            graph = nx.Graph(source.get_edgelist())
            louvain = partial(nx.community.louvain_communities, graph)
            runs = alternate(
                3,
                networkx=lambda seed, louvain=louvain: louvain(seed=seed),
                swarm=lambda seed, louvain=louvain: louvain(seed=seed, backend="swarm"),
            )
            quality = [
                f"{np.median([nx.community.modularity(graph, run.value) for run in side]):.4f}"
                for side in runs.values()
            ]
            yield [name, median_seconds(runs["networkx"]) / median_seconds(runs["swarm"]), *quality]

    warm_up()
    print_table(["graph", "times faster", "Louvain's Q", "our Q"], rows())


def small_graphs() -> None:
    def rows() -> Rows:
        for name, graph in graphs.real(graphs.SMALL):
            runs = alternate(20, leiden=partial(leiden, graph), ours=partial(ours, graph))
            best = graph["best"] - 1e-6
            thorough = min(ours(graph, seed, effort="thorough").score for seed in range(3))
            yield [
                name,
                f"{graph.ecount():,}",
                sum(graph.modularity(run.value) >= best for run in runs["leiden"]),
                sum(run.value.score >= best for run in runs["ours"]),
                max(run.seconds for run in runs["ours"]),
                f"{thorough / graph['best']:.3%}",
            ]

    warm_up()
    hits = "Leiden's hits in 20", "ours at `normal`", "slowest, s", "`thorough`, worst of 3"
    print_table(["graph", "edges", *hits], rows())


@contextmanager
def _silenced() -> Iterator[None]:
    """VieClus prints from C++, whatever it is told."""
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def against_vieclus() -> None:
    """VieClus gets the time that `thorough` took in each of its two modes; the better counts."""

    def rows() -> Rows:
        for name, graph in graphs.real(graphs.LARGE):
            seconds, found = timed(ours, graph, 0, effort="thorough")
            rows = graph.get_adjacency_sparse()
            arrays = (
                [1] * graph.vcount(),
                rows.indptr.tolist(),
                [1] * rows.nnz,
                rows.indices.tolist(),
            )
            with _silenced():
                runs = [
                    vieclus.cluster(*arrays, time_limit=seconds, leiden=m) for m in (False, True)
                ]
            peer = max(graph.modularity(list(labels)) for _, labels in runs)
            share = f"{found.score / graph['best']:.3%}"
            yield [name, seconds, f"{found.score:.6f}", share, f"{peer:.6f}"]

    warm_up()
    print_table(["graph", "seconds", "`thorough`", "of the best known", "VieClus"], rows())


def _other_problems() -> Iterator[tuple[str, igraph.Graph, dict[str, Any]]]:
    rng = np.random.default_rng(0)
    near = graphs.nearest_neighbours(5000)
    for resolution in (0.1, 5, 50):
        yield f"resolution {resolution}", near, {"resolution": resolution}
    for resolution in (0.002, 0.1):
        yield f"Potts model at {resolution}", near, {"objective": "cpm", "resolution": resolution}
    heavy = near.copy()
    heavy.es["weight"] = rng.lognormal(sigma=3, size=heavy.ecount()).tolist()
    yield "log-normal weights, sigma 3", heavy, {}
    yield "directed LFR", graphs.lfr(3000, 0.5).as_directed("random"), {}
    if path := data_file("graphs/wiki-Vote.txt.gz"):
        yield "directed wiki-Vote", swarm_nx.read_graph(path, directed=True), {}
    yield "hub-dominated", graphs.barabasi_albert(20_000, power=1.5), {}
    points, full = rng.normal(size=(800, 6)), igraph.Graph.Full(800)
    u, v = np.transpose(full.get_edgelist())
    full.es["weight"] = np.exp(-np.sum((points[u] - points[v]) ** 2, axis=1) / 6).tolist()
    yield "complete, weighted", full, {}


def _score(graph: igraph.Graph, labels: list[int], weights: str | None, **options: Any) -> float:
    resolution = options.get("resolution", 1)
    if options.get("objective") != "cpm":
        return graph.modularity(labels, weights, resolution)
    inner = graph.ecount() - sum(igraph.VertexClustering(graph, labels).crossing())
    return inner - resolution * np.sum(np.bincount(labels) ** 2) / 2


def other_problems() -> None:
    def rows() -> Rows:
        for name, graph, options in _other_problems():
            weights = "weight" if graph.is_weighted() else None
            runs = alternate(
                5,
                leiden=partial(leiden, graph, weights=weights, **options),
                fast=partial(ours, graph, effort="fast", **options),
                normal=partial(ours, graph, **options),
            )
            peer = np.median([_score(graph, r.value, weights, **options) for r in runs["leiden"]])
            unit = median_seconds(runs.pop("leiden"))
            scores = [f"{score:.6g}" for score in (peer, *map(median_score, runs.values()))]
            yield [name, *scores, *(median_seconds(side) / unit for side in runs.values())]

    warm_up()
    header = "problem", "Leiden's median", "`fast`", "`normal`", "`fast`, T_L", "`normal`, T_L"
    print_table(header, rows())


def scaling() -> None:
    def rows() -> Rows:
        for graph in map(graphs.lfr.__wrapped__, (100_000, 1_000_000)):
            (seconds, _), memory = with_peak_memory(partial(ours, graph, 0, effort="fast"))
            yield [f"{graph.ecount():,}", seconds, seconds / graph.ecount() * 1e6, memory]

    warm_up()
    print_table(["LFR edges", "`fast`, s", "microseconds an edge", "GB above the input"], rows())


TABLES = [against_leiden, against_louvain, small_graphs, against_vieclus, other_problems, scaling]
