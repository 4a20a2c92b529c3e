"""What every kernel shares: decorators, small loops, and the watch on compilation."""

import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

from swarm_nx.kernels.cache import compile_cached

Floats = NDArray[np.float64]
# Unsigned, so that numba leaves out its test for negative indices on every access.
Indices = NDArray[np.uint32]
Flag = NDArray[np.uint8]
# The halt flag of a call that always runs to its end.
NO_HALT: Flag = np.zeros(1, np.uint8)

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache on disk where that is possible."""
    return cast(Function, compile_cached(function, nogil=True, **_OPTIONS))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call; without a Python entry it compiles sooner."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Compile a small helper into the hot loop that calls it.

    It counts no references to its arrays, and so can neither allocate nor return one.
    """
    compile_ = numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS)
    return cast(Function, compile_(function))


@inline
def fill(values: NDArray[Any], value: float) -> None:
    """Like `copy_into` and `count_up`, it compiles far sooner than numpy's own way."""
    for i in range(len(values)):
        values[i] = value


@inline
def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inline
def count_up(values: Indices) -> None:
    for i in range(len(values)):
        values[i] = i


@inline
def enter_ranked(best: Indices, values: Floats, count: int, item: int, value: float) -> int:
    """Enter an item in a short list that is sorted by falling value; return the list's length."""
    place = count
    while place > 0 and values[place - 1] < value:
        if place < len(best):
            best[place], values[place] = best[place - 1], values[place - 1]
        place -= 1
    if place < len(best):
        best[place], values[place] = item, value
    return min(count + 1, len(best))


def _read_flag(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(flag)(context, builder, arguments[0])
        return builder.load_atomic(array.data, "monotonic", 1)

    return numba.uint8(flag), generate


# Another thread raises the flag. The load is atomic, or it could be hoisted out of a loop.
is_raised: Callable[[Flag], bool] = intrinsic(_read_flag)


class CompileClock(event.Listener):
    """Adds up the time during which any thread compiles or loads a kernel."""

    def __init__(self) -> None:
        self._depth, self._since, self._total = 0, 0.0, 0.0

    def on_start(self, _: event.Event) -> None:
        if self._depth == 0:
            self._since = perf_counter()
        self._depth += 1

    def on_end(self, _: event.Event) -> None:
        # Another thread's compilation may have begun before this clock existed.
        if self._depth == 1:
            self._total += perf_counter() - self._since
        self._depth = max(self._depth - 1, 0)

    def is_running(self) -> bool:
        return self._depth > 0

    def seconds(self) -> float:
        return self._total + (perf_counter() - self._since if self._depth else 0.0)


class _CompileNotice(event.Listener):
    """Explains the first run's pause, once, and only to a person at a terminal."""

    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said and sys.stderr and sys.stderr.isatty():
            self.said = True
            notice = "swarm-nx: compiling for this machine; later runs start at once."
            sys.stderr.write(f"\r{notice:<79}\n")  # over a progress bar, if there is one

    def on_end(self, _: event.Event) -> None:
        pass


COMPILE_NOTICE = _CompileNotice()
