"""Modularity and the constant Potts model, in the partition engine's terms."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from swarm_nx.graph import Graph
from swarm_nx.kernels.communities.layers import PULL
from swarm_nx.kernels.communities.level import IN, OUT, PINS, SIZE, Level, edge_terms, null_term
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.team import ALONE, Team, even_cuts

ObjectiveName = Literal["modularity", "cpm"]
SUMMED_ARCS = 250_000  # in one task; the tasks never depend on the threads, so neither does a sum


@dataclass(frozen=True)
class Objective:
    """A graph with its masses and penalty, and the way from the engine's score to the user's."""

    level: Level
    penalty: float
    total_weight: float
    loop_weight: float
    unit: float
    """What the engine's score is divided by: for modularity the total weight."""
    is_undirected_modularity: bool
    negative_weight: float = 0.0
    """The part of `total_weight`, which adds up magnitudes, that comes from negative edges."""

    @property
    def attracts(self) -> bool:
        """Whether the null term can favour joining nodes that no path joins."""
        return self.level.layers is not None and bool(self.level.layers.mass[:, PULL].any())

    @classmethod
    def of(cls, graph: Graph, name: ObjectiveName, resolution: float) -> Self:
        """Both objectives mean what they mean in networkx, on directed graphs too."""
        sides = 1 if graph.directed else 2
        total = float(graph.out_strength.sum()) / sides
        mass = np.ones((graph.n_nodes, SIZE + 1))
        mass[:, PINS] = 0
        level = Level(graph.indptr, graph.indices, graph.weights, mass)
        if name == "cpm":
            return cls(level, resolution / sides, total, graph.loop_weight, 1.0, False)
        # Masses are shares of the total, so that no product of two overflows or vanishes.
        np.divide(graph.out_strength, sides * total or 1.0, out=mass[:, OUT])
        np.divide(graph.in_strength, sides * total or 1.0, out=mass[:, IN])
        return cls(level, resolution * total, total, graph.loop_weight, total, not graph.directed)

    @classmethod
    def of_parts(cls, graph: Graph, parts: np.ndarray) -> Self:
        """Modularity of each part on its own, for parts without edges between them.

        The score is their mean, by weight. Masses are scaled so that one penalty serves them all.
        """
        whole = cls.of(graph, "modularity", 1.0)
        shares = np.bincount(parts, whole.level.mass[:, OUT])[parts]
        whole.level.mass[:, [OUT, IN]] /= np.sqrt(np.where(shares > 0, shares, 1))[:, None]
        return replace(whole, is_undirected_modularity=False)

    def standardised(self) -> "Objective":
        """The same problem with a largest weight of 1 and every figure rounded to seven digits.

        Rescaled weights then give the same bits, and so break ties the same way.
        """
        indptr, indices, weights, mass, layers = self.level
        scale = float(max(weights.max(initial=0), -weights.min(initial=0))) or 1.0
        if not scale == 1 == weights.min(initial=1):
            weights = _rounded(weights / scale)
            if layers is None:
                np.maximum(weights, np.finfo(np.float32).tiny, out=weights)
        if layers is not None:
            layers = layers._replace(mass=_rounded(layers.mass))
        level = Level(indptr, indices, weights, _rounded(mass), layers)
        penalty, total = _rounded([self.penalty / scale, self.total_weight / scale]).tolist()
        loops, unit = self.loop_weight / scale, self.unit / scale
        negative = self.negative_weight / scale
        return Objective(
            level, penalty, total, loops, unit, self.is_undirected_modularity, negative
        )

    def value(self, score: float) -> float | None:
        """The user's figure for an engine score. Without any weight, modularity is undefined."""
        net_weight = self.total_weight - 2 * self.negative_weight
        return (net_weight + score) / self.unit if self.unit else None

    def evaluate(self, labels: Indices, team: Team = ALONE) -> float | None:
        """The user's figure for labels that lie below the number of nodes."""
        # From the inner weight, since the total less the cut can cancel.
        inner, _, null = score_terms(self.level, labels, team)
        return (self.loop_weight + inner - self.penalty * null) / self.unit if self.unit else None


def score_terms(level: Level, labels: Indices, team: Team) -> tuple[float, float, float]:
    """The weight inside communities, the weight cut, and the sum of OUT * IN."""
    if len(level.indices) < 2 * SUMMED_ARCS:
        return *edge_terms(level, labels, 0, len(labels)), null_term(level, labels)
    cuts = even_cuts(level.indptr, len(level.indices) // SUMMED_ARCS)
    inner, cut = np.sum(team.each(edge_terms, [(level, labels, *span) for span in cuts]), axis=0)
    return float(inner), float(cut), null_term(level, labels)


def _rounded(values: ArrayLike) -> Floats:
    return np.minimum(values, np.finfo(np.float32).max).astype(np.float32).astype(np.float64)
