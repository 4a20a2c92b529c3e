"""What all results share: a run record, a summary, a table, and a form that can be saved.

A result is a dataclass, whose fields are saved and restored by their types. A field that is added
later needs a plain default, which then serves older files and pickles too.
"""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from swarm_nx.errors import InputError, Message, option, printable
from swarm_nx.metrics.profiles import Memberships
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.results.origin import Origin
from swarm_nx_adapters.results.plain import encoded, restored
from swarm_nx_adapters.results.profiles import Columns, Portrait, Profiles, of_sets
from swarm_nx_adapters.results.profiles.networks import memberships, of_network, with_attributes
from swarm_nx_adapters.results.profiles.nodes import NodeRoles
from swarm_nx_adapters.results.summary import Summary, Table

if TYPE_CHECKING:
    import pandas as pd

Labels = NDArray[np.intp]
KINDS: dict[str, type["Result"]] = {}
# A result holds on to a network of up to so many edges, a few megabytes, for its summary.
KEPT_EDGES = 200_000
# Silhouettes cost the square of the rows. A summary shows two decimals, which so many give.
SUMMARY_SAMPLE = 1500
_OUT_OF_TIME = Message(
    "The time limit ended the search, so the result may be unfinished, and the seed alone will "
    f"not repeat it. Raise {option('time_limit', bare=True)} to let it finish."
)


class Tested(NamedTuple):
    """Sets that `enrich` can test."""

    sets: list[set[Any]]
    drawn_from: list[Hashable]
    """Empty where that is not known."""
    parts: Sequence[tuple[int, str]] = ()
    """Where a group has several sets: for each set its group, and which part of that it is."""

    @property
    def names(self) -> list[Hashable]:
        return self.drawn_from or sorted(set().union(*self.sets), key=repr)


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
    origin : Origin
        The input's ``name``, the ``options`` and the ``weight`` that were given, and the ``call``.
    """

    kind: ClassVar[str]
    """Its name in saved files, which is also the name of its module in this package."""
    method: ClassVar[str] = ""
    """The folder of the method that makes it, where that has another name."""
    group_word: ClassVar[tuple[str, str]] = "community", "communities"
    """What files and tables call one of its groups, and several."""
    are_complexes: ClassVar[bool | None] = None
    """Whether `evaluate` leads with the metrics of complexes. None decides by what is left out."""
    of_a_network: ClassVar[bool] = True
    """Whether its search takes only networks. If not, its input is read as a table or as either."""
    reads_labels: ClassVar[bool] = False
    """Whether the text columns of its table say something of its groups."""
    unsaved: ClassVar[tuple[str, ...]] = ()
    """The fields that the class saves in a form of its own."""

    run: RunRecord
    notes: Sequence[str] = ()
    caveats: Sequence[str] = ()
    """What the search itself warned of."""
    origin: Origin = Origin()
    portrait: Portrait | None = None
    searched: EdgeList | None = None
    """A small network that was searched. It is neither saved nor pickled."""

    def __repr__(self) -> str:
        said = printable(" ".join([*self.verdicts(), *self.findings()[:2]]))
        return f"<{type(self).__name__}: {said} Seed {self.run.seed}.>"

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"searched": None}

    def remember(self, origin: Origin) -> None:
        """Keep how it was asked for, in any results that it holds too."""
        self.origin = origin

    def copied(self) -> Self:
        """A shallow copy that still has `searched`, which `copy.copy` drops as pickling does."""
        other = copy(self)
        other.searched = self.searched
        return other

    def weighted_by(self, weight: Hashable | None) -> Self:
        """A copy that reads a network's weights from this attribute."""
        other = self.copied()
        other.remember(replace(self.origin, weight=weight))
        return other

    def summary(self, data: Any = None, *, whole: bool = False) -> Summary:
        """The finding, how far to trust it, how the input was read, and the main tables.

        ``print(result.summary())`` gives what the command prints. `data`, the graph or table that
        was searched, lets it say what sets each group apart. A networkx graph, or another network
        of up to 200,000 edges, need not be passed, and nor need any input that the result was saved
        with. `whole` also describes the groups that only a report lists, which are the lower levels
        of a hierarchy.
        """
        data = self.searched if data is None else data
        groups, run = self.profiles(data) if whole else self.leading_profiles(data), self.run
        if groups is not None and data is None and self.portrait:
            groups = groups.recalling(self.portrait)
        verdicts = self.verdicts()
        return Summary(
            verdicts,
            self.findings(),
            [note for note in self.notes if note not in verdicts],
            [table for table in self.tables(groups) if len(table)],
            [f"Seed {run.seed}, effort {run.effort}, {run.seconds:.2f} s."],
            groups,
        )

    def to_frame(self) -> "pd.DataFrame":
        """The result as a table; this is what TSV and CSV files hold."""
        raise NotImplementedError

    def verdicts(self) -> list[str]:
        """What to know before trusting the result, such as that it shows nothing beyond chance."""
        return [*self.doubts(), *self.caveats, *([] if self.run.repeatable else [_OUT_OF_TIME])]

    def doubts(self) -> list[str]:
        """The verdicts that follow from its own figures."""
        return []

    def findings(self) -> list[str]:
        """What was found, in one sentence; then how far to trust it, and further figures."""
        raise NotImplementedError

    def tables(self, groups: Any) -> list[Table]:
        """Those of its summary, the main one first. `groups` is what `profiles` gave."""
        raise NotImplementedError

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles | None:
        """What each group is, by what was searched if that is given. None if it has no groups."""
        return None

    def leading_profiles(self, data: Any) -> Profiles | None:
        """The first of them, where the others would take long and are not printed."""
        return self.profiles(data)

    def member_columns(self) -> Columns:
        """What a file with a row for each group holds besides its profile: who is in it."""
        return {}

    def n_names(self) -> int:
        """Roughly how many names it holds, which is most of its memory."""
        return len(self.to_frame())

    def unedited(self) -> Self:
        """Itself as the search gave it, for saving; or a refusal."""
        return self

    def network(self, data: Any) -> EdgeList:
        """A graph as the search read it: with its weights, signs, sides or layers."""
        return as_edges(data, self.origin.weight)

    def reading_options(self) -> dict[str, Any]:
        """What a graph's file must be read with for that."""
        return {}

    def roles(self, data: Any) -> NodeRoles:
        """The network, with a group for each of its nodes."""
        raise InputError(
            f"A result of {self.kind} does not group the nodes of a network. "
            f"Leave out {option('by')}."
        )

    def scored_against(self, reference: Any) -> tuple[Any, Any, list[str]]:
        """The groups that `evaluate` scores, the reference in their terms, and notes on that."""
        return self, reference, []

    def guiding_terms(self) -> list[str]:
        """The annotations that steered its search, which therefore cannot be tested on it."""
        return []

    def tested_sets(self) -> list[Tested]:
        """Its groups for `enrich`, once for each kind of member that they have."""
        raise InputError(
            f"A result of {self.kind} is not one set of groups. Give one of its partitions."
        )

    def to_dict(self) -> dict[str, Any]:
        """Everything but the run record, as values that JSON can hold."""
        own = (each for each in fields(self) if each.name not in ("run", "searched", *self.unsaved))
        return {each.name: encoded(getattr(self, each.name), each.type) for each in own}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        """The reverse of `to_dict`. `own` has the fields that a subclass has restored."""
        kinds = {each.name: each.type for each in fields(cls)}
        plain = (kinds.keys() & saved.keys()) - {"run", "searched", *cls.unsaved, *own}
        return cls(run=run, **{name: restored(saved[name], kinds[name]) for name in plain}, **own)


class Groups(Result, list[set[Any]]):
    """A real list of sets, which goes wherever networkx's own results go."""

    fits_a_graph_file: ClassVar[bool] = True
    """Whether a node's groups are the same throughout the network."""

    nodes: Sequence[Hashable]
    """The input's nodes or row labels, in its own order."""

    def __post_init__(self) -> None:
        self[:] = self.as_found()

    def copied(self) -> Self:
        """All groups at once, which `copy.copy` would append one by one."""
        other = type(self).__new__(type(self))
        other[:] = self
        vars(other).update(vars(self))
        return other

    def as_found(self) -> list[set[Any]]:
        """The groups that the scores belong to, whatever has since been done to the list."""
        raise NotImplementedError

    def node_sets(self) -> list[set[Any]]:
        """The groups as sets of the input's own names, for a list of members."""
        return self

    def n_names(self) -> int:
        return len(self.nodes) + sum(map(len, self))

    def group_names(self) -> list[str]:
        """What each group is called; empty where it has only its number."""
        return [""] * len(self)

    def tested_sets(self) -> list[Tested]:
        return [Tested(list(self), list(self.nodes))]

    def own_columns(self) -> Columns:
        """What it knows of each group without the input, from the ids to the sizes."""
        return {self.group_word[0]: range(len(self)), "size": list(map(len, self))}

    def member_columns(self) -> Columns:
        return {"members": self.node_sets()}

    def summary(self, data: Any = None, *, whole: bool = False) -> Summary:
        if (found := self._with_groups_as_found()) is self:
            return super().summary(data, whole=whole)
        summary = found.summary(data, whole=whole)
        edited = "The list has since been sorted or edited. This describes the groups as found."
        return replace(summary, notes=[edited, *summary.notes])

    def unedited(self) -> Self:
        found = self._with_groups_as_found()
        if found is not self and set(map(frozenset, self)) != set(map(frozenset, found)):
            raise InputError(
                "These groups have been edited, so the result's scores no longer fit them. Save it "
                "before editing, and write the edited sets with pandas."
            )
        return found

    def _with_groups_as_found(self) -> Self:
        if self == (groups := self.as_found()):
            return self
        found = self.copied()
        found[:] = groups
        return found

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        if data is None:
            return of_sets(self, self.own_columns())
        edges = with_attributes(self.network(data), data)
        found = of_network(self.memberships(edges), edges, self.own_columns())
        return replace(found, connectors=cache(lambda: self.roles(edges).connectors()))

    def memberships(self, edges: EdgeList) -> Memberships:
        return memberships(self, edges.nodes)

    def roles(self, data: Any) -> NodeRoles:
        edges = self.network(data)
        return NodeRoles.of(edges, self.memberships(edges))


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

    def memberships(self, edges: EdgeList) -> Memberships:
        # Looking names up is most of the cost, and a partition of these very nodes needs none.
        n, unedited = len(self.nodes), list(map(len, self)) == np.bincount(self.labels).tolist()
        if unedited and self.nodes == edges.nodes:
            return Memberships(np.arange(n), self.labels, n, len(self))
        return super().memberships(edges)

    def to_frame(self) -> "pd.DataFrame":
        """One row a node, with the columns `node` and `community`."""
        import pandas as pd

        return pd.DataFrame({"node": pd.Series(list(self.nodes)), "community": self.labels})


def kept_if_small(edges: EdgeList) -> EdgeList | None:
    """For a result's `searched`. A networkx graph is slow to convert, and dwarfs its arrays."""
    return edges if len(edges.sources) <= KEPT_EDGES or edges.rank is not None else None


def largest_first(labels: np.ndarray) -> Labels:
    """Number groups from 0 by falling size; groups of one size keep the order of their labels."""
    sizes = np.bincount(labels)
    used = np.flatnonzero(sizes)
    number = np.empty(len(sizes), np.intp)
    number[used[np.argsort(-sizes[used], kind="stable")]] = np.arange(len(used))
    return number[labels]
