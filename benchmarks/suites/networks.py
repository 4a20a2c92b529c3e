"""Signed, bipartite and layered networks, and cells, against the programs that users keep for them.

Every objective is recomputed here from the labels, by one formula for both sides.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise, product, starmap

import igraph
import leidenalg
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

import swarm_nx
from benchmarks.harness import (
    alternate,
    data_file,
    median_seconds,
    print_table,
    timed,
    with_peak_memory,
)
from swarm_nx_adapters.examples.graphs import planted_drift

SEEDS = 3
EFFORTS = "normal", "fast"
HEADER = ["peer", "s", "normal", "times faster", "fast", "times faster"]


def compared(score, peer, ours, seeds: int = SEEDS) -> list[object]:
    """The mean objective and median time of `peer(seed)`, and of `ours(seed, effort)` beside it."""
    ours(0, "fast")  # loads the kernels
    runs = alternate(seeds, peer=peer, **{x: partial(ours, effort=x) for x in EFFORTS})
    cells: list[object] = []
    for side in runs.values():
        seconds = median_seconds(side)
        mean = np.mean([score(np.asarray(run.value)) for run in side])
        cells += [f"{mean:.5f}", cells[1] / seconds if cells else seconds]
    return cells


def inner_less_null(graph: igraph.Graph, labels: np.ndarray) -> float:
    """A graph's total weight times its modularity, by igraph."""
    codes = np.unique(labels, return_inverse=True)[1].tolist()
    return sum(graph.es["weight"]) * graph.modularity(codes, weights="weight")


def until_stable(partitions: list, weights: list[float], seed: int) -> list[int]:
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed)
    while optimiser.optimise_partition_multiplex(partitions, weights, n_iterations=1) > 1e-9:
        pass
    return partitions[0].membership


def weighted(n: int, ends: np.ndarray, weights: np.ndarray, directed: bool = False) -> igraph.Graph:
    return igraph.Graph(n, ends.tolist(), directed, edge_attrs={"weight": weights.tolist()})


def signed_graphs() -> Iterator[tuple[str, igraph.Graph]]:
    if path := data_file("networks/bitcoin-alpha.csv.gz"):
        yield "Bitcoin-alpha", swarm_nx.read_graph(path, directed=True, signed=True)
    edges, _, (home,) = planted_drift(10_000, 40, layers=1, degree=20, mixing=0.5)
    ends = np.column_stack([edges.sources, edges.targets])
    friendly = (home[edges.sources] == home[edges.targets]) ^ (
        np.random.default_rng(0).random(len(ends)) < 0.25
    )
    yield "factions, 100,000 edges", weighted(10_000, ends, np.where(friendly, 1.0, -1.0))


def signed() -> None:
    def row(name: str, graph: igraph.Graph) -> list[object]:
        ends, weights = np.array(graph.get_edgelist()), np.array(graph.es["weight"])
        halves = [
            weighted(graph.vcount(), ends[kept], abs(weights[kept]), graph.is_directed())
            for kept in (weights > 0, weights < 0)
        ]

        def score(labels):
            friends, foes = (inner_less_null(half, labels) for half in halves)
            return (friends - foes) / abs(weights).sum()

        def peer(seed):
            parts = [leidenalg.RBConfigurationVertexPartition(x, weights="weight") for x in halves]
            return until_stable(parts, [1, -1], seed)

        def ours(seed, effort):
            return swarm_nx.bat_communities(graph, signed=True, seed=seed, effort=effort).labels

        return [name, *compared(score, peer, ours, SEEDS if graph.ecount() < 50_000 else 1)]

    print_table(["graph", *HEADER], (row(*each) for each in signed_graphs()))


def drift_table(*arguments, **keywords) -> tuple[pd.DataFrame, np.ndarray]:
    edges, layer, homes = planted_drift(*arguments, **keywords)
    return pd.DataFrame({"source": edges.sources, "target": edges.targets, "layer": layer}), homes


def layered_tables() -> Iterator[tuple[str, pd.DataFrame, bool]]:
    if path := data_file("networks/aucs.csv"):
        yield "AUCS", pd.read_csv(path), False
    if path := data_file("networks/primary-school.tsv.gz"):
        log = pd.read_csv(path, sep="\t", names=["time", "source", "target"], usecols=range(3))
        yield "school by the hour", log.assign(layer=log.pop("time") // 3600), True
    yield "drift, 100,000 edges", drift_table(2000, 20, layers=10, mixing=0.4)[0], True


def multislice_row(name: str, table: pd.DataFrame, ordered: bool) -> list[object]:
    table = table.value_counts(["layer", "source", "target"], sort=False).reset_index(name="weight")
    graphs = {
        layer: igraph.Graph.DataFrame(rows.drop(columns="layer"), False, use_vids=False)
        for layer, rows in table.groupby("layer")
    }
    copies = list(swarm_nx.bat_layers(graphs, coupling=1, ordered=ordered, effort="fast").nodes)
    place, n = {copy: i for i, copy in enumerate(copies)}, len(copies)
    slices = []
    for layer, rows in table.groupby("layer"):
        ends = rows[["source", "target"]].map(lambda node, layer=layer: place[node, layer])
        slices.append(weighted(n, ends.to_numpy(), rows["weight"]))
    appearances: dict[object, list[int]] = {}
    for number, (node, _) in enumerate(copies):
        appearances.setdefault(node, []).append(number)
    pairs = pairwise if ordered else partial(combinations, r=2)
    joined = np.array([pair for own in appearances.values() for pair in pairs(own)])
    coupling = table["weight"].mean()
    between = weighted(n, joined, np.full(len(joined), coupling))

    def score(labels):
        kept = coupling * (labels[joined[:, 0]] == labels[joined[:, 1]]).sum()
        total = table["weight"].sum() + coupling * len(joined)
        return (sum(inner_less_null(each, labels) for each in slices) + kept) / total

    def peer(seed):
        parts = [leidenalg.RBConfigurationVertexPartition(x, weights="weight") for x in slices]
        parts.append(
            leidenalg.CPMVertexPartition(between, weights="weight", resolution_parameter=0)
        )
        return until_stable(parts, [1] * len(parts), seed)

    search = partial(swarm_nx.bat_layers, graphs, ordered=ordered)

    def ours(seed, effort):
        return search(coupling=1, seed=seed, effort=effort).labels

    cells = compared(score, peer, ours, SEEDS if len(table) < 50_000 else 1)
    default = median_seconds(timed(search, seed=seed) for seed in range(SEEDS))
    return [name, *cells, cells[1] / default]


def layers() -> None:
    """At a coupling of 1; and the default, which first chooses one, beside that one run."""
    rows = (multislice_row(*each) for each in layered_tables())
    print_table(["network", *HEADER, "`auto`, times faster"], rows)


def bipartite() -> None:
    from sknetwork.clustering import Leiden, Louvain

    def rows() -> Iterator[list[object]]:
        for name, k, mixing in ("clear", 40, 0.3), ("weak", 10, 0.7):
            edges = planted_drift(12_000, k, layers=1, degree=38, mixing=mixing)[0]
            cells = sparse.csr_matrix(
                (np.ones(len(edges.sources)), (edges.sources, edges.targets)), (12_000,) * 2
            )
            matrix = cells[:4000, 4000:]
            ends = np.column_stack(matrix.nonzero()) + np.array([0, 4000])
            arcs = weighted(12_000, ends, matrix.data, directed=True)
            for method in Louvain, Leiden:

                def peer(seed, method=method, matrix=matrix):
                    fitted = method(
                        shuffle_nodes=True,
                        random_state=seed,
                        return_probs=False,
                        return_aggregate=False,
                    ).fit(matrix)
                    return np.r_[fitted.labels_row_, fitted.labels_col_]

                def ours(seed, effort, matrix=matrix):
                    return swarm_nx.bat_communities(
                        matrix, bipartite=True, seed=seed, effort=effort
                    ).labels

                def score(labels, arcs=arcs):
                    return inner_less_null(arcs, labels) / arcs.ecount()

                yield [
                    f"{name}, {matrix.nnz:,} edges",
                    method.__name__,
                    *compared(score, peer, ours),
                ]

    print_table(["graph", "scikit-network", *HEADER], rows())


def drift() -> None:
    def row(mixing: float) -> list[object]:
        scores = []
        for seed in range(SEEDS):
            table, homes = drift_table(500, 8, layers=20, mixing=mixing, seed=seed)
            together = swarm_nx.bat_layers(table, seed=seed).to_frame()
            for layer, rows in together.groupby("layer"):
                alone = swarm_nx.bat_communities(
                    table[table["layer"] == layer], weight=None, seed=seed, effort="fast"
                )
                sides = (rows["node"], rows["community"]), (alone.nodes, alone.labels)
                scores.append([adjusted_mutual_info_score(homes[layer][x], y) for x, y in sides])
        return [mixing, *np.mean(scores, axis=0).tolist()]

    print_table(["mixing", "AMI, coupled", "AMI, each layer alone"], map(row, (0.3, 0.5, 0.6)))


def coupling() -> None:
    """The mean AMI of a layer with its planted communities, by the share that moves each time."""
    couplings = "auto", 0.1, 0.3, 0.5, 1, 1.5, 2, 3, 5, 10

    def mean_ami(share: float, mixing: float, coupling: float | str, seed: int) -> float:
        table, homes = drift_table(500, 8, layers=12, mixing=mixing, seed=seed, drift=share)
        found = swarm_nx.bat_layers(table, coupling=coupling, seed=seed).to_frame().groupby("layer")
        return np.mean(
            [adjusted_mutual_info_score(homes[s][x.node], x.community) for s, x in found]
        )

    def row(share: float, mixing: float) -> list[object]:
        auto, *fixed = (
            np.mean([mean_ami(share, mixing, each, seed) for seed in range(SEEDS)])
            for each in couplings
        )
        return [share, mixing, auto, max(fixed), couplings[1 + np.argmax(fixed)]]

    cases = product((0.02, 0.1, 0.3), (0.45, 0.6))
    print_table(["drift", "mixing", "`auto`", "best fixed", "which"], starmap(row, cases))


def school() -> None:
    """A primary school's contacts by the hour, against its ten classes and its teachers."""
    if not (path := data_file("networks/primary-school.tsv.gz")):
        return
    log = pd.read_csv(path, sep="\t", names=["time", "source", "target", "one", "other"])
    classes = dict(zip([*log.source, *log.target], [*log.one, *log.other], strict=True))
    table = log[["source", "target"]].assign(layer=log.time // 3600).drop_duplicates()

    def score(rows: pd.DataFrame) -> float:
        return adjusted_mutual_info_score(rows.node.map(classes), rows.community)

    def row(coupling: float | str) -> list[object]:
        found = swarm_nx.bat_layers(table, coupling=coupling, seed=0)
        frame = found.to_frame()
        hourly = np.median([score(rows) for _, rows in frame.groupby("layer")])
        return [coupling, len(found), found.evidence, score(frame), hourly]

    header = "coupling", "communities", "bits", "AMI, all hours", "AMI, median hour"
    print_table(header, map(row, ("auto", 1, 10)))


def memory() -> None:
    swarm_nx.bat_layers(drift_table()[0])
    table = drift_table(10_000, 50, layers=100, mixing=0.3)[0]
    run, peak = with_peak_memory(lambda: swarm_nx.bat_layers(table, seed=0))
    cells = [f"{len(table):,}", run.value.modularity, run.seconds, peak]
    print_table(["edges in 100 layers", "modularity", "s", "peak GB"], [cells])


def cells() -> None:
    try:
        import scanpy
    except ImportError:
        print("This table needs scanpy.\n")
        return
    from sklearn.neighbors import KNeighborsTransformer

    def row(name: str, spread: float) -> list[object]:
        rng = np.random.default_rng(0)
        kinds = rng.choice(20, 20_000, p=rng.dirichlet(np.ones(20)))
        points = rng.normal(size=(20_000, 20)) + spread * rng.normal(size=(20, 20))[kinds]
        adata = scanpy.AnnData(points.astype(np.float32))
        scanpy.pp.neighbors(adata, transformer=KNeighborsTransformer(n_neighbors=15))
        graph = igraph.Graph.Weighted_Adjacency(adata.obsp["connectivities"], "max")

        def peer(seed):
            scanpy.tl.leiden(adata, flavor="igraph", n_iterations=2, random_state=seed)
            return adata.obs["leiden"].cat.codes

        def ours(seed, effort):
            swarm_nx.cluster_cells(adata, random_state=seed, effort=effort)
            return adata.obs["swarm"].cat.codes

        return [name, *compared(lambda x: graph.modularity(x.tolist(), "weight"), peer, ours)]

    print_table(["20,000 cells", *HEADER], [row("distinct types", 1.5), row("blurred types", 0.6)])


TABLES = [signed, layers, bipartite, drift, coupling, school, memory, cells]
