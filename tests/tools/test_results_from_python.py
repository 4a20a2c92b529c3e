"""A result made in Python may name things by numbers, which its input's file holds as text."""

import networkx as nx
import pandas as pd
import pytest

import swarm_nx
from tests.support import cli_json

pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.InputWarning")

EDGES = nx.to_pandas_edgelist(nx.ring_of_cliques(4, 6)).sample(frac=1, random_state=0)
LAYERS = pd.concat([EDGES.assign(layer=1), EDGES.assign(layer=2)])
TABLE = pd.DataFrame(swarm_nx.read_matrix("example:iris").to_numpy())


@pytest.mark.parametrize(
    ("search", "data"),
    [
        (swarm_nx.bat_communities, EDGES),
        (swarm_nx.bat_hierarchy, EDGES),
        (swarm_nx.chemotaxis_communities, EDGES),
        (swarm_nx.bat_modules, EDGES),
        (swarm_nx.bat_layers, LAYERS),
        (swarm_nx.particle_clusters, TABLE),
    ],
)
def test_the_command_describes_and_draws_it_from_the_file(search, data, tmp_path):
    found, saved, file = search(data, seed=0), tmp_path / "found.json", tmp_path / "data.csv"
    swarm_nx.save(found, saved)
    data.to_csv(file, index=data is TABLE)
    by, figure = ("group", "silhouette") if data is TABLE else ("node", "participation")
    reply = cli_json("result", saved, "--data", file, "--by", by, "--plot", tmp_path / "found.png")
    served = pd.DataFrame(reply["rows"], columns=reply["columns"])[figure]
    expected = swarm_nx.describe(found, data, by=by)[figure]
    assert max(served) == pytest.approx(max(expected), abs=1e-3)


def test_a_graph_file_gets_each_nodes_community(tmp_path):
    found = swarm_nx.bat_communities(EDGES, seed=0)
    EDGES.to_csv(tmp_path / "edges.csv", index=False)
    swarm_nx.save(found, tmp_path / "out.graphml", swarm_nx.read_graph(tmp_path / "edges.csv"))
    written = nx.get_node_attributes(nx.read_graphml(tmp_path / "out.graphml"), "community")
    assert written == {str(node): number for number, group in enumerate(found) for node in group}
