"""Edge tables as other programs and logs write them, from files and as DataFrames."""

import io
import sys
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import swarm_nx
from swarm_nx import InputError, InputWarning, read_graph
from swarm_nx.errors import Change, announce
from swarm_nx_adapters.inputs.graphs import as_edges

RING = [(f"n{i}", f"n{(i + 1) % 12}") for i in range(12)]
RING_WEIGHTS = {"-".join(sorted(pair)): 1 for pair in RING}


def weights_of(graph):
    """Summed over parallel edges, by `a-b`, or `a>b` if directed."""
    names, total = list(map(str, graph.vs["name"])), Counter()
    for edge in graph.es:
        ends = [names[end] for end in edge.tuple]
        key = ">".join(ends) if graph.is_directed() else "-".join(sorted(ends))
        total[key] += edge["weight"] if graph.is_weighted() else 1
    return dict(total)


def ring(row, top=""):
    return top + "".join(row.format(u=u, v=v, i=i) + "\n" for i, (u, v) in enumerate(RING))


RINGS = {
    "seconds first": ring("17000000{i:02}\t{u}\t{v}\t1A\t1B"),
    "dates first": ring("2024-03-01 10:{i:02}:00,{u},{v}"),
    "dates between": ring("{u},3/1/2024,{v}"),
    "headed log": ring("{i},{u},{v}", "timestamp,caller,callee\n"),
    "log with its own headings": ring("{i},{u},{v}", "time,i,j\n"),
    "edge ids": ring("{i},{u},{v}", "id,u,v\n"),
    "regulators": ring("{u},{v}", "TF,Target\n"),
    "nouns": ring("{u},{v}", "drug,gene\n"),
    "triples": ring("{u}\tknows\t{v}"),
    "headed triples": ring("{u}\tknows\t{v}", "subject\tpredicate\tobject\n"),
    "mail with a subject": ring("re {i},{u},{v}", "subject,from,to\n"),
    "R's row names": ring('"{i}" "{u}" "{v}"', '"from" "to"\n'),
    "pandas' defaults": pd.DataFrame(RING).to_csv(),
    "wrapped remarks": ring('{u},{v},"one, two\nthree"', "source,target,remark\n"),
    "undirected by type": ring("{u},{v},Undirected", "Source,Target,Type\n"),
    "margin": ring(",,{u},{v}", ",,source,target\n"),
    "Markdown": ring("| {u} | {v} |", "| source | target |\n|---|---|\n"),
    "KONECT": ring("{u} {v}", "% sym unweighted\n% 12 12 12\n"),
}


@pytest.mark.parametrize("name", RINGS)
def test_the_nodes_are_found_without_a_warning(write, name):
    assert weights_of(read_graph(write(RINGS[name]))) == RING_WEIGHTS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Source,Target,Type,Weight\na,b,Directed,3\nb,a,Directed,1\n", {"a>b": 3, "b>a": 1}),
        ("source,target,directed\nb,a,true\n", {"b>a": 1}),
        ("% asym posweighted\n2 1 3\n1 2 4\n", {"2>1": 3, "1>2": 4}),
        ("# Directed graph: votes\n# FromNodeId\tToNodeId\n2\t1\n", {"2>1": 1}),
        ("source,target\n#x,a\na,b\n%y,b\n", {"#x-a": 1, "a-b": 1, "%y-b": 1}),
        ("#x,a\na,b\nb,c\n", {"#x-a": 1, "a-b": 1, "b-c": 1}),
        ("from,to,weight\na,b,3\nb,c,1\nTotal,7,2\n", {"a-b": 3, "b-c": 1, "7-Total": 2}),
        ("FEA1,b\nb,c\n", {"FEA1-b": 1, "b-c": 1}),
        ("007,7\n7,8\n", {"007-7": 1, "7-8": 1}),
        ("from,to\n1.0,1.1\n1.1,2\n", {"1.0-1.1": 1, "1.1-2": 1}),
        ("inf,nan,1\nnan,NA,2\n", {"inf-nan": 1, "NA-nan": 2}),
        ('"a\nb",c\nc,d\n', {"a\nb-c": 1, "c-d": 1}),
        ("source,target\nsource,a\na,target\n", {"a-source": 1, "a-target": 1}),
    ],
)
def test_what_a_file_says_is_obeyed(write, content, expected):
    assert weights_of(read_graph(write(content))) == expected


@pytest.mark.parametrize(
    ("content", "words", "expected"),
    [
        ("a,b\na,b\nb,a\nb,c\nc,d\nd,c\n", "3 rows repeat", {"a-b": 3, "b-c": 1, "c-d": 2}),
        ("a,b,2\nb,a,2\nc,b,1\nb,c,1\nc,c,5\n", "both directions", {"a-b": 2, "b-c": 1, "c-c": 5}),
        ("a,b,2\nb,a,3\n", "1 pairs go both ways", {"a-b": 5}),
        ("0,1.0\n1,2.0\n", "1.0 as 1", {"0-1": 1, "1-2": 1}),
        ("1.000e+00 1.200e+01\n", r"e\+00 as 1", {"1-12": 1}),
        ('u\tv\tweight\tx\na\tb\t1\t"\nb\tc\t1\t\nc\td\t1\t"\n', "line 2 has a quote", None),
        ("from,to,weight\na,b,3\nb,c,1\nTotal,,4\n", "Total", {"a-b": 3, "b-c": 1}),
        ("a,b\n# b,c\n", "comments among", {"a-b": 1}),
    ],
)
def test_changes_are_warnings(write, content, words, expected):
    with pytest.warns(InputWarning, match=words):
        found = weights_of(read_graph(write(content)))
    assert found == (expected or {"a-b": 1, "b-c": 1, "c-d": 1})


def test_beside_arcs_an_undirected_edge_is_two_as_in_any_format(write):
    graph = read_graph(write("from,to,type\na,b,Directed\nb,c,Undirected\n"))
    assert weights_of(graph) == {"a>b": 1, "b>c": 1, "c>b": 1}
    assert "each way" in graph["notes"]


CLOCKED = "".join(f"{20 * (i // 2)} {100 + i % 9} {100 + (i + 4) % 9}\n" for i in range(9))


@pytest.mark.parametrize(
    ("content", "words", "options", "edges"),
    [
        (CLOCKED, "or in column 2 and column 3", {"source_column": "2", "target_column": "3"}, 9),
        (ring("{u},{v}", "giver,taker\n") + "x,y\n", "header=True", {"header": True}, 13),
        ("boss_id,staff_id\n1,2\n2,3\n", "the same things", {"bipartite": False}, 2),
        ("u,v,score,count\na,b,1,2\n", "weight_column=", {"weight_column": "count"}, 1),
        ("from,to,km\na,b,1\n", "unweighted=True", {"unweighted": True}, 1),
        ("a\tb\t1,234\n", "decimals or thousands", {"decimal": ","}, 1),
        ("#x,y\nann,bo\nbo,cy\n", "header=False", {"header": False}, 3),
    ],
)
def test_doubt_names_the_option_that_settles_it(write, content, words, options, edges):
    with pytest.raises(InputError, match=words):
        read_graph(path := write(content))
    assert read_graph(path, **options).ecount() == edges


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", 'from,to,x\na,b,"\nb,c,x\nc,d,"\n', "line 2: the quote"),
        ("a.csv", 'a,b\n"Big" Joe,c\n', "line 2: the quote"),
        ("a.csv", "from,to\na,b\nb,c,d\nc,d\n", "line 3: this row has 3 cells"),
        ("a.csv", "from,to\na,b\nfrom,to\nc,d\n", "line 3: the header comes again"),
        ("a.lgl", "# a\nb 1e-05\nc 3\n# b\nc 0.5\n", "LGL, which is not a format that we read"),
        ("a.txt", "#x.py\n# GMT Mon\n# \n0 1 2\n1 2 0\n", "an adjacency list"),
        ("a.txt", "graph G {\na -- b\n}\n", "DOT"),
        ("a.h5ad", b"\x89HDF\r\n\x1a\n\0\0", "h5ad"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0", "Excel"),
        ("a.gmt", "one\tx\ta\ntwo\tx\tb\n", "groups"),
        ("a.txt", "#1.2\n1\t1\nName\tDescription\ta\ng\tx\t1\n", "table"),
    ],
)
def test_refusals_name_the_line_or_the_format(write, name, content, words):
    with pytest.raises(InputError, match=words):
        read_graph(write(content, name))


@pytest.mark.parametrize(
    ("top", "said"), [("% bip unweighted\n", None), ("userId movieId\n", True)]
)
def test_two_sides_stay_apart(write, top, said):
    graph = read_graph(write(top + "1 1\n1 2\n2 2\n2 3\n"), bipartite=said)
    assert graph.vs["bipartite"] == [0, 0, 1, 1, 1]
    assert graph.get_edgelist() == [(0, 2), (0, 3), (1, 3), (1, 4)]


def test_other_columns_stay_with_their_edges(write):
    graph = read_graph(write("source,layer,target\na,work,b\nb,lunch,c\n"))
    assert graph.es["layer"] == ["work", "lunch"]


@pytest.mark.parametrize("form", ["file", "frame", "sparse"])
def test_one_rule_for_matrices(write, form):
    def edges(cells):
        frame = pd.DataFrame(cells, list("abcdef"), list("abcdef"))
        given = {"frame": frame, "sparse": sparse.csr_array(cells)}.get(form)
        if form != "file":
            return as_edges(given, "weight")
        return swarm_nx.read_graph(write(frame.to_csv()))

    def facts(found):
        found = as_edges(found, "weight")
        return found.directed, len(found.sources)

    cells = np.corrcoef(np.random.default_rng(0).normal(size=(6, 30))) ** 2
    assert facts(edges(np.triu(cells, 1))) == (False, 15)
    assert facts(edges(np.triu(cells, 1) + 2 * np.tril(cells, -1))) == (True, 30)
    cells[0, 1] *= 1 + 1e-7
    with pytest.warns(InputWarning, match="diagonal"):
        announce(getattr(found := edges(cells), "notes", ()))
    assert facts(found) == (False, 15)


def test_a_dataframe_is_the_graph_that_networkx_makes_of_it():
    graph = nx.karate_club_graph()
    frame = nx.to_pandas_edgelist(graph).astype({"target": float}).assign(cost=1.0)
    for weight in "weight", None, "cost":
        found = swarm_nx.bat_communities(frame, weight=weight, seed=0)
        assert found.modularity == pytest.approx(nx.community.modularity(graph, found, weight))


def test_read_graph_settles_a_dataframe():
    frame = pd.DataFrame(RING, columns=["from", "to"]).assign(distance=2)
    with pytest.raises(InputError, match=r"weight_column='distance'.*read_graph.*weight=None"):
        swarm_nx.bat_communities(frame)
    assert set(read_graph(frame, weight_column="distance").es["weight"]) == {2}
    frame.loc[3, "to"] = None
    with pytest.raises(InputError, match="row 3: a name is missing"):
        read_graph(frame, unweighted=True)


def test_counts_as_groupby_leaves_them():
    log = pd.DataFrame([("a", "b"), ("a", "b"), ("b", "c")], columns=["from", "to"])
    assert weights_of(read_graph(log.value_counts().to_frame())) == {"a-b": 2, "b-c": 1}


def test_notes_come_along_and_warn_once(write):
    with pytest.warns(InputWarning):
        graph = read_graph(write("a,b\na,b\nb,c\n"))
    _, note = as_edges(graph, "weight").notes
    assert "repeat" in note and not isinstance(note, Change)
    graph["notes"] = "my own"
    assert as_edges(graph, "weight").notes == (
        "Read as 3 undirected edges from an igraph graph, unweighted.",
    )


def test_parquet(write):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame({"id": ["x", "y"], "source": [1, 2], "target": [2, 3], "weight": [2, 0.5]})
    frame.assign(units=[["a"], ["b", "c"]]).to_parquet(content := io.BytesIO())
    graph = read_graph(write(content.getvalue(), "a.parquet"))
    assert (graph.vs["name"], weights_of(graph)) == (["1", "2", "3"], {"1-2": 2, "2-3": 0.5})


KARATE = nx.to_pandas_adjacency(nx.karate_club_graph(), dtype=int)


@pytest.mark.parametrize(
    "text",
    [
        KARATE.to_csv(index=False),
        KARATE.add_prefix("V").to_csv(),
        KARATE.add_prefix("Jo ", axis=0).add_prefix("Jo.").to_csv(),
    ],
    ids=["names on top alone", "R's headings", "R's spelling"],
)
def test_adjacency_matrices_as_r_and_pandas_write_them(write, text):
    assert read_graph(write(text)).get_adjacency(attribute="weight").data == KARATE.values.tolist()


def test_a_square_that_could_be_measurements_is_asked_about(write):
    flows = pd.DataFrame(np.random.default_rng(0).integers(1, 90, (6, 6)))
    path = write(flows.to_csv(header=False, index=False))
    with pytest.raises(InputError, match="adjacency matrix; if so, give directed=True"):
        read_graph(path, unweighted=True)
    graph = read_graph(path, directed=True)
    assert graph.get_adjacency(attribute="weight").data == flows.values.tolist()


def test_seconds_since_the_start_of_a_log_are_no_weights(write):
    log = "".join(f"{u} {v} {77 * i}\n" for i, (u, v) in enumerate(nx.karate_club_graph().edges))
    with pytest.raises(InputError, match="may or may not be weights"):
        read_graph(write(log))


def test_snaps_directed_file_that_mirrors_each_edge_is_undirected(write):
    path = write("# Directed graph (each unordered pair is saved once)\n1 2\n2 1\n2 3\n3 2\n")
    with pytest.warns(InputWarning, match="both directions"):
        assert weights_of(read_graph(path)) == {"1-2": 1, "2-3": 1}


CLUB = list(nx.karate_club_graph().edges)


@pytest.mark.parametrize(("top", "row"), [("34 78", "{} {}"), ("34 34 78", "{} {} 1")])
def test_a_first_line_of_counts_is_no_edge(write, top, row):
    path = write("\n".join([top, *(row.format(*edge) for edge in CLUB)]))
    with pytest.warns(InputWarning, match="line 1, which counts"):
        assert read_graph(path).get_edgelist() == CLUB
    assert read_graph(path, header=False).ecount() == 79


@pytest.mark.parametrize(
    ("row", "words"),
    [("({1}, {2})", "brackets"), ("{1}: {2}", "colon"), ("{0} {1} {2}", "or in column 2 and")],
)
def test_punctuation_and_counters_make_no_nodes(write, row, words):
    with pytest.raises(InputError, match=words):
        read_graph(write("\n".join(row.format(i, *edge) for i, edge in enumerate(CLUB))))


def test_a_dash_between_the_ends_and_a_header_in_sif(write):
    assert weights_of(read_graph(write(ring("{u} -- {v}")))) == RING_WEIGHTS
    assert read_graph(write("source\tkind\ttarget\na\tpp\tb\n", "a.sif")).vs["name"] == ["a", "b"]


def test_names_whose_hashes_collide_stay_apart(write, monkeypatch):
    monkeypatch.setattr("swarm_nx_adapters.inputs.names._MIXER", np.uint64(0))
    graph = read_graph(write("from,to\nprotein1x,protein2x\nprotein2x,protein3x\n"))
    assert graph.vs["name"] == ["protein1x", "protein2x", "protein3x"]


def test_parquet_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    pd.DataFrame(np.zeros((200_000, 2)), columns=["from", "to"]).to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr("swarm_nx_adapters.formats.source.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="holds over 1 MiB"):
        read_graph(tmp_path / "a.parquet")


def test_parquet_without_its_extra(write, monkeypatch):
    for engine in "pyarrow", "pyarrow.parquet":
        monkeypatch.setitem(sys.modules, engine, None)
    with pytest.raises(InputError, match=r"swarm-nx\[parquet\]"):
        read_graph(write(b"PAR1\0\0PAR1", "a.parquet"))


def test_an_unknown_header_above_lone_edges_never_passes_in_silence(write):
    genes = [f"{a}{b}{tail}" for a in "ABCDE" for b in "KLMN" for tail in ("", "1", "2B")]
    rows = "".join(f"{u},{v}\n" for u, v in zip(genes[::2], genes[1::2], strict=True))
    assert read_graph(write("Kinase,Substrate\n" + rows)).ecount() == 30
    with pytest.raises(InputError, match="may be a header"):
        read_graph(write("KINASE,SUBSTRATE\n" + rows))
    assert read_graph(write("KINASE,SUBSTRATE\n" + rows), header=True).ecount() == 30
