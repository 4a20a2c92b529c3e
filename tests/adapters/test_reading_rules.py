"""Each rule of docs/files.md, and each option that overrides one."""

import json
import os
import pickle
from threading import Thread

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import swarm_nx
from swarm_nx import (
    InputError,
    InputWarning,
    read_annotations,
    read_graph,
    read_groups,
    read_matrix,
)
from swarm_nx.errors import Question
from swarm_nx_adapters.formats.kinds import holds_network
from swarm_nx_adapters.formats.options import FileOptions
from tests.adapters.test_edge_tables import weights_of
from tests.adapters.test_graph_formats import NODES, edge, gexf, graphml, key
from tests.support import cli, cli_json

CLUB = list(nx.karate_club_graph().edges)
PAIRS = [(f"n{a}", f"n{b}") for a in range(8) for b in range(a)]
RNG = np.random.default_rng(0)


def question_of(read, *arguments, **options):
    with pytest.raises(Question) as raised:
        read(*arguments, **options)
    return raised.value


def test_a_question_carries_its_option_and_shows_the_rows(write):
    asked = question_of(read_graph, write("from,to,km,hours\na,b,30,2\n"))
    copy = pickle.loads(pickle.dumps(asked))
    assert (copy.option, copy.choices) == ("weight_column", ["km", "hours"])
    assert "['from', 'to', 'km', 'hours'], ['a', 'b', '30', '2']" in str(copy)


def test_the_first_note_says_how_the_input_was_read(write):
    rows = "".join(f"Player {u},Player {v}\n" for u, v in CLUB)
    graph = read_graph(path := write("winner,loser\n" + rows))
    line = "Read as 78 undirected edges from `winner` and `loser`, unweighted."
    assert swarm_nx.bat_communities(graph).notes[0] == line
    assert line in cli("communities", path).stdout
    graph.delete_edges([0])
    assert swarm_nx.bat_communities(graph).notes[0].startswith("Read as 77 ")
    assert swarm_nx.bat_communities(nx.karate_club_graph()).notes[0].endswith("by `weight`.")
    table = pd.DataFrame({"who": [*"abc"], "x": [1.5, 2, 9]})
    assert swarm_nx.particle_clusters(table, 2).notes[0].endswith("rows named by `who`.")


@pytest.mark.parametrize(
    "columns",
    [
        ["u", "v", "start", "end"],
        ["drug", "disease", "source"],
        ["drug", "target", "source"],
        ["source", "gene1", "gene2"],
        ["id", "one", "two"],
        ["year", "one", "two"],
    ],
)
def test_an_attribute_is_never_taken_for_nodes(write, columns):
    attributes = {"source": ["CTD", "DrugBank"] * 14, "id": range(28), "year": 2001}
    attributes |= {"start": np.arange(28) * 20, "end": np.arange(28) * 20 + 20}
    frame = pd.DataFrame(PAIRS, columns=[name for name in columns if name not in attributes])
    graph = read_graph(
        write(frame.assign(**attributes)[columns].to_csv(index=False)), header=True, unweighted=True
    )
    assert weights_of(graph) == {"-".join(sorted(pair)): 1 for pair in PAIRS}


@pytest.mark.parametrize(
    "content",
    [
        "drug,target,source\n" + "".join(f"D{i},T{i},ChEMBL\n" for i in range(9)),
        "drug,disease,born,died\n" + "".join(f"D{i},T{i},Y{i},Y{i + 1}\n" for i in range(9)),
        "".join(f"{1_003_000_126 + i // 3} {101 + i % 3} {i % 5 + 1}\n" for i in range(30)),
        "".join(f"{i // 2} {u} {v}\n" for i, (u, v) in enumerate(RNG.integers(30, 60, (99, 2)))),
    ],
    ids=["reversed pair", "later pair", "times or ids", "clock"],
)
def test_nodes_in_doubt_are_asked_about(write, content):
    assert question_of(read_graph, write(content)).option == "source_column"


def test_one_named_end_finds_its_partner(write):
    path = write("kind,one,note,two\n" + "".join(f"x,{u},y,{v}\n" for u, v in PAIRS))
    assert read_graph(path, target_column="two").vcount() == 8
    with pytest.raises(InputError, match="name the same column"):
        read_graph(path, source_column="one", target_column="2")


@pytest.mark.parametrize("start", [2000, 1_003_000_126])
def test_ids_that_look_like_times_are_nodes(write, start):
    rows = "".join(f"{u + start} {v + start} {i % 5 + 1}\n" for i, (u, v) in enumerate(CLUB))
    assert read_graph(write(rows)).vcount() == 34


def test_unlike_headings_above_the_same_numbers_are_asked_about():
    frame = pd.DataFrame(CLUB, columns=["product_id", "related_product_id"])
    assert question_of(read_graph, frame).option == "bipartite"
    assert read_graph(frame, bipartite=False).vcount() == 34
    assert read_graph(frame.set_axis(["user1", "user2"], axis=1)).vcount() == 34


def test_pandas_numbers_are_a_header_above_other_values(write):
    edges = pd.DataFrame(CLUB) + 1
    assert (
        read_graph(
            write(edges.assign(w=0.5).set_axis(range(3), axis=1).to_csv(index=False))
        ).ecount()
        == 78
    )
    assert question_of(read_graph, write(edges.to_csv(index=False))).option == "header"
    assert question_of(read_graph, write((edges - 1).to_csv(index=False))).option == "header"
    assert read_graph(write((edges - 1).to_csv(index=False, header=False))).ecount() == 78


def test_a_row_that_is_named_like_an_id_is_data(write):
    assert read_matrix(write("ID1,1.5,2.5\nID2,3.5,4.5\nID3,5.5,6.5\n")).shape == (3, 2)


@pytest.mark.parametrize(
    "content",
    [
        "sample,1,2,3\nA,0.5,0.2,0.1\nB,0.1,0.3,0.4\n",
        "country,2019,2020\nPeru,10,12\nChad,7,9\n",
        "Land,2019,2020\n"
        + "".join(f"{x}o,{i * 400},{i * i * 60}\n" for i, x in enumerate("BCDFGHJKL")),
    ],
    ids=["above fractions", "far from the others", "a series"],
)
def test_numbers_unlike_those_below_are_asked_about(write, content):
    assert question_of(read_matrix, write(content)).option == "header"


def test_wavelengths_above_spectra_are_asked_about(write):
    spectra = pd.DataFrame(RNG.random((12, 9)).round(3), columns=np.arange(1, 10) / 10)
    assert question_of(read_matrix, write(spectra.to_csv(index=False))).option == "header"


def test_a_row_of_group_names_above_the_header_is_a_title(write):
    with pytest.warns(InputWarning, match="title"):
        assert list(read_matrix(write("Who,Size,,\nname,a,b,c\nx,1,2,3\ny,4,5,6\n"))) == [*"abc"]


def test_an_adjacency_matrix_is_found_among_other_columns(write):
    frame = nx.to_pandas_adjacency(nx.Graph(PAIRS)).assign(club="x", name=lambda x: x.index)
    with pytest.warns(InputWarning, match="no nodes: club"):
        assert read_graph(write(frame.to_csv(index=False))).ecount() == 28


def test_a_square_that_is_symmetric_up_to_rounding_is_undirected(tmp_path):
    np.savetxt(tmp_path / "r.csv", abs(np.corrcoef(RNG.normal(size=(12, 30)))), delimiter=",")
    with pytest.warns(InputWarning, match="diagonal"):
        assert read_graph(tmp_path / "r.csv").ecount() == 66


@pytest.mark.parametrize("columns", [["head", "tail"], ["item1", "item2"], ["start", "end"]])
def test_a_function_that_takes_both_reads_a_table(columns):
    table = pd.DataFrame(RNG.integers(20, 40, (100, 2)), columns=columns)
    assert len(swarm_nx.particle_clusters(table, 2).nodes) == 100


def test_equal_frames_are_clustered_alike():
    read = read_matrix("example:iris").assign(sample_id=range(150))
    for frame in read, pd.DataFrame(read.to_dict("series")):
        with pytest.warns(InputWarning, match="sample_id"):
            assert len(swarm_nx.particle_clusters(frame, 3).features) == 4


def test_an_attribute_of_the_graph_and_not_its_notes_declares_sides(write):
    graph = read_graph(write("% bip\n1 1\n1 2\n2 2\n"))
    graph["notes"] = "my own"
    assert swarm_nx.bat_communities(graph).bipartite
    del graph["bipartite"]
    assert not swarm_nx.bat_communities(graph).bipartite


@pytest.mark.parametrize("form", ["networkx", "igraph", "frame", "file"])
def test_a_sign_is_used_under_signed(write, form):
    rows = [(u, v, 1 if u[1] < "4" or v[1] >= "4" else -1, 2) for u, v in PAIRS]
    frame = pd.DataFrame(rows, columns=["source", "target", "sign", "weight"])
    data = {
        "networkx": lambda: nx.from_pandas_edgelist(frame, edge_attr="sign"),
        "igraph": lambda: igraph.Graph.DataFrame(frame, directed=False, use_vids=False),
        "frame": lambda: frame,
        "file": lambda: read_graph(write(frame.to_csv(index=False)), signed=True),
    }[form]()
    found = swarm_nx.bat_communities(data, signed=True, seed=0)
    assert sorted(map(min, found)) == ["n0", "n4"] and "`sign`" in found.notes[0]


def test_without_the_weights_the_signs_remain(write):
    path = write("from,to,sign,weight\na,b,+,5\nb,c,-,7\n")
    assert read_graph(path, signed=True).es["weight"] == [5, -7]
    assert read_graph(path, signed=True, unweighted=True).es["weight"] == [1, -1]
    assert swarm_nx.bat_communities(pd.read_csv(path), signed=True, weight=None).frustration == 0


def test_a_sign_that_is_none_is_refused():
    with pytest.raises(InputError, match="the sign 'maybe'"):
        swarm_nx.bat_communities(nx.Graph([(0, 1, {"sign": "maybe"})]), signed=True)


@pytest.mark.parametrize(
    ("content", "name", "options"),
    [
        ("from~to~weight\na b~c~1.5\n", "a.txt", {"sep": "~"}),
        ("a b\tc\t1,500\n", "a.txt", {"decimal": ",", "sep": "tab"}),
        ("made,by,me\n1,2,3\na b,c,1.5\n", "a.txt", {"skip_rows": 2}),
        ("a b,c,1.5\n", "a.net", {"format": "csv"}),
        ("a b,c,1.5\n", "a.dot", {"format": "csv"}),
        ("a b,c,1.5\n".encode("utf-16-be"), "a.txt", {"encoding": "utf-16-be"}),
    ],
)
def test_no_file_is_beyond_reach(write, content, name, options):
    path = write(content, name)
    assert weights_of(read_graph(path, **options)) == {"a b-c": 1.5}
    words = [
        word for key, value in options.items() for word in (f"--{key.replace('_', '-')}", value)
    ]
    assert cli_json("inspect", path, "--kind", "network", *words)["facts"]["max_weight"] == 1.5


@pytest.mark.parametrize(
    ("content", "name", "options"),
    [
        ("a b\n", "a.txt", {"sheet": "x"}),
        ("a b\n", "a.txt", {"sep": "::"}),
        ("a b\n", "a.txt", {"format": "rtf"}),
        ("a b\n", "a.txt", {"encoding": "morse"}),
        ("é b\n", "a.txt", {"encoding": "ascii"}),
        ("a b\n", "a.txt", {"interactions": "all"}),
        ("graph [ ]", "a.gml", {"header": False}),
        ("graph [ ]", "a.gml", {"source_column": "1"}),
        ("*Vertices 1\n*Edges\n", "a.net", {"weight_column": "3"}),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(write, content, name, options):
    with pytest.raises(InputError, match=next(iter(options))):
        read_graph(write(content, name), **options)
    with pytest.raises(InputError):
        read_graph("example:karate", **options)


def test_commands_refuse_options_that_they_would_pass_over(write):
    groups = write("node,group\na,1\nb,2\n")
    assert "--reference-column" in cli("evaluate", groups, "--reference-column", "x").stderr
    with pytest.raises(InputError, match="mode='residue'"):
        swarm_nx.bat_biclusters(np.eye(9), mode="coexpression", delta=1)


def test_a_column_that_names_no_rows_is_searched(write):
    path = write(pd.DataFrame(RNG.random((12, 4))).add_prefix("x").rename_axis("id").to_csv())
    assert cli_json("clusters", path, "--n-clusters", 2)["columns"] == 4
    assert cli_json("clusters", path, "--n-clusters", 2, "--no-row-names")["columns"] == 5
    assert (
        cli_json(
            "biclusters", path, "--no-row-names", "--plot", path.with_suffix(".png"), "--delta", 1
        )["n_columns"]
        == 5
    )


def test_a_sheet_is_the_largest_that_shows_or_the_one_asked_for(tmp_path):
    book = Workbook()
    hidden = book.create_sheet("old")
    hidden.sheet_state = "hidden"
    for sheet, rows in (book.active, PAIRS[:3]), (hidden, PAIRS):
        for row in [("source", "target"), *rows]:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    assert [read_graph(path, sheet=x).ecount() for x in (None, "old", "2")] == [3, 28, 28]
    assert question_of(read_graph, path, sheet="new").choices == ["Sheet", "old"]


def test_text_in_a_sheet_has_one_decimal_mark(tmp_path):
    pd.DataFrame({"a": ["1,5", "2,25"], "b": ["1.638", "900"]}).to_excel(tmp_path / "a.xlsx")
    assert read_matrix(tmp_path / "a.xlsx").to_numpy().tolist() == [[1.5, 1638], [2.25, 900]]


def test_parquet_keeps_ids_in_its_index_and_text_in_bytes(tmp_path):
    pytest.importorskip("pyarrow")
    pd.DataFrame({"a": [0.5, 1.5]}, [7157, 672]).to_parquet(tmp_path / "a.parquet")
    assert list(read_matrix(tmp_path / "a.parquet").index) == ["7157", "672"]
    pd.DataFrame({"source": [b"a"], "target": [b"b"]}).to_parquet(tmp_path / "b.parquet")
    assert read_graph(tmp_path / "b.parquet").vs["name"] == ["a", "b"]


@pytest.mark.filterwarnings("ignore::swarm_nx.errors.InputWarning")
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.edges", "# ring\n1 2\n2 3\n# bridge\n3 4\n", {"1-2": 1, "2-3": 1, "3-4": 1}),
        ("a.txt", 'a "Room # 5"\nb a\n', {"Room # 5-a": 1, "a-b": 1}),
        ("a.txt", "1 1.0\n1.0 inf\ninf 2\n", {"1-1": 1, "1-inf": 1, "2-inf": 1}),
        ("a.txt", "1,2\n2,1e400\n", {"1-2": 1, "1e400-2": 1}),
        ("a.net", '# Infomap\n*Vertices 2\n1 "a"\n2 "b"\n*Links 1\n1 2 3\n', {"a-b": 3}),
        (
            "a.cyjs",
            json.dumps(
                [{"data": {"id": x}} for x in "ab"] + [{"data": {"source": "a", "target": "b"}}]
            ),
            {"a-b": 1},
        ),
        (
            "a.graphml",
            graphml(
                NODES + edge(*"ab", '<data key="weight">4.5</data>'),
                key("weight", "node", "double"),
            ),
            {"a-b": 4.5},
        ),
        (
            "a.graphml",
            (
                '<?xml version="1.0" encoding="windows-1251"?>'
                + graphml('<node id="Я"/>' + edge(*"ЯЯ"))
            ).encode("cp1251"),
            {"Я-Я": 1},
        ),
        (
            "a.gexf",
            gexf(
                edge(
                    *"ab",
                    "<attvalues>"
                    + '<attvalue for="weight" value="2" timestamp="1"/>' * 2
                    + "</attvalues>",
                )
            ),
            {"a-b": 4},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_small_files_as_their_programs_write_them(write, name, content, expected):
    assert weights_of(read_graph(write(content, name))) == expected


def test_igraphs_numeric_names_are_whole(tmp_path):
    igraph.Graph([(0, 1)], vertex_attrs={"name": [7157, 672]}).write_graphml(
        str(tmp_path / "a.xml")
    )
    assert read_graph(tmp_path / "a.xml").vs["name"] == ["7157", "672"]


def test_a_matrix_of_single_cells_names_the_way(write):
    path = write("%%MatrixMarket matrix coordinate integer general\n3 2 1\n1 2 3\n", "matrix.mtx")
    assert "scanpy" in cli("clusters", path, "--no-graph").stderr


def test_networkxs_planted_communities_are_groups():
    groups = [{0, 1, 2}, {3, 4}]
    assert swarm_nx.evaluate(groups, {node: each for each in groups for node in each})["omega"] == 1


def test_of_several_lists_of_members_the_one_asked_for_is_read(write):
    path = write("ComplexID\tsubunits(UniProt IDs)\tsubunits(Gene name)\n1\tQ1;Q2\tA;B\n2\tQ3\tC\n")
    assert read_groups(path, group_column="subunits(Gene name)") == [{"A", "B"}, {"C"}]


def test_a_first_row_in_doubt_is_settled_by_naming_a_column(write):
    path = write("who,team\nann,red\nbo,red\ncy,blue\ndi,blue\n")
    assert question_of(read_groups, path).choices == ["team", "2"]
    assert [len(read_groups(path, group_column=x)) for x in ("team", "2")] == [2, 3]
    assert question_of(read_annotations, path).choices == ["team", "2"]
    assert [len(read_annotations(path, term_column=x)) for x in ("team", "2")] == [4, 5]


def test_annotations_in_either_direction(write):
    path = write("ko1\tg1\nko1\tg2\nko2\tg1\n")
    expected = {"g1": {"ko1", "ko2"}, "g2": {"ko1"}}
    assert read_annotations(path, name_column="2") == expected
    assert read_annotations(path, name_column="2", term_column="1") == expected
    path = write("".join(f"ko{i // 5}\tg{i}\n" for i in range(30)))
    reply = cli_json("enrich", "--genes", "g5,g6,g7", "--annotations", path, "--name-column", 2)
    assert reply["terms"][0]["term"] == "ko1"


def test_commas_part_ids_but_not_names(write):
    path = write("gene\tterm\na\tko00010,ko00020\nb\t1,3-beta-glucan synthesis, late\n")
    assert list(map(len, read_annotations(path).values())) == [2, 1]


def test_reactomes_sets_are_called_by_their_names(write):
    terms = read_annotations(write("DNA repair\tR-HSA-73894\ta\tb\n", "a.gmt"))
    assert (terms["a"], terms.names) == ({"DNA repair"}, {})


def numbered(row, top=""):
    return top + "".join(row.format(u=u, v=v, i=i) + "\n" for i, (u, v) in enumerate(CLUB))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (numbered("{i},{u},{v}", "id,u,v\n"), {}),
        (numbered("{i},{u},{v}", ",u,v\n"), {}),
        (numbered("{u},{u},{v}", "week,u,v\n"), {}),
        (numbered("17000000{i:02}\t{u}\t{v}"), {}),
        (numbered("{u},{v}", "weight,year\n"), {"source_column": 1, "target_column": 2}),
        (numbered("{u},{v},x,y", "weight,year,z,zz\n"), {"source_column": 1, "target_column": 2}),
    ],
    ids=["id", "row numbers", "time heading", "times", "two given", "two given of three"],
)
def test_what_holds_no_nodes_is_passed_over(write, content, options):
    assert read_graph(write(content), bipartite=False, **options).get_edgelist() == CLUB


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("who,weight,year\na,1,2001\n", {}),
        ("who,what,where\na,x,Oslo\nb,y,Rome\n", {"source_column": "who"}),
        ("2024-01-01,a,7\n2024-01-02,b,8\n", {}),
    ],
    ids=["too few columns", "two partners", "dates"],
)
def test_nodes_that_no_rule_finds_are_asked_about(write, content, options):
    assert question_of(read_graph, write(content), **options).option == "source_column"


def test_a_standard_heading_names_the_layers_and_is_no_weight(write):
    path = write(numbered("{u},{v},1", "source,target,wave\n") + "0,1,2\n")
    assert cli_json("layers", path)["n_layers"] == 2


@pytest.mark.parametrize(
    ("top", "row", "options"),
    [
        ("", "{0},{1},1,2,3", {"weight_column": "3"}),
        ("from,to,weight,x,y\n", "{0},{1},1,2,3", {}),
        ("", "{0},{1},x,y,z", {}),
    ],
    ids=["a column is named", "standard headings", "text"],
)
def test_an_edge_list_may_be_square(write, top, row, options):
    path = write(top + "".join(row.format(i, (i + 2) % 5) + "\n" for i in range(1, 6)))
    assert read_graph(path, **options).ecount() == 5


def test_a_matrix_that_is_not_square_joins_two_sides_only_if_told(write):
    path = write("who,lunch,choir,chess\nann,1,1,0\nbo,0,1,1\nann2,0,1,1\ndi,1,0,1\ned,1,1,0\n")
    assert read_graph(path, bipartite=True).vs["bipartite"] == [0] * 5 + [1] * 3
    with pytest.raises(Question):
        read_graph(path)


def test_the_names_of_a_matrix_tell_its_nodes_apart(write):
    with pytest.raises(InputError, match="two columns of this matrix are called 'x'"):
        read_graph(write("who,x,x,y\nann,1,0,1\nbo,0,1,1\n"), bipartite=True)
    graph = read_graph(write("who,ann,x,y\nann,1,0,1\nbo,0,1,1\n"), bipartite=True)
    assert graph.vs["name"][:3] == ["row ann", "row bo", "column ann"]


def test_text_in_a_matrix_and_an_empty_frame_are_refused(write):
    with pytest.raises(InputError, match="line 3: 'some' in column 2"):
        read_graph(write(",a,b,c\na,0,1,1\nb,some,0,1\nc,1,1,0\n"), header=True)
    with pytest.raises(InputError, match="no edges"):
        read_graph(pd.DataFrame(columns=["source", "target"]))


def test_a_gap_in_a_direction_or_a_layer_is_refused(write):
    path = write("from,to,type\na,b,Directed\nb,c,\n")
    assert question_of(read_graph, path).option == "directed"
    assert "line 3: the layer or time is missing" in cli("layers", path).stderr


def test_a_frame_with_its_names_in_a_column_is_an_adjacency_matrix():
    frame = nx.to_pandas_adjacency(nx.Graph(PAIRS)).reset_index(names="who")
    assert read_graph(frame).ecount() == 28


def test_a_node_named_like_a_gap_is_pointed_out(write):
    assert "NA is a node like the others" in read_graph(write("from,to\na,NA\n"))["notes"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_used_up_by_asking_what_it_holds(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = Thread(target=pipe.write_text, args=["from,to\na,b\n"], daemon=True)
    writer.start()
    assert not holds_network(pipe, FileOptions())
    assert read_graph(pipe).ecount() == 1


@pytest.mark.parametrize("rest", ["", "3,e\n4,f\n"])
def test_labels_before_their_names_are_asked_about(write, rest):
    path = write("1,a\n1,b\n2,c\n2,d\n" + rest)
    assert question_of(read_groups, path).option == "group_column"
    assert read_groups(path, group_column="1")[:2] == [{"a", "b"}, {"c", "d"}]


def test_a_heading_of_groups_is_matched_whole(write):
    path = write("x,Label,depth,leiden_0.5\n0.5,a,5,0\n0.7,b,6,0\n0.1,c,6,1\n")
    assert "leiden_0.5" in question_of(read_groups, path).choices
    assert read_groups(path, group_column="leiden_0.5") == [{"a", "b"}, {"c"}]


def test_a_missing_name_is_refused_among_quoted_ones(write):
    with pytest.raises(InputError, match="line 3: a name is missing"):
        read_groups(write('"node","cluster"\n"a",1\n"",1\n"c",2\n'))


@pytest.mark.parametrize("header", ["a,p,0.5\n", "gene,pathway,score\n"])
def test_scores_are_no_terms(write, header):
    with pytest.warns(swarm_nx.InputWarning, match="Column 3 .* holds scores"):
        terms = read_annotations(write(header + "a,p,5e-08\nb,q,NA\nc,p,1\n"))
    assert terms == {"a": {"p"}, "b": {"q"}, "c": {"p"}}


def test_a_truth_value_negates_only_under_a_heading_for_that(write):
    text = "gene,term,{}\na,x,1\nb,y,0\n"
    assert set(read_annotations(write(text.format("relation")))) == {"a", "b"}
    with pytest.warns(swarm_nx.InputWarning, match="NOT"):
        assert set(read_annotations(write(text.format("negated")))) == {"b"}


def test_a_header_among_annotations_is_no_protein(write):
    with pytest.raises(InputError, match="line 3: the header comes again"):
        read_annotations(write("gene,term\na,x\ngene,term\nc,x\n"))


def test_a_row_above_the_standard_headings_is_no_member(write):
    with pytest.warns(swarm_nx.InputWarning, match="title"):
        groups = read_groups(write("People,Result\nnode,cluster\na,1\nb,1\nc,2\nd,2\ne,2\n"))
    with pytest.warns(swarm_nx.InputWarning, match="title"):
        terms = read_annotations(write("Yeast,Function\ngene,term\na,x\nb,y\n"))
    assert (groups, terms) == ([set("ab"), set("cde")], {"a": {"x"}, "b": {"y"}})


def test_terms_from_several_columns_or_spelt_alike_are_told(write):
    with pytest.warns(swarm_nx.InputWarning, match="from 2 columns"):
        terms = read_annotations(write("gene,pathway,remark\na,Wnt,seen\nb,WNT,\n"))
    assert "'WNT' and 'Wnt'" in terms.notes[-1]
