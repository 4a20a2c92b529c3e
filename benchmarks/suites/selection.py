"""Descriptor selection beside scikit-learn, ikpls and pymoo."""

import contextlib
import io
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LassoCV, LogisticRegressionCV
from sklearn.metrics import brier_score_loss, r2_score, roc_auc_score
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import swarm_nx
from benchmarks.compounds import (
    class_sets,
    data_sets,
    fold_labels,
    folded,
    planted,
    regression_sets,
)
from benchmarks.harness import (
    alternate,
    geometric_mean,
    median_seconds,
    print_table,
    timed,
    with_peak_memory,
)
from swarm_nx.blas import one_blas_thread
from swarm_nx.methods.selection.front import as_score, pooled_errors, score_subset
from swarm_nx.methods.selection.model import CLIP_MARGIN

EVALUATIONS, CALLS = 20_000, 50


def _sklearn_q2(X: np.ndarray, y: np.ndarray, components: int) -> float:
    folds = PredefinedSplit(fold_labels(len(y), 0))
    return r2_score(y, cross_val_predict(PLSRegression(components), X, y, cv=folds))


def _evaluation_row(name: str, X: np.ndarray, y: np.ndarray) -> list[object]:
    from ikpls.fast_cross_validation.numpy import PLS

    data, labels = folded(X, y), fold_labels(len(y), 0)
    varied = np.flatnonzero(data.inverse_scales.all(axis=0))
    columns = np.random.default_rng(0).choice(varied, 25, replace=False)
    chosen, ours = X[:, columns], [as_score(data, e) for e in pooled_errors(data, columns)]
    gap = max(abs(q2 - _sklearn_q2(chosen, y, count)) for count, q2 in enumerate(ours, 1))

    def sklearn(_: int) -> None:
        for fold in range(5):
            model = PLSRegression(20).fit(chosen[labels != fold], y[labels != fold])
            model.predict(chosen[labels == fold])

    def ikpls(_: int) -> None:
        def squares(true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
            return ((predicted - true) ** 2).sum(axis=1)

        with contextlib.redirect_stdout(io.StringIO()):
            PLS(2, ddof=1).cross_validate(chosen, y, 20, labels, squares, n_jobs=1, verbose=0)

    def repeated(_: int) -> None:
        for _call in range(CALLS):
            score_subset(data, columns)

    runs = alternate(15, ours=repeated, sklearn=sklearn, ikpls=ikpls)
    own = median_seconds(runs.pop("ours")) / CALLS
    return [name, gap, own * 1e6, *(median_seconds(peer) / own for peer in runs.values())]


def evaluation() -> None:
    """One subset of 25. scikit-learn is timed for one fit a fold, so for one component count."""
    header = ["data", "largest Q2 gap", "microseconds", "x scikit-learn", "x ikpls"]
    with one_blas_thread(), warnings.catch_warnings(action="ignore"):
        print_table(header, (_evaluation_row(*data) for data in data_sets()))


def _nsga2(X: np.ndarray, y: np.ndarray, density: float) -> float:
    """pymoo's best search score, with our scorer, from strings that start so full."""
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.ux import UniformCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.optimize import minimize

    data, p = folded(X, y), X.shape[1]

    class Subsets(Problem):
        def _evaluate(self, bits: np.ndarray, out: dict, *_: object, **__: object) -> None:
            scores = [max(score_subset(data, np.flatnonzero(row)), -1e6) for row in bits]
            out["F"] = np.column_stack([np.negative(scores), bits.sum(axis=1)])

    start = np.random.default_rng(0).random((100, p)) < density
    search = NSGA2(100, sampling=start, crossover=UniformCrossover(), mutation=BitflipMutation())
    with one_blas_thread():
        found = minimize(Subsets(p, 2, vtype=bool), search, ("n_eval", EVALUATIONS), seed=0)
    return -found.F[:, 0].min()


def front() -> None:
    """The same folds and 20,000 evaluations. NSGA-II gets the better of two starts."""
    ratios = []

    def rows() -> Iterator[list[object]]:
        for name, X, y in data_sets():
            options = {"search": "front", "nested": False, "folds": fold_labels(len(y), 0)}
            search = partial(swarm_nx.butterfly_features, X, y, n_jobs=1, **options)
            runs = [timed(search, seed=seed) for seed in range(3 if X.size < 20_000 else 1)]
            ours = float(np.mean([run.value.search_score for run in runs]))
            # On wide tables, a half-full start is both slower and worse.
            densities = [10 / X.shape[1]] + [0.5] * (X.shape[1] < 300)
            peer = max(_nsga2(X, y, density) for density in densities)
            ratios.append((1 - ours) / (1 - peer))
            yield [name, f"{ours:.4f}", f"{peer:.4f}", ratios[-1], median_seconds(runs)]
        yield ["geometric mean", "", "", geometric_mean(ratios), ""]

    swarm_nx.butterfly_features(*planted(20, 5))
    print_table(["data", "search score", "NSGA-II", "ratio of 1 - Q2", "s"], rows())


def _for_peers(X: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    margin, scaler = CLIP_MARGIN * np.ptp(X, axis=0), StandardScaler().fit(X)
    clipped = np.clip(new, X.min(axis=0) - margin, X.max(axis=0) + margin)
    return scaler.transform(X), scaler.transform(clipped)


def _outer_fold(X: np.ndarray, y: np.ndarray, new: np.ndarray, seed: int) -> dict[str, tuple]:
    """Each model's predictions and size. The peers get our clipping, which helps them."""
    scaled, clipped = _for_peers(X, new)
    inner = KFold(5, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        lasso = LassoCV(alphas=30, cv=inner).fit(scaled, y)
    components = pooled_errors(folded(X, y), np.arange(X.shape[1])).argmin() + 1
    found = swarm_nx.butterfly_features(X, y, seed=seed, n_jobs=-1)
    forest = RandomForestRegressor(max_features=1 / 3, random_state=0, n_jobs=-1)
    return {
        "ours": (found.predict(new), len(found.features)),
        "lasso": (lasso.predict(clipped), np.count_nonzero(lasso.coef_)),
        "forest": (forest.fit(scaled, y).predict(clipped), X.shape[1]),
        "pls": (PLSRegression(components).fit(scaled, y).predict(clipped), X.shape[1]),
    }


def _outer(X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """Q2 and mean size, for ours, the lasso, a random forest and PLS."""
    labels, predicted, sizes = fold_labels(len(y), 300 + seed), np.empty((4, len(y))), np.zeros(4)
    for fold in range(5):
        test = labels == fold
        for side, (values, size) in enumerate(
            _outer_fold(X[~test], y[~test], X[test], seed).values()
        ):
            predicted[side, test] = values
            sizes[side] += size / 5
    return np.array([[r2_score(y, values) for values in predicted], sizes])


def accuracy() -> None:
    """Outer cross-validation, with all selection inside; and the figures that we report."""

    def rows() -> Iterator[list[object]]:
        for name, X, y in regression_sets():
            # With 30 rows, one shuffle's Q2 has a standard deviation near 0.2.
            seeds = range(2 if X.size > 100_000 else 40 if len(y) < 50 else 5)
            q2, sizes = np.mean([_outer(X, y, seed) for seed in seeds], axis=0)
            runs = [swarm_nx.butterfly_features(X, y, shuffles=2, seed=s, n_jobs=-1) for s in seeds]
            reported = np.mean([found.q2 for found in runs])
            shuffled = np.mean([found.shuffled_q2 for found in runs])
            yield [name, len(seeds), *q2, *sizes[:2], sizes[0] / sizes[1], reported, shuffled]

    header = [
        "data",
        "shuffles",
        "outer Q2",
        "LassoCV",
        "random forest",
        "all-column PLS",
        "size",
        "LassoCV size",
        "ratio",
    ]
    print_table([*header, "reported Q2", "reported, shuffled"], rows())


def _class_fold(X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> list[float]:
    """AUC, Brier score and size: ours, then the peer's. A random forest adds its AUC."""
    scaled, clipped = _for_peers(X[train], X[test])
    peer = LogisticRegressionCV(
        Cs=np.logspace(-2, 0, 7),
        l1_ratios=[1],
        solver="liblinear",
        scoring="neg_log_loss",
        tol=1e-3,
    )
    with warnings.catch_warnings(action="ignore"):
        theirs = peer.fit(scaled, y[train]).predict_proba(clipped)[:, 1]
        found = swarm_nx.butterfly_features(X[train], y[train], seed=0, n_jobs=-1)
    ours = found.predict_proba(X[test])[1]
    scores = [f(y[test], p) for f in (roc_auc_score, brier_score_loss) for p in (ours, theirs)]
    forest = RandomForestClassifier(random_state=0, n_jobs=-1).fit(scaled, y[train])
    scores.insert(2, roc_auc_score(y[test], forest.predict_proba(clipped)[:, 1]))
    return [*scores, len(found.features), np.count_nonzero(peer.coef_)]


def classes() -> None:
    """Outer stratified cross-validation beside L1 logistic regression, tuned by log loss."""

    def row(name: str, X: np.ndarray, y: np.ndarray) -> list[object]:
        folds = StratifiedKFold(5, shuffle=True, random_state=300).split(X, y)
        outer = np.mean([_class_fold(X, y, *fold) for fold in folds], axis=0)
        found = swarm_nx.butterfly_features(X, y, shuffles=10, seed=0, n_jobs=-1)
        return [name, *outer, found.auc, np.mean(found.shuffled_auc)]

    header = ["data", "outer AUC", "L1", "random forest", "Brier", "L1", "size", "L1"]
    print_table([*header, "reported AUC", "shuffled"], (row(*data) for data in class_sets()))


def speed() -> None:
    """CPU seconds on one thread: a default call, against LassoCV and five outer folds of it.

    LassoCV gets 30 penalties, which is quicker than its default of 100.
    """

    def seconds(task: Callable[[], object]) -> float:
        start = time.process_time()
        with one_blas_thread(), warnings.catch_warnings(action="ignore"):
            task()
        return time.process_time() - start

    def row(name: str, X: np.ndarray, y: np.ndarray) -> list[Any]:
        lasso, outer = (
            make_pipeline(StandardScaler(), LassoCV(alphas=30)),
            KFold(5, shuffle=True, random_state=0),
        )
        ours = seconds(lambda: swarm_nx.butterfly_features(X, y, seed=0, n_jobs=1))
        peer = seconds(lambda: (cross_val_predict(lasso, X, y, cv=outer), lasso.fit(X, y)))
        return [name, ours, peer, peer / ours]

    swarm_nx.butterfly_features(*planted(20, 5))
    rows = [row(*data) for data in regression_sets()]
    mean = ["geometric mean", "", "", geometric_mean([each[-1] for each in rows])]
    print_table(["data", "s", "scikit-learn, s", "x"], [*rows, mean])


def scale() -> None:
    def row(n: int, p: int) -> list[object]:
        X, y = planted(n, p, 10)
        run, memory = with_peak_memory(lambda: swarm_nx.butterfly_features(X, y, seed=0, n_jobs=-1))
        recovered = len(set(run.value.features) & set(range(10)))
        return [f"{n:,} x {p:,}", run.seconds, memory, run.value.q2, recovered]

    shapes = (5000, 5000), (100_000, 20), (60, 20_000)
    header = ["rows x descriptors", "s", "GB above the input", "Q2", "of 10 planted"]
    print_table(header, (row(*shape) for shape in shapes))


TABLES = [evaluation, front, accuracy, classes, speed, scale]
