"""The result of `bat_hierarchy`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx_adapters.results.base import SUMMARY_SAMPLE, Labels, Tested
from swarm_nx_adapters.results.communities import Partitions
from swarm_nx_adapters.results.profiles import Columns, Profiles
from swarm_nx_adapters.results.profiles.networks import with_attributes
from swarm_nx_adapters.results.profiles.nodes import NodeRoles
from swarm_nx_adapters.results.summary import Table, counted

if TYPE_CHECKING:
    import pandas as pd

SHOWN_LEVELS = 20


class Hierarchy(Partitions):
    """A list of nested partitions of all nodes, coarsest first.

    Attributes
    ----------
    max_size : int
        Above which communities were split, if they could be.
    communities : list of sets
        Those of all levels, by id.
    first_ids : list of int
        Community c of level l has the id ``first_ids[l] + c``, which no other level uses.
    run, notes
        As in every result.
    """

    kind = "hierarchy"

    max_size: int

    @property
    def first_ids(self) -> list[int]:
        return np.cumsum([0, *map(len, self)])[:-1].tolist()

    @property
    def communities(self) -> list[set[Any]]:
        return [community for level in self for community in level]

    def node_sets(self) -> list[set[Any]]:
        return self.communities

    def ids(self) -> Labels:
        """Levels by nodes: each one's community."""
        return np.array([level.labels for level in self]) + np.array(self.first_ids)[:, None]

    def member_columns(self) -> Columns:
        return {"members": self.communities}

    def scored_against(self, reference: Any) -> tuple[Any, Any, list[str]]:
        return self[0], reference, ["Scored the hierarchy's top level."]

    def tested_sets(self) -> list[Tested]:
        return [Tested(self.communities, list(self[0].nodes))]

    def roles(self, data: Any) -> NodeRoles:
        """At the top level."""
        return self[0].roles(self.network(data))

    def doubts(self) -> list[str]:
        """Lower levels make up for merged communities, so only chance is worth a word."""
        return [unproven] if (unproven := self[0].unproven()) else []

    def findings(self) -> list[str]:
        top, nodes = counted(len(self[0]), *self[0].group_word), counted(len(self[0].nodes), "node")
        below = f" at the top and {len(self[-1]):,} at the bottom" if len(self) > 1 else ""
        return [f"{counted(len(self), 'level')} over {nodes}: {top}{below}.", *self[0].support()]

    def level_columns(self) -> Columns:
        return {
            "level": range(len(self)),
            "n_communities": list(map(len, self)),
            "largest": [max(map(len, level), default=0) for level in self],
            "first_id": self.first_ids,
            "modularity": [level.modularity for level in self],
        }

    def tables(self, groups: Profiles) -> list[Table]:
        ids, resolution = self.ids(), self[0].resolution
        tops = np.empty(sum(map(len, self)), np.intp)
        tops[ids] = ids[0]
        scored = "" if resolution == 1 else f", with modularity at resolution {resolution:g}"
        return [
            Table(
                f"Levels{scored}", self.level_columns(), None, SHOWN_LEVELS, {"modularity": ".6g"}
            ),
            groups.table(
                "Communities" if len(groups) == len(tops) else "Communities of the top level",
                "size",
                colours=tops,
            ),
            groups.connector_table(),
        ]

    def leading_profiles(self, data: Any) -> Profiles:
        return self[0].profiles(data)

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        """Each level's own, under the ids of the whole."""
        import pandas as pd

        # Converted once, for all levels.
        edges = None if data is None else with_attributes(self.network(data), data)
        levels = [level.profiles(edges) for level in self]
        ids, firsts = self.ids(), self.first_ids
        depth = np.repeat(np.arange(len(self)), list(map(len, self)))
        parents = np.full(len(depth), None)
        parents[ids[1:]] = ids[:-1]
        columns: Columns = {"community": range(len(depth)), "level": depth}
        columns["parent"] = pd.array(parents, "Int64")
        for name in list(levels[0].columns)[1:]:
            columns[name] = [value for level in levels for value in level.columns[name]]
        for ties, level in zip(columns.get("tied_to", ()), depth, strict=False):
            ties[:] = [firsts[level] + other for other in ties]

        def members(number: int) -> list[Any]:
            return levels[depth[number]].members(number - firsts[depth[number]])

        return Profiles(columns, members, levels[0].connectors)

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
