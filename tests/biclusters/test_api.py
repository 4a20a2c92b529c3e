import pickle
from itertools import combinations, product

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import consensus_score
from sklearn.utils.estimator_checks import check_estimator

import swarm_nx
from swarm_nx import BiclusterSettings, InputError, bat_biclusters, evaluate_biclusters

FORMAT_1 = """{"format": "swarm-nx", "version": 1, "kind": "biclusters", "run": {"seed": 7,
"effort": "fast", "seconds": 0.5, "stop_reason": "budget", "history": [[0.25, 1.0, 4.0]]},
"shape": [3, 2], "mode": "residue", "variant": "refined", "delta": 2.0, "bar": null, "asked": 1,
"figures": {"mean_msr": 1.0, "max_msr": 1.0, "mean_volume": 4.0, "mean_row_variance": 2.0,
"ci": 0.25, "coverage": 0.5, "mean_overlap": null, "max_overlap": null}, "notes": [],
"items": [{"rows": ["a", [3, "x"]], "columns": [0, 1], "row_indices": [0, 2],
"column_indices": [0, 1], "msr": 1.0, "volume": 4, "row_variance": 2.0, "pattern": "shift",
"score": null, "profile": [0.0, 2.0]}]}"""
QUICK = {"seed": 0, "effort": "fast", "mode": "residue"}
MODES = [{"mode": mode} for mode in ("coexpression", "residue", "significant")]
SHORT = {"variant": "published", "settings": BiclusterSettings(bats=20, iterations=100)}


def factors(n_rows=120, n_columns=12, seed=0):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(n_rows, 2)) @ rng.normal(size=(2, n_columns))
    return rng.normal(signal, 0.4)


def planted(scaled=False, noise=0.1):
    rng = np.random.default_rng(1)
    values, blocks = rng.normal(size=(120, 30)), []
    for rows in rng.permutation(120)[:40].reshape(2, 20):
        columns = rng.choice(30, 10, replace=False)
        slopes = rng.uniform(0.5, 3, (20, 1)) * rng.choice([-1, 1], (20, 1)) if scaled else 1
        pattern = rng.normal(size=(20, 1)) + slopes * np.linspace(-2, 2, 10)
        values[np.ix_(rows, columns)] = rng.normal(pattern, noise)
        blocks.append((rows.tolist(), columns.tolist()))
    return values, blocks


def members(found):
    return [(item.rows, item.columns) for item in found]


@pytest.mark.filterwarnings("ignore:Found")
@pytest.mark.filterwarnings("ignore:Left out .* without any value")
@given(st.integers(0, 999), st.integers(2, 14), st.sampled_from([0, 0.15]), st.floats(0, 0.6))
def test_every_bicluster_keeps_the_rules(seed, n_columns, missing, cap):
    values = factors(70, n_columns, seed)
    values[np.random.default_rng(seed).random(values.shape) < missing] = np.nan
    before = values.copy()
    found = bat_biclusters(values, 8, max_overlap=cap, **QUICK | {"seed": seed})
    np.testing.assert_array_equal(values, before)
    assert found
    for item in found:
        cells = values[np.ix_(item.rows, item.columns)]
        assert item.msr == swarm_nx.mean_squared_residue(cells) <= found.delta
        assert item.volume == np.isfinite(cells).sum()
        assert np.nanvar(cells, axis=1).min() >= found.delta * (1 - 1e-4)
    for a, b in combinations([set(product(*pair)) for pair in members(found)], 2):
        assert len(a & b) / len(a | b) <= cap


def test_the_first_bicluster_is_near_the_brute_force_optimum():
    values, delta = factors(9, 6), 0.5
    subsets = [
        [list(c) for k in range(least, size + 1) for c in combinations(range(size), k)]
        for least, size in ((5, 9), (4, 6))
    ]
    blocks = (values[np.ix_(*pair)] for pair in product(*subsets))
    centred = (b - b.mean(0) - b.mean(1)[:, None] + b.mean() for b in blocks)
    best = max(block.size for block in centred if np.mean(block**2) <= delta)
    assert 0.9 * best <= bat_biclusters(values, 1, delta=delta, flat_rows=True, seed=0)[0].volume


@pytest.mark.parametrize("options", [*MODES, SHORT])
@pytest.mark.parametrize(("factor", "offset"), [(1e-30, 0), (1e40, 0), (-3.7, 1000)])
def test_units_do_not_matter(options, factor, offset):
    values = planted()[0]
    both = [bat_biclusters(x, 2, seed=0, **options) for x in (values, values * factor + offset)]
    assert members(both[0]) == members(both[1])


@pytest.mark.parametrize("options", [*MODES, SHORT])
def test_threads_do_not_matter(options, monkeypatch):
    monkeypatch.setattr("swarm_nx.run.THREADED_WORK", 0)
    one, three = (bat_biclusters(planted()[0], 2, seed=0, n_jobs=n, **options) for n in (1, 3))
    assert one == three


def test_flying_on_a_sample_of_rows_keeps_the_rules_and_the_volume(monkeypatch):
    values = factors(2000)
    whole = bat_biclusters(values, 12, mode="residue", seed=0)
    monkeypatch.setattr("swarm_nx.methods.biclusters.residue.SAMPLE_CELLS", 0)
    monkeypatch.setattr("swarm_nx.methods.biclusters.residue.SAMPLE_ROWS", 700)
    figures = bat_biclusters(values, 12, mode="residue", seed=0).figures
    assert figures != whole.figures
    assert figures["max_msr"] <= whole.delta and figures["max_overlap"] <= 0.25
    assert figures["mean_volume"] > 0.9 * whole.figures["mean_volume"]


def test_a_small_delta_finds_tight_planted_blocks():
    values, blocks = planted(noise=0.01)
    found = bat_biclusters(values, 2, delta=0.001, seed=0)
    assert evaluate_biclusters(found, reference=blocks)["recovery"] > 0.9


def test_flat_rows_are_left_out_unless_asked_for():
    values = factors()
    values[:40] = np.arange(40)[:, None]
    assert min(min(item.rows) for item in bat_biclusters(values, 3, **QUICK)) >= 40
    assert set(bat_biclusters(values, 1, flat_rows=True, **QUICK)[0].rows) >= set(range(40))


@pytest.mark.parametrize(("scaled", "pattern"), [(False, "shift"), (True, "scale")])
def test_significant_mode_finds_the_blocks_their_number_and_their_kind(scaled, pattern):
    values, blocks = planted(scaled)
    values[np.random.default_rng(0).random(values.shape) < 0.05] = np.nan
    found = bat_biclusters(values, mode="significant", seed=0)
    assert [item.pattern for item in found] == [pattern] * 2
    assert evaluate_biclusters(found, reference=blocks)["recovery"] > 0.93


@pytest.mark.parametrize(
    ("law", "parameters"),
    [("normal", ()), ("standard_t", (3,)), ("lognormal", ()), ("uniform", ()), ("poisson", (0.5,))],
)
def test_significant_mode_finds_nothing_in_noise(law, parameters):
    values = getattr(np.random.default_rng(0), law)(*parameters, size=(100, 30))
    found = bat_biclusters(values, mode="significant", seed=0)
    assert found == []
    assert "none stood out" in found.notes[0]


@pytest.mark.parametrize("changes", [{}, {"plain": True}, {"kmeans_start": False}, {"mutation": 1}])
def test_published_fitness_is_the_papers_and_never_worsens(changes):
    values, settings = factors(), BiclusterSettings(bats=20, iterations=300, **changes)
    found = bat_biclusters(values, 1, delta=0.3, variant="published", settings=settings, seed=0)
    (item,) = found
    assert item.score == pytest.approx(0.95 * item.msr / 0.3 + 0.05 * values.size / item.volume)
    early = BiclusterSettings(bats=20, iterations=1, **changes)
    start = bat_biclusters(values, 1, delta=0.3, variant="published", settings=early, seed=0)
    assert item.score < start[0].score


@pytest.mark.parametrize("options", [*MODES, SHORT])
def test_rows_and_columns_without_values_change_nothing(options):
    table = pd.DataFrame(planted()[0])
    padded = table.reindex(index=range(-2, 120), columns=range(-1, 30))
    with pytest.warns(swarm_nx.InputWarning, match="Left out 2 rows"):
        found = bat_biclusters(padded, 2, seed=0, **options)
    assert members(found) == members(bat_biclusters(table, 2, seed=0, **options))
    assert "Left out 2 rows and 1 columns" in found.notes[1]


def test_a_shortfall_is_said():
    with pytest.warns(UserWarning, match="Found 0 of the 5 asked for.*delta 1e-12"):
        found = bat_biclusters(factors(), 5, delta=1e-12, **QUICK)
    assert "0 of 5 asked for" in repr(found)
    assert list(found.to_frame()) == ["bicluster", "axis", "name"]


def test_constant_and_exactly_additive_matrices():
    for mode in "significant", "coexpression":
        with pytest.warns(swarm_nx.InputWarning, match="9 rows and 6 columns that are constant"):
            assert bat_biclusters(np.ones((9, 6)), mode=mode) == []
    assert bat_biclusters(np.zeros((9, 6)), 1, delta=1, flat_rows=True)[0].volume == 54
    assert (
        bat_biclusters(np.add.outer(np.arange(9), np.arange(6) / 7), 1, mode="residue")[0].volume
        == 54
    )


@pytest.mark.parametrize("options", [*MODES, {"variant": "published"}])
def test_the_time_limit_and_cancellation_stop_a_search(options):
    assert not bat_biclusters(factors(), time_limit=1e-9, **options).run.repeatable
    with pytest.raises(ZeroDivisionError):
        bat_biclusters(factors(), progress=lambda step: 1 / 0, **options)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.full((9, 6), 0.1), {"mode": "residue"}, "Every row is constant"),
        (np.full((9, 6), np.nan), {}, "values in 0 rows"),
        (factors(9, 1), {}, "at least 2 rows and 2 columns"),
        (factors(9, 3), {"mode": "significant"}, "4 columns"),
        ([[1, 2], [3, np.inf]], {}, "Row 1, column 1 holds inf"),
        (sparse.eye_array(9), {}, "zeros or missing"),
        (factors(), {"delta": 0}, "delta is 0"),
        (factors(), {"n_biclusters": 10**6}, "at most 5,000"),
        (factors(), {"mode": "significant", "delta": 1}, "has no delta"),
        (factors(), {"variant": "published", "flat_rows": True}, "do not apply"),
        (factors(), {"variant": "published", "settings": BiclusterSettings(bats=0)}, "bats is 0"),
        (nx.path_graph(4), {}, "has None as its 'weight'"),
        (nx.Graph([(u, (u + 1) % 3, {"weight": 1}) for u in range(3)]), {}, "not bipartite"),
        (nx.Graph([(u, u + 2, {"weight": 1}) for u in range(2)]), {}, "ambiguous"),
    ],
)
def test_bad_input_is_named(data, options, words):
    with pytest.raises(InputError, match=words):
        bat_biclusters(data, **options)


@pytest.mark.parametrize("form", ["marked", "unmarked", "directed", "igraph"])
def test_a_bipartite_graph_is_its_matrix(form):
    table = pd.DataFrame(factors(40, 8)).rename(index="g{}".format, columns="c{}".format)
    table = table.mask(np.random.default_rng(0).random(table.shape) < 0.1)
    graph = nx.DiGraph() if form == "directed" else nx.Graph()
    sides = [(table.index, 0), (table.columns, 1)]
    for names, side in reversed(sides) if form == "marked" else sides:
        graph.add_nodes_from(names, **{"bipartite": side} if form == "marked" else {})
    graph.add_weighted_edges_from((*cell, x) for cell, x in table.stack().dropna().items())
    if form == "igraph":
        graph = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    assert bat_biclusters(graph, 3, **QUICK) == bat_biclusters(table, 3, **QUICK)


@pytest.mark.parametrize("name", ["a.json", "a.tsv", "a.csv"])
def test_a_saved_result_is_read_back_and_evaluated(tmp_path, name):
    table = pd.DataFrame(factors()).rename(index={0: "=A1", 1: "NA", 2: "007", 3: 'a,"b"', 4: "#1"})
    found = bat_biclusters(table, 8, flat_rows=True, **QUICK)
    swarm_nx.save(found, tmp_path / name)
    read = swarm_nx.read_biclusters(tmp_path / name)
    figures = evaluate_biclusters(read, table, reference=found, delta=found.delta)
    assert figures == found.figures | {
        "n_biclusters": 8,
        "n_valid": 8,
        "recovery": 1,
        "relevance": 1,
    }


def test_results_survive_json_and_pickle(tmp_path, write):
    found = bat_biclusters(factors(), 2, **QUICK)
    swarm_nx.save(found, tmp_path / "a.json")
    for copy in swarm_nx.load(tmp_path / "a.json"), pickle.loads(pickle.dumps(found)):
        assert (copy, vars(copy)) == (found, vars(found))
    assert members(swarm_nx.load(write(FORMAT_1))) == [(["a", (3, "x")], [0, 1])]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("node,community\na,1\n", "Name one column each"),
        ("bicluster,axis,name\n0,gene,a\n", "line 2: it holds '0', 'gene'"),
        ("bicluster,axis,name\n0,row,a\n", "'0' has no columns"),
    ],
)
def test_bad_tables_of_biclusters_are_named(write, content, words):
    with pytest.raises(InputError, match=words):
        swarm_nx.read_biclusters(write(content))


def test_names_that_the_matrix_lacks_are_named():
    with pytest.raises(InputError, match="Bicluster 0 has the column 'z'"):
        evaluate_biclusters([([0, 1], [0, "z"])], factors())


def test_the_estimator_works_with_scikit_learn():
    check_estimator(swarm_nx.BatBiclustering(effort="fast", random_state=0), on_skip=None)
    values, blocks = planted()
    values[blocks[0][0][0], blocks[0][1][0]] = np.nan
    model = swarm_nx.BatBiclustering(mode="significant", random_state=0).fit(values)
    truth = [np.array([np.isin(range(n), b[k]) for b in blocks]) for k, n in enumerate((120, 30))]
    assert consensus_score(model.biclusters_, tuple(truth)) > 0.95
    assert model.get_submatrix(0, values).shape == model.get_shape(0)


def test_yeast(real_data):
    table = swarm_nx.read_matrix(real_data / "biclusters" / "yeast_tavazoie.txt", missing=-1)
    with pytest.warns(swarm_nx.InputWarning, match="Left out 2 rows"):
        figures = bat_biclusters(table, 100, delta=300, seed=0).figures
    assert figures["max_msr"] <= 300 and figures["max_overlap"] <= 0.25
    assert figures["mean_volume"] >= 4300 and figures["coverage"] >= 0.92
    assert figures["mean_row_variance"] >= 600
