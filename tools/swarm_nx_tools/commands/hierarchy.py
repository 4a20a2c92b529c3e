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
from swarm_nx_tools.request import InputFile, Outcome, SearchRequest, with_method_options

LISTED_LEVELS = 20
LISTED_CHANGES = 60  # of each kind


@with_method_options(HierarchyOptions)
class HierarchyRequest(GraphInput, SearchRequest):
    update: InputFile = Field(
        None, description="An earlier hierarchy's JSON, to bring up to date while keeping its ids."
    )

    def holds(self) -> str:
        return "levels"


class Tier(BaseModel):
    n_communities: int
    first_id: int | None = Field(None, description="None after an update.")
    largest: int
    modularity: float | None


class HierarchyReply(SearchReply, GraphFacts):
    levels: list[Tier] = Field(description="Coarsest first.")
    communities: list[Group] = Field(description="Of the top level, largest first.")
    connectors: list[Connector] = Field(description="The top bridges between communities.")
    change_counts: dict[str, int] = Field(description="Of an update: new, changed and gone.")
    changes: dict[str, list[int]] = Field(description="The first ids of each kind.")


def hierarchy(request: HierarchyRequest) -> Outcome[HierarchyReply]:
    """Nested communities: split each one above max_size again, as GraphRAG needs."""
    earlier = None if request.update is None else request.earlier(request.update).result
    graph = request.read_graph()
    found = swarm_nx_adapters.bat_hierarchy(graph, update=earlier, **request.search_keywords())
    summary, levels = found.summary(graph), found.level_columns()
    counts, changes = found.change_counts(), found.changes()
    listed, abridged = list_groups(summary.groups, 2000 if counts else 3200)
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
        change_counts=counts,
        changes={
            kind: changes["community"][changes["change"] == kind].head(LISTED_CHANGES).tolist()
            for kind in counts
        },
        connectors=list_connectors(summary.groups),
    )
