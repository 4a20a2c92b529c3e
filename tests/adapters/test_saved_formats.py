"""Files as released versions wrote them. Never regenerate them: each release must open them."""

import json
import pickle
import warnings
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

import swarm_nx
from swarm_nx_adapters import results
from swarm_nx_adapters.formats.saved import VERSION
from swarm_nx_adapters.results.base import KINDS

SAVED = Path(__file__).parents[1] / "saved"
FILES = sorted(SAVED.glob("format-*/*.json"))


def holds(new, old):
    """Whether every old value stands in its place. A later format may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def unpickled(name, folder="format-1"):
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        return pickle.loads((SAVED / folder / f"{name}.pickle").read_bytes())


def test_every_kind_of_result_has_a_saved_file():
    for module in iter_modules(results.__path__):
        import_module(f"{results.__name__}.{module.name}")
    for version in range(1, VERSION + 1):
        files = SAVED.glob(f"format-{version}/*.json")
        kinds = KINDS.keys() - ({"hierarchy", "layers"} if version == 1 else set())
        assert {json.loads(path.read_text("utf-8"))["kind"] for path in files} == kinds


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_file_opens_whole(path, tmp_path):
    result = swarm_nx.load(path)
    swarm_nx.save(result, tmp_path / "again.json")
    before, after = (json.loads(p.read_text("utf-8")) for p in (path, tmp_path / "again.json"))
    assert len(result.to_frame()) > 0
    assert holds(after, before | {"version": after["version"]})


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_pickled_result_is_whole(path, tmp_path):
    result = unpickled(path.stem, path.parent.name)
    swarm_nx.save(result, tmp_path / "again.json")
    again = swarm_nx.load(tmp_path / "again.json")
    assert (repr(again), list(again.notes), again.run) == (
        repr(result),
        list(result.notes),
        result.run,
    )
    pd.testing.assert_frame_equal(
        again.to_frame(), result.to_frame(), check_dtype=False, check_column_type=False
    )
    assert swarm_nx.plot(result, ax=Figure().subplots()).get_title()


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_pickled_estimators_work(version):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 6)), columns=list("abcdef"))
    names = "ButterflySelector", "ParticleClustering", "BatBiclustering"
    selector, clustering, biclustering = (unpickled(name, f"format-{version}") for name in names)
    as_it_did = [0.11709208, 3.52559503] if version == 1 else [0.11935558, 3.55508105]
    assert selector.predict(X[:2]) == pytest.approx(as_it_did)
    assert clustering.predict(X[:6]).tolist() == [0, 0, 1, 1, 0, 1]
    assert biclustering.get_submatrix(0, X).size
    for estimator in selector, clustering, biclustering:
        assert clone(estimator).fit(X, 2 * X.a + X.b).n_features_in_ == 6


def test_pickled_parts_of_format_1_work():
    assert unpickled("evaluation")["recall"] == 1
    settings = [swarm_nx.ModuleSettings(n_bats=3), swarm_nx.ChemotaxisSettings(steps=3)]
    assert unpickled("parts") == [*settings, {"p": {"GO:0000001"}}]


def test_a_modularity_that_was_saved_under_auto_is_shown_with_its_resolution():
    found = swarm_nx.load(SAVED / "format-2/communities.json")
    assert found.automatic and f"at resolution {found.resolution:g}." in repr(found)


def test_a_saved_model_predicts_as_it_did():
    model = swarm_nx.load(SAVED / "format-1/selection.json")
    new = pd.DataFrame(0.0, ["x"], model.features).assign(a=1.0, b=-0.5)
    assert model.predict(new)["x"] == pytest.approx(1.5000887100654439, abs=1e-12)
