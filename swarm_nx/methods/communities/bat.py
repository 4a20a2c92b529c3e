"""What one bat can do: scout, restart, fly, cross two positions, and follow the elite."""

from collections.abc import Sequence
from math import exp
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from swarm_nx.kernels.communities.contract import connected_pieces, contract, induce, renumber
from swarm_nx.kernels.communities.cycle import v_cycle
from swarm_nx.kernels.communities.level import Level, new_scratch, pass_work
from swarm_nx.kernels.communities.move import move_nodes, tally
from swarm_nx.kernels.jit import Flag, Floats, Indices
from swarm_nx.methods.communities.objective import score_terms
from swarm_nx.methods.communities.wide import WideCycle, carried, is_wide
from swarm_nx.run import HaltedError
from swarm_nx.team import ALONE, Team

# Loudness is the temperature of a cycle, in units of one edge. Frequency multiplies the
# resolution: high ones split communities and low ones fuse them.
QUIET = 0.35  # frees only the nodes that are nearly tied
TIE_LOUDNESS = 1e-9  # breaks only exact ties; more would drown the hints of weak structure
SCOUT_LOUDNESS = 0.5  # makes scouts differ
CROSS_LOUDNESS = 1.0  # the pieces of a cross are heavier than nodes
FLIGHT_LOUDNESS = 0.3, 1.5  # graphs differ in the heat that helps, so each flight draws its own
FLIGHT_LOG_FREQUENCY = -0.7, 1.4  # mostly splitting, since the next cycle fuses again
RESTART_LOG_FREQUENCY = -0.2, 0.5  # likewise, but there is no old position to fall back on
HOT_SWEEPS = 2  # more cost more than they gain in a flight
GREEDY_PASSES = 1.5  # at one level, after which the next level gains more
CALL_WORK = 4000  # calling a cycle from Python, in arcs; it keeps budgets fair on tiny graphs
MAX_FOLLOW_STEPS = 30  # solve a tiny core
FOLLOW_RESTART_SHARE = 0.3  # of those steps; restarts reach optima that flights cannot
_HASH_MULTIPLIER = np.uint32(2654435761)


class Position(NamedTuple):
    """A partition, whose labels lie below the number of nodes, and its engine score."""

    labels: Indices
    score: float


class Tuning(NamedTuple):
    """What all the bats of a swarm share."""

    penalty: float
    heat_unit: float
    bounds: Floats | None = None
    most_communities: int = 0
    frequency: float = 1.0
    """Round which bounded bats explore."""
    team: Team = ALONE


by_score = attrgetter("score")


class Bat:
    """The operators, with one generator and one count of work. Not for two threads at once."""

    def __init__(self, n_nodes: int, tuning: Tuning, rng: np.random.Generator, halt: Flag) -> None:
        self.tuning, self.penalty, self.rng = tuning, tuning.penalty, rng
        self.scratch = new_scratch(n_nodes, rng, halt, GREEDY_PASSES, tuning.bounds)

    @property
    def work(self) -> int:
        return int(self.scratch.work[0])

    def sibling(self, level: Level, rng: np.random.Generator) -> Self:
        """A bat of the same kind, for another thread or another graph."""
        return type(self)(len(level.mass), self.tuning, rng, self.scratch.halt)

    def lead(self, level: Level) -> Position:
        """The best partition that one cycle gives."""
        labels = singletons(level)
        self.cycle(level, labels, loudness=TIE_LOUDNESS, sweeps=1)
        return self.evaluate(level, labels)

    def scout(self, level: Level) -> Position:
        """A quicker, rougher partition. It is of use for where it differs from others."""
        if self.tuning.bounds is not None:  # full communities, contracted whole, could not regroup
            return self.lead(level)
        labels = singletons(level)
        self.cycle(level, labels, loudness=SCOUT_LOUDNESS, hasty=True)
        return self.evaluate(level, labels)

    def scout_bundles(self, level: Level, bundles: Indices) -> Position:
        """First with each bundle as one node, which shows what is too faint in any single layer."""
        coarse = self.contracted(level, bundles, int(bundles.max()) + 1)
        labels = self.climb(coarse, self.scout(coarse), QUIET).labels.take(bundles)
        del coarse  # It may be nearly as large as the graph.
        return self.climb(level, self.evaluate(level, labels), QUIET)

    def restart(self, level: Level, otherwise: Indices | None = None) -> Indices:
        """A fresh partition, grown from singletons; `otherwise` if none within bounds is found."""
        labels = singletons(level)
        self.cycle(level, labels, frequency=exp(self.rng.uniform(*RESTART_LOG_FREQUENCY)))
        self.cycle(level, labels, loudness=QUIET)
        return labels

    def climb(
        self, level: Level, start: Position, loudness: float = 0.0, sweeps: int = HOT_SWEEPS
    ) -> Position:
        """One cycle at the true resolution. Only a loud or a wide one can end lower."""
        labels = start.labels.copy()
        gain = self.cycle(level, labels, 1.0, loudness, sweeps)
        return (
            self.evaluate(level, labels) if gain is None else Position(labels, start.score + gain)
        )

    def fly(self, level: Level, own: Position) -> Position:
        """The random perturbation: shake a copy, then keep the parts of the change that help."""
        labels, frequency = own.labels.copy(), exp(self.rng.uniform(*FLIGHT_LOG_FREQUENCY))
        self.cycle(level, labels, frequency, self.rng.uniform(*FLIGHT_LOUDNESS))
        self.cycle(level, labels)
        return self.cross(level, own, labels)

    def cross(self, level: Level, own: Position, other: Indices) -> Position:
        """Search where two partitions differ; the result is no worse than either."""
        core, groups = self._agreement(level, [own.labels, other])
        parents = [self.evaluate(core, carried(core, groups, each)) for each in (own.labels, other)]
        start = max(parents, key=by_score)
        child = self.climb(core, self.climb(core, start, CROSS_LOUDNESS))
        child = max(child, start, key=by_score)
        return Position(child.labels.take(groups), child.score) if child.score >= own.score else own

    def follow(self, level: Level, parents: Sequence[Position], work: float) -> Position:
        """The directed perturbation: spend this work where the parents differ, from the best."""
        core, groups = self._agreement(level, [parent.labels for parent in parents])
        best, limit = max(parents, key=by_score), self.work + work
        child = self.climb(core, self.evaluate(core, carried(core, groups, best.labels)))
        for _ in range(MAX_FOLLOW_STEPS):
            if self.work >= limit:
                break
            if self.rng.random() < FOLLOW_RESTART_SHARE:
                child = self.cross(core, child, self.restart(core, child.labels))
            else:
                child = self.fly(core, child)
        child = self.move(level, Position(child.labels.take(groups), child.score))
        return max(child, best, key=by_score)

    def evaluate(self, level: Level, labels: Indices) -> Position:
        _, cut, null = score_terms(level, labels, self.tuning.team)
        self.scratch.work[0] += pass_work(level) // 2
        return Position(labels, -cut - self.penalty * null)

    def move(
        self, level: Level, start: Position, loudness: float = 0.0, sweeps: int = 0
    ) -> Position:
        """Moves of single nodes only, without the coarser levels of a cycle."""
        labels, heat = start.labels.copy(), loudness * self.tuning.heat_unit
        if is_wide(level):
            self._wide(level, self.penalty).move(level, labels, heat, sweeps)
            return self.evaluate(level, labels)
        awake, masses = np.full(len(labels), -1.0), tally(level, labels)
        gain = move_nodes(level, labels, awake, masses, self.penalty, heat, sweeps, self.scratch)
        return Position(labels, start.score + gain)

    def contracted(self, level: Level, groups: Indices, n_groups: int) -> Level:
        if is_wide(level):
            return self._wide(level, self.penalty).contracted(level, groups, n_groups)
        return contract(level, groups, n_groups, self.scratch)

    def induced(self, level: Level, members: Indices) -> Level:
        """The subgraph on `members`, in their order and with their masses."""
        arcs = int((level.indptr[1:][members] - level.indptr[members]).sum())
        self.scratch.work[0] += arcs
        mass = level.mass.take(members, axis=0)
        return induce(level, members, mass, np.empty(arcs, np.uint32), np.empty(arcs))

    def _agreement(self, level: Level, parents: Sequence[Indices]) -> tuple[Level, Indices]:
        """Contract the pieces on which the parents agree."""
        groups = common_pieces(level, parents)
        self.scratch.work[0] += pass_work(level)
        return self.contracted(level, groups, renumber(groups, len(groups))), groups

    def cycle(
        self,
        level: Level,
        labels: Indices,
        frequency: float = 1.0,
        loudness: float = 0.0,
        sweeps: int = HOT_SWEEPS,
        hasty: bool = False,
    ) -> float | None:
        """One V-cycle on `labels`, in place. It returns the gain at its own frequency, if known."""
        penalty, heat = self.penalty * frequency, loudness * self.tuning.heat_unit
        self.scratch.work[0] += CALL_WORK
        # Polishing at a shifted resolution would be undone by the next cycle.
        manner = heat, sweeps if heat else 0, hasty, frequency == 1
        gain = None
        if is_wide(level):
            self._wide(level, penalty).cycle(level, labels, *manner)
        else:
            gain = v_cycle(level, labels, penalty, *manner, self.scratch)
        if self.scratch.halt[0]:
            raise HaltedError
        return gain

    def _wide(self, level: Level, penalty: float) -> WideCycle:
        return WideCycle(level, penalty, self.rng, self.scratch, self.tuning.team)


def common_pieces(level: Level, parents: Sequence[Indices]) -> Indices:
    """The connected pieces that no parent cuts."""
    # A collision, one chance in 2**32, would only join two pieces: scores are recomputed.
    key = parents[0]
    for labels in parents[1:]:
        key = key * _HASH_MULTIPLIER + labels
    return connected_pieces(level, key)


def singletons(level: Level) -> Indices:
    return np.arange(len(level.mass), dtype=np.uint32)
