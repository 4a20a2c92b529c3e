"""`swarm-nx sweep`."""

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_adapters.communities.options import SweepOptions
from swarm_nx_tools.reading import GraphInput
from swarm_nx_tools.replies import GraphFacts, SearchReply
from swarm_nx_tools.request import Outcome, SearchRequest, explained, with_method_options

LISTED_STEPS = 45
LISTED_RANGES = 10


@with_method_options(SweepOptions)
class SweepRequest(GraphInput, SearchRequest):
    steps: int = explained(
        20,
        "The number of resolutions to try, evenly spaced on a log scale.",
        "More steps show narrower stable ranges, and take longer.",
        ge=1,
        le=1000,
    )
    lowest: float | None = explained(
        None,
        "The lowest resolution to try.",
        "The default is 0.1, or for cpm the graph's density.",
        gt=0,
    )
    highest: float | None = explained(
        None,
        "The highest resolution to try.",
        "The default is 10, or for cpm the mean weight of an edge.",
        gt=0,
    )

    def holds(self) -> str:
        return "rows"


class SweepRow(BaseModel):
    resolution: float
    n_communities: int
    score: float | None
    stability: float = Field(description="Agreement of independent searches, 0 to 1.")
    stable: bool
    evidence: float | None = Field(description="Bits saved against no communities.")


class SweepReply(SearchReply, GraphFacts):
    recommended: float | None = Field(description="The resolution to use.")
    stable_ranges: list[list[float]] = Field(description="Where one partition persists.")
    ranked_ranges: list[list[float]] = Field(description="The same, the best first.")
    steps: list[SweepRow]


def sweep(request: SweepRequest) -> Outcome[SweepReply]:
    """Which resolution? Count, evidence and stability of communities across a range of them."""
    import numpy as np

    resolutions: int | list[float] = request.steps
    if request.lowest is not None and request.highest is not None:
        spaced = np.geomspace(request.lowest, request.highest, request.steps)
        resolutions = [float(f"{value:.6g}") for value in spaced]
    elif request.lowest is not None or request.highest is not None:
        raise InputError(f"Give both {option('lowest')} and {option('highest')}, or neither.")
    graph = request.read_graph()
    found = swarm_nx_adapters.resolution_sweep(graph, resolutions, **request.search_keywords())
    return SweepReply.of(
        found,
        graph,
        found.summary(),
        request,
        len(found) > LISTED_STEPS,
        stable_ranges=list(map(list, found.stable_ranges[:LISTED_STEPS])),
        ranked_ranges=list(map(list, found.ranked_ranges[:LISTED_RANGES])),
        steps=[SweepRow(**row) for row in found.rows()[:LISTED_STEPS]],
    )
