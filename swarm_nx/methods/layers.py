"""Search a multislice objective, whose nodes are copies: one for a node in each of its layers."""

from dataclasses import replace

import numpy as np

from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.bat import Bat, Tuning
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import search
from swarm_nx.methods.communities.wide import carried
from swarm_nx.run import Run, Stream


def search_layers(
    objective: Objective, node_of: Indices, tied: bool, starts: list[Indices], run: Run
) -> Indices:
    """A label for each copy. If they are `tied`, all the copies of a node have one."""
    if not tied or not len(node_of):
        return search(Problem(objective, bundles=node_of), run, starts)
    bat = Bat(len(node_of), Tuning(objective.penalty, 0.0), run.rng(Stream.LEADER), run.halt)
    level = bat.contracted(objective.level, node_of, int(np.max(node_of)) + 1)
    starts = [carried(level, node_of, start) for start in starts]
    return search(Problem(replace(objective, level=level)), run, starts).take(node_of)
