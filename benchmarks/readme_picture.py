"""Draws the README's picture: python -m benchmarks.readme_picture"""

from matplotlib.figure import Figure

import swarm_nx

graph, points, blocks = (
    swarm_nx.read_graph("example:lesmis"),
    swarm_nx.read_matrix("example:blobs"),
    swarm_nx.read_matrix("example:blocks"),
)
figure = Figure((13, 4), layout="constrained")
left, middle, right = figure.subplots(1, 3)
swarm_nx.plot(swarm_nx.bat_communities(graph, seed=0), graph, ax=left)
swarm_nx.plot(swarm_nx.particle_clusters(points, seed=0), points, ax=middle)
swarm_nx.plot(swarm_nx.bat_biclusters(blocks, mode="significant", seed=0), blocks, ax=right)
figure.savefig("docs/overview.png", dpi=100)
