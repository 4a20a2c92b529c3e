import igraph
import pytest

import swarm_nx


@pytest.fixture(scope="session")
def long_job(tmp_path_factory):
    """A graph file on which a thorough search takes far longer than any test waits."""
    path = tmp_path_factory.mktemp("root") / "random.txt"
    graph = igraph.Graph.Erdos_Renyi(40_000, m=400_000)
    graph.write_edgelist(str(path))
    swarm_nx.bat_communities(igraph.Graph.Ring(9))  # so that subprocesses find the kernels cached
    return path
