"""Restate a problem on the graph that the swarm searches: smaller, and kinder to the cache."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from swarm_nx.kernels.communities.contract import (
    connected_pieces,
    fold_certain,
    list_members,
    renumber,
)
from swarm_nx.kernels.communities.level import MAX_SIZE, PINS, SIZE, Level, new_bounds, pass_work
from swarm_nx.kernels.communities.repair import evict
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.bat import Bat, Position, Tuning, by_score, singletons
from swarm_nx.methods.communities.bounded_bat import BoundedBat
from swarm_nx.methods.communities.problem import FREE, Problem
from swarm_nx.methods.communities.wide import carried
from swarm_nx.run import Run, Stream

# Presolve copies the graph, which pays only with so many leaves for each unit of a pass's work.
MIN_LEAVES = {"fast": 0.015, "normal": 0.003, "thorough": 0.003}
# Beyond this many nodes their labels and masses outgrow the processor's cache.
CACHED_NODES = 50_000
# Graphs of a higher mean degree run too cold at the temperature of one edge.
DENSE_DEGREE = 30


class Prepared(NamedTuple):
    bat: Bat
    level: Level
    node_of: Indices
    """For each original node, its node in `level`."""
    starts: list[Position]
    """At least one; all of them meet the constraints."""


def prepare(problem: Problem, starts: list[Indices], run: Run) -> Prepared:
    bat = _first_bat(problem, run)
    level, node_of = _fold(problem, bat, inf if starts else MIN_LEAVES[run.effort])
    positions = [_admissible(bat, level, carried(level, node_of, each)) for each in starts]
    if not starts:
        alone = singletons(level)
        positions = [bat.tune(level) if isinstance(bat, BoundedBat) else bat.evaluate(level, alone)]
    return Prepared(bat, level, node_of, positions)


def reordered(prepared: Prepared) -> Prepared:
    """With the nodes numbered community by community, so that neighbours lie close in memory."""
    bat, level, node_of, starts = prepared
    if len(level.mass) <= CACHED_NODES:
        return prepared
    order, _ = list_members(max(starts, key=by_score).labels, len(level.mass))
    rank = np.empty(len(order), np.uint32)
    rank[order] = singletons(level)
    moved = [Position(start.labels.take(order), start.score) for start in starts]
    for start in moved:
        renumber(start.labels, len(order))
    return Prepared(bat, bat.contracted(level, rank, len(rank)), rank.take(node_of), moved)


def _first_bat(problem: Problem, run: Run) -> Bat:
    limits, level = problem.constraints, problem.objective.level
    n, arcs = len(level.mass), len(level.weights)
    sizes = level.weights if level.layers is None else np.abs(level.weights)
    heat_unit = float(sizes.mean()) * max(1.0, sqrt(arcs / n / DENSE_DEGREE)) if arcs else 1.0
    tuning = Tuning(problem.objective.penalty, heat_unit, team=run.team)
    if not limits.absent:
        bounds = new_bounds(limits.max_size or n, limits.min_size, limits.n_communities or 0)
        tuning = tuning._replace(bounds=bounds, most_communities=limits.most_communities(n))
    return (Bat if limits.only_caps else BoundedBat)(n, tuning, run.rng(Stream.LEADER), run.halt)


def _fold(problem: Problem, bat: Bat, min_leaves: float) -> tuple[Level, Indices]:
    """Contract the nodes that must share a community, or that are known to."""
    objective, pins = problem.objective, problem.constraints.pins
    level = objective.level
    node_of = singletons(level)
    if pins is not None:
        pinned = np.flatnonzero(pins != FREE)
        first = pinned[np.unique(pins[pinned], return_index=True)[1]]
        node_of[pinned] = first[pins[pinned]]
        level = bat.contracted(level, node_of, renumber(node_of, len(node_of)))
        level.mass[node_of[first], PINS] = 1
    elif (
        problem.constraints.absent
        and objective.is_undirected_modularity
        and np.count_nonzero(np.diff(level.indptr) == 1) > min_leaves * pass_work(level)
    ):
        components = connected_pieces(level, np.zeros_like(node_of))
        node_of = fold_certain(level, components, objective.penalty)
        level = bat.contracted(level, node_of, renumber(node_of, len(node_of)))
    return level, node_of


def _admissible(bat: Bat, level: Level, labels: Indices) -> Position:
    """A start as it is, if it meets the constraints, and otherwise repaired."""
    if bat.scratch.bounds[MAX_SIZE] < np.inf:
        evict(level.mass, labels, np.zeros((len(labels), SIZE + 1)), bat.scratch.bounds)
        renumber(labels, 2 * len(labels))
    if isinstance(bat, BoundedBat) and not bat.within_bounds(level, labels):
        bat.repair(level, labels)
    return bat.evaluate(level, labels)
