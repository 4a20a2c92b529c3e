"""Threads that share one operation, such as a pass over a large graph."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

T = TypeVar("T")

# A task states its `work` in steps of about a nanosecond, estimated from the size of its input.
THREADED_WORK = 1e6  # below this, handing a task to a thread costs more than it saves
PART_WORK = 1.5e5  # the same for a team's threads, which are at hand from part to part


class Team(NamedTuple):
    """The calling thread and its helpers. What they compute must not depend on their number."""

    size: int = 1
    submit: Callable[..., "Future[Any]"] | None = None

    def for_work(self, work: float) -> "Team":
        """As many of the threads as so much work repays."""
        return Team(max(1, min(self.size, int(work / PART_WORK))), self.submit)

    def each(self, task: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        """Call a task with each of these tuples of arguments, and give the results in order.

        The caller works too, and takes over whatever no helper has begun. So it never waits for
        a busy pool, and a task of that pool may itself be the caller.
        """
        results: list[Any] = [None] * len(calls)
        waiting = list(enumerate(calls))[::-1]

        def work() -> None:
            while True:
                try:
                    place, arguments = waiting.pop()
                except IndexError:
                    return
                results[place] = task(*arguments)

        wanted = range(1, min(self.size, len(calls)))
        helpers = [self.submit(work) for _ in wanted] if self.submit else []
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return results

    def meanwhile(self, task: Callable[[], T]) -> Callable[[], T]:
        """Let a helper begin a task. The function returned waits for it, or else runs it."""
        if self.size == 1 or self.submit is None:
            return task
        future = self.submit(task)
        return lambda: task() if future.cancel() else future.result()


ALONE = Team()


def even_cuts(ends: np.ndarray, parts: int) -> list[tuple[int, int]]:
    """Ranges of items of about equal size, given the running total of their sizes from 0."""
    shares = (np.arange(1, parts) * (int(ends[-1]) / parts)).astype(ends.dtype)
    return list(pairwise([0, *np.searchsorted(ends, shares).tolist(), len(ends) - 1]))
