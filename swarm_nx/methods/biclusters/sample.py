"""On a tall matrix the bats fly over the rows that matter most, and the others join at the end."""

import numpy as np

from swarm_nx.kernels.biclusters.coexpression import Problem, decode
from swarm_nx.kernels.biclusters.residue import Earlier
from swarm_nx.kernels.biclusters.sums import Bats, Cells
from swarm_nx.methods.biclusters.blocks import as_words
from swarm_nx.methods.biclusters.swarm import empty_bats, leader

WHOLE_ROWS = 3000  # up to which a sample would save little
SAMPLED_ROWS = 1000  # at first; fewer blur the patterns, and more cost time
PRIORITY_POWER = 0.75  # below 1, since rows that are little wanted still give evidence
OVERLAP_SHARE = 0.8  # of the limit, since a sample only estimates how far blocks overlap
FINALISTS = 4  # bats that are solved for all rows; each costs as much as a round on the sample


def sample_of(problem: Problem, urgency: float, rng: np.random.Generator) -> Problem:
    """The problem on rows drawn by priority, each of which stands for those like it.

    As `urgency` goes from 0 to 1 the sample grows to all rows, where small blocks show too.
    """
    n_rows = len(problem.priority)
    if n_rows <= WHOLE_ROWS or urgency >= 1:
        return problem
    size = SAMPLED_ROWS * (n_rows / SAMPLED_ROWS) ** (urgency**2)
    odds = (problem.priority + 1e-300) ** PRIORITY_POWER
    chances = np.minimum(odds * (size / odds.sum()), 1.0)
    rows = np.flatnonzero(rng.random(n_rows) < chances)
    max_overlap, words, columns, _ = problem.earlier
    members = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").take(rows, axis=1)
    cells = members.sum(axis=1, dtype=float) * columns.sum(axis=1)
    return Problem(
        _of_rows(problem.cells, rows),
        _of_rows(problem.shuffled, np.arange(len(rows))),
        problem.priority[rows] / chances[rows],
        problem.bar,
        Earlier(OVERLAP_SHARE * max_overlap, as_words(members), columns, cells),
    )


def best_on_all_rows(problem: Problem, best: Bats, others: Bats) -> Bats:
    """Of a sample's best bat and the next few, the one that does best on the whole matrix."""
    finalists = empty_bats(problem.cells, FINALISTS)
    next_best = (-others.fitness).argsort(kind="stable")[1:FINALISTS]
    finalists.columns[:] = np.vstack([best.columns, others.columns[next_best]])
    finalists.pattern[:] = np.vstack([best.pattern, others.pattern[next_best]])
    for place in range(FINALISTS):
        finalists.fitness[place] = finalists.fitness.max()  # to beat, which spares most of the work
        decode(problem, finalists, np.array([place], np.uint32))
    return leader(finalists)


def _of_rows(cells: Cells, rows: np.ndarray) -> Cells:
    values, rewards = cells.by_row.take(rows, axis=0), cells.reward_by_row.take(rows, axis=0)
    return Cells(values.T.copy(), values, rewards.T.copy(), rewards, cells.has_gaps)
