"""The result of `bat_hierarchy`."""

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.results.base import SUMMARY_SAMPLE, Labels, Tested
from swarm_nx_adapters.results.communities import Partitions
from swarm_nx_adapters.results.profiles import Columns, Profiles
from swarm_nx_adapters.results.profiles.networks import with_attributes
from swarm_nx_adapters.results.profiles.nodes import NodeRoles
from swarm_nx_adapters.results.summary import Table, counted

if TYPE_CHECKING:
    import pandas as pd

SHOWN_LEVELS = 20
CHANGES = "new", "changed", "gone"


class Revision(NamedTuple):
    """What an update did to one community."""

    community: int
    level: int
    change: str
    size: int
    joined: int
    left: int


@dataclass(frozen=True)
class Lineage:
    """How an updated hierarchy follows from the one before."""

    ids: list[int]
    """Of its communities, level by level."""
    next_id: int
    """Every lower one has been used."""
    revisions: list[Revision]
    touched: list[int]
    """The places of the nodes that are new, or whose edges changed."""
    drift: float
    """The shares of the nodes that were touched, summed over the updates since the first search."""


class Hierarchy(Partitions):
    """A list of nested partitions of all nodes, coarsest first.

    Attributes
    ----------
    max_size : int
        Above which communities were split, if they could be.
    communities : list of sets
        Those of all levels, by id. The set of an id that an update has retired is empty.
    level_ids : list of arrays
        Community c of level l has the id ``level_ids[l][c]``, which no other level uses.
    first_ids : list of int
        Before any update, that id is also ``first_ids[l] + c``.
    top_is_given : bool
        Whether the top level was given, so that updates only add the new nodes to it.
    fingerprints : ndarray or None
        For each node a hash of its edges, by which an update finds what has changed.
    run, notes
        As in every result.
    """

    kind = "hierarchy"

    max_size: int
    top_is_given: bool = False
    fingerprints: Labels | None = None
    lineage: Lineage | None = None

    @property
    def level_ids(self) -> list[Labels]:
        return np.split(self._all_ids(), self._starts()[1:])

    @property
    def first_ids(self) -> list[int]:
        if self.lineage:
            raise AttributeError("After an update ids are not consecutive. Use .level_ids.")
        return self._starts()

    @property
    def next_id(self) -> int:
        """The lowest id that neither this hierarchy nor its forerunners have used."""
        return self.lineage.next_id if self.lineage else sum(map(len, self))

    @property
    def communities(self) -> list[set[Any]]:
        by_id = dict(zip(self._all_ids().tolist(), self._level_by_level(), strict=True))
        return [by_id.get(number, set()) for number in range(self.next_id)]

    def _level_by_level(self) -> list[set[Any]]:
        return [community for level in self for community in level]

    def _all_ids(self) -> Labels:
        return np.array(self.lineage.ids, np.intp) if self.lineage else np.arange(self.next_id)

    def _starts(self) -> list[int]:
        return np.cumsum([0, *map(len, self)])[:-1].tolist()

    def node_sets(self) -> list[set[Any]]:
        return self.communities

    def places(self) -> Labels:
        """Levels by nodes: where each one's community comes, counting level by level."""
        return np.array([level.labels for level in self]) + np.array(self._starts())[:, None]

    def ids(self) -> Labels:
        """Levels by nodes: each one's community."""
        return self._all_ids()[self.places()]

    def changes(self, *, edges: bool = False) -> "pd.DataFrame":
        """The communities that the last update made ``new``, ``changed`` or ``gone``.

        Parameters
        ----------
        edges : bool
            Also list, as ``rewired``, those that have the same members, two or more of which have
            other edges. Use it if a summary tells of the edges too.

        Returns
        -------
        DataFrame
            With `community`, `level`, `change`, `size`, and how many nodes `joined` and `left`.
            `same_as_parent` marks one that has all its parent's members, and so can share its
            summary. Before any update, every community is new.
        """
        import pandas as pd

        ids, places, depths = self._all_ids(), self.places(), self._depths()
        sizes = np.bincount(places.ravel())
        table = pd.DataFrame({"community": ids, "level": depths, "change": "new", "size": sizes})
        table = table.assign(joined=sizes, left=0)
        if self.lineage:
            revised = pd.DataFrame(self.lineage.revisions, columns=table.columns)
            touched = np.bincount(places[:, self.lineage.touched].ravel(), minlength=len(ids))
            rewired = table[edges & (touched > 1) & ~np.isin(ids, revised["community"])]
            rewired = rewired.assign(change="rewired", joined=0)
            table = pd.concat([revised.astype(table.dtypes), rewired])
        table = table.assign(same_as_parent=table["community"].isin(ids[_same_as_parent(places)]))
        return table.sort_values(["level", "community"], ignore_index=True)

    def change_counts(self) -> dict[str, int]:
        """Empty before any update."""
        said = [each.change for each in self.lineage.revisions] if self.lineage else None
        return {} if said is None else {change: said.count(change) for change in CHANGES}

    def _depths(self) -> Labels:
        return np.repeat(np.arange(len(self)), list(map(len, self)))

    def member_columns(self) -> Columns:
        return {"members": self._level_by_level()}

    def scored_against(self, reference: Any) -> tuple[Any, Any, list[str]]:
        return self[0], reference, ["Scored the hierarchy's top level."]

    def tested_sets(self) -> list[Tested]:
        return [Tested(self.communities, list(self[0].nodes))]

    def roles(self, data: Any) -> NodeRoles:
        """At the top level."""
        edges = self.network(data)
        held = self[0].memberships(edges)
        held = held._replace(group=self._all_ids()[held.group], n_groups=self.next_id)
        return NodeRoles.of(edges, held)

    def doubts(self) -> list[str]:
        """Lower levels make up for merged communities, so only chance is worth a word."""
        return [unproven] if (unproven := self[0].unproven()) else []

    def findings(self) -> list[str]:
        top, nodes = counted(len(self[0]), *self[0].group_word), counted(len(self[0].nodes), "node")
        below = f" at the top and {len(self[-1]):,} at the bottom" if len(self) > 1 else ""
        lines = [f"{counted(len(self), 'level')} over {nodes}: {top}{below}."]
        if counts := self.change_counts():
            total = sum(map(len, self))
            lines.append(
                f"The update left {total - counts['new'] - counts['changed']:,} of {total:,} "
                f"communities as they were. It lists {counts['new']:,} new, "
                f"{counts['changed']:,} changed, and {counts['gone']:,} gone."
            )
        return lines + self[0].support()

    def level_columns(self) -> Columns:
        return {
            "level": range(len(self)),
            "n_communities": list(map(len, self)),
            "largest": [max(map(len, level), default=0) for level in self],
            **({} if self.lineage else {"first_id": self.first_ids}),
            "modularity": [level.modularity for level in self],
        }

    def tables(self, groups: Profiles) -> list[Table]:
        places, resolution = self.places(), self[0].resolution
        tops = np.empty(sum(map(len, self)), np.intp)
        tops[places] = places[0]
        scored = "" if resolution == 1 else f", with modularity at resolution {resolution:g}"
        bridges = groups.connector_table()
        changes = self.changes().to_dict("list") if self.lineage else {}
        return [
            Table(
                f"Levels{scored}", self.level_columns(), None, SHOWN_LEVELS, {"modularity": ".6g"}
            ),
            Table("Changes", changes),
            groups.table(
                "Communities" if len(groups) == len(tops) else "Communities of the top level",
                "size",
                colours=tops,
            ),
            replace(bridges, colours=list(map(groups.place_of, bridges.columns["group"]))),
        ]

    def leading_profiles(self, data: Any) -> Profiles:
        return self._level_profiles(0, self._edges(data))

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        """Each level's own, one after the other."""
        import pandas as pd

        edges = self._edges(data)
        levels = [self._level_profiles(depth, edges) for depth in range(len(self))]
        ids, places, depths, starts = self._all_ids(), self.places(), self._depths(), self._starts()
        parents = np.full(len(ids), None)
        parents[places[1:]] = ids[places[:-1]]
        columns: Columns = {"community": ids.tolist(), "level": depths}
        columns["parent"] = pd.array(parents, "Int64")
        if self.lineage:
            change_of = {each.community: each.change for each in self.lineage.revisions}
            columns["change"] = [change_of.get(number, "") for number in columns["community"]]
            columns["same_as_parent"] = _same_as_parent(places)
        for name in list(levels[0].columns)[1:]:
            columns[name] = [value for level in levels for value in level.columns[name]]

        def members(place: int) -> list[Any]:
            return levels[depths[place]].members(place - starts[depths[place]])

        return Profiles(columns, members, levels[0].connectors)

    def _edges(self, data: Any) -> EdgeList | None:
        """Converted once, for all levels."""
        return None if data is None else with_attributes(self.network(data), data)

    def _level_profiles(self, depth: int, edges: EdgeList | None) -> Profiles:
        """Under the ids of the whole."""
        own, ids = self[depth].profiles(edges), self.level_ids[depth].tolist()
        own.columns["community"] = ids
        for ties in own.columns.get("tied_to", ()):
            ties[:] = [ids[other] for other in ties]
        if edges is None:
            return own
        return replace(own, connectors=cache(lambda: self.roles(edges).connectors()))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each node at each level: `node`, `level`, `community` and `parent`.

        The top level has no parents. A community that stays whole is its own only child.
        """
        import pandas as pd

        ids, nodes = self.ids(), list(self[0].nodes)
        levels = np.repeat(np.arange(len(self)), len(nodes))
        parents = pd.arrays.IntegerArray(np.roll(ids, 1, axis=0).ravel(), levels == 0)
        columns = {"level": levels, "community": ids.ravel(), "parent": parents}
        return pd.DataFrame({"node": pd.Series(nodes * len(self))} | columns)


def _same_as_parent(places: Labels) -> np.ndarray:
    """For each community, whether it holds all of its parent."""
    sizes = np.bincount(places.ravel())
    same = np.zeros(len(sizes), bool)
    same[places[1:]] = sizes[places[1:]] == sizes[places[:-1]]
    return same
