"""The nodes of a grouped network: who bridges the groups, who is central, who is tied to whom."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from swarm_nx.metrics.profiles import Memberships
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.layers.inputs.copies import LayeredEdges
from swarm_nx_adapters.results.profiles import LEADING_MEMBERS, Columns, Connector, ranked

MOST_CONNECTORS = 50
LISTED_SHARES = 4


@dataclass
class NodeRoles:
    """Direction is ignored, parallel edges are summed, and a self-loop is no tie."""

    edges: EdgeList
    labels: np.ndarray
    """The group of each of the edges' nodes. From `n_groups` on, each stands for a lone node."""
    n_groups: int

    @classmethod
    def of(cls, edges: EdgeList, held: Memberships) -> "NodeRoles":
        """A node in several groups counts for the first."""
        labels = held.n_groups + np.arange(held.n_nodes)
        np.minimum.at(labels, held.node, held.group)
        return cls(edges, labels, held.n_groups)

    def names(self) -> Columns:
        if isinstance(self.edges, LayeredEdges):
            copies: Any = self.edges.nodes
            return {"node": [node for node, _ in copies], "layer": [layer for _, layer in copies]}
        return {"node": list(self.edges.nodes)}

    def columns(self) -> Columns:
        """An entry for each of the edges' nodes. Negative ties count only among the strongest."""
        n, ties = len(self.labels), self._ties(np.ones(len(self.labels), bool))
        node, group, weight = self._by_group(*ties)
        inner = np.bincount(node, weight * (group == self.labels[node]), n)
        sizes = np.maximum(np.bincount(self.labels), 1)
        above = inner - (np.bincount(self.labels, inner) / sizes)[self.labels]
        spread = np.sqrt(np.bincount(self.labels, above**2) / sizes)[self.labels]
        # Members that differ by rounding alone are all alike.
        alike = spread <= 1e-12 * inner
        return {
            "degree": np.bincount(node, weight, n),
            "inner_degree": inner,
            "inner_z": above / np.where(alike, np.inf, spread),
            "participation": _participation(node, weight, n),
            "strongest_ties": self._strongest(*ties),
        }

    def strongest_ties(self, nodes: Collection[Hashable]) -> dict[Hashable, dict[Any, float]]:
        """For each of these nodes, its strongest ties in any group, and over all layers."""
        names, totals = self.names()["node"], {node: Counter[Any]() for node in nodes}
        chosen = np.fromiter((name in totals for name in names), bool, len(names))
        for near, far, weight in zip(*(part.tolist() for part in self._ties(chosen)), strict=True):
            totals[names[near]][names[far]] += weight
        return {
            node: dict(sorted(ties.items(), key=lambda tie: -abs(tie[1]))[:LEADING_MEMBERS])
            for node, ties in totals.items()
        }

    def connectors(self) -> list[Connector]:
        """The nodes with the most weight to other groups, that one first."""
        n, (sources, targets, weights) = len(self.labels), self._arrays
        own, other = self.labels[sources], self.labels[targets]
        crossing = (own != other) & (weights > 0) & (np.maximum(own, other) < self.n_groups)
        ends = np.r_[sources[crossing], targets[crossing]]
        outside = np.bincount(ends, np.tile(weights[crossing], 2), n)
        first = np.argsort(-outside, kind="stable")[: min(MOST_CONNECTORS, (outside > 0).sum())]
        chosen = np.zeros(n, bool)
        chosen[first] = True
        node, group, weight = self._by_group(*self._ties(chosen))
        participation, found = _participation(node, weight, n), []
        for place in first.tolist():
            rows = np.flatnonzero(node == place)
            shares = dict(zip(group[rows].tolist(), weight[rows] / weight[rows].sum(), strict=True))
            largest = sorted((g for g in shares if g < self.n_groups), key=lambda g: -shares[g])
            found.append(
                Connector(
                    str(self.edges.nodes[place]),
                    int(self.labels[place]),
                    float(outside[place]),
                    float(participation[place]),
                    [(g, round(float(shares[g]), 3)) for g in largest[:LISTED_SHARES]],
                )
            )
        return found

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        edges = self.edges.arrays()
        edges = edges.merged() if self.edges.has_negative_weights else edges
        return edges.sources, edges.targets, edges.weights

    def _ties(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each chosen node with each of its neighbours, and the weight between them."""
        sources, targets, weights = self._arrays
        out, back = (chosen[end] & (sources != targets) for end in (sources, targets))
        near, far = np.r_[sources[out], targets[back]], np.r_[targets[out], sources[back]]
        return _summed(near, far, np.r_[weights[out], weights[back]])

    def _by_group(
        self, near: np.ndarray, far: np.ndarray, weight: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _summed(near, self.labels[far], weight.clip(0))

    def _strongest(
        self, near: np.ndarray, far: np.ndarray, weight: np.ndarray
    ) -> list[dict[Any, float]]:
        rows = ranked(near, -abs(weight), np.arange(len(near)), len(self.labels))
        names = self.names()["node"]
        return [
            {names[far[row]]: float(weight[row]) for row in own[:LEADING_MEMBERS]} for own in rows
        ]


def _summed(
    first: np.ndarray, second: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct pair once, with its total weight, unless that is 0."""
    width = int(second.max(initial=0)) + 1
    keys, pair = np.unique(first.astype(np.int64) * width + second, return_inverse=True)
    totals = np.bincount(pair, weights)
    return keys[totals != 0] // width, keys[totals != 0] % width, totals[totals != 0]


def _participation(node: np.ndarray, weight: np.ndarray, n: int) -> np.ndarray:
    """Guimerà and Amaral's: 1 less the summed squares of a node's shares in the groups."""
    shares = weight / np.bincount(node, weight, n)[node]
    return np.bincount(node, shares * (1 - shares), n)


def frustrated_share(edges: EdgeList, labels: np.ndarray) -> float | None:
    """Of the absolute weight: negative edges within groups, and positive ones between them."""
    merged = edges.arrays().merged()
    inside, sizes = labels[merged.sources] == labels[merged.targets], abs(merged.weights)
    return float(sizes[inside != (merged.weights > 0)].sum() / sizes.sum()) if sizes.any() else None
