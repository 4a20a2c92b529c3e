"""Work that is made of several searches: islands, and repeats for stability."""

from swarm_nx.independent import run_independently
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import search
from swarm_nx.run import Run

# Streams of seeds, apart from those of a swarm's own generations.
ISLANDS, REPEATS, REWIRINGS, SWEEP = range(4)
# Recombining finished leaders needs little work.
RECOMBINING_PASSES = 130


def search_islands(problem: Problem, starts: list[Indices], islands: int, run: Run) -> Indices:
    """Search on separate islands, then recombine their leaders."""
    if islands == 1:
        return search(problem, run, starts)
    with run.stage(0.0, 0.9):
        leaders = run_independently(
            run, _search_once, (problem, starts), range(islands), stream=ISLANDS
        )
    with run.stage(0.9, 1.0):
        return search(problem, run, leaders or starts, RECOMBINING_PASSES)


def repeat_search(problem: Problem, repeats: int, run: Run) -> list[Indices]:
    """Partitions from runs that share nothing, not even a warm start."""
    return run_independently(run, _search_once, (problem, []), range(repeats), stream=REPEATS)


def _search_once(job: tuple[Problem, list[Indices]], _: int, run: Run) -> Indices:
    return search(job[0], run, job[1])
