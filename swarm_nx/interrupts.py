"""Ctrl-C, held back while numba is at work.

numba and LLVM call Python code from C, as they load a kernel or hand back its arrays. An exception
there is lost, or crashes the process, and a notebook's data with it.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_FRAGILE_PACKAGES = "numba", "llvmlite"
_held = threading.local()  # Signals reach the main thread, and only that one is to raise them.


@contextmanager
def safe_interrupts() -> Iterator[None]:
    """Within this, a Ctrl-C that falls inside numba waits for `raise_held`, or for the end."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # A program's own handler stays.
        return
    try:
        signal.signal(signal.SIGINT, _raise_or_hold)
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        raise_held()


def raise_held() -> None:
    if vars(_held).pop("interrupt", False):
        raise KeyboardInterrupt


def _raise_or_hold(_: int, interrupted: FrameType | None) -> None:
    _held.interrupt = True
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in walk_stack(interrupted))
    if not any(module.partition(".")[0] in _FRAGILE_PACKAGES for module in modules):
        raise_held()
