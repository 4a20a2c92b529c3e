"""`swarm-nx layers`."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

import swarm_nx_adapters
from swarm_nx_adapters.layers.options import LayerOptions
from swarm_nx_tools.reading import GraphFileOptions
from swarm_nx_tools.replies import (
    LISTING_BYTES,
    GraphFacts,
    Group,
    SearchReply,
    list_groups,
    shortened,
)
from swarm_nx_tools.request import (
    InputFile,
    Outcome,
    OutputFile,
    SearchRequest,
    explained,
    with_method_options,
)

LISTED_EVENTS = 8
LISTED_MOVERS = 6
LISTED_SIZES = 6
_HELP = {
    name: each.metadata["rule"].help for name, each in LayerOptions.__dataclass_fields__.items()
}


@with_method_options(LayerOptions)
class LayersRequest(GraphFileOptions, SearchRequest):
    model_config = ConfigDict(allow_inf_nan=True)  # for the coupling

    path: InputFile = explained(
        ..., "A file of edges with a column of layers or times, or example:drift."
    )
    layer_column: str | None = explained(
        None,
        "The column of layers or times.",
        "The default is one with a standard heading, such as layer, time or date.",
    )
    window: str | None = Field(None, description=_HELP["window"])
    coupling: float | Literal["auto"] = Field("auto", description=_HELP["coupling"])
    output: OutputFile = explained(
        None, "Write the whole result to this file: .tsv, .csv, .xlsx, .json, .html or .gmt."
    )
    initial: InputFile = explained(
        None,
        "Start from the groups in this file or result.",
        "Give it after the layers have changed a little.",
    )

    def holds(self) -> str:
        return "groups"


class Event(BaseModel):
    layer: str
    event: str
    community: int
    other: int | None = Field(description="What it split from, or merged into.")
    size: int


class LayersReply(SearchReply, GraphFacts):
    n_layers: int
    n_communities: int
    modularity: float | None = Field(description="Multislice.")
    evidence: float | None = Field(description="In bits; below 0, chance could explain it.")
    coupling: float | Literal["inf"] = Field(description="The one that was used.")
    sizes: dict[str, list[int]] = Field(description="By layer: of communities 0, 1 and so on.")
    communities: list[Group] = Field(description="Ids are the same in every layer.")
    event_counts: dict[str, int]
    events: list[Event] = Field(description="The largest, in order.")
    n_movers: int
    movers: dict[str, int] = Field(description="The nodes that moved most, and how often.")


def layers(request: LayersRequest) -> Outcome[LayersReply]:
    """Follow communities through time, or across kinds of edge."""
    from swarm_nx_adapters.formats.groups import find_groups
    from swarm_nx_adapters.formats.labels import Wanted
    from swarm_nx_adapters.layers.inputs.copies import as_layers
    from swarm_nx_adapters.results.origin import storable

    read = request.read_graph_file(request.path, layered=True)
    edges = as_layers(read, "weight", request.signed, None, request.window, request.ordered)
    own: dict[str, Any] = {"layer": request.layer_column}
    if request.initial:
        known = Wanted(None, list(map(str, edges.names)))
        own["initial"] = find_groups(request.source(request.initial), known)
    found = swarm_nx_adapters.bat_layers(edges, **own, **request.search_keywords())
    summary = found.summary(edges)
    listed, abridged = list_groups(summary.groups, LISTING_BYTES - 1500)
    sizes = found.size_table()
    shown = (sizes.brief or [])[1:]
    events, moves = found.events(), found.moves()["node"].value_counts()
    largest = events.sort_values("size", ascending=False, kind="stable")[
        :LISTED_EVENTS
    ].sort_index()
    largest["layer"] = [shortened(name, 40) for name in largest["layer"]]
    return LayersReply.of(
        found,
        edges,
        summary,
        request,
        abridged,
        n_layers=len(found.layers),
        n_communities=len(found),
        coupling=storable(found.coupling),
        communities=listed,
        sizes={shortened(name, 40): sizes.columns[name][:LISTED_SIZES] for name in shown},
        event_counts=found.event_counts(),
        events=largest.to_dict("records"),
        n_movers=len(moves),
        movers={shortened(node, 40): n for node, n in moves.head(LISTED_MOVERS).items()},
    )
