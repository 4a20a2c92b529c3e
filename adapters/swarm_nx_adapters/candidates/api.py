"""Candidate genes of a disease, from an expression matrix."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Caveat, Change, InputError, announce, option
from swarm_nx.methods import candidates
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.options import published_settings, validate_options
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress
from swarm_nx_adapters.candidates.options import CandidateOptions
from swarm_nx_adapters.inputs import matrices
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.inputs.scaling import Levels, as_levels, looks_unlogged
from swarm_nx_adapters.results.candidates import Candidates, gene_table
from swarm_nx_adapters.results.origin import cut_short, with_origin
from swarm_nx_adapters.results.summary import first_names

PAPERS_CLUSTERS = 75
GENES_A_CLUSTER = 100  # with fewer, chance would isolate many
FEWEST_GENES, MAX_GENES = 20, 200_000


@with_origin
@validate_options(CandidateOptions)
def candidate_genes(
    expression: matrices.AnyMatrix,
    groups: Mapping[Any, Hashable],
    *,
    control: Hashable,
    counts: bool | None = None,
    log2: bool | None = None,
    symbols: Mapping[Any, str] | None = None,
    n_clusters: int | None = None,
    permutations: int | None = None,
    drop_missing: bool = False,
    variant: Variant = "refined",
    settings: ParticleSettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Candidates:
    """Rank genes that have close neighbours among controls, and none in any disease stage.

    Parameters
    ----------
    expression : DataFrame or array
        Genes by samples.
    groups : dict or Series
        From sample name (for an array, column number) to group.
    control
        The group of the controls. Every other group is a stage.
    symbols : dict or None
        From row name to gene symbol, for a `symbol` column.
    settings : ParticleSettings or None
        For the published variant, the paper's rule, under which a candidate scores 1.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    Candidates
        With ``.table`` (`score`, `stability` and `fdr`, best first, beside fold changes and an
        ordinary test's `anova_fdr`), ``.significant`` and ``.differential``.

    See Also
    --------
    particle_clusters : The clustering beneath it.
    enrich : Test the significant genes against annotations.

    Notes
    -----
    A gene's isolation is a robust z-score of the log distance to its nearest neighbour in its
    cluster. It scores ``min(isolation in each stage) - max(isolation in controls, 0)``, which is no
    test of differential expression. Values that one sample alone holds are first drawn in.

    References
    ----------
    Ding and Hu (2013). A vertex-colouring clustering algorithm based on particle swarm
    optimisation, and its application (in Chinese).

    Examples
    --------
    >>> import swarm_nx
    >>> levels = swarm_nx.read_matrix("example:expression")
    >>> groups = levels.attrs["samples"]["group"]
    >>> found = swarm_nx.candidate_genes(levels, groups, control="control", effort="fast", seed=0)
    >>> found.significant[0].startswith("planted")
    True
    """
    settings = published_settings(variant, settings, ParticleSettings)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        matrix, sizes, notes = _grouped(expression, groups, control, drop_missing)
        levels = as_levels(matrix, counts, log2, genes="rows")
        matrix, values, logged = levels.matrix, levels.matrix.values, levels.log2
        if not logged:
            notes.insert(0, f"Did not apply log2; {option('log2', True)} does.")
        k = n_clusters or min(PAPERS_CLUSTERS, max(1, len(values) // GENES_A_CLUSTER))
        repeats, shuffles = candidates.REPEATS[effort], candidates.PERMUTATIONS[effort]
        if settings is not None:
            shuffles = candidates.PUBLISHED_PERMUTATIONS
        study = candidates.Study(values, list(sizes.values()), k, settings, repeats)
        ranking = candidates.rank(study, permutations or shuffles, run)
        columns: dict[str, Any] = {name: getattr(ranking, name) for name in _FIGURES}
        columns |= zip((f"isolation {group}" for group in sizes), ranking.isolation, strict=True)
        columns |= _ordinary_figures(study, list(sizes), levels)
        if symbols is not None:
            columns = {"symbol": [symbols.get(gene, "") for gene in matrix.rows]} | columns
        table = gene_table(list(matrix.rows), columns)
        table = table.iloc[np.argsort(-ranking.score, kind="stable")]
        asked = permutations or shuffles
        if ranking.permutations < asked and run.stop_reason == "time_limit":
            notes.append(cut_short(f"the permutations, after {ranking.permutations} of {asked}"))
        if len(outlying := np.flatnonzero(candidates.outlying_samples(values))):
            notes.append(_about_outlying([matrix.columns[j] for j in outlying.tolist()], variant))
        notes = announce([*matrix.notes[:1], *notes, *matrix.notes[1:]])
        return Candidates(
            table=table,
            groups=sizes,
            variant=variant,
            log2=logged,
            permutations=ranking.permutations,
            notes=notes,
            run=run.record(),
        )


_FIGURES = "score", "stability", "fdr"


def _about_outlying(samples: list[Hashable], variant: Variant) -> Caveat:
    effect = "The score ignores their extreme values, but the ordinary test does not."
    if variant == "published":
        effect = "Their extreme values may be all that isolates a gene."
    return Caveat(
        f"Outlying samples, far from every other one: {first_names(samples, 10)}. {effect} Check "
        "their quality; a sample with an empty group is left out."
    )


def _ordinary_figures(study: candidates.Study, groups: list[str], levels: Levels) -> dict[str, Any]:
    values = study.values
    logged = levels.log2 or not (levels.counts or looks_unlogged(values))
    if levels.counts and logged:  # The offset would shrink the changes of rare genes.
        values = np.log2(np.exp2(values) - levels.offset + 1)
    changes = candidates.fold_changes(replace(study, values=values), logged)
    named = {f"log2fc {stage}": change for stage, change in zip(groups[1:], changes, strict=True)}
    return named | {"anova_fdr": candidates.anova_rates(study)}


def _grouped(
    expression: matrices.AnyMatrix, groups: Any, control: Hashable, drop_missing: bool
) -> tuple[matrices.Matrix, dict[str, int], list[str]]:
    """The samples that have a group, group by group; the groups' sizes; and notes."""
    labelled = hasattr(expression, "columns")
    samples = list(
        expression.columns if labelled else matrices.as_matrix(expression, gaps="allow").columns
    )
    columns, notes = _match_groups(samples, groups, control)
    used = [samples[column] for group in columns.values() for column in group]
    matrix = matrices.as_matrix(expression, used, gaps="drop" if drop_missing else "refuse")
    if not FEWEST_GENES <= len(matrix.rows) <= MAX_GENES:
        raise InputError(
            f"The matrix has {len(matrix.rows):,} genes; give it {FEWEST_GENES} to {MAX_GENES:,}, "
            "one a row."
        )
    return matrix, {str(group): len(members) for group, members in columns.items()}, notes


def _match_groups(
    samples: Sequence[Hashable], groups: Any, control: Hashable
) -> tuple[dict[Hashable, list[int]], list[str]]:
    """Each group's columns, controls first, in an order that only names decide; and notes."""
    group_of = _as_mapping(groups)
    if len(set(samples)) < len(samples):
        repeated = next(name for name in samples if samples.count(name) > 1)
        raise InputError(f"Two samples are called {repeated!r}. Give each its own name.")
    ungrouped = [name for name in samples if name not in group_of]
    absent = [name for name in group_of if name not in samples]
    if ungrouped and absent:
        raise InputError(
            f"Sample {ungrouped[0]!r:.80} has no group, and {absent[0]!r:.80} has a group but is "
            "not a column of the matrix. Samples are matched by name: fix the spelling, or give "
            "a sample that is to be left out an empty group."
        )
    columns: dict[Hashable, list[int]] = {}
    for column, name in sorted(enumerate(samples), key=lambda pair: str(pair[1])):
        group = group_of.get(name)
        if group is not None and group != "":
            columns.setdefault(group, []).append(column)
    names = sorted(columns, key=lambda group: (group != control, str(group)))
    if control not in names or len(names) < 2:
        raise InputError(
            f"The control is {control!r}, and the groups are {names[:20]}. Name one of them as "
            "the control; there must be at least one other."
        )
    for group in names:
        if len(columns[group]) < 2:
            raise InputError(f"Group {group!r:.80} has one sample. Add more, or leave it out.")
    notes: list[str] = []
    if left_out := len(samples) - sum(map(len, columns.values())):
        notes.append(Change(f"Left out {left_out:,} samples that have no group."))
    if absent:
        notes.append(f"{len(absent):,} samples of the groups are not in the matrix.")
    return {group: columns[group] for group in names}, notes


def _as_mapping(groups: Any) -> dict[Hashable, Any]:
    if not isinstance(groups, Mapping | pd.Series):
        raise InputError(
            f"groups is a {type(groups).__name__}; pass a dict or Series from sample name to "
            "group. Samples are never matched by position."
        )
    if isinstance(groups, pd.Series) and not groups.index.is_unique:
        raise InputError("groups lists a sample twice. Keep one entry for each.")
    return {name: None if pd.isna(group) is True else group for name, group in groups.items()}
