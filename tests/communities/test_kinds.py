"""Signed and bipartite graphs."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import swarm_nx
from swarm_nx import InputError, bat_communities
from tests.support import best_score, call_tool, cli, cli_json, modularity_matrix, potts

WOMEN = nx.davis_southern_women_graph()
BARBER = 0.34554  # the best known for it


def signed_graph(seed, n=8, directed=False, weights=(-2, -1, 1, 1, 3)):
    rng = np.random.default_rng(seed)
    cells = rng.choice(weights, (n, n)) * (rng.random((n, n)) < 0.35)
    if directed:
        return nx.from_numpy_array(cells, create_using=nx.DiGraph)
    return nx.from_numpy_array(np.triu(cells))


def score_of(found, matrix):
    return matrix[found.labels[:, None] == found.labels].sum()


@pytest.mark.parametrize("seed", range(20))
def test_the_signed_optimum_is_found(seed):
    weights = (-1, -2) if seed % 5 == 0 else (-2, -1, 1, 1, 3)
    graph, resolution = signed_graph(seed, 8, seed % 2, weights), 0.8 + seed % 3 / 5
    matrix, total = modularity_matrix(graph, resolution)
    found = bat_communities(graph, signed=True, resolution=resolution, seed=seed, effort="fast")
    assert found.modularity == pytest.approx(score_of(found, matrix) / total)
    assert found.modularity == pytest.approx(best_score(matrix) / total)
    scores = swarm_nx.evaluate(list(found), graph=graph, signed=True, resolution=resolution)
    assert scores["modularity"] == pytest.approx(found.modularity)


@pytest.mark.parametrize("seed", range(10))
def test_the_signed_potts_optimum_is_found(seed):
    graph = signed_graph(seed, directed=seed % 2)
    found = bat_communities(
        graph, signed=True, objective="cpm", resolution=0.2, effort="fast", seed=0
    )
    matrix = (modularity_matrix(graph, 0)[0] - 0.2) / (2 - graph.is_directed())
    assert found.score == pytest.approx(potts(graph, found, 0.2))
    assert found.score == pytest.approx(best_score(matrix))


def test_controls_work_on_a_signed_graph():
    graph = signed_graph(0, n=150)
    matrix, total = modularity_matrix(graph, 1)
    free = bat_communities(graph, signed=True, seed=0, stability=2, islands=2, effort="fast")
    assert free.run.history[-1].done == 1 and free.consensus.signed and free.evidence is None
    warm = bat_communities(graph, signed=True, initial=free, time_limit=1e-6)
    assert warm.modularity >= free.modularity
    limits = {"n_communities": 7, "min_size": 15, "max_size": 30, "fixed": {0: "a", 1: "b"}}
    bound = bat_communities(graph, signed=True, seed=0, effort="fast", **limits)
    assert len(bound) == 7 and all(15 <= len(group) <= 30 for group in bound)
    assert bound.modularity == pytest.approx(score_of(bound, matrix) / total)
    assert bound.run.history[-1].score == pytest.approx(bound.modularity, abs=1e-6)


def test_parallel_edges_of_both_signs_are_summed():
    parallel = nx.MultiGraph(graph := signed_graph(1))
    parallel.add_weighted_edges_from([(0, 1, 4), (1, 0, -4)])
    one, other = (bat_communities(x, signed=True, seed=0) for x in (graph, parallel))
    assert one.modularity == pytest.approx(other.modularity)


def test_correlations_keep_their_signs(tmp_path):
    rng = np.random.default_rng(0)
    rows = np.outer([1] * 5 + [-1] * 5, rng.normal(size=30)) + rng.normal(0, 0.3, (10, 30))
    table = pd.DataFrame(rows, [f"g{i}" for i in range(10)], [f"s{i}" for i in range(30)])
    table.to_csv(tmp_path / "table.csv")
    table.T.corr().to_csv(tmp_path / "square.csv")
    graph = swarm_nx.neighbor_graph(table, metric="correlation", signed=True, scale="none")
    assert sorted(graph.es["weight"]) == pytest.approx(
        sorted(np.corrcoef(rows)[np.triu_indices(10, 1)])
    )
    found = bat_communities(graph, signed=True)
    assert swarm_nx.describe(found, graph).opposed_to.tolist() == [[1], [0]]
    for words in ["square.csv"], ["table.csv", "--metric", "correlation", "--scale", "none"]:
        reply = cli_json("communities", tmp_path / words[0], *words[1:], "--signed")
        assert (reply["edges"], reply["modularity"]) == (45, pytest.approx(found.modularity))
    assert "with --signed" in cli("communities", tmp_path / "square.csv").stderr


@pytest.mark.parametrize("seed", range(10))
def test_barbers_optimum_is_found(seed):
    cells = np.random.default_rng(seed).choice([0, 0, 1, 3], (4, 4 + seed % 2))
    matrix = np.zeros((sum(cells.shape),) * 2)
    matrix[:4, 4:] = cells - np.outer(cells.sum(1), cells.sum(0)) / cells.sum()
    found = bat_communities(
        [cells, sparse.csr_array(cells)][seed % 2], bipartite=True, seed=0, effort="fast"
    )
    assert found.modularity == pytest.approx(score_of(found, matrix) / cells.sum())
    assert found.modularity == pytest.approx(best_score(matrix) / cells.sum())
    assert found.to_frame().side.tolist() == [0] * 4 + [1] * cells.shape[1]


def test_sides_are_found_in_every_form(tmp_path):
    table = pd.DataFrame(WOMEN.edges, columns=["woman", "event"])
    numbered = table.apply(lambda column: pd.factorize(column)[0])
    crossed = pd.crosstab(table.woman, table.event)
    forms = [WOMEN, nx.Graph(WOMEN.edges), nx.DiGraph(list(WOMEN.edges)), table, numbered, crossed]
    for form in [*forms, igraph.Graph.from_networkx(WOMEN), nx.to_scipy_sparse_array(WOMEN)]:
        found = bat_communities(form, bipartite=True, seed=0)
        assert found.modularity == pytest.approx(BARBER, abs=1e-5)
        assert np.bincount(found.sides).tolist() == [18, 14]
        assert swarm_nx.evaluate(found, graph=form)["modularity"] == pytest.approx(found.modularity)
        assert swarm_nx.describe(found, form).side_1.sum() == 14
    numbered.to_csv(tmp_path / "numbered.csv", index=False)
    crossed.to_csv(tmp_path / "crossed.csv")
    for name in "numbered.csv", "crossed.csv":
        reply = cli_json("communities", tmp_path / name, "--bipartite", "--seed", 0)
        assert reply["modularity"] == pytest.approx(BARBER, abs=1e-5)


def test_a_square_table_is_read_as_an_array_is():
    cells = np.random.default_rng(0).poisson(0.5, (9, 9))
    one, other = (bat_communities(x, bipartite=True, seed=0) for x in (cells, pd.DataFrame(cells)))
    assert one.modularity == pytest.approx(other.modularity)


def test_only_a_file_has_its_sides_by_default(tmp_path):
    marked = WOMEN.copy()
    marked.graph.clear()
    nx.write_graphml(marked, path := tmp_path / "women.graphml")
    plain = bat_communities(WOMEN, seed=0)
    assert plain.modularity == pytest.approx(nx.community.modularity(WOMEN, plain))
    read = swarm_nx.read_graph(path)
    for found in bat_communities(read, seed=0), swarm_nx.community_bat(read, seed=0):
        assert (found.modularity, sum(found.sides)) == (pytest.approx(BARBER, abs=1e-5), 14)
    assert "Barber" in cli("communities", path).stdout.splitlines()[0]
    reply = cli_json("communities", path, "--no-bipartite", "--seed", 0)
    assert reply["modularity"] == pytest.approx(plain.modularity)


@pytest.mark.parametrize("kind", ["signed", "bipartite"])
def test_results_go_through_every_door(kind, tmp_path):
    graph = signed_graph(0, n=30) if kind == "signed" else WOMEN
    nx.to_pandas_edgelist(graph).to_csv(path := tmp_path / "edges.csv", index=False)
    saved = tmp_path / "found.json"
    reply = cli_json("communities", path, f"--{kind}", "--output", saved)
    scores = cli_json("evaluate", saved, "--graph", path)["metrics"]
    assert scores["modularity"] == pytest.approx(reply["modularity"])
    for name in "page.html", "graph.graphml", "groups.gmt", "groups.csv":
        cli_json("result", saved, "--data", path, "--output", tmp_path / name)
    scores = cli_json("evaluate", tmp_path / "groups.csv", "--graph", path, f"--{kind}")["metrics"]
    assert scores["modularity"] == pytest.approx(reply["modularity"])
    served = call_tool(tmp_path, "communities", path="edges.csv", picture=True, **{kind: True})
    assert not served.is_error


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (signed_graph(0), {}, "with signed=True"),
        (signed_graph(0), {"signed": True, "rewirings": 5}, "rewirings.*signed"),
        (signed_graph(0), {"signed": True, "resolution": "auto"}, "auto.*signed"),
        (WOMEN, {"bipartite": True, "rewirings": 5}, "rewirings.*bipartite"),
        (WOMEN, {"bipartite": True, "objective": "cpm"}, "cpm.*bipartite"),
        (pd.DataFrame(np.eye(9, 4, dtype=int)), {"bipartite": True}, "may or may not be weights"),
        (nx.cycle_graph(5), {"bipartite": True}, "odd length"),
        (nx.path_graph(3, nx.DiGraph), {"bipartite": True}, "both enter and leave 1"),
        (sparse.csr_array(np.ones((2, 3))), {}, "bipartite=True"),
    ],
)
def test_what_does_not_work_is_refused_by_name(graph, options, message):
    with pytest.raises(InputError, match=message):
        bat_communities(graph, **options)
