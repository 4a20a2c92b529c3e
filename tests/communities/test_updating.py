"""`bat_hierarchy(update=)`: what stays, what changes, and under which ids."""

import pickle
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import swarm_nx
from swarm_nx import InputError, bat_hierarchy
from tests.support import call_tool, cli, cli_json

SAVED = Path(__file__).parents[1] / "saved/format-2"


def by_id(found):
    return found.to_frame().groupby("community").node.agg(frozenset).to_dict()


def leaves(found):
    return {(i, frozenset(found[-1][c])) for c, i in enumerate(found.level_ids[-1])}


def edited(graph, rng, count):
    """With edges and nodes added and removed, and weights changed."""
    graph = graph.copy()
    for step in rng.integers(5, size=count):
        nodes, edges = list(graph), list(graph.edges)
        u, v = (nodes[i] for i in rng.integers(len(nodes), size=2))
        edge = edges[rng.integers(len(edges))]
        if step < 2:
            graph.add_edge(u, v if step else int(rng.integers(10**6)))
        elif step == 2:
            graph.remove_edge(*edge)
        elif step == 3:
            graph.remove_node(u)
        else:
            graph.edges[edge]["weight"] = 5
    return graph


@pytest.mark.parametrize("seed", range(6))
def test_a_chain_of_updates_keeps_every_promise(seed):
    rng, kind = np.random.default_rng(seed), [nx.Graph, nx.DiGraph][seed % 2]
    graph = kind(list(nx.powerlaw_cluster_graph(300, 2, 0.5, seed=seed).edges))
    old = bat_hierarchy(graph, max_size=6, seed=seed)
    used = set(by_id(old))
    for count in 1, 5, 60, 5, 20:
        graph = edited(graph, rng, count)
        new = bat_hierarchy(graph, update=old, seed=seed)
        before, after = by_id(old), by_id(new)
        assert len(after) == sum(map(len, new)) and not (after.keys() - before.keys()) & used
        for number in before.keys() & after.keys():
            both = len(before[number] & after[number])
            assert 2 * both > max(len(before[number]), len(after[number]))
        for depth, level in enumerate(old):
            same = set(map(frozenset, level)) & set(map(frozenset, new[depth]))
            kept = {before[i] for i in old.level_ids[depth] if after.get(i) == before[i]}
            assert same <= kept
        expected = dict.fromkeys(before.keys() - after.keys(), "gone")
        expected |= {i: "changed" for i in after if before.get(i) != after[i]}
        expected |= dict.fromkeys(after.keys() - before.keys(), "new")
        changes = new.changes()
        assert dict(zip(changes.community, changes.change, strict=True)) == expected
        for row in changes.itertuples():
            was, now = (each.get(row.community, set()) for each in (before, after))
            assert (row.size, row.joined, row.left) == (len(now), len(now - was), len(was - now))
        for upper, lower in pairwise(new):
            assert lower.modularity == pytest.approx(nx.community.modularity(graph, lower))
            for parent in upper:
                children = [each for each in lower if each <= parent]
                assert set().union(*children) == parent and (len(parent) > 6 or len(children) == 1)
                if len(children) > 1:
                    assert nx.community.modularity(graph.subgraph(parent), children) > -1e-9
        assert all(nx.is_connected(nx.Graph(graph.subgraph(each))) for each in new[-1])
        old, used = new, used | after.keys()


@pytest.mark.parametrize(("share", "kept", "loss"), [(0.01, 0.9, 0.005), (0.05, 0.75, 0.01)])
def test_new_edges_leave_most_leaves_as_they_were(share, kept, loss):
    graph = nx.connected_watts_strogatz_graph(3000, 6, 0.1, seed=0)
    old = bat_hierarchy(graph, seed=0)
    rng = np.random.default_rng(0)
    graph.add_edges_from(rng.integers(3000, size=(int(share * graph.size()), 2)).tolist())
    new = bat_hierarchy(graph, update=old, seed=1)
    assert len(leaves(old) & leaves(new)) >= kept * len(old[-1]) and not new.verdicts()
    assert new[0].modularity >= (1 - loss) * bat_hierarchy(graph, seed=1)[0].modularity
    assert new == bat_hierarchy(graph, update=old, seed=1, n_jobs=2)


def test_the_same_graph_in_another_form_changes_nothing(tmp_path):
    graph = nx.les_miserables_graph()
    swarm_nx.save(old := bat_hierarchy(graph, max_size=5, resolution=1.2), tmp_path / "old.json")
    table = nx.to_pandas_edgelist(graph).sample(frac=1, random_state=0)
    new = bat_hierarchy(table, update=swarm_nx.load(tmp_path / "old.json"))
    assert by_id(new) == by_id(old) and new.changes(edges=True).empty
    assert (new.max_size, new[0].resolution) == (5, 1.2)
    assert "check that weights" in bat_hierarchy(graph, weight=None, update=old).notes[-1]
    assert set(old.changes().change) == {"new"} and len(old.changes()) == len(old.communities)


def test_other_edges_among_the_same_members_are_listed_on_request():
    graph = nx.ring_of_cliques(6, 8)
    old = bat_hierarchy(graph, seed=0)
    graph.edges[2, 3]["weight"] = 2
    new = bat_hierarchy(graph, update=old)
    [(number, change)] = new.changes(edges=True)[["community", "change"]].values.tolist()
    assert new.changes().empty and (new.communities[number], change) == (set(range(8)), "rewired")


def test_new_nodes_join_their_neighbours_or_found_a_community():
    graph = nx.ring_of_cliques(6, 8)
    old = bat_hierarchy(graph, seed=0)
    graph.add_edges_from(("new", v) for v in range(8))
    graph.add_edges_from([*nx.complete_graph("abcdef").edges, ("a", 20)])
    for options in {"top": old[0]}, {"update": old}, {"top": old[0], "update": old}:
        top = bat_hierarchy(graph, seed=0, **options)[0]
        assert {"new", *range(8)} in top and set("abcdef") in top and len(top) == 7


def test_a_given_top_level_outlasts_updates():
    graph = nx.karate_club_graph()
    old = bat_hierarchy(graph, top=nx.get_node_attributes(graph, "club"), seed=0)
    graph.add_edges_from([(8, 30), (8, 29), (8, 31), (34, 33)], weight=9)
    new = bat_hierarchy(graph, update=old, seed=0)
    assert [each - {34} for each in new[0]] in (old[0], old[0][::-1]) and {33, 34} <= new[0][0]


def test_a_leaf_that_outgrows_the_limit_is_split():
    graph = nx.disjoint_union_all([nx.path_graph(4), *[nx.complete_graph(4)] * 30])
    old = bat_hierarchy(graph, max_size=4, seed=0)
    nx.add_path(graph, [3, *range(200, 208)])
    new = bat_hierarchy(graph, update=old, seed=0)
    assert (len(old), len(new), len(new[-1][0])) == (1, 2, 4)
    nx.add_path(graph, range(207, 220))
    newer = bat_hierarchy(graph, update=new, seed=0)
    assert (len(newer), len(newer[-1][0])) == (2, 4) and len(leaves(new) & leaves(newer)) >= 30
    assert bat_hierarchy(nx.Graph(), update=newer).change_counts()["gone"] == sum(map(len, newer))
    assert bat_hierarchy(graph, update=bat_hierarchy(nx.Graph())).change_counts()["gone"] == 0


def test_it_says_when_a_fresh_search_would_be_better():
    graph = nx.planted_partition_graph(8, 40, 0.25, 0.005, seed=0)
    old = bat_hierarchy(graph, seed=0)
    graph.add_edges_from((u, v) for u in range(320) for v in range(u + 16, 320, 16))
    assert "fresh search would be clearly better" in bat_hierarchy(graph, update=old).verdicts()[0]


def test_an_update_finishes_what_a_time_limit_cut_short():
    graph = nx.connected_watts_strogatz_graph(600, 4, 0.05, seed=0)
    old = bat_hierarchy(graph, seed=0, time_limit=1e-6)
    assert len(old[-1][0]) > 10 >= len(bat_hierarchy(graph, update=old)[-1][0])


def test_hierarchies_of_earlier_releases_serve():
    pickled = pickle.loads((SAVED / "hierarchy.pickle").read_bytes())
    for old in swarm_nx.load(SAVED / "hierarchy.json"), pickled:
        graph = nx.karate_club_graph()
        graph.add_edge(34, 16)
        new = bat_hierarchy(graph, update=old, seed=0)
        assert new.change_counts() == {"new": 0, "changed": 2, "gone": 0}
        assert "kept no record" in new.notes[-1]


def test_what_cannot_be_updated_is_refused():
    graph = nx.karate_club_graph()
    old = bat_hierarchy(graph, max_size=5)
    for other, options, message in [
        (graph, {"update": old[0]}, "a Communities, not a hierarchy"),
        (graph, {"update": old, "max_size": 10}, "has max_size=5, which an update keeps"),
        (graph, {"update": old, "resolution": 2}, "has resolution=1"),
        (nx.path_graph("abc"), {"update": old}, "names no node of the graph"),
    ]:
        with pytest.raises(InputError, match=message):
            bat_hierarchy(other, **options)


def test_every_table_and_tool_uses_the_kept_ids(tmp_path):
    graph = nx.relabel_nodes(nx.ring_of_cliques(20, 4), "n{}".format)
    swarm_nx.save(bat_hierarchy(graph, max_size=4, seed=0), old := tmp_path / "old.json")
    graph.remove_nodes_from(swarm_nx.load(old).communities[0])
    graph.add_edges_from([*nx.complete_graph("abcdefghijklmnopq").edges, ("a", "n41")])
    nx.to_pandas_edgelist(graph).to_csv(edges := tmp_path / "edges.csv", index=False)
    reply = cli_json("hierarchy", edges, "--update", old, "--output", tmp_path / "new.json")
    new = swarm_nx.load(tmp_path / "new.json")
    members, home = by_id(new), swarm_nx.load(old).next_id
    assert {i: each for i, each in enumerate(new.communities) if each} == members
    assert (
        "a" in members[home] and home in reply["changes"]["new"] and 0 in reply["changes"]["gone"]
    )
    assert all(set(each["members"]) <= members[each["id"]] for each in reply["communities"])
    assert all(each["node"] in members[each["group"]] for each in reply["connectors"])
    for row in swarm_nx.describe(new, graph).itertuples():
        assert set(row.hubs) <= members[row.community] and set(row.tied_to) <= members.keys()
    roles = swarm_nx.describe(new, graph, by="node")
    assert all(row.node in members[row.community] for row in roles.itertuples())
    assert all({"a", "b"} <= members[i] for i in swarm_nx.enrich(new, ["a", "b"]).group)
    assert cli_json("result", tmp_path / "new.json", "--node", "a")["homes"][0]["size"] == 17
    for name in "new.tsv", "new.html":
        words = "--data", edges, "--per-group", "--output", tmp_path / name
        assert cli("result", tmp_path / "new.json", *words).exit_code == 0
    table = pd.read_csv(tmp_path / "new.tsv", sep="\t", index_col="community")
    assert table.members.str.split("|").map(frozenset).to_dict() == members
    assert table.change[home] == "new" and pickle.loads(pickle.dumps(new)).lineage == new.lineage
    served = call_tool(tmp_path, "hierarchy", path="edges.csv", update="old.json")
    assert served.structured_content["change_counts"] == reply["change_counts"]


def test_communities_that_hold_all_of_their_parent_are_marked():
    graph = nx.les_miserables_graph()
    old = swarm_nx.bat_hierarchy(graph, seed=0)
    graph.add_edges_from([("Newcomer", "Valjean"), ("Newcomer", "Myriel")], weight=1)
    new = swarm_nx.bat_hierarchy(graph, update=old, seed=0)
    table = swarm_nx.describe(new, graph).dropna(subset="parent")
    same = {
        child
        for child, parent in zip(table["community"], table["parent"], strict=True)
        if new.communities[child] == new.communities[parent]
    }
    assert same and set(table["community"][table["same_as_parent"]]) == same
    changes = new.changes()
    assert changes["same_as_parent"].tolist() == changes["community"].isin(same).tolist()
