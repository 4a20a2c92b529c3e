"""The values that a method works on: counts normalised, logarithms taken, units evened out."""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from swarm_nx.errors import Caveat, Change, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs import counts as reads
from swarm_nx_adapters.inputs.matrices import Matrix
from swarm_nx_adapters.inputs.table_options import Scale

Scaled = Literal["columns", "rows", "none"]

UNLOGGED = Caveat(
    "The values look like unlogged intensities, so the largest will dominate. "
    f"Try {option('log2', True)}."
)
ZEROS_AS_GAPS = Change(
    "Took the zeros as gaps: they lie far below all other values, as intensities that were not "
    "measured do."
)
ZEROS_AS_VALUES = Caveat(
    "The zeros lie far below all other values, and will dominate their logarithms. If they are "
    f"missing values, read the file with {option('missing', 0)}."
)
# An instrument that reports nothing between 0 and this has not measured 0 either.
DETECTION_FLOOR = 100
# The widest column's deviation over the median one's, and over the lower quartile's. Tables in
# one unit stay under these, since their columns differ only by what they measure.
UNIT_RATIO, NARROW_UNIT_RATIO = 5, 20
# Pixels, spectra and genes: many columns, whose variance no few of them hold.
MANY_COLUMNS, SHARED_AMONG = 50, 10
# A column falls into groups only if these have this many rows each.
GROUP_ROWS = 15
JUDGED_ROWS = 2000
_COMPONENT = re.compile(r"(?i)(x_)?(pca?|(principal)?[ _]?comp(onent)?)[ _.]?\d+")


class Levels(NamedTuple):
    matrix: Matrix
    counts: reads.Axis | None
    """Where the genes lie, if counts were normalised."""
    log2: bool
    offset: float = 0.0
    """What was added to counts before their logarithm."""
    zeros_are_gaps: bool = False


def as_levels(
    matrix: Matrix,
    counts: bool | None,
    log2: bool | None,
    *,
    genes: reads.Axis | None = None,
    takes_gaps: bool = False,
) -> Levels:
    """Apply the options `counts` and `log2`, with notes.

    A caller that knows the matrix for expression says where the `genes` lie. Then a plain array
    is examined too, and unlogged intensities are logged rather than remarked on. One that
    `takes_gaps` gets NaN for the zeros that stand for intensities which were not measured.
    """
    examined = log2 is not False and (genes is not None or not matrix.bare)
    if counts or (counts is None and examined and not (matrix.values < 0).any()):
        axis = genes or reads.gene_axis(matrix.values)
        if counts or reads.are_counts(matrix, axis, known_for_genes=genes is not None):
            if genes is None:  # Otherwise the caller has said which columns are samples.
                matrix = _samples_only(matrix, axis)
            return _normalised(matrix, axis, log2 is not False, recognised=counts is None)
    unlogged = examined and log2 is None and counts is None and looks_unlogged(matrix.values)
    if log2 or (unlogged and genes):
        unmeasured = _zeros_lie_far_below(matrix.values)
        if unmeasured and takes_gaps:
            matrix = _noted(matrix, without_zeros(matrix.values), ZEROS_AS_GAPS)
        elif unmeasured:
            matrix = _noted(matrix, matrix.values, ZEROS_AS_VALUES)
        values, note = _take_log2(matrix.values)
        if not log2:
            note = Change(
                f"{note} The values looked unlogged; {option('log2', False)} overrides that."
            )
        return Levels(_noted(matrix, values, note), None, True, 0.0, unmeasured and takes_gaps)
    return Levels(_noted(matrix, matrix.values, UNLOGGED) if unlogged else matrix, None, False)


def levels_again(values: Floats, counts: reads.Axis | None, log2: bool) -> Floats:
    """What `as_levels` made of the rows and columns that it kept."""
    if counts:
        return reads.normalised(values, counts, log2)[0]
    return _take_log2(values)[0] if log2 else values


def _samples_only(matrix: Matrix, genes: reads.Axis) -> Matrix:
    matrix, lost = reads.samples_only(matrix, genes)
    names = ", ".join(f"{name!r:.40}" for name in lost)
    note = Change(f"Left out {names}, which does not follow the samples' common profile.")
    return _noted(matrix, matrix.values, note) if lost else matrix


def _normalised(matrix: Matrix, genes: reads.Axis, log2: bool, recognised: bool) -> Levels:
    matrix, kept = reads.expressed_part(matrix, genes)
    values, offset = reads.normalised(matrix.values, genes, log2)
    note = f"Took the values for sequencing counts, with genes in the {genes}: {kept}, and divided "
    note += f"by library size. Applied log2(x + {offset:g})." if log2 else "by library size."
    if recognised:
        note += f" {option('counts', False)} leaves them as they are."
    return Levels(_noted(matrix, values, Change(note) if recognised else note), genes, log2, offset)


def looks_unlogged(values: Floats) -> bool:
    """Whether nearly every sample is positive with a long upper tail, as raw intensities are."""
    tall = values if len(values) >= values.shape[1] else values.T
    sample = np.nan_to_num(tall[:: max(1, len(tall) // JUDGED_ROWS)], posinf=0)
    if sample.max() <= 100:
        return False
    low, middle, high = np.quantile(sample, [0.4, 0.5, 0.99], axis=0)
    return bool(np.mean((low >= 0) & (high > 100) & (high > 5 * middle)) > 0.8)


def _zeros_lie_far_below(values: Floats) -> bool:
    below = values < DETECTION_FLOOR
    return bool(below.any() and not values[below].any() and (values >= DETECTION_FLOOR).any())


def without_zeros(values: Floats) -> Floats:
    return np.where(values == 0, np.nan, values)


def _take_log2(values: Floats) -> tuple[Floats, str]:
    """The logarithms, and a sentence that says which were taken."""
    if (values < 0).any():
        return np.log2(np.maximum(values, 1)), "Applied log2, with values below 1 raised to 1."
    if (values == 0).any():
        return np.log2(values + 1), "Applied log2(x + 1), since there are zeros."
    return np.log2(values), "Applied log2."


def as_scaled(levels: Levels, scale: Scale) -> tuple[Matrix, Scaled]:
    """Apply the option `scale`, with a note, and say what it came to."""
    matrix = levels.matrix
    if scale == "none":
        return matrix, scale
    if scale != "auto":
        return _noted(
            matrix, standardised(matrix.values, scale), f"Standardised the {scale}."
        ), scale
    if matrix.bare or levels.counts or (ruling := _ruling_column(matrix)) is None:
        return matrix, "none"
    note = Change(
        f"Standardised the columns, since the unit of {matrix.columns[ruling]!r:.60} would decide "
        f"the result; {option('scale', 'none')} leaves them as they are."
    )
    matrix = replace(matrix, notes=tuple(each for each in matrix.notes if each is not UNLOGGED))
    return _noted(matrix, standardised(matrix.values, "columns"), note), "columns"


def standardised(values: Floats, scale: Scaled) -> Floats:
    """Each column or row with mean 0 and deviation 1; a constant one is all 0. Gaps stay."""
    if scale == "none":
        return values
    axis = 0 if scale == "columns" else 1
    mean, least = (np.nanmean, np.nanmin) if np.isnan(values).any() else (np.mean, np.min)
    # Offsets from a value are exactly 0 where nothing varies, as those from a mean are not.
    offsets = values - least(values, axis, keepdims=True)
    offsets -= mean(offsets, axis, keepdims=True)
    deviation = np.sqrt(mean(np.square(offsets), axis, keepdims=True))
    return offsets / np.where(deviation > 0, deviation, 1)


def _ruling_column(matrix: Matrix) -> int | None:
    """The widest column, if it is so by its unit."""
    matrix = replace(matrix, values=_with_own_values_in_gaps(matrix.values))
    deviations = (matrix.values - matrix.values[0]).std(axis=0)
    ranked = np.sort(deviations[deviations > 0])
    if len(ranked) < 2:
        return None
    middle, narrow = ranked[(len(ranked) - 1) // 2], ranked[(len(ranked) - 1) // 4]
    wide = np.flatnonzero(deviations > min(UNIT_RATIO * middle, NARROW_UNIT_RATIO * narrow))
    shares = np.square(ranked / ranked[-1])
    shared = len(deviations) >= MANY_COLUMNS and shares.sum() ** 2 >= SHARED_AMONG * shares @ shares
    if not len(wide) or shared or _are_components(matrix, deviations):
        return None
    if all(_is_wide_by_groups(matrix.values[:, column], middle) for column in wide):
        return None
    return int(deviations.argmax())


def _with_own_values_in_gaps(values: Floats) -> Floats:
    """Which keeps each column's spread and groups."""
    missing = np.isnan(values)
    filled = values.copy() if missing.any() else values
    for column in np.flatnonzero(missing.any(axis=0)):
        gaps = missing[:, column]
        filled[gaps, column] = np.resize(values[~gaps, column], gaps.sum())
    return filled


def _are_components(matrix: Matrix, deviations: Floats) -> bool:
    """By their names, or as centred and uncorrelated columns of falling variance."""
    if all(_COMPONENT.fullmatch(str(name)) for name in matrix.columns):
        return True
    leading, spread = matrix.values[:, :10], deviations[:10]
    if not (spread.all() and (np.diff(spread) <= 0.1 * spread[1:]).all()):
        return False
    # Exactly so, unless they were rounded, or some of their rows were taken.
    slack = 0.02 if len(spread) < 3 else 0.2
    correlations = np.corrcoef(leading / spread, rowvar=False) - np.eye(len(spread))
    centred = (np.abs(leading.mean(axis=0)) < slack * spread).all()
    return bool(centred and np.abs(correlations).max() < slack)


def _is_wide_by_groups(column: Floats, usual: float) -> bool:
    """Whether it falls into distant groups, each about as wide as the other columns are."""
    ranked = np.sort(column)
    cuts = np.flatnonzero(np.diff(ranked) > usual) + 1
    if not 0 < len(cuts) < len(ranked) / GROUP_ROWS:
        return False
    within = np.sqrt(sum(len(part) * part.var() for part in np.split(ranked, cuts)) / len(ranked))
    return bool(usual / UNIT_RATIO < within < min(usual * UNIT_RATIO, ranked.std() / UNIT_RATIO))


def _noted(matrix: Matrix, values: Floats, note: str) -> Matrix:
    return replace(matrix, values=np.ascontiguousarray(values), notes=(*matrix.notes, note))
