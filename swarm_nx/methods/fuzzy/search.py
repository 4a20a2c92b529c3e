"""The refined search: choose k, let the colony place the centres, and read the overlap."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import triu

from swarm_nx.embedding import MAX_MODES, Spectrum, walk_spectrum
from swarm_nx.graph import Graph
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.communities import search as bats
from swarm_nx.methods.communities.evidence import CHANCE_BITS, DOUBT_BITS, Evidence
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import Constraints, Problem
from swarm_nx.methods.fuzzy.colony import FEW, Colony
from swarm_nx.methods.fuzzy.finer import divided_by_overlap
from swarm_nx.methods.fuzzy.overlap import Fuzzy, crisp, crisp_modularity, read_overlap
from swarm_nx.metrics.covers import fuzzy_modularity
from swarm_nx.run import Run, Stream

# Up to so many modes, every k to FEW is tried, as in the paper.
SWEPT_MODES = 4
CLEAR_RATIO = 1.1  # k is beyond doubt if the last mode above the noise is this times the next
CLEAR_GAP = 3  # and their gap is this times the mean gap above
# Modularity merges small communities, so a larger k may fall this far short of the best.
SHORTFALL = {True: 0.9, False: 0.97}
LADDER = 1.0, 0.85, 0.7, 0.55, 0.4  # shares of the count of modes, which errs upwards
# Nodes times modes, beyond which only the top of the ladder is tried.
LADDER_CELLS = 5_000_000
MAX_EMBEDDED_NODES = 250_000  # beyond this the modes take gigabytes
TINY_NODES = 60  # in a graph this small no mode need stand out
CLIQUE_DENSITY = 0.75  # but groups this dense speak for themselves
# Unchecked, the fitted resolution would cut lattices and neighbour graphs ever finer.
MAX_RESOLUTION = 2.0
# Shared nodes tie communities together, which a partition's evidence holds against a finer cut.
OVERLAP_SLACK = 0.25
REFITS = 3  # at most; the implied resolution barely moves after that
SAME_RESOLUTION = 1.05  # within this factor a refit would change nothing
BAT_PASSES = {"fast": 40, "normal": 130, "thorough": 1000}


class _Choice(NamedTuple):
    labels: Indices | None
    """None if the graph has no communities."""
    scores: dict[int, float]
    resolution: float = 1.0
    """Of the scores."""


def search(graph: Graph, k: int | None, run: Run) -> tuple[Fuzzy, dict[int, float]]:
    """For a graph without isolates: the memberships, and the score of each k tried."""
    labels, scores, _ = _choose(graph, k, run)
    if labels is None or (k is None and _only_by_weights(graph, labels)):
        return crisp(np.zeros(graph.n_nodes, np.intp)), scores
    run.report(0.85)
    found = read_overlap(graph, labels, run, keep_all=k is not None)
    return found if k else divided_by_overlap(graph, found, run), scores


def _only_by_weights(graph: Graph, labels: Indices) -> bool:
    """A few heavy edges lift modes above the noise, whose level is that of even weights."""
    uneven = graph.weights.std() > graph.weights.mean()
    return bool(uneven) and Evidence(graph).of(labels).bits < -CHANCE_BITS


def _choose(graph: Graph, k: int | None, run: Run) -> _Choice:
    if graph.n_nodes > MAX_EMBEDDED_NODES or (k or 0) > MAX_MODES:
        return _seeded(graph, k, run)
    spectrum = walk_spectrum(graph, run, k, at_least=FEW)
    run.report(0.6)
    if k:
        return _exactly(graph, spectrum, k, run)
    if spectrum.n_communities <= SWEPT_MODES:
        return _sweep(graph, spectrum, run)
    return _descend_ladder(graph, spectrum, run)


def _sweep(graph: Graph, spectrum: Spectrum, run: Run) -> _Choice:
    """The k whose c-means memberships have the highest fuzzy modularity."""
    structured = spectrum.n_communities > 1
    if not structured and graph.n_nodes > TINY_NODES:
        return _despite_spectrum(graph, {1: 0.0}, run)
    scores, found = {1: 0.0}, {}
    for k in range(2, min(FEW, graph.n_nodes // 2, len(spectrum.values)) + 1):
        colony = _colony(spectrum, k, run)
        shares = colony.shares(colony.forage(colony.start()))
        scores[k], found[k] = fuzzy_modularity(graph, shares) or 0.0, shares.argmax(axis=1)
    fewest = spectrum.n_communities if _has_gap(spectrum) else 1
    best = max((k for k in scores if k >= fewest), key=scores.__getitem__, default=1)
    if best == 1 or not (structured or _near_cliques(graph, found[best])):
        return _despite_spectrum(graph, scores, run)
    return _Choice(found[best].astype(np.uint32), scores)


def _despite_spectrum(graph: Graph, scores: dict[int, float], run: Run) -> _Choice:
    """The noise level assumes few triangles. Far more than chance gives are structure too."""
    degrees = np.diff(graph.indptr).astype(float)
    # With edges pointing to the higher degree, no hub multiplies the paths.
    order = degrees.argsort(kind="stable")
    upward = triu(graph.adjacency(np.ones(len(graph.indices)))[order][:, order], format="csr")
    if ((upward @ upward) * upward).sum() < telling_triangles(degrees):
        return _Choice(None, scores)
    return _seeded(graph, None, run)


def telling_triangles(degrees: Floats) -> Floats:
    """So many are far beyond chance. The last axis holds the nodes of one graph."""
    expected = (np.square(degrees).sum(axis=-1) / degrees.sum(axis=-1) - 1) ** 3 / 6
    return 2 * expected + 4 * np.sqrt(expected) + 2


def _descend_ladder(graph: Graph, spectrum: Spectrum, run: Run) -> _Choice:
    """The largest k whose modularity is near the best. In doubt, the bats enter a partition."""
    top, clear = spectrum.n_communities, _has_gap(spectrum)
    if top >= MAX_MODES:
        return _seeded(graph, None, run)
    rungs = LADDER if graph.n_nodes * top <= LADDER_CELLS else LADDER[:1]
    scores: dict[int, float] = {}
    found: dict[int, Indices] = {}
    resolution = 1.0
    if not clear and not run.out_of_time():
        labels, scores, resolution = _seeded(graph, None, run)
        found = {int(labels.max()) + 1: labels} if labels is not None else {}
    for k in dict.fromkeys(round(top * share) for share in rungs):
        colony = _colony(spectrum, k, run)
        first = colony.start()
        labels = colony.labels(colony.forage(first) if k == top or not clear else first)
        if (score := crisp_modularity(graph, labels, resolution)) > scores.get(k, -np.inf):
            scores[k], found[k] = score, labels
        if run.out_of_time():
            break
    best = max(scores.values())
    finest = max(k for k in found if scores[k] >= min(SHORTFALL[clear] * best, best))
    return _Choice(found[finest], scores, resolution)


def _exactly(graph: Graph, spectrum: Spectrum, k: int, run: Run) -> _Choice:
    colony = _colony(spectrum, k, run)
    labels = colony.labels(colony.forage(colony.start()))
    score = crisp_modularity(graph, labels)
    # Nodes that the embedding cannot tell apart may leave a centre without any.
    complete = len(np.unique(labels)) == k
    if not complete or (k > SWEPT_MODES and not run.out_of_time()):
        seeded = _seeded(graph, k, run)
        if not complete or score < SHORTFALL[False] * seeded.scores[k]:
            return seeded
    return _Choice(labels, {k: score})


def _seeded(graph: Graph, k: int | None, run: Run) -> _Choice:
    """A partition by bat swarm: with k communities, or as fine as the edges bear out."""

    def at(resolution: float, starts: list[Indices]) -> Indices:
        problem = Problem(Objective.of(graph, "modularity", resolution), Constraints(k))
        with run.stage(0.8, 0.8, scored=False):
            return bats.search(problem, run, starts, BAT_PASSES[run.effort])

    evidence, resolution, labels = Evidence(graph), 1.0, at(1.0, [])
    for _ in range(0 if k else REFITS):
        verdict = evidence.of(labels)
        implied = float(f"{min(verdict.implied['modularity'] or resolution, MAX_RESOLUTION):.3g}")
        if max(implied / resolution, resolution / implied) < SAME_RESOLUTION or run.out_of_time():
            break
        again = at(implied, [labels])
        loss = verdict.bits - evidence.of(again).bits
        if loss >= OVERLAP_SLACK * max(abs(verdict.bits), DOUBT_BITS):
            break
        labels, resolution = again, implied
    labels = np.unique(labels, return_inverse=True)[1].astype(np.uint32)
    scores = {int(labels.max()) + 1: crisp_modularity(graph, labels, resolution)}
    return _Choice(labels, scores, resolution)


def _colony(spectrum: Spectrum, k: int, run: Run) -> Colony:
    return Colony(spectrum.embed(k), k, run.rng(Stream.BACTERIA, k), run)


def _has_gap(spectrum: Spectrum) -> bool:
    values, k = spectrum.values, spectrum.n_communities
    if not 1 < k < len(values):
        return False
    wide = values[k - 1] - values[k] > CLEAR_GAP * (values[0] - values[k - 1]) / (k - 1)
    return bool(wide and values[k - 1] > CLEAR_RATIO * values[k])


def _near_cliques(graph: Graph, labels: np.ndarray) -> bool:
    return bool(are_near_cliques(graph.adjacency().toarray()[None], labels[None])[0])


def are_near_cliques(stack: Floats, labels: np.ndarray) -> np.ndarray:
    """For dense adjacency matrices and a row of labels each: are the groups plain to see?"""
    together = labels[:, :, None] == labels[:, None, :]
    sizes, shares = together.sum(axis=2), stack / stack.sum(axis=(1, 2), keepdims=True)
    dense = (together & (stack > 0)).sum(axis=(1, 2)) >= CLIQUE_DENSITY * (sizes - 1).sum(axis=1)
    expected = shares.sum(axis=2, keepdims=True) * shares.sum(axis=1, keepdims=True)
    modularity = ((shares - expected) * together).sum(axis=(1, 2))
    return dense & (sizes.min(axis=1) >= 3) & (modularity > 0.1)
