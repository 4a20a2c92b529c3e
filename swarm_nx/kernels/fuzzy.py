"""Which communities explain a node's edges.

An edge is either noise, and lands anywhere, or stays in one of its node's communities, each as
likely as the next. `pull[c]` is how many times likelier than noise an edge inside c is.
"""

from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import Floats, Indices, inline, kernel

LEAST_SHARE = 0.3  # a further community must explain this share of what the first does
LEAST_TIES = 1.5  # and more than one edge


class Cover(NamedTuple):
    held: Indices  # a row of communities for each node
    counts: Indices  # how many of the row are in use


@kernel
def choose_communities(
    indptr: Indices, indices: Indices, ties: Floats, home: Indices, home_odds: float,
    pull: Floats, log_prior: Floats, cover: Cover,
) -> int:  # fmt: skip
    """Give each node in turn its likeliest communities, greedily; return how many changed.

    `log_prior[s - 1]` is the log prior of any one set of s communities, and `home_odds` is added
    for a set that holds the node's home.
    """
    held, counts = cover
    gain, all_explained = np.zeros(len(pull)), np.zeros(len(indices))
    picked, changed = np.zeros(held.shape[1], np.uint32), 0
    for node in range(len(counts)):
        arcs = slice(indptr[node], indptr[node + 1])
        others, weights, explained = indices[arcs], ties[arcs], all_explained[arcs]
        best, kept, most_ties, bonus = -np.inf, 0, 0.0, 0.0
        for size in range(1, len(log_prior) + 1):
            likelihood = _add_gains(others, weights, explained, size, pull, cover, gain)
            for earlier in range(size - 1):
                gain[picked[earlier]] = 0
            if gain[home[node]] > 0:
                gain[home[node]] += home_odds
            choice, highest = _take_highest(others, cover, gain)
            new_ties = _explain(others, weights, explained, choice, pull[choice], cover)
            if highest == 0 or (size > 1 and new_ties < max(LEAST_SHARE * most_ties, LEAST_TIES)):
                break
            most_ties, picked[size - 1] = max(most_ties, new_ties), choice
            posterior = likelihood + highest + bonus + log_prior[size - 1]
            if posterior > best:
                best = posterior
                kept = size
            if choice == home[node]:
                bonus += home_odds
        if kept:
            changed += kept != counts[node] or picked[0] != held[node, 0]
            counts[node] = kept
            for slot in range(kept):
                held[node, slot] = picked[slot]
    return changed


@inline
def _add_gains(
    others: Indices,
    ties: Floats,
    explained: Floats,
    size: int,
    pull: Floats,
    cover: Cover,
    gain: Floats,
) -> float:
    """For a set of `size`: the log likelihood without its last community, and what each adds."""
    (held, counts), likelihood = cover, 0.0
    for arc in range(len(others)):
        other = others[arc]
        if explained[arc] > 0:
            likelihood += ties[arc] * log1p(explained[arc] / size)
        for slot in range(counts[other]):
            added = pull[held[other, slot]] / counts[other]
            gain[held[other, slot]] += ties[arc] * log1p(added / (size + explained[arc]))
    return likelihood


@inline
def _take_highest(others: Indices, cover: Cover, gain: Floats) -> tuple[int, float]:
    """The community that gains most. Leaves `gain` all zero."""
    choice, highest = np.uint32(0), 0.0
    for arc in range(len(others)):
        for slot in range(cover.counts[others[arc]]):
            community = cover.held[others[arc], slot]
            if gain[community] > highest:
                choice, highest = community, gain[community]
            gain[community] = 0
    return int(choice), highest


@inline
def _explain(
    others: Indices, ties: Floats, explained: Floats, community: int, pull: float, cover: Cover
) -> float:
    """Credit a community with its edges; return the ties that none explained before."""
    (held, counts), new_ties = cover, 0.0
    for arc in range(len(others)):
        for slot in range(counts[others[arc]]):
            if held[others[arc], slot] == community:
                new_ties += ties[arc] * (explained[arc] == 0)
                explained[arc] += pull / counts[others[arc]]
    return new_ties


@kernel
def shared_arcs(indptr: Indices, indices: Indices, cover: Cover) -> NDArray[np.bool_]:
    """For each arc, whether its ends have a community in common."""
    (held, counts), shared = cover, np.zeros(len(indices), np.bool_)
    for node in range(len(counts)):
        for arc in range(indptr[node], indptr[node + 1]):
            for mine in range(counts[node]):
                for theirs in range(counts[indices[arc]]):
                    shared[arc] |= held[node, mine] == held[indices[arc], theirs]
    return shared
