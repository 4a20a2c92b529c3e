"""Li and Liu: modularity at each k on two small graphs, and what each move of the colony adds."""

from collections.abc import Iterator
from functools import partial

import networkx as nx

import swarm_nx
from benchmarks import covers
from benchmarks.harness import alternate, median_seconds, print_table, spread, spreads
from swarm_nx import ChemotaxisSettings

SEEDS = 10
ABLATIONS = {
    "c-means from random nodes": {"steps": 0, "n_bacteria": 1},
    "chemotaxis alone": {"colony": False, "elite": False},
    "with the colony": {"elite": False},
    "BCC-FCM": {},
}


def _search(graph: object, k: int | None, seed: int, **options: object):
    return swarm_nx.chemotaxis_communities(graph, k, weight=None, seed=seed, **options)


def _three_groups() -> nx.Graph:
    """Stands in for the paper's lost figure: 19 nodes, 34 inner edges and 3 bridges."""
    groups = [nx.gnm_random_graph(n, m, 0) for n, m in ((7, 14), (6, 10), (6, 10))]
    graph = nx.disjoint_union_all(groups)
    graph.add_edges_from([(6, 7), (12, 13), (18, 0)])
    return graph


def modularity_by_k() -> None:
    def rows() -> Iterator[list[object]]:
        for name, graph in ("19 nodes", _three_groups()), ("karate", nx.karate_club_graph()):
            for variant in "published", "refined":
                runs = [
                    [_search(graph, k, seed, variant=variant) for seed in range(SEEDS)]
                    for k in (2, 3, 4, 5, 6, None)
                ]
                scores = [spread([found.modularity for found in at_k]) for at_k in runs[:-1]]
                yield [name, variant, *scores, spread(list(map(len, runs[-1])), 1)]

    print_table(["graph", "variant", *(f"Q, k = {k}" for k in range(2, 7)), "chosen k"], rows())


def ablation() -> None:
    """Ours, not the paper's: 500 nodes with planted overlap, at the true k."""
    graph, truth = covers.planted(500, *covers.SETS["B"], 0)
    search, nmi = partial(_search, graph, len(truth)), partial(swarm_nx.overlapping_nmi, truth)
    sides = {
        name: partial(search, variant="published", settings=ChemotaxisSettings(**settings))
        for name, settings in ABLATIONS.items()
    }

    def rows() -> Iterator[list[object]]:
        for name, runs in alternate(SEEDS, **sides, **{"our default": search}).items():
            found = [run.value for run in runs]
            scores = [(f.modularity, nmi(f.partition), nmi(f)) for f in found]
            yield [name, *spreads(scores), median_seconds(runs)]

    print_table(["start", "Q", "overlapping NMI of the partition", "of the cover", "s"], rows())


TABLES = [modularity_by_k, ablation]
