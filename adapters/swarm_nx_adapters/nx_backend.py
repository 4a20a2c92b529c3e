"""The networkx backend `swarm`: Louvain's and Leiden's calls, answered by the bat swarm."""

from collections.abc import Hashable, Iterator
from itertools import islice
from numbers import Real
from typing import Any

import networkx as nx

import swarm_nx_adapters
from swarm_nx.errors import InputError
from swarm_nx.limits import MAX_RESOLUTION

# On fewer edges networkx's own code ends before the swarm has started.
FEWEST_EDGES = 64
# From this many, "normal" is several times quicker than networkx. Below, "fast" searches longer.
NORMAL_EDGES = 15_000
# The positional parameters, which `can_run` must find without the cost of binding a signature.
_PARAMETERS = {
    "louvain_communities": ("G", "weight", "resolution", "threshold", "max_level"),
    "leiden_communities": ("G", "weight", "resolution", "max_level"),
    "louvain_partitions": ("G", "weight", "resolution"),
    "leiden_partitions": ("G", "weight", "resolution"),
}


def louvain_communities(
    G: Any,
    weight: Hashable | None = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Any = None,
    **options: Any,
) -> list[set[Any]]:
    if max_level is not None:
        levels = louvain_partitions(G, weight, resolution, threshold, seed, **options)
        return list(islice(levels, max_level))[-1]
    return _search(G, weight, resolution=resolution, seed=seed, **options)


def leiden_communities(
    G: Any,
    weight: Hashable | None = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    *,
    # networkx 3.6 has no metric and means modularity; 3.7 always passes one.
    metric: str = "modularity",
    theta: float = 0.01,
    **options: Any,
) -> list[set[Any]]:
    if max_level is not None:
        levels = leiden_partitions(
            G, weight, resolution, seed, metric=metric, theta=theta, **options
        )
        return list(islice(levels, max_level))[-1]
    return _search(G, weight, resolution=resolution, seed=seed, **{"objective": metric} | options)


def louvain_partitions(
    G: Any,
    weight: Hashable | None = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    seed: Any = None,
    **options: Any,
) -> Iterator[list[set[Any]]]:
    if _networkx_has_levels(G, options):
        shared = G, weight, resolution, threshold, seed
        return nx.community.louvain_partitions(*shared, backend="networkx")
    return iter([_search(G, weight, resolution=resolution, seed=seed, **options)])


def leiden_partitions(
    G: Any,
    weight: Hashable | None = "weight",
    resolution: float = 1,
    seed: Any = None,
    *,
    metric: str = "modularity",
    theta: float = 0.01,
    **options: Any,
) -> Iterator[list[set[Any]]]:
    shared: dict[str, Any] = {"weight": weight, "resolution": resolution, "seed": seed}
    if not _networkx_has_levels(G, options):
        return iter([_search(G, **shared | {"objective": metric} | options)])
    if "networkx" in nx.community.leiden_partitions.backends:
        shared |= {"metric": metric, "theta": theta}
        return nx.community.leiden_partitions(G, **shared, backend="networkx")
    # networkx 3.6 has no Leiden of its own. What Leiden promises beyond Louvain is connection.
    return (
        [piece for group in level for piece in nx.connected_components(G.subgraph(group))]
        for level in louvain_partitions(G, **shared)
    )


def _networkx_has_levels(G: Any, our_options: dict[str, Any]) -> bool:
    """Levels are steps of networkx's own algorithms. The swarm has just one: its best partition."""
    if our_options or not isinstance(G, nx.Graph):
        return False
    _forget_conversion(G)
    return True


def _search(G: Any, weight: Hashable | None, **options: Any) -> list[set[Any]]:
    if isinstance(G, nx.Graph):
        _forget_conversion(G)
        # To networkx, an attribute that no edge has means weights of 1.
        if weight != "weight" and not any(weight in data for *_, data in G.edges(data=True)):
            weight = None
        if G.number_of_edges() >= NORMAL_EDGES:
            options.setdefault("effort", "normal")
        if not options.get("bipartite"):  # whose sides may be among the nodes' attributes
            G = _as_usable_edges(G, weight, options.get("signed", False))
    options.setdefault("effort", "fast")
    return swarm_nx_adapters.bat_communities(G, weight=weight, **options)


def _as_usable_edges(G: nx.Graph, weight: Hashable | None, signed: bool) -> Any:
    """Weights are checked while converting, which spares `can_run` a second pass over the edges."""
    from swarm_nx_adapters.inputs.graphs import as_edges

    try:
        return as_edges(G, weight, signed)
    except InputError as error:  # This declines the call, so that networkx can answer instead.
        raise NotImplementedError(str(error)) from None


def _forget_conversion(G: nx.Graph) -> None:
    """networkx would warn of a stale cache on the next call, and pickle the entry with G."""
    (getattr(G, "__networkx_cache__", None) or {}).get("backends", {}).pop("swarm", None)


def convert_from_nx(G: Any, *args: Any, **kwargs: Any) -> Any:
    """No copy: networkx would cache it and miss later changes to the weights."""
    return G


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Declines what the swarm would refuse, so that networkx can answer instead."""
    given = dict(zip(_PARAMETERS[name], args, strict=False)) | kwargs
    if (levels := given.get("max_level")) is not None and levels < 1:
        return "max_level must be at least 1"
    if given.get("metric", "cpm") not in ("cpm", "modularity"):
        return "the swarm maximises only 'cpm' and 'modularity'"
    resolution = given.get("resolution", 1)
    most = MAX_RESOLUTION[given.get("metric", "modularity")]
    if not (isinstance(resolution, Real) and 0 <= float(resolution) <= most):
        return f"the swarm needs a resolution from 0 to {most:g}"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    graph = args[0] if args else kwargs["G"]
    if name.startswith("louvain") and graph.number_of_edges() < FEWEST_EDGES:
        return "networkx is as quick on so small a graph"
    return True


_LIST_ORDER = "pins networkx's random order: the order in which it lists the communities"
_ONE_SEED = "pins networkx's random order: the local optimum that it reaches with one seed"
_EXPECTED_FAILURES = {
    "test_louvain.py::test_karate_club_partition": _LIST_ORDER,
    "test_louvain.py::test_none_weight_param": _LIST_ORDER,
    "test_louvain.py::test_undirected_selfloops": _LIST_ORDER,
    "test_louvain.py::test_directed_partition": _LIST_ORDER,
    "test_louvain.py::test_multigraph": _ONE_SEED,
    "test_louvain.py::test_petersen": _ONE_SEED,
    "test_leiden.py::test_directed_selfloops": _LIST_ORDER,
    "test_leiden.py::test_expected_stable_across_code_changes_cpm": _ONE_SEED,
    # Loops cannot change the Potts optimum, so this asks only that two seeds give different ones.
    "test_leiden.py::test_undirected_selfloops[cpm]": _ONE_SEED,
}


def on_start_tests(items: list[Any]) -> None:
    """networkx calls this when its own test suite runs against this backend."""
    import pytest

    for item in items:
        if reason := _EXPECTED_FAILURES.get(f"{item.path.name}::{item.name}"):
            item.add_marker(pytest.mark.xfail(reason=reason))
