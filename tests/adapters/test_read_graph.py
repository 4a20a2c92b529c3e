import gzip
import io
import json

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from swarm_nx import InputError, read_graph

# What is warned of has tests of its own.
pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.errors.InputWarning")

ROWS = [("Zoë", "NA", 1.5), ("NA", "007", 2.0), ("007", "C#", 0.25), ("C#", "Zoë", 1.0)]
EXPECTED = sorted((*sorted(row[:2]), row[2]) for row in ROWS)
NETWORK = nx.Graph([(u, v, {"weight": weight}) for u, v, weight in ROWS])
MATRIX = nx.to_pandas_adjacency(NETWORK)


def edges_of(graph):
    names, order = graph.vs["name"], list if graph.is_directed() else sorted
    weights = graph.es["weight"] if graph.is_weighted() else [None] * graph.ecount()
    pairs = zip(graph.get_edgelist(), weights, strict=True)
    return sorted((*order([names[u], names[v]]), weight) for (u, v), weight in pairs)


def text(layout="{},{},{}", top="", end="\n"):
    return top + "".join(layout.format(*row) + end for row in ROWS)


def workbook():
    content = io.BytesIO()
    pd.DataFrame(ROWS, columns=["from", "to", "weight"]).to_excel(content, index=False)
    return content.getvalue()


SAME_GRAPH = {
    "commas": text(),
    "tabs": text("{}\t{}\t{}"),
    "aligned": text("  {}   {} \t {} "),
    "bars": text("{}|{}|{}"),
    "padded": text("{} , {} , {}"),
    "quoted": text('"{}","{}","{}"'),
    "trailing separator": text("{},{},{},"),
    "header": text(top="Source,Target,Weight\n"),
    "own header": text(top="giver,taker,score\n"),
    "reordered": text("{2},x,{1},{0}", "weight,type,target,source\n"),
    "row counter": pd.DataFrame(ROWS, columns=["a", "b", "weight"]).to_csv(),
    "commented header": text("{2}\t{0}\t{1}", "# made today\n#score\tnode1\tnode2\n"),
    "comments": text("{} {} {} # a remark\n% another", "# top\n"),
    "title": text(top="My network\n\nsource,target,weight\n"),
    "padded title": text(top="My network,,\n,,\nsource,target,weight\n"),
    "empty rows": text(end="\n\n,,\n"),
    "decimal commas": text("{};{};{}", "sep=;\n").replace(".", ","),
    "decimal commas and spaces": text("{} {} {}").replace(".", ","),
    "networkx's default": text("{} {} {{'weight': {}, 'kind': 'a b'}}"),
    "both directions": text("{0},{1},{2}\n{1},{0},{2}"),
    "Windows": text(end="\r\n").encode("utf-8-sig"),
    "old Mac": text(end="\r"),
    "UTF-16": text().encode("utf-16"),
    "Windows-1252": text().encode("cp1252"),
    "decomposed accent": text().replace("ë", "e\u0308", 1),
    "gzip": gzip.compress(text().encode()),
    "xlsx": workbook(),
    "fence": "```csv\n" + text() + "```\n",
    "total": text(top="source,target,weight\n") + "Total,,4.75\n",
    "title of several words": text("{} {} {}", "Edges from a to b\n\n"),
    "title of two words": text("{} {} {}", "My network\nfrom to weight\n"),
    "adjacency": MATRIX.to_csv(),
    "adjacency in another order": MATRIX.iloc[:, ::-1].rename_axis("node").to_csv(sep="\t"),
    "adjacency from R": MATRIX.to_csv(sep=" ", index_label=False),
    "upper triangle": MATRIX.where(np.triu(MATRIX) > 0).to_csv(sep=";", decimal=","),
}


@pytest.mark.parametrize("name", SAME_GRAPH)
def test_edge_lists_as_people_save_them(write, name):
    assert edges_of(read_graph(write(SAME_GRAPH[name]))) == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("New York,San José\n", {}, [("New York", "San José", None)]),
        ("x,y\n1,2\n", {}, [("1", "2", None)]),
        ("gene1 gene2\ngene3 gene4\n", {}, [("gene1", "gene2", None), ("gene3", "gene4", None)]),
        ("protein1 protein2\nTP53 MDM2\n", {}, [("MDM2", "TP53", None)]),
        ("#a,#b\n#b,c\n# remark\n", {}, [("#a", "#b", None), ("#b", "c", None)]),
        ("a,\u2212\n", {}, [("a", "\u2212", None)]),
        ("a b -1\nb c 2\n", {"min_score": 0}, [("b", "c", 2)]),
        (",a,b\na,0,2\nb,3,0\n", {}, [("a", "b", 2), ("b", "a", 3)]),
        ("a b likes\nb c likes\n", {}, [("a", "b", None), ("b", "c", None)]),
        ("from,to,year\na,b,1999\n", {}, [("a", "b", None)]),
        ("a b 1\nb a 2\n", {}, [("a", "b", 1), ("a", "b", 2)]),
        ("a b\nb a\n", {"directed": True}, [("a", "b", None), ("b", "a", None)]),
        ("a b -1\n", {"unweighted": True}, [("a", "b", None)]),
        ("p,q\na,b\n", {"header": True}, [("a", "b", None)]),
        (
            "n,p,q\n3,a,b\n",
            {"source_column": "P", "target_column": "3", "weight_column": "n"},
            [("a", "b", 3)],
        ),
    ],
)
def test_columns_headers_and_directions(write, content, options, expected):
    assert edges_of(read_graph(write(content), **options)) == expected


def test_vertex_order_does_not_depend_on_row_order(write):
    assert read_graph(write("10 9\n2 10\n")).vs["name"] == ["2", "9", "10"]


RING = "".join(f"{a},{b}\n" for a, b in zip("abcdefghijk", "bcdefghijka", strict=True))
MARKET = "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 2\n2 1 2.5\n3 2 1\n"
PAJEK = '*Vertices 4\n1 "a b" 0.1 0.2\n2 c\n3 d\n*Arcs\n1 2 2.5\n*Edges\n2 3\n'


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", "# nothing\n", "only comments"),
        ("a.txt", "a\nb\n", "line 1: 'a' is not an edge"),
        ("a.txt", "source,target\n", "no rows"),
        ("a.txt", "a,b\n\nc,\n", "line 3: a name is missing"),
        ("a.txt", "# c\na b 1\n\nb c -2\n", r"line 4: edge \('b', 'c'\) has weight -2.0"),
        ("a.txt", "a,b,1\nb,c,high\n", "line 2: 'high' in column 3"),
        ("a.txt", "a,b,high\nb,c,1\n", "line 1 may be a header"),
        ("a.txt", "a,b,1\nb,c,\n", "line 2: the weight is missing"),
        ("a.txt", "a b\nNew York b\nb c\n", "line 2: .*quotes"),
        ("a.txt", "a b\n" * 300 + "New York b\n", "line 301: .*quotes"),
        ("a.txt", 'a,b\n"c,d\ne,f\n', "quote"),
        ("a.txt", "a b 1700000000\n", "weight_column="),
        ("a.txt", "from,to,distance\na,b,3\n", "weight_column='distance'"),
        ("a.txt", "a\tb\t1,234\n", "decimals or thousands"),
        ("a.txt", "a,b\n#N/A,b\n", "line 2: #N/A is a spreadsheet's error"),
        ("a.txt", "a b 1289241911.72\n", "weight_column="),
        ("a.txt", "1.5 2.5\n3.5 4.5\n", "neighbors="),
        ("a.txt", "Network of 2024\n" + RING.replace(",", " ").replace("\n", " 1\n"), "title"),
        ("a.txt", ",a,b,c\na,0,1,1\nb,1,0,1\nd,1,1,0\n", "'c' needs both a row and a column"),
        ("a.mtx", MARKET.replace("3 2 1", "4 2 1"), "line 5: rows run from 1 to 3"),
        ("a.mtx", MARKET.replace("3 2 1", "3 2"), "line 5: each entry needs 3"),
        ("a.mtx", MARKET.replace("3 2 1\n", ""), "declares 2 entries"),
        ("a.json", '{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 2}]}', "no node's id"),
        ("a.json", '{"name": "something else"}', "not a node-link graph"),
        ("a.txt", "giver,taker\n" + RING, "header=True"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        ("a.gz", gzip.compress(b"a b\n" * 99)[:-9], "damaged"),
        ("a.gz", gzip.compress(b"a b\n" * 2**18) * 70, "limit"),
        ("a.gml", "graph [ node [ id 1 ]", "not valid GML"),
        ("a.gml", "graph [" + " a [" * 5000, "nested"),
        ("a.graphml", "<graphml><graph>", "not valid XML"),
        ("a.graphml", '<!DOCTYPE a [<!ENTITY b "c">]><graphml/>', "entities"),
        ("a.net", "*Vertices 2000000000\n", "limit"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "line 3"),
        ("a.graph", "2000000000 1\n2\n1\n", "declares"),
        ("a.graph", "2 1\n2\n7\n", "line 3"),
        ("a.graph", "2 1\n2\n\n", "only one of its ends"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_errors_name_the_place_and_cause(write, name, content, words):
    with pytest.raises(InputError, match=f"^{name}.*{words}"):
        read_graph(write(content, name))


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
@pytest.mark.parametrize("suffix", ["gml", "graphml", "gexf", "pajek", "GML.gz"])
def test_what_networkx_and_igraph_write(tmp_path, kind, suffix):
    graph, path = kind(), tmp_path / f"a.{suffix}"
    graph.add_weighted_edges_from([*ROWS, ("NA", "NA", 3.0), ROWS[0]])
    graph.add_node("all alone")
    getattr(nx, f"write_{suffix.removesuffix('.gz').lower()}")(graph, path)
    found = read_graph(path)
    assert found.vs["name"] == list(graph)
    assert edges_of(found) == edges_of(igraph.Graph.from_networkx(graph, "name"))
    found.write_graphml(str(tmp_path / "b.xml"))
    assert edges_of(read_graph(tmp_path / "b.xml")) == edges_of(found)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("form", [nx.node_link_data, nx.cytoscape_data])
def test_json_that_networkx_writes(write, kind, form):
    graph = kind(NETWORK)
    found = read_graph(write(json.dumps(form(graph))))
    assert edges_of(found) == edges_of(igraph.Graph.from_networkx(graph, "name"))


def test_json_whose_links_give_places(write):
    d3 = {
        "nodes": [{"name": "a"}, {"name": "b"}],
        "links": [{"source": 1, "target": 0, "value": 3}],
    }
    assert edges_of(read_graph(write(json.dumps(d3)))) == [("a", "b", 3)]


@pytest.mark.parametrize("storage", [np.asarray, scipy.sparse.coo_array, "plain"])
@pytest.mark.parametrize("directed", [False, True])
def test_matrices_that_scipy_and_numpy_write(tmp_path, storage, directed):
    graph = nx.gnp_random_graph(9, 0.4, seed=1, directed=directed)
    path, cells = tmp_path / "a.txt", nx.to_numpy_array(graph) * 2.5
    with path.open("wb") as file:
        np.savetxt(file, cells) if storage == "plain" else scipy.io.mmwrite(file, storage(cells))
    found = read_graph(path, directed=True if directed and storage == "plain" else None)
    assert (found.is_directed(), found.ecount()) == (directed, graph.number_of_edges())
    assert found.get_adjacency(attribute="weight").data == cells.tolist()
    assert read_graph(path, directed=True).ecount() == np.count_nonzero(cells)


def test_what_is_skipped_or_doubtful_is_said(write):
    notes = read_graph(write("a,b\n# b,c\nA,b\n".encode("utf-16")))["notes"]
    assert all(words in notes for words in ("utf-16", "line 2: '# b,c'", "'A' and 'a'"))


def test_gml_that_would_abort_igraph(write):
    content = """graph [ node [ id 1 label "é" graphics [ x 1 ] ] node [ id 2 label "b" ]
        edge [ source 1 target 2 value 3 ] ]"""
    assert edges_of(read_graph(write(content.encode("latin-1"), "a.gml"))) == [("b", "é", 3)]


def test_pajek_that_mixes_arcs_and_edges(write):
    graph = read_graph(write(PAJEK, "a.net"))
    assert edges_of(graph) == [("a b", "c", 2.5), ("c", "d", 1), ("d", "c", 1)]
    assert graph.vcount() == 4


def test_metis_with_weights_and_an_isolate(write):
    graph = read_graph(write("% remark\n3 1 011\n9 3 4\n9\n9 1 4\n", "a.graph"))
    assert (graph.vcount(), edges_of(graph)) == (3, [("1", "3", 4)])


def damaged(content, edits):
    for place, length, insert in edits:
        start = place % (len(content) + 1)
        content = content[:start] + insert + content[start + length :]
    return content


@settings(max_examples=400)
@given(
    st.sampled_from(
        [
            ("a.csv", text(top="source,target,weight\n")),
            ("a.txt", text("{} {} {}")),
            ("a.net", PAJEK),
            ("a.mtx", MARKET),
            ("a.csv", MATRIX.to_csv()),
            ("a.sif", "a pp b c\nd\n"),
            ("a.json", json.dumps(nx.node_link_data(NETWORK))),
            ("a.gexf", "\n".join(nx.generate_gexf(NETWORK))),
            ("a.graph", "3 2 1\n2 5\n1 5 3 1\n2 1\n"),
            ("a.gml", "\n".join(nx.generate_gml(nx.path_graph(3)))),
        ]
    ),
    st.lists(
        st.tuples(
            st.integers(0, 900), st.integers(0, 9), st.text('\n\t ,;"#*[]-.019ae²', max_size=4)
        ),
        max_size=4,
    ),
)
def test_damaged_files_give_a_graph_or_our_own_error(tmp_path_factory, sample, edits):
    name, content = sample
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged(content, edits).encode())
    try:
        graph = read_graph(path)
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert len(set(graph.vs["name"] if graph.vcount() else [])) == graph.vcount()


@pytest.mark.parametrize(
    ("file", "nodes", "edges"),
    [
        ("karate.gml", 34, 78), ("netscience.gml", 1589, 2742), ("jazz.net", 198, 2742),
        ("lesmis.graph", 77, 254), ("astro-ph.graph.gz", 16706, 121251),
        ("got-network.graphml", 107, 352), ("wiki-Vote.txt.gz", 7115, 103689),
        ("fb_348.edges", 224, 3192),
    ],
)  # fmt: skip
def test_real_files(real_data, file, nodes, edges):
    graph = read_graph(real_data / "graphs" / file)
    assert (graph.vcount(), graph.ecount()) == (nodes, edges)


def test_a_first_row_without_its_weight_is_no_matrix_header(write):
    with pytest.raises(InputError, match="line 1: the weight is missing"):
        read_graph(write("a,b,\nb,c,1\nc,d,2\nd,e,3\ne,f,4\na,f,5\n"))


@pytest.mark.parametrize("length", [7, 8, 9, 15, 16, 17, 24, 33, 80])
@pytest.mark.parametrize("letter", "xé")
def test_long_names_far_down_a_file_stay_whole(write, length, letter):
    late = [letter * (length - 1) + end for end in "ab"]
    pairs = [(f"n{i}", f"n{i + 1}") for i in range(300)] + [("n0", name) for name in late]
    graph = read_graph(write("source,target\n" + "".join(f"{u},{v}\n" for u, v in pairs)))
    assert {frozenset(graph.vs[edge.tuple]["name"]) for edge in graph.es} == {
        *map(frozenset, pairs)
    }


def test_a_few_repeats_in_a_long_file(write):
    rows = [f"n{i} n{i + 1} 2\n" for i in range(100)] + ["n1 n0 2\n", "n5 n6 2\n", "n7 n8 2\n"]
    graph = read_graph(write("".join(rows)))
    assert (graph.ecount(), sum(graph.es["weight"])) == (103, 206)
