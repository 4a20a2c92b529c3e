"""The options of `bat_communities`, `resolution_sweep` and `bat_hierarchy`."""

from dataclasses import dataclass
from typing import Literal

from swarm_nx.limits import MAX_RESOLUTION
from swarm_nx.options import RunOptions, declare
from swarm_nx_adapters.formats.options import Signed

MAX_RUNS = 10_000
MIN_REWIRINGS = 5


@dataclass
class SweepOptions(RunOptions):
    objective: Literal["modularity", "cpm"] = declare(
        "modularity",
        "The score to maximise: modularity, or the constant Potts model (cpm).",
        "Choose cpm to ask for a least density of edges, which `resolution` then gives. On a "
        "directed graph, modularity is directed modularity.",
    )


@dataclass
class CommunityOptions(Signed, SweepOptions):
    bipartite: bool | None = declare(
        None,
        "Treat the graph as bipartite.",
        "Modularity is then Barber's, which expects no edges within a side, and a matrix may "
        "have the two sides as its rows and columns. By default, a graph is bipartite if its "
        "file says so.",
    )
    resolution: float | Literal["auto"] = declare(
        1.0,
        "A higher number gives smaller communities. Give auto for an observed network.",
        "With auto, the search finds the partition with the most evidence, in which large and "
        "small communities can lie side by side, and it finds none in a random graph. For cpm "
        "without weights, the number belongs below 1.",
        at_least=0,
    )
    n_communities: int | None = declare(
        None,
        "Find exactly this many communities.",
        "By default the search chooses their number. Like the limits on size, it is met even "
        "where that leaves a community disconnected.",
        at_least=1,
    )
    min_size: int | None = declare(
        None,
        "The fewest nodes that a community may have.",
        "By default a node may stand alone.",
        at_least=1,
    )
    max_size: int | None = declare(
        None,
        "The most nodes that a community may have.",
        "By default there is no limit.",
        at_least=1,
    )
    stability: int = declare(
        0,
        "Repeat the search this many times, to learn how sure each node's community is.",
        "The result then has a confidence for each node, and a consensus of the runs. Ten runs "
        "are usually enough.",
        at_least=2,
        at_most=MAX_RUNS,
    )
    rewirings: int = declare(
        0,
        "Test the communities against this many random graphs, at least 5.",
        "The random graphs keep each node's degree. Give 19 or more for a p-value of 0.05 to be "
        "possible.",
        at_least=MIN_REWIRINGS,
        at_most=MAX_RUNS,
    )
    islands: int = declare(
        1,
        "Run this many independent searches, and combine the best parts of their results.",
        "Raise it to put the cores of a dask cluster to work on one partition.",
        at_least=1,
        at_most=MAX_RUNS,
    )


@dataclass
class HierarchyOptions(RunOptions):
    max_size: int | None = declare(
        None,
        "Communities of more nodes are split again. Default: 10.",
        "An update keeps that of the earlier hierarchy.",
        at_least=1,
    )
    resolution: float | None = declare(
        None,
        "Higher splits each community into more parts. Default: 1.",
        "An update keeps that of the earlier hierarchy.",
        above=0,
        at_most=MAX_RESOLUTION["modularity"],
    )
