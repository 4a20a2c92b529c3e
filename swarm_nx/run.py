"""The one object that owns a search's seeds, clock, threads, history and cancellation."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from functools import partial
from itertools import count, islice
from threading import Thread
from time import perf_counter
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numba.core import event

from swarm_nx.interrupts import raise_held
from swarm_nx.kernels.jit import COMPILE_NOTICE, CompileClock
from swarm_nx.progress import ProgressBar
from swarm_nx.record import Effort, RunRecord, Step, StopReason
from swarm_nx.team import THREADED_WORK, Team

T = TypeVar("T")
Item = TypeVar("Item")
Progress = bool | Callable[[Step], object]

# How often a waiting thread checks for Ctrl-C, cancellation and the time limit.
POLL_SECONDS = 0.1
LONG_WORK = 5e7  # a task of more work would keep Ctrl-C waiting


class Stream(IntEnum):
    """The first index of each random stream, by method. Those of one run must differ."""

    EMBEDDING = 0
    # Communities. Scouts take the numbers from FIRST_SCOUT on, without a second index.
    ISLANDS, REPEATS, REWIRINGS, SWEEP = 0, 1, 2, 3
    LEADER, FIRST_SCOUT = 1, 2
    ASCENT = 4
    BACTERIA = 1
    PROTEIN_LINKS, PROTEIN_BATS = 0, 1
    PARTICLE_START, PARTICLE_FLIGHT, CLUSTER_COUNT, PARTICLE_SWARMS = 1, 2, 3, 4
    MIXTURE, DONORS = 5, 6
    OBSERVED_GENES, SHUFFLED_GENES = 0, 1
    MISSING_CELLS, SHUFFLED_CELLS, BICLUSTERS, RESHUFFLED_CELLS = 0, 0, 1, 2
    BUTTERFLIES, SPLITS, PARTS, FRONT, NESTED, SHUFFLED_TARGET = 0, 1, 2, 3, 4, 5


class HaltedError(Exception):
    """A task saw the halt flag: its run was cancelled, or the time is up."""


class _Stage(NamedTuple):
    start: float
    end: float
    scored: bool


class Run:
    """A context manager round one call. Its arguments are already checked.

    Only the thread that entered it may report or wait. Tasks take their randomness from
    `rng(index)` and come back in index order, so that no result depends on the threads.
    """

    def __init__(
        self,
        seed: int,
        effort: Effort = "normal",
        time_limit: float | None = None,
        threads: int = 1,
        progress: Progress = False,
    ) -> None:
        self.seed, self.effort, self.time_limit, self.threads = seed, effort, time_limit, threads
        self.halt = np.zeros(1, np.uint8)
        """Raised when the run ends or its time is up. Long kernels poll it."""
        self.history: list[Step] = []
        self.stop_reason: StopReason = "converged"
        self._progress, self._stage = progress, _Stage(0.0, 1.0, True)
        self._listener: Callable[[Step], object] | None = progress if callable(progress) else None
        self._pool: ThreadPoolExecutor | None = None
        self._gauges: list[Callable[[], float]] = []
        self._told = 0.0
        self._compiling = CompileClock()
        self._cleanup = ExitStack()
        self._start = self._polled = perf_counter()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(event.install_listener("numba:compiler_lock", self._compiling))
        self._cleanup.enter_context(event.install_listener("numba:compile", COMPILE_NOTICE))
        if self._progress is True:
            self._listener = self._cleanup.enter_context(ProgressBar())
        if isinstance(self._listener, ProgressBar):
            self._listener.is_compiling = self._compiling.is_running
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            self.stop_tasks()

    def stop_tasks(self) -> None:
        """Raise the halt flag, and wait until the tasks under way have seen it."""
        self.halt[0] = 1
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def rng(self, *index: int) -> np.random.Generator:
        """The generator of the task with this index."""
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=index))

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start - self._compiling.seconds()

    @contextmanager
    def stage(self, start: float, end: float, scored: bool = True) -> Iterator[None]:
        """Within this, a report from 0 to 1 covers only this part of the enclosing work.

        Unless `scored`, its scores belong to another problem, and stay out of the history.
        """
        outer = self._stage
        width = outer.end - outer.start
        self._stage = _Stage(outer.start + width * start, outer.start + width * end, scored)
        try:
            yield
        finally:
            self._stage = outer

    def report(self, done: float, score: float | None = None) -> None:
        """End a round. The progress callable may raise from here, which cancels the run."""
        raise_held()
        start, end, scored = self._stage
        shown = float(score) if scored and score is not None else None
        self.history.append(Step(self.seconds, start + (end - start) * min(done, 1.0), shown))
        self._tell(self.history[-1])

    def poll(self) -> None:
        """Within a long round: let the progress callable cancel, without a step in the history."""
        raise_held()
        if self._listener and perf_counter() - self._polled >= POLL_SECONDS / 2:
            self._polled = perf_counter()
            last = self.history[-1] if self.history else Step(0.0, 0.0, None)
            done = max([last.done, *(gauge() for gauge in self._gauges)])
            self._tell(Step(self.seconds, done, last.score))

    @contextmanager
    def gauging(self, gauge: Callable[[], float]) -> Iterator[None]:
        """Within this, `gauge` estimates between reports what share of the stage is done."""
        start, end, _ = self._stage
        self._gauges.append(lambda: start + (end - start) * min(gauge(), 1.0))
        try:
            yield
        finally:
            self._gauges.pop()

    def _tell(self, step: Step) -> None:
        """An estimate may have run ahead of a report, and progress never falls."""
        self._told = max(self._told, step.done)
        if self._listener:
            self._listener(step._replace(done=self._told))

    def report_due(self) -> bool:
        """For rounds so short that only some of them should enter the history."""
        return self.seconds >= (self.history[-1].seconds if self.history else 0) + POLL_SECONDS

    def out_of_time(self) -> bool:
        """Whether the time limit has passed. Ask only where work remains: yes is recorded."""
        if self.time_limit is not None and self.seconds >= self.time_limit:
            self.stop_reason = "time_limit"
        return self.stop_reason == "time_limit"

    def budget_spent(self) -> None:
        """Record that the search ran to the end of its budget, and did not converge before."""
        if self.stop_reason == "converged":
            self.stop_reason = "budget"

    def record(self) -> RunRecord:
        history = tuple(self.history)
        return RunRecord(self.seed, self.effort, self.seconds, self.stop_reason, history)

    def offload(self, task: Callable[..., T], *arguments: Any) -> T:
        """Run one long task on another thread, so that this one can be interrupted meanwhile."""
        return self._wait(self._submit(task, *arguments))

    def detach(self, task: Callable[..., T], *arguments: Any) -> T:
        """Offload a library's call that cannot be halted. A cancelled run does not wait for it."""
        future: Future[T] = Future()

        def work() -> None:
            try:
                future.set_result(task(*arguments))
            except Exception as error:
                future.set_exception(error)

        Thread(target=work, name="swarm-nx", daemon=True).start()
        return self._wait(future)

    def call(self, task: Callable[..., T], *arguments: Any, work: float) -> T:
        """Run one task: here, or offloaded if it is long."""
        return self.offload(task, *arguments) if work > LONG_WORK else task(*arguments)

    def threads_for(self, work: float) -> int:
        """How many threads tasks of this work are shared among."""
        return self.threads if work >= THREADED_WORK else 1

    def map(
        self, task: Callable[[Item], T], items: Sequence[Item], work: float = THREADED_WORK
    ) -> list[T]:
        """Run a task for each item, on the run's threads if the work of one repays it."""
        if min(self.threads_for(work), len(items)) > 1:
            return [self._wait(future) for future in [self._submit(task, item) for item in items]]
        results = []
        for item in items:
            results.append(self.call(task, item, work=work))
            self.poll()
        return results

    @property
    def team(self) -> Team:
        """The run's threads, for the parts of one operation. A task may use them too."""
        return Team(self.threads, self._submit)

    @contextmanager
    def ahead(self, task: Callable[[int], T], work: float, depth: int) -> Iterator[Iterator[T]]:
        """Give task(0), task(1), ..., of which the other threads prepare the next `depth`.

        Rather than wait for one, this thread takes on the earliest that has not started. On
        leaving, tasks under way are left to end by themselves.
        """
        here, spare = partial(self.call, task, work=work), self.threads_for(work) - 1
        if spare == 0 or depth == 0:
            yield map(here, count())
            return
        workers = ThreadPoolExecutor(spare, "swarm-nx")
        self._cleanup.callback(workers.shutdown)
        upcoming = ((index, workers.submit(task, index)) for index in count())
        queue = deque(islice(upcoming, depth))

        def in_order() -> Iterator[T]:
            while True:
                for place, (index, future) in enumerate(list(queue)):
                    if queue[0][1].done():
                        break
                    if future.cancel():
                        queue[place] = index, Future()
                        queue[place][1].set_result(here(index))
                queue.append(next(upcoming))
                yield self._wait(queue.popleft()[1])

        try:
            yield in_order()
        finally:
            workers.shutdown(wait=False, cancel_futures=True)

    def _submit(self, task: Callable[..., T], *arguments: Any) -> "Future[T]":
        self._pool = self._pool or ThreadPoolExecutor(self.threads, "swarm-nx")
        return self._pool.submit(task, *arguments)

    def _wait(self, future: "Future[T]") -> T:
        self.poll()
        while not wait([future], POLL_SECONDS).done:
            self.poll()
            # The first round always finishes, so that there is an answer to return.
            if self.history and self.out_of_time():
                self.halt[0] = 1
        return future.result()
