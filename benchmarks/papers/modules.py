"""The experiments of BA-FMD's paper, in its metrics, as mean and deviation over seeds."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO

import numpy as np
from protclus import COACH

import swarm_nx
from benchmarks.harness import print_table, spreads
from benchmarks.proteins import HAS_MCL, Case, abc_file, cases, leiden_cpm, mcl

SEVEN = "coverage", "precision", "recall", "f_measure", "sensitivity", "ppv", "accuracy"
SEEDS = 3


def published(case: Case, seed: int, effort: str = "normal", **settings: float) -> swarm_nx.Modules:
    chosen = swarm_nx.ModuleSettings(**settings)
    return swarm_nx.bat_modules(
        case.graph, case.terms, variant="published", settings=chosen, effort=effort, seed=seed
    )


def default(case: Case, seed: int, effort: str = "normal") -> swarm_nx.Modules:
    return swarm_nx.bat_modules(case.graph, case.terms, effort=effort, seed=seed)


def coach(case: Case) -> list[set[str]]:
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return [set(group) for group in COACH(str(abc_file(case.name))).cluster()]


def summary(case: Case, method: Callable[[int], list[set[str]]], seeds: int = SEEDS) -> list[str]:
    counts, metrics = [], []
    for found in map(method, range(seeds)):
        scores = case.score(found)
        size = np.mean([len(group) for group in found if len(group) >= 3])
        matched = scores["precision"] * scores["n_scored"], scores["recall"] * scores["n_reference"]
        counts.append([scores["n_scored"], size, *matched])
        metrics.append([scores[name] for name in SEVEN])
    return [*spreads(counts, 1), *spreads(metrics)]


COLUMNS = ["modules", "mean size", "Na", "Nb", "Cv", "Pr", "Rc", "Fm", "Sn", "PPV", "Acc"]


def comparison() -> None:
    """Table 3 and figure 9.

    For time's sake, on the largest network the published search stops at 100 generations and MCL
    is left to the main suite; COACH, in pure Python, runs on the sparsest network only.
    """

    def rows() -> Iterator[list[str]]:
        for case in cases():
            large = case.graph.ecount() > 50_000
            methods = {
                "published": partial(published, case, effort="fast" if large else "normal"),
                "default": partial(default, case),
                "Leiden CPM 0.2": partial(leiden_cpm, case, 0.2),
            }
            for name, method in methods.items():
                yield [case.name, name, *summary(case, method)]
            if HAS_MCL and not large:
                yield [case.name, "MCL", *summary(case, lambda _, case=case: mcl(case), 1)]
            if case.name == "Krogan core":
                yield [case.name, "COACH", *summary(case, lambda _, case=case: coach(case), 1)]

    print_table(["network", "method", *COLUMNS], rows())


def swarm_parameters() -> None:
    """Figure 7, the best fitness against M, and the same for p and mu."""
    case = cases()[0]
    grid = {"n_bats": (20, 60, 100, 160), "reach": (0.4, 0.8), "restart": (0.5,)}

    def row(name: str, value: float) -> list[object]:
        runs = [published(case, seed, **{name: value}) for seed in range(SEEDS)]
        return [case.name, name, value, *spreads([[run.run.history[-1].score] for run in runs], 4)]

    rows = (row(name, value) for name, values in grid.items() for value in values)
    print_table(["network", "setting", "value", "best modularity"], rows)


def merge_threshold() -> None:
    """Figure 8, with 20 bats."""
    case = cases()[0]
    rows = (
        [value, *summary(case, partial(published, case, n_bats=20, merge_threshold=value))]
        for value in (0.1, 0.2, 0.4, 0.6, 0.8)
    )
    print_table([f"lambda, on {case.name}", *COLUMNS], rows)


def swarm_effort() -> None:
    """What a larger swarm adds to the default: objective and repeatability, and hardly any F."""

    def row(case: Case, effort: str) -> list[object]:
        runs = [default(case, seed, effort) for seed in range(SEEDS)]
        values = [[run.run.history[-1].score, case.score(run)["f_measure"]] for run in runs]
        same = np.mean([module in other for module in runs[0] for other in runs[1:]])
        return [case.name, effort, *spreads(values), float(same)]

    rows = (row(cases()[-1], effort) for effort in ("fast", "normal", "thorough"))
    print_table(["network", "effort", "objective", "Fm", "identical between seeds"], rows)


TABLES = [comparison, swarm_parameters, merge_threshold, swarm_effort]
