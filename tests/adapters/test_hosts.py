"""The networkx backend and the igraph methods."""

import os
import random
import subprocess
import sys
from inspect import signature

import igraph
import networkx as nx
import numpy as np
import pytest

import swarm_nx
from tests.support import potts, python


@pytest.mark.parametrize("name", ["louvain_communities", "leiden_communities"])
def test_a_changed_weight_changes_the_answer(name):
    graph = nx.cycle_graph(4)
    for weights, (u, v) in ([50, 0, 50, 0], (0, 1)), ([0, 50, 0, 50], (1, 2)):
        for node, weight in enumerate(weights):
            graph[node][(node + 1) % 4]["weight"] = weight
        assert {u, v} in getattr(nx.community, name)(graph, backend="swarm", seed=0)
    assert not graph.__networkx_cache__["backends"]


def test_our_keywords_and_igraph_graphs_pass_through():
    graph = igraph.Graph.Famous("Zachary")
    found = nx.community.louvain_communities(graph, backend="swarm", effort="normal", n_jobs=2)
    assert (found.run.effort, round(found.modularity, 5)) == ("normal", 0.41979)


@pytest.mark.parametrize(
    "seed", [lambda: 5, lambda: np.random.RandomState(5), lambda: np.random.default_rng(5)]
)
def test_networkx_seeds_repeat(seed):
    graph = nx.gnm_random_graph(300, 900, seed=0)
    first, second = (
        nx.community.louvain_communities(graph, seed=seed(), backend="swarm") for _ in "12"
    )
    assert first == second


@pytest.mark.parametrize("method", ["louvain", "leiden"])
@pytest.mark.parametrize("ours", [{}, {"effort": "normal"}])
def test_no_level_is_worse_than_networkxs_own(method, ours):
    graph, options = nx.planted_partition_graph(6, 60, 0.2, 0.005, seed=1), {"seed": 1}
    partitions = getattr(nx.community, f"{method}_partitions")
    communities = getattr(nx.community, f"{method}_communities")
    if "metric" in signature(partitions).parameters:
        options["metric"] = "modularity"
    levels = list(partitions(graph, backend="swarm", **options, **ours))
    if "networkx" in partitions.backends:
        theirs = list(partitions(graph, backend="networkx", **options))
    else:
        theirs = list(nx.community.louvain_partitions(graph, seed=1))
    for depth, their_level in enumerate(theirs, 1):
        found = communities(graph, max_level=depth, backend="swarm", **options, **ours)
        assert found == levels[:depth][-1]
        least = nx.community.modularity(graph, their_level) - 1e-12
        assert nx.community.modularity(graph, found) >= least


@pytest.mark.skipif(not hasattr(nx.community, "constant_potts_model"), reason="needs networkx 3.7")
@pytest.mark.parametrize("directed", [False, True])
def test_leiden_defaults_to_networkxs_potts_model(directed):
    graph = nx.gnm_random_graph(40, 160, seed=0, directed=directed)
    found = nx.community.leiden_communities(graph, resolution=0.2, seed=0, backend="swarm")
    expected = nx.community.constant_potts_model(graph, found, resolution=0.2)
    assert found.score == pytest.approx(expected) == pytest.approx(potts(graph, found, 0.2))


def test_the_environment_switches_an_unedited_script():
    script = """import networkx as nx
for options in {}, {"resolution": -1}:
    print(type(nx.community.louvain_communities(nx.karate_club_graph(), **options)).__name__)"""
    printed = python(script, env=os.environ | {"NETWORKX_BACKEND_PRIORITY": "swarm"})
    assert printed.split() == ["Communities", "list"]


@pytest.mark.parametrize(
    ("edges", "weight", "resolution", "ours"),
    [(100, 2, 1, True), (20, 2, 1, False), (100, -1, 1, False), (100, 2, -1, False)],
)
def test_networkx_answers_what_the_backend_declines(edges, weight, resolution, ours):
    graph = nx.path_graph(edges + 1)
    graph[0][1]["weight"] = weight
    with nx.config.backend_priority(algos=["swarm"]):
        found = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
    assert nx.community.is_partition(graph, found)
    assert isinstance(found, swarm_nx.Communities) == ours


def test_importing_networkx_stays_light_and_patches_nothing():
    code = """import sys, networkx, swarm_nx
heavy = sorted({"numpy", "numba"} & set(sys.modules))
print(heavy, hasattr(networkx.community, "bat_communities"))"""
    assert python(code) == "[] False"


def test_networkxs_own_suites_pass(tmp_path):
    suites = [f"networkx.algorithms.community.tests.test_{name}" for name in ("louvain", "leiden")]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--pyargs", *suites],
        env=os.environ | {"NETWORKX_TEST_BACKEND": "swarm", "NETWORKX_FALLBACK_TO_NX": "True"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert "xfailed" in done.stdout  # which shows that the backend was in use


def test_community_bat_keeps_igraphs_conventions():
    graph = igraph.Graph.from_networkx(nx.karate_club_graph())
    graph.vs["name"] = list(map(str, range(34)))
    assert round(swarm_nx.community_bat(graph).modularity, 4) == 0.4198
    for weights in "weight", graph.es["weight"], np.array(graph.es["weight"]):
        found = swarm_nx.community_bat(graph, weights, resolution=2)
        assert isinstance(found, igraph.VertexClustering)
        expected = graph.modularity(found.membership, "weight", 2)
        assert found.modularity == pytest.approx(expected)
        assert found.recalculate_modularity() == pytest.approx(expected)
    for weights, words in ([1, 2], "2 weights for 78"), ("cost", "'cost'"):
        with pytest.raises(swarm_nx.InputError, match=words):
            swarm_nx.community_bat(graph, weights)


def test_community_bat_draws_its_seed_from_random():
    def seed_after(state):
        random.seed(state)
        return swarm_nx.community_bat(igraph.Graph.Ring(9)).run.seed

    assert seed_after(1) == seed_after(1) != seed_after(2)
