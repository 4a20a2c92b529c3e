"""Sequencing counts: how they are told from other tables, filtered and normalised."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from swarm_nx.errors import InputError, Question, option
from swarm_nx.kernels.jit import Floats
from swarm_nx.metrics.discovery import benjamini_hochberg
from swarm_nx_adapters.inputs.matrices import Matrix

Axis = Literal["rows", "columns"]

# From the first number of genes on we ask, and from the second we do not need to.
FEWEST_GENES, MANY_GENES = 200, 2000
FEWEST_SAMPLES, FEWEST_CELLS, JUDGED_SAMPLES = 3, 50, 300
# The least ratio of the genes' means, at the 99th percentile to the median.
LEAST_SKEW = 5
# The least correlation of a usual sample's logarithms with the others': in bulk, and for cells.
BULK_AGREEMENT, CELL_AGREEMENT = 0.65, 0.25
# Libraries differ in size by less than this. Columns of unlike quantities differ by more.
MOST_DEPTH_RATIO = 50
# The least share of cells that hold a read or two. Intensities have a background instead.
LEAST_SINGLE_READS = 0.005
# Pixels and ratings often reach their upper end; counts have none.
MOST_AT_CEILING = 1e-3
# A column whose agreement is under this share of the usual one is no sample.
ODD_AGREEMENT = 0.7
# Below this count, a logarithm is mostly sampling noise.
ENOUGH_READS = 10
# Near this count, sampling noise falls below the usual variation between replicates.
LARGEST_OFFSET = 32
# Fewer genes that every sample has would give a noisy median ratio.
FEWEST_COMMON_GENES = 100
# Among the genes that are taken to vary.
FALSE_DISCOVERY = 0.05
# HTSeq and STAR list the reads that they could not assign among the genes.
_UNASSIGNED = re.compile(r"__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)")
_ENSEMBL_ID = re.compile(r"ENS[A-Z]*[GT]\d{11}")


def gene_axis(values: Floats) -> Axis:
    """Genes differ in abundance far more than samples do in depth."""
    values = np.nan_to_num(values)
    return "rows" if _skew(values.mean(axis=1)) >= _skew(values.mean(axis=0)) else "columns"


def are_counts(matrix: Matrix, genes: Axis, known_for_genes: bool) -> bool:
    """Whether the values are reads, whole or estimated. Where they may be, it asks."""
    values, names = matrix.values if genes == "rows" else matrix.values.T, _names(matrix, genes)
    if len(names) < FEWEST_GENES or values.shape[1] < FEWEST_SAMPLES:
        return False
    values = np.nan_to_num(values[:, :: max(1, values.shape[1] // JUDGED_SAMPLES)])
    if _skew(values.mean(axis=1)) < LEAST_SKEW:
        return False
    judged = names[:: max(1, len(names) // 50)]
    if 2 * sum(bool(_ENSEMBL_ID.match(str(name))) for name in judged) > len(judged):
        return True
    if not _share_a_profile(values):
        return False
    if known_for_genes or len(names) >= MANY_GENES:
        return True
    raise Question(
        f"The {len(names):,} {genes}, such as {names[0]!r:.40}, are skewed as sequencing counts "
        f"are. If they are genes, give {option('counts', True)} to correct for library size; if "
        f"not, give {option('counts', False)}.",
        "counts",
        [True, False],
    )


def _share_a_profile(values: Floats) -> bool:
    """As samples do: from single reads up to no ceiling, and at comparable depths."""
    if np.mean((values > 0) & (values <= 2)) < LEAST_SINGLE_READS:
        return False
    if np.count_nonzero(values == values.max()) > 1 + MOST_AT_CEILING * values.size:
        return False
    shallow, deep = np.quantile(_size_factors(values), [0.1, 0.9])
    least = CELL_AGREEMENT if values.shape[1] >= FEWEST_CELLS else BULK_AGREEMENT
    return bool(deep < MOST_DEPTH_RATIO * shallow and np.median(_agreement(values)) >= least)


def samples_only(matrix: Matrix, genes: Axis) -> tuple[Matrix, list[Hashable]]:
    """Without what does not follow the samples' common profile, such as the genes' length."""
    values = matrix.values if genes == "rows" else matrix.values.T
    samples = _names(matrix, "columns" if genes == "rows" else "rows")
    if not FEWEST_SAMPLES < len(samples) < FEWEST_CELLS:  # Single cells may be of a rare kind.
        return matrix, []
    agreement = _agreement(np.nan_to_num(values).clip(0))
    odd = (agreement < ODD_AGREEMENT * np.median(agreement)) & (
        np.median(agreement) > BULK_AGREEMENT
    )
    if not odd.any():
        return matrix, []
    kept = [name for name, is_odd in zip(samples, odd, strict=True) if not is_odd]
    lost = [name for name, is_odd in zip(samples, odd, strict=True) if is_odd]
    if genes == "rows":
        return replace(matrix, values=matrix.values[:, ~odd], columns=kept), lost
    return replace(matrix, values=matrix.values[~odd], rows=kept), lost


def expressed_part(matrix: Matrix, genes: Axis) -> tuple[Matrix, str]:
    """Without the genes that too few reads were seen of, and the words for that."""
    values = np.nan_to_num(matrix.values if genes == "rows" else matrix.values.T)
    if (values < 0).any() or not values.any():
        raise InputError(
            f"Counts cannot be negative, or all zero. Leave out {option('counts', True)}."
        )
    # In shallow libraries, such as single cells', a usual gene has a read or two.
    reads = min(ENOUGH_READS, float(np.median(values[values > 0])))
    samples = min(3, max(1, values.shape[1] // 3))
    names = _names(matrix, genes)
    enough = np.flatnonzero((values >= reads).sum(axis=1) >= samples).tolist()
    kept = [gene for gene in enough if not _UNASSIGNED.fullmatch(str(names[gene]))]
    if not kept:
        raise InputError(f"No gene has reads in {samples} samples. Give {option('counts', False)}.")
    words = f"kept the {len(kept):,} of {len(names):,} genes with {reads:g} or more in "
    words += "a sample" if samples == 1 else f"{samples} samples"
    names = [names[gene] for gene in kept]
    if genes == "rows":
        return replace(matrix, values=matrix.values[kept], rows=names), words
    return replace(matrix, values=matrix.values.take(kept, axis=1), columns=names), words


def normalised(values: Floats, genes: Axis, log2: bool) -> tuple[Floats, float]:
    """Each sample divided by its library's relative size, and perhaps logged; and the offset."""
    factors = _size_factors(values) if genes == "rows" else _size_factors(values.T)[:, None]
    offset = _log_offset(values)
    return np.log2(values / factors + offset) if log2 else values / factors, offset


def exceed_counting_noise(reads: Floats) -> np.ndarray:
    """For each gene, a row, whether Pearson's test finds it more varied than Poisson counts."""
    from scipy.special import chdtrc

    known = ~np.isnan(reads)
    depths = known * _size_factors(reads)
    expected = depths * (np.nansum(reads, axis=1) / depths.sum(axis=1))[:, None]
    misfit = np.nansum(np.square(reads - expected) / np.where(known, expected, 1), axis=1)
    chances = chdtrc((known.sum(axis=1) - 1).clip(1), misfit)
    return benjamini_hochberg(chances, len(chances)) < FALSE_DISCOVERY


def _log_offset(values: Floats) -> float:
    """What to add before the logarithm, so that the noise of low counts does not rule distances."""
    return min(LARGEST_OFFSET, float(np.median(values[values > 0])))


def _size_factors(values: Floats) -> Floats:
    """DESeq's median of ratios, which a few abundant genes cannot sway; or else the totals."""
    common = np.log(values[(values > 0).all(axis=1)])
    if len(common) >= FEWEST_COMMON_GENES:
        return np.exp(np.median(common - common.mean(axis=1, keepdims=True), axis=0))
    totals = np.nansum(values, axis=0)
    return np.where(totals > 0, totals / np.median(totals[totals > 0]), 1.0)


def _names(matrix: Matrix, axis: Axis) -> Sequence[Hashable]:
    return matrix.rows if axis == "rows" else matrix.columns


def _skew(means: Floats) -> float:
    if not (means > 0).any():
        return 0.0
    middle, high = np.quantile(means[means > 0], [0.5, 0.99])
    return float(high / middle)


def _agreement(values: Floats) -> Floats:
    """Each sample's correlation with the others, in logarithms."""
    logs = np.log1p(values)
    logs -= logs.mean(axis=0)
    others = logs.sum(axis=1, keepdims=True) - logs
    lengths = np.linalg.norm(logs, axis=0) * np.linalg.norm(others, axis=0)
    return (logs * others).sum(axis=0) / np.where(lengths > 0, lengths, 1)
