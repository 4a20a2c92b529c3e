"""Targets as assays report them, and the interval of each prediction."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarm_nx
from swarm_nx import InputError, InputWarning
from swarm_nx_adapters.selection.inputs.assays import is_concentration
from tests.support import cli_json

pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")


def assay(n=200, seed=0):
    """Descriptors, and a potency on the log scale."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 6))).add_prefix("x")
    return X, (2 + 0.7 * X.x0 + 0.4 * X.x1 + rng.normal(0, 0.3, n)).rename("y")


def select(data, target="y", **options):
    return swarm_nx.butterfly_features(data, target, seed=0, effort="fast", **options)


def test_a_concentration_is_modelled_as_its_logarithm_and_predicted_in_its_unit(tmp_path):
    (X, y), (new, truth) = assay(), assay(seed=1)
    with pytest.warns(InputWarning, match="log10 was modelled"):
        found = select(X.assign(y=10**y))
    logged = select(X, y)
    assert found.q2 == pytest.approx(logged.q2) and "log10(y)" in found.findings()[0]
    swarm_nx.save(found, tmp_path / "model.json")
    ours = swarm_nx.load(tmp_path / "model.json").assess(new, 10**truth)
    expected = logged.assess(new, truth)
    for column in "predicted", "low", "high", "observed":
        assert ours.to_frame()[column].tolist() == pytest.approx(10 ** expected.to_frame()[column])
    assert ours.q2 == pytest.approx(expected.q2) and "log10 scale" in ours.findings()[-1]
    assert not select(X, 10**y, log_target=False).log_target
    with pytest.raises(InputError, match="no logarithm"):
        select(X, y - 2, log_target=True)


@given(st.integers(0, 999), st.floats(1e-12, 1e9))
def test_concentrations_are_told_from_other_positive_targets_in_any_unit(seed, unit):
    rng = np.random.default_rng(seed)
    assert is_concentration(np.append(unit * 10 ** rng.normal(0, 1.2, 200), 0))
    assert not is_concentration(np.append(unit * rng.random(200), unit * 1e-6))
    assert not is_concentration(unit * rng.lognormal(0, 0.5, 200))


@pytest.mark.parametrize("form", ["cells", "signs", "signs of the concentration", "file"])
def test_bounds_are_left_out_of_the_fit_and_test_the_model(form, tmp_path):
    X, y = assay()
    weak, limit = y < 1.4, 1.4
    expected = select(X[~weak], y[~weak])
    right = (expected.predict(X[weak]) < limit).mean()
    table = X.assign(y=y.astype(object).where(~weak, f"< {limit}"))
    if form.startswith("signs"):
        signs = np.where(weak, "'<'" if form == "signs" else ">", "=")
        table = X.assign(y=y.clip(limit), relation=signs)
    if form == "file":
        table.to_csv(path := tmp_path / "assay.csv", index=False)
        reply = cli_json("select", path, "--target", "y", "--seed", 0, "--effort", "fast")
        assert not any("gaps" in note for note in reply["notes"])
    else:
        reply = vars(select(table))
    assert reply["q2"] == pytest.approx(expected.q2)
    assert (reply["n_bounds"], reply["bounds_met"]) == (weak.sum(), pytest.approx(right))


def test_two_columns_of_signs_are_a_question_that_exclude_answers():
    X, y = assay()
    table = X.assign(y=y, one=np.where(y < 1, "<", "="), other=np.where(y > 3, ">", "="))
    with pytest.raises(InputError, match="exclude="):
        select(table)
    assert select(table, exclude="other").n_bounds == (y < 1).sum()
    assert "x0" not in select(table, exclude=iter(["other", "x0"])).frequency


def test_a_near_copy_is_set_aside_in_either_direction_unless_it_is_kept():
    X, y = assay()
    active = (y > 2) ^ X.index.isin([5, 150])
    near = "near copy of the target"
    assert select(X.assign(potency=y), active).set_aside == {near: ["potency"]}
    assert select(X.assign(active=active), y).set_aside == {near: ["active"]}
    repeat = y + np.random.default_rng(5).normal(0, 0.03, len(y))
    assert select(X.assign(repeat=repeat), y).set_aside == {near: ["repeat"]}
    assert select(X.assign(repeat=repeat), y, keep="repeat").features[0] == "repeat"
    # Among other columns that are nearly as good, it is only the best.
    assert not select(X.assign(repeat=repeat, rough=y + 0.15 * X.x5), y).set_aside


def test_intervals_hold_nine_values_in_ten_and_widen_outside_the_domain():
    model, (new, truth) = select(*assay(500)), assay(4000, seed=1)
    new.loc[0, "x0"] = 9
    found = model.assess(new).to_frame()
    assert 0.85 < ((found.low <= truth) & (truth <= found.high)).mean() < 0.95
    widths = found.high - found.low
    assert widths[found.outside_domain].min() >= widths[~found.outside_domain].max()


def test_training_rows_are_marked_and_their_fit_is_no_q2():
    (X, y), (new, truth) = assay(), assay(50, seed=1)
    model = select(X, y)
    assert model.assess(X, y).q2 is None and all(model.assess(X).in_training)
    mixed = model.assess(pd.concat([new, X], ignore_index=True), np.append(truth, y))
    assert mixed.to_frame().in_training.tolist() == [False] * 50 + [True] * 200
    assert mixed.q2 == pytest.approx(model.assess(new, truth).q2)


def test_the_usual_cap_yields_where_more_descriptors_are_clearly_better():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(700, 90))
    y = X[:, :75].sum(axis=1) + rng.normal(size=700)
    roomy, capped = select(X, y), select(X, y, max_features=50)
    assert len(roomy.features) > len(capped.features) == 50
    assert roomy.q2 > capped.q2 + 0.1


@pytest.fixture
def in_mixed_units():
    """An IC50 in nM, and the same with some rows in uM, in ug/mL and without a unit."""
    X, y = assay()
    units = pd.Series(["nM", "nM", "nM", "uM", "µM"] * 38 + ["ug.mL-1"] * 8 + [None] * 2)
    written = (10**y).where(units == "nM", 10**y / 1000)
    return X.assign(y=10**y)[:190], X.assign(y=written, unit=units)


def test_mixed_units_stop_the_run_and_are_converted_once_named(in_mixed_units, tmp_path):
    clean, mixed = in_mixed_units
    with pytest.raises(InputError, match=r"114 in nM.*units='unit'"):
        select(mixed)
    found, expected = select(mixed, units="unit"), select(clean)
    assert found.predict(clean).tolist() == pytest.approx(expected.predict(clean).tolist())
    assert found.dropped_rows == {"another unit, or none": list(range(190, 200))}
    mixed.to_csv(path := tmp_path / "assay.csv", index=False)
    reply = cli_json("select", path, "--target=y", "--units=unit", "--seed=0", "--effort=fast")
    assert reply["q2"] == pytest.approx(expected.q2)
    assert len(select(mixed, exclude="unit").rows) == 200


def test_a_saved_model_converts_new_measurements_to_its_unit(in_mixed_units, tmp_path):
    (clean, mixed), (new, truth) = in_mixed_units, assay(seed=1)
    swarm_nx.save(select(mixed, units="unit"), tmp_path / "model.json")
    model, expected = swarm_nx.load(tmp_path / "model.json"), select(clean).assess(new, 10**truth)
    assessed = model.assess(new.assign(y=10**truth / 1000, unit="uM"))
    assert assessed.q2 == pytest.approx(expected.q2) and "in nM" in model.assess(new).notes[-1]
    assert select(clean).assess(new.assign(y=10**truth, unit=mixed.unit)).q2 is None


def test_a_bound_is_converted_with_its_unit(in_mixed_units):
    weak = [table.assign(sign=np.where(table.x0 > 1, ">", "=")) for table in in_mixed_units]
    found, expected = select(weak[1], units="unit"), select(weak[0])
    assert (found.n_bounds, found.bounds_met) == (expected.n_bounds, expected.bounds_met)


def test_only_units_that_differ_among_measured_rows_are_a_question(in_mixed_units):
    X, y = assay()
    assert len(select(X.assign(y=y, sex=["M", "M", "M", "F"] * 50, unit="nM")).rows) == 200
    mixed = in_mixed_units[1]
    assert len(select(mixed.assign(y=mixed.y.where(mixed.unit == "nM"))).rows) == 114
