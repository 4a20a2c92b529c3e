"""Clusters of a table's rows, and blocks of a matrix."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.blas import one_blas_thread
from swarm_nx.kernels.jit import Floats
from swarm_nx.metrics.biclusters import observed_mean
from swarm_nx.metrics.profiles import Memberships, mean_silhouettes
from swarm_nx_adapters.inputs.matrices import Matrix, as_matrix, places_of
from swarm_nx_adapters.results.profiles import (
    LEADING_FACTS,
    LEADING_MEMBERS,
    Columns,
    Profiles,
    ranked,
)
from swarm_nx_adapters.results.profiles.attributes import telling_values

DISTINCT_DEVIATIONS = 0.25  # a column nearer to its overall mean sets nothing apart


def of_table(
    searched: Matrix, labels: np.ndarray, centers: Floats, data: Any, columns: Columns, sample: int
) -> Profiles:
    """`centers` are in the caller's units, and silhouettes are exact up to `sample` rows."""
    values, rows, k = searched.values, searched.rows, len(centers)
    centres = pd.DataFrame(values).groupby(labels).mean().to_numpy()
    distances = np.square(values - centres[labels]).sum(axis=1)
    members = ranked(labels, distances, np.arange(len(labels)), k)
    spread = (values - values[0]).std(axis=0)
    deviations = (centres - values.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    columns["distinguishing"] = [
        [
            f"{searched.columns[j]} {centre[j]:.4g} ({own[j]:+.1f} sd)"
            for j in np.argsort(-np.abs(own), kind="stable")[:LEADING_FACTS]
            if abs(own[j]) >= DISTINCT_DEVIATIONS
        ]
        for own, centre in zip(deviations, centers, strict=True)
    ]
    with one_blas_thread():
        columns["silhouette"] = mean_silhouettes(values, labels, sample)
    columns["typical"] = [[rows[i] for i in own[:LEADING_MEMBERS]] for own in members]
    columns["labels"] = telling_values(
        _text_columns(data, rows, searched.columns),
        Memberships(np.arange(len(rows)), labels, len(rows), k),
    )
    return Profiles(columns, lambda group: [rows[i] for i in members[group].tolist()])


def _text_columns(
    data: Any, rows: Sequence[Hashable], features: Sequence[Hashable]
) -> pd.DataFrame:
    if not isinstance(data, pd.DataFrame):
        return pd.DataFrame()
    text = data.select_dtypes(["object", "string", "category"])
    text = text.iloc[:, [name not in features for name in text]]
    if text.empty:
        return pd.DataFrame()
    # A column without gaps keeps every row, under the name that the search knew it by.
    whole = data.set_axis(list(map(str, data)), axis=1).assign(_whole=0.0)
    return text.iloc[places_of(rows, as_matrix(whole, ["_whole"]).rows)].astype(object)


def strongest_rows(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> list[Any]:
    """By how far each swings with the pattern."""
    cells = matrix.values[np.ix_(rows, columns)]
    cells = np.nan_to_num(cells - observed_mean(cells, axis=1))
    swings = np.abs(cells @ cells.mean(axis=0))
    return [matrix.rows[i] for i in rows[np.argsort(-swings, kind="stable")]]
