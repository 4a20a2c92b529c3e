"""Groups of names, checked, and as sparse rows."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count, islice, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.inputs.edges import is_missing
from swarm_nx_adapters.inputs.graphs import igraph_names, is_instance

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Below this share of names in common, two inputs surely use different kinds of identifier.
MIN_SHARED = 0.02
Order = Sequence[Hashable] | None


def as_groups(
    groups: Any, name: str, order: Order = None, known: Collection[Hashable] = ()
) -> list[set[Any]]:
    """Any grouping as sets. The arguments are those of `as_labelled`."""
    return list(as_labelled(groups, name, order, known).values())


def as_two_groupings(
    sides: Mapping[str, Any], order: Order = None
) -> tuple[list[set[Any]], list[set[Any]]]:
    """Each tells the other its nodes: their order for bare labels, and a dict's direction."""
    orders = [each for each in map(own_order, sides.values()) if each is not None]
    lengths = [range(len(side)) for side in sides.values() if _is_labels(side)]
    if order is None:  # Names say more than positions.
        order = min(orders + lengths, key=lambda each: isinstance(each, range), default=None)
    first, second = sorted(sides, key=lambda name: _holds_collections(sides[name]))
    found = {first: as_groups(sides[first], first, order)}
    found[second] = as_groups(sides[second], second, order, set().union(*found[first]))
    one, other = (found[name] for name in sides)
    return one, other


def as_labelled(
    grouping: Any, name: str, order: Order = None, known: Collection[Hashable] = ()
) -> dict[Hashable, set[Any]]:
    """The members under each label.

    Takes collections of nodes, a dict or Series in either direction, igraph's and cdlib's
    clusterings, or a label for each node of `order`. `known` stands in for the nodes without one.
    """
    if hasattr(grouping, "to_node_community_map"):
        grouping = grouping.communities
    if _is_clustering(grouping):
        nodes = _aligned(own_order(grouping) or (), order)
        return {label: {nodes[i] for i in group} for label, group in enumerate(grouping)}
    if _holds_collections(grouping):
        return _in_either_direction(grouping, name, set(known if order is None else order))
    if is_instance(grouping, "pandas", "Series"):
        index = grouping.index.tolist()
        bare = order is not None and index == list(range(len(index)))
        nodes = _aligned(range(len(index)), order) if bare else index
        return by_label(zip(nodes, grouping, strict=True))
    if isinstance(grouping, Mapping):
        return by_label(grouping.items())
    if _is_labels(grouping):
        labels = np.ravel(grouping).tolist() if isinstance(grouping, np.ndarray) else grouping
        if order is not None and len(labels) != len(order):
            raise InputError(
                f"{name} has {len(labels):,} labels for {len(order):,} nodes. Give one each, or a "
                "dict from node to label."
            )
        return by_label(zip(range(len(labels)) if order is None else order, labels, strict=True))
    if isinstance(grouping, Iterator):
        return as_labelled(list(grouping), name, order, known)
    with suppress(TypeError):
        if all(map(_is_collection, grouping)) and not isinstance(grouping, str):
            return dict(enumerate(map(set, grouping)))
    raise InputError(
        f"{name} is {grouping!r:.60}; pass a list of sets of nodes, a dict or Series from node to "
        "label, or a label for each node. swarm_nx.read_groups(path) opens a file."
    )


def by_label(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Hashable, set[Any]]:
    """From nodes and their labels. A gap means no group, and so does scikit-learn's noise, -1."""
    members: dict[Hashable, set[Any]] = defaultdict(set)
    for node, label in pairs:
        members[label].add(node)
    return {x: nodes for x, nodes in members.items() if not is_missing(x) and x not in (-1, "-1")}


def own_order(grouping: Any) -> Order:
    """The nodes in order, of a grouping that knows them."""
    if _is_clustering(grouping):
        graph = grouping.graph
        converted = "_nx_name" in graph.vertex_attributes() and "name" not in graph.vs.attributes()
        return graph.vs["_nx_name"] if converted else igraph_names(graph)
    if is_instance(grouping, "pandas", "Series") and not _holds_collections(grouping):
        index = grouping.index.tolist()
        return None if index == list(range(len(index))) else index
    return getattr(grouping, "nodes", None) if isinstance(grouping, list) else None


def _aligned(own: Sequence[Hashable], order: Order) -> Sequence[Hashable]:
    """Names match by name. Where one side has only positions, the other's nodes are in order."""
    if order is None or len(own) != len(order) or set(own) == set(order):
        return own
    return order if isinstance(own, range) or isinstance(order, range) else own


def _in_either_direction(grouping: Any, name: str, known: set[Any]) -> dict[Hashable, set[Any]]:
    """The nodes are the side with more of the known nodes, or else with more names."""
    lists = [(key, each if _is_collection(each) else [each]) for key, each in grouping.items()]
    if circles := _own_communities(lists):
        return dict(enumerate(circles))
    pairs = [(key, item) for key, each in lists for item in each if not is_missing(item)]
    if any(isinstance(each, Mapping) for _, each in lists) or any(
        not isinstance(item, Hashable) for _, item in pairs
    ):
        raise InputError(f"{name} is nested. Map each node to labels, or each label to nodes.")
    sides = {key for key, _ in lists}, {item for _, item in pairs}
    keys, items = ((len(side & known), len(side)) for side in sides)
    from_nodes, from_labels = by_label(pairs), by_label((item, key) for key, item in pairs)
    if keys == items and {*map(frozenset, from_nodes.values())} != {
        *map(frozenset, from_labels.values())
    }:
        raise InputError(f"Either side of {name} could be the nodes. Pass a list of sets of nodes.")
    return from_nodes if keys > items else from_labels


def _own_communities(lists: list[tuple[Any, Any]]) -> list[set[Any]]:
    """Where each node maps to the set of its whole community, as in networkx's LFR graphs."""
    if not all(isinstance(each, set | frozenset) and key in each for key, each in lists):
        return []
    distinct = dict.fromkeys(frozenset(each) for _, each in lists)
    covers_once = sum(map(len, distinct)) == len(lists) > len(distinct)
    return list(map(set, distinct)) if covers_once else []


def _is_clustering(value: Any) -> bool:
    return any(is_instance(value, "igraph", kind) for kind in ("VertexClustering", "VertexCover"))


def _is_collection(value: object) -> bool:
    # Asked of every label, so the quick test comes first.
    return not isinstance(value, (str, int, float, bytes)) and isinstance(value, Iterable)


def _holds_collections(grouping: Any) -> bool:
    """Of a dict or Series. A tuple is one label, unless every key has one of its own."""
    if not (isinstance(grouping, Mapping) or is_instance(grouping, "pandas", "Series")):
        return False
    values = [value for _, value in grouping.items() if _is_collection(value)]
    if not all(isinstance(value, tuple) for value in values):
        return True
    return len(set(map(len, values))) > 1 and len(set(values)) == len(grouping)


def _is_labels(value: Any) -> bool:
    """Whether it is one bare label for each node."""
    if is_instance(value, "pandas", "Series") or isinstance(value, str | bytes):
        return False
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return bool(value.shape[1] == 1)
    listed = isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1
    return listed and len(value) > 0 and not any(map(_is_collection, value))


def incidence(rows: Sequence[Collection[Hashable]], columns: Iterable[Hashable]) -> "csr_array":
    """A row of ones for each collection. Members that are not among the columns are left out."""
    from scipy.sparse import csr_array

    place = dict(zip(columns, count()))
    found = np.fromiter(map(place.get, chain.from_iterable(rows), repeat(-1)), np.int64)
    row, known = np.repeat(np.arange(len(rows)), list(map(len, rows))), found >= 0
    return csr_array((np.ones(known.sum()), (row[known], found[known])), (len(rows), len(place)))


def check_names_meet(
    first: Collection[Hashable], second: Collection[Hashable], titles: tuple[str, str]
) -> None:
    """Refuse two sets of names with almost nothing in common."""
    shared = sum(name in second for name in first)
    if shared < MIN_SHARED * min(len(first), len(second)):
        samples = [
            ", ".join(f"{name!r:.40}" for name in islice(sorted(names, key=str), 3))
            for names in (first, second)
        ]
        raise InputError(
            f"Only {shared:,} of the {len(first):,} names in {titles[0]} appear in {titles[1]}. "
            f"The first has names such as {samples[0]}; the second {samples[1]}. Give "
            f"{option('aliases')} to the readers: a file that maps one kind to the other, such as "
            "STRING's protein.info."
        )
