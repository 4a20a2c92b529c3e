"""What each group of a result is."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from swarm_nx.blas import one_blas_thread
from swarm_nx.metrics.biclusters import observed_mean
from swarm_nx.metrics.profiles import Memberships, NetworkFigures, mean_silhouettes, network_figures
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges, node_columns
from swarm_nx_adapters.inputs.groups import as_groups
from swarm_nx_adapters.inputs.matrices import (
    Matrix,
    as_matrix,
    is_graph,
    is_network,
    node_attributes,
    places_of,
)
from swarm_nx_adapters.layers.inputs.copies import LayeredEdges
from swarm_nx_adapters.results.base import Groups, Partition, Result
from swarm_nx_adapters.results.biclusters import Bicluster, Biclusters
from swarm_nx_adapters.results.clusters import Clusters
from swarm_nx_adapters.results.hierarchy import Hierarchy
from swarm_nx_adapters.results.layers import LayeredCommunities
from swarm_nx_adapters.results.searched import searched_edges

LEADING_MEMBERS = 5
LEADING_FACTS = 3  # of ties, attributes, columns and labels: what fits one line
SILHOUETTE_ROWS = 5000  # exact up to here, since the cost grows with their square
ATTRIBUTE_FDR = 0.01
MOST_CODES = 100  # whole numbers with more values are measurements, not categories
TELLING = 0.1  # a further label is listed where its share is this much above that of all rows
DISTINCT_DEVIATIONS = 0.25  # a column nearer to its overall mean sets nothing apart

Columns = dict[str, Any]
GROUPED = Groups, Biclusters, Hierarchy


class Profiles(NamedTuple):
    columns: Columns
    """Each with an entry for each group."""
    members: Callable[[int], list[Any]]
    """A group's members: hubs, typical rows or strongest rows first."""

    def in_words(self, group: int) -> str:
        """What sets a group apart, on one line."""
        facts = {name: values[group] for name, values in self.columns.items()}
        figures = [
            f"{name} {facts[name]:.2f}"
            for name in ("density", "conductance", "silhouette")
            if np.isfinite(facts.get(name, np.nan))
        ]
        parts = [facts.get(name, ()) for name in ("attributes", "labels", "distinguishing")]
        if "n_layers" in facts:
            span = " to ".join(dict.fromkeys(str(facts[x]) for x in ("first_layer", "last_layer")))
            parts.append([f"in {facts['n_layers']:,} of the layers", span])
        parts += [figures]
        for name in "high_columns", "low_columns", "tied_to", "opposed_to":
            if values := facts.get(name):
                parts.append(
                    [f"{name.removesuffix('_columns').replace('_', ' ')} {values[0]}", *values[1:]]
                )
        return "; ".join(", ".join(map(str, part)) for part in parts if part)


def describe(result: Any, data: Any = None, *, weight: Hashable | None = "weight") -> pd.DataFrame:
    """Say what each group is.

    Parameters
    ----------
    result : any result of this package, or groups of a graph's nodes
    data : graph, DataFrame, array or None
        What was searched. Without it, only what the result itself holds is given.
    weight : str or None
        For a graph, as in the search.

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
        commonest ``labels`` of the text columns.

        For biclusters: the shape, ``correlation``, ``msr``, ``strongest_rows``, and the columns
        where the pattern is highest and lowest.

    See Also
    --------
    enrich : Test the groups against annotations or a list of genes.
    evaluate : Score the grouping as a whole.

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> G = nx.karate_club_graph()
    >>> groups = swarm_nx.describe(swarm_nx.bat_communities(G, resolution=0.5, seed=0), G)
    >>> sorted(hubs[0] for hubs in groups.hubs)
    [0, 33]
    """
    if isinstance(result, Result) and not isinstance(result, GROUPED):
        return result.to_frame()
    return pd.DataFrame(profiles(result, data, weight).columns)


def profiles(
    result: Any, data: Any, weight: Hashable | None = "weight", most_rows: int = SILHOUETTE_ROWS
) -> Profiles:
    if isinstance(result, Biclusters):
        return _of_biclusters(result, data, weight)
    if isinstance(result, Hierarchy):
        return _of_hierarchy(result, data, weight)
    edges = None
    if data is not None and (not isinstance(result, Clusters) or is_network(data)):
        edges = searched_edges(result, data, weight)
    if isinstance(result, LayeredCommunities):
        return _of_layers(result, edges)
    order = None if edges is None or isinstance(result, Groups) else edges.callers_nodes()
    groups = result if isinstance(result, Groups) else as_groups(result, "result", order)
    word = "module" if getattr(result, "kind", "") == "modules" else "community"
    columns: Columns = {word: range(len(groups))}
    for column, attribute in ("name", "names"), ("score", "scores"):
        if isinstance(result, Groups) and hasattr(result, attribute):
            columns[column] = getattr(result, attribute)
    columns["size"] = [len(group) for group in groups]
    if edges is not None:
        return _of_network(groups, data, edges, columns)
    if isinstance(result, Clusters):
        columns["center"] = [
            dict(zip(result.features, x, strict=True)) for x in result.centers.tolist()
        ]
        if data is not None:
            return _of_table(result, data, columns, most_rows)
    return Profiles(columns, lambda group: sorted(groups[group], key=natural_order))


def partners(node: Hashable, members: list[Any], data: Any) -> list[Any]:
    """The other members of its group: in a network its neighbours there, the strongest first."""
    others = [member for member in members if member != node]
    if not isinstance(data, EdgeList) or isinstance(data, LayeredEdges):
        return others
    place, ties = data.nodes.index(node), Counter[Any]()
    for near, far in (data.sources, data.targets), (data.targets, data.sources):
        for edge in np.flatnonzero(near == place).tolist():
            ties[data.nodes[far[edge]]] += 1 if data.weights is None else data.weights[edge]
    return (
        sorted((other for other in others if ties[other] > 0), key=lambda other: -ties[other])
        or others
    )


def natural_order(name: Any) -> tuple[float, str]:
    """Numbers by value, and then text."""
    return len(text) if (text := str(name)).isdecimal() else np.inf, text


def _of_network(groups: list[set[Any]], graph: Any, edges: Any, columns: Columns) -> Profiles:
    held, k = _memberships(groups, edges.nodes), len(groups)
    found = _figures(held, edges, 1)
    members = _ranked(held.group, -found.inner_strength, held.node, k)

    def named(places: np.ndarray) -> list[Any]:
        return [edges.nodes[place] for place in places.tolist()]

    columns |= {"density": found.density, "conductance": found.conductance}
    columns["hubs"] = [named(places[:LEADING_MEMBERS]) for places in members]
    columns["tied_to"] = _most_tied(found, k)
    if edges.has_negative_weights:
        columns["opposed_to"] = _most_tied(_figures(held, edges, -1), k)
    if edges.sides is not None:
        second = np.bincount(held.group, edges.sides[held.node], k).astype(int)
        first = np.bincount(held.group, minlength=k) - second
        inside = found.density * (first + second) * (first + second - 1) / (2 - edges.directed)
        columns["density"] = inside / np.maximum(first * second, 1)
        columns["side_0"], columns["side_1"] = first, second
    columns["attributes"] = _over_represented(_with_attributes(edges, graph), held)
    return Profiles(columns, lambda group: named(members[group]))


def _with_attributes(edges: EdgeList, graph: Any) -> EdgeList:
    """With the node attributes of the graph that they came from, in their own order of nodes."""
    if graph is edges or not is_graph(graph):
        return edges
    attributes = node_columns(graph)[1]
    if edges.rank is not None:
        order = np.argsort(edges.rank).tolist()
        attributes = {name: [own[i] for i in order] for name, own in attributes.items()}
    return replace(edges, attributes=attributes)


def _of_hierarchy(result: Hierarchy, graph: Any, weight: Hashable | None) -> Profiles:
    """Each level's own, under the ids of the whole."""
    # Converted once, for all levels.
    edges = None if graph is None else _with_attributes(as_edges(graph, weight), graph)
    levels = [profiles(level, edges) for level in result]
    ids, firsts = result.ids(), result.first_ids
    depth = np.repeat(np.arange(len(result)), list(map(len, result)))
    parents = np.full(len(depth), None)
    parents[ids[1:]] = ids[:-1]
    columns: Columns = {"community": range(len(depth)), "level": depth}
    columns["parent"] = pd.array(parents, "Int64")
    for name in list(levels[0].columns)[1:]:
        columns[name] = [value for level in levels for value in level.columns[name]]
    for ties, level in zip(columns.get("tied_to", ()), depth, strict=False):
        ties[:] = [firsts[level] + other for other in ties]
    return Profiles(columns, lambda i: levels[depth[i]].members(i - firsts[depth[i]]))


def _figures(held: Memberships, edges: EdgeList, sign: int) -> NetworkFigures:
    """Of the edges of one sign."""
    weights = sign * edges.arrays().weights
    kept = weights > 0 if edges.has_negative_weights else slice(None)
    ends = edges.sources[kept], edges.targets[kept]
    return network_figures(held, *ends, weights[kept], edges.directed)


def _most_tied(found: NetworkFigures, k: int) -> list[list[int]]:
    tied = _ranked(found.ties[0], -found.ties[2], found.ties[1], k)
    return [others[:LEADING_FACTS].tolist() for others in tied]


def _of_layers(result: LayeredCommunities, edges: EdgeList | None) -> Profiles:
    """A node counts once in a community, by its weight inside, or else by its layers there."""
    k, (node, layer, names) = len(result), result.codes()
    strength = np.ones(len(node))
    if edges is not None:
        places = np.array(places_of(result.nodes, edges.nodes))
        strength = _figures(_memberships(result, edges.nodes), edges, 1).inner_strength[places]
    totals = pd.Series(strength).groupby([result.labels, node]).sum()
    group, member = (totals.index.get_level_values(i).to_numpy() for i in (0, 1))
    members = _ranked(group, -totals.to_numpy(), member, k)
    spans = pd.Series(layer).groupby(result.labels).agg(["nunique", "min", "max"])
    columns: Columns = {"community": range(k), "size": list(map(len, members))}
    columns["n_layers"] = spans["nunique"].to_numpy()
    for name, end in ("first_layer", "min"), ("last_layer", "max"):
        columns[name] = [result.layers[place] for place in spans[end]]
    columns["hubs"] = [[names[i] for i in own[:LEADING_MEMBERS]] for own in members]
    return Profiles(columns, lambda group: [names[i] for i in members[group].tolist()])


def _memberships(groups: list[set[Any]], nodes: Sequence[Hashable]) -> Memberships:
    sizes = [len(group) for group in groups]
    # Looking names up is most of the cost, and a partition of these very nodes needs none of it.
    if (
        isinstance(groups, Partition)
        and sizes == np.bincount(groups.labels).tolist()
        and groups.nodes == nodes
    ):
        return Memberships(np.arange(len(nodes)), groups.labels, len(nodes), len(groups))
    node = np.array(places_of(list(chain.from_iterable(groups)), nodes), np.intp)
    order = np.argsort(node, kind="stable")
    return Memberships(
        node[order], np.repeat(np.arange(len(groups)), sizes)[order], len(nodes), len(groups)
    )


def _ranked(group: np.ndarray, key: np.ndarray, items: np.ndarray, k: int) -> list[np.ndarray]:
    """Each group's items, by rising key."""
    order = np.lexsort((key, group))
    items, bounds = items[order], np.searchsorted(group[order], np.arange(k + 1)).tolist()
    return [items[start:stop] for start, stop in pairwise(bounds)]


def _over_represented(edges: EdgeList, held: Memberships) -> list[list[str]]:
    """Each group's values of categorical attributes, such as ``club=Officer (16 of 17)``."""
    said: list[list[tuple[float, str]]] = [[] for _ in range(held.n_groups)]
    sizes = np.bincount(held.group, minlength=held.n_groups)
    for name, column in node_attributes(edges).items():
        codes, values = _categories(column)
        if len(values) < 2:
            continue
        from scipy.sparse import csr_array

        from swarm_nx.metrics.enrichment import over_represented

        known = np.flatnonzero(codes >= 0)
        terms = csr_array((np.ones(len(known)), (known, codes[known])), (len(codes), len(values)))
        groups = csr_array(
            (np.ones(len(held.node)), (held.group, held.node)), (held.n_groups, held.n_nodes)
        )
        found = over_represented(groups, terms, lambda: None)
        for row in np.flatnonzero(found.fdr <= ATTRIBUTE_FDR):
            group = found.group[row]
            text = f"{name}={values[found.term[row]]} ({found.hits[row]:,} of {sizes[group]:,})"
            said[group].append((found.p_value[row], text))
    return [[text for _, text in sorted(own)[:LEADING_FACTS]] for own in said]


def _categories(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Codes, with -1 for gaps, and their values. There are none for names or measurements."""
    try:
        codes, values = pd.factorize(column.where(column != ""))
    except (TypeError, ValueError):  # lists, positions and the like
        return np.full(len(column), -1), []
    listed = [int(x) if isinstance(x, float) and x.is_integer() else x for x in values.tolist()]
    numeric = not any(isinstance(value, str) for value in listed)
    measured = numeric and (len(listed) > MOST_CODES or any(isinstance(x, float) for x in listed))
    return codes, [] if measured or 2 * len(listed) > (codes >= 0).sum() + 2 else listed


def _of_table(result: Clusters, data: Any, columns: Columns, most_rows: int) -> Profiles:
    values, labels, k = result.searched_values(data), result.labels, len(result)
    centres = pd.DataFrame(values).groupby(labels).mean().to_numpy()
    distances = np.square(values - centres[labels]).sum(axis=1)
    members = _ranked(labels, distances, np.arange(len(labels)), k)
    spread = (values - values[0]).std(axis=0)
    deviations = (centres - values.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    columns["distinguishing"] = [
        [
            f"{result.features[j]} {centre[j]:.4g} ({own[j]:+.1f} sd)"
            for j in np.argsort(-np.abs(own), kind="stable")[:LEADING_FACTS]
            if abs(own[j]) >= DISTINCT_DEVIATIONS
        ]
        for own, centre in zip(deviations, result.centers, strict=True)
    ]
    with one_blas_thread():
        columns["silhouette"] = mean_silhouettes(values, labels, most_rows)
    columns["typical"] = [[result.nodes[i] for i in own[:LEADING_MEMBERS]] for own in members]
    columns["labels"] = _commonest_labels(result, data, members)
    return Profiles(columns, lambda group: [result.nodes[i] for i in members[group].tolist()])


def _commonest_labels(result: Clusters, data: Any, members: list[np.ndarray]) -> list[list[str]]:
    """The commonest value of each text column, the most telling first."""
    said: list[list[tuple[float, str]]] = [[] for _ in members]
    if isinstance(data, pd.DataFrame):
        # A column without gaps keeps every row, under the name that the search knew it by.
        places = places_of(result.nodes, as_matrix(data.assign(_whole=0.0), ["_whole"]).rows)
        for name, column in data.select_dtypes(["object", "string", "category"]).items():
            codes, values = _categories(column.iloc[places].astype(object))
            if name in result.features or len(values) < 2:
                continue
            overall = np.bincount(codes + 1)[1:] / len(codes)
            for own, rows in zip(said, members, strict=True):
                counts = np.bincount(codes[rows] + 1, minlength=2)[1:]
                if counts[top := counts.argmax()]:
                    text = f"{name}={values[top]} ({counts[top]:,} of {len(rows):,})"
                    own.append((overall[top] - counts[top] / len(rows), text))
    ranked = (sorted(own)[:LEADING_FACTS] for own in said)
    return [
        [text for i, (gap, text) in enumerate(own) if i == 0 or gap < -TELLING] for own in ranked
    ]


def _of_biclusters(result: Biclusters, data: Any, weight: Hashable | None) -> Profiles:

    from swarm_nx_adapters.inputs.biclusters import as_named, as_searched, locate

    members = [item.rows for item in result]
    if data is not None and result:
        matrix = as_searched(data, weight, result)
        blocks = locate(as_named(result), matrix.rows, matrix.columns)
        members = [_strongest_rows(matrix, *block) for block in blocks]
    columns: Columns = {"bicluster": range(len(result))}
    columns["n_rows"] = [len(item.rows) for item in result]
    columns["n_columns"] = [len(item.columns) for item in result]
    for name in "correlation", "msr", "score", "chance_share":
        columns[name] = np.array([getattr(item, name) for item in result], float)
    if data is not None:
        columns["strongest_rows"] = [rows[:LEADING_MEMBERS] for rows in members]
    orders = [
        [item.columns[j] for j in np.argsort(_pattern(item), kind="stable")] for item in result
    ]
    ends = [min(LEADING_FACTS, len(order) // 2) for order in orders]
    columns["high_columns"] = [order[::-1][:end] for order, end in zip(orders, ends, strict=True)]
    columns["low_columns"] = [order[:end] for order, end in zip(orders, ends, strict=True)]
    return Profiles(columns, members.__getitem__)


def _pattern(item: Bicluster) -> np.ndarray:
    profile = np.array(item.profile, float)
    return np.nan_to_num(profile - np.nanmean(profile))


def _strongest_rows(matrix: Matrix, rows: np.ndarray, columns: np.ndarray) -> list[Any]:
    """By how far each swings with the pattern."""
    cells = matrix.values[np.ix_(rows, columns)]
    cells = np.nan_to_num(cells - observed_mean(cells, axis=1))
    swings = np.abs(cells @ cells.mean(axis=0))
    return [matrix.rows[i] for i in rows[np.argsort(-swings, kind="stable")]]
