"""What each group is, and what part each node plays."""

from collections.abc import Hashable
from types import EllipsisType
from typing import Any, Literal

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx.options import check
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.inputs.groups import as_groups
from swarm_nx_adapters.results.base import Result
from swarm_nx_adapters.results.profiles import Columns
from swarm_nx_adapters.results.profiles.networks import memberships, of_network, with_attributes
from swarm_nx_adapters.results.profiles.nodes import NodeRoles

SILHOUETTE_ROWS = 5000  # exact up to here, since the cost grows with their square

By = Literal["group", "node"]


def describe(
    result: Any,
    data: Any = None,
    *,
    by: By = "group",
    weight: Hashable | EllipsisType | None = ...,
) -> pd.DataFrame:
    """Say what each group is, or what part each node plays.

    Parameters
    ----------
    result : any result of this package, or groups of a graph's nodes
    data : graph, DataFrame, array or None
        What was searched. Without it, a result describes the network that it still holds, which
        spares converting a networkx graph again; a loaded one gives only what it has saved.
    by : {"group", "node"}
        Whether to give a row for each group, or for each node of a network.
    weight : str or None
        The edge attribute that holds weights. Left out, it is the one that was searched, or
        ``"weight"`` for another program's groups.

    Returns
    -------
    DataFrame
        A row for each group, with its ``size``. A result without groups gives its own table.

        For a network: ``density`` and ``conductance`` as networkx defines them, ``hubs`` by their
        weight inside, the groups that it is most ``tied_to``, and the node ``attributes`` that
        are over-represented at a false-discovery rate of 0.01. Negative edges count only for
        ``opposed_to``. Two sides add their counts, and density is then of the pairs across them.

        For layers: ``n_layers``, ``first_layer``, ``last_layer`` and ``hubs``.

        For a table: the ``center``, the ``distinguishing`` columns in deviations from their
        mean, the mean ``silhouette`` (sampled beyond 5,000 rows), the ``typical`` rows, and the
        over-represented ``labels`` of the text columns.

        For biclusters: the shape, ``correlation``, ``msr``, ``strongest_rows``, and the columns
        where the pattern is highest and lowest.

        By node: its ``community``; its weighted ``degree``, and the ``inner_degree`` within its
        group; ``inner_z``, the deviations by which that exceeds the group's mean, which is high
        for a hub; ``participation``, which is 0 if all its edges stay in one group and nears 1 as
        they spread over many; and its ``strongest_ties`` in any group, with their weights.

    See Also
    --------
    enrich : Test the groups against annotations or a list of genes.
    evaluate : Score the grouping as a whole.

    References
    ----------
    Guimerà and Amaral (2005). Functional cartography of complex metabolic networks. Nature 433,
    895-900.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> G = nx.karate_club_graph()
    >>> groups = swarm_nx.describe(swarm_nx.bat_communities(G, resolution=0.5, seed=0), G)
    >>> sorted(hubs[0] for hubs in groups.hubs)
    [0, 33]
    >>> nodes = swarm_nx.describe([range(5), range(5, 10)], nx.barbell_graph(5, 0), by="node")
    >>> nodes.nlargest(2, "participation").node.tolist()
    [4, 5]
    """
    if data is None and weight is ... and isinstance(result, Result):
        data = result.searched
    if check("by", by, By) == "node" and data is None:
        raise InputError(f"The ties of nodes are in the network. Give it as {option('data')}.")
    if not isinstance(result, Result):
        return _of_other_groups(result, data, by, "weight" if weight is ... else weight)
    if weight is not ...:
        result = result.weighted_by(weight)
    if by == "node":
        return _by_node(result.roles(data), result.group_word[0])
    groups = result.profiles(data, SILHOUETTE_ROWS)
    return result.to_frame() if groups is None else pd.DataFrame(groups.columns)


def _of_other_groups(given: Any, graph: Any, by: By, weight: Hashable | None) -> pd.DataFrame:
    edges = None if graph is None else with_attributes(as_edges(graph, weight), graph)
    groups = as_groups(given, "result", None if edges is None else edges.callers_nodes())
    columns: Columns = {"community": range(len(groups)), "size": list(map(len, groups))}
    if edges is None:
        return pd.DataFrame(columns)
    held = memberships(groups, edges.nodes)
    if by == "node":
        return _by_node(NodeRoles.of(edges, held), "community")
    return pd.DataFrame(of_network(held, edges, columns).columns)


def _by_node(roles: NodeRoles, group_word: str) -> pd.DataFrame:
    """In the caller's order. A node in no group has a gap there."""
    lone = roles.labels >= roles.n_groups
    groups = pd.arrays.IntegerArray(roles.labels, lone) if lone.any() else roles.labels
    table = pd.DataFrame(roles.names() | {group_word: groups} | roles.columns())
    return table.iloc[roles.edges.in_callers_order(np.arange(len(table)))].reset_index(drop=True)
