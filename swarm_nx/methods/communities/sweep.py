"""Search a range of resolutions, in which each one learns from its neighbours."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.independent import run_independently
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.ensemble import agreement
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import search
from swarm_nx.methods.communities.stopping import SMALL_ARCS
from swarm_nx.run import Run, Stream

# Independent searches at each resolution, their passes, and the passes for recombining them.
BUDGETS = {"fast": (2, 1, 1), "normal": (2, 8, 40), "thorough": (4, 250, 500)}
STABLE_AGREEMENT = 0.9


class SweepStep(NamedTuple):
    labels: Indices
    stability: float


def sweep(
    graph: Graph, name: ObjectiveName, resolutions: Sequence[float], run: Run
) -> list[SweepStep]:
    """One step for each ascending resolution; at the time limit, for the leading ones."""
    repeats, passes, recombining = BUDGETS[run.effort]
    # On a small graph, a few times the passes cost only milliseconds.
    recombining *= max(1, min(SMALL_ARCS // (len(graph.indices) + 1), 3))
    with run.stage(0.0, 0.5):
        jobs = [resolution for resolution in resolutions for _ in range(repeats)]
        found = run_independently(run, _search_at, (graph, name, passes), jobs, Stream.SWEEP)
    rivals = [
        found[start : start + repeats] for start in range(0, len(found) - repeats + 1, repeats)
    ]
    best, stability = [own[0] for own in rivals], list(map(_stability, rivals))
    for index in range(len(best)):
        parents = best[max(index - 1, 0) : index + 2] + rivals[index][1:]
        problem = Problem(Objective.of(graph, name, resolutions[index]))
        with run.stage(
            0.5 + 0.5 * index / len(best), 0.5 + 0.5 * (index + 1) / len(best), scored=False
        ):
            best[index] = search(problem, run, parents, recombining)
    return list(map(SweepStep, best, stability))


def _stability(runs: list[Indices]) -> float:
    agreed = np.concatenate([agreement(*pair) for pair in combinations(runs, 2)])
    return float(agreed.mean()) if len(agreed) else 1.0


def stable_ranges(steps: Sequence[SweepStep]) -> list[tuple[int, int]]:
    """The first and last step of each stretch over which one repeatable partition persists."""

    def repeatable(step: SweepStep) -> bool:
        sizes = np.bincount(step.labels)
        # One giant community, or singletons, would repeat at any resolution and say nothing.
        divided = 1 < int(sizes.max(initial=0)) < 0.9 * len(step.labels)
        return divided and step.stability >= STABLE_AGREEMENT

    ranges: list[tuple[int, int]] = []
    for index, (step, following) in enumerate(pairwise(steps)):
        if not (repeatable(step) and repeatable(following)):
            continue
        # A stretch is compared with its first step, so that slow drift ends it too.
        first = ranges[-1][0] if ranges and ranges[-1][1] == index else index
        if agreement(steps[first].labels, following.labels).mean() >= STABLE_AGREEMENT:
            ranges = [each for each in ranges if each[0] != first] + [(first, index + 1)]
    return ranges


def _search_at(job: tuple[Graph, ObjectiveName, int], resolution: float, run: Run) -> Indices:
    graph, name, passes = job
    return search(Problem(Objective.of(graph, name, resolution)), run, passes=passes)
