"""Move nodes, or groups of them, between communities by the exact gain in evidence.

A move changes two communities and what is left over between all of them, so its gain takes a few
logarithms. A component that is split never becomes one community again: its best split is wanted
even if that is behind, and the caller decides.
"""

import numpy as np

from swarm_nx.kernels.communities.level import shuffle_nodes
from swarm_nx.kernels.evidence.terms import (
    EXPECTED,
    IN,
    INNER,
    N_TOTALS,
    NODES,
    OUT,
    PAIRS,
    ROUNDING,
    SEEN,
    SIZE,
    Items,
    Model,
    Terms,
    is_dense,
    own_cost,
    shared_cost,
    surprise,
    terms_with,
)
from swarm_nx.kernels.jit import Flag, Floats, Indices, enter_ranked, inline, is_raised, kernel
from swarm_nx.kernels.rng import State

CANDIDATES = 4  # of an item's neighbouring communities are weighed; more seldom hold the best
RIVAL_SHARE = 0.4  # of an item's excess of edges at home; a community with less is not weighed
MAX_SWEEPS = 10  # later ones move a few nodes along a border
MIN_GAIN, MIN_GAIN_PER_EDGE = 1e-6, 1e-12  # in nats, more than rounding
# After SEEN, EXPECTED and PAIRS: a community's own nats, or a component's count of communities.
NATS = COUNT = 3

Share = tuple[float, float, float, float]


@inline
def _share(terms: Terms, model: Model) -> Share:
    """What a community takes from the edges, expectation and pairs left over, and its own nats."""
    seen, expected, pairs, volume, size = terms
    nats = -own_cost(pairs, volume, size, model.log_factorials)
    if is_dense(seen, expected, pairs):
        return seen, expected, pairs, nats + surprise(seen, expected, pairs, model.binomial)
    return 0.0, 0.0, 0.0, nats


@inline
def _change(shares: Floats, group: int, new: Share, earlier: Share) -> Share:
    """An earlier change, plus that of giving a group a new share."""
    return (
        earlier[SEEN] + new[SEEN] - shares[group, SEEN],
        earlier[EXPECTED] + new[EXPECTED] - shares[group, EXPECTED],
        earlier[PAIRS] + new[PAIRS] - shares[group, PAIRS],
        earlier[NATS] + new[NATS] - shares[group, NATS],
    )


@inline
def _nats_after(change: Share, added: int, rest: Floats, home: int, model: Model) -> float:
    """A component's evidence after a change that adds so many communities, but for a constant."""
    between = surprise(
        rest[home, SEEN] - change[SEEN],
        rest[home, EXPECTED] - change[EXPECTED],
        rest[home, PAIRS] - change[PAIRS],
        model.binomial,
    )
    naming = shared_cost(model.wholes[home, NODES], rest[home, COUNT] + added, model.log_factorials)
    return change[NATS] + between - naming


@inline
def _set_share(shares: Floats, group: int, new: Share, rest: Floats, home: int) -> None:
    for column in range(PAIRS + 1):
        rest[home, column] -= new[column] - shares[group, column]
    for column in range(NATS + 1):
        shares[group, column] = new[column]


@inline
def _add(totals: Floats, group: int, parts: Floats, item: int, sign: float, link: float) -> None:
    for column in range(N_TOTALS):
        totals[group, column] += sign * parts[item, column]
    totals[group, INNER] += sign * link


@inline
def _overlap(parts: Floats, item: int, totals: Floats, group: int) -> float:
    return parts[item, OUT] * totals[group, IN] + parts[item, IN] * totals[group, OUT]


@kernel
def move_items(
    items: Items, labels: Indices, totals: Floats, model: Model, cautious: bool,
    rng: State, halt: Flag,
) -> int:  # fmt: skip
    """Change `labels` and the groups' `totals` in place, and return the number of moves.

    An item may leave on its own while `totals` has a row without nodes. If `cautious`, it joins
    only a community to which it has more edges than their degrees expect.
    """
    indptr, indices, weights, parts, components = items
    n_groups, two_sided, nothing = len(totals), model.two_sided, (0.0, 0.0, 0.0, 0.0)
    shares, rest = np.zeros((n_groups, NATS + 1)), np.zeros((len(model.wholes), COUNT + 1))
    for home in range(len(rest)):
        for column in range(PAIRS + 1):
            rest[home, column] = model.wholes[home, column]
    used = np.zeros(n_groups, np.uint8)
    for item in range(len(labels)):
        own, home = labels[item], components[item]
        if not used[own]:
            used[own] = 1
            rest[home, COUNT] += 1
            terms = terms_with(totals, own, parts, item, 0.0, 0.0, model.chance[home], two_sided)
            _set_share(shares, own, _share(terms, model), rest, home)
    vacant, n_vacant = np.empty(n_groups + 1, np.uint32), 0
    for group in range(n_groups):
        vacant[n_vacant] = group
        n_vacant += 1 - used[group]

    link, near = np.zeros(n_groups), np.empty(n_groups + 1, np.uint32)
    rivals, excesses = np.empty(CANDIDATES + 1, np.uint32), np.empty(CANDIDATES)
    asleep, moves = np.zeros(len(labels), np.uint8), 0
    order = np.empty(len(labels), np.uint32)
    shuffle_nodes(indptr, order, rng)
    for _ in range(MAX_SWEEPS):
        moves_before = moves
        for item in order:
            if asleep[item]:
                continue
            if is_raised(halt):
                return moves
            asleep[item] = 1
            own, home = labels[item], components[item]
            chance, unit = model.chance[home], model.unit[home]
            alone = totals[own, SIZE] == parts[item, SIZE]
            if alone and rest[home, COUNT] <= 2:
                continue
            n_near = np.uint32(0)
            for arc in range(indptr[item], indptr[item + 1]):
                group = labels[indices[arc]]
                near[n_near] = group
                n_near = np.uint32(n_near + (link[group] == 0))
                link[group] += weights[arc]

            own_link = link[own] * unit
            shared = _overlap(parts, item, totals, own) - _overlap(parts, item, parts, item)
            # Edges are in excess where they pass the density between communities.
            between = min(rest[home, SEEN] / max(rest[home, EXPECTED], ROUNDING), 1.0)
            background = chance if cautious else chance * between
            at_home = own_link - background * shared
            # A group may be worth more apart, or elsewhere, however well it is linked at home.
            settled = parts[item, SIZE] == 1 and at_home > 0 and not alone
            least = RIVAL_SHARE * at_home if settled else 0.0 if cautious else -np.inf
            n_rivals = 0
            for i in range(n_near):
                group = near[i]
                excess = link[group] * unit - background * _overlap(parts, item, totals, group)
                if excess > least and group != own:
                    n_rivals = enter_ranked(rivals[:CANDIDATES], excesses, n_rivals, group, excess)
            if n_vacant and not (alone or settled):
                rivals[n_rivals] = vacant[n_vacant - 1]
                n_rivals += 1

            choice, chosen_link, left, joined = own, 0.0, nothing, nothing
            if n_rivals:
                terms = terms_with(totals, own, parts, item, -1.0, own_link, chance, two_sided)
                left = _share(terms, model)
                leaving = _change(shares, own, left, nothing)
                margin = MIN_GAIN + MIN_GAIN_PER_EDGE * model.wholes[home, SEEN]
                best = _nats_after(nothing, 0, rest, home, model)
                for i in range(n_rivals):
                    group = rivals[i]
                    edges = link[group] * unit
                    terms = terms_with(totals, group, parts, item, 1.0, edges, chance, two_sided)
                    share = _share(terms, model)
                    added = np.int64(totals[group, SIZE] == 0) - np.int64(alone)
                    change = _change(shares, group, share, leaving)
                    nats = _nats_after(change, added, rest, home, model)
                    if nats > best + margin:
                        choice, chosen_link, joined, best = group, edges, share, nats
            for i in range(n_near):
                link[near[i]] = 0.0
            if choice == own:
                continue

            if totals[choice, SIZE] == 0:
                n_vacant -= 1
                rest[home, COUNT] += 1
            if alone:
                vacant[n_vacant] = own
                n_vacant += 1
                rest[home, COUNT] -= 1
            labels[item] = choice
            moves += 1
            _add(totals, own, parts, item, -1.0, own_link)
            _add(totals, choice, parts, item, 1.0, chosen_link)
            _set_share(shares, own, left, rest, home)
            _set_share(shares, choice, joined, rest, home)
            for arc in range(indptr[item], indptr[item + 1]):
                asleep[indices[arc]] &= labels[indices[arc]] == choice
        if moves == moves_before:
            break
    return moves
