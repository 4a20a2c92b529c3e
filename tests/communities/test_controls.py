import random

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarm_nx
from swarm_nx import InputError, bat_communities, resolution_sweep
from tests.support import all_partitions, small_graphs

KARATE = nx.karate_club_graph()


def meets(partition, fixed=(), n_communities=None, min_size=None, max_size=None):
    home = {node: place for place, group in enumerate(partition) for node in group}
    return (
        n_communities in (None, len(partition))
        and all((min_size or 1) <= len(group) <= (max_size or len(home)) for group in partition)
        and all((home[u] == home[v]) == (fixed[u] == fixed[v]) for u in fixed for v in fixed)
    )


@st.composite
def constrained(draw, max_nodes):
    graph = draw(small_graphs(max_nodes))
    n = len(graph)
    options = {
        "fixed": st.dictionaries(st.integers(0, n - 1), st.sampled_from("abc"), max_size=n // 2),
        "n_communities": st.integers(1, n // 2 + 1),
        "min_size": st.integers(1, n // 3 + 1),
        "max_size": st.integers(n // 4 + 1, n),
    }
    return graph, draw(st.fixed_dictionaries({}, optional=options))


@settings(max_examples=200)
@given(constrained(max_nodes=7))
def test_constrained_optimum_and_refusals_equal_brute_force(case):
    graph, limits = case
    allowed = [each for each in all_partitions(list(graph)) if meets(each, **limits)]
    if not allowed:
        with pytest.raises(InputError, match="cannot be met"):
            bat_communities(graph, **limits)
        return
    found = bat_communities(graph, seed=0, **limits)
    assert meets(found, **limits)
    best = max(nx.community.modularity(graph, each) for each in allowed)
    assert found.modularity == pytest.approx(best, abs=1e-6)


@settings(max_examples=200)
@given(constrained(max_nodes=80), st.booleans(), st.sampled_from(["modularity", "cpm"]))
def test_every_constraint_holds_from_any_start(case, warm, objective):
    graph, limits = case
    options = {
        "initial": {node: node % 3 for node in graph} if warm else None,
        "objective": objective,
    }
    try:
        found = bat_communities(graph, seed=0, effort="fast", **limits, **options)
    except InputError as error:
        assert "cannot be met" in str(error)
        return
    assert nx.community.is_partition(graph, found)
    assert meets(found, **limits)
    assert all(node in found[found.fixed[label]] for node, label in limits.get("fixed", {}).items())


def test_constraints_hold_without_edges():
    found = bat_communities(nx.empty_graph(6), n_communities=3, max_size=2, fixed={0: "a", 5: "a"})
    assert meets(found, {0: "a", 5: "a"}, 3, 2, 2)


@pytest.mark.parametrize("k", [2, 5, 30])
def test_a_given_count_beats_fastgreedy_whatever_the_threads(k):
    graph = nx.powerlaw_cluster_graph(1200, 4, 0.5, seed=0)
    peer = igraph.Graph.from_networkx(graph).community_fastgreedy().as_clustering(k)
    found = bat_communities(graph, n_communities=k, seed=0, effort="fast")
    assert (len(found), found.modularity > peer.modularity) == (k, True)
    assert bat_communities(graph, n_communities=k, seed=0, effort="fast", n_jobs=3) == found


@given(small_graphs(max_nodes=40), st.integers(0, 9))
def test_a_warm_start_is_never_worsened(graph, seed):
    start = bat_communities(graph, seed=seed, effort="fast")
    found = bat_communities(graph, initial=start, seed=seed + 1, time_limit=1e-9)
    assert found.modularity >= start.modularity - 1e-12


def test_every_form_of_start_means_the_same():
    graph = nx.barabasi_albert_graph(400, 3, seed=0)
    start = bat_communities(graph, seed=0)
    by_node = dict(enumerate(start.labels))
    clustering = igraph.VertexClustering(igraph.Graph.from_networkx(graph), start.labels.tolist())
    forms = start.labels, by_node, pd.Series(by_node), [*start, {"gone"}], clustering
    expected = bat_communities(graph, initial=start, seed=1, effort="fast")
    assert (
        expected.modularity
        >= start.modularity
        > bat_communities(graph, seed=1, effort="fast").score
    )
    assert all(bat_communities(graph, initial=f, seed=1, effort="fast") == expected for f in forms)
    again = swarm_nx.community_bat(
        clustering.graph, initial_membership=start.labels, seed=1, effort="fast"
    )
    assert again.membership == expected.labels.tolist()


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_label_leaves_the_node_free(missing):
    found = bat_communities(
        KARATE, fixed={0: "teacher", 1: "rebel", 33: missing, 5: missing}, seed=0
    )
    assert found.fixed == {"teacher": found.labels[0], "rebel": found.labels[1]}
    assert found.labels[33] != found.labels[5]
    assert found.to_frame()["label"][:2].tolist() == ["teacher", "rebel"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"initial": [{"0", "1"}]}, "names no node"),
        ({"initial": [{0, 1}, {1, 2}]}, "node 1 in two groups"),
        ({"initial": [0, 1]}, "2 labels for 34"),
        ({"fixed": {0: "a", 99: "a"}}, r"not in the graph: it has \[99\]"),
        ({"fixed": {"a": [0, 1], "b": [1, 2]}}, "two groups"),
        ({"n_communities": 35}, "at most 34"),
        ({"n_communities": 3, "max_size": 10}, "cannot hold 34"),
        ({"min_size": 12, "max_size": 16}, "12 to 16"),
        ({"n_communities": 1, "fixed": {0: "a", 1: "b"}}, "stay apart"),
        ({"max_size": 2.5}, "whole number"),
        ({"rewirings": 2}, "at least 5"),
    ],
)
def test_bad_controls_say_why(options, words):
    with pytest.raises(InputError, match=words):
        bat_communities(KARATE, **options)


def test_confidence_singles_out_the_node_between_two_cliques():
    graph = nx.empty_graph(17)
    graph.update(nx.barbell_graph(8, 1))
    found = bat_communities(graph, stability=12, seed=0)
    assert found == bat_communities(graph, seed=0)
    assert (found.confidence.argmin(), found.stability_runs) == (8, 12)
    assert found.confidence[8] < 0.85 < np.delete(found.confidence, 8).min()
    assert {frozenset(group - {8}) for group in found.consensus} == {
        frozenset(range(8)),
        frozenset(range(9, 17)),
    }


@pytest.mark.parametrize("seed", range(4))
def test_random_graphs_are_not_significant_and_planted_ones_are(seed):
    noise = nx.gnm_random_graph(150, 450, seed=seed, directed=seed % 2 == 1)
    planted = nx.planted_partition_graph(5, 30, 0.25, 0.01, seed=seed)
    state = random.getstate()
    tests = [
        bat_communities(g, rewirings=10, seed=seed, effort="fast").significance
        for g in (noise, planted)
    ]
    assert [test.significant for test in tests] == [False, True]
    assert abs(tests[0].gap) < 0.03 < 0.2 < tests[1].gap
    assert random.getstate() == state


@pytest.mark.parametrize(
    "graph", [nx.Graph(), nx.empty_graph(3), nx.path_graph(2), nx.complete_graph(6)]
)
def test_extras_on_trivial_graphs(graph):
    found = bat_communities(graph, stability=2, rewirings=5, islands=2)
    assert found.consensus == found
    assert found.significance is None or not found.significance.significant
    assert resolution_sweep(graph, 3).stable_ranges == []


def test_independent_runs_ignore_threads_and_are_saved_whole(tmp_path):
    graph = nx.barabasi_albert_graph(200, 2, seed=0)
    options = {"stability": 3, "rewirings": 5, "islands": 3, "fixed": {0: "a"}, "effort": "fast"}
    one, three = (bat_communities(graph, seed=0, n_jobs=n, **options) for n in (1, 3))
    swarm_nx.save(three, tmp_path / "a.json")
    loaded = swarm_nx.load(tmp_path / "a.json")
    assert one.to_dict() == loaded.to_dict() | {"portrait": None}
    assert loaded.significance == one.significance
    done = [step.done for step in one.run.history]
    assert done == pytest.approx(sorted(done))


def test_figures_come_only_from_completed_runs():
    found = bat_communities(KARATE, stability=9, rewirings=9, time_limit=1e-9)
    assert (found.confidence, found.consensus, found.significance) == (None, None, None)


def test_a_sweep_finds_both_levels_of_a_hierarchy(tmp_path):
    block = np.arange(16) // 4
    chance = np.where(block[:, None] == block, 0.15, 0.003) + 0.8 * np.eye(16)
    graph = nx.stochastic_block_model([15] * 16, chance, seed=0)
    sweep = resolution_sweep(graph, seed=0)
    table = sweep.to_frame()
    count_at = dict(zip(table.resolution, table.n_communities, strict=True))
    assert [count_at[low] for low, _ in sweep.stable_ranges] == [4, 16]
    peer = igraph.Graph.from_networkx(graph)
    random.seed(0)
    for found in sweep:
        leiden = peer.community_leiden("modularity", resolution=found.resolution, n_iterations=-1)
        assert found.score == pytest.approx(peer.modularity(found.labels, None, found.resolution))
        assert found.score >= peer.modularity(leiden, None, found.resolution) - 1e-9
    assert resolution_sweep(graph, seed=0, n_jobs=2) == sweep
    swarm_nx.save(sweep, tmp_path / "a.json")
    assert swarm_nx.load(tmp_path / "a.json").to_dict() == sweep.to_dict()


def test_a_random_graph_has_no_stable_range():
    assert resolution_sweep(nx.gnm_random_graph(300, 1500, seed=0), 10, seed=0).stable_ranges == []
