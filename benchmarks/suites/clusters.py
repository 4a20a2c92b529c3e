"""`particle_clusters` beside scikit-learn's KMeans, GaussianMixture and bkmeans; candidates."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from bkmeans import BKMeans
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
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


def _by_silhouette(rows: np.ndarray, seed: int) -> np.ndarray:
    fitted = (KMeans(k, n_init=10, random_state=seed).fit_predict(rows) for k in range(2, 11))
    return max(fitted, key=lambda labels: silhouette_score(rows, labels))


def _by_bic(rows: np.ndarray, seed: int) -> np.ndarray:
    fitted = (GaussianMixture(k, random_state=seed).fit(rows) for k in range(1, 11))
    return min(fitted, key=lambda model: model.bic(rows)).predict(rows)


def _default(table: pd.DataFrame, seed: int, **options: Any) -> np.ndarray:
    """Unassigned rows count as one more cluster."""
    found = swarm_nx.particle_clusters(table, seed=seed, **options)
    return pd.Series(found.labels, found.nodes).reindex(table.index, fill_value=-1).to_numpy()


def _with_gaps(table: pd.DataFrame, seed: int) -> np.ndarray:
    return _default(table.mask(np.random.default_rng(seed).random(table.shape) < 0.1), seed)


def real_tables() -> None:
    """The tables on which the defaults were chosen."""
    _with_classes(points.tables())


def other_tables() -> None:
    """Tables that a rule picks from Rdatasets."""
    _with_classes(points.other_tables())


def _with_classes(tables: Iterator[tuple[str, pd.DataFrame, pd.Series]]) -> None:
    """Adjusted Rand with the known classes, with k chosen: 3 seeds, on one thread.

    The peers get the complete rows, scaled as we scale them, and so do we.
    """

    def rows() -> Rows:
        scores, seconds = [], []
        for name, table, classes in tables:
            table = table.select_dtypes("number").dropna()
            table = table.rename(index="row {}".format)  # or a column of ids would name the rows
            classes = classes.rename(index="row {}".format)
            scaled = swarm_nx.particle_clusters(table, 1).searched_values(table)
            runs = alternate(
                3,
                ours=partial(_default, table),
                mixture=partial(_by_bic, scaled),
                kmeans=partial(_by_silhouette, scaled),
                round=partial(_default, table, shape="round"),
                gaps=partial(_with_gaps, table),
            )
            rand = partial(adjusted_rand_score, classes[table.index])
            scores.append([np.mean([rand(run.value) for run in side]) for side in runs.values()])
            seconds.append([median_seconds(runs[side]) for side in ("ours", "mixture")])
            chosen = ", ".join(map(str, sorted({len(set(run.value)) for run in runs["ours"]})))
            time, loop = seconds[-1]
            yield [name, classes.nunique(), chosen, *scores[-1], time, loop / time]
        time, loop = np.transpose(seconds)
        yield ["**mean**", "", "", *np.mean(scores, axis=0), "", geometric_mean(loop / time)]
        yield ["**all tables in turn**", *[""] * 7, time.sum(), loop.sum() / time.sum()]

    header = "table", "classes", "our k", "ours", "GaussianMixture by BIC", "KMeans by silhouette"
    others = '`shape="round"`', "ours, 10% of cells removed", "ours, s", "times faster than BIC"
    with threadpool_limits(1):
        _default(next(points.tables())[1], 0)
        print_table([*header, *others], rows())


def clouds() -> None:
    """One cloud of 50 to 2,000 rows in 2 to 50 dimensions; and the sets that do hold clusters."""
    rng = np.random.default_rng(0)
    kinds = {
        "Gaussian": rng.standard_normal,
        "correlated": lambda shape: rng.normal(size=shape) @ rng.normal(size=shape[1:] * 2),
        "uniform": rng.random,
        "exponential": rng.standard_exponential,
        "log-normal": lambda shape: rng.lognormal(size=shape),
    }
    shapes = list(product((50, 200, 600, 2000), (2, 3, 5, 10, 20, 50)))
    sets = {name: list(map(draw, shapes)) for name, draw in kinds.items()}
    sets["labelled point sets"] = [data.rows for data in points.real() if data.labelled]

    def rows() -> Rows:
        for name, tables in sets.items():
            found = (swarm_nx.particle_clusters(table, seed=0) for table in tables)
            yield [name, len(tables), sum(clusters.separated for clusters in found)]

    print_table(["data", "sets", "separated"], rows())


def _usual_loop(rows: np.ndarray, seed: int) -> int:
    fitted = {k: KMeans(k, n_init=10, random_state=seed).fit_predict(rows) for k in range(2, 31)}
    return max(fitted, key=lambda k: silhouette_score(rows, fitted[k]))


def choosing_k() -> None:
    """Against KMeans(n_init=10) and silhouette_score for k = 2 to 30, on one thread."""

    def rows() -> Rows:
        for n, width, k, spread in (
            (2000, 2, 5, 0.4),
            (2000, 20, 8, 4),
            (2000, 200, 12, 8),
            (5000, 10, 20, 1),
        ):
            values, _ = make_blobs(n, width, centers=k, cluster_std=spread, random_state=1)
            runs = alternate(
                3 if n <= 2000 else 1,
                ours=lambda seed, values=values: len(swarm_nx.particle_clusters(values, seed=seed)),
                loop=partial(_usual_loop, values),
            )
            time, loop = map(median_seconds, runs.values())
            yield [
                f"{n:,} x {width}",
                k,
                *(side[0].value for side in runs.values()),
                time,
                loop / time,
            ]

    for width in 2, 9:
        swarm_nx.particle_clusters(np.random.default_rng(0).random((500, width)))
    with threadpool_limits(1):
        print_table(["blobs", "true k", "our k", "the loop's", "ours, s", "times faster"], rows())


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


TABLES = [
    one_thread,
    two_threads,
    thorough_and_automatic,
    real_tables,
    other_tables,
    clouds,
    choosing_k,
    scaling,
    candidates,
    planted_genes,
]
