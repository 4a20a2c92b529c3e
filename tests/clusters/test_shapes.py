"""Elliptical clusters, and the choice between them, round ones and a single cloud."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_t
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import swarm_nx
from swarm_nx import InputError, particle_clusters
from swarm_nx.kernels.clusters import mixture
from swarm_nx.methods.clusters.mixture import FREEDOM
from tests.support import cli_json

pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")


def cigars(n=450, seed=0):
    """Three long, tilted clusters, which k-means cuts across."""
    rng, truth = np.random.default_rng(seed), np.arange(n) % 3
    rows = rng.normal(size=(n, 2)) * [2.5, 0.3] + np.array([[0, 0], [4, 3], [8, 6]])[truth]
    return pd.DataFrame(rows @ [[0.8, 0.6], [-0.6, 0.8]], columns=["x", "y"]), truth


@pytest.mark.parametrize("k", [None, 3])
@pytest.mark.parametrize("seed", range(3))
def test_long_clusters_are_found_whole(k, seed):
    table, truth = cigars(seed=seed)
    found = particle_clusters(table, k, seed=seed)
    assert (found.shape, found.separated) == ("elliptical", True)
    assert adjusted_rand_score(truth, found.labels) > 0.98
    assert found.centers == pytest.approx(table.groupby(found.labels).mean().to_numpy())
    assert adjusted_rand_score(truth, particle_clusters(table, 3, shape="round").labels) < 0.8


def test_arrays_and_the_estimator_stay_round_unless_asked():
    table, truth = cigars()
    plain = particle_clusters(table.to_numpy(), 3, seed=0)
    model = swarm_nx.ParticleClustering(3, random_state=0).fit(table)
    assert plain.shape == "round" and (model.predict(table) == plain.labels).all()
    asked = particle_clusters(table.to_numpy(), shape="elliptical", seed=0)
    assert adjusted_rand_score(truth, asked.labels) > 0.98


def test_a_large_table_is_fitted_on_a_sample_whatever_the_threads():
    table, truth = cigars(9000)
    one, two = (particle_clusters(table, effort="fast", seed=0, n_jobs=n) for n in (1, 2))
    assert one == two and adjusted_rand_score(truth, one.labels) > 0.98


@pytest.mark.parametrize(("k", "width"), [(2, 2), (5, 4), (9, 30), (40, 6)])
def test_round_clusters_with_gaps_keep_the_answer_of_k_means(k, width):
    rows, _ = datasets.make_blobs(30 * k, width, centers=k, cluster_std=0.3, random_state=1)
    found = particle_clusters(pd.DataFrame(rows), scale="none", seed=0)
    assert len(found) == k and found.shape == "round" and found == particle_clusters(rows, seed=0)


@pytest.mark.parametrize("k", [None, 3])
@pytest.mark.parametrize("size", [60, 1e4, 1e9])
def test_a_few_wild_rows_take_no_cluster(k, size):
    table, truth = cigars()
    table.loc[:2, "x"] = size * np.array([1, 1.1, 1.2])
    found = particle_clusters(table, k, seed=0)
    assert len(found) == 3 and adjusted_rand_score(truth[3:], found.labels[3:]) > 0.98


NOISE = {
    "normal": lambda rng: rng.normal(size=(500, 4)),
    "yes or no": lambda rng: rng.integers(0, 2, (500, 4)),
    "ratings": lambda rng: rng.integers(1, 6, (500, 3)),
    "categories": lambda rng: rng.choice([*"abc"], (500, 4)),
    "both": lambda rng: np.hstack([rng.normal(40, 9, (700, 3)), rng.integers(0, 2, (700, 4))]),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_one_cloud(kind):
    table = pd.DataFrame(NOISE[kind](np.random.default_rng(0))).add_prefix("q")
    found = particle_clusters(table, seed=0)
    assert len(found) == 1 and str(found.summary(table)).startswith("The rows form one cloud")
    assert len(particle_clusters(table, 4, seed=0)) == 4


@pytest.mark.parametrize("kind", NOISE)
def test_gaps_make_no_clusters_in_noise(kind):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(NOISE[kind](rng)).add_prefix("q").iloc[:, -3:]
    assert len(particle_clusters(table.mask(rng.random(table.shape) < 0.1), seed=0)) == 1


def test_a_choice_that_was_cut_short_claims_no_cloud():
    found = particle_clusters(cigars()[0], shape="elliptical", time_limit=1e-9)
    assert "cut short" in found.notes[-1] and "form one cloud" not in str(found.summary())


def test_columns_that_are_constant_or_follow_from_others_do_no_harm():
    table, truth = cigars()
    found = particle_clusters(table.assign(total=table.x + table.y, same=1e6), seed=0)
    assert adjusted_rand_score(truth, found.labels) > 0.98
    assert len(particle_clusters(table * 0, shape="elliptical")) == 1


@pytest.mark.parametrize("seed", range(15))
def test_any_small_table_gets_the_clusters_asked_for(seed):
    rng = np.random.default_rng(seed)
    n, width, k = rng.integers(8, 60), rng.integers(1, 20), rng.integers(1, 7)
    rows = rng.standard_cauchy((n, width)).round(seed % 3) * 10.0 ** rng.integers(-30, 30)
    rows[:, 1:][rng.random((n, width - 1)) < 0.2 * (seed % 2)] = np.nan
    found = particle_clusters(pd.DataFrame(rows), int(k), seed=0)
    assert len(found) == k and np.isfinite(found.centers).all()
    for shape in "auto", "elliptical":
        assert len(particle_clusters(pd.DataFrame(rows), shape=shape, seed=0).nodes) == n


def test_shares_are_those_of_the_known_values_by_scipy():
    rng = np.random.default_rng(0)
    values, missing = rng.normal(size=(30, 4)), rng.random((30, 4)) < [0, 0.3, 0.3, 0.3]
    factors, means, weights = rng.normal(size=(2, 4, 6)), rng.normal(size=(2, 4)), [0.3, 0.7]
    spreads = factors @ factors.transpose(0, 2, 1)
    heights = np.linalg.det(spreads) ** -0.5
    model = mixture.Model(np.array(weights), means, np.linalg.inv(spreads), heights)
    starts = np.append(0, missing.sum(axis=1).cumsum()).astype(np.uint32)
    gaps = np.nonzero(missing)[1].astype(np.uint32)
    rows = mixture.Rows(values.T.copy(), starts, gaps, np.zeros((4, 4)), np.zeros(30))
    mixture.assign(rows, model, shares := np.empty((2, 30)), FREEDOM)
    for row, known, own in zip(values, ~missing, shares.T, strict=True):
        densities = [
            weight * multivariate_t(mean[known], spread[known][:, known], FREEDOM).pdf(row[known])
            for weight, mean, spread in zip(weights, means, spreads, strict=True)
        ]
        assert own == pytest.approx(densities / np.sum(densities))


def test_the_shape_is_saved_drawn_and_offered_by_the_command(tmp_path):
    table, _ = cigars()
    found = particle_clusters(table, seed=0)
    assert max(found.evidence_by_k, key=found.evidence_by_k.get) == 3
    swarm_nx.save(found, tmp_path / "found.json")
    for again in swarm_nx.load(tmp_path / "found.json"), pickle.loads(pickle.dumps(found)):
        assert (again.shape, again.evidence_by_k) == ("elliptical", found.evidence_by_k)
    assert swarm_nx.plot(found, view="scores").get_ylabel() == "log likelihood gained"
    table.to_csv(path := tmp_path / "table.csv", index=False)
    assert cli_json("clusters", path, "--seed", 0)["shape"] == "elliptical"
    assert cli_json("clusters", path, "--shape", "round")["shape"] == "round"


@pytest.mark.parametrize("options", [{"variant": "published"}, {"n_clusters": 101}])
def test_a_shape_that_cannot_be_had_is_refused(options):
    with pytest.raises(InputError, match="shape"):
        particle_clusters(cigars()[0], shape="elliptical", **options)
