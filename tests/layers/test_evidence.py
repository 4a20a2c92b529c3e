"""Gaps in time, the evidence of layers, and the coupling that it chooses."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import swarm_nx
from swarm_nx import bat_layers
from swarm_nx_adapters.examples.graphs import planted_drift
from tests.support import cli, cli_json

NOTHING = "Nothing shown beyond chance"


def teams(*present):
    return nx.compose_all(nx.complete_graph(range(10 * g, 10 * g + 10)) for g in present)


@pytest.mark.parametrize("coupling", ["auto", 0, 1])
def test_a_silent_community_returns_as_itself(coupling):
    layers = [teams(0, 1, 2), teams(0, 1, 2), teams(1, 2), teams(1), teams(0, 1, 2)]
    found = bat_layers(layers, coupling=coupling, seed=0)
    assert found.sizes().values.tolist() == [[10] * 5, [10, 10, 10, 0, 10], [10, 10, 0, 0, 10]]
    assert found.events().empty and found.moves().empty and not found.verdicts()


def test_moves_and_merges_are_seen_across_a_gap():
    apart = nx.barbell_graph(6, 0)
    layers = [apart, nx.path_graph("xy"), nx.complete_graph(12), apart]
    found = bat_layers(layers, coupling=0.05, seed=0)
    told = found.events()[["layer", "event"]].values.tolist()
    assert sorted(told) == [[1, "birth"], [1, "merge"], [2, "death"], [3, "split"]]
    assert found.moves().layer.tolist() == [2] * 6 + [3] * 6


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("weight", [None, "weight"])
def test_one_layer_has_the_evidence_of_its_graph(kind, weight):
    graph = kind(nx.disjoint_union(nx.les_miserables_graph(), nx.ring_of_cliques(5, 5)))
    single = swarm_nx.bat_communities(graph, weight=weight, seed=0)
    found = bat_layers([graph], weight=weight, initial=list(single), seed=0)
    assert sorted(map(sorted, found.node_sets())) == sorted(map(sorted, single))
    assert found.evidence == pytest.approx(single.evidence)


def test_the_evidence_follows_its_formula():
    layers = [nx.planted_partition_graph(2, 20, 0.5, 0.03, seed=s) for s in (3, 4)]
    # With no edge in both layers, nothing is discounted for persistence.
    layers[1].remove_edges_from(layers[0].edges)
    layers[1] = nx.relabel_nodes(layers[1], {0: 39, 39: 0})
    assert not any(nx.number_of_isolates(graph) for graph in layers)
    found = bat_layers(layers, coupling=0.5, seed=0)
    assert (len(found), len(found.moves())) == (2, 2)
    rows = np.zeros((2, 4))
    for s, graph in enumerate(layers):
        squares, m = sum(d * d for _, d in graph.degree), graph.size()
        for group, nodes in found.in_layer(s).items():
            degrees = np.array([d for _, d in graph.degree(nodes)])
            expected = m * (degrees.sum() ** 2 - (degrees**2).sum()) / (4 * m * m - squares)
            pairs = math.comb(len(nodes), 2)
            rows[group] += graph.subgraph(nodes).size(), expected, pairs, degrees.sum() / 2
    edges = sum(graph.size() for graph in layers)
    rest = np.array([edges, edges, 2 * math.comb(40, 2)]) - rows[:, :3].sum(axis=0)
    fit = sum(
        e * math.log(e / x) + (p - e) * math.log((p - e) / (p - x))
        for e, x, p in [*rows[:, :3], rest]
    )
    cost = np.log(rows[:, 2:].min(axis=1) + 1).sum()
    cost += math.log(math.comb(40, 20) * 39) + math.log(41 * math.comb(40, 2))
    assert found.evidence == pytest.approx((fit - cost) / math.log(2))


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("coupling", ["auto", 1])
@pytest.mark.parametrize("kind", ["independent", "repeated", "growing"])
def test_random_layers_say_first_that_they_show_nothing(kind, coupling, ordered):
    graphs = [nx.gnm_random_graph(200, 1000, seed=i) for i in range(6)]
    if kind != "independent":
        edges = np.random.default_rng(0).permutation(graphs[0].edges).tolist()
        graphs = [nx.Graph(edges[: 500 + 100 * i if kind == "growing" else None]) for i in range(6)]
    found = bat_layers(graphs, coupling=coupling, ordered=ordered, seed=0, effort="fast")
    assert str(found.summary()).startswith(NOTHING)


@pytest.mark.parametrize(
    ("drift", "mixing"), [(0.02, 0.65), (0.1, 0.55), (0.3, 0.45), (0.3, 0.55), (1, 0.3)]
)
def test_auto_is_about_as_true_as_the_best_coupling(drift, mixing):
    edges, layer, homes = planted_drift(300, 6, 8, mixing=mixing, drift=drift)
    table = pd.DataFrame({"source": edges.sources, "target": edges.targets, "layer": layer})

    def mean_ami(coupling):
        frame = bat_layers(table, coupling=coupling, seed=0).to_frame()
        by_layer = frame.groupby("layer")
        return np.mean(
            [adjusted_mutual_info_score(homes[s][x.node], x.community) for s, x in by_layer]
        )

    assert mean_ami("auto") > max(map(mean_ami, (0.1, 0.3, 1, 3, 10))) - 0.03


def test_sparse_contacts_give_one_community_a_class():
    rng, classes = np.random.default_rng(0), np.arange(120) % 4
    one, other = np.triu_indices(120, 1)
    liking = rng.gamma(0.3, size=len(one)) * np.where(classes[one] == classes[other], 1, 0.05)
    hours = []
    for hour in range(40):
        present = rng.random(4) < 0.7
        met = rng.random(len(one)) < 0.2 * liking * present[classes[one]] * present[classes[other]]
        hours.append(pd.DataFrame({"source": one[met], "target": other[met], "time": hour}))
    found = bat_layers(pd.concat(hours), seed=0)
    frame = found.to_frame()
    assert (
        len(found) == 4 and adjusted_mutual_info_score(classes[frame.node], frame.community) > 0.95
    )
    assert "Strong evidence" in found.findings()[1]


def test_the_chosen_coupling_repeats_the_result_and_is_saved(tmp_path):
    graph = swarm_nx.read_graph("example:drift")
    found = bat_layers(graph, seed=3)
    again = bat_layers(graph, coupling=found.coupling, seed=3, n_jobs=2)
    assert (again, again.evidence, again.automatic) == (found, found.evidence, False)
    assert swarm_nx.evaluate(found, graph=graph)["modularity"] == pytest.approx(found.modularity)
    swarm_nx.save(found, tmp_path / "found.json")
    assert swarm_nx.load(tmp_path / "found.json").findings() == found.findings()
    hurried = bat_layers(graph, seed=3, time_limit=1e-6)
    assert hurried.run.stop_reason == "time_limit" and hurried.evidence > 0


def test_signed_layers_say_that_nothing_chose_their_coupling():
    graph = nx.Graph([(0, 1, {"weight": 1}), (1, 2, {"weight": -1})])
    found = bat_layers([graph, graph], signed=True)
    assert (found.coupling, found.evidence) == (1, None)
    assert "evidence is not computed" in str(found.summary())


def test_the_command_tells_the_coupling_and_the_sizes():
    reply = cli_json("layers", "example:drift", "--seed", 0)
    assert reply["evidence"] > 0 and f"coupling of {reply['coupling']:g}" in str(reply["findings"])
    assert [sum(sizes) for sizes in reply["sizes"].values()] == [200] * 12
    assert cli_json("layers", "example:drift", "--coupling", "inf")["coupling"] == "inf"
    assert "Size of each community, by layer:" in cli("layers", "example:drift").stdout
    for wrong in ("--coupling", "best"), ("--coupling", "nan"), ("--min-score", "nan"):
        assert cli("layers", "example:drift", *wrong).exit_code != 0
