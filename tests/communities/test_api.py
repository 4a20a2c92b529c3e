import os
import pickle
import random

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import swarm_nx
from swarm_nx import InputError, bat_communities
from tests.support import all_partitions, potts, python, small_graphs


@pytest.fixture(scope="module")
def rugged():
    """Without planted structure, so that different searches end in different places."""
    return nx.barabasi_albert_graph(2000, 3, seed=0)


@settings(max_examples=80)
@given(small_graphs(), st.sampled_from([0, 0.3, 1, 1, 2.5]))
def test_modularity_equals_brute_force(graph, resolution):
    def judge(partition):
        return nx.community.modularity(graph, partition, resolution=resolution)

    found = bat_communities(graph, resolution=resolution, seed=0)
    assert found.modularity == found.score == pytest.approx(judge(found), abs=1e-12)
    assert found.score == pytest.approx(max(map(judge, all_partitions(list(graph)))), abs=1e-7)


@given(small_graphs(max_nodes=6), st.sampled_from([0.1, 0.6, 2]))
def test_potts_model_equals_brute_force(graph, resolution):
    found = bat_communities(graph, objective="cpm", resolution=resolution, seed=0)
    best = max(potts(graph, each, resolution) for each in all_partitions(list(graph)))
    assert found.score == pytest.approx(potts(graph, found, resolution)) == pytest.approx(best)
    assert found.modularity == pytest.approx(nx.community.modularity(graph, found), abs=1e-12)


@given(small_graphs(max_nodes=60))
def test_communities_are_connected_and_score_as_in_igraph(graph):
    found = bat_communities(graph, seed=1, effort="fast")
    assert nx.community.is_partition(graph, found)
    assert [len(group) for group in found] == sorted(map(len, found), reverse=True)
    assert all(node in found[label] for node, label in zip(graph, found.labels, strict=True))
    linked = nx.empty_graph(graph)
    linked.add_edges_from((u, v) for u, v, w in graph.edges(data="weight") if w)
    assert all(nx.is_connected(linked.subgraph(group)) for group in found)
    judge = igraph.Graph.from_networkx(graph)
    assert found.modularity == pytest.approx(judge.modularity(found.labels, "weight"), abs=1e-12)
    assert bat_communities(judge, seed=1, effort="fast") == found


def test_ties_never_loop_on_the_graph_atlas():
    for graph in nx.graph_atlas_g()[3::3]:
        assert nx.community.is_partition(graph, bat_communities(graph, seed=0, effort="fast"))


def test_beats_the_best_of_ten_leiden_runs(rugged):
    peer = igraph.Graph.from_networkx(rugged)
    random.seed(0)
    runs = [peer.community_leiden("modularity", n_iterations=-1) for _ in range(10)]
    assert bat_communities(rugged, seed=0).modularity > max(run.modularity for run in runs)


@pytest.mark.parametrize(
    ("file", "best"),
    [("dolphins.gml", 0.528519), ("jazz.net", 0.445144), ("celegans_metabolic.graph", 0.453248)],
)
@pytest.mark.filterwarnings("ignore:Every edge is listed twice")
def test_reaches_the_best_known_modularity(real_data, file, best):
    graph = swarm_nx.read_graph(real_data / "graphs" / file)
    assert round(bat_communities(graph, seed=0).modularity, 6) == best


def test_threads_change_nothing(rugged):
    one, *more = (bat_communities(rugged, seed=3, n_jobs=n) for n in (None, 2, 5, -1))
    assert all(found == one for found in more)
    assert bat_communities(rugged, seed=4) != one


def test_a_graph_that_is_renumbered_and_run_on_a_helper_thread():
    n, rng = 60_000, np.random.default_rng(0)
    planted = rng.permutation(n).reshape(-1, 200)
    rows = rng.integers(len(planted), size=(8 * n, 1))
    edges = planted[rows, rng.integers(200, size=(8 * n, 2))]
    matrix = scipy.sparse.coo_array((np.ones(len(edges)), edges.T), shape=(n, n))
    found = bat_communities(matrix + matrix.T, seed=0, effort="fast", n_jobs=2)
    assert sorted(map(sorted, found)) == sorted(map(sorted, planted.tolist()))
    rushed = bat_communities(matrix, seed=0, effort="thorough", time_limit=1e-3)
    assert rushed.run.stop_reason == "time_limit"
    assert rushed.modularity > 0.9


def test_every_kind_of_graph_and_any_node_order_give_one_answer(rugged):
    expected = bat_communities(rugged, seed=0, effort="fast")
    shuffled = nx.Graph(random.Random(0).sample(list(rugged.edges), rugged.number_of_edges()))
    matrix = nx.to_scipy_sparse_array(rugged)
    for graph in (
        shuffled,
        igraph.Graph(list(shuffled.edges)),
        matrix,
        scipy.sparse.coo_matrix(matrix),
    ):
        assert bat_communities(graph, seed=0, effort="fast") == expected


def test_the_hash_seed_changes_nothing():
    code = """import networkx as nx, swarm_nx
graph = nx.relabel_nodes(nx.gnm_random_graph(200, 600, seed=0), str)
print(swarm_nx.bat_communities(graph, seed=0, effort="fast").labels)"""
    assert len({python(code, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"}) == 1


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 3, 1e9, 1e200])
def test_the_scale_of_weights_changes_nothing(rugged, scale):
    def search(factor):
        graph = nx.Graph((u, v, {"weight": factor * (1 + u % 3)}) for u, v in rugged.edges)
        return bat_communities(graph, seed=0, effort="fast")

    plain, scaled = search(1), search(scale)
    assert scaled == plain
    assert scaled.modularity == pytest.approx(plain.modularity)


def test_an_asymmetric_matrix_is_directed():
    graph = nx.gnm_random_graph(30, 90, seed=0, directed=True)
    found = bat_communities(nx.to_scipy_sparse_array(graph), seed=0)
    assert found.modularity == pytest.approx(nx.community.modularity(graph, found))


@pytest.mark.parametrize(
    "graph",
    [
        nx.Graph(),
        nx.empty_graph(3),
        nx.Graph([(0, 1, {"weight": 0})]),
        nx.empty_graph(2, nx.DiGraph),
    ],
)
def test_without_weight_nodes_are_singletons_and_modularity_is_undefined(graph):
    for each in graph, igraph.Graph.from_networkx(graph):
        found = bat_communities(each)
        assert found == [{node} for node in graph]
        assert found.modularity is None
        assert len(found.to_frame()) == len(graph)


def test_nodes_of_mixed_types_come_back_as_they_are():
    left, right = [1, "1", (1, 2)], [2.5, frozenset("a"), b"x"]
    graph = nx.union(nx.complete_graph(left), nx.complete_graph(right))
    found = bat_communities(graph)
    assert found == [set(left), set(right)]
    assert found.to_frame()["node"].tolist() == left + right


@pytest.mark.parametrize(
    ("names", "expected"), [("abcd", ["ab", "cd"]), ("aacd", [[0, 1], [2, 3]])]
)
def test_igraph_names_are_used_where_unique(names, expected):
    graph = igraph.Graph([(0, 1), (2, 3)], vertex_attrs={"name": list(names)})
    assert bat_communities(graph) == list(map(set, expected))


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), "2", None, 1j, 10**400, [1]])
def test_a_bad_weight_names_its_edge(bad):
    graph = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": bad})])
    named = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    for each in graph, named:
        with pytest.raises(InputError, match=r"\('b', 'c'\) has weight .* weight=None"):
            bat_communities(each)
        assert bat_communities(each, weight=None) == [set("abc")]


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        (np.eye(3), "csr_array"),
        ("edges.csv", "read_graph"),
        (scipy.sparse.csr_array((2, 3)), "square"),
        (scipy.sparse.csr_array([[0, -2], [-2, 0]]), r"\(0, 1\) has weight -2"),
        (scipy.sparse.coo_array((2 * 10**9, 2 * 10**9)), "limits"),
    ],
)
def test_what_is_not_a_graph_is_refused(graph, words):
    with pytest.raises(InputError, match=words):
        bat_communities(graph)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("resolution", -1), ("resolution", float("nan")), ("objective", "potts"), ("seed", -1),
        ("seed", 1.5), ("effort", "max"), ("time_limit", 0), ("n_jobs", 0), ("progress", "yes"),
        ("weight", "wieght"),
    ],
)  # fmt: skip
def test_a_bad_option_is_quoted(name, value):
    with pytest.raises(InputError, match=repr(value)):
        bat_communities(nx.karate_club_graph(), **{name: value})


@pytest.mark.parametrize(
    "seed",
    [None, np.int64(7), random.Random(1), np.random.default_rng(1), np.random.RandomState(1)],
)
def test_the_reported_seed_repeats_the_run(rugged, seed):
    first = bat_communities(rugged, seed=seed, effort="fast")
    assert 0 <= first.run.seed < 2**32
    assert bat_communities(rugged, seed=first.run.seed, effort="fast") == first


def test_progress_history_and_time_limit(rugged):
    steps = []
    found = bat_communities(rugged, seed=0, effort="fast", progress=steps.append)
    assert tuple(steps) == found.run.history
    assert [step.score for step in steps] == sorted(step.score for step in steps)
    assert steps[-1].score == pytest.approx(found.modularity, abs=1e-5)
    assert (steps[-1].done, found.run.stop_reason, found.run.repeatable) == (1, "budget", True)
    rushed = bat_communities(rugged, seed=0, time_limit=1e-9, progress=True)
    assert (len(rushed.run.history), rushed.run.repeatable) == (1, False)
    assert rushed.modularity > 0.3


def test_results_pickle_and_inputs_stay_unchanged():
    graph = nx.les_miserables_graph()
    matrix = scipy.sparse.coo_array(([1.0, 1.0, 0.0, 2.0], ([0, 0, 1, 1], [1, 1, 1, 0])))
    before = nx.to_dict_of_dicts(graph.copy()), matrix.data.tolist()
    found = bat_communities(graph, seed=0)
    bat_communities(matrix)
    assert (nx.to_dict_of_dicts(graph), matrix.data.tolist()) == before
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.run, copy.modularity) == (found, found.run, found.modularity)
    assert repr(copy).startswith("<Communities: 6 communities, modularity 0.566688. Strong")


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_weak_structure_is_searched_at_least_as_well_as_by_leiden(effort):
    random.seed(0)
    graph = igraph.Graph.Barabasi(2000, 5)
    peer = [graph.community_leiden("modularity", n_iterations=-1).modularity for _ in range(5)]
    own = [bat_communities(graph, seed=seed, effort=effort).modularity for seed in range(3)]
    assert np.median(own) >= np.median(peer)
