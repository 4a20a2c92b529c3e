"""What a search is asked: an objective, and perhaps bounds, pins and a start."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.objective import Objective

FREE = -1


@dataclass(frozen=True)
class Constraints:
    """Hard limits on a partition. The adapters have checked that some partition meets them all."""

    n_communities: int | None = None
    min_size: int = 1
    max_size: int | None = None
    pins: NDArray[np.intp] | None = None
    """For each node the number of its fixed label, from 0, or FREE."""

    @property
    def only_caps(self) -> bool:
        """Whether singletons meet them, so that a search never has to repair a partition."""
        return self.n_communities is None and self.min_size == 1

    @property
    def absent(self) -> bool:
        return self.only_caps and self.max_size is None and self.pins is None

    def met_by(self, labels: Indices) -> bool:
        sizes = np.bincount(labels)
        sizes = sizes[sizes > 0]
        if self.pins is not None:
            pinned = self.pins != FREE
            homes = np.unique([self.pins[pinned], labels[pinned]], axis=1)[1]
            if not len(homes) == len(np.unique(homes)) == len(self.pinned_sizes()):
                return False
        fits = (sizes >= self.min_size) & (sizes <= (self.max_size or len(labels)))
        return bool(fits.all()) and self.n_communities in (None, len(sizes))

    def pinned_sizes(self) -> NDArray[np.intp]:
        return (
            np.zeros(0, np.intp) if self.pins is None else np.bincount(self.pins[self.pins != FREE])
        )

    def most_communities(self, n_nodes: int) -> int:
        """Each fixed label takes its nodes, or `min_size` if that is more; the rest are shared."""
        taken = np.maximum(self.pinned_sizes(), self.min_size)
        return len(taken) + (n_nodes - int(taken.sum())) // self.min_size


@dataclass(frozen=True)
class Problem:
    objective: Objective
    constraints: Constraints = field(default_factory=Constraints)
    bundles: Indices | None = None
    """Without constraints: groups of nodes, numbered from 0, that one scout moves as wholes."""
