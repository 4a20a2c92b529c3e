"""Moves and refinement in rounds, for levels that outgrow the cache.

In a round, some of the nodes choose against frozen labels, on any number of threads. One thread
then carries out those choices that still hold. A node draws its luck from a seed of its own, so
nothing depends on how a round is shared.
"""

from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.communities.contract import choose_group, join_group
from swarm_nx.kernels.communities.layers import UNSEEN, layer_overlap
from swarm_nx.kernels.communities.level import (
    AHEAD,
    MAX_SIZE,
    NODE_WORK,
    SIZE,
    Level,
    Scratch,
    fetch_ahead,
    has_room,
    overlap,
)
from swarm_nx.kernels.communities.move import (
    REACH,
    Tally,
    choose_move,
    make_move,
    may_depart,
    unsettle_neighbours,
)
from swarm_nx.kernels.jit import Floats, Indices, inline, kernel
from swarm_nx.kernels.memory import prefetch
from swarm_nx.kernels.rng import reseed

CACHED_LABELS = 30_000  # the totals of more communities are fetched ahead too


class Ballot(NamedTuple):
    """The nodes of one part of a round that want to move, where to, and how much."""

    nodes: Indices
    choices: Indices
    margins: Floats  # what a move may add to the null term, and still be the choice


@inline
def _null_rise(level: Level, node: int, own: int, choice: int, masses: Tally) -> float:
    """How much a move adds to the sum of OUT * IN, but for a constant of the node."""
    totals, table, _ = masses
    rise = -overlap(level.mass, node, totals, own)
    rise -= layer_overlap(level.layers, node, table, own, np.bool_(False))
    if choice != UNSEEN:
        rise += overlap(level.mass, node, totals, choice)
        rise += layer_overlap(level.layers, node, table, choice, np.bool_(False))
    return rise


@kernel
def choose_moves(
    level: Level, labels: Indices, nodes: Indices, slack: Floats, masses: Tally, penalty: float,
    temperature: float, seed: int, ballot: Ballot, scratch: Scratch,
) -> int:  # fmt: skip
    """Fill the ballot for those of `nodes` that are awake, and return its length."""
    awake, count = scratch.order, 0
    bounded = scratch.bounds[MAX_SIZE] < np.inf
    scattered = len(labels) - np.int64(masses.vacant[0]) > CACHED_LABELS
    for node in nodes:
        awake[count] = node
        count += slack[node] < REACH * temperature
    voters = spent = 0
    for place in range(count):
        fetch_ahead(level, awake, place, count, labels)
        if scattered:
            node = awake[min(place + 1, count - 1)]
            for arc in range(level.indptr[node], level.indptr[node + 1]):
                label = labels[level.indices[arc]]
                prefetch(masses.totals, label)
                prefetch(scratch.link, label)
        node = awake[place]
        if bounded and not may_depart(
            masses.totals, labels[node], level.mass, node, scratch.bounds
        ):
            continue
        reseed(scratch.rng, seed, node)
        move = choose_move(level, labels, node, masses, penalty, temperature, scratch)
        slack[node] = move.slack
        spent += move.work
        if move.label != labels[node]:
            rise = _null_rise(level, node, labels[node], move.label, masses)
            ballot.nodes[voters], ballot.choices[voters] = node, move.label
            ballot.margins[voters] = move.margin + penalty * rise
            voters += 1
    scratch.work[0] += spent
    return voters


@kernel
def make_moves(
    level: Level, labels: Indices, slack: Floats, masses: Tally, penalty: float,
    ballot: Ballot, voters: int, unsettle: bool, scratch: Scratch,
) -> int:  # fmt: skip
    """Carry out the moves that earlier ones have not spoilt, and return the work."""
    totals, mass, bounds = masses.totals, level.mass, scratch.bounds
    moved = 0
    for place in range(voters):
        later = min(place + 2 * AHEAD, voters - 1)
        prefetch(totals, ballot.choices[later])
        prefetch(totals, labels[ballot.nodes[later]])
        prefetch(mass, ballot.nodes[later])
        if unsettle:
            fetch_ahead(level, ballot.nodes, place, voters, slack)
        node, choice = ballot.nodes[place], ballot.choices[place]
        own = labels[node]
        if choice == UNSEEN:
            holds = totals[own, SIZE] > mass[node, SIZE]
        else:
            holds = totals[choice, SIZE] > 0
        if holds and bounds[MAX_SIZE] < np.inf:
            holds = may_depart(totals, own, mass, node, bounds) and (
                choice == UNSEEN or has_room(totals, choice, mass, node, bounds)
            )
        if holds and ballot.margins[place] >= penalty * _null_rise(
            level, node, own, choice, masses
        ):
            make_move(level, labels, node, choice, masses)
            moved += NODE_WORK + np.int64(level.indptr[node + 1] - level.indptr[node])
            if unsettle:
                unsettle_neighbours(level, labels, node, own, slack)
        else:
            slack[node] = -1.0
    scratch.work[0] += moved
    return moved


@kernel
def choose_groups(
    level: Level, labels: Indices, nodes: Indices, groups: Indices, masses: Tally, penalty: float,
    seed: int, ballot: Ballot, scratch: Scratch,
) -> int:  # fmt: skip
    """Fill the ballot for those of `nodes` that are still alone, and return its length."""
    totals, table, _ = masses
    alone, count = scratch.order, 0
    for node in nodes:
        alone[count] = node
        count += totals[node, SIZE] == level.mass[node, SIZE]
    voters = spent = 0
    for place in range(count):
        fetch_ahead(level, alone, place, count, labels)
        node = alone[place]
        reseed(scratch.rng, seed, node)
        choice = choose_group(level, labels, node, groups, totals, table, penalty, scratch)
        ballot.nodes[voters], ballot.choices[voters] = node, choice
        voters += choice != node
        spent += NODE_WORK + np.int64(level.indptr[node + 1] - level.indptr[node])
    scratch.work[0] += spent
    return voters


@kernel
def join_groups(level: Level, groups: Indices, masses: Tally, ballot: Ballot, voters: int) -> None:
    """A node that was joined meanwhile stays. One whose partner has moved on follows it."""
    totals, table, _ = masses
    for place in range(voters):
        later = min(place + 2 * AHEAD, voters - 1)
        prefetch(totals, ballot.choices[later])
        prefetch(totals, ballot.nodes[later])
        prefetch(level.mass, ballot.nodes[later])
        node, group = ballot.nodes[place], groups[ballot.choices[place]]
        if totals[node, SIZE] == level.mass[node, SIZE]:
            join_group(level, node, group, groups, totals, table)
