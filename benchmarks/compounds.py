"""Regression data for descriptor selection, and the peers that search it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from benchmarks.harness import data_file
from swarm_nx.kernels.selection.pls import Folded
from swarm_nx.methods.selection.sample import Sample

REAL = "selwood", "bzr_rdkit", "gasoline_nir", "aquatic_tox_dragon"


def planted(n: int, p: int, signal: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Correlated columns, of which the first few explain about four fifths of the target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    X += rng.normal(size=(n, 10)) @ rng.normal(0, 0.2, (10, p))
    y = X[:, :signal] @ rng.uniform(0.5, 1.5, signal)
    return X, y + rng.normal(0, y.std() / 2, n)


def data_sets() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    files = {name: file for name in REAL if (file := data_file(f"qsar/{name}.csv"))}
    for name, file in files.items():
        table = pd.read_csv(file).iloc[:, 1:].to_numpy(float)
        yield name, table[:, :-1], table[:, -1]
    if not files:
        yield "planted 40 x 60", *planted(40, 60)
        yield "planted 120 x 300", *planted(120, 300)


def fold_labels(n: int, seed: int) -> np.ndarray:
    labels = np.empty(n, np.intp)
    for fold, (_, test) in enumerate(KFold(5, shuffle=True, random_state=seed).split(labels)):
        labels[test] = fold
    return labels


def folded(X: np.ndarray, y: np.ndarray, seed: int = 0) -> Folded:
    return Sample.of(X, y).folded(fold_labels(len(y), seed))
