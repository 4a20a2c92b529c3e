"""What a default call makes of tables as people have them: units, k and gaps."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

import swarm_nx
from swarm_nx import InputError, InputWarning, particle_clusters
from tests.support import cli, cli_json

WINE, CULTIVARS = datasets.load_wine(return_X_y=True, as_frame=True)


def standardising(function, *arguments, **options):
    with pytest.warns(InputWarning, match="Standardised the columns"):
        return function(*arguments, **options)


def test_a_unit_does_not_decide_and_centres_keep_it(tmp_path):
    found = standardising(particle_clusters, WINE, seed=0)
    assert adjusted_rand_score(CULTIVARS, found.labels) > 0.85
    assert found.centers == pytest.approx(WINE.groupby(found.labels).mean().to_numpy())
    assert found.sse == pytest.approx(
        np.square(WINE.to_numpy() - found.centers[found.labels]).sum()
    )
    assert found.scores_by_k[3] == pytest.approx(silhouette_score(zscore(WINE), found.labels), 1e-4)
    swarm_nx.save(found, tmp_path / "wine.json")
    again = swarm_nx.load(tmp_path / "wine.json")
    assert (again.scores_by_k, again.separated) == (found.scores_by_k, True)
    assert again.searched_values(WINE[::-1]) == pytest.approx(zscore(WINE.to_numpy()))


@pytest.mark.parametrize("noise", ["normal", "uniform"])
def test_two_columns_of_which_the_wide_one_is_noise(noise):
    rng, groups = np.random.default_rng(0), np.arange(300) % 2
    table = pd.DataFrame({"age": rng.normal(30 + 25 * groups, 3), "pay": 0.0})
    table["pay"] = getattr(rng, noise)(0, 1e4, 300)
    assert adjusted_rand_score(groups, standardising(particle_clusters, table, seed=0).labels) == 1


ONE_UNIT = {
    "array": WINE.to_numpy,
    "components": lambda: pd.DataFrame(PCA(5).fit_transform(WINE)).round(3),
    "named components": lambda: pd.DataFrame(PCA(3).fit_transform(WINE)[:60]).add_prefix("PC"),
    "pixels": lambda: datasets.load_digits(as_frame=True).data,
    "groups in a line": lambda: pd.DataFrame(
        datasets.make_blobs(300, centers=[[0, 0], [15, 0], [30, 0]], random_state=0)[0]
    ),
}


@pytest.mark.parametrize("kind", ONE_UNIT)
def test_tables_in_one_unit_are_left_alone(kind):
    assert particle_clusters(ONE_UNIT[kind](), 3, seed=0).scale == "none"


def test_the_estimator_leaves_a_frame_alone():
    model = swarm_nx.ParticleClustering(3, random_state=0).fit(WINE)
    assert model.inertia_ == pytest.approx(particle_clusters(WINE.to_numpy(), 3, seed=0).sse)


def test_rows_are_clustered_by_profile():
    rng, shape = np.random.default_rng(0), np.arange(200) % 2
    profiles = np.array([[0, 1, 2, 3, 4], [0, 3, 4, 3, 0]])[shape] + rng.normal(0, 0.1, (200, 5))
    genes = profiles * rng.uniform(0.5, 5, (200, 1)) + rng.uniform(0, 50, (200, 1))
    assert adjusted_rand_score(shape, particle_clusters(genes, scale="rows", seed=0).labels) == 1


def test_neighbours_follow_the_same_rule(tmp_path):
    expected = swarm_nx.neighbor_graph(zscore(WINE.to_numpy()), 5).get_edgelist()
    assert standardising(swarm_nx.neighbor_graph, WINE, 5).get_edgelist() == expected
    WINE.to_csv(path := tmp_path / "wine.csv", index=False)
    assert cli_json("communities", path, "--neighbors", 5)["edges"] == len(expected)
    raw = swarm_nx.neighbor_graph(WINE, 5, scale="none").ecount()
    assert cli_json("communities", path, "--neighbors", 5, "--scale", "none")["edges"] == raw
    assert raw != len(expected)


def test_exclude():
    table = pd.DataFrame({"x": [0, 1, 8, 9], "batch": [5, None, 5, 0]})
    assert particle_clusters(table, 2, exclude="batch").features == ["x"]
    for names, words in (["y"], "no column or node attribute 'y'"), (["x", "batch"], "leaves no"):
        with pytest.raises(InputError, match=words):
            particle_clusters(table, exclude=names)


def test_gaps_raise_k_above_the_silhouettes():
    centres = [[0, 0], [12, 0], [0, 12], [500, 0], [512, 0]]
    rows, truth = datasets.make_blobs([400, 400, 400, 40, 40], centers=centres, random_state=0)
    found = particle_clusters(rows, seed=0)
    assert max(found.scores_by_k, key=found.scores_by_k.get) == 2
    assert adjusted_rand_score(truth, found.labels) == 1 and found.separated


@pytest.mark.parametrize("width", [2, 8, 50])
@pytest.mark.parametrize("kind", ["normal", "uniform", "lognormal", "poisson"])
def test_one_cloud_is_not_separated(kind, width):
    rows = getattr(np.random.default_rng(width), kind)(size=(400, width))
    assert [particle_clusters(rows, k, seed=0).separated for k in (None, 4)] == [False, False]


def test_a_few_rows_show_a_wide_gap():
    rows, truth = datasets.make_blobs(12, 5, centers=4, cluster_std=0.1, random_state=0)
    found = particle_clusters(rows, seed=0)
    assert found.separated and adjusted_rand_score(truth, found.labels) == 1


def test_the_summary_says_first_that_there_are_no_gaps(tmp_path):
    np.savetxt(path := tmp_path / "cloud.txt", np.random.default_rng(0).normal(size=(300, 3)))
    lines = cli("clusters", path, "--shape", "round", "--seed", 0).stdout.splitlines()
    assert lines[0].startswith("No gaps") and lines[2].startswith("Best silhouettes")
    assert cli("clusters", path, "--seed", 0).stdout.startswith("The rows form one cloud")
    assert cli("clusters", "example:blobs", "--seed", 0).stdout.startswith("12 clusters")


@pytest.mark.parametrize("heading", ["species", "Name"])
def test_classes_name_no_rows_and_a_gap_has_a_line(heading, write, tmp_path):
    rows = [f"{'ab'[i % 2]},{i % 2 * 9}.{i},{'NA' if i == 3 else 1.5}" for i in range(10)]
    path = write("\n".join([f"{heading},x,y", "", *rows]), "birds.csv")
    joining = "communities", path, "--neighbors", 1
    assert "line 6: row 3, column 'y' has no value" in cli(*joining).stderr
    assert "line 6: row 'y', column 3" in cli(*joining, "--transpose").stderr
    options = "--drop-missing", "--exclude", heading, "--n-clusters", 2
    cli("clusters", path, *options, "--output", tmp_path / "out.csv")
    joined = pd.read_csv(tmp_path / "out.csv", index_col="node").join(pd.read_csv(path))
    assert len(joined) == 9 and adjusted_rand_score(joined[heading], joined["community"]) == 1


@pytest.mark.parametrize("k", [33, 47, 70])
def test_many_clusters_in_many_columns(k):
    rows, _ = datasets.make_blobs(1500, 40, centers=k, cluster_std=3, random_state=k)
    assert len(particle_clusters(rows, seed=0)) == k
