"""`swarm-nx fuzzy`."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_tools.options import GraphInput, OutputOptions, SearchOptions, VariantOptions
from swarm_nx_tools.replies import (
    SHOWN_GROUPS,
    SHOWN_MEMBERS,
    GraphFacts,
    Group,
    SearchReply,
    figure,
    graph_fields,
    group_lines,
    list_groups,
    search_fields,
    shortened,
)

if TYPE_CHECKING:
    from swarm_nx_adapters.results.fuzzy import FuzzyCommunities

LISTED, LISTED_BRIDGES, LISTED_SHARES, LISTED_SCORES, MEMBER_BYTES = 15, 10, 4, 20, 1800


class FuzzyRequest(GraphInput, OutputOptions, SearchOptions, VariantOptions):
    n_communities: int | None = Field(None, ge=1, description="Default: chosen from the graph.")


class Community(Group):
    central: str = Field(description="The member with the most weight inside it.")


class Bridge(BaseModel):
    node: str
    membership: dict[str, float] = Field(description="By community id, strongest first.")

    def line(self) -> str:
        shares = ", ".join(f"{share:.0%} in {group}" for group, share in self.membership.items())
        return f"  {self.node}: {shares}"


class FuzzyReply(SearchReply, GraphFacts):
    n_communities: int
    modularity: float | None = Field(description="With each node in its strongest community.")
    fuzzy_modularity: float | None = Field(description="Of the graded memberships.")
    n_bridges: int = Field(description="Nodes in several communities.")
    communities: list[Community] = Field(description="Largest first. They may overlap.")
    bridges: list[Bridge] = Field(description="The most evenly shared first.")
    scores_by_k: dict[str, float] = Field(description="The search's score at each count tried.")

    def summary(self) -> list[str]:
        central = ", ".join(community.central for community in self.communities[:SHOWN_GROUPS])
        scores = ", ".join(f"{k}: {score:.3f}" for k, score in self.scores_by_k.items())
        return [
            f"{self.n_communities:,} communities; bridging nodes: {self.n_bridges:,}. Modularity "
            f"{figure(self.modularity)}, fuzzy {figure(self.fuzzy_modularity)}.",
            self.graph_line(),
            *group_lines(self.communities, self.n_communities),
            *[f"Most central, in that order: {central}."] * bool(central),
            *["The most evenly shared:"] * bool(self.bridges),
            *(bridge.line() for bridge in self.bridges[:SHOWN_MEMBERS]),
            *[f"Score at each k tried: {scores}."] * bool(scores),
            *self.closing_lines(),
        ]


def fuzzy(request: FuzzyRequest) -> FuzzyReply:
    """Find how strongly each node belongs to each community, and which nodes bridge them.

    Communities may overlap, and their number is chosen. Try example:overlapping.
    """
    request.check_output(of_graph=True)
    variant = request.variant_keywords(swarm_nx_adapters.ChemotaxisSettings)
    graph = request.read_graph()
    found = swarm_nx_adapters.chemotaxis_communities(
        graph, request.n_communities, **variant, **request.search_keywords()
    )
    request.save(found, graph)
    listed, abridged = list_groups(found[:LISTED], MEMBER_BYTES)
    bridges = found.bridge_places()
    abridged |= len(listed) < len(found) or len(bridges) > LISTED_BRIDGES
    scores = sorted(found.scores_by_k.items())[-LISTED_SCORES:]
    notes = list(graph.notes)
    if len(found) == 1 and request.n_communities is None:
        notes.append("No division stands above the noise. --n-communities forces one.")
    return FuzzyReply(
        n_communities=len(found),
        modularity=found.modularity,
        fuzzy_modularity=found.fuzzy_modularity,
        n_bridges=len(bridges),
        communities=[
            Community(**vars(group), central=shortened(found.central_nodes[group.id]))
            for group in listed
        ],
        bridges=[_bridge(found, place) for place in bridges[:LISTED_BRIDGES].tolist()],
        scores_by_k={str(k): round(score, 4) for k, score in scores},
        **graph_fields(graph),
        **search_fields(found.run, request.output, notes, abridged),
    )


def _bridge(found: "FuzzyCommunities", place: int) -> Bridge:
    row = found.shares[[place]] * found.cover[[place]]
    shares = sorted(zip(row.indices.tolist(), row.data.tolist(), strict=True), key=lambda s: -s[1])
    membership = {str(group): round(share, 3) for group, share in shares[:LISTED_SHARES]}
    return Bridge(node=shortened(found.nodes[place]), membership=membership)
