"""From a search's labels to a result, with its score and its evidence on the caller's graph."""

from functools import cache, cached_property
from typing import Any

from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.evidence import Evidence
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.results.base import kept_if_small, largest_first
from swarm_nx_adapters.results.communities import Communities
from swarm_nx_adapters.results.profiles.nodes import frustrated_share


class Judge:
    """For any number of partitions of one graph."""

    def __init__(self, edges: EdgeList, objective: ObjectiveName, signed: bool = False) -> None:
        self.edges, self.objective, self.signed = edges, objective, signed
        self.nodes = edges.callers_nodes()
        has_model = edges.is_plain and not (signed or edges.from_table) and len(self.graph.indices)
        self.evidence = Evidence(self.graph) if has_model else None
        # A signed objective is slow to build, and is asked for again to score the result.
        self._signed_goal = cache(edges.objective)

    @cached_property
    def graph(self) -> Graph:
        return self.edges.to_graph()

    def goal(self, name: ObjectiveName, resolution: float) -> Objective:
        if self.edges.has_negative_weights:
            return self._signed_goal(name, resolution)
        return Objective.of(self.graph, name, resolution)

    def partition(
        self, labels: Indices, resolution: float, record: RunRecord, **extras: Any
    ) -> Communities:
        score = modularity = self.goal(self.objective, resolution).evaluate(labels)
        if self.objective != "modularity":
            modularity = self.goal("modularity", 1.0).evaluate(labels)
        if self.evidence:
            verdict = self.evidence.of(labels)
            extras |= {"evidence": verdict.bits, "implied_resolution": verdict.implied_resolution}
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
            **extras,
        )
