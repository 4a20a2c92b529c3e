"""Biclusters by bat swarm."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import get_args

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.biclusters import published, residue, significant
from swarm_nx.methods.biclusters.blocks import Block, Mode, automatic_delta
from swarm_nx.methods.biclusters.settings import BiclusterSettings
from swarm_nx.metrics.biclusters import BlockFigures, block_figures, observed_mean, summarise
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.inputs import biclusters as inputs
from swarm_nx_adapters.inputs.matrices import AnyMatrix, Matrix
from swarm_nx_adapters.inputs.options import (
    Seed,
    check_choice,
    check_count,
    check_number,
    check_variant,
    start_run,
)
from swarm_nx_adapters.results.biclusters import Bicluster, Biclusters

DEFAULT_COUNT, DEFAULT_OVERLAP = 100, 0.25


def bat_biclusters(
    data: AnyMatrix,
    n_biclusters: int | None = None,
    *,
    delta: float | None = None,
    mode: Mode = "residue",
    max_overlap: float = DEFAULT_OVERLAP,
    flat_rows: bool = False,
    weight: Hashable = "weight",
    variant: Variant = "refined",
    settings: BiclusterSettings | None = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Biclusters:
    """Find groups of rows that move together over some of the columns.

    Parameters
    ----------
    data : DataFrame, array, or weighted bipartite networkx or igraph graph
        NaN and absent edges are missing cells, which are masked.
    n_biclusters : int or None
        The most to find; None is 100. If you give it and fewer are found, a warning says why.
    delta : float or None
        The limit on each bicluster's mean squared residue. None takes a third of the median
        row's, so that rescaling the matrix changes nothing.
    mode : {"residue", "significant"}
        ``"residue"`` covers the matrix with large biclusters under `delta`; it finds some in
        noise too. ``"significant"`` finds only shifted and scaled blocks that chance does not
        explain, and so their number. It takes no `delta`, `max_overlap` or `flat_rows`.
    max_overlap : float
        The largest Jaccard index between the cells of two biclusters.
    flat_rows : bool
        Admit rows whose variance in the bicluster is under `delta`. They pass with no pattern.
    weight : str
        For a graph, the edge attribute that holds the values.
    variant : {"refined", "published"}
        ``"published"`` runs BIBA, which enforces neither `delta` nor `max_overlap`.
    settings : BiclusterSettings or None
        The published variant's parameters, which also set its budget.
    seed, effort, time_limit, n_jobs, progress
        As for `bat_communities`.

    Returns
    -------
    Biclusters
        A list of items with ``.rows``, ``.columns`` and ``.msr``. It has ``.figures``,
        ``.delta``, ``.notes`` and ``.run``.

    Raises
    ------
    InputError
        A `ValueError` that names the bad cell or option.

    Notes
    -----
    After Cui Yan and Xue Yuan's BIBA. By default bats search only columns, and rows are solved
    for. ``docs/biclusters.md`` describes both.

    Examples
    --------
    >>> import swarm_nx
    >>> table = swarm_nx.read_matrix("example:blocks")
    >>> found = swarm_nx.bat_biclusters(table, mode="significant", seed=0)
    >>> [(len(block.rows), len(block.columns)) for block in found]
    [(30, 10), (30, 10), (30, 10)]
    """
    paper = check_variant(variant, settings, BiclusterSettings)
    goal = _checked_goal(n_biclusters, delta, mode, max_overlap, flat_rows, paper)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        matrix = inputs.as_gappy_matrix(data, weight)
        rows, columns = inputs.observed_part(matrix, (6, 4) if mode == "significant" else (2, 2))
        blocks, delta, bar = _search(matrix.values[np.ix_(rows, columns)], goal, run)
        blocks = [b._replace(rows=rows[b.rows], columns=columns[b.columns]) for b in blocks]
        items = run.map(partial(_labelled, matrix), blocks)
        each = [BlockFigures(item.msr, item.volume, item.row_variance) for item in items]
        shortfall = _shortfall(len(blocks), goal, delta, run)
        found = Biclusters(
            items,
            run.record(),
            shape=matrix.values.shape,
            mode=mode,
            variant=variant,
            delta=delta,
            bar=bar,
            asked=None if n_biclusters is None else goal.count,
            figures=summarise(matrix.values, [(b.rows, b.columns) for b in blocks], each),
            notes=[*shortfall, *matrix.notes, *_gap_notes(matrix, len(rows), len(columns), goal)],
        )
    if shortfall and n_biclusters is not None:
        warnings.warn(shortfall[0], stacklevel=2)
    return found


@dataclass(frozen=True)
class _Goal:
    count: int
    asked: bool
    delta: float | None
    mode: Mode
    max_overlap: float
    flat_rows: bool
    paper: BiclusterSettings | None


def _checked_goal(
    count: int | None,
    delta: float | None,
    mode: Mode,
    max_overlap: float,
    flat_rows: bool,
    paper: BiclusterSettings | None,
) -> _Goal:
    check_choice("mode", mode, get_args(Mode))
    most = check_count("n_biclusters", DEFAULT_COUNT if count is None else count)
    check_number("n_biclusters", most, at_most=inputs.MAX_BICLUSTERS)
    delta = None if delta is None else check_number("delta", delta, above=0)
    max_overlap = check_number("max_overlap", max_overlap, at_least=0, at_most=0.99)
    inputs.check_switch("flat_rows", flat_rows)
    if mode == "significant" and (paper or delta is not None):
        unused = "published variant" if paper else "delta"
        raise InputError(f"The significant mode has no {unused}. Leave out one of the two.")
    if (paper or mode == "significant") and (flat_rows or max_overlap != DEFAULT_OVERLAP):
        raise InputError(
            "max_overlap and flat_rows belong to the refined residue mode only. Leave them out."
        )
    return _Goal(most, count is not None, delta, mode, max_overlap, flat_rows, paper)


def _search(
    values: Floats, goal: _Goal, run: Run
) -> tuple[list[Block], float | None, float | None]:
    """The blocks, delta, and the bar of the significant mode."""
    if goal.mode == "significant":
        blocks, bar = significant.search(values, goal.count, run)
        return blocks, None, bar
    delta = goal.delta or automatic_delta(values)
    if not delta > 0:
        raise InputError(
            "Every row is constant, so there is no pattern to find and no delta to choose. Check "
            "the matrix, or transpose it."
        )
    if goal.paper is None:
        blocks = residue.search(values, goal.count, delta, goal.max_overlap, goal.flat_rows, run)
        return blocks, delta, None
    inputs.check_settings(goal.paper, sum(values.shape))
    check_number("delta", delta, above=1e-100 * float(np.nanvar(values)))
    return published.search(values, goal.count, delta, goal.paper, run), delta, None


def _labelled(matrix: Matrix, block: Block) -> Bicluster:
    rows, columns = block.rows.tolist(), block.columns.tolist()
    cells = matrix.values[np.ix_(rows, columns)]
    means = observed_mean(cells, axis=0).ravel().tolist()
    unseen = np.isnan(cells).all(axis=0)
    return Bicluster(
        [matrix.rows[i] for i in rows],
        [matrix.columns[j] for j in columns],
        rows,
        columns,
        *block_figures(cells),
        block.pattern,
        block.score,
        [None if empty else mean for mean, empty in zip(means, unseen, strict=True)],
    )


def _shortfall(count: int, goal: _Goal, delta: float | None, run: Run) -> list[str]:
    """One sentence on why there are fewer than were wanted, or none."""
    if count == goal.count:
        return []
    found = f"Found {count} of the {goal.count} asked for" if goal.asked else f"Found {count}"
    more = "no more" if count else "none"
    if run.stop_reason == "time_limit":
        return [f"{found} before the time limit; there may be more."]
    if goal.mode == "significant":
        return [f"{found}: {more} stood out from chance."] * (goal.asked or not count)
    remedies = "another delta" + ", a higher max_overlap" * bool(count)
    remedies += " or flat_rows" * (not goal.flat_rows)
    return [f"{found}: the search met {more} under delta {delta:.6g}. Try {remedies}."]


def _gap_notes(matrix: Matrix, n_rows: int, n_columns: int, goal: _Goal) -> list[str]:
    notes = []
    empty = len(matrix.rows) - n_rows, len(matrix.columns) - n_columns
    if any(empty):
        notes.append(f"Left out {empty[0]:,} rows and {empty[1]:,} columns without any value.")
    if goal.paper and (~np.isnan(matrix.values)).sum() < n_rows * n_columns:
        notes.append("The paper's search draws random values for gaps; the figures mask them.")
    return notes
