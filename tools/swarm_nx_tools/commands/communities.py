"""`swarm-nx communities`."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_adapters.communities.options import CommunityOptions
from swarm_nx_tools.reading import GraphInput, with_group_column
from swarm_nx_tools.replies import (
    Connector,
    GraphFacts,
    Group,
    SearchReply,
    list_connectors,
    list_groups,
)
from swarm_nx_tools.request import InputFile, Outcome, SearchRequest, explained, with_method_options

if TYPE_CHECKING:
    from swarm_nx_adapters import Communities

LISTED_LABELS = 20
LISTED_DOUBTS = 5


@with_method_options(CommunityOptions)
class CommunitiesRequest(GraphInput, SearchRequest):
    initial: InputFile = explained(
        None,
        "Start from the groups in this file or result.",
        "The answer is then never worse than they are, and moves few nodes. Give it after a "
        "network has changed a little.",
    )
    fixed: InputFile = explained(
        None,
        "A table of nodes and labels. Nodes with one label stay together, and apart from other "
        "labels.",
    )
    group_column: str | None = explained(
        None,
        "The column that holds the groups in initial or fixed.",
        "Give it if the file has several.",
    )

    def read_groupings(self, nodes: list[str]) -> tuple[dict[str, Any], list[str]]:
        """The keywords `initial` and `fixed`, and the notes on their files."""
        from swarm_nx_adapters.formats.groups import FileGroups, find_groups
        from swarm_nx_adapters.formats.labels import Wanted, read_labels

        def read(field: str, column: str | None) -> tuple[Any, list[str]]:
            path, wanted = self.source(getattr(self, field)), Wanted(column, nodes)
            if field == "fixed":
                return read_labels(path, wanted)
            groups = find_groups(path, wanted)
            return groups, groups.notes if isinstance(groups, FileGroups) else []

        fields = [field for field in ("initial", "fixed") if getattr(self, field)]
        found = with_group_column(read, fields, self.group_column)
        notes = [note for _, said in found.values() for note in said]
        return {field: grouping for field, (grouping, _) in found.items()}, notes


class Stability(BaseModel):
    runs: int
    mean_confidence: float
    least_confident: dict[str, float]
    consensus_communities: int
    consensus_score: float | None


class Structure(BaseModel):
    significant: bool
    gap: float = Field(description="Score above that of degree-preserving random graphs.")
    p_value: float
    rewirings: int


class CommunitiesReply(SearchReply, GraphFacts):
    n_communities: int
    modularity: float | None = Field(description="At the given resolution; for cpm, at 1.")
    score: float | None = Field(description="The objective's value.")
    objective: str
    signed: bool
    bipartite: bool
    resolution: float
    evidence: float | None = Field(description="Bits saved against no communities.")
    communities: list[Group] = Field(description="Largest first.")
    connectors: list[Connector] = Field(description="The top bridges between communities.")
    frustration: float | None = Field(description="If signed, the share of weight against it.")
    fixed: dict[str, int] = Field(description="The community of each fixed label.")
    stability: Stability | None
    structure: Structure | None


def communities(request: CommunitiesRequest) -> Outcome[CommunitiesReply]:
    """Split a network into disjoint, connected communities, as Leiden or Louvain would.

    For an observed network, set resolution to auto: it finds none where there are none.
    """
    graph = request.read_graph()
    own: dict[str, Any] = {}
    notes: list[str] = []
    if request.initial or request.fixed or request.group_column:
        own, notes = request.read_groupings(list(map(str, graph.nodes)))
    found = swarm_nx_adapters.bat_communities(graph, **own, **request.search_keywords())
    found.notes = [*found.notes, *notes]
    summary = found.summary(graph)
    listed, abridged = list_groups(summary.groups)
    structure = None
    if test := found.significance:
        figures = {"gap": test.gap, "p_value": test.p_value, "rewirings": len(test.rewired)}
        structure = Structure.model_validate(figures | {"significant": test.significant})
    return CommunitiesReply.of(
        found,
        graph,
        summary,
        request,
        abridged or len(found.fixed) > LISTED_LABELS,
        n_communities=len(found),
        communities=listed,
        connectors=list_connectors(summary.groups),
        fixed={
            str(label)[:40]: place for label, place in list(found.fixed.items())[:LISTED_LABELS]
        },
        stability=_stability(found),
        structure=structure,
    )


def _stability(found: "Communities") -> Stability | None:
    if found.confidence is None or found.consensus is None or not found:
        return None
    least = found.least_confident()
    doubts = zip(least["node"][:LISTED_DOUBTS], least["confidence"], strict=False)
    return Stability(
        runs=found.stability_runs,
        mean_confidence=found.confidence.mean(),
        least_confident={node[:80]: round(confidence, 3) for node, confidence in doubts},
        consensus_communities=len(found.consensus),
        consensus_score=found.consensus.score,
    )
