import pickle
from itertools import product

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import swarm_nx
from swarm_nx import InputError, ParticleClustering, ParticleSettings, particle_clusters

SMALL_SWARM = {"swarms": 2, "particles": 4, "iterations": 6}


def blobs(width=2, k=6, n=600):
    return make_blobs(n, width, centers=k, center_box=(-100, 100), random_state=4)


def sse_of(rows, labels):
    return sum(rows[labels == c].var(axis=0).sum() * (labels == c).sum() for c in set(labels))


@given(st.integers(0, 1000), st.integers(2, 3))
def test_small_inputs_reach_the_optimum(seed, k):
    rows = np.random.default_rng(seed).normal(size=(6, 2))
    best = min(sse_of(rows, np.array([0, *rest])) for rest in product(range(k), repeat=5))
    assert particle_clusters(rows, k, seed=seed, effort="thorough").sse == pytest.approx(best)


@pytest.mark.parametrize("width", [1, 2, 5, 30, 201])
def test_result_is_consistent_and_no_worse_than_kmeans(width):
    rows = np.random.default_rng(width).normal(size=(700, width))
    before, found = rows.copy(), particle_clusters(rows, 20, seed=0)
    assert found.sse == pytest.approx(sse_of(rows, found.labels), rel=1e-12)
    assert (cdist(rows, found.centers).argmin(axis=1) == found.labels).all()
    assert found.sse <= KMeans(20, n_init=10, random_state=0).fit(rows).inertia_
    assert len(found) == 20 and (rows == before).all()


@pytest.mark.parametrize("variant", ["refined", "published"])
def test_threads_do_not_change_the_result(variant):
    rows = np.random.default_rng(0).random((900, 8))
    settings = ParticleSettings(**SMALL_SWARM) if variant == "published" else None
    options = {"variant": variant, "settings": settings, "seed": 1}
    assert particle_clusters(rows, 9, **options) == particle_clusters(rows, 9, n_jobs=3, **options)


@pytest.mark.parametrize(("width", "k"), [(1, 2), (2, 6), (12, 25), (100, 4)])
def test_automatic_k(width, k):
    rows, truth = blobs(width, k)
    assert adjusted_rand_score(truth, particle_clusters(rows, seed=0).labels) == 1


AWKWARD = {
    "offset": lambda rows: rows + 1e9,
    "tiny": lambda rows: rows * 1e-20,
    "huge": lambda rows: rows * 1e20,
    "constant column": lambda rows: np.column_stack([rows, np.full(len(rows), 1e30)]),
    "read-only": lambda rows: np.broadcast_to(rows, rows.shape),
}


@pytest.mark.parametrize("width", [2, 12])
@pytest.mark.parametrize("change", AWKWARD)
def test_awkward_values(change, width):
    rows, truth = blobs(width)
    assert adjusted_rand_score(truth, particle_clusters(AWKWARD[change](rows), 6).labels) == 1


@pytest.mark.parametrize(("width", "far"), [(2, 1e9), (12, 1e7), (12, 1e30)])
@pytest.mark.parametrize("k", [7, None])
def test_a_huge_outlier_does_not_blur_the_rest(width, far, k):
    rows, truth = blobs(width)
    found = particle_clusters(np.vstack([rows, np.full(width, far)]), k, seed=0)
    assert adjusted_rand_score([*truth, -1], found.labels) == 1
    assert found.sse == pytest.approx(sse_of(rows, truth))


def test_groups_far_apart_keep_their_detail():
    rows, truth = blobs(12)
    rows[truth < 3] += 1e11
    assert adjusted_rand_score(truth, particle_clusters(rows, 6, seed=0).labels) == 1


def test_duplicate_rows():
    rows = np.repeat([[0.0, 1], [-0.0, 1], [5, 5], [9, 0]], 20, axis=0)
    assert particle_clusters(rows, 3).sse == 0
    assert [len(particle_clusters(rows, k)) for k in (None, 1, 2)] == [3, 1, 2]
    with pytest.raises(InputError, match="4 clusters of 3 distinct rows"):
        particle_clusters(rows, 4)


@pytest.mark.parametrize("cell", ["high", np.inf])
def test_a_bad_cell_is_named_or_dropped(cell):
    table = pd.DataFrame({"x": [0, 1, 8, 9], "y": [0, cell, 8, 9]}, list("abcd"))
    with pytest.raises(InputError, match=r"Row 'b', column 'y'.*drop_missing"):
        particle_clusters(table, 2)
    with pytest.warns(swarm_nx.InputWarning, match="Dropped 1 rows"):
        assert particle_clusters(table, 2, drop_missing=True) == [{"c", "d"}, {"a"}]


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 0},
        {"n_clusters": 10**6},
        {"threshold": 0},
        {"features": ["z"]},
        {"settings": ParticleSettings()},
        {"variant": "published", "settings": ParticleSettings(inertia="convex")},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        particle_clusters(blobs()[0], **options)


def test_colouring_names_the_outlier():
    rows = np.append(np.random.default_rng(0).random((200, 2)), [[9, 9]], axis=0)
    found = particle_clusters(rows, 1, threshold=3.5)
    assert (found.isolated, len(found)) == ([200], 2)
    assert found.centers[1].tolist() == [9, 9]


def test_published_schedules_and_ablations():
    assert ParticleSettings().coefficients(0.5) == (1.625, 1.5, 1.5)
    assert ParticleSettings().coefficients(1) == (0.5, 0.5, 2.5)
    assert ParticleSettings(inertia="linear", learning="constant").coefficients(0.5) == (1.25, 2, 2)


def test_the_published_swarm_improves_on_its_start():
    rows = np.random.default_rng(0).random((300, 2)) * 10
    settings = ParticleSettings(swarms=1, threshold=None)
    found = particle_clusters(rows, 8, variant="published", settings=settings, seed=0)
    scores = [step.score for step in found.run.history if step.score]
    assert scores[0] > scores[-1] == pytest.approx(found.sse, rel=1e-5)


def test_graphs_by_embedding_and_by_attributes():
    graph = nx.relabel_nodes(nx.ring_of_cliques(5, 8), lambda node: f"n{39 - node}")
    cliques = {frozenset(f"n{8 * c + i}" for i in range(8)) for c in range(5)}
    assert set(map(frozenset, particle_clusters(graph, seed=0))) == cliques
    nx.set_node_attributes(graph, {node: 10.0 * (node == "n3") for node in graph}, "mass")
    assert particle_clusters(graph, 2, features=["mass"])[1] == {"n3"}
    hosted = igraph.Graph.from_networkx(graph)
    assert swarm_nx.community_particle(hosted, seed=0).sizes() == [8] * 5
    assert swarm_nx.community_particle(hosted, None, 2, features="mass")[1] == [36]


def test_a_time_limit_still_gives_k_clusters():
    found = particle_clusters(np.random.default_rng(0).random((3000, 4)), 30, time_limit=1e-9)
    assert (len(found), found.run.stop_reason) == (30, "time_limit")


SAVED = """{"format": "swarm-nx", "version": 1, "kind": "clusters", "run": {"seed": 3, "effort":
"normal", "seconds": 0.1, "stop_reason": "converged", "history": []}, "features": ["x"], "sse": 0.5,
"threshold": 2.0, "notes": [], "labels": [0, 0, 1], "centers": [[0.5], [9.0]],
"nodes": ["a", "b", "c"]}"""


def test_saving_and_pickling(write, tmp_path):
    found = swarm_nx.load(write(SAVED, "old.json"))
    swarm_nx.save(found, tmp_path / "new.json")
    for copy in (swarm_nx.load(tmp_path / "new.json"), pickle.loads(pickle.dumps(found))):
        assert (copy, copy.isolated, copy.sse) == ([{"a", "b"}, {"c"}], ["c"], 0.5)
        assert copy.centers.tolist() == [[0.5], [9]]


@parametrize_with_checks([ParticleClustering(3, effort="fast")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_estimator_in_a_pipeline_and_far_from_the_origin():
    rows, truth = blobs()
    pipeline = make_pipeline(StandardScaler(), ParticleClustering(6, random_state=0)).fit(rows)
    assert adjusted_rand_score(truth, pipeline.predict(rows)) == 1
    model = ParticleClustering(6, random_state=0).fit(rows + 1e12)
    assert (model.transform(rows + 1e12).argmin(axis=1) == model.labels_).all()
    assert model.score(rows + 1e12) == pytest.approx(-model.inertia_)
