"""Biclusters by bat swarm."""

from collections.abc import Hashable, Iterator, Sized
from dataclasses import dataclass
from functools import partial

import numpy as np

from swarm_nx.blas import one_blas_thread
from swarm_nx.errors import Change, InputError, announce, option
from swarm_nx.kernels.biclusters.sums import MIN_COLUMNS, MIN_ROWS
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.biclusters import coexpression, published, residue, significant
from swarm_nx.methods.biclusters.blocks import Block, Mode, automatic_delta
from swarm_nx.methods.biclusters.settings import BiclusterSettings
from swarm_nx.metrics.biclusters import (
    BlockFigures,
    Positions,
    Rectangle,
    block_figures,
    median_correlation,
    observed_mean,
    summarise,
)
from swarm_nx.options import check, published_settings, validate_options
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress, Run
from swarm_nx_adapters.biclusters.options import DEFAULT_COUNTS, DEFAULT_OVERLAP, BiclusterOptions
from swarm_nx_adapters.inputs import biclusters as inputs
from swarm_nx_adapters.inputs.matrices import AnyMatrix, Matrix
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.inputs.scaling import as_levels
from swarm_nx_adapters.results.biclusters import Bicluster, Biclusters
from swarm_nx_adapters.results.origin import with_origin

# The published variant keeps a bit and a velocity for every row and column of every bat.
MAX_BITS = 200_000_000


@with_origin
@validate_options(BiclusterOptions)
def bat_biclusters(
    data: AnyMatrix,
    n_biclusters: int | None = None,
    *,
    delta: float | None = None,
    mode: Mode | None = None,
    max_overlap: float = DEFAULT_OVERLAP,
    flat_rows: bool = False,
    counts: bool | None = None,
    log2: bool | None = None,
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
    weight : str
        For a graph, the edge attribute that holds the values.
    settings : BiclusterSettings or None
        For the published BIBA, which enforces neither `delta` nor `max_overlap`.
    seed, progress
        As for `bat_communities`.

    Returns
    -------
    Biclusters
        A list of items with ``.rows``, ``.columns``, ``.correlation`` and ``.msr``. It has
        ``.figures``, ``.notes`` and ``.run``.

    Raises
    ------
    InputError
        A `ValueError` that names the bad cell or option.

    See Also
    --------
    evaluate_biclusters : Score them, also against known ones.
    enrich : Test their rows against annotations.
    BatBiclustering : The scikit-learn estimator.

    Notes
    -----
    A block's residue is the mean of ``(x - row mean - column mean + block mean)**2``. In the
    default mode, n rows that follow a pattern where chance gives a share s of them score about ``n
    * (s - 1 - log(s))`` nats. Bats search only columns, and rows are solved for.

    References
    ----------
    Cheng and Church (2000). Biclustering of expression data. ISMB 8, 93-103.

    Cui and Xue. A biclustering algorithm based on an improved bat algorithm (in Chinese).

    Examples
    --------
    >>> import swarm_nx
    >>> table = swarm_nx.read_matrix("example:blocks")
    >>> found = swarm_nx.bat_biclusters(table, mode="significant", seed=0)
    >>> [(len(block.rows), len(block.columns)) for block in found]
    [(30, 10), (30, 10), (30, 10)]
    """
    paper = published_settings(variant, settings, BiclusterSettings)
    by_residue = delta is not None or flat_rows or paper
    if mode == "coexpression" and by_residue:
        raise InputError(
            f"{option('delta', bare=True)}, {option('flat_rows', bare=True)} and the published "
            f"variant belong to {option('mode', 'residue')}. Give that mode, or leave them out."
        )
    mode = mode or ("residue" if by_residue else "coexpression")
    goal = _Goal(n_biclusters, delta, mode, max_overlap, flat_rows, paper)
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        whole = inputs.as_gappy_matrix(data, weight)
        levels = as_levels(whole, counts, log2)
        matrix = inputs.in_place(levels, whole)
        rows, columns = inputs.observed_part(matrix, (6, 4) if mode == "significant" else (2, 2))
        notes = [*matrix.notes, *_gap_notes(levels.matrix, rows, columns, goal)]
        if mode != "residue":
            rows, columns = _varying_part(matrix.values, rows, columns, notes)
        blocks, delta, bar = _search(matrix.values[np.ix_(rows, columns)], goal, run)
        blocks = [b._replace(rows=rows[b.rows], columns=columns[b.columns]) for b in blocks]
        with one_blas_thread():
            items = run.map(partial(_labelled, matrix), blocks)
        each = [BlockFigures(item.msr, item.volume, item.row_variance) for item in items]
        shortfall = _shortfall(len(blocks), goal, delta, run)
        shortfall = list(map(Change, shortfall)) if n_biclusters else shortfall
        return Biclusters(
            items=items,
            run=run.record(),
            shape=(len(matrix.rows), len(matrix.columns)),
            mode=mode,
            variant=variant,
            delta=delta,
            bar=bar,
            asked=n_biclusters,
            nodes=[matrix.rows[row] for row in rows.tolist()],
            all_columns=[matrix.columns[column] for column in columns.tolist()],
            counts=levels.counts,
            log2=levels.log2,
            figures=summarise(matrix.values, [(b.rows, b.columns) for b in blocks], each),
            notes=announce([*shortfall, *notes]),
        )


@dataclass(frozen=True)
class _Goal:
    asked: int | None
    delta: float | None
    mode: Mode
    max_overlap: float
    flat_rows: bool
    paper: BiclusterSettings | None

    def __post_init__(self) -> None:
        if self.mode == "significant" and (self.paper or self.delta is not None):
            unused = "published variant" if self.paper else "delta"
            raise InputError(f"The significant mode has no {unused}. Leave out one of the two.")
        residue_only = self.flat_rows or self.max_overlap != DEFAULT_OVERLAP
        if residue_only and (self.paper or self.mode == "significant"):
            raise InputError(
                f"{option('max_overlap', bare=True)} and {option('flat_rows', bare=True)} do not "
                "apply to the significant mode or the published variant. Leave them out."
            )

    @property
    def count(self) -> int:
        return self.asked or DEFAULT_COUNTS[self.mode]


def _search(
    values: Floats, goal: _Goal, run: Run
) -> tuple[list[Block], float | None, float | None]:
    """The blocks, delta, and the score that they had to exceed."""
    if goal.mode != "residue" and (len(values) <= MIN_ROWS or values.shape[1] < MIN_COLUMNS):
        return [], None, None
    if goal.mode == "coexpression":
        blocks, least = coexpression.search(values, goal.count, goal.max_overlap, run)
        return blocks, None, least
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
    check("bats", goal.paper.bats, int, at_most=MAX_BITS // sum(values.shape))
    check("delta", delta, float, above=1e-100 * float(np.nanvar(values)))
    return published.search(values, goal.count, delta, goal.paper, run), delta, None


def _varying_part(
    values: Floats, rows: Positions, columns: Positions, notes: list[str]
) -> Rectangle:
    """Without constant rows and columns, which agree with one another and mean nothing."""
    before = len(rows), len(columns)
    while len(rows) and len(columns):
        part = values[np.ix_(rows, columns)]
        across, down = (np.fmax.reduce(part, axis) > np.fmin.reduce(part, axis) for axis in (1, 0))
        if across.all() and down.all():
            break
        rows, columns = rows[across], columns[down]
    if (len(rows), len(columns)) != before:
        lost = f"{before[0] - len(rows):,} rows and {before[1] - len(columns):,} columns"
        notes.append(Change(f"Left out {lost} that are constant."))
    return rows, columns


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
        median_correlation(cells),
        block.chance_share,
    )


def _shortfall(count: int, goal: _Goal, delta: float | None, run: Run) -> list[str]:
    """One sentence on why there are fewer than were wanted, or none."""
    if count == goal.count:
        return []
    found = f"Found {count} of the {goal.count} asked for" if goal.asked else f"Found {count}"
    more = "no more" if count else "none"
    if run.stop_reason == "time_limit":
        return [f"{found} before the time limit; there may be more."]
    if goal.mode != "residue" and count:
        return [f"{found}: no more stood out from chance."] if goal.asked else []
    if goal.mode != "residue":
        return [
            f"{found}: none stood out from chance, in at least {MIN_ROWS} rows and {MIN_COLUMNS} "
            f"columns. {option('mode', 'residue')} lists blocks without that test."
        ]
    remedies = f"another {option('delta', bare=True)}"
    if count:
        remedies += f", a higher {option('max_overlap', bare=True)}"
    if not goal.flat_rows:
        remedies += f" or {option('flat_rows', True)}"
    return [f"{found}: the search met {more} under delta {delta:.6g}. Try {remedies}."]


def _gap_notes(matrix: Matrix, rows: Sized, columns: Sized, goal: _Goal) -> Iterator[str]:
    empty = len(matrix.rows) - len(rows), len(matrix.columns) - len(columns)
    if any(empty):
        yield Change(f"Left out {empty[0]:,} rows and {empty[1]:,} columns without any value.")
    if goal.paper and (~np.isnan(matrix.values)).sum() < len(rows) * len(columns):
        yield "The paper's search draws random values for gaps; the figures mask them."
