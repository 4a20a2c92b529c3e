"""Move single nodes between communities."""

from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.communities.layers import (
    UNSEEN,
    add_layers,
    at_stake,
    layer_overlap,
    less_layers,
    magnitude,
    positive_part,
    pull_on,
    total_layers,
)
from swarm_nx.kernels.communities.level import (
    COUNT,
    MAX_SIZE,
    MIN_SIZE,
    NODE_WORK,
    NOISE_SIZE,
    SIZE,
    UNLINKED_DRAWS,
    Level,
    Scratch,
    add_link,
    add_mass,
    has_room,
    overlap,
    shuffle_nodes,
    total_masses,
)
from swarm_nx.kernels.jit import Floats, Indices, inline, is_raised, kernel
from swarm_nx.kernels.rng import random_below, random_bits
from swarm_nx.kernels.vectors import one_if

# A heated node ignores options that lie this many temperatures below its own.
REACH = 4.0
MAX_GREEDY_SWEEPS = 12  # later ones move a few nodes along a border
CROWDED_ARCS = 150  # a node with more arcs to other communities mostly repeats them
# A move must gain this share of the terms involved, or rounding could swap a node for ever.
MIN_GAIN = 1e-11


class Tally(NamedTuple):
    """The masses of every label, and a stack of the labels that no node holds."""

    totals: Floats
    table: Floats  # of the further layers
    vacant: Indices  # vacant[0] is the height of the stack


@kernel
def tally(level: Level, labels: Indices) -> Tally:
    n = len(labels)
    totals = total_masses(level.mass, labels, n)
    vacant = np.empty(n + 2, np.uint32)
    height = 0
    for label in range(n):
        vacant[height + 1] = label
        height += totals[label, SIZE] == 0
    vacant[0] = height
    return Tally(totals, total_layers(level.layers, labels), vacant)


class Move(NamedTuple):
    """What a node has decided."""

    label: int  # its own to stay, or UNSEEN to stand alone
    gain: float
    margin: float  # by which that beat staying, its luck included
    slack: float
    work: int


@inline
def may_depart(totals: Floats, own: int, mass: Floats, node: int, bounds: Floats) -> bool:
    """Whether the community that a node leaves would still meet the bounds."""
    left = totals[own, SIZE] - mass[node, SIZE]
    return left >= bounds[MIN_SIZE] or (left == 0 and bounds[COUNT] == 0)


@inline
def choose_move(
    level: Level, labels: Indices, node: int, masses: Tally,
    penalty: float, temperature: float, scratch: Scratch,
) -> Move:  # fmt: skip
    """Draw a node's community from the Boltzmann distribution. Only the scratch space changes."""
    indptr, indices, weights, mass, layers = level
    totals, table, _ = masses
    link, near, picked, _, noise, rng, _, _, bounds, _ = scratch
    own, first, last = labels[node], indptr[node], indptr[node + 1]
    spent = NODE_WORK + np.int64(last - first)
    inner = outer = 0.0
    n_picked = np.uint32(0)
    for arc in range(first, last):
        foreign = one_if(labels[indices[arc]] != own)
        away = weights[arc] * foreign
        outer += positive_part(away, layers)
        inner += weights[arc] - away
        picked[n_picked] = arc
        n_picked = np.uint32(n_picked + foreign)
    shared = overlap(mass, node, totals, own) - overlap(mass, node, mass, node)
    cost = penalty * (shared + layer_overlap(layers, node, table, own, np.bool_(True)))
    stay, pull = inner - cost, penalty * pull_on(layers, node)
    # No other community can offer more than all the outer arcs and the pull together.
    outer += pull
    if stay - outer > REACH * temperature:
        return Move(own, 0.0, 0.0, stay - outer, spent)

    n_near, crowded = np.uint32(0), n_picked > CROWDED_ARCS
    for i in range(n_picked):
        arc = picked[i]
        n_near = add_link(link, near, n_near, labels[indices[arc]], weights[arc], crowded, layers)
    bounded = bounds[MAX_SIZE] < np.inf
    may_leave = bounds[COUNT] == 0 and mass[node, SIZE] >= bounds[MIN_SIZE]
    # If it is pulled or cannot stand alone, its best home may be one without an edge to it.
    for _ in range(UNLINKED_DRAWS if pull > 0 else 1 - may_leave):
        unlinked = labels[random_below(rng, len(labels))]
        near[n_near] = unlinked
        n_near = np.uint32(n_near + (unlinked != own and link[unlinked] == 0))
    draw = random_bits(rng)
    tolerance = MIN_GAIN * (magnitude(inner, layers) + outer + abs(cost))
    choice, chosen = own, stay
    highest = to_beat = stay + tolerance + temperature * noise[draw & (NOISE_SIZE - 1)]
    best, second = stay, -np.inf
    for i in range(n_near):
        label = near[i]
        value = link[label] - penalty * overlap(mass, node, totals, label)
        link[label] = 0.0
        if bounded and not has_room(totals, label, mass, node, bounds):
            continue
        # Gumbel noise turns the maximum into a draw from the Boltzmann distribution.
        luck = temperature * noise[(draw + i + 1) & (NOISE_SIZE - 1)]
        floor = min(best, highest - luck - tolerance)
        value = less_layers(value, floor, pull, penalty, layers, node, table, label)
        second = max(second, min(best, value))
        best = max(best, value)
        if value + luck > highest:
            choice, chosen, highest = label, value, value + luck
    margin = highest - to_beat
    if best < -tolerance and totals[own, SIZE] > mass[node, SIZE] and may_leave:
        choice, chosen, margin = np.uint32(UNSEEN), 0.0, -stay
    slack = max(0.0, chosen - max(second, 0.0)) if chosen == best else chosen - best
    return Move(choice, chosen - stay, margin, slack, spent + np.int64(n_picked))


@inline
def make_move(level: Level, labels: Indices, node: int, choice: int, masses: Tally) -> None:
    totals, table, vacant = masses
    own = labels[node]
    if choice == UNSEEN:
        choice = vacant[vacant[0]]
        vacant[0] -= 1
    labels[node] = choice
    add_mass(totals, own, level.mass, node, -1.0)
    add_mass(totals, choice, level.mass, node, 1.0)
    add_layers(table, own, level.layers, node, -1.0)
    add_layers(table, choice, level.layers, node, 1.0)
    if totals[own, SIZE] == 0:
        vacant[0] += 1
        vacant[vacant[0]] = own


@inline
def unsettle_neighbours(level: Level, labels: Indices, node: int, left: int, slack: Floats) -> int:
    """After a node's move from the community `left`. It returns the work."""
    indptr, indices, weights, _, layers = level
    joined = labels[node]
    for arc in range(indptr[node], indptr[node + 1]):
        other = indices[arc]
        label = labels[other]
        slack[other] -= at_stake(weights[arc], (label == left) - (label == joined), layers)
    return int(np.int64(indptr[node + 1] - indptr[node]))


@kernel
def temperature_at(sweep: int, heat: float, hot_sweeps: int) -> float:
    return heat * (1 - sweep / (hot_sweeps + 0.5)) if sweep < hot_sweeps else 0.0


@kernel
def move_nodes(
    level: Level, labels: Indices, slack: Floats, masses: Tally,
    penalty: float, heat: float, hot_sweeps: int, scratch: Scratch,
) -> float:  # fmt: skip
    """Make heat-bath sweeps at a falling temperature, then greedy ones; return the score gained.

    `slack` estimates how far each node prefers its community to any other. A neighbour's move
    lowers it by the weight at stake, and a node is visited only once its slack is used up, so
    hubs are not rescanned for every neighbour. The caller wakes a node with a negative slack.
    """
    order, halt, bounds = scratch.order, scratch.halt, scratch.bounds
    n, bounded = len(labels), bounds[MAX_SIZE] < np.inf
    shuffle_nodes(level.indptr, order, scratch.rng)
    gain, spent, limit = 0.0, 0, 0
    for sweep in range(hot_sweeps + MAX_GREEDY_SWEEPS):
        temperature = temperature_at(sweep, heat, hot_sweeps)
        if sweep <= hot_sweeps:
            limit = spent + np.int64(scratch.greedy_passes * (len(level.indices) + NODE_WORK * n))
        moved = 0
        for position in range(n):
            node = order[position]
            if slack[node] >= REACH * temperature:
                continue
            if is_raised(halt):
                return gain
            own = labels[node]
            if bounded and not may_depart(masses.totals, own, level.mass, node, bounds):
                continue
            move = choose_move(level, labels, node, masses, penalty, temperature, scratch)
            slack[node] = move.slack
            spent += move.work
            if move.label != own:
                moved += 1
                gain += move.gain
                make_move(level, labels, node, move.label, masses)
                spent += unsettle_neighbours(level, labels, node, own, slack)
        if sweep >= hot_sweeps and (moved == 0 or spent > limit):
            break
    scratch.work[0] += spent
    return gain
