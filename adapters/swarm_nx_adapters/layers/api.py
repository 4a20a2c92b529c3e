"""Communities across the layers of a temporal or multiplex network."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import timedelta
from math import inf
from typing import Any, Literal

from swarm_nx.errors import InputError, announce, option
from swarm_nx.kernels.jit import Indices
from swarm_nx.limits import MAX_RESOLUTION
from swarm_nx.methods.layers.search import USUAL_COUPLING, search_layers
from swarm_nx.options import check, validate_options
from swarm_nx.record import Effort
from swarm_nx.run import Progress
from swarm_nx_adapters.communities.constraints import as_start
from swarm_nx_adapters.inputs.options import Seed, start_run
from swarm_nx_adapters.layers.inputs.copies import LayeredEdges, as_layers, of_copies
from swarm_nx_adapters.layers.options import LayerOptions
from swarm_nx_adapters.results.base import kept_if_small, largest_first
from swarm_nx_adapters.results.layers import LayeredCommunities
from swarm_nx_adapters.results.origin import with_origin
from swarm_nx_adapters.results.profiles.nodes import frustrated_share

# From here on no node ever moves, and the couplings would drown the edges in rounding.
MAX_COUPLING = 1e6


@with_origin
@validate_options(LayerOptions)
def bat_layers(
    layers: Any,
    *,
    coupling: float | Literal["auto"] = "auto",
    ordered: bool = True,
    layer: Hashable | None = None,
    window: float | str | None = None,
    weight: Hashable | None = "weight",
    resolution: float = 1.0,
    signed: bool = False,
    initial: Any = None,
    seed: Seed = None,
    effort: Effort = "normal",
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> LayeredCommunities:
    """Find communities that persist through time, or across several kinds of relation.

    Parameters
    ----------
    layers : list or dict of graphs, or one DataFrame of edges or graph
        Nodes are matched by name, and may be absent from some layers.
    layer : str or None
        For one table or graph: the column or edge attribute that holds each edge's layer or time.
        None takes the one with a usual heading, such as ``layer`` or ``time``.
    initial : an earlier result, its table, or groups of nodes or of ``(node, layer)`` pairs
        A warm start, whole or partial. The result is never worse, at its own coupling.
    weight, seed, progress
        As for `bat_communities`.

    Returns
    -------
    LayeredCommunities
        With the ``.coupling`` that was used, ``.evidence``, ``.modularity``, ``.to_frame()``,
        ``.in_layer(name)``, ``.sizes()``, ``.events()`` and ``.moves()``.

    See Also
    --------
    bat_communities : For one network.

    Notes
    -----
    It maximises multislice modularity::

        Q = (sum over layers of m * Q_layer + w * couplings kept) / (sum of m + w * couplings)

    where ``m`` is a layer's total weight and ``Q_layer`` its modularity, directed, signed or
    Barber's as the input is. A coupling joins a node to its next appearance, or to all its others
    if the layers have no order, and is kept if the two share a community. Its weight ``w`` is
    `coupling` times the mean weight of all layers' edges, once parallel ones are summed; between
    directed layers it counts as an arc each way. Where every node is in every layer, this is the
    objective of Mucha and others.

    References
    ----------
    Mucha, Richardson, Macon, Porter and Onnela (2010). Community structure in time-dependent,
    multiscale, and multiplex networks. Science 328, 876-878.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> apart, joined = nx.barbell_graph(5, 0), nx.complete_graph(10)
    >>> found = swarm_nx.bat_layers([apart, apart, joined], coupling=0.2, seed=0)
    >>> found.events()[["layer", "event"]].values.tolist()
    [[2, 'merge']]
    """
    check("resolution", resolution, float, at_most=MAX_RESOLUTION["modularity"])
    if coupling not in ("auto", inf):
        check("coupling", coupling, float, at_most=MAX_COUPLING)
    if isinstance(window, timedelta):
        window = f"{window.total_seconds()}s"
    with start_run(seed, effort, time_limit, n_jobs, progress) as run:
        edges = as_layers(layers, weight, signed, layer, window, ordered)
        given = None if coupling == "auto" else coupling
        edges = replace(edges, coupling=USUAL_COUPLING if given is None else given, ordered=ordered)
        starts = [] if initial is None else [_start(initial, edges)]
        found = search_layers(edges.as_arrays(), given, resolution, starts, run)
        labels, record = found.labels, run.record()
    return LayeredCommunities(
        nodes=edges.nodes,
        labels=largest_first(labels),
        run=record,
        searched=kept_if_small(edges),
        frustration=frustrated_share(edges, labels) if signed else None,
        notes=announce(edges.notes),
        modularity=found.modularity,
        evidence=found.evidence,
        layers=list(edges.layers),
        resolution=resolution,
        coupling=found.coupling,
        automatic=given is None,
        ordered=ordered,
        signed=signed,
        bipartite=edges.sides is not None,
        layer_column=layer,
        window=window,
    )


def _start(initial: Any, edges: LayeredEdges) -> Indices:
    copies: Any = edges.nodes
    groups = list(of_copies(initial, copies, "initial").values())
    if sum(map(len, groups)) > len(set().union(*groups)):
        raise InputError(
            f"{option('initial', bare=True)} has a node in several groups. Keep it in one, or give "
            "an earlier result of layers, saved as JSON."
        )
    return as_start(groups, edges)
