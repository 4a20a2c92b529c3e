"""The network behind a result, read again as its search read it."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from swarm_nx_adapters.inputs.bipartite import as_network
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.layers.inputs.copies import as_layers


def searched_edges(
    result: Any,
    data: Any,
    weight: Hashable | None,
    signed: bool = False,
    bipartite: bool | None = None,
) -> EdgeList:
    """`signed` and `bipartite` are for groups that do not say how they were found."""
    signed = signed or getattr(result, "signed", False)
    if getattr(result, "kind", "") == "layers":
        layers = as_layers(data, weight, signed, result.layer_column, result.window)
        return replace(layers, coupling=result.coupling, ordered=result.ordered)
    if bipartite or (bipartite is None and getattr(result, "bipartite", False)):
        return as_network(data, weight, signed, True)
    return as_edges(data, weight, signed)


def reading_options(result: Any) -> dict[str, Any]:
    """The same for a file, as `GraphOptions`."""
    options: dict[str, Any] = {
        x: True for x in ("signed", "bipartite") if getattr(result, x, False)
    }
    if getattr(result, "kind", "") == "layers":
        options |= {"layered": True, "layer_column": result.layer_column}
    return options
