"""Assay data as downloaded, beside an expert's preparation; and how often the intervals hold."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold

import swarm_nx
from benchmarks.compounds import data_sets
from benchmarks.harness import data_file, print_table
from swarm_nx_adapters.formats.sdf import read_sdf
from swarm_nx_adapters.formats.source import open_source
from swarm_nx_adapters.selection.inputs.structures import read_structures

# The file, its structures and its target.
DOWNLOADS = {
    "c-Src": ("csrc.csv.gz", "Smiles", "Src-IC50"),
    "solubility": ("solubility.sdf.gz", "smiles", "SOL"),
    "BACE": ("bace.csv.gz", "smiles", "pIC50"),
    "hERG": ("chembl_herg.csv.gz", "canonical_smiles", "standard_value"),
    "Delaney": ("delaney.csv.gz", "smiles", "log_solubility"),
}
IN_NANOMOLAR = "c-Src", "hERG"


@cache
def _downloaded(name: str) -> pd.DataFrame:
    path = data_file(f"qsar/{DOWNLOADS[name][0]}")
    return read_sdf(open_source(path)) if ".sdf" in path.name else pd.read_csv(path)


@cache
def _prepared(name: str) -> tuple[pd.DataFrame, np.ndarray, list[str]]:
    """Descriptors, target and scaffolds: exact values alone, logged, and one median a compound."""
    _, smiles, target = DOWNLOADS[name]
    table = _downloaded(name)
    table = table[table.get("standard_relation", pd.Series("=", table.index)) == "="]
    values = table[target].astype(float)
    values = 9 - np.log10(values.where(values > 0)) if name in IN_NANOMOLAR else values
    table = values.groupby(table[smiles]).median().dropna().reset_index()
    structures = read_structures(table, smiles)
    descriptors = structures.descriptors(None).dropna(how="all")
    scaffolds = np.take(structures.scaffolds(), descriptors.index).tolist()
    return descriptors.dropna(axis=1), table[target][descriptors.index].to_numpy(), scaffolds


def _at_hand() -> list[str]:
    return [name for name, (file, *_) in DOWNLOADS.items() if data_file(f"qsar/{file}")]


def downloads() -> None:
    def rows() -> Iterator[list[object]]:
        for name in _at_hand():
            _, smiles, target = DOWNLOADS[name]
            options = {"seed": 0, "n_jobs": -1}
            found = swarm_nx.butterfly_features(_downloaded(name), target, smiles=smiles, **options)
            expert = swarm_nx.butterfly_features(*_prepared(name)[:2], **options)
            bounds = found.n_bounds, found.bounds_met or ""
            yield [name, len(found.rows), len(found.features), found.q2, expert.q2, *bounds]

    header = ["data", "rows", "size", "Q2", "Q2 as prepared", "bounds", "on their right side"]
    print_table(header, rows())


def _coverage(X: pd.DataFrame, y: np.ndarray, folds: Iterator) -> float:
    held = []
    for train, test in folds:
        model = swarm_nx.butterfly_features(X.iloc[train], y[train], seed=0, n_jobs=-1)
        found = model.assess(X.iloc[test])
        held.append((found.low <= y[test]) & (y[test] <= found.high))
    return float(np.concatenate(held).mean())


def intervals() -> None:
    """Three outer folds of each set of 300 rows or more. The models validate at random."""

    def rows() -> Iterator[list[object]]:
        sets = [(name, pd.DataFrame(X), y, None) for name, X, y in data_sets()]
        for name, X, y, scaffolds in sets + [(name, *_prepared(name)) for name in _at_hand()]:
            if len(y) >= 300:
                at_random = _coverage(X, y, KFold(3, shuffle=True, random_state=1).split(X))
                apart = _coverage(X, y, GroupKFold(3).split(X, y, scaffolds)) if scaffolds else ""
                yield [name, len(y), at_random, apart]

    print_table(["data", "rows", "covered, random folds", "covered, by scaffold"], rows())


TABLES = [downloads, intervals]
