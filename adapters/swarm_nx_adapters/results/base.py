"""What all results share: a run record, a table, and a form that can be saved."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from swarm_nx.record import RunRecord

if TYPE_CHECKING:
    import pandas as pd

Labels = NDArray[np.intp]
KINDS: dict[str, type["Result"]] = {}


class Result(ABC):
    """The base of every result."""

    kind: ClassVar[str]
    """Its name in saved files, which is also the name of its module in this package."""
    run: RunRecord

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """The result as a table; this is what TSV and CSV files hold."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Everything but the run record, as values that JSON can hold."""

    @classmethod
    @abstractmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        """The reverse of `to_dict`."""


class Groups(list[set[Any]], Result):
    """A real list of sets, which goes wherever networkx's own results go."""

    def _describe(self, **figures: float | None) -> str:
        sizes = ", ".join([str(len(group)) for group in self[:5]] + ["..."] * (len(self) > 5))
        shown = "".join(f", {name}={x:.6g}" for name, x in figures.items() if x is not None)
        return (
            f"<{type(self).__name__}: {len(self)} of sizes [{sizes}]{shown}, seed={self.run.seed}>"
        )


class Partition(Groups):
    """Disjoint groups that hold every node.

    Attributes
    ----------
    nodes : sequence
        The input's nodes or row labels, in its own order.
    labels : ndarray of int
        For each of `nodes`, the position of its group in this list.
    """

    def __init__(self, nodes: Sequence[Hashable], labels: Labels, run: RunRecord) -> None:
        order = np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")
        members = order.tolist()
        if not (isinstance(nodes, range) and nodes == range(len(nodes))):
            members = [nodes[place] for place in members]
        bounds = pairwise([0, *np.bincount(labels).cumsum().tolist()])
        super().__init__(set(members[start:stop]) for start, stop in bounds)
        self.nodes, self.labels, self.run = nodes, labels, run

    def to_frame(self) -> "pd.DataFrame":
        """One row a node, with the columns `node` and `community`."""
        import pandas as pd

        return pd.DataFrame({"node": pd.Series(list(self.nodes)), "community": self.labels})


def largest_first(labels: np.ndarray) -> Labels:
    """Number groups from 0 by falling size; groups of one size keep the order of their labels."""
    sizes = np.bincount(labels)
    used = np.flatnonzero(sizes)
    number = np.empty(len(sizes), np.intp)
    number[used[np.argsort(-sizes[used], kind="stable")]] = np.arange(len(used))
    return number[labels]


def restore_names(saved: Iterable[Any]) -> list[Hashable]:
    """Names read from JSON, which stores tuples as lists."""
    return [tuple(restore_names(name)) if isinstance(name, list) else name for name in saved]
