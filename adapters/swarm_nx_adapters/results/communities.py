"""The result of `bat_communities`."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np

from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Labels, Partition, restore_names

_FIGURES = "modularity", "score", "objective", "resolution"


class Communities(Partition):
    """A partition as a list of sets of nodes, largest first.

    Attributes
    ----------
    score : float or None
        The objective's value on the caller's graph. Modularity is None without any weight.
    modularity : float or None
        Equal to `score` if the objective was modularity; otherwise modularity at resolution 1.
    objective, resolution
        What was maximised.
    nodes, labels
        The graph's nodes in its own order, and the position of each one's community.
    run : RunRecord
        The seed, history, seconds and reason for stopping.
    """

    kind = "communities"

    def __init__(
        self,
        nodes: Sequence[Hashable],
        labels: Labels,
        run: RunRecord,
        *,
        modularity: float | None,
        score: float | None,
        objective: str,
        resolution: float,
    ) -> None:
        super().__init__(nodes, labels, run)
        self.modularity, self.score = modularity, score
        self.objective, self.resolution = objective, resolution

    def __repr__(self) -> str:
        return self._describe(**{self.objective: self.score})

    def to_dict(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in _FIGURES}
        return figures | {"nodes": list(self.nodes), "labels": self.labels.tolist()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        nodes, labels = restore_names(saved["nodes"]), np.array(saved["labels"], np.intp)
        if len(labels) != len(nodes) or labels.max(initial=-1) >= len(nodes):
            raise ValueError("its labels do not fit its nodes")
        return cls(nodes, labels, run, **{name: saved[name] for name in _FIGURES})
