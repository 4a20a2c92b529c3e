"""From a partition to a cover and graded memberships, by the evidence of the edges."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from swarm_nx.graph import Graph
from swarm_nx.kernels.fuzzy import Cover, choose_communities, shared_arcs
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.metrics.covers import fuzzy_modularity, strongest, unit_rows
from swarm_nx.run import Run

MOST_HELD = 8  # communities of one node; more are never supported by its edges
SWEEPS = 10  # the cover seldom changes after a few
LEAST_MEMBERSHIP = 0.02  # smaller ones would only fill the sparse table
HOME_TIE = 0.5  # in edges, what a node's place in the colony's partition adds
STRAY_TIES = 1.0  # in edges, what may reach another community by chance
HOME_ODDS = 0.5  # log odds for a node's home, enough to break a tie
PINNED_ODDS = 1e6  # and enough never to leave
LOSS = 0.04  # moves may cost this share of the modularity; overlap alone takes a few percent


class Fuzzy(NamedTuple):
    """Sparse matrices of nodes by communities."""

    shares: Any
    """Rows sum to 1, and their largest entry is in the cover."""
    cover: Any
    """Ones."""


def one_hot(labels: np.ndarray, least_columns: int = 0) -> Any:
    n, k = len(labels), int(labels.astype(np.intp).max(initial=least_columns - 1)) + 1
    return csr_array((np.ones(n), labels, np.arange(n + 1)), (n, k))


def as_rows(cover: Any, width: int = MOST_HELD) -> Cover:
    """A sparse cover as the kernels hold it, with at most `width` communities for a node."""
    counts, held = np.diff(cover.indptr), np.zeros((cover.shape[0], width), np.uint32)
    slots = np.arange(cover.nnz) - np.repeat(cover.indptr[:-1], counts)
    held[np.arange(width) < counts[:, None]] = cover.indices[slots < width]
    return Cover(held, counts.clip(max=width).astype(np.uint32))


def crisp(labels: np.ndarray) -> Fuzzy:
    return Fuzzy(one_hot(labels), one_hot(labels))


def crisp_modularity(graph: Graph, labels: np.ndarray, resolution: float = 1.0) -> float:
    return fuzzy_modularity(graph, one_hot(labels), resolution) or 0.0


def read_overlap(
    graph: Graph,
    home: Indices,
    run: Run,
    keep_all: bool = False,
    parts: np.ndarray | None = None,
    start: Any = None,
) -> Fuzzy:
    """For a graph without isolates. Communities that lose all nodes go, unless `keep_all`.

    Given each community's connected part of the graph, noise stays within a part. `start` is a
    cover to begin from, which holds each node's home.
    """
    homes = one_hot(home, 0 if start is None else start.shape[1])
    start = homes if start is None else start
    parts = np.zeros(start.shape[1], np.intp) if parts is None else parts
    ties = _ties(graph)
    adjacency = graph.adjacency(ties)
    cover, chance = _likeliest_cover(graph, ties, home, start, parts, HOME_ODDS, run)
    # Where noise is far from even, likelihood floods one community with its neighbour.
    # Nodes then keep their homes, and modularity's null model has the last word on the rest.
    before, after = (fuzzy_modularity(graph, unit_rows(m)) or 0.0 for m in (start, cover))
    if after < (1 - LOSS) * before:
        cover, chance = _likeliest_cover(graph, ties, home, start, parts, PINNED_ODDS, run)
        volumes = _within_parts(graph.out_strength @ homes, parts)
        cover = _above_chance(adjacency, cover, homes, volumes)
    run.poll()
    shares = _grade(adjacency, cover, homes, chance)
    while keep_all and (lost := ~np.isin(home, strongest(shares, cover))).any():
        # A community that is nobody's strongest gets its first nodes back, for itself alone.
        cover = (diags_array(1.0 - lost) @ cover + diags_array(1.0 * lost) @ homes).tocsr()
        shares = _grade(adjacency, cover, homes, chance)
    kept = np.flatnonzero(cover.sum(axis=0))
    return Fuzzy(shares[:, kept], cover[:, kept])


def _likeliest_cover(
    graph: Graph,
    ties: Floats,
    home: Indices,
    start: Any,
    parts: np.ndarray,
    home_odds: float,
    run: Run,
) -> tuple[Any, Floats]:
    """The cover, and the share of any node's edges that noise sends to each community.

    The noise and the prior of each number of memberships are learnt from the graph, so that one
    without overlap soon asks for overwhelming evidence of it.
    """
    n, k, choices = graph.n_nodes, len(parts), int(np.bincount(parts).max())
    held, counts = cover = as_rows(start, min(MOST_HELD, choices))
    sizes, fixed = np.arange(1, held.shape[1] + 1), (graph.indptr, graph.indices, ties, home)
    log_sets = np.cumsum(np.log((choices + 1 - sizes) / sizes))
    prior: np.ndarray = 0.2**sizes
    for _ in range(SWEEPS):
        strengths = np.bincount(_listed(cover), np.repeat(graph.out_strength / counts, counts), k)
        volumes = _within_parts(strengths, parts)
        noise = _noise(graph, cover, float(strengths / strengths.sum() @ volumes))
        pull = (1 - noise) / noise / volumes.clip(1e-12)
        changed = choose_communities(*fixed, home_odds, pull, np.log(prior) - log_sets, cover)
        prior = np.bincount(counts, minlength=len(sizes) + 1)[1:] + 10 * 0.3**sizes
        run.poll()
        if changed <= n // 500 or run.out_of_time():
            break
    nodes = np.repeat(np.arange(n), counts)
    return csr_array((np.ones(len(nodes)), (nodes, _listed(cover))), (n, k)), noise * volumes


def _ties(graph: Graph) -> Floats:
    """Weights as numbers of edges: a node's add up to the effective size of its sample."""
    owner = graph.arc_sources()
    sums, squares = (np.bincount(owner, graph.weights**power) for power in (1, 2))
    return graph.weights * sums[owner] / squares[owner]


def _within_parts(strengths: np.ndarray, parts: np.ndarray) -> Floats:
    return strengths / np.bincount(parts, strengths)[parts]


def _listed(cover: Cover) -> Indices:
    return cover.held[np.arange(cover.held.shape[1]) < cover.counts[:, None]]


def _noise(graph: Graph, cover: Cover, inside_by_chance: float) -> float:
    """The share of edges that land anywhere, some of them inside a community."""
    inside = graph.weights[shared_arcs(graph.indptr, graph.indices, cover)].sum()
    crossing = 1 - inside / graph.weights.sum()
    return float(np.clip(crossing / max(1 - inside_by_chance, 1e-9), 0.05, 0.9))


def _above_chance(adjacency: Any, cover: Any, homes: Any, volumes: Floats) -> Any:
    """Each node's home, and the other communities that get more than their share of its ties."""
    ties = (adjacency @ homes * cover).tocoo()
    ties.data = (ties.data > adjacency.sum(axis=1)[ties.row] * volumes[ties.col]) * 1.0
    return homes.maximum(ties.tocsr())


def _grade(adjacency: Any, cover: Any, home: Any, chance: Floats) -> Any:
    """Each node's ties to each community beyond `chance`, its share of a node's noise."""
    evenly, arcs = unit_rows(cover), adjacency.tocoo()
    # An edge counts for the communities that its ends share, or else for those of its far end.
    shared = unit_rows(cover[arcs.row] * evenly[arcs.col])
    crossing = csr_array((arcs.data * (np.diff(shared.indptr) == 0), arcs.coords), arcs.shape)
    gather = csr_array(
        (arcs.data, np.arange(arcs.nnz), adjacency.indptr), (arcs.shape[0], arcs.nnz)
    )
    degrees = adjacency.sum(axis=1)

    def beyond_chance(ties: Any, allowance: float, least: float) -> Any:
        ties = ties.tocoo()
        ties.data = (ties.data - degrees[ties.row] * chance[ties.col] - allowance).clip(least)
        return ties

    inner = beyond_chance(gather @ shared + 1e-9 * cover, 0, HOME_TIE).tocsr()
    inner += HOME_TIE * (home * cover)
    outer = beyond_chance(crossing @ evenly, STRAY_TIES, 0)
    weakest = np.minimum.reduceat(inner.data, inner.indptr[:-1])[outer.row]
    listed = outer.data >= LEAST_MEMBERSHIP * degrees[outer.row]
    outer.data = np.minimum(outer.data, 0.9 * weakest) * listed
    return unit_rows(inner + outer)
