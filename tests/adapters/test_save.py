import errno
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import Mock

import igraph
import networkx as nx
import pandas as pd
import pytest

import swarm_nx
from swarm_nx import InputError
from swarm_nx_adapters.formats.writers import write_atomically
from tests.adapters.test_read_graph import edges_of
from tests.support import AWKWARD_NAMES, awkward_graph, cli_json

NAMES = ["=1+1", "@cmd", "-5", "NA", "007", 'a,"b"\tc']
# Never edit this: files that users saved in format 1 must keep opening.
FORMAT_1 = """{"format": "swarm-nx", "version": 1, "kind": "communities", "run": {"seed": 7,
"effort": "fast", "seconds": 0.5, "stop_reason": "budget", "history": [[0.25, 1.0, 0.5]]},
"modularity": 0.5, "score": 0.5, "objective": "modularity", "resolution": 1.0,
"nodes": ["a", 2, [3, "x"], "d"], "labels": [0, 0, 1, 1]}"""


@pytest.fixture
def found():
    return swarm_nx.bat_communities(nx.path_graph(NAMES), seed=0)


@pytest.mark.parametrize(
    ("name", "separator", "expected"),
    [("a.tsv", "\t", NAMES), ("a.CSV", ",", ["'=1+1", "'@cmd", *NAMES[2:]])],
)
def test_tsv_is_exact_and_csv_holds_no_formula(found, tmp_path, name, separator, expected):
    swarm_nx.save(found, tmp_path / name)
    table = pd.read_csv(tmp_path / name, sep=separator, dtype={"node": str}, na_filter=False)
    assert table.to_dict("list") == {"node": expected, "community": found.labels.tolist()}


def test_json_comes_back_whole(found, tmp_path):
    swarm_nx.save(found, tmp_path / "a.json")
    loaded = swarm_nx.load(tmp_path / "a.json")
    assert str(loaded.summary()) == str(found.summary())
    assert (loaded, loaded.run, loaded.to_dict()) == (found, found.run, found.to_dict())


def test_format_1_opens(write):
    loaded = swarm_nx.load(write(FORMAT_1))
    assert loaded == [{"a", 2}, {(3, "x"), "d"}]
    assert (loaded.modularity, loaded.run.seed, loaded.run.history[0].score) == (0.5, 7, 0.5)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (FORMAT_1.replace('"version": 1', '"version": 99'), "later release"),
        (FORMAT_1.replace("0, 0, 1, 1", "0, 1"), "not a whole"),
        (FORMAT_1[:-9], "not a whole"),
        ("[1]", "not a whole"),
    ],
)
def test_other_json_is_refused(write, content, words):
    with pytest.raises(InputError, match=words):
        swarm_nx.load(write(content))


def test_a_failed_write_keeps_the_old_file(write):
    path = write("precious", "a.json")
    with pytest.raises(InputError, match="JSON cannot hold"):
        swarm_nx.save(swarm_nx.bat_communities(nx.path_graph([object(), object()])), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["precious"]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "parquet", "json", "graphml", "gexf"])
def test_random_results_are_read_back_whatever_the_names(tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    for seed in range(30):
        graph, path = awkward_graph(seed), tmp_path / f"a.{suffix}"
        found = swarm_nx.bat_communities(graph, effort="fast", seed=0)
        for per_group in False, True:
            swarm_nx.save(found, path, graph, per_group=per_group)
            assert swarm_nx.read_groups(path) == found
        if suffix in ("graphml", "gexf"):
            expected = edges_of(igraph.Graph.from_networkx(graph, "name"))
            assert edges_of(swarm_nx.read_graph(path)) == expected


def test_gmt_is_read_back_or_refused(tmp_path):
    refused = set()
    for name in AWKWARD_NAMES:
        found = swarm_nx.bat_communities(nx.empty_graph([name, "z"]), seed=0)
        try:
            swarm_nx.save(found, tmp_path / "a.gmt")
        except InputError:
            refused.add(name)
        else:
            assert swarm_nx.read_groups(tmp_path / "a.gmt") == found
    assert refused == {"a\tb", "a\nb", " padded ", "Zoe\u0308", "a\xa0b"}


@pytest.mark.parametrize("suffix", ["graphml", "gexf"])
@pytest.mark.parametrize("host", ["networkx", "igraph", "file"])
def test_exports_keep_the_graphs_attributes_and_add_ours(tmp_path, suffix, host):
    graph, path = nx.Graph(), tmp_path / f"a.{suffix}"
    graph.add_node("Jon Snow", age=14, community="north", alive=True)
    graph.add_node("Arya", age=9, community="north", alive=False)
    graph.add_edge("Jon Snow", "Arya", weight=2.5, kind="kin", since=298)
    if host == "file":
        nx.write_gml(graph, tmp_path / "a.gml")
        cli_json("communities", tmp_path / "a.gml", "--stability", 2, "--output", path)
    else:
        data = graph if host == "networkx" else igraph.Graph.from_networkx(graph, "name")
        swarm_nx.save(swarm_nx.bat_communities(data, stability=2, seed=0), path, data)
    read = getattr(nx, f"read_{suffix}")(path)
    expected = {"age": 14, "alive": True, "original_community": "north"}
    assert (expected | {"community": 0, "confidence": 1}).items() <= next(
        iter(read.nodes.values())
    ).items()
    assert graph.edges["Arya", "Jon Snow"].items() <= next(iter(read.edges.values())).items()
    assert suffix == "gexf" or all(re.fullmatch(r"[\w.:-]+", node) for node in read)
    assert swarm_nx.read_graph(path).vs["name"] == list(graph)


@pytest.mark.parametrize("search", [swarm_nx.bat_modules, swarm_nx.chemotaxis_communities])
def test_overlapping_groups_come_back_from_an_export(tmp_path, search):
    graph = swarm_nx.read_graph("example:complexes")
    found = search(graph, effort="fast", seed=0)
    assert sum(map(len, found)) > len(set().union(*found))
    for name in "a.graphml", "a.tsv":
        swarm_nx.save(found, tmp_path / name, graph)
        assert swarm_nx.read_groups(tmp_path / name) == found


def test_csv_tells_excel_that_it_is_utf8(tmp_path):
    swarm_nx.save(swarm_nx.bat_communities(nx.path_graph(["Zoë", "b"])), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith("node,community\nZoë".encode("utf-8-sig"))


@pytest.mark.parametrize("hard_links", [True, False])
def test_only_one_of_several_writers_creates_a_file(tmp_path, monkeypatch, hard_links):
    def create(content):
        with suppress(InputError):
            write_atomically(tmp_path / "a", content, overwrite=False)
            return content

    if not hard_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    with ThreadPoolExecutor(4) as pool:
        created = list(filter(None, pool.map(create, [b"1", b"2", b"3", b"4"])))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == created


def test_a_long_name_or_a_full_disk_is_our_own_error(found, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Cannot write"):
        swarm_nx.save(found, tmp_path / f"{'a' * 300}.tsv")
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(type(tmp_path), "write_bytes", Mock(side_effect=full))
    with pytest.raises(InputError, match="No space left"):
        swarm_nx.save(found, tmp_path / "a.tsv")
    assert not list(tmp_path.iterdir())


def test_edited_groups_are_refused_and_sorted_ones_keep_their_numbers(tmp_path):
    found = swarm_nx.bat_communities(nx.path_graph("abcdef"), seed=0)
    found.reverse()
    swarm_nx.save(found, tmp_path / "a.gmt")
    assert swarm_nx.read_groups(tmp_path / "a.gmt") == found[::-1]
    found[0].update(found.pop())
    with pytest.raises(InputError, match="edited"):
        swarm_nx.save(found, tmp_path / "a.json")


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "parquet"])
def test_biclusters_are_read_back_whatever_the_names(tmp_path, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    matrix = swarm_nx.read_matrix("example:blocks")
    planted = swarm_nx.bat_biclusters(matrix, 1, effort="fast", seed=0)[0].rows
    names = dict(zip(planted, AWKWARD_NAMES, strict=False))
    found = swarm_nx.bat_biclusters(matrix.rename(index=names), 1, effort="fast", seed=0)
    swarm_nx.save(found, tmp_path / f"a.{suffix}")
    assert "#ai" in found[0].rows
    assert swarm_nx.read_biclusters(tmp_path / f"a.{suffix}") == [(found[0].rows, found[0].columns)]
