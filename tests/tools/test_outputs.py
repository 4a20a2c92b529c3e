"""Pictures, the report, and files for spreadsheets and graph editors."""

import html
import re
import shlex

import networkx as nx
import numpy as np
import openpyxl
import pytest
from matplotlib.figure import Figure

import swarm_nx
from tests.support import cli, cli_json

NAMES = ["</script><script>document.title='x'</script>", "$x_1$ $\\bad{$", "=1+1", "007", "北京"]
SEARCHES = [
    "communities example:planted --effort fast --stability 2",
    "sweep example:karate --steps 3",
    "modules example:complexes --annotations example:complexes --effort fast",
    "fuzzy example:overlapping --effort fast",
    "select example:compounds --target activity --effort fast",
    "clusters example:iris",
    "clusters example:karate",
    "biclusters example:blocks --n-biclusters 2 --effort fast",
    "candidates example:expression --group-by group --control control --effort fast",
]


@pytest.fixture
def hostile(write):
    """Each name is the hub of its own star, and so is written into the picture."""
    rows = (f"{name}\tleaf{star}{leaf}\n" for star, name in enumerate(NAMES) for leaf in "abc")
    return write("source\ttarget\n" + "".join(rows), "my $(edges).tsv")


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_makes_a_report_whose_command_repeats_it(search, tmp_path):
    first = cli_json(*search.split(), "--output", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.count('src="data:image/svg') >= 2
    assert "http" not in re.sub(r'base64,[^"]*|http-equiv', "", page)
    command = shlex.split(html.unescape(re.search(r'id="command">(.*)</pre>', page)[1]))
    incidental = {"seconds": 0, "output": None, "notes": []}
    assert cli_json(*command[1:]) | incidental == first | incidental


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_names_stay_text_in_plots(hostile, name, start):
    assert cli("communities", hostile, "--plot", hostile.with_name(name)).exit_code == 0
    assert hostile.with_name(name).read_bytes().startswith(start)
    assert b"<script" not in hostile.with_name(name).read_bytes()


def test_plot_draws_on_the_given_axes_and_says_what_it_lacks():
    graph = nx.ring_of_cliques(500, 4)
    found, ax = swarm_nx.bat_communities(graph, effort="fast", seed=0), Figure().subplots()
    assert swarm_nx.plot(found, graph, ax=ax) is ax
    assert "one disc each" in ax.get_title()
    assert swarm_nx.plot(found, ax=Figure().subplots()).get_title() == "Sizes"
    for data, view, words in (
        (None, "network", "input"),
        (None, "x", "'sizes'"),
        (nx.Graph(), None, "not in"),
    ):
        with pytest.raises(swarm_nx.InputError, match=words):
            swarm_nx.plot(found, data, view=view, ax=ax)


@pytest.mark.parametrize(
    "graph", [nx.Graph(), nx.empty_graph(3), nx.empty_graph(2000), nx.path_graph(2)]
)
def test_degenerate_results_can_be_drawn(graph):
    for found in swarm_nx.bat_communities(graph), swarm_nx.bat_modules(graph):
        ax = swarm_nx.plot(found, graph, ax=Figure().subplots())
        assert ax.get_title() or ax.texts


def test_names_stay_text_in_xlsx(hostile):
    cli_json("communities", hostile, "--output", hostile.with_name("a.xlsx"))
    cells = openpyxl.load_workbook(hostile.with_name("a.xlsx")).active["A"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert set(NAMES) <= {cell.value for cell in cells}


@pytest.mark.parametrize("suffix", ["gexf", "graphml"])
def test_networkx_opens_the_marked_graph(hostile, suffix):
    path = hostile.with_name(f"a.{suffix}")
    cli_json("communities", hostile, "--output", path)
    graph = getattr(nx, f"read_{suffix}")(path)
    graph = nx.relabel_nodes(graph, nx.get_node_attributes(graph, "name"))
    assert graph.number_of_edges() == 15
    assert sorted(graph.nodes[name]["community"] for name in NAMES) == list(range(5))
    assert all(graph.nodes[u]["community"] == graph.nodes[v]["community"] for u, v in graph.edges)


def drawn_points(found, graph, **options):
    ax = swarm_nx.plot(found, graph, ax=Figure().subplots(), **options)
    return ax.collections[1].get_offsets().tolist(), [text.get_text() for text in ax.texts]


def test_a_layout_is_repeatable_or_the_callers_own_and_says_what_it_does():
    graph = nx.karate_club_graph()
    found, pos = swarm_nx.bat_communities(graph, seed=0), nx.circular_layout(graph)
    points, texts = drawn_points(found, graph)
    assert points == drawn_points(found, graph)[0] != drawn_points(found, graph, seed=1)[0]
    assert "random graph" in texts[0] and texts[1:] == list(map(str, graph))
    points, texts = drawn_points(found, graph, pos=pos)
    assert points == [pos[node].tolist() for node in graph] and texts == list(map(str, graph))
    assert sorted(drawn_points(found, graph, group=2)[1]) == sorted(map(str, found[2]))


def test_neighbouring_groups_never_share_a_colour():
    graph = nx.ring_of_cliques(81, 4)
    graph.add_edges_from((4 * i, 4 * (i + 40)) for i in range(41))
    found = swarm_nx.bat_communities(graph, objective="cpm", resolution=0.5, seed=0)
    tints = swarm_nx.plot(found, graph, ax=Figure().subplots()).collections[1].get_facecolors()
    crossing = [(u, v) for u, v in graph.edges if found.labels[u] != found.labels[v]]
    assert len(found) == 81 and all((tints[u] != tints[v]).any() for u, v in crossing)


def test_python_writes_the_report_with_its_caveat_first(tmp_path):
    cloud = np.random.default_rng(0).normal(size=(300, 2))
    swarm_nx.save(swarm_nx.particle_clusters(cloud, 3, seed=0), tmp_path / "a.html", cloud)
    page = (tmp_path / "a.html").read_text("utf-8")
    assert '"verdicts"><p>No gaps separate' in page and "seed=0" in page and '"silhouette"' in page
    assert 'alt="convergence"' not in page
