"""The result of `bat_communities`."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.kernels.jit import Floats
from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Labels, Partition, restore_names
from swarm_nx_adapters.rewiring import Significance

if TYPE_CHECKING:
    import pandas as pd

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
    fixed : dict
        For each fixed label, the position of the community that carries it.
    confidence : ndarray or None
        With `stability`: for each of `nodes`, the mean Jaccard index of its community here and
        its community in each of `stability_runs` independent runs.
    consensus : Communities or None
        With `stability`: the partition that those runs vote for.
    significance : Significance or None
        With `rewirings`: ``.gap``, ``.p_value`` and ``.significant``.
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
        self.fixed: dict[Hashable, int] = {}
        self.confidence: Floats | None = None
        self.stability_runs = 0
        self.consensus: Communities | None = None
        self.significance: Significance | None = None

    def __repr__(self) -> str:
        return self._describe(**{self.objective: self.score})

    def to_frame(self) -> "pd.DataFrame":
        """`node` and `community`; where they exist, `label`, `confidence` and `consensus`."""
        frame = super().to_frame()
        if self.fixed:
            label_of = {community: label for label, community in self.fixed.items()}
            frame["label"] = np.fromiter(map(label_of.get, self.labels.tolist()), object)
        if self.consensus is not None:
            frame["confidence"], frame["consensus"] = self.confidence, self.consensus.labels
        return frame

    def to_dict(self) -> dict[str, Any]:
        saved = self.partition_dict() | {"nodes": list(self.nodes)}
        if self.fixed:
            saved["fixed"] = list(self.fixed.items())
        if self.consensus is not None and self.confidence is not None:
            saved["stability"] = {
                "runs": self.stability_runs,
                "confidence": self.confidence.tolist(),
                "consensus": self.consensus.partition_dict(),
            }
        if self.significance is not None:
            saved["significance"] = vars(self.significance)
        return saved

    def partition_dict(self) -> dict[str, Any]:
        """The labels and scores alone, for saving several partitions of the same nodes."""
        return {name: getattr(self, name) for name in _FIGURES} | {"labels": self.labels.tolist()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        nodes, labels = restore_names(saved["nodes"]), np.array(saved["labels"], np.intp)
        if len(labels) != len(nodes) or labels.max(initial=-1) >= len(nodes):
            raise ValueError("its labels do not fit its nodes")
        found = cls(nodes, labels, run, **{name: saved[name] for name in _FIGURES})
        found.fixed = {restore_names([label])[0]: place for label, place in saved.get("fixed", [])}
        if stability := saved.get("stability"):
            found.stability_runs, found.confidence = (
                stability["runs"],
                np.array(stability["confidence"]),
            )
            found.consensus = cls.from_dict(stability["consensus"] | {"nodes": nodes}, run)
        if test := saved.get("significance"):
            found.significance = Significance(test["observed"], tuple(test["rewired"]))
        return found
