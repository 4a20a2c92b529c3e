"""What the rounds of both variants share."""

from swarm_nx.run import POLL_SECONDS, Run


def n_replaced(n_bats: int, generation: int) -> int:
    """How many of the worst bats give way to copies of the best: 0.05 M + 0.2 M / t."""
    return n_bats * (generation + 4) // (20 * generation)


def look_up(run: Run) -> None:
    """Within a long round, repeat the last report, so that the run can be cancelled."""
    if run.history and run.seconds - (last := run.history[-1]).seconds > POLL_SECONDS:
        run.report(last.done, last.score)
