"""Profiles equal the figures of networkx, pandas and scikit-learn."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_samples

import swarm_nx
from swarm_nx import describe
from tests.support import small_graphs


@given(
    small_graphs(),
    st.lists(st.sets(st.integers(0, 6), min_size=1), min_size=1, max_size=4),
    st.booleans(),
)
def test_network_figures_are_networkxs(graph, cover, ours):
    groups = (
        swarm_nx.bat_communities(graph, seed=0)
        if ours
        else [{node % len(graph) for node in group} for group in cover]
    )
    for group, row in zip(groups, describe(groups, graph).itertuples(), strict=True):
        inside = graph.subgraph(group)
        assert (row.size, row.density) == (len(group), pytest.approx(nx.density(inside)))
        try:
            assert row.conductance == pytest.approx(nx.conductance(graph, group, weight="weight"))
        except ZeroDivisionError:
            assert np.isnan(row.conductance)
        strengths = dict(inside.degree(weight="weight"))
        assert [strengths[hub] for hub in row.hubs] == sorted(strengths.values(), reverse=True)[:5]


@pytest.mark.parametrize("host", [nx.Graph, igraph.Graph])
def test_ties_and_attributes(host):
    graph = nx.Graph()
    graph.add_nodes_from(reversed(range(34)))  # not in the sorted order that the search uses
    graph.update(nx.karate_club_graph())
    found = swarm_nx.bat_communities(graph, seed=0)
    data = (
        graph
        if host is nx.Graph
        else igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    )
    table = describe(found, data)
    for group, row in zip(found, table.itertuples(), strict=True):
        cuts = [
            nx.cut_size(graph, group, other, "weight") if other != group else 0 for other in found
        ]
        assert [cuts[i] for i in row.tied_to] == sorted(filter(None, cuts), reverse=True)[:3]
    officers = sum(graph.nodes[node]["club"] == "Officer" for node in found[0])
    assert table.attributes[0] == [f"club=Officer ({officers} of {len(found[0])})"]


@pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")
@pytest.mark.parametrize("scale", ["none", "columns"])
def test_table_figures_are_pandas_and_scikit_learns(scale):
    iris = load_iris(as_frame=True)
    table = iris.data.assign(species=iris.target_names[iris.target]).sample(frac=1, random_state=0)
    table.iloc[3, 1] = np.nan
    found = swarm_nx.particle_clusters(table, 3, scale=scale, drop_missing=True, seed=0)
    rows, profile = table.dropna(), describe(found, table)
    numbers = rows.drop(columns="species")
    space = numbers if scale == "none" else (numbers - numbers.mean()) / numbers.std()
    widths = pd.Series(silhouette_samples(space, found.labels)).groupby(found.labels).mean()
    assert profile.silhouette.tolist() == pytest.approx(widths.tolist())
    assert np.allclose(pd.DataFrame(profile.center.tolist()), numbers.groupby(found.labels).mean())
    for number, row in profile.iterrows():
        own = rows[found.labels == number]
        top, count = next(iter(own.species.value_counts().items()))
        assert row.labels == [f"species={top} ({count} of {len(own)})"]
        apart = ((own[numbers.columns].mean() - numbers.mean()) / numbers.std()).abs()
        assert row.distinguishing[0].startswith(apart.idxmax())
        points = space.loc[own.index]
        assert row.typical[0] == ((points - points.mean()) ** 2).sum(axis=1).idxmin()


def test_a_sampled_silhouette_is_near_the_exact_one():
    table = swarm_nx.read_matrix("example:blobs")
    found = swarm_nx.particle_clusters(table, 5, seed=0)
    sampled = found.profiles(table, 400)
    assert sampled.columns["silhouette"] == pytest.approx(
        describe(found, table).silhouette, abs=0.06
    )


def test_biclusters_name_their_strongest_rows_and_columns():
    table = swarm_nx.read_matrix("example:blocks")
    found = swarm_nx.bat_biclusters(table, mode="significant", seed=0)
    loud = table.copy()
    loud.loc[found[1].rows[7]] *= 5
    for item, row in zip(found, describe(found, loud).itertuples(), strict=True):
        means = table.loc[item.rows, item.columns].mean()
        assert (row.n_rows, row.n_columns) == (30, 10) and row.correlation > 0.95
        assert (row.high_columns[0], row.low_columns[0]) == (means.idxmax(), means.idxmin())
    assert describe(found, loud).strongest_rows[1][0] == found[1].rows[7]


def test_any_result_is_described_with_or_without_its_data():
    graph = swarm_nx.read_graph("example:complexes")
    modules = swarm_nx.bat_modules(graph, swarm_nx.read_annotations("example:complexes"), seed=0)
    assert list(describe(modules))[:5] == ["module", "name", "score", "size", "density"]
    assert list(describe(pickle.loads(pickle.dumps(modules)))) == [
        "module",
        "name",
        "score",
        "size",
    ]
    assert describe(modules, graph).name.tolist() == modules.names
    assert len(describe(swarm_nx.resolution_sweep(graph, 3, seed=0), graph)) == 3
    with pytest.raises(swarm_nx.InputError, match="not in the data"):
        describe(modules, nx.path_graph(3))
