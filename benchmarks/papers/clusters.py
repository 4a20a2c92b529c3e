"""Ding and Hu (2013): the ablation of the two schedules, and the candidate genes."""

from collections.abc import Iterator
from functools import partial

from sklearn.cluster import KMeans

import swarm_nx
from benchmarks import points
from benchmarks.harness import alternate, median_seconds, print_table, spread
from swarm_nx import ParticleSettings

ABLATIONS = {
    "PSO+VC": {"inertia": "linear", "learning": "constant"},
    "WPSO+VC": {"learning": "constant"},
    "CPSO+VC": {"inertia": "linear"},
    "MPSO+VC": {},
}


def ablation() -> None:
    """Total within-cluster variation on the first 1,000 genes of the controls, before colouring."""
    study = points.study()
    rows = study.levels[[s for s, group in study.groups.items() if group == "control"]][:1000]

    def published(schedules: dict[str, object], seed: int) -> float:
        settings = ParticleSettings(
            **{"swarms": 1, "iterations": 50, "threshold": None} | schedules
        )
        options = {"variant": "published", "settings": settings, "seed": seed}
        return swarm_nx.particle_clusters(rows, 10, **options).sse

    published({}, 0)
    runs = alternate(
        20,
        **{"best starting particle": partial(published, {"iterations": 0})},
        **{name: partial(published, schedules) for name, schedules in ABLATIONS.items()},
        KMeans=lambda seed: KMeans(10, n_init=10, random_state=seed).fit(rows).inertia_,
        default=lambda seed: swarm_nx.particle_clusters(rows, 10, seed=seed).sse,
    )
    print_table(
        [f"{study.name}, k = 10", "TWCV, 20 seeds", "s"],
        ([name, spread([r.value for r in s], 1), median_seconds(s)] for name, s in runs.items()),
    )


def candidate_lists() -> None:
    """The paper names 28 genes. Its swarm is cut to 1 of 10 swarms and 10 of 100 iterations."""
    study = points.study()
    rank = partial(
        swarm_nx.candidate_genes, study.levels, study.groups, control="control", permutations=1
    )
    named = ["213921_at", "214650_x_at", "206678_at"]

    def rows() -> Iterator[list[object]]:
        settings = ParticleSettings(swarms=1, iterations=10)
        tables = [rank(variant="published", settings=settings, seed=s).table for s in range(3)]
        lists = {"published rule": [table.index[table["score"] == 1] for table in tables]}
        lists["default, top 28"] = [rank(seed=s, n_jobs=2).table.index[:28] for s in range(3)]
        for name, found in lists.items():
            hits = [genes.isin(named).sum() for genes in found]
            yield [name, spread([len(genes) for genes in found], 1), spread(hits, 1)]

    print_table([f"{study.name}, 3 seeds", "genes", "of SST, MOG and GABRA1"], rows())


TABLES = [ablation, candidate_lists]
