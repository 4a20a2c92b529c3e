"""The partition with the most evidence, from the swarm's partitions at several resolutions.

No one resolution suits large and small communities at once. Each offers the borders that it
sees, and the evidence keeps those that are worth their cost. Resolutions here are multiples of
the neutral one.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import call
from typing import NamedTuple

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.independent import run_independently
from swarm_nx.kernels.communities.contract import renumber
from swarm_nx.kernels.communities.level import pass_work
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.ascent import Ascent
from swarm_nx.methods.communities.climb import one_cycle
from swarm_nx.methods.communities.evidence import (
    DOUBT_BITS,
    Evidence,
    Groups,
    Reading,
    Verdict,
    neutral_resolution,
)
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.communities.problem import Constraints, Problem
from swarm_nx.methods.communities.search import OPERATOR_STEPS, search
from swarm_nx.run import HaltedError, Run, Stream

# Merging mends a partition that is too fine, and little mends one that is too coarse.
FIRST_RESOLUTIONS = 2.0, 8.0
USUAL_OPERATORS = 10  # the work of a whole search, for the progress bar alone
MOST_ROUNDS = 10  # of climbs; a guard, since resolutions mostly triple in each
FEW_MERGES = 0.7  # where a climb keeps this share of its communities, it may not be fine enough
# Weak groups show only near their own resolution, so without evidence we go on to this size.
SMALLEST_MEAN_SIZE = 8
# The passes of the first and of the longest search. The last digits of modularity do not make
# communities truer, so a search is only lengthened while the evidence grows.
PASSES = {"fast": (1, 64), "normal": (8, 512), "thorough": (512, 8192)}
LONGER = 4  # each time
LEAST_DISCOUNTED = 0.3  # of the implied resolution; lower, a search would only merge
SMALL_ARCS = 16_000  # below this, longer searches cost only milliseconds
# These three are shares of the evidence.
LARGE_GAIN = 0.005  # which repays a longer search
SAME = 1e-4  # where two climbs end so close, a search finds nothing more
RIVAL = 0.75  # a reading whose first climbs reach less of the other's will not overtake it
# These two are bits for each edge.
WEAK_BITS = 0.6  # with less, a climb's pieces are so impure that merging them can join two groups
FAINT_BITS = 0.05  # with less, single climbs may miss the groups altogether


class Choice(NamedTuple):
    labels: Indices
    verdict: Verdict

    @property
    def bits(self) -> float:
        """Of the components that are better split; if none is, how far they are behind."""
        bits = self.verdict.by_component
        return float(bits.clip(0).sum() or bits.sum() or -np.inf)


def most_evident(
    evidence: Evidence,
    name: ObjectiveName,
    limits: Constraints,
    run: Run,
    starts: Sequence[Indices] = (),
    islands: int = 1,
) -> Indices:
    """A component stays whole where its best split is clearly behind that."""
    if islands > 1:
        with run.stage(0.0, 0.5):
            job = evidence.graph, name, limits
            starts = [*starts, *run_independently(run, _once, job, range(islands), Stream.ISLANDS)]
    climbers = [_Climber(each, name, run) for each in evidence.readings]
    # No one knows how many climbs it will take, so progress is estimated from the clock.
    usual_seconds, begun = 1e-9 * USUAL_OPERATORS * climbers[0].work, 0.5 * (islands > 1)
    gauging = run.gauging(lambda: max(begun, run.seconds / (run.seconds + usual_seconds / 2)))
    with gauging, run.stage(begun, begun, scored=False):
        with suppress(HaltedError):
            _climb_and_search(climbers, list(map(evidence.within_components, starts)), run)
        found = [each.ascent.connected(each.best.labels) for each in climbers]
        choices = [Choice(labels, evidence.of(labels)) for labels in found]
        labels = found[0] if len(found) == 1 else _best_by_component(choices, evidence.components)
        verdict = choices[0].verdict if len(found) == 1 else evidence.of(labels)
        labels = evidence.whole_where_unfounded(labels, verdict)
        if not limits.met_by(labels):
            leader = max(climbers, key=lambda each: each.best.bits)
            labels = _within_limits(leader, evidence, limits, starts)
    run.report(1.0)
    return labels


def repeat_most_evident(
    graph: Graph, name: ObjectiveName, limits: Constraints, repeats: int, run: Run
) -> list[Indices]:
    """Partitions from runs that share nothing, not even a warm start."""
    return run_independently(run, _once, (graph, name, limits), range(repeats), Stream.REPEATS)


def _once(job: tuple[Graph, ObjectiveName, Constraints], _: int, run: Run) -> Indices:
    graph, name, limits = job
    return most_evident(Evidence(graph), name, limits, run)


def _climb_and_search(climbers: list["_Climber"], starts: list[Indices], run: Run) -> None:
    """Each reading makes its first climbs, and those that may still win go on."""
    for climber in climbers:
        for labels in starts:
            climber.offer(labels)
    tasks = [task for climber in climbers for task in climber.climbs(FIRST_RESOLUTIONS)]
    climbed = iter(run.map(call, tasks, climbers[0].work))
    for climber in climbers:
        climber.take([next(climbed) for _ in FIRST_RESOLUTIONS])
    leader = max(climbers, key=lambda each: each.best.bits)
    for climber in climbers:
        if leader.bits_per_edge < FAINT_BITS or climber.best.bits >= RIVAL * leader.best.bits:
            climber.climb_on()
            climber.divide()
            climber.search_longer()


class _Climb(NamedTuple):
    resolution: float
    n_communities: int
    """Before any were merged."""
    choice: Choice


class _Climber:
    """The search under one reading of the edges. `best` is always a valid answer."""

    def __init__(self, reading: Reading, name: ObjectiveName, run: Run) -> None:
        self.reading, self.name, self.run = reading, name, run
        neutral = neutral_resolution(reading.graph, name)
        self.standard = Objective.of(reading.graph, name, neutral).standardised()
        self.work = OPERATOR_STEPS * pass_work(self.standard.level)
        self.ascent = Ascent(reading, run.rng(Stream.ASCENT, 0), run)
        self.best = self._judged(reading.whole)
        self.n_climbs, self.is_confirmed = 0, False
        self.finest = _Climb(0.0, 0, self.best)

    @property
    def bits_per_edge(self) -> float:
        return 2 * self.best.bits / len(self.reading.graph.indices)

    @property
    def implied(self) -> float:
        # Rounded, so that the scale of the weights cannot sway a search.
        return float(f"{self.best.verdict.implied[self.name] or 1.0:.3g}")

    @property
    def discounted(self) -> float:
        """The implied resolution knows only the fit. The cost of naming favours a lower one."""
        fit, cost, *_ = self.best.verdict
        saved = 1 - cost.sum() / fit.sum() if fit.sum() > 0 else 1.0
        return float(f"{self.implied * max(saved, LEAST_DISCOUNTED):.3g}")

    @property
    def first_passes(self) -> int:
        small = len(self.reading.graph.indices) < SMALL_ARCS and self.run.effort != "thorough"
        return PASSES[self.run.effort][0] * (LONGER**2 if small else 1)

    def problem(self, resolution: float) -> Problem:
        return Problem(replace(self.standard, penalty=self.standard.penalty * resolution))

    def climbs(self, resolutions: Sequence[float]) -> list[partial[_Climb]]:
        """Tasks that are independent of each other."""
        first, self.n_climbs = self.n_climbs + 1, self.n_climbs + len(resolutions)
        return [partial(self._climb, *job) for job in enumerate(resolutions, first)]

    def take(self, climbs: list[_Climb]) -> None:
        self.finest = max(self.finest, *climbs, key=lambda climb: climb.resolution)
        self._combine([climb.choice for climb in climbs])
        self.run.report(0.0)

    def offer(self, labels: Indices) -> None:
        self._combine([self._judged(self.run.call(self.ascent.moved, labels, work=self.work))])

    def climb_on(self) -> None:
        for _ in range(MOST_ROUNDS):
            resolutions = self._next_resolutions()
            if not resolutions or self.run.out_of_time():
                return
            self.take(self.run.map(call, self.climbs(resolutions), self.work))

    def divide(self) -> None:
        """Weak groups that were merged show best without the rest of the graph."""
        for _ in range(MOST_ROUNDS):
            if (
                self.is_confirmed
                or not 0 < self.bits_per_edge < WEAK_BITS
                or self.run.out_of_time()
            ):
                return
            before = self.best
            self._combine([self.run.call(self._divided, before.labels, work=self.work)])
            if _gained(before, self.best) < LARGE_GAIN:
                return

    def search_longer(self) -> None:
        """Swarms from the best partition, each longer than the last, while they gain much."""
        (shortest, longest), passes = PASSES[self.run.effort], self.first_passes
        if self.bits_per_edge < FAINT_BITS and not self.run.out_of_time():
            afresh = min(shortest * LONGER**2, longest)
            self.offer(search(self.problem(1.0), self.run, [], afresh))
        elif self.is_confirmed and self.run.effort != "thorough":
            return
        while passes <= longest and self.best.bits > -DOUBT_BITS and not self.run.out_of_time():
            before = self.best
            self.offer(search(self.problem(self.discounted), self.run, [before.labels], passes))
            if _gained(before, self.best) < LARGE_GAIN:
                return
            passes *= LONGER

    def _next_resolutions(self) -> list[float]:
        """Ever higher ones, until they are plainly too high."""
        highest, count, (labels, _) = self.finest
        implied, n_components = self.implied, len(self.reading.whole.homes)
        if self.best.bits <= 0:
            between = [highest / 2] if self.n_climbs == len(FIRST_RESOLUTIONS) else []
            has_room = count * SMALLEST_MEAN_SIZE < len(labels)
            return between + ([2 * highest, 4 * highest] if has_room else [])
        if implied > highest:  # and a partition that is too coarse implies too little
            return [1.5 * implied, 6 * implied]
        if 2 * implied > highest:
            return [4 * implied]
        kept_most = int(labels.max()) + 1 - n_components > FEW_MERGES * (count - n_components)
        return [3 * highest] if kept_most and not self.is_confirmed else []

    def _climb(self, index: int, resolution: float) -> _Climb:
        labels = one_cycle(self.problem(resolution), self.run)
        ascent = Ascent(self.reading, self.run.rng(Stream.ASCENT, index), self.run)
        count = int(np.count_nonzero(np.bincount(labels)))
        return _Climb(resolution, count, self._judged(ascent.improved(labels)))

    def _divided(self, labels: Indices) -> Choice:
        """From a climb within each community, without the edges to others."""
        graph = self.reading.graph
        sources, targets = graph.arc_sources(), graph.indices
        inner = (sources < targets) & (labels.take(sources) == labels.take(targets))
        inside = Graph.from_edges(len(labels), sources[inner], targets[inner], graph.weights[inner])
        goal = Objective.of_parts(inside, labels).standardised()
        pieces = one_cycle(Problem(goal), self.run)
        return self._judged(self.ascent.improved(pieces))

    def _combine(self, found: list[Choice]) -> None:
        """Keep the best of these and the earlier best, and cut it by the runner-up."""
        ranked = sorted([self.best, *found], key=lambda choice: choice.bits, reverse=True)
        self._keep_best(ranked)
        self.is_confirmed = _gained(ranked[1], self.best) < SAME
        if not self.is_confirmed:
            parents = self.best.labels, ranked[1].labels
            child = self.run.call(self.ascent.crossed, *parents, work=self.work)
            self._keep_best([self.best, self._judged(child)])

    def _keep_best(self, choices: list[Choice]) -> None:
        labels = _best_by_component(choices, self.reading.nodes.components)
        known = next((choice for choice in choices if choice.labels is labels), None)
        self.best = known or self._judged(self.reading.grouped(self.reading.nodes, labels))

    def _judged(self, groups: Groups) -> Choice:
        return Choice(groups.labels, self.reading.judge(groups))


def _gained(before: Choice, after: Choice) -> float:
    if before.bits == -np.inf:
        return np.inf if after.bits > -np.inf else 0.0
    return (after.bits - before.bits) / max(abs(before.bits), DOUBT_BITS)


def _best_by_component(choices: Sequence[Choice], components: Indices) -> Indices:
    """Each component's best split, even one that is behind leaving it whole."""
    bits = np.array([np.where(v.cost > 0, v.by_component, -np.inf) for _, v in choices])
    near_best = bits >= bits.max(axis=0) - 1e-6
    if near_best.all(axis=1).any():
        return choices[near_best.all(axis=1).argmax()].labels
    winners, n_nodes = near_best.argmax(axis=0)[components], len(components)
    own = np.choose(winners, [choice.labels for choice in choices])
    labels = (own + winners * n_nodes).astype(np.uint32)
    renumber(labels, len(choices) * n_nodes)
    return labels


def _within_limits(
    climber: _Climber, evidence: Evidence, limits: Constraints, starts: Sequence[Indices]
) -> Indices:
    """Where the best partition breaks a limit: the best that swarms find which keep to them all."""
    run, found = climber.run, [labels for labels in starts if limits.met_by(labels)]
    for resolution in dict.fromkeys([climber.implied, 1.0, 2 * climber.implied]):
        if found and run.out_of_time():
            break
        problem = replace(climber.problem(resolution), constraints=limits)
        found.append(search(problem, run, [climber.best.labels], LONGER * climber.first_passes))
    best = max(found, key=lambda labels: evidence.of(labels).bits)
    ascent = climber.ascent
    moved = ascent.connected(ascent.moved(evidence.within_components(best)).labels)
    whole = evidence.whole_where_unfounded(best, evidence.of(best))
    allowed = filter(limits.met_by, [best, moved, whole])
    return max(allowed, key=lambda labels: evidence.of(labels).bits)
