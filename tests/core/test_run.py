import threading
import time

import pytest
from numba.core import event

from swarm_nx.independent import run_independently
from swarm_nx.progress import ProgressBar
from swarm_nx.run import LONG_WORK, THREADED_WORK, Run


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("work", [1, THREADED_WORK, 2 * LONG_WORK])
def test_tasks_come_back_in_index_order(threads, work):
    def task(index):
        time.sleep(0.002 * (index % 3))
        return index

    with Run(0, threads=threads) as run, run.ahead(task, work, 4) as upcoming:
        assert [next(upcoming) for _ in range(20)] == list(range(20))
        assert run.map(task, range(20), work) == list(range(20))


@pytest.mark.parametrize(
    ("threads", "work", "here"),
    [(2, 1, True), (1, THREADED_WORK, True), (2, THREADED_WORK, False), (1, 2 * LONG_WORK, False)],
)
def test_the_work_decides_which_thread_runs_a_task(threads, work, here):
    with Run(0, threads=threads) as run:
        used = run.map(lambda _: threading.get_ident(), range(4), work)
    assert (threading.get_ident() in used) == here


def test_a_raising_listener_halts_an_offloaded_task_and_leaves_no_thread():
    def cancel(step):
        raise KeyboardInterrupt

    def until_halted(halt):
        while not halt[0]:
            time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt), Run(0, progress=cancel) as run:
        run.offload(until_halted, run.halt)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("swarm-nx")]


def test_streams_depend_on_the_seed_and_index_alone():
    draws = [Run(seed).rng(index).random() for seed, index in [(1, 2), (1, 2), (2, 1), (1, 3)]]
    assert draws[0] == draws[1]
    assert len(set(draws)) == 3


def draw(offset, item, run):
    while item == "endless":
        run.report(0)
        time.sleep(0.01)
    return offset + run.rng(0).random()


def test_independent_runs_do_not_depend_on_threads():
    def results(threads):
        with Run(0, threads=threads) as run:
            return run_independently(run, draw, 10, range(6), stream=1)

    assert results(1) == results(3)
    assert len(set(results(1))) == 6


@pytest.mark.parametrize("threads", [1, 2])
def test_the_time_limit_keeps_only_completed_independent_runs(threads):
    with Run(0, time_limit=0.5, threads=threads) as run:
        results = run_independently(run, draw, 0, [1, "endless", 3], stream=1)
    assert (len(results), run.stop_reason) == (1, "time_limit")


def test_a_cancelled_run_does_not_wait_for_a_detached_task():
    def cancel(step):
        raise KeyboardInterrupt

    released = threading.Event()
    with pytest.raises(KeyboardInterrupt), Run(0, progress=cancel) as run:
        run.detach(released.wait)
    [thread] = (thread for thread in threading.enumerate() if thread.name == "swarm-nx")
    released.set()
    thread.join()


def test_progress_moves_within_a_long_round_and_never_falls():
    told, release = [], threading.Event()

    def listen(step):
        told.append(step.done)
        release.set()

    with Run(0, progress=listen) as run, run.stage(0.5, 1.0), run.gauging(lambda: 0.5):
        run.offload(release.wait)
        run.report(0.2)
        run.report(1.0)
    assert told[-3:] == [0.75, 0.75, 1.0]


def test_the_bar_names_its_phase():
    bar = ProgressBar()
    with Run(0, progress=bar) as run:
        assert bar.phase == "Reading"
        run.report(0.1)
        with event.trigger_event("numba:compiler_lock"):
            assert bar.phase == "Compiling"
        assert bar.phase == "Searching"
