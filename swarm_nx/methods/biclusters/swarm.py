"""The bat swarm over sets of columns. A decoder solves for each bat's rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from swarm_nx.kernels.biclusters.seeds import seed_from_pairs
from swarm_nx.kernels.biclusters.sums import Bats, Bits, Cells
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.biclusters.settings import BiclusterSettings
from swarm_nx.record import Effort
from swarm_nx.run import Run

N_BATS = 20  # each is solved for its rows, so far fewer do than in the paper
ITERATIONS: dict[Effort, int] = {"fast": 6, "normal": 20, "thorough": 80}
# A search ends once its acceptable best has stood for this share of the iterations.
PATIENCE = 0.3
SHORT_PATIENCE = 0.05  # with a plain block, which later rounds barely improve
PLAIN_GAIN = 0.01  # a smaller gain does not renew the patience with a plain block
PAPER = BiclusterSettings()


def inertia(progress: Floats, settings: BiclusterSettings) -> Floats:
    """The paper's weight on the last velocity, as `progress` goes from 0 to 1."""
    highest, lowest = (1.0, 1.0) if settings.plain else (settings.inertia_max, settings.inertia_min)
    return highest - (highest - lowest) * 4 / np.pi * np.arctan(progress)


@dataclass(frozen=True)
class BlockSearch:
    """One search for one block."""

    cells: Cells
    decode: Callable[[Bats, Indices], None]
    """Scores the chosen bats. A fitness above 0 marks an acceptable block."""
    min_columns: int
    iterations: int
    pair_trials: int
    scaled: bool = False
    plain_fitness: float = np.inf
    """Above this a block is so plain that the decoder alone finds it, and patience is short."""
    promising_evidence: float = 0.0
    """A search ends early if its best block is still below this once its patience is used up."""


def empty_bats(cells: Cells, count: int = N_BATS) -> Bats:
    n_rows, n_columns = cells.by_row.shape
    return Bats(
        np.zeros((count, n_columns), bool),
        np.zeros((count, n_columns)),
        np.zeros((count, n_rows), bool),
        np.zeros((count, n_columns)),
        np.full(count, -np.inf),
        np.zeros((count, 2)),
    )


def fly(
    problem: BlockSearch, starts: Bats, rng: np.random.Generator, run: Run, done: Floats
) -> Bats:
    """The best bat seen, as a swarm of one. Starts without columns are seeded from row pairs.

    All bats of a round see the same best bat, so that they can be decoded on any threads.
    `done` holds the run's progress before and after this search. `starts` moves in place.
    """
    _evaluate(problem, starts, starts.columns.sum(axis=1) == 0, rng, run)
    bats, trials = starts, empty_bats(problem.cells)
    best, improved = leader(bats), 0
    velocity = np.zeros(bats.columns.shape)
    loudness, pulse_rate = np.full(N_BATS, PAPER.loudness), np.full(N_BATS, PAPER.pulse_rate)
    weights = inertia(np.linspace(0, 1, problem.iterations + 1)[1:], PAPER)
    for iteration, weight in enumerate(weights, 1):
        if run.report_due():
            run.report(done[0] + (done[1] - done[0]) * iteration / problem.iterations)
        plain = best.fitness[0] > problem.plain_fitness
        patience = 1 + (SHORT_PATIENCE if plain else PATIENCE) * problem.iterations
        stalled = best.fitness[0] > 0 and iteration - improved > patience
        hopeless = iteration > patience and best.verdict[0, 0] < problem.promising_evidence
        if stalled or hopeless or run.out_of_time():
            break
        frequency, pulse, luck = rng.random((3, N_BATS))
        velocity = weight * velocity + frequency[:, None] * (1.0 * bats.columns - best.columns)
        near_best = (pulse > pulse_rate) & (best.fitness > 0)
        _propose(problem, bats, best, velocity, near_best, trials, rng)
        # A bat that is too quiet to move needs its candidate only if that beats the best.
        listening = (luck < loudness) | (bats.fitness <= 0)
        trials.fitness[:] = np.where(listening, bats.fitness, best.fitness)
        _evaluate(problem, trials, (bats.fitness <= 0) & ~near_best, rng, run)
        if trials.fitness.max() > best.fitness[0]:
            slight = plain and trials.fitness.max() < (1 + PLAIN_GAIN) * best.fitness[0]
            best, improved = leader(trials), improved if slight else iteration
        moved = np.flatnonzero(listening & (trials.fitness > bats.fitness))
        loudness[moved[bats.fitness[moved] > 0]] *= PAPER.alpha
        pulse_rate[moved] = PAPER.pulse_rate * (1 - np.exp(-PAPER.gamma * iteration))
        for own, tried in zip(bats, trials, strict=True):
            own[moved] = tried[moved]
    return best


def leader(bats: Bats) -> Bats:
    place = int(bats.fitness.argmax())
    return Bats._make(field[place : place + 1].copy() for field in bats)


def _propose(
    problem: BlockSearch,
    bats: Bats,
    best: Bats,
    velocity: Floats,
    near_best: Bits,
    trials: Bats,
    rng: np.random.Generator,
) -> None:
    """Flight by the V-shaped transfer, or else a guided walk from the bat or from the best."""
    flips = rng.random(velocity.shape) < 2 / np.pi * np.arctan(np.pi / 2 * np.abs(velocity))
    flown = bats.columns ^ flips
    walks = near_best | ~flips.any(axis=1) | (flown.sum(axis=1) < problem.min_columns)
    near = near_best[:, None]
    origin = np.where(near, best.columns, bats.columns)
    walked = _walk(origin, np.where(near, best.misfit, bats.misfit), problem.min_columns, rng)
    trials.columns[:] = np.where(walks[:, None], walked, flown)
    trials.pattern[:] = np.where(near, best.pattern, bats.pattern)


def _walk(columns: Bits, misfit: Floats, fewest: int, rng: np.random.Generator) -> Bits:
    """Add a few of the best columns outside, drop a few of the worst inside, or do both."""
    noise, move = rng.random((2, N_BATS))
    blurred = misfit + 0.5 * noise[:, None] * rng.standard_normal(misfit.shape)
    sizes = columns.sum(axis=1)
    steps = 1 + (0.08 * sizes * rng.standard_exponential(N_BATS)).astype(int)
    added = np.minimum(steps * ((move < 2 / 3) | (sizes <= fewest)), columns.shape[1] - sizes)
    dropped = np.minimum(steps * (move > 1 / 3), sizes + added - fewest)
    rank = (blurred - 1e3 * columns).argsort(axis=1).argsort(axis=1)
    return rank < np.where(columns, (sizes - dropped)[:, None], (sizes + added)[:, None])


def _evaluate(
    problem: BlockSearch, bats: Bats, lost: Bits, rng: np.random.Generator, run: Run
) -> None:
    states = rng.integers(1, 2**63, (N_BATS, 1), np.uint64) if lost.any() else None

    def decode(which: Indices) -> None:
        if states is not None:
            fresh = which[lost[which]]
            seed_from_pairs(problem.cells, bats, fresh, states, problem.scaled, problem.pair_trials)
        problem.decode(bats, which)

    work = N_BATS * problem.cells.by_row.size / 4  # a bat holds a part of the columns
    shares = min(run.threads_for(work), N_BATS)
    # Dealt out by size, so that the threads finish together.
    by_size = bats.columns.sum(axis=1).argsort().astype(np.uint32)
    turn = np.arange(N_BATS) % (2 * shares)
    share = np.minimum(turn, 2 * shares - 1 - turn)
    run.map(decode, [by_size[share == number] for number in range(shares)], work)
