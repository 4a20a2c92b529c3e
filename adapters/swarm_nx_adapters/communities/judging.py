"""From a search's labels to a result, with its score and its evidence on the caller's graph."""

from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.evidence import Evidence, Verdict, neutral_resolution
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.communities.splitting import would_split
from swarm_nx.record import RunRecord
from swarm_nx.run import Run
from swarm_nx.team import ALONE, Team
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.results.base import kept_if_small, largest_first
from swarm_nx_adapters.results.communities import Communities
from swarm_nx_adapters.results.profiles.nodes import frustrated_share


class Judge:
    """For any number of partitions of one graph."""

    def __init__(
        self, edges: EdgeList, objective: ObjectiveName, signed: bool = False, team: Team = ALONE
    ) -> None:
        self.team = team
        self.edges, self.objective, self.signed = edges, objective, signed
        self.nodes = edges.callers_nodes()
        unsigned = not (signed or edges.has_negative_weights)
        has_model = unsigned and not edges.from_table and len(self.graph.indices)
        self._evidence = team.meanwhile(partial(Evidence, self.graph)) if has_model else None
        self._latest: tuple[Indices | None, Verdict | None] = None, None
        # A signed objective is slow to build, and is asked for again to score the result.
        self._signed_goal = cache(edges.objective)

    @cached_property
    def graph(self) -> Graph:
        return self.edges.to_graph(self.team)

    @cached_property
    def evidence(self) -> Evidence | None:
        return self._evidence() if self._evidence else None

    def goal(self, name: ObjectiveName, resolution: float) -> Objective:
        if self.edges.has_negative_weights:
            return self._signed_goal(name, resolution)
        return Objective.of(self.graph, name, resolution)

    def implied_resolution(self, labels: Indices | None) -> float:
        """Of the objective. Without labels, or if they imply none, the neutral one."""
        verdict = None if labels is None else self._verdict(labels)
        implied = verdict.implied[self.objective] if verdict else None
        return float(f"{neutral_resolution(self.graph, self.objective) * (implied or 1):.3g}")

    def goes_by_bare_edges(self, labels: Indices) -> bool:
        """Whether the caller's weights differ, and yet the edges say more without them."""
        verdict, weights = self._verdict(labels), self.edges.weights
        if verdict is None or weights is None or not verdict.bits:
            return False
        return verdict.reading.model.binomial and bool(np.ptp(weights[weights > 0]))

    def may_be_merged(self, labels: Indices, resolution: float, run: Run) -> bool:
        verdict = self._verdict(labels)
        if not (self.evidence and verdict and self.objective == "modularity"):
            return False
        return would_split(self.evidence, labels, verdict, resolution, run)

    def partition(
        self,
        labels: Indices,
        resolution: float,
        record: RunRecord,
        automatic: bool = False,
        **extras: Any,
    ) -> Communities:
        score = modularity = self.goal(self.objective, resolution).evaluate(labels, self.team)
        if self.objective != "modularity" or automatic:
            modularity = self.goal("modularity", 1.0).evaluate(labels, self.team)
        if verdict := self._verdict(labels):
            extras["evidence"] = verdict.bits
            extras["implied_resolution"] = verdict.implied["modularity"]
        if self.edges.sides is not None:
            extras["sides"] = self.edges.in_callers_order(self.edges.sides.astype(int))
        if self.signed:
            extras["frustration"] = frustrated_share(self.edges, labels)
        return Communities(
            nodes=self.nodes,
            labels=self.edges.in_callers_order(largest_first(labels)),
            run=record,
            searched=kept_if_small(self.edges),
            signed=self.signed,
            modularity=modularity,
            score=score,
            objective=self.objective,
            resolution=resolution,
            automatic=automatic,
            **extras,
        )

    def _verdict(self, labels: Indices) -> Verdict | None:
        """The latest is kept, since each takes a pass over the edges."""
        if self.evidence and labels is not self._latest[0]:
            self._latest = labels, self.evidence.of(labels)
        return self._latest[1]
