"""Watch numba compile: to keep that time off the clock, and to explain the pause."""

import sys
from time import perf_counter

from numba.core import event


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

    def seconds(self) -> float:
        return self._total + (perf_counter() - self._since if self._depth else 0.0)


class _CompileNotice(event.Listener):
    """Explains the first run's pause, once, and only to a person at a terminal."""

    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said and sys.stderr and sys.stderr.isatty():
            self.said = True
            print(
                "swarm-nx: compiling for this machine; later runs start at once.", file=sys.stderr
            )

    def on_end(self, _: event.Event) -> None:
        pass


COMPILE_NOTICE = _CompileNotice()
