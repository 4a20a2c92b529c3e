"""Questions about nodes, and the weights that were searched."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.stats import zscore

import swarm_nx
from swarm_nx import InputError, bat_communities, describe
from tests.support import call_tool, cli, cli_json, small_graphs


@pytest.fixture
def two_cliques(write):
    """The heaviest edge of a0 leads to the other clique, and no other edge does."""
    rows = [f"{g}{i},{g}{j},5\n" for g in "ab" for i in range(6) for j in range(i)]
    return write("source,target,weight\n" + "".join(rows) + "a0,b0,9\na0,b1,1\n", "friends.csv")


@given(small_graphs())
def test_each_nodes_figures_follow_their_definitions(graph):
    found = bat_communities(graph, seed=0, effort="fast")
    home = dict(zip(found.nodes, found.labels, strict=True))
    ties = {node: Counter() for node in graph}
    for u, v, weight in graph.edges(data="weight"):
        if u != v and weight:
            ties[u][v] += weight
            ties[v][u] += weight
    table = describe(found, graph, by="node")
    assert table.node.tolist() == list(graph)
    for row in table.itertuples():
        own = ties[row.node]
        by_group = [sum(x for v, x in own.items() if home[v] == g) for g in range(len(found))]
        expected = 1 - sum((x / sum(by_group)) ** 2 for x in by_group) if own else 0
        assert (row.community, row.inner_degree) == (home[row.node], by_group[row.community])
        assert (row.degree, row.participation) == pytest.approx((own.total(), expected))
        assert list(row.strongest_ties.values()) == sorted(own.values(), reverse=True)[:5]
        assert all(own[other] == weight for other, weight in row.strongest_ties.items())


def test_hubs_stand_out_within_their_group():
    graph = nx.les_miserables_graph()
    table = describe(bat_communities(graph, seed=0), graph, by="node")
    first = table[table.community == 0]
    assert first.inner_z.tolist() == pytest.approx(zscore(first.inner_degree))
    assert first.nlargest(1, "inner_z").node.item() == "Valjean"


def test_every_grouping_of_a_network_has_a_row_for_each_node():
    graph = nx.barbell_graph(5, 0)
    graph.add_node("alone")
    for search in swarm_nx.chemotaxis_communities, swarm_nx.bat_hierarchy, swarm_nx.bat_modules:
        table = describe(search(graph, seed=0), graph, by="node")
        assert table.node[table.participation > 0].tolist() == [4, 5]
    assert table.module.isna().tolist() == [False] * 10 + [True]
    layers = describe(swarm_nx.bat_layers([graph] * 2, seed=0), [graph] * 2, by="node")
    assert layers[layers.participation > 0][["node", "layer"]].values.tolist() == [
        [node, layer] for layer in (0, 1) for node in (4, 5)
    ]
    rows = np.random.default_rng(0).normal(size=(30, 3))
    with pytest.raises(InputError, match="rows of a table have no ties"):
        describe(swarm_nx.particle_clusters(rows, 2, seed=0), rows, by="node")


@pytest.mark.parametrize("command", ["communities", "fuzzy", "hierarchy"])
def test_summaries_name_the_bridge(command, two_cliques):
    first = cli_json(command, two_cliques, "--seed", 0)["connectors"][0]
    assert (first["node"], sorted(first["shares"].values())) == ("a0", [0.286, 0.714])
    assert cli(command, two_cliques).stdout.split("Bridges")[1].splitlines()[2].split()[0] == "a0"


def test_a_lookup_gives_the_strongest_ties_in_any_group(two_cliques, tmp_path):
    cli_json("communities", two_cliques, "--output", tmp_path / "a.json")
    asked = {"path": "a.json", "data": "friends.csv"}
    [home] = call_tool(tmp_path, "result", **asked, node="a0").structured_content["homes"]
    assert list(home["ties"].items())[:2] == [("b0", 9), ("a1", 5)]
    reply = call_tool(tmp_path, "result", **asked, by="node", output="nodes.tsv").structured_content
    assert reply["rows"][0][0] == "a0" and reply["rows"][0][-1].startswith("b0=9; a1=5")
    assert pd.read_csv(tmp_path / "nodes.tsv", sep="\t").participation.gt(0).sum() == 3
    assert "--data" in cli("result", tmp_path / "a.json", "--by", "node").stderr


def test_a_signed_result_gives_its_frustration():
    graph = nx.complete_graph(8)
    nx.set_edge_attributes(graph, {(u, v): 1 - 2 * (u < 4 <= v) for u, v in graph.edges}, "weight")
    graph[0][1]["weight"], graph[0][7]["weight"] = -0.5, 0.25
    expected = 0.75 / 26.75
    found = bat_communities(graph, signed=True, seed=0)
    assert found.frustration == pytest.approx(expected)
    assert "2.8% of the weight is frustrated" in str(found.summary())
    assert swarm_nx.bat_layers([graph] * 2, signed=True).frustration == pytest.approx(expected)


@pytest.mark.parametrize("weight", [None, "minutes"])
def test_describe_and_save_use_the_weights_that_were_searched(weight, tmp_path):
    graph = nx.karate_club_graph()
    nx.set_edge_attributes(graph, {(u, v): 1 + (u + v) % 4 for u, v in graph.edges}, "minutes")
    edges = nx.to_pandas_edgelist(graph)
    swarm_nx.save(bat_communities(graph, weight=weight, seed=0), tmp_path / "a.json")
    found = swarm_nx.load(tmp_path / "a.json")
    expected = pytest.approx([nx.conductance(graph, group, weight=weight) for group in found])
    for data in graph, edges:
        assert describe(found, data).conductance.tolist() == expected
        swarm_nx.save(found, tmp_path / "a.tsv", data, per_group=True)
        assert pd.read_csv(tmp_path / "a.tsv", sep="\t").conductance.tolist() == expected
    assert describe(found, graph, weight="weight").conductance.tolist() != expected
    only_minutes = edges.drop(columns="weight")
    for name in "a.html", "a.graphml":
        swarm_nx.save(found, tmp_path / name, only_minutes)
    assert nx.read_graphml(tmp_path / "a.graphml").number_of_edges() == 78


def test_a_saved_result_reads_its_file_as_the_search_did(two_cliques, tmp_path):
    cli_json("communities", two_cliques, "--unweighted", "--output", tmp_path / "a.json")
    reply = cli_json("result", tmp_path / "a.json", "--data", two_cliques, "--node", "a0")
    assert set(reply["homes"][0]["ties"].values()) == {1}


def test_a_description_leaves_out_what_tells_no_group_apart():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(120, 2)) + np.repeat([[0], [9]], 60, 0), columns=[*"xy"])
    table["site"], table["kind"] = rng.choice([*"AB"], 120), np.repeat(["low", "high"], 60)
    with pytest.warns(swarm_nx.InputWarning, match="Left out"):
        labels = describe(swarm_nx.particle_clusters(table, 2, seed=0), table).labels
    assert sorted(labels) == [["kind=high (60 of 60)"], ["kind=low (60 of 60)"]]
    graph = nx.barbell_graph(5, 0)
    assert "tied to" not in str(bat_communities(graph, seed=0).summary())
    assert "of the layers" not in str(swarm_nx.bat_layers([graph] * 3, seed=0).summary())


def test_layers_without_nodes_and_columns_with_two_levels_can_be_described():
    assert describe(swarm_nx.bat_layers([nx.Graph()], seed=0), [nx.Graph()]).empty
    columns = pd.MultiIndex.from_product([["u", "v"], ["mean", "sd"]])
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=columns)
    assert describe(swarm_nx.particle_clusters(table, 2, seed=0), table)["size"].sum() == 30


def test_evaluate_gives_each_note_once(write, tmp_path):
    path = write("a\tb\t1.5\nb\tc\t2.5\na\tc\t0.5\nd\te\t1.5\n", "plain.tsv")
    cli_json("communities", path, "--output", saved := tmp_path / "a.json")
    notes = cli_json("evaluate", saved, "--reference", saved, "--graph", path)["notes"]
    assert len(notes) == len(set(notes)) > 0
