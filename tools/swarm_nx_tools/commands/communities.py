"""`swarm-nx communities`."""

from typing import Literal

from pydantic import Field

import swarm_nx_adapters
from swarm_nx_tools.options import GraphInput, OutputOptions, SearchOptions
from swarm_nx_tools.replies import (
    GraphFacts,
    Group,
    SearchReply,
    figure,
    graph_fields,
    group_lines,
    list_groups,
    search_fields,
)


class CommunitiesRequest(GraphInput, OutputOptions, SearchOptions):
    resolution: float = Field(1.0, ge=0, description="Higher gives smaller communities.")
    objective: Literal["modularity", "cpm"] = Field(
        "modularity",
        description="cpm is the constant Potts model, whose resolution is an edge density.",
    )


class CommunitiesReply(SearchReply, GraphFacts):
    n_communities: int
    modularity: float | None = Field(description="At the given resolution; for cpm, at 1.")
    score: float | None = Field(description="The objective's value.")
    objective: str
    resolution: float
    communities: list[Group] = Field(description="Largest first.")

    def summary(self) -> list[str]:
        headline = f"{self.n_communities:,} communities, modularity {figure(self.modularity)}"
        if self.objective == "cpm":
            headline += f", Potts score {figure(self.score)}"
        if self.resolution != 1:
            headline += f" at resolution {self.resolution:g}"
        listing = group_lines(self.communities, self.n_communities)
        return [f"{headline}.", self.graph_line(), *listing, *self.closing_lines()]


def communities(request: CommunitiesRequest) -> CommunitiesReply:
    """Split a network into disjoint, connected communities, as Leiden or Louvain would."""
    request.check_output()
    graph = request.read_graph()
    found = swarm_nx_adapters.bat_communities(
        graph,
        resolution=request.resolution,
        objective=request.objective,
        **request.search_keywords(),
    )
    request.save(found)
    listed, abridged = list_groups(found)
    return CommunitiesReply(
        n_communities=len(found),
        modularity=found.modularity,
        score=found.score,
        objective=found.objective,
        resolution=found.resolution,
        communities=listed,
        **graph_fields(graph),
        **search_fields(found.run, request.output, graph.notes, abridged),
    )
