"""The options of `evaluate`."""

from dataclasses import dataclass

from swarm_nx.options import declare
from swarm_nx_adapters.formats.options import Signed


@dataclass
class EvaluationOptions(Signed):
    resolution: float = declare(
        1.0,
        "The resolution at which modularity is computed.",
        "Give the one that was searched to reproduce a search's score.",
        at_least=0,
    )
    bipartite: bool | None = declare(
        None,
        "Treat the graph as bipartite.",
        "Modularity is then Barber's. A result of this package says by itself whether it has "
        "two sides.",
    )
    min_size: int = declare(
        3,
        "Leave smaller groups out of the metrics for protein complexes.",
        "Lower it to 2 to score pairs too.",
        at_least=1,
    )
    match: float = declare(
        0.2,
        "How far a group must overlap a known complex to count as finding it.",
        "The overlap is the squared number of shared members over the product of the two sizes. "
        "Raise it for a stricter comparison.",
        above=0,
        at_most=1,
    )
    whole_reference: bool = declare(
        False,
        "Score against whole known complexes, also their members that the network lacks.",
        "By default they are cut down to the network's nodes, since no method could find the rest.",
    )
