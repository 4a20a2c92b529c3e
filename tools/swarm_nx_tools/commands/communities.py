"""`swarm-nx communities`."""

from inspect import get_annotations
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_tools.options import GraphInput, InputFile, OutputOptions, SearchOptions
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

if TYPE_CHECKING:
    from swarm_nx_adapters import Communities

LISTED_LABELS, LISTED_DOUBTS = 20, 5


class CommunitiesRequest(GraphInput, OutputOptions, SearchOptions):
    resolution: float = Field(1.0, ge=0, description="Higher gives smaller communities.")
    objective: Literal["modularity", "cpm"] = Field(
        "modularity",
        description="cpm is the constant Potts model, whose resolution is an edge density.",
    )
    initial: InputFile = Field(
        None, description="Warm start: an earlier output, or any groups file."
    )
    fixed: InputFile = Field(None, description="Table of node and label: one label, one community.")
    n_communities: int | None = Field(None, ge=1, description="Exactly this many communities.")
    min_size: int | None = Field(None, ge=1, description="Fewest nodes in a community.")
    max_size: int | None = Field(None, ge=1, description="Most nodes in a community.")
    stability: int = Field(0, ge=0, description="Extra runs, for node confidence and a consensus.")
    rewirings: int = Field(0, ge=0, description="Random graphs (5 or more) to test for structure.")
    islands: int = Field(1, ge=1, description="Independent swarms to recombine.")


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
    resolution: float
    communities: list[Group] = Field(description="Largest first.")
    fixed: dict[str, int] = Field(description="The community of each fixed label.")
    stability: Stability | None
    structure: Structure | None

    def summary(self) -> list[str]:
        headline = f"{self.n_communities:,} communities, modularity {figure(self.modularity)}"
        if self.objective == "cpm":
            headline += f", Potts score {figure(self.score)}"
        if self.resolution != 1:
            headline += f" at resolution {self.resolution:g}"
        lines = [f"{headline}.", self.graph_line()]
        if test := self.structure:
            verdict = "Significant" if test.significant else "Not significant"
            gap = f"{test.gap:+.4g} against {test.rewirings} rewired graphs"
            lines.insert(0, f"{verdict}: the score is {gap} (p = {test.p_value:.2g}).")
        lines += group_lines(self.communities, self.n_communities)
        if self.fixed:
            lines.append("Fixed labels: " + ", ".join(f"{k} in {v}" for k, v in self.fixed.items()))
        if runs := self.stability:
            doubts = ", ".join(f"{node} ({x:.2f})" for node, x in runs.least_confident.items())
            lines.append(
                f"Over {runs.runs} runs the mean confidence is {runs.mean_confidence:.2f}, and the "
                f"consensus has {runs.consensus_communities:,} communities. "
                f"Least sure: {doubts or 'none'}."
            )
        return lines + self.closing_lines()


def communities(request: CommunitiesRequest) -> CommunitiesReply:
    """Split a network into disjoint, connected communities, as Leiden or Louvain would."""

    request.check_output(of_graph=True)
    graph = request.read_graph()
    own = {name: getattr(request, name) for name in get_annotations(CommunitiesRequest)}
    if request.initial:
        own["initial"] = swarm_nx_adapters.read_groups(request.initial)
    if request.fixed:
        from swarm_nx_adapters.formats.node_labels import read_node_labels

        own["fixed"] = read_node_labels(request.fixed, graph.nodes)
    found = swarm_nx_adapters.bat_communities(graph, **own, **request.search_keywords())
    request.save(found, graph)
    listed, abridged = list_groups(found)
    structure = None
    if test := found.significance:
        figures = {"gap": test.gap, "p_value": test.p_value, "rewirings": len(test.rewired)}
        structure = Structure.model_validate(figures | {"significant": test.significant})
    return CommunitiesReply(
        n_communities=len(found),
        modularity=found.modularity,
        score=found.score,
        objective=found.objective,
        resolution=found.resolution,
        communities=listed,
        fixed={
            str(label)[:40]: place for label, place in list(found.fixed.items())[:LISTED_LABELS]
        },
        stability=_stability(found),
        structure=structure,
        **graph_fields(graph),
        **search_fields(
            found.run, request.output, graph.notes, abridged or len(found.fixed) > LISTED_LABELS
        ),
    )


def _stability(found: "Communities") -> Stability | None:
    if found.confidence is None or found.consensus is None or not found:
        return None
    doubts = found.confidence.argsort(kind="stable")[:LISTED_DOUBTS]
    doubts = doubts[found.confidence[doubts] < 1].tolist()
    return Stability(
        runs=found.stability_runs,
        mean_confidence=found.confidence.mean(),
        least_confident={str(found.nodes[i])[:80]: round(found.confidence[i], 3) for i in doubts},
        consensus_communities=len(found.consensus),
        consensus_score=found.consensus.score,
    )
