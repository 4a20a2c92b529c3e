"""Linear algebra on one thread, since the number of threads changes the last bits of a result."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

# The limit is one setting for the whole process, so concurrent searches share it.
_lock = Lock()
_limits: list[Any] = []


@cache
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # scipy brings a BLAS of its own, which must be seen too

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _lock:
        if not _limits:
            limit = _controller().limit(limits=1, user_api="blas")
            _let_other_threads_set_limits()
        _limits.append(_limits[0] if _limits else limit)
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()
                _let_other_threads_set_limits()


def _let_other_threads_set_limits() -> None:
    """From 3.8, threadpoolctl ignores all threads but the first until a `with` block ends there."""
    with _controller().limit(limits=None):
        pass
