"""What all results share: a run record, notes, a table, and a form that can be saved.

A result is a dataclass, whose fields are saved and restored by their types. A field that is added
later needs a plain default, which then serves older files and pickles too.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import pairwise
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Self,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

import numpy as np
from numpy.typing import NDArray

from swarm_nx.record import RunRecord

if TYPE_CHECKING:
    import pandas as pd

Labels = NDArray[np.intp]
KINDS: dict[str, type["Result"]] = {}


@dataclass_transform(eq_default=False, kw_only_default=True)
class _Declared:
    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False, kw_only=True)
        if "kind" in vars(cls):
            KINDS[vars(cls)["kind"]] = cls  # type: ignore[assignment]


class Result(_Declared):
    """The base of every result.

    Attributes
    ----------
    run : RunRecord
        The seed, history, seconds and reason for stopping.
    notes : list of str
        How the input was read, and whatever was dropped, merged or changed.
    """

    kind: ClassVar[str]
    """Its name in saved files, which is also the name of its module in this package."""
    method: ClassVar[str] = ""
    """The folder of the method that makes it, where that has another name."""
    unsaved: ClassVar[tuple[str, ...]] = ()
    """The fields that the class saves in a form of its own."""

    run: RunRecord
    notes: Sequence[str] = ()

    def to_frame(self) -> "pd.DataFrame":
        """The result as a table; this is what TSV and CSV files hold."""
        raise NotImplementedError

    def verdicts(self) -> list[str]:
        """What must be said before anything else, such as that chance would give the same."""
        return []

    def findings(self) -> list[str]:
        """The figures in sentences, the main one first, where the result words them itself."""
        return []

    def to_dict(self) -> dict[str, Any]:
        """Everything but the run record, as values that JSON can hold."""
        own = (each for each in fields(self) if each.name not in ("run", *self.unsaved))
        return {each.name: _encoded(getattr(self, each.name), each.type) for each in own}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        """The reverse of `to_dict`. `own` has the fields that a subclass has restored."""
        kinds = {each.name: each.type for each in fields(cls)}
        plain = (kinds.keys() & saved.keys()) - {"run", *cls.unsaved, *own}
        return cls(run=run, **{name: restored(saved[name], kinds[name]) for name in plain}, **own)


class Groups(list[set[Any]], Result):
    """A real list of sets, which goes wherever networkx's own results go."""

    nodes: Sequence[Hashable]
    """The input's nodes or row labels, in its own order."""

    def __post_init__(self) -> None:
        self[:] = self.as_found()

    def as_found(self) -> list[set[Any]]:
        """The groups that the scores belong to, whatever has since been done to the list."""
        raise NotImplementedError

    def node_sets(self) -> list[set[Any]]:
        """The groups as sets of the input's own names, for a list of members."""
        return self

    def _describe(self, **figures: float | None) -> str:
        sizes = ", ".join(str(len(group)) for group in self[:5]) + (", ..." if self[5:] else "")
        shown = "".join(f", {name}={x:.6g}" for name, x in figures.items() if x is not None)
        return (
            f"<{type(self).__name__}: {len(self)} of sizes [{sizes}]{shown}, seed={self.run.seed}>"
        )


class Partition(Groups):
    """Disjoint groups that hold every node."""

    labels: Labels
    """For each of `nodes`, the position of its group in this list."""

    def as_found(self) -> list[set[Any]]:
        nodes, labels = self.nodes, self.labels
        if len(labels) != len(nodes) or labels.max(initial=-1) >= len(nodes):
            raise ValueError("its labels do not fit its nodes")
        order = np.argsort(labels.astype(np.min_scalar_type(labels.max(initial=0))), kind="stable")
        members = order.tolist()
        if not (isinstance(nodes, range) and nodes == range(len(nodes))):
            members = [nodes[place] for place in members]
        bounds = pairwise([0, *np.bincount(labels).cumsum().tolist()])
        return [set(members[start:stop]) for start, stop in bounds]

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


def _encoded(value: Any, kind: Any) -> Any:
    if isinstance(value, np.ndarray):
        gaps = value.dtype.kind == "f" and np.isnan(value).any()
        return (np.where(np.isnan(value), np.array(None), value) if gaps else value).tolist()
    if isinstance(value, dict):  # The keys of a JSON object are text, so others make pairs.
        return value if get_args(_present(kind))[0] is str else list(value.items())
    if is_dataclass(value):
        return vars(value)
    return list(value) if isinstance(value, range | tuple) and kind is not Hashable else value


def restored(saved: Any, kind: Any) -> Any:
    """A value read from JSON, as its type declares it."""
    kind = _present(kind)
    family, parts = get_origin(kind), get_args(kind)
    if saved is None:
        return None
    if kind is Hashable:
        return tuple(restored(x, kind) for x in saved) if isinstance(saved, list) else saved
    if family is NDArray:  # From numpy 2.5 it is an alias that keeps its own name.
        return np.array(saved, parts[0])
    if family is np.ndarray:
        return np.array(saved, get_args(parts[1])[0])
    if family is dict:
        pairs = saved.items() if isinstance(saved, dict) else saved
        return {restored(key, parts[0]): restored(value, parts[1]) for key, value in pairs}
    if family in (list, Sequence, tuple):
        items = [restored(x, parts[0]) if isinstance(x, list | dict) else x for x in saved]
        return tuple(items) if family is tuple else items
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        kinds = kind.__annotations__
        named = saved if isinstance(saved, dict) else dict(zip(kinds, saved, strict=True))
        return kind(**{name: restored(value, kinds[name]) for name, value in named.items()})
    return saved


def _present(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) in (Union, UnionType) else kind
