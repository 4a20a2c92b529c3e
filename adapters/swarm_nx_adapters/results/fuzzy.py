"""The result of `chemotaxis_communities`."""

from collections.abc import Hashable
from dataclasses import InitVar, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.sparse import csr_array

from swarm_nx.errors import InputError
from swarm_nx.metrics.covers import strongest
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.matrices import places_of
from swarm_nx_adapters.results.base import Groups, Labels
from swarm_nx_adapters.results.profiles import Profiles, shares_in_words
from swarm_nx_adapters.results.profiles.nodes import NodeRoles
from swarm_nx_adapters.results.summary import SHOWN_NAMES, Table, counted, figure

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 200_000_000
SHOWN_SCORES = 20


class FuzzyCommunities(Groups):
    """Overlapping communities as a list of sets, largest first. Every node is in at least one.

    Attributes
    ----------
    membership : DataFrame
        Nodes by communities; rows sum to 1. A node may lean towards a community without being
        in its set.
    shares, cover : scipy.sparse.csr_array
        The same as a sparse matrix, and ones for the sets.
    partition : list of sets
        Each node in its strongest community alone.
    nodes, labels
        The graph's nodes in its own order, and the position of each one's strongest community.
    central_nodes : list
        For each community, the member with the most weight inside it.
    bridges : list
        The nodes in several communities, the most evenly shared first.
    modularity, fuzzy_modularity : float or None
        Of `partition` and of `membership`. None without any weight.
    scores_by_k : dict
        The score of each number of communities that was tried, before overlap was read.
    run, notes
        As in every result.
    """

    kind = "fuzzy"
    unsaved = "shares", "cover"

    shares: Any
    cover: Any
    central: InitVar[Labels]
    modularity: float | None
    fuzzy_modularity: float | None
    scores_by_k: dict[int, float]

    def __post_init__(self, central: Labels) -> None:
        super().__post_init__()
        self.labels = strongest(self.shares, self.cover)
        self.shares, self.cover = self.shares.sorted_indices(), self.cover.sorted_indices()
        self._central = np.asarray(central, np.intp)
        self.central_nodes = [self.nodes[place] for place in self._central.tolist()]

    def as_found(self) -> list[set[Any]]:
        columns = self.cover.tocsc()
        members = [self.nodes[place] for place in columns.indices.tolist()]
        return [set(members[start:stop]) for start, stop in pairwise(columns.indptr)]

    def roles(self, data: Any) -> NodeRoles:
        """With each node in its strongest community."""
        roles = super().roles(data)
        roles.labels[places_of(self.nodes, roles.edges.nodes)] = self.labels
        return roles

    def findings(self) -> list[str]:
        found = f"{counted(len(self), *self.group_word)} among {counted(len(self.nodes), 'node')}"
        lines = [
            f"{found}, with {counted(len(self.bridge_places()), 'node')} in more than one.",
            f"Modularity {figure(self.modularity)}, or {figure(self.fuzzy_modularity)} with the "
            "graded memberships.",
        ]
        tried = sorted(self.scores_by_k.items())[-SHOWN_SCORES:]
        if scores := ", ".join(f"{k}: {score:.3f}" for k, score in tried):
            lines.append(f"Scores, by number of communities: {scores}.")
        return lines

    def tables(self, groups: Profiles) -> list[Table]:
        communities = groups.table("Communities", "size", "central")
        columns = {**communities.columns, "central": list(map(str, self.central_nodes))}
        places = self.bridge_places()
        shared = {
            "node": [str(self.nodes[place]) for place in places.tolist()],
            "membership": list(map(shares_in_words, self.shares_at(places))),
        }
        title = "Nodes in several communities, the most evenly shared first"
        return [
            replace(communities, columns=columns),
            Table(title, shared, shown=SHOWN_NAMES, colours=self.labels[places].tolist()),
            groups.connector_table(),
        ]

    def shares_at(self, places: Labels) -> list[list[tuple[int, float]]]:
        """The communities of these nodes, each with its share, the strongest first."""
        held = self.shares[places] * self.cover[places]
        pairs = list(zip(held.indices.tolist(), held.data.tolist(), strict=True))
        rows = (pairs[start:stop] for start, stop in pairwise(held.indptr))
        return [sorted(row, key=lambda pair: -pair[1]) for row in rows]

    @property
    def membership(self) -> "pd.DataFrame":
        import pandas as pd

        if len(self.nodes) * len(self) > MAX_CELLS:
            raise InputError(
                f"A table of {len(self.nodes):,} nodes by {len(self):,} communities passes the "
                f"limit of {MAX_CELLS:,} cells. Use .shares, which is sparse, or .to_frame()."
            )
        index = pd.Index(list(self.nodes), name="node", tupleize_cols=False)
        columns = pd.RangeIndex(len(self), name="community")
        return pd.DataFrame(self.shares.toarray(), index, columns, copy=False)

    @property
    def partition(self) -> list[set[Any]]:
        groups: list[set[Any]] = [set() for _ in self]
        for node, label in zip(self.nodes, self.labels.tolist(), strict=True):
            groups[label].add(node)
        return list(filter(None, groups))

    @property
    def bridges(self) -> list[Hashable]:
        return [self.nodes[place] for place in self.bridge_places().tolist()]

    def bridge_places(self) -> Labels:
        """Where `bridges` lie in `nodes`."""
        places = np.flatnonzero(np.diff(self.cover.indptr) > 1)
        return places[np.argsort(self.shares[places].power(2).sum(axis=1), kind="stable")]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each member of each set, a node's strongest community first.

        The columns are `node`, `community`, `membership`, `primary`, `bridge` and `central`.
        """
        import pandas as pd

        held = (self.shares * self.cover).tocoo()
        order = np.lexsort([held.col, -held.data, held.row])
        rows, columns = held.row[order], held.col[order].astype(np.intp)
        return pd.DataFrame(
            {
                "node": pd.Series([self.nodes[place] for place in rows.tolist()]),
                "community": columns,
                "membership": held.data[order],
                "primary": self.labels[rows] == columns,
                "bridge": np.diff(self.cover.indptr)[rows] > 1,
                "central": self._central[columns] == rows,
            }
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "central": self._central.tolist(),
            "cover": _rows(self.cover),
            "shares": _rows(self.shares) | {"values": self.shares.data.tolist()},
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        shape = len(saved["nodes"]), len(saved["central"])
        shares, cover = (_matrix(saved[name], shape) for name in ("shares", "cover"))
        if not np.allclose(shares.sum(axis=1), 1) or not (shares * cover).sum(axis=1).all():
            raise ValueError("its memberships do not fit its nodes")
        return super().from_dict(saved, run, shares=shares, cover=cover, central=saved["central"])


def _rows(matrix: Any) -> dict[str, list[Any]]:
    return {"counts": np.diff(matrix.indptr).tolist(), "communities": matrix.indices.tolist()}


def _matrix(saved: dict[str, Any], shape: tuple[int, int]) -> Any:
    rows = np.repeat(np.arange(shape[0]), np.array(saved["counts"], np.intp))
    values = np.array(saved.get("values", np.ones(len(rows))), float)
    return csr_array((values, (rows, np.array(saved["communities"], np.intp))), shape)
