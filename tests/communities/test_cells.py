from copy import deepcopy
from dataclasses import dataclass, field
from inspect import signature

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import kneighbors_graph

from swarm_nx import InputError, InputWarning, cluster_cells, resolution_sweep

GRAPH = nx.ring_of_cliques(12, 6)


@dataclass
class Cells:
    """The parts of an AnnData that are used. docs/scanpy.md runs on the real one."""

    obs: pd.DataFrame
    obsp: dict
    uns: dict = field(default_factory=dict)

    def copy(self):
        return deepcopy(self)


@pytest.fixture
def cells():
    obs = pd.DataFrame({"half": ["b"] * 66 + ["a"] * 6}, [f"cell{i}" for i in GRAPH])
    return Cells(obs, {"connectivities": nx.to_scipy_sparse_array(GRAPH, dtype="float32")})


def test_clusters_and_parameters_are_written(cells):
    assert cluster_cells(cells, 1.5, flavor="igraph", n_iterations=2, stability=2) is None
    assert cells.obs["swarm"].cat.categories.tolist() == [str(i) for i in range(12)]
    groups = cells.obs.groupby("swarm", observed=True).indices.values()
    expected = nx.community.modularity(GRAPH, map(set, groups), resolution=1.5)
    assert cells.uns["swarm"]["modularity"] == pytest.approx(expected)
    assert cells.uns["swarm"]["params"].items() >= {("resolution", 1.5), ("random_state", 0)}
    assert (cells.obs["swarm_confidence"] == 1).all()


def test_some_cells_are_clustered_again_in_a_copy(cells):
    again = cluster_cells(cells, restrict_to=("half", ["b"]), initial="half", copy=True)
    assert again.obs["swarm_R"].cat.categories.tolist() == ["a", *(f"b,{i}" for i in range(11))]
    assert (again.obs["swarm_R"] == "a").equals(cells.obs["half"] == "a")
    assert list(cells.obs) == ["half"] and not cells.uns


def test_the_graph_is_found_by_any_key(cells):
    graph = cells.obsp["other"] = cells.obsp.pop("connectivities")
    cells.uns["near"] = {"connectivities_key": "other"}
    for way in {"obsp": "other"}, {"neighbors_key": "near"}, {"adjacency": graph.toarray()}:
        assert cluster_cells(cells, key_added="k", copy=True, **way).obs["k"].nunique() == 12
    for way, message in [
        ({}, "Run sc.pp.neighbors"),
        ({"obsp": "other", "neighbors_key": "near"}, "only one of"),
        ({"obsp": "other", "restrict_to": ("half", ["c"])}, r"among \['a', 'b'\]"),
    ]:
        with pytest.raises(InputError, match=message):
            cluster_cells(cells, **way)


class CPMVertexPartition:
    """Stands for leidenalg's class of this name."""


@pytest.mark.parametrize(
    ("given", "clusters"),
    [
        ({"rng": 3, "partition_type": None, "out": False, "use": None}, 12),
        ({"resolution": None, "key_added": None, "objective_function": "modularity"}, 12),
        ({"partition_type": CPMVertexPartition, "resolution": 0.5}, 12),
        ({"initial_membership": [0] * 72, "max_comm_size": 0}, 12),
        ({"max_comm_size": 6, "resolution": 0.1}, 12),
    ],
)
def test_scanpys_arguments_take_effect(cells, given, clusters):
    cluster_cells(cells, **given)
    assert cells.obs["swarm"].nunique() == clusters
    assert cells.uns["swarm"]["params"]["random_state"] == given.get("rng", 0)


@pytest.mark.parametrize("given", [{"out": True}, {"beta": 0.1}, {"partition_type": dict}])
def test_other_arguments_are_refused_by_name(cells, given):
    with pytest.raises(InputError, match=f"{next(iter(given))}="):
        cluster_cells(cells, **given)


def test_the_restricting_column_is_never_overwritten(cells):
    before = cells.obs["half"].copy()
    cluster_cells(cells, restrict_to=("half", ["b"]), key_added="half")
    assert cells.obs["half"].equals(before) and cells.obs["half_R"].nunique() == 12


def test_confidence_goes_with_the_clusters_that_it_described(cells):
    cluster_cells(cells, stability=2)
    cluster_cells(cells, 2.0)
    assert list(cells.obs) == ["half", "swarm"]


def test_the_results_warnings_are_passed_on(cells):
    noise = nx.to_scipy_sparse_array(nx.gnm_random_graph(72, 400, seed=0))
    with pytest.warns(InputWarning, match="(?i)chance"):
        cluster_cells(cells, adjacency=noise)


def neighbours_of_types(n_types, n_cells=900):
    rng = np.random.default_rng(0)
    types = rng.integers(n_types, size=n_cells)
    graph = kneighbors_graph(rng.normal(size=(n_cells, 10)) + 6 * np.eye(10)[types], 15)
    return Cells(pd.DataFrame({"type": types}), {"connectivities": graph.maximum(graph.T)})


def test_auto_and_the_sweep_give_the_types_of_cell():
    cells = neighbours_of_types(3)
    cluster_cells(cells, "auto")
    assert cells.obs["swarm"].nunique() == len(cells.obs.drop_duplicates()) == 3
    sweep = resolution_sweep(cells.obsp["connectivities"], seed=0)
    assert len(sweep.best) == len(sweep.steadiest) == 3
    assert max(step.evidence for step in sweep) > sweep.best.evidence
    assert sweep.verdicts() == []


def test_auto_says_when_nothing_is_stable():
    with pytest.warns(InputWarning, match="No range of resolutions"):
        cluster_cells(neighbours_of_types(1), "auto")


def test_barely_linked_cells_are_named_as_the_cause():
    cells = neighbours_of_types(1)
    cells.obs["other"] = np.arange(900) % 25
    with pytest.warns(InputWarning, match="barely linked.*sc.pp.neighbors"):
        cluster_cells(cells, 0.1, restrict_to=("other", [5]))


@pytest.mark.filterwarnings("ignore")
def test_every_keyword_of_the_installed_scanpy_is_taken():
    sc = pytest.importorskip("scanpy")
    adata = sc.datasets.pbmc68k_reduced()
    parameters = signature(sc.tl.leiden).parameters.values()
    cluster_cells(adata, **{p.name: p.default for p in parameters if p.default is not p.empty})
    assert adata.obs[list(adata.obs)[-1]].nunique() in range(8, 14)
