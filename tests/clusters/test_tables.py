"""Tables with gaps, categories, mixed columns, gene counts and unmeasured intensities."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import swarm_nx
from swarm_nx import InputError, InputWarning, particle_clusters
from tests.support import cli, cli_json

pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")


def with_gaps(width=6):
    rows, truth = make_blobs(300, width, centers=3, random_state=1)
    rows[:, 1:][np.random.default_rng(0).random((300, width - 1)) < 0.25] = np.nan
    return pd.DataFrame(rows).add_prefix("x"), truth


@pytest.mark.parametrize("shape", ["auto", "round", "elliptical"])
@pytest.mark.parametrize("width", [6, 40])
def test_a_row_is_clustered_by_the_values_that_it_has(shape, width):
    table, truth = with_gaps(width)
    before = table.copy()
    with pytest.warns(InputWarning, match="rows with gaps by the values"):
        found = particle_clusters(table, shape=shape, seed=0)
    assert adjusted_rand_score(truth, found.labels) > 0.95 and table.equals(before)
    assert found.centers == pytest.approx(table.groupby(found.labels).mean().to_numpy())
    assert found.sse == pytest.approx(np.nansum((table - found.centers[found.labels]) ** 2))


def test_empty_columns_and_rows(tmp_path):
    table, _ = with_gaps()
    table["rare"], table.iloc[7, :] = np.where(np.arange(300) < 100, 1.5, np.nan), np.nan
    with pytest.warns(InputWarning, match="mostly empty: rare"):
        found = particle_clusters(table, threshold=5, seed=0)
    assert "rare" not in found.features and found.unassigned == [7] and len(found.nodes) == 299
    assert particle_clusters(table, 3, features=["x0", "rare"]).features == ["x0", "rare"]
    complete = table.dropna().index
    assert particle_clusters(table, 3, drop_missing=True).nodes == list(complete)
    for name in "found.html", "found.json":
        swarm_nx.save(found, tmp_path / name, table)
    assert swarm_nx.load(tmp_path / "found.json").unassigned == [7]
    assert swarm_nx.describe(found, table).silhouette.notna().all()
    with pytest.raises(InputError, match="Every cell"):
        particle_clusters(np.full((5, 2), np.nan))


def answers():
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    cells = np.where(rng.random((300, 8)) < 0.75, truth[:, None], rng.integers(0, 3, (300, 8)))
    words = {f"q{j}": np.array([f"a{j}", f"b{j}", f"c{j}"])[cells[:, j]] for j in range(8)}
    table = pd.DataFrame(words).mask(rng.random((300, 8)) < 0.05)
    return table.assign(id=range(300))[["id", *words]], truth


def test_categories_are_used_if_nothing_else_is_there(tmp_path):
    table, truth = answers()
    found = particle_clusters(table, seed=0)
    assert adjusted_rand_score(truth, found.labels) > 0.9 and "q0=a0" in found.features
    assert "q" in swarm_nx.describe(found, table).distinguishing[0][0]
    table.to_csv(path := tmp_path / "answers.csv", index=False)
    reply = cli_json("clusters", path, "--seed", 0, "--output", tmp_path / "found.json")
    assert (reply["n_clusters"], reply["columns"]) == (3, 24)
    assert not any("Left out" in note for note in reply["notes"])
    assert swarm_nx.load(tmp_path / "found.json").nodes[:2] == ["0", "1"]
    cli("result", tmp_path / "found.json", "--data", path, "--output", tmp_path / "found.html")
    assert "q0=" in (tmp_path / "found.html").read_text(encoding="utf-8")


def test_categories_beside_numbers_are_used_only_if_named(tmp_path):
    table, _ = answers()
    table["age"], table["name"] = np.linspace(20, 21, 300), [f"n{i}" for i in range(300)]
    assert particle_clusters(table, 2).features == ["age"]
    named = particle_clusters(table, 2, features=["age", "q1"])
    assert named.features == ["age", "q1=a1", "q1=b1", "q1=c1"]
    table.to_csv(path := tmp_path / "answers.csv", index=False)
    assert cli_json("clusters", path, "--features", "age", "--features", "q1")["columns"] == 4
    with pytest.raises(InputError, match="300 different texts"):
        particle_clusters(table, features=["age", "name"])


def test_a_column_of_numbers_and_words_is_text(tmp_path):
    table, _ = with_gaps()
    table["ticket"] = [f"PC {i // 8}" if i % 4 == 0 else str(17000 + i // 3) for i in range(300)]
    table.to_csv(path := tmp_path / "tickets.csv", index=False)
    assert cli_json("clusters", path)["columns"] == 6
    assert len(particle_clusters(pd.read_csv(path), 3).features) == 6


def test_genes_cluster_by_profile_and_flat_ones_are_unassigned():
    rng, kind = np.random.default_rng(0), np.arange(1500) % 5
    folds = np.vstack([1 + 3 * np.repeat(np.eye(3), 4, axis=1), np.ones((2, 12))])[kind]
    means = rng.lognormal(5.5, 1.5, (1500, 1)) * folds * rng.uniform(0.5, 2, 12)
    counts = pd.DataFrame(rng.poisson(means), [f"ENSG{i:011}" for i in range(1500)])
    found = particle_clusters(counts, seed=0)
    kind = pd.Series(kind, counts.index)
    varying = kind[found.nodes].to_numpy() < 3
    assert adjusted_rand_score(kind[found.nodes][varying], found.labels[varying]) > 0.95
    assert len(found.unassigned) > 450 and (kind[found.unassigned] >= 3).mean() > 0.98
    every = particle_clusters(counts, 3, scale="rows", effort="fast")
    profiles = pd.DataFrame(every.searched_values(counts), every.nodes).loc[found.nodes]
    assert not every.unassigned and found.searched_values(counts) == pytest.approx(profiles.values)


def intensities():
    rng = np.random.default_rng(0)
    values = 2 ** (rng.normal(24, 2, 300) + rng.normal(0, 0.3, (12, 300)))
    values[6:, :40] *= 4
    return pd.DataFrame(values * (rng.random((12, 300)) > 0.08)).add_prefix("sample ", axis=0)


def test_zeros_far_below_all_intensities_are_gaps():
    table = intensities()
    with pytest.warns(InputWarning, match="zeros as gaps"):
        found = particle_clusters(table, log2=True, seed=0)
    assert adjusted_rand_score(np.arange(12) < 6, found.labels) == 1
    assert found.searched_values(table).min() > 10
    assert not particle_clusters((table / 2**22).round(), counts=False, log2=True).zeros_are_gaps


def test_a_picture_of_samples_has_their_names():
    table = intensities()
    ax = swarm_nx.plot(particle_clusters(table, 2, log2=True), table)
    assert set(table.index) <= {text.get_text() for text in ax.texts}


@pytest.mark.parametrize("name", ["hawks", "msleep", "planets", "scat", "titanic"])
def test_tables_as_downloaded(name, real_data):
    reply = cli_json(
        "clusters", path := real_data / f"tables/as_downloaded/{name}.csv", "--seed", 0
    )
    assert reply["rows"] == len(pd.read_csv(path)) and reply["n_clusters"] <= 12
