"""The V-cycle on levels that outgrow the cache, in rounds that threads share.

After Gottesbüren and Hamann (2022), Deterministic parallel hypergraph partitioning. A level
that is small enough is handed to the compiled cycle of one thread.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from swarm_nx.graph import close_gaps
from swarm_nx.kernels.communities.contract import contract_groups, list_members, renumber
from swarm_nx.kernels.communities.cycle import MAX_COPIES, MAX_LEVELS, v_cycle
from swarm_nx.kernels.communities.layers import merge_layers
from swarm_nx.kernels.communities.level import (
    CACHED_ARCS,
    MAX_SIZE,
    NODE_WORK,
    SIZE,
    Level,
    Scratch,
    new_scratch,
)
from swarm_nx.kernels.communities.move import MAX_GREEDY_SWEEPS, tally, temperature_at
from swarm_nx.kernels.communities.rounds import (
    Ballot,
    choose_groups,
    choose_moves,
    join_groups,
    make_moves,
)
from swarm_nx.kernels.jit import Indices
from swarm_nx.team import Team, even_cuts

WIDE_ARCS = 1_000_000  # below, one thread's moves, each of which sees the last, are as quick
ROUNDS = 16  # of a sweep; with fewer, too many neighbours choose without seeing each other
GREEDY_PASSES = 6.0  # at one level; simultaneous moves take longer to settle
HASTY_PASSES = 2.0  # the same in a cycle whose partition may be rough
COARSE_CYCLES = 2  # further ones on the small levels, where meshes gain much at little cost
BUSY_SHARE = 0.15  # if more of a round's nodes move, waking all costs less than telling neighbours
LOOSE_SHARE = 0.001  # of the nodes; where heat frees more, refinement repays its cost
ARC_STEPS = 5  # of a thread's work, for each arc that it scans


def is_wide(level: Level) -> bool:
    return len(level.indices) >= WIDE_ARCS


class WideCycle:
    """The steps of one cycle, with a scratch space and a ballot for each thread."""

    def __init__(
        self, level: Level, penalty: float, rng: np.random.Generator, scratch: Scratch, team: Team
    ) -> None:
        self.penalty, self.rng, self.scratch = penalty, rng, scratch
        self.team = team.for_work(ARC_STEPS * len(level.indices) / ROUNDS)
        n, parts = len(level.mass), range(self.team.size)
        # Their generators are seeded anew for each node. Memory that stays unused costs nothing.
        spare = np.random.default_rng(0)
        self.scratches = [new_scratch(n, spare, scratch.halt, 0.0, scratch.bounds) for _ in parts]
        self.ballots = [
            Ballot(np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n)) for _ in parts
        ]

    def cycle(
        self, level: Level, labels: Indices, heat: float, sweeps: int, hasty: bool, polish: bool
    ) -> None:
        """As `v_cycle`. The gains of simultaneous moves do not add up, so it returns none."""
        passes = HASTY_PASSES if hasty else GREEDY_PASSES
        finer: list[tuple[Level, Indices, Indices, list[Indices]]] = []
        arcs_left = MAX_COPIES * len(level.indices)
        while len(level.indices) > CACHED_ARCS:
            rounds, before = self._deal(len(labels)), labels.copy()
            self.move(level, labels, heat, sweeps, passes, rounds)
            arcs_left -= len(level.indices)
            if self.scratch.halt[0] or arcs_left < 0 or len(finer) == MAX_LEVELS:
                break
            if not finer and (hasty or self._is_solid(before, labels, sweeps)):
                groups = labels.copy()
            else:
                groups = self._refine(level, labels, rounds)
            n_groups = _number_by_community(groups, labels)
            if n_groups == len(labels):
                break
            finer.append((level, labels, groups, rounds))
            level = self.contracted(level, groups, n_groups)
            labels = carried(level, groups, labels)
        else:
            scratch = self.scratch._replace(greedy_passes=GREEDY_PASSES)
            v_cycle(level, labels, self.penalty, heat, sweeps, False, polish, scratch)
            for _ in range(COARSE_CYCLES if polish and finer else 0):
                if v_cycle(level, labels, self.penalty, 0.0, 0, False, True, scratch) <= 0:
                    break
        while finer:
            coarse, (level, labels, groups, rounds) = labels, finer.pop()
            coarse.take(groups, out=labels, mode="clip")
            if polish:
                self.move(level, labels, 0.0, 0, passes, rounds)

    def move(
        self,
        level: Level,
        labels: Indices,
        heat: float,
        hot_sweeps: int,
        greedy_passes: float = GREEDY_PASSES,
        rounds: list[Indices] | None = None,
    ) -> None:
        """As `move_nodes`. `rounds` lists the nodes of each, and is drawn if it is not given."""
        rounds = rounds or self._deal(len(labels))
        masses, slack = tally(level, labels), np.full(len(labels), -1.0)
        work, full_pass = self.scratch.work, len(level.indices) + NODE_WORK * len(labels)
        last_sweep = full_pass
        for sweep in range(hot_sweeps + MAX_GREEDY_SWEEPS):
            if sweep <= hot_sweeps:
                limit = work[0] + greedy_passes * full_pass
            temperature = temperature_at(sweep, heat, hot_sweeps)
            terms = slack, masses, self.penalty, temperature, int(self.rng.integers(2**62))
            before, moved, busy = int(work[0]), 0, False
            for nodes in rounds:
                if self.scratch.halt[0]:
                    return
                votes = self._vote(choose_moves, level, labels, nodes, terms, last_sweep)
                busy = busy or sum(voters for _, voters in votes) > BUSY_SHARE * len(nodes)
                for vote in votes:
                    moved += make_moves(level, labels, *terms[:3], *vote, not busy, self.scratch)
            last_sweep = int(work[0]) - before
            if busy:
                slack.fill(-1.0)
            if sweep >= hot_sweeps and (moved == 0 or work[0] > limit):
                break

    def contracted(self, level: Level, groups: Indices, n_groups: int) -> Level:
        """As `contract`. Each thread writes the rows of a range of groups."""
        members, starts = list_members(groups, n_groups)
        # numpy, unlike numba, asks for huge pages for large arrays.
        into, amounts = np.empty_like(level.indices), np.empty_like(level.weights)
        indptr, totals = np.zeros(n_groups + 1, np.uint32), np.zeros((n_groups, SIZE + 1))
        coarse = Level(indptr, into, amounts, totals)
        # A range starts where it would if no arcs were merged.
        most = np.zeros(len(members) + 1, np.uint32)
        np.cumsum(np.diff(level.indptr).take(members), out=most[1:])
        most = most.take(starts)
        cuts = [(first, last) for first, last in even_cuts(most, self.team.size) if first < last]
        calls = [
            (level, groups, members, starts, first, last, coarse, int(most[first]), scratch)
            for (first, last), scratch in zip(cuts, self.scratches, strict=False)
        ]
        self.team.each(contract_groups, calls)
        for first, last in cuts:
            indptr[first + 1 : last + 1] -= most[first] - indptr[first]
        firsts = [first for first, _ in cuts]
        close_gaps((into, amounts), most[firsts], indptr[[*firsts, n_groups]])
        arcs = int(indptr[-1])
        for array in into, amounts:
            array.resize(arcs, refcheck=False)
        self.scratch.work[0] += len(level.indices) + NODE_WORK * len(groups)
        return Level(indptr, into, amounts, totals, merge_layers(level.layers, members, starts))

    def _is_solid(self, before: Indices, after: Indices, hot_sweeps: int) -> bool:
        """Whether the finest communities may be contracted whole, as refining them gains nothing.

        So it is where they have just grown from singletons and settled, or where heat frees next to
        none of their nodes. Full communities could not regroup, so bounded ones are always refined.
        """
        if self.scratch.bounds[MAX_SIZE] < np.inf:
            return False
        if np.array_equal(before, np.arange(len(before))):
            return True
        return hot_sweeps > 0 and int((before != after).sum()) < LOOSE_SHARE * len(before)

    def _refine(self, level: Level, labels: Indices, rounds: list[Indices]) -> Indices:
        groups = np.arange(len(labels), dtype=np.uint32)
        masses = tally(level, groups)
        terms = groups, masses, self.penalty, int(self.rng.integers(2**62))
        for nodes in rounds:
            for vote in self._vote(choose_groups, level, labels, nodes, terms, len(level.indices)):
                join_groups(level, groups, masses, *vote)
        return groups

    def _deal(self, n_nodes: int) -> list[Indices]:
        nodes, starts = list_members(
            self.rng.integers(ROUNDS, size=n_nodes, dtype=np.uint32), ROUNDS
        )
        return np.split(nodes, starts[1:-1])

    def _vote(
        self,
        choose: Callable[..., int],
        level: Level,
        labels: Indices,
        nodes: Indices,
        terms: tuple[Any, ...],
        sweep_work: int,
    ) -> list[tuple[Ballot, int]]:
        """Let a round's nodes choose, on as many threads as a sweep of this work repays."""
        team = self.team.for_work(ARC_STEPS * sweep_work / ROUNDS)
        shares = (np.uint32(len(level.indices) * part // team.size) for part in range(1, team.size))
        borders = (nodes.searchsorted(np.uint32(level.indptr.searchsorted(x))) for x in shares)
        cuts = pairwise([0, *borders, len(nodes)])
        calls = [
            (level, labels, nodes[first:last], *terms, ballot, scratch)
            for (first, last), ballot, scratch in zip(
                cuts, self.ballots, self.scratches, strict=False
            )
        ]
        voters = team.each(choose, calls)
        for scratch in self.scratches:
            self.scratch.work[0] += scratch.work[0]
            scratch.work[0] = 0
        return list(zip(self.ballots, voters, strict=False))


def _number_by_community(groups: Indices, labels: Indices) -> int:
    """Renumber groups in place so that neighbours lie close in memory; return their count."""
    order, _ = list_members(labels, len(labels))
    in_order = groups.take(order)
    count = renumber(in_order, len(labels))
    groups[order] = in_order
    return count


def carried(core: Level, groups: Indices, labels: Indices) -> Indices:
    """A partition, restated on `core`, whose nodes are `groups`."""
    coarse = np.empty(len(core.mass), np.uint32)
    coarse[groups] = labels
    renumber(coarse, len(labels))
    return coarse
