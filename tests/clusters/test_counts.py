"""One rule for sequencing counts, wherever expression is read."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

import swarm_nx
from swarm_nx import InputWarning, particle_clusters
from swarm_nx.errors import Question
from tests.support import cli_json

TREATED = np.arange(12) % 2


def reads(genes=2000, samples=12, level=4):
    """The first 100 genes rise fourfold in every other sample; half the samples are deeper."""
    rng, place = np.random.default_rng(0), np.arange(samples)
    means = rng.lognormal(level, 1.7, (genes, 1)) * np.where(place < samples // 2, 0.5, 3)
    means[:100] *= 4 ** (place % 2)
    counts = pd.DataFrame(rng.negative_binomial(30, 30 / (30 + means)))
    return counts.add_prefix("gene", axis=0).add_prefix("s", axis=1)


def recognising(function, *arguments, **options):
    with pytest.warns(InputWarning, match="sequencing counts"):
        return function(*arguments, seed=0, **options)


def test_samples_split_by_treatment_unless_counts_are_meant_as_they_are():
    found = recognising(particle_clusters, reads().T)
    assert adjusted_rand_score(TREATED, found.labels) == 1 and len(found.features) < 2000
    means = pd.DataFrame(found.searched_values(reads().T)).groupby(found.labels).mean()
    assert means.to_numpy() == pytest.approx(found.centers)
    for plain in {"counts": False}, {"log2": False}:
        raw = particle_clusters(reads().T, 2, scale="none", seed=0, **plain)
        assert raw.counts is None and adjusted_rand_score(TREATED, raw.labels) < 0.5
    assert particle_clusters(reads().T.to_numpy(), counts=True, seed=0).sse == found.sse


def test_single_cells():
    found = recognising(particle_clusters, reads(2000, 120, level=-1).T)
    assert adjusted_rand_score(np.arange(120) % 2, found.labels) == 1


def test_commands_with_and_without_log2(tmp_path):
    counts = reads()
    counts.loc["__no_feature"] = 10**6
    counts.to_csv(path := tmp_path / "counts.csv")
    plain, logged = (cli_json("clusters", path, "--transpose", *x) for x in ([], ["--log2"]))
    assert plain["sse"] == pytest.approx(logged["sse"])
    genes = cli_json("clusters", path, "--n-clusters", 2)
    assert plain["columns"] == genes["rows"] + genes["n_unassigned"]
    assert plain["columns"] == (reads() >= 10).sum(axis=1).ge(3).sum()
    assert cli_json("clusters", path, "--transpose", "--no-counts")["columns"] == 2001
    network = cli_json("communities", path, "--transpose", "--neighbors", 4)
    assert {frozenset(group["members"]) for group in network["communities"]} == {
        frozenset(counts.columns[start::2]) for start in (0, 1)
    }


def test_biclusters_follow_the_treatment_and_keep_the_callers_positions():
    counts = reads(400).iloc[::-1]
    found = swarm_nx.bat_biclusters(counts, counts=True, effort="fast", seed=0)
    assert list(counts.index[found[0].row_indices]) == found[0].rows
    assert np.mean([int(gene[4:]) < 100 for gene in found[0].rows]) > 0.9
    scores = swarm_nx.evaluate_biclusters(found, counts)
    assert scores["mean_msr"] == pytest.approx(found.figures["mean_msr"])


def test_fold_changes_are_not_those_of_depth():
    counts = reads().iloc[:, [0, 2, 4, 7, 9, 11]]
    groups = dict(zip(counts, "aaabbb", strict=True))
    found = recognising(swarm_nx.candidate_genes, counts, groups, control="a", permutations=1)
    changes, raised = found.table["log2fc b"], found.table.index.isin(counts.index[:100])
    assert changes[raised].median() == pytest.approx(2, abs=0.2)
    assert changes[~raised].median() == pytest.approx(0, abs=0.2)


def intensities(rng):
    return rng.lognormal(6, 1.3, (2000, 1)) * rng.lognormal(0, 0.3, (2000, 10))


OTHERS = {
    "pixels": lambda _: load_digits().data,
    "ratings": lambda rng: rng.integers(0, 5, (1500, 1)) + rng.integers(0, 2, (1500, 12)),
    "a skewed scale": lambda rng: rng.poisson(rng.lognormal(0, 1.3, (700, 1)), (700, 9)).clip(
        0, 10
    ),
    "coordinates": lambda rng: rng.integers(0, 10**5, (2000, 3)),
    "intensities": intensities,
    "intensities less a background": lambda rng: (intensities(rng) - 150).clip(0),
    "orders, items and spending": lambda rng: rng.poisson(
        rng.lognormal(1, 1.2, (2000, 1)) * [1, 4, 300]
    ),
}


@pytest.mark.filterwarnings("ignore:Standardised")
@pytest.mark.parametrize("kind", OTHERS)
def test_other_whole_numbers_are_left_alone(kind):
    table = pd.DataFrame(np.rint(OTHERS[kind](np.random.default_rng(0)))).add_prefix("x")
    assert [particle_clusters(t, 2, effort="fast").counts for t in (table, table.T)] == [None] * 2


def test_from_200_rows_we_ask_unless_the_names_are_ensembl_ids():
    sales = reads(500).add_prefix("SKU", axis=0)
    with pytest.raises(Question, match="counts=False") as asked:
        particle_clusters(sales, 2)
    assert (asked.value.option, asked.value.choices) == ("counts", [True, False])
    assert len(particle_clusters(sales, 2, counts=False, scale="none", effort="fast").nodes) == 500
    genes = sales.set_axis([f"ENSG{i:011}" for i in range(500)])
    assert recognising(particle_clusters, genes.T).counts == "columns"


def test_estimated_counts_are_counts():
    estimated = reads() * np.random.default_rng(0).uniform(0.97, 1.03, (2000, 12))
    assert adjusted_rand_score(TREATED, recognising(particle_clusters, estimated.T).labels) == 1


def test_a_length_is_no_sample():
    counts = reads().assign(size=np.random.default_rng(1).lognormal(7.7, 0.7, 2000).astype(int))
    with pytest.warns(InputWarning, match="'size', which does not follow"):
        found = recognising(particle_clusters, counts.T)
    assert found.nodes == list(counts)[:-1]


def test_airway(real_data):
    counts = swarm_nx.read_matrix(real_data / "expression" / "airway_counts.csv.gz")
    assert adjusted_rand_score(TREATED[:8], recognising(particle_clusters, counts.T).labels) == 1
