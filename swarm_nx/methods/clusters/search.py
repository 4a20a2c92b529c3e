"""The refined swarm: a few locally optimal particles that pool centres with their leader."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from swarm_nx.centres import Points, settle
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.moves import Moves, Particle
from swarm_nx.record import Effort
from swarm_nx.run import Run

T = TypeVar("T")
# The first number of each random stream. The embedding has 0.
START, FLIGHT, CHOICE, PUBLISHED = 1, 2, 3, 4
# Rows x columns x centres, above which a task could keep Ctrl-C waiting.
LONG_TASK = 2e7
# Up to this many clusters there are few good optima, and fresh starts find them sooner than swaps.
FEW_CLUSTERS = 16


class Budget(NamedTuple):
    particles: int
    scouts: int
    """Further starts, tried if the first disagree; the best of all become the particles."""
    generations: int
    agreement: float
    """The search ends once every particle is within this share of the leader."""


BUDGETS: dict[Effort, Budget] = {
    "fast": Budget(2, 0, 1, 1e-3),
    "normal": Budget(4, 6, 2, 1e-4),
    "thorough": Budget(8, 8, 12, 1e-6),
}


class TooCoarseError(Exception):
    """The clusters are so tight, beside the extent of the data, that float32 blurs them."""


def with_enough_precision(values: Floats, task: Callable[[Points], T]) -> T:
    try:
        return task(Points.of(values))
    except TooCoarseError:
        return task(Points.of(values, exact=True))


def check_precision(points: Points, sse: float) -> None:
    if sse < points.resolution:
        raise TooCoarseError


def watched(run: Run, points: Points, k: int, task: Callable[[int], T], count: int = 1) -> list[T]:
    """task(0), task(1), ... on the run's threads, and where they are long never on this one."""
    if min(run.threads, count) == 1 and points.coordinates.size * k > LONG_TASK:
        return [run.offload(task, index) for index in range(count)]
    return run.map(task, range(count)) if count > 1 else [task(0)]


def search(points: Points, k: int, run: Run) -> Indices:
    """Labels of k clusters, none of them empty."""
    budget, moves = BUDGETS[run.effort], Moves(points, k, run.halt)
    run.report(0.0)
    swarm = _first_swarm(moves, budget, run)
    for generation in range(budget.generations + 1):
        swarm.sort(key=lambda particle: particle.sse)
        leader = swarm[0]
        check_precision(points, leader.sse)
        run.report((generation + 1) / (budget.generations + 2), leader.sse * points.scale**2)
        if _agree(swarm, budget) or run.out_of_time():
            break
        if generation == budget.generations:
            run.budget_spent()
            break
        swarm = watched(run, points, k, partial(_fly, moves, swarm, run, generation), len(swarm))
    polish = partial(settle, points, leader.centres, 100, 300, 0.0, run.halt)
    return watched(run, points, k, lambda _: polish())[0].labels


def _first_swarm(moves: Moves, budget: Budget, run: Run) -> list[Particle]:
    def start(wave: int, count: int) -> list[Particle]:
        started = watched(run, moves.points, moves.k, partial(_start, moves, run, wave), count)
        return [particle for particle in started if particle is not None]

    swarm = start(0, budget.particles)
    check_precision(moves.points, min(particle.sse for particle in swarm))
    if budget.scouts and not _agree(swarm, budget) and not run.out_of_time():
        swarm += start(1, budget.scouts if moves.k <= FEW_CLUSTERS else budget.scouts // 3)
    return sorted(swarm, key=lambda particle: particle.sse)[: budget.particles]


def _agree(swarm: Sequence[Particle], budget: Budget) -> bool:
    scores = [particle.sse for particle in swarm]
    return max(scores) <= min(scores) * (1 + budget.agreement)


def _start(moves: Moves, run: Run, wave: int, index: int) -> Particle | None:
    if moves.halt[0] and (wave or index):
        return None
    # Merged seeds are better on average but alike. With few clusters, variety counts for more.
    plain = wave > 0 and moves.k <= FEW_CLUSTERS
    return moves.start(run.rng(START, wave, index), plain)


def _fly(moves: Moves, swarm: Sequence[Particle], run: Run, generation: int, rank: int) -> Particle:
    rng = run.rng(FLIGHT, generation, rank)
    guide = swarm[0] if rank else swarm[int(rng.integers(1, len(swarm)))]
    return moves.swap(moves.attract(swarm[rank], guide), rng)
