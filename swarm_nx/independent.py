"""Whole independent runs, such as permutations or folds, through joblib and so through dask."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from swarm_nx.kernels.jit import Flag
from swarm_nx.record import Effort, Step
from swarm_nx.run import Run

T = TypeVar("T")
Data = TypeVar("Data")
Item = TypeVar("Item")


class _StoppedError(Exception):
    """The parent run was cancelled, or its time is up."""


def run_independently(
    run: Run,
    task: Callable[[Data, Item, Run], T],
    data: Data,
    items: Sequence[Item],
    *,
    stream: int,
    span: tuple[float, float] = (0.0, 1.0),
) -> list[T]:
    """Call `task(data, item, own_run)` for each item, and return the results in order.

    `task` is a module-level function. Its own run has one thread, and a seed that follows from
    the parent's, `stream` and the item's position. Progress is reported across `span`. At the
    time limit only the leading results that are complete come back, perhaps none.
    """
    from joblib import Parallel, delayed

    results: list[T] = []
    if not items or (run.history and run.out_of_time()):
        return results
    seeds = [int(run.rng(stream, index).integers(2**63)) for index in range(len(items))]
    outcomes = Parallel(run.threads, prefer="threads", return_as="generator", batch_size=1)(
        delayed(_run_one)(task, data, item, seed, run.effort, run.halt)
        for item, seed in zip(items, seeds, strict=True)
    )
    try:
        while len(results) < len(items) and not (results and run.out_of_time()):
            results.append(run.offload(next, outcomes))
            run.report(span[0] + (span[1] - span[0]) * len(results) / len(items))
    except _StoppedError:
        pass
    finally:
        if len(results) < len(items):
            run.stop_tasks()
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on unused results
            outcomes.close()
    return results


def _run_one(
    task: Callable[[Any, Any, Run], T], data: Any, item: Any, seed: int, effort: Effort, halt: Flag
) -> T:
    # In another process the flag is a copy that stays down, and the task simply runs out.
    def look_up(_: Step | None = None) -> None:
        if halt[0]:
            raise _StoppedError

    look_up()
    with Run(seed, effort, progress=look_up) as own:
        return task(data, item, own)
