"""Data for descriptor selection, and the peers that search it."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold

from benchmarks.harness import data_file
from swarm_nx.kernels.selection.pls import Folded
from swarm_nx.methods.selection.sample import Sample
from swarm_nx_adapters.selection.inputs.structures import read_structures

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


@cache
def from_structures(name: str, target: str) -> list[tuple[str, np.ndarray, np.ndarray]]:
    """The set with RDKit's descriptors, which every side then gets; nothing if it is absent."""
    if not (file := data_file(f"qsar/{name}.csv.gz")):
        return []
    table = pd.read_csv(file)
    values = read_structures(table, "smiles").descriptors(None).dropna(how="all")
    values = values.loc[:, np.isfinite(values).all()]
    return [(name, values.to_numpy(), table[target][values.index].to_numpy(float))]


def regression_sets() -> list[tuple[str, np.ndarray, np.ndarray]]:
    return [*data_sets(), *from_structures("delaney", "log_solubility")]


def class_sets() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    yield from from_structures("bbbp", "p_np")
    for n, signal, offset in (300, 5, 0), (600, 8, -4), (500, 25, 0):
        X, y = planted(n, 100, signal)
        drawn = np.random.default_rng(1).random(n) < expit(4 * y / y.std() + offset)
        yield f"{signal} of 100 planted, {drawn.mean():.0%} of {n}", X, drawn.astype(float)
    X, y = make_classification(400, 60, n_informative=6, n_redundant=6, random_state=0)
    yield "make_classification", X, y.astype(float)


def fold_labels(n: int, seed: int) -> np.ndarray:
    labels = np.empty(n, np.intp)
    for fold, (_, test) in enumerate(KFold(5, shuffle=True, random_state=seed).split(labels)):
        labels[test] = fold
    return labels


def folded(X: np.ndarray, y: np.ndarray, seed: int = 0) -> Folded:
    return Sample.of(X, y).folded(fold_labels(len(y), seed))
