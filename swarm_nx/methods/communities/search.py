"""The swarm: a leader that follows one new scout a generation, and a roost of earlier scouts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from math import sqrt
from typing import Any, TypeVar

from swarm_nx.kernels.jit import Indices
from swarm_nx.kernels.partition.contract import connected_pieces
from swarm_nx.kernels.partition.level import pass_work
from swarm_nx.methods.communities.bat import QUIET, Bat, HaltedError, Position, by_score, singletons
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.prepare import prepare
from swarm_nx.run import Run

T = TypeVar("T")

# Budgets, in passes over the graph. A small graph gets as much as one of the least size.
PASSES = {"fast": 130, "normal": 1000, "thorough": 10_000}
LEAST_SIZE = {"fast": 2000, "normal": 50_000, "thorough": 50_000}
# Sizes of a graph, as the work of one pass.
THREADED_GRAPH, SMALL_GRAPH, HUGE_GRAPH = 10_000, 50_000, 1_000_000
# Gains, as shares of the total weight, below which a kind of step is given up.
ANNEALING_GAIN, FLIGHT_GAIN, ANY_GAIN = 3e-3, 1e-4, 1e-7
ANNEALING_SWEEPS = 2, 2, 4, 8, 16, 32, 64
SCOUT_FLIGHTS = 2
ROOST_SIZE = 6
IDLE_GENERATIONS, FRUITLESS_RESTARTS = 8, 4


def search(objective: Objective, run: Run) -> Indices:
    """The best partition found, with every community connected."""
    if len(objective.level.indices) == 0:
        return singletons(objective.level)
    swarm = _Swarm(objective.standardised(), run)
    return connected_pieces(objective.level, swarm.best_labels())


class _Swarm:
    def __init__(self, objective: Objective, run: Run) -> None:
        self.objective, self.run = objective, run
        n_nodes, weights = len(objective.level.mass), objective.level.weights
        # Dense graphs run too cold at the temperature of one edge.
        self.heat_unit = float(weights.mean()) * max(1.0, sqrt(len(weights) / n_nodes / 30))
        self.interruptible = pass_work(objective.level) > HUGE_GRAPH
        self.bat = self._new_bat(n_nodes, 1)
        self.level, self.node_of, self.best = self._call(prepare, objective, self.bat)
        self.size = pass_work(self.level)
        self.budget = PASSES[run.effort] * max(self.size, LEAST_SIZE[run.effort])
        self.scouts_work = 0

    def best_labels(self) -> Indices:
        with suppress(HaltedError):
            for position in self._steps():
                self.best = max(position, self.best, key=by_score)
                done = (self.bat.work + self.scouts_work) / self.budget
                self.run.report(done, self.objective.value(self.best.score))
                if done >= 1:
                    self.run.budget_spent()
                if done >= 1 or self.run.out_of_time():
                    break
        return self.best.labels.take(self.node_of)

    def _steps(self) -> Iterator[Position]:
        """The leader after each operator; it ends when the swarm has converged."""
        leader = self._call(self.bat.climb, self.level, self.best)
        yield leader
        threaded = self.size > THREADED_GRAPH
        scouts: Iterator[tuple[Position, int]]
        scouts = self.run.ahead(self._scout, self._call) if threaded else map(self._scout, count())
        # Graphs with weak structure keep gaining from ever slower cooling.
        for sweeps in ANNEALING_SWEEPS:
            before = leader
            heated = self._call(self.bat.climb, self.level, leader, QUIET, sweeps)
            leader = max(heated, leader, key=by_score)
            yield leader
            if self._gain(before, leader) < ANNEALING_GAIN:
                break
        while True:
            before, leader = leader, self._call(self.bat.fly, self.level, leader)
            yield leader
            if self._gain(before, leader) < FLIGHT_GAIN:
                break
        yield from self._generations(leader, scouts)

    def _generations(
        self, leader: Position | None, scouts: Iterator[tuple[Position, int]]
    ) -> Iterator[Position]:
        roost: list[Position] = []
        idle = fruitless = confirmations = 0
        record = self.best
        for scout, work in scouts:
            self.scouts_work += work
            confirmations = confirmations + 1 if self._same(scout, self.best) else 0
            if leader is None:
                leader = scout
            else:
                elders = [roost[i] for i in self.bat.rng.permutation(len(roost))[:2]]
                parents = [leader, scout, *elders]
                before, leader = leader, self._call(self.bat.follow, self.level, parents)
                idle = idle + 1 if self._gain(before, leader) < ANY_GAIN else 0
                self._admit(scout, roost, leader)
            yield leader
            if idle == IDLE_GENERATIONS:
                fruitless = fruitless + 1 if self._gain(record, self.best) < ANY_GAIN else 0
                leader, roost, idle, record = None, [], 0, self.best
            if fruitless == FRUITLESS_RESTARTS or (confirmations == 2 and self.size > SMALL_GRAPH):
                return

    def _admit(self, scout: Position, roost: list[Position], leader: Position) -> None:
        """Selection. Twins stay out, since they would leave nothing to recombine."""
        if not any(self._same(scout, other) for other in (leader, *roost)):
            if len(roost) == ROOST_SIZE:
                del roost[min(range(3), key=lambda oldest: roost[oldest].score)]
            roost.append(scout)

    def _scout(self, index: int) -> tuple[Position, int]:
        """A new bat's position and its cost. It depends on the index alone, not on the swarm."""
        generation = index + 2
        bat = self._new_bat(len(self.level.mass), generation)
        position = bat.place(self.level, bat.hatch(self.level))
        for _ in range(SCOUT_FLIGHTS):
            before, position = position, bat.fly(self.level, position)
            if self._gain(before, position) < FLIGHT_GAIN / sqrt(generation):
                break
        return position, bat.work

    def _new_bat(self, n_nodes: int, generation: int) -> Bat:
        rng = self.run.rng(generation)
        return Bat(n_nodes, self.objective.penalty, self.heat_unit, rng, self.run.halt)

    def _gain(self, before: Position, after: Position) -> float:
        return (after.score - before.score) / self.objective.total_weight

    def _same(self, one: Position, other: Position) -> bool:
        return abs(self._gain(one, other)) < 1e-10

    def _call(self, operator: Callable[..., T], *arguments: Any) -> T:
        """On a huge graph one operator takes too long to go without Ctrl-C."""
        return (
            self.run.offload(operator, *arguments) if self.interruptible else operator(*arguments)
        )
