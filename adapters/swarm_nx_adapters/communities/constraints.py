"""Warm starts, fixed labels and size limits, as arrays; impossible requests are refused."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx.kernels.jit import Indices
from swarm_nx.methods.communities.problem import FREE, Constraints
from swarm_nx_adapters.inputs.edges import EdgeList, as_indices
from swarm_nx_adapters.inputs.groups import as_labelled

# Sets of nodes, a mapping from node to label, or one label for each node in the graph's order.
Grouping = Iterable[Collection[Any]] | Mapping[Any, Hashable] | Iterable[Hashable]


def as_start(initial: Grouping, edges: EdgeList) -> Indices:
    """Nodes that the grouping leaves out start alone; those that the graph lacks are ignored."""
    codes = as_partial(initial, edges, "initial")
    alone = codes == FREE
    codes[alone] = codes.max(initial=FREE) + 1 + np.arange(alone.sum())
    return as_indices(codes)


def as_partial(grouping: Grouping, edges: EdgeList, name: str) -> np.ndarray:
    """For each node the number of its group, or FREE. Nodes that the graph lacks are ignored."""
    label_of = _label_of(grouping, edges, name)
    codes, labels = _encode(label_of, edges)
    if label_of and len(edges.nodes) and not labels:
        raise _unknown_nodes(name, label_of, edges, "names no node of the graph")
    return codes


def as_constraints(
    edges: EdgeList,
    fixed: Grouping | None,
    n_communities: int | None,
    min_size: int | None,
    max_size: int | None,
) -> tuple[Constraints, list[Hashable]]:
    """The constraints, and the fixed labels in the order of their numbers."""
    pins = None
    labels: list[Hashable] = []
    if fixed is not None and (label_of := _label_of(fixed, edges, "fixed")):
        pins, labels = _encode(label_of, edges)
        if (pins != FREE).sum() < len(label_of):
            known = set(edges.nodes)
            missing = [node for node in label_of if node not in known]
            raise _unknown_nodes("fixed", missing, edges, "names nodes that are not in the graph")
    constraints = Constraints(n_communities, min_size or 1, max_size, pins)
    _check_feasible(constraints, len(edges.nodes), labels)
    return constraints, labels


def _label_of(grouping: Any, edges: EdgeList, name: str) -> dict[Hashable, Hashable]:
    label_of: dict[Hashable, Hashable] = {}
    for label, group in as_labelled(grouping, name, edges.callers_nodes()).items():
        if shared := label_of.keys() & group:
            raise InputError(f"{name} puts node {shared.pop()!r} in two groups. Keep it in one.")
        label_of |= dict.fromkeys(group, label)
    return label_of


def _encode(
    label_of: Mapping[Hashable, Hashable], edges: EdgeList
) -> tuple[np.ndarray, list[Hashable]]:
    number: dict[Hashable, int] = {}
    codes = [
        number.setdefault(label_of[node], len(number)) if node in label_of else FREE
        for node in edges.nodes
    ]
    return np.array(codes, np.intp), list(number)


def _unknown_nodes(
    name: str, nodes: Iterable[Hashable], edges: EdgeList, problem: str
) -> InputError:
    return InputError(
        f"{name} {problem}: it has {list(nodes)[:3]}, and the graph has {list(edges.nodes[:3])}. "
        "Use the graph's own names, of the same type."
    )


def _check_feasible(limits: Constraints, n: int, labels: list[Hashable]) -> None:
    count, least, most = limits.n_communities, limits.min_size, limits.max_size or max(n, 1)
    sizes = limits.pinned_sizes()
    fewest, roomiest = max(-(-n // most), len(sizes)), limits.most_communities(n)
    n_communities, min_size, max_size = (
        option(name, bare=True) for name in ("n_communities", "min_size", "max_size")
    )
    if 0 < n < least:
        problem = f"{min_size} is {least}, but the graph has {n} nodes"
    elif limits.max_size is not None and least > most:
        problem = f"{min_size} is {least}, above {max_size}, {most}"
    elif sizes.max(initial=0) > most:
        problem = (
            f"{sizes.max()} nodes are fixed to {labels[sizes.argmax()]!r}, but {max_size} is {most}"
        )
    elif roomiest < len(sizes):
        problem = f"{n} nodes cannot give each of {len(sizes)} fixed labels {min_size}, {least}"
    elif count is not None and count < len(sizes):
        problem = f"{n_communities} is {count}, but {len(sizes)} fixed labels must stay apart"
    elif count is not None and count < fewest:
        problem = f"{count} communities of {max_size} {most} cannot hold {n} nodes"
    elif count is not None and count > roomiest:
        problem = f"{n_communities} is {count}, but {n} nodes make at most {roomiest}"
        if least > 1:
            problem += f" with {min_size} {least}"
        if labels:
            problem += " with these fixed labels"
    elif fewest > roomiest:
        problem = f"{n} nodes cannot be split into communities of {least} to {most} nodes"
    else:
        return
    raise InputError(f"The constraints cannot be met: {problem}. Relax one of them.")
