"""The bar that a person watches. It imports neither numba nor numpy, so it can start at once."""

from collections.abc import Callable
from threading import Event, Thread
from typing import Self

from swarm_nx.record import Step

REFRESH_SECONDS = 0.2
QUIET_SECONDS = 0.3  # a job that ends so soon shows no bar


class ProgressBar:
    """A `progress` callable, and a context manager whose thread redraws the bar.

    The bar names the phase: reading until the first step, then searching, and compiling whenever
    a kernel is compiled or loaded.
    """

    def __init__(self) -> None:
        self.is_compiling: Callable[[], bool] = lambda: False
        """Set by the run that reports to this bar."""
        self._latest: Step | None = None
        self._closed = Event()
        self._painter = Thread(target=self._paint, name="swarm-nx", daemon=True)

    def __call__(self, step: Step) -> None:
        self._latest = step

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()
        self._painter.join()

    @property
    def phase(self) -> str:
        if self.is_compiling():
            return "Compiling"
        return "Reading" if self._latest is None else "Searching"

    def _paint(self) -> None:
        if self._closed.wait(QUIET_SECONDS):
            return
        from tqdm import tqdm

        layout = "{desc:<9} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
        with tqdm(desc=self.phase, total=1.0, bar_format=layout, leave=False) as bar:
            while not self._closed.wait(REFRESH_SECONDS):
                _, bar.n, score = self._latest or Step(0.0, 0.0, None)
                bar.desc, bar.postfix = self.phase, score and f"best {score:.6g}"
                bar.refresh()
