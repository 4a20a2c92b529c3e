from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.impute import KNNImputer

from swarm_nx import centres
from swarm_nx.embedding import walk_spectrum
from swarm_nx.methods.candidates import false_discovery_rates
from swarm_nx.methods.clusters.colouring import colour
from swarm_nx.methods.clusters.missing import first_guesses
from swarm_nx.run import Run
from swarm_nx_adapters.inputs.graphs import as_edges


@given(st.integers(2, 300), st.integers(1, 21), st.integers(2, 9), st.booleans())
def test_two_nearest_centres_match_scipy(n, width, k, subset):
    rng = np.random.default_rng(n)
    points, places = centres.Points.of(rng.normal(size=(n, width))), rng.normal(size=(k, width))
    rows = rng.integers(n, size=n, dtype=np.uint32) if subset else None
    which, squares = centres.nearest_two(points, places, rows)
    expected = cdist(points.coordinates[rows] if subset else points.coordinates, places) ** 2
    assert pytest.approx(np.sort(expected)[:, :2], abs=1e-4) == squares.T
    assert np.take_along_axis(expected, which.T, 1) == pytest.approx(squares.T, abs=1e-4)


def test_seeds_are_drawn_by_squared_distance():
    values, rng = np.array([[0.0], [1], [3], [7]]), np.random.default_rng(0)
    points = centres.Points.of(values)
    draws = [points.restore(centres.seed_centres(points, 3, rng)).ravel() for _ in range(8000)]
    thirds = Counter(c for a, b, c in draws if {a, b} == {0, 7})
    assert thirds[1] / thirds.total() == pytest.approx(1 / (1 + 9), abs=0.02)


def test_merging_is_wards_method():
    rows = np.random.default_rng(0).normal(size=(60, 3))
    merged = centres.merge(centres.Clustering(rows, np.ones(60), None), 7)
    labels = fcluster(ward(rows), 7, "maxclust")
    expected = [rows[labels == label].mean(axis=0) for label in range(1, 8)]
    assert cdist(merged, expected).min(axis=0) == pytest.approx(0, abs=1e-12)


def test_an_empty_cluster_is_refilled():
    points = centres.Points.of(np.random.default_rng(0).normal(size=(50, 2)))
    assert centres.kmeans(points, np.zeros((5, 2)), 10).counts.min() > 0


@given(st.integers(0, 1000), st.sampled_from([0.7, 1.5, 2.5]))
def test_colouring_is_greedy_colouring_of_the_conflict_graph(seed, threshold):
    rows = np.random.default_rng(seed).standard_t(3, (40, 2))
    conflicts = nx.from_numpy_array(squareform(pdist(rows) > threshold * pdist(rows).mean()))
    expected = nx.greedy_color(conflicts, lambda graph, _: sorted(graph, key=graph.degree))
    found = colour(rows, np.zeros(40, np.uint32), threshold, Run(0))
    assert found.tolist() == [expected[row] for row in range(40)]


def test_colouring_a_large_cluster_isolates_its_outlier():
    rows = np.append(np.random.default_rng(0).random((6000, 2)), [[50, 50]], axis=0)
    assert np.flatnonzero(colour(rows, np.zeros(6001, np.uint32), 3.5, Run(0))).tolist() == [6000]


def test_colouring_that_runs_out_of_time_still_separates_distant_rows(monkeypatch):
    monkeypatch.setattr("swarm_nx.methods.clusters.colouring.GRACE_SECONDS", 0)
    rows, run = np.random.default_rng(0).normal(size=(500, 2)), Run(0, time_limit=1e-9)
    colours = colour(rows, np.zeros(500, np.uint32), 1.5, run)
    together = pdist(colours[:, None]) == 0
    assert pdist(rows)[together].max() <= 1.5 * pdist(rows).mean()
    assert colours.max() < 50
    assert run.stop_reason == "time_limit"


def test_false_discovery_rates_worked_by_hand():
    null = [np.array([0.0, 0, 0, 2.5]), np.zeros(4)]
    rates = false_discovery_rates(np.array([2.0, 4, 0, 3]), null)
    assert rates == pytest.approx([(1 / 2 + 1 / 3) / 3, 1 / 3 / 2, 1, 1 / 3 / 2])


@pytest.mark.parametrize("cliques", [5, 70])  # dense and sparse eigensolvers
def test_identical_components_each_get_a_mode(cliques):
    graph = as_edges(nx.caveman_graph(cliques, 10), None).to_graph()
    with Run(0) as run:
        spectrum = walk_spectrum(graph, run)
    points = spectrum.embed(spectrum.n_communities)
    assert spectrum.n_communities == cliques
    assert all(abs(a @ b) < 0.05 for a, b in combinations(points[::10], 2))


@pytest.mark.parametrize("k", [4, 50])  # Lanczos, and blocks
def test_the_embedding_ends_at_the_time_limit_with_rough_modes(k):
    graph = as_edges(nx.path_graph(5000), None).to_graph()
    with Run(0, time_limit=1e-9) as run:
        spectrum = walk_spectrum(graph, run, k)
    assert (spectrum.vectors.shape, run.stop_reason) == ((5000, k), "time_limit")
    assert spectrum.values.min() > 0.5  # random vectors would give 0, and true modes 2/3


@given(st.integers(0, 999), st.integers(8, 60), st.integers(2, 6))
def test_first_guesses_are_those_of_scikit_learn(seed, n, width):
    rng = np.random.default_rng(seed)
    values = 1e3 + rng.normal(size=(n, width))
    values[:, 1:][rng.random((n, width - 1)) < 0.3] = np.nan
    values[: n // 2 + 1] = 1e3 + rng.normal(size=(n // 2 + 1, width))
    with Run(0) as run:
        assert first_guesses(values, run) == pytest.approx(KNNImputer().fit_transform(values))
