"""The evidence against its formula, and the resolution that it chooses."""

import random
from itertools import combinations
from math import comb, factorial, log, log2

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.metrics import adjusted_mutual_info_score as ami

import swarm_nx
from swarm_nx import bat_communities
from swarm_nx.methods.communities.ascent import Ascent
from swarm_nx.methods.communities.evidence import Evidence
from swarm_nx.run import Run
from swarm_nx_adapters.inputs.graphs import as_edges
from tests.support import cli, cli_json


def bits_by_formula(graph, communities, first_side=None):
    """For one component without weights, pair by pair."""
    n, m, k = len(graph), graph.number_of_edges(), len(communities)
    if k == 1:
        return 0

    def tally(nodes):
        pairs = list(combinations(nodes, 2))
        if first_side is not None:
            pairs = [(u, v) for u, v in pairs if (u in first_side) != (v in first_side)]
        out = into = dict(graph.degree)
        if graph.is_directed():
            out, into = dict(graph.out_degree), dict(graph.in_degree)
        pull = sum(out[u] * into[v] + out[v] * into[u] for u, v in pairs)
        return np.array([graph.subgraph(nodes).number_of_edges(), pull, len(pairs)], float)

    def surprise(e, x, pairs):
        if x >= pairs:
            return xlogy(e, e / x) - (e - x)
        return xlogy(e, e / x) + xlogy(pairs - e, (pairs - e) / (pairs - x))

    whole = tally(graph)
    scale = [1, m / whole[1], 1]
    rows = [tally(each) * scale for each in communities]
    dense = [row for row in rows if row[0] > row[1]]
    fit = sum(surprise(*row) for row in [*dense, whole * scale - sum(dense)])
    cost = log2(factorial(n) * comb(n - 1, k - 1))
    for each, row in zip(communities, rows, strict=True):
        half_degrees = sum(degree for _, degree in graph.degree(each)) / 2
        cost += log2(min(row[2], half_degrees) + 1) - log2(factorial(len(each)))
    return fit / log(2) - cost


def same_groups(found, truth):
    return sorted(map(sorted, found)) == sorted(map(sorted, truth))


def two_sided_blocks(inside, outside, k=4):
    chances = np.kron(np.eye(k), np.ones((15, 25))) * (inside - outside) + outside
    cells = csr_array(1.0 * (np.random.default_rng(0).random(chances.shape) < chances))
    return nx.bipartite.from_biadjacency_matrix(cells)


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


def test_evidence_of_two_sides_is_the_formula():
    graph = two_sided_blocks(0.5, 0.05)
    found = bat_communities(graph, bipartite=True, resolution=2, seed=0)
    assert found.evidence == pytest.approx(bits_by_formula(graph, found, set(range(60))))


def test_auto_finds_blocks_of_two_sides_and_none_in_noise():
    found = bat_communities(
        two_sided_blocks(0.6, 0.02, 30), bipartite=True, resolution="auto", seed=0
    )
    assert ami(np.r_[np.arange(450) // 15, np.arange(750) // 25], found.labels) > 0.99
    noise = two_sided_blocks(0.15, 0.15)
    assert len(bat_communities(noise, bipartite=True, resolution="auto", seed=0)) == 1
    assert "chance" in bat_communities(noise, bipartite=True, seed=0).verdicts()[0].lower()


@pytest.mark.parametrize("count, size", [(30, 5), (5, 4), (500, 4)])
def test_auto_finds_every_clique_of_a_ring(count, size):
    found = bat_communities(nx.ring_of_cliques(count, size), resolution="auto", seed=0)
    assert same_groups(found, np.arange(count * size).reshape(count, size))


def small_beside_large(sizes, densities):
    chances = np.full((len(sizes),) * 2, 0.001)
    np.fill_diagonal(chances, densities)
    return nx.stochastic_block_model(sizes, chances.tolist(), seed=1, sparse=True)


def test_auto_keeps_small_groups_beside_large_ones():
    graph = small_beside_large([1000] + [10] * 20, [0.02] + [0.9] * 20)
    found = bat_communities(graph, resolution="auto", seed=0)
    assert same_groups(found, graph.graph["partition"])
    loose = bat_communities(graph, resolution="auto", max_size=1000, min_size=5, seed=0)
    assert loose == found
    repeated = bat_communities(graph, resolution="auto", stability=3, seed=0)
    assert repeated.confidence.min() > 0.9 and repeated.consensus == found


def test_dense_blocks_are_real():
    graph = planted(4, 60, 0.9, 0.65)
    assert bat_communities(graph, seed=0, effort="fast").evidence > 0
    assert same_groups(bat_communities(graph, resolution="auto", seed=0), graph.graph["partition"])


def test_merged_is_said_only_where_auto_splits():
    blob = nx.gnm_random_graph(2000, 10_000, seed=0)
    for start in range(2000, 2200, 20):
        blob.add_edges_from(combinations(range(start, start + 20), 2))
        blob.add_edges_from((start + j, (7 * start + 41 * j) % 2000) for j in range(20))
    graphs = [
        blob,
        planted(20, 30, 0.5, 0.01),
        nx.ring_of_cliques(40, 5),
        nx.random_labeled_tree(500, seed=0),
    ]
    said = []
    for graph in graphs:
        plain = bat_communities(graph, seed=0, effort="fast")
        said.append(any("may be merged" in verdict for verdict in plain.verdicts()))
        assert said[-1] == (len(bat_communities(graph, resolution="auto", seed=0)) > len(plain))
    assert said == [False, False, True, False]


def varied_graph(seed):
    """Uneven groups, perhaps directed, weighted or in pieces."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(4, 40, rng.integers(2, 9))
    chances = np.full((len(sizes),) * 2, rng.choice([0.002, 0.03]))
    np.fill_diagonal(chances, rng.uniform(0.2, 0.9, len(sizes)))
    graph = nx.stochastic_block_model(sizes.tolist(), chances.tolist(), None, seed, seed % 3 == 0)
    for *_, attributes in graph.edges(data=True) if seed % 2 else ():
        attributes["weight"] = rng.lognormal(0, 1)
    return graph


@pytest.mark.parametrize("seed", range(12))
def test_no_fixed_resolution_has_more_evidence_and_communities_are_connected(seed):
    graph = varied_graph(seed)
    found = bat_communities(graph, resolution="auto", seed=seed)
    for resolution in 0.5, 1, 2, 4:
        fixed = bat_communities(graph, resolution=resolution, seed=seed, effort="fast")
        assert fixed.evidence <= found.evidence + 0.01 * abs(found.evidence) + 1e-6
    assert all(nx.is_connected(graph.subgraph(each).to_undirected()) for each in found)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = attributes.get("weight", 1) * 3e-90
    assert bat_communities(graph, resolution="auto", seed=seed, n_jobs=2) == found


@pytest.mark.parametrize("seed", range(6))
def test_each_move_raises_the_evidence_and_keeps_its_totals(seed):
    evidence = Evidence(as_edges(varied_graph(seed), "weight").to_graph())
    rng = np.random.default_rng(seed)
    labels = evidence.within_components(rng.integers(12, size=evidence.graph.n_nodes, dtype="u4"))
    for reading in evidence.readings:
        ascent = Ascent(reading, rng, Run(seed))
        before = reading.judge(reading.grouped(reading.nodes, labels)).bits
        for groups in ascent.moved(labels), ascent.merged(labels), ascent.improved(labels):
            afresh = reading.judge(reading.grouped(reading.nodes, groups.labels)).bits
            assert before < afresh == pytest.approx(reading.judge(groups).bits)


def test_a_warm_start_is_never_worsened():
    graph = planted(8, 25, 0.3, 0.06)
    start = bat_communities(graph, resolution="auto", effort="thorough", seed=1)
    again = bat_communities(graph, resolution="auto", initial=start, effort="fast", seed=2)
    assert again.evidence >= start.evidence - 1e-6 > 0


def test_dense_random_graphs_and_tiny_ones_stay_whole():
    dense = [nx.gnp_random_graph(80, share, seed=0) for share in (0.5, 0.9)]
    for graph in *dense, nx.complete_graph(3), nx.path_graph(6), nx.star_graph(9):
        assert len(bat_communities(graph, resolution="auto", seed=0)) == 1


def test_auto_says_when_it_sets_noisy_weights_aside():
    graph, rng = planted(), np.random.default_rng(0)
    assert "set aside" not in str(bat_communities(graph, resolution="auto", seed=0).notes)
    nx.set_edge_attributes(graph, {edge: rng.lognormal(0, 2) for edge in graph.edges}, "weight")
    found = bat_communities(graph, resolution="auto", seed=0)
    assert same_groups(found, graph.graph["partition"]) and "set aside" in str(found.notes)


def test_auto_finds_large_weak_groups_beside_small_ones():
    sizes = np.array([600, 500, 400, 300, 200, 100, 50, 50, 30, 30])
    chances = np.full((10, 10), 12 / sizes.sum())
    np.fill_diagonal(chances, 16 / sizes)
    graph = nx.stochastic_block_model(sizes.tolist(), chances.tolist(), seed=0, sparse=True)
    for seed in range(3):
        found = bat_communities(graph, resolution="auto", seed=seed)
        assert len(found) == 10 and ami(np.repeat(range(10), sizes), found.labels) > 0.98


def test_one_heavy_edge_is_no_community():
    graph, rng = nx.gnm_random_graph(3000, 24_000, seed=0), np.random.default_rng(0)
    weights = np.append(rng.lognormal(0, 1, 23_999), 90)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    assert len(bat_communities(graph, resolution="auto", seed=0)) == 1


def test_two_sides_in_several_pieces_are_summarised():
    graph = two_sided_blocks(0.6, 0)
    found = bat_communities(graph, bipartite=True, resolution="auto", seed=0)
    assert same_groups(found, nx.connected_components(graph)) and "4 " in str(found.summary())


def test_a_significant_rewiring_test_silences_the_doubt():
    graph = nx.connected_watts_strogatz_graph(200, 4, 0.5, seed=0)
    options = {"seed": 0, "effort": "fast"}
    assert "chance" in bat_communities(graph, **options).verdicts()[0]
    tested = bat_communities(graph, rewirings=10, **options)
    assert tested.significance.significant and tested.verdicts() == []


@pytest.mark.parametrize("seed", range(30))
def test_auto_keeps_its_promises_on_untidy_graphs(seed):
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(40, [nx.MultiGraph, nx.DiGraph][seed % 2])
    scale, spread = rng.choice([1, 1e-250, 1e80]), rng.choice([0, 1, 30])
    for u in rng.integers(40, size=rng.integers(200)).tolist():
        v = rng.integers(40) if rng.random() < 0.15 else u // 8 * 8 + rng.integers(8)
        graph.add_edge(u, int(v), weight=scale * rng.lognormal(0, spread))
    limits = [{}, {"max_size": 5}, {"min_size": 4}, {"n_communities": 3}, {"time_limit": 1e-9}]
    limit = limits[seed % 5]
    found = bat_communities(graph, resolution="auto", seed=seed, effort="fast", **limit)
    assert nx.community.is_partition(graph, found) and np.isfinite(found.evidence)
    assert limit.get("min_size", 1) <= len(found[-1]) <= len(found[0]) <= limit.get("max_size", 40)
    assert len(found) == limit.get("n_communities", len(found))


def test_auto_sees_groups_that_only_direction_shows():
    graph = nx.DiGraph()
    for u, v in nx.gnp_random_graph(120, 0.4, seed=0).edges:
        # Between the halves, all edges lead one way.
        graph.add_edge(*((u, v) if u // 60 != v // 60 or (u + v) % 2 else (v, u)))
    assert bat_communities(graph.to_undirected(), resolution="auto", seed=0).evidence == 0
    found = bat_communities(graph, resolution="auto", seed=0)
    assert same_groups(found, np.arange(120).reshape(2, 60))


def test_auto_sees_groups_that_only_the_weights_show():
    rng, graph = np.random.default_rng(0), nx.complete_graph(60)
    for u, v in graph.edges:
        graph[u][v]["weight"] = rng.normal(10 + (u // 20 == v // 20), 0.3)
    found = bat_communities(graph, resolution="auto", seed=0)
    assert sorted(map(sorted, found)) == np.arange(60).reshape(3, 20).tolist()
    assert "set aside" not in str(found.notes)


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
        assert found.score == pytest.approx(judged)
        assert found.resolution == pytest.approx(found.implied_resolution, rel=0.01)
    assert found.modularity == pytest.approx(nx.community.modularity(graph, found))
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
    assert len(bat_communities(planted(), resolution="auto", time_limit=1e-9)) == 6
    found = bat_communities(nx.ring_of_cliques(500, 4), resolution="auto", time_limit=1e-9)
    assert 100 < len(found) < 500 and not found.run.repeatable


def test_igraph_gets_the_chosen_resolution():
    graph = igraph.Graph.Famous("Zachary")
    found = swarm_nx.community_bat(graph, resolution="auto", seed=0)
    assert len(found) == 2 and found.evidence == pytest.approx(
        bits_by_formula(graph.to_networkx(), found)
    )
    assert found.modularity == pytest.approx(graph.modularity(found))
    assert found.recalculate_modularity() == pytest.approx(graph.modularity(found))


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
