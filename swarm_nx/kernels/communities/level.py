"""What the engine works on: one level of a graph, and one thread's scratch space.

The engine maximises

    score = -(weight of the edges cut) - penalty * sum over communities of OUT * IN

where OUT and IN add up the nodes' masses. Modularity, directed modularity and the constant
Potts model differ only in those masses. Signed and multislice modularity add such a product for
each further layer of masses. Contraction leaves a partition's score unchanged.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.communities.layers import IN, OUT, Layers, never_zero, total_layers
from swarm_nx.kernels.jit import Flag, Floats, Indices, helper, inline, kernel
from swarm_nx.kernels.memory import prefetch
from swarm_nx.kernels.rng import State, new_state, random_below
from swarm_nx.kernels.vectors import one_if

# The columns of a mass array after OUT and IN: counts of fixed labels, and of original nodes.
PINS, SIZE = 2, 3
# The entries of a bounds array. Without a finite MAX_SIZE nothing is bounded; COUNT is 0 if free.
MAX_SIZE, MIN_SIZE, COUNT = 0, 1, 2
# Visiting a node costs about as much as scanning this many arcs.
NODE_WORK = 8
UNLINKED_DRAWS = 3  # of other nodes, whose groups a node that is pulled tries without an edge
NOISE_SIZE = 4096  # a table of draws that stays in the cache
SHUFFLED_NODES = 4096  # a full shuffle of more would miss the cache
SHUFFLE_BLOCK = 64  # nodes whose rows are then fetched together
CACHED_ARCS = 200_000  # a level with more waits for memory, unless its rows are fetched ahead
AHEAD = 6  # nodes whose rows are on their way; more would push others out of the cache


class Level(NamedTuple):
    """Symmetric sparse rows without loops, and each node's masses."""

    indptr: Indices
    indices: Indices
    weights: Floats
    mass: Floats
    layers: Layers | None = None
    """Only a level that has these, even if empty, may have weights that are not positive."""


class Scratch(NamedTuple):
    """Arrays that kernels reuse from call to call, on graphs of up to a given size."""

    link: Floats  # weight towards each group; all zero between nodes
    near: Indices  # the groups whose link is not zero
    picked: Indices  # a node's arcs that passed a filter
    order: Indices
    noise: Floats  # standard Gumbel draws
    rng: State
    work: NDArray[np.int64]  # arcs scanned, plus NODE_WORK for each node visited
    halt: Flag  # once raised, kernels return early with a valid partition
    bounds: Floats  # a partition that meets them still does after any move
    greedy_passes: float  # the work after which greedy moves end


_GUMBEL = -np.log(-np.log((np.arange(NOISE_SIZE) + 0.5) / NOISE_SIZE))
_NOISE = np.random.default_rng(0).permutation(_GUMBEL)


def new_bounds(max_size: float = np.inf, min_size: int = 1, count: int = 0) -> Floats:
    return np.array([max_size, min_size, count], np.float64)


def new_scratch(
    n_nodes: int,
    rng: np.random.Generator,
    halt: Flag,
    greedy_passes: float,
    bounds: Floats | None = None,
) -> Scratch:
    # Branch-free appends write one place past the end of a list.
    near, picked, order = np.empty((3, n_nodes + UNLINKED_DRAWS + 1), np.uint32)
    work = np.zeros(1, np.int64)
    limits = new_bounds() if bounds is None else bounds
    return Scratch(
        np.zeros(n_nodes),
        near,
        picked,
        order,
        _NOISE,
        new_state(rng),
        work,
        halt,
        limits,
        greedy_passes,
    )


def pass_work(level: Level) -> int:
    """The work of one pass over a level."""
    return len(level.indices) + 4 * len(level.mass)


@inline
def fetch_ahead(level: Level, nodes: Indices, place: int, count: int, values: Any) -> None:
    """Ask for the rows of later nodes, and for the `values` at the neighbours of a nearer one."""
    indptr, indices, weights, mass, _ = level
    prefetch(indptr, nodes[min(place + 2 * AHEAD, count - 1)])
    node = nodes[min(place + AHEAD, count - 1)]
    first = np.int64(indptr[node])
    prefetch(mass, node)
    for line in range(2):  # The processor follows a longer row by itself.
        prefetch(indices, first + 16 * line)
    for line in range(4):
        prefetch(weights, first + 8 * line)
    node = nodes[min(place + 2, count - 1)]
    for arc in range(indptr[node], indptr[node + 1]):
        prefetch(values, indices[arc])


@inline
def overlap(mass: Floats, node: int, totals: Floats, group: int) -> float:
    """How much OUT * IN grows when a node joins a group."""
    return mass[node, OUT] * totals[group, IN] + mass[node, IN] * totals[group, OUT]


@inline
def add_mass(totals: Floats, group: int, mass: Floats, node: int, sign: float) -> None:
    totals[group, OUT] += sign * mass[node, OUT]
    totals[group, IN] += sign * mass[node, IN]
    totals[group, PINS] += sign * mass[node, PINS]
    totals[group, SIZE] += sign * mass[node, SIZE]


@inline
def add_link(
    link: Floats, near: Indices, n_near: int, group: int, weight: float,
    crowded: bool = False, layers: Layers | None = None,
) -> int:  # fmt: skip
    """Add weight towards a group, and list the group if it is new.

    A branch pays only where it is predictable: among `crowded` arcs, most of which repeat a group.
    """
    if not (crowded and link[group] != 0):
        near[n_near] = group
        n_near = np.uint32(n_near + (link[group] == 0))
    link[group] = never_zero(link[group] + weight, layers)
    return n_near


@inline
def has_room(totals: Floats, group: int, mass: Floats, node: int, bounds: Floats) -> bool:
    fits = totals[group, SIZE] + mass[node, SIZE] <= bounds[MAX_SIZE]
    return fits & (totals[group, PINS] + mass[node, PINS] <= 1)


@helper
def total_masses(mass: Floats, labels: Indices, n_groups: int) -> Floats:
    totals = np.zeros((n_groups, SIZE + 1))
    for node in range(len(labels)):
        add_mass(totals, labels[node], mass, node, 1.0)
    return totals


@kernel
def edge_terms(level: Level, labels: Indices, first: int, last: int) -> tuple[float, float]:
    """Half the weight of these nodes' arcs inside their communities, and half of the rest."""
    indptr, indices, weights, _, _ = level
    inner = cut = 0.0
    for node in range(first, last):
        own, staying, leaving = labels[node], 0.0, 0.0
        for arc in range(indptr[node], indptr[node + 1]):
            away = weights[arc] * one_if(labels[indices[arc]] != own)
            staying, leaving = staying + (weights[arc] - away), leaving + away
        inner, cut = inner + staying, cut + leaving
    return inner / 2, cut / 2


@kernel
def null_term(level: Level, labels: Indices) -> float:
    """The sum of OUT * IN."""
    n_labels, null = 0, 0.0
    for label in labels:
        n_labels = max(n_labels, np.int64(label) + 1)
    totals = total_masses(level.mass, labels, n_labels)
    for group in range(n_labels):
        null += totals[group, OUT] * totals[group, IN]
    table = total_layers(level.layers, labels)
    for row in range(len(table)):
        null += table[row, OUT] * table[row, IN]
    return null


@helper
def shuffle_nodes(indptr: Indices, order: Indices, rng: State) -> None:
    """Put the nodes in random order, in blocks where a full shuffle would miss the cache."""
    n = len(indptr) - 1
    block = SHUFFLE_BLOCK if n > SHUFFLED_NODES else n
    blocks = (n + block - 1) // max(block, 1)
    starts = np.empty(blocks, np.uint32)
    for i in range(blocks):
        j = random_below(rng, i + 1)
        starts[i] = starts[j]
        starts[j] = i * block
    done = 0
    for start in starts:
        count = min(block, n - int(start))
        for i in range(count):
            j = done + random_below(rng, i + 1)
            order[done + i] = order[j]
            order[j] = start + i
        done += count
