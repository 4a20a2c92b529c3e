"""Further layers of masses, for a null term that is a sum: of time slices, or of the two signs.

A node has mass in few layers and so has a community, so nodes hold lists and communities share
one hash table. Each function takes None for a graph without such layers, and then compiles to
nothing, which keeps the plain case as fast as if it were the only one.
"""

from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import Floats, Indices, helper, inline, kernel

# The columns of an entry. ENTRIES counts those that were merged into it, and PULL is the most by
# which it can lower the null term of any community, as it does where IN is negative.
OUT, IN, ENTRIES, PULL = 0, 1, 2, 3
KEY = 3  # a row of the table has this in place of PULL; 0 marks a free row
UNSEEN = 2**32 - 1
# Stands for weights that cancel, since a link of 0 means that a group is not listed yet.
TRACE = 1e-200
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Layers(NamedTuple):
    """Each node's entries, one for each layer in which it has mass."""

    starts: Indices
    layer: Indices
    mass: Floats
    n_layers: int


@inline
def positive_part(weight: float, layers: Layers | None) -> float:
    return weight if layers is None else max(weight, 0.0)


@inline
def magnitude(weight: float, layers: Layers | None) -> float:
    return weight if layers is None else abs(weight)


@inline
def at_stake(weight: float, parted: int, layers: Layers | None) -> float:
    """What a neighbour's move can cost a node: `parted` is 1 if it left, and -1 if it came."""
    return weight * (1 + parted) if layers is None else abs(weight) + weight * parted


@inline
def never_zero(weight: float, layers: Layers | None) -> float:
    if layers is None:
        return weight
    return weight if weight != 0 else TRACE


@inline
def _home(table: Floats, key: float) -> np.uint64:
    mixed = (np.uint64(np.int64(key)) * _GOLDEN) >> np.uint64(32)
    return mixed & np.uint64(len(table) - 1)


@inline
def _next_row(table: Floats, row: np.uint64) -> np.uint64:
    return (row + np.uint64(1)) & np.uint64(len(table) - 1)


@inline
def _key(layers: Layers, entry: int, group: int) -> float:
    return float(np.int64(group) * layers.n_layers + np.int64(layers.layer[entry]) + 1)


@inline
def _find(table: Floats, key: float) -> np.uint64:
    """The row of a key, or the free row, all zeros, that it would take."""
    row = _home(table, key)
    while (table[row, KEY] != key) & (table[row, KEY] != 0):
        row = _next_row(table, row)
    return row


@inline
def _free(table: Floats, hole: np.uint64) -> None:
    """Empty a row, and move up the later ones that a search would no longer reach."""
    mask, row = np.uint64(len(table) - 1), _next_row(table, hole)
    while table[row, KEY] != 0:
        if (row - _home(table, table[row, KEY])) & mask >= (row - hole) & mask:
            for column in range(KEY + 1):
                table[hole, column] = table[row, column]
            hole = row
        row = _next_row(table, row)
    for column in range(KEY + 1):
        table[hole, column] = 0.0


@inline
def add_layers(table: Floats, group: int, layers: Layers | None, node: int, sign: float) -> None:
    if layers is None:
        return
    for entry in range(layers.starts[node], layers.starts[node + 1]):
        key = _key(layers, entry, group)
        row = _find(table, key)
        table[row, KEY] = key
        for column in range(ENTRIES + 1):
            table[row, column] += sign * layers.mass[entry, column]
        if table[row, ENTRIES] == 0:
            _free(table, row)


@inline
def layer_overlap(
    layers: Layers | None, node: int, table: Floats, group: int, is_member: bool
) -> float:
    """How much the sum of OUT * IN owes to a node's being in a group."""
    if layers is None:
        return 0.0
    total = 0.0
    for entry in range(layers.starts[node], layers.starts[node + 1]):
        row = _find(table, _key(layers, entry, group))
        leaving, entering = layers.mass[entry, OUT], layers.mass[entry, IN]
        total += leaving * table[row, IN] + entering * table[row, OUT]
        if is_member:
            total -= 2 * leaving * entering
    return total


@inline
def pull_on(layers: Layers | None, node: int) -> float:
    if layers is None:
        return 0.0
    total = 0.0
    for entry in range(layers.starts[node], layers.starts[node + 1]):
        total += layers.mass[entry, PULL]
    return total


@inline
def less_layers(
    value: float, floor: float, pull: float, penalty: float,
    layers: Layers | None, node: int, table: Floats, group: int,
) -> float:  # fmt: skip
    """The value of joining a group, less its cost in the layers; or a bound, if below `floor`."""
    if layers is None:
        return value
    if value + pull < floor:
        return value + pull
    return value - penalty * layer_overlap(layers, node, table, group, False)


@helper
def total_layers(layers: Layers | None, labels: Indices) -> Floats:
    """The table of each label's mass in each layer. No move can fill more than half of it."""
    if layers is None:
        return np.zeros((0, KEY + 1))
    rows = 2
    while rows < 2 * len(layers.layer):
        rows *= 2
    table = np.zeros((rows, KEY + 1))
    for node in range(len(labels)):
        add_layers(table, labels[node], layers, node, 1.0)
    return table


@kernel
def merge_layers(layers: Layers | None, members: Indices, bounds: Indices) -> Layers | None:
    """The entries of groups, whose `members` are listed group by group between `bounds`."""
    if layers is None:
        return layers
    starts, layer = np.empty(len(bounds), np.uint32), np.empty(len(layers.layer), np.uint32)
    mass, place = np.zeros((len(layer), PULL + 1)), np.zeros(layers.n_layers, np.int64)
    starts[0] = written = 0
    for group in range(len(bounds) - 1):
        for member in members[bounds[group] : bounds[group + 1]]:
            for entry in range(layers.starts[member], layers.starts[member + 1]):
                own = layers.layer[entry]
                if place[own] <= starts[group]:  # Places count from 1.
                    layer[written] = own
                    written += 1
                    place[own] = written
                for column in range(PULL + 1):
                    mass[place[own] - 1, column] += layers.mass[entry, column]
        starts[group + 1] = written
    return Layers(starts, layer[:written], mass[:written], layers.n_layers)
