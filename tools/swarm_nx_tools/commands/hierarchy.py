"""`swarm-nx hierarchy`."""

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_adapters.communities.options import HierarchyOptions
from swarm_nx_tools.reading import GraphInput
from swarm_nx_tools.replies import (
    Connector,
    GraphFacts,
    Group,
    SearchReply,
    list_connectors,
    list_groups,
)
from swarm_nx_tools.request import Outcome, SearchRequest, taking

LISTED_LEVELS = 20


@taking(HierarchyOptions)
class HierarchyRequest(GraphInput, SearchRequest):
    def holds(self) -> str:
        return "levels"


class Tier(BaseModel):
    n_communities: int
    first_id: int
    largest: int
    modularity: float | None


class HierarchyReply(SearchReply, GraphFacts):
    levels: list[Tier] = Field(description="Coarsest first.")
    communities: list[Group] = Field(description="Of the top level, largest first.")
    connectors: list[Connector] = Field(description="The top bridges between communities.")


def hierarchy(request: HierarchyRequest) -> Outcome[HierarchyReply]:
    """Nested communities: split each one above max_size again, as GraphRAG needs."""
    graph = request.read_graph()
    found = swarm_nx_adapters.bat_hierarchy(graph, **request.search_keywords())
    summary, levels = found.summary(graph), found.level_columns()
    listed, abridged = list_groups(summary.groups, 3200)
    return HierarchyReply.of(
        found,
        graph,
        summary,
        request,
        abridged or len(found) > 1,
        levels=[
            {name: levels[name][i] for name in levels} for i in levels["level"][:LISTED_LEVELS]
        ],
        communities=listed,
        connectors=list_connectors(summary.groups),
    )
