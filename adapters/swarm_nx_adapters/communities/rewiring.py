"""Is there structure at all? Compare with random graphs that have the same degrees."""

from dataclasses import replace

from swarm_nx.independent import run_independently
from swarm_nx.methods.communities.objective import Objective, ObjectiveName
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.communities.search import search
from swarm_nx.run import Run, Stream
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import from_igraph
from swarm_nx_adapters.inputs.options import igraph_seeded
from swarm_nx_adapters.rewiring import Significance

# Each round tries as many swaps as there are edges, and a swap moves two.
ROUNDS = 5


def compare_with_rewirings(
    edges: EdgeList, name: ObjectiveName, resolution: float, rewirings: int, run: Run
) -> Significance | None:
    """None if the time limit cuts the rewirings short, or if the score is undefined."""
    job = _merged(edges), name, resolution
    scores = run_independently(run, _score, job, range(rewirings + 1), Stream.REWIRINGS)
    defined = [score for score in scores if score is not None]
    return Significance(defined[0], tuple(defined[1:])) if len(defined) > rewirings else None


def _merged(edges: EdgeList) -> EdgeList:
    """With parallel edges summed, in an order that does not depend on the caller's."""
    n_nodes, sources, targets, weights, directed = edges.arrays().merged()
    return EdgeList(range(n_nodes), sources, targets, weights, directed)


def _score(job: tuple[EdgeList, ObjectiveName, float], index: int, run: Run) -> float | None:
    edges, name, resolution = job
    goal = Objective.of((_rewired(edges, run) if index else edges).to_graph(), name, resolution)
    return goal.evaluate(search(Problem(goal), run))


def _rewired(edges: EdgeList, run: Run) -> EdgeList:
    """Self-loops stay in place; the other edges' weights are dealt out at random."""
    import igraph

    assert edges.weights is not None
    rng, movable = run.rng(0), edges.sources != edges.targets
    pairs = zip(edges.sources[movable].tolist(), edges.targets[movable].tolist(), strict=True)
    graph = igraph.Graph(len(edges.nodes), pairs, edges.directed)
    for _ in range(ROUNDS if graph.vcount() > 3 else 0):
        with igraph_seeded(int(rng.integers(2**63))):
            graph.rewire(graph.ecount())
        run.poll()
    moved = from_igraph(graph, edges.nodes, None, "")
    sources, targets, weights = edges.sources.copy(), edges.targets.copy(), edges.weights.copy()
    sources[movable], targets[movable] = moved.sources, moved.targets
    weights[movable] = rng.permutation(weights[movable])
    return replace(edges, sources=sources, targets=targets, weights=weights)
