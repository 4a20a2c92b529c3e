"""Find groups of nodes, and contract them into the nodes of a smaller graph."""

import numpy as np

from swarm_nx.kernels.communities.layers import (
    UNSEEN,
    add_layers,
    less_layers,
    merge_layers,
    pull_on,
    total_layers,
)
from swarm_nx.kernels.communities.level import (
    CACHED_ARCS,
    NODE_WORK,
    OUT,
    SIZE,
    UNLINKED_DRAWS,
    Level,
    Scratch,
    add_link,
    add_mass,
    fetch_ahead,
    overlap,
    total_masses,
)
from swarm_nx.kernels.jit import Floats, Indices, count_up, fill, helper, inline, kernel
from swarm_nx.kernels.rng import random_below
from swarm_nx.kernels.vectors import one_if

# At resolution 1 the two sides of the leaf test are equal but for rounding.
LEAF = 1 + 1e-6


@kernel
def renumber(labels: Indices, n_labels: int) -> int:
    """Number labels from 0 in order of appearance, in place; return their count."""
    fresh = np.empty(n_labels, np.uint32)
    fill(fresh, UNSEEN)
    count = 0
    for node in range(len(labels)):
        known = fresh[labels[node]]
        number = min(known, np.uint32(count))
        count += known == UNSEEN
        fresh[labels[node]] = number
        labels[node] = number
    return count


@inline
def choose_group(
    level: Level, labels: Indices, node: int, groups: Indices, totals: Floats, table: Floats,
    penalty: float, scratch: Scratch,
) -> int:  # fmt: skip
    """The best sub-group of its own community for a node that is alone; it may be its own."""
    indptr, indices, weights, mass, layers = level
    link, near, picked, own = scratch.link, scratch.near, scratch.picked, labels[node]
    n_picked = n_near = np.uint32(0)
    for arc in range(indptr[node], indptr[node + 1]):
        picked[n_picked] = arc
        n_picked = np.uint32(n_picked + (labels[indices[arc]] == own))
    for i in range(n_picked):
        group, weight = groups[indices[picked[i]]], weights[picked[i]]
        n_near = add_link(link, near, n_near, group, weight, False, layers)
    pull = penalty * pull_on(layers, node)
    for _ in range(UNLINKED_DRAWS if pull > 0 else 0):
        other = random_below(scratch.rng, len(labels))
        if other != node and labels[other] == own:
            n_near = add_link(link, near, n_near, groups[other], 0.0, False, layers)
    choice, best = node, 0.0
    for i in range(n_near):
        group = near[i]
        value = link[group] - penalty * overlap(mass, node, totals, group)
        value = less_layers(value, best, pull, penalty, layers, node, table, group)
        link[group] = 0.0
        if value > best:
            choice, best = group, value
    return choice


@inline
def join_group(
    level: Level, node: int, group: int, groups: Indices, totals: Floats, table: Floats
) -> None:
    groups[node] = group
    add_mass(totals, group, level.mass, node, 1.0)
    add_layers(table, node, level.layers, node, -1.0)
    add_layers(table, group, level.layers, node, 1.0)


@kernel
def refine(level: Level, labels: Indices, penalty: float, scratch: Scratch) -> Indices:
    """Let each node that is still alone join the best sub-group of its own community.

    Nodes come in the order that the last move left in the scratch space.
    """
    indptr, _, _, mass, layers = level
    n = len(labels)
    groups = new_forest(n)
    totals, table = total_masses(mass, groups, n), total_layers(layers, groups)
    spent = 0
    for position in range(n):
        node = scratch.order[position]
        if totals[node, SIZE] != mass[node, SIZE]:
            continue
        spent += NODE_WORK + np.int64(indptr[node + 1] - indptr[node])
        choice = choose_group(level, labels, node, groups, totals, table, penalty, scratch)
        if choice != node:
            join_group(level, node, choice, groups, totals, table)
    scratch.work[0] += spent
    return groups


@inline
def find_root(parent: Indices, node: np.uint32) -> np.uint32:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def connected_pieces(level: Level, labels: Indices) -> Indices:
    """Label each node with the first node of its connected piece of its community."""
    indptr, indices = level.indptr, level.indices
    n = len(labels)
    parent = np.empty(n, np.uint32)
    for node in range(n):
        own, root = labels[node], np.uint32(node)
        parent[node] = root
        for arc in range(indptr[node], indptr[node + 1]):
            other = indices[arc]
            if one_if((other < node) & (labels[other] == own) & (parent[other] != root)):
                found = find_root(parent, other)
                parent[max(root, found)] = min(root, found)
                root = min(root, found)
    flatten(parent)
    return parent


@kernel
def list_members(groups: Indices, n_groups: int) -> tuple[Indices, Indices]:
    """The nodes group by group, and where each group starts among them."""
    members, starts = np.empty(len(groups), np.uint32), np.zeros(n_groups + 2, np.uint32)
    # Counts go two places up, so that the cursors end as the starts.
    for group in groups:
        starts[group + 2] += 1
    for group in range(2, len(starts)):
        starts[group] += starts[group - 1]
    for node in range(len(groups)):
        members[starts[groups[node] + 1]] = node
        starts[groups[node] + 1] += 1
    return members, starts[:-1]


@kernel
def contract_groups(
    level: Level, groups: Indices, members: Indices, starts: Indices, first: int, last: int,
    coarse: Level, place: int, scratch: Scratch,
) -> None:  # fmt: skip
    """Write the masses of the groups from `first` to `last`, and from `place` on their rows.

    Parallel edges are summed and loops dropped. `coarse.indptr` gets each row's end.
    """
    indptr, indices, weights, mass, layers = level
    ends, into, amounts, totals, _ = coarse
    link, near = scratch.link, scratch.near
    crowded = len(indices) > 5 * len(totals) ** 2  # several arcs for each pair of groups
    is_far, written = len(indices) > CACHED_ARCS, np.uint32(place)
    for group in range(first, last):
        n_near = np.uint32(0)
        link[group] = 1.0  # never listed as its own neighbour
        for position in range(starts[group], starts[group + 1]):
            if is_far:
                fetch_ahead(level, members, position, len(members), groups)
            member = members[position]
            add_mass(totals, group, mass, member, 1.0)
            for arc in range(indptr[member], indptr[member + 1]):
                other = groups[indices[arc]]
                n_near = add_link(link, near, n_near, other, weights[arc], crowded, layers)
        link[group] = 0.0
        for i in range(n_near):
            other = near[i]
            into[written], amounts[written] = other, link[other]
            link[other] = 0.0
            written = np.uint32(written + 1)
        ends[group + 1] = written


@kernel
def contract(level: Level, groups: Indices, n_groups: int, scratch: Scratch) -> Level:
    """Make each group a node."""
    members, starts = list_members(groups, n_groups)
    arcs, totals = len(level.indices), np.zeros((n_groups, SIZE + 1))
    indptr, into, amounts = (
        np.zeros(n_groups + 1, np.uint32),
        np.empty(arcs, np.uint32),
        np.empty(arcs),
    )
    rows, zero = Level(indptr, into, amounts, totals, None), np.int64(0)
    contract_groups(level, groups, members, starts, zero, n_groups, rows, zero, scratch)
    scratch.work[0] += arcs + NODE_WORK * len(groups)
    merged = merge_layers(level.layers, members, starts)
    return Level(indptr, into[: indptr[-1]], amounts[: indptr[-1]], totals, merged)


@helper
def new_forest(size: int) -> Indices:
    parent = np.empty(size, np.uint32)
    count_up(parent)
    return parent


@inline
def unite(parent: Indices, first: np.uint32, second: np.uint32) -> None:
    first, second = find_root(parent, first), find_root(parent, second)
    parent[max(first, second)] = min(first, second)


@inline
def flatten(parent: Indices) -> None:
    """Point every item at its root. One pass does it, since parents come before children."""
    for item in range(len(parent)):
        parent[item] = parent[parent[item]]


@kernel
def induce(level: Level, members: Indices, mass: Floats, into: Indices, amounts: Floats) -> Level:
    """The subgraph on `members`, with these masses. `into` and `amounts` must hold their arcs."""
    indptr, indices, weights, _, layers = level
    place, starts = np.empty(len(indptr) - 1, np.uint32), np.empty(len(members) + 1, np.uint32)
    fill(place, UNSEEN)
    kept = merge_layers(layers, members, new_forest(len(members) + 1))  # Each is a group alone.
    for i in range(len(members)):
        place[members[i]] = i
    starts[0] = written = np.uint32(0)
    for i in range(len(members)):
        for arc in range(indptr[members[i]], indptr[members[i] + 1]):
            into[written], amounts[written] = place[indices[arc]], weights[arc]
            written = np.uint32(written + (place[indices[arc]] != UNSEEN))
        starts[i + 1] = written
    return Level(starts, into[:written], amounts[:written], mass, kept)


@kernel
def fold_certain(level: Level, components: Indices, penalty: float) -> Indices:
    """Label together the nodes that share a community in some optimal partition.

    A component is one community if even its lightest edge outweighs the most that a split could
    save. A leaf belongs with its neighbour if its edge outweighs the most that joining could
    cost, as it does up to resolution 1. Masses are shares of the total strength.
    """
    indptr, indices, weights, mass, _ = level
    n = len(components)
    totals = total_masses(mass, components, n)
    lightest = np.empty(n)
    for node in range(n):
        # A component is labelled with its first node, so that entry is set by now.
        lightest[node] = np.inf
        for arc in range(indptr[node], indptr[node + 1]):
            lightest[components[node]] = min(lightest[components[node]], weights[arc])
    groups = new_forest(n)
    for node in range(n):
        component, first = components[node], indptr[node]
        if penalty * totals[component, OUT] ** 2 <= 2 * lightest[component]:
            groups[node] = component
        elif (
            indptr[node + 1] - first == 1 and 2 * penalty * mass[node, OUT] <= LEAF * weights[first]
        ):
            groups[node] = indices[first]
    return groups
