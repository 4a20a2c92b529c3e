"""`swarm-nx sweep`."""

from typing import Literal

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError
from swarm_nx_tools.options import GraphInput, OutputOptions, SearchOptions
from swarm_nx_tools.replies import GraphFacts, SearchReply, figure, graph_fields, search_fields

LISTED_STEPS = 50


class SweepRequest(GraphInput, OutputOptions, SearchOptions):
    steps: int = Field(20, ge=1, le=1000, description="How many resolutions, on a log scale.")
    lowest: float | None = Field(
        None, gt=0, description="Default: 0.1; for cpm, the graph's density."
    )
    highest: float | None = Field(None, gt=0, description="Default: 10; for cpm, the mean weight.")
    objective: Literal["modularity", "cpm"] = Field("modularity", description="As for communities.")


class SweepRow(BaseModel):
    resolution: float
    n_communities: int
    score: float | None
    stability: float = Field(description="Agreement of independent searches, 0 to 1.")
    stable: bool


class SweepReply(SearchReply, GraphFacts):
    stable_ranges: list[tuple[float, float]] = Field(description="Where one partition persists.")
    steps: list[SweepRow]

    def summary(self) -> list[str]:
        ranges = "; ".join(f"{low:g} to {high:g}" for low, high in self.stable_ranges)
        rows = [
            f"  {row.resolution:>10g}  {row.n_communities:>11,}  {figure(row.score):>11}  "
            f"{row.stability:>9.2f}{'  stable' * row.stable}"
            for row in self.steps
        ]
        return [
            f"Stable resolutions: {ranges}." if ranges else "No range of resolutions is stable.",
            self.graph_line(),
            "  resolution  communities        score  stability",
            *rows,
            *self.closing_lines(),
        ]


def sweep(request: SweepRequest) -> SweepReply:
    """Which resolution? Count, score and stability of communities across a range of them."""
    import numpy as np

    request.check_output()
    resolutions: int | list[float] = request.steps
    if request.lowest is not None and request.highest is not None:
        spaced = np.geomspace(request.lowest, request.highest, request.steps)
        resolutions = [float(f"{value:.6g}") for value in spaced]
    elif request.lowest is not None or request.highest is not None:
        raise InputError("Give both --lowest and --highest, or neither.")
    graph = request.read_graph()
    found = swarm_nx_adapters.resolution_sweep(
        graph, resolutions, objective=request.objective, **request.search_keywords()
    )
    request.save(found)
    return SweepReply(
        stable_ranges=found.stable_ranges[:LISTED_STEPS],
        steps=[SweepRow(**row) for row in found.rows()[:LISTED_STEPS]],
        **graph_fields(graph),
        **search_fields(found.run, request.output, graph.notes, len(found) > LISTED_STEPS),
    )
