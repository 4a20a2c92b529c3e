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
        "cpm is the constant Potts model, whose resolution is an edge density.",
        "On a directed graph, modularity is directed modularity.",
    )


@dataclass
class CommunityOptions(Signed, SweepOptions):
    bipartite: bool | None = declare(
        None,
        "The ends are two sides.",
        "Modularity is then Barber's, and G may be rows by columns. None is as a file declares.",
    )
    resolution: float | Literal["auto"] = declare(
        1.0,
        "Higher gives smaller communities. Use auto for an observed network.",
        "auto finds the partition with the most evidence, in which large and small communities "
        "can lie side by side. For cpm without weights, a number belongs below 1.",
        at_least=0,
    )
    n_communities: int | None = declare(
        None,
        "Exactly this many communities.",
        "Like the sizes, it is met even where that leaves a community disconnected.",
        at_least=1,
    )
    min_size: int | None = declare(None, "Fewest nodes in a community.", at_least=1)
    max_size: int | None = declare(None, "Most nodes in a community.", at_least=1)
    stability: int = declare(
        0, "Extra runs, for node confidence and a consensus.", at_least=2, at_most=MAX_RUNS
    )
    rewirings: int = declare(
        0,
        "Random graphs (5 or more) to test for structure.",
        "They keep the degrees, and give ``.significance``.",
        at_least=MIN_REWIRINGS,
        at_most=MAX_RUNS,
    )
    islands: int = declare(1, "Independent swarms to recombine.", at_least=1, at_most=MAX_RUNS)


@dataclass
class HierarchyOptions(RunOptions):
    max_size: int = declare(10, "Larger communities are split again.", at_least=1)
    resolution: float = declare(
        1.0, "Of every split.", above=0, at_most=MAX_RESOLUTION["modularity"]
    )
