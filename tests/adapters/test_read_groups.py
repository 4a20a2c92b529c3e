"""Other programs' clusterings, in files and in memory."""

import json
from contextlib import suppress

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import swarm_nx
from swarm_nx import InputError, InputWarning, evaluate, read_groups
from swarm_nx_adapters.formats.labels import Wanted, read_labels
from tests.support import cli, cli_json

GROUPS = [set("abc"), set("def")]
LABELS = dict(zip("abcdef", [0, 0, 0, 1, 1, 1], strict=True))
GRAPH = nx.Graph(["fe", "ed", "df", "ab", "bc", "ca", "cd"])


def table(header, row):
    rows = (row.format(n=n, g=g, i=i, x=(i + 1) / 7) for i, (n, g) in enumerate(LABELS.items()))
    return "\n".join([header, *rows, ""])


TABLES = {
    "Gephi": table("Id,Label,timeset,clustering,modularity_class", "{n},Node {i},,{x},{g}"),
    "Cytoscape": table("SUID,__mclCluster,name,selected,shared name", "9{i},{g},{n},false,{n}"),
    "Seurat": table(
        '"","orig.ident","nCount_RNA","RNA_snn_res.0.8","seurat_clusters"', '"{n}","s",1{i},{i},{g}'
    ),
    "Seurat's identities": table('"","x"', '"{n}","{g}"'),
    "R without a corner": table('"degree" "membership"', '"{n}" {i} {g}'),
    "R's igraph": table('"","names","membership"', '"{i}","{n}",{g}'),
    "scanpy": table(",n_genes,batch,leiden", "{n},10{i},one,{g}"),
    "Cell Ranger": table("Barcode,Cluster", "{n},{g}"),
    "pandas' row numbers": table(",author,cluster", "{i},{n},{g}.0"),
    "Infomap": table("# v2.8\n# node_id module flow", "{n} {g} {x}"),
    "a plural": table("genes\tcluster", "{n}\t{g}"),
    "an id and a name": table("ORF\tComplex id\tComplex name", "{n}\t{g}\tcomplex {g}"),
    "spellings of a number": "node,group\na,1\nb,1.0\nc,\uff11\nd,2\ne,2\nf,2\n",
    "lists": table("node,communities", "{n},[{g}]"),
    "a Series of pandas": table(",0", "{n},{g}"),
    "titled lines": "Cluster 1: a b c\nCluster 2: d e f\n",
    "noise": table("node,group", "{n},{g}") + "y,-1\nz,-1.0\n",
}


@pytest.mark.parametrize("program", TABLES)
def test_tables_of_other_programs(write, program):
    assert read_groups(write(TABLES[program], "a.csv")) == GROUPS


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (table(",louvain,leiden", "{n},{i},{g}"), "leiden"),
        (table("Id,Label,team", "{n},Node {i},{g}"), "Team"),
        (table("who,age,team", "{n},3{i},{g}"), "team"),
        (table("", "{n},3{i},{g}"), 3),
    ],
)
def test_a_column_in_doubt_is_asked_for(write, content, column):
    with pytest.raises(InputError, match="group_column="):
        read_groups(write(content))
    assert read_groups(write(content), group_column=column) == GROUPS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("0\n0\n1\n1\n0\n", "layout='lines'"),
        ("{0, 1, 2}\n{3, 4}\n", "brackets"),
        ("Clustering with 2 clusters\n[0] 0, 1, 2\n[1] 3, 4\n", "lacks the title"),
        ("*Vertices 3\n1\n1\n2\n", "partition .* names no nodes"),
        ("node,cluster\na,1\nb,c,2\nd,2\n", "line 3"),
        ("node,cluster\na,1,seen\nb,1,seen\nc,2,seen\n", "line 2"),
        ("x,y,cluster\n1.5,2.5,1\n2.5,3.5,1\n", "no column holds names"),
        ("source,target\na,b\nb,c\nc,a\nc,d\n", "header of edges"),
        ("cluster1,cluster2\na,c\nb,d\n", "groups in columns"),
        ("node,cluster\na,1\n,2\nd,2\n", "line 3"),
        ("cluster,size,members\n1,3,a b c\n2,3,d e\n", "sizes"),
    ],
)
def test_damaged_tables_are_refused(write, content, words):
    with pytest.raises(InputError, match=words):
        read_groups(write(content))


@pytest.mark.parametrize("program", sorted(TABLES.keys() - {"titled lines"}))
def test_an_extra_cell_or_a_stray_quote_changes_no_group_in_silence(write, program):
    lines = TABLES[program].splitlines()
    separator = next(mark for mark in ",\t " if mark in lines[-1])
    for place in range(-6, 0):
        line = lines[place]
        for damaged in f"{line}{separator}7", f"7{separator}{line}", f'"{line}', f'{line}"':
            path = write("\n".join([*lines[:place], damaged, *lines[place:][1:]]), "a.csv")
            with suppress(InputError, InputWarning):  # Warnings are raised in these tests.
                assert read_groups(path) == GROUPS, damaged


@pytest.mark.parametrize("form", ["gml", "graphml", "gexf"])
def test_groups_in_a_node_attribute(tmp_path, form):
    graph, path = GRAPH.copy(), tmp_path / f"a.{form}"
    nx.set_node_attributes(graph, LABELS, "team")
    getattr(nx, f"write_{form}")(graph, path)
    assert read_groups(path) == GROUPS[::-1]
    nx.set_node_attributes(graph, 1, "age")
    getattr(nx, f"write_{form}")(graph, path)
    with pytest.raises(InputError, match="group_column= one of: age, team"):
        read_groups(path)
    assert read_groups(path, group_column="team") == GROUPS[::-1]


@pytest.mark.parametrize(
    "saved",
    [
        LABELS | {"z": -1},
        {node: [label] for node, label in LABELS.items()},
        {0: list("abc"), 1: list("def")},
        [list("abc"), list("def")],
        {"communities": [list("abc"), list("def")], "algorithm": "cdlib's", "params": {}},
    ],
)
def test_groups_as_json(write, saved):
    path = write(json.dumps(saved), "a.json")
    assert read_groups(path) == GROUPS
    assert cli_json("inspect", path)["kind"] == "groups"


@pytest.mark.parametrize(
    "text", ["0: a b c\n1: d e f\n", "OG1: a b c\nOG2: d e f", "[0] a, b, c\n[1] d, e, f"]
)
def test_a_title_before_the_members_is_no_member(write, text):
    assert read_groups(write(text)) == GROUPS


def test_a_class_of_samples_may_be_minus_one(write):
    path = write("sample,class\na,-1\nb,1\n")
    assert read_labels(path, Wanted(known="ab"))[0] == {"a": "-1", "b": "1"}


def test_lfr_lists_several_groups_in_one_cell(write):
    path = write("1\t1 \n2\t1 \n3\t1 2 \n4\t2 \n5\t2 \n")
    assert read_groups(path) == [set("123"), set("345")]


def test_labels_that_look_alike_are_noted_in_a_graph_too(tmp_path):
    graph = nx.Graph(["ab"])
    nx.set_node_attributes(graph, {"a": "Red", "b": "red."}, "team")
    nx.write_gml(graph, tmp_path / "a.gml")
    assert "'Red' and 'red.'" in read_groups(tmp_path / "a.gml").notes[-1]


def test_known_names_tell_the_column_and_the_header(write):
    expected = {name: str(label) for name, label in LABELS.items()}
    by_label = write(table("Id,Label,modularity_class", "{i},{n},{g}"))
    assert read_labels(by_label, Wanted(known=LABELS))[0] == expected
    assert read_labels(write(table("team,who", "{g},{n}")), Wanted(known=LABELS))[0] == expected
    with pytest.raises(InputError, match="line 8: 'a' is in both"):
        read_labels(write(table("node,label", "{n},{g}") + "a,1\n"), Wanted(known=LABELS))


def test_a_title_is_a_warning_and_text_above_numbers_a_header(write):
    with pytest.warns(InputWarning, match="title"):
        assert read_groups(write(table("My clusters\n\nCluster;Gene", "{g};{n}"))) == GROUPS
    assert read_groups(write(table("patient,subtype", "{n},{g}"))) == GROUPS


def test_commands_take_the_column(write, tmp_path):
    nx.write_gml(GRAPH, graph := tmp_path / "a.gml")
    path = write(table("Id,Label,team,age", "{i},{n},{g},{i}"))
    assert "--group-column" in cli("evaluate", path, "--graph", graph).stderr
    named = "--group-column", "team"
    scores = cli_json("evaluate", path, "--graph", graph, *named, "--reference", path)["metrics"]
    assert (scores["modularity"], scores["nmi"]) == (pytest.approx(5 / 14), 1)
    assert set(cli_json("communities", graph, "--fixed", path, *named)["fixed"]) == {"0", "1"}
    assert cli_json("communities", graph, "--initial", path, *named)["n_communities"] == 2


def clustering(*name):
    graph = igraph.Graph.from_networkx(GRAPH, *name)
    return igraph.VertexClustering(graph, [LABELS[node] for node in GRAPH])


IN_ORDER = [LABELS[node] for node in GRAPH]
IN_MEMORY = {
    "sets": GROUPS,
    "labels": LABELS,
    "lists of labels": {node: [label] for node, label in LABELS.items()},
    "members": {"x": list("abc"), "y": np.array(list("def"))},
    "Series": pd.Series(LABELS, dtype="category"),
    "groupby": pd.Series(LABELS).groupby(LABELS).groups,
    "array": np.array(IN_ORDER),
    "words": [f"group {label}" for label in IN_ORDER],
    "Series without names": pd.Series(IN_ORDER),
    "clustering": clustering("name"),
    "converted clustering": clustering(),
    "cover": clustering("name").as_cover(),
    "clustering without names": igraph.VertexClustering(igraph.Graph(6), IN_ORDER),
}


@pytest.mark.parametrize("form", IN_MEMORY)
def test_every_form_means_the_same_everywhere(form):
    given = IN_MEMORY[form]
    scores = evaluate(given, GROUPS, graph=GRAPH)
    assert (scores["modularity"], scores["omega"]) == (pytest.approx(5 / 14), 1)
    found = swarm_nx.bat_communities(GRAPH, fixed=given, initial=given, resolution=0, seed=0)
    assert sorted(map(sorted, found)) == sorted(map(sorted, GROUPS))
    assert evaluate(found, given)["nmi"] == swarm_nx.omega_index(given, found) == 1


def test_a_dict_of_numbers_is_read_in_the_direction_that_fits():
    truth = [{0, 1, 2}, {2, 3, 4}]
    for given in dict(enumerate(truth)), {0: [0], 1: [0], 2: [0, 1], 3: [1], 4: [1]}:
        assert evaluate(given, truth)["omega"] == evaluate(truth, given)["omega"] == 1


def test_our_own_clustering_of_a_named_graph():
    graph = igraph.Graph.Famous("Zachary")
    graph.vs["name"] = list(range(33, -1, -1))
    found = swarm_nx.community_bat(graph, seed=0)
    assert evaluate(found, graph=graph)["modularity"] == pytest.approx(found.modularity)


def test_minus_one_is_no_group_in_any_form(write):
    labels = [0, 0, 0, -1, -1, -1]
    path = write("node,cluster\n" + "".join(map("{},{}\n".format, "abcdef", labels)))
    forms = read_groups(path), dict(zip("abcdef", labels, strict=True)), np.array(labels)
    scores = [evaluate(form, graph=nx.path_graph("abcdef")) for form in forms]
    assert scores[0] == scores[1] == scores[2]
    assert scores[0]["n_groups"] == 1
    assert list(swarm_nx.bat_communities(GRAPH, fixed={"a": 0, "f": -1}).fixed) == [0]


def test_labels_of_another_length_are_refused():
    with pytest.raises(InputError, match="2 labels for 3 nodes"):
        evaluate([0, 0, 1], [0, 1])


def test_members_that_only_spaces_part_are_read_with_a_note(write):
    spaced = read_groups(write("cluster,members\n1,a b c\n2,d e f\n"))
    assert spaced == GROUPS and "Spaces part the members" in spaced.notes[-1]
    barred = read_groups(write("cluster,members\n1,HLA A|HLA B\n2,HLA C\n"))
    assert barred == [{"HLA A", "HLA B"}, {"HLA C"}]
