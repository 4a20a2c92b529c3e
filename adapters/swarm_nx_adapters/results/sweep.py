"""The result of `resolution_sweep`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Result
from swarm_nx_adapters.results.communities import Communities

if TYPE_CHECKING:
    import pandas as pd


class Sweep(list[Communities], Result):
    """A list of partitions, one for each resolution in ascending order.

    Attributes
    ----------
    stability : list of float
        At each resolution, how far independent searches agree, from 0 to 1.
    stable_ranges : list of (float, float)
        The stretches of resolution over which one repeatable partition persists.
    run : RunRecord
    """

    kind = "sweep"

    def __init__(
        self,
        partitions: Iterable[Communities],
        stability: list[float],
        stable_ranges: list[tuple[float, float]],
        run: RunRecord,
    ) -> None:
        super().__init__(partitions)
        self.stability, self.stable_ranges, self.run = stability, stable_ranges, run

    def __repr__(self) -> str:
        ranges = ", ".join(f"{low:.3g} to {high:.3g}" for low, high in self.stable_ranges)
        return f"<Sweep: {len(self)} resolutions, stable at [{ranges}], seed={self.run.seed}>"

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "resolution": found.resolution,
                "n_communities": len(found),
                "score": found.score,
                "stability": stability,
                "stable": any(low <= found.resolution <= high for low, high in self.stable_ranges),
            }
            for found, stability in zip(self, self.stability, strict=True)
        ]

    def to_frame(self) -> "pd.DataFrame":
        """The columns `resolution`, `n_communities`, `score`, `stability` and `stable`."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self[0].nodes) if self else [],
            "partitions": [found.partition_dict() for found in self],
            "stability": self.stability,
            "stable_ranges": self.stable_ranges,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        nodes = {"nodes": saved["nodes"]}
        partitions = [Communities.from_dict(each | nodes, run) for each in saved["partitions"]]
        return cls(partitions, saved["stability"], list(map(tuple, saved["stable_ranges"])), run)
