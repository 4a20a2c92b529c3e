"""The default mode: rows that really move together, and nothing in noise."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarm_nx
from swarm_nx import InputWarning, bat_biclusters, evaluate_biclusters


def programmes(seed=0, n_rows=600, n_columns=40):
    """Four sets of genes of any level and amplitude follow a pattern each, among quieter genes."""
    rng = np.random.default_rng(seed)
    values, blocks = rng.normal(0, 0.3, (n_rows, n_columns)), []
    for rows in rng.permutation(n_rows)[:160].reshape(4, 40):
        columns = rng.choice(n_columns, 16, replace=False)
        values[rows] = rng.normal(size=(40, n_columns))
        values[np.ix_(rows, columns)] = rng.normal(1.5 * rng.normal(size=16), 0.35, (40, 16))
        values[rows] *= rng.uniform(0.5, 4, (40, 1))
        blocks.append((rows.tolist(), columns.tolist()))
    return values + rng.uniform(4, 12, (n_rows, 1)), blocks


@pytest.mark.parametrize("seed", range(3))
def test_the_default_finds_the_genes_that_move_together_and_not_the_quiet_ones(seed):
    values, blocks = programmes(seed)
    found = bat_biclusters(values, seed=seed)
    assert (found.mode, found.delta) == ("coexpression", None)
    assert evaluate_biclusters(found, reference=blocks)["recovery"] > 0.75
    variable = np.argsort(-values.var(axis=1))[:60]
    assert np.isin(variable, np.concatenate([item.rows for item in found])).mean() >= 0.9


@pytest.mark.filterwarnings("ignore:Found")
def test_a_tall_matrix_is_searched_on_samples_and_all_rows_join():
    values, blocks = programmes(0, 6000)
    found = bat_biclusters(values, 8, max_overlap=0.2, seed=0)
    figures = evaluate_biclusters(found, reference=blocks)
    assert figures["recovery"] > 0.75 and figures["max_overlap"] <= 0.2
    assert bat_biclusters(values, 8, max_overlap=0.2, seed=0, n_jobs=2) == found
    assert not bat_biclusters(np.random.default_rng(0).permuted(values, axis=1), seed=0)


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([0, 0.1]), st.floats(0, 0.5))
def test_every_block_keeps_the_rules(seed, missing, cap):
    values = programmes(seed, 200, 24)[0]
    values[np.random.default_rng(seed).random(values.shape) < missing] = np.nan
    found = bat_biclusters(values, max_overlap=cap, seed=seed)
    scores = [item.score for item in found]
    assert scores == sorted(scores, reverse=True) and scores[-1] > found.bar
    assert (found.figures["max_overlap"] or 0) <= cap
    assert np.bincount(np.concatenate([item.rows for item in found])).max() <= 3
    for item in found:
        pairs = pd.DataFrame(values[np.ix_(item.rows, item.columns)]).T.corr().to_numpy()
        assert item.correlation == pytest.approx(np.median(pairs[np.triu_indices(len(pairs), 1)]))
        assert item.correlation > 0.55 and 0 <= item.chance_share < 1


@pytest.mark.parametrize("axis", [0, 1, None])
def test_a_shuffled_matrix_has_none(axis):
    values = programmes()[0]
    shuffled = (np.random.default_rng(seed).permuted(values, axis=axis) for seed in range(5))
    assert [bat_biclusters(each, seed=0) for each in shuffled] == [[]] * 5


@pytest.mark.parametrize("law", ["standard_cauchy", "lognormal", "exponential"])
def test_skewed_noise_with_uneven_columns_has_none(law):
    rng = np.random.default_rng(0)
    values = getattr(rng, law)(size=(400, 30)) * rng.uniform(0.5, 2, 30) + rng.normal(size=30)
    found = bat_biclusters(values, seed=0)
    assert found == [] and "mode='residue'" in found.notes[0]


@pytest.mark.parametrize("mode", ["coexpression", "significant"])
def test_zero_rows_and_columns_are_no_pattern(mode):
    values = np.random.default_rng(0).normal(size=(200, 16))
    values[:50] = values[:, :2] = 0
    with pytest.warns(InputWarning, match="50 rows and 2 columns that are constant"):
        assert bat_biclusters(values, mode=mode, seed=0) == []


@pytest.mark.parametrize("options", [{"delta": 0.5}, {"flat_rows": True}])
def test_the_residues_options_choose_it(options):
    values, quick = programmes()[0], {"effort": "fast", "seed": 0}
    found = bat_biclusters(values, 2, **options, **quick)
    assert found.mode == "residue"
    assert found == bat_biclusters(values, 2, mode="residue", **options, **quick)


@pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")
def test_leukaemia_samples(real_data):
    table = swarm_nx.read_matrix(real_data / "expression" / "all_aml_train.gct.gz")
    found = bat_biclusters(table, seed=0)
    covered = {row for item in found for row in item.row_indices}
    variable = np.argsort(-table.to_numpy().var(axis=1))[: len(table) // 10]
    assert np.median([item.correlation for item in found]) >= 0.7
    assert np.mean([row in covered for row in variable]) >= 0.9


@pytest.mark.parametrize("seed", [0, 2, 6, 11])
def test_tight_blocks_carry_no_noise_and_give_no_blends(seed):
    found = bat_biclusters(swarm_nx.read_matrix("example:blocks"), seed=seed)
    assert [len(block.columns) for block in found] == [10, 10, 10]
