"""The terms of the evidence, in nats. docs/communities.md has the formula.

A community enters only through its row of totals. The totals of a union are the sums of its
parts', plus the edges between them, so a node and a contracted group of nodes are alike.
"""

from math import log
from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.jit import Floats, Indices, inline, kernel
from swarm_nx.kernels.vectors import one_if

# The columns of totals. OUT and IN count ends of edges, SELF adds up each node's OUT * IN,
# SECOND counts the nodes on the second of two sides, and INNER the edges inside.
OUT, IN, SELF, SIZE, SECOND, INNER = range(6)
N_TOTALS = 6
# The columns of terms: edges seen, edges expected, pairs of nodes, half the degrees, and nodes.
SEEN, EXPECTED, PAIRS, VOLUME, NODES = range(5)
N_TERMS = 5
ROUNDING = 1e-9  # of an edge

Terms = tuple[float, float, float, float, float]


class Model(NamedTuple):
    """What a partition is measured against. All arrays but the last have a row a component."""

    wholes: Floats  # the terms of the component as one community
    chance: Floats  # the edges expected for each unit of OUT * IN
    unit: Floats  # the edges that a unit of weight counts as
    log_factorials: Floats
    two_sided: bool
    binomial: bool  # whether a pair of nodes has at most one edge


class Items(NamedTuple):
    """Nodes or groups of them: symmetric sparse rows, and each one's totals and component."""

    indptr: Indices
    indices: Indices
    weights: Floats
    totals: Floats
    components: Indices


@inline
def count_pairs(size: float, second: float, two_sided: bool) -> float:
    return second * (size - second) if two_sided else size * (size - 1) / 2


@inline
def terms_with(
    totals: Floats, group: int, parts: Floats, part: int, sign: float, link: float,
    chance: float, two_sided: bool,
) -> Terms:  # fmt: skip
    """Of a group once a part, with `link` edges to it, has joined (sign 1) or left (-1)."""
    out = totals[group, OUT] + sign * parts[part, OUT]
    into = totals[group, IN] + sign * parts[part, IN]
    size = totals[group, SIZE] + sign * parts[part, SIZE]
    seen = totals[group, INNER] + sign * (parts[part, INNER] + link)
    expected = chance * (out * into - totals[group, SELF] - sign * parts[part, SELF])
    pairs = count_pairs(size, totals[group, SECOND] + sign * parts[part, SECOND], two_sided)
    return seen, expected, pairs, (out + into) / 2, size


@inline
def surprise(seen: float, expected: float, pairs: float, binomial: bool) -> float:
    """The log likelihood ratio of the density seen against the density expected."""
    seen, expected = max(seen, 0.0), max(expected, ROUNDING)
    present = seen * log(max(seen, ROUNDING) / expected)
    if not binomial or expected >= pairs:
        return present - (seen - expected)
    absent = max(pairs - seen, ROUNDING)
    # The degrees only roughly say how full the pairs are, so less than one gap is never certain.
    return present + absent * log(absent / max(pairs - expected, min(absent, 1.0)))


@inline
def is_dense(seen: float, expected: float, pairs: float) -> bool:
    """Only such a community has a density of its own. The others count with the edges between."""
    return pairs > 0 and seen > expected + ROUNDING


@inline
def own_cost(pairs: float, volume: float, size: float, log_factorials: Floats) -> float:
    """Stating a community's number of edges, less the orders of its nodes, which are all one."""
    return log(min(pairs, max(volume, 0.0)) + 1) - log_factorials[np.int64(size)]


@inline
def shared_cost(size: float, count: float, log_factorials: Floats) -> float:
    """Putting a component's nodes in a row, and cutting that into `count` communities."""
    n, cuts = np.int64(size), np.int64(count) - 1
    ways_to_cut = log_factorials[n - 1] - log_factorials[cuts] - log_factorials[n - 1 - cuts]
    return log_factorials[n] + ways_to_cut


@kernel
def binomial_fit(
    seen: float, expected: float, pairs: float, edges: float, all_pairs: float
) -> float:
    """Of one density for some of a graph's pairs of nodes, and another for the rest."""
    if not is_dense(seen, expected, pairs):
        return 0.0
    rest = surprise(edges - seen, edges - expected, all_pairs - pairs, True)
    return surprise(seen, expected, pairs, True) + rest


@kernel
def total_groups(items: Items, labels: Indices, n_groups: int, unit: Floats) -> Floats:
    """The totals of each group, none of which may span components."""
    indptr, indices, weights, parts, components = items
    totals = np.zeros((n_groups, N_TOTALS))
    for item in range(len(labels)):
        own, staying = labels[item], 0.0
        for arc in range(indptr[item], indptr[item + 1]):
            staying += weights[arc] * one_if(labels[indices[arc]] == own)
        for column in range(N_TOTALS):
            totals[own, column] += parts[item, column]
        totals[own, INNER] += staying * unit[components[item]] / 2
    return totals


@kernel
def terms_of(totals: Floats, homes: Indices, chance: Floats, two_sided: bool) -> Floats:
    """A row of terms for each group, whose component is in `homes`."""
    terms = np.empty((len(totals), N_TERMS))
    for group in range(len(totals)):
        row = terms_with(totals, group, totals, group, 0.0, 0.0, chance[homes[group]], two_sided)
        for column in range(N_TERMS):
            terms[group, column] = row[column]
    return terms


@kernel
def fit_and_cost(
    terms: Floats, homes: Indices, wholes: Floats, log_factorials: Floats, binomial: bool
) -> tuple[Floats, Floats]:
    """For each component: what its communities explain, and what it takes to state them.

    Both are 0 for a component that is one community. Rows without nodes are skipped.
    """
    fit, cost, counts = np.zeros(len(wholes)), np.zeros(len(wholes)), np.zeros(len(wholes))
    dense = np.zeros((len(wholes), PAIRS + 1))
    for group in range(len(terms)):
        home, size = homes[group], terms[group, NODES]
        seen, expected, pairs = terms[group, SEEN], terms[group, EXPECTED], terms[group, PAIRS]
        if size == 0 or size == wholes[home, NODES]:
            continue
        counts[home] += 1
        cost[home] += own_cost(pairs, terms[group, VOLUME], size, log_factorials)
        if is_dense(seen, expected, pairs):
            fit[home] += surprise(seen, expected, pairs, binomial)
            for column in range(PAIRS + 1):
                dense[home, column] += terms[group, column]
    for home in range(len(wholes)):
        if counts[home]:
            cost[home] += shared_cost(wholes[home, NODES], counts[home], log_factorials)
            fit[home] += surprise(
                wholes[home, SEEN] - dense[home, SEEN],
                wholes[home, EXPECTED] - dense[home, EXPECTED],
                wholes[home, PAIRS] - dense[home, PAIRS],
                binomial,
            )
    return fit, cost
