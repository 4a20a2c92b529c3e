import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, KFold, ShuffleSplit, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

import swarm_nx
from swarm_nx import ButterflySettings, InputError
from swarm_nx.methods.selection import search
from swarm_nx_adapters.plots import possible_views, render

PAPER = {"variant": "published", "settings": ButterflySettings(population=15, evaluations=300)}
SAVED = """{"format": "swarm-nx", "version": 1, "kind": "selection", "run": {"seed": 0,
"effort": "fast", "seconds": 0.1, "stop_reason": "budget", "history": []}, "features": ["a"],
"target": "y", "intercept": 1.0, "validation": "ensemble", "folds_done": 1, "shuffled_q2": [],
"n_descriptors": 2, "n_columns": 3, "coefficients": [2.0], "low": [0.0], "high": [4.0],
"front": [[1, 0.9, ["a"]]], "rows": ["p", "q", "r"], "set_aside": {}, "dropped_rows": {},
"frequency": [["a", 1.0]], "observed": [1.0, 9.0, 5.0], "out_of_sample": [2.0, 8.0, null]}"""


def compounds(n=60, p=20, seed=0, noise=0.3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, p)), [f"c{i}" for i in range(n)]).add_prefix("x")
    return frame.assign(y=5 + 2 * frame.x0 - frame.x1 + rng.normal(0, noise, n))


def select(data, target="y", **options):
    return swarm_nx.butterfly_features(data, target, **{"seed": 0, "effort": "fast"} | options)


def test_coefficients_are_in_original_units():
    table = compounds()
    found = select(table.assign(x0=table.x0 * 1e9 + 1e12, x1=table.x1 * 1e-9))
    assert found.features[:2] == ["x0", "x1"] and found.frequency["x0"] == 1
    assert found.coefficients["x0"] == pytest.approx(2e-9, rel=0.1)
    assert found.coefficients["x1"] == pytest.approx(-1e9, rel=0.15)
    assert found.q2 == pytest.approx(r2_score(table.y, found.out_of_sample))
    assert found.q2 == pytest.approx(select(table).q2)


@pytest.mark.parametrize("cap", [None, 1, 3])
def test_q2_foretells_new_rows_under_any_cap(cap):
    table = compounds(3300, 12)
    table["y"] = table.iloc[:, :8] @ (2 * 0.8 ** np.arange(8)) + table.x8 * table.x9
    found = select(table[:300], max_features=cap, effort="normal")
    assert len(found.features) <= (cap or 12) >= found.front[-1].size
    assert found.q2 == pytest.approx(found.assess(table[300:]).q2, abs=0.08)


@pytest.mark.parametrize("options", [{}, {"search": "front"}, PAPER], ids=str)
def test_noise_is_not_reported_as_accuracy(options):
    runs = [select(compounds(24, 40, seed, noise=1e4), **options) for seed in range(3)]
    assert np.mean([found.q2 for found in runs]) < 0 < np.mean([r.search_score for r in runs])


@pytest.mark.parametrize("algorithm", ["bmbo", "ibmbo1", "ibmbo2", "apmombo"])
def test_published_scores_are_real_and_improve(algorithm):
    table, folds = compounds(), KFold(5)

    def search(evaluations):
        settings = ButterflySettings(algorithm, 15, evaluations)
        options = {"max_features": 6, "nested": False, "folds": folds}
        return select(table, variant="published", settings=settings, **options)

    found = search(600)
    models = map(PLSRegression, range(1, len(found.features) + 1))
    predicted = (cross_val_predict(m, table[found.features], table.y, cv=folds) for m in models)
    assert found.search_score == pytest.approx(max(r2_score(table.y, p) for p in predicted))
    assert found.search_score > search(15).search_score
    assert len(found.features) <= 6 and found.q2 is None


def test_threads_change_nothing():
    one, two = (select(compounds(), nested=True, shuffles=2, n_jobs=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    assert max(one.shuffled_q2) < 0.2 and one.p_value == 1 / 3 and one.folds_done == 5


def test_groups_keep_replicates_from_flattering():
    table = pd.concat([compounds(15, 30, noise=1e4)] * 4).rename_axis("compound").reset_index()
    analogues = table.assign(x0=table.x0 + np.linspace(0, 1e-3, 60))
    assert select(analogues, groups="compound").q2 < 0.2
    with pytest.warns(swarm_nx.InputWarning, match="compound"):
        assert select(analogues).q2 > 0.7
    repeated = select(table.drop(columns="compound"))
    assert repeated.q2 < 0.2 and repeated.grouping == "equal descriptors"
    assert select(table, groups="compound", folds=GroupKFold(3)).folds_done == 3


def test_folds_in_every_form():
    table, pairs = compounds(), list(KFold(4).split(range(60)))
    labels = np.arange(60) // 15
    forms = KFold(4), pairs, labels, "fold"
    tables = table, table, table, table.assign(fold=labels)
    assert len({select(t, folds=f).q2 for t, f in zip(tables, forms, strict=True)}) == 1


@pytest.mark.parametrize("options", [{}, {"search": "front"}, PAPER], ids=str)
def test_a_time_limit_gives_a_model_but_no_made_up_figure(options):
    found = select(compounds(), time_limit=1e-9, shuffles=3, **options)
    assert found.features and not found.run.repeatable
    assert (found.q2, found.folds_done, found.shuffled_q2) == (None, 0, [])


@pytest.mark.parametrize("options", [{"shuffles": 3}, {"nested": True}], ids=str)
def test_a_rerun_that_is_halted_in_its_first_search_is_left_out(options, monkeypatch):
    in_time = iter([search.fit_ensemble])
    monkeypatch.setattr(search, "fit_ensemble", lambda *job: next(in_time, lambda *_: None)(*job))
    found = select(compounds(), **options)
    assert found.features and found.shuffled_q2 == []
    assert (found.q2 is None) == ("nested" in options)


def test_awkward_columns_and_rows_are_set_aside():
    clean = compounds().sort_values("y")
    table = clean.assign(
        smiles="CCO", number=range(60), ic50=10 ** (9 - clean.y), flat=0.1, twin=clean.x3
    )
    table["broken"] = ["division by zero", *clean.x4[1:] ** 2]
    table["endless"] = [np.inf, *clean.x5[1:] ** 2]
    failed = pd.DataFrame({"y": [1.0], "x0": ["missing 3D"]}, ["failed"])
    table = pd.concat([table, failed, table[:1].assign(y=np.nan, number=60).set_axis(["untested"])])
    with pytest.warns(swarm_nx.InputWarning) as warned:
        before, found = table.copy(), select(table)
    assert [str(each.message) for each in warned] == found.notes[1:] and len(found.notes) == 9
    assert found.set_aside == {
        "text": ["smiles"],
        "row counter": ["number"],
        "copy of the target": ["ic50"],
        "constant": ["flat"],
        "duplicate": ["twin"],
        "gaps": ["broken", "endless"],
    }
    assert found.dropped_rows == {"empty": ["failed"], "no target": ["untested"]}
    assert found.coefficients == select(clean).coefficients and table.equals(before)
    with pytest.warns(swarm_nx.InputWarning):
        assert "row counter" not in select(table, keep="number").set_aside


def test_arrays_graphs_and_joined_targets_agree():
    table = compounds()
    X, expected = table.drop(columns="y"), select(table).predict(table).tolist()
    graph = nx.Graph()
    graph.add_nodes_from(table.to_dict("index").items())
    vertices = igraph.Graph(60, vertex_attrs=table.to_dict("list"))
    joined = (X, table.y[::-1]), (X, table.y.to_dict())
    for data, target in (X.to_numpy(), table.y), (graph, "y"), (vertices, "y"), *joined:
        assert select(data, target).predict(data).tolist() == expected


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"y": 1.0}, {}, "constant"),
        ({"y": "active"}, {}, "holds text"),
        ({"y": [1, 2, 3] + [None] * 57}, {}, "Too few rows: 3 of 60"),
        ({"activity": 1}, {"target": "Activty"}, "Did you mean 'activity'"),
        ({}, {"target": [1, 2]}, "one value for each row"),
        ({}, {"target": pd.Series(range(60))}, "never by position"),
        ({}, {"exclude": [f"x{i}" for i in range(20)]}, "No descriptor"),
        ({}, {"max_features": 0}, "max_features"),
        ({}, {"folds": ShuffleSplit(3)}, "each row once"),
        ({"g": "one"}, {"groups": "g"}, "too few to train"),
        ({}, {"groups": np.arange(60) % 6, "folds": np.arange(60) % 5}, "divide a group"),
        ({}, {"variant": "published", "settings": ButterflySettings(share=2)}, "share"),
    ],
)
def test_errors_name_the_cause(change, options, message):
    with pytest.raises(InputError, match=message):
        select(compounds().assign(**change), **options)


def test_a_saved_model_by_hand(write):
    model = swarm_nx.load(write(SAVED, "model.json"))
    new = pd.DataFrame({"a": [1, 4.5, 100, "error"], "y": [3, 11, 12, 0]}, list("wxyz"))
    found = model.assess(new)
    np.testing.assert_array_equal(found.predicted, [3, 10, 11, np.nan])  # 100 is clipped to 5
    assert found.outside == [[], ["a"], ["a"], []] and found.gaps[3] == ["a"]
    assert found.q2 == pytest.approx(r2_score([3, 11, 12], [3, 10, 11]))
    assert model.predict(new).attrs["outside"] == ["x", "y"] and model.q2 == 1 - 1 / 16
    with pytest.raises(InputError, match="no column 'a'"):
        model.predict(new[["y"]])
    for damage in "[null]", "[2.0, 1.0]":
        with pytest.raises(InputError, match="not a whole"):
            swarm_nx.load(write(SAVED.replace("[2.0]", damage), "model.json"))


def test_results_survive_saving_and_can_be_drawn(tmp_path):
    found, new = select(compounds()), compounds(seed=1)
    new.loc["c0", "x0"] = np.nan
    for result, views in (
        (found, {"agreement", "front", "frequency"}),
        (found.assess(new), {"ranking"}),
    ):
        swarm_nx.save(result, tmp_path / "result.json")
        for copy in swarm_nx.load(tmp_path / "result.json"), pickle.loads(pickle.dumps(result)):
            assert copy.to_dict() == result.to_dict()
        assert views <= set(possible_views(result, None))
        assert render(result, None, "png", dpi=20).startswith(b"\x89PNG")
    assert found.predict(new[found.features[::-1]]).equals(found.predict(new))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator():
    selector = swarm_nx.ButterflySelector(effort="fast", random_state=0)
    check_estimator(selector)
    table = compounds()
    X, found = table.drop(columns="y"), select(table)
    assert selector.fit(X, table.y).predict(X).tolist() == found.predict(X).tolist()
    assert set(selector.get_feature_names_out()) == set(found.features)
    assert selector.predict(X) == pytest.approx(X.to_numpy() @ selector.coef_ + selector.intercept_)


def test_a_counter_in_the_selwood_file(real_data):
    table = pd.read_csv(real_data / "qsar/selwood.csv").assign(number=range(31))
    with pytest.warns(swarm_nx.InputWarning):
        assert select(table, "activity").set_aside == {"text": ["id"], "row counter": ["number"]}
