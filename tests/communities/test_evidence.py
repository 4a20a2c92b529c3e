"""The evidence against its formula, and the resolution that it chooses."""

import random
from math import comb, factorial, log, log2

import igraph
import networkx as nx
import numpy as np
import pytest

import swarm_nx
from swarm_nx import bat_communities
from tests.support import cli, cli_json


def bits_by_formula(graph, communities):
    """For one component without weights."""
    n, m, k = len(graph), graph.number_of_edges(), len(communities)
    if k == 1:
        return 0
    inner = [graph.subgraph(each).number_of_edges() for each in communities]
    if graph.is_directed():
        sums = [
            [sum(dict(d(each)).values()) for each in communities]
            for d in (graph.out_degree, graph.in_degree)
        ]
        expected = [a * b / m for a, b in zip(*sums, strict=True)]
    else:
        expected = [nx.volume(graph, each) ** 2 / 4 / m for each in communities]
    pairs = [*zip(inner, expected, strict=True), (m - sum(inner), m - sum(expected))]
    fit = sum(seen * log(seen / chance) for seen, chance in pairs if seen) - k / 2 * log(m)
    ways = factorial(n) * comb(n - 1, k - 1)
    return fit / log(2) - log2(ways) + sum(log2(factorial(len(each))) for each in communities)


def planted(k=6, size=20, inside=0.5, outside=0.02, seed=0, **options):
    return nx.planted_partition_graph(k, size, inside, outside, seed, **options)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("resolution", [0.1, 1, 4])
def test_evidence_is_the_formula(directed, resolution):
    graph = planted(directed=directed)
    if directed:  # A pair that is linked both ways would count as a weight of 2.
        graph.remove_edges_from([(u, v) for u, v in graph.edges if u < v and graph.has_edge(v, u)])
    found = bat_communities(graph, resolution=resolution, seed=0, effort="fast")
    assert found.evidence == pytest.approx(bits_by_formula(graph, found))


def test_evidence_adds_up_over_components_and_ignores_loops_and_isolates():
    graph = nx.disjoint_union_all([planted(), planted(4, 10, 0.9, seed=1), nx.empty_graph(9)])
    looped = nx.Graph([*graph.edges, (0, 0), (7, 7)])
    looped.add_nodes_from(graph)
    found = bat_communities(looped, resolution=2, seed=0)
    parts = [
        bits_by_formula(graph.subgraph(part), [each for each in found if each <= part])
        for part in nx.connected_components(graph)
    ]
    assert found.evidence == pytest.approx(sum(parts))


def test_evidence_does_not_depend_on_the_scale_of_weights():
    graph, figures = nx.les_miserables_graph(), []
    for factor in 1, 1e-200, 1e200:
        scaled = nx.Graph((u, v, {"weight": w * factor}) for u, v, w in graph.edges(data="weight"))
        figures.append(bat_communities(scaled, seed=0).evidence)
    assert figures[0] > 0 and figures == pytest.approx([figures[0]] * 3)


def test_auto_sees_groups_that_only_the_weights_show():
    rng, graph = np.random.default_rng(0), nx.complete_graph(60)
    for u, v in graph.edges:
        graph[u][v]["weight"] = rng.normal(10 + (u // 20 == v // 20), 0.3)
    found = bat_communities(graph, resolution="auto", seed=0)
    assert sorted(map(sorted, found)) == np.arange(60).reshape(3, 20).tolist()


@pytest.mark.parametrize("objective", ["modularity", "cpm"])
@pytest.mark.parametrize("directed", [False, True])
def test_auto_passes_the_resolution_limit(objective, directed):
    graph = planted(100, 15, 0.7, 0.002, directed=directed)
    plain = bat_communities(graph, seed=0, effort="fast")
    assert len(plain) < 90 and "may be merged" in plain.verdicts()[0]
    found = bat_communities(graph, resolution="auto", objective=objective, seed=0)
    assert sorted(map(sorted, found)) == sorted(map(sorted, graph.graph["partition"]))
    assert found.evidence > plain.evidence and found.verdicts() == []
    if objective == "modularity":
        judged = nx.community.modularity(graph, found, resolution=found.resolution)
        assert found.modularity == pytest.approx(judged)
    assert found == bat_communities(graph, resolution="auto", objective=objective, seed=0, n_jobs=2)


@pytest.mark.parametrize("spread", [None, 0.5, 2.5])
@pytest.mark.parametrize("n, degree", [(100, 3), (150, 30), (1000, 6)])
def test_random_graphs_have_no_communities(n, degree, spread):
    random.seed(n)
    edges = n * degree // 2
    for graph in igraph.Graph.Erdos_Renyi(n, m=edges), igraph.Graph.Static_Power_Law(n, edges, 2.3):
        if spread:
            graph.es["weight"] = np.random.default_rng(n).lognormal(0, spread, edges)
        found = bat_communities(graph, resolution="auto", seed=0)
        assert sorted(map(sorted, found)) == sorted(graph.components())
        assert found.evidence == 0 and found.verdicts()[0].startswith("No communities")
        assert bat_communities(graph, seed=0, effort="fast").verdicts()[0].startswith("Nothing")


def test_a_random_component_stays_whole_beside_a_structured_one():
    graph = nx.disjoint_union(planted(), nx.random_regular_graph(6, 200, seed=0))
    assert list(map(len, bat_communities(graph, resolution="auto", seed=0))) == [200] + [20] * 6


@pytest.mark.parametrize("graph", [planted(), nx.random_regular_graph(4, 120, seed=0)])
def test_auto_meets_constraints(graph):
    def auto(**limits):
        return bat_communities(graph, resolution="auto", seed=0, effort="fast", **limits)

    assert len(auto(n_communities=4)) == 4
    assert len(auto(max_size=15)[0]) <= 15
    assert len(auto(min_size=25)[-1]) >= 25
    labels = auto(fixed={0: "a", 1: "b", 119: "a"}, stability=2, islands=2).labels
    assert labels[0] == labels[119] != labels[1]


@pytest.mark.parametrize(
    "graph", [nx.Graph(), nx.empty_graph(3), nx.Graph([(0, 0)]), nx.path_graph(2)]
)
def test_auto_on_graphs_with_nothing_to_split(graph):
    assert sorted(map(sorted, bat_communities(graph, resolution="auto"))) == sorted(
        map(sorted, nx.connected_components(graph))
    )


def test_auto_answers_within_no_time():
    found = bat_communities(planted(), resolution="auto", time_limit=1e-9)
    assert len(found) == 6 and not found.run.repeatable


def test_igraph_gets_the_chosen_resolution():
    graph = igraph.Graph.Famous("Zachary")
    found = swarm_nx.community_bat(graph, resolution="auto", seed=0)
    assert len(found) == 2 and found.evidence == pytest.approx(-8, abs=0.5)
    assert found.modularity == pytest.approx(graph.modularity(found, resolution=found.resolution))


def test_the_summary_opens_with_the_verdict(tmp_path):
    nx.write_edgelist(nx.gnm_random_graph(300, 900, seed=0), path := tmp_path / "r.txt", data=False)
    first = cli("communities", path).output.splitlines()[0]
    assert first.startswith("Nothing shown beyond chance") and "--resolution auto" in first
    assert cli_json("communities", "example:planted", "--resolution", "auto")["n_communities"] == 20
    assert "'auto'" in cli("communities", path, "--resolution", "best").output


def test_one_cloud_of_neighbours_is_never_called_significant(tmp_path):
    points = np.random.default_rng(0).normal(size=(300, 4))
    graph = swarm_nx.neighbor_graph(points)
    with pytest.raises(swarm_nx.InputError, match="whatever the data"):
        swarm_nx.community_bat(graph, rewirings=5)
    found = bat_communities(graph, resolution="auto", seed=0)
    assert found.evidence is None and found == bat_communities(graph, seed=0)
    np.savetxt(path := tmp_path / "cloud.csv", points, delimiter=",")
    assert cli("communities", path, "--neighbors", 15, "--rewirings", 5).exit_code == 2


def test_the_sweep_recommends_the_true_groups_whatever_the_seed():
    graph = planted(30, 15, 0.5, 0.006)
    sweeps = [swarm_nx.resolution_sweep(graph, 10, seed=seed) for seed in range(3)]
    assert {len(each.best) for each in sweeps} == {30}
    assert len({each.recommended for each in sweeps}) == 1
    table = sweeps[0].to_frame()
    assert table.evidence[table.recommended].item() == pytest.approx(table.evidence.max(), rel=0.01)
    low, high = sweeps[0].ranked_ranges[0]
    assert low <= sweeps[0].recommended <= high
    noise = swarm_nx.resolution_sweep(nx.gnm_random_graph(200, 800, seed=0), 6, seed=0)
    assert noise.recommended is None and noise.verdicts()[0].startswith("No communities")
