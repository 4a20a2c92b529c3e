import math
from itertools import combinations, pairwise
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import adjusted_mutual_info_score

import swarm_nx
from swarm_nx import InputError, bat_layers
from swarm_nx_adapters.examples.graphs import planted_drift
from tests.support import best_score, modularity_matrix


def random_layers(seed, kind=nx.Graph, weights=(1, 2, 5)):
    """Three layers of three nodes each, out of four, with loops."""
    rng, layers = np.random.default_rng(seed), []
    for _ in range(3):
        graph = kind()
        graph.add_nodes_from(rng.permutation(4)[:3].tolist())
        for u, v in rng.choice(list(graph), (3, 2)).tolist():
            graph.add_edge(u, v, weight=int(rng.choice(weights)))
        layers.append(graph)
    return layers


def multislice_matrix(layers, copies, coupling, ordered, resolution=1.0):
    """Mucha's formula, entry by entry."""
    place, matrix, total = {x: i for i, x in enumerate(copies)}, np.zeros((len(copies),) * 2), 0
    for s, graph in enumerate(layers):
        own, size = modularity_matrix(graph, resolution)
        rows = [place[node, s] for node in graph]
        matrix[np.ix_(rows, rows)], total = own, total + size
    omega = coupling * np.mean([abs(w) for graph in layers for *_, w in graph.edges(data="weight")])
    for node in {node for node, _ in copies}:
        present = [s for s, graph in enumerate(layers) if node in graph]
        for s, r in pairwise(present) if ordered else combinations(present, 2):
            matrix[place[node, s], place[node, r]] = matrix[place[node, r], place[node, s]] = omega
            total += 2 * omega
    return matrix / total


def drifting(**options):
    edges, layer, homes = planted_drift(**options)
    return pd.DataFrame({"source": edges.sources, "target": edges.targets, "layer": layer}).astype(
        int
    ), homes


@pytest.mark.parametrize("seed", range(24))
def test_the_optimum_of_the_formula_is_found(seed):
    kind, signed, ordered = [nx.Graph, nx.DiGraph][seed % 2], seed % 3 == 0, seed % 4 < 2
    layers = random_layers(seed, kind, (-2, -1, 1, 3) if signed else (1, 2, 5))
    coupling, resolution = [0, 0.1, 0.4, 1, 3][seed % 5], 1 + seed % 7 / 10
    options = {"coupling": coupling, "ordered": ordered, "resolution": resolution}
    found = bat_layers(layers, signed=signed, seed=seed, effort="fast", **options)
    matrix = multislice_matrix(layers, found.nodes, **options)
    assert found.modularity == pytest.approx(matrix[found.labels[:, None] == found.labels].sum())
    assert found.modularity == pytest.approx(best_score(matrix))
    scores = swarm_nx.evaluate(found, graph=layers, resolution=resolution)
    assert scores["modularity"] == pytest.approx(found.modularity)


@pytest.mark.parametrize("seed", range(5))
def test_infinite_coupling_gives_the_best_single_partition(seed):
    layers = [nx.gnm_random_graph(7 - s, 8, seed=10 * seed + s) for s in range(3)]
    for graph in layers:
        nx.set_edge_attributes(graph, 1, "weight")
    found = bat_layers(layers, coupling=math.inf, seed=0)
    belongs = np.eye(7)[[node for node, _ in found.nodes]]
    matrix = belongs.T @ multislice_matrix(layers, found.nodes, 0, True) @ belongs
    assert found.moves().empty
    assert found.modularity == pytest.approx(best_score(matrix))


def test_drifting_communities_are_truer_than_each_layer_alone():
    table, homes = drifting(layers=20, mixing=0.55)

    def mean_ami(coupling):
        frame = bat_layers(table, coupling=coupling, seed=0, effort="fast").to_frame()
        return np.mean(
            [
                adjusted_mutual_info_score(homes[layer][rows.node], rows.community)
                for layer, rows in frame.groupby("layer")
            ]
        )

    assert mean_ami(1) > mean_ami(0) + 0.25


def test_structure_that_no_single_layer_shows_is_not_missed():
    table = drifting(n=600, k=10, layers=20, mixing=0.7)[0]
    single = bat_layers(table, coupling=math.inf, seed=0, effort="fast")
    found = bat_layers(table, coupling=0.1, ordered=False, seed=0, effort="fast")
    single.coupling, single.ordered = 0.1, False
    assert found.modularity >= swarm_nx.evaluate(single, graph=table)["modularity"]


def test_units_threads_and_the_form_of_the_input_change_nothing():
    table = drifting(n=1500, k=12, mixing=0.6)[0].assign(weight=3.0)
    found = bat_layers(table, seed=1, effort="fast")
    scaled = bat_layers(table.assign(weight=0.001), seed=1, effort="fast", n_jobs=2)
    assert found == scaled and found.modularity == pytest.approx(scaled.modularity)
    assert found.run.history[-1].score == pytest.approx(found.modularity, abs=1e-4)
    multigraph = nx.from_pandas_edgelist(table, edge_attr=True, create_using=nx.MultiGraph)
    parts = {s: nx.from_pandas_edgelist(rows, edge_attr=True) for s, rows in table.groupby("layer")}
    for form in multigraph, parts, igraph.Graph.DataFrame(table, directed=False):
        assert swarm_nx.evaluate(found, graph=form)["modularity"] == pytest.approx(found.modularity)


def test_warm_starts_and_time_limits():
    table, homes = drifting(mixing=0.7)
    found = bat_layers(table, seed=0)
    for start in found, found.to_frame():
        again = bat_layers(table, coupling=found.coupling, initial=start, seed=1, time_limit=1e-6)
        assert again.modularity >= found.modularity - 1e-12
        assert again.run.stop_reason == "time_limit"
    known = dict(enumerate(homes[0].tolist()))
    assert bat_layers(table, initial=known, coupling=math.inf, effort="fast").moves().empty
    with pytest.raises(InputError, match="Only 0 of the 1 names in initial"):
        bat_layers(table, initial={"nobody": 1})
    with pytest.raises(InputError, match="a node in several groups"):
        bat_layers(table, initial=[{0, 1}, {1, 2}])


def cliques(*groups):
    return nx.compose_all(nx.complete_graph(list(group)) for group in groups)


@pytest.mark.parametrize("coupling", [0, 0.05])
def test_events_and_moves(coupling):
    layers = {
        "t1": cliques("abcdef", "ghij", "uvwxyz"),
        "t2": cliques("abcdefghij", "uvwxyz", "klm"),
        "t3": cliques("abcdefghij", "uvwx", "yz"),
    }
    found = bat_layers(layers, coupling=coupling, seed=0)
    named = ["".join(sorted(group)) for group in found.node_sets()]
    told = {
        (layer, event, named[group], None if other is pd.NA else named[other], size)
        for layer, event, group, other, size in found.events().itertuples(index=False)
    }
    assert told == {
        ("t2", "merge", "ghij", "abcdefghij", 4),
        ("t2", "birth", "klm", None, 3),
        ("t3", "death", "klm", None, 3),
        ("t3", "split", "yz", "uvwxyz", 2),
    }
    assert found.moves().groupby("layer").node.sum().to_dict() == {"t2": "ghij", "t3": "yz"}
    assert found.in_layer("t3")[named.index("yz")] == {"y", "z"}
    assert found.verdicts() == []


@pytest.mark.parametrize(
    ("times", "window", "layers"),
    [
        ([25, 3, 19, 10], 10, [0, 10, 20]),
        ([0.3, 0.1, 0.29, 0.35], 0.1, [0.1, 0.2, 0.3]),
        (["10", "9", "9", "100"], None, [9, 10, 100]),
        (["wave 10", "wave 2", "wave 1", "wave 2"], None, ["wave 1", "wave 2", "wave 10"]),
        (["May", "May", "June", "July"], None, ["May", "June", "July"]),
        (pd.Categorical([*"baab"], [*"abc"], ordered=True), None, ["a", "b"]),
        (["2024-03-31", "2024-01-31 09:00"] * 2, "1mo", ["2024-01-01", "2024-03-01"]),
        (pd.to_datetime(["2024-01-07", "2024-01-08"] * 2), "week", ["2024-01-01", "2024-01-08"]),
        (["2024-01-01", "2024-01-04"] * 2, pd.Timedelta("2D"), ["2024-01-01", "2024-01-03"]),
        (["13/01/2024", "02/02/2024"] * 2, None, ["2024-01-13", "2024-02-02"]),
        ([1704067200, 1704153599, 1704153600, 1704153601], "1d", ["2024-01-01", "2024-01-02"]),
    ],
)
def test_a_log_is_cut_by_its_times(times, window, layers):
    log = pd.DataFrame({"source": [*"abcd"], "target": [*"bcda"], "when": times})
    assert bat_layers(log, layer="when", window=window, effort="fast").layers == layers


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        (["01/02/2024", "03/02/2024"], {}, "day or the month could come first"),
        (["2024-01-31", "2024-02-31"], {}, "'2024-02-31' is no date"),
        (["2024-01-31", "2024-02-01"], {"window": 7}, "give a unit"),
        ([1, 2], {"window": "1h"}, "without a unit"),
        ([1, 2], {"window": "1m"}, "window is '1m'"),
        ([1, 2], {"window": 0}, "window is 0"),
        (["1", "x"], {"window": 2}, "holds 'x'"),
        ([1, None], {}, "layer or time is missing"),
        ([1, 2], {"layer": "other"}, "Give layer= one of"),
        ([1, 2], {"resolution": "auto"}, "resolution is 'auto'"),
        ([1, 2], {"coupling": math.nan}, "from 0 to inf"),
    ],
)
def test_bad_logs_are_refused(times, options, message):
    log = pd.DataFrame({"source": [*"ab"], "target": [*"bc"], "time": times})
    with pytest.raises(InputError, match=message):
        bat_layers(log, **options)


def test_layers_of_two_sides_get_barbers_modularity():
    pairs = pd.DataFrame(nx.davis_southern_women_graph().edges).apply(lambda x: pd.factorize(x)[0])
    log = pd.concat(pairs.set_axis(["user", "event"], axis=1).assign(year=y) for y in (2020, 2021))
    with pytest.raises(InputError, match="number the same things"):
        bat_layers(log)
    with pytest.warns(swarm_nx.InputWarning, match="repeat a pair"):
        graph = swarm_nx.read_graph(log, bipartite=True)
    found = bat_layers(graph, coupling=math.inf, seed=0)
    assert found.bipartite and found.modularity == pytest.approx(0.34554, abs=1e-5)


def test_bad_layers_are_refused():
    path = nx.path_graph(3)
    for layers, message in [
        ([], "no layers"),
        ([path, nx.DiGraph(path)], "Layer 1 is directed and layer 0 is not"),
        ({"x": nx.Graph([(0, 1, {"weight": -1})])}, "In layer 'x'.*signed=True"),
        (path, "No edge has the attribute 'layer'"),
    ]:
        with pytest.raises(InputError, match=message):
            bat_layers(layers)
    with pytest.raises(InputError, match=r"limit is 50,000,000 in all.*coupling=inf"):
        bat_layers([nx.path_graph(12)] * 3000, ordered=False)


@pytest.mark.parametrize("coupling", [0, 1, math.inf])
def test_layers_without_edges(coupling):
    found = bat_layers([nx.Graph(), nx.barbell_graph(4, 0), nx.empty_graph(8)], coupling=coupling)
    assert sorted(map(sorted, found.in_layer(2).values())) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    for graph in nx.Graph(), nx.empty_graph(2):
        assert bat_layers([graph], coupling=coupling).modularity is None


def test_a_result_is_saved_described_scored_and_drawn(tmp_path):
    table = drifting()[0]
    found = bat_layers(table, window=2, coupling=math.inf, seed=0)
    for suffix in ".json", ".gmt", ".html", ".csv":
        swarm_nx.save(found, tmp_path / f"found{suffix}", table, per_group=True)
    again = swarm_nx.load(tmp_path / "found.json")
    assert (again, again.coupling, again.layers) == (found, math.inf, [0, 2, 4, 6, 8, 10])
    assert swarm_nx.evaluate(again, graph=table)["modularity"] == pytest.approx(found.modularity)
    assert swarm_nx.evaluate(again, found.node_sets())["ami"] == pytest.approx(1)
    groups = swarm_nx.describe(again, table)
    assert groups["size"].sum() == 200 and set(groups.n_layers) == {6}
    assert swarm_nx.enrich(again, sorted(found.node_sets()[1]))["group"][0] == 1
    assert "in 6 layers" in swarm_nx.plot(again, ax=Figure().subplots()).get_title()
    with pytest.raises(InputError, match="write layers as a table"):
        swarm_nx.save(found, tmp_path / "found.graphml", table)


def test_dates_as_names_are_saved_as_text(tmp_path):
    found = bat_layers({pd.Timestamp("2024-01-31").date(): nx.path_graph(2)})
    swarm_nx.save(found, tmp_path / "found.json")
    assert swarm_nx.load(tmp_path / "found.json") == [{(0, "2024-01-31"), (1, "2024-01-31")}]


def test_the_saved_format_opens():
    found = swarm_nx.load(Path(__file__).parents[1] / "saved/format-2/layers.json")
    assert found.in_layer("t1") == {0: {*"abcd"}, 1: {*"efg"}}
    assert found.events().event.tolist() == ["merge"]
