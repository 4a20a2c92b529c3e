"""Distinct blocks of rows that correlate over some columns, more of them than chance gives."""

from dataclasses import replace
from functools import partial

import numpy as np

from swarm_nx.kernels.biclusters.coexpression import Problem, decode
from swarm_nx.kernels.biclusters.sums import MIN_COLUMNS, Bats
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.biclusters.background import standard_rows
from swarm_nx.methods.biclusters.blocks import Block, as_cells, cheapen, no_blocks, with_block
from swarm_nx.methods.biclusters.residue import PAIR_TRIALS
from swarm_nx.methods.biclusters.sample import WHOLE_ROWS, best_on_all_rows, sample_of
from swarm_nx.methods.biclusters.significant import SHUFFLES
from swarm_nx.methods.biclusters.swarm import N_BATS, BlockSearch, empty_bats, fly
from swarm_nx.metrics.biclusters import row_variances
from swarm_nx.record import Effort
from swarm_nx.run import Run, Stream

ITERATIONS: dict[Effort, int] = {"fast": 5, "normal": 12, "thorough": 60}
FAILURES = 8  # in a row; a single search often misses a small block
# The best of four copies underrates what chance can do, so the bar is a multiple, plus some nats.
MARGIN = 1.3
SPARE_NATS = 20.0
OUT_OF_REACH = 1e6  # with such a bar, the bats seek evidence itself
SHUFFLED_ROWS = 3000  # at least, so that a small matrix's rate of chance matches is known well
BEYOND_DOUBT = 5  # times a bar from samples; below it, all rows of the copies are searched too
PROMISING = 0.75  # of the bar; a flight over a sample seldom recovers from less
EXPLAINED_REWARD = 0.01  # of a cell in an earlier block; 0 would mean that it is missing
COVERED_PRIORITY = 0.03  # of a row, for each block that holds it
MOST_BLOCKS_A_ROW = 3  # or hubs of expression would fill every block
# Priority is a power of a row's rank by variance. It rises block by block to this, so that the
# plainest blocks come first, and the later ones find homes for the most variable rows.
TOP_POWER = 12
LEAST_PRIORITY = 0.005  # so that quiet rows still count
# Misfit is the log of a column's error over its signal. The rows of a tight block have slack to
# match any pattern that is half theirs.
TIGHT_MISFIT = np.log(0.03)
BLEND_ROWS, BLEND_CELLS = 0.7, 0.25  # the shares of a blend that lie in tight blocks, at the least
STRAY_MISFIT = np.log(10)  # above the block's median


def search(values: Floats, count: int, max_overlap: float, run: Run) -> tuple[list[Block], float]:
    """Up to `count` blocks, the best first, and the evidence that they had to exceed."""
    rows = standard_rows(values)
    ranks = (row_variances(values).argsort().argsort() + 1) / len(values)
    problem = _problem(rows, max_overlap, run.rng(Stream.SHUFFLED_CELLS))
    problem = problem._replace(bar=_bar(rows, problem, 0.0, run))
    blocks: list[Block] = []
    tight: list[Block] = []
    homes, failures = np.zeros(len(values)), 0
    while len(blocks) < count and failures < FAILURES and not run.out_of_time():
        wanted = np.maximum(ranks ** min(len(blocks), TOP_POWER), LEAST_PRIORITY)
        priority = wanted * COVERED_PRIORITY**homes * (homes < MOST_BLOCKS_A_ROW)
        rng, done = (
            run.rng(Stream.BICLUSTERS, len(blocks), failures),
            (len(blocks) + np.arange(2)) / count,
        )
        # Samples are given up the sooner, the fewer blocks they have yielded.
        urgency = failures / min(1 + len(blocks) / 3, FAILURES - 1)
        bat, block = _best_block(problem._replace(priority=priority), urgency, rng, run, done)
        if bat.fitness[0] <= 0 or (block.score or 0.0) <= problem.bar:
            failures += 1
            continue
        blocks.append(block)
        cheapen(problem.cells, block, EXPLAINED_REWARD)
        if np.median(bat.misfit[bat.columns]) < TIGHT_MISFIT:
            tight.append(block)
        problem = problem._replace(earlier=with_block(problem.earlier, bat))
        homes, failures = homes + bat.rows[0], 0
        run.report(done[1], float(np.mean(homes > 0)))
    if len(blocks) == count:
        run.budget_spent()
    blocks = [block for block in blocks if not _is_blend(block, tight)]
    blocks.sort(key=lambda block: -(block.score or 0.0))
    bar = problem.bar
    if len(rows) > WHOLE_ROWS and blocks and (blocks[0].score or 0.0) < BEYOND_DOUBT * bar:
        bar = max(bar, _bar(rows, problem, 1.0, run))
    return [block for block in blocks if (block.score or 0.0) > bar], bar


def _problem(rows: Floats, max_overlap: float, rng: np.random.Generator) -> Problem:
    """Shuffled within columns, the rows keep the level, spread and tails of each condition."""
    copies = np.tile(rows, (-(-SHUFFLED_ROWS // len(rows)), 1))
    shuffled = as_cells(rng.permuted(copies, axis=0), 1.0)
    earlier = no_blocks(rows.shape, max_overlap)
    return Problem(as_cells(rows, 1.0), shuffled, np.ones(len(rows)), 1.0, earlier)


def _is_blend(block: Block, tight: list[Block]) -> bool:
    """Whether it is a loose block that owes its correlation to the cells of tight ones."""
    explained = np.zeros((len(block.rows), len(block.columns)), bool)
    for other in tight:
        if other is block:
            return False
        explained |= np.outer(
            np.isin(block.rows, other.rows), np.isin(block.columns, other.columns)
        )
    return bool(explained.any(axis=1).mean() >= BLEND_ROWS and explained.mean() >= BLEND_CELLS)


def _bar(rows: Floats, problem: Problem, urgency: float, run: Run) -> float:
    """The evidence that a block needs, from shuffled copies that are searched with this urgency."""
    best = max(_best_by_chance(rows, problem, copy, urgency, run) for copy in range(len(SHUFFLES)))
    return MARGIN * best + SPARE_NATS


def _best_by_chance(rows: Floats, problem: Problem, copy: int, urgency: float, run: Run) -> float:
    rng, axis = run.rng(Stream.SHUFFLED_CELLS, copy), SHUFFLES[copy]
    problem = _problem(rng.permuted(rows, axis=axis), problem.earlier.max_overlap, rng)
    return (
        _best_block(problem._replace(bar=OUT_OF_REACH), urgency, rng, run, np.zeros(2))[1].score
        or 0.0
    )


def _best_block(
    problem: Problem, urgency: float, rng: np.random.Generator, run: Run, done: Floats
) -> tuple[Bats, Block]:
    seen = sample_of(problem, urgency, rng)
    solve, iterations = partial(decode, seen), ITERATIONS[run.effort]
    flight = BlockSearch(seen.cells, solve, MIN_COLUMNS, iterations, PAIR_TRIALS)
    bats = _starts(seen, rng)
    if seen is problem:
        bat = fly(flight, bats, rng, run, done)
    else:
        if problem.bar < OUT_OF_REACH:
            flight = replace(flight, promising_evidence=PROMISING * problem.bar)
        bat = best_on_all_rows(problem, fly(flight, bats, rng, run, done), bats)
    bat = _without_stray_columns(problem, bat)
    rows, columns = np.flatnonzero(bat.rows), np.flatnonzero(bat.columns)
    return bat, Block(rows, columns, "scale", *bat.verdict[0].tolist())


def _without_stray_columns(problem: Problem, bat: Bats) -> Bats:
    """A tight block can carry a few columns of noise, which suit its most wanted rows by luck."""
    if bat.fitness[0] <= 0:
        return bat
    stray = bat.columns & (bat.misfit > np.median(bat.misfit[bat.columns]) + STRAY_MISFIT)
    if not stray.any() or (bat.columns & ~stray).sum() < MIN_COLUMNS:
        return bat
    trial = Bats._make(field.copy() for field in bat)
    trial.columns[stray], trial.fitness[0] = False, 0.0
    decode(problem, trial, np.zeros(1, np.uint32))
    holds = trial.fitness[0] > 0 and trial.verdict[0, 0] > problem.bar
    return _without_stray_columns(problem, trial) if holds else bat


def _starts(problem: Problem, rng: np.random.Generator) -> Bats:
    """Each bat takes a wanted row's pattern: on random columns, or where that row stands out."""
    bats, odds = empty_bats(problem.cells), problem.priority + 1e-300
    bats.pattern[:] = problem.cells.by_row[rng.choice(len(odds), N_BATS, p=odds / odds.sum())]
    fewest, n_columns = MIN_COLUMNS + 1, bats.pattern.shape[1]
    sizes = (fewest * ((n_columns + 1) / fewest) ** rng.random((N_BATS, 1))).astype(int)
    keys = rng.random(bats.pattern.shape)
    keys[::2] += np.minimum(np.abs(bats.pattern[::2]), 2)
    bats.columns[:] = (-keys).argsort(axis=1).argsort(axis=1) < sizes
    return bats
