import pickle
from itertools import combinations

import igraph
import networkx as nx
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

import swarm_nx
from swarm_nx import InputError, ModuleSettings, bat_modules
from swarm_nx.methods.modules import search
from swarm_nx_adapters.examples.complexes import planted_complexes

NETWORK, TERMS, COMPLEXES = planted_complexes()
VARIANTS = [{}, {"variant": "published", "settings": ModuleSettings(n_bats=10)}]
# Never edit this: files that users saved in format 1 must keep opening.
FORMAT_1 = """{"format": "swarm-nx", "version": 1, "kind": "modules", "run": {"seed": 7,
"effort": "fast", "seconds": 0.5, "stop_reason": "budget", "history": []},
"nodes": ["a", 2, [3, "x"], "d"], "modules": [[0, 1, 2], [1, 2]], "scores": [1.5, 0.5],
"names": ["ribosome", ""], "terms": [[{"term": "GO:0005840", "name": "ribosome", "aspect": "C",
"hits": 3, "background": 3, "p_value": null, "fdr": null}], []], "n_annotated": 3,
"guide_terms": ["GO:0006412"]}"""


@pytest.fixture(scope="module")
def found():
    return bat_modules(NETWORK, TERMS, seed=0)


def test_planted_complexes_are_found_and_named_by_component(found):
    assert swarm_nx.evaluate(found, COMPLEXES)["recall"] > 0.9
    exact = [number for number, members in enumerate(COMPLEXES) if members in found]
    assert len(exact) > 10
    assert [found.names[found.index(COMPLEXES[n])] for n in exact] == [
        f"complex {n}" for n in exact
    ]
    assert list(found.scores) == sorted(found.scores, reverse=True)
    assert all(len(a & b) ** 2 <= 0.8 * len(a) * len(b) for a, b in combinations(found, 2))


def test_terms_help_and_components_do_not_guide(found):
    bare = bat_modules(NETWORK, seed=0)
    assert sum(c in found for c in COMPLEXES) > sum(c in bare for c in COMPLEXES)
    others = {p: [t for t in terms if TERMS.aspects[t] != "C"] for p, terms in TERMS.items()}
    assert bat_modules(NETWORK, others, seed=0) == found
    assert bat_modules(NETWORK, TERMS, guide=False, seed=0) == bare


def test_circular_p_values_are_withheld(found):
    assert {term.fdr for terms in found.terms for term in terms} == {None}
    assert "p_value" not in swarm_nx.enrich(found, TERMS)
    independent = {p: [t for t in terms if TERMS.aspects[t] == "C"] for p, terms in TERMS.items()}
    assert swarm_nx.enrich(found, independent).fdr.min() < 1e-6
    assert bat_modules(NETWORK, TERMS, guide=False, seed=0).terms[0][0].fdr < 1e-6


def test_enrichment_matches_fisher_and_benjamini_hochberg():
    terms = {i: ["x"] * (i < 6) + ["y"] * (i % 3 == 0) + ["all"] for i in range(20)}
    groups = [set(range(5)), {6, 9, 12, 13}]
    tests = {}
    for number, group in enumerate(groups):
        for term in "x", "y", "all":
            have = {i for i in terms if term in terms[i]}
            cells = [
                [len(group & have), len(group - have)],
                [len(have - group), 20 - len(group | have)],
            ]
            tests[number, term] = fisher_exact(cells, "greater").pvalue
    fdr = dict(zip(tests, false_discovery_control(list(tests.values())), strict=True))
    table = swarm_nx.enrich(groups, terms, background=range(25)).set_index(["group", "term"])
    for pair in (0, "x"), (1, "y"):
        assert tuple(table.loc[pair, ["p_value", "fdr"]]) == pytest.approx((tests[pair], fdr[pair]))


def test_options(found):
    disjoint = bat_modules(NETWORK, TERMS, overlap=False, min_size=4, seed=0)
    assert sum(map(len, disjoint)) == len(set().union(*disjoint))
    assert min(map(len, disjoint)) == 4
    strict = bat_modules(NETWORK, TERMS, min_quality=1.0, seed=0)
    assert 0 < strict.coverage < found.coverage
    assert strict.scores.min() >= 1


def test_threads_do_not_change_the_result(monkeypatch):
    alone = bat_modules(NETWORK, seed=3)
    monkeypatch.setattr(search, "ARC_WORK", 1e9)
    for n_jobs in 1, 3:
        assert bat_modules(NETWORK, seed=3, n_jobs=n_jobs).to_dict() == alone.to_dict()


@pytest.mark.parametrize("options", VARIANTS)
def test_scale_direction_and_loops_do_not_matter(options):
    graph = nx.les_miserables_graph()
    expected = bat_modules(graph, seed=1, **options)
    other = nx.DiGraph()
    other.add_weighted_edges_from((u, v, w * 1e-9) for u, v, w in graph.edges(data="weight"))
    other.add_weighted_edges_from([(v, u, w) for u, v, w in other.edges(data="weight")][::3])
    other.add_edge("Valjean", "Valjean", weight=5)
    assert bat_modules(other, seed=1, **options) == expected
    assert all(nx.is_connected(graph.subgraph(module)) for module in expected)


@pytest.mark.parametrize("options", VARIANTS)
def test_tiny_graphs(options):
    assert bat_modules(nx.Graph(), **options) == bat_modules(nx.empty_graph(3), **options) == []
    assert bat_modules(nx.empty_graph(2), {0: "x"}, **options).to_frame().empty
    assert bat_modules(nx.complete_graph(4), {0: "x"}, **options) == [{0, 1, 2, 3}]


@pytest.mark.parametrize("options", VARIANTS)
def test_time_limit_and_cancellation(options):
    hurried = bat_modules(NETWORK, time_limit=1e-9, **options)
    assert hurried.run.stop_reason == "time_limit"
    assert len(hurried) > 10
    with pytest.raises(ZeroDivisionError):
        bat_modules(NETWORK, progress=lambda step: 1 / (step.score is None), **options)


def test_every_way_to_give_annotations(found):
    graph = swarm_nx.read_graph("example:complexes")
    names = graph.vs["name"]
    graph.vs["go"] = ["|".join(t for t in TERMS[n] if TERMS.aspects[t] != "C") for n in names]
    assert bat_modules(graph, "go", seed=0) == found
    for annotations in "go", TERMS, dict(enumerate(graph.vs["go"])):
        cover = swarm_nx.community_bat_modules(graph, "weight", annotations, seed=0)
        assert isinstance(cover, igraph.VertexCover)
        assert [{names[i] for i in module} for module in cover] == found
    assert bat_modules(graph.to_networkx(), "go", seed=0).scores == pytest.approx(found.scores)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"annotations": {"Q1": ["x"]}}, "'P0'.*'Q1'.*aliases="),
        ({"annotations": "go.gaf"}, "read_annotations"),
        ({"annotations": [1]}, "pass a dict"),
        ({"annotations": {}}, "no terms"),
        ({"min_quality": -1}, "min_quality"),
        ({"variant": "published", "settings": ModuleSettings(n_bats=0)}, "n_bats"),
        ({"variant": "published", "settings": ModuleSettings(n_bats=10**9)}, "limit"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(InputError, match=words):
        bat_modules(NETWORK, **options)


def test_results_come_back_whole(found, tmp_path, write):
    swarm_nx.save(found, tmp_path / "a.json")
    for copy in swarm_nx.load(tmp_path / "a.json"), pickle.loads(pickle.dumps(found)):
        assert (copy, copy.run, copy.to_dict()) == (found, found.run, found.to_dict())
    old = swarm_nx.load(write(FORMAT_1))
    assert (old, old.terms[0][0].hits) == ([{"a", 2, (3, "x")}, {2, (3, "x")}], 3)
    assert repr(old).startswith("<Modules: 2 modules, covering 75% of 4 proteins.")


@pytest.mark.parametrize("name", ["a.gmt", "a.tsv", "a.csv", "a.json"])
@pytest.mark.parametrize("per_group", [False, True])
def test_what_we_write_we_read(found, tmp_path, name, per_group):
    swarm_nx.save(found, tmp_path / name, per_group=per_group)
    assert swarm_nx.read_groups(tmp_path / name) == found


def test_one_row_a_module(found, tmp_path):
    swarm_nx.save(found, tmp_path / "a.tsv", per_group=True)
    table = pd.read_csv(tmp_path / "a.tsv", sep="\t", na_filter=False)
    assert table.name.tolist() == found.names
    assert table.score.tolist() == pytest.approx(found.scores)


def test_graphml(write, tmp_path):
    result, path = swarm_nx.load(write(FORMAT_1)), tmp_path / "a.graphml"
    graph = nx.path_graph([*result.nodes, '<&"é\t'])
    graph.add_edge("a", 2, weight=0.25)
    swarm_nx.save(result, path, graph)
    read = nx.read_graphml(path)
    assert read.nodes["2"] == {
        "name": "2",
        "module": 0,
        "module_name": "ribosome",
        "modules": "0|1",
    }
    assert read.nodes[f"_n{len(read) - 1}"] == {"name": '<&"é\t'}
    assert (read.edges["a", "2"], len(read.edges)) == ({"weight": 0.25}, 4)
    swarm_nx.save(swarm_nx.bat_communities(graph), path, graph)
    assert "community" in igraph.Graph.Read_GraphML(str(path)).vertex_attributes()
    for other, words in (None, "data="), (nx.path_graph(3), "not in the data"):
        with pytest.raises(InputError, match=words):
            swarm_nx.save(result, path, other)


def test_yeast(real_data):
    graph = swarm_nx.read_graph(real_data / "ppi/collins.txt")
    terms = swarm_nx.read_annotations(real_data / "ppi/yeast_go.tsv.gz")
    reference = swarm_nx.read_groups(real_data / "ppi/cyc2008.txt")
    scores = swarm_nx.evaluate(bat_modules(graph, terms, seed=0), reference)
    assert scores["n_reference"] == 145
    assert scores["f_measure"] > 0.8
