"""A table as people have it, with gaps, categories or genes, made ready for clustering."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarm_nx.errors import Change, InputError, option
from swarm_nx_adapters.inputs.categories import with_indicators
from swarm_nx_adapters.inputs.counts import exceed_counting_noise
from swarm_nx_adapters.inputs.matrices import (
    AnyMatrix,
    Features,
    Gaps,
    Matrix,
    as_matrix,
    places_of,
)
from swarm_nx_adapters.inputs.scaling import Levels, Scaled, as_levels, as_scaled
from swarm_nx_adapters.inputs.table_options import Scale
from swarm_nx_adapters.results.summary import counted, first_names

NAMED = 5


class Prepared(NamedTuple):
    levels: Levels
    """In the caller's units, with NaN for gaps."""
    searched: Matrix
    scale: Scaled
    categories: list[Hashable]
    unassigned: list[Hashable]


def prepare(
    data: AnyMatrix,
    features: Features,
    exclude: Features,
    scale: Scale,
    counts: bool | None,
    log2: bool | None,
    drop_missing: bool,
) -> Prepared:
    encoded = with_indicators(data, features, exclude)
    gaps: Gaps = "drop" if drop_missing else "allow"
    remedy = f"Fix the cell, or drop such rows with {option('drop_missing', True)}."
    matrix = as_matrix(
        encoded.data, encoded.features, exclude=encoded.exclude, gaps=gaps, remedy=remedy
    )
    matrix = replace(matrix, notes=(*matrix.notes, *encoded.notes))
    matrix, empty = _filled_part(matrix, every_column=features is not None)
    levels = as_levels(matrix, counts, log2, takes_gaps=True)
    flat: list[Hashable] = []
    if levels.zeros_are_gaps:
        matrix, flat = _filled_part(levels.matrix, every_column=features is not None)
        levels = levels._replace(matrix=matrix)
    if levels.counts == "rows" and scale == "auto":
        (levels, flat), scale = _varying_genes(levels, matrix), "rows"
    searched, scaled = as_scaled(levels, scale)
    if incomplete := int(np.isnan(searched.values).any(axis=1).sum()):
        note = Change(
            f"Clustered {counted(incomplete, 'row')} with gaps by the values that are there; "
            f"{option('drop_missing', True)} leaves out rows with empty cells instead."
        )
        searched = replace(searched, notes=(*searched.notes, note))
    return Prepared(levels, searched, scaled, encoded.categories, empty + flat)


def _filled_part(matrix: Matrix, every_column: bool) -> tuple[Matrix, list[Hashable]]:
    """Without the columns that are mostly empty, and the rows then left empty; and those rows."""
    known = ~np.isnan(matrix.values)
    if known.all():
        return matrix, []
    if not known.any():
        raise InputError("Every cell of the table is empty. Give it columns that hold numbers.")
    columns, notes = 2 * known.sum(axis=0) >= len(known), list(matrix.notes)
    if every_column or not columns.any():
        columns = known.any(axis=0)
    if not columns.all():
        names = first_names([matrix.columns[j] for j in np.flatnonzero(~columns).tolist()], NAMED)
        remedy = "" if every_column else f" Name the columns in {option('features')} to use them."
        notes.append(Change(f"Left out columns that are mostly empty: {names}.{remedy}"))
    rows = known[:, columns].any(axis=1)
    empty = [matrix.rows[i] for i in np.flatnonzero(~rows).tolist()]
    if empty:
        notes.append(Change(f"Left empty rows unassigned: {first_names(empty, NAMED)}."))
    return _part(replace(matrix, notes=tuple(notes)), rows, columns), empty


def _varying_genes(levels: Levels, reads: Matrix) -> tuple[Levels, list[Hashable]]:
    """Standardised, a gene that does not vary would have a profile of pure noise."""
    matrix = levels.matrix
    kept = np.ix_(places_of(matrix.rows, reads.rows), places_of(matrix.columns, reads.columns))
    varies = exceed_counting_noise(reads.values[kept])
    if not varies.any():
        raise InputError(
            "No gene varies among the samples by more than counting noise, so there are no "
            f"profiles to cluster. To cluster them regardless, give {option('scale', 'rows')}."
        )
    flat = [matrix.rows[i] for i in np.flatnonzero(~varies).tolist()]
    note = Change(
        f"Clustered the genes by profile, not by abundance, and left unassigned {len(flat):,} that "
        f"vary no more than counting noise. {option('scale', 'rows')} assigns them all, and "
        f"{option('scale', 'none')} clusters by abundance too."
    )
    matrix = _part(matrix, varies, np.ones(len(matrix.columns), bool))
    return levels._replace(matrix=replace(matrix, notes=(*matrix.notes, note))), flat


def _part(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> Matrix:
    return replace(
        matrix,
        values=matrix.values[np.ix_(rows, columns)],
        rows=matrix.rows if rows.all() else [matrix.rows[i] for i in np.flatnonzero(rows).tolist()],
        columns=[matrix.columns[j] for j in np.flatnonzero(columns).tolist()],
    )
