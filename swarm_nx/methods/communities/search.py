"""The swarm: a leader that anneals and follows one new scout a generation, and earlier scouts."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from operator import call
from typing import Any, TypeVar

import numpy as np

from swarm_nx.kernels.communities.contract import connected_pieces, renumber
from swarm_nx.kernels.communities.level import SIZE, pass_work
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.annealing import Annealer
from swarm_nx.methods.communities.bat import Position, by_score, singletons
from swarm_nx.methods.communities.blocks import count_blocks, cut_out, draw_blocks, joined
from swarm_nx.methods.communities.prepare import DENSE_DEGREE, Prepared, prepare, reordered
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.stopping import StoppingRule
from swarm_nx.methods.communities.wide import is_wide
from swarm_nx.run import HaltedError, Run, Stream

T = TypeVar("T")
Costed = tuple[Position, int]
"""What another bat found, and the work that it took."""

OPERATOR_STEPS = 50  # the work of an operator, as `Run` counts it, for each unit of a pass
FOLLOW_PASSES = 8  # spent where the parents differ; a further scout then gains more
DEEP_PASSES = 30  # the same once the parents are good: given starts, and late generations
THOROUGH_PASSES = 80  # a long search of a large graph stalls on less
EARLY_PASSES = 150  # of work, within which most searches end
QUICK_SCOUTS = 8  # before any restarts and flies, which reaches other optima
DEEP_EVERY = 3  # of the later scouts; quick ones differ more, and are needed too
FIRST_SCOUTS = 3  # of a large graph, where later ones are rare; a smaller one has two
MATES = 2  # earlier scouts among the parents; with more, too little is agreed
ARCHIVE_SIZE = 6  # enough for a new choice of mates each generation
ANY_GAIN = 1e-7  # as a share of the total weight, more than rounding
IDLE_GENERATIONS = 6  # without any gain, after which the swarm starts afresh
CONFIRMATIONS = 4  # fresh swarms that must reach the best score, for it to count as the optimum
SHARED_ARCS = 8_000_000  # of layers; beyond, only blocks share the threads, to bound memory
BLOCK_ROUNDS = 3  # generations within a block, over which cutting it out is spread


def search(
    problem: Problem, run: Run, starts: Sequence[Indices] = (), passes: int | None = None
) -> Indices:
    """The best partition found, which is no worse than any start that meets the constraints.

    `passes` replaces the stopping rule of the run's effort by a fixed budget.
    """
    level = problem.objective.level
    if len(level.mass) == 0 or (
        len(level.indices) == 0 and problem.constraints.absent and not problem.objective.attracts
    ):
        return singletons(level)
    standard = replace(problem, objective=problem.objective.standardised())
    found = _Swarm(standard, list(starts), passes, run).best_labels()
    if len(starts) == 1 and problem.constraints.absent:
        # The swarm's weights are rounded, so what it took for a tie may be a tiny loss.
        given = starts[0] if problem.objective.attracts else connected_pieces(level, starts[0])
        return max(given, found, key=lambda labels: problem.objective.evaluate(labels) or 0.0)
    return found


class _Swarm:
    def __init__(
        self, problem: Problem, starts: list[Indices], passes: int | None, run: Run
    ) -> None:
        self.objective, self.constraints, self.run = problem.objective, problem.constraints, run
        self.bundles = problem.bundles
        self.operator_work = OPERATOR_STEPS * pass_work(self.objective.level)
        prepared = self._call(prepare, problem, starts, run)
        self.bat, self.level, self.node_of, self.starts = prepared
        self.best, self.cold = max(self.starts, key=by_score), not starts
        self.size = pass_work(self.level)
        self.rule = StoppingRule.of(problem, self.size, run.effort, passes)
        self.annealer, self.others_work = Annealer(self.level), 0
        self.first_work: list[np.ndarray] = []  # the live counts of the first scouts
        # Cold singletons of a dense graph all rush into the first communities that form.
        self.dense = len(self.level.indices) > DENSE_DEGREE * len(self.level.mass)
        self.blocked = count_blocks(self.level) > 1 and self.constraints.only_caps

    def best_labels(self) -> Indices:
        gauging = self.run.gauging(self._estimate)
        with suppress(HaltedError), closing(self._steps()) as steps, gauging:
            for step, position in enumerate(steps):
                self.best = max(position, self.best, key=by_score)
                spent = self.rule.advance(self.bat.work + self.others_work)
                done = spent if step else min(spent, self._estimate())
                self.run.report(done, self.objective.value(self.best.score))
                if spent >= 1 and step > 0:  # the first positions are never the answer
                    if not self.rule.content:
                        self.run.budget_spent()
                    break
                if self.run.out_of_time():
                    break
        return self._connected(self.best.labels).take(self.node_of)

    def _estimate(self) -> float:
        """The share done while an operator is under way, which slows down rather than overshoot."""
        work = self.bat.work + sum(int(count[0]) for count in self.first_work)
        return work / (work + self.rule.likely_work / 2)

    def _connected(self, labels: Indices) -> Indices:
        """Split communities into their pieces, which never lowers the score, where allowed."""
        if self.constraints.n_communities is not None or self.objective.attracts:
            return labels
        pieces = connected_pieces(self.level, labels)
        if self.constraints.min_size > 1:
            sizes = np.bincount(pieces, self.level.mass[:, SIZE])[pieces]
            whole = np.isin(labels, labels[sizes < self.constraints.min_size])
            pieces = np.where(whole, labels + np.uint32(len(labels)), pieces)
            renumber(pieces, 2 * len(labels))
        return pieces

    def _steps(self) -> Generator[Position]:
        """The leader after each operator; it ends when the swarm has converged."""
        firsts = sorted(self._first_positions(), key=by_score)
        yield firsts[-1]
        prepared = Prepared(self.bat, self.level, self.node_of, [self.best, *firsts[:-1]])
        if self.rule.outlasts(1) or not is_wide(self.level):  # One wide cycle would not repay it.
            prepared = self._call(reordered, prepared)
        _, self.level, self.node_of, (self.best, *archive) = prepared
        # No scouts are prepared ahead where blocks want the threads, or the budget is short.
        depth = 2 * self.run.threads if self.rule.outlasts(1) and not self.blocked else 0
        with self.run.ahead(self._later_scout, self.operator_work, depth) as scouts:
            yield from self._generations(self.best, archive, scouts)
            confirmations = 0
            while confirmations < CONFIRMATIONS:
                record = self.best
                for leader in self._generations(self._charged(next(scouts)), [], scouts):
                    yield leader
                    if self._same(leader, record):
                        confirmations += 1
                        break
                if self._gain(record, self.best) >= ANY_GAIN:
                    confirmations = 0

    def _first_positions(self) -> list[Position]:
        if len(self.starts) > 1:
            return [self._follow(self.starts, DEEP_PASSES)]
        if not self.cold:
            return [self._call(self.bat.climb, self.level, self.best)]
        wanted = FIRST_SCOUTS if self.blocked else 2
        tasks = [partial(self._scout, i) for i in range(wanted if self.rule.outlasts(1) else 1)]
        if self.bundles is not None:
            tasks[FIRST_SCOUTS - 1 :] = [partial(self._scout, FIRST_SCOUTS - 1, self.bundles)]
        return list(map(self._charged, self._side_by_side(tasks)))

    def _side_by_side(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """Operators on the whole graph, each of which holds several copies of it."""
        if self.level.layers is not None and len(self.level.indices) > SHARED_ARCS:
            return [self._call(task) for task in tasks]
        return self.run.map(call, tasks, self.operator_work)

    def _generations(
        self, leader: Position, archive: list[Position], scouts: Iterator[Costed]
    ) -> Iterator[Position]:
        """One swarm, until it has long been idle. A large graph goes by blocks in turn."""
        idle, lead = 0, 0.0
        for generation in count():
            before = leader
            if self.blocked and generation % 2:
                leader = self._by_blocks(leader)
            else:
                heated, scout = self._anneal(leader, generation)
                yield heated
                while self.annealer.hurry(self._gain(leader, heated)):
                    leader, heated = heated, self._call(self._heated, heated, generation)
                    yield heated
                scout = scout or self._charged(next(scouts))
                mates = [archive[i] for i in self.bat.rng.permutation(len(archive))[:MATES]]
                leader = self._follow([leader, heated, scout, *mates], self._follow_passes())
                self.annealer.learn(self._gain(before, heated), self._gain(before, leader))
                self._admit(scout, archive, leader)
                lead = self._gain(scout, leader)
            self.rule.observe(self._gain(before, leader), lead)
            yield leader
            idle = idle + 1 if self._gain(before, leader) < ANY_GAIN else 0
            if idle == IDLE_GENERATIONS:
                return

    def _anneal(self, leader: Position, generation: int) -> tuple[Position, Position | None]:
        """A heated copy of the leader; and a scout beside it, if none are prepared ahead."""
        if not (self.blocked and self.rule.outlasts(1)):
            return self._call(self._heated, leader, generation), None
        bat = self.bat.sibling(self.level, self.bat.rng.spawn(1)[0])
        tasks = [partial(self._heated, leader, generation), partial(bat.scout, self.level)]
        heated, scout = self._side_by_side(tasks)
        return heated, self._charged((scout, bat.work))

    def _heated(self, leader: Position, generation: int) -> Position:
        return self.annealer.anneal(self.bat, self.level, leader, generation)

    def _follow_passes(self) -> int:
        if self.bat.work + self.others_work > EARLY_PASSES * self.size:
            return THOROUGH_PASSES if self.run.effort == "thorough" else DEEP_PASSES
        return FOLLOW_PASSES // 4 if self.blocked else FOLLOW_PASSES  # blocks do the rest

    def _follow(self, parents: list[Position], passes: int) -> Position:
        return self._call(self.bat.follow, self.level, parents, passes * self.size)

    def _by_blocks(self, leader: Position) -> Position:
        """Generations in each block alone, then moves of single nodes between the blocks."""
        blocks = self._call(draw_blocks, self.bat, self.level, leader)

        def generation(job: tuple[Indices, np.random.Generator]) -> Costed:
            bat = self.bat.sibling(self.level, job[1])
            block, own = cut_out(bat, self.level, leader, job[0])
            scouts = []
            for _ in range(BLOCK_ROUNDS):
                scouts.append(bat.scout(block))
                parents = [own, self.annealer.reheat(bat, block, own), *scouts]
                own = bat.follow(block, parents, FOLLOW_PASSES * pass_work(block))
            return own, bat.work

        jobs = list(zip(blocks, self.bat.rng.spawn(len(blocks)), strict=True))
        flown = list(map(self._charged, self.run.map(generation, jobs, self.operator_work)))
        whole = self.bat.evaluate(self.level, joined(blocks, flown))
        return self._call(self.bat.move, self.level, whole)

    def _admit(self, scout: Position, archive: list[Position], leader: Position) -> None:
        """Selection. Twins stay out, since they would leave nothing to recombine."""
        if not any(self._same(scout, other) for other in (leader, *archive)):
            if len(archive) == ARCHIVE_SIZE:
                del archive[min(range(3), key=lambda oldest: archive[oldest].score)]
            archive.append(scout)

    def _scout(self, index: int, bundles: Indices | None = None) -> Costed:
        """A new bat's position and its cost. It depends on the index alone, not on the swarm."""
        bat = self.bat.sibling(self.level, self.run.rng(Stream.FIRST_SCOUT + index))
        if index < FIRST_SCOUTS:
            self.first_work.append(bat.scratch.work)
        if bundles is not None:
            position = bat.scout_bundles(self.level, bundles)
        elif index >= QUICK_SCOUTS and index % DEEP_EVERY == 0:
            position = bat.fly(self.level, bat.evaluate(self.level, bat.restart(self.level)))
        else:
            position = bat.scout(self.level) if index or self.dense else bat.lead(self.level)
        return position, bat.work

    def _later_scout(self, index: int) -> Costed:
        return self._scout(FIRST_SCOUTS + index)

    def _charged(self, result: Costed) -> Position:
        """Work counts when its result is taken, so that the threads cannot sway the stop."""
        self.others_work += result[1]
        return result[0]

    def _gain(self, before: Position, after: Position) -> float:
        return (after.score - before.score) / (self.objective.total_weight or 1.0)

    def _same(self, one: Position, other: Position) -> bool:
        return abs(self._gain(one, other)) < 1e-10

    def _call(self, operator: Callable[..., T], *arguments: Any) -> T:
        return self.run.call(operator, *arguments, work=self.operator_work)
