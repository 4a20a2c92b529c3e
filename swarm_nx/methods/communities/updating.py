"""Bring a hierarchy up to date, by searching again only where its graph has changed."""

from contextlib import suppress

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.communities.contract import connected_pieces, renumber
from swarm_nx.kernels.communities.level import IN, OUT, Level, pass_work
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.bat import Bat, Tuning, common_pieces
from swarm_nx.methods.communities.climb import climb
from swarm_nx.methods.communities.hierarchy import (
    descend,
    own_modularity,
    split_again,
    split_off,
    unsplit,
)
from swarm_nx.methods.communities.layered import Edges
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import FREE, Problem
from swarm_nx.methods.communities.search import OPERATOR_STEPS
from swarm_nx.methods.communities.wide import carried
from swarm_nx.run import HaltedError, Run, Stream

# A further level gives every leaf a further id, so it waits until this share of the nodes need it.
DEEPER_SHARE = 0.25
# What an edge between two earlier communities counts for. Less keeps more of them as they were,
# and more follows modularity more closely.
BORDER_WEIGHT = 0.4
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Earlier:
    """An earlier hierarchy, on the nodes of today's graph."""

    def __init__(self, levels: list[Indices], new: np.ndarray, touched: np.ndarray) -> None:
        """`levels` have each old node's community. `touched` nodes are new, or have other edges."""
        self.new, self.touched = new, touched
        self.levels = [_alone(labels, new) for labels in levels]
        leaves = self.levels[-1]
        self._loose = np.bincount(leaves, touched)[leaves] > 0
        self._loose_blocks = _alone(leaves, touched)[self._loose]

    def blocks(self, depth: int) -> Indices:
        """What moves as one: a touched node, the rest of its leaf, and the rest of a community."""
        return split_off(self.levels[depth], self._loose, self._loose_blocks)

    def given_top(self) -> np.ndarray:
        """The top level, numbered from 0, with the new nodes FREE."""
        return np.where(self.new, FREE, self.levels[0].astype(np.intp))


def fingerprints(graph: Graph, names: np.ndarray) -> np.ndarray:
    """For each node a number that changes with its edges. `names` has a hash of each one's name."""

    def hashed(keys: np.ndarray, weights: np.ndarray) -> np.ndarray:
        # Single precision hides the rounding of parallel edges that are added in another order.
        mantissas, exponents = np.frexp(weights)
        bits = mantissas.astype(np.float32).view(np.uint32) + exponents.view(np.uint32) * 2**23
        mixed = (keys ^ bits) * _MIXER
        return (mixed ^ mixed >> np.uint64(32)) * _MIXER

    keys = names.astype(np.uint64) << np.uint64(32)
    sums = np.zeros(len(graph.indices) + 1, np.uint64)
    np.cumsum(hashed(keys.take(graph.indices), graph.weights), out=sums[1:])
    # The rows know neither loops nor directions, which the strength does.
    totals = np.diff(sums.take(graph.indptr)) + hashed(keys, graph.out_strength)
    return (totals >> np.uint64(33)).astype(np.intp)


def updated_top(goal: Objective, earlier: Earlier, run: Run) -> Indices:
    if not earlier.touched.any():
        return earlier.levels[0]
    return _adjusted(goal, earlier.levels[0], earlier, 0, np.ones_like(earlier.touched), run)


def fresh_gain(goal: Objective, top: Indices, run: Run) -> float:
    """By how much one quick cycle from nothing beats this top level, as a share of its score."""
    with suppress(HaltedError):
        quick, own = goal.evaluate(climb(Problem(goal.standardised()), run)), goal.evaluate(top)
        if quick is not None and own is not None and quick > max(own, 0):
            return 1 - max(own, 0) / quick
    return 0.0


def updated_levels(
    edges: Edges, top: Indices, earlier: Earlier, max_size: int, resolution: float, run: Run
) -> list[Indices]:
    """As many levels as before, so that each id has its place; more only after much growth."""

    levels, n_levels = [top], len(earlier.levels)
    for depth in range(1, n_levels):
        parents = levels[-1]
        large = np.bincount(parents)[parents] > max_size
        finer = split_off(parents, large, _pairs(parents[large], earlier.levels[depth][large]))
        wanted = large & _disturbed(parents, earlier, depth - 1)
        if wanted.any() and not run.out_of_time():
            with suppress(HaltedError), run.stage(depth / n_levels, depth / n_levels, False):
                goal = own_modularity(edges, parents, wanted, resolution)
                pieces = _adjusted(goal, finer, earlier, depth, wanted, run)
                finer = split_off(finer, wanted, pieces)
                # A split may no longer hold, and a leaf that has outgrown the limit had none.
                wanted[wanted] = _gains_nothing(goal, parents[wanted], pieces)
                if wanted.any():
                    whole = split_off(finer, wanted, parents[wanted])
                    finer = split_again(edges, whole, wanted, resolution, run)
        levels.append(finer)
        run.report(depth / n_levels)
    with run.stage(1 - 1 / n_levels, 1.0, scored=False):
        wanted = _disturbed(levels[-1], earlier, -1)
        bottom, *deeper = descend(edges, levels[-1], max_size, resolution, run, wanted)
    if deeper and n_levels > 1 and 1 - unsplit(bottom, deeper[0]).mean() < DEEPER_SHARE:
        return [*levels[:-1], deeper[-1]]
    return levels + deeper


def _adjusted(
    goal: Objective, start: Indices, earlier: Earlier, depth: int, wanted: np.ndarray, run: Run
) -> Indices:
    """For the `wanted` nodes, which are those of `goal`: one greedy cycle from `start`."""

    before = earlier.levels[depth]

    def cycle() -> Indices:
        level = (standard := goal.standardised()).level
        tuning = Tuning(standard.penalty, 0.0, team=run.team)
        bat = Bat(len(level.mass), tuning, run.rng(Stream.LEADER), run.halt)
        items = common_pieces(level, [start[wanted], earlier.blocks(depth)[wanted]])
        core = bat.contracted(level, items, renumber(items, len(items)))
        labels = connected_pieces(core, carried(core, items, _numbered(start[wanted])))
        sizes, settled = np.bincount(labels[items])[labels[items]], np.zeros(len(labels), bool)
        settled[items] = (sizes > 1) & (2 * sizes > np.bincount(before)[before[wanted]])
        bat.cycle(_with_faint_borders(core, labels, settled), labels)
        return _numbered(connected_pieces(core, labels)).take(items)

    return run.call(cycle, work=OPERATOR_STEPS * pass_work(goal.level))


def _with_faint_borders(level: Level, labels: Indices, settled: np.ndarray) -> Level:
    """So that `settled` nodes change their community only for a clear gain."""
    arcs, others = np.diff(level.indptr), level.indices
    border = np.repeat(labels, arcs) != labels.take(others)
    border &= np.repeat(settled, arcs) & settled.take(others)
    return level._replace(weights=np.where(border, BORDER_WEIGHT, 1.0) * level.weights)


def _gains_nothing(goal: Objective, parents: Indices, pieces: Indices) -> np.ndarray:
    """For each node, whether its parent would score as well whole as in these pieces."""
    level, mass = goal.level, goal.level.mass
    sources = np.repeat(np.arange(len(pieces)), np.diff(level.indptr))
    cut = np.flatnonzero(pieces.take(sources) != pieces.take(level.indices))
    elsewhere = np.bincount(parents, mass[:, IN])[parents]
    elsewhere -= np.bincount(pieces, mass[:, IN])[pieces]
    expected = goal.penalty * np.bincount(parents, mass[:, OUT] * elsewhere)
    seen = np.bincount(parents[sources[cut]], level.weights[cut], len(expected)) / 2
    return (seen >= (1 - 1e-9) * expected)[parents]


def _disturbed(labels: Indices, earlier: Earlier, depth: int) -> np.ndarray:
    """For each node, whether its community has other members than before, or a touched one."""
    before, forerunner = earlier.levels[depth], np.zeros(len(labels), np.uint32)
    forerunner[labels] = before  # Any member's will do, since it matters only if all agree.
    resized = np.bincount(labels)[labels] != np.bincount(before)[before]
    odd = earlier.touched | resized | (forerunner[labels] != before)
    return np.bincount(labels, odd)[labels] > 0


def _alone(labels: np.ndarray, chosen: np.ndarray) -> Indices:
    return split_off(labels, chosen, np.arange(np.count_nonzero(chosen)))


def _pairs(labels: Indices, others: Indices) -> np.ndarray:
    keys = labels.astype(np.int64) * (int(others.max(initial=0)) + 1) + others
    return np.unique(keys, return_inverse=True)[1]


def _numbered(labels: Indices) -> Indices:
    labels = labels.copy()
    renumber(labels, int(labels.max(initial=0)) + 1)
    return labels
