"""What sets each group apart, as arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
BLOCK_CELLS = 2**21  # of distances at a time, which stay in the cache


class Memberships(NamedTuple):
    """One entry for each node of each group, sorted by node."""

    node: Positions
    group: Positions
    n_nodes: int
    n_groups: int


class NetworkFigures(NamedTuple):
    density: Floats
    conductance: Floats
    inner_strength: Floats
    """For each membership, the node's weight inside that group."""
    ties: tuple[Positions, Positions, Floats]
    """Each ordered pair of groups with edges between them, and their weight."""


def network_figures(
    held: Memberships, sources: np.ndarray, targets: np.ndarray, weights: Floats, directed: bool
) -> NetworkFigures:
    """As networkx defines them. A figure that it would divide by zero for is NaN."""
    first, second, edge = _membership_pairs(held, sources, targets)
    k, amounts = held.n_groups, weights if edge is None else weights[edge]
    own, other = held.group[first], held.group[second]
    inside = own == other
    inner, homes = np.flatnonzero(inside), own[inside]
    inner_amounts = amounts[inner]
    strength = sum(
        np.bincount(end[inner], inner_amounts, len(held.node)) for end in (first, second)
    )
    leaving, entering = (np.bincount(end, weights, held.n_nodes) for end in (sources, targets))
    both = np.bincount(held.group, (leaving + entering)[held.node], k)
    volume = np.bincount(held.group, leaving[held.node], k) if directed else both
    cut = np.maximum(both - 2 * np.bincount(homes, inner_amounts, k), 0)
    total = weights.sum() * (1 if directed else 2)
    smaller = np.minimum(volume, total - volume)
    conductance = cut / np.where(smaller > 1e-12 * total, smaller, np.nan)
    sizes = np.bincount(held.group, minlength=k)
    pairs = sizes * (sizes - 1) / (1 if directed else 2)
    density = np.bincount(homes, minlength=k) / np.where(pairs > 0, pairs, np.inf)
    ties = _ties(own[~inside], other[~inside], amounts[~inside], k)
    return NetworkFigures(density, conductance, np.asarray(strength), ties)


def _membership_pairs(
    held: Memberships, sources: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Each edge once for each pair of its ends' memberships, and which edge that is."""
    counts = np.bincount(held.node, minlength=held.n_nodes)
    if (counts == 1).all():
        return sources, targets, None
    starts, repeats = counts.cumsum() - counts, counts[sources] * counts[targets]
    edge = np.repeat(np.arange(len(sources)), repeats)
    own, other = np.divmod(
        np.arange(len(edge)) - (repeats.cumsum() - repeats)[edge], counts[targets[edge]]
    )
    return starts[sources[edge]] + own, starts[targets[edge]] + other, edge


def _ties(
    own: Positions, other: Positions, amounts: Floats, k: int
) -> tuple[Positions, Positions, Floats]:
    keys = np.minimum(own, other) * k + np.maximum(own, other)
    if k * k <= 8 * len(keys):  # Counting into a table is far quicker than sorting.
        keys = np.flatnonzero(totals := np.bincount(keys, amounts))
        totals = totals[keys]
    else:
        keys, pair = np.unique(keys, return_inverse=True)
        totals = np.bincount(pair, amounts)
    low, high = np.divmod(keys, max(k, 1))
    return np.r_[low, high], np.r_[high, low], np.r_[totals, totals]


def mean_silhouettes(values: Floats, labels: Positions, most_rows: int) -> Floats:
    """Of each cluster. Beyond `most_rows`, on a sample that keeps a few rows of each."""
    if (k := int(labels.max()) + 1) < 2:
        return np.full(k, np.nan)
    # Shuffled, since every n-th row of a table that lists its kinds in turn is of one kind.
    order = np.lexsort((np.random.default_rng(0).random(len(labels)), labels))
    sizes = np.bincount(labels)
    taken = np.minimum(sizes, np.maximum(np.ceil(sizes * most_rows / len(labels)), 3)).astype(int)
    group = np.repeat(np.arange(k), taken)
    place = np.arange(len(group)) - (taken.cumsum() - taken)[group]
    rows = values[order[(sizes.cumsum() - sizes)[group] + place * sizes[group] // taken[group]]]
    rows = (rows - rows.mean(axis=0)) / (np.ptp(rows, axis=0).max() or 1.0)
    norms, widths = np.square(rows).sum(axis=1), []
    for block in np.array_split(np.arange(len(rows)), 1 + len(rows) ** 2 // BLOCK_CELLS):
        squares = np.maximum(norms[block, None] + norms - 2 * rows[block] @ rows.T, 0)
        at = np.arange(len(block))
        squares[at, block] = 0
        totals, home = (
            np.add.reduceat(np.sqrt(squares), taken.cumsum() - taken, axis=1),
            group[block],
        )
        inner = totals[at, home] / np.maximum(taken[home] - 1, 1)
        totals[at, home] = np.inf
        outer = (totals / taken).min(axis=1)
        widths.append((taken[home] > 1) * (outer - inner) / np.maximum(inner, outer).clip(1e-300))
    return np.bincount(group, np.concatenate(widths)) / taken
