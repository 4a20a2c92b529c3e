"""The result of `particle_clusters`."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np

from swarm_nx.kernels.jit import Floats
from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Labels, Partition, restore_names


class Clusters(Partition):
    """Clusters as a list of sets of row labels or nodes, largest first.

    Attributes
    ----------
    nodes, labels
        The rows in the input's order, and the position of each one's cluster.
    centers : ndarray
        The mean of each cluster, with one column for each of `features`.
    features : list
        The columns or node attributes that were used, or the embedding's ``mode 1``, ...
    sse : float
        The sum of squared distances from the rows to their centres.
    threshold : float or None
        That of the colouring, if there was one.
    isolated : list
        The rows that colouring left alone in their cluster.
    notes : list of str
        What was decided about the input, such as the number of clusters.
    run : RunRecord
    """

    kind = "clusters"

    def __init__(
        self,
        nodes: Sequence[Hashable],
        labels: Labels,
        run: RunRecord,
        *,
        centers: Floats,
        features: Sequence[Hashable],
        sse: float,
        threshold: float | None,
        notes: Sequence[str],
    ) -> None:
        super().__init__(nodes, labels, run)
        self.centers, self.features, self.sse = centers, list(features), sse
        self.threshold, self.notes = threshold, list(notes)
        alone = [row for group in self if len(group) == 1 for row in group]
        self.isolated = [] if threshold is None else alone

    def __repr__(self) -> str:
        return self._describe(sse=self.sse)

    def to_dict(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("features", "sse", "threshold", "notes")}
        arrays = {"labels": self.labels.tolist(), "centers": self.centers.tolist()}
        return plain | arrays | {"nodes": list(self.nodes)}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        nodes, labels = restore_names(saved["nodes"]), np.array(saved["labels"], np.intp)
        centers = np.array(saved["centers"], float)
        if len(labels) != len(nodes) or labels.max() + 1 != len(centers):
            raise ValueError("its labels do not fit its rows and centres")
        plain = {name: saved[name] for name in ("sse", "threshold", "notes")}
        features = restore_names(saved["features"])
        return cls(nodes, labels, run, centers=centers, features=features, **plain)
