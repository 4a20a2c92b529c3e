"""The quickest partition there is: one cycle, without a swarm."""

from swarm_nx.kernels.communities.contract import connected_pieces
from swarm_nx.kernels.communities.level import pass_work
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.prepare import prepare
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import OPERATOR_STEPS, search
from swarm_nx.run import Run


def climb(problem: Problem, run: Run) -> Indices:
    """For a standardised objective. It raises `HaltedError` if the time limit falls within it."""
    if not problem.constraints.absent:
        return search(problem, run, passes=1)
    work = OPERATOR_STEPS * pass_work(problem.objective.level)
    labels = run.call(one_cycle, problem, run, work=work)
    run.report(1.0)
    return labels


def one_cycle(problem: Problem, run: Run) -> Indices:
    """A climb without constraints, as a task: it neither reports nor waits for other tasks."""
    bat, level, node_of, _ = prepare(problem, [], run)
    return connected_pieces(level, bat.lead(level).labels).take(node_of)
