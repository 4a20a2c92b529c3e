"""`bat_hierarchy`, judged by networkx on each community's own subgraph."""

from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest

import swarm_nx
from swarm_nx import bat_hierarchy
from tests.support import cli, cli_json


@pytest.mark.parametrize("effort", ["fast", "normal"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_levels_nest_and_every_split_gains(kind, effort):
    edges = nx.powerlaw_cluster_graph(500, 3, 0.4, seed=2).edges
    graph = kind((f"n{u}", f"n{v}", {"weight": 1 + (u + v) % 3}) for u, v in edges)
    found = bat_hierarchy(graph, seed=1, effort=effort)
    louvain = nx.community.louvain_communities(graph, seed=0)
    assert len(found) > 2 and found[0].modularity > nx.community.modularity(graph, louvain)
    for upper, lower in pairwise(found):
        assert nx.community.is_partition(graph, lower) and len(lower) > len(upper)
        assert lower.modularity == pytest.approx(nx.community.modularity(graph, lower))
        for parent in upper:
            children = [each for each in lower if each <= parent]
            assert set().union(*children) == parent and (len(parent) > 10 or len(children) == 1)
            assert nx.community.modularity(graph.subgraph(parent), children) > -1e-9
    assert (len(found[-1][0]) > 10) == bool(found.notes[1:])
    assert found == bat_hierarchy(graph, seed=1, effort=effort, n_jobs=2)


def test_one_search_of_a_level_matches_a_search_of_each_community():
    graph = nx.connected_watts_strogatz_graph(1500, 6, 0.05, seed=0)
    top, below, *_ = bat_hierarchy(graph, seed=0)
    ours = theirs = 0
    for parent in top:
        part = nx.Graph(graph.subgraph(parent))
        ours += nx.community.modularity(part, [each for each in below if each <= parent])
        theirs += nx.community.modularity(part, nx.community.louvain_communities(part, seed=0))
    assert ours >= 0.995 * theirs


def test_what_has_no_split_stays_whole_with_a_note():
    graph = nx.disjoint_union_all([nx.complete_graph(30), nx.star_graph(40), nx.path_graph(200)])
    found = bat_hierarchy(graph, seed=0)
    assert [len(each) for each in found[-1] if len(each) > 10] == [41, 30]
    assert "max_size=10: 2, of up to 41 nodes" in found.notes[1]
    assert [len(bat_hierarchy(each)) for each in (nx.Graph(), nx.empty_graph(20))] == [1, 1]


def test_ids_are_unique_across_levels_in_every_table(tmp_path):
    graph = nx.karate_club_graph()
    found = bat_hierarchy(graph, max_size=4, seed=0)
    table = found.to_frame()
    assert list(table) == ["node", "level", "community", "parent"]
    assert table.groupby("community")["level"].nunique().max() == 1
    assert table.groupby("community").node.agg(set).tolist() == found.communities
    assert (table.parent.isna() == (table.level == 0)).all()
    below = table.dropna()
    assert all(n in found.communities[p] for n, p in zip(below.node, below.parent, strict=True))
    groups = swarm_nx.describe(found, graph)
    assert groups.parent.equals(table.groupby("community").parent.first().reset_index(drop=True))
    for row in groups.itertuples():
        members = found.communities[row.community]
        assert row.size == len(members) and set(row.hubs) <= members
        assert set(groups.level[row.tied_to]) <= {row.level}
    assert "club=" in groups.attributes[0][0]
    swarm_nx.save(found, tmp_path / "h.json")
    assert swarm_nx.load(tmp_path / "h.json").to_frame().equals(table)


def test_the_commands_take_a_hierarchy(tmp_path):
    saved, table = tmp_path / "h.json", tmp_path / "h.tsv"
    reply = cli_json("hierarchy", "example:karate", "--seed", 0, "--output", saved)
    scores = cli("evaluate", saved, "--graph", "example:karate")
    assert "0.41979" in scores.output and "top level" in scores.output
    assert cli("result", saved, "--per-group", "--output", table).exit_code == 0
    total = sum(level["n_communities"] for level in reply["levels"])
    assert pd.read_csv(table, sep="\t").community.tolist() == list(range(total))
    assert cli("enrich", saved, "--genes", "4", "--genes", "10").exit_code == 0
    for option, name in ("--output", "h.html"), ("--plot", "h.png"):
        assert cli("hierarchy", "example:karate", option, tmp_path / name).exit_code == 0


def test_a_given_top_level_is_kept():
    graph = nx.karate_club_graph()
    found = bat_hierarchy(graph, top=nx.get_node_attributes(graph, "club"), seed=0)
    assert list(map(len, found[0])) == [17, 17] and len(found[-1][0]) <= 10


@pytest.mark.parametrize("convert", [nx.to_pandas_edgelist, nx.to_scipy_sparse_array])
def test_a_hierarchy_is_described_from_any_kind_of_graph(convert):
    graph = nx.connected_caveman_graph(12, 4)
    found = bat_hierarchy(convert(graph), max_size=4, seed=0)
    densities = [nx.density(graph.subgraph(map(int, each))) for each in found.communities]
    assert swarm_nx.describe(found, convert(graph)).density.tolist() == pytest.approx(densities)
