"""Large, diverse biclusters whose mean squared residue is under delta."""

from functools import partial

import numpy as np

from swarm_nx.kernels.blocks.residue import Rules, decode
from swarm_nx.kernels.blocks.sums import Bats, Cells
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.biclusters.blocks import Block, as_cells
from swarm_nx.methods.biclusters.swarm import ITERATIONS, N_BATS, Hunt, empty_bats, fly, lowest
from swarm_nx.metrics.biclusters import mean_squared_residue, observed_mean
from swarm_nx.run import Run

MIN_ROWS, MIN_COLUMNS = 5, 4
COVERED_WORTH = 0.1
FAILURES = 3
PAIR_TRIALS = 16


def search(
    values: Floats, count: int, delta: float, max_overlap: float, flat_rows: bool, run: Run
) -> list[Block]:
    """Up to `count` blocks, one after another. Cells that are already covered count for less."""
    cells, rules = _prepare(values, delta, max_overlap, flat_rows)
    blocks: list[Block] = []
    failures = 0
    while len(blocks) < count and failures < FAILURES and not (blocks and run.out_of_time()):
        rng = run.rng(len(blocks), failures)
        # After a failure, what is left is hard to find: seed as for small, tight blocks.
        trials = PAIR_TRIALS * 8**failures
        fewest = min(MIN_COLUMNS, values.shape[1])
        hunt = Hunt(cells, partial(decode, cells, rules), fewest, ITERATIONS[run.effort], trials)
        done = (len(blocks) + np.arange(2)) / count
        best = fly(hunt, _random_starts(cells, fewest, rng), rng, run, done)
        block = Block(np.flatnonzero(best.rows), np.flatnonzero(best.columns))
        if best.fitness[0] <= 0 or mean_squared_residue(values[np.ix_(*block[:2])]) > delta:
            failures += 1
            continue
        blocks.append(block)
        failures, rules = 0, _cover(cells, rules, block)
        run.report(done[1], float(rules.earlier_cells.mean()))
    if len(blocks) == count:
        run.budget_spent()
    return blocks


def _prepare(
    values: Floats, delta: float, max_overlap: float, flat_rows: bool
) -> tuple[Cells, Rules]:
    centred = (values - observed_mean(values, axis=1)) / np.sqrt(delta)
    column_means = observed_mean(centred, axis=0)
    centred -= column_means
    n_rows, n_columns = values.shape
    return as_cells(centred, 1.0), Rules(
        min(MIN_ROWS, n_rows),
        -1.0 if flat_rows else 1.0,
        -column_means.ravel(),
        max_overlap,
        np.zeros((0, -(-n_rows // 64)), np.uint64),
        np.zeros((0, n_columns), bool),
        np.zeros(0),
    )


def _random_starts(cells: Cells, fewest: int, rng: np.random.Generator) -> Bats:
    """Random columns among those observed in a random row, with its pattern or the average one."""
    bats = empty_bats(cells)
    rows = rng.integers(len(cells.by_row), size=N_BATS)
    observed = cells.worth_by_row[rows] > 0
    most = np.maximum(observed.sum(axis=1), fewest)
    sizes = (fewest * ((most + 1) / fewest) ** rng.random(N_BATS)).astype(int)
    bats.columns[:] = lowest(rng.random(observed.shape) - observed, sizes)
    bats.pattern[::2] = cells.by_row[rows[::2]]
    return bats


def _cover(cells: Cells, rules: Rules, block: Block) -> Rules:
    """Cheapen the block's cells, and add it to those that later blocks may not overlap much."""
    inside = np.ix_(block.rows, block.columns)
    worth = np.minimum(cells.worth_by_row[inside], COVERED_WORTH)
    cells.worth_by_row[inside] = cells.worth_by_column.T[inside] = worth
    rows = np.zeros(64 * rules.earlier_rows.shape[1], bool)
    columns = np.zeros(len(cells.by_column), bool)
    rows[block.rows] = columns[block.columns] = True
    words = np.packbits(rows, bitorder="little").view("<u8")
    return rules._replace(
        earlier_rows=np.vstack([rules.earlier_rows, words]),
        earlier_columns=np.vstack([rules.earlier_columns, columns]),
        earlier_cells=np.append(rules.earlier_cells, worth.size),
    )
