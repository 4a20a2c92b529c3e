"""Opt-in shortcuts on networkx and igraph. Neither has a hook for new functions."""

import swarm_nx_adapters

_GRAPH_FUNCTIONS = "bat_", "butterfly_", "chemotaxis_", "particle_", "resolution_sweep"


def register() -> None:
    """Add our functions to ``networkx.community`` and our methods to ``igraph.Graph``.

    Nothing is patched until this is called, and calling it again does no harm.

    Examples
    --------
    >>> import igraph, networkx as nx, swarm_nx
    >>> swarm_nx.register()
    >>> len(nx.community.bat_communities(nx.barbell_graph(5, 0)))
    2
    >>> len(igraph.Graph.Famous("Zachary").community_bat())
    4
    """
    import igraph
    import networkx

    for name in dir(swarm_nx_adapters):
        if name.startswith(_GRAPH_FUNCTIONS):
            setattr(networkx.community, name, getattr(swarm_nx_adapters, name))
        elif name.startswith("community_"):
            setattr(igraph.Graph, name, getattr(swarm_nx_adapters, name))
