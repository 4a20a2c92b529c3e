import json
import shlex

import networkx as nx
import pytest

from tests.support import call_tool, cli, cli_json

TRIANGLES = "a b 1\nb c 2\nc a 3\nd e 1\ne e 1\n"
LEVELS = "gene,x,y,z\n" + "".join(f"g{i},{i}.5,{i * i % 7}.25,{i % 3}.5\n" for i in range(12))
KINDS = {
    TRIANGLES: "network",
    "1 2\n2 3\n3 1\n": "network",
    ",a,b\na,0,1\nb,1,0\n": "network",
    '{"nodes": [{"id": "a"}], "edges": [{"source": "a", "target": "a"}]}': "network",
    LEVELS: "table",
    "% bip\n1 1 5 1700000000\n1 2 3 1700000009\n": "network",
    "a,1\nb,1\nc,2\nd,2\ne,2\nf,1\n": "groups",
    "".join(f"{i * 37 + 1000} {i * 11}\n" for i in range(40)): "table",
    "node,cluster\na,1\nb,2\n": "groups",
    "a b c\nd e\nf g h i\n": "groups",
    "a\tGO:0000001\nb\tGO:0000002\n": "annotations",
    "[Term]\nid: GO:0000001\n": "ontology",
    "#string_protein_id\tpreferred_name\n9606.E1\tONE\n": "aliases",
    "ID\tGene Symbol\np1\tSST\n": "symbols",
    "bicluster,axis,name\n0,row,a\n0,column,b\n": "biclusters",
}


@pytest.mark.parametrize("content", KINDS, ids=KINDS.values())
def test_kinds(write, content):
    reply = cli_json("inspect", write(content))
    assert (reply["kind"], reply["problems"]) == (KINDS[content], [])
    assert reply["suggestions"]


def test_facts_of_a_network(write):
    expected = {"nodes": 5, "edges": 5, "components": 2, "largest_component": 3, "self_loops": 1}
    expected |= {"max_weight": 3, "encoding": "utf-16le"}
    path = write(TRIANGLES.encode("utf-16"))
    assert expected.items() <= cli_json("inspect", path)["facts"].items()
    assert "swarm-nx communities" in cli("inspect", path).stdout


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (TRIANGLES.replace("2", "-2"), "negative"),
        ("from,to,distance\na,b,3\nb,c,4\n", "--weight-column"),
        (LEVELS + "g0,1,NA,2\n", "repeat"),
    ],
)
def test_suggestions_get_round_the_problems(write, content, problem):
    reply = cli_json("inspect", write(content, "my data.txt"))
    assert problem in reply["problems"][0]
    name, *words = shlex.split(reply["suggestions"][0]["command"])
    assert cli(name, *words).exit_code == 0


def test_a_refusal_is_a_problem_and_a_missing_file_an_error(write):
    reply = cli_json("inspect", write("*Vertices 2\n*Edges\n1 3\n"))
    assert "line 3" in reply["problems"][0] and not reply["suggestions"]
    assert cli("inspect", "absent.txt").exit_code == 2


def test_samples_and_results(tmp_path):
    reply = cli_json("inspect", "example:expression")
    assert "control" in reply["sample_annotations"]["group"]
    assert any("--control control" in each["command"] for each in reply["suggestions"])
    cli_json("communities", "example:karate", "--output", tmp_path / "a.json")
    reply = cli_json("inspect", tmp_path / "a.json")
    assert [each["command"].split()[0] for each in reply["suggestions"]] == ["result", "evaluate"]


def test_the_server_lists_and_opens_only_what_is_under_its_root(write, tmp_path, monkeypatch):
    root, outside = tmp_path / "root", write(TRIANGLES, "outside.txt")
    (root / "deep").mkdir(parents=True)
    write(TRIANGLES, "root/deep/in.txt")
    write("print()", "root/program.py")
    (root / "link.txt").symlink_to(outside)
    (root / "up").symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert call_tool(root, "inspect").structured_content["files"] == {"deep/in.txt": len(TRIANGLES)}
    reply = call_tool(root, "inspect", path="deep/in.txt").structured_content
    assert reply["suggestions"][0]["command"] == 'communities path="deep/in.txt" resolution="auto"'
    for path in "link.txt", "up/outside.txt", "..":
        assert call_tool(root, "inspect", path=path).is_error
    rootless = call_tool(None, "inspect").structured_content
    assert (rootless["files"], rootless["examples"]["example:iris"]) == ({}, "table")
    assert call_tool(None, "inspect", path="outside.txt").is_error
    assert "outside.txt" in cli_json("inspect")["files"]


def test_replies_stay_small(write, tmp_path):
    for number in range(300):
        write("a b\n", f"{number:050}.txt")
    wide = write(
        "\n".join(",".join(f"{i}.5{end}" for i in range(500)) for end in ("x" * 99, "", ""))
    )
    for arguments in {}, {"path": wide.name}:
        assert (
            len(json.dumps(call_tool(tmp_path, "inspect", **arguments).structured_content)) < 8000
        )


def test_a_table_as_a_network(write):
    assert cli_json("communities", "example:iris", "--neighbors", 10)["nodes"] == 150
    assert cli_json("communities", write(LEVELS), "--metric", "cosine", "--transpose")["nodes"] == 3
    assert "--neighbors" in cli("communities", "example:iris").output
    assert "--neighbors" in cli("communities", "example:karate", "--log2").output


def test_bipartite_values_may_be_negative(write):
    cells = "".join(f"r{i} c{j} {i - 2 * j}\n" for i in range(8) for j in range(5))
    reply = cli_json("biclusters", write(cells), "--bipartite", "--n-biclusters", 1, "--delta", 1)
    assert (reply["n_rows"], reply["n_columns"]) == (8, 5)


def test_a_column_of_terms_makes_annotations(write):
    assert cli_json("inspect", write("term,gene\nkinase,a\nkinase,b\n"))["kind"] == "annotations"


def test_an_agent_lists_a_folder_but_none_outside_the_root(tmp_path):
    (inner := tmp_path / "root" / "inner").mkdir(parents=True)
    (inner / "a.csv").write_text("a,b\n")
    for path in "inner", ".":
        listed = call_tool(inner.parent, "inspect", path=path).structured_content
        assert listed["files"] == {"inner/a.csv": 4}
    assert call_tool(inner.parent, "inspect", path="..").is_error


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n4 3\n"),
        ("a.txt", "*Vertices 4\n*Edges\n1 2\n2 3\n3 4\n"),
        ("a.csv", "source,target,weight\n1,2,1\n2,3,5\n3,4,1\n"),
        ("out.a", "% sym unweighted\n1 2\n2 3\n3 4\n"),
    ],
)
def test_clusters_reads_a_network_where_inspect_sees_one(write, name, content):
    path = write(content, name)
    assert cli_json("inspect", path)["kind"] == "network"
    assert cli_json("clusters", path, "--n-clusters", 2)["rows"] == 4


def test_rows_with_two_ends_can_be_clustered_as_a_table(write):
    path = write("from,to,km,delay\na,b,1,2\nb,c,3,4\na,c,9,9\n")
    assert "--no-graph" in cli("clusters", path).output
    for words in ["--no-graph"], ["--features", "km", "--features", "delay"]:
        assert cli_json("clusters", path, "--n-clusters", 2, *words)["columns"] == 2


def test_two_columns_that_number_different_things(write):
    cells = "".join(f"{i},{j},{i * j % 5 + 1}\n" for i in range(8) for j in range(6))
    path = write("reader,volume,stars\n" + cells)
    assert "--bipartite" in cli("communities", path, "--unweighted").output
    assert cli_json("communities", path, "--unweighted", "--bipartite")["nodes"] == 14
    assert "--unweighted" not in cli("biclusters", path, "--bipartite").output
    reply = cli_json("biclusters", path, "--weight-column", "stars", "--n-biclusters", 1)
    assert (reply["n_rows"], reply["n_columns"]) == (8, 6)


@pytest.mark.parametrize("command", ["communities", "fuzzy", "modules", "clusters"])
def test_nodes_named_like_special_numbers(write, tmp_path, command):
    path = write("source,target\ninf,1\n1,nan\nnan,inf\nnan,2\n2,3\n3,-inf\n-inf,2\n")
    cli_json(command, path, "--seed", 0, "--output", tmp_path / "found.tsv")
    assert "inf" in (tmp_path / "found.tsv").read_text().split()


CLUB = list(nx.karate_club_graph().edges)
SUGGESTED_FOR = {
    "arcs": "Source,Target,Type\n" + "".join(f"n{u},n{v},Directed\n" for u, v in CLUB),
    "kinds": "from,to,layer\n" + "".join(f"{u},{v},{'xyz'[v % 3]}\n" for u, v in CLUB),
    "signs": "from,to,sign,km\n" + "".join(f"{u},{v},{(v % 3 and 1) or -1},5\n" for u, v in CLUB),
    "sides": "% bip\n" + "".join(f"{u} {v} {u % 3 + 1}\n" for u in range(9) for v in range(6)),
    "stray": "a;b;c;d\n" + "".join(f"{i},5;{i % 4};{i * i};{i or 'x'}\n" for i in range(12)),
}


@pytest.mark.parametrize("content", SUGGESTED_FOR.values(), ids=SUGGESTED_FOR)
def test_every_suggestion_runs(write, content):
    suggestions = cli_json("inspect", write(content, "my data.txt"))["suggestions"]
    commands = [shlex.split(each["command"]) for each in suggestions]
    whole = [words for words in commands if not any(word.isupper() for word in words)]
    assert len(whole) > 1
    for words in whole:
        done = cli(*words, "--effort", "fast")
        assert done.exit_code == 0, (words, done.output)


def test_an_agent_is_advised_in_arguments_and_not_in_flags(write, tmp_path):
    path = write("from,to,km\na,b,3\nb,c,4\n")
    reply = call_tool(tmp_path, "inspect", path=path.name).structured_content
    assert "--" not in json.dumps(reply) and "unweighted=true" in reply["problems"][0]
    tool, *words = reply["suggestions"][0]["command"].split()
    arguments = {name: json.loads(value) for name, value in (word.split("=") for word in words)}
    assert call_tool(tmp_path, tool, **arguments).structured_content["edges"] == 2
