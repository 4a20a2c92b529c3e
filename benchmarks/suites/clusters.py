"""`particle_clusters` beside scikit-learn's KMeans and bkmeans, and `candidate_genes`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from bkmeans import BKMeans
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import swarm_nx
from benchmarks import points
from benchmarks.harness import (
    alternate,
    geometric_mean,
    median_seconds,
    print_table,
    timed,
    with_peak_memory,
)

Rows = Iterator[list[object]]
PAPERS_PROBES = {"SST": "213921_at", "MOG": "214650_x_at", "GABRA1": "206678_at"}


def ours(data: points.PointSet, seed: int, **options: Any) -> float:
    return swarm_nx.particle_clusters(data.rows, data.k, seed=seed, **options).sse


def kmeans(data: points.PointSet, seed: int) -> float:
    return KMeans(data.k, n_init=10, random_state=seed).fit(data.rows).inertia_


def bkmeans(data: points.PointSet, seed: int) -> float:
    return BKMeans(n_clusters=data.k, random_state=seed).fit(data.rows).inertia_


def warm_up() -> None:
    swarm_nx.particle_clusters(np.random.default_rng(0).random((500, 3)), 9)


def _against_peers(threads: int, seeds: int) -> None:
    def rows() -> Rows:
        speeds = []
        for data in [*points.real(), *points.generated()]:
            runs = alternate(
                seeds if len(data.rows) < 50_000 else 1,
                ours=partial(ours, data, n_jobs=threads),
                kmeans=partial(kmeans, data),
                bkmeans=partial(bkmeans, data),
            )
            sse, *peers_sse = (np.mean([run.value for run in side]) for side in runs.values())
            time, *peers_time = map(median_seconds, runs.values())
            faster = [peer / time for peer in peers_time]
            speeds += [faster] * (len(data.rows) >= 2000)
            shape = "{:,} x {}".format(*data.rows.shape)
            yield [data.name, shape, data.k, *(f"{sse / p:.5f}" for p in peers_sse), time, *faster]
        means = map(geometric_mean, np.transpose(speeds))
        yield ["**geometric mean, from 2,000 rows**", *[""] * 5, *means]

    warm_up()
    header = "data", "shape", "k", "SSE / KMeans(n_init=10)", "SSE / bkmeans", "ours, s"
    with threadpool_limits(threads):
        print_table([*header, "times faster than KMeans", "than bkmeans"], rows())


def one_thread() -> None:
    _against_peers(1, 5)


def two_threads() -> None:
    _against_peers(2, 3)


def thorough_and_automatic() -> None:
    def rows() -> Rows:
        for data in [*points.real(), *points.generated()]:
            excess = chosen = ""
            if data.best_known:
                sse = np.mean([ours(data, seed, effort="thorough") for seed in range(3)])
                excess = f"{sse / data.best_known - 1:.3%}"
            if data.labelled:
                found = (swarm_nx.particle_clusters(data.rows, seed=seed) for seed in range(3))
                chosen = ", ".join(str(len(clusters)) for clusters in found)
            if excess or chosen:
                yield [data.name, data.k, excess, chosen]

    print_table(["data", "k", "`thorough` above the best known", "automatic k, 3 seeds"], rows())


def scaling() -> None:
    def rows() -> Rows:
        for n in (100_000, 1_000_000):
            values, _ = make_blobs(n, 20, centers=100, cluster_std=4, random_state=0)
            data = points.PointSet("blobs", values, 100)
            (seconds, _), memory = with_peak_memory(partial(ours, data, 0))
            yield [f"{n:,}", seconds, seconds / n * 1e6, memory]

    warm_up()
    print_table(["rows of 20, k = 100", "s", "microseconds a row", "GB above the input"], rows())


def _rank(study: points.Study, seed: int, **options: Any) -> swarm_nx.Candidates:
    return swarm_nx.candidate_genes(
        study.levels, study.groups, control="control", seed=seed, n_jobs=2, **options
    )


def candidates() -> None:
    """Default settings on two threads. The other seeds only rank, as overlap needs no more."""
    warm_up()
    study = points.study()
    seconds, found = timed(_rank, study, 0)
    ranked = found.table.index
    top, *others = (
        set(each.table.index[:28])
        for each in (found, *(_rank(study, seed, permutations=1) for seed in (1, 2)))
    )
    overlaps = ", ".join(f"{len(top & other) / len(top | other):.2f}" for other in others)
    places = [ranked.get_loc(p) + 1 if p in ranked else "-" for p in PAPERS_PROBES.values()]
    header = "study", "s", "significant", "Jaccard of the top 28 with 2 other seeds"
    row = study.name, seconds, len(found.significant), overlaps, *places
    print_table([*header, *(f"rank of {gene}" for gene in PAPERS_PROBES)], [row])


def planted_genes() -> None:
    """Noise of deviation 1.5 in the disease samples of 30 genes of above-median expression."""
    study, rng = points.study(), np.random.default_rng(0)
    levels, means = study.levels.copy(), study.levels.mean(axis=1)
    planted = rng.choice(levels.index[means > means.median()], 30, replace=False)
    ill = [sample for sample, group in study.groups.items() if group != "control"]
    levels.loc[planted, ill] += rng.normal(0, 1.5, (30, len(ill)))
    shuffled = dict(zip(study.groups, rng.permutation([*study.groups.values()]), strict=True))

    def rows() -> Rows:
        for name, groups in {"true": study.groups, "shuffled": shuffled}.items():
            found = _rank(points.Study(name, levels, groups), 0)
            hits = int(found.table.index[:30].isin(planted).sum())
            yield [name, hits, 1 - hits / 30, found.table["fdr"].iloc[29], len(found.significant)]

    header = "groups", "planted in the top 30", "true rate", "estimated rate", "significant"
    print_table(header, rows())


TABLES = [one_thread, two_threads, thorough_and_automatic, scaling, candidates, planted_genes]
