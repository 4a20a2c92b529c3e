import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, ttest_ind

import swarm_nx
from swarm_nx import InputError, ParticleSettings
from tests.support import cli_json

LEVELS = swarm_nx.read_matrix("example:expression").iloc[:600]
GROUPS = LEVELS.attrs["samples"]["group"]


def rank(levels=LEVELS, groups=GROUPS, **options):
    defaults = {"control": "control", "effort": "fast", "seed": 0}
    return swarm_nx.candidate_genes(levels, groups, **defaults | options)


@pytest.fixture(scope="module")
def found():
    return rank()


def test_planted_genes_are_significant(found):
    assert len(found.significant) >= 7
    assert found.table.index[:10].str.startswith("planted").all()
    # One list of ten may hold a false gene. The rate is a promise about many lists.
    called = [gene for seed in range(12) for gene in rank(seed=seed).significant]
    assert len(called) > 100 and np.mean([not g.startswith("planted") for g in called]) <= 0.05
    assert found.table["fdr"].is_monotonic_increasing


def test_noise_and_shuffled_groups_give_nothing():
    shuffled = dict(
        zip(GROUPS, np.random.default_rng(0).permutation([*GROUPS.values()]), strict=True)
    )
    assert rank(LEVELS.iloc[10:]).significant == rank(groups=shuffled).significant == []


def test_samples_are_matched_by_name_whatever_the_threads(found):
    again = rank(LEVELS.iloc[:, ::-1], pd.Series(GROUPS).sample(frac=1, random_state=0), n_jobs=2)
    pd.testing.assert_frame_equal(again.table, found.table)


def test_log2_is_detected_and_can_be_overridden(found):
    with pytest.warns(swarm_nx.InputWarning, match="Applied log2"):
        raw = rank(2**LEVELS, permutations=1)
    assert (found.log2, raw.log2) == (False, True)
    assert raw.table["score"][:5].tolist() == pytest.approx(found.table["score"][:5], abs=0.1)
    assert not rank(2**LEVELS, log2=False, permutations=1).log2


def test_genes_at_a_floor_do_not_drown_the_rest():
    floor = pd.DataFrame(0.0, [f"silent{i}" for i in range(900)], LEVELS.columns)
    top = rank(pd.concat([LEVELS, floor]), permutations=1).table.index[:5]
    assert top.str.startswith("planted").all()


def test_the_published_rule():
    levels = LEVELS.iloc[10:200].copy()
    levels.iloc[0, 8:] += 40  # alone in both stages
    levels.iloc[1] -= 40  # alone among the controls too
    levels.iloc[2, 8:16] += np.tile([40, -40], 4)  # alone in one stage
    table = rank(levels, variant="published", settings=ParticleSettings(1, 3, 2)).table
    assert list(table.index[table["score"] == 1]) == ["gene10"]
    assert table["fdr"].notna().all()


def test_no_rate_without_a_completed_permutation():
    hurried = rank(time_limit=1e-9)
    assert (hurried.permutations, hurried.significant) == (0, [])
    assert hurried.table["fdr"].isna().all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"groups": list(GROUPS.values())}, "never matched by position"),
        ({"groups": {name.title(): group for name, group in GROUPS.items()}}, "matched by name"),
        ({"control": "healthy"}, "'control', 'early', 'late'"),
        ({"groups": GROUPS | {"late1": "other"}}, "one sample"),
        ({"levels": LEVELS.iloc[:5]}, "5 genes"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(InputError, match=words):
        rank(**options)


SAVED = """{"format": "swarm-nx", "version": 1, "kind": "candidates", "run": {"seed": 3, "effort":
"normal", "seconds": 0.1, "stop_reason": "budget", "history": []}, "groups": {"a": 2, "b": 2},
"variant": "published", "log2": true, "permutations": 5, "notes": [], "genes": ["NA", "007"],
"columns": {"score": [1.0, 0.0], "stability": [null, null], "fdr": [0.01, 1.0]}}"""


def test_saving_and_pickling(found, write, tmp_path):
    old = swarm_nx.load(write(SAVED, "old.json"))
    assert old.significant == ["NA"]
    for result in (old, found):
        swarm_nx.save(result, tmp_path / "new.json")
        for copy in (swarm_nx.load(tmp_path / "new.json"), pickle.loads(pickle.dumps(result))):
            pd.testing.assert_frame_equal(copy.table, result.table)


def test_an_ordinary_test_stands_beside_isolation(tmp_path):
    levels = LEVELS.iloc[10:, :16].copy()
    levels.iloc[:200, 8:] += 1.5  # They shift together, and so keep their neighbours.
    groups = {sample: GROUPS[sample] for sample in levels}
    found = rank(levels, groups)
    control, early = levels.iloc[:, :8], levels.iloc[:, 8:]
    table = found.table.loc[levels.index]
    assert table["log2fc early"].tolist() == pytest.approx(
        list(early.mean(axis=1) - control.mean(axis=1))
    )
    rates = false_discovery_control(ttest_ind(control, early, axis=1).pvalue)
    assert table["anova_fdr"].tolist() == pytest.approx(rates)
    levels.to_csv(tmp_path / "levels.csv")
    pd.Series(groups).to_csv(tmp_path / "groups.csv", header=False)
    options = "--groups", tmp_path / "groups.csv", "--control", "control", "--effort", "fast"
    verdict = cli_json("candidates", tmp_path / "levels.csv", *options, "--seed", 0)["verdict"]
    assert verdict.startswith("No gene") and f"finds {(rates < 0.05).sum()} genes" in verdict
    assert "the groups do differ, but isolation does not show it" in verdict


def test_one_value_makes_no_candidate():
    levels = LEVELS.iloc[10:, :16].copy()
    for gene in range(5):
        levels.iloc[gene, 8 + gene] += 5
    found = rank(levels, {sample: GROUPS[sample] for sample in levels})
    assert not found.significant and not any("Outlying" in note for note in found.notes)
    assert found.table.index[:5].isin(levels.index[:5]).sum() <= 2


def test_an_outlying_sample_is_named_and_leaves_the_ranking_alone():
    levels = LEVELS.copy()
    levels["early3"] += np.random.default_rng(0).standard_t(2, len(levels))
    found = rank(levels)
    assert "Outlying samples, far from every other one: early3." in " ".join(found.verdicts())
    assert found.table.index[:8].str.startswith("planted").all()


def test_a_single_gene_can_be_significant_at_the_default_effort():
    alone = [pd.concat([LEVELS.iloc[[gene]], LEVELS.iloc[10:310]]) for gene in range(4)]
    called = [rank(levels, effort="normal").significant for levels in alone]
    assert sum(genes == [levels.index[0]] for genes, levels in zip(called, alone, strict=True)) >= 2
