"""What the bicluster methods take: a matrix with gaps, settings, and biclusters by name."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from scipy.sparse import issparse

from swarm_nx.errors import InputError
from swarm_nx.methods.biclusters.settings import BiclusterSettings
from swarm_nx.metrics.biclusters import Positions, Rectangle
from swarm_nx_adapters.inputs.bipartite import biadjacency, check_cells
from swarm_nx_adapters.inputs.matrices import (
    AnyMatrix,
    Matrix,
    as_matrix,
    is_graph,
    numbered_repeats,
)
from swarm_nx_adapters.inputs.options import check_count, check_number

MAX_CELLS, MAX_BICLUSTERS = 50_000_000, 5_000
# The published variant keeps a bit and a velocity for every row and column of every bat.
MAX_BITS, MAX_ITERATIONS = 200_000_000, 10_000_000
_SHARES = "loudness", "pulse_rate", "alpha", "mutation", "inertia_max", "inertia_min"

Named = tuple[list[Hashable], list[Hashable]]


def as_gappy_matrix(data: AnyMatrix, weight: Hashable) -> Matrix:
    """A table or a bipartite graph, with NaN for missing cells and no name used twice."""
    if issparse(data):
        raise InputError(
            "In a sparse matrix, absent cells could be zeros or missing. Pass data.toarray() for "
            "zeros, or an array with NaN where cells are missing."
        )
    matrix = as_matrix(
        biadjacency(data, weight, MAX_CELLS) if is_graph(data) else data, gaps="allow"
    )
    check_cells(len(matrix.rows), len(matrix.columns), MAX_CELLS)
    columns = numbered_repeats(matrix.columns)
    said = ("Some column names repeat, so the repeats are numbered.",)
    notes = matrix.notes + said * (columns is not matrix.columns)
    return Matrix(matrix.values, matrix.rows, columns, notes)


def observed_part(matrix: Matrix, fewest: tuple[int, int]) -> Rectangle:
    """The rows and columns that hold any value, of which there must be at least `fewest`."""
    observed = ~np.isnan(matrix.values)
    rows, columns = np.flatnonzero(observed.any(axis=1)), np.flatnonzero(observed.any(axis=0))
    if len(rows) < fewest[0] or len(columns) < fewest[1]:
        raise InputError(
            f"The matrix has values in {len(rows):,} rows and {len(columns):,} columns. Give this "
            f"search at least {fewest[0]} rows and {fewest[1]} columns."
        )
    return rows, columns


def check_settings(settings: BiclusterSettings, length: int) -> None:
    for field in fields(settings):
        value = getattr(settings, field.name)
        if field.type is int:
            check_count(field.name, value)
        elif field.type is float:
            check_number(field.name, value, at_least=0, at_most=1 if field.name in _SHARES else 1e6)
        else:
            check_switch(field.name, value)
    check_number("frequency_max", settings.frequency_max, at_least=settings.frequency_min)
    check_number("inertia_max", settings.inertia_max, at_least=settings.inertia_min)
    check_number("bats", settings.bats, at_most=MAX_BITS // length)
    check_number("iterations", settings.iterations, at_most=MAX_ITERATIONS)


def check_switch(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is {value!r}; pass True or False.")


def as_named(biclusters: Iterable[Any]) -> list[Named]:
    """From items with `rows` and `columns`, or from pairs of them."""
    if isinstance(biclusters, str) or not isinstance(biclusters, Iterable):
        raise InputError(
            f"Expected biclusters, not {biclusters!r:.60}. Open a file with read_biclusters(path)."
        )
    named = []
    for number, item in enumerate(biclusters):
        try:
            pair = (item.rows, item.columns) if hasattr(item, "rows") else item
            rows, columns = (list(dict.fromkeys(names)) for names in pair)
        except (TypeError, ValueError):
            rows = columns = []
        if not (rows and columns):
            raise InputError(f"Bicluster {number} needs a list of rows and a list of columns.")
        named.append((rows, columns))
    check_number("The number of biclusters", len(named), at_most=MAX_BICLUSTERS)
    return named


def locate(
    named: Sequence[Named], rows: Sequence[Hashable], columns: Sequence[Hashable]
) -> list[Rectangle]:
    """Positions for names. Files hold names as text, so a name also matches its own text."""
    row_places, column_places = _places(rows), _places(columns)
    return [
        (_find(own[0], row_places, "row", number), _find(own[1], column_places, "column", number))
        for number, own in enumerate(named)
    ]


def _places(names: Sequence[Hashable]) -> dict[Hashable, int]:
    exact = {name: place for place, name in enumerate(names)}
    return {str(name): place for name, place in exact.items()} | exact


def _find(names: list[Hashable], places: dict[Hashable, int], axis: str, number: int) -> Positions:
    found = [places.get(name, places.get(str(name), -1)) for name in names]
    if -1 in found:
        raise InputError(
            f"Bicluster {number} has the {axis} {names[found.index(-1)]!r:.80}, which the matrix "
            "lacks. Give the matrix that was searched, read with the same options."
        )
    return np.unique(found)
