import networkx as nx
import pandas as pd
import pytest

import swarm_nx
from swarm_nx import InputError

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
