"""The cycle in rounds, made to run on small graphs, where outside judges can check it."""

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from swarm_nx import bat_communities, bat_layers, graph, team
from swarm_nx.methods.communities import objective, wide
from swarm_nx.run import Run

PLANTED = nx.planted_partition_graph(12, 30, 0.35, 0.02, seed=2)


@pytest.fixture(autouse=True, scope="module")
def everything_is_wide():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wide, "WIDE_ARCS", 2000)
        patch.setattr(wide, "CACHED_ARCS", 300)
        patch.setattr(objective, "SUMMED_ARCS", 500)
        patch.setattr(graph, "BUCKET_ARCS", 16)
        patch.setattr(team, "PART_WORK", 1)
        yield


@given(st.integers(1, 5000), st.integers(0, 3000), st.integers(1, 4), st.integers(0, 99))
def test_rows_built_by_any_team_equal_scipys(n_nodes, n_edges, threads, seed):
    rng = np.random.default_rng(seed)
    sources, targets = (n_nodes * rng.random((2, n_edges)) ** 4).astype(np.uint32)
    weights = rng.integers(3, size=n_edges).astype(float)
    with Run(0, threads=threads) as run:
        ours = graph.Graph.from_edges(n_nodes, sources, targets, weights, False, run.team)
    arcs = sparse.csr_array((weights * (sources != targets), (sources, targets)), (n_nodes,) * 2)
    expected = arcs + arcs.T
    expected.eliminate_zeros()
    expected.sort_indices()
    assert ours.indptr.tolist() == expected.indptr.tolist()
    assert ours.indices.tolist() == expected.indices.tolist()
    assert ours.weights.tolist() == expected.data.tolist()


def signed():
    graph = PLANTED.copy()
    for u, v, data in graph.edges(data=True):
        data["weight"] = 1 if u // 30 == v // 30 else -1
    return graph


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (PLANTED.copy, {}),
        (PLANTED.to_directed, {}),
        (PLANTED.copy, {"objective": "cpm", "resolution": 0.1}),
        (PLANTED.copy, {"max_size": 30}),
        (PLANTED.copy, {"n_communities": 12, "min_size": 25}),
        (PLANTED.copy, {"fixed": {0: "a", 1: "a", 30: "b"}}),
        (signed, {"signed": True}),
    ],
)
def test_planted_groups_are_found_alike_on_any_number_of_threads(make, options):
    found = [bat_communities(make(), seed=1, effort="fast", n_jobs=n, **options) for n in (1, 2, 3)]
    assert found[0] == found[1] == found[2]
    assert [step.score for step in found[0].run.history] == [s.score for s in found[2].run.history]
    assert sorted(map(sorted, found[0])) == sorted(map(sorted, PLANTED.graph["partition"]))


def test_layers_are_searched_in_rounds_too():
    found = [bat_layers([PLANTED] * 2, coupling=1, seed=0, effort="fast", n_jobs=n) for n in (1, 2)]
    frames = [each.to_frame() for each in found]
    assert frames[0].equals(frames[1]) and frames[0]["community"].nunique() == 12


@pytest.mark.parametrize("limit", [2, 7])
def test_simultaneous_moves_never_overfill_a_community(limit):
    hub = nx.compose(nx.star_graph(600), nx.gnm_random_graph(601, 900, seed=0))
    found = bat_communities(hub, max_size=limit, seed=0, effort="fast", n_jobs=2)
    assert max(map(len, found)) == limit


@pytest.mark.parametrize("seed", range(3))
def test_it_scores_as_high_as_leiden_and_reports_the_true_score(seed):
    mesh = nx.random_geometric_graph(1500, 0.05, seed=seed)
    found = bat_communities(mesh, seed=seed, effort="fast")
    leiden = igraph.Graph.from_networkx(mesh).community_leiden("modularity", n_iterations=1)
    assert found.modularity == pytest.approx(nx.community.modularity(mesh, found))
    assert found.run.history[-1].score == pytest.approx(found.modularity, abs=1e-5)
    assert found.modularity >= leiden.modularity - 1e-3
    assert all(nx.is_connected(mesh.subgraph(group)) for group in found)
