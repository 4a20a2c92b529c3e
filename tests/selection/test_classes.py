import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, matthews_corrcoef, roc_auc_score
from sklearn.model_selection import cross_val_score

import swarm_nx
from swarm_nx import InputError, InputWarning
from swarm_nx.methods.selection.sample import Sample
from swarm_nx_adapters.plots import possible_views, render
from tests.support import call_tool, cli, cli_json


def assay(n=200, p=15, seed=0, offset=0.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, p))).add_prefix("x")
    chance = expit(2 * frame.x0 - 1.5 * frame.x1 + offset)
    return frame, rng.random(n) < chance, chance


def select(data, target, **options):
    return swarm_nx.butterfly_features(data, target, **{"seed": 0, "effort": "fast"} | options)


def test_figures_equal_scikit_learns_and_foretell_new_rows():
    (X, y, _), (new, truth, chance) = assay(600), assay(4000, seed=1)
    found = select(X, y)
    called = found.out_of_sample > found.coding.threshold
    assert found.auc == pytest.approx(roc_auc_score(y, found.out_of_sample))
    assert found.balanced_accuracy == pytest.approx(balanced_accuracy_score(y, called))
    assert found.mcc == pytest.approx(matthews_corrcoef(y, called))
    probabilities, external = found.predict_proba(new), found.assess(new, truth)
    assert np.abs(probabilities[True] - chance).mean() < 0.04 and found.verdicts() == []
    assert found.predict(new).tolist() == probabilities.idxmax(axis=1).tolist()
    assert external.auc == pytest.approx(roc_auc_score(truth, probabilities[True]))
    assert found.auc_interval[0] < external.auc < found.auc_interval[1]
    peer = LogisticRegression().fit(X, y).decision_function(new)
    assert external.auc > roc_auc_score(truth, peer) - 0.005


@pytest.mark.parametrize(
    "labels",
    [
        (0, 1),
        ("0", "1"),
        (False, True),
        (-1.5, 2.5),
        ("inactive", "Active"),
        ("non-binder", "binder"),
        ("N", "Y"),
    ],
    ids=str,
)
def test_labels_come_back_as_given_and_survive_saving(labels, tmp_path):
    X, y, _ = assay()
    expected, found = select(X, y), select(X, y.map(dict(enumerate(labels)).get))
    swarm_nx.save(found, tmp_path / "model.json")
    for model in found, swarm_nx.load(tmp_path / "model.json"):
        assert model.coefficients == expected.coefficients and model.auc == expected.auc
        assert list(model.predict_proba(X)) == sorted(labels)
        assert model.predict(X).tolist() == [labels[code] for code in expected.predict(X)]
        assert type(model.coding.positive) is type(labels[1])


def test_untidy_labels():
    X, y, _ = assay()
    labels = ["NA", "", None, "Active " if y[3] else "INACTIVE"]
    labels += np.where(y[4:], "active", "inactive").tolist()
    with pytest.warns(InputWarning) as warned:
        found = select(X.assign(y=labels), "y")
    assert any("as one class" in str(each.message) for each in warned)
    assert found.auc == select(X[3:], y[3:]).auc and found.classes == ["active", "inactive"]
    with pytest.warns(InputWarning, match="'unsure', are neither"):
        assert np.isnan(found.assess(X[:2].assign(y=["unsure", "ACTIVE"])).observed).sum() == 1
    with pytest.raises(InputError, match=r"'unsure'.*number 3"):
        select(X.assign(y=["unsure", *labels[1:]]), "y")
    with pytest.raises(InputError, match="class True has 2 of"):
        select(X, np.arange(200) < 2)
    with pytest.raises(InputError, match="not classes"):
        select(X, X.x0 + X.x1).predict_proba(X)


def test_a_rare_class_is_still_called():
    X, y, _ = assay(600, offset=-6)
    found, (new, truth, _) = select(X, y), assay(5000, seed=1, offset=-6)
    assert y.mean() < 0.04 and found.coding.threshold < 0.5
    assert balanced_accuracy_score(truth, found.predict(new)) > 0.65
    assert found.predict_proba(new)[True].mean() == pytest.approx(truth.mean(), abs=0.015)


@pytest.mark.parametrize("size", [1, 3])
def test_folds_are_stratified(size):
    groups = np.arange(150) // size
    y = (groups < 10).astype(float)
    sample = Sample.of(np.eye(150, 3), y, groups=groups)
    folds = sample.split(np.random.default_rng(0))
    assert np.bincount(folds, y).tolist() == [2 * size] * 5
    assert np.bincount(folds).tolist() == [30] * 5


def test_shuffled_classes_are_not_reported_as_accuracy():
    X, y, _ = assay(80, 40)
    found = select(X, y, shuffles=99)  # one shuffle has a deviation of 0.1
    assert np.mean(found.shuffled_auc) < 0.53 and found.p_value == 0.01
    assert "chance" in select(X, y.to_numpy()[::-1]).verdicts()[0].lower()


def test_the_measurement_behind_the_classes_is_set_aside():
    X, _, chance = assay()
    with pytest.warns(InputWarning, match="copy of the target.*potency"):
        assert "potency" not in select(X.assign(potency=chance), chance > 0.5).features
    apart = select(X.assign(x0=X.x0 + 20 * (chance > 0.5)), chance > 0.5)
    assert apart.auc == 1 and 0 < apart.predict_proba(X).min().min() < 0.02


def test_the_estimator_classifies():
    X, y, _ = assay()
    labels = np.where(y, "active", "inactive")
    selector = swarm_nx.ButterflySelector(effort="fast", random_state=0)
    assert cross_val_score(selector, X, labels, scoring="roc_auc", cv=2).min() > 0.8
    probabilities = selector.fit(X, labels).predict_proba(X)
    assert selector.predict(X).tolist() == selector.classes_[probabilities.argmax(axis=1)].tolist()
    assert probabilities[:, 1] == pytest.approx(expit(X @ selector.coef_ + selector.intercept_))
    assert selector.score(X, labels) == np.mean(selector.predict(X) == labels)
    assert not hasattr(selector.fit(X, X.x0 + X.x1), "predict_proba")


@pytest.mark.parametrize("labels", [("inactive", "active"), (0, 1), ("FALSE", "TRUE")], ids=str)
def test_the_commands(labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y, _ = assay(60, 4)
    X.assign(y=y.map(dict(enumerate(labels)).get)).to_csv("all.csv", index=False)
    quick = "--target", "y", "--effort", "fast", "--seed", 0
    reply = cli_json("select", "all.csv", *quick, "--output", "model.json")
    assert reply["auc"] == select(X, y).auc
    new, truth, _ = assay(60, 4, seed=1)
    new.assign(y=truth.map(dict(enumerate(labels)).get)).to_csv("new.csv", index=False)
    served = call_tool(tmp_path, "predict", path="new.csv", model="model.json").structured_content
    expected = roc_auc_score(truth, select(X, y).predict_proba(new)[True])
    assert served["auc"] == pytest.approx(expected)
    assert "External AUC" in cli("predict", "new.csv", "--model", "model.json").stdout
    cli_json("predict", "all.csv", "--model", "model.json", "--output", "out.csv")
    assert set(pd.read_csv("out.csv").predicted) == set(pd.read_csv("all.csv").y)


def test_views_of_a_classifier():
    X, y, _ = assay(60, 4)
    found = select(X, y, shuffles=2)
    for result in found, found.assess(*assay(60, 4, seed=1)[:2]):
        views = set(possible_views(result, None))
        assert {"roc", "calibration", "williams"} <= views and "agreement" not in views
        assert render(result, None, "png", dpi=20).startswith(b"\x89PNG")
