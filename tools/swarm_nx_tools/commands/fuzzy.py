"""`swarm-nx fuzzy`."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_adapters.fuzzy.options import FuzzyOptions
from swarm_nx_tools.reading import GraphInput
from swarm_nx_tools.replies import (
    Connector,
    GraphFacts,
    Group,
    SearchReply,
    list_connectors,
    list_groups,
    shortened,
)
from swarm_nx_tools.request import Outcome, PaperRequest, with_method_options

if TYPE_CHECKING:
    from swarm_nx_adapters.results.fuzzy import FuzzyCommunities

# Together these keep a reply under 8 kB.
LISTED = 15
LISTED_BRIDGES = 10
LISTED_SHARES = 4
LISTED_SCORES = 20
MEMBER_BYTES = 2200


@with_method_options(FuzzyOptions)
class FuzzyRequest(GraphInput, PaperRequest):
    pass


class Community(Group):
    central: str = Field(description="The member with the most weight inside it.")


class Bridge(BaseModel):
    node: str
    membership: dict[str, float] = Field(description="By community id, strongest first.")


class FuzzyReply(SearchReply, GraphFacts):
    n_communities: int
    modularity: float | None = Field(description="With each node in its strongest community.")
    fuzzy_modularity: float | None = Field(description="Of the graded memberships.")
    n_bridges: int = Field(description="Nodes in several communities.")
    communities: list[Community] = Field(description="Largest first. They may overlap.")
    bridges: list[Bridge] = Field(description="The most evenly shared first.")
    connectors: list[Connector] = Field(description="The top bridges between communities.")
    scores_by_k: dict[str, float] = Field(description="The search's score at each count tried.")


def fuzzy(request: FuzzyRequest) -> Outcome[FuzzyReply]:
    """Find how strongly each node belongs to each community, and which nodes bridge them.

    Communities may overlap, and their number is chosen. Try example:overlapping.
    """
    settings, graph = request.settings(swarm_nx_adapters.ChemotaxisSettings), request.read_graph()
    found = swarm_nx_adapters.chemotaxis_communities(
        graph, settings=settings, **request.search_keywords()
    )
    summary = found.summary(graph)
    listed, abridged = list_groups(summary.groups, MEMBER_BYTES, most_groups=LISTED)
    bridges = found.bridge_places()
    abridged |= len(bridges) > LISTED_BRIDGES
    scores = sorted(found.scores_by_k.items())[-LISTED_SCORES:]
    return FuzzyReply.of(
        found,
        graph,
        summary,
        request,
        abridged,
        n_communities=len(found),
        n_bridges=len(bridges),
        communities=[
            Community(**vars(group), central=shortened(found.central_nodes[group.id]))
            for group in listed
        ],
        bridges=_bridges(found, bridges[:LISTED_BRIDGES]),
        connectors=list_connectors(summary.groups),
        scores_by_k={str(k): round(score, 4) for k, score in scores},
    )


def _bridges(found: "FuzzyCommunities", places: Any) -> list[Bridge]:
    return [
        Bridge(
            node=shortened(found.nodes[place]),
            membership={str(group): round(share, 3) for group, share in shares[:LISTED_SHARES]},
        )
        for place, shares in zip(places, found.shares_at(places), strict=True)
    ]
