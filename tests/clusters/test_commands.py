import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import swarm_nx
from swarm_nx_adapters.examples.tables import iris
from tests.support import call_tool, cli, cli_json

QUICK = "--control", "control", "--effort", "fast", "--seed", 0


@pytest.fixture
def study(tmp_path):
    """Unlogged intensities without a signal, and their groups in reverse order."""
    levels = swarm_nx.read_matrix("example:expression").iloc[10:400]
    (2**levels).to_csv(tmp_path / "levels.csv")
    groups = reversed(levels.attrs["samples"]["group"].items())
    (tmp_path / "groups.csv").write_text("".join(f"{name},{group}\n" for name, group in groups))
    (tmp_path / "symbols.csv").write_text("".join(f"{g},{g.upper()}\n" for g in levels.index))
    return tmp_path


def test_clusters_through_both_doors(tmp_path):
    reply = cli_json("clusters", "example:blobs", "--seed", 1, "--output", tmp_path / "out.json")
    served = call_tool(tmp_path, "clusters", path="example:blobs", seed=1).structured_content
    assert reply["n_clusters"] == 12 and len(json.dumps(served)) < 8000
    assert served["sse"] == reply["sse"] == swarm_nx.load(tmp_path / "out.json").sse


def test_graph_files(tmp_path):
    graph = nx.barbell_graph(8, 0)
    nx.write_edgelist(graph, tmp_path / "edges.txt", data=False)
    assert cli_json("clusters", tmp_path / "edges.txt", "--graph")["n_clusters"] == 2
    nx.set_node_attributes(graph, {node: float(node % 3) for node in graph}, "mass")
    nx.write_graphml(graph, tmp_path / "graph.graphml")
    assert cli_json("clusters", tmp_path / "graph.graphml", "--features", "mass")["sse"] == 0


@pytest.mark.parametrize("cell", ["inf", "oops"])
def test_bad_cells_name_the_option_that_drops_them(cell, write):
    path = write(f"id,x,y\na,1,2\nb,{cell},3\nc,8,9\nd,9,9\n")
    done = cli("clusters", path)
    assert done.exit_code == 2 and "--drop-missing" in done.stderr
    assert "row b, column x" in done.stderr.lower().replace("'", "")
    assert cli_json("clusters", path, "--drop-missing")["rows"] == 3


def test_matrix_options(study):
    path = study / "levels.csv"
    assert "unlogged" in cli("clusters", path, "--n-clusters", 2).stdout.split("2 clusters")[0]
    reply = cli_json("clusters", path, "--log2", "--symbols", study / "symbols.csv")
    assert reply["warning"] is None and reply["clusters"][0]["members"][0].startswith("GENE")
    assert cli_json("clusters", path, "--transpose")["rows"] == 24


def test_candidates_say_first_that_nothing_is_significant(study):
    files = "--groups", study / "groups.csv", "--symbols", study / "symbols.csv"
    text = cli("candidates", study / "levels.csv", *files, *QUICK).stdout
    assert text.startswith("No gene is significant")
    assert "Applied log2" in text and "GENE" in text


def test_candidates_from_the_files_own_annotations(tmp_path):
    arguments = {"path": "example:expression", "control": "control", "effort": "fast", "seed": 0}
    served = call_tool(tmp_path, "candidates", group_by="Group", **arguments).structured_content
    assert served["n_significant"] >= 7 and len(json.dumps(served)) < 8000
    done = cli("candidates", "example:expression", "--group-by", "tissue", *QUICK)
    assert done.exit_code == 2 and "one of: group" in done.stderr


def test_the_iris_example_is_scikit_learns():
    pd.testing.assert_frame_equal(iris(), load_iris(as_frame=True).data)


@pytest.mark.parametrize("columns", [[], ["moons"], ["id", "name"]])
def test_saved_clusters_are_scored_against_a_column_of_their_own_table(columns, tmp_path):
    iris = load_iris(as_frame=True)
    others = {
        "moons": np.arange(150) % 3,
        "id": np.arange(1, 151),
        "name": [f"n{i}" for i in range(150)],
    }
    table = pd.DataFrame({name: others[name] for name in columns}, range(150)).join(iris.data)
    table.assign(kind=iris.target_names[iris.target]).to_csv(
        file := tmp_path / "a.csv", index=False
    )
    cli_json(
        "clusters", file, "--n-clusters", 3, "--seed", 0, "--output", saved := tmp_path / "b.csv"
    )
    reply = cli_json("evaluate", saved, "--reference", file, "--reference-column", "kind")
    expected = adjusted_rand_score(iris.target, pd.read_csv(saved)["community"])
    assert reply["metrics"]["adjusted_rand"] == pytest.approx(expected)


def test_a_table_with_a_row_more_is_not_matched_by_row_numbers(tmp_path):
    iris = load_iris(as_frame=True)
    table = iris.data.assign(kind=iris.target_names[iris.target])
    table.to_csv(file := tmp_path / "a.csv", index=False)
    cli_json("clusters", file, "--seed", 0, "--output", saved := tmp_path / "b.json")
    pd.concat([table.tail(1), table]).to_csv(file, index=False)
    done = cli("evaluate", saved, "--reference", file, "--reference-column", "kind")
    assert done.exit_code and "no column holds names" in done.output
