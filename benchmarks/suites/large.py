"""Graphs of 1 to 10 million edges with shuffled ids, beside networkit's PLM with refinement."""

from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import networkit
import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

import swarm_nx
from benchmarks.graphs import barabasi_albert
from benchmarks.harness import alternate, median_seconds, print_table, timed, with_peak_memory
from swarm_nx.team import Team


def _shuffled(n_nodes: int, first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
    """The simple graph of these pairs, as the upper triangle of its matrix."""
    ids = np.random.default_rng(1).permutation(n_nodes).astype(np.int32)
    ends = np.sort([ids[first], ids[second]], axis=0)[:, first != second]
    return sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), (n_nodes,) * 2).sign()


def planted(edges: int) -> sparse.csr_array:
    """Groups of 250 nodes of degree 20, with 30% of the edges drawn at random."""
    rng, n_nodes = np.random.default_rng(7), edges // 10
    first = rng.integers(n_nodes, size=edges)
    inside = first // 250 * 250 + rng.integers(250, size=edges)
    second = np.where(rng.random(edges) < 0.3, rng.integers(n_nodes, size=edges), inside)
    return _shuffled(n_nodes, first, second)


def preferential(edges: int) -> sparse.csr_array:
    return _shuffled(edges // 5, *np.array(barabasi_albert(edges // 5).get_edgelist()).T)


def neighbours(edges: int) -> sparse.csr_array:
    """Each of some normal points in five dimensions is joined to its 15 nearest."""
    points = np.random.default_rng(7).normal(size=(edges // 10, 5))
    nearest = KDTree(points).query(points, 16, workers=-1)[1][:, 1:]
    return _shuffled(len(points), np.arange(len(points)).repeat(15), nearest.ravel())


def _graphs(*sizes: int) -> Iterator[tuple[str, sparse.csr_array]]:
    _ours(planted(600_000), 2, 0, resolution="auto")  # compiles
    for size in sizes:
        for make in planted, preferential, neighbours:
            yield f"{make.__name__}, {size // 10**6}M", make(size)


def _ours(graph: sparse.csr_array, threads: int, seed: int, **options: object) -> float:
    return swarm_nx.bat_communities(graph, n_jobs=threads, seed=seed, **options).modularity


def _plm(graph: networkit.Graph, threads: int, seed: int) -> networkit.Partition:
    networkit.setNumberOfThreads(threads)
    networkit.setSeed(seed, True)
    return networkit.community.PLM(graph, refine=True).run().getPartition()


def _against_plm(seeds: int, *sizes: int) -> None:
    """We convert a scipy matrix within our time. PLM gets its own kind of graph ready made."""

    def rows() -> Iterator[list[object]]:
        for name, graph in _graphs(*sizes):
            ends = tuple(end.astype(np.uint64) for end in graph.nonzero())
            theirs, sides = networkit.GraphFromCoo(ends, graph.shape[0]), {}
            for threads in 1, 2:
                sides[f"ours {threads}"] = partial(_ours, graph, threads, effort="fast")
                sides[f"PLM {threads}"] = partial(_plm, theirs, threads)
            runs = alternate(seeds, **sides)
            one, plm_one, two, plm_two = map(median_seconds, runs.values())
            score = networkit.community.Modularity().getQuality
            plm_q = np.mean([score(run.value, theirs) for run in runs["PLM 1"]])
            q = np.mean([run.value for run in runs["ours 1"]])
            yield [name, one, plm_one / one, plm_two / two, one / two, f"{q:.4f}", f"{plm_q:.4f}"]

    ratios = ["x PLM, one thread", "x PLM, two", "gain from two"]
    print_table(["graph", "seconds", *ratios, "Q", "PLM's Q"], rows())


def fast() -> None:
    _against_plm(3, 10**6)


def fast_at_five_million() -> None:
    _against_plm(1, 5 * 10**6)


def fast_at_ten_million() -> None:
    _against_plm(1, 10**7)


def threads() -> None:
    def rows() -> Iterator[list[object]]:
        for name, graph in _graphs(10**6):
            row: list[object] = [name]
            for options in {}, {"resolution": "auto"}:
                sides = {str(n): partial(_ours, graph, n, **options) for n in (1, 2)}
                one, two = map(median_seconds, alternate(1, **sides).values())
                row += [one, one / two]
            yield row

    print_table(["graph", "default, s", "gain from two", "auto, s", "gain from two"], rows())


def serial_share() -> None:
    """The part of a `fast` call on one thread that other threads could not take on."""
    each, shared = Team.each, []

    def clocked(task: Callable[..., object], *arguments: object) -> object:
        run = timed(task, *arguments)
        shared.append(run.seconds)
        return run.value

    watched = {
        "each": lambda *arguments: clocked(each, *arguments),
        "meanwhile": lambda _, task: partial(clocked, task),
    }

    def rows() -> Iterator[list[object]]:
        for name, graph in _graphs(10**7):
            shared.clear()
            with patch.multiple(Team, **watched):
                run, memory = with_peak_memory(partial(_ours, graph, 1, 0, effort="fast"))
            serial = 1 - sum(shared) / run.seconds
            yield [name, run.seconds, memory, serial, 1 / (serial + (1 - serial) / 16)]

    print_table(["graph", "seconds", "GB", "serial share", "most gain from 16 threads"], rows())


TABLES = [fast, fast_at_five_million, fast_at_ten_million, threads, serial_share]
