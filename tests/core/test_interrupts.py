import signal
import subprocess
import sys

import networkx as nx
import pytest

import swarm_nx
from swarm_nx.interrupts import safe_interrupts

# The signal arrives while a kernel runs, so Python first sees it as numba hands back the arrays.
INTERRUPTED_KERNEL = """
import _thread, signal, threading, time
import numba, numpy as np
from swarm_nx.interrupts import safe_interrupts
from swarm_nx.kernels.jit import is_raised
from swarm_nx.run import Run

@numba.njit(nogil=True)
def wait_for(flag, started):
    started[0] = 1
    while not is_raised(flag):
        pass
    return np.zeros(2), np.zeros(3, np.uint32)

def interrupt():
    while not started[0]:
        time.sleep(0.001)
    _thread.interrupt_main()
    flag[0] = 1

signal.signal(signal.SIGINT, signal.default_int_handler)
wait_for(np.ones(1, np.uint8), np.zeros(1, np.uint8))
flag, started = np.zeros((2, 1), np.uint8)
threading.Thread(target=interrupt).start()
try:
    with safe_interrupts(), Run(0) as run:
        print(*map(len, wait_for(flag, started)))
        run.poll()
        print("went on")
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.fixture
def handled_by():
    before = signal.getsignal(signal.SIGINT)
    yield lambda handler: signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_in_a_kernel_is_raised_at_the_next_poll():
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED_KERNEL], text=True)
    assert printed.splitlines() == ["2 3", "stopped"]


def test_ctrl_c_elsewhere_is_raised_at_once(handled_by):
    handled_by(signal.default_int_handler)
    with safe_interrupts(), pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("handler", [signal.default_int_handler, signal.SIG_IGN])
def test_a_search_borrows_only_pythons_own_handler(handler, handled_by):
    handled_by(handler)
    during = set()
    swarm_nx.bat_communities(
        nx.karate_club_graph(), progress=lambda _: during.add(signal.getsignal(signal.SIGINT))
    )
    assert (during == {handler}) == (handler is signal.SIG_IGN)
    assert signal.getsignal(signal.SIGINT) is handler
